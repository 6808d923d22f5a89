//! Going back, and playing again.

use std::sync::Arc;

use super::history::History;
use super::messages::{Event, Pour, Request, Task};
use super::server::Server;
use crate::app::engine::{Advance, Engine};
use crate::compute::{Context, Device};
use crate::output::Start;
use crate::scene::{Scene, SceneFile, Vec3};
use crate::sim::{Code, Hand, State};

struct Player {
    server: Server,
    file: SceneFile,
    code: Arc<Code>,
    scene: Scene,
}

impl Player {
    fn new() -> Self {
        let file =
            SceneFile::open("dam-break".as_ref(), &["spacing=0.15".parse().unwrap()]).unwrap();
        let server = Server::new(Context::new(&Device::choose(None).unwrap()).unwrap());
        let mut player = Self { server, scene: file.scene.clone(), file, code: Arc::default() };
        player.send(|_| ());
        player
    }

    /// Returns the time, and the end of what is kept.
    fn send(&mut self, fill: impl FnOnce(&mut Request)) -> (f64, f64) {
        let mut request = Request::still(self.scene.clone().into(), self.code.clone());
        fill(&mut request);
        let response = self.server.handle(request);
        let is_sound =
            |event: &Event| matches!(event, Event::Started | Event::Applied | Event::Task(Ok(_)));
        assert!(response.events.iter().all(is_sound) && !response.building);
        (response.status.unwrap().time, response.kept.unwrap().end)
    }

    fn step(&mut self, steps: u32) -> (f64, f64) {
        self.send(|request| request.advance = Advance::Steps(steps))
    }

    fn state(&mut self) -> State {
        let folder = tempfile::tempdir().unwrap();
        let (path, file) = (folder.path().join("now"), self.file.clone().into());
        self.send(|request| request.tasks.push(Task::Checkpoint { path: path.clone(), file }));
        Start::open(&path, &[]).unwrap().state.unwrap()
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
    (player.scene.gravity.x, player.scene.tank.size.x) = (3.0, 2.8);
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

    // From the past with the present settings, it goes another way.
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
        times.push(engine.simulation.time());
        roomy.branch(&mut engine).unwrap();
        tight.branch(&mut engine).unwrap();
    }
    assert_eq!((roomy.kept(), tight.kept()), (Some(times[2]..times[4]), None));
    assert_eq!(roomy.seek(&mut engine, times[3]).unwrap(), Advance::To(times[3]));
    assert_eq!(engine.status().time, times[3]);
}
