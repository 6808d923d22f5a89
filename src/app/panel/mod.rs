//! The panel. It edits a [`Desk`], and leaves actions there for the window to carry out.

mod dialogs;
mod overlay;
mod parts;
mod plots;
mod style;
#[cfg(test)]
mod tests;
mod widgets;

use egui::{
    Button, CollapsingHeader, Color32, ComboBox, DragValue, Panel, Response, RichText, ScrollArea,
    Sense, Slider, Ui,
};

pub use parts::{add_body, place_for_new_part};
pub use style::set_style;

use super::desk::{Action, Desk};
use super::keys;
use crate::output::Format;
use crate::scene::BUILT_IN;
use style::{ACCENT, WIDTH};
use widgets::{parameters, row, short};

type Section = (&'static str, fn(&mut Ui, &mut Desk));

const SECTIONS: [Section; 13] = [
    ("World", world),
    ("Materials", parts::materials),
    ("Solver", |ui, desk| parameters(ui, &mut desk.document.scene.solver)),
    ("Look", look),
    ("Tank", |ui, desk| parameters(ui, &mut desk.document.scene.tank)),
    ("Fluids", parts::fluids),
    ("Solids", parts::solids),
    ("Emitters", parts::emitters),
    ("Drains", parts::drains),
    ("Forces", parts::forces),
    ("Probes", plots::probes),
    ("Plots", plots::solver),
    ("Take away", take_away),
];

/// Shows everything, and returns the response of the picture beside the panel.
pub fn show(ui: &mut Ui, desk: &mut Desk) -> Response {
    let context = ui.ctx().clone();
    if desk.dialog.is_none() && !context.text_edit_focused() {
        desk.actions.extend(keys::pressed(&context));
    }
    desk.shows_plots = false;
    if desk.shows_panel {
        Panel::left("panel").resizable(false).exact_size(WIDTH).show(ui, |ui| {
            header(ui, desk);
            Panel::bottom("status").resizable(false).show(ui, |ui| status(ui, desk));
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| sections(ui, desk));
        });
    }
    let picture = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
    overlay::show(&context, desk, picture.rect);
    dialogs::show(&context, desk);
    if !context.input(|input| input.pointer.any_down()) {
        desk.document.settle();
    }
    picture
}

fn buttons<const N: usize>(ui: &mut Ui, desk: &mut Desk, buttons: [(&str, bool, Action); N]) {
    ui.columns_const::<N, _>(|columns| {
        for (ui, (label, enabled, action)) in columns.iter_mut().zip(buttons) {
            let button =
                |ui: &mut Ui| ui.add_sized([ui.available_width(), 22.0], Button::new(label));
            if ui.add_enabled_ui(enabled, button).inner.clicked() {
                desk.actions.push(action);
            }
        }
    });
}

fn header(ui: &mut Ui, desk: &mut Desk) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let title = ui.label(RichText::new("Millrace").heading().color(ACCENT));
        let name = desk.document.name() + if desk.document.is_unsaved() { " •" } else { "" };
        let picker = ComboBox::from_id_salt("scene")
            .width(ui.available_width())
            .height(500.0)
            .truncate()
            .selected_text(name);
        let picked = picker.show_ui(ui, |ui| {
            for scene in BUILT_IN {
                if ui.selectable_label(desk.document.file.name == scene.name, scene.name).clicked()
                {
                    desk.actions.push(Action::Open(scene.name.into()));
                }
            }
        });
        picked.response.labelled_by(title.id).on_hover_text(&desk.document.scene.description);
    });
    let (can_undo, can_redo) = (desk.document.can_undo(), desk.document.can_redo());
    buttons(
        ui,
        desk,
        [
            ("Open…", true, Action::AskWhatToOpen),
            ("Save", true, Action::Save),
            ("Save as", true, Action::AskWhereToSave),
            ("Undo", can_undo, Action::Undo),
            ("Redo", can_redo, Action::Redo),
        ],
    );
    let pause = if desk.paused { "Go on" } else { "Pause" };
    buttons(
        ui,
        desk,
        [
            (pause, true, Action::Pause),
            ("Step", true, Action::Step),
            ("Reset", true, Action::Reset),
        ],
    );
    ui.separator();
}

fn sections(ui: &mut Ui, desk: &mut Desk) {
    for (title, contents) in SECTIONS {
        let open = matches!(title, "World" | "Materials")
            || (title == "Probes" && !desk.comparisons.is_empty());
        CollapsingHeader::new(RichText::new(title).strong()).default_open(open).show_unindented(
            ui,
            |ui| {
                ui.push_id(title, |ui| contents(ui, desk));
                ui.add_space(4.0);
            },
        );
    }
}

fn status(ui: &mut Ui, desk: &Desk) {
    let (status, rates) = (&desk.measures.status, desk.measures.rates);
    ui.add_space(4.0);
    ui.label(format!("{} particles · {:.2} s", status.particles, status.time));
    ui.label(if desk.paused {
        "Paused".into()
    } else {
        format!(
            "{:.0} fps · {} ms a step · {:.2} simulated s a second",
            rates.fps,
            short(rates.ms_per_step),
            rates.speed
        )
    });
    ui.add(egui::Label::new(RichText::new(&desk.device).weak()).truncate());
    match &desk.copy_reason {
        None => ui.colored_label(
            Color32::from_rgb(130, 210, 150),
            "Shared: OpenCL writes OpenGL's buffers",
        ),
        Some(reason) => {
            ui.label(RichText::new(format!("Copying through the host: {reason}")).small())
        }
    };
}

fn world(ui: &mut Ui, desk: &mut Desk) {
    row(ui, "Particles", "Sets the spacing, and starts the scene again.", |ui, label| {
        let mut count = desk.particles().round();
        widgets::fit_slider(ui);
        let slider = Slider::new(&mut count, 1e3..=4e6)
            .logarithmic(true)
            .clamping(egui::SliderClamping::Never);
        let slid =
            ui.add(slider.integer().trailing_fill(true).show_value(false)).labelled_by(label.id);
        let typed =
            DragValue::new(&mut count).speed(0.0).max_decimals(0).update_while_editing(false);
        if slid.changed() | widgets::value(ui, typed).labelled_by(label.id).changed() {
            desk.set_particles(count);
        }
    });
    parameters(ui, &mut desk.document.scene);
}

fn look(ui: &mut Ui, desk: &mut Desk) {
    let scene = &mut desk.document.scene;
    parameters(ui, &mut scene.look);
    if let Some(camera) = &mut scene.camera {
        ui.collapsing("Camera", |ui| parameters(ui, camera));
    }
    if ui.button("Keep this view").on_hover_text("Makes it the scene's camera").clicked() {
        desk.actions.push(Action::KeepView);
    }
}

fn take_away(ui: &mut Ui, desk: &mut Desk) {
    let record = if desk.recording { "Stop the video" } else { "Record a video" };
    buttons(ui, desk, [("Screenshot", true, Action::Screenshot), (record, true, Action::Record)]);
    buttons(
        ui,
        desk,
        [("Quick save", true, Action::QuickSave), ("Quick load", true, Action::QuickLoad)],
    );
    let exporting = desk.measures.status.exporting;
    ui.add_enabled_ui(!exporting, |ui| {
        let export = &mut desk.export;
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
    buttons(ui, desk, [(export, true, Action::Export)]);
}
