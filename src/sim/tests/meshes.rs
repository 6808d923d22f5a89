//! Sheets, terrain, and bodies with thin walls.

use std::fmt::Write;

use super::*;
use crate::scene::tests::models::{ball, bowl, tray};
use crate::sim::geometry::Walls;

fn a_bowl_of_one_surface_holds_water(method: Method) {
    let mut simulation = start_with(
        method,
        "spacing = 0.012
        tank.size = [0.4, 0.4, 0.4]
        solid = [{ mesh = { file = 'bowl.obj', position = [0.2, 0.18, 0.2] } }]
        fluid = [{ sphere = { center = [0.2, 0.13, 0.2], radius = 0.06 } }]",
        &[("bowl.obj", &bowl(0.15))],
    );
    let particles = simulation.run_to(0.8);
    // A few drops splash over its rim.
    assert!(particles.iter().filter(|it| it.place().y < 0.03).count() < particles.len() / 50);
    // At rest its centre is 0.03 m over the bottom.
    assert!(mean_of(&particles, Particle::place).y < 0.075);
}

fn water_gathers_in_a_valley_from_a_grid_or_a_sheet(method: Method) {
    let height =
        |x: f64, z: f64| 2.0 + 20.0 * ((x - 50.0).powi(2) + (z - 50.0).powi(2)) / (45.0 * 45.0);
    let places = || (0..26 * 26).map(|n| (4.0 * f64::from(n % 26), 4.0 * f64::from(n / 26)));
    let mut grid =
        "ncols 26\nnrows 26\nxllcenter 512000\nyllcenter 5412000\ncellsize 4\n".to_owned();
    places().for_each(|(x, z)| write!(grid, "{} ", height(x, z)).unwrap());
    let mut sheet =
        String::from_iter(places().map(|(x, z)| format!("v {x} {} {z}\n", height(x, z))));
    for n in (1..25 * 26).filter(|n| n % 26 != 0) {
        writeln!(sheet, "f {n} {} {} {}", n + 1, n + 27, n + 26).unwrap();
    }
    for ground in
        ["terrain.file = 'valley.asc'", "terrain.file = 'valley.obj'", "mesh.file = 'valley.obj'"]
    {
        let text = format!(
            "spacing = 2
            tank.size = [100, 40, 100]
            materials.water.viscosity = 2e4
            solid = [{{ {ground} }}]
            fluid = [{{ sphere = {{ center = [50, 16, 50], radius = 12 }} }}]"
        );
        let mut simulation =
            start_with(method, &text, &[("valley.asc", &grid), ("valley.obj", &sheet)]);
        assert_near(ground, simulation.volume(), 7238.0, 0.02);
        let particles = simulation.run_to(12.0);
        assert!(particles.iter().all(|it| it.place().y > height(it.place().x, it.place().z)));
        // A lake from y = 2 to 8.7 has its centre two thirds of the way up.
        assert!(
            (mean_of(&particles, Particle::place).y - 6.5).abs() < 1.0,
            "{}",
            mean_of(&particles, Particle::place)
        );
    }
}

fn afloat(method: Method, hull: &str, solids: &str) -> Simulation {
    let text = format!(
        "spacing = 0.02
        tank.size = [0.6, 0.5, 0.48]
        fluid = [{{ fill = {{ from = [0, 0, 0], level = 0.14 }} }}]
        solid = [{{ mesh = {{ file = 'hull.obj', position = [0.3, 0.105, 0.24] }}, {solids} }}]"
    );
    let mut simulation = start_with(method, &text, &[("hull.obj", hull)]);
    simulation.run_to(0.8);
    simulation
}

fn a_tray_of_thin_steel_floats_by_the_weight_of_its_metal(method: Method) {
    let mut simulation = afloat(method, &tray([0.4, 0.15, 0.3], 0.001), "density = 7800");
    assert_near("lift", simulation.mean_force(0, 2.3).y, 25.1, 0.02);
    // That is a draught of 21 mm, in water that has fallen by 6 mm.
    assert_near("keel", simulation.solid(0).pose.translation.y, 0.113, 0.08);
}

fn a_boat_carries_its_cargo(method: Method) {
    let cargo = "{ box = { center = [0.3, 0.166, 0.24], size = [0.12, 0.08, 0.12] }, mass = 2.88";
    let mut simulation =
        afloat(method, &tray([0.4, 0.15, 0.3], 0.02), &format!("density = 500 }}, {cargo}"));
    assert_near("lift", simulation.mean_force(0, 2.3).y, 56.9, 0.02);
    assert!(simulation.mean_force(1, 2.4).norm() < 0.5);
    let over_keel = simulation.solid(1).pose.translation.y - simulation.solid(0).pose.translation.y;
    assert_near("cargo over the keel", over_keel, 0.06, 0.05);
}

