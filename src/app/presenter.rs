//! The presenter gets the solver's pictures onto the screen. It owns the viewport, switches between
//! sharing and copying, and profiles the hand-over.

use anyhow::Result;

use super::editor::Reloader;
use super::notices::{Notices, Problem};
use super::profiler::Profiler;
use super::sharing::{HandoverMode, SharingInfo};
use super::viewport::Viewport;
use crate::display;
use crate::interop::Interop;
use crate::picture::{Gl, Preview, View};
use crate::scene::Scene;

pub struct Presenter<'a> {
    pub viewport: Viewport<'a>,
    gl: Gl,
    pub interop: &'a Interop,
    /// A switch of mode waits for the next picture, so that the window is never blank.
    requested_mode: Option<HandoverMode>,
    pub profiler: Profiler,
    /// What a live window shows while a scene starts.
    preview: Option<Preview>,
    panorama_problem: Option<String>,
}

impl<'a> Presenter<'a> {
    pub fn new(gl: Gl, interop: &'a Interop, preview: Option<Preview>) -> Result<Self> {
        let viewport = Viewport::new(&gl, interop)?;
        Ok(Self {
            viewport,
            gl,
            interop,
            requested_mode: None,
            profiler: Profiler::default(),
            preview,
            panorama_problem: None,
        })
    }

    pub fn has_picture(&self) -> bool {
        self.viewport.canvas.frame().is_some()
    }

    /// Draws the scene at rest into the window, if this is a live one. Returns whether it did.
    pub fn show_preview(&mut self, scene: &Scene, view: View) -> Result<bool> {
        Ok(self.preview.as_mut().map(|preview| preview.show(scene, view)).transpose()?.is_some())
    }

    /// Draws the picture into the window. Returns whether drawing again would refine it.
    pub fn draw(&mut self, view: View, notices: &mut Notices) -> Result<bool> {
        self.viewport.show(view)?;
        if let Some(error) = self.viewport.problem.take() {
            notices.warn(Problem::Action, format!("{error:#}"));
        }
        // It is only said when it changes, so that it can be dismissed.
        let problem = self.viewport.canvas.problem().map(String::from);
        if std::mem::replace(&mut self.panorama_problem, problem.clone()) != problem {
            notices.set(Problem::Panorama, problem);
        }
        Ok(self.viewport.is_refining())
    }

    pub fn request_mode(&mut self, mode: HandoverMode) {
        self.requested_mode = Some(mode);
    }

    /// The available mode that follows the requested one, or else the current one.
    pub fn next_mode(&self) -> HandoverMode {
        let sharing = SharingInfo::of(self.interop);
        sharing.mode_after(self.requested_mode.unwrap_or(sharing.mode))
    }

    /// Switches to the requested mode, and returns whether there was one. Present a picture next,
    /// since the viewport may now be empty.
    pub fn switch_mode(&mut self, reloader: &Reloader, notices: &mut Notices) -> Result<bool> {
        let Some(mode) = self.requested_mode.take() else { return Ok(false) };
        let was_shared = self.interop.is_shared();
        self.interop.switch_to(mode)?;
        if self.interop.is_shared() != was_shared {
            // An object can't change between shared and copied, so all of them are made again.
            self.viewport = Viewport::new(&self.gl, self.interop)?;
            reloader.reload_shaders(&mut self.viewport, notices);
        }
        // The switch slows this frame, so it is left out of the profile.
        self.profiler.restart();
        display::log_pairing(self.interop);
        Ok(true)
    }
}
