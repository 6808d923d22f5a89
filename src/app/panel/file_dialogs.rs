//! The dialogs that ask for a file to read or to write.

use std::path::{Path, PathBuf};

use egui::{Button, RichText, Ui};

use super::path_field::{Chooser, PathField};
use super::state::Model;
use crate::app::actions::{Action, FileUse};
use crate::results::Maps;
use crate::scene::List;

const TABLES: &[&str] = &["csv", "tsv", "txt"];

fn heading_and_chooser(file_use: FileUse) -> (&'static str, Chooser) {
    match file_use {
        FileUse::Open => ("Open a scene, a checkpoint, a model or a terrain", Chooser::Open(&[])),
        FileUse::Mesh(List::Solid) => (
            "Add a model or a terrain",
            Chooser::Open(&[
                "glb", "gltf", "obj", "stl", "ply", "tif", "tiff", "asc", "xyz", "png",
            ]),
        ),
        FileUse::Mesh(_) => {
            ("Take the shape from a model", Chooser::Open(&["glb", "gltf", "obj", "stl", "ply"]))
        }
        FileUse::Panorama => ("Light the scene with a panorama", Chooser::Open(&["hdr", "exr"])),
        FileUse::Roughness(_) => {
            ("Read Manning's n from a raster", Chooser::Open(&["tif", "tiff", "asc", "xyz"]))
        }
        FileUse::Table(_) => {
            ("Read the track from a table of times and values", Chooser::Open(TABLES))
        }
        FileUse::Measurements => {
            ("Compare the probes with a table of measurements", Chooser::Open(TABLES))
        }
        FileUse::PlotTable(_) => ("Save the plots as a table", Chooser::Save("csv")),
        FileUse::PlotPicture(_) => ("Save the plots as a picture", Chooser::Save("svg")),
        FileUse::Maps => ("Save the flood maps as GeoTIFFs, in a folder", Chooser::Folder),
    }
}

pub fn file(ui: &mut Ui, model: &mut Model, file_use: FileUse, path: &mut PathField) {
    let (heading, chooser) = heading_and_chooser(file_use);
    ui.heading(heading);
    let is_taken = |path: &Path| match file_use {
        FileUse::Maps => Maps::paths(path).iter().any(|map| map.exists()),
        _ => path.exists(),
    };
    let chosen = ask(ui, path, chooser, is_taken);
    model.actions.extend(chosen.map(|path| Action::UseFile(file_use, path)));
    if file_use == FileUse::Open {
        recent(ui, model);
    }
}

pub fn save(ui: &mut Ui, model: &mut Model, path: &mut PathField, then: &mut Option<Box<Action>>) {
    ui.heading("Save the scene");
    let own = model.editor.document.file.path.as_deref();
    let chosen = ask(ui, path, Chooser::Save("toml"), |file| file.exists() && own != Some(file));
    model.actions.extend(chosen.map(|file| Action::SaveAs(file, then.take())));
}

/// Shows the field and its buttons. Returns the path once it is confirmed, which closes the dialog.
fn ask(
    ui: &mut Ui,
    field: &mut PathField,
    chooser: Chooser,
    is_taken: impl Fn(&Path) -> bool,
) -> Option<PathBuf> {
    let entered = field.show(ui, chooser);
    let path = field.path().map(|path| match (chooser, path.extension()) {
        (Chooser::Save(extension), None) => path.with_extension(extension),
        _ => path,
    });
    let is_read = matches!(chooser, Chooser::Open(_));
    let replaces = !is_read && path.as_deref().is_some_and(is_taken);
    if replaces {
        ui.colored_label(ui.visuals().warn_fg_color, "There is a file of this name already.");
    }
    let verb = if is_read {
        "Open"
    } else if replaces {
        "Replace"
    } else {
        "Save"
    };
    // Enter alone never replaces another file.
    let buttons = |ui: &mut Ui| {
        (ui.button(verb).clicked() || (entered && !replaces), ui.button("Cancel").clicked())
    };
    let (yes, no) = ui.horizontal(buttons).inner;
    if yes || no {
        ui.close();
    }
    path.filter(|_| yes)
}

/// The recent files, if there are any. Picking one opens it, and closes the dialog.
pub fn recent(ui: &mut Ui, model: &mut Model) {
    if !model.recent.is_empty() {
        ui.separator();
        ui.strong("Recent files");
    }
    for path in model.recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = RichText::new(path.parent().unwrap_or(path).to_string_lossy()).weak();
        let entry = Button::selectable(false, &*name).right_text(folder).truncate();
        if ui
            .add_sized([ui.available_width(), 19.0], entry)
            .accessible_name(format!("Open {name}"))
            .clicked()
        {
            model.actions.push(Action::UseFile(FileUse::Open, path.clone()));
            ui.close();
        }
    }
}
