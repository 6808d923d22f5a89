//! Screenshots and videos of the window, without the panel. They go to the current folder.

use std::env::current_dir;

use anyhow::Result;

use super::notices::{Notices, Problem};
use super::playback::FRAME_SECONDS;
use super::viewport::{Effort, Viewport};
use crate::output::{Movie, save_image, unused_path};
use crate::render::View;

/// `name` is the scene's.
pub fn screenshot(
    name: &str,
    viewport: &mut Viewport,
    view: View,
    notices: &mut Notices,
) -> Result<()> {
    let path = unused_path(&current_dir()?, name, "png");
    save_image(&viewport.capture(view)?, &path)?;
    notices.inform(format!("Saved {}", path.display()));
    Ok(())
}

#[derive(Default)]
pub struct Recorder {
    movie: Option<Movie>,
}

impl Recorder {
    pub fn is_recording(&self) -> bool {
        self.movie.is_some()
    }

    pub fn start(&mut self, name: &str, size: [u32; 2]) -> Result<()> {
        let path = unused_path(&current_dir()?, name, "mp4");
        self.movie = Some(Movie::video(&path, size, FRAME_SECONDS.recip())?);
        Ok(())
    }

    /// Does nothing unless it is recording. An error ends the video.
    pub fn add_frame(&mut self, viewport: &mut Viewport, view: View, notices: &mut Notices) {
        let Some(movie) = &mut self.movie else { return };
        let view = View { size: movie.size(), ..view };
        let image =
            viewport.expose(view.plain(), Effort::Live).and_then(|()| viewport.read(view.size));
        if let Err(error) = image.and_then(|image| movie.add(image)) {
            self.stop(notices);
            notices.warn(Problem::Action, format!("{error:#}"));
        }
    }

    pub fn stop(&mut self, notices: &mut Notices) {
        if let Some(movie) = self.movie.take() {
            notices.report(movie.finish().map(|path| format!("Saved {}", path.display())));
        }
    }
}
