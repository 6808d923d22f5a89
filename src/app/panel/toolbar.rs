//! The tools at the foot of the picture, their options, and the hint for a first visit.

use egui::{
    Align2, Area, ComboBox, FontId, Frame, Id, Response, RichText, Sense, Slider, Ui, WidgetInfo,
    vec2,
};

use super::number::short;
use super::overlay::{TOOLBAR_HEIGHT, floating};
use super::state::Model;
use super::{labels, library};
use crate::app::actions::{Action, MaterialUse, Shelf};
use crate::app::editor::{Tool, catalogue, grid_step};
use crate::app::solver_thread::Inspection;
use crate::scene::List;

const HINT: [&str; 3] = [
    "Drag the water to stir it, and the sky to look around",
    "Press G for other scenes, or drop in a model or a GeoTIFF",
    "Press / to find any setting or command",
];
/// A tool's button has room for its name from this width on, in points.
const LABELLED_WIDTH: f32 = 44.0;
const SETTING_WIDTH: f32 = 52.0;

pub fn show(picture: &Response, model: &mut Model) {
    if !model.panel.visible {
        return;
    }
    let (context, rect) = (&picture.ctx, picture.rect);
    floating(context, "tools", Align2::CENTER_BOTTOM, rect, |ui| {
        drop(ui.horizontal(|ui| tools(ui, model, rect.width())))
    });
    // A tool's options get their own box, or the toolbar would shift under the pointer.
    let above = rect.with_max_y(rect.max.y - TOOLBAR_HEIGHT);
    let options = |name, contents: fn(&mut Ui, &mut Model), model: &mut Model| {
        floating(context, name, Align2::CENTER_BOTTOM, above, |ui| {
            drop(ui.horizontal(|ui| contents(ui, model)))
        })
    };
    match model.editor.tools.active {
        Tool::Pour => options("poured", pouring, model),
        Tool::Measure => options("measured", measuring, model),
        _ if model.panel.shows_hint && model.activity.building.is_none() => note(
            picture,
            "hint",
            (Align2::CENTER_BOTTOM, above.shrink(12.0).center_bottom()),
            &HINT.join("\n"),
        ),
        _ => {}
    }
    let inspection = model.statistics.inspection.filter(|_| model.activity.inspects);
    if let Some((Inspection { depth, speed, pressure }, pointer)) =
        inspection.zip(picture.hover_pos())
    {
        let [depth, speed, pressure] = [depth, speed, pressure].map(short);
        let text = format!("Depth {depth} m\nSpeed {speed} m/s\nPressure {pressure} Pa");
        note(picture, "reading", (Align2::LEFT_TOP, pointer + vec2(18.0, 14.0)), &text);
    }
}

/// Text over the picture, which lets the pointer through.
fn note(picture: &Response, name: &str, (pivot, place): (Align2, egui::Pos2), text: &str) {
    let area = Area::new(Id::unique(name)).pivot(pivot).fixed_pos(place).interactable(false);
    area.show(&picture.ctx, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(text).size(14.0).strong()).extend())
        })
    });
}

fn tools(ui: &mut Ui, model: &mut Model, room: f32) {
    ui.spacing_mut().item_spacing.x = 1.0;
    let width = ((room - 160.0) / Tool::ALL.len() as f32).clamp(22.0, 52.0);
    for (index, (tool, icon, name, help)) in Tool::ALL.into_iter().enumerate() {
        if matches!(tool, Tool::Move | Tool::Measure) {
            ui.separator();
        }
        let button = tool_button(ui, icon, name, width, model.editor.tools.active == tool);
        if button.on_hover_text(format!("{name}. {help} ({})", index + 1)).clicked() {
            model.editor.tools.active = tool;
        }
    }
    ui.separator();
    ui.spacing_mut().item_spacing.x = 6.0;
    // Either has the same width, or the tools would shift under the pointer.
    ui.allocate_ui(vec2(SETTING_WIDTH, 38.0), |ui| {
        ui.set_width(SETTING_WIDTH);
        if model.editor.tools.active.has_handles() { snapping(ui, model) } else { size(ui, model) }
    });
    if ui.button("?").on_hover_text("Lists the keyboard shortcuts").clicked() {
        model.actions.push(Action::Help);
    }
}

/// An icon over its name.
fn tool_button(ui: &mut Ui, icon: &str, name: &str, width: f32, is_active: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 38.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_active, name));
    let visuals = ui.style().interact_selectable(&response, is_active);
    if is_active || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 4.0, visuals.weak_bg_fill);
    }
    let text = |offset: f32, text: &str, size: f32| {
        let place = rect.center() + vec2(0.0, offset);
        ui.painter().text(
            place,
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size),
            visuals.text_color(),
        );
    };
    if width < LABELLED_WIDTH {
        text(0.0, icon, 17.0);
    } else {
        text(-7.0, icon, 18.0);
        text(11.0, name, 11.5);
    }
    response
}

fn size(ui: &mut Ui, model: &mut Model) {
    ui.spacing_mut().slider_width = SETTING_WIDTH;
    let slider = Slider::new(&mut model.editor.tools.size, 0.02..=0.2).logarithmic(true);
    ui.add(slider.show_value(false))
        .on_hover_text("The size of the tool")
        .accessible_name("Tool size");
}

fn snapping(ui: &mut Ui, model: &mut Model) {
    let step = grid_step(model.editor.document.scene.world.tank.size.max()) as f32;
    let help =
        format!("Snaps to {step} m, to 15° and to the walls. Holding Ctrl does the opposite");
    ui.checkbox(&mut model.editor.tools.snaps, "Snap").on_hover_text(help);
}

fn pouring(ui: &mut Ui, model: &mut Model) {
    let tools = &mut model.editor.tools;
    let material = library::material_button(ui, &tools.material, &format!("{}…", tools.material));
    let browse = Action::Browse(Shelf::Materials(MaterialUse::Pour));
    model
        .actions
        .extend(material.accessible_name("Choose what to pour").clicked().then_some(browse));
    ui.checkbox(&mut tools.is_dyed, "Dye");
    if tools.is_dyed {
        ui.color_edit_button_srgb(&mut tools.dye).accessible_name("The dye's colour");
    }
    let keep = ui.add_enabled(tools.last_pour.is_some(), egui::Button::new("Keep as a nozzle"));
    let help = "Adds your last pour to the scene, so that it is saved and rendered";
    model.actions.extend(
        keep.on_hover_text(help).on_disabled_hover_text(help).clicked().then_some(Action::KeepPour),
    );
}

fn measuring(ui: &mut Ui, model: &mut Model) {
    let chosen = &mut model.editor.tools.probe;
    ui.label("A click puts down a probe of");
    let kinds = ComboBox::from_id_salt("probe")
        .height(300.0)
        .selected_text(labels::probe(chosen))
        .show_ui(ui, |ui| {
            for kind in catalogue::kinds(List::Probe) {
                ui.selectable_value(chosen, kind, labels::probe(kind));
            }
        });
    kinds.response.accessible_name("Kind of probe");
}
