//! Cameras and OpenGL passes. It knows buffers and the scene, not the solver.

pub mod appearance;
mod camera;
mod colors;
mod darkroom;
mod drawables;
mod frame;
mod gl;
mod labels;
mod meshes;
mod passes;
mod quality;
mod rigging;
mod shaders;
mod uniforms;
mod view;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{Rgb32FImage, RgbImage};
use nalgebra::{Point3, Vector2};

pub use camera::{Orbit, corners};
pub use colors::Legend;
pub use drawables::{Drawable, Role};
pub use frame::{Frame, FrameBuffers, Poses, Traced};
pub use gl::Gl;
pub use labels::add as add_labels;
pub use meshes::{shade, triangulate};
pub use quality::{TraceSettings, is_software};
pub use view::{Part, View};

use crate::scene::{Quality, Vec3, linear};
use darkroom::Darkroom;
use drawables::Models;
use gl::{Blend, Buffer, Draw, Format, Target, Texture, Vertices};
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
    /// Where liquid is seen there, if any is.
    pub liquid: Option<Vec3>,
}

pub struct Renderer {
    gl: Gl,
    name: String,
    shaders: Shaders,
    models: Models,
    uniforms: Buffer,
    sky: Target,
    volume: Texture,
    /// Only one of these two is kept: that which drew the last picture.
    targets: Option<Targets>,
    darkroom: Option<Darkroom>,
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
            darkroom: None,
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

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        let longest = self.gl.largest_texture();
        ensure!(
            width.max(height) <= longest,
            "{width}x{height} is too large: {} draws at most {longest} pixels a side",
            self.name
        );
        Ok(())
    }

    /// Finishes a traced picture, and keeps it for [`Self::show`] and [`Self::capture`].
    pub fn develop(&mut self, frame: &Frame, traced: &Traced, view: &View) -> Result<()> {
        self.targets = None;
        let darkroom = Darkroom::fit(self.darkroom.take(), &self.gl, traced)?;
        let settings = QualitySettings::of(Quality::High, &self.name);
        let mut uniforms = Uniforms::new(frame, view, &settings, traced.size, &[]);
        uniforms.far = frame.far(view) as f32;
        self.uniforms.set_as_frame_block(bytemuck::bytes_of(&uniforms));
        self.darkroom.insert(darkroom).finish(&self.gl, &self.shaders, traced, frame.diffuse_slots);
        Ok(())
    }

    /// Draws a picture in screen space, and keeps it likewise.
    pub fn draw(&mut self, frame: &Frame, buffers: FrameBuffers, view: &View) -> Result<()> {
        self.check_size(view.size)?;
        self.darkroom = None;
        let gl = &self.gl;
        let settings = QualitySettings::of(frame.scene.presentation.look.quality, &self.name)
            .reduced(view.resolution);
        let settings = if view.is_unhurried { settings.unhurried() } else { settings };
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
        self.models.update(gl, &drawables, settings.most_triangles)?;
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

    fn finished(&self) -> Option<&Target> {
        let traced = self.darkroom.as_ref().map(|darkroom| &darkroom.finished);
        traced.or(self.targets.as_ref().map(|targets| &targets.finished))
    }

    /// Over the last picture.
    pub fn draw_arrows(&self, buffer: glow::Buffer, count: usize) {
        let Some(finished) = self.finished() else { return };
        finished.bind();
        let [width, height] = finished.size.map(|side| side as f32);
        self.shaders.arrows.draw(Draw {
            vertices: Vertices::quads(count).read_from(buffer, 2),
            blend: Blend::Over,
            parameters: [width, height, 0.0, 0.0],
            ..Draw::default()
        });
    }

    /// Puts the last picture in the window.
    pub fn show(&self, size: [u32; 2]) {
        match self.finished() {
            Some(finished) => finished.blit(None, size),
            None => self.gl.clear_window(BLANK),
        }
    }

    /// Reads the last picture back, at a size.
    pub fn capture(&self, size: [u32; 2]) -> Result<RgbImage> {
        let copy = Target::new(&self.gl, size, &[Format::Bytes])?;
        self.finished().context("nothing has been drawn yet")?.blit(Some(&copy), size);
        RgbImage::from_raw(size[0], size[1], copy.read_colors())
            .context("the picture is incomplete")
    }

    /// The same as linear light. Only a traced picture has any that is brighter than white.
    pub fn capture_light(&self, size: [u32; 2]) -> Result<Rgb32FImage> {
        let light = match self.darkroom.as_ref().filter(|it| it.is_linear) {
            Some(darkroom) => {
                let copy = Target::new(&self.gl, size, &[Format::Halves])?;
                darkroom.finished.blit(Some(&copy), size);
                copy.read_colors()
            }
            None => self.capture(size)?.iter().map(|&it| linear(f32::from(it) / 255.0)).collect(),
        };
        Rgb32FImage::from_raw(size[0], size[1], light).context("the picture is incomplete")
    }

    /// What the last picture, which was of this frame and view, shows at a pixel.
    pub fn pick(&self, frame: &Frame, view: &View, pixel: Vector2<f64>) -> Option<Pick> {
        let size = Vector2::from(view.size.map(f64::from));
        let (liquid, solid) = self.targets.as_ref()?.depths_at(pixel.component_div(&size));
        let point =
            |depth: f32| (depth < 1.0).then(|| view.point(pixel, f64::from(depth) * self.far));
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
            part.filter(|_| gap < 0.01 * frame.scene.world.tank.size.norm())
        });
        let (nearest, liquid) =
            (point(liquid.min(solid))?, point(liquid).filter(|_| liquid < solid));
        Some(Pick { point: part.and(point(solid)).unwrap_or(nearest), part, liquid })
    }
}
