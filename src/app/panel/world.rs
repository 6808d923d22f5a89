//! The World page: the particle count, the materials, the rain, the waves, the air and the tracks.

use egui::{CollapsingHeader, Slider, Ui};

use super::number::{NumberField, short};
use super::state::Model;
use super::widgets::{animatable_parameters, fit_slider, parameters, row};
use crate::scene::{MAX_MATERIALS, Material, Owner, Rain, Side, Waves};

pub fn general(ui: &mut Ui, model: &mut Model) {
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

pub fn materials(ui: &mut Ui, model: &mut Model) {
    for index in 0..model.editor.document.scene.world.materials.len() {
        ui.push_id(index, |ui| {
            let material = &mut model.editor.document.scene.world.materials[index];
            if material.is_air {
                return;
            }
            let name = material.name.clone();
            row(ui, &name, "Gives it the properties of a preset", |ui, _| {
                ui.horizontal_wrapped(|ui| {
                    for preset in Material::presets() {
                        let like = Material { name: name.clone(), ..preset.clone() };
                        let label = format!("like {}", preset.name);
                        if ui.selectable_label(*material == like, label).clicked() {
                            *material = like;
                        }
                    }
                });
            });
            animatable_parameters(ui, model, Owner::Material(name), &[]);
            ui.separator();
        });
    }
    let materials = &mut model.editor.document.scene.world.materials;
    ui.horizontal_wrapped(|ui| {
        for preset in Material::presets().into_iter().chain([Material::air()]) {
            let absent = materials.len() < MAX_MATERIALS
                && materials.iter().all(|known| known.name != preset.name);
            if absent && ui.button(format!("+ {}", preset.name)).clicked() {
                materials.push(preset);
            }
        }
    });
}

pub fn air(ui: &mut Ui, model: &mut Model) {
    animatable_parameters(ui, model, Owner::Air, &[]);
}

pub fn rain(ui: &mut Ui, model: &mut Model) {
    let world = &mut model.editor.document.scene.world;
    let mut is_on = world.rain.is_some();
    if ui.checkbox(&mut is_on, "Let it rain").changed() {
        let material = is_on.then(|| world.material_index("water")).flatten();
        world.rain = material.map(|material| Rain { material, ..Rain::default() });
    }
    animatable_parameters(ui, model, Owner::Rain, &[]);
}

pub fn waves(ui: &mut Ui, model: &mut Model) {
    let scene = &mut model.editor.document.scene;
    let (mut are_on, is_free) =
        (scene.world.waves.is_some(), scene.world.free_sides().any(|side| side == Side::LowX));
    let switch = ui.add_enabled(are_on || is_free, egui::Checkbox::new(&mut are_on, "Make waves"));
    if switch
        .on_disabled_hover_text("The wave paddle needs the tank's -x side, which is already in use")
        .changed()
    {
        scene.world.waves = are_on.then(Waves::default);
        let (found, depth) = (scene.world.wave_depth(), scene.world.tank.size.y / 4.0);
        if let Some(waves) = &mut scene.world.waves {
            waves.height = (200.0 * found.unwrap_or(depth)).ceil() / 1e3;
            waves.depth = found.is_none().then_some(depth);
        }
    }
    animatable_parameters(ui, model, Owner::Waves, &[]);
}

pub fn tracks(ui: &mut Ui, model: &mut Model) {
    let scene = &mut model.editor.document.scene;
    ui.weak("Click the diamond beside a parameter to animate it.");
    let mut removed = None;
    for index in 0..scene.tracks.len() {
        let key = scene.tracks[index].target.keys(scene).into_iter().next();
        let track = &mut scene.tracks[index];
        let entry = CollapsingHeader::new(key.unwrap_or_else(|| "nothing".into())).id_salt(index);
        entry.show_unindented(ui, |ui| {
            let (count, end) = (track.points.len(), short(track.points[track.points.len() - 1].0));
            let source = track.source.as_ref().map(|it| format!(", from {}", it.table.name));
            ui.label(format!("{count} points, up to {end} s{}", source.unwrap_or_default()));
            parameters(ui, track);
            if ui.button("Delete the track").clicked() {
                removed = Some(index);
            }
        });
    }
    removed.map(|index| scene.tracks.remove(index));
}
