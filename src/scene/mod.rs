//! What a user describes: plain data, parameters, checks and file formats. Nothing here needs a GPU.

mod model;
mod shape;

pub use model::*;
pub use shape::*;
