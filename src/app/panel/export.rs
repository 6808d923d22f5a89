//! The Export page: screenshots, videos, the quick save, exported frames and flood maps.

use egui::Ui;

use super::number::NumberField;
use super::path_field::Chooser;
use super::state::{ExportForm, Model};
use super::widgets::{buttons, row};
use crate::app::actions::{Action, FileUse};
use crate::results::Format;

pub fn show(ui: &mut Ui, model: &mut Model) {
    let record = if model.activity.recording { "Stop the video" } else { "Record a video" };
    buttons(
        ui,
        model.actions,
        [("Screenshot", true, Action::Screenshot), (record, true, Action::Record)],
    );
    screenshot_size(ui, &mut model.panel.screenshot_size);
    buttons(
        ui,
        model.actions,
        [("Quick save", true, Action::QuickSave), ("Quick load", true, Action::QuickLoad)],
    );
    ui.separator();
    let exporting = model.activity.exporting;
    ui.add_enabled_ui(!exporting, |ui| particles(ui, &mut model.panel.export));
    let export = if exporting { "Stop exporting" } else { "Export frames as it plays" };
    buttons(ui, model.actions, [(export, true, Action::Export)]);
    ui.separator();
    ui.label("The greatest depth, level and speed so far, and the time of arrival, as GeoTIFFs for a GIS.");
    buttons(ui, model.actions, [("Save the flood maps…", true, Action::AskForFile(FileUse::Maps))]);
}

fn screenshot_size(ui: &mut Ui, size: &mut Option<[u32; 2]>) {
    row(ui, "Screenshot size", "A screenshot of any size includes the whole view", |ui, _| {
        ui.selectable_value(size, None, "As the view");
        if ui
            .selectable_label(size.is_some(), "Set")
            .accessible_name("Screenshot size: Set")
            .clicked()
        {
            size.get_or_insert([3840, 2160]);
        }
    });
    let Some(size) = size else { return };
    row(ui, "", "", |ui, _| {
        for (side, name) in size.iter_mut().zip(["Screenshot width", "Screenshot height"]) {
            let mut pixels = f64::from(*side);
            NumberField { name, unit: "px", limits: (1.0, 16384.0), speed: 4.0, is_whole: true }
                .show(ui, &mut pixels);
            *side = pixels.round() as u32;
        }
    });
}

fn particles(ui: &mut Ui, export: &mut ExportForm) {
    export.folder.line(ui, "Folder", "The folder for the frames", Chooser::Folder);
    ui.horizontal(|ui| {
        for (format, name, help) in [
            (Format::Vtk, "VTK", "The particles, for ParaView"),
            (Format::Ply, "PLY", "The particles, as a point cloud"),
            (Format::Csv, "CSV", "The particles, as a table"),
            (Format::Surface, "Mesh", "The liquid's surface and the solids, for Blender"),
            (Format::Usd, "USD", "One stage with the surface, solids, lights and camera"),
            (Format::Vti, "VTI", "The solver's grid, for ParaView"),
        ] {
            ui.selectable_value(&mut export.format, format, name).on_hover_text(help);
        }
    });
    let name = "Frames a second";
    row(ui, name, "", |ui, _| {
        NumberField { name, unit: "fps", limits: (0.1, 1e4), speed: 1.0, is_whole: false }
            .show(ui, &mut export.fps)
    });
}
