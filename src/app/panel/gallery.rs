//! The gallery dialog, which shows a thumbnail of each built-in scene.

use std::sync::Arc;

use egui::{Button, ColorImage, Context, Id, Image, ScrollArea, TextureHandle, Ui, Vec2, vec2};

use crate::scene::BUILT_IN;

const PICTURE: Vec2 = vec2(208.0, 117.0);

macro_rules! thumbnails {
    ($($name:literal)*) => {
        &[$(($name, include_bytes!(concat!("../../../assets/thumbnails/", $name, ".jpg")))),*]
    };
}

/// `scripts/thumbnails` makes them.
const THUMBNAILS: &[(&str, &[u8])] = thumbnails![
    "dam-break" "double-dam-break" "obstacle" "wave-tank" "fountain" "floating-toys" "water-wheel"
    "oil-on-water" "honey" "droplet" "planet" "stirrer" "sloshing" "mill" "flood"
    "moored-boat" "glass" "ink" "coiling-honey" "bottle" "aquarium" "milk" "hourglass" "sandcastle" "lava"
];

struct Card {
    name: &'static str,
    description: String,
    picture: Option<TextureHandle>,
}

impl Card {
    fn new(context: &Context, name: &'static str, text: &str) -> Self {
        // Parse only the TOML, because opening the scene would load its meshes too.
        let text = toml_edit::Document::parse(text).ok();
        let description = text.as_ref().and_then(|text| text.get("description")?.as_str());
        let picture = THUMBNAILS.iter().find(|(of, _)| *of == name).and_then(|(_, jpeg)| {
            let image = image::load_from_memory(jpeg).ok()?.into_rgb8();
            let image =
                ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image);
            Some(context.load_texture(name, image, Default::default()))
        });
        Self { name, description: description.unwrap_or_default().into(), picture }
    }

    /// Returns whether it was picked.
    fn show(&self, ui: &mut Ui) -> bool {
        ui.set_width(PICTURE.x);
        ui.spacing_mut().button_padding = Vec2::ZERO;
        let button = match &self.picture {
            Some(picture) => Button::image(Image::new((picture.id(), PICTURE)).corner_radius(4)),
            None => Button::new(self.name),
        };
        let button = ui.add_sized(PICTURE, button).on_hover_cursor(egui::CursorIcon::PointingHand);
        ui.strong(self.name);
        ui.add(egui::Label::new(&self.description).wrap());
        button.accessible_name(format!("Open {}", self.name)).clicked()
    }
}

/// Closes its dialog when a scene is picked, and returns that scene's name.
pub fn show(ui: &mut Ui) -> Option<&'static str> {
    let (context, id) = (ui.ctx().clone(), Id::unique("gallery"));
    let cards: Arc<[Card]> = context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        BUILT_IN.iter().map(|scene| Card::new(&context, scene.name, scene.text)).collect()
    });
    context.data_mut(|data| data.insert_temp(id, cards.clone()));

    let room = context.content_rect().size() - Vec2::splat(80.0);
    let columns = (room.x / (PICTURE.x + 12.0)).clamp(1.0, 5.0) as usize;
    let mut picked = None;
    ui.set_max_size(room);
    ui.heading("Scenes");
    ScrollArea::vertical().show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        for row in cards.chunks(columns) {
            ui.horizontal_top(|ui| {
                for card in row {
                    if ui.vertical(|ui| card.show(ui)).inner {
                        picked = Some(card.name);
                    }
                }
            });
            ui.add_space(8.0);
        }
    });
    picked.inspect(|_| ui.close())
}
