//! The timeline under the picture: the shot's range, and the keys of each track as rows or as curves.

mod axis;
mod controls;
mod curves;
mod dots;
mod rows;

use egui::{Panel, Ui};

use super::state::Model;
use axis::TimeAxis;

/// In points. The tracks' names stand left of their keys.
const NAME_WIDTH: f32 = 190.0;
const RULER_HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, model: &mut Model) {
    let (state, tracks) = (&mut model.panel.timeline, model.editor.document.scene.tracks.len());
    // It opens for a new track, so that the user sees where a key has gone.
    state.is_open |= state.tracks.replace(tracks).is_some_and(|before| tracks > before);
    if !state.is_open {
        return;
    }
    let most = (0.6 * ui.available_height()).max(120.0);
    let panel =
        Panel::bottom("timeline").resizable(true).default_size(190.0).size_range(120.0..=most);
    let shown = panel.show(ui, |ui| {
        controls::shot(ui, model);
        controls::selection(ui, model);
        let room = ui.available_rect_before_wrap();
        let axis = TimeAxis::follow(ui, model, room.with_min_x(room.left() + NAME_WIDTH));
        axis.ruler(ui, model, RULER_HEIGHT);
        rows::show(ui, model, &axis);
        if model.panel.timeline.shows_curves {
            curves::show(ui, model, &axis, axis.rect.with_min_y(room.top() + RULER_HEIGHT));
        }
        axis.playhead(ui, model);
    });
    model.panel.timeline.shown_height = shown.response.rect.height();
}
