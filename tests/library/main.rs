//! The simulator as another crate uses it.

mod by_key;
mod checkpoints;
mod running;
mod scenes;

use millrace::compute::{Context, Device};
use millrace::scene::{Fluid, Measure, Probe, Scene, Shape, Solid};
use millrace::sim::Simulation;

const DEPTH: f64 = 0.3;

fn context() -> Context {
    Context::new(&Device::choose(None).expect("the tests need an OpenCL driver")).unwrap()
}

fn start(scene: &Scene) -> Simulation {
    Simulation::new(&context(), scene).unwrap()
}

/// A raft that is half as dense as the water, and starts just above it.
fn raft_in_a_pool() -> Scene {
    let mut scene = Scene::new([0.8, 0.6, 0.6]);
    scene.solver.spacing = Some(0.025);
    scene.world.fluids.push(Fluid::new(Shape::cuboid([0.0; 3], [0.8, DEPTH, 0.6])));
    let shape = Shape::cuboid_around([0.4, DEPTH + 0.08, 0.3], [0.3, 0.15, 0.3]);
    let name = Some("raft".into());
    scene.world.solids.push(Solid { name, density: Some(500.0), ..Solid::new(shape) });
    scene.world.probes.push(Probe::new("raft", Measure::Motion { solid: 0 }));
    scene.world.probes.push(Probe::new("level", Measure::Level { x: 0.1, z: 0.3 }));
    scene
}
