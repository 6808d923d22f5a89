//! The GL thread's half of a frame: it takes pictures over from OpenCL, and draws them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use image::{Rgb32FImage, RgbImage};
use nalgebra::Vector2;

use crate::compute::DeviceKind;
use crate::interop::Interop;
use crate::picture::{
    Arrows, Exposure, Frame, Gl, Handover, Job, Legend, Pick, Picture, Renderer, TraceSettings,
    Tracer, TracerProgram, View, add_labels,
};
use crate::scene::{Labels, Look, Quality, Style};

/// How much work goes into a traced picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// As in the window, while the water moves.
    Live,
    /// As in the window, once it has come to rest.
    Refined,
    /// So many samples a pixel, through the look's shutter and aperture.
    Samples(u32),
    /// The same for [`Viewport::read_light`].
    Light(u32),
}

pub struct Viewport<'a> {
    interop: &'a Interop,
    renderer: Renderer,
    handover: Handover<'a>,
    tracer: Option<Tracer<'a>>,
    arrows: Option<Arrows<'a>>,
    program: Option<Arc<TracerProgram>>,
    /// After the objects above, whose ends wait for the kernels that read it.
    picture: Option<Picture>,
    is_handed_over: bool,
    /// The view in which the screen-space passes have drawn the picture, if they have.
    drawn: Option<View>,
    /// The look that could not be traced, so that it is not tried at every frame.
    refused: Option<Look>,
    /// Why, until it is asked for.
    pub problem: Option<anyhow::Error>,
    is_refining: bool,
}

impl<'a> Viewport<'a> {
    pub fn new(gl: &Gl, interop: &'a Interop) -> Result<Self> {
        Ok(Self {
            interop,
            renderer: Renderer::new(gl)?,
            handover: Handover::new(interop)?,
            tracer: None,
            arrows: None,
            program: None,
            picture: None,
            is_handed_over: false,
            drawn: None,
            refused: None,
            problem: None,
            is_refining: false,
        })
    }

    pub fn present(&mut self, picture: Picture) -> Result<()> {
        // The last picture's buffers now go back to the solver. Its kernels ended a frame ago.
        self.interop.queue().finish()?;
        let is_known = |known: &Arc<TracerProgram>| {
            Arc::ptr_eq(known, &picture.tracer) || known.recipe == picture.tracer.recipe
        };
        if !self.program.as_ref().is_some_and(is_known) {
            (self.program, self.tracer, self.refused) = (Some(picture.tracer.clone()), None, None);
        }
        (self.picture, self.is_handed_over) = (Some(picture), false);
        self.redraw();
        Ok(())
    }

    fn redraw(&mut self) {
        self.drawn = None;
        self.tracer.iter_mut().for_each(Tracer::forget);
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.picture.as_ref().map(|picture| &picture.frame)
    }

    pub fn reload_shaders(&mut self, folder: &Path) -> Result<()> {
        self.redraw();
        self.renderer.reload(folder)
    }

    /// Whether [`Self::show`] would improve on its last picture.
    pub fn is_refining(&self) -> bool {
        self.is_refining
    }

    /// How the picture is to be traced, if it is.
    fn tracing(&self) -> Option<TraceSettings> {
        let (look, device) =
            (&self.frame()?.scene.presentation.look, self.interop.context().device());
        let is_gpu = device.kind() == DeviceKind::Gpu && device.has_images();
        TraceSettings::of(look, is_gpu.then_some(device.name()), self.renderer.name())
            .filter(|_| self.refused.as_ref() != Some(look))
    }

    /// Whether the picture is of a surface, and is not to be traced.
    pub fn forgoes_tracing(&self) -> bool {
        self.frame().is_some_and(|it| it.scene.presentation.look.style == Style::Surface)
            && self.tracing().is_none()
    }

    /// Until the tracer is built, the screen-space passes stand in.
    fn is_traced(&self) -> bool {
        self.tracing().is_some() && self.program.as_ref().is_some_and(|program| program.is_ready())
    }

