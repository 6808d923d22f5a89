//! The panel's fonts, colours and sizes.

use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, vec2};
use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};

use crate::scene::{List, Object};

pub const ACCENT: Color32 = Color32::from_rgb(90, 190, 245);
pub const GOOD: Color32 = Color32::from_rgb(130, 210, 150);
pub const SELECTED: Color32 = Color32::from_rgb(255, 176, 58);
/// Of keys, and of what has them.
pub const KEYED: Color32 = Color32::from_rgb(255, 205, 90);
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(255, 84, 96),
    Color32::from_rgb(134, 220, 60),
    Color32::from_rgb(70, 150, 255),
];
/// The panel's width in points.
pub const WIDTH: f32 = 350.0;

/// An object's colour, for its entry in the list and for its outline.
pub fn color_of(object: Object) -> Color32 {
    match object {
        Object::Tank => Color32::from_gray(225),
        Object::Entry(List::Fluid, _) => ACCENT,
        Object::Entry(List::Emitter | List::Inlet | List::Sea, _) => GOOD,
        Object::Entry(List::Drain | List::Outlet, _) => Color32::from_rgb(245, 125, 125),
        Object::Entry(List::Force, _) => Color32::from_rgb(205, 150, 250),
        Object::Entry(List::Probe, _) => Color32::from_rgb(245, 235, 130),
        Object::Entry(List::Lamp, _) => Color32::from_rgb(255, 245, 215),
        Object::Entry(..) => Color32::from_rgb(200, 175, 145),
    }
}

pub fn set_style(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [
        ("text", UBUNTU_LIGHT),
        ("code", HACK_REGULAR),
        ("icons", EMOJI_ICON),
        ("emoji", NOTO_EMOJI_REGULAR),
    ] {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
    }
    // Each font has symbols that the others lack.
    fonts.families.insert(
        FontFamily::Proportional,
        ["text", "code", "icons", "emoji"].map(Into::into).into(),
    );
    fonts.families.insert(FontFamily::Monospace, ["code", "text"].map(Into::into).into());
    context.set_fonts(fonts);

    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(22, 26, 33);
        visuals.window_fill = visuals.panel_fill;
        visuals.selection.bg_fill = Color32::from_rgb(28, 104, 150);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(195);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(48, 55, 67);
        visuals.widgets.inactive.weak_bg_fill = visuals.widgets.inactive.bg_fill;
        // A blinking cursor would keep a paused window drawing.
        visuals.text_cursor.blink = false;
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.button_padding = vec2(5.0, 1.0);
        style.spacing.interact_size.y = 19.0;
        // A floating bar would lie over the reset buttons.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
    });
}
