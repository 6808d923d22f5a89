//! Changing, saving and resuming a running simulation.

use super::*;
use crate::scene::{Emitter, Shape, Solid};

/// Something of every kind that has state.
pub const BUSY: &str = "spacing = 0.04
    tank = { size = [0.8, 0.8, 0.4], shake = { amplitude = [0.02, 0, 0], frequency = 1 } }
    solver.vorticity = 0.3
    materials.oil.surface_tension = 0.5
    fluid = [{ box = { min = [0, 0, 0], max = [0.6, 0.2, 0.4] } }]
    emitter = [{ position = [0.2, 0.6, 0.2], speed = 1.5, diameter = 0.1, material = 'oil' }]
    drain = [{ sphere = { center = [0.8, 0, 0.2], radius = 0.1 } }]
    solid = [
        { box = { center = [0.3, 0.28, 0.2], size = [0.2, 0.12, 0.16] }, density = 500 },
        { cylinder = { center = [0.55, 0.1, 0.2], radius = 0.05, height = 0.3 }, spin = [0, 0, 90] },
    ]";

fn a_resumed_run_and_a_rewound_one_equal_an_unbroken_one(method: Method) {
    let mut unbroken = start(method, BUSY);
    unbroken.run_to(0.6);
    unbroken.mark().unwrap();
    let state = unbroken.save().unwrap();
    let mut resumed =
        Simulation::resume(&context(), &scene_for(method, BUSY), &Code::default(), &state).unwrap();
    let end = unbroken.run_to(1.2);
    assert_eq!(resumed.run_to(1.2), end);
    assert_eq!(resumed.save().unwrap(), unbroken.save().unwrap());
    unbroken.rewind().unwrap();
    assert_eq!(unbroken.run_to(1.2), end);
}

#[test]
fn a_state_that_does_not_fit_its_scene_is_refused() {
    let good = start(Method::Flip, BUSY).save().unwrap();
    let faults: [fn(&mut State); 5] = [
        |state| state.particles[3].position.0[3] = 99.0,
        |state| state.particles[3].position.0[0] = f32::NAN,
        |state| state.particles[3].id = 0,
        |state| state.progress.sources.nozzle_travel[0] = f64::INFINITY,
        |state| state.progress.solids.states.clear(),
    ];
    for fault in faults {
        let mut state = good.clone();
        fault(&mut state);
        assert!(Simulation::resume(&context(), &scene(BUSY), &Code::default(), &state).is_err());
    }
}

fn values_need_no_build_and_features_do(method: Method) {
    let simulation = start(method, water::DAM_BREAK);
    let needs_build = |edit: fn(&mut Scene)| {
        let mut scene = simulation.scene().clone();
        edit(&mut scene);
        simulation.prepare(&scene, &Code::default()).needs_build()
    };
    assert!(!needs_build(|scene| (
        scene.world.gravity.y,
        scene.world.materials[0].viscosity,
        scene.solver.tolerance
    ) = (-1.0, 50.0, 0.01)));
    assert!(needs_build(|scene| scene.solver.method = Method::Wcsph));
    assert!(needs_build(|scene| scene
        .world
        .solids
        .push(Solid::new(Shape::sphere(Vec3::zeros(), 0.1)))));
}

fn edits_keep_the_water_and_do_not_throw_it_about(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.04\ntank.size = [0.6, 0.9, 0.32]\nfluid = [{ box = { min = [0, 0, 0], max = [0.6, 0.4, 0.32] } }]",
    );
    let edits: [&dyn Fn(&mut Scene); 8] = [
        &|scene| (scene.solver.method, scene.solver.stiffness) = (Method::Wcsph, 1e5),
        &|scene| scene.solver.method = method,
        &|scene| scene.solver.tolerance = 0.02,
        &|scene| scene.solver.tolerance = 0.0005,
        &|scene| scene.world.tank.size.x = 0.55,
        &|scene| {
            scene.world.solids.push(Solid::new(Shape::sphere(Vec3::new(0.3, 0.2, 0.16), 0.11)))
        },
        &|scene| scene.world.solids.clear(),
        &|scene| scene.world.emitters.push(Emitter { start: 100.0, ..Emitter::default() }),
    ];
    simulation.run_to(0.7);
    for (index, edit) in edits.into_iter().enumerate() {
        simulation.change(edit);
        let speeds =
            simulation.watch(simulation.time() + 0.7, |simulation| rms_speed(&simulation.now()));
        let fastest = speeds.iter().map(|(_, speed)| *speed).fold(0.0, f64::max);
        println!("edit {index}: {fastest}");
        assert!(fastest < 0.5, "edit {index} stirred the water to {fastest} m/s");
        let particles = simulation.now();
        assert_eq!(particles.len(), 1200);
        assert_eq!(simulation.trespassers(), []);
    }
}

#[test]
fn a_smaller_tank_keeps_all_the_water_or_is_refused() {
    // A third of the water is in the air, over where the lid comes down to.
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.04
        tank.size = [0.6, 0.9, 0.32]
        solid = [{ box = { min = [0, 0, 0], max = [0.2, 0.4, 0.32] } }]
        fluid = [
            { box = { min = [0.2, 0, 0], max = [0.6, 0.2, 0.32] } },
            { box = { min = [0.2, 0.7, 0], max = [0.4, 0.9, 0.32] } },
        ]",
    );
    let mut scene = simulation.scene().clone();
    scene.world.tank.size.y = 0.24;
    let refusal = simulation.apply(simulation.prepare(&scene, &Code::default())).unwrap_err();
    assert!(refusal.to_string().contains("room for 80 % of the liquid"), "{refusal}");
    assert_eq!((simulation.count(), simulation.scene().world.tank.size.y), (600, 0.9));

    simulation.change(|scene| scene.world.tank.size.y = 0.4);
    let particles = simulation.run_to(1.5);
    assert_eq!((particles.len(), simulation.trespassers()), (600, vec![]));
    let middle = mean(particles.iter().map(|it| f64::from(it.position[1])));
    assert!((middle - 0.15).abs() < 0.01, "its middle is at {middle} m");
}

with_both_solvers! {
    a_resumed_run_and_a_rewound_one_equal_an_unbroken_one
    values_need_no_build_and_features_do
    edits_keep_the_water_and_do_not_throw_it_about
}
