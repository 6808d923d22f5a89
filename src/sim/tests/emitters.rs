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
        assert!(simulation.environment.nozzles.saved.next_id as usize > 3 * simulation.capacity());
    }
}

with_both_solvers! {
    an_emitter_delivers_area_times_speed_between_its_start_and_stop
    so_does_one_under_water
    at_capacity_an_emitter_waits_and_says_so
    what_leaves_is_removed_and_its_slot_reused_under_a_new_id
}
