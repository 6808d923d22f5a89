//! A widget for each kind of parameter. The panel has no list of its own: it shows what is declared.

use egui::{
    Align, CollapsingHeader, Color32, ComboBox, Layout, Pos2, Rect, Response, RichText, Sense,
    Shape, Slider, SliderClamping, Stroke, Ui, WidgetInfo, vec2,
};

use super::labels;
use super::number::{NumberField, VALUE_WIDTH};
use super::state::{Model, Revealed};
use super::style::{ACCENT, KEYED};
use crate::app::actions::Action;
use crate::scene::{Keyframer, Keying, Kind, Owner, Parameter, Scene, Tunable, Value};

/// The label's column is followed by the diamond that sets a track's keys.
const LABEL_WIDTH: f32 = 104.0;
const DIAMOND_WIDTH: f32 = 12.0;
const RESET_WIDTH: f32 = 18.0;

/// Shows the parameters that have an effect, for a part of `owner` that can't have tracks.
pub fn parameters(ui: &mut Ui, part: &mut dyn Tunable, owner: &Owner, revealed: Option<&Revealed>) {
    for parameter in part.declared() {
        if labels::applies(part, parameter.key) {
            let row = ui.push_id(parameter.key, |ui| self::parameter(ui, part, &parameter));
            mark_if_revealed(ui, revealed, owner, parameter.key, row.response.rect);
        }
    }
}

/// Shows the parameters of a part of the scene at the playhead, each with its keyframe button.
pub fn animatable_parameters(ui: &mut Ui, model: &mut Model, owner: Owner, hidden: &[&str]) {
    some_parameters(ui, model, owner, |key| !hidden.contains(&key));
}

/// The same for those with a wanted key. One that has no effect is shown only if it was searched for.
pub fn some_parameters(
    ui: &mut Ui,
    model: &mut Model,
    owner: Owner,
    is_wanted: impl Fn(&str) -> bool,
) {
    let (revealed, spacing) = (model.panel.revealed.as_ref(), model.statistics.status.spacing);
    let scale = length_scale(&owner, &model.editor.document.scene);
    let mut part = Keyframer::new(&mut model.editor.document.scene, owner.clone(), model.time);
    for parameter @ Parameter { key, label, .. } in
        part.declared().into_iter().filter(|it| is_wanted(it.key))
    {
        let applies = labels::applies(&part, key);
        if !applies && !revealed.is_some_and(|it| (&it.owner, it.key) == (&owner, key)) {
            continue;
        }
        let row = ui.push_id(key, |ui| {
            let corner = ui.cursor().min;
            self::parameter(ui, &mut part, &fitted(&parameter, scale, spacing));
            if keyframe_button(ui, corner, label, part.keying(key)) {
                part.toggle_point(key);
            }
            if !applies {
                ui.weak(format!("It has no effect now. {}", parameter.help));
            }
        });
        mark_if_revealed(ui, revealed, &owner, key, row.response.rect);
    }
}

/// The power of ten by which a scene is larger than the tank of a few metres that sliders are declared for.
fn length_scale(owner: &Owner, scene: &Scene) -> f64 {
    match owner {
        // The tank's own size would move the slider that sets it.
        Owner::Tank | Owner::Material(_) => 1.0,
        _ => 10f64.powf((scene.world.tank.size.max() / 2.0).log10().round()),
    }
}

/// A parameter whose slider, and whose value when it is switched on, suit this scene.
fn fitted(declared: &Parameter<()>, scale: f64, spacing: f64) -> Parameter<()> {
    let mut parameter = declared.detached();
    if parameter.unit == "m" {
        parameter.slider = (scale * declared.slider.0, scale * declared.slider.1);
        parameter.usual = match declared.usual {
            _ if declared.key == "spacing" && spacing > 0.0 => Value::Number(spacing),
            Value::Number(length) if declared.optional => Value::Number(scale * length),
            usual => usual,
        };
    }
    parameter
}

/// Outlines the row of the parameter that was searched for, and scrolls to it.
pub fn mark_if_revealed(ui: &Ui, revealed: Option<&Revealed>, owner: &Owner, key: &str, row: Rect) {
    let Some(revealed) = revealed.filter(|it| (&it.owner, it.key) == (owner, key)) else { return };
    ui.painter().rect_stroke(
        row.expand(1.0),
        3.0,
        Stroke::new(1.0, ACCENT),
        egui::StrokeKind::Inside,
    );
    if revealed.is_new() {
        ui.scroll_to_rect(row, Some(Align::Center));
    }
}

