//! A body's own inertia, and its locks.

use std::f64::consts::TAU;

use super::*;

#[test]
fn a_pendulum_swings_by_the_inertia_that_it_is_given() {
    let mut simulation = flip(
        "spacing = 0.05\ntank.size = [2, 2, 1]\nfluid = [{ box = { min = [0, 0, 0], max = [0.2, 0.1, 0.2] } }]
        [[solid]]
        box = { center = [1.03, 1, 0.5], size = [0.3, 0.3, 0.3] }
        mass = 10
        inertia = [9, 9, 1.5]
        hinge = { point = [1, 1.5, 0.5] }",
    );
    let zeros = crossings(&simulation.watch(3.0, |it| it.solid(0).pose.translation.x - 1.0));
    assert_near(
        "the period",
        zeros[2] - zeros[0],
        TAU * ((1.5 + 2.5) / (10.0 * G * 0.5)).sqrt(),
        0.01,
    );
}

#[test]
fn a_body_makes_no_motion_that_is_locked_and_every_other() {
    let names = ["x", "y", "z", "rx", "ry", "rz"];
    // The second is too small for the grid.
    for (size, free) in [
        ("[0.25, 0.12, 0.2]", [1, 5]),
        ("[0.25, 0.12, 0.2]", [0, 3]),
        ("[0.03, 0.02, 0.03]", [1, 2]),
    ] {
        let lock = Vec::from_iter((0..6).filter(|it| !free.contains(it)).map(|it| names[it]));
        let mut simulation = flip(&format!(
            "spacing = 0.03\ntank.size = [1.2, 0.8, 0.6]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.4, 0.6, 0.45] }} }}]
            solid = [{{ box = {{ center = [0.6, 0.15, 0.3], size = {size}, rotation = [10, 20, 10] }}, density = 600, lock = {lock:?}, spin = [5, 5, 5] }}]"
        ));
        let first = simulation.solid(0).pose;
        let moved = simulation.watch(1.0, |it| {
            let pose = it.solid(0).pose;
            [
                pose.translation.vector - first.translation.vector,
                (pose.rotation * first.rotation.inverse()).scaled_axis(),
            ]
        });
        for (motion, name) in names.iter().enumerate() {
            let most =
                moved.iter().map(|(_, it)| it[motion / 3][motion % 3].abs()).fold(0.0, f64::max);
            assert!(
                if free.contains(&motion) { most > 0.01 } else { most < 1e-4 },
                "{name} of {size}: {most}"
            );
        }
    }
}

#[test]
fn a_float_that_can_only_heave_finds_its_draught_and_a_held_one_feels_its_buoyancy() {
    let text = |lock: &str| {
        format!(
            "spacing = 0.025\ntank.size = [0.8, 0.7, 0.5]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.8, 0.4, 0.5] }} }}]
            solid = [{{ box = {{ center = [0.4, 0.4, 0.25], size = [0.2, 0.3, 0.2] }}, density = 500, lock = {lock} }}]"
        )
    };
    // Left free, so tall a block would fall over.
    let mut float = flip(&text("['x', 'z', 'rx', 'ry', 'rz']"));
    let height =
        mean(float.watch(2.0, |it| it.solid(0).pose.translation.y).into_iter().map(|it| it.1));
    assert_near("the draught", 0.55 - height, 0.15, 0.03);
    let mut held = flip(&text("['y']").replace("[0.4, 0.4, 0.25]", "[0.4, 0.22, 0.25]"));
    assert_near("the buoyancy", held.mean_force(0, 0.5).y, 1000.0 * G * 0.012, 0.03);
}
