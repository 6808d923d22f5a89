//! Screenshots and videos of the window, without the panel. They go to the current folder.

use std::env::current_dir;

use anyhow::{Result, ensure};

use super::background::{Background, Wake};
use super::notices::{Notices, Problem};
use super::playback::FRAME_SECONDS;
use super::screenshot::Screenshot;
use super::viewport::Viewport;
use crate::compute::Queue;
use crate::files::atomic::unused_path;
use crate::picture::{Effort, View};
use crate::results::{Codec, Movie, Still};

pub struct Recorder {
    movie: Option<Movie>,
    /// The video that ffmpeg has yet to finish. It gives a message for the user.
    closing: Option<Background<String>>,
    screenshot: Option<Screenshot>,
    wake: Wake,
}

impl Recorder {
    pub fn new(wake: Wake) -> Self {
        Self { movie: None, closing: None, screenshot: None, wake }
    }

    /// `name` is the scene's.
    pub fn start_screenshot(&mut self, name: &str, view: View) -> Result<()> {
        ensure!(self.screenshot.is_none(), "the last screenshot is still being made");
        self.screenshot = Some(Screenshot::new(unused_path(&current_dir()?, name, "png"), view));
        Ok(())
    }

    /// From 0 to 1, while a screenshot holds the picture still.
    pub fn screenshot_progress(&self) -> Option<f64> {
        self.screenshot.as_ref()?.progress()
    }

    /// Does what needs no waiting. Says whether there is more to do.
    pub fn continue_screenshot(
        &mut self,
        viewport: &mut Viewport,
        queue: &Queue,
        notices: &mut Notices,
    ) -> bool {
        let outcome = self.screenshot.as_mut().and_then(|it| it.go_on(viewport, queue).transpose());
        if let Some(outcome) = outcome {
            self.screenshot = None;
            notices.report(outcome.map(|path| format!("Saved {}", path.display())));
        }
        self.screenshot.is_some()
    }

    pub fn cancel_screenshot(&mut self) {
        self.screenshot.take_if(|it| it.progress().is_some());
    }

    pub fn is_recording(&self) -> bool {
        self.movie.is_some()
    }

    pub fn start(&mut self, name: &str, size: [u32; 2]) -> Result<()> {
        // Its name is not taken until it is complete.
        ensure!(self.closing.is_none(), "the last video is still being written");
        let path = unused_path(&current_dir()?, name, "mp4");
        self.movie = Some(Movie::video(&path, size, FRAME_SECONDS.recip(), Codec::H264)?);
        Ok(())
    }

    /// Does nothing unless it is recording. An error ends the video.
    pub fn add_frame(&mut self, viewport: &mut Viewport, view: View, notices: &mut Notices) {
        let Some(movie) = &mut self.movie else { return };
        let view = View { size: movie.size(), ..view };
        let image = viewport
            .canvas
            .draw(view.plain(), Effort::Live)
            .and_then(|()| viewport.canvas.read(view.size));
        if let Err(error) = image.and_then(|image| movie.add(Still::Pixels(image.into()))) {
            self.stop_and_wait(notices);
            notices.warn(Problem::Action, format!("{error:#}"));
        }
    }

    pub fn stop(&mut self) {
        let finish = |movie: Movie| move || Ok(format!("Saved {}", movie.finish()?.display()));
        self.closing = self
            .movie
            .take()
            .map(|it| Background::start(&self.wake, finish(it)))
            .or(self.closing.take());
    }

    pub fn is_closing(&self) -> bool {
        self.closing.is_some()
    }

    /// Reports a video that has just been finished.
    pub fn poll(&mut self, notices: &mut Notices) {
        if let Some(outcome) = self.closing.as_ref().and_then(Background::poll) {
            self.closing = None;
            notices.report(outcome);
        }
    }

    pub fn stop_and_wait(&mut self, notices: &mut Notices) {
        self.stop();
        self.closing.take().into_iter().for_each(|closing| notices.report(closing.wait()));
    }
}
