//! Values that follow time.

use super::*;

/// Something of each kind follows a track.
const TRACKED: &str = "spacing = 0.04
    tank.size = [1.2, 0.8, 0.24]
    waves = { height = 0.03, period = 0.7 }
    fluid = [{ box = { min = [0, 0, 0], max = [1.2, 0.24, 0.24] } }]
    solid = [{ name = 'gate', box = { center = [0.6, 0.3, 0.12], size = [0.12, 0.4, 0.4] } }]
    emitter = [{ position = [0.9, 0.6, 0.12], diameter = 0.08, speed = 0 }]
    track = [
        { key = 'solid.gate.box.center.y', points = [[0.05, 0.3], [0.3, 0.5]], ease = 'smooth' },
        { key = 'solid.gate.box.rotation.z', points = [[0, 0], [0.4, 40]] },
        { key = 'emitter.0.speed', points = [[0, 0], [0.1, 2], [0.2, 0]], repeat = true },
        { key = 'emitter.0.direction', points = [[0, 0, -1, 0], [1, [1, -1, 0]]] },
        { key = 'gravity.x', points = [[0, 0], [0.4, 2]] },
        { key = 'tank.tilt.z', points = [[0, 0], [0.4, 3]], ease = 'smooth' },
        { key = 'materials.water.viscosity', points = [[0, 0.001], [0.4, 0.5]] },
    ]";

fn a_resumed_run_and_a_rewound_one_follow_their_tracks_to_the_bit(method: Method) {
    let mut simulation = start(method, TRACKED);
    let at_first = simulation.now().len();
    simulation.run_to(0.15);
    simulation.mark().unwrap();
    let state = State::from_sections(&simulation.save().unwrap().to_sections()).unwrap();
    let unbroken = simulation.run_to(0.4);
    assert!(unbroken.len() > at_first + 20, "the nozzle delivered nothing");
    let pose = simulation.poses_at(0.4)[0];
    assert_near("lift", pose.translation.y, 0.5, 1e-9);
    assert_near("turn", pose.rotation.angle().to_degrees(), 40.0, 0.05);

    let mut resumed =
        Simulation::resume(&context(), simulation.scene(), &Code::default(), &state).unwrap();
    assert!(resumed.run_to(0.4) == unbroken);
    simulation.rewind().unwrap();
    assert!(simulation.run_to(0.4) == unbroken);
}

fn a_tracked_piston_pushes_the_water_at_its_own_speed(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.025
        gravity = [-9.81, 0, 0]
        tank = { size = [1.5, 0.2, 0.2], open = ['+x'] }
        fluid = [{ box = { min = [0.2, 0, 0], max = [0.6, 0.2, 0.2] } }]
        solid = [{ box = { center = [0.1, 0.1, 0.1], size = [0.2, 1, 1] } }]
        track = [{ key = 'solid.0.box.center.x', points = [[0.1, 0.1], [0.2, 0.12], [0.3, 0.16], [1.3, 0.76]] }]",
    );
    assert!(mean_of(&simulation.run_to(0.08), Particle::motion).x.abs() < 0.05);
    let [from, to] = [0.4, 0.9].map(|time| mean_of(&simulation.run_to(time), Particle::place).x);
    assert_near("speed", (to - from) / 0.5, 0.6, 0.05);
    let Reading::Motion(motion) = simulation.measure(&Measure::Motion { solid: 0 }).unwrap() else {
        panic!()
    };
    assert_near("its own speed", motion[3], 0.6, 1e-6);
    assert_near("its place", motion[0], 0.16 + 0.6 * (simulation.time() - 0.3), 1e-6);
    assert_eq!(simulation.trespassers(), []);
}

fn a_tracked_nozzle_delivers_the_integral_of_its_flow(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.025
        tank.size = [0.6, 0.6, 0.3]
        emitter = [{ position = [0.3, 0.5, 0.15], width = 0.1, height = 0.1, speed = 0 }]
        track = [{ key = 'emitter.0.speed', points = [[0.1, 0], [0.4, 3], [0.7, 0]] }]",
    );
    simulation.run_to(0.9);
    assert_near("volume", simulation.volume(), 0.01 * 0.9, 0.03);
}

with_both_solvers! {
    a_resumed_run_and_a_rewound_one_follow_their_tracks_to_the_bit
    a_tracked_piston_pushes_the_water_at_its_own_speed
    a_tracked_nozzle_delivers_the_integral_of_its_flow
}

#[test]
fn a_scene_that_is_staged_again_and_again_is_one_that_is_staged_afresh() {
    // The tracks lead into clamping and out of it, and through a direction of no length.
    let written = scene(
        "tank = { size = [2, 1, 1], shake = { amplitude = [0.5, 0, 0] } }
        solver.method = 'dfsph'
        fluid = [{ box = { min = [0, 0, 0], max = [2, 0.4, 1] } }]
        solid = [{ box = { center = [1, 0.5, 0.5], size = [0.1, 0.2, 0.3] }, oscillate.amplitude = [1, 0, 0] }]
        emitter = [{ position = [1, 0.9, 0.5], material = 'oil' }]
        outlet = [{ side = '+x' }]
        waves = { height = 0.05 }
        track = [
            { key = 'gravity.x', points = [[0, 0], [2, 1]] },
            { key = 'tank.shake.frequency', points = [[0, 1], [1, 900], [2, 1]] },
            { key = 'solid.0.oscillate.frequency', points = [[0, 1], [1, 900], [2, 1]] },
            { key = 'solid.0.box.rotation.y', points = [[0, 0], [2, 300]] },
            { key = 'materials.water.density', points = [[0, 1000], [1, 90000], [2, 1000]] },
            { key = 'emitter.0.direction', points = [[0, 1, 0, 0], [2, -1, 0, 0]] },
        ]",
    );
    let paddle = |time: f64| waves::Paddle { position: 0.01 * time, ..Default::default() };
    let mut staged = staging::stage(&written, 0.0, paddle(0.0));
    for time in [0.5, 1.0, 2.0, 1.0, 0.0, 1.7] {
        staging::restage(&mut staged, &written, time, paddle(time));
        assert_eq!(staged, staging::stage(&written, time, paddle(time)), "at {time} s");
        let (tank, gravity) = staging::tank_at(&written, time);
        assert_eq!((tank.shake, gravity), (staged.world.tank.shake, staged.world.gravity));
        assert_eq!(staged.world.tank.shake.amplitude.x == 0.5, time % 2.0 == 0.0);
    }
}