/// A part of a page that folds away. It opens when one of the owners that it `holds` is revealed.
pub fn section(
    ui: &mut Ui,
    model: &mut Model,
    (title, is_open): (&str, bool),
    holds: fn(&Owner) -> bool,
    contents: fn(&mut Ui, &mut Model),
) {
    let revealed = model.panel.revealed.as_ref().filter(|it| it.is_new() && holds(&it.owner));
    let (is_wanted, scrolls) = (revealed.is_some(), revealed.is_some_and(|it| it.key.is_empty()));
    let header = CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open);
    let shown = header
        .open(is_wanted.then_some(true))
        .show_unindented(ui, |ui| ui.push_id(title, |ui| contents(ui, model)));
    if scrolls {
        shown.header_response.scroll_to_me(Some(Align::Center));
    }
    ui.add_space(4.0);
}

/// Draws the diamond in the row that begins at `corner`. Returns whether it was clicked.
fn keyframe_button(ui: &Ui, corner: Pos2, label: &str, keying: Keying) -> bool {
    let (tracked, none) = (KEYED, Color32::TRANSPARENT);
    let (help, fill, edge) = match keying {
        Keying::Impossible => return false,
        Keying::Untracked => (
            "Animates this parameter, with a first key at the playhead",
            none,
            Color32::from_gray(90),
        ),
        Keying::BetweenPoints => {
            ("Adds a key at the playhead. Changing the value also adds one", none, tracked)
        }
        Keying::AtPoint => ("Removes the key at the playhead", tracked, tracked),
        Keying::FromFile => ("This parameter's track is read from a file", Color32::GRAY, tracked),
    };
    let size = vec2(DIAMOND_WIDTH, ui.spacing().interact_size.y);
    let rect = Rect::from_min_size(corner + vec2(LABEL_WIDTH + 3.0, 0.0), size);
    let response = ui.interact(rect, ui.scope_id().with("diamond"), Sense::click());
    response
        .widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Track {label}")));
    let corners =
        [(0.0, -4.0), (4.0, 0.0), (0.0, 4.0), (-4.0, 0.0)].map(|(x, y)| rect.center() + vec2(x, y));
    let edge = Stroke::new(1.0, if response.hovered() { Color32::WHITE } else { edge });
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, edge));
    response.on_hover_text(help).clicked()
}

fn parameter(ui: &mut Ui, owner: &mut dyn Tunable, parameter: &Parameter<()>) {
    // A direction is normalised, but typed one component at a time. So the typed vector stays on
    // show for as long as it gives the stored direction.
    let (id, held) = (ui.scope_id().with("as typed"), owner.value(parameter.key));
    let typed = ui.data(|data| data.get_temp::<[Value; 2]>(id)).filter(|[_, gave]| *gave == held);
    let mut value = typed.map_or(held, |[typed, _]| typed);
    // Only what was touched is written back, since a conversion on the way may round.
    if edit(ui, parameter, &mut value) {
        owner.tune(parameter.key, value);
        if parameter.kind == Kind::Direction {
            ui.data_mut(|data| data.insert_temp(id, [value, owner.value(parameter.key)]));
        }
    }
}

/// A line with a label in the left column.
pub fn row<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    contents: impl FnOnce(&mut Ui, &Response) -> R,
) -> R {
    ui.horizontal(|ui| {
        let label = column(ui, |ui| ui.add(egui::Label::new(label).truncate()));
        let label = if help.is_empty() { label } else { label.on_hover_text(help) };
        contents(ui, &label)
    })
    .inner
}

/// A line of buttons of one width: each with its label, whether it is enabled, and its action.
pub fn buttons<const N: usize>(
    ui: &mut Ui,
    actions: &mut Vec<Action>,
    buttons: [(&str, bool, Action); N],
) {
    ui.columns_const::<N, _>(|columns| {
        for (ui, (label, enabled, action)) in columns.iter_mut().zip(buttons) {
            ui.spacing_mut().button_padding.x = 0.0;
            let button =
                |ui: &mut Ui| ui.add_sized([ui.available_width(), 22.0], egui::Button::new(label));
            if ui.add_enabled_ui(enabled, button).inner.clicked() {
                actions.push(action);
            }
        }
    });
}

fn column<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let sized = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_width(LABEL_WIDTH);
        contents(ui)
    });
    ui.add_space(DIAMOND_WIDTH);
    sized.inner
}

