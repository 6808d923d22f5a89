//! One surface for the liquid, from any solver's particles, and the solids that it meets. It needs
//! no OpenGL. Its kernels are in `kernels/surface`.

mod bodies;
mod field;
pub mod layout;
mod tree;

pub use bodies::{Bodies, BodyArguments};
pub use field::{Liquid, SURFACE, Surface};
