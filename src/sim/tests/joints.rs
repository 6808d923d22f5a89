//! Hinges, ropes and respawning.

use std::f64::consts::{PI, TAU};

use super::*;

fn in_air(method: Method, contents: &str) -> Simulation {
    start(
        method,
        &format!(
            "spacing = 0.04\ntank.size = [2, 2, 1]\nfluid = [{{ box = {{ min = [1.92, 0, 0], max = [2, 0.08, 0.08] }} }}]\n{contents}"
        ),
    )
}

fn a_hinged_body_swings_by_its_weight_and_its_spring_and_a_damper_calms_it(method: Method) {
    // A rod of 2 kg hangs from its end.
    let (inertia, weight) = (2.0 * (0.6 * 0.6 / 3.0 + 0.1 * 0.1 / 12.0), 2.0 * G * 0.3);
    for (stiffness, damping) in [(0.0, 0.0), (4.0, 0.3)] {
        let mut simulation = in_air(method, &format!(
            "[[solid]]
            box = {{ center = [1, 1.2, 0.5], size = [0.1, 0.6, 0.1] }}
            mass = 2
            spin = [0, 0, 30]
            hinge = {{ point = [1, 1.5, 0], axis = [0, 0, 1], stiffness = {stiffness}, damping = {damping} }}"
        ));
        let angles = simulation.watch(2.0, |it| it.solid(0).pose.rotation.scaled_axis().z);
        let (times, period) = (crossings(&angles), TAU * (inertia / (weight + stiffness)).sqrt());
        assert_near("period", times[2] - times[0], period, 0.02);
        let peak = |from: f64, to: f64| {
            angles.iter().filter(|it| (from..to).contains(&it.0)).map(|it| it.1).fold(0.0, f64::max)
        };
        let left = peak(times[1], times[2]) / peak(0.0, times[0]);
        assert_near("swing left", left, (-damping / (2.0 * inertia) * period).exp(), 0.06);
        let end = simulation.solid(0).pose * nalgebra::Point3::new(0.0, 0.3, 0.0);
        assert!((end.coords - Vec3::new(1.0, 1.5, 0.5)).norm() < 1e-6);
    }
}

fn a_rope_is_slack_until_it_is_taut_and_an_offset_mass_turns_a_body(method: Method) {
    let mut simulation = in_air(
        method,
        "solid = [
            { sphere = { center = [0.4, 1.5, 0.5], radius = 0.1 }, mass = 1 },
            { sphere = { center = [1.2, 0.1, 0.5], radius = 0.1 }, mass = 1, center_of_mass = [0.05, 0, 0] },
        ]
        rope = [{ solid = 0, anchor = [0.4, 1.7, 0.5], length = 0.9 }]",
    );
    simulation.run_to(0.2);
    assert_near(
        "fall",
        1.5 - simulation.solid(0).pose.translation.y,
        G * simulation.time().powi(2) / 2.0,
        0.1,
    );
    assert!(simulation.solid(1).spin.z < -2.0);
    simulation.run_to(1.5);
    assert_near("height", simulation.solid(0).pose.translation.y, 0.8, 0.01);
}

fn a_buoy_stretches_its_rope_by_its_lift(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.025
        tank.size = [0.4, 0.7, 0.4]
        materials.water.viscosity = 3
        fluid = [{ box = { min = [0, 0, 0], max = [0.4, 0.55, 0.4] } }]
        solid = [{ name = 'buoy', sphere = { center = [0.2, 0.28, 0.2], radius = 0.1 }, density = 400 }]
        rope = [{ solid = 'buoy', anchor = [0.2, 0, 0.2], length = 0.17, stiffness = 200 }]",
    );
    simulation.run_to(0.6);
    let stretch = mean(
        simulation.watch(1.6, |it| it.solid(0).pose.translation.y - 0.17).iter().map(|it| it.1),
    );
    assert_near("stretch", stretch, 600.0 * G * 4.0 / 3.0 * PI * 1e-3 / 200.0, 0.1);
}

#[test]
fn a_body_respawns_when_it_has_left_or_its_time_is_up() {
    let mut simulation = in_air(
        Method::Flip,
        "tank.open = ['-x']
        solid = [
            { sphere = { center = [0.3, 1, 0.2], radius = 0.1 }, mass = 1, velocity = [-2, 0, 0], respawn = 100 },
            { sphere = { center = [1, 1, 0.7], radius = 0.1 }, mass = 1, respawn = 0.35 },
        ]",
    );
    let seen =
        simulation.watch(1.0, |it| [0, 1].map(|body| it.solid(body).pose.translation.y == 1.0));
    assert_eq!([0, 1].map(|body| seen.iter().filter(|(_, is_back)| is_back[body]).count()), [4, 2]);
}

fn a_wheel_turns_freely_on_a_shaft_and_a_flap_lands_on_the_block_that_bears_it(method: Method) {
    let wheels = [
        "mesh = { file = 'builtin:wheel', fit = 0.7, position",
        "box = { size = [0.6, 0.2, 0.35], center",
    ];
    for (turn, radius, beside) in [(0.0_f64, 0.04, 0.0), (25.0, 0.01, 0.3), (-70.0, 0.08, -0.35)] {
        let rotation = nalgebra::UnitQuaternion::new(Vec3::y() * turn.to_radians());
        let (axis, middle) = (rotation * Vec3::z(), Vec3::new(1.0, 1.2, 0.5));
        let upright = rotation * nalgebra::UnitQuaternion::new(Vec3::x() * TAU / 4.0);
        let [axle, spin, center, lying] =
            [axis, 90.0 * axis, middle + beside * axis, upright.scaled_axis().map(f64::to_degrees)]
                .map(<[f64; 3]>::from);
        for wheel in wheels {
            let mut simulation = in_air(method, &format!(
                "[[solid]]
                {wheel} = [1, 1.2, 0.5], rotation = [0, {turn}, 0] }}
                density = 600
                axle = {axle:?}
                spin = {spin:?}
                [[solid]]
                cylinder = {{ center = {center:?}, radius = {radius}, height = 0.5, rotation = {lying:?} }}"
            ));
            simulation.run_to(1.0);
            assert_near(wheel, simulation.solid(0).spin.dot(&axis), TAU / 4.0, 0.02);
        }
    }

    let mut simulation = in_air(
        method,
        "[[solid]]
        box = { min = [0.99, 1, 0.3], max = [1.01, 1.4, 0.7] }
        density = 600
        spin = [0, 0, -90]
        hinge = { point = [1, 1, 0], axis = [0, 0, 1] }
        [[solid]]
        box = { min = [0.5, 0.5, 0], max = [1.6, 1, 1] }",
    );
    for (time, angle) in simulation.watch(1.5, |it| it.solid(0).pose.rotation.angle()) {
        assert!(angle < 1.65, "it has turned by {angle} at {time} s");
    }
}

with_both_solvers! {
    a_wheel_turns_freely_on_a_shaft_and_a_flap_lands_on_the_block_that_bears_it
    a_hinged_body_swings_by_its_weight_and_its_spring_and_a_damper_calms_it
    a_rope_is_slack_until_it_is_taut_and_an_offset_mass_turns_a_body
    a_buoy_stretches_its_rope_by_its_lift
}
