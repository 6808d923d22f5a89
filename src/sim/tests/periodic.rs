//! Tanks whose opposite sides are joined.

use std::f64::consts::TAU;

use super::*;

fn vector(simulation: &Simulation, measure: Measure) -> Vec3 {
    Vec3::from_row_slice(simulation.measure(&measure).unwrap().values())
}

#[test]
fn a_current_goes_round_and_round_with_nothing_lost() {
    // The periods are of one tile, of an odd number, and of a power of two.
    for (size, axes, velocity) in [
        ([0.16, 0.4, 0.16], "'x', 'z'", [1.3, 0.0, -0.7]),
        ([0.8, 0.4, 0.48], "'x', 'z'", [-2.0, 0.0, 0.4]),
        ([0.1, 0.4, 0.64], "'z'", [0.0, 0.0, 1.0]),
    ] {
        let mut simulation = flip(&format!(
            "spacing = 0.02
            tank = {{ size = {size:?}, periodic = [{axes}] }}
            materials.water.wall_friction = 0
            fluid = [{{ box = {{ min = [0, 0, 0], max = [9, 0.24, 9] }}, velocity = {velocity:?} }}]"
        ));
        let (count, size, velocity) = (simulation.count(), Vec3::from(size), Vec3::from(velocity));
        let particles = simulation.run_to(2.0);
        assert_eq!(particles.len(), count);
        assert!(particles.iter().all(|it| it.place() >= Vec3::zeros() && it.place() < size));
        let worst = particles.iter().map(|it| (it.motion() - velocity).norm()).fold(0.0, f64::max);
        assert!(worst < 0.01 * velocity.norm(), "{worst} m/s off");

        // Every probe reads across the join.
        let (x, z) = (if velocity.x == 0.0 { 0.05 } else { 0.0 }, size.z);
        let position = Vec3::new(x, 0.1, z);
        assert_near("height", simulation.scalar(Measure::Height { x, z }), 0.24, 0.01);
        assert_near("level", simulation.scalar(Measure::Level { x, z }), 0.24, 0.01);
        assert_near("pressure", simulation.scalar(Measure::Pressure { position }), 140.0 * G, 0.02);
        assert_near(
            "speed",
            vector(&simulation, Measure::Velocity { position }).z,
            velocity.z,
            0.01,
        );
        let discharge = simulation.scalar(Measure::Discharge { x: None, y: None, z: Some(0.0) });
        assert_near("discharge", discharge, velocity.z * 0.24 * size.x, 0.02);
    }
}

