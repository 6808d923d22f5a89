//! The built-in scenes.

use super::*;
use crate::scene::BUILT_IN;

/// Those that SPH refuses.
const FOR_FLIP_ONLY: [&str; 5] = ["mill", "aquarium", "hourglass", "sandcastle", "lava"];

/// Runs a scene for ten seconds, looking for NaN, lost particles and particles inside solids.
fn check(method: Method, name: &str, text: &str, count: usize) {
    let mut scene = Scene::parse(text).unwrap();
    scene.solver.method = method;
    scene.solver.spacing = Some(spacing_for(&scene, count));
    let mut simulation = Simulation::new(&context(), &scene).unwrap();
    assert_near(name, simulation.capacity() as f64, count as f64, 0.2);
    let (first, is_closed) = (
        simulation.count(),
        scene.world.drains.is_empty()
            && scene.world.outlets.is_empty()
            && !scene.world.tank.open.contains(&true),
    );

    for second in 1..=10 {
        simulation.run_to(second.into());
        let particles = simulation.now();
        assert!(
            particles.len() > count / 50,
            "{name} has {} particles after {second} s",
            particles.len()
        );
        assert!(
            !is_closed
                || particles.iter().take_while(|particle| (particle.id as usize) < first).count()
                    == first
        );
        let is_sound = |p: &Particle| {
            p.place() >= Vec3::zeros()
                && p.place() <= scene.world.tank.size
                && p.motion().norm() < 100.0
        };
        assert!(particles.iter().all(is_sound), "{name} after {second} s");
        assert_eq!(simulation.trespassers(), [], "{name} leaks into a solid after {second} s");
    }
    println!("{name}: {:?}", simulation.stats());
}

/// `MILLRACE_TEST_PARTICLES` sets another count, for a device that can take more, and
/// `MILLRACE_TEST_SCENES` names those to run.
fn every_built_in_scene_runs_ten_seconds_without_nan_or_leak(method: Method) {
    let count =
        std::env::var("MILLRACE_TEST_PARTICLES").map_or(4000, |count| count.parse().unwrap());
    assert!(BUILT_IN.len() >= 10);
    let scenes = std::env::var("MILLRACE_TEST_SCENES").map_or(Vec::from_iter(BUILT_IN), |names| {
        let named = |name| BUILT_IN.iter().find(|scene| scene.name == name).expect(name);
        names.split(',').map(named).collect()
    });
    let mut failed = Vec::new();
    for scene in scenes.iter().filter(|it| !(method.is_sph() && FOR_FLIP_ONLY.contains(&it.name))) {
        if std::panic::catch_unwind(|| check(method, scene.name, scene.text, count)).is_err() {
            failed.push(scene.name);
        }
    }
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn sph_refuses_the_scenes_that_need_flip() {
    for name in FOR_FLIP_ONLY {
        let mut scene = Scene::load(name).unwrap();
        scene.solver.method = Method::Dfsph;
        let error = Simulation::new(&context(), &scene).unwrap_err();
        assert!(matches!(error, Error::Unsupported { .. }), "{name}: {error}");
    }
}

with_both_solvers! {
    every_built_in_scene_runs_ten_seconds_without_nan_or_leak
}

#[test]
fn a_duck_that_has_been_turned_over_rights_itself() {
    for name in ["floating-toys", "mill"] {
        let solids = Scene::load(name).unwrap().world.solids;
        let mut duck = solids.into_iter().find(|it| it.name.as_deref() == Some("duck")).unwrap();
        let length = (duck.shape.geometry.bounds().1 * 2.0).max();
        let size = Vec3::new(1.6, 1.5, 1.6) * length;
        duck.shape.pose = nalgebra::Isometry3::new(
            size.component_mul(&Vec3::new(0.5, 0.65, 0.5)),
            Vec3::x() * 2.9,
        );
        let mut scene = Scene::new(size);
        scene.solver.spacing = Some(length / 14.0);
        let water = Shape::cuboid(Vec3::zeros(), Vec3::new(size.x, 0.8 * length, size.z));
        (scene.world.fluids, scene.world.solids) =
            (vec![crate::scene::Fluid::new(water)], vec![duck]);
        let mut simulation = Simulation::new(&context(), &scene).unwrap();
        simulation.run_to(5.0 * length.sqrt());
        let up = simulation.poses()[0] * Vec3::y();
        assert!(up.y > 0.8, "{name}'s duck points its back to {up}");
    }
}
