//! A row for each track, with its name, its menu and its keys.

use egui::{Align2, Button, FontId, Popup, Rect, ScrollArea, Sense, Stroke, Ui, UiBuilder, vec2};

use super::axis::TimeAxis;
use super::dots::{self, Dot, track_name};
use crate::app::actions::{Action, FileUse};
use crate::app::editor::{KeyId, remove_track};
use crate::app::panel::state::Model;
use crate::app::panel::style::KEYED;

const HEIGHT: f32 = 20.0;
const NO_TRACKS: &str = "To animate a parameter, click the diamond beside it in the panel.";

pub fn show(ui: &mut Ui, model: &mut Model, axis: &TimeAxis) {
    let hidden = egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
    ScrollArea::vertical()
        .auto_shrink(false)
        .scroll_bar_visibility(hidden)
        .min_scrolled_height(0.0)
        .show(ui, |ui| {
            let count = model.editor.document.scene.tracks.len();
            let size =
                vec2(ui.available_width(), (HEIGHT * count as f32).max(ui.available_height()));
            let (all, _) = ui.allocate_exact_size(size, Sense::hover());
            let row = |index: usize| {
                Rect::from_min_size(
                    all.min + vec2(0.0, HEIGHT * index as f32),
                    vec2(size.x, HEIGHT),
                )
            };
            let sheet = all.with_min_x(axis.rect.left());
            if count == 0 {
                let color = ui.visuals().weak_text_color();
                ui.painter().text(
                    sheet.center(),
                    Align2::CENTER_CENTER,
                    NO_TRACKS,
                    FontId::proportional(13.0),
                    color,
                );
            }
            if !model.panel.timeline.shows_curves {
                keys(ui, model, axis, sheet, &row);
            }
            // Backwards, since a row's menu can remove its track.
            for index in (0..model.editor.document.scene.tracks.len()).rev() {
                let place = row(index).with_max_x(axis.rect.left() - 4.0);
                let layout = egui::Layout::left_to_right(egui::Align::Center);
                name(
                    &mut ui
                        .new_child(UiBuilder::new().id_salt(index).max_rect(place).layout(layout)),
                    model,
                    index,
                );
            }
        });
}

fn keys(ui: &Ui, model: &mut Model, axis: &TimeAxis, sheet: Rect, row: &dyn Fn(usize) -> Rect) {
    let (painter, mut all) = (ui.painter_at(sheet), Vec::new());
    for (index, track) in model.editor.document.scene.tracks.iter().enumerate() {
        let (y, ends) = (
            row(index).center().y,
            [0, track.points.len() - 1].map(|at| axis.x(track.points[at].0)),
        );
        let last = if track.repeat { sheet.right() } else { ends[1] };
        let width = if track.source.is_some() { 8.0 } else { 2.0 };
        painter.hline(ends[0]..=last, y, Stroke::new(width, KEYED.gamma_multiply(0.35)));
        all.extend(Dot::all(track, axis, None, |_| y));
    }
    let area = ui.interact(sheet, ui.scope_id().with("sheet"), Sense::click_and_drag());
    dots::show(ui, model, (&area, axis), &all, 0.0);
    if let Some(place) = area.interact_pointer_pos().filter(|_| area.double_clicked()) {
        let index = ((place.y - sheet.top()) / HEIGHT) as usize;
        let on_key =
            all.iter().find(|dot| dot.place.distance(place) < HEIGHT / 2.0).map(|dot| dot.key.time);
        match on_key {
            Some(time) => model.actions.push(Action::Seek(time.max(0.0))),
            None => model.editor.keys.insert(
                &mut model.editor.document.scene,
                index,
                axis.snapped(axis.time(place.x)),
            ),
        }
    }
}

/// A click on the name selects all the track's keys, and shows its curves.
fn name(ui: &mut Ui, model: &mut Model, index: usize) {
    let (scene, state) = (&mut model.editor.document.scene, &mut model.panel.timeline);
    let (track, name) = (&scene.tracks[index], track_name(&scene.tracks[index], scene));
    let is_shown = state.shows_curves && state.curve.as_ref() == Some(&track.target);
    ui.spacing_mut().item_spacing.x = 0.0;
    let button = Button::selectable(is_shown, &name).right_text("").truncate();
    let button =
        ui.add_sized([ui.available_width() - 22.0, HEIGHT - 2.0], button).accessible_name(&name);
    let source =
        track.source.as_ref().map(|it| format!(", from {}", it.table.name)).unwrap_or_default();
    if button.on_hover_text(format!("{name}{source}")).clicked() {
        (model.editor.keys.selected, state.curve) =
            (KeyId::all_of(track).collect(), Some(track.target.clone()));
    }
    let menu = ui.add(Button::new("…").frame(false)).accessible_name(format!("Menu of {name}"));
    Popup::menu(&menu).show(|ui| {
        let track = &mut scene.tracks[index];
        ui.checkbox(&mut track.repeat, "Repeat after the last key");
        if ui.button("Show the parameter").clicked() {
            model.actions.push(Action::Reveal(track.target.owner.clone(), track.target.key));
        }
        model.actions.extend(
            ui.button("Read it from a table…")
                .clicked()
                .then_some(Action::AskForFile(FileUse::Table(index))),
        );
        if ui.button("Delete the track").clicked() {
            remove_track(scene, index, model.time);
        }
    });
}
