//! The panel. It edits the scene, and leaves actions for the window to carry out.

mod dialogs;
mod export;
mod gallery;
mod handles;
mod keys;
mod labels;
mod markers;
mod number;
mod objects;
mod overlay;
mod path_field;
mod plots;
mod properties;
mod sharing;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod time_bar;
mod widgets;
mod world;

use egui::{Button, CollapsingHeader, Panel, Response, RichText, ScrollArea, Sense, Ui};

pub use path_field::PathField;
pub use state::{Activity, Dialog, Model, Page, PanelState};
pub use style::{WIDTH, set_style};

use super::actions::Action;
use crate::picture::Tier;
use crate::scene::{Owner, Quality, Style};
use number::short;
use style::{ACCENT, GOOD};
use widgets::{animatable_parameters, buttons};

/// Shows everything, and returns the response of the picture beside the panel.
pub fn show(ui: &mut Ui, model: &mut Model) -> Response {
    let context = ui.ctx().clone();
    if model.panel.dialog.is_none() && !context.text_edit_focused() {
        model.actions.extend(keys::pressed(&context));
    }
    model.panel.shows_plots = false;
    if model.panel.visible {
        Panel::left("panel").resizable(false).exact_size(WIDTH).show(ui, |ui| {
            header(ui, model);
            Panel::bottom("status").resizable(false).show(ui, |ui| status(ui, model));
            tabs(ui, model);
            let area = ScrollArea::vertical().id_salt(model.panel.page as u8).auto_shrink(false);
            area.show(ui, |ui| page(ui, model));
        });
        Panel::bottom("time")
            .resizable(false)
            .exact_size(30.0)
            .show(ui, |ui| time_bar::show(ui, model));
    }
    let picture = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
    model.panel.shows_hint &= !picture.dragged();
    if let Some(error) = number::take_input_error(&context) {
        model.notices.inform(error);
    }
    handles::show(&picture, model);
    markers::show(&context, model, picture.rect);
    overlay::show(&context, model, picture.rect);
    sharing::show(&context, model, picture.rect);
    dialogs::show(&context, model);
    if !context.input(|input| input.pointer.any_down()) {
        model.editor.document.commit();
    }
    picture
}

fn header(ui: &mut Ui, model: &mut Model) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new("Millrace").heading().color(ACCENT));
        let name = model.editor.document.name()
            + if model.editor.document.is_unsaved() { " •" } else { "" };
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
            ("Open…", true, Action::AskWhatToOpen),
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
        ],
    );
    ui.separator();
}

fn tabs(ui: &mut Ui, model: &mut Model) {
    let selected = model.editor.selection();
    // Selecting with an editing tool opens the Objects page. Grabbing a body with Stir does not.
    if selected.is_some()
        && selected != model.panel.selected
        && model.editor.tools.active.has_handles()
    {
        model.panel.page = Page::Objects;
    }
    model.panel.selected = selected;
    ui.columns_const::<{ Page::ALL.len() }, _>(|columns| {
        for (ui, page) in columns.iter_mut().zip(Page::ALL) {
            // A tab that overflowed would widen the page, and push the reset buttons out.
            ui.spacing_mut().button_padding.x = 0.0;
            let tab = Button::selectable(model.panel.page == page, format!("{page:?}")).truncate();
            if ui.add_sized([ui.available_width(), 22.0], tab).clicked() {
                model.panel.page = page;
                if page == Page::Objects {
                    model.editor.tools.begin_editing();
                }
            }
        }
    });
    ui.separator();
}

fn page(ui: &mut Ui, model: &mut Model) {
    let page = model.panel.page;
    let mut section = |ui: &mut Ui, title: &str, is_open, contents: fn(&mut Ui, &mut Model)| {
        let header = CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open);
        header.show_unindented(ui, |ui| ui.push_id(title, |ui| contents(ui, model)));
        ui.add_space(4.0);
    };
    match page {
        Page::World => {
            section(ui, "Scene", true, world::general);
            section(ui, "Materials", true, world::materials);
            section(ui, "Rain", false, world::rain);
            section(ui, "Waves", false, world::waves);
            section(ui, "Air", false, world::air);
            section(ui, "Tracks", false, world::tracks);
        }
        Page::Objects => objects::show(ui, model),
        Page::Solver => solver(ui, model),
        Page::Look => look(ui, model),
        Page::Plots => {
            section(ui, "Probes", true, plots::probes);
            section(ui, "The solver", true, plots::solver);
        }
        Page::Export => export::show(ui, model),
    }
}

fn status(ui: &mut Ui, model: &mut Model) {
    let (status, rates) = (&model.statistics.status, model.statistics.rates);
    ui.add_space(4.0);
    let method = status.stats.method.to_uppercase();
    // `nominal` is the count that the World page shows.
    let particles = match (status.particles, status.nominal_particles) {
        (now, nominal) if now < nominal => format!("{now} of {nominal} particles"),
        (now, nominal) if now > nominal => {
            format!("{nominal} particles and {} poured", now - nominal)
        }
        (now, _) => format!("{now} particles"),
    };
    ui.label(match model.activity.starting {
        true => "Starting…".into(),
        false => format!("{method} · {particles} · {:.2} s", status.time),
    });
    ui.label(if model.activity.paused {
        "Paused".into()
    } else if model.activity.starting {
        String::new()
    } else {
        format!(
            "{:.0} fps · {} ms a step · {:.2} simulated s a second",
            rates.fps,
            short(rates.ms_per_step),
            rates.speed
        )
    });
    let device = RichText::new(chosen_picture(model) + &model.sharing.device);
    ui.add(egui::Label::new(device.weak()).truncate());
    let state = match model.sharing.mode {
        Some(_) => RichText::new("Shared: OpenCL writes OpenGL's memory…").color(GOOD),
        None => RichText::new("Copied through the host…"),
    };
    if ui.button(state).on_hover_text("The Sharing view (S)").clicked() {
        model.actions.push(Action::ToggleSharing);
    }
    ui.add_space(4.0);
}

/// What the window has chosen for the picture, where the scene leaves it a choice.
fn chosen_picture(model: &Model) -> String {
    let (look, activity) = (&model.editor.document.scene.presentation.look, model.activity);
    let picture = match activity.tier {
        _ if model.projection.is_none() => return String::new(),
        _ if look.style == Style::Surface && !activity.in_screen_space => "Traced",
        Some(Tier::Low) if look.quality == Quality::Auto => "Low quality",
        Some(Tier::Medium) if look.quality == Quality::Auto => "Medium quality",
        Some(_) if look.quality == Quality::Auto => "High quality",
        _ => "Screen space",
    };
    let lowered = activity.reduced_resolution.map(|it| format!(", {:.0} %", 100.0 * it));
    format!("{picture}{} · ", lowered.unwrap_or_default())
}

fn solver(ui: &mut Ui, model: &mut Model) {
    let method = model.editor.document.scene.solver.method;
    ui.label(format!("{}. {}", labels::choice(method.name()), labels::purpose(method)));
    animatable_parameters(ui, model, Owner::Solver, &[]);
}

fn look(ui: &mut Ui, model: &mut Model) {
    animatable_parameters(ui, model, Owner::Look, &[]);
    if model.editor.document.scene.presentation.camera.is_some() {
        ui.collapsing("Camera", |ui| animatable_parameters(ui, model, Owner::Camera, &[]));
    }
    if ui.button("Keep this view").on_hover_text("Makes this view the scene's camera").clicked() {
        model.actions.push(Action::KeepView);
    }
}
