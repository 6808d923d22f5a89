//! What FLIP does beyond the tests that both solvers pass.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use nalgebra::Vector2;

use crate::scene::tests::samples;
use crate::scene::{Measure, Method, SceneFile, Vec3};
use crate::sim::configuration::Tuning;
use crate::sim::tests::{G, assert_near, context, flip, mean, mean_of, rms_speed, scene_for};
use crate::sim::{Code, Particle, Simulation};

#[test]
fn a_particle_takes_under_150_bytes_with_a_solid_in_the_tank() {
    let mut simulation = flip(
        "spacing = 0.02
        tank.size = [2, 1.5, 1.5]
        fluid = [{ box = { min = [0, 0, 0], max = [1.1, 1.1, 1.5] } }]
        solid = [{ sphere = { center = [1.1, 0, 0], radius = 0.1 } }]",
    );
    simulation.step().unwrap();
    // Less the two copies of the field that only tests have.
    let bytes = simulation.stats().device_bytes / simulation.count() as u64 - 2 * 16;
    assert!((100..150).contains(&bytes), "{bytes}");
}

#[test]
fn memory_and_result_follow_the_water_and_not_the_tank() {
    let [small, large] = [1.6, 16.0].map(|side| {
        let mut simulation = flip(&format!(
            "spacing = 0.04
            tank.size = [{side}, {side}, {side}]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.8, 0.8, 0.8] }} }}]"
        ));
        (mean_of(&simulation.run_to(0.15), Particle::place), simulation.stats().device_bytes)
    });
    assert!((small.0 - large.0).norm() < 1e-4, "{small:?} {large:?}");
    // The maps of the tiles take about a byte for each 30 particles that the tank could hold.
    assert!(large.1 - small.1 < 400_u64.pow(3) / 25, "{small:?} {large:?}");
}

/// The first tank is so small that the window of tiles covers it.
#[test]
fn liquid_is_found_wherever_it_appears_in_a_large_tank() {
    let [small, large] = [0.0, 12.8].map(|offset: f64| {
        let (side, at) = (1.28 + 2.0 * offset, |x: f64, y: f64| [offset + x, y, offset + x]);
        let (low, high, first, second) = (at(0.48, 0.0), at(0.8, 0.32), at(0.2, 1.0), at(1.1 + 0.5 * offset, 1.0));
        let mut simulation = flip(&format!(
            "spacing = 0.04
            tank.size = [{side}, 1.28, {side}]
            solver.time_step = 0.005
            fluid = [{{ box = {{ min = {low:?}, max = {high:?} }} }}]
            emitter = [{{ position = {first:?}, diameter = 0.16 }}, {{ position = {second:?}, diameter = 0.16, start = 0.05 }}]"
        ));
        let particles = simulation.run_to(0.15);
        (particles.len(), mean_of(&particles, Particle::place).y, rms_speed(&particles))
    });
    assert_eq!(small.0, large.0);
    assert_near("height", large.1, small.1, 0.01);
    assert_near("speed", large.2, small.2, 0.01);
}

#[test]
fn both_ways_of_scattering_agree_with_gathering() {
    // An open side, walls that cut cells, a thin wall and a round one.
    let scene = scene_for(
        Method::Flip,
        "spacing = 0.04
        tank = { size = [0.93, 0.6, 0.485], open = ['-x'] }
        solver.time_step = 0.005
        fluid = [{ box = { min = [0, 0, 0], max = [0.93, 0.4, 0.485] }, velocity = [0.5, 0, 0.3] }]
        solid = [
            { box = { min = [0.6, 0, 0], max = [0.61, 0.5, 0.3] } },
            { sphere = { center = [0.3, 0.1, 0.25], radius = 0.12 } },
        ]",
    );
    // A group that is smaller than a tile can only gather.
    let [gathered, scattered @ ..] = [(4, 32), (4, 128), (8, 128)].map(|(lanes, group)| {
        let tuning = Tuning { lanes, group, ..Tuning::of(context().device()) };
        Simulation::tuned(&context(), &scene, &Code::default(), tuning).unwrap().run_to(0.0199)
    });
    for scattered in scattered {
        assert!(gathered.len() == scattered.len() && rms_speed(&gathered) > 0.1);
        for (one, other) in gathered.iter().zip(&scattered) {
            assert!((one.place() - other.place()).norm() < 1e-5, "{one:?} {other:?}");
            assert!((one.motion() - other.motion()).norm() < 1e-4, "{one:?} {other:?}");
        }
    }
}

