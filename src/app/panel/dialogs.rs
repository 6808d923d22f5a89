//! The modal dialogs. Those that confirm what would lose work are here, and the others have their own files.

use egui::{Align2, Context, Grid, Id, Key, Modal, Ui};

use super::state::{Dialog, Model};
use super::{file_dialogs, gallery, keys, library, search};
use crate::app::actions::Action;

pub fn show(context: &Context, model: &mut Model) {
    let Some(mut dialog) = model.panel.dialog.take() else { return };
    // egui remembers a size by its id, and each dialog has its own.
    let id = Id::unique("dialog").with(std::mem::discriminant(&dialog));
    let mut modal = Modal::new(id);
    if matches!(dialog, Dialog::Search(_)) {
        // Its field stays where it is as the results come and go.
        modal = modal.area(Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 60.0]));
    }
    let modal = modal.show(context, |ui| match &mut dialog {
        Dialog::Keys => key_list(ui),
        Dialog::Scenes => gallery::show(ui, model),
        Dialog::Library(shelf) => library::show(ui, model, *shelf),
        Dialog::Search(query) => search::show(ui, model, query),
        Dialog::File { file_use, path } => file_dialogs::file(ui, model, *file_use, path),
        Dialog::Save { path, then } => file_dialogs::save(ui, model, path, then),
        Dialog::JobRunning => {
            ui.heading("A render or a check is still running");
            ui.label("Quitting stops it. A render keeps the frames that it has drawn.");
            ui.horizontal(|ui| {
                if ui.button("Stop it and quit").clicked() {
                    model.actions.push(Action::QuitJob);
                } else if !ui.button("Go on").clicked() {
                    return;
                }
                ui.close();
            });
        }
        Dialog::Unsaved { then } => unsaved(ui, model, then),
        Dialog::DiscardFuture => {
            let end = model.statistics.seekable.as_ref().map_or(0.0, |seekable| seekable.end);
            let ahead = end - model.statistics.status.time;
            ui.heading("Discard the rest of the timeline?");
            ui.label(format!(
                "Continuing from here discards the {ahead:.2} s played after this moment."
            ));
            answers(
                ui,
                model,
                [("Continue here", Action::DiscardFuture), ("Cancel", Action::KeepFuture)],
            );
        }
        Dialog::Conflict => {
            ui.heading(format!("{} has changed on the disk", model.editor.document.name()));
            ui.label("You have unsaved changes to it here. If you load it, Undo brings them back.");
            ui.label("If you keep yours, the next save undoes what was changed in the file.");
            answers(
                ui,
                model,
                [("Load it", Action::LoadChangedFile), ("Keep my changes", Action::KeepChanges)],
            );
        }
        Dialog::Recover { name } => {
            ui.heading(format!("Recover your changes to {name}?"));
            ui.label("Millrace closed before they were saved.");
            let choices = [
                ("Recover", Action::Recover),
                ("Delete them", Action::DeleteRecovered),
                ("Not now", Action::RecoverLater),
            ];
            answers(ui, model, choices);
        }
    });
    let listened = std::mem::take(&mut model.panel.dialog_has_focus);
    if !modal.should_close() && model.panel.dialog.is_none() {
        if modal.is_top_modal && !listened {
            tracing::debug!("it asks: {dialog:?}");
        }
        model.panel.dialog_has_focus = modal.is_top_modal;
        model.panel.dialog = Some(dialog);
    } else {
        // Escape gives the answer that loses nothing.
        let unanswered = match dialog {
            Dialog::DiscardFuture => Some(Action::KeepFuture),
            Dialog::Conflict => Some(Action::PostponeConflict),
            Dialog::Recover { .. } => Some(Action::RecoverLater),
            _ => None,
        };
        model.actions.extend(unanswered.filter(|_| !modal.response.should_close()));
        tracing::debug!("the dialog is closed");
        // Otherwise the next key would still go to the dialog's text field.
        context.memory_mut(|memory| memory.stop_text_input());
    }
}

/// Shows a button for each choice. Enter picks the first.
fn answers<const N: usize>(ui: &mut Ui, model: &mut Model, choices: [(&str, Action); N]) {
    let mut entered =
        ui.memory(|it| it.focused().is_none()) && ui.input(|it| it.key_pressed(Key::Enter));
    ui.horizontal(|ui| {
        for (label, action) in choices {
            if ui.button(label).clicked() | std::mem::take(&mut entered) {
                model.actions.push(action);
                ui.close();
            }
        }
    });
}

fn key_list(ui: &mut Ui) {
    let (keys, room) =
        (keys::list(ui.ctx()), ui.ctx().content_rect().size() - egui::Vec2::splat(80.0));
    let (left, right) = keys.split_at(keys.len().div_ceil(2));
    ui.set_max_size(room);
    ui.heading("Keys");
    egui::ScrollArea::both().show(ui, |ui| {
        Grid::new("keys").striped(true).spacing([16.0, 3.0]).show(ui, |ui| {
            for (line, first) in left.iter().enumerate() {
                for (key, help) in [first].into_iter().chain(right.get(line)) {
                    ui.strong(key);
                    ui.label(*help);
                }
                ui.end_row();
            }
        });
    });
    if ui.input(|input| input.key_pressed(Key::Questionmark)) {
        ui.close();
    }
}

fn unsaved(ui: &mut Ui, model: &mut Model, then: &Action) {
    let (name, is_missing) = (model.editor.document.name(), model.editor.document.is_missing());
    ui.heading(match is_missing {
        true => format!("The file of {name} is no longer there"),
        false => format!("{name} has unsaved changes"),
    });
    ui.horizontal(|ui| {
        let then = Box::new(then.clone());
        if ui.button("Save the scene").clicked() {
            match model.editor.document.file.path.clone() {
                Some(path) => model.actions.push(Action::SaveAs(path, Some(then))),
                None => model.panel.dialog = Some(Dialog::save(&model.editor.document, Some(then))),
            }
        } else if ui.button("Don't save").clicked() {
            model.actions.push(Action::Discard(then));
        } else if !ui.button("Cancel").clicked() {
            return;
        }
        ui.close();
    });
}
