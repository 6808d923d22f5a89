//! FLIP within a few cells of a wall, a body or a slope, against values from theory.

use std::f64::consts::{PI, TAU};

use super::*;

/// Of a probe's first value, over the steps from `start` to `end`.
fn mean_reading(simulation: &mut Simulation, measure: Measure, [start, end]: [f64; 2]) -> f64 {
    simulation.run_to(start);
    let readings = simulation.watch(end, |it| it.measure(&measure).unwrap().values()[0]);
    mean(readings.into_iter().map(|(_, value)| value))
}

#[test]
fn drops_and_bodies_fall_as_far_and_as_fast_as_they_should() {
    let mut simulation = flip(
        "spacing = 0.02
        tank.size = [0.8, 1, 0.4]
        fluid = [{ sphere = { center = [0.2, 0.8, 0.2], radius = 0.08 } }]
        solid = [{ sphere = { center = [0.6, 0.8, 0.2], radius = 0.08 }, density = 500 }]",
    );
    let first = mean_of(&simulation.now(), Particle::place).y;
    let drop = simulation.run_to(0.2);
    assert_near("the drop's fall", first - mean_of(&drop, Particle::place).y, 0.02 * G, 0.005);
    assert_near("its speed", -mean_of(&drop, Particle::motion).y, 0.2 * G, 0.005);
    let (body, time) =
        (simulation.measure(&Measure::Motion { solid: 0 }).unwrap(), simulation.time());
    assert_near("the body's fall", 0.8 - body.values()[1], G * time * time / 2.0, 0.005);
    assert_near("its speed", -body.values()[4], G * time, 0.005);
}

#[test]
fn a_vortex_keeps_its_speed_for_three_turns() {
    let mut simulation = flip(
        "spacing = 0.01
        gravity = [0, 0, 0]
        tank.size = [0.68, 0.68, 0.02]
        materials.water.wall_friction = 0
        fluid = [{ cylinder = { center = [0.34, 0.34, 0.01], radius = 0.3, height = 0.4, rotation = [90, 0, 0] } }]
        solid = [{ cylinder = { center = [0.34, 0.34, 0.01], radius = 0.33, height = 0.4, rotation = [90, 0, 0] }, hollow = 0.03 }]",
    );
    let mut state = simulation.save().unwrap();
    for particle in &mut state.particles {
        let arm = particle.position.xyz() - Vec3::new(34.0, 34.0, 0.0);
        particle.velocity = (TAU * Vec3::z().cross(&arm)).into();
    }
    simulation.stepper.load(&state).unwrap();
    let first = rms_speed(&simulation.now());
    assert_near("speed", rms_speed(&simulation.run_to(3.0)), first, 0.1);
}

#[test]
fn a_jet_keeps_its_speed_round_a_bend() {
    let mut simulation = flip(
        "spacing = 0.01
        gravity = [0, 0, 0]
        tank.size = [0.7, 0.7, 0.02]
        materials.water.wall_friction = 0
        emitter = [{ position = [0.35, 0.08, 0.01], direction = [1, 0, 0], width = 0.02, height = 0.06, speed = 5 }]
        solid = [{ cylinder = { center = [0.35, 0.35, 0.01], radius = 0.35, height = 0.4, rotation = [90, 0, 0] }, hollow = 0.05 }]
        drain = [{ box = { min = [0, 0, 0], max = [0.2, 0.7, 0.02] } }]",
    );
    let particles = simulation.run_to(0.6);
    let [early, late] = [30.0, 180.0].map(|from| {
        let angle = |at: Vec3| (at.x - 0.35).atan2(0.35 - at.y).to_degrees().rem_euclid(360.0);
        let is_there = |it: &Particle| (from..from + 20.0).contains(&angle(it.place()));
        rms_speed(&Vec::from_iter(particles.iter().copied().filter(is_there)))
    });
    assert!(early > 4.0, "{early} m/s");
    assert_near("speed", late, early, 0.04);
}

#[test]
fn a_jet_pushes_a_plate_with_its_momentum() {
    for [across, distance] in [[0.15, 0.2], [0.1537, 0.1961]] {
        let mut simulation = flip(&format!(
            "spacing = 0.00625
            gravity = [0, 0, 0]
            tank = {{ size = [0.3, 0.3, 0.3], open = 'all' }}
            emitter = [{{ position = [0.08, {across}, {across}], direction = [1, 0, 0], speed = 5, diameter = 0.05 }}]
            solid = [{{ box = {{ min = [{distance}, 0, 0], max = [0.25, 0.3, 0.3] }} }}]"
        ));
        simulation.run_to(0.15);
        assert_near(
            "force",
            simulation.mean_force(0, 0.4).x,
            1000.0 * 25.0 * PI * 0.025 * 0.025,
            0.1,
        );
    }
}

#[test]
fn a_plain_tap_is_to_be_trusted() {
    let mut simulation = flip(
        "spacing = 0.02
        tank.size = [0.6, 0.8, 0.6]
        emitter = [{ position = [0.3, 0.5, 0.3], diameter = 0.1, speed = 6 }]",
    );
    assert!(simulation.watch(1.0, |it| it.stats().inaccuracy).iter().all(|(_, it)| it.is_none()));
}