#[test]
fn a_very_light_body_floats_calmly() {
    for density in [0.1, 5.0] {
        let mut simulation = flip(&format!(
            "spacing = 0.03
            tank.size = [0.6, 0.9, 0.6]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.6, 0.3, 0.6] }} }}]
            solid = [{{ sphere = {{ center = [0.3, 0.45, 0.3], radius = 0.12 }}, density = {density} }}]"
        ));
        simulation.run_to(2.0);
        for (_, ball) in
            simulation.watch(3.0, |simulation| simulation.stepper.environment.solids.states[0])
        {
            let keel = ball.pose.translation.y - 0.12;
            assert!((keel - 0.3).abs() < 0.05 && ball.velocity.norm() < 0.5, "{density}: {ball:?}");
        }
        let stir = rms_speed(&simulation.now());
        assert!(stir < 0.02, "{density}: {stir} m/s");
    }
}

#[test]
fn a_very_light_body_that_is_let_go_under_water_comes_up() {
    let shapes = ["sphere = { radius = 0.1,", "box = { size = [0.15, 0.15, 0.15],"];
    // It rises at 2 g, to under 3 m/s. Whether it is thrown later depends on chance, so each has several places.
    let mut speeds = Vec::new();
    for (shape, x) in shapes.into_iter().flat_map(|it| [0.2, 0.207, 0.219].map(|x| (it, x))) {
        let mut simulation = flip(&format!(
            "spacing = 0.025
            tank.size = [0.4, 1, 0.4]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.4, 0.4, 0.4] }} }}]
            solid = [{{ {shape} center = [{x}, 0.2, 0.2] }}, density = 0.1 }}]"
        ));
        let bodies =
            simulation.watch(2.0, |simulation| simulation.stepper.environment.solids.states[0]);
        let fastest = bodies.iter().map(|(_, body)| body.velocity.norm()).fold(0.0, f64::max);
        let height = bodies[bodies.len() - 1].1.pose.translation.y;
        assert!(fastest < 10.0 && height > 0.35, "{shape} {fastest} m/s, and ends at {height} m");
        speeds.push(fastest);
    }
    assert!(mean(speeds.clone()) < 3.5, "{speeds:?}");
}

#[test]
fn a_thin_wall_holds_water_back_and_leaves_it_calm() {
    for rotation in [0, 25] {
        let mut simulation = flip(&format!(
            "spacing = 0.03
            tank.size = [1.2, 0.9, 0.9]
            fluid = [{{ box = {{ center = [0.6, 0.17, 0.45], size = [0.5, 0.3, 0.5], rotation = [0, {rotation}, 0] }} }}]
            solid = [{{ box = {{ center = [0.6, 0.42, 0.45], size = [0.5, 0.8, 0.5], rotation = [0, {rotation}, 0] }}, hollow = 0.002 }}]"
        ));
        // It is born clear of the walls, and first sloshes into that gap.
        let particles = simulation.run_to(8.0);
        let depth = particles.len() as f64 * 0.03_f64.powi(3) / 0.25;
        assert_near("depth", 2.0 * (mean_of(&particles, Particle::place).y - 0.022), depth, 0.08);
        assert!(rms_speed(&particles) < 0.03, "{} m/s", rms_speed(&particles));
    }
}

