//! The trait that both renderers implement, what they are given, and what they give back.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use image::{Rgba32FImage, RgbaImage};
use nalgebra::Vector2;

use super::gl::{Format, Gl, Target};
use super::hardware::Hardware;
use super::prepare::Contents;
use super::world::{Pick, Tier, World};
use crate::interop::Interop;
use crate::launch::Kernels;

/// A way to draw a [`World`] into an OpenGL target. It lives on the GL thread.
///
/// The provided methods suit a renderer that finishes a picture in one call.
pub trait Renderer {
    /// Drops what was worked out for the last frame, because the frame or the shaders have changed.
    fn invalidate(&mut self);

    /// Frees the last image, because the other renderer has drawn a newer one.
    fn discard_image(&mut self);

    /// Enqueues the work that doesn't depend on the camera, so that the device is busy while the
    /// host handles input.
    fn begin(&mut self, _job: Job) -> Result<()> {
        Ok(())
    }

    /// Enqueues one round of samples for [`Effort::Accumulated`], and leaves the image as it is.
    fn accumulate(&mut self, _job: Job) -> Result<()> {
        Ok(())
    }

    /// The share of a refined picture's samples that it has of this job, from 0 to 1.
    fn progress(&self, _job: Job) -> f64 {
        1.0
    }

    /// Draws the image. Returns `false` if that was up to date, and has been left as it was.
    fn draw(&mut self, job: Job, effort: Effort) -> Result<bool>;

    /// The last image that it drew, to show or to read back.
    fn image(&self) -> Option<Image<'_>>;

    /// What lies under a pixel, counted from the top left.
    fn pick(&mut self, job: Job, pixel: Vector2<f64>) -> Result<Option<Pick>>;
}

/// What to draw, and the devices to draw it with.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub gl: &'a Gl,
    pub interop: &'a Interop,
    pub hardware: &'a Hardware,
    pub world: &'a World,
    pub contents: &'a Contents,
    /// The kernels that fill vertex buffers from the contents.
    pub kernels: &'a Mutex<Kernels>,
}

impl Job<'_> {
    pub fn tier(&self) -> Tier {
        self.world.view.tier.unwrap_or(self.hardware.tier)
    }
}

/// How much work goes into a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// One round of samples, as in a window while the liquid moves.
    Live,
    /// One more round on top of the earlier ones, until the picture is refined.
    Progressive,
    /// All the rounds that `Progressive` would add up.
    Refined,
    /// The rounds that [`Renderer::accumulate`] has enqueued.
    Accumulated,
    /// So many samples a pixel, at full size, through the look's shutter and aperture.
    Samples(u32),
    /// As `Samples`, without tone mapping, for [`Image::read_light`].
    Light(u32),
}

/// A finished picture in OpenGL. It may be smaller than its view, and is then stretched.
pub struct Image<'a> {
    pub target: &'a Target,
    /// Whether it holds linear light, and not sRGB.
    pub is_linear: bool,
}

impl Image<'_> {
    /// Reads it back as premultiplied sRGB.
    pub fn read(&self, gl: &Gl, size: [u32; 2]) -> Result<RgbaImage> {
        let colors = self.stretched(gl, size, Format::Bytes)?.read_colors();
        RgbaImage::from_raw(size[0], size[1], colors).context("the picture is incomplete")
    }

    /// Reads a linear image back, as premultiplied light.
    pub fn read_light(&self, gl: &Gl, size: [u32; 2]) -> Result<Rgba32FImage> {
        ensure!(self.is_linear, "the picture has been tone mapped");
        let light = self.stretched(gl, size, Format::Halves)?.read_colors();
        Rgba32FImage::from_raw(size[0], size[1], light).context("the picture is incomplete")
    }

    fn stretched(&self, gl: &Gl, size: [u32; 2], format: Format) -> Result<Target> {
        let copy = Target::new(gl, size, &[format])?;
        self.target.blit(Some(&copy), size, 0);
        Ok(copy)
    }
}
