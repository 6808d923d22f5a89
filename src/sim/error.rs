//! Why a simulation can't start or go on.

use crate::{compute, scene};

/// The result of starting, stepping, changing or reading a simulation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a simulation can't start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene has a mistake.
    #[error(transparent)]
    Scene(#[from] scene::Error),
    /// The scene has something that its method can't simulate.
    #[error("{what} needs FLIP, and solver.method is {}", method.name())]
    #[non_exhaustive]
    Unsupported {
        /// The feature, by its key.
        what: String,
        /// The scene's method.
        method: scene::Method,
    },
    /// The scene has fluids, and the spacing is so coarse that no particle fits in them.
    #[error(
        "the scene has no fluid: at a spacing of {spacing:.3} m no particle fits in its shapes, \
         inside the tank and outside the solids"
    )]
    #[non_exhaustive]
    NoFluid {
        /// In metres.
        spacing: f64,
    },
    /// The scene doesn't fit in the device's memory, or in another limit. The message says what would.
    #[error("{0}")]
    TooLarge(String),
    /// A change would leave the tank too small for the liquid that it holds.
    #[error(
        "a tank of that size has room for {:.0} % of the liquid. Make it larger, or start the scene again",
        percent.floor()
    )]
    #[non_exhaustive]
    TankTooSmall {
        /// How much of the liquid would fit.
        percent: f64,
    },
    /// The solver blew up. The simulation stays at its last step, which is not to be trusted.
    #[error("the simulation became unstable at {time:.3} s: {cause}")]
    #[non_exhaustive]
    Unstable {
        /// The simulated time, in seconds.
        time: f64,
        /// The likely cause, and what to change.
        cause: String,
    },
    /// A saved state is damaged, or doesn't belong to its scene.
    #[error("{0}")]
    BadState(String),
    /// A call had an argument that makes no sense, or came at the wrong time.
    #[error("{0}")]
    BadCall(String),
    /// OpenCL failed, or a kernel didn't build.
    #[error(transparent)]
    Device(#[from] compute::Error),
}

/// Refuses a saved state unless it is sound. A state comes from a file, and the kernels trust it.
macro_rules! ensure_sound {
    ($is_sound:expr, $($cause:tt)+) => {
        if let false = $is_sound {
            return Err($crate::sim::error::Error::BadState(format!($($cause)+)));
        }
    };
}
pub(super) use ensure_sound;
