//! The Look page: the environment, and how the scene is drawn.

use egui::{Ui, vec2};

use super::state::Model;
use super::widgets::{animatable_parameters, mark_if_revealed};
use super::{labels, thumbnails};
use crate::app::actions::{Action, FileUse};
use crate::scene::{Environment, Owner, Tunable, Value};

pub fn show(ui: &mut Ui, model: &mut Model) {
    let row = ui.scope(|ui| environments(ui, model)).response.rect;
    mark_if_revealed(ui, model.panel.revealed.as_ref(), &Owner::Look, "environment", row);
    animatable_parameters(ui, model, Owner::Look, &["environment"]);
}

fn environments(ui: &mut Ui, model: &mut Model) {
    let look = &mut model.editor.document.scene.presentation.look;
    ui.label("Environment");
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (index, name) in Environment::NAMES.iter().enumerate() {
            let (is_chosen, caption) =
                (look.value("environment") == Value::Choice(index), labels::choice(name));
            let card = thumbnails::card(
                ui,
                &format!("environments/{name}"),
                &caption,
                vec2(60.0, 45.0),
                is_chosen,
            );
            if card.accessible_name(format!("Environment: {caption}")).clicked() {
                look.panorama = None;
                look.tune("environment", Value::Choice(index));
            }
        }
    });
    ui.horizontal(|ui| {
        let button =
            ui.button("Panorama…").on_hover_text("Lights the scene with an .hdr or .exr file");
        model.actions.extend(button.clicked().then_some(Action::AskForFile(FileUse::Panorama)));
        if let Some(panorama) = &look.panorama {
            let name = panorama.path.file_name().unwrap_or_default().to_string_lossy();
            ui.add(egui::Label::new(name).truncate());
        }
    });
}
