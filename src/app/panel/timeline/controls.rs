//! The two lines of controls over the timeline: for the shot, and for the selected keys.

use egui::{Button, Ui};

use crate::app::actions::Action;
use crate::app::editor::{ValueChange, parameter_of};
use crate::app::panel::labels;
use crate::app::panel::number::NumberField;
use crate::app::panel::state::Model;
use crate::scene::{Ease, Track, on_tick};

const EASES: [(Ease, &str); 3] = [
    (Ease::Linear, "The value meets these keys in straight lines"),
    (Ease::Smooth, "It passes through them along a curve"),
    (Ease::Stop, "It slows to rest at them"),
];

/// Returns the number if it was changed.
fn number(
    ui: &mut Ui,
    name: &str,
    unit: &str,
    limits: (f64, f64),
    speed: f64,
    mut value: f64,
) -> Option<f64> {
    let before = value;
    NumberField { name, unit, limits, speed, is_whole: false }.show(ui, &mut value);
    (value != before).then_some(value)
}

/// A line that scrolls if the window is too narrow for it.
fn line(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let area = egui::ScrollArea::horizontal().id_salt(name).auto_shrink([false, true]);
    area.show(ui, |ui| ui.horizontal(contents));
}

pub fn shot(ui: &mut Ui, model: &mut Model) {
    ui.add_space(3.0);
    line(ui, "shot", |ui| {
        let (state, shot) =
            (&mut model.panel.timeline, &mut model.editor.document.scene.presentation.shot);
        ui.selectable_value(&mut state.shows_curves, false, "Keys");
        ui.selectable_value(&mut state.shows_curves, true, "Curves");
        ui.separator();
        let range = shot.range();
        // An end that is set past the other takes it along.
        let length = range.end - range.start;
        ui.label("Shot from");
        if let Some(start) = number(ui, "Shot start", "s", (0.0, 1e6), 0.02, range.start) {
            let end = if start < range.end { range.end } else { on_tick(start + length).min(1e6) };
            (shot.start, shot.end) = (start, Some(end));
        }
        ui.label("to");
        if let Some(end) = number(ui, "Shot end", "s", (0.0, 1e6), 0.02, shot.range().end) {
            let start =
                if end > range.start { range.start } else { on_tick(end - length).max(0.0) };
            (shot.start, shot.end) = (start, Some(end));
        }
        ui.label("at");
        shot.fps =
            number(ui, "Shot frame rate", "fps", (0.01, 1e4), 0.2, shot.fps).unwrap_or(shot.fps);
        let is_playing = model.interval == Some(shot.range());
        let play = ui
            .add(Button::new("Play the shot").selected(is_playing))
            .on_hover_text("Plays it again and again");
        model.actions.extend(play.clicked().then_some(if is_playing {
            Action::Loop(None)
        } else {
            Action::PlayShot
        }));
        let key = ui
            .button("Key the camera")
            .on_hover_text("Gives the camera this view at the playhead (K)");
        model.actions.extend(key.clicked().then_some(Action::KeyView));
        let fit = ui.add_enabled(state.zoom.is_some(), Button::new("Fit"));
        if fit.on_disabled_hover_text("Ctrl and the wheel zoom the timeline").clicked() {
            state.zoom = None;
        }
    });
}

/// The menu of a key that is right-clicked.
pub fn menu(ui: &mut Ui, model: &mut Model) {
    for (ease, help) in EASES {
        if ui.button(labels::choice(Ease::NAMES[ease as usize])).on_hover_text(help).clicked() {
            model.editor.keys.ease(&mut model.editor.document.scene, ease);
        }
    }
    for (label, action) in [("Copy", Action::CopyKeys), ("Delete", Action::Delete)] {
        model.actions.extend(ui.button(label).clicked().then_some(action));
    }
}

pub fn selection(ui: &mut Ui, model: &mut Model) {
    line(ui, "selection", |ui| {
        let (keys, scene) = (&mut model.editor.keys, &mut model.editor.document.scene);
        let chosen = Vec::from_iter(
            keys.chosen(scene).into_iter().map(|(track, key)| (track.target.clone(), key)),
        );
        for (label, is_enabled, action) in [
            ("Copy", !chosen.is_empty(), Action::CopyKeys),
            ("Paste", keys.can_paste(), Action::PasteKeys),
            ("Delete", !chosen.is_empty(), Action::Delete),
        ] {
            let button = ui
                .add_enabled(is_enabled, Button::new(label))
                .accessible_name(format!("{label} keys"));
            model.actions.extend(button.clicked().then_some(action));
        }
        ui.separator();
        let Some(earliest) = chosen.iter().map(|(_, key)| key.time).reduce(f64::min) else {
            return drop(
                ui.weak("Click a key or drag over several. Double-click a row to add one."),
            );
        };
        for (ease, help) in EASES {
            let is_theirs = chosen.iter().all(|(_, key)| key.ease == ease);
            let name = labels::choice(Ease::NAMES[ease as usize]);
            let button =
                ui.selectable_label(is_theirs, &name).accessible_name(format!("Ease: {name}"));
            if button.on_hover_text(help).clicked() {
                keys.ease(scene, ease);
            }
        }
        ui.separator();
        ui.label("At");
        // These fields are only typed into. A drag would overwrite each key that it passed.
        if let Some(time) = number(ui, "Key time", "s", (0.0, Track::LATEST), 0.0, earliest) {
            keys.shift(scene, time - earliest);
        }
        let [(target, key)] = &chosen[..] else {
            return drop(ui.weak(format!("{} keys", chosen.len())));
        };
        let Some(parameter) = parameter_of(target, scene) else { return };
        ui.label("it is");
        let names =
            if target.is_vector(scene) { &["Key x", "Key y", "Key z"][..] } else { &["Key value"] };
        let speed = (parameter.slider.1 - parameter.slider.0) / 500.0;
        for (component, name) in names.iter().enumerate() {
            if let Some(value) =
                number(ui, name, parameter.unit, parameter.limits, speed, key.value[component])
            {
                keys.adjust(
                    scene,
                    ValueChange { target, component, by: value - key.value[component] },
                );
            }
        }
    });
}
