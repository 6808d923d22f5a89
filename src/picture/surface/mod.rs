//! One surface for the liquid, from any solver's particles, and the solids that it meets. The
//! tracer and the mesher use it, and it needs no OpenGL. Its kernels are in `kernels/picture/surface`.

mod bodies;
mod field;
pub mod layout;
mod meshes;
mod tree;

pub use bodies::{Bodies, BodyArguments};
pub use field::{Particles, SURFACE, Surface};
