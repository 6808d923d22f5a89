//! The Objects page: the list of the scene's objects, and the menus that add to it.

use egui::{Button, Frame, RichText, ScrollArea, Ui};

use super::state::Model;
use super::widgets::buttons;
use super::{labels, properties, style};
use crate::app::actions::{Action, FileUse, Shelf};
use crate::app::editor::catalogue;
use crate::scene::{List, Mark, Object};

pub const MENUS: [&str; 8] =
    ["Fluid", "Solid", "Nozzle", "River", "Drain", "Force", "Probe", "Lamp"];
/// In points. It is fixed, so that the properties below stay where they are.
const LIST_HEIGHT: f32 = 108.0;

/// The entries of one of the [`MENUS`], each with its label.
pub fn offers(menu: &str) -> Vec<(String, Action)> {
    let kinds = |list: List| {
        let label = if list == List::Probe { labels::probe } else { labels::choice };
        Vec::from_iter(
            catalogue::kinds(list).into_iter().map(|kind| (label(kind), Action::Add(list, kind))),
        )
    };
    let own = |list: List, label: &str| (label.to_owned(), Action::Add(list, list.key()));
    let file = |list: List| ("From a file…".to_owned(), Action::AskForFile(FileUse::Mesh(list)));
    let with_file = |list: List| [kinds(list), vec![file(list)]].concat();
    match menu {
        "Fluid" => with_file(List::Fluid),
        "Solid" => {
            let built_in = ("Built-in model…".to_owned(), Action::Browse(Shelf::Meshes));
            [kinds(List::Solid), vec![built_in, file(List::Solid), own(List::Rope, "Rope")]]
                .concat()
        }
        "Nozzle" => with_file(List::Emitter),
        "River" => vec![
            own(List::Inlet, "Inflow"),
            own(List::Outlet, "Outflow"),
            own(List::Sea, "Sea or tide"),
            ("Rain".into(), Action::AddRain),
            ("Waves".into(), Action::AddWaves),
        ],
        "Drain" => with_file(List::Drain),
        "Force" => kinds(List::Force),
        "Probe" => kinds(List::Probe),
        _ => kinds(List::Lamp),
    }
}

pub fn show(ui: &mut Ui, model: &mut Model) {
    for row in MENUS.as_chunks::<4>().0 {
        ui.columns_const::<4, _>(|columns| {
            for (ui, title) in columns.iter_mut().zip(row) {
                let button =
                    ui.add_sized([ui.available_width(), 20.0], Button::new(format!("+ {title}")));
                egui::Popup::menu(&button.accessible_name(format!("Add {title}"))).show(|ui| {
                    for (label, action) in offers(title) {
                        model.actions.extend(ui.button(label).clicked().then_some(action));
                    }
                });
            }
        });
    }
    Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(2.0).show(ui, |ui| {
        let area =
            ScrollArea::vertical().id_salt("list").auto_shrink(false).max_height(LIST_HEIGHT);
        area.show(ui, |ui| list(ui, model));
    });
    ui.add_space(4.0);
    match model.editor.selected()[..] {
        [object] => _ = ui.push_id(object.to_string(), |ui| properties::show(ui, model, object)),
        [] if model.editor.document.scene.world.is_dry() => {
            _ = ui.label("Add a fluid, a nozzle or a river to begin.")
        }
        [] => _ = ui.label("Click an object, here or in the picture. Ctrl+click selects several."),
        ref several => group(ui, model, several),
    }
}

fn group(ui: &mut Ui, model: &mut Model, objects: &[Object]) {
    ui.label(format!("{} objects are selected. They move and turn together.", objects.len()));
    let (scene, last) = (&model.editor.document.scene, objects[objects.len() - 1]);
    let all = |mark: Mark| objects.iter().all(|it| *it == Object::Tank || it.has_mark(mark, scene));
    let actions = [
        ("Duplicate", true, Action::Duplicate),
        ("Delete", true, Action::Delete),
        (if all(Mark::Hidden) { "Show" } else { "Hide" }, true, Action::Toggle(Mark::Hidden)),
        (if all(Mark::Locked) { "Unlock" } else { "Lock" }, true, Action::Toggle(Mark::Locked)),
    ];
    buttons(ui, model.actions, actions);
    let cut = format!("Cut the others out of {}", labels::title(last, scene));
    buttons(ui, model.actions, [(&*cut, last.shape(scene).is_some(), Action::Carve)]);
}

fn list(ui: &mut Ui, model: &mut Model) {
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    ui.spacing_mut().interact_size.y = 18.0;
    let (selected, is_new) =
        (model.editor.selected(), model.panel.listed != model.editor.selection());
    for object in Object::all(&model.editor.document.scene) {
        ui.horizontal(|ui| {
            let scene = &mut model.editor.document.scene;
            let (title, color) = (labels::title(object, scene), style::color_of(object));
            let kind = RichText::new(labels::kind(object, scene));
            let entry = Button::selectable(
                selected.contains(&object),
                (RichText::new("●").color(color), &title),
            )
            .right_text(if selected.contains(&object) { kind } else { kind.weak() })
            .truncate();
            let entry =
                ui.add_sized([ui.available_width() - 44.0, 18.0], entry).accessible_name(&title);
            for mark in Mark::ALL.into_iter().filter(|_| object != Object::Tank) {
                let is_on = object.has_mark(mark, scene);
                if mark_button(ui, mark, is_on, &title) {
                    object.set_mark(mark, scene, !is_on);
                }
            }
            if entry.clicked() {
                model
                    .editor
                    .pick(Some(object), ui.input(|it| it.modifiers.command || it.modifiers.shift));
            } else if selected.last() == Some(&object) && is_new {
                entry.scroll_to_me(None);
            }
        });
    }
    model.panel.listed = model.editor.selection();
}

/// Returns whether it was clicked.
fn mark_button(ui: &mut Ui, mark: Mark, is_on: bool, title: &str) -> bool {
    let (icon, verb, help) = match (mark, is_on) {
        (Mark::Hidden, false) => {
            ("👁", "Hide", "Leaves it out of the picture and of renders. It still acts")
        }
        (Mark::Hidden, true) => ("⊘", "Show", "It is hidden"),
        (Mark::Locked, false) => {
            ("🔓", "Lock", "Keeps it from being picked in the picture, moved or deleted")
        }
        (Mark::Locked, true) => ("🔒", "Unlock", "It is locked"),
    };
    let color = if is_on { style::SELECTED } else { ui.visuals().weak_text_color() };
    let button =
        ui.add_sized([22.0, 18.0], Button::new(RichText::new(icon).color(color)).frame(false));
    button.on_hover_text(help).accessible_name(format!("{verb} {title}")).clicked()
}
