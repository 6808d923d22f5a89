//! The ray tracer. Its kernels run on the GL thread's queue, and write into a shared texture and a
//! shared vertex buffer. OpenGL only draws the spray over the result.

mod accumulator;
mod bands;
mod composite;
mod layout;
mod params;
mod passes;
mod program;
mod quality;
mod renderer;
mod sky;
mod spray;
mod sunlight;
#[cfg(test)]
mod tests;
mod tracer;
mod world;

pub use composite::Shaders;
pub use program::TracerProgram;
pub use renderer::Traced;
