//! The lists of a scene: materials, fluids, solids, emitters, drains and forces.

use egui::{CollapsingHeader, ComboBox, Ui};

use super::state::Model;
use super::widgets::{parameters, row};
use crate::app::actions::Action;
use crate::app::editor::{Editor, new_part_placement};
use crate::render::Part;
use crate::scene::{
    Emitter, Fluid, Force, MAX_MATERIALS, Material, Opening, Scene, Shape, Solid, Vec3,
};

/// Buttons for a box, a sphere and a cylinder, and the shape if one was pressed.
fn new_shape(ui: &mut Ui, scene: &Scene) -> Option<Shape> {
    let (centre, size) = new_part_placement(scene);
    let half = Vec3::repeat(size / 2.0);
    let shapes = [
        Shape::cuboid(centre - half, centre + half),
        Shape::sphere(centre, half.x),
        Shape::cylinder(centre, half.x, size),
    ];
    shapes
        .into_iter()
        .filter(|shape| ui.button(format!("+ {}", shape.geometry.key())).clicked())
        .last()
}

/// A folding entry for each item. Returns the index of one whose Remove was pressed.
fn entries<T>(
    ui: &mut Ui,
    items: &mut [T],
    title: impl Fn(usize, &T) -> String,
    mut contents: impl FnMut(&mut Ui, &mut T),
    selected: &mut Option<usize>,
    removable: bool,
) -> Option<usize> {
    let mut removed = None;
    for (index, item) in items.iter_mut().enumerate() {
        let is_open = *selected == Some(index);
        let entry = CollapsingHeader::new(title(index, item))
            .id_salt(index)
            .open(Some(is_open))
            .show_unindented(ui, |ui| {
                contents(ui, item);
                if ui
                    .add_enabled(removable, egui::Button::new("Remove"))
                    .on_disabled_hover_text("A scene needs some fluid")
                    .clicked()
                {
                    removed = Some(index);
                }
                ui.separator();
            });
        if entry.header_response.clicked() {
            *selected = (!is_open).then_some(index);
        }
    }
    removed.inspect(|_| *selected = None)
}

/// [`entries`] for what the picture does not highlight. It removes the item itself.
fn list<T>(
    ui: &mut Ui,
    items: &mut Vec<T>,
    title: impl Fn(usize, &T) -> String,
    contents: impl FnMut(&mut Ui, &mut T),
    removable: bool,
) {
    let id = ui.scope_id().with("open entry");
    let mut open = ui.data(|data| data.get_temp(id)).flatten();
    if let Some(index) = entries(ui, items, title, contents, &mut open, removable) {
        items.remove(index);
    }
    ui.data_mut(|data| data.insert_temp(id, open));
}

fn choose_material(ui: &mut Ui, materials: &[Material], chosen: &mut usize) {
    row(ui, "Material", "", |ui, label| {
        let choice = ComboBox::from_id_salt("material");
        choice
            .show_index(ui, chosen, materials.len(), |index| &materials[index].name)
            .labelled_by(label.id);
    });
}

pub fn materials(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    for (index, material) in scene.materials.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            row(ui, &material.name.clone(), "Gives it the properties of a preset", |ui, _| {
                for preset in Material::presets() {
                    let like = Material { name: material.name.clone(), ..preset.clone() };
                    if ui
                        .selectable_label(*material == like, format!("like {}", preset.name))
                        .clicked()
                    {
                        *material = like;
                    }
                }
            });
            parameters(ui, material);
            ui.separator();
        });
    }
    ui.horizontal(|ui| {
        for preset in Material::presets() {
            let absent = scene.materials.len() < MAX_MATERIALS
                && scene.materials.iter().all(|known| known.name != preset.name);
            if absent && ui.button(format!("+ {}", preset.name)).clicked() {
                scene.materials.push(preset);
            }
        }
    });
}

