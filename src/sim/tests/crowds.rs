//! Scenes with hundreds of solids.

use std::f64::consts::PI;

use super::*;
use crate::scene::MAX_SOLIDS;

/// A wave runs over a thin wall and a ramp, and lifts a raft, a pebble and an upturned glass with its air.
const HARBOUR: &str = "
    { box = { center = [0.41, 0.03, 0.15], size = [0.01, 0.1, 0.2], rotation = [0, 20, 0] } },
    { box = { center = [0.7, 0, 0.15], size = [0.3, 0.06, 0.4], rotation = [0, 0, 15] } },
    { box = { center = [0.55, 0.17, 0.15], size = [0.12, 0.06, 0.12] }, density = 400 },
    { sphere = { center = [0.3, 0.2, 0.1], radius = 0.02 }, density = 700 },
    { box = { center = [0.12, 0.15, 0.15], size = [0.18, 0.18, 0.18] }, hollow = 0.02, density = 1500 },";

#[test]
fn solids_that_nothing_touches_change_nothing() {
    let run = |idle: usize| {
        let pebble = |index: usize| {
            let [x, y, z] = [index % 20, index / 20 % 10, index / 200].map(|it| it as f64);
            let center = [0.02 + 0.04 * x, 1.0 + 0.05 * y, 0.03 + 0.06 * z];
            format!("{{ sphere = {{ center = {center:?}, radius = 0.025 }} }},")
        };
        let mut simulation = flip(&format!(
            "spacing = 0.02
            tank.size = [0.8, 1.6, 0.3]
            fluid = [
                {{ box = {{ min = [0, 0, 0], max = [0.8, 0.12, 0.3] }} }},
                {{ box = {{ min = [0, 0, 0], max = [0.26, 0.34, 0.3] }} }},
                {{ box = {{ center = [0.12, 0.15, 0.15], size = [0.16, 0.16, 0.16] }}, material = 'air' }},
            ]
            solid = [{}{HARBOUR}]",
            String::from_iter((0..idle).map(pebble))
        ));
        let pockets = simulation.watch(0.3, |it| it.stepper.solver.pocket_count());
        assert!(pockets.iter().all(|(_, count)| *count > 0), "{pockets:?}");
        let bodies = [2, 3, 4].map(|at| simulation.solid(idle + at).pose.translation.vector);
        Vec::from_iter(simulation.now().iter().map(Particle::place).chain(bodies))
    };
    let (alone, crowded) = (run(0), run(MAX_SOLIDS - 5));
    assert_eq!(alone.len(), crowded.len());
    let furthest = alone.iter().zip(crowded).map(|(a, b)| (a - b).norm()).fold(0.0, f64::max);
    assert!(furthest < 1e-4, "{furthest}");
}

#[test]
fn hundreds_of_balls_float_half_under_and_hold_no_liquid() {
    let mut dice = fastrand::Rng::with_seed(1);
    // The larger ones are on the grid.
    let ball = |index: usize| {
        let [x, z] = [index % 15, index / 15].map(|it| 0.07 + 0.14 * it as f64 + 0.01 * dice.f64());
        let (y, radius) = (0.14 + 0.1 * dice.f64(), [0.015, 0.03, 0.055][dice.usize(..3)]);
        format!("{{ sphere = {{ center = [{x}, {y}, {z}], radius = {radius} }}, density = 500 }},")
    };
    let mut simulation = flip(&format!(
        "spacing = 0.02
        tank.size = [2.12, 0.4, 1.42]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [2.12, 0.08, 1.42] }} }}]
        solid = [{}]",
        String::from_iter((0..150).map(ball))
    ));
    let count = simulation.count();
    simulation.run_to(1.0);
    let heights = |it: &mut Simulation| {
        Vec::from_iter((0..150).map(|index| it.solid(index).pose.translation.y))
    };
    let seen = simulation.watch(2.0, heights);
    let level = 0.08 + 50.0 * (2.0 / 3.0 * PI * 0.055_f64.powi(3)) / (2.12 * 1.42);
    for index in 0..150 {
        let height = mean(seen.iter().map(|(_, heights)| heights[index]));
        assert!((height - level).abs() < 0.01, "ball {index} is at {height}, not {level}");
    }
    assert_eq!((simulation.count(), simulation.trespassers()), (count, Vec::new()));
}

#[test]
fn more_solids_than_a_cell_can_list_act_as_their_union() {
    let lift = |copies: usize| {
        let block = "{ box = { center = [0.21, 0.13, 0.2], size = [0.17, 0.11, 0.13], rotation = [0, 30, 0] } },";
        let mut simulation = flip(&format!(
            "spacing = 0.02
            tank.size = [0.42, 0.4, 0.4]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.42, 0.28, 0.4] }} }}]
            solid = [{}]",
            block.repeat(copies)
        ));
        let lift = simulation.mean_force(0, 0.4).y;
        assert!(rms_speed(&simulation.now()) < 0.02 && simulation.trespassers().is_empty());
        lift
    };
    assert_near("the lift", lift(20), lift(12), 0.03);
}
