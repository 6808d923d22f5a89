//! Solids that the fluid moves.

use super::*;

fn pool(method: Method, solid: &str) -> Simulation {
    start(
        method,
        &format!(
            "spacing = 0.03
        tank.size = [0.6, 0.6, 0.6]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [0.6, 0.27, 0.6] }} }}]
        solid = [{{ {solid} }}]"
        ),
    )
}

fn height(simulation: &mut Simulation) -> f64 {
    simulation.stepper.environment.solids.states[0].pose.translation.y
}

fn a_body_floats_as_deep_as_its_density_says(method: Method) {
    for density in [500.0, 100.0] {
        let mut simulation = pool(
            method,
            &format!(
                "box = {{ center = [0.3, 0.3, 0.3], size = [0.36, 0.18, 0.36] }}, density = {density}"
            ),
        );
        simulation.run_to(2.0);
        let middle = mean(simulation.watch(3.0, height).iter().map(|(_, height)| *height));
        // The level follows from the volumes: water + area of the body × draught = floor × level.
        let (water, floor, area, keel) =
            (simulation.count() as f64 * 0.03_f64.powi(3), 0.36, 0.36 * 0.36, middle - 0.09);
        let level = (water - area * keel) / (floor - area);
        let under = (level - keel) / 0.18;
        println!("density {density}: {under:.3} under");
        assert!(
            (under - density / 1000.0).abs() < 0.05,
            "{under} of a body of density {density} is under"
        );
    }
}

fn a_dense_body_sinks_and_rests_on_the_floor(method: Method) {
    let mut simulation =
        pool(method, "sphere = { center = [0.3, 0.36, 0.3], radius = 0.09 }, density = 2000");
    simulation.run_to(2.0);
    assert_near("height", height(&mut simulation), 0.09, 0.03);
}

fn a_body_that_lands_squeezes_the_water_out_from_under_it(method: Method) {
    let block = |place: &str| {
        format!(
            "box = {{ size = [0.3, 0.2, 0.3], {place} }}, density = 8000, velocity = [0, -3, 0]"
        )
    };
    let (flat, slab) =
        (block("center = [0.3, 0.45, 0.3]"), "box = { min = [0, 0, 0], max = [0.6, 0.06, 0.6] }");
    let landings = [
        ("flat", flat.clone(), 0.1),
        ("on a corner", block("center = [0.3, 0.42, 0.3], rotation = [10, 30, 5]"), 0.1),
        ("along two walls", block("center = [0.15, 0.45, 0.15]"), 0.1),
        ("on a solid", format!("{flat} }}, {{ {slab}"), 0.16),
    ];
    for (how, solids, resting_height) in landings {
        let mut simulation = pool(method, &solids);
        let count = simulation.count();
        for (time, trespassers) in simulation.watch(1.0, Simulation::trespassers) {
            assert_eq!(trespassers, [], "landing {how}, at {time} s");
        }
        assert_near(how, height(&mut simulation), resting_height, 0.03);
        assert_eq!(simulation.count(), count);
    }
}

fn water_does_not_get_into_a_thin_shell_that_lands_on_it(method: Method) {
    let mut simulation = pool(
        method,
        "box = { center = [0.3, 0.45, 0.3], size = [0.3, 0.2, 0.3] }, hollow = 0.003, density = 100000, velocity = [0, -3, 0]",
    );
    let particles = simulation.run_to(0.5);
    let shape = Shape {
        pose: simulation.stepper.environment.solids.states[0].pose,
        ..simulation.scene().world.solids[0].shape.clone()
    };
    assert_near("height", height(&mut simulation), 0.1, 0.03);
    assert!(particles.iter().all(|particle| shape_distance(&shape, particle.place()) > 0.0));
}

fn momentum_is_kept_between_fluid_and_body(method: Method) {
    let mut simulation = start(method,
        "spacing = 0.03
        gravity = [0, 0, 0]
        tank.size = [3, 2, 2]
        materials.water.viscosity = 2
        fluid = [{ box = { min = [0.6, 0.85, 0.85], max = [0.9, 1.15, 1.15] }, velocity = [1.5, 0, 0] }]
        solid = [{ box = { center = [1.1, 1.05, 1], size = [0.2, 0.3, 0.3], rotation = [0, 20, 10] }, density = 800 }]",
    );
    let particles = simulation.run_to(0.5);
    let (fluid_mass, body_mass) = (27.0, 800.0 * 0.2 * 0.3 * 0.3);
    assert_eq!(particles.len(), 1000);
    let (fluid, body) = (
        fluid_mass * mean_of(&particles, Particle::motion),
        body_mass * simulation.stepper.environment.solids.states[0].velocity,
    );
    assert!(body.x > 0.2 * fluid_mass * 1.5, "the body took {body}");
    // SPH's forces are in pairs. FLIP's are not, where it carries them on into the air.
    let error = if method.is_sph() { 0.005 } else { 0.03 };
    assert!(
        (fluid + body - Vec3::x() * fluid_mass * 1.5).norm() < error * fluid_mass * 1.5,
        "{fluid} {body}"
    );
}

