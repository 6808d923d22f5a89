//! The ledger, against what is known of each of its lines.

use super::*;
use crate::sim::ledger::Cause;

fn ledger_until(simulation: &mut Simulation, time: f64) -> Ledger {
    simulation.keep_ledger(true);
    simulation.run_to(time);
    simulation.take_ledger().unwrap()
}

fn given(ledger: &Ledger, party: Party) -> Amount {
    let own = ledger.lines.iter().filter(|((it, _), _)| *it == party);
    own.fold(Amount::default(), |sum, (_, amount)| sum + *amount)
}

#[test]
fn each_wall_gives_still_water_its_hydrostatic_push_and_nothing_is_left_over() {
    let text = "spacing = 0.04\ntank.size = [0.64, 0.6, 0.32]\nfluid = [{ box = { min = [0, 0, 0], max = [0.64, 0.4, 0.32] } }]";
    let ledger = ledger_until(&mut start(Method::Flip, text), 0.5);
    let force = |party| given(&ledger, party).momentum / ledger.seconds;
    let (weight, thrust) = (1000.0 * G * 0.64 * 0.4 * 0.32, 0.5 * 1000.0 * G * 0.4 * 0.4);
    assert_near("gravity", -force(Party::Gravity).y, weight, 1e-4);
    assert_near("the floor", force(Party::Side(2)).y, weight, 0.005);
    for (side, push) in [(0, 0.32), (1, -0.32), (4, 0.64), (5, -0.64)] {
        assert_near("a side", force(Party::Side(side))[side / 2] / push, thrust, 0.02);
    }
    assert_eq!(given(&ledger, Party::Side(3)), Amount::default());
    assert!(ledger.unaccounted_shares().iter().all(|share| share.abs() < 0.002), "{ledger:?}");
}

#[test]
fn what_a_nozzle_gives_leaves_by_a_drain_and_a_side_with_what_a_field_added() {
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.02
        gravity = [0, 0, 0]
        tank = { size = [0.8, 0.6, 0.4], open = 'all' }
        materials.oil = {}
        emitter = [
            { position = [0.1, 0.2, 0.2], direction = [1, 0, 0], width = 0.08, height = 0.08, speed = 2 },
            { position = [0.1, 0.45, 0.2], direction = [1, 0, 0], width = 0.04, height = 0.04, speed = 3, material = 'oil' },
        ]
        drain = [{ box = { min = [0.5, 0, 0], max = [0.7, 0.32, 0.4] } }]
        force = [{ attractor = { position = [100, 0.3, 0.2], radius = 100, strength = 1 } }]",
    );
    ledger_until(&mut simulation, 0.5);
    let ledger = ledger_until(&mut simulation, 1.5);
    let oil =
        simulation.scene().world.materials[simulation.scene().world.emitters[1].material].density;
    for (source, exit, density, discharge, speed, way) in [
        (Party::Emitter(0), Party::Drain(0), 1000.0, 0.0128, 2.0_f64, 0.4),
        (Party::Emitter(1), Party::Side(1), oil, 0.0048, 3.0, 0.7),
    ] {
        let (came, left) = (given(&ledger, source), -given(&ledger, exit));
        assert_near("volume in", came.volume / ledger.seconds, discharge, 0.02);
        assert_near("volume out", left.volume, came.volume, 0.02);
        assert_near("speed in", came.momentum.x / (density * came.volume), speed, 1e-3);
        assert_near("energy in", came.energy / (density * came.volume), speed * speed / 2.0, 1e-3);
        assert_near(
            "speed out",
            left.momentum.x / (density * left.volume),
            (speed * speed + 2.0 * way).sqrt(),
            0.01,
        );
    }
    let rest = ledger.unaccounted();
    assert!((rest.volume - ledger.swelling).abs() < 1e-9);
    assert!(rest.momentum.norm() < 0.05 * given(&ledger, Party::Fields).momentum.x, "{ledger:?}");
}

#[test]
fn a_plate_is_told_of_drops_that_are_too_small_for_the_pressure() {
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.02
        gravity = [0, 0, 0]
        tank = { size = [0.6, 0.4, 0.4], open = 'all' }
        fluid = [{ box = { min = [0.1, 0.2, 0.2], max = [0.12, 0.22, 0.22] }, velocity = [2, 0, 0] }]
        solid = [{ box = { min = [0.4, 0.1, 0.1], max = [0.5, 0.3, 0.3] } }]
        probe = [{ force = { solid = 0 } }]",
    );
    // A force acts from the middle of the step before to that of its own.
    let mut last = 0.0;
    let pushes = simulation.watch(0.3, |it| {
        let step = it.stats().time_step;
        it.read_each_probe().unwrap()[0].values()[0] * (std::mem::replace(&mut last, step) + step)
            / 2.0
    });
    assert_near("impulse", pushes.iter().map(|(_, push)| push).sum(), 0.008 * 2.0, 1e-3);
    assert!(
        simulation.take_ledger().unwrap().lines.contains_key(&(Party::Solid(0), Cause::Collision))
    );
}

#[test]
fn a_body_gets_what_the_ledger_says_that_it_took() {
    for material in ["water", "honey"] {
        let mut simulation = start(
            Method::Flip,
            &format!(
                "spacing = 0.02
                gravity = [0, 0, 0]
                tank = {{ size = [2, 1, 1], open = 'all' }}
                fluid = [{{ box = {{ min = [0.2, 0.4, 0.4], max = [0.4, 0.6, 0.6] }}, velocity = [1, 0, 0], material = '{material}' }}]
                solid = [{{ sphere = {{ center = [0.55, 0.53, 0.5], radius = 0.1 }}, mass = 6 }}]"
            ),
        );
        let taken = -given(&ledger_until(&mut simulation, 0.5), Party::Solid(0));
        // The blows and reactions of the last steps are still to be answered.
        let waiting = simulation.save().unwrap().progress.solids.impulses[0][0]
            * simulation.stepper.environment.units.force()
            + simulation.solid(0).pending[0].x;
        let velocity = simulation.solid(0).velocity;
        assert!(velocity.x > 0.15, "it was not struck");
        assert_near("momentum", 6.0 * velocity.x + waiting, taken.momentum.x, 1e-3);
    }
}

#[test]
fn keeping_it_changes_no_bit() {
    let [plain, audited] = [false, true].map(|keeps| {
        let text = races::EVERYTHING.replace("{ force = { solid = 0 } },", "");
        let mut simulation = start(Method::Flip, &text);
        simulation.keep_ledger(keeps);
        simulation.run_to(0.05);
        assert_eq!(simulation.take_ledger().is_some(), keeps);
        simulation.save().unwrap()
    });
    assert!(plain == audited);
}
