//! The tracer's side of [`Renderer`]: how many rounds of samples each effort takes.

use std::sync::Arc;

use anyhow::{Context, Result};
use nalgebra::Vector2;

use super::composite::{Compositor, Shaders};
use super::passes;
use super::program::TracerProgram;
use super::quality::TraceSettings;
use super::tracer::{Exposure, Resolved, TraceJob, Tracer};
use crate::picture::gl::Gl;
use crate::picture::passes::Seen;
use crate::picture::renderer::{Effort, Image, Job, Renderer};
use crate::picture::world::Pick;

pub struct Traced {
    compositor: Compositor,
    /// It is made when a picture is first traced.
    tracer: Option<Tracer>,
    program: Option<Arc<TracerProgram>>,
}

impl Traced {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self { compositor: Compositor::new(gl)?, tracer: None, program: None })
    }

    pub fn set_shaders(&mut self, shaders: Shaders) {
        self.compositor.shaders = shaders;
    }

    /// Returns whether the program's source is new. If it is not, the one that is built is kept.
    pub fn set_program(&mut self, program: &Arc<TracerProgram>) -> bool {
        let is_same = |known: &Arc<TracerProgram>| {
            Arc::ptr_eq(known, program) || known.recipe == program.recipe
        };
        let is_new = !self.program.as_ref().is_some_and(is_same);
        if is_new {
            (self.program, self.tracer) = (Some(program.clone()), None);
        }
        is_new
    }

    /// Starts to build the kernels, and says whether that has ended.
    pub fn is_ready(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.is_ready())
    }

    /// What every pixel shows, row by row from the top.
    pub fn survey(&mut self, job: Job) -> Result<Vec<Seen>> {
        self.with_tracer(job, |tracer, job| passes::survey(tracer.device_world(job)?, job))
    }

    /// Waits for the kernels, and gives `work` the tracer.
    pub(super) fn with_tracer<T>(
        &mut self,
        job: Job,
        work: impl FnOnce(&mut Tracer, TraceJob) -> Result<T>,
    ) -> Result<T> {
        let Job { interop, world, contents, .. } = job;
        let kernels = self.program.as_ref().context("the tracer has no program")?.kernels()?;
        let tracer = self.tracer.take().map_or_else(|| Tracer::new(interop), Ok)?;
        let job = TraceJob { interop, kernels: &kernels, world, contents, settings: settings(job) };
        work(self.tracer.insert(tracer), job)
    }
}

impl Renderer for Traced {
    fn invalidate(&mut self) {
        self.tracer.iter_mut().for_each(Tracer::invalidate);
    }

    fn discard_image(&mut self) {
        self.invalidate();
        self.compositor.discard_image();
    }

    fn begin(&mut self, job: Job) -> Result<()> {
        self.with_tracer(job, |tracer, job| tracer.build(job, false))?;
        Ok(job.interop.queue().flush()?)
    }

    fn accumulate(&mut self, job: Job) -> Result<()> {
        if self.progress(job) < 1.0 {
            self.with_tracer(job, |tracer, job| {
                tracer.accumulate(job, Exposure::default(), job.settings.samples)
            })?;
        }
        Ok(())
    }

    fn progress(&self, job: Job) -> f64 {
        let samples = self.tracer.as_ref().map_or(0, |tracer| tracer.samples_of(job.world.view));
        f64::from(samples) / f64::from(settings(job).refined)
    }

    fn draw(&mut self, job: Job, effort: Effort) -> Result<bool> {
        if effort == Effort::Progressive && self.progress(job) >= 1.0 {
            return Ok(false);
        }
        let resolved = self.with_tracer(job, |tracer, job| trace(tracer, job, effort))?;
        self.compositor.draw(job.gl, job.world, &resolved).map(|()| true)
    }

    fn image(&self) -> Option<Image<'_>> {
        self.compositor.image()
    }

    fn pick(&mut self, job: Job, pixel: Vector2<f64>) -> Result<Option<Pick>> {
        self.with_tracer(job, |tracer, job| passes::pick(tracer.device_world(job)?, job, pixel))
    }
}

fn settings(job: Job) -> TraceSettings {
    TraceSettings::of(job.world.frame.scene.presentation.look.quality, job.tier())
}

fn trace(tracer: &mut Tracer, mut job: TraceJob, effort: Effort) -> Result<Resolved> {
    let (TraceSettings { samples, refined, .. }, mut exposure) =
        (job.settings, Exposure::default());
    let presentation = &job.world.frame.scene.presentation;
    let aperture = 0.5 * presentation.look.aperture * job.world.camera.focus;
    let (rounds, samples) = match effort {
        Effort::Progressive => {
            exposure.aperture = if job.world.view.has_aperture { aperture } else { 0.0 };
            return tracer.trace(job, exposure, samples);
        }
        Effort::Accumulated => return tracer.resolve(job, true),
        Effort::Live => (1, samples),
        Effort::Refined => (refined / samples, samples),
        Effort::Samples(count) | Effort::Light(count) => {
            job.settings = job.settings.at_any_size();
            exposure.is_linear = effort == Effort::Light(count);
            if count > 1 {
                exposure.seconds = presentation.look.shutter * presentation.time_scale;
                exposure.aperture = aperture;
            }
            (count, 1)
        }
    };
    tracer.invalidate();
    for _ in 1..rounds {
        tracer.trace(job, exposure, samples)?;
    }
    tracer.trace(job, exposure, samples)
}
