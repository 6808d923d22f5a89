//! The legend and the clock of a saved picture. The window has its own, in the panel.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use anyhow::Result;
use image::RgbaImage;

use crate::picture::world::{Frame, Legend};
use crate::scene::{Labels, Style};

const TEXT_COLOR: [u8; 3] = [20; 3];
const BACKGROUND: [u8; 3] = [255; 3];

/// Lengths are in lines of text, from the picture's top left.
struct Painter<'a> {
    image: &'a mut RgbaImage,
    font: FontRef<'static>,
    /// Pixels to a line.
    line: f32,
}

impl Painter<'_> {
    fn blend(&mut self, x: f32, y: f32, color: [u8; 3], share: f32) {
        let pixel =
            (x >= 0.0 && y >= 0.0).then(|| self.image.get_pixel_mut_checked(x as u32, y as u32));
        for (old, new) in pixel
            .flatten()
            .into_iter()
            .flat_map(|it| it.0.iter_mut().zip(color.into_iter().chain([255])))
        {
            *old = (f32::from(*old) + share * (f32::from(new) - f32::from(*old))).round() as u8;
        }
    }

    /// `color` is given the share of the way across.
    fn fill(&mut self, area: [f32; 4], opacity: f32, color: impl Fn(f32) -> [u8; 3]) {
        let [left, top, width, height] = area.map(|length| (length * self.line).round());
        for x in 0..width as u32 {
            for y in 0..height as u32 {
                self.blend(left + x as f32, top + y as f32, color(x as f32 / width), opacity);
            }
        }
    }

    fn width(&self, text: &str) -> f32 {
        let font = self.font.as_scaled(1.0);
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    fn write(&mut self, text: &str, mut left: f32, top: f32) {
        for letter in text.chars() {
            let place = point(left * self.line, ((top + 0.8) * self.line).round());
            let glyph = self.font.glyph_id(letter).with_scale_and_position(self.line, place);
            if let Some(outline) = self.font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                // The square root makes the light font a little bolder.
                outline.draw(|x, y, share| {
                    self.blend(
                        corner.x + x as f32,
                        corner.y + y as f32,
                        TEXT_COLOR,
                        share.min(1.0).sqrt(),
                    );
                });
            }
            left += self.width(letter.encode_utf8(&mut [0; 4]));
        }
    }

    fn background(&mut self, [left, top, width, height]: [f32; 4]) {
        self.fill([left - 0.4, top - 0.25, width + 0.8, height + 0.5], 0.85, |_| BACKGROUND);
    }
}

/// Draws the labels that the frame's look asks for, on premultiplied colours.
pub fn add(image: &mut RgbaImage, frame: &Frame) -> Result<()> {
    let (scene, look) = (&frame.scene, &frame.scene.presentation.look);
    let line = (image.height().max(image.width() * 9 / 16) as f32 / 32.0).max(11.0);
    let right = image.width() as f32 / line - 1.0;
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)?;
    let mut painter = Painter { image, font, line };
    if matches!(look.labels, Labels::Clock | Labels::Both) {
        // Enough digits to tell one frame from the next.
        let digits = (2.0 - scene.presentation.time_scale.log10()).ceil().clamp(2.0, 6.0) as usize;
        let clock = format!("t = {:.digits$} s", frame.time);
        painter.background([1.0, 0.7, painter.width(&clock), 1.0]);
        painter.write(&clock, 1.0, 0.7);
    }
    if !matches!(look.labels, Labels::Legend | Labels::Both) {
        return Ok(());
    }

    const WIDTH: f32 = 11.0;
    let (left, mut top) = (right - WIDTH, 0.7);
    match frame.legend() {
        Some(_) if look.style == Style::Material => {
            for material in &scene.world.materials {
                painter.background([left, top, WIDTH, 1.0]);
                let color = material.color.map(|channel| (255.0 * channel).round() as u8);
                painter.fill([left, top + 0.1, 0.8, 0.8], 1.0, |_| color);
                painter.write(&material.name, left + 1.2, top);
                top += 1.5;
            }
        }
        Some(Legend { title, range: [low, high], colors }) => {
            painter.background([left, top, WIDTH, 3.0]);
            painter.write(&title, left, top);
            painter.fill([left, top + 1.15, WIDTH, 0.7], 1.0, |along| {
                let [red, green, blue, _] = colors[(along * colors.len() as f32) as usize];
                [red, green, blue]
            });
            for along in [0.0, 0.5, 1.0] {
                let value = ((low + f64::from(along) * (high - low)) as f32).to_string();
                painter.write(&value, left + along * (WIDTH - painter.width(&value)), top + 2.0);
            }
            top += 3.5;
        }
        None => {}
    }
    if look.arrows > 0.0 {
        painter.background([left, top, WIDTH, 1.0]);
        painter.write(&format!("Arrows meet at {} m/s", frame.arrow_speed as f32), left, top);
    }
    Ok(())
}
