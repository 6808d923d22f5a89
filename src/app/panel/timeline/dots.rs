//! Keys as they are drawn in the timeline, and what the pointer does to them.

use egui::{
    Color32, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::axis::TimeAxis;
use crate::app::editor::{KeyId, ValueChange, parameter_of};
use crate::app::panel::labels;
use crate::app::panel::state::{Gesture, Model};
use crate::app::panel::style::{ACCENT, KEYED};
use crate::scene::{Ease, Keyframe, Scene, Track};

/// How near to a key a click must be, in points.
const PICK_RADIUS: f32 = 8.0;

pub struct Dot {
    pub key: KeyId,
    pub ease: Ease,
    /// In the curves, the component whose value it shows.
    pub component: Option<usize>,
    pub place: Pos2,
}

pub fn track_name(track: &Track, scene: &Scene) -> String {
    let label = parameter_of(&track.target, scene).map_or(track.target.key, |it| it.label);
    let axis = track.target.axis.map_or("", |axis| [" x", " y", " z"][axis]);
    format!("{}: {label}{axis}", labels::owner(&track.target.owner, scene))
}

impl Dot {
    /// The keys of a track that are in sight. One that is read from a file has none.
    pub fn all(
        track: &Track,
        axis: &TimeAxis,
        component: Option<usize>,
        y: impl Fn(&Keyframe) -> f32,
    ) -> Vec<Self> {
        let keys = if track.source.is_none() { track.keyframes() } else { Vec::new() };
        let dot = |it: &Keyframe| {
            let key = KeyId { target: track.target.clone(), time: it.time };
            Self { key, ease: it.ease, component, place: Pos2::new(axis.x(it.time), y(it)) }
        };
        keys.iter().filter(|it| axis.rect.x_range().contains(axis.x(it.time))).map(dot).collect()
    }

    /// Its shape tells its ease.
    fn draw(&self, painter: &Painter, is_selected: bool) {
        let (fill, edge) =
            (if is_selected { Color32::WHITE } else { KEYED }, Stroke::new(1.0, Color32::BLACK));
        let diamond = [(0.0, -6.0), (6.0, 0.0), (0.0, 6.0), (-6.0, 0.0)]
            .map(|(x, y)| self.place + vec2(x, y));
        painter.add(match self.ease {
            Ease::Linear => Shape::convex_polygon(diamond.into(), fill, edge),
            Ease::Smooth => Shape::circle_filled(self.place, 4.5, fill),
            Ease::Stop => {
                Shape::rect_filled(Rect::from_center_size(self.place, Vec2::splat(8.0)), 0.0, fill)
            }
        });
    }
}

/// Draws the dots in an area, and selects and drags their keys. One point up is `value_per_point`.
pub fn show(
    ui: &Ui,
    model: &mut Model,
    (area, axis): (&Response, &TimeAxis),
    dots: &[Dot],
    value_per_point: f64,
) {
    let (painter, input) = (ui.painter_at(area.rect), ui.input(Clone::clone));
    let (keys, scene) = (&mut model.editor.keys, &mut model.editor.document.scene);
    let (gesture, extends) =
        (&mut model.panel.timeline.gesture, input.modifiers.shift || input.modifiers.command);
    let under = |place: Pos2| {
        let near = dots.iter().filter(|dot| dot.place.distance(place) < PICK_RADIUS);
        near.min_by(|a, b| a.place.distance(place).total_cmp(&b.place.distance(place)))
    };
    if let Some(place) = area.interact_pointer_pos().filter(|_| area.clicked()) {
        keys.selected.retain(|_| extends);
        under(place).into_iter().for_each(|dot| keys.toggle(dot.key.clone()));
    }
    let pointed = area.interact_pointer_pos().filter(|_| area.secondary_clicked()).and_then(under);
    if let Some(dot) = pointed.filter(|dot| !keys.selected.contains(&dot.key)) {
        keys.selected = [dot.key.clone()].into();
    }
    if let Some(origin) =
        input.pointer.press_origin().filter(|_| area.drag_started_by(PointerButton::Primary))
    {
        let dot = under(origin);
        if dot.is_none_or(|dot| !keys.selected.contains(&dot.key)) {
            keys.selected.retain(|_| extends);
            keys.selected.extend(dot.map(|dot| dot.key.clone()));
        }
        *gesture = Some(dot.map_or(
            Gesture::Box(keys.selected.clone()),
            |Dot { key, component, .. }| Gesture::Keys {
                from: keys.begin_drag(scene),
                target: key.target.clone(),
                time: key.time,
                component: *component,
            },
        ));
    }
    gesture.take_if(|_| !area.dragged());
    match (gesture.as_ref(), input.pointer.press_origin().zip(input.pointer.latest_pos())) {
        (Some(Gesture::Keys { from, target, time, component }), Some((origin, now))) => {
            // A drag in the curves that is nearly straight changes only the time, or only the value.
            let moved = now - origin;
            let [across, up] = [moved.x, -moved.y]
                .map(|it| if it.abs() < 0.15 * moved.abs().max_elem() { 0.0 } else { it });
            let seconds = axis.snapped(axis.time(axis.x(*time) + across)) - time;
            let by = f64::from(up) * value_per_point;
            let value = component.map(|component| ValueChange { target, component, by });
            keys.drag(scene, from, if across == 0.0 { 0.0 } else { seconds }, value);
        }
        (Some(Gesture::Box(before)), Some((origin, now))) => {
            let chosen = Rect::from_two_pos(origin, now);
            painter.rect_filled(chosen, 0.0, ACCENT.gamma_multiply(0.2));
            let inside = dots.iter().filter(|dot| chosen.contains(dot.place)).map(|dot| &dot.key);
            keys.selected = before.iter().chain(inside).cloned().collect();
        }
        _ => {}
    }
    for (index, dot) in dots.iter().enumerate() {
        dot.draw(&painter, keys.selected.contains(&dot.key));
        let spot = ui.interact(
            Rect::from_center_size(dot.place, Vec2::splat(8.0)),
            area.id.with(index),
            Sense::hover(),
        );
        spot.widget_info(|| {
            let track = scene.tracks.iter().find(|it| it.target == dot.key.target);
            let name = track.map(|track| track_name(track, scene)).unwrap_or_default();
            let component = dot.component.map_or("", |it| [", x", ", y", ", z"][it]);
            WidgetInfo::labeled(
                egui::Role::Button,
                true,
                format!("{name} at {} s{component}", dot.key.time),
            )
        });
    }
    if !keys.selected.is_empty() {
        area.context_menu(|ui| super::controls::menu(ui, model));
    }
}