/// A bed whose top passes through x = 1 at this height.
fn ramp(height: f64, degrees: f64) -> String {
    let centre = height - 0.2 / degrees.to_radians().cos();
    format!(
        "{{ box = {{ center = [1, {centre}, 0], size = [8, 0.4, 1], rotation = [0, 0, -{degrees}] }} }}"
    )
}

#[test]
fn a_sheet_slides_down_a_slope_wherever_the_cells_fall() {
    for height in [0.4, 0.407] {
        let mut simulation = flip(&format!(
            "spacing = 0.01
            tank.size = [3, 0.6, 0.02]
            solid = [{}]
            fluid = [{{ box = {{ center = [1, {}, 0.01], size = [0.8, 0.02, 0.02], rotation = [0, 0, -2] }} }}]",
            ramp(height, 2.0),
            height + 0.01
        ));
        let speed = mean_of(&simulation.run_to(1.0), Particle::motion).x;
        assert_near("speed", speed, G * 2_f64.to_radians().sin(), 0.1);
    }
}

#[test]
fn a_trickle_runs_at_the_speed_at_which_friction_balances_its_weight() {
    for (height, degrees) in [(0.1, 2.0), (0.213, 5.0)] {
        let mut simulation = flip(&format!(
            "spacing = 0.01
            tank.size = [2, 0.5, 0.02]
            materials.water.viscosity = 1e-5
            solid = [{}]
            inlet = [{{ side = '-x', discharge = 6e-5 }}]
            outlet = [{{ side = '+x' }}]",
            ramp(height, degrees)
        ));
        let gauge = Measure::Discharge { x: Some(1.5), y: None, z: None };
        assert_near("discharge", mean_reading(&mut simulation, gauge, [5.0, 8.0]), 6e-5, 0.05);
        let mut far = simulation.now();
        far.retain(|it| (1.5..1.9).contains(&it.place().x));
        // g h sin α = u*², q = u h, and in a smooth channel u / u* = 3.25 + 5.75 log(h u* / ν) (Keulegan 1938).
        let speed = (0..20).fold(1.0, |speed: f64, _| {
            let depth = 3e-3 / speed;
            let shear = (G * depth * degrees.to_radians().sin()).sqrt();
            shear * (3.25 + 5.75 * (depth * shear / 1e-8).log10())
        });
        assert_near("speed", mean_of(&far, Particle::motion).x, speed, 0.1);
    }
}

#[test]
fn waves_do_not_pass_a_thin_wall() {
    for far_side in [1.64, 1.66, 1.7, 1.74] {
        let mut simulation = flip(&format!(
            "spacing = 0.04
            tank.size = [2.4, 0.64, 0.16]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [2.4, 0.4, 0.16] }} }}]
            solid = [{{ box = {{ min = [1.62, -1, -1], max = [{far_side}, 1, 1] }} }}]
            waves = {{ height = 0.1, period = 1.1, absorb = 0 }}"
        ));
        simulation.run_to(3.0);
        let levels = simulation
            .watch(6.0, |it| [1.5, 2.3].map(|x| it.scalar(Measure::Level { x, z: 0.08 })));
        let [sea, harbour] = [0, 1].map(|gauge| {
            let all = || levels.iter().map(|(_, it)| it[gauge]);
            all().fold(0.0, f64::max) - all().fold(1.0, f64::min)
        });
        assert!(sea > 0.1 && harbour < 0.02 * sea, "{far_side}: {harbour} m against {sea} m");
    }
}

#[test]
fn a_block_on_the_floor_gets_no_lift_from_its_dry_underside() {
    for (face, bottom) in [(0.56, -0.2), (0.57, -0.2), (0.59, 0.0), (0.62, 0.0)] {
        let mut simulation = flip(&format!(
            "spacing = 0.04
            tank.size = [1, 0.6, 0.16]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [{face}, 0.4, 0.16] }} }}]
            solid = [{{ box = {{ min = [{face}, {bottom}, -0.2], max = [0.8, 0.8, 0.6] }} }}]"
        ));
        let force = simulation.mean_force(0, 1.5);
        assert_near("thrust", force.x, 0.5 * 1000.0 * G * 0.4 * 0.4 * 0.16, 0.05);
        assert!(force.y.abs() < 0.01 * force.x, "{face}: {force}");
    }
}

#[test]
fn a_block_that_lies_on_the_floor_or_the_lid_has_its_buoyancy() {
    let block = |level: f64, bottom: f64, [x, turn]: [f64; 2], density: f64| {
        flip(&format!(
            "spacing = 0.04
            tank.size = [0.8, 0.64, 0.64]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.8, {level}, 0.64] }} }}]
            solid = [{{ box = {{ center = [{x}, {}, 0.32], size = [0.32, 0.16, 0.32], rotation = [0, {turn}, 0] }}, density = {density} }}]",
            bottom + 0.08
        ))
    };
    for place in [[0.4, 0.0], [0.373, 31.0]] {
        let mut resting = block(0.48, 0.0, place, 2500.0);
        resting.run_to(0.5);
        assert_near("lift", resting.mean_force(0, 1.5).y, 1000.0 * G * 0.32 * 0.16 * 0.32, 0.15);
        for (mut simulation, end) in
            [(block(0.48, 0.0, place, 500.0), 0.48), (block(0.64, 0.48, place, 2500.0), 0.08)]
        {
            simulation.run_to(3.0);
            let height = simulation.solid(0).pose.translation.y;
            assert!((height - end).abs() < 0.05, "{place:?}: at {height} m, and not {end}");
        }
    }
}