/// Makes the next slider fill the line, less its value and the reset button.
pub fn fit_slider(ui: &mut Ui) {
    let gaps = 2.0 * ui.spacing().item_spacing.x;
    ui.spacing_mut().slider_width =
        (ui.available_width() - VALUE_WIDTH - RESET_WIDTH - gaps).max(30.0);
}

fn edit(ui: &mut Ui, parameter: &Parameter<()>, value: &mut Value) -> bool {
    let before = *value;
    let help = labels::help(parameter.help, parameter.key);
    let with_unit = match parameter.unit {
        unit if unit.is_empty() || parameter.kind == Kind::Number => parameter.label.into(),
        unit => format!("{}, {unit}", parameter.label),
    };
    let line = |ui: &mut Ui, label: &Response, value: &mut Value| {
        match value {
            Value::Unset => {}
            Value::Number(number) => slider(ui, parameter, number, parameter.label, parameter.unit),
            Value::Vector(color) if parameter.kind == Kind::Color => {
                let mut bytes: [u8; 3] =
                    color.map(|channel| (255.0 * channel).round() as u8).into();
                if ui.color_edit_button_srgb(&mut bytes).labelled_by(label.id).changed() {
                    *color = bytes.map(|byte| (f64::from(byte) / 0.255).round() / 1e3).into();
                }
            }
            Value::Vector(_) => {}
            Value::Flag(flag) => {
                for (value, word) in [(true, "Yes"), (false, "No")] {
                    ui.selectable_value(flag, value, word)
                        .accessible_name(format!("{}: {word}", parameter.label));
                }
            }
            Value::Choice(chosen) => {
                let Kind::Choice(names) = parameter.kind else { return };
                ComboBox::from_id_salt("choice")
                    .show_index(ui, chosen, names.len(), |index| labels::choice(names[index]))
                    .labelled_by(label.id);
            }
            Value::Flags(flags) => {
                let Kind::Flags(names) = parameter.kind else { return };
                ui.spacing_mut().item_spacing.x = 2.0;
                flags
                    .iter_mut()
                    .zip(names)
                    .for_each(|(flag, name)| drop(ui.toggle_value(flag, *name)));
            }
        }
        if *value != parameter.default() && !parameter.required && !parameter.optional {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let reset = ui
                    .add(egui::Button::new("↺").frame(false))
                    .on_hover_text("Restores the default");
                if reset.accessible_name(format!("Reset {}", parameter.label)).clicked() {
                    *value = parameter.default();
                }
            });
        }
    };

    if parameter.optional {
        let label = row(ui, &with_unit, &help, |ui, label| {
            for (word, is_given) in labels::states(parameter.key).into_iter().zip([false, true]) {
                let is_chosen = is_given == (*value != Value::Unset);
                let button = ui.selectable_label(is_chosen, word);
                if button.accessible_name(format!("{}: {word}", parameter.label)).clicked()
                    && !is_chosen
                {
                    *value = if is_given { parameter.usual } else { Value::Unset };
                }
            }
            label.clone()
        });
        if *value != Value::Unset && !matches!(parameter.kind, Kind::Vector | Kind::Direction) {
            row(ui, "", "", |ui, _| line(ui, &label, value));
        }
    } else {
        row(ui, &with_unit, &help, |ui, label| line(ui, label, value));
    }
    if let (Value::Vector(vector), Kind::Vector | Kind::Direction) = (&mut *value, parameter.kind) {
        for (component, axis) in vector.iter_mut().zip(["x", "y", "z"]) {
            ui.horizontal(|ui| {
                column(ui, |ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.label(RichText::new(axis).weak())
                    })
                });
                slider(ui, parameter, component, &format!("{} {axis}", parameter.label), "");
            });
        }
    }
    *value != before
}

/// A slider over the useful range, beside a number that takes anything within the limits.
fn slider(ui: &mut Ui, parameter: &Parameter<()>, number: &mut f64, name: &str, unit: &str) {
    let (low, high) = parameter.slider;
    fit_slider(ui);
    let slider = Slider::new(number, low..=high)
        .logarithmic(parameter.logarithmic)
        .smallest_positive(high * 1e-4);
    ui.add(slider.clamping(SliderClamping::Never).show_value(false).trailing_fill(low >= 0.0))
        .accessible_name(name);
    let speed = if parameter.logarithmic {
        number.abs().max(high * 1e-6) / 100.0
    } else {
        (high - low) / 500.0
    };
    NumberField { name, unit, limits: parameter.limits, speed, is_whole: false }.show(ui, number);
}
