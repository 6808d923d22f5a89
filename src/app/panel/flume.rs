//! Inlets, outlets and waves.

use egui::{Button, Ui};

use super::lists::{choose_material, list};
use super::widgets::parameters;
use crate::app::editor::Editor;
use crate::scene::{Inlet, List, Outlet, SIDES, Side, Waves};

pub fn river(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    let (free, removable) = (Vec::from_iter(scene.free_sides()), scene.source_count() > 1);
    // A side that is taken can't be chosen.
    let chosen = |before: Side, side: Side| if free.contains(&side) { side } else { before };
    let contents = |ui: &mut Ui, inlet: &mut Inlet| {
        let before = inlet.side;
        choose_material(ui, &scene.materials, &mut inlet.material);
        parameters(ui, inlet);
        inlet.side = chosen(before, inlet.side);
    };
    let title = |_, inlet: &Inlet| format!("inlet at {}", SIDES[inlet.side.index()]);
    if let Some(removed) =
        ui.push_id("inlets", |ui| list(ui, &mut scene.inlets, title, contents, removable)).inner
    {
        scene.remove(List::Inlet, removed);
    }
    let contents = |ui: &mut Ui, outlet: &mut Outlet| {
        let before = outlet.side;
        parameters(ui, outlet);
        outlet.side = chosen(before, outlet.side);
    };
    let title = |_, outlet: &Outlet| format!("outlet at {}", SIDES[outlet.side.index()]);
    if let Some(removed) = list(ui, &mut scene.outlets, title, contents, true) {
        scene.remove(List::Outlet, removed);
    }
    ui.horizontal(|ui| {
        let is_flip = !scene.solver.method.is_sph();
        let add = ui.add_enabled(is_flip && !free.is_empty(), Button::new("+ inlet"));
        if add.on_disabled_hover_text("It needs FLIP, and a free side").clicked() {
            // A stream a tenth as deep as the tank is high.
            let (size, side) = (scene.tank.size, free[0]);
            let discharge = size[2 - side.axis()] * (9.81 * (0.1 * size.y).powi(3)).sqrt();
            scene.inlets.push(Inlet {
                side,
                discharge: f64::from(discharge as f32),
                ..Inlet::default()
            });
        } else if ui.add_enabled(!free.is_empty(), Button::new("+ outlet")).clicked() {
            scene.outlets.push(Outlet { side: free[free.len() - 1], ..Outlet::default() });
        }
    });
}

pub fn waves(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    let (mut are_on, is_free) =
        (scene.waves.is_some(), scene.free_sides().any(|side| side == Side::LowX));
    let switch = ui.add_enabled(are_on || is_free, egui::Checkbox::new(&mut are_on, "Make waves"));
    if switch.on_disabled_hover_text("Their paddle needs the -x side").changed() {
        scene.waves = are_on.then(Waves::default);
        let (found, depth) = (scene.wave_depth(), scene.tank.size.y / 4.0);
        if let Some(waves) = &mut scene.waves {
            waves.height = (200.0 * found.unwrap_or(depth)).ceil() / 1e3;
            waves.depth = found.is_none().then_some(depth);
        }
    }
    scene.waves.iter_mut().for_each(|waves| parameters(ui, waves));
}