#[test]
fn a_discharge_probe_reads_the_same_under_a_gate_as_before_it() {
    let mut simulation = flip(
        "spacing = 0.01
        tank.size = [1.2, 0.7, 0.02]
        fluid = [{ box = { min = [0, 0, 0], max = [0.8, 0.47, 0.02] } }]
        solid = [{ box = { min = [0.8, 0.08, -1], max = [0.84, 1.2, 1] } }]
        inlet = [{ side = '-x', discharge = 0.0028 }]
        outlet = [{ side = '+x' }]",
    );
    for (start, x) in [(3.0, 0.78), (4.0, 0.8), (5.0, 0.82), (6.0, 0.9)] {
        let gauge = Measure::Discharge { x: Some(x), y: None, z: None };
        assert_near(
            "discharge",
            mean_reading(&mut simulation, gauge, [start, start + 1.0]),
            0.0028,
            0.04,
        );
    }
}

#[test]
fn a_film_of_oil_runs_at_nusselts_speed() {
    let mut simulation = flip(
        "spacing = 0.0025
        gravity = [0.1, -9.81, 0]
        tank = { size = [4, 0.04, 0.005], open = ['-x', '+x'] }
        materials.oil = { density = 900, viscosity = 0.08 }
        fluid = [{ material = 'oil', box = { min = [0, 0, 0], max = [4, 0.02, 0.005] } }]",
    );
    // The start-up series has reached 81 % of the steady flow.
    let gauge = Measure::Discharge { x: Some(2.2), y: None, z: None };
    assert_near("discharge", mean_reading(&mut simulation, gauge, [2.95, 3.05]), 1.21e-5, 0.05);
}

#[test]
fn honey_coats_a_drum_that_turns_faster_than_it_runs_down() {
    let mut simulation = flip(
        "spacing = 0.005
        tank.size = [0.3, 0.3, 0.01]
        materials.honey.viscosity = 50
        solid = [{ cylinder = { center = [0.15, 0.15, 0.005], radius = 0.14, height = 0.4, rotation = [90, 0, 0] }, hollow = 0.02, spin = [0, 0, 360] }]
        fluid = [{ material = 'honey', fill = { from = [0.15, 0.06, 0.005], level = 0.12 } }]",
    );
    let arms = simulation.run_to(8.0).into_iter().map(|it| it.place().xy().add_scalar(-0.15));
    let sectors =
        arms.filter(|it| it.norm() > 0.11).map(|it| (it.y.atan2(it.x) * 18.0 / PI).floor() as i32);
    let wet = std::collections::BTreeSet::from_iter(sectors).len();
    assert!(wet >= 32, "{wet} of 36 sectors are wet");
}

#[test]
fn a_nozzle_that_moves_lays_an_even_sheet() {
    let mut simulation = flip(
        "spacing = 0.01
        gravity = [0, 0, 0]
        tank = { size = [2.2, 2, 0.2], open = 'all' }
        emitter = [{ position = [0.1, 1.9, 0.1], diameter = 0.06, speed = 2 }]
        track = [{ key = 'emitter.0.position.x', points = [[0.3, 0.1], [0.7, 2.1]] }]",
    );
    let particles = simulation.run_to(0.7);
    for start in (25..85).map(|bin| 0.02 * f64::from(bin)) {
        let count =
            particles.iter().filter(|it| (start..start + 0.02).contains(&it.place().x)).count();
        assert_near("count", count as f64, PI * 9.0 * 200.0 * 0.02 / 5.0, 0.1);
    }
}

#[test]
fn water_that_is_jammed_in_a_wedge_gathers_no_speed() {
    // The wedge is where the ball, the ramp and the floor meet. No fall from this height gives over 4.7 m/s.
    for nudge in [0.0, 1e-4, 2e-4, 3e-4] {
        let mut simulation = flip(&format!(
            "spacing = 0.092152
            tank.size = [3.4576, 2.9489, 1.05665]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [1.03968, 1.11531, 1.05665] }} }}]
            solid = [
                {{ box = {{ center = [1.92586, -0.092152, 0.5283], size = [7.37, 0.044598, 2.76], rotation = [0, 0, 9.84138] }} }},
                {{ sphere = {{ center = [{}, 0.368609, 0.332822], radius = 0.433659 }} }},
            ]",
            2.02735 + nudge
        ));
        let fastest =
            |it: &mut Simulation| it.now().iter().map(|it| it.motion().norm()).fold(0.0, f64::max);
        let most = simulation.watch(3.0, fastest).into_iter().map(|it| it.1).fold(0.0, f64::max);
        assert!(most < 10.0, "{most} m/s");
    }
}
