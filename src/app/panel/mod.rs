//! The panel. It edits the scene, and leaves actions for the window to carry out.

mod dialogs;
mod keys;
mod overlay;
mod parts;
mod plots;
mod sharing;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod widgets;

use egui::{
    Button, CollapsingHeader, ComboBox, DragValue, Panel, Response, RichText, ScrollArea, Sense,
    Slider, Ui,
};

pub use state::{Activity, Dialog, Model, PanelState};
pub use style::set_style;

use super::actions::Action;
use crate::output::Format;
use crate::scene::BUILT_IN;
use style::{ACCENT, GOOD, WIDTH};
use widgets::{parameters, row, short};

type Section = (&'static str, fn(&mut Ui, &mut Model));

const SECTIONS: [Section; 13] = [
    ("World", world),
    ("Materials", |ui, model| parts::materials(ui, model.editor)),
    ("Solver", |ui, model| parameters(ui, &mut model.editor.document.scene.solver)),
    ("Look", look),
    ("Tank", |ui, model| parameters(ui, &mut model.editor.document.scene.tank)),
    ("Fluids", |ui, model| parts::fluids(ui, model.editor)),
    ("Solids", parts::solids),
    ("Emitters", |ui, model| parts::emitters(ui, model.editor)),
    ("Drains", |ui, model| parts::drains(ui, model.editor)),
    ("Forces", |ui, model| parts::forces(ui, model.editor)),
    ("Probes", plots::probes),
    ("Plots", plots::solver),
    ("Export", export),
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
    }
    let picture = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
    overlay::show(&context, model, picture.rect);
    sharing::show(&context, model, picture.rect);
    dialogs::show(&context, model);
    if !context.input(|input| input.pointer.any_down()) {
        model.editor.document.commit();
    }
    picture
}

fn buttons<const N: usize>(ui: &mut Ui, model: &mut Model, buttons: [(&str, bool, Action); N]) {
    ui.columns_const::<N, _>(|columns| {
        for (ui, (label, enabled, action)) in columns.iter_mut().zip(buttons) {
            let button =
                |ui: &mut Ui| ui.add_sized([ui.available_width(), 22.0], Button::new(label));
            if ui.add_enabled_ui(enabled, button).inner.clicked() {
                model.actions.push(action);
            }
        }
    });
}

fn header(ui: &mut Ui, model: &mut Model) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let title = ui.label(RichText::new("Millrace").heading().color(ACCENT));
        let name = model.editor.document.name()
            + if model.editor.document.is_unsaved() { " •" } else { "" };
        let picker = ComboBox::from_id_salt("scene")
            .width(ui.available_width())
            .height(500.0)
            .truncate()
            .selected_text(name);
        let picked = picker.show_ui(ui, |ui| {
            for scene in BUILT_IN {
                if ui
                    .selectable_label(model.editor.document.file.name == scene.name, scene.name)
                    .clicked()
                {
                    model.actions.push(Action::Open(scene.name.into()));
                }
            }
        });
        picked
            .response
            .labelled_by(title.id)
            .on_hover_text(&model.editor.document.scene.description);
    });
    let (can_undo, can_redo) = (model.editor.document.can_undo(), model.editor.document.can_redo());
    buttons(
        ui,
        model,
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
        model,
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
    ui.label(format!("{method} · {} particles · {:.2} s", status.particles, status.time));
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
        let typed =
            DragValue::new(&mut count).speed(0.0).max_decimals(0).update_while_editing(false);
        if slid.changed() | widgets::value(ui, typed).labelled_by(label.id).changed() {
            model.editor.set_particles(count);
        }
    });
    parameters(ui, &mut model.editor.document.scene);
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

fn export(ui: &mut Ui, model: &mut Model) {
    let record = if model.activity.recording { "Stop the video" } else { "Record a video" };
    buttons(ui, model, [("Screenshot", true, Action::Screenshot), (record, true, Action::Record)]);
    buttons(
        ui,
        model,
        [("Quick save", true, Action::QuickSave), ("Quick load", true, Action::QuickLoad)],
    );
    let exporting = model.activity.exporting;
    ui.add_enabled_ui(!exporting, |ui| {
        let export = &mut model.panel.export;
        row(ui, "Folder", "Where the particles' frames go", |ui, label| {
            ui.text_edit_singleline(&mut export.folder).labelled_by(label.id)
        });
        row(ui, "Format", "", |ui, _| {
            for (format, name) in [(Format::Vtk, "VTK"), (Format::Ply, "PLY"), (Format::Csv, "CSV")]
            {
                ui.selectable_value(&mut export.format, format, name);
            }
            ui.add(DragValue::new(&mut export.fps).range(0.1..=10_000.0).suffix(" fps"))
                .accessible_name("Frames a second");
        });
    });
    let export = if exporting { "Stop exporting" } else { "Export particles" };
    buttons(ui, model, [(export, true, Action::Export)]);
}
