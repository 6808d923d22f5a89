//! The loop of `millrace render`: it simulates and draws with no window, as fast as the device allows.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};

use super::engine::{Advance, Engine};
use super::frame_counter::FrameCounter;
use crate::display::{self, GlOptions, Headless, Target};
use crate::files::atomic::path_for_part;
use crate::picture::{Gl, Offscreen, Pass};
use crate::results::too_small;
use crate::results::{Movie, Report, Start, Still};
use crate::scene::{RendererChoice, Scene, Style};
use crate::sim::Code;

/// What simulating a second costs, as a share of simulating and drawing it.
const LEAD_WEIGHT: f64 = 0.2;

/// What `millrace render` is to make.
pub struct RenderOptions {
    pub opened: Start,
    pub code: Code,
    pub device: Option<String>,
    pub gl: GlOptions,
    pub size: [u32; 2],
    /// Simulated time.
    pub seconds: f64,
    /// The part of it that comes before a movie's first frame.
    pub lead: f64,
    pub fps: f64,
    /// The samples for each pixel. If they are given, the picture is traced on any device.
    pub samples: Option<u32>,
    /// If it is given, the frames are EXR files of linear light, with these passes.
    pub passes: Option<Vec<Pass>>,
    pub output: Output,
}

pub enum Output {
    /// The last frame alone.
    Image(PathBuf),
    Movie(Movie),
}

/// `progress` is given the simulated seconds and the share of the work done so far, and may end it
/// early with `false`.
/// Once the scene has started, it returns a report together with any later error.
pub fn render(
    options: RenderOptions,
    mut progress: impl FnMut(f64, f64) -> bool,
) -> Result<(Report, Result<()>)> {
    options.opened.check_ready()?;
    let RenderOptions {
        opened: Start { mut file, checkpoint, .. }, mut output, seconds, lead, ..
    } = options;
    checkpoint.iter().for_each(|it| it.warn_of_another_force(&options.code));
    let state = checkpoint.map(|it| it.state);
    let look = &mut file.scene.presentation.look;
    let has_passes = options.passes.as_ref().is_some_and(|passes| !passes.is_empty());
    if has_passes {
        ensure!(look.style == Style::Surface, "--passes needs `look.style = \"surface\"`");
        // The passes are traced, and must lie over the picture exactly.
        look.renderer = RendererChoice::Traced;
    }
    if options.samples.is_some() {
        if look.style != Style::Surface || look.renderer == RendererChoice::Screen {
            tracing::warn!("--samples has no effect: this look is not traced");
        } else {
            look.renderer = RendererChoice::Traced;
        }
    }
    let (scene, size) = (&file.scene, options.size);
    let headless = Headless::new()?;
    let interop = display::share(Target::Headless, &options.gl, options.device.as_deref())?;
    let gl = Gl::new(headless.gl());
    let mut offscreen = Offscreen::new(headless.gl(), &interop)?;
    options.samples.map(|samples| offscreen.set_samples(samples)).transpose()?;
    let mut engine = Engine::new(interop.context(), scene, &options.code, state.as_ref())?;
    too_small::warn_of(&engine.simulation.too_small());

    // Nobody sees the frames before an image, so slow motion adds none.
    let is_movie = matches!(output, Output::Movie(_));
    let frame_of =
        |shown: &Scene| if is_movie { shown.presentation.time_scale } else { 1.0 } / options.fps;
    let mut counter = FrameCounter::start(&interop);
    let mut picture_times = Vec::new();
    let draw = || {
        let (mut left, mut lead_left) = (seconds, lead);
        let is_whole = loop {
            // An image needs the frames before it too, for their foam.
            let began = Instant::now();
            let (picture, status) = (engine.picture(scene)?, engine.status());
            let frame = frame_of(&picture.frame.scene);
            let is_whole = left < 1e-6 * frame;
            let is_in_shot = is_movie && lead_left < 1e-6 * frame;
            let done = status.time - status.start_time;
            // A frame that is drawn takes far longer, so a movie's lead counts for little.
            let weighted = |time: f64| time - (1.0 - LEAD_WEIGHT) * time.min(lead);
            let is_last = is_whole || !progress(done, weighted(done) / weighted(seconds));
            let place = |path: &Path| if is_whole { path.into() } else { path_for_part(path) };
            counter.frames += 1;
            if is_last || is_in_shot {
                let view = offscreen.draw_picture(picture, size, options.passes.is_some())?;
                gl.finish();
                picture_times.push(began.elapsed().as_secs_f64());
                let still = match &options.passes {
                    Some(passes) => {
                        Still::Channels(offscreen.canvas.read_channels(view, passes, frame)?)
                    }
                    None => Still::Pixels(offscreen.canvas.read_with_alpha(size)?),
                };
                match &mut output {
                    Output::Image(path) => still.save(&place(path))?,
                    Output::Movie(movie) => movie.add(still)?,
                }
            }
            if is_last {
                break is_whole;
            }
            let frame = if is_movie && !is_in_shot { frame.min(lead_left) } else { frame };
            engine.advance(Advance::Seconds(frame.min(left)), None, |_| ())?;
            (left, lead_left) = (left - frame, lead_left - frame);
        };
        offscreen.canvas.log_color_scale();
        if offscreen.canvas.forgoes_tracing()
            && scene.presentation.look.renderer == RendererChoice::Auto
        {
            tracing::info!("drawn in screen space; --samples 8 traces it");
        }
        match output {
            Output::Movie(movie) if is_whole => movie.finish().map(drop),
            Output::Movie(movie) => movie.finish_early(),
            _ => Ok(()),
        }
    };
    let outcome = draw();
    // The median, since the first picture waits for its kernels.
    picture_times.sort_by(f64::total_cmp);
    let picture_ms = picture_times.get(picture_times.len() / 2).map(|seconds| 1e3 * seconds);
    Ok((counter.report(&interop, &engine.status()).with("picture_ms", picture_ms), outcome))
}
