//! What the panel's lists have in common.

use egui::{CollapsingHeader, ComboBox, Ui};

use super::widgets::row;
use crate::scene::Material;

/// A folding entry for each item. Returns the index of one whose Remove was pressed.
pub fn entries<T>(
    ui: &mut Ui,
    items: &mut [T],
    title: impl Fn(usize, &T) -> String,
    mut contents: impl FnMut(&mut Ui, &mut T),
    selected: &mut Option<usize>,
    removable: bool,
) -> Option<usize> {
    let mut removed = None;
    for (index, item) in items.iter_mut().enumerate() {
        let is_open = *selected == Some(index);
        let entry = CollapsingHeader::new(title(index, item))
            .id_salt(index)
            .open(Some(is_open))
            .show_unindented(ui, |ui| {
                contents(ui, item);
                if ui
                    .add_enabled(removable, egui::Button::new("Remove"))
                    .on_disabled_hover_text("A scene needs some fluid")
                    .clicked()
                {
                    removed = Some(index);
                }
                ui.separator();
            });
        if entry.header_response.clicked() {
            *selected = (!is_open).then_some(index);
        }
    }
    removed.inspect(|_| *selected = None)
}

/// [`entries`] for what the picture does not highlight.
pub fn list<T>(
    ui: &mut Ui,
    items: &mut [T],
    title: impl Fn(usize, &T) -> String,
    contents: impl FnMut(&mut Ui, &mut T),
    removable: bool,
) -> Option<usize> {
    let id = ui.scope_id().with("open entry");
    let mut open = ui.data(|data| data.get_temp(id)).flatten();
    let removed = entries(ui, items, title, contents, &mut open, removable);
    ui.data_mut(|data| data.insert_temp(id, open));
    removed
}

pub fn choose_material(ui: &mut Ui, materials: &[Material], chosen: &mut usize) {
    row(ui, "Material", "", |ui, label| {
        let choice = ComboBox::from_id_salt("material");
        choice
            .show_index(ui, chosen, materials.len(), |index| &materials[index].name)
            .labelled_by(label.id);
    });
}
