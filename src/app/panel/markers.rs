//! Warnings about each feature that is too small for the spacing: in the picture, and with its object.

use std::cell::LazyCell;

use egui::{Align2, Area, Context, Id, Order, Rect, RichText, Ui, vec2};

use super::labels;
use super::state::Model;
use crate::results::too_small::MOST_SHOWN;
use crate::scene::{List, Object, Scene};
use crate::sim::TooSmall;

/// The feature's object, unless it has just been deleted.
fn object_of(feature: &TooSmall, scene: &Scene) -> Option<Object> {
    let (list, index) = feature.object?;
    Some(Object::Entry(list, index)).filter(|it| it.entry(scene).is_some())
}

fn warning(feature: &TooSmall, scene: &Scene) -> String {
    let name = object_of(feature, scene).map(|it| labels::title(it, scene));
    feature.with_name(name.as_deref().unwrap_or("The waves"))
        + ". More particles give a finer spacing."
}

pub fn show(context: &Context, model: &Model, picture: Rect) {
    let Some(projection) = model.projection.filter(|_| model.panel.visible) else { return };
    // A marker would get in the way of the handles.
    if model.editor.drag.is_some() {
        return;
    }
    let scene = &model.editor.document.scene;
    let now = LazyCell::new(|| scene.at(model.time));
    for (index, feature) in model.statistics.too_small.iter().take(MOST_SHOWN).enumerate() {
        let place = match object_of(feature, scene) {
            Some(Object::Entry(List::Emitter, at)) => now.world.emitters[at].position,
            _ => feature.place,
        };
        let position = projection.position(place).filter(|it| picture.contains(*it));
        let Some(position) = position else { continue };
        let area = Area::new(Id::unique(("too small", index))).order(Order::Middle);
        // It stands aside, since what it marks is small.
        area.pivot(Align2::RIGHT_BOTTOM).fixed_pos(position - vec2(14.0, 6.0)).show(
            context,
            |ui| {
                ui.button(RichText::new("⚠").color(ui.visuals().warn_fg_color))
                    .on_hover_text(warning(feature, scene))
                    .accessible_name(warning(feature, scene));
            },
        );
    }
}

pub fn of_object(ui: &mut Ui, model: &Model, object: Object) {
    let (scene, features) = (&model.editor.document.scene, model.statistics.too_small.iter());
    for feature in features.filter(|it| object_of(it, scene) == Some(object)) {
        ui.colored_label(ui.visuals().warn_fg_color, warning(feature, scene));
    }
}