#[test]
fn a_tank_two_spacings_deep_holds_a_flow_in_two_dimensions() {
    let [flat, wide] = [(0.02, 1), (0.08, 0)].map(|(depth, side_friction)| {
        let mut simulation = flip(&format!(
            "spacing = 0.01
            tank.size = [2, 0.4, {depth}]
            materials.water.wall_friction = {side_friction}
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.2, 0.3, {depth}] }} }}]"
        ));
        let particles = simulation.run_to(0.4);
        let across = particles.iter().map(|it| it.motion().z.abs()).fold(0.0, f64::max);
        (mean_of(&particles, Particle::place).x, across)
    });
    assert_near("travel", flat.0, wide.0, 0.02);
    assert!(flat.1 < 1e-4, "{flat:?}");
}

#[test]
fn a_weightless_drop_takes_its_contact_angle() {
    const RADIUS: f64 = 0.006;
    for degrees in [60.0_f64, 90.0, 120.0] {
        let mut simulation = flip(&format!(
            "spacing = 0.0005
            gravity = [0, 0, 0]
            tank.size = [0.03, 0.014, 0.03]
            materials.water = {{ surface_tension = 0.072, viscosity = 0.2, contact_angle = {degrees}, wall_friction = 0 }}
            fluid = [{{ sphere = {{ center = [0.015, 0, 0.015], radius = {RADIUS} }} }}]"
        ));
        let particles = simulation.run_to(0.2);
        // A cap of the same volume.
        let (volume, rise) =
            (particles.len() as f64 * 0.0005_f64.powi(3), 1.0 - degrees.to_radians().cos());
        let radius = (3.0 * volume / (PI * rise * rise * (3.0 - rise))).cbrt();
        let centre = radius * rise * (4.0 - rise) / (4.0 * (3.0 - rise));
        assert_near("centre", mean_of(&particles, Particle::place).y, centre, 0.1);
        let pressure = mean(particles.iter().map(|it| it.pressure.into()));
        assert_near("pressure", pressure, 2.0 * 0.072 / radius, 0.15);
        assert!(rms_speed(&particles) < 0.02, "{} m/s", rms_speed(&particles));
    }
}

#[test]
fn a_gauge_reads_suction_in_an_upturned_glass() {
    let mut simulation = flip(
        "spacing = 0.02
        tank.size = [0.48, 0.8, 0.04]
        fluid = [
            { box = { min = [0, 0, 0], max = [0.48, 0.2, 0.04] } },
            { box = { min = [0.16, 0.2, 0], max = [0.32, 0.6, 0.04] } },
        ]
        solid = [
            { box = { min = [0.12, 0.12, -1], max = [0.16, 0.64, 1] } },
            { box = { min = [0.32, 0.12, -1], max = [0.36, 0.64, 1] } },
            { box = { min = [0.12, 0.6, -1], max = [0.36, 0.64, 1] } },
        ]",
    );
    simulation.run_to(2.0);
    let position = Vec3::new(0.24, 0.5, 0.02);
    assert_near(
        "suction",
        simulation.scalar(Measure::Pressure { position }),
        -1000.0 * G * 0.3,
        0.03,
    );
}

#[test]
fn a_splash_that_changes_solver_goes_on_without_a_burst() {
    let mut simulation = flip(
        "spacing = 0.04
        tank.size = [1.2, 1.0, 0.32]
        fluid = [{ box = { min = [0, 0, 0], max = [0.48, 0.6, 0.32] } }]",
    );
    simulation.run_to(2.0);
    for method in [Method::Dfsph, Method::Flip] {
        let energy = |simulation: &mut Simulation| {
            let energy = simulation.energy().unwrap();
            energy.kinetic + energy.potential
        };
        let before = energy(&mut simulation);
        simulation.change(|scene| scene.solver.method = method);
        assert_eq!(simulation.stats().method, method.name());
        let after = simulation.watch(simulation.time() + 1.0, energy);
        let most = after.iter().map(|(_, energy)| *energy).fold(0.0, f64::max);
        assert!(most < 1.3 * before, "{method:?}: from {before} J to {most}");
    }
}

