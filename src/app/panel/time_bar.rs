//! The time bar under the picture, for seeking, looping and recording what has been played.

use std::ops::Range;

use egui::{Align, Button, Layout, Pos2, Rect, Sense, Ui, WidgetInfo, vec2};

use super::state::Model;
use super::style::{ACCENT, GOOD, KEYED};
use crate::app::actions::Action;
use crate::app::solver_thread::MEMORY_SHARE;

const SLOW: f64 = 0.2;

pub fn show(ui: &mut Ui, model: &mut Model) {
    let now = model.statistics.status.time;
    ui.horizontal_centered(|ui| {
        let keys = Button::new("◆ Keys").selected(model.panel.timeline.is_open);
        let keys = ui.add(keys).on_hover_text("Shows the timeline of the shot and its keys (T)");
        model.actions.extend(
            keys.accessible_name("Show the keys").clicked().then_some(Action::ToggleTimeline),
        );
        let Some(seekable) = model.statistics.seekable.clone() else {
            return drop(ui.weak("There is no history to rewind."));
        };
        let mut button = |ui: &mut Ui, button: Button, enabled, help, action| {
            if ui.add_enabled(enabled, button).on_hover_text(help).clicked() {
                model.actions.push(action);
            }
        };
        button(
            ui,
            Button::new("Back"),
            now > seekable.start,
            "One frame back (,)",
            Action::StepBack,
        );
        // In the past, the default interval runs from now to the end. Otherwise it is the whole
        // history.
        let is_past = model.statistics.is_replaying;
        let usual = if is_past { now..seekable.end } else { seekable.clone() };
        let (is_looping, has_any) = (model.interval.is_some(), !seekable.is_empty());
        let help = "Repeats from here to the end. Shift+drag on the bar to choose an interval";
        let toggle = Action::Loop((!is_looping).then(|| usual.clone()));
        button(ui, Button::new("Loop").selected(is_looping), has_any, help, toggle);
        let (help, interval) =
            ("Makes a video of the loop, or from here to the end", model.interval.clone());
        let record = Action::RecordInterval(interval.unwrap_or(usual));
        button(ui, Button::new("Video"), has_any && !model.activity.recording, help, record);
        let help = "Discards the timeline after this moment, and simulates on from here";
        button(ui, Button::new("Continue here"), is_past, help, Action::Branch);

        let time_scale = &mut model.editor.document.scene.presentation.time_scale;
        let is_slow = *time_scale < 1.0;
        if ui
            .add(Button::new("Slow").selected(is_slow))
            .on_hover_text("Turns slow motion on or off")
            .clicked()
        {
            *time_scale = if is_slow { 1.0 } else { SLOW };
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let size = vec2(110.0, ui.available_height());
            let share = 100.0 * MEMORY_SHARE;
            let times = egui::Label::new(format!("{:.2} to {:.2} s", seekable.start, seekable.end));
            let help = format!(
                "The times you can rewind to. The history uses up to {share} % of device memory"
            );
            if ui.available_width() > 2.0 * size.x {
                ui.add_sized(size, times).on_hover_text(help);
            }
            track(ui, model, seekable);
        });
    });
}

fn track(ui: &mut Ui, model: &mut Model, seekable: Range<f64>) {
    let size = vec2(ui.available_width().max(20.0), ui.available_height());
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Slider, true, "Timeline"));
    let (rail, length) = (
        Rect::from_center_size(rect.center(), vec2(size.x - 14.0, 6.0)),
        seekable.end - seekable.start,
    );
    let time_at = |point: Pos2| {
        seekable.start
            + length * f64::from(((point.x - rail.left()) / rail.width()).clamp(0.0, 1.0))
    };
    let place = |time: f64| {
        rail.left()
            + rail.width() * ((time - seekable.start) / length.max(1e-9)).clamp(0.0, 1.0) as f32
    };

    let (origin, is_picking, has_moved) = ui.input(|input| {
        let pointer = &input.pointer;
        (
            pointer.press_origin(),
            input.modifiers.shift,
            pointer.any_pressed() || pointer.delta().x != 0.0,
        )
    });
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| has_moved) {
        let (from, to) = (time_at(origin.unwrap_or(pointer)), time_at(pointer));
        model.actions.push(match is_picking {
            true => Action::Loop((from != to).then(|| from.min(to)..from.max(to))),
            false => Action::Seek(to),
        });
    }

    let (painter, now) = (ui.painter(), place(model.statistics.status.time));
    painter.rect_filled(rail, 3.0, ui.visuals().widgets.inactive.bg_fill);
    painter.rect_filled(rail.with_max_x(now), 3.0, ui.visuals().selection.bg_fill);
    if let Some(interval) = &model.interval {
        let marked = Rect::from_x_y_ranges(
            place(interval.start)..=place(interval.end),
            rail.expand(4.0).y_range(),
        );
        painter.rect_filled(marked, 2.0, GOOD.gamma_multiply(0.4));
    }
    let points = model.editor.document.scene.tracks.iter().flat_map(|track| track.points.iter());
    let mut places = Vec::from_iter(
        points.filter(|(at, _)| seekable.contains(at)).map(|(at, _)| place(*at).round()),
    );
    // A track from a table can have thousands of points in one pixel.
    places.dedup();
    for x in places {
        painter.circle_filled(Pos2::new(x, rail.top() - 5.0), 2.0, KEYED);
    }
    painter.circle_filled(Pos2::new(now, rail.center().y), 6.0, ACCENT);
}
