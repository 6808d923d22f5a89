//! A widget for each kind of parameter. The panel has no list of its own: it shows what is declared.

use egui::{Align, ComboBox, Layout, Response, RichText, Slider, SliderClamping, Ui, vec2};

use super::number::{NumberField, VALUE_WIDTH};
use super::words;
use crate::app::actions::Action;
use crate::scene::{Described, Kind, Parameter, SIDES, Value};

const LABEL_WIDTH: f32 = 104.0;
const RESET_WIDTH: f32 = 18.0;

/// Shows every parameter of something that has an effect.
pub fn parameters<T: Described>(ui: &mut Ui, owner: &mut T) {
    parameters_but(ui, owner, &[]);
}

pub fn parameters_but<T: Described>(ui: &mut Ui, owner: &mut T, hidden: &[&str]) {
    for parameter in owner.parameters() {
        if words::applies(owner, parameter.key) && !hidden.contains(&parameter.key) {
            ui.push_id(parameter.key, |ui| self::parameter(ui, owner, parameter));
        }
    }
}

fn parameter<T>(ui: &mut Ui, owner: &mut T, parameter: &Parameter<T>) {
    // A direction is typed a component at a time, and stays as typed while it stands for the same.
    let (id, held) = (ui.scope_id().with("as typed"), parameter.get(owner));
    let typed = ui.data(|data| data.get_temp::<[Value; 2]>(id)).filter(|[_, gave]| *gave == held);
    let mut value = typed.map_or(held, |[typed, _]| typed);
    // Only what was touched is written back, since a conversion on the way may round.
    if edit(ui, parameter, &mut value) {
        parameter.set(owner, value);
        if parameter.kind == Kind::Direction {
            ui.data_mut(|data| data.insert_temp(id, [value, parameter.get(owner)]));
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
    sized.inner
}

/// Makes the next slider fill the line, less its value and the reset button.
pub fn fit_slider(ui: &mut Ui) {
    let gaps = 2.0 * ui.spacing().item_spacing.x;
    ui.spacing_mut().slider_width =
        (ui.available_width() - VALUE_WIDTH - RESET_WIDTH - gaps).max(30.0);
}

fn edit<T>(ui: &mut Ui, parameter: &Parameter<T>, value: &mut Value) -> bool {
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
fn slider<T>(ui: &mut Ui, parameter: &Parameter<T>, number: &mut f64, name: &str, unit: &str) {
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
