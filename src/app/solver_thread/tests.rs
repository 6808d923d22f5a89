//! The solver's thread, sent requests as the window sends them.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::messages::{Event, Pour, Request, Response, Restart, Task};
use super::server::Server;
use crate::app::engine::Advance;
use crate::picture::fixtures::with_viewport;
use crate::picture::{Effort, View};
use crate::results::Start;
use crate::scene::{Described, Kind, Measure, Method, Probe, Scene, SceneFile, Style, Value, Vec3};

const EVERYTHING: &str = r#"
    spacing = 0.08
    tank.size = [1.2, 1.0, 0.8]
    look.quality = "low"
    [[fluid]]
    box = { min = [0, 0, 0], max = [0.64, 0.4, 0.8] }
    [[fluid]]
    material = "oil"
    sphere = { center = [0.9, 0.6, 0.4], radius = 0.17 }
    [[solid]]
    box = { center = [0.8, 0.15, 0.4], size = [0.2, 0.3, 0.3] }
    [[solid]]
    sphere = { center = [0.3, 0.6, 0.4], radius = 0.13 }
    density = 500
    [[emitter]]
    position = [0.6, 0.9, 0.2]
    [[force]]
    vortex = { position = [0.6, 0.3, 0.4], strength = 1 }
"#;

const FLUME: &str = "spacing = 0.08
    tank.size = [2, 0.8, 0.64]
    look.quality = 'low'
    fluid = [{ fill = { from = [1, 0.1, 0.1], level = 0.4 }, dye = '#c0392b' }]
    inlet = [{ side = '-z', discharge = 0.01 }]
    outlet = [{ side = '+z', level = 0.4 }]
    waves = { height = 0.08 }
    solid = [
        { sphere = { center = [0.6, 0.4, 0.3], radius = 0.13 }, density = 400 },
        { box = { min = [1.1, 0.1, 0.1], max = [1.3, 0.6, 0.5] }, mass = 20, hinge = { point = [1.2, 0.1, 0.3], axis = [0, 0, 1] } },
        { box = { min = [1.7, 0, 0], max = [1.8, 0.5, 0.3] } },
    ]
    rope = [{ solid = 0, anchor = [0.6, 0, 0.3], length = 0.4 }]
    track = [
        { key = 'solid.2.box.center.y', points = [[0, 0.25], [0.5, 0.5]] },
        { key = 'gravity.x', points = [[0, 0], [0.3, 2], [0.6, 0]] },
    ]";

/// Moves one slider to either end or anywhere between, and returns its key.
fn nudge<T: Described>(owner: &mut T, random: &mut TestRng) -> &'static str {
    // A new spacing or period is a new scene, and the rest only make the test slow.
    let left_out = ["spacing", "periodic", "quality", "capacity"];
    let usable = owner.parameters().iter().filter(|p| !left_out.contains(&p.key));
    let usable: Vec<_> = usable.collect();
    let parameter = usable[random.random_range(0..usable.len())];
    let (low, high) = parameter.slider;
    let mut number = || match random.random_range(-0.25..1.25f64).clamp(0.0, 1.0) {
        share if parameter.logarithmic && low > 0.0 => low * (high / low).powf(share),
        share => low + (high - low) * share,
    };
    let value = match parameter.kind {
        Kind::Number => Value::Number(number()),
        Kind::Vector | Kind::Direction | Kind::Color => {
            Value::Vector(Vec3::from_fn(|_, _| number()))
        }
        Kind::Flag => Value::Flag(random.random_bool(0.5)),
        Kind::Choice(names) => Value::Choice(random.random_range(0..names.len())),
        Kind::Flags(_) => Value::Flags([(); 6].map(|()| random.random_bool(0.2))),
    };
    parameter.set(owner, value);
    parameter.key
}

/// Handles a request, and again for as long as kernels are building.
fn handle(server: &mut Server, request: impl Fn() -> Request) -> Response {
    let mut response = server.handle(request());
    while response.building {
        std::thread::sleep(Duration::from_millis(20));
        response = server.handle(Request { advance: Advance::None, ..request() });
    }
    response
}

#[test]
fn two_hundred_random_changes_leave_a_sound_picture() {
    change_at_random(EVERYTHING, |scene, change, random| match random.random_range(0..10) {
        0 => nudge(scene, random),
        1 => nudge(&mut scene.world.tank, random),
        2 => nudge(&mut scene.solver, random),
        3 => nudge(&mut scene.presentation.look, random),
        4 => nudge(&mut scene.world.materials[change % 2], random),
        5 => nudge(&mut scene.world.solids[change % 2], random),
        6 => nudge(&mut scene.world.solids[change % 2].shape, random),
        7 => nudge(&mut scene.world.emitters[0], random),
        8 => nudge(&mut scene.world.air, random),
        _ => nudge(&mut scene.world.forces[0], random),
    });
}

