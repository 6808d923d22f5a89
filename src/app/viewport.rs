//! The GL thread's half of a frame: it takes pictures over from OpenCL, and draws them.

use std::path::Path;

use anyhow::{Context, Result};
use image::RgbImage;
use nalgebra::Vector2;

use crate::interop::Interop;
use crate::present::{Handover, Picture};
use crate::render::{Frame, Gl, Legend, Pick, Renderer, View};
use crate::scene::Style;

pub struct Viewport<'a> {
    renderer: Renderer,
    handover: Handover<'a>,
    frame: Option<Frame>,
    /// The view in which the frame has been drawn, if it has.
    drawn: Option<View>,
}

impl<'a> Viewport<'a> {
    pub fn new(gl: &Gl, interop: &'a Interop) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(gl)?,
            handover: Handover::new(interop)?,
            frame: None,
            drawn: None,
        })
    }

    pub fn present(&mut self, picture: Picture) -> Result<()> {
        (self.frame, self.drawn) = (None, None);
        self.handover.present(&picture)?;
        self.frame = Some(picture.frame);
        Ok(())
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_ref()
    }

    pub fn reload_shaders(&mut self, folder: &Path) -> Result<()> {
        self.drawn = None;
        self.renderer.reload(folder)
    }

    fn draw(&mut self, view: View) -> Result<()> {
        if let Some(frame) = self.frame.as_ref().filter(|_| self.drawn != Some(view)) {
            self.renderer.draw(frame, self.handover.buffers(), &view)?;
            self.drawn = Some(view);
        }
        Ok(())
    }

    /// Fills the window. It draws only if the frame or the view has changed.
    pub fn show(&mut self, view: View) -> Result<()> {
        self.draw(view)?;
        self.renderer.show(view.size);
        Ok(())
    }

    pub fn capture(&mut self, view: View) -> Result<RgbImage> {
        self.frame.as_ref().context("there is no picture yet")?;
        self.draw(view.plain())?;
        self.renderer.capture(view.size)
    }

    /// A saved picture has no legend, so this says what its colours stand for.
    pub fn log_color_scale(&self) {
        let scene = self.frame.as_ref().map(|frame| &*frame.scene);
        let legend = scene.filter(|scene| scene.look.style != Style::Material).and_then(Legend::of);
        if let Some(Legend { title, range: [low, high], .. }) = legend {
            tracing::info!("{title}: the colours run from {} to {}", low as f32, high as f32);
        }
    }

    /// What a view shows at a pixel.
    pub fn pick(&mut self, view: View, pixel: Vector2<f64>) -> Option<Pick> {
        self.draw(view).ok()?;
        self.renderer.pick(self.frame.as_ref()?, &view, pixel)
    }
}