#[test]
fn a_thread_of_thick_honey_coils() {
    let mut simulation = flip(
        "spacing = 0.005
        tank = { size = [0.3, 0.5, 0.3], capacity = 0.002 }
        materials.honey.viscosity = 200
        emitter = [{ material = 'honey', position = [0.15, 0.4, 0.15], diameter = 0.03, speed = 0.3 }]",
    );
    simulation.run_to(1.2);
    // Where the thread is, just above its heap.
    let offsets = simulation.watch(2.0, |simulation| {
        let mut particles = simulation.now();
        particles.retain(|it| it.motion().y < -0.3 && it.place().y < 0.13);
        (mean_of(&particles, Particle::place) - Vec3::repeat(0.15)).xz()
    });
    let swing = mean(offsets.iter().map(|(_, offset)| offset.norm()));
    let steady =
        offsets.iter().map(|(_, offset)| offset / offsets.len() as f64).sum::<Vector2<f64>>();
    assert!(swing > 0.004 && steady.norm() < 0.5 * swing, "{swing} m about {steady}");
}

#[test]
fn cuts_that_are_kept_from_the_last_step_change_nothing() {
    let text = "spacing = 0.04
        tank.size = [1.2, 0.8, 0.6]
        fluid = [{ box = { min = [0, 0.2, 0], max = [0.6, 0.5, 0.6] } }]
        solid = [
            { terrain = { file = 'builtin:valley.png', size = [1.2, 0.3, 0.6] } },
            { name = 'ring', mesh = { file = 'builtin:ring', position = [0.6, 0.2, 0.3], fit = 0.4 } },
            { sphere = { center = [0.3, 0.6, 0.3], radius = 0.1 }, density = 3000 },
        ]
        track = [{ key = 'solid.ring.mesh.position.y', points = [[0.2, 0.2], [0.4, 0.4]] }]";
    let mut unbroken = flip(text);
    for time in [0.17, 0.37, 0.55] {
        unbroken.run_to(time);
        // One that is resumed has nothing to copy.
        let (scene, state) = (scene_for(Method::Flip, text), unbroken.save().unwrap());
        let mut resumed = Simulation::resume(&context(), &scene, &Code::default(), &state).unwrap();
        assert_eq!(resumed.run_to(time + 0.06), unbroken.run_to(time + 0.06));
    }
}

#[test]
#[ignore = "needs other people's files, in MILLRACE_TEST_DATA"]
fn published_threads_and_sheets_of_a_thick_liquid_fold_as_they_land() {
    for name in ["CoilingModel", "BucklingModel"] {
        let path = samples().join(format!("splishsplash/Scenes/{name}_Weiler2018.json"));
        let scene = SceneFile::open(&path, &[]).unwrap().scene;
        let mut simulation = Simulation::new(&context(), &scene).unwrap();
        let (first, last) = (simulation.now(), simulation.run_to(1.6));
        // The middle line, by the pieces of 0.3 m that it began as.
        let foot = first.iter().map(|it| it.place().y).fold(f64::INFINITY, f64::min);
        let mut pieces = BTreeMap::<_, Vec<f64>>::new();
        for (then, now) in first.iter().zip(&last) {
            assert_eq!(then.id, now.id);
            let piece = ((then.place().y - foot + 0.01) / 0.3) as u32;
            pieces.entry(piece).or_default().push(now.place().x);
        }
        let line = Vec::from_iter(pieces.into_values().map(mean));
        let strides = line.array_windows().map(|[a, b]| b - a).filter(|by| by.abs() > 0.03);
        let turns = Vec::from_iter(strides).array_windows().filter(|[a, b]| a * b < 0.0).count();
        assert!(turns >= 2, "{name}: {line:?}");
    }
}
