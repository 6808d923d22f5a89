//! Error recovery: what the window does when the solver refuses a change, becomes unstable or
//! loses its device.

use std::sync::Arc;

use anyhow::Error;

use super::editor::{self, Document};
use super::engine::is_build_error;
use super::notices::{Notices, Problem};
use crate::scene::Scene;

#[derive(Default)]
pub struct ErrorRecovery {
    /// The scene that the solver refused and the reason, until the edit is reverted.
    refusal: Option<(Arc<Scene>, String)>,
    /// Why the device no longer works. The window stays open to show the error.
    pub device_error: Option<Error>,
}

impl ErrorRecovery {
    pub fn on_refused(&mut self, error: &Error, scene: &Arc<Scene>, notices: &mut Notices) {
        let cause = format!("{error:#}").replace("--particles ", "a particle count of ");
        // A build error is in the user's code, so reverting the scene would not fix it.
        if !is_build_error(error) {
            self.refusal = Some((scene.clone(), cause.clone()));
        }
        notices.warn(Problem::Solver, cause);
    }

    /// Undoes the edit that the solver refused, if there is one.
    pub fn revert_refused_edit(&mut self, document: &mut Document, notices: &mut Notices) {
        if let Some((scene, cause)) = self.refusal.take()
            && document.revert_refused(&scene)
        {
            notices.clear(&[Problem::Solver]);
            notices.inform(format!("That change was undone: {cause}"));
        }
    }

    pub fn on_unstable(error: &Error, notices: &mut Notices) {
        let advice = "The simulation was rewound to its last good state. Press Space to play.";
        notices.warn(Problem::BlowUp, format!("{error:#}\n{advice}"));
    }

    /// Saves the scene, since nothing more can be simulated.
    pub fn on_device_lost(&mut self, error: Error, document: &Document, notices: &mut Notices) {
        let rescued = editor::rescue(document);
        notices
            .warn(Problem::Device, format!("the OpenCL device has failed: {error:#}\n{rescued}"));
        self.device_error = Some(error);
    }
}
