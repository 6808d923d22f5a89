//! The picture in the window. It is a [`Canvas`] that is shown in the window's framebuffer, and that
//! goes on in screen space if tracing fails.

use anyhow::Result;

use crate::interop::Interop;
use crate::picture::{Canvas, Gl, View};

pub struct Viewport<'a> {
    pub canvas: Canvas<'a>,
    /// Why tracing failed, until the window takes it to show as a notice.
    pub problem: Option<anyhow::Error>,
    is_refining: bool,
}

impl<'a> Viewport<'a> {
    pub fn new(gl: &Gl, interop: &'a Interop) -> Result<Self> {
        Ok(Self { canvas: Canvas::new(gl, interop)?, problem: None, is_refining: false })
    }

    /// Has the device start on the picture, which [`Self::show`] finishes.
    pub fn begin(&mut self, view: View) {
        self.canvas.begin(view);
    }

    /// Fills the window. It draws only if the frame or the view has changed, or it is still refining.
    pub fn show(&mut self, view: View) -> Result<()> {
        self.is_refining = self.canvas.frame().is_some() && self.refine_or_fall_back(view)?;
        self.show_last(view)
    }

    fn refine_or_fall_back(&mut self, view: View) -> Result<bool> {
        match self.canvas.refine(view) {
            Err(error) if self.canvas.is_traced_now() => {
                self.problem = Some(error.context("the picture can't be traced"));
                self.canvas.give_up_tracing();
                // One more frame is asked for, in which the notice appears.
                self.canvas.refine(view).map(|_| true)
            }
            outcome => outcome,
        }
    }

    /// Fills the window with the last image, and draws no new one.
    pub fn show_last(&self, view: View) -> Result<()> {
        self.canvas.show(view)
    }

    /// Whether [`Self::show`] would improve on its last image.
    pub fn is_refining(&self) -> bool {
        self.is_refining
    }
}
