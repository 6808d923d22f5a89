//! The colour maps of the false-colour views. The picture and its legend both come from here.

use crate::scene::{MAX_MATERIALS, Scene, Style};

/// What the colours stand for.
pub struct Legend {
    pub title: &'static str,
    /// The values at the two ends.
    pub range: [f64; 2],
    pub colors: Vec<[u8; 4]>,
}

impl Legend {
    /// `None` for the liquid surface.
    pub fn of(scene: &Scene, range: [f64; 2]) -> Option<Self> {
        const STEPS: usize = 256;
        let (title, gradient) = match scene.presentation.look.style {
            Style::Surface => return None,
            Style::Speed => ("Speed, m/s", colorous::VIRIDIS),
            Style::Pressure => ("Pressure, Pa", colorous::PLASMA),
            Style::Density => ("Density, kg/m³", colorous::CIVIDIS),
            Style::Vorticity => ("Vorticity, 1/s", colorous::INFERNO),
            Style::Material => {
                let color = |index: usize| {
                    let color = scene
                        .world
                        .materials
                        .get(index)
                        .map_or([0.0; 3], |material| material.color);
                    let [red, green, blue] = color.map(|channel| (255.0 * channel).round() as u8);
                    [red, green, blue, 255]
                };
                let colors = (0..STEPS).map(|step| color(step * MAX_MATERIALS / STEPS)).collect();
                return Some(Self { title: "Material", range, colors });
            }
        };
        let colors = (0..STEPS)
            .map(|step| gradient.eval_rational(step, STEPS))
            .map(|c| [c.r, c.g, c.b, 255]);
        Some(Self { title, range, colors: colors.collect() })
    }
}
