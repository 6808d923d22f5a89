//! Tracing a picture into OpenGL's objects, one round of samples at a time.

use anyhow::{Context, Result};
use nalgebra::{Point3, Vector2};

use super::accumulator::{Accumulator, add_bubbles, trace_picture};
use super::bands::{Band, Bands};
use super::layout::Droplet;
use super::params::{self, low_discrepancy};
use super::quality::TraceSettings;
use super::world::{DeviceWorld, make_spray, mark_spray, probe_pixels};
use crate::compute::{Buffer, Format};
use crate::interop::{Flow, Interop, SharedBuffer, SharedTexture};
use crate::launch::{Float2, Float4, Kernels, PrefixSum};
use crate::picture::prepare::layout::COMMAND_WORDS;
use crate::picture::prepare::{Contents, Diffuse, fit, reserve};
use crate::picture::world::{Pick, View, World};
use crate::scene::Vec3;

/// The camera's shutter and aperture. The default has neither motion blur nor depth of field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exposure {
    /// Simulated seconds for which the shutter is open, up to the frame's time.
    pub seconds: f64,
    /// The lens's radius, in metres.
    pub aperture: f64,
    /// Whether tone mapping is left out, for an EXR file.
    pub is_linear: bool,
}

/// What the ray through a pixel meets, in the tank's frame.
pub struct PixelHit {
    /// The point, and the normal there.
    pub liquid: Option<(Vec3, Vec3)>,
    /// The point, and the body's index.
    pub solid: Option<(Vec3, usize)>,
}

/// The GL objects that the samples have been resolved into.
pub struct Resolved {
    /// The colours, and in alpha the depth divided by [`params::far`].
    pub picture: glow::Texture,
    pub droplets: glow::Buffer,
    /// The indirect draw command for the droplets.
    pub command: glow::Buffer,
    pub size: [u32; 2],
    pub exposure: Exposure,
}

/// What to trace, and what to trace it with.
#[derive(Clone, Copy)]
pub struct TraceJob<'a> {
    pub interop: &'a Interop,
    pub kernels: &'a Kernels,
    pub world: &'a World,
    pub contents: &'a Contents,
    pub settings: TraceSettings,
}

pub struct Tracer {
    device_world: Option<DeviceWorld>,
    /// The view for which `device_world` holds the present frame, if it does.
    built: Option<View>,
    /// Whether the sun's maps are those of the first round, which another view can reuse.
    has_first_light: bool,
    /// What the accumulated samples show.
    accumulated: Option<(View, Exposure)>,
    rounds: u32,
    samples: u32,
    accumulator: Accumulator,
    /// For the sun's photons, and for the camera's rays.
    pub(super) bands: [Bands; 2],
    marks: Buffer<u32>,
    prefix_sum: PrefixSum,
    picture: SharedTexture<'static>,
    droplets: SharedBuffer<'static, Droplet>,
    command: SharedBuffer<'static, u32>,
}

impl Tracer {
    pub fn new(interop: &Interop) -> Result<Self> {
        Ok(Self {
            device_world: None,
            built: None,
            has_first_light: false,
            accumulated: None,
            rounds: 0,
            samples: 0,
            accumulator: Accumulator::new(interop.context(), [1, 1])?,
            bands: std::array::from_fn(|_| Bands::new(interop.queue())),
            marks: Buffer::new(interop.context(), 0)?,
            prefix_sum: PrefixSum::default(),
            picture: interop.texture(1, 1, Format::Rgba16F, Flow::ToGl)?,
            droplets: interop.buffer(0, Flow::ToGl)?,
            command: interop.buffer(COMMAND_WORDS, Flow::ToGl)?,
        })
    }

    /// Drops the samples, and has the next round build the world again.
    pub fn invalidate(&mut self) {
        (self.built, self.accumulated) = (None, None);
    }

    /// How many samples each pixel has of this view, with the default exposure.
    pub fn samples_of(&self, view: View) -> u32 {
        if self.accumulated == Some((view, Exposure::default())) { self.samples } else { 0 }
    }

