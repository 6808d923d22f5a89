//! Bodies that are too small for FLIP's grid, against the laws of a ball.

use super::*;

/// A ball so many spacings across, in a pool that is 0.8 m deep.
fn ball(width: f64, density: f64, height: f64, material: &str) -> Simulation {
    let radius = 0.01 * width;
    start(
        Method::Flip,
        &format!(
            "spacing = 0.02
            tank.size = [0.44, 1, 0.44]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.44, 0.8, 0.44] }}, material = '{material}' }}]
            solid = [{{ sphere = {{ center = [0.213, {height}, 0.227], radius = {radius} }}, density = {density} }}]"
        ),
    )
}

#[test]
fn a_ball_starts_with_half_its_displacement_added_and_ends_at_newtons_speed() {
    for (width, density, height) in
        [(0.5, 900.0, 0.1), (1.0, 1100.0, 0.7), (2.5, 900.0, 0.1), (4.0, 1100.0, 0.7)]
    {
        let mut simulation = ball(width, density, height, "water");
        let acceleration = G * (1000.0 - density) / (density + 500.0);
        let top_speed = (4.0 / 3.0 * G * 0.1 * 0.02 * width / 0.44).sqrt().copysign(acceleration);
        for (time, tolerance) in [(0.05, 0.03), (1.4, 0.1)] {
            simulation.run_to(time);
            let expected = top_speed * (acceleration * simulation.time() / top_speed).tanh();
            let speed = simulation.measure(&Measure::Motion { solid: 0 }).unwrap().values()[4];
            assert_near("speed", speed / expected, 1.0, tolerance);
        }
    }
}

#[test]
fn a_pellet_sinks_in_honey_at_stokess_speed() {
    let mut simulation = ball(0.5, 7800.0, 0.5, "honey");
    simulation.run_to(0.5);
    let honey = &simulation.scene().world.materials[simulation.scene().world.fluids[0].material];
    let expected = (7800.0 - honey.density) * G * 0.01 * 0.01 / (18.0 * honey.viscosity);
    assert_near("speed", -simulation.solid(0).velocity.y, expected, 0.12);
}

#[test]
fn a_light_ball_leaves_the_floor_and_comes_to_rest_at_its_draught() {
    // The last is how far its centre is then above the surface, in radii.
    for (width, density, freeboard) in [(1.0, 20.0, 0.83), (3.0, 500.0, 0.0)] {
        let mut simulation = ball(width, density, 0.01 * width, "water");
        simulation.run_to(4.0);
        let (state, expected) = (simulation.solid(0), 0.8 + 0.01 * width * freeboard);
        assert!((state.pose.translation.y - expected).abs() < 0.005, "{state:?}");
        assert!(state.velocity.y.abs() < 0.03, "{state:?}");
    }
}

#[test]
fn the_liquid_gets_the_momentum_that_a_pellet_loses() {
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.02
        gravity = [0, 0, 0]
        tank = { size = [1, 1, 1], open = 'all' }
        fluid = [{ box = { min = [0.3, 0.3, 0.3], max = [0.7, 0.7, 0.7] } }]
        solid = [{ sphere = { center = [0.2, 0.5, 0.5], radius = 0.02 }, mass = 0.05, velocity = [2, 0, 0] }]",
    );
    simulation.keep_ledger(true);
    let particles = simulation.run_to(0.5);
    let lost = 0.05 * (2.0 - simulation.solid(0).velocity.x);
    assert!(lost > 0.05, "it was not slowed");
    let ledger = simulation.take_ledger().unwrap();
    assert_near("given", -ledger.load_on(Some(0))[0].x * ledger.seconds, lost, 1e-3);
    // FLIP then loses a tenth of so narrow a push at a free surface.
    assert_near("kept", 64.0 * mean_of(&particles, Particle::motion).x, lost, 0.15);
}

#[test]
fn ballast_rights_a_small_buoy() {
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.04
        tank.size = [0.48, 0.6, 0.48]
        fluid = [{ box = { min = [0, 0, 0], max = [0.48, 0.4, 0.48] } }]
        solid = [{ sphere = { center = [0.24, 0.4, 0.24], radius = 0.05 }, density = 500, center_of_mass = [0.02, 0, 0] }]",
    );
    simulation.run_to(4.0);
    assert!((simulation.solid(0).pose.rotation * Vec3::x()).y < -0.98);
}

#[test]
fn a_small_block_that_is_struck_into_a_spin_keeps_the_steps_long() {
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.012
        tank.size = [0.36, 0.3, 0.144]
        fluid = [{ box = { min = [0, 0, 0], max = [0.06, 0.06, 0.144] } }]
        solid = [{ box = { center = [0.25, 0.05, 0.07], size = [0.011, 0.016, 0.027] }, density = 950, spin = [9000, 12000, 5000], velocity = [0.1, -1, 0.03] }]",
    );
    let first = simulation.solid(0).spin.norm();
    while simulation.time() < 1.0 {
        simulation.step().unwrap();
        assert!(simulation.solid(0).spin.norm() < 2.5 * first);
    }
}
