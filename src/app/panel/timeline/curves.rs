//! The curve view: one track's values over time, with keys that are dragged in both.

use egui::{Align2, Color32, FontId, Rect, Sense, Shape, Stroke, Ui, pos2};

use super::axis::{TimeAxis, marks};
use super::dots::{self, Dot};
use crate::app::panel::state::Model;
use crate::app::panel::style::{ACCENT, AXES};

/// The room over the greatest value and under the least, in points.
const MARGIN: f32 = 10.0;

pub fn show(ui: &Ui, model: &mut Model, axis: &TimeAxis, rect: Rect) {
    let (scene, state) = (&model.editor.document.scene, &mut model.panel.timeline);
    let wanted = model.editor.keys.selected.last().map(|key| &key.target).or(state.curve.as_ref());
    let index = scene.tracks.iter().position(|track| Some(&track.target) == wanted).unwrap_or(0);
    let Some(track) = scene.tracks.get(index) else { return };
    state.curve = Some(track.target.clone());
    let components = if track.target.is_vector(scene) { 0..3 } else { 0..1 };
    if state.gesture.is_none() {
        let values = || {
            track
                .points
                .iter()
                .flat_map(|(_, value)| &value.as_slice()[components.clone()])
                .copied()
        };
        let (low, high) =
            (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
        // A flat curve gets room to be dragged in.
        let room = if high > low { 0.0 } else { low.abs().max(1.0) / 2.0 };
        state.values = low - room..high + room;
    }
    let (values, height) = (state.values.clone(), (rect.height() - 2.0 * MARGIN).max(1.0));
    let per_point = (values.end - values.start) / f64::from(height);
    let y = |value: f64| rect.bottom() - MARGIN - ((value - values.start) / per_point) as f32;

    let painter = ui.painter_at(rect);
    for (value, label) in marks(&values, height, 22.0) {
        painter.hline(rect.x_range(), y(value), Stroke::new(1.0, Color32::from_white_alpha(14)));
        let place = pos2(rect.right() - 4.0, y(value));
        painter.text(
            place,
            Align2::RIGHT_CENTER,
            label,
            FontId::proportional(11.0),
            ui.visuals().weak_text_color(),
        );
    }
    let mut all = Vec::new();
    for component in components.clone() {
        let columns = (0..=rect.width() as u32 / 2).map(|step| rect.left() + 2.0 * step as f32);
        let curve = columns.map(|x| pos2(x, y(track.value_at(axis.time(x))[component])));
        let color = if components.len() > 1 {
            AXES[component]
        } else {
            track.target.axis.map_or(ACCENT, |it| AXES[it])
        };
        painter.add(Shape::line(curve.collect(), Stroke::new(1.5, color)));
        all.extend(Dot::all(track, axis, Some(component), |key| y(key.value[component])));
    }
    let area = ui.interact(rect, ui.scope_id().with("curves"), Sense::click_and_drag());
    dots::show(ui, model, (&area, axis), &all, per_point);
    if let Some(place) = area.interact_pointer_pos().filter(|_| area.double_clicked()) {
        model.editor.keys.insert(
            &mut model.editor.document.scene,
            index,
            axis.snapped(axis.time(place.x)),
        );
    }
}
