//! Drawing a simulation, with a GL context of yours. Nothing here needs a window.
//!
//! ```no_run
//! use millrace::interop::{Interop, Options};
//! use millrace::picture::Offscreen;
//! use millrace::scene::Scene;
//! use millrace::sim::Simulation;
//!
//! # fn draw(gl: &std::sync::Arc<glow::Context>) -> Result<(), Box<dyn std::error::Error>> {
//! // `gl` is of a desktop OpenGL 3.3 context that is current on this thread.
//! let interop = Interop::negotiate(&Options::default())?;
//! let mut simulation = Simulation::new(interop.context(), &Scene::load("dam-break")?)?;
//! let mut offscreen = Offscreen::new(gl, &interop)?;
//! for _ in 0..60 {
//!     simulation.advance(1.0 / 60.0)?;
//!     let rgb: Vec<u8> = offscreen.draw(&mut simulation, [1280, 720])?;
//! }
//! # Ok(()) }
//! ```
//!
//! The scene's `look` and `camera` keys decide what is drawn, and by which of the two renderers.

// A `Preparer` turns a snapshot into a `Picture`, on the solver's thread. On the GL thread a `Canvas`
// works out its `World`, and has one of two `Renderer`s draw it. `docs/frame.md` has the details.

mod canvas;
mod error;
mod gl;
mod hardware;
mod masks;
mod mesher;
mod offscreen;
mod overlay;
mod passes;
mod prepare;
mod preparer;
mod program;
mod raster;
mod renderer;
mod shot;
mod surface;
mod traced;
mod world;

pub use error::{Error, Result};
pub use offscreen::Offscreen;

pub(crate) use {
    canvas::Canvas,
    gl::{BLANK, Gl},
    hardware::Hardware,
    mesher::{Meshed, Mesher},
    passes::{Channels, Pass},
    prepare::Whitewater,
    preparer::{Picture, Preparer},
    program::PictureKernels,
    raster::Preview,
    renderer::Effort,
    shot::data::{Camera, Lamp, LampShape, Liquid, Matrix, Prop, Shot},
    shot::{Asset, Model},
    world::{Frame, Legend, Orbit, Part, Pick, Tier, View, corners, preload_panorama},
};

#[cfg(test)]
pub(crate) mod fixtures;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) use world::range_of;