#[test]
fn two_hundred_random_changes_to_a_flume_leave_a_sound_picture() {
    change_at_random(FLUME, |scene, change, random| {
        let sides = (scene.world.inlets[0].side, scene.world.outlets[0].side);
        let key = match random.random_range(0..7) {
            0 => nudge(&mut scene.world.inlets[0], random),
            1 => nudge(&mut scene.world.outlets[0], random),
            2 | 3 => nudge(scene.world.waves.as_mut().unwrap(), random),
            4 => nudge(&mut scene.world.ropes[0], random),
            5 => nudge(scene.world.solids[1].hinge.as_mut().unwrap(), random),
            _ => nudge(&mut scene.tracks[change % 2], random),
        };
        // The panel offers only the sides that are free.
        (scene.world.inlets[0].side, scene.world.outlets[0].side) = sides;
        key
    });
}

fn change_at_random(text: &str, change_one: fn(&mut Scene, usize, &mut TestRng) -> &'static str) {
    with_viewport(|context, viewport| {
        let (first, code) = (Scene::parse(text).unwrap(), Arc::default());
        let (mut scene, mut server) = (first.clone(), Server::new(context.clone()));
        let (random, mut wet) = (&mut TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]), 0);
        let (mut is_dry, mut surfaces) = (false, 0);
        for change in 0..200 {
            // Otherwise the water would soon be gone for good.
            let is_fresh = change % 25 == 0 || is_dry;
            if is_fresh {
                scene = first.clone();
            }
            let size_before = scene.world.tank.size;
            let key = change_one(&mut scene, change, random);
            // A CPU would take minutes to trace each picture. Arrows are black, as is an unlit scene.
            let look = &mut scene.presentation.look;
            (look.renderer, look.arrows) = (crate::scene::RendererChoice::Screen, 0.0);
            look.environment_strength = look.environment_strength.max(0.2);
            if is_fresh {
                let restart = Some(Restart::Beginning);
                server.handle(Request {
                    restart,
                    ..Request::still(Arc::new(first.clone()), Arc::clone(&code))
                });
            }
            let request = || Request {
                advance: Advance::Steps(3),
                ..Request::still(Arc::new(scene.clone()), Arc::clone(&code))
            };
            let response = handle(&mut server, request);
            for event in response.events {
                match event {
                    // The window takes such a change back.
                    Event::Refused(error) if error.to_string().contains("% of the liquid") => {
                        assert!(scene.world.tank.size.product() < size_before.product());
                        scene.world.tank.size = size_before;
                    }
                    Event::Refused(error) if error.to_string().contains("` needs FLIP") => {
                        assert!(scene.solver.method.is_sph());
                        scene.solver.method = crate::scene::Method::Flip;
                    }
                    Event::DeviceLost(error) | Event::Refused(error) => {
                        panic!("change {change}, of {key}: {error:#}")
                    }
                    _ => {}
                }
            }
            let picture = response.picture.unwrap();
            assert!(picture.is_finite(context), "change {change}, of {key}");
            is_dry = picture.frame.splats <= 100;
            wet += usize::from(!is_dry);
            viewport.canvas.present(picture).unwrap();
            // A NaN comes out black, as does the end of a colour map. Dense dye can round to black too, but its
            // light is not zero.
            let (view, canvas) = (View::new(&scene, [96, 54]), &mut viewport.canvas);
            let image = canvas.capture(view).unwrap().into_rgba8();
            let is_surface = scene.presentation.look.style == Style::Surface;
            if is_surface && image.pixels().any(|pixel| pixel.0 == [0, 0, 0, 255]) {
                canvas.draw(view, Effort::Light(1)).unwrap();
                let channels = canvas.read_channels(view, &[], 0.0).unwrap().channels;
                let (_, red) = channels.iter().find(|(name, _)| name == "R").unwrap();
                assert!(red.iter().all(|light| *light > 0.0), "change {change}, of {key}");
            }
            surfaces += usize::from(is_surface);
        }
        assert!(wet > 150, "only {wet} pictures had water");
        assert!(surfaces > 100, "only {surfaces} pictures were checked for NaNs");
    });
}