fn bodies_rest_on_each_other_and_on_solids_and_can_be_carried(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.04
        tank.size = [2, 1.5, 1]
        fluid = [{ box = { min = [1.8, 0, 0], max = [1.9, 0.05, 0.1] } }]
        solid = [
            { box = { min = [0.2, 0, 0.2], max = [0.8, 0.2, 0.8] } },
            { box = { center = [0.5, 0.4, 0.5], size = [0.4, 0.2, 0.4] }, density = 700 },
            { cylinder = { center = [0.5, 0.8, 0.5], radius = 0.12, height = 0.2 }, density = 700 },
            { box = { min = [1.1, 0.3, 0.2], max = [1.7, 0.9, 0.8] }, hollow = 0.05 },
            { sphere = { center = [1.4, 0.6, 0.5], radius = 0.1 }, density = 700 },
        ]",
    );
    simulation.run_to(1.5);
    for (index, expected) in [(1, 0.3), (2, 0.5), (4, 0.45)] {
        assert_near(
            "height",
            simulation.stepper.environment.solids.states[index].pose.translation.y,
            expected,
            0.02,
        );
    }
    let target = Vec3::new(0.4, 1.2, 0.4);
    simulation.hold(Some((2, target)));
    simulation.run_to(2.2);
    assert!(
        (simulation.stepper.environment.solids.states[2].pose.translation.vector - target).norm()
            < 0.01
    );
}

fn a_jet_turns_a_wheel_on_its_axle_and_nothing_else(method: Method) {
    let mut simulation = start(method,
        "spacing = 0.03
        tank = { size = [1.2, 1.3, 0.5], open = ['-y'] }
        emitter = [{ position = [0.85, 1.1, 0.25], width = 0.09, height = 0.18, speed = 1.5 }]
        solid = [{ mesh = { file = 'builtin:wheel', position = [0.6, 0.55, 0.25], fit = 0.8 }, density = 600, axle = [0, 0, 1] }]",
    );
    simulation.run_to(1.5);
    let wheel = simulation.stepper.environment.solids.states[0];
    assert!(wheel.spin.z < -1.0 && wheel.spin.xy().norm() < 1e-9, "{wheel:?}");
    assert!((wheel.pose.rotation * Vec3::z() - Vec3::z()).norm() < 1e-4);
    assert_eq!(wheel.pose.translation.vector, Vec3::new(0.6, 0.55, 0.25));
}

with_both_solvers! {
    a_body_floats_as_deep_as_its_density_says
    a_dense_body_sinks_and_rests_on_the_floor
    a_body_that_lands_squeezes_the_water_out_from_under_it
    water_does_not_get_into_a_thin_shell_that_lands_on_it
    momentum_is_kept_between_fluid_and_body
    bodies_rest_on_each_other_and_on_solids_and_can_be_carried
    a_jet_turns_a_wheel_on_its_axle_and_nothing_else
}

#[test]
fn a_body_in_the_air_keeps_its_speed_and_spin_at_any_spacing() {
    // 10,000 spacings a second, and 2 radians in a step.
    for (velocity, spin, step) in
        [(5.0, 0.0, 1e-4), (0.0, 20_000.0_f64, 6e-3), (5.0, 20_000.0, 2e-3)]
    {
        let mut simulation = start(
            Method::Flip,
            &format!(
                "spacing = 0.0005
                gravity = [0, 0, 0]
                solver.time_step = {step}
                tank.size = [0.08, 0.03, 0.02]
                fluid = [{{ box = {{ min = [0, 0, 0], max = [0.003, 0.003, 0.003] }} }}]
                [[solid]]
                sphere = {{ center = [0.02, 0.02, 0.01], radius = 0.001 }}
                density = 7800
                velocity = [{velocity}, 0, 0]
                spin = [0, 0, {spin}]"
            ),
        );
        simulation.run_to(0.0059);
        let (ball, time) = (simulation.solid(0), simulation.time());
        assert!((ball.velocity.x - velocity).abs() < 1e-4, "{}", ball.velocity);
        assert!((ball.pose.translation.x - 0.02 - velocity * time).abs() < 1e-5);
        assert!((ball.spin.z - spin.to_radians()).abs() < 0.1, "{}", ball.spin);
        assert!((ball.pose.rotation.angle() - spin.to_radians() * time).abs() < 0.02);
    }
}
