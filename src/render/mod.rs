//! Cameras and OpenGL passes. It knows buffers and the scene, not the solver.

mod camera;
mod colors;
mod drawables;
mod frame;
mod gl;
mod meshes;
mod passes;
mod quality;
mod rigging;
mod shaders;
mod uniforms;
mod view;

use std::path::Path;

use anyhow::{Result, ensure};
use image::RgbImage;
use nalgebra::{Point3, Vector2};

pub use camera::{Orbit, corners};
pub use colors::Legend;
pub use frame::{Frame, FrameBuffers};
pub use gl::Gl;
pub use quality::is_software;
pub use view::{Part, View};

use crate::scene::Vec3;
use drawables::{Drawable, Models};
use gl::{Buffer, Draw, Format, Target, Texture};
use passes::{Passes, Targets};
use quality::QualitySettings;
use shaders::Shaders;
use uniforms::Uniforms;

/// The colour of a window that has no picture yet.
pub const BLANK: [f32; 3] = [0.09, 0.11, 0.14];

/// What lies under a pixel.
pub struct Pick {
    /// In the world's frame.
    pub point: Vec3,
    /// The nearest solid or nozzle there, even if liquid covers it.
    pub part: Option<Part>,
}

pub struct Renderer {
    gl: Gl,
    name: String,
    shaders: Shaders,
    models: Models,
    uniforms: Buffer,
    sky: Target,
    volume: Texture,
    targets: Option<Targets>,
    /// The depth that the last picture stored as one.
    far: f64,
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self> {
        let renderer = Self {
            gl: gl.clone(),
            name: gl.renderer(),
            shaders: Shaders::build(gl, None)?,
            models: Models::new(gl)?,
            uniforms: Buffer::new(gl, &[0; size_of::<Uniforms>()])?,
            sky: Target::new(gl, [512; 2], &[Format::Halves])?,
            volume: Texture::volume(gl, [1; 3])?,
            targets: None,
            far: 1.0,
        };
        renderer.paint_sky();
        Ok(renderer)
    }

    /// Takes shaders from a folder. If one fails, the old ones all stay.
    pub fn reload(&mut self, folder: &Path) -> Result<()> {
        self.shaders = Shaders::build(&self.gl, Some(folder))?;
        self.paint_sky();
        Ok(())
    }

    fn paint_sky(&self) {
        self.uniforms.set_as_frame_block(&[0; size_of::<Uniforms>()]);
        self.sky.bind();
        self.shaders.sky.draw(Draw { parameters: [self.sky.size[0] as f32; 4], ..Draw::default() });
    }

    /// Draws a picture, and keeps it for [`Self::show`] and [`Self::capture`].
    pub fn draw(&mut self, frame: &Frame, buffers: FrameBuffers, view: &View) -> Result<()> {
        let (gl, longest) = (&self.gl, self.gl.largest_texture());
        let [width, height] = view.size;
        ensure!(
            width.max(height) <= longest,
            "{width}x{height} is too large: {} draws at most {longest} pixels a side",
            self.name
        );
        let settings = QualitySettings::of(frame.scene.look.quality, &self.name);
        let targets = match self.targets.take().filter(|old| old.suits(&settings, view.size)) {
            Some(targets) => targets,
            None => Targets::new(gl, settings, view.size)?,
        };
        let targets = self.targets.insert(targets);

        if self.volume.size != frame.cells {
            self.volume = Texture::volume(gl, frame.cells)?;
        }
        self.volume.unpack(buffers.texels);
        let drawables = Drawable::all(frame, view);
        self.models.update(gl, &drawables)?;
        let solids: Vec<_> = drawables
            .iter()
            .filter(|drawable| !drawable.is_glass)
            .flat_map(Drawable::corners)
            .collect();
        let uniforms = Uniforms::new(frame, view, &settings, targets.samples(), &solids);
        self.uniforms.set_as_frame_block(bytemuck::bytes_of(&uniforms));
        self.far = uniforms.far.into();

        gl::Slot::Volume.bind(gl, &self.volume);
        gl::Slot::SkyMap.bind(gl, &self.sky.textures[0]);
        let (shaders, models) = (&self.shaders, &self.models);
        Passes {
            gl,
            shaders,
            targets,
            models,
            drawables: &drawables,
            frame,
            buffers,
            view,
            uniforms: &uniforms,
        }
        .run()
    }

    /// Puts the last picture in the window.
    pub fn show(&self, size: [u32; 2]) {
        match &self.targets {
            Some(targets) => targets.finished.blit(None, size),
            None => self.gl.clear_window(BLANK),
        }
    }

    /// Reads the last picture back, at a size.
    pub fn capture(&self, size: [u32; 2]) -> Result<RgbImage> {
        let Some(targets) = &self.targets else { anyhow::bail!("nothing has been drawn yet") };
        let copy = Target::new(&self.gl, size, &[Format::Bytes])?;
        targets.finished.blit(Some(&copy), size);
        let bytes = copy.read_colors();
        let mut image = RgbImage::new(size[0], size[1]);
        for (row, from) in image.rows_mut().rev().zip(bytes.chunks_exact(4 * size[0] as usize)) {
            row.zip(from.chunks_exact(4)).for_each(|(to, from)| to.0 = [from[0], from[1], from[2]]);
        }
        Ok(image)
    }

    /// What the last picture, which was of this frame and view, shows at a pixel.
    pub fn pick(&self, frame: &Frame, view: &View, pixel: Vector2<f64>) -> Option<Pick> {
        let size = Vector2::from(view.size.map(f64::from));
        let (liquid, solid) = self.targets.as_ref()?.depths_at(pixel.component_div(&size));
        let point = |depth: f32| {
            (depth < 1.0).then(|| view.orbit.eye() + view.ray(pixel) * f64::from(depth) * self.far)
        };
        let part = point(solid).and_then(|point| {
            let point = frame.tank.inverse_transform_point(&Point3::from(point));
            let drawables =
                Drawable::all(frame, view).into_iter().filter(|drawable| !drawable.is_glass);
            let gaps = drawables.map(|drawable| {
                (
                    drawable
                        .geometry
                        .distance(drawable.pose.inverse_transform_point(&point).coords)
                        .abs(),
                    drawable.part,
                )
            });
            let (gap, part) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
            part.filter(|_| gap < 0.01 * frame.scene.tank.size.norm())
        });
        Some(Pick { point: point(if part.is_some() { solid } else { liquid.min(solid) })?, part })
    }
}
