//! A widget for each kind of parameter. The panel has no list of its own: it shows what is declared.

use egui::{
    Align, ComboBox, DragValue, Layout, Response, RichText, Slider, SliderClamping, Ui, vec2,
};

use crate::scene::{Described, Kind, Parameter, SIDES, Value};

const LABEL_WIDTH: f32 = 104.0;
const VALUE_WIDTH: f32 = 84.0;
const RESET_WIDTH: f32 = 18.0;

/// Shows every parameter of something.
pub fn parameters<T: Described>(ui: &mut Ui, owner: &mut T) {
    for parameter in owner.parameters() {
        let mut value = parameter.get(owner);
        // Only what was touched is written back, since a conversion on the way may round.
        if ui.push_id(parameter.key, |ui| edit(ui, parameter, &mut value)).inner {
            parameter.set(owner, value);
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

/// The number beside a slider.
pub fn value(ui: &mut Ui, number: DragValue) -> Response {
    ui.add_sized([VALUE_WIDTH, ui.spacing().interact_size.y], number)
}

/// Three significant digits, without trailing zeros.
pub fn short(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e6).contains(&size) => format!("{number:.1e}"),
        size => {
            let decimals = (2.0 - size.log10().floor()).max(0.0) as usize;
            let text = format!("{number:.decimals$}");
            if decimals > 0 {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text
            }
        }
    }
}

fn edit<T>(ui: &mut Ui, parameter: &Parameter<T>, value: &mut Value) -> bool {
    let before = *value;
    let help = format!("{}\nIn a scene file: {}", parameter.help, parameter.key);
    let with_unit = match parameter.unit {
        unit if unit.is_empty() || parameter.kind == Kind::Number => parameter.label.into(),
        unit => format!("{}, {unit}", parameter.label),
    };
    let line = |ui: &mut Ui, label: &Response, value: &mut Value| {
        match value {
            Value::Unset => drop(ui.weak("left out")),
            Value::Number(number) => slider(ui, parameter, number, parameter.label, parameter.unit),
            Value::Vector(color) if parameter.kind == Kind::Color => {
                let mut bytes: [u8; 3] =
                    color.map(|channel| (255.0 * channel).round() as u8).into();
                if ui.color_edit_button_srgb(&mut bytes).labelled_by(label.id).changed() {
                    *color = bytes.map(|byte| (f64::from(byte) / 0.255).round() / 1e3).into();
                }
            }
            Value::Vector(_) => {}
            Value::Choice(chosen) => {
                let Kind::Choice(names) = parameter.kind else { return };
                ComboBox::from_id_salt("choice")
                    .show_index(ui, chosen, names.len(), |index| names[index])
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
        if *value != parameter.default() && !parameter.required {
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
        ui.horizontal(|ui| {
            let mut given = *value != Value::Unset;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            let label = column(ui, |ui| ui.checkbox(&mut given, &with_unit)).on_hover_text(&help);
            if label.changed() {
                *value = if given { parameter.usual } else { Value::Unset };
            }
            line(ui, &label, value);
        });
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
    let typed = DragValue::new(number)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|number, _| short(number));
    let suffix = if unit.is_empty() { String::new() } else { format!(" {unit}") };
    value(ui, typed.suffix(suffix).max_decimals(12)).accessible_name(name);
}
