//! A widget for each kind of parameter. The panel has no list of its own: it shows what is declared.

use egui::{
    Align, Color32, ComboBox, Layout, Pos2, Rect, Response, RichText, Sense, Shape, Slider,
    SliderClamping, Stroke, Ui, WidgetInfo, vec2,
};

use super::number::{NumberField, VALUE_WIDTH};
use super::state::Model;
use super::words;
use crate::app::actions::Action;
use crate::scene::{Keyframer, Keying, Kind, Owner, Parameter, SIDES, Tunable, Value};

/// The label's column ends in a diamond.
const LABEL_WIDTH: f32 = 104.0;
const DIAMOND_WIDTH: f32 = 12.0;
const RESET_WIDTH: f32 = 18.0;

/// Shows every parameter that has an effect, of something that no track can change.
pub fn parameters(ui: &mut Ui, owner: &mut dyn Tunable) {
    for parameter in owner.declared() {
        if words::applies(owner, parameter.key) {
            ui.push_id(parameter.key, |ui| self::parameter(ui, owner, &parameter));
        }
    }
}

/// The same for a part of the scene, as it is at the time that is shown.
pub fn keyed(ui: &mut Ui, model: &mut Model, owner: Owner, hidden: &[&str]) {
    let mut owner =
        Keyframer::new(&mut model.editor.document.scene, owner, model.statistics.status.time);
    for parameter @ Parameter { key, label, .. } in owner.declared() {
        if words::applies(&owner, key) && !hidden.contains(&key) {
            ui.push_id(key, |ui| {
                let corner = ui.cursor().min;
                self::parameter(ui, &mut owner, &parameter);
                if diamond(ui, corner, label, owner.keying(key)) {
                    owner.toggle_point(key);
                }
            });
        }
    }
}

/// In the row that begins at this corner. Says whether it was clicked.
fn diamond(ui: &Ui, corner: Pos2, label: &str, keying: Keying) -> bool {
    let (tracked, none) = (ui.visuals().warn_fg_color, Color32::TRANSPARENT);
    let (help, fill, edge) = match keying {
        Keying::Impossible => return false,
        Keying::Untracked => {
            ("Makes it follow time, with a first point now", none, Color32::from_gray(90))
        }
        Keying::BetweenPoints => {
            ("Adds a point to its track now. So does changing it", none, tracked)
        }
        Keying::AtPoint => ("Takes this point out of its track", tracked, tracked),
        Keying::FromFile => ("It follows a file", Color32::GRAY, tracked),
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
    // A direction is typed a component at a time, and stays as typed while it stands for the same.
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
    let help = words::help(parameter.help, parameter.key);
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
                ui.selectable_value(flag, true, "Yes").labelled_by(label.id);
                ui.selectable_value(flag, false, "No");
            }
            Value::Choice(chosen) => {
                let Kind::Choice(names) = parameter.kind else { return };
                ComboBox::from_id_salt("choice")
                    .show_index(ui, chosen, names.len(), |index| words::choice(names[index]))
                    .labelled_by(label.id);
            }
            Value::Sides(sides) => {
                ui.spacing_mut().item_spacing.x = 2.0;
                sides
                    .iter_mut()
                    .zip(SIDES)
                    .for_each(|(open, side)| drop(ui.toggle_value(open, side)));
            }
        }
        if *value != parameter.default() && !parameter.required && !parameter.optional {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let reset = ui
                    .add(egui::Button::new("↺").frame(false))
                    .on_hover_text("Back to the default");
                if reset.accessible_name(format!("Reset {}", parameter.label)).clicked() {
                    *value = parameter.default();
                }
            });
        }
    };

    if parameter.optional {
        let label = row(ui, &with_unit, &help, |ui, label| {
            for (word, is_given) in words::states(parameter.key).into_iter().zip([false, true]) {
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