pub fn fluids(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    ui.weak("A change here starts the scene again.");
    let removable = scene.fluids.len() + scene.emitters.len() > 1;
    let title = |index, fluid: &Fluid| {
        format!(
            "{} of {} {}",
            fluid.shape.geometry.key(),
            scene.materials[fluid.material].name,
            index + 1
        )
    };
    let contents = |ui: &mut Ui, fluid: &mut Fluid| {
        choose_material(ui, &scene.materials, &mut fluid.material);
        parameters(ui, &mut fluid.shape);
        parameters(ui, fluid);
    };
    list(ui, &mut scene.fluids, title, contents, removable);
    let added = ui.horizontal(|ui| new_shape(ui, scene)).inner;
    scene.fluids.extend(added.map(|shape| Fluid::new(shape, 0)));
}

pub fn solids(ui: &mut Ui, model: &mut Model) {
    let editor = &mut *model.editor;
    let scene = &mut editor.document.scene;
    let before = if let Some(Part::Solid(index)) = editor.selected { Some(index) } else { None };
    let mut open = before;
    let title = |index, solid: &Solid| {
        solid
            .name
            .clone()
            .unwrap_or_else(|| format!("{} {}", solid.shape.geometry.key(), index + 1))
    };
    let contents = |ui: &mut Ui, solid: &mut Solid| {
        parameters(ui, &mut solid.shape);
        parameters(ui, solid);
    };
    if let Some(removed) = entries(ui, &mut scene.solids, title, contents, &mut open, true) {
        scene.remove_solid(removed);
    }
    if open != before {
        editor.selected = open.map(Part::Solid);
    }
    ui.horizontal(|ui| {
        if let Some(shape) = new_shape(ui, &model.editor.document.scene) {
            model.editor.add_body(shape, model.notices);
        }
        if ui.button("+ mesh…").clicked() {
            model.actions.push(Action::AskWhatToOpen);
        }
    });
}

pub fn emitters(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    let before = if let Some(Part::Emitter(index)) = editor.selected { Some(index) } else { None };
    let (mut open, removable) = (before, scene.fluids.len() + scene.emitters.len() > 1);
    let contents = |ui: &mut Ui, emitter: &mut Emitter| {
        choose_material(ui, &scene.materials, &mut emitter.material);
        parameters(ui, emitter);
    };
    let title = |index, _: &Emitter| format!("nozzle {}", index + 1);
    if let Some(removed) = entries(ui, &mut scene.emitters, title, contents, &mut open, removable) {
        scene.emitters.remove(removed);
    }
    ui.horizontal(|ui| {
        let (position, size) = new_part_placement(scene);
        let side = size / 2.0;
        for (name, opening) in [
            ("+ round", Opening::Round { diameter: side }),
            ("+ rectangular", Opening::Rectangle { width: size, height: side }),
        ] {
            if ui.button(name).clicked() {
                open = Some(scene.emitters.len());
                scene.emitters.push(Emitter { position, opening, ..Emitter::default() });
            }
        }
    });
    if open != before {
        editor.selected = open.map(Part::Emitter);
    }
}

pub fn drains(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    let title = |index, drain: &Shape| format!("{} {}", drain.geometry.key(), index + 1);
    list(ui, &mut scene.drains, title, parameters, true);
    if let Some(mut drain) = ui.horizontal(|ui| new_shape(ui, scene)).inner {
        drain.pose.translation.y = 0.0;
        scene.drains.push(drain);
    }
}

pub fn forces(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    let title = |index, force: &Force| format!("{} {}", force.key(), index + 1);
    list(ui, &mut scene.forces, title, parameters, true);
    ui.horizontal(|ui| {
        for mut force in [Force::attractor(), Force::vortex()] {
            if ui.button(format!("+ {}", force.key())).clicked() {
                let (Force::Attractor { position, radius, .. }
                | Force::Vortex { position, radius, .. }) = &mut force;
                (*position, *radius) = (scene.tank.size / 2.0, scene.tank.size.min() / 2.0);
                scene.forces.push(force);
            }
        }
    });
}
