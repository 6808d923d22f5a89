//! The properties of the selected object.

use egui::{ComboBox, Key, TextEdit, Ui};

use super::labels;
use super::state::Model;
use super::widgets::{animatable_parameters, parameters, row};
use crate::app::actions::Action;
use crate::scene::{Hinge, List, Material, Object, Owner, Scene, Side, Solid};

pub fn show(ui: &mut Ui, model: &mut Model, object: Object) {
    let Object::Entry(list, index) = object else {
        return animatable_parameters(ui, model, Owner::Tank, &[]);
    };
    heading(ui, model, object);
    let scene = &mut model.editor.document.scene;
    let material = match list {
        List::Fluid => Some(&mut scene.world.fluids[index].material),
        List::Emitter => Some(&mut scene.world.emitters[index].material),
        List::Inlet => Some(&mut scene.world.inlets[index].material),
        List::Sea => Some(&mut scene.world.seas[index].material),
        _ => None,
    };
    if let Some(chosen) = material {
        let before = *chosen;
        choose_material(ui, &scene.world.materials, chosen);
        if matches!(list, List::Inlet | List::Sea) && scene.world.materials[*chosen].is_air {
            *chosen = before;
            model.notices.inform("An inlet or a sea takes a liquid. A nozzle can blow air");
        }
    }

    let (free, before) = (Vec::from_iter(scene.world.free_sides()), side(scene, object).copied());
    animatable_parameters(ui, model, object.owner(), &[]);
    let scene = &mut model.editor.document.scene;
    // A side that is taken can't be chosen.
    if let Some((side, before)) = side(scene, object).filter(|it| !free.contains(it)).zip(before) {
        *side = before;
    }
    match list {
        List::Fluid => {
            parameters(ui, &mut scene.world.fluids[index]);
            ui.weak("A change to a fluid starts the scene again.");
        }
        List::Solid => _ = ui.push_id("solid", |ui| solid(ui, model, index)),
        List::Probe => _ = ui.weak("Its readings are on the Plots page."),
        _ => {}
    }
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

fn choose_material(ui: &mut Ui, materials: &[Material], chosen: &mut usize) {
    row(ui, "Material", "More can be added under World", |ui, label| {
        ComboBox::from_id_salt("material")
            .show_index(ui, chosen, materials.len(), |index| &materials[index].name)
            .labelled_by(label.id);
    });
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
