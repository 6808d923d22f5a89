//! What an object takes from its file: a glTF file's node, animation and camera, and a raster's crop,
//! walls and roughness. A change reads the file again.

use egui::{TextEdit, Ui};

use super::state::Model;
use super::widgets::row;
use crate::app::actions::{Action, FileUse};
use crate::files::input;
use crate::scene::{Bounds, Cutout, List, Object, Pick, Picks};

const PICKS: [(&str, &str, &str); 3] = [
    ("Node", "all", "The name or the index of the node that is read, with those under it"),
    (
        "Animation",
        "the first",
        "The name or the index of the animation that plays. Type false for none",
    ),
    ("Camera", "none", "The name or the index of a camera that becomes the scene's"),
];

pub fn show(ui: &mut Ui, model: &mut Model, object: Object) {
    let Some(shape) = object.shape(&model.editor.document.scene).cloned() else { return };
    let table = format!("{object}.{}", shape.key());
    let mut set = |key: &str, text: &str| {
        model.actions.push(Action::Set(vec![format!("{table}.{key}={text}")]))
    };
    if let Some(file) = shape.whole().models().next() {
        let Cutout { crop, mut is_walled, picks } = file.cutout();
        if matches!(&*input::extension(file.name.as_ref()), "glb" | "gltf") {
            for ((key, pick), (label, hint, help)) in
                Picks::KEYS.into_iter().zip(picks.all()).zip(PICKS)
            {
                let text = match pick {
                    Some(Pick::Name(name)) => name.clone(),
                    Some(Pick::Index(index)) => index.to_string(),
                    Some(Pick::Flag(flag)) => flag.to_string(),
                    None => String::new(),
                };
                typed(ui, (label, hint, help), text).into_iter().for_each(|text| set(key, &text));
            }
        }
        if file.georeference.is_some() && shape.is_terrain() {
            let text = crop
                .map(|Bounds(edges)| edges.map(|it| it.to_string()).join(", "))
                .unwrap_or_default();
            let words = (
                "Crop",
                "west, south, east, north",
                "The part that is read, in the file's coordinates",
            );
            typed(ui, words, text).into_iter().for_each(|text| set("crop", &text));
            if ui.checkbox(&mut is_walled, "A wall where it has no data").changed() {
                set("walled", &is_walled.to_string());
            }
        }
    }
    if !shape.cuts().is_empty()
        && ui.button(format!("Remove its cuts: {}", shape.cuts().len())).clicked()
    {
        object.set_shape(&mut model.editor.document.scene, shape.whole());
    }
    if let (Object::Entry(List::Solid, index), true) = (object, shape.is_terrain()) {
        let raster = &mut model.editor.document.scene.world.solids[index].manning_map;
        ui.horizontal(|ui| {
            let read = ui.button("Manning's n from a raster…").clicked();
            model.actions.extend(read.then_some(Action::AskForFile(FileUse::Roughness(index))));
            raster.take_if(|_| ui.button("Remove the raster").clicked());
        });
    }
}

/// A line of text. Returns what was typed, once the field loses the keyboard with a change.
fn typed(ui: &mut Ui, (label, hint, help): (&str, &str, &str), held: String) -> Option<String> {
    row(ui, label, help, |ui, _| {
        let id = ui.scope_id().with(label);
        let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| held.clone());
        let field = ui.add(TextEdit::singleline(&mut text).id(id).hint_text(hint));
        let field = field.accessible_name(format!("The file's {}", label.to_lowercase()));
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text.clone()));
        }
        (field.lost_focus() && text != held && !ui.input(|it| it.key_pressed(egui::Key::Escape)))
            .then_some(text)
    })
}
