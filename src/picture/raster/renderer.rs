//! The raster renderer's state from frame to frame, and its side of [`Renderer`].

use std::path::Path;

use anyhow::Result;
use nalgebra::{Point3, Vector2};

use super::backdrop::Backdrop;
use super::handover::Handover;
use super::passes::{Passes, Targets};
use super::quality::QualitySettings;
use super::shaders::Shaders;
use super::solids::Solids;
use super::uniforms;
use crate::interop::Interop;
use crate::picture::gl::{Buffer, Format, Gl, Slot, Texture, Uniforms};
use crate::picture::renderer::{Effort, Image, Job, Renderer};
use crate::picture::world::layout::WATER_NODES;
use crate::picture::world::{Part, Pick, View, World};
use crate::scene::{Quality, Vec3};

/// All that is built from the shaders' files.
pub struct Programs {
    shaders: Shaders,
    backdrop: Backdrop,
    solids: Solids,
}

impl Programs {
    /// `folder` is a copy of `shaders/`, whose files replace the built-in ones.
    pub fn new(gl: &Gl, folder: Option<&Path>) -> Result<Self> {
        Ok(Self {
            shaders: Shaders::new(gl, folder)?,
            backdrop: Backdrop::new(gl, folder)?,
            solids: Solids::new(gl, folder)?,
        })
    }
}

pub struct Raster {
    pub programs: Programs,
    handover: Handover,
    /// Whether the shared buffers hold the present frame.
    is_handed_over: bool,
    uniforms: Buffer,
    volume: Texture,
    mixture: Texture,
    coats: Texture,
    targets: Option<Targets>,
    /// The view that the targets show the present frame in, and whether that was for saving, and linear.
    drawn: Option<(View, bool, bool)>,
    /// The depth that the targets store as one.
    far: f64,
}

impl Raster {
    pub fn new(gl: &Gl, interop: &Interop) -> Result<Self> {
        let programs = Programs::new(gl, None)?;
        // The slowest to build is wanted by nearly every scene, and now the kernels are building too.
        programs.shaders.liquid.built()?;
        Ok(Self {
            programs,
            handover: Handover::new(interop)?,
            is_handed_over: false,
            uniforms: Buffer::new(gl, &[0; size_of::<Uniforms>()])?,
            volume: Texture::volume(gl, Format::Bytes, [1; 3])?,
            mixture: Texture::volume(gl, Format::Halves, [1; 3])?,
            coats: Texture::volume(gl, Format::Halves, [1; 3])?,
            targets: None,
            drawn: None,
            far: 1.0,
        })
    }

    fn run_passes(
        &mut self,
        Job { gl, world, .. }: Job,
        settings: QualitySettings,
        is_linear: bool,
    ) -> Result<()> {
        let (size, buffers) = (world.view.size, self.handover.buffers());
        let targets = match self.targets.take().filter(|old| old.suits(&settings, size, is_linear))
        {
            Some(targets) => targets,
            None => Targets::new(gl, settings, size, is_linear)?,
        };
        let targets = self.targets.insert(targets);

        for (slot, texture, format, cells, buffer) in [
            (
                Slot::Volume,
                &mut self.volume,
                Format::Bytes,
                Some(world.frame.cells),
                buffers.texels,
            ),
            (
                Slot::Mixture,
                &mut self.mixture,
                Format::Halves,
                world.frame.optics_cells,
                buffers.optics,
            ),
            (
                Slot::Coats,
                &mut self.coats,
                Format::Halves,
                world.frame.has_coats.then_some(world.frame.cells),
                buffers.coats,
            ),
        ] {
            let Some(cells) = cells else {
                slot.bind(gl, texture);
                continue;
            };
            if texture.size != cells {
                *texture = Texture::volume(gl, format, cells)?;
            }
            texture.unpack(buffer);
            slot.bind(gl, texture);
        }
        let nodes = world.scenery.water.as_ref().map(|water| &water.nodes);
        let water_grid = nodes
            .map(|nodes| Texture::of_floats(gl, Format::Floats, [WATER_NODES as u32; 2], nodes))
            .transpose()?;
        water_grid.iter().for_each(|grid| Slot::WaterGrid.bind(gl, grid));

        let Programs { shaders, backdrop, solids } = &mut self.programs;
        solids.update(gl, world, &settings)?;
        let uniforms = &uniforms::of(world, solids, &settings, targets.samples(), is_linear);
        backdrop.bind(gl, world, &settings, *uniforms, &self.uniforms)?;
        self.far = uniforms.far.into();
        Passes { gl, shaders, targets, solids, world, buffers, uniforms }.run()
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
        let is_linear = matches!(effort, Effort::Light(_));
        if self.drawn == Some((view, is_for_saving, is_linear)) {
            return Ok(false);
        }
        job.hardware.check_size(view.size)?;
        if !self.is_handed_over {
            self.handover.fill(job)?;
            self.is_handed_over = true;
        }
        let settings = QualitySettings::of(quality, job.tier()).reduced(view.resolution);
        self.drawn = None;
        self.run_passes(
            job,
            if is_for_saving { settings.for_saving() } else { settings },
            is_linear,
        )?;
        self.drawn = Some((view, is_for_saving, is_linear));
        Ok(true)
    }

    fn image(&self) -> Option<Image<'_>> {
        self.targets
            .as_ref()
            .map(|targets| Image { target: &targets.finished, is_linear: targets.is_linear })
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
