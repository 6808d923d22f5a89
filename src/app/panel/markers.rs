//! Warning markers in the picture, on each feature that is too small for the spacing.

use egui::{Align2, Area, Context, Id, Order, Rect, RichText};

use super::state::Model;

pub fn show(context: &Context, model: &Model, picture: Rect) {
    let Some(projection) = model.projection.filter(|_| model.panel.visible) else { return };
    // A marker would get in the way of the handles.
    if model.editor.drag.is_some() {
        return;
    }
    for (index, feature) in model.statistics.too_small.iter().enumerate() {
        let position = projection.position(feature.place).filter(|it| picture.contains(*it));
        let Some(position) = position else { continue };
        let area = Area::new(Id::unique(("too small", index))).order(Order::Middle);
        area.pivot(Align2::CENTER_BOTTOM).fixed_pos(position).show(context, |ui| {
            ui.button(RichText::new("⚠").color(ui.visuals().warn_fg_color))
                .on_hover_text(format!("{feature}. More particles give a finer spacing."))
                .accessible_name(feature.to_string());
        });
    }
}