    /// Adds a round of `samples` to each pixel, and resolves the picture. The host waits only if the
    /// driver needs it to.
    pub fn trace(&mut self, job: TraceJob, exposure: Exposure, samples: u32) -> Result<Resolved> {
        let is_relit = self.accumulate(job, exposure, samples)?;
        self.resolve(job, is_relit && self.rounds == 1)
    }

    /// Enqueues a round of samples. Returns whether the sun's maps were made again for it.
    pub fn accumulate(&mut self, job: TraceJob, exposure: Exposure, samples: u32) -> Result<bool> {
        let TraceJob { interop, kernels, contents, settings, .. } = job;
        let (queue, view) = (interop.queue(), job.world.view);
        if self.accumulated.take() != Some((view, exposure)) {
            (self.rounds, self.samples) = (0, 0);
        }
        let (round, size) = (self.rounds, settings.size(view.size, view.resolution));
        // With an open shutter, each round shows another moment.
        let earlier = exposure.seconds * low_discrepancy(round, 0.618_033_99);
        let moment = (exposure.seconds > 0.0).then(|| job.world.earlier(earlier));
        let shown = moment.as_ref().unwrap_or(job.world);
        self.build(TraceJob { world: shown, ..job }, moment.is_some())?;
        let device_world = self.device_world.as_mut().context("there is nothing to trace")?;
        let is_relit = round > 0 || !self.has_first_light;
        if is_relit {
            device_world.light(&mut self.bands[0], queue, kernels, shown, contents, round)?;
            self.has_first_light = round == 0;
        }
        let (maps, world) = (device_world.sunlight.maps(), device_world.arguments(contents));

        let [width, height] = size.map(|side| side as usize);
        if self.accumulator.size != size {
            self.accumulator = Accumulator::new(queue.context(), size)?;
        }
        let Accumulator { sums, first_hits, bubble_sums, .. } = &self.accumulator;
        let lens = params::lens(&shown.camera, size);
        let first = self.samples;
        let launch = |band| trace_picture {
            world,
            maps,
            lens,
            band,
            first,
            samples,
            max_rays: if round == 0 { settings.max_rays } else { 2 * settings.max_rays },
            shadow_rays: if round == 0 { settings.shadow_rays } else { 1 },
            aperture: exposure.aperture as f32,
            sums,
            first_hits,
            bubble_sums,
        };
        self.bands[1].trace(queue, [width, height], samples, |Band { rows, items }| {
            kernels.run(queue, items, launch(rows))
        })?;
        if let Some(diffuse) = &contents.diffuse {
            let launch = add_bubbles {
                world,
                maps,
                lens,
                shift: -earlier as f32,
                size: 0.3 * shown.liquid.foam_radius as f32,
                samples,
                alive: &diffuse.alive,
                diffuse_positions: &diffuse.positions,
                diffuse_velocities: &diffuse.velocities,
                first_hits,
                bubble_sums,
            };
            kernels.run(queue, diffuse.positions.len(), launch)?;
        }
        (self.rounds, self.samples) = (round + 1, self.samples + samples);
        self.accumulated = Some((view, exposure));
        Ok(is_relit)
    }

