//! Meshes as nozzles and drains, and water in shapes that have cuts.

use super::*;
use crate::scene::tests::shapes::box_obj;

#[test]
fn a_mesh_delivers_its_silhouette_times_its_speed_from_its_front() {
    let cube = box_obj([[-0.5; 3], [0.5; 3]], 0);
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..4 {
        let (side, direction) =
            (0.04 + 0.12 * random.f64(), Vec3::from_fn(|_, _| random.f64() - 0.5).normalize());
        let [x, y, z] = direction.into();
        let text = format!(
            "spacing = 0.02\ngravity = [0, 0, 0]\ntank.size = [1.6, 1.6, 1.6]\nmaterials.water.surface_tension = 0
            emitter = [{{ position = [0.8, 0.8, 0.8], direction = [{x}, {y}, {z}], speed = 1, mesh = {{ file = 'a.obj', scale = {side} }} }}]"
        );
        let mut simulation = start_with(Method::Flip, &text, &[("a.obj", &cube)]);
        let particles = simulation.run_to(0.5);
        assert_near(
            "the volume",
            simulation.volume(),
            side * side * direction.abs().sum() * simulation.time(),
            0.04,
        );
        assert_near("the speed", mean_of(&particles, Particle::motion).dot(&direction), 1.0, 0.01);
        let depth = |it: &Particle| side / 2.0 - it.place().add_scalar(-0.8).amax();
        assert!(particles.iter().all(|it| depth(it) < 0.01), "one is inside the mesh");
    }
}

#[test]
fn a_ring_pours_a_tube() {
    let mut simulation = flip(
        "spacing = 0.02\ntank.size = [0.8, 1, 0.8]
        emitter = [{ position = [0.4, 0.9, 0.4], mesh = { file = 'builtin:ring', fit = 0.5 } }]",
    );
    let radii = Vec::from_iter(
        simulation.run_to(0.1).iter().map(|it| it.place().add_scalar(-0.4).xz().norm()),
    );
    assert!(radii.len() > 1000 && radii.iter().all(|radius| (0.07..0.26).contains(radius)));
}

#[test]
fn a_mesh_drains_what_a_box_does_wherever_its_origin_is() {
    let left = |drain: &str| {
        let text = format!(
            "spacing = 0.025\ntank.size = [0.8, 0.5, 0.4]\ndrain = [{{ {drain} }}]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.8, 0.3, 0.4] }} }}]"
        );
        let mesh = box_obj([[-0.8, -0.3, -0.3], [-0.6, -0.2, -0.1]], 0);
        let mut simulation = start_with(Method::Flip, &text, &[("a.obj", &mesh)]);
        simulation.run_to(0.4);
        simulation.volume()
    };
    let expected = left("box = { min = [0.01, -0.02, 0.11], max = [0.21, 0.08, 0.31] }");
    assert!(expected < 0.09);
    assert_near(
        "the volume left",
        left("mesh = { file = 'a.obj', position = [0.81, 0.28, 0.41] }"),
        expected,
        0.02,
    );
}

#[test]
fn a_notch_that_is_cut_passes_what_one_built_of_boxes_does() {
    let passed = |solids: &str| {
        let mut simulation = flip(&format!(
            "spacing = 0.025\ntank.size = [1.2, 0.6, 0.6]\nsolid = [{solids}]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [0.6, 0.45, 0.6] }} }}]"
        ));
        simulation.run_to(1.0).iter().filter(|it| it.place().x > 0.7).count() as f64
    };
    let cut = passed(
        "{ box = { min = [0.6, 0, 0], max = [0.7, 0.6, 0.6] }, cut = { box = { min = [-0.05, -0.1, -0.1], max = [0.05, 0.3, 0.1] } } }",
    );
    let built = passed(
        "{ box = { min = [0.6, 0, 0], max = [0.7, 0.6, 0.2] } }, { box = { min = [0.6, 0, 0.4], max = [0.7, 0.6, 0.6] } },
        { box = { min = [0.6, 0, 0.2], max = [0.7, 0.2, 0.4] } }",
    );
    assert!(built > 1000.0);
    assert_near("the particles that passed", cut, built, 0.05);
}
