//! Nozzles, drains and open sides.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_4;

use super::*;

fn an_emitter_delivers_area_times_speed_between_its_start_and_stop(method: Method) {
    for (opening, area) in
        [("diameter = 0.13", FRAC_PI_4 * 0.13 * 0.13), ("width = 0.1, height = 0.07", 0.007)]
    {
        let mut simulation = start(method, &format!(
            "spacing = 0.03
            tank.size = [1, 0.8, 0.4]
            emitter = [{{ position = [0.1, 0.5, 0.2], direction = [1, 0.3, 0], speed = 2, start = 0.2, stop = 1.2, {opening} }}]"
        ));
        assert!(simulation.run_to(0.19).is_empty());
        assert_near(
            "volume",
            simulation.run_to(1.5).len() as f64 * 0.03_f64.powi(3),
            area * 2.0,
            0.03,
        );
    }
}

fn so_does_one_under_water(method: Method) {
    let mut simulation = start(method,
        "spacing = 0.03
        tank.size = [0.6, 0.9, 0.3]
        fluid = [{ box = { min = [0, 0, 0], max = [0.6, 0.3, 0.3] } }]
        emitter = [{ position = [0.1, 0.15, 0.15], direction = [1, 0, 0], speed = 1.5, diameter = 0.12 }]",
    );
    let added = simulation.run_to(1.2).len() - 2000;
    assert_near(
        "volume",
        added as f64 * 0.03_f64.powi(3),
        FRAC_PI_4 * 0.12 * 0.12 * 1.5 * 1.2,
        0.03,
    );
}

fn so_does_one_on_a_wall_the_floor_the_lid_or_a_solid(method: Method) {
    for (position, direction, speed) in [
        ("0, 0.3, 0.06", "1, 0, 0", 0.33),
        ("0, 0.3, 0.06", "1, 0, 0", 2.0),
        ("0.2, 0, 0.06", "0, 1, 0", 1.0),
        ("0.2, 0.6, 0.06", "0, -1, 0", 0.5),
        ("0.5, 0.3, 0.06", "-1, 0, 0", 1.0),
    ] {
        let mut simulation = start(method, &format!(
            "spacing = 0.02
            tank.size = [0.6, 0.6, 0.12]
            solid = [{{ box = {{ min = [0.5, 0, 0], max = [0.6, 0.6, 0.12] }} }}]
            emitter = [{{ position = [{position}], direction = [{direction}], width = 0.08, height = 0.08, speed = {speed} }}]"
        ));
        let seconds = 0.4 / speed;
        simulation.run_to(seconds);
        assert_near(position, simulation.volume(), 0.08 * 0.08 * 0.4, 0.051);
        assert_eq!(simulation.stepper.environment.sources.blocked(), [0; 0]);
    }
}

fn a_drowned_one_near_a_wall_backs_water_up_behind_a_gate(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.02
        tank = { size = [0.6, 0.5, 0.08], open = ['+x'] }
        fluid = [{ box = { min = [0, 0, 0], max = [0.4, 0.12, 0.08] } }]
        solid = [{ box = { min = [0.4, 0.06, -0.1], max = [0.46, 0.6, 0.2] } }]
        emitter = [{ position = [0.02, 0.06, 0.04], direction = [1, 0, 0], width = 0.08, height = 0.12, speed = 0.7 }]",
    );
    simulation.run_to(2.5);
    let level = simulation.scalar(Measure::Height { x: 0.2, z: 0.04 });
    // A jet of 0.6 to 1 times the gate's opening takes these heads.
    assert!((0.16..0.34).contains(&level), "the level is {level} m");
    assert_eq!(
        (simulation.stats().inaccuracy, simulation.stepper.environment.sources.blocked()),
        (None, vec![])
    );
}

fn one_that_is_narrower_than_a_particle_makes_a_puddle(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.05
        tank.size = [1, 0.8, 0.4]
        emitter = [{ position = [0.5, 0.6, 0.2], diameter = 0.03 }]",
    );
    let particles = simulation.run_to(5.0);
    assert_near("volume", simulation.volume(), FRAC_PI_4 * 0.03 * 0.03 * 2.0 * 5.0, 0.03);
    assert!(particles.iter().filter(|it| it.place().y > 0.1).count() <= 4);
}

fn one_that_is_blocked_says_so(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.02
        tank.size = [0.6, 0.6, 0.2]
        solid = [{ box = { min = [0.3, 0, 0], max = [0.6, 0.6, 0.2] } }]
        emitter = [
            { position = [0.1, 0.5, 0.1], diameter = 0.06 },
            { position = [0.4, 0.5, 0.1], diameter = 0.06 },
            { position = [0, 0.2, 0.1], direction = [-1, 0, 0], diameter = 0.06 },
        ]",
    );
    simulation.run_to(0.1);
    assert_eq!(simulation.stepper.environment.sources.blocked(), [1, 2]);
}

const TAP: &str = "spacing = 0.03
    emitter = [{ position = [0.2, 0.7, 0.2], speed = 2, diameter = 0.12 }]
    tank.size = [0.4, 0.8, 0.4]
    tank.capacity = 0.012";

fn at_capacity_an_emitter_waits_and_says_so(method: Method) {
    let mut simulation = start(method, TAP);
    simulation.run_to(0.3);
    assert!(!simulation.stats().emitters_waiting);
    let volume = simulation.run_to(1.0).len() as f64 * 0.03_f64.powi(3);
    assert!(simulation.stats().emitters_waiting);
    assert_near("volume", volume, 0.012, 0.04);
}

fn what_leaves_is_removed_and_its_slot_reused_under_a_new_id(method: Method) {
    for way_out in
        ["tank.open = ['-y']", "drain = [{ box = { min = [0, -1, 0], max = [0.4, 0.1, 0.4] } }]"]
    {
        let mut simulation = start(method, &format!("{TAP}\n{way_out}"));
        let first: BTreeSet<_> =
            simulation.run_to(0.5).iter().map(|particle| particle.id).collect();
        let later = simulation.run_to(2.0);
        assert!(!simulation.stats().emitters_waiting && later.len() > 50);
        assert!(
            later.iter().all(|particle| !first.contains(&particle.id) && particle.place().y >= 0.0)
        );
        assert!(
            simulation.stepper.environment.sources.saved.next_id as usize
                > 3 * simulation.capacity()
        );
    }
}

with_both_solvers! {
    an_emitter_delivers_area_times_speed_between_its_start_and_stop
    so_does_one_under_water
    so_does_one_on_a_wall_the_floor_the_lid_or_a_solid
    a_drowned_one_near_a_wall_backs_water_up_behind_a_gate
    one_that_is_narrower_than_a_particle_makes_a_puddle
    one_that_is_blocked_says_so
    at_capacity_an_emitter_waits_and_says_so
    what_leaves_is_removed_and_its_slot_reused_under_a_new_id
}
