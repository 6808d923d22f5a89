//! Error recovery: what the window does when the solver refuses a change, becomes unstable or
//! loses its device.

use std::sync::Arc;

use anyhow::Error;

use super::editor::{self, Document};
use super::engine::is_build_error;
use super::notices::{Notices, Problem};
use super::panel::short;
use crate::scene::Scene;
use crate::sim::spacing_for;

#[derive(Default)]
pub struct ErrorRecovery {
    /// The scene that the solver refused and the reason, until the edit is reverted.
    refusal: Option<(Arc<Scene>, String)>,
    /// Why the device no longer works. The window stays open to show the error.
    pub device_error: Option<Error>,
}

/// Advice about `--particles` becomes a spacing, which still holds once the edit has been undone.
fn in_the_panels_words(message: &str, scene: &Scene) -> String {
    let Some((before, after)) = message.split_once("--particles ") else { return message.into() };
    let digits = after.split(',').next().unwrap_or_default();
    let Ok(count) = digits.parse() else { return message.into() };
    let spacing = 1.01 * spacing_for(scene, count);
    let crop = match scene.world.map_frame() {
        Some(_) => ". Cropping the terrain makes the tank smaller",
        None => "",
    };
    format!("{before}a spacing of at least {} m{crop}", short(spacing))
}

impl ErrorRecovery {
    pub fn on_refused(&mut self, error: &Error, scene: &Arc<Scene>, notices: &mut Notices) {
        let cause = in_the_panels_words(&format!("{error:#}"), scene);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_about_a_count_is_given_as_a_spacing() {
        let scene = crate::sim::tests::scene(
            "tank.size = [2, 2, 2]\nfluid = [{ box = { min = [0, 0, 0], max = [1, 1, 1] } }]",
        );
        let advice =
            in_the_panels_words("Too many. Use --particles 1000, or a larger spacing", &scene);
        assert_eq!(advice, "Too many. Use a spacing of at least 0.101 m");
    }
}
