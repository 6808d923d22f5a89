//! The density pass, and every force except the pressure of the density solve.
//!
//! Reads the particles and their neighbour lists. Writes the densities and the predicted
//! velocities.

use crate::sim::error::Result;

use super::layout::{Coefficients, Density};
use super::neighbours::{Neighbourhood, Pass, Walls};
use super::viscosity;
use crate::compute::Buffer;
use crate::launch::{Float4, kernels};
use crate::sim::layout::ForceField;
use crate::sim::particles::Lent;

kernels! {
    FORCES in "sph/density.cl", "sph/pressure.cl", "sph/tension.cl";
    Density measure_density {
        around: (Neighbourhood), walls: (Walls), coefficients: Coefficients, force_fields: [ForceField],
        old_velocity: [Float4], velocity: [Float4], push: [Float4], noise: [Float4], densities: [Density],
    }
    Forces apply_first_pressure {
        around: (Neighbourhood), walls: (Walls), push: [Float4], noise: [Float4], velocity: [Float4],
    }
    Forces find_surface { around: (Neighbourhood), walls: (Walls), surface: [Float4] }
    Forces apply_tension { around: (Neighbourhood), surface: [Float4], velocity: [Float4] }
}

kernels! {
    VORTICITY in "sph/vorticity.cl";
    Forces measure_curl { around: (Neighbourhood), velocity: [Float4], curl: [Float4] }
    Forces confine_vorticity { around: (Neighbourhood), speed: f32, curl: [Float4], velocity: [Float4] }
}

/// The rate at which full smoothing damps weak noise, as a multiple of √(g / spacing).
const SETTLING: f64 = 1.0;
/// The strength of full vorticity confinement, as a multiple of √(g / spacing).
const CONFINEMENT: f64 = 2.0;

/// The density pass's results, which the next pass reads.
pub struct FirstGuess {
    velocity: Lent<Float4>,
    push: Lent<Float4>,
    noise: Lent<Float4>,
}

/// Measures density, applies the explicit forces, and guesses the pressure, all in one pass.
pub fn measure(pass: &Pass) -> Result<FirstGuess> {
    let Pass { step, particles, around, walls, densities } = *pass;
    let (environment, scratch) = (step.environment, &particles.scratch);
    let coefficients = Coefficients {
        settling_rate: (SETTLING * environment.strongest_acceleration().sqrt()) as f32,
        stiffness: (environment.scene.solver.stiffness / environment.units.pressure()) as f32,
        density_diffusion: environment.scene.solver.density_diffusion as f32,
        is_thin: viscosity::is_thin(environment, step.dt).into(),
    };
    let guess = FirstGuess {
        velocity: scratch.lend("new velocities")?,
        push: scratch.lend("pushes")?,
        noise: scratch.lend("noise")?,
    };
    pass.run(measure_density {
        around,
        walls,
        coefficients,
        force_fields: &environment.force_fields,
        old_velocity: &particles.fields.velocity,
        velocity: &guess.velocity,
        push: &guess.push,
        noise: &guess.noise,
        densities,
    })?;
    Ok(guess)
}

/// Applies the first guess of the pressure and the remaining forces. Returns the velocities that
/// the density solve starts from.
pub fn apply(pass: &Pass, guess: FirstGuess) -> Result<Lent<Float4>> {
    let (Pass { step, around, walls, .. }, FirstGuess { velocity, push, noise }) = (*pass, guess);
    pass.run(apply_first_pressure {
        around,
        walls,
        push: &push,
        noise: &noise,
        velocity: &velocity,
    })?;
    drop((push, noise));
    if step.environment.strongest_tension() > 0.0 {
        let surface = &*pass.particles.scratch.lend("surface normals")?;
        pass.run(find_surface { around, walls, surface })?;
        pass.run(apply_tension { around, surface, velocity: &velocity })?;
    }
    if step.environment.scene.solver.vorticity > 0.0 {
        restore_vorticity(pass, &velocity)?;
    }
    if viscosity::is_thin(step.environment, step.dt) {
        Ok(velocity)
    } else {
        viscosity::solve(pass, velocity)
    }
}

fn restore_vorticity(pass: &Pass, velocity: &Buffer<Float4>) -> Result<()> {
    let (Pass { particles, around, .. }, environment) = (*pass, pass.step.environment);
    let strength = environment.scene.solver.vorticity * CONFINEMENT;
    let speed = (strength * environment.strongest_acceleration().sqrt()) as f32;
    let curl = &*particles.scratch.lend("curls")?;
    pass.run(measure_curl { around, velocity: &particles.fields.velocity, curl })?;
    pass.run(confine_vorticity { around, speed, curl, velocity })
}
