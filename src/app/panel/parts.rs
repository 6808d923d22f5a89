//! The lists of a scene: materials, fluids, solids, ropes, emitters, drains and forces.

use egui::Ui;

use super::lists::{choose_material, entries, list};
use super::state::Model;
use super::widgets::{parameters, parameters_but, row};
use crate::app::actions::Action;
use crate::app::editor::{Editor, new_part_placement};
use crate::render::Part;
use crate::scene::{
    Emitter, Fill, Fluid, Force, Hinge, List, MAX_MATERIALS, Material, Opening, Region, Rope,
    Scene, Shape, Solid, Vec3,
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
    let removable = scene.source_count() > 1;
    let title = |index, fluid: &Fluid| {
        format!("{} of {} {}", fluid.region.key(), scene.materials[fluid.material].name, index + 1)
    };
    let contents = |ui: &mut Ui, fluid: &mut Fluid| {
        choose_material(ui, &scene.materials, &mut fluid.material);
        match &mut fluid.region {
            Region::Shape(shape) => parameters(ui, shape),
            Region::Fill(fill) => parameters(ui, fill),
        }
        parameters(ui, fluid);
    };
    if let Some(removed) = list(ui, &mut scene.fluids, title, contents, removable) {
        scene.fluids.remove(removed);
    }
    ui.horizontal(|ui| {
        let shape = new_shape(ui, scene);
        scene.fluids.extend(shape.map(|shape| Fluid::new(Region::Shape(shape), 0)));
        if ui.button("+ fill").on_hover_text("Floods all that connects to a point").clicked() {
            let from = scene.tank.size.component_mul(&Vec3::new(0.5, 0.25, 0.5));
            scene.fluids.push(Fluid::new(Region::Fill(Fill { from, level: from.y }), 0));
        }
    });
}

fn solid_title(index: usize, solid: &Solid) -> String {
    solid.name.clone().unwrap_or_else(|| format!("{} {}", solid.shape.geometry.key(), index + 1))
}

pub fn solids(ui: &mut Ui, model: &mut Model) {
    let editor = &mut *model.editor;
    let scene = &mut editor.document.scene;
    let before = if let Some(Part::Solid(index)) = editor.selected { Some(index) } else { None };
    let mut open = before;
    let contents = |ui: &mut Ui, solid: &mut Solid| {
        parameters(ui, &mut solid.shape);
        if solid.shape.is_terrain() {
            return parameters_but(ui, solid, &Solid::NOT_FOR_TERRAIN);
        }
        if solid.shape.mesh().is_some_and(|mesh| mesh.sizing.closed.is_none() && mesh.has_sheets())
        {
            ui.weak("It has an opening, so it is a sheet with no inside.");
        }
        parameters(ui, solid);
        let mut is_hinged = solid.hinge.is_some();
        if ui.checkbox(&mut is_hinged, "Hinge").changed() {
            let point = solid.shape.pose.translation.vector;
            solid.hinge = is_hinged.then(|| Hinge { point, ..Hinge::default() });
        }
        if let Some(hinge) = &mut solid.hinge {
            ui.push_id("hinge", |ui| parameters(ui, hinge));
        }
    };
    if let Some(removed) = entries(ui, &mut scene.solids, solid_title, contents, &mut open, true) {
        scene.remove(List::Solid, removed);
    }
    if open != before {
        editor.selected = open.map(Part::Solid);
    }
    ui.horizontal(|ui| {
        if let Some(shape) = new_shape(ui, &model.editor.document.scene) {
            model.editor.add_body(shape, model.notices);
        }
        if ui.button("+ mesh or terrain…").clicked() {
            model.actions.push(Action::AskWhatToOpen);
        }
    });
}

pub fn ropes(ui: &mut Ui, editor: &mut Editor) {
    let Scene { ropes, solids, .. } = &mut editor.document.scene;
    let title = |_, rope: &Rope| format!("on {}", solid_title(rope.solid, &solids[rope.solid]));
    let removed = list(ui, ropes, title, parameters, true);
    ui.horizontal_wrapped(|ui| {
        for (index, body) in solids.iter().enumerate().filter(|(_, solid)| solid.is_body()) {
            if ui.button(format!("+ on {}", solid_title(index, body))).clicked() {
                let place = body.shape.pose.translation.vector;
                let (anchor, length) = (Vec3::new(place.x, 0.0, place.z), place.y.max(0.01));
                ropes.push(Rope { anchor, length, ..Rope::on(index) });
            }
        }
    });
    if let Some(removed) = removed {
        editor.document.scene.remove(List::Rope, removed);
    }
}

pub fn emitters(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    let before = if let Some(Part::Emitter(index)) = editor.selected { Some(index) } else { None };
    let (mut open, removable) = (before, scene.source_count() > 1);
    let contents = |ui: &mut Ui, emitter: &mut Emitter| {
        choose_material(ui, &scene.materials, &mut emitter.material);
        parameters(ui, emitter);
    };
    let title = |index, _: &Emitter| format!("nozzle {}", index + 1);
    if let Some(removed) = entries(ui, &mut scene.emitters, title, contents, &mut open, removable) {
        scene.remove(List::Emitter, removed);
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
    if let Some(removed) = list(ui, &mut scene.drains, title, parameters, true) {
        scene.remove(List::Drain, removed);
    }
    if let Some(mut drain) = ui.horizontal(|ui| new_shape(ui, scene)).inner {
        drain.pose.translation.y = 0.0;
        scene.drains.push(drain);
    }
}

pub fn forces(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    let title = |index, force: &Force| format!("{} {}", force.key(), index + 1);
    if let Some(removed) = list(ui, &mut scene.forces, title, parameters, true) {
        scene.remove(List::Force, removed);
    }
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
