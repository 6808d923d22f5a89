//! The timeline's axis of time: zooming it, its ruler, the shot's range and the playhead.

use std::ops::Range;

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use crate::app::actions::Action;
use crate::app::panel::state::Model;
use crate::app::panel::style::{ACCENT, GOOD};
use crate::results::round_step;
use crate::scene::on_tick;

/// The room beside the first and the last time, in points.
const MARGIN: f32 = 10.0;
/// From this near, in points, the playhead goes to an end of the shot.
const SNAP_DISTANCE: f32 = 2.0;

pub struct TimeAxis {
    pub rect: Rect,
    times: Range<f64>,
    /// The simulated time from one frame of the shot to the next.
    frame: f64,
    snaps: bool,
}

/// Round values in a range, about `room` apart in a length of points, each with its label.
pub fn marks(values: &Range<f64>, length: f32, room: f32) -> Vec<(f64, String)> {
    let step = round_step((values.end - values.start) * f64::from(room / length.max(room)));
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let all = (0..200).map(|index| ((values.start / step).ceil() + f64::from(index)) * step);
    all.take_while(|it| *it <= values.end)
        .map(|it| (it, format!("{:.decimals$}", it + 0.0)))
        .collect()
}

impl TimeAxis {
    /// Ctrl and the wheel zoom it, and a sideways scroll or a middle drag moves it.
    pub fn follow(ui: &Ui, model: &mut Model, rect: Rect) -> Self {
        let (scene, state) = (&model.editor.document.scene, &mut model.panel.timeline);
        let (input, shot) = (ui.input(Clone::clone), &scene.presentation.shot);
        if state.zoom.is_some() || !input.pointer.any_down() || state.times.is_empty() {
            let written = scene.tracks.iter().filter(|it| it.source.is_none());
            let last = written.filter_map(|it| it.points.last()).map(|(time, _)| *time);
            let end = last.chain([shot.range().end, 0.1]).fold(0.0, f64::max) * 1.15;
            // It doubles when the playhead leaves it, so that it holds still in between.
            let end = end * (model.time / end).max(1.0).log2().ceil().exp2();
            // It also holds still while all is in sight, or a key would jump from under the pointer.
            let is_good =
                state.times.start == 0.0 && (0.6..1.13).contains(&(end / state.times.end));
            let fitted = if is_good { state.times.clone() } else { 0.0..end };
            state.times = state.zoom.clone().unwrap_or(fitted);
        }
        let frame = scene.presentation.time_scale / shot.fps;
        let mut axis =
            Self { rect, times: state.times.clone(), frame, snaps: !input.modifiers.command };
        if let Some(pointer) = input.pointer.hover_pos().filter(|_| ui.rect_contains_pointer(rect))
        {
            let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
            let (moved, zoom) =
                (input.smooth_scroll_delta.x + dragged, f64::from(input.zoom_delta()));
            if moved != 0.0 || zoom != 1.0 {
                let (anchor, old) =
                    (axis.time(pointer.x - moved), axis.times.end - axis.times.start);
                let length = (old / zoom).clamp(0.02, 1e7);
                let start =
                    (anchor - (axis.time(pointer.x) - axis.times.start) * length / old).max(0.0);
                axis.times = start..start + length;
                state.zoom = Some(axis.times.clone());
            }
        }
        axis
    }

    fn width(&self) -> f32 {
        (self.rect.width() - 2.0 * MARGIN).max(1.0)
    }

    pub fn x(&self, time: f64) -> f32 {
        let share = (time - self.times.start) / (self.times.end - self.times.start);
        self.rect.left() + MARGIN + self.width() * share as f32
    }

    pub fn time(&self, x: f32) -> f64 {
        let share = (x - self.rect.left() - MARGIN) / self.width();
        self.times.start + f64::from(share) * (self.times.end - self.times.start)
    }

    /// The nearest frame, or with Ctrl the nearest millisecond.
    pub fn snapped(&self, time: f64) -> f64 {
        on_tick(if self.snaps { (time / self.frame).round() * self.frame } else { time }).max(0.0)
    }

