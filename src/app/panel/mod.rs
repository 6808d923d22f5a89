//! The panel. It edits the scene, and leaves actions for the window to carry out.

mod camera;
mod dialogs;
mod export;
mod file_dialogs;
mod gallery;
mod handles;
mod header;
mod keys;
mod labels;
mod library;
mod look;
mod markers;
mod mesh_file;
mod number;
mod objects;
mod overlay;
mod path_field;
mod plots;
mod properties;
mod render;
mod search;
mod sharing;
mod state;
mod status;
mod style;
#[cfg(test)]
mod tests;
mod thumbnails;
mod time_bar;
mod timeline;
mod toolbar;
mod widget_list;
mod widgets;
mod world;

use egui::{Panel, Response, ScrollArea, Sense, Ui};

pub use number::short;
pub use path_field::PathField;
pub use state::{Activity, Dialog, Model, Page, PanelState};
pub use style::{WIDTH, set_style};
pub use widget_list::list_widgets_if_asked;

use crate::scene::Owner;
use widgets::animatable_parameters;

/// Shows everything, and returns the response of the picture beside the panel.
pub fn show(ui: &mut Ui, model: &mut Model) -> Response {
    let context = ui.ctx().clone();
    model.panel.shows_hint &=
        !context.input(|it| it.pointer.any_pressed() || !it.keys_down.is_empty());
    if model.panel.dialog.is_none() && !context.text_edit_focused() {
        model.actions.extend(keys::pressed(&context));
    }
    model.panel.copied.take().into_iter().for_each(|text| context.copy_text(text));
    model.panel.shows_plots = false;
    if model.panel.visible {
        Panel::left("panel").resizable(false).exact_size(WIDTH).show(ui, |ui| {
            header::show(ui, model);
            Panel::bottom("status").resizable(false).show(ui, |ui| status::show(ui, model));
            header::tabs(ui, model);
            let area = ScrollArea::vertical().id_salt(model.panel.page as u8).auto_shrink(false);
            area.show(ui, |ui| page(ui, model));
        });
        timeline::show(ui, model);
        Panel::bottom("time")
            .resizable(false)
            .exact_size(30.0)
            .show(ui, |ui| time_bar::show(ui, model));
    }
    let picture = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
    if let Some(error) = number::take_input_error(&context) {
        model.notices.inform(error);
    }
    camera::draw(&picture, model);
    handles::show(&picture, model);
    markers::show(&context, model, picture.rect);
    toolbar::show(&picture, model);
    overlay::show(&context, model, picture.rect);
    sharing::show(&context, model, picture.rect);
    dialogs::show(&context, model);
    model.panel.revealed.iter_mut().for_each(|it| it.age(&context));
    let shot = &mut model.editor.document.scene.presentation.shot;
    shot.end = shot.end.map(|end| end.max(shot.start));
    if !context.input(|input| input.pointer.any_down()) {
        model.editor.document.commit();
    }
    picture
}

fn page(ui: &mut Ui, model: &mut Model) {
    match model.panel.page {
        Page::World => world::show(ui, model),
        Page::Objects => objects::show(ui, model),
        Page::Solver => solver(ui, model),
        Page::Plots => plots::show(ui, model),
        Page::Look => look::show(ui, model),
        Page::Camera => camera::show(ui, model),
        Page::Render => render::show(ui, model),
        Page::Export => export::show(ui, model),
    }
}

fn solver(ui: &mut Ui, model: &mut Model) {
    let method = model.editor.document.scene.solver.method;
    ui.label(format!("{}. {}", labels::choice(method.name()), labels::purpose(method)));
    animatable_parameters(ui, model, Owner::Solver, &[]);
}
