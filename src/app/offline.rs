//! Drawing with no window, as fast as the device allows.

use std::path::PathBuf;

use anyhow::Result;

use super::engine::{Advance, Engine};
use super::frame_counter::FrameCounter;
use super::viewport::Viewport;
use crate::display::{self, GlOptions, Headless, Target};
use crate::output::{Movie, Report, Start, save_image};
use crate::render::{Gl, View};
use crate::sim::Code;

/// What `millrace render` is to make.
pub struct RenderOptions {
    pub opened: Start,
    pub code: Code,
    pub device: Option<String>,
    pub gl: GlOptions,
    pub size: [u32; 2],
    /// Simulated time.
    pub seconds: f64,
    pub fps: f64,
    pub output: Output,
}

pub enum Output {
    /// The last frame alone.
    Image(PathBuf),
    Movie(Movie),
}

/// `progress` is given the simulated seconds done so far, and may end it early with `false`.
/// Once the scene has started there is a report, and beside it how it ended.
pub fn render(
    options: RenderOptions,
    mut progress: impl FnMut(f64) -> bool,
) -> Result<(Report, Result<()>)> {
    options.opened.warn_of_another_force(&options.code);
    let RenderOptions { opened: Start { file, state, .. }, mut output, seconds, .. } = options;
    let (scene, view) = (&file.scene, View::new(&file.scene, options.size));
    let headless = Headless::new()?;
    let interop = display::share(Target::Headless, &options.gl, options.device.as_deref())?;
    let mut viewport = Viewport::new(&Gl::new(headless.gl()), &interop)?;
    let mut engine = Engine::new(interop.context(), scene, &options.code, state.as_ref())?;

    let frame = scene.time_scale / options.fps;
    let frames = (seconds / frame - 1e-9).ceil().max(0.0) as u64;
    let mut counter = FrameCounter::start(&interop);
    let draw = || {
        // An image needs the frames before it too, for their foam.
        let mut picture = engine.picture(scene)?;
        for index in 0..frames {
            let status = engine.status();
            if !progress(status.time - status.start_time) {
                break;
            }
            if let Output::Movie(movie) = &mut output {
                viewport.present(picture)?;
                movie.add(viewport.capture(view)?)?;
            }
            let advance = Advance::Seconds(frame.min(seconds - index as f64 * frame));
            engine.advance(advance, None, |_| ())?;
            picture = engine.picture(scene)?;
            counter.frames += 1;
        }

        viewport.present(picture)?;
        let last = viewport.capture(view)?;
        counter.frames += 1;
        viewport.log_color_scale();
        match output {
            Output::Image(path) => save_image(&last, &path),
            Output::Movie(mut movie) => movie.add(last).and_then(|()| movie.finish()).map(drop),
        }
    };
    let outcome = draw();
    Ok((counter.report(&interop, &engine.status()), outcome))
}