    /// Resolves the samples so far into OpenGL's objects. The droplets are kept unless `makes_spray`.
    pub fn resolve(&mut self, job: TraceJob, makes_spray: bool) -> Result<Resolved> {
        let (TraceJob { interop, kernels, contents, .. }, queue) = (job, job.interop.queue());
        let (device_world, (_, exposure)) =
            self.device_world.as_ref().zip(self.accumulated).context("nothing has been traced")?;
        let (maps, world) = (device_world.sunlight.maps(), device_world.arguments(contents));
        let size = self.accumulator.size;
        let [width, height] = size.map(|side| side as usize);
        if self.picture.size() != [width, height] {
            self.picture.resize(width, height)?;
        }
        let slots = job.world.frame.diffuse_slots;
        fit(&mut self.droplets, slots)?;
        let spray = contents.diffuse.as_ref().filter(|_| makes_spray);
        if let Some(Diffuse { positions: diffuse_positions, alive, .. }) = spray {
            reserve(queue.context(), &mut self.marks, PrefixSum::padded(slots + 1))?;
            let (marks, count) = (&self.marks, slots + 1);
            let launch = mark_spray { world, slots: slots as u32, alive, diffuse_positions, marks };
            kernels.run(queue, count, launch)?;
            self.prefix_sum.run_on(queue, kernels, count, marks, marks)?;
        }

        let mapping = params::tone_mapping(job.world, self.samples, exposure.is_linear);
        let vertices = Vec::from_iter(spray.map(|_| (&mut self.droplets, &mut self.command)));
        let acquired = interop.acquire((&mut self.picture, vertices))?;
        let (picture, vertices) = acquired.objects();
        for (diffuse, (gl_droplets, gl_command)) in spray.into_iter().zip(vertices) {
            let launch = make_spray {
                world,
                maps,
                mapping,
                slots: slots as u32,
                offsets: &self.marks,
                diffuse_positions: &diffuse.positions,
                diffuse_velocities: &diffuse.velocities,
                gl_droplets,
                gl_command,
            };
            kernels.run(queue, slots, launch)?;
        }
        self.accumulator.resolve(queue, kernels, mapping, picture)?;
        acquired.release()?;
        Ok(Resolved {
            picture: glow::NativeTexture(self.picture.gl_name()),
            droplets: glow::NativeBuffer(self.droplets.gl_name()),
            command: glow::NativeBuffer(self.command.gl_name()),
            size,
            exposure,
        })
    }

    /// Brings the device's world up to date. One that `is_temporary` is used for a single round.
    pub fn build(&mut self, job: TraceJob, is_temporary: bool) -> Result<()> {
        let markers = |view: &View| (view.hand, view.selected);
        let (TraceJob { kernels, world, contents, settings, .. }, queue) =
            (job, job.interop.queue());
        match (self.built.take().filter(|_| !is_temporary), &mut self.device_world) {
            (Some(built), _) if markers(&built) == markers(&world.view) => {}
            // The hand and the selection don't change the liquid's surface.
            (Some(_), Some(device_world)) => device_world.place_bodies(queue, world)?,
            _ => {
                self.has_first_light = false;
                let fitted = DeviceWorld::fit(self.device_world.take(), queue, world, &settings)?;
                self.device_world.insert(fitted).build(queue, kernels, world, contents)?;
            }
        }
        self.built = (!is_temporary).then_some(world.view);
        Ok(())
    }

    /// Traces one ray through each pixel. Pixels are counted from the top left.
    pub fn probe(&mut self, job: TraceJob, pixels: &[Vector2<f64>]) -> Result<Vec<PixelHit>> {
        self.build(job, false)?;
        let device_world = self.device_world.as_ref().context("there is nothing to trace")?;
        let (queue, view) = (job.interop.queue(), &job.world.view);
        let flip =
            |pixel: &Vector2<f64>| Float2([pixel.x as f32, view.size[1] as f32 - pixel.y as f32]);
        let (count, found) = (pixels.len(), Buffer::new(queue.context(), 3 * pixels.len())?);
        let launch = probe_pixels {
            world: device_world.arguments(job.contents),
            lens: params::lens(&job.world.camera, view.size),
            count: count as u32,
            pixels: &queue.upload(&Vec::from_iter(pixels.iter().map(flip)))?,
            found: &found,
        };
        job.kernels.run(queue, count, launch)?;
        let hit = |[liquid, normal, solid]: &[Float4; 3]| PixelHit {
            liquid: (liquid.w() >= 0.0).then(|| (liquid.xyz(), normal.xyz())),
            solid: (solid.w() >= 0.0).then(|| (solid.xyz(), solid.w() as usize)),
        };
        Ok(queue.read(&found, 0, 3 * count)?.as_chunks().0.iter().map(hit).collect())
    }

    pub fn pick(&mut self, job: TraceJob, pixel: Vector2<f64>) -> Result<Option<Pick>> {
        let Some(PixelHit { liquid, solid }) = self.probe(job, &[pixel])?.pop() else {
            return Ok(None);
        };
        let part =
            solid.and_then(|(_, body)| *self.device_world.as_ref()?.bodies.parts.get(body)?);
        let in_world = |point: Vec3| (job.world.tank.pose * Point3::from(point)).coords;
        let liquid = liquid.map(|(point, _)| in_world(point));
        Ok(Pick::of(liquid, solid.map(|(point, _)| in_world(point)), part))
    }
}
