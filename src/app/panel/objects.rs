//! The Objects page: the list of the scene's objects, and the menus that add to it.

use egui::{Button, Frame, RichText, ScrollArea, Ui};

use super::state::Model;
use super::{labels, properties, style};
use crate::app::actions::Action;
use crate::app::editor::catalogue;
use crate::scene::{List, Object};

const MENUS: [(&str, &[List]); 7] = [
    ("Fluid", &[List::Fluid]),
    ("Solid", &[List::Solid]),
    ("Nozzle", &[List::Emitter]),
    ("Drain", &[List::Drain]),
    ("Force", &[List::Force]),
    ("Probe", &[List::Probe]),
    ("More", &[List::Rope, List::Inlet, List::Outlet, List::Sea, List::Lamp]),
];
/// In points. It is fixed, so that the properties below stay where they are.
const LIST_HEIGHT: f32 = 126.0;

pub fn show(ui: &mut Ui, model: &mut Model) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 3.5;
        ui.label("Add");
        for (title, lists) in MENUS {
            let menu =
                ui.menu_button(title, |ui| lists.iter().for_each(|list| offer(ui, model, *list)));
            menu.response.accessible_name(format!("Add {title}"));
        }
    });
    Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(2.0).show(ui, |ui| {
        let area =
            ScrollArea::vertical().id_salt("list").auto_shrink(false).max_height(LIST_HEIGHT);
        area.show(ui, |ui| list(ui, model));
    });
    ui.add_space(4.0);
    match model.editor.selection() {
        Some(object) => {
            _ = ui.push_id(object.to_string(), |ui| properties::show(ui, model, object))
        }
        None if model.editor.document.scene.world.is_dry() => {
            _ = ui.label("Add a fluid or a nozzle to begin.")
        }
        None => _ = ui.label("Click an object, here or in the picture."),
    }
}

fn offer(ui: &mut Ui, model: &mut Model, list: List) {
    for kind in catalogue::kinds(list) {
        let noun = if list == List::Lamp { " lamp" } else { "" };
        if ui.button(labels::choice(kind) + noun).clicked() {
            model.actions.push(Action::Add(list, kind));
        }
    }
    if list == List::Solid && ui.button("Mesh or terrain…").clicked() {
        model.actions.push(Action::AskWhatToOpen);
    }
}

fn list(ui: &mut Ui, model: &mut Model) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let is_new = model.panel.listed != model.editor.selection();
    for object in Object::all(&model.editor.document.scene) {
        let (scene, is_selected) =
            (&model.editor.document.scene, model.editor.selected == Some(object));
        let (title, color) = (labels::title(object, scene), style::color_of(object));
        let entry = Button::selectable(is_selected, (RichText::new("●").color(color), &title))
            .right_text(RichText::new(labels::kind(object, scene)).weak())
            .truncate();
        let entry = ui.add_sized([ui.available_width(), 18.0], entry).accessible_name(title);
        if entry.clicked() {
            model.editor.select(Some(object));
        } else if is_selected && is_new {
            entry.scroll_to_me(None);
        }
    }
    model.panel.listed = model.editor.selection();
}
