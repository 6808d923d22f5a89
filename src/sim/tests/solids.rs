//! Solids that the fluid can't move, and the tank's own sides and motion.

use super::*;

fn nothing_passes_a_thin_wall_or_a_corner_at_any_speed(method: Method) {
    // The fixed step carries the fluid up to 50 spacings, at two sheets that meet in a wedge.
    for (speed, solver) in
        [(5, ""), (300, ""), (300, "time_step = 0.002"), (1000, "time_step = 0.002")]
    {
        let mut simulation = start(method, &format!(
            "spacing = 0.04
            solver = {{ {solver} }}
            tank.size = [1.6, 0.4, 0.8]
            fluid = [{{ box = {{ min = [0.1, 0.1, 0.3], max = [0.3, 0.3, 0.5] }}, velocity = [{speed}, -1, 0] }}]
            solid = [
                {{ box = {{ center = [1, 0.2, 0.4], size = [0.001, 2, 3], rotation = [0, 50, 0] }} }},
                {{ box = {{ center = [1, 0.2, 0.4], size = [0.001, 2, 3], rotation = [0, -50, 0] }} }},
            ]"
        ));
        let mut furthest: f64 = 0.0;
        for _ in 0..150 {
            simulation.step().unwrap();
            let particles = simulation.now();
            assert_eq!(particles.len(), 125);
            for place in particles.iter().map(Particle::place) {
                furthest = furthest.max(place.x);
                let sides = simulation
                    .scene()
                    .world
                    .solids
                    .iter()
                    .map(|solid| solid.shape.pose.inverse_transform_point(&place.into()).x);
                assert!(
                    sides.into_iter().all(|side| side < 0.0),
                    "a leak at {speed} m/s, to {place}"
                );
            }
        }
        assert!(furthest > 0.8, "the fluid reached the walls");
    }
}

fn a_hollow_solid_holds_its_fluid_while_it_is_shaken_and_spun(method: Method) {
    for shape in [
        "box = { center = [0.5, 0.5, 0.5], size = [0.5, 0.5, 0.5] }",
        "sphere = { center = [0.5, 0.5, 0.5], radius = 0.3 }",
    ] {
        let mut simulation = start(
            method,
            &format!(
                "spacing = 0.04
            tank.size = [1, 1, 1]
            fluid = [{{ sphere = {{ center = [0.5, 0.5, 0.5], radius = 0.2 }} }}]
            [[solid]]
            {shape}
            hollow = 0.004
            spin = [0, 90, 300]
            oscillate = {{ amplitude = [0.1, 0.05, 0], frequency = 3 }}"
            ),
        );
        let count = simulation.count();
        simulation.run_to(1.05);
        let particles = simulation.now();
        let shape = crate::scene::Shape {
            pose: simulation.stepper.environment.solids.states[0].pose,
            ..simulation.scene().world.solids[0].shape.clone()
        };
        assert_near(
            "shift",
            shape.pose.translation.x - 0.5,
            0.1 * (std::f64::consts::TAU * 3.0 * simulation.time()).sin(),
            1e-6,
        );
        assert_eq!(
            particles
                .iter()
                .filter(|particle| shape_distance(&shape, particle.place()) < 0.0)
                .count(),
            count
        );
    }
}

fn the_force_on_a_fixed_solid_is_its_buoyancy(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.03
        tank.size = [0.48, 0.6, 0.48]
        fluid = [{ box = { min = [0, 0, 0], max = [0.48, 0.48, 0.48] } }]
        solid = [{ sphere = { center = [0.24, 0.22, 0.24], radius = 0.13 } }]",
    );
    simulation.run_to(1.5);
    simulation.keep_ledger(true);
    let lifts = simulation.watch(1.8, |simulation| {
        match simulation.measure(&Measure::Force { solid: Some(0) }).unwrap() {
            Reading::Vector(force) => force.y,
            _ => panic!("not a vector"),
        }
    });
    assert_near(
        "lift",
        mean(lifts.iter().map(|(_, lift)| *lift)),
        1000.0 * G * 4.0 / 3.0 * std::f64::consts::PI * 0.13_f64.powi(3),
        0.1,
    );
}

