//! Tracing a picture into OpenGL's objects, one round of samples at a time.

use anyhow::{Context, Result};

use super::accumulator::{Accumulator, add_bubbles, smooth_occlusion, trace_picture};
use super::bands::{Band, Bands};
use super::params::{self, low_discrepancy};
use super::quality::TraceSettings;
use super::spray::{Drops, Spray, make_spray};
use super::world::DeviceWorld;
use crate::compute::Format;
use crate::interop::{Flow, Interop, SharedTexture};
use crate::launch::{Int4, Kernels};
use crate::picture::prepare::Contents;
use crate::picture::prepare::layout::COMMAND_WORDS;
use crate::picture::world::{View, World, foam_radius};

/// A bubble of size one has at least this radius, in metres, however small the tank is.
const SMALLEST_BUBBLE: f64 = 3e-4;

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

/// The GL objects that the samples have been resolved into.
pub struct Resolved {
    /// Premultiplied colours.
    pub picture: glow::Texture,
    pub droplets: glow::Buffer,
    /// The indirect draw command for the droplets.
    pub command: glow::Buffer,
    /// The most droplets that there may be.
    pub droplet_slots: usize,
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
    picture: SharedTexture<'static>,
    spray: Spray,
    droplet_slots: usize,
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
            picture: interop.texture(1, 1, Format::Rgba16F, Flow::ToGl)?,
            spray: Spray::new(interop)?,
            droplet_slots: 0,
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
        self.accumulate(job, exposure, samples)?;
        self.resolve(job, self.rounds == 1)
    }

    /// Enqueues a round of samples.
    pub fn accumulate(&mut self, job: TraceJob, exposure: Exposure, samples: u32) -> Result<()> {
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
        if round > 0 || !self.has_first_light {
            device_world.light(&mut self.bands[0], queue, kernels, shown, contents, round)?;
            self.has_first_light = round == 0;
        }
        let (maps, world) = (device_world.sunlight.maps(), device_world.arguments(contents));

        let [width, height] = size.map(|side| side as usize);
        if self.accumulator.size != size {
            self.accumulator = Accumulator::new(queue.context(), size)?;
        }
        let Accumulator { sums, first_hits, occlusions, bubble_sums, .. } = &self.accumulator;
        let lens = params::lens(&shown.camera, size);
        let launch = |band, sample| trace_picture {
            world,
            maps,
            lens,
            band,
            sample,
            max_rays: if round == 0 { settings.max_rays } else { 2 * settings.max_rays },
            shadow_rays: if round == 0 { settings.shadow_rays } else { 1 },
            aperture: exposure.aperture as f32,
            gain: shown.light.film(true).exposure,
            sums,
            first_hits,
            occlusions,
            bubble_sums,
        };
        for sample in self.samples..self.samples + samples {
            self.bands[1].trace(queue, [width, height], 1, |Band { rows, items }| {
                kernels.run(queue, items, launch(rows, sample))
            })?;
            let (size, reach) =
                (Int4([width as i32, height as i32, 0, 0]), 0.2 * shown.tank.diagonal as f32);
            kernels.run_wide(
                queue,
                sums.len(),
                smooth_occlusion { size, reach, occlusions, sums },
            )?;
        }
        if let Some(diffuse) = &contents.diffuse {
            let launch = add_bubbles {
                world,
                maps,
                lens,
                shift: -earlier as f32,
                size: (0.3 * foam_radius(&shown.frame)).max(SMALLEST_BUBBLE) as f32,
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
        Ok(())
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
        let with_strays = device_world.surface.drops_strays(job.world.frame.spacing);
        if makes_spray {
            self.droplet_slots = self.spray.count(queue, kernels, world, contents, with_strays)?;
        }

        let film = job.world.light.film(exposure.is_linear);
        let Spray { marks, droplets, command, nothing, .. } = &mut self.spray;
        let vertices =
            Vec::from_iter((makes_spray && self.droplet_slots > 0).then_some((droplets, command)));
        let acquired = interop.acquire((&mut self.picture, vertices))?;
        let (picture, vertices) = acquired.objects();
        for (gl_droplets, gl_command) in vertices {
            let launch = make_spray {
                world,
                maps,
                drops: Drops::of(contents, with_strays, nothing),
                film,
                lens: params::lens(&job.world.camera, size),
                size: 0.3 * foam_radius(&job.world.frame) as f32,
                first_hits: &self.accumulator.first_hits,
                offsets: marks,
                gl_droplets,
                gl_command,
            };
            kernels.run(queue, self.droplet_slots.max(COMMAND_WORDS), launch)?;
        }
        self.accumulator.resolve(queue, kernels, film, self.samples, picture)?;
        acquired.release()?;
        Ok(Resolved {
            picture: glow::NativeTexture(self.picture.gl_name()),
            droplets: glow::NativeBuffer(self.spray.droplets.gl_name()),
            command: glow::NativeBuffer(self.spray.command.gl_name()),
            droplet_slots: self.droplet_slots,
            size,
            exposure,
        })
    }

    /// Brings the device's world up to date. One that `is_temporary` is used for a single round.
    pub fn build(&mut self, job: TraceJob, is_temporary: bool) -> Result<()> {
        let markers = |view: &View| (view.hand, view.selected, view.shows_drains);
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

    /// The device's world, brought up to date for the job.
    pub fn device_world(&mut self, job: TraceJob) -> Result<&DeviceWorld> {
        self.build(job, false)?;
        self.device_world.as_ref().context("there is nothing to trace")
    }
}