    /// Shows the times, what has been played, and the shot, whose ends can be dragged.
    pub fn ruler(&self, ui: &mut Ui, model: &mut Model, height: f32) {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let (rect, visuals) = (row.with_min_x(self.rect.left()), ui.visuals());
        let number =
            (model.time - model.editor.document.scene.presentation.shot.start) / self.frame;
        let clock = match number.round() {
            ..0.0 => format!("{:.3} s, before the shot", model.time),
            number => format!("{:.3} s, frame {:.0}", model.time, number + 0.0),
        };
        ui.painter().text(
            row.left_center(),
            Align2::LEFT_CENTER,
            clock,
            FontId::proportional(13.0),
            ACCENT,
        );

        let painter = ui.painter_at(self.rect);
        painter.rect_filled(self.rect, 0.0, visuals.extreme_bg_color);
        let shot = &mut model.editor.document.scene.presentation.shot;
        let band = |times: Range<f64>, rows| {
            Rect::from_x_y_ranges(self.x(times.start)..=self.x(times.end), rows)
        };
        painter.rect_filled(
            band(shot.range(), self.rect.y_range()),
            0.0,
            Color32::from_white_alpha(9),
        );
        if let Some(played) = model.statistics.seekable.clone() {
            painter.rect_filled(
                band(played, (rect.bottom() - 3.0..=rect.bottom()).into()),
                0.0,
                visuals.selection.bg_fill,
            );
        }
        for (time, label) in marks(&self.times, self.width(), 60.0) {
            let x = self.x(time);
            painter.vline(x, self.rect.y_range(), Stroke::new(1.0, Color32::from_white_alpha(14)));
            painter.text(
                pos2(x + 3.0, rect.top()),
                Align2::LEFT_TOP,
                label + " s",
                FontId::proportional(11.0),
                visuals.text_color(),
            );
        }

        let ruler = ui.interact(rect, ui.scope_id().with("ruler"), Sense::click_and_drag());
        ruler.widget_info(|| WidgetInfo::labeled(egui::Role::Slider, true, "Playhead"));
        let is_moved = ui.input(|it| {
            it.pointer.primary_pressed()
                || (it.pointer.primary_down() && it.pointer.delta().x != 0.0)
        });
        let Range { start, end } = shot.range();
        if let Some(pointer) = ruler.interact_pointer_pos().filter(|_| is_moved) {
            let x = rect.x_range().clamp(pointer.x);
            // A point can span several frames, and the shot's end need not be on one.
            let is_near = |time: &f64| self.snaps && (self.x(*time) - x).abs() <= SNAP_DISTANCE;
            let time = [start, end].into_iter().find(is_near);
            model.actions.push(Action::Seek(time.unwrap_or(self.snapped(self.time(x)))));
        }
        for (name, time, side) in [("The shot's start", start, -1.0), ("The shot's end", end, 1.0)]
        {
            // Each lies outside the shot, so that the playhead can still be put on its first and last frame.
            let grip = Rect::from_center_size(
                pos2(self.x(time) + 5.0 * side, rect.center().y),
                vec2(7.0, height),
            );
            let handle = ui.interact(grip.intersect(rect), ui.scope_id().with(name), Sense::drag());
            handle.widget_info(|| WidgetInfo::labeled(egui::Role::Slider, true, name));
            // It is drawn under the ruler's labels.
            painter.rect_filled(
                grip.with_min_y(rect.top() + 13.0),
                2.0,
                if handle.hovered() { Color32::WHITE } else { GOOD },
            );
            let handle = handle.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(name);
            if let Some(pointer) =
                handle.interact_pointer_pos().filter(|_| handle.drag_delta().x != 0.0)
            {
                let time = self.snapped(self.time(pointer.x - 5.0 * side));
                (shot.start, shot.end) = if side < 0.0 {
                    (time.min(on_tick(end - self.frame).max(0.0)), Some(end))
                } else {
                    (start, Some(time.max(on_tick(start + self.frame))))
                };
            }
        }
    }

    pub fn playhead(&self, ui: &Ui, model: &Model) {
        ui.painter_at(self.rect).vline(
            self.x(model.time),
            self.rect.y_range(),
            Stroke::new(1.5, ACCENT),
        );
    }
}