fn the_surface_stays_level_in_a_tilted_tank(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.04
        tank = { size = [0.8, 0.8, 0.2], tilt = [0, 0, 15] }
        materials.water.viscosity = 10
        fluid = [{ box = { min = [0, 0, 0], max = [0.8, 0.32, 0.2] } }]",
    );
    simulation.run_to(4.0);
    let height = |x| simulation.scalar(Measure::Height { x, z: 0.1 });
    assert_near("slope", (height(0.15) - height(0.65)) / 0.5, 15_f64.to_radians().tan(), 0.1);
}

fn free_fluid_moves_straight_through_the_room_while_the_tank_shakes_and_rocks(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.05
        gravity = [0, 0, 0]
        solver.time_step = 0.0005
        fluid = [{ box = { min = [2, 1, 2], max = [2.05, 1.05, 2.05] } }]
        [tank]
        size = [3, 3, 3]
        tilt = [20, 0, 0]
        shake = { amplitude = [0.1, 0, 0.05], frequency = 1 }
        rock = { amplitude = [0, 5, 8], frequency = 1.5 }",
    );
    let [a, b, c] = [0.0, 0.2, 0.4].map(|time| {
        simulation.run_to(time);
        let place = simulation.now()[0].place();
        simulation.stepper.environment.tank_motion().pose.transform_point(&place.into())
    });
    assert!((b - a).norm() > 0.1 && ((c - b) - (b - a)).norm() < 0.002, "{a} {b} {c}");
}

fn a_gauge_reads_its_own_side_right_beside_a_wall_or_a_pier(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.025
        tank.size = [0.8, 0.6, 0.3]
        fluid = [{ fill = { from = [0, 0, 0], level = 0.4 } }, { fill = { from = [0.8, 0, 0], level = 0.2 } }]
        solid = [
            { box = { min = [0.4, -1, -1], max = [0.425, 1, 1] } },
            { cylinder = { center = [0.2, 0, 0.15], radius = 0.06, height = 2 } },
        ]",
    );
    simulation.run_to(0.2);
    for (x, depth) in
        [(0.0, 0.4), (0.14, 0.4), (0.26, 0.4), (0.375, 0.4), (0.39, 0.4), (0.4, 0.4), (0.425, 0.2)]
    {
        assert_near(
            &format!("x = {x}"),
            simulation.scalar(Measure::Height { x, z: 0.15 }),
            depth,
            0.03,
        );
    }
}

with_both_solvers! {
    a_gauge_reads_its_own_side_right_beside_a_wall_or_a_pier
    nothing_passes_a_thin_wall_or_a_corner_at_any_speed
    a_hollow_solid_holds_its_fluid_while_it_is_shaken_and_spun
    the_force_on_a_fixed_solid_is_its_buoyancy
    the_surface_stays_level_in_a_tilted_tank
    free_fluid_moves_straight_through_the_room_while_the_tank_shakes_and_rocks
}

#[test]
fn a_tumbling_body_keeps_its_energy_and_its_angular_momentum() {
    for (size, spin) in
        [([0.2, 0.1, 0.03], 600), ([0.2, 0.1, 0.03], 9000), ([0.04, 0.02, 0.01], 40_000)]
    {
        let mut simulation = start(
            Method::Flip,
            &format!(
                "spacing = 0.02
                tank.size = [1, 3, 1]
                fluid = [{{ box = {{ min = [0, 0, 0], max = [0.1, 0.1, 0.1] }} }}]
                solid = [{{ box = {{ center = [0.5, 2.5, 0.5], size = {size:?} }}, density = 900, spin = [{spin}, {spin}, {spin}] }}]"
            ),
        );
        let moments = Vec3::from(size).map(|side| Vec3::from(size).norm_squared() - side * side);
        let kept = |simulation: &Simulation| {
            let own = simulation.solid(0).pose.rotation.inverse() * simulation.solid(0).spin;
            [own.dot(&moments.component_mul(&own)), moments.component_mul(&own).norm()]
        };
        let [energy, momentum] = kept(&simulation);
        simulation.run_to(0.5);
        assert_near("energy", kept(&simulation)[0], energy, 0.005);
        assert_near("angular momentum", kept(&simulation)[1], momentum, 0.005);
    }
}
