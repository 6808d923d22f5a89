//! Choosing between explicit and implicit viscosity, and the sweeps of the implicit solve.
//!
//! The solve reads the neighbour lists and the velocities, and returns the new velocities. It uses
//! Jacobi sweeps with Chebyshev acceleration.

use crate::sim::error::Result;

use super::neighbours::{Neighbourhood, Pass, Walls};
use crate::launch::{Float4, kernels};
use crate::sim::environment::Environment;
use crate::sim::particles::Lent;

kernels! {
    VISCOSITY in "sph/viscosity.cl";
    Forces relax_viscosity {
        around: (Neighbourhood), walls: (Walls), extrapolation: f32, is_last: u32, start: [Float4],
        current: [Float4], earlier: [Float4], next: [Float4],
    }
}

/// The number of sweeps grows as the square root of the stiffness, so above this a shorter step is
/// as cheap.
pub const MAX_STIFFNESS: f64 = 400.0;
/// Below this stiffness, an explicit step is accurate as well as stable.
const EXPLICIT_LIMIT: f64 = 0.25;
/// The diagonal of the particles' Laplacian, with a margin for disorder.
const LAPLACIAN_DIAGONAL: f64 = 5.0;
/// The fraction of the initial error that the solve may leave.
const TOLERANCE: f64 = 0.005;
const MAX_SWEEPS: f64 = 200.0;

/// The stiffness of the viscous term: how strongly a particle's velocity is coupled to its
/// neighbours' over a step.
pub fn stiffness(environment: &Environment, dt: f64) -> f64 {
    let kinematic = environment.materials.most(|material| material.viscosity / material.density);
    LAPLACIAN_DIAGONAL * kinematic * dt / environment.units.length.powi(2)
}

/// Whether the density pass can apply viscosity explicitly. That code handles only one liquid, and
/// no bodies.
pub fn is_thin(environment: &Environment, dt: f64) -> bool {
    let features = environment.features;
    !features.mixture && !features.bodies && stiffness(environment, dt) < EXPLICIT_LIMIT
}

/// The bound on the spectrum gives the number of sweeps beforehand, so nothing is read back.
pub fn solve(pass: &Pass, start: Lent<Float4>) -> Result<Lent<Float4>> {
    let Pass { step, particles, around, walls, .. } = *pass;
    let stiffness = stiffness(step.environment, step.dt);
    let radius = stiffness / (1.0 + stiffness);
    let sweeps =
        (TOLERANCE.recip().acosh() / radius.recip().acosh()).ceil().clamp(1.0, MAX_SWEEPS) as usize;

    let odd = particles.scratch.lend("velocities of odd sweeps")?;
    let even = particles.scratch.lend("velocities of even sweeps")?;
    let iterate = |sweep: usize| match sweep {
        0 => &start,
        _ if sweep % 2 == 1 => &odd,
        _ => &even,
    };
    let mut extrapolation = 1.0;
    for sweep in 0..sweeps {
        extrapolation = match sweep {
            0 => 1.0,
            1 => 1.0 / (1.0 - radius * radius / 2.0),
            _ => 1.0 / (1.0 - radius * radius * extrapolation / 4.0),
        };
        pass.run(relax_viscosity {
            around,
            walls,
            extrapolation: extrapolation as f32,
            is_last: (sweep + 1 == sweeps).into(),
            start: &start,
            current: iterate(sweep),
            earlier: iterate(sweep.saturating_sub(1)),
            next: iterate(sweep + 1),
        })?;
    }
    Ok(if sweeps % 2 == 1 { odd } else { even })
}