#[test]
fn a_hump_at_one_end_makes_a_wave_as_long_as_the_tank() {
    // Between walls, it would make one twice as long.
    let (length, depth) = (1.2, 0.3);
    let mut simulation = flip(&format!(
        "spacing = 0.0125
        tank = {{ size = [{length}, 0.5, 0.025], periodic = ['x'] }}
        fluid = [
            {{ box = {{ min = [0, 0, 0], max = [{length}, 0.275, 0.05] }} }},
            {{ box = {{ min = [0, 0.275, 0], max = [0.6, 0.325, 0.05] }} }},
        ]"
    ));
    let number = TAU / length;
    let mode = simulation
        .watch(4.0, |it| mean(it.now().iter().map(|particle| (number * particle.place().x).sin())));
    let times = crossings(&mode);
    let period = 2.0 * (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64;
    assert_near("period", period, TAU / (G * number * (number * depth).tanh()).sqrt(), 0.02);
}

#[test]
fn a_river_from_rest_settles_at_mannings_speed_on_a_floor_a_slab_and_terrain() {
    let flat = "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 1.6\n0.33 0.33\n0.33 0.33";
    let (slope, depth) = (0.02, 0.4);
    // The slab and the terrain end exactly at the join.
    for (bed, top) in [
        ("tank.manning = 0.05", 0.0),
        ("solid = [{ box = { min = [0, 0, 0], max = [1.6, 0.27, 0.8] }, manning = 0.05 }]", 0.27),
        ("solid = [{ terrain = { file = 'flat.asc' }, manning = 0.05 }]", 0.33),
    ] {
        let text = format!(
            "spacing = 0.1
            gravity = [{}, -9.81, 0]
            tank.size = [1.6, 1.2, 0.8]
            tank.periodic = ['x', 'z']
            fluid = [{{ fill = {{ from = [0.8, 0.38, 0.4], level = {} }} }}]
            {bed}",
            G * slope,
            top + depth,
        );
        let mut simulation = start_with(Method::Flip, &text, &[("flat.asc", flat)]);
        let speed = mean_of(&simulation.run_to(25.0), Particle::motion).x;
        assert_near(bed, speed, f64::powf(depth, 2.0 / 3.0) * slope.sqrt() / 0.05, 0.08);
        assert_eq!(simulation.trespassers(), []);
    }
}

#[test]
fn a_thick_film_runs_at_nusselts_speed() {
    let mut simulation = flip(
        "spacing = 0.002
        gravity = [0, -9.81, 2]
        tank = { size = [0.016, 0.04, 0.048], periodic = ['x', 'z'] }
        materials.water.viscosity = 2
        fluid = [{ box = { min = [0, 0, 0], max = [1, 0.024, 1] } }]",
    );
    let speed = mean_of(&simulation.run_to(0.8), Particle::motion).z;
    assert_near("speed", speed, 2.0 * 0.024 * 0.024 / (3.0 * 2e-3), 0.05);
}

#[test]
fn a_pier_and_a_float_behave_the_same_wherever_the_join_is() {
    let run = |shift: f64| {
        let at = |x: f64| (x + shift) % 1.28;
        let mut simulation = flip(&format!(
            "spacing = 0.02
            tank = {{ size = [1.28, 0.4, 0.48], periodic = ['x'] }}
            fluid = [{{ box = {{ min = [0, 0, 0], max = [1.28, 0.2, 0.48] }}, velocity = [0.5, 0, 0] }}]
            solid = [
                {{ box = {{ center = [{}, 0.2, 0.06], size = [0.16, 0.5, 0.12] }} }},
                {{ box = {{ center = [{}, 0.2, 0.34], size = [0.2, 0.08, 0.14] }}, density = 500, velocity = [0.5, 0, 0] }},
            ]",
            at(0.64),
            at(0.3),
        ));
        let (count, force) = (simulation.count(), simulation.mean_force(0, 1.0));
        // With the wrong image, the float's weight of 11 N would have an arm of a whole period.
        let moment = Measure::Moment { solid: Some(1), about: None };
        let moments = simulation.watch(2.0, |it| vector(it, moment.clone()).norm());
        assert!(moments.iter().all(|(_, moment)| *moment < 1.0), "{moments:?}");
        assert_eq!(simulation.now().len(), count);
        let place = simulation.solid(1).pose.translation.vector;
        assert!((0.0..1.28).contains(&place.x), "{place}");
        [count as f64, force.x, (place.x - at(0.3)).rem_euclid(1.28), place.y]
    };
    let inside = run(0.0);
    // The pier stands on the join, and the float crosses it. Then the float starts on it.
    for across in [0.64, 0.96].map(run) {
        assert_near("count", across[0], inside[0], 0.002);
        assert_near("drag", across[1], inside[1], 0.05);
        assert_near("the float's way", across[2], inside[2], 0.03);
        assert_near("its height", across[3], inside[3], 0.02);
    }
}

#[test]
fn bodies_meet_each_other_and_a_post_across_the_join() {
    let with = |solids: &str| {
        let mut simulation = flip(&format!(
            "spacing = 0.02
            gravity = [0, 0, 0]
            tank = {{ size = [0.96, 0.8, 0.48], periodic = ['x'] }}
            fluid = [{{ box = {{ min = [0.4, 0, 0], max = [0.48, 0.08, 0.08] }} }}]
            solid = [
                {{ sphere = {{ center = [0.7, 0.5, 0.24], radius = 0.06 }}, density = 500, velocity = [1, 0, 0] }},
                {solids},
            ]"
        ));
        simulation.run_to(0.4);
        [0, 1].map(|index| simulation.solid(index).velocity.x)
    };
    let [first, second] =
        with("{ sphere = { center = [0.04, 0.5, 0.24], radius = 0.06 }, density = 500 }");
    assert!((first + second - 1.0).abs() < 0.01 && second > 0.45, "{first} {second}");
    let [stopped, _] = with("{ box = { min = [0.01, 0.3, 0], max = [0.1, 0.7, 0.48] } }");
    assert!(stopped < 0.01, "{stopped}");
}

#[test]
fn air_under_a_cup_on_the_join_is_one_pocket_and_stays() {
    let mut simulation = flip(
        "spacing = 0.02
        tank = { size = [0.64, 0.6, 0.04], periodic = ['x'] }
        fluid = [
            { box = { min = [0, 0, 0], max = [0.64, 0.16, 0.04] } },
            { box = { min = [0.2, 0.16, 0], max = [0.44, 0.44, 0.04] } },
        ]
        solid = [
            { box = { min = [-0.2, 0.28, -1], max = [0.2, 0.56, 1] } },
            { box = { min = [0.12, 0.08, -1], max = [0.2, 0.28, 1] } },
            { box = { min = [0.44, 0.08, -1], max = [0.52, 0.28, 1] } },
        ]",
    );
    simulation.run_to(1.0);
    assert_eq!(simulation.stepper.solver.pocket_count(), 1);
    let position = Vec3::new(0.0, 0.25, 0.02);
    assert_near("pressure", simulation.scalar(Measure::Pressure { position }), 280.0 * G, 0.05);
}

#[test]
fn a_fill_goes_round_a_wall_by_way_of_the_join() {
    let mut simulation = flip(
        "spacing = 0.02
        tank = { size = [0.64, 0.3, 0.04], periodic = ['x'] }
        fluid = [{ fill = { from = [0.1, 0.05, 0.02], level = 0.2 } }]
        solid = [{ box = { min = [0.3, 0, -1], max = [0.34, 0.3, 1] } }]",
    );
    assert_near("volume", simulation.volume(), 0.6 * 0.2 * 0.04, 0.01);
}

#[test]
fn the_spacing_is_fitted_to_both_periods_and_a_run_resumes() {
    let text = "tank = { size = [1, 0.3, 0.4], periodic = ['x', 'z'] }
        fluid = [{ box = { min = [0, 0, 0], max = [0.5, 0.2, 0.3] }, velocity = [-1, 0, 1] }]";
    for count in [500, 30_000, 3_000_000] {
        let tiles = 0.2 / 8.0 / spacing_for(&scene(text), count);
        assert!((tiles - tiles.round()).abs() < 1e-9, "{tiles}");
    }
    let scene = scene(&format!("spacing = 0.03\n{text}"));
    let mut simulation = Simulation::new(&context(), &scene).unwrap();
    assert_eq!(simulation.spacing(), 0.025);
    simulation.run_to(0.2);
    let state = simulation.save().unwrap();
    let mut resumed = Simulation::resume(&context(), &scene, &Code::default(), &state).unwrap();
    assert_eq!(resumed.run_to(0.4), simulation.run_to(0.4));

    simulation.edit(|scene| scene.world.gravity.x = 1.0).unwrap();
    let refusal = simulation.edit(|scene| scene.world.tank.periodic[1] = false).unwrap_err();
    assert!(refusal.to_string().contains("can't change"), "{refusal}");
}

#[test]
fn what_a_periodic_tank_cannot_have_is_named() {
    for (text, cause) in [
        ("tank.periodic = ['y']", "\"x\", \"z\""),
        ("tank.periodic = 'all'", "a simple ratio, such as 0.9425 and 0.29 m"),
        ("tank.periodic = ['x']\ntank.open = ['+x']", "`tank.open` can't use a side"),
        ("tank.periodic = ['z']\nsea = [{ side = '-z', level = 0.1 }]", "`sea.0.side` can't use"),
        ("tank.periodic = ['x']\nwaves = { height = 0.02, depth = 0.1 }", "`waves` can't use"),
        (
            "tank.periodic = ['z']\nsolid = [{ sphere = { center = [0, 0, 0], radius = 0.2 }, density = 9 }]",
            "`solid.0` is 0.4 m across",
        ),
    ] {
        let refusal = Scene::parse(&format!("tank.size = [0.97, 0.5, 0.29]\n{text}")).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
    let text =
        "tank = { size = [1, 1, 1], periodic = ['x'] }\nemitter = [{ position = [0.5, 0.5, 0.5] }]";
    let refusal = Simulation::new(&context(), &scene_for(Method::Dfsph, text)).unwrap_err();
    assert!(refusal.to_string().contains("`tank.periodic` needs FLIP"), "{refusal}");
}