fn a_ring_drops_over_a_peg_and_a_fine_ball_lands(method: Method) {
    let mut simulation = start_with(
        method,
        "spacing = 0.04
        tank.size = [2, 1.5, 1]
        fluid = [{ box = { min = [1.8, 0, 0], max = [1.88, 0.08, 0.08] } }]
        solid = [
            { mesh = { file = 'builtin:ring', position = [0.5, 0.8, 0.5], fit = 0.6 }, density = 700 },
            { cylinder = { center = [0.52, 0.25, 0.5], radius = 0.06, height = 0.5 } },
            { mesh = { file = 'ball.obj', position = [1.3, 0.4, 0.5], fit = 0.3 }, density = 700 },
        ]",
        &[("ball.obj", &ball(64))],
    );
    simulation.run_to(1.2);
    let (ring, tube) = (
        simulation.solid(0).pose.translation.vector,
        simulation.scene().world.solids[0].shape.geometry.bounds().1.y,
    );
    assert!((ring - Vec3::new(0.5, tube, 0.5)).norm() < 0.02, "the ring is at {ring}");
    assert_near("ball", simulation.solid(2).pose.translation.y, 0.15, 0.03);
}

#[test]
fn toys_that_are_thrown_at_the_ground_stay_on_it() {
    let toys = [("duck", 2.7, 0.95), ("boat", 3.2, 1.3), ("ring", 3.7, 0.9)].map(|(toy, x, z)| {
        format!(
            "{{ mesh = {{ file = 'builtin:{toy}', position = [{x}, 0.9, {z}], fit = 0.3 }}, density = 300, velocity = [0, -5, 1] }},"
        )
    });
    let text = format!(
        "spacing = 0.04
        tank.size = [4.8, 1.5, 2.1]
        fluid = [{{ box = {{ min = [0, 1.3, 0.6], max = [0.16, 1.46, 0.76] }} }}]
        solid = [{{ terrain = {{ file = 'builtin:stream.png', size = [4.8, 1.4, 2.1] }} }}, {}]",
        toys.concat()
    );
    let mut simulation = start(Method::Flip, &text);
    simulation.run_to(2.0);
    let ground = Walls::of(simulation.scene(), 0.04, |solid| !solid.is_body());
    for (toy, solid) in simulation.scene().world.solids.iter().enumerate().skip(1) {
        let (pose, mesh) = (simulation.solid(toy).pose, solid.shape.as_mesh().unwrap());
        let corners =
            mesh.vertices.iter().map(|at| pose * nalgebra::Point3::from(*at).cast::<f64>());
        let lowest = corners.map(|at| ground.distance(at.coords)).fold(f64::MAX, f64::min);
        assert!(lowest.abs() < 0.02, "toy {toy} is {lowest} m over the ground");
    }
}

/// Each of ten seeded piles has its own size, turn and place against the grid.
#[test]
fn concave_bodies_that_are_thrown_together_come_to_rest_on_one_another() {
    let mut overlaps = Vec::new();
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = 10f64.powf(random.f64() - 1.0);
        let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
        let toys = String::from_iter(["ring", "duck", "ring", "wheel", "boat", "ring"].iter().zip(0..).map(|(toy, level)| {
            let place = [between(0.7, 0.9), 0.8 + 1.5 * f64::from(level), between(0.7, 0.9)].map(|it| it * size);
            let (turn, speed) = ([(); 3].map(|()| between(-100.0, 100.0)), between(-4.0, 0.0) * size.sqrt());
            format!(
                "{{ mesh = {{ file = 'builtin:{toy}', position = {place:?}, rotation = {turn:?}, fit = {size} }}, \
                 density = 500, velocity = [0, {speed}, 0] }},"
            )
        }));
        let (spacing, tank) = (size * between(0.15, 0.3), [1.6, 10.0, 1.6].map(|it| it * size));
        let scene = format!("spacing = {spacing}\ntank.size = {tank:?}\nsolid = [{toys}]");
        let mut simulation = start(Method::Flip, &scene);
        // A pile can topple late, and a ring then rolls for a while.
        let comes_to_rest = (6..20).any(|time| {
            simulation.run_to(f64::from(time) * size.sqrt());
            (0..6).all(|it| simulation.solid(it).velocity.norm() < 0.05 * (9.81 * size).sqrt())
        });
        assert!(comes_to_rest, "seed {seed}");

        let solids = simulation.scene().world.solids.clone();
        for (index, solid) in solids.iter().enumerate() {
            let (state, mesh) = (simulation.solid(index), solid.shape.as_mesh().unwrap());
            let gap = |point: nalgebra::Point3<f64>| {
                let others = solids.iter().enumerate().filter(|(other, _)| *other != index);
                let to_others = others.map(|(other, solid)| {
                    solid.shape.geometry.distance(
                        simulation.solid(other).pose.inverse_transform_point(&point).coords,
                    )
                });
                to_others.fold(point.coords.inf(&(Vec3::from(tank) - point.coords)).min(), f64::min)
            };
            let corners = mesh
                .vertices
                .iter()
                .map(|at| state.pose * nalgebra::Point3::from(*at).cast::<f64>());
            let least = corners.map(gap).fold(f64::MAX, f64::min) / size;
            overlaps.push((-least, seed, index));
            assert!(state.pose.translation.y < 4.0 * size, "seed {seed}: body {index} hangs");
        }
    }
    // As a share of a body's size. Half of it is the slack that rapier leaves, a twentieth of a spacing.
    let worst = overlaps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("the worst overlap, its seed and its body: {worst:?}");
    assert!(worst.0 < 0.03);
}

with_both_solvers! {
    a_bowl_of_one_surface_holds_water
    water_gathers_in_a_valley_from_a_grid_or_a_sheet
    a_tray_of_thin_steel_floats_by_the_weight_of_its_metal
    a_boat_carries_its_cargo
    a_ring_drops_over_a_peg_and_a_fine_ball_lands
}
