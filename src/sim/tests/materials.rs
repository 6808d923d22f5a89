//! Viscosity, surface tension and mixtures.

use std::f64::consts::{PI, TAU};

use nalgebra::Vector2;

use super::*;
use crate::launch::Float4;

/// Checks each layer of a slab that is pulled along between two plates. Returns the time step.
fn check_flow_between_plates(method: Method, viscosity: f64, seconds: f64) -> f64 {
    const GAP: f64 = 0.1;
    // It is long, as its ends bear no shear and so speed it up.
    // The pull is chosen to give 5 cm/s in the middle, whatever the viscosity.
    let pull = 0.05 * 8.0 * viscosity / 1400.0 / (GAP * GAP);
    let mut simulation = start(method, &format!(
        "spacing = 0.01
        gravity = [{pull}, 0, 0]
        tank = {{ size = [2.3, 0.1, 0.2], open = ['-x', '+x', '-z', '+z'] }}
        materials.honey.viscosity = {viscosity}
        fluid = [{{ box = {{ min = [0.1, 0, 0.04], max = [2.18, 0.1, 0.16] }}, material = 'honey' }}]"
    ));
    let particles = simulation.run_to(seconds);
    let centre = mean_of(&particles, Particle::place);
    for layer in 0..10 {
        let within = || {
            let is_far_from_edges = |place: Vec3| (place - centre).xz().abs().max() < 0.03;
            particles.iter().filter(move |p| {
                is_far_from_edges(p.place()) && (p.place().y / 0.01) as usize == layer
            })
        };
        let y = mean(within().map(|particle| particle.place().y)) / GAP;
        let (speed, expected) =
            (mean(within().map(|particle| particle.motion().x)), 0.05 * 4.0 * y * (1.0 - y));
        println!("{y:.3}: {speed:.5} against {expected:.5}");
        assert!(
            (speed - expected).abs() < 0.05 * 0.05,
            "{speed} m/s at {y} of the gap, not {expected}"
        );
    }
    simulation.stats().time_step
}

fn flow_between_plates_is_parabolic_and_thick_liquids_keep_long_steps(method: Method) {
    check_flow_between_plates(method, 10.0, 0.7);
    let time_step = check_flow_between_plates(method, 200.0, 0.1);
    let explicit_limit = 0.01 * 0.01 / (4.4 * 200.0 / 1400.0);
    assert!(time_step > 10.0 * explicit_limit, "{time_step}");
}

fn without_wall_friction_a_thick_liquid_slides(method: Method) {
    let mut simulation = start(method,
        "spacing = 0.02
        gravity = [0, 0, 0]
        tank.size = [1, 0.1, 0.1]
        materials.honey.wall_friction = 0
        fluid = [{ box = { min = [0.1, 0, 0], max = [0.3, 0.1, 0.1] }, material = 'honey', velocity = [0.5, 0, 0] }]",
    );
    assert_near("speed", mean_of(&simulation.run_to(0.5), Particle::motion).x, 0.5, 0.001);
}

/// It is thickened a little, since the cube's corners would ring on in water for ten seconds.
fn a_weightless_cube_becomes_a_ball_that_rings_at_rayleighs_frequency(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.002
        gravity = [0, 0, 0]
        tank.size = [0.06, 0.06, 0.06]
        materials.water = { surface_tension = 0.072, viscosity = 0.02 }
        fluid = [{ box = { min = [0.018, 0.018, 0.018], max = [0.042, 0.042, 0.042] } }]",
    );
    let radius = 0.024 * (3.0 / (4.0 * PI)).cbrt();
    let ball = simulation.run_to(1.5);
    let centre = mean_of(&ball, Particle::place);
    assert!((centre - Vec3::repeat(0.03)).norm() < 0.25 * radius, "the drop wandered to {centre}");
    assert_near(
        "radius",
        ball.iter().map(|particle| (particle.place() - centre).norm()).fold(0.0, f64::max) + 0.001,
        radius,
        0.08,
    );

    // Stretching it along x, without changing its volume, sets off the lowest mode.
    let mut state = simulation.save().unwrap();
    for particle in &mut state.particles {
        let offset = particle.position.xyz() - centre / 0.002;
        particle.velocity = Float4::new(
            offset.component_mul(&Vec3::new(3.0, -1.5, -1.5)),
            particle.velocity.w().into(),
        );
    }
    simulation.stepper.load(&state).unwrap();
    let stretches = simulation.watch(2.5, |simulation| {
        let particles = simulation.now();
        let centre = mean_of(&particles, Particle::place);
        let squares = |particle: &Particle| (particle.place() - centre).map(|x| x * x);
        mean(particles.iter().map(|particle| squares(particle).dot(&Vec3::new(2.0, -1.0, -1.0))))
    });
    let times = crossings(&stretches[20..]);
    assert!(times.len() >= 3, "{times:?}");
    assert_near(
        "frequency",
        TAU / (times[2] - times[0]),
        (8.0 * 0.072 / (1000.0 * radius.powi(3))).sqrt(),
        0.15,
    );
}

