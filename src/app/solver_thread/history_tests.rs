//! Tests of seeking, replaying and branching the history.

use std::sync::Arc;

use super::history::History;
use super::messages::{Event, Pour, Request, Restart, Task};
use super::server::Server;
use crate::app::engine::{Advance, Engine};
use crate::compute::{Context, Device};
use crate::results::Start;
use crate::scene::{Camera, Keyframer, Owner, Scene, SceneFile, Tunable, Value, Vec3};
use crate::sim::{Code, Hand, State};

struct Player {
    server: Server,
    file: SceneFile,
    code: Arc<Code>,
    scene: Scene,
}

impl Player {
    fn new() -> Self {
        let file = SceneFile::open("dam-break", &["spacing=0.15".parse().unwrap()]).unwrap();
        let server = Server::new(Context::new(&Device::choose(None).unwrap()).unwrap());
        let mut player = Self { server, scene: file.scene.clone(), file, code: Arc::default() };
        player.send(|_| ());
        player
    }

    /// Returns the current time, and the end of the history.
    fn send(&mut self, fill: impl FnOnce(&mut Request)) -> (f64, f64) {
        let mut request = Request::still(self.scene.clone().into(), self.code.clone());
        fill(&mut request);
        let response = self.server.handle(request);
        let is_sound =
            |event: &Event| matches!(event, Event::Started | Event::Applied | Event::Task(Ok(_)));
        assert!(response.events.iter().all(is_sound) && !response.building);
        (response.status.unwrap().time, response.seekable.unwrap().end)
    }

    fn step(&mut self, steps: u32) -> (f64, f64) {
        self.send(|request| request.advance = Advance::Steps(steps))
    }

    fn state(&mut self) -> State {
        let folder = tempfile::tempdir().unwrap();
        let (path, file) = (folder.path().join("now"), self.file.clone().into());
        self.send(|request| request.tasks.push(Task::Checkpoint { path: path.clone(), file }));
        Start::open(&path, &[]).unwrap().checkpoint.unwrap().state
    }
}

#[test]
fn a_stretch_with_stirring_pouring_and_edits_plays_again_to_the_bit() {
    let mut player = Player::new();
    let (early, _) = player.step(3);
    let first = player.state();
    let hand = Hand { position: Vec3::repeat(0.5), velocity: Vec3::x(), radius: 0.4, pull: 9.0 };
    player.send(|request| (request.hand, request.advance) = (Some(hand), Advance::Steps(4)));
    let pour = Pour {
        position: Vec3::new(2.0, 1.2, 0.6),
        diameter: 0.4,
        speed: 9.0,
        dye: None,
        material: "water".into(),
    };
    player.send(|request| (request.pour, request.advance) = (Some(pour), Advance::Steps(6)));
    (player.scene.world.gravity.x, player.scene.world.tank.size.x) = (3.0, 2.8);
    let (end, _) = player.step(5);
    let last = player.state();
    assert!(last.particles.len() > first.particles.len());

    assert_eq!(player.send(|request| request.seek = Some(early)), (early, end));
    assert!(player.state().particles == first.particles);
    assert_eq!(player.step(15), (end, end));
    assert!(player.state() == last);
    player.send(|request| request.seek = Some(-1.0));
    assert_eq!(player.send(|request| request.seek = Some(99.0)), (end, end));
    assert!(player.state() == last);

    // Branching from the past with the current scene gives a different run.
    player.send(|request| request.seek = Some(early));
    assert_eq!(player.send(|request| request.branches = true), (early, early));
    player.step(15);
    let other = player.state();
    assert_eq!(other.particles.len(), first.particles.len());
    player.send(|request| request.seek = Some(0.0));
    player.step(18);
    assert!(player.state() == other);
}

