//! The values that follow time.

use egui::Ui;

use super::lists::list;
use super::number::short;
use super::widgets::parameters;
use crate::app::editor::Editor;
use crate::scene::Track;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let scene = &mut editor.document.scene;
    ui.weak(
        "A track overrules its parameter's slider. Add one as a [[track]] in the scene's file.",
    );
    let key = |track: &Track| scene.keys_of(&track.target).into_iter().next();
    let keys = Vec::from_iter(
        scene.tracks.iter().map(|track| key(track).unwrap_or_else(|| "nothing".into())),
    );
    let contents = |ui: &mut Ui, track: &mut Track| {
        let (count, end) = (track.points.len(), track.points[track.points.len() - 1].0);
        let source = track.source.as_ref().map(|(table, _)| format!(", from {}", table.name));
        ui.label(format!("{count} points, up to {} s{}", short(end), source.unwrap_or_default()));
        parameters(ui, track);
    };
    if let Some(removed) =
        list(ui, &mut scene.tracks, |index, _| keys[index].clone(), contents, true)
    {
        scene.tracks.remove(removed);
    }
}
