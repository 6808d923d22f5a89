//! The dialogs that pick a built-in mesh or a material by its thumbnail.

use egui::{Button, ScrollArea, Ui, Vec2, vec2};

use super::state::Model;
use super::thumbnails;
use crate::app::actions::{Action, FileUse, MaterialUse, Shelf};
use crate::scene::{List, MAX_MATERIALS, Material, Object, Scene, built_in_meshes};

const PICTURE: Vec2 = vec2(128.0, 96.0);

pub fn show(ui: &mut Ui, model: &mut Model, shelf: Shelf) {
    match shelf {
        Shelf::Meshes => meshes(ui, model),
        Shelf::Materials(material_use) => materials(ui, model, material_use),
    }
    if ui.button("Cancel").clicked() {
        ui.close();
    }
}

/// Shows a card for each name. Returns the index of the one that is clicked, which closes the dialog.
fn cards(ui: &mut Ui, folder: &str, names: &[&str], chosen: Option<&str>) -> Option<usize> {
    let room = ui.ctx().content_rect().size() - Vec2::splat(120.0);
    let columns = (room.x / (PICTURE.x + 6.0)).clamp(1.0, 5.0) as usize;
    let mut picked = None;
    ScrollArea::vertical().max_height(room.y).show(ui, |ui| {
        for row in Vec::from_iter(names.iter().enumerate()).chunks(columns) {
            ui.horizontal_top(|ui| {
                for &(index, name) in row {
                    let card = thumbnails::card(
                        ui,
                        &format!("{folder}/{name}"),
                        name,
                        PICTURE,
                        chosen == Some(name),
                    );
                    picked = picked.or(card
                        .accessible_name(format!("Pick {name}"))
                        .clicked()
                        .then_some(index));
                }
            });
        }
    });
    picked.inspect(|_| ui.close())
}

fn meshes(ui: &mut Ui, model: &mut Model) {
    ui.heading("Add a built-in model");
    let files = Vec::from_iter(built_in_meshes());
    let names = Vec::from_iter(files.iter().map(|file| file.trim_end_matches(".png")));
    let add = |index: usize| {
        Action::UseFile(FileUse::Mesh(List::Solid), format!("builtin:{}", files[index]).into())
    };
    model.actions.extend(cards(ui, "meshes", &names, None).map(add));
}

/// The index of the material that a source gives.
pub fn material_of(object: Object, scene: &mut Scene) -> Option<&mut usize> {
    let Object::Entry(list, index) = object else { return None };
    Some(match list {
        List::Fluid => &mut scene.world.fluids.get_mut(index)?.material,
        List::Emitter => &mut scene.world.emitters.get_mut(index)?.material,
        List::Inlet => &mut scene.world.inlets.get_mut(index)?.material,
        List::Sea => &mut scene.world.seas.get_mut(index)?.material,
        _ => return None,
    })
}

/// A button with a material's thumbnail, which opens the dialog.
pub fn material_button(ui: &mut Ui, name: &str, text: &str) -> egui::Response {
    let button = match thumbnails::image(ui, &format!("materials/{name}"), vec2(36.0, 27.0)) {
        Some(image) => Button::new((image, text)),
        None => Button::new(text),
    };
    ui.add(button)
}

fn materials(ui: &mut Ui, model: &mut Model, material_use: MaterialUse) {
    let (scene, tools) = (&mut model.editor.document.scene, &mut model.editor.tools);
    let own = scene.world.materials.clone();
    let is_new =
        |it: &Material| own.len() < MAX_MATERIALS && own.iter().all(|known| known.name != it.name);
    let new = Material::presets().into_iter().chain([Material::air()]).filter(is_new);
    let (heading, mut offered, chosen) = match material_use {
        MaterialUse::Add => ("Add a material", Vec::from_iter(new), None),
        MaterialUse::Preset(_) => ("Give it the properties of", Material::presets().into(), None),
        MaterialUse::Pour => {
            ("Pour", own.iter().cloned().chain(new).collect(), Some(tools.material.clone()))
        }
        MaterialUse::Source(object) => {
            let chosen = material_of(object, scene).map(|index| own[*index].name.clone());
            ("Choose its material", own.iter().cloned().chain(new).collect(), chosen)
        }
    };
    let takes_air = matches!(
        material_use,
        MaterialUse::Add | MaterialUse::Source(Object::Entry(List::Fluid | List::Emitter, _))
    );
    offered.retain(|material| takes_air || !material.is_air);
    // A card keeps its place when its material joins the scene.
    let presets = Material::presets();
    offered.sort_by_key(|own| {
        presets.iter().position(|it| it.name == own.name).unwrap_or(presets.len())
    });
    ui.heading(heading);
    if own.len() == MAX_MATERIALS {
        ui.label(format!("A scene holds at most {MAX_MATERIALS} materials."));
    }
    let names = Vec::from_iter(offered.iter().map(|material| material.name.as_str()));
    let Some(index) = cards(ui, "materials", &names, chosen.as_deref()) else { return };
    let (picked, materials) = (offered.swap_remove(index), &mut scene.world.materials);
    match material_use {
        MaterialUse::Add => materials.push(picked),
        MaterialUse::Pour => tools.material = picked.name,
        MaterialUse::Preset(index) => materials
            .get_mut(index)
            .into_iter()
            .for_each(|it| *it = Material { name: it.name.clone(), ..picked.clone() }),
        MaterialUse::Source(object) => {
            let index = own.iter().position(|known| known.name == picked.name).unwrap_or(own.len());
            materials.extend((index == own.len()).then_some(picked));
            material_of(object, scene).into_iter().for_each(|material| *material = index);
        }
    }
}
