//! Questions that wait for an answer: what to open, where to save, and whether to discard.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use egui::{Context, Grid, Id, Key, Modal, TextEdit, Ui};

use super::keys;
use super::state::{Dialog, Model};
use crate::app::actions::Action;

pub fn show(context: &Context, model: &mut Model) {
    let Some(mut dialog) = model.panel.dialog.take() else { return };
    // egui remembers a size by its id, and each dialog has its own.
    let id = Id::unique("dialog").with(std::mem::discriminant(&dialog));
    let modal = Modal::new(id).show(context, |ui| match &mut dialog {
        Dialog::Keys => key_list(ui),
        Dialog::Open { path } => {
            ui.heading("Open a scene, a checkpoint or a mesh");
            let entered = path_field(ui, path, |dialog| dialog.pick_file());
            if confirmed(ui, "Open", entered) && !path.trim().is_empty() {
                model.actions.push(Action::Open(path.trim().into()));
            }
        }
        Dialog::Save { path, then } => {
            ui.heading("Save the scene");
            let entered =
                path_field(ui, path, |dialog| dialog.add_filter("Scene", &["toml"]).save_file());
            let mut file = PathBuf::from(path.trim());
            if file.extension().is_none() {
                file.set_extension("toml");
            }
            // Enter alone never replaces another file.
            let replaces = file.exists()
                && model.editor.document.file.path.as_deref() != Some(Path::new(&file));
            if replaces {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    "There is a file of this name already.",
                );
            }
            if confirmed(ui, if replaces { "Replace" } else { "Save" }, entered && !replaces)
                && !path.trim().is_empty()
            {
                model.actions.push(Action::SaveAs(file, then.take()));
            }
        }
        Dialog::Unsaved { then } => unsaved(ui, model, then),
    });
    if !modal.should_close() && model.panel.dialog.is_none() {
        model.panel.dialog = Some(dialog);
    } else {
        // Or the next key would still be taken for typing.
        context.memory_mut(|memory| memory.stop_text_input());
    }
}

fn key_list(ui: &mut Ui) {
    ui.heading("Keys");
    let height = ui.ctx().content_rect().height() - 100.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        Grid::new("keys").striped(true).show(ui, |ui| {
            for (key, help) in keys::list(ui.ctx()) {
                ui.strong(key);
                ui.label(help);
                ui.end_row();
            }
        });
    });
    if ui.input(|input| input.key_pressed(Key::Questionmark)) {
        ui.close();
    }
}

fn unsaved(ui: &mut Ui, model: &mut Model, then: &Action) {
    ui.heading(format!("{} has unsaved changes", model.editor.document.name()));
    ui.horizontal(|ui| {
        let then = Box::new(then.clone());
        if ui.button("Save them").clicked() {
            match model.editor.document.file.path.clone() {
                Some(path) => model.actions.push(Action::SaveAs(path, Some(then))),
                None => model.panel.dialog = Some(Dialog::save(&model.editor.document, Some(then))),
            }
        } else if ui.button("Discard them").clicked() {
            model.actions.push(Action::Discard(then));
        } else if !ui.button("Cancel").clicked() {
            return;
        }
        ui.close();
    });
}

/// Closes the dialog on either button, and says whether it was the first.
fn confirmed(ui: &mut Ui, verb: &str, entered: bool) -> bool {
    let (yes, no) = ui
        .horizontal(|ui| (ui.button(verb).clicked() || entered, ui.button("Cancel").clicked()))
        .inner;
    if yes || no {
        ui.close();
    }
    yes
}

/// A path can be typed, since not every desktop has a file chooser. Says whether Enter was pressed.
fn path_field(
    ui: &mut Ui,
    path: &mut String,
    choose: fn(rfd::FileDialog) -> Option<PathBuf>,
) -> bool {
    type Choice = Arc<OnceLock<PathBuf>>;
    let id = Id::unique("chosen file");
    if let Some(chosen) =
        ui.data(|data| data.get_temp::<Choice>(id)).and_then(|choice| choice.get().cloned())
    {
        *path = chosen.to_string_lossy().into();
        ui.data_mut(|data| data.remove::<Choice>(id));
    }
    ui.horizontal(|ui| {
        let field = ui.add(TextEdit::singleline(path).desired_width(360.0)).accessible_name("File");
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if field.gained_focus() {
            tracing::debug!("the path is asked for");
        }
        let hint = "If this desktop has no file chooser, nothing opens: type the path instead.";
        if ui.button("Browse…").on_hover_text(hint).clicked() {
            let (choice, context) = (Choice::default(), ui.ctx().clone());
            ui.data_mut(|data| data.insert_temp(id, choice.clone()));
            // On a thread of its own, so that the window goes on drawing.
            std::thread::spawn(move || {
                choose(rfd::FileDialog::new()).map(|path| choice.set(path));
                context.request_repaint();
            });
        }
    });
    ui.input(|input| input.key_pressed(Key::Enter))
}
