//! The gallery dialog, which shows the recent files and a thumbnail of each built-in scene.

use std::sync::LazyLock;

use egui::{ScrollArea, Ui, Vec2, vec2};

use super::state::Model;
use super::{file_dialogs, thumbnails};
use crate::app::actions::{Action, FileUse};
use crate::scene::BUILT_IN;

const PICTURE: Vec2 = vec2(208.0, 117.0);

/// Each built-in scene's name and description.
pub static SCENES: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    // Parse only the TOML, because opening a scene would load its meshes too.
    let description = |text| {
        Some(toml_edit::Document::parse(text).ok()?.get("description")?.as_str()?.to_owned())
    };
    BUILT_IN.iter().map(|scene| (scene.name, description(scene.text).unwrap_or_default())).collect()
});

pub fn show(ui: &mut Ui, model: &mut Model) {
    let room = ui.ctx().content_rect().size() - Vec2::splat(80.0);
    let columns = (room.x / (PICTURE.x + 12.0)).clamp(1.0, 5.0) as usize;
    ui.set_max_size(room.min(vec2(columns as f32 * (PICTURE.x + 12.0), room.y)));
    ui.heading("Scenes");
    ScrollArea::vertical().show(ui, |ui| {
        file_dialogs::recent(ui, model);
        ui.separator();
        ui.spacing_mut().item_spacing.x = 12.0;
        for row in SCENES.chunks(columns) {
            ui.horizontal_top(|ui| {
                for (name, description) in row {
                    ui.vertical(|ui| {
                        ui.set_width(PICTURE.x);
                        let card = thumbnails::card(ui, name, name, PICTURE, false);
                        ui.add(egui::Label::new(description).wrap());
                        if card.accessible_name(format!("Open {name}")).clicked() {
                            model.actions.push(Action::UseFile(FileUse::Open, name.into()));
                            ui.close();
                        }
                    });
                }
            });
            ui.add_space(8.0);
        }
    });
}