    fn rasterise(&mut self, view: View) -> Result<()> {
        if let Some(picture) = self.picture.as_ref().filter(|_| self.drawn != Some(view)) {
            if !self.is_handed_over {
                self.handover.present(picture)?;
                self.is_handed_over = true;
            }
            self.renderer.draw(&picture.frame, self.handover.buffers(), &view)?;
            self.redraw();
            self.drawn = Some(view);
            self.add_arrows()?;
        }
        Ok(())
    }

    /// Over the picture that has just been drawn.
    fn add_arrows(&mut self) -> Result<()> {
        if let Some(picture) =
            self.picture.as_ref().filter(|it| it.frame.scene.presentation.look.arrows > 0.0)
        {
            let arrows = self.arrows.take().map_or_else(|| Arrows::new(self.interop), Ok)?;
            let (buffer, count) = self.arrows.insert(arrows).make(picture)?;
            self.renderer.draw_arrows(buffer, count);
        }
        Ok(())
    }

    /// Lends out the tracer, which is made when it is first wanted.
    pub fn with_tracer<T>(
        &mut self,
        work: impl FnOnce(&mut Tracer<'a>, Job, &mut Renderer) -> Result<T>,
    ) -> Result<T> {
        let settings = self.tracing().context("the picture is not traced")?;
        let (Picture { frame, contents, .. }, program) =
            self.picture.as_ref().zip(self.program.as_ref()).context("there is no picture yet")?;
        let kernels = program.kernels()?;
        let tracer = self.tracer.take().map_or_else(|| Tracer::new(self.interop), Ok)?;
        let job = Job { kernels: &kernels, frame, contents, settings };
        work(self.tracer.insert(tracer), job, &mut self.renderer)
    }

    /// Has the device start on the picture, which [`Self::show`] finishes in this view or another.
    pub fn begin(&mut self, view: View) {
        if self.is_traced() {
            // `show` meets any error again, and reports it.
            let _ = self.with_tracer(|tracer, job, _| tracer.begin(job, &view));
        }
    }

    /// Adds one round of samples, unless the picture has all that it needs. Says whether it has more to come.
    pub fn refine(&mut self, view: View) -> Result<bool> {
        self.drawn = None;
        let (has_drawn, has_more) = self.with_tracer(|tracer, job, renderer| {
            let (TraceSettings { samples, refined, .. }, still) =
                (job.settings, Exposure::default());
            let draws = tracer.samples_of(&view, still) < refined;
            if draws {
                renderer.develop(job.frame, &tracer.trace(job, &view, still, samples)?, &view)?;
            }
            Ok((draws, tracer.samples_of(&view, still) < refined))
        })?;
        if has_drawn {
            self.add_arrows()?;
        }
        Ok(has_more)
    }

    /// Fills the window. It draws only if the frame or the view has changed, or it is still refining.
    pub fn show(&mut self, view: View) -> Result<()> {
        self.is_refining = self.tracing().is_some();
        if self.is_traced() {
            match self.refine(view) {
                Ok(has_more) => self.is_refining = has_more,
                Err(error) => {
                    self.refused = self.frame().map(|frame| frame.scene.presentation.look.clone());
                    self.problem = Some(error.context("the picture can't be traced"));
                    self.rasterise(view)?;
                }
            }
        } else {
            self.rasterise(view)?;
        }
        self.renderer.show(view.size);
        Ok(())
    }

    /// Draws a picture that is to be read back.
    pub fn expose(&mut self, view: View, effort: Effort) -> Result<()> {
        self.frame().context("there is no picture yet")?;
        self.renderer.check_size(view.size)?;
        if self.tracing().is_none() {
            // Only what is live has to be quick.
            let is_saved = effort != Effort::Live
                && self
                    .frame()
                    .is_some_and(|it| it.scene.presentation.look.quality == Quality::Auto);
            return self.rasterise(View { is_unhurried: is_saved, ..view });
        }
        self.drawn = None;
        self.with_tracer(|tracer, mut job, renderer| {
            let (scene, mut exposure) = (&job.frame.scene, Exposure::default());
            let (rounds, samples) = match effort {
                Effort::Live => (1, job.settings.samples),
                Effort::Refined => {
                    (job.settings.refined / job.settings.samples, job.settings.samples)
                }
                Effort::Samples(count) | Effort::Light(count) => {
                    exposure.is_linear = effort == Effort::Light(count);
                    job.settings = job.settings.at_any_size();
                    if count > 1 {
                        exposure.seconds =
                            scene.presentation.look.shutter * scene.presentation.time_scale;
                        exposure.aperture =
                            0.5 * scene.presentation.look.aperture * view.orbit.distance();
                    }
                    (count, 1)
                }
            };
            tracer.forget();
            let mut traced = tracer.trace(job, &view, exposure, samples)?;
            for _ in 1..rounds {
                traced = tracer.trace(job, &view, exposure, samples)?;
            }
            renderer.develop(job.frame, &traced, &view)
        })?;
        if matches!(effort, Effort::Light(_)) { Ok(()) } else { self.add_arrows() }
    }

    pub fn read(&self, size: [u32; 2]) -> Result<RgbImage> {
        let mut image = self.renderer.capture(size)?;
        if let Some(frame) =
            self.frame().filter(|frame| frame.scene.presentation.look.labels != Labels::None)
        {
            add_labels(&mut image, frame)?;
        }
        Ok(image)
    }

    /// The light itself, before it is mapped to a screen's range.
    pub fn read_light(&self, size: [u32; 2]) -> Result<Rgb32FImage> {
        self.renderer.capture_light(size)
    }

    /// The picture at its best, without what belongs to the panel or the pointer.
    pub fn capture(&mut self, view: View) -> Result<RgbImage> {
        self.expose(view.plain(), Effort::Refined)?;
        self.read(view.size)
    }

    pub fn is_to_be_traced(&self) -> bool {
        self.tracing().is_some()
    }

    /// Enqueues a round of samples for [`Self::capture_samples`], unless the tracer is still being built.
    /// Returns the share of them that it has. Nothing else may be drawn in between.
    pub fn add_samples(&mut self, view: View) -> Result<f64> {
        self.renderer.check_size(view.size)?;
        if !self.is_traced() {
            return Ok(0.0);
        }
        self.with_tracer(|tracer, job, _| {
            let (TraceSettings { samples, refined, .. }, still) =
                (job.settings, Exposure::default());
            if tracer.samples_of(&view, still) < refined {
                tracer.gather(job, &view, still, samples)?;
            }
            Ok(f64::from(tracer.samples_of(&view, still)) / f64::from(refined))
        })
    }

    /// As [`Self::capture`], once a picture that is traced has its samples.
    pub fn capture_samples(&mut self, view: View) -> Result<RgbImage> {
        if !self.is_to_be_traced() {
            return self.capture(view);
        }
        self.drawn = None;
        self.with_tracer(|tracer, job, renderer| {
            renderer.develop(job.frame, &tracer.hand_over(job, true)?, &view)
        })?;
        self.add_arrows()?;
        self.read(view.size)
    }

    /// Fills the window with the last picture, and draws none.
    pub fn show_last(&self, size: [u32; 2]) {
        self.renderer.show(size);
    }

    /// A saved picture has no legend unless it is asked for, so this says what its colours stand for.
    pub fn log_color_scale(&self) {
        let frame =
            self.frame().filter(|frame| frame.scene.presentation.look.style != Style::Material);
        if let Some(Legend { title, range: [low, high], .. }) =
            frame.and_then(|it| Legend::of(&it.scene, it.color_range))
        {
            tracing::info!("{title}: the colours run from {} to {}", low as f32, high as f32);
        }
    }

    /// What a view shows at a pixel.
    pub fn pick(&mut self, view: View, pixel: Vector2<f64>) -> Option<Pick> {
        if self.is_traced() {
            return self.with_tracer(|tracer, job, _| Ok(tracer.pick(job, &view, pixel))).ok()?;
        }
        self.rasterise(view).ok()?;
        self.renderer.pick(self.frame()?, &view, pixel)
    }
}
