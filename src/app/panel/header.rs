//! The top of the panel: the scene's name, the buttons for files and playback, and the tabs.

use egui::{Button, RichText, Ui};

use super::state::{Model, Page};
use super::style::ACCENT;
use super::widgets::buttons;
use crate::app::actions::{Action, FileUse};

pub fn show(ui: &mut Ui, model: &mut Model) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new("Millrace").heading().color(ACCENT));
        let dot = if model.editor.document.is_unsaved() { "• " } else { "" };
        let name = format!("{dot}{}", model.editor.document.name());
        let picker = Button::new(name).right_text("Scenes…").truncate();
        let picker = ui.add_sized([ui.available_width(), 22.0], picker).accessible_name("Scenes");
        if picker.on_hover_text(&model.editor.document.scene.presentation.description).clicked() {
            model.actions.push(Action::AskWhichScene);
        }
    });
    let (can_undo, can_redo) = (model.editor.document.can_undo(), model.editor.document.can_redo());
    buttons(
        ui,
        model.actions,
        [
            ("New", true, Action::New),
            ("Open…", true, Action::AskForFile(FileUse::Open)),
            ("Save", true, Action::Save),
            ("Save as", true, Action::AskWhereToSave),
            ("Undo", can_undo, Action::Undo),
            ("Redo", can_redo, Action::Redo),
        ],
    );
    let pause = if model.activity.paused { "Play" } else { "Pause" };
    buttons(
        ui,
        model.actions,
        [
            (pause, true, Action::Pause),
            ("Step", true, Action::Step),
            ("Reset", true, Action::Reset),
            ("🔍 Search", true, Action::Search),
        ],
    );
    ui.separator();
}

pub fn tabs(ui: &mut Ui, model: &mut Model) {
    let selected = model.editor.selection();
    // Selecting with an editing tool opens the Objects page. Grabbing a body with Stir does not.
    if selected.is_some()
        && selected != model.panel.selected
        && model.editor.tools.active.has_handles()
    {
        model.panel.page = Page::Objects;
    }
    model.panel.selected = selected;
    for row in Page::ALL.as_chunks::<4>().0 {
        ui.columns_const::<4, _>(|columns| {
            for (ui, &(page, icon)) in columns.iter_mut().zip(row) {
                // A tab that overflowed would widen the page, and push the reset buttons out.
                ui.spacing_mut().button_padding.x = 0.0;
                let name = format!("{page:?}");
                let tab = Button::selectable(model.panel.page == page, format!("{icon} {name}"))
                    .truncate();
                if ui.add_sized([ui.available_width(), 20.0], tab).accessible_name(name).clicked() {
                    model.panel.page = page;
                    if page == Page::Objects {
                        model.editor.tools.begin_editing();
                    }
                }
            }
        });
    }
    ui.separator();
}
