//! The World page: the particle count, the materials, the rain, the waves and the air.

use egui::{Slider, Ui};

use super::library::material_button;
use super::number::NumberField;
use super::state::Model;
use super::widgets::{animatable_parameters, fit_slider, row, section};
use crate::app::actions::{Action, MaterialUse, Shelf};
use crate::scene::Owner;

pub fn show(ui: &mut Ui, model: &mut Model) {
    section(ui, model, ("Scene", true), |it| *it == Owner::Top, general);
    section(ui, model, ("Rain", false), |it| *it == Owner::Rain, rain);
    section(ui, model, ("Waves", false), |it| *it == Owner::Waves, waves);
    section(ui, model, ("Air", false), |it| *it == Owner::Air, air);
    section(ui, model, ("Materials", true), |it| matches!(it, Owner::Material(_)), materials);
}

fn general(ui: &mut Ui, model: &mut Model) {
    row(ui, "Particles", "Sets the spacing, and starts the scene again.", |ui, label| {
        if model.activity.starting {
            return drop(ui.weak("Starting…"));
        }
        let mut count = model.editor.particles(&model.statistics.status).round();
        fit_slider(ui);
        let slider = Slider::new(&mut count, 1e3..=4e6)
            .logarithmic(true)
            .clamping(egui::SliderClamping::Never);
        let slid =
            ui.add(slider.integer().trailing_fill(true).show_value(false)).labelled_by(label.id);
        let (name, limits) = ("Particles", (100.0, 1e12));
        let typed = NumberField { name, unit: "", limits, speed: 0.0, is_whole: true };
        if slid.changed() | typed.show(ui, &mut count).changed() {
            model.editor.set_particles(count);
        }
    });
    animatable_parameters(ui, model, Owner::Top, &[]);
}

fn materials(ui: &mut Ui, model: &mut Model) {
    let browse = |material_use| Action::Browse(Shelf::Materials(material_use));
    model.actions.extend(ui.button("Add a material…").clicked().then(|| browse(MaterialUse::Add)));
    for index in 0..model.editor.document.scene.world.materials.len() {
        let material = &model.editor.document.scene.world.materials[index];
        let (name, is_air) = (material.name.clone(), material.is_air);
        if is_air {
            continue;
        }
        ui.push_id(index, |ui| {
            ui.separator();
            row(ui, &name, "Gives it the properties of a built-in material", |ui, _| {
                let button = material_button(ui, &name, "Presets…")
                    .accessible_name(format!("Presets for {name}"));
                model.actions.extend(button.clicked().then(|| browse(MaterialUse::Preset(index))));
            });
            animatable_parameters(ui, model, Owner::Material(name), &[]);
        });
    }
}

fn air(ui: &mut Ui, model: &mut Model) {
    animatable_parameters(ui, model, Owner::Air, &[]);
}

fn rain(ui: &mut Ui, model: &mut Model) {
    let rain = &mut model.editor.document.scene.world.rain;
    if ui.checkbox(&mut rain.is_some(), "Let it rain").changed() && rain.take().is_none() {
        model.actions.push(Action::AddRain);
    }
    animatable_parameters(ui, model, Owner::Rain, &[]);
}

fn waves(ui: &mut Ui, model: &mut Model) {
    let waves = &mut model.editor.document.scene.world.waves;
    if ui.checkbox(&mut waves.is_some(), "Make waves").changed() && waves.take().is_none() {
        model.actions.push(Action::AddWaves);
    }
    animatable_parameters(ui, model, Owner::Waves, &[]);
}
