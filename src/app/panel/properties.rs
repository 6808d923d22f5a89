//! The properties of the selected object.

use egui::{Key, TextEdit, Ui};

use super::state::Model;
use super::widgets::{animatable_parameters, parameters, row};
use super::{labels, library, markers, mesh_file};
use crate::app::actions::{Action, MaterialUse, Shelf};
use crate::scene::{Hinge, List, Mark, Object, Owner, Scene, Side, Solid};

pub fn show(ui: &mut Ui, model: &mut Model, object: Object) {
    let Object::Entry(list, index) = object else {
        return animatable_parameters(ui, model, Owner::Tank, &[]);
    };
    heading(ui, model, object);
    ui.add_enabled_ui(!object.has_mark(Mark::Locked, &model.editor.document.scene), |ui| {
        entry(ui, model, list, index)
    });
    markers::of_object(ui, model, object);
}

fn entry(ui: &mut Ui, model: &mut Model, list: List, index: usize) {
    let (scene, object) = (&mut model.editor.document.scene, Object::Entry(list, index));
    if let Some(&mut material) = library::material_of(object, scene) {
        let name = &scene.world.materials[material].name;
        row(ui, "Material", "Its properties are on the World page", |ui, _| {
            let button = library::material_button(ui, name, &format!("{name}…"))
                .accessible_name("Choose the material");
            let browse = Action::Browse(Shelf::Materials(MaterialUse::Source(object)));
            model.actions.extend(button.clicked().then_some(browse));
        });
    }

    let (free, before) = (Vec::from_iter(scene.world.free_sides()), side(scene, object).copied());
    animatable_parameters(ui, model, object.owner(), &[]);
    let scene = &mut model.editor.document.scene;
    // A side that is taken can't be chosen.
    if let Some((side, before)) = side(scene, object).filter(|it| !free.contains(it)).zip(before) {
        *side = before;
    }
    // What an open side lets out would never reach the inlet's channel or the sea's level.
    if let Some(&mut side) = side(scene, object).filter(|side| Some(**side) != before) {
        scene.world.tank.open[side.index()] = false;
    }
    match list {
        List::Fluid => {
            parameters(
                ui,
                &mut scene.world.fluids[index],
                &object.owner(),
                model.panel.revealed.as_ref(),
            );
            ui.weak("A change to a fluid starts the scene again.");
        }
        List::Solid => _ = ui.push_id("solid", |ui| solid(ui, model, index)),
        List::Inlet => {
            let is_mapped = scene.world.map_frame().is_some();
            let compass = if is_mapped { " West is -x, and north is -z." } else { "" };
            ui.weak(format!(
                "It enters where that side is lowest.{compass} For a source at a point, add a nozzle."
            ));
        }
        List::Probe => _ = ui.weak("Its readings are on the Plots page."),
        _ => {}
    }
    mesh_file::show(ui, model, object);
}

fn heading(ui: &mut Ui, model: &mut Model, object: Object) {
    let (scene, id) = (&mut model.editor.document.scene, ui.scope_id().with("name"));
    ui.horizontal(|ui| {
        // The typed text is kept apart, and becomes the name only when the field loses focus.
        let typed: Option<String> = ui.data_mut(|data| data.remove_temp(id));
        let mut name = typed.unwrap_or_else(|| object.name(scene).unwrap_or_default().into());
        let field = TextEdit::singleline(&mut name).id(id).hint_text(labels::title(object, scene));
        let field = ui.add(field.desired_width(180.0)).accessible_name("Name");
        if std::mem::take(&mut model.panel.asks_for_name) {
            field.request_focus();
        }
        if field.gained_focus() {
            tracing::debug!("a name is asked for");
        }
        let is_meant = !name.is_empty() && !ui.input(|input| input.key_pressed(Key::Escape));
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, name));
        } else if field.lost_focus()
            && is_meant
            && let Err(error) = object.rename(scene, &name)
        {
            model.notices.inform(format!("Can't rename the object: {error}"));
        }
        for (label, action) in [("Duplicate", Action::Duplicate), ("Delete", Action::Delete)] {
            if ui.button(label).clicked() {
                model.actions.push(action);
            }
        }
    });
}

fn side(scene: &mut Scene, object: Object) -> Option<&mut Side> {
    match object {
        Object::Entry(List::Inlet, index) => Some(&mut scene.world.inlets[index].side),
        Object::Entry(List::Outlet, index) => Some(&mut scene.world.outlets[index].side),
        Object::Entry(List::Sea, index) => Some(&mut scene.world.seas[index].side),
        _ => None,
    }
}

fn solid(ui: &mut Ui, model: &mut Model, index: usize) {
    let (shape, owner) =
        (&model.editor.document.scene.world.solids[index].shape, Owner::Entry(List::Solid, index));
    if shape.is_terrain() {
        return animatable_parameters(ui, model, owner, &Solid::NOT_FOR_TERRAIN);
    }
    if shape.as_mesh().is_some_and(|mesh| mesh.sizing.closed.is_none() && mesh.has_sheets()) {
        ui.weak("The mesh is not closed, so it acts as a thin sheet.");
    }
    animatable_parameters(ui, model, owner, &[]);
    let solid = &mut model.editor.document.scene.world.solids[index];
    let mut is_hinged = solid.hinge.is_some();
    if (is_hinged || solid.is_body()) && ui.checkbox(&mut is_hinged, "Hinge").changed() {
        let point = solid.shape.pose.translation.vector;
        solid.hinge = is_hinged.then(|| Hinge { point, ..Hinge::default() });
    }
    ui.push_id("hinge", |ui| {
        animatable_parameters(ui, model, Owner::Entry(List::Hinge, index), &[])
    });
}
