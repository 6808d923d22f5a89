//! The public way to draw: from a simulation to pixels, on one thread and with no window.

use std::fmt;
use std::sync::Arc;

use super::canvas::Canvas;
use super::error::{Error, Result};
use super::gl::Gl;
use super::preparer::{Picture, Preparer};
use super::program::PictureKernels;
use super::renderer::Effort;
use super::world::View;
use crate::interop::Interop;
use crate::sim::Simulation;

/// Draws a simulation with its scene's own look and camera, and reads the pixels back.
///
/// It keeps the foam and the wet surfaces from one picture to the next, so use one for each simulation.
///
/// Its GL context must be current whenever it is used or dropped. It expects OpenGL's default state,
/// with no culling, masks or pixel buffers, and doesn't restore the bindings, viewport, blending or
/// depth test that it sets.
pub struct Offscreen<'a> {
    pub(crate) canvas: Canvas<'a>,
    interop: &'a Interop,
    /// It is built for the first picture of a simulation.
    preparer: Option<Preparer>,
    /// The simulated time of the last picture.
    time: f64,
    samples: u32,
}

impl<'a> Offscreen<'a> {
    /// Builds the shaders. `gl` must hold the functions of the context that `interop` was negotiated with.
    pub fn new(gl: &Arc<glow::Context>, interop: &'a Interop) -> Result<Self> {
        interop.gl.calls()?;
        let canvas = Canvas::new(&Gl::new(gl), interop).map_err(Error::of)?;
        Ok(Self { canvas, interop, preparer: None, time: 0.0, samples: 32 })
    }

    /// Sets the samples for each pixel of a ray-traced picture, which are 32 at first. The scene's
    /// `look.renderer` decides whether a picture is traced.
    pub fn set_samples(&mut self, samples: u32) -> Result<()> {
        if samples == 0 {
            return Err(Error::BadCall("a pixel needs at least one sample".into()));
        }
        self.samples = samples;
        Ok(())
    }

    /// Draws the simulation's present moment, at a width and a height in pixels. Returns three bytes
    /// of sRGB for each pixel, row by row from the top.
    ///
    /// The simulation must run in the [context](Interop::context) of the `Interop`. Drawing changes
    /// none of its results. The first call builds kernels, which can take some seconds.
    pub fn draw(&mut self, simulation: &mut Simulation, size: [u32; 2]) -> Result<Vec<u8>> {
        self.draw_on_canvas(simulation, size)?;
        Ok(self.canvas.read(size).map_err(Error::of)?.into_raw())
    }

    /// As [`draw`](Self::draw), with a fourth byte for each pixel: its alpha, by which the colours are
    /// not multiplied. The scene's `look.transparent` and its solids' `holdout` make pixels transparent.
    pub fn draw_rgba(&mut self, simulation: &mut Simulation, size: [u32; 2]) -> Result<Vec<u8>> {
        self.draw_on_canvas(simulation, size)?;
        Ok(self.canvas.read_with_alpha(size).map_err(Error::of)?.into_rgba8().into_raw())
    }

    fn draw_on_canvas(&mut self, simulation: &mut Simulation, size: [u32; 2]) -> Result<()> {
        if size.contains(&0) {
            return Err(Error::BadCall(format!("a picture can't be {}x{}", size[0], size[1])));
        }
        self.interop.gl.calls()?;
        let picture = self.prepare(simulation)?;
        self.draw_picture(picture, size, false).map(drop).map_err(Error::of)
    }

    /// Moves the foam on to the simulation's present moment, and draws nothing.
    ///
    /// Foam builds up from one frame to the next. For a single picture, call this in place of
    /// [`draw`](Self::draw) for the frames that lead up to it, about 60 times a simulated second.
    pub fn skip(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.prepare(simulation).map(drop)
    }

    fn prepare(&mut self, simulation: &mut Simulation) -> Result<Picture> {
        let (context, time) = (self.interop.context(), simulation.time());
        if simulation.context().as_raw() != context.as_raw() {
            return Err(Error::BadCall(
                "the simulation doesn't run in the OpenCL context of the Interop".into(),
            ));
        }
        let new = || Preparer::new(context, PictureKernels::build(context, None)?);
        let preparer = self.preparer.take().map_or_else(new, Ok).map_err(Error::of)?;
        let preparer = self.preparer.insert(preparer);
        if time < std::mem::replace(&mut self.time, time) {
            preparer.reset();
        }
        let scene = simulation.scene().at(time);
        preparer.picture_of(simulation, scene, time).map_err(Error::of)
    }

    /// Draws a picture that is already prepared, and leaves it on the canvas to be read. Returns its view.
    pub(crate) fn draw_picture(
        &mut self,
        picture: Picture,
        size: [u32; 2],
        is_linear: bool,
    ) -> anyhow::Result<View> {
        let view = View::new(&picture.frame.scene, size);
        let effort = if is_linear { Effort::Light } else { Effort::Samples };
        self.canvas.present(picture)?;
        self.canvas.draw(view, effort(self.samples)).map(|()| view)
    }
}

impl fmt::Debug for Offscreen<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = formatter.debug_struct("Offscreen");
        shown.field("time", &self.time).field("samples", &self.samples).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
