//! Loads, levels and velocities.

use super::*;

fn still_water_presses_on_the_tank_and_turns_a_gate_as_hydrostatics_says(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.025
        tank.size = [0.8, 0.6, 0.3]
        fluid = [{ box = { min = [0, 0, 0], max = [0.5, 0.4, 0.3] } }, { sphere = { center = [0.2, 0.57, 0.15], radius = 0.03 } }]
        solid = [{ box = { min = [0.5, -1, -1], max = [0.6, 1, 1] } }, { box = { min = [0.7, -1, -1], max = [1, 0.12, 1] } }]",
    );
    simulation.run_to(0.05);
    // A drop is still on its way down.
    assert_near("level", simulation.scalar(Measure::Level { x: 0.2, z: 0.15 }), 0.4, 0.01);
    assert_near("dry bed", simulation.scalar(Measure::Level { x: 0.75, z: 0.15 }), 0.12, 0.01);

    simulation.run_to(1.0);
    simulation.keep_ledger(true);
    let (foot, weight) = (Vec3::new(0.5, 0.0, 0.15), 1000.0 * G * simulation.volume());
    let gauges = [
        Measure::Force { solid: None },
        Measure::Moment { solid: None, about: Some(foot) },
        Measure::Moment { solid: Some(0), about: Some(foot) },
    ];
    let read = |it: &mut Simulation| {
        gauges.clone().map(|gauge| Vec3::from_row_slice(it.measure(&gauge).unwrap().values()))
    };
    let seen = simulation.watch(1.5, read);
    let [on_tank, turning_tank, turning_gate] =
        [0, 1, 2].map(|gauge| seen.iter().map(|it| it.1[gauge]).sum::<Vec3>() / seen.len() as f64);
    let thrust = 0.5 * 1000.0 * G * 0.4 * 0.4 * 0.3;
    assert_near("weight", -on_tank.y, weight, 0.02);
    assert_near("thrust", -on_tank.x, thrust, 0.05);
    assert_near("moment on the gate", -turning_gate.z, thrust * 0.4 / 3.0, 0.05);
    assert_near("moment on the tank", turning_tank.z, thrust * 0.4 / 3.0 + weight * 0.25, 0.03);
}

with_both_solvers! { still_water_presses_on_the_tank_and_turns_a_gate_as_hydrostatics_says }