#[test]
fn keying_the_camera_in_the_past_keeps_the_take() {
    let mut player = Player::new();
    let (early, _) = player.step(3);
    let (end, _) = player.step(9);
    let last = player.state();
    player.send(|request| request.seek = Some(early));
    player.scene.presentation.camera =
        Some(Camera { position: Vec3::z(), target: Vec3::zeros(), fov: 30.0 });
    for (owner, key) in
        [(Owner::Camera, "position"), (Owner::Look, "foam"), (Owner::Top, "time_scale")]
    {
        Keyframer::new(&mut player.scene, owner, early).toggle_point(key);
    }
    assert_eq!(player.scene.tracks.len(), 3);
    assert_eq!(player.send(|_| ()), (early, end));
    assert_eq!(player.step(9), (end, end));
    assert!(player.state() == last);

    // Each moment is shown with the keys as they are now.
    Keyframer::new(&mut player.scene, Owner::Look, 0.0).tune("foam", Value::Number(0.25));
    let back = Request {
        seek: Some(0.0),
        ..Request::still(player.scene.clone().into(), player.code.clone())
    };
    assert_eq!(
        player.server.handle(back).picture.unwrap().frame.scene.presentation.look.foam,
        0.25
    );
}

#[test]
fn after_a_key_is_set_the_past_is_that_of_the_scene_with_the_key() {
    let hand = Hand { position: Vec3::repeat(0.5), velocity: Vec3::x(), radius: 0.4, pull: 9.0 };
    let play = |player: &mut Player| {
        player.step(10);
        player.send(|request| (request.hand, request.advance) = (Some(hand), Advance::Steps(4)));
        // A branch always saves a state.
        player.send(|request| request.branches = true);
        player.step(16).0
    };
    let start = |scene: &Scene| {
        let mut player = Player::new();
        player.scene = Scene {
            solver: crate::scene::Solver { time_step: Some(0.01), ..scene.solver },
            ..scene.clone()
        };
        player.send(|request| request.restart = Some(Restart::Beginning));
        player
    };
    let mut player = start(&Player::new().scene);
    let (end, unkeyed) = (play(&mut player), player.state());

    // First in the present, and then in the past, with time ahead.
    for (time, x) in [(end, 4.0), (0.2, -6.0)] {
        player.send(|request| request.seek = Some(time));
        if player.scene.tracks.is_empty() {
            Keyframer::new(&mut player.scene, Owner::Top, 0.05).toggle_point("gravity");
        }
        let gravity = Value::Vector(Vec3::new(x, -9.81, 0.0));
        Keyframer::new(&mut player.scene, Owner::Top, time).tune("gravity", gravity);
        assert_eq!(player.send(|_| ()), (time, end));

        let mut fresh = start(&player.scene);
        play(&mut fresh);
        for time in [end, 0.17, end] {
            let [keyed, expected] = [&mut player, &mut fresh].map(|player| {
                player.send(|request| request.seek = Some(time));
                player.state().particles
            });
            assert!(keyed == expected && keyed != unkeyed.particles, "at {time} s");
        }
    }
}

#[test]
fn the_oldest_states_make_room() {
    let Player { scene, code, .. } = Player::new();
    let context = Context::new(&Device::choose(None).unwrap()).unwrap();
    let mut engine = Engine::new(&context, &scene, &code, None).unwrap();
    let budget = 3 * engine.simulation.mark_bytes();
    let [mut roomy, mut tight] =
        [budget, budget / 2].map(|bytes| History::new(scene.clone().into(), code.clone(), bytes));
    let mut times = Vec::new();
    for _ in 0..5 {
        engine.advance(Advance::Steps(1), None, |_| ()).unwrap();
        times.push(engine.simulation.step_end());
        roomy.branch(&mut engine).unwrap();
        tight.branch(&mut engine).unwrap();
    }
    assert_eq!((roomy.seekable(), tight.seekable()), (Some(times[2]..times[4]), None));
    assert_eq!(roomy.seek(&mut engine, times[3]).unwrap(), Advance::To(times[3]));
    assert_eq!(engine.status().time, times[3]);
}
