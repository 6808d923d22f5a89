//! The panel. It edits the scene, and leaves actions for the window to carry out.

mod dialogs;
mod export;
mod flume;
mod gallery;
mod keys;
mod lists;
mod number;
mod overlay;
mod parts;
mod path_field;
mod plots;
mod sharing;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod time_bar;
mod tracks;
mod widgets;
mod words;

use egui::{Button, CollapsingHeader, Panel, Response, RichText, ScrollArea, Sense, Slider, Ui};

pub use path_field::PathField;
pub use state::{Activity, Dialog, Model, PanelState};
pub use style::set_style;

use super::actions::Action;
use number::{NumberField, short};
use style::{ACCENT, GOOD, WIDTH};
use widgets::{buttons, parameters, row};

type Section = (&'static str, fn(&mut Ui, &mut Model));

const SECTIONS: [Section; 17] = [
    ("World", world),
    ("Materials", |ui, model| parts::materials(ui, model.editor)),
    ("Solver", solver),
    ("Look", look),
    ("Tank", |ui, model| parameters(ui, &mut model.editor.document.scene.tank)),
    ("Fluids", |ui, model| parts::fluids(ui, model.editor)),
    ("Solids", parts::solids),
    ("Ropes", |ui, model| parts::ropes(ui, model.editor)),
    ("Emitters", |ui, model| parts::emitters(ui, model.editor)),
    ("River", |ui, model| flume::river(ui, model.editor)),
    ("Waves", |ui, model| flume::waves(ui, model.editor)),
    ("Drains", |ui, model| parts::drains(ui, model.editor)),
    ("Forces", |ui, model| parts::forces(ui, model.editor)),
    ("Tracks", |ui, model| tracks::show(ui, model.editor)),
    ("Probes", plots::probes),
    ("Plots", plots::solver),
    ("Export", export::show),
];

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
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| sections(ui, model));
        });
        Panel::bottom("time")
            .resizable(false)
            .exact_size(30.0)
            .show(ui, |ui| time_bar::show(ui, model));
    }
    let picture = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
    model.panel.shows_hint &= !picture.dragged();
    if let Some(complaint) = number::take_complaint(&context) {
        model.notices.inform(complaint);
    }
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
        if picker.on_hover_text(&model.editor.document.scene.description).clicked() {
            model.actions.push(Action::AskWhichScene);
        }
    });
    let (can_undo, can_redo) = (model.editor.document.can_undo(), model.editor.document.can_redo());
    buttons(
        ui,
        model.actions,
        [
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

fn sections(ui: &mut Ui, model: &mut Model) {
    for (title, contents) in SECTIONS {
        let open = matches!(title, "World" | "Materials")
            || (title == "Probes" && !model.panel.comparisons.is_empty());
        CollapsingHeader::new(RichText::new(title).strong()).default_open(open).show_unindented(
            ui,
            |ui| {
                ui.push_id(title, |ui| contents(ui, model));
                ui.add_space(4.0);
            },
        );
    }
}

fn status(ui: &mut Ui, model: &mut Model) {
    let (status, rates) = (&model.statistics.status, model.statistics.rates);
    ui.add_space(4.0);
    let method = status.stats.method.to_uppercase();
    // The second number is the one under World.
    let particles = match (status.particles, status.nominal_particles) {
        (now, nominal) if now < nominal => format!("{now} of {nominal} particles"),
        (now, nominal) if now > nominal => {
            format!("{nominal} particles and {} poured", now - nominal)
        }
        (now, _) => format!("{now} particles"),
    };
    ui.label(format!("{method} · {particles} · {:.2} s", status.time));
    ui.label(if model.activity.paused {
        "Paused".into()
    } else {
        format!(
            "{:.0} fps · {} ms a step · {:.2} simulated s a second",
            rates.fps,
            short(rates.ms_per_step),
            rates.speed
        )
    });
    ui.add(egui::Label::new(RichText::new(&model.sharing.device).weak()).truncate());
    let state = match model.sharing.way {
        Some(_) => RichText::new("Shared: OpenCL writes OpenGL's memory…").color(GOOD),
        None => RichText::new("Copied through the host…"),
    };
    if ui.button(state).on_hover_text("The Sharing view (S)").clicked() {
        model.actions.push(Action::ToggleSharing);
    }
    ui.add_space(4.0);
}

fn world(ui: &mut Ui, model: &mut Model) {
    row(ui, "Particles", "Sets the spacing, and starts the scene again.", |ui, label| {
        let mut count = model.editor.particles(&model.statistics.status).round();
        widgets::fit_slider(ui);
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
    parameters(ui, &mut model.editor.document.scene);
}

fn solver(ui: &mut Ui, model: &mut Model) {
    let solver = &mut model.editor.document.scene.solver;
    ui.label(format!("{}. {}", words::choice(solver.method.name()), words::purpose(solver.method)));
    parameters(ui, solver);
}

fn look(ui: &mut Ui, model: &mut Model) {
    let scene = &mut model.editor.document.scene;
    parameters(ui, &mut scene.look);
    if let Some(camera) = &mut scene.camera {
        ui.collapsing("Camera", |ui| parameters(ui, camera));
    }
    if ui.button("Keep this view").on_hover_text("Makes it the scene's camera").clicked() {
        model.actions.push(Action::KeepView);
    }
}