#[test]
fn a_change_of_solver_keeps_the_water() {
    with_viewport(|context, _| {
        let (mut scene, code) = (Scene::parse(EVERYTHING).unwrap(), Arc::default());
        scene.world.emitters.clear();
        let mut server = Server::new(context.clone());
        let mut run = |scene: &Scene, steps| {
            let request = || Request {
                advance: Advance::Steps(steps),
                ..Request::still(Arc::new(scene.clone()), Arc::clone(&code))
            };
            let response = handle(&mut server, request);
            (response.status.unwrap(), response.picture.unwrap().frame.scene.solver.method)
        };
        run(&scene, 1);
        let (before, _) = run(&scene, 10);
        scene.solver.method = Method::Wcsph;
        run(&scene, 1);
        let (after, method) = run(&scene, 10);
        assert_eq!((method, after.particles), (Method::Wcsph, before.particles));
        assert!(after.time > before.time && after.stats.steps == 21);
    });
}

#[test]
fn an_edit_during_a_build_reaches_a_paused_picture() {
    with_viewport(|context, _| {
        let (mut scene, code) = (Scene::parse(EVERYTHING).unwrap(), Arc::default());
        let still = |scene: &Scene| Request::still(Arc::new(scene.clone()), Arc::clone(&code));
        let mut server = Server::new(context.clone());
        server.handle(still(&scene));
        scene.solver.method = Method::Wcsph;
        assert!(server.handle(still(&scene)).building);
        scene.world.gravity.x = 2.0;
        let shown = handle(&mut server, || still(&scene)).picture.unwrap().frame.scene;
        assert_eq!((shown.solver.method, shown.world.gravity.x), (Method::Wcsph, 2.0));
    });
}

#[test]
fn a_pour_adds_water_and_leaves_no_emitter_behind() {
    with_viewport(|context, _| {
        let folder = tempfile::tempdir().unwrap();
        let (source, path) = (folder.path().join("scene.toml"), folder.path().join("checkpoint"));
        let (without_emitter, _) = EVERYTHING.split_once("[[emitter]]").unwrap();
        std::fs::write(&source, without_emitter).unwrap();
        let (file, code) = (SceneFile::open(&source, &[]).unwrap(), Arc::default());
        let still = || Request::still(Arc::new(file.scene.clone()), Arc::clone(&code));
        let mut server = Server::new(context.clone());
        let before = server.handle(still()).status.unwrap().particles;

        let position = Vec3::new(0.6, 0.9, 0.2);
        let pour = Pour { dye: None, position, diameter: 0.2, speed: 2.0, material: "oil".into() };
        let pouring = || Request { pour: Some(pour.clone()), ..still() };
        handle(&mut server, pouring);
        let poured = server.handle(Request { advance: Advance::Seconds(0.1), ..pouring() });
        let status = poured.status.unwrap();
        assert!(status.particles > before && status.nominal_particles == before);

        let tasks = vec![Task::Checkpoint { path: path.clone(), file: file.clone().into() }];
        server.handle(Request { tasks, ..pouring() });
        let saved = Start::open(&path, &[]).unwrap();
        assert_eq!(saved.file.scene.world.emitters, []);
        assert!(saved.simulation(context, &code).unwrap().count() > before);
        assert_eq!(handle(&mut server, still).picture.unwrap().frame.scene.world.emitters, []);
    });
}

#[test]
fn a_run_that_begins_or_goes_to_a_time_waits_for_an_edits_kernels() {
    with_viewport(|context, _| {
        let code = Arc::default();
        let plain = crate::sim::tests::scene(
            "spacing = 0.08\ntank.size = [1, 1, 1]\nemitter = [{ position = [0.5, 0.9, 0.5], diameter = 0.2 }]",
        );
        let mut edited = plain.clone();
        edited.world.emitters[0].material = edited.world.material_index("oil").unwrap();
        let request = |scene: &Scene, advance| Request {
            advance,
            ..Request::still(Arc::new(scene.clone()), Arc::clone(&code))
        };
        for advance in [Advance::To(0.1), Advance::Steps(3)] {
            let mut server = Server::new(context.clone());
            server.handle(request(&plain, Advance::None));
            let waiting = server.handle(request(&edited, advance));
            assert!(waiting.building && waiting.status.unwrap().time == 0.0);
            let moved = server.handle(request(&edited, advance));
            assert!(!moved.building && moved.departure.is_none());
            let time = moved.status.unwrap().time;

            // A probe leaves the run as a render would have it, and another edit doesn't.
            let mut later = edited.clone();
            later
                .world
                .probes
                .push(Probe { name: "h".into(), measure: Measure::Height { x: 0.5, z: 0.5 } });
            assert!(handle(&mut server, || request(&later, Advance::None)).departure.is_none());
            later.world.emitters[0].speed *= 2.0;
            let departure = handle(&mut server, || request(&later, Advance::None)).departure;
            assert!(time > 0.0 && departure.unwrap() >= time);
        }
    });
}
