//! What the window does when the solver refuses a change, blows up or loses its device.

use std::sync::Arc;

use anyhow::Error;

use super::editor::{self, Document};
use super::notices::{Notices, Problem};
use crate::app::engine::is_build_error;
use crate::scene::Scene;

#[derive(Default)]
pub struct Setbacks {
    /// A scene that the solver would not take, and why.
    refusal: Option<(Arc<Scene>, String)>,
    /// Why the device no longer works. The window stays, to say so.
    pub device_error: Option<Error>,
}

impl Setbacks {
    pub fn refused(&mut self, error: &Error, scene: &Arc<Scene>, notices: &mut Notices) {
        let cause = format!("{error:#}").replace("--particles ", "a particle count of ");
        // It is the code that has to be mended then, and not the scene.
        if !is_build_error(error) {
            self.refusal = Some((scene.clone(), cause.clone()));
        }
        notices.warn(Problem::Solver, cause);
    }

    /// Undoes the change that was refused, if there is one.
    pub fn take_back(&mut self, document: &mut Document, notices: &mut Notices) {
        if let Some((scene, cause)) = self.refusal.take()
            && document.retract(&scene)
        {
            notices.clear(&[Problem::Solver]);
            notices.inform(format!("That change has been taken back: {cause}"));
        }
    }

    pub fn blew_up(error: &Error, notices: &mut Notices) {
        let message = format!("{error:#}\nIt is back at its last good state. Press Space to play.");
        notices.warn(Problem::BlowUp, message);
    }

    pub fn lost_device(&mut self, error: Error, document: &Document, notices: &mut Notices) {
        let rescued = editor::rescue(document);
        notices
            .warn(Problem::Device, format!("the OpenCL device has failed: {error:#}\n{rescued}"));
        self.device_error = Some(error);
    }
}