fn oil_ends_above_water(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.04
        tank.size = [0.8, 0.8, 0.16]
        fluid = [
            { box = { min = [0, 0, 0], max = [0.8, 0.24, 0.16] }, material = 'oil' },
            { box = { min = [0, 0.24, 0], max = [0.48, 0.64, 0.16] }, material = 'water' },
        ]",
    );
    let particles = simulation.run_to(6.0);
    let is_oil =
        |particle: &&Particle| simulation.scene().world.materials[particle.material].name == "oil";
    let (oil, water): (Vec<&Particle>, Vec<_>) = particles.iter().partition(is_oil);
    let above = |liquid: &[&Particle]| {
        mean(liquid.iter().map(|particle| f64::from(u8::from(particle.place().y > 0.24))))
    };
    assert!(above(&oil) > 0.85 && above(&water) < 0.15, "{} of the oil is on top", above(&oil));
    assert_near(
        "oil's density",
        mean(oil.iter().map(|particle| particle.density.into())),
        900.0,
        0.05,
    );
}

/// A dam break without and with vorticity confinement: its mean vorticity in the first 2 s, and its
/// mean speed from 5 s to `end`. `check_calm` is given each run's speed at 5 s.
fn swirl_and_speed(method: Method, end: f64, check_calm: fn(f64)) -> [Vector2<f64>; 2] {
    let run = |vorticity: u32, gravity: f64| {
        let dam_break = water::DAM_BREAK;
        let text =
            format!("gravity = [0, {}, 0]\nsolver.vorticity = {vorticity}\n{dam_break}", -gravity);
        let mut simulation = start(method, &text);
        let mut snapshot = Snapshot::new(simulation.context()).unwrap();
        let swirls = simulation.watch(2.0, |simulation| {
            simulation.snapshot(simulation.time(), &mut snapshot).unwrap();
            let queue = &simulation.stepper.launcher.queue;
            let quantities = queue.read(&snapshot.quantities, 0, snapshot.count).unwrap();
            mean(quantities.iter().map(|quantity| quantity[2].into()))
        });
        simulation.run_to(5.0);
        let speeds = simulation.watch(end, |simulation| rms_speed(&simulation.now()));
        check_calm(speeds[0].1);
        Vector2::from([swirls, speeds].map(|series| mean(series.iter().map(|at| at.1))))
    };
    // A splash is chaotic: the gain is 12 to 15 %, give or take 3 from one to the next.
    [0, 1].map(|vorticity| {
        (0..6).map(|nudge| run(vorticity, G + 1e-4 * f64::from(nudge)) / 6.0).sum()
    })
}

#[test]
fn vorticity_confinement_keeps_flip_swirling_and_feeds_no_flow() {
    // The water is still sloshing at 5 s, as real water is.
    let [plain, confined] = swirl_and_speed(Method::Flip, 7.0, |speed| assert!(speed > 0.0));
    assert!(confined.x > 1.1 * plain.x && confined.y < 1.3 * plain.y, "{confined} against {plain}");
}

#[test]
fn vorticity_confinement_keeps_dfsph_swirling_and_lets_it_calm_down() {
    let [plain, confined] =
        swirl_and_speed(Method::Dfsph, 5.01, |speed| assert!(speed < 0.3, "{speed}"));
    assert!(confined.x > 1.1 * plain.x, "{confined} against {plain}");
}

with_both_solvers! {
    flow_between_plates_is_parabolic_and_thick_liquids_keep_long_steps
    without_wall_friction_a_thick_liquid_slides
    a_weightless_cube_becomes_a_ball_that_rings_at_rayleighs_frequency
    oil_ends_above_water
}
