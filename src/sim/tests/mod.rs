//! The solver against theory and against plain references, on a real OpenCL device.

use super::*;
use crate::compute::{Context, Device};
use crate::scene::{Scene, Vec3};

fn context() -> Context {
    Context::new(&Device::choose(None).expect("the tests need an OpenCL driver")).unwrap()
}

fn start(scene: &str) -> Simulation {
    Simulation::new(&context(), &Scene::parse(scene).unwrap(), &Code::default()).unwrap()
}

impl Simulation {
    fn run_to(&mut self, time: f64) -> Vec<Particle> {
        while self.time() < time {
            self.step().unwrap();
        }
        self.particles(time).unwrap()
    }
}

impl Particle {
    fn place(&self) -> Vec3 {
        self.position.map(f64::from).into()
    }

    fn motion(&self) -> Vec3 {
        self.velocity.map(f64::from).into()
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    assert!(!values.is_empty(), "there is nothing to average");
    values.iter().sum::<f64>() / values.len() as f64
}

fn rms_speed(particles: &[Particle]) -> f64 {
    mean(particles.iter().map(|particle| particle.motion().norm_squared())).sqrt()
}
