//! The raster renderer's state from frame to frame, and its side of [`Renderer`].

use anyhow::Result;
use nalgebra::{Point3, Vector2};

use super::handover::Handover;
use super::models::Models;
use super::passes::{Passes, Targets};
use super::quality::QualitySettings;
use super::shaders::Shaders;
use super::uniforms;
use crate::interop::Interop;
use crate::picture::gl::{Buffer, Draw, Format, Gl, Slot, Target, Texture, Uniforms};
use crate::picture::renderer::{Effort, Image, Job, Renderer};
use crate::picture::world::{Part, Pick, View, World};
use crate::scene::{Quality, Vec3};

pub struct Raster {
    shaders: Shaders,
    handover: Handover,
    /// Whether the shared buffers hold the present frame.
    is_handed_over: bool,
    models: Models,
    uniforms: Buffer,
    sky: Target,
    volume: Texture,
    targets: Option<Targets>,
    /// The view that the targets show the present frame in, and whether that was drawn for saving.
    drawn: Option<(View, bool)>,
    /// The depth that the targets store as one.
    far: f64,
}

impl Raster {
    pub fn new(gl: &Gl, interop: &Interop) -> Result<Self> {
        let raster = Self {
            shaders: Shaders::build(gl, None)?,
            handover: Handover::new(interop)?,
            is_handed_over: false,
            models: Models::new(gl)?,
            uniforms: Buffer::new(gl, &[0; size_of::<Uniforms>()])?,
            sky: Target::new(gl, [512; 2], &[Format::Halves])?,
            volume: Texture::volume(gl, [1; 3])?,
            targets: None,
            drawn: None,
            far: 1.0,
        };
        raster.paint_sky();
        Ok(raster)
    }

    pub fn set_shaders(&mut self, shaders: Shaders) {
        self.shaders = shaders;
        self.paint_sky();
    }

    fn paint_sky(&self) {
        self.uniforms.set_as_frame_block(&[0; size_of::<Uniforms>()]);
        self.sky.bind();
        self.shaders.sky.draw(Draw { parameters: [self.sky.size[0] as f32; 4], ..Draw::default() });
    }

    fn run_passes(&mut self, Job { gl, world, .. }: Job, settings: QualitySettings) -> Result<()> {
        let (size, buffers) = (world.view.size, self.handover.buffers());
        let targets = match self.targets.take().filter(|old| old.suits(&settings, size)) {
            Some(targets) => targets,
            None => Targets::new(gl, settings, size)?,
        };
        let targets = self.targets.insert(targets);

        if self.volume.size != world.frame.cells {
            self.volume = Texture::volume(gl, world.frame.cells)?;
        }
        self.volume.unpack(buffers.texels);
        self.models.update(gl, &world.drawables, settings.most_triangles)?;
        let uniforms = &uniforms::of(world, &settings, targets.samples());
        self.uniforms.set_as_frame_block(bytemuck::bytes_of(uniforms));
        self.far = uniforms.far.into();

        Slot::Volume.bind(gl, &self.volume);
        Slot::SkyMap.bind(gl, &self.sky.textures[0]);
        let (shaders, models) = (&self.shaders, &self.models);
        Passes { gl, shaders, targets, models, world, buffers, uniforms }.run()
    }
}

impl Renderer for Raster {
    fn invalidate(&mut self) {
        (self.drawn, self.is_handed_over) = (None, false);
    }

    fn discard_image(&mut self) {
        (self.drawn, self.targets) = (None, None);
    }

    fn draw(&mut self, job: Job, effort: Effort) -> Result<bool> {
        let (view, quality) = (job.world.view, job.world.frame.scene.presentation.look.quality);
        // A saved picture doesn't have to be quick, so automatic quality gives it more.
        let is_for_saving =
            quality == Quality::Auto && !matches!(effort, Effort::Live | Effort::Progressive);
        if self.drawn == Some((view, is_for_saving)) {
            return Ok(false);
        }
        job.hardware.check_size(view.size)?;
        if !self.is_handed_over {
            self.handover.fill(job)?;
            self.is_handed_over = true;
        }
        let settings = QualitySettings::of(quality, job.tier()).reduced(view.resolution);
        self.drawn = None;
        self.run_passes(job, if is_for_saving { settings.for_saving() } else { settings })?;
        self.drawn = Some((view, is_for_saving));
        Ok(true)
    }

    fn image(&self) -> Option<Image<'_>> {
        self.targets.as_ref().map(|targets| Image { target: &targets.finished, is_linear: false })
    }

    /// Reads the depth buffers, so the job's world must be the one that was last drawn.
    fn pick(&mut self, Job { world, .. }: Job, pixel: Vector2<f64>) -> Result<Option<Pick>> {
        let Some(targets) = &self.targets else { return Ok(None) };
        let size = Vector2::from(world.view.size.map(f64::from));
        let (liquid, solid) = targets.depths_at(pixel.component_div(&size));
        let point = |depth: f32| {
            (depth < 1.0).then(|| world.view.point(pixel, f64::from(depth) * self.far))
        };
        let part = point(solid).and_then(|point| part_at(world, point));
        Ok(Pick::of(point(liquid).filter(|_| liquid < solid), point(solid), part))
    }
}

/// The part whose surface a point of the world lies on. A depth buffer doesn't say what it shows.
fn part_at(world: &World, point: Vec3) -> Option<Part> {
    let point = world.tank.pose.inverse_transform_point(&Point3::from(point));
    let gaps = world.drawables.iter().filter(|drawable| !drawable.is_glass).map(|drawable| {
        let local = drawable.pose.inverse_transform_point(&point).coords;
        (drawable.geometry.distance(local).abs(), drawable.part)
    });
    let (gap, part) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
    part.filter(|_| gap < 0.01 * world.tank.diagonal)
}
