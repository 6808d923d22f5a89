//! Small pictures of the built-in scenes, meshes, materials and environments.

use egui::{Button, ColorImage, Id, Image, Response, TextureHandle, Ui, Vec2};

macro_rules! thumbnails {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($((
            concat!($folder, $name),
            include_bytes!(concat!("../../../assets/thumbnails/", $folder, $name, ".jpg")),
        ),)*)*]
    };
}

/// `scripts/thumbnails` makes the scenes', and `scripts/library-thumbnails` the others.
const THUMBNAILS: &[(&str, &[u8])] = thumbnails![
    "": "dam-break" "double-dam-break" "obstacle" "wave-tank" "fountain" "floating-toys" "water-wheel"
    "oil-on-water" "honey" "droplet" "planet" "stirrer" "sloshing" "mill" "flood"
    "moored-boat" "glass" "ink" "coiling-honey" "bottle" "aquarium" "milk" "hourglass" "sandcastle" "lava";
    "meshes/": "boat" "bottle" "duck" "glass" "hourglass" "ring" "spoked-wheel" "wheel" "stream" "valley";
    "materials/": "water" "oil" "honey" "milk" "mud" "sand" "chocolate" "lava" "wax";
    "environments/": "day" "sunset" "studio" "room" "white";
];

/// The picture of this name, such as `meshes/duck`. It is decoded when it is first shown.
pub fn image(ui: &Ui, name: &str, size: Vec2) -> Option<Image<'static>> {
    let id = Id::unique(("thumbnail", name));
    let texture: TextureHandle = ui.data(|data| data.get_temp(id)).or_else(|| {
        let (_, jpeg) = THUMBNAILS.iter().find(|(own, _)| *own == name)?;
        let image = image::load_from_memory(jpeg).ok()?.into_rgb8();
        let image = ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image);
        let options =
            egui::TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        let texture = ui.ctx().load_texture(name, image, options);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })?;
    Some(Image::new((texture.id(), size)).corner_radius(4))
}

/// A picture as a button, over its caption.
pub fn card(ui: &mut Ui, name: &str, caption: &str, size: Vec2, is_chosen: bool) -> Response {
    let card = ui.vertical(|ui| {
        ui.set_width(size.x);
        ui.spacing_mut().button_padding = Vec2::ZERO;
        let button = image(ui, name, size).map_or_else(|| Button::new(caption), Button::image);
        let button = ui.add_sized(size, button).on_hover_cursor(egui::CursorIcon::PointingHand);
        if is_chosen {
            let stroke = egui::Stroke::new(2.0, super::style::ACCENT);
            ui.painter().rect_stroke(button.rect, 4, stroke, egui::StrokeKind::Inside);
        }
        ui.add(egui::Label::new(egui::RichText::new(caption).strong()).truncate());
        button
    });
    card.inner
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{BUILT_IN, Environment, Material, built_in_meshes};

    #[test]
    fn every_built_in_thing_has_one() {
        let names = (BUILT_IN.iter().map(|scene| scene.name.to_owned()))
            .chain(
                built_in_meshes().map(|name| format!("meshes/{}", name.trim_end_matches(".png"))),
            )
            .chain(Material::presets().map(|it| format!("materials/{}", it.name)))
            .chain(Environment::NAMES.iter().map(|name| format!("environments/{name}")));
        let (mut wanted, mut found) =
            (Vec::from_iter(names), Vec::from_iter(THUMBNAILS.iter().map(|it| it.0)));
        wanted.sort();
        found.sort_unstable();
        assert_eq!(found, wanted);
        assert!(THUMBNAILS.iter().all(|(_, jpeg)| image::load_from_memory(jpeg).is_ok()));
    }
}
