//! The colour maps and ranges of the false-colour styles, for both the picture and its legend.

use crate::scene::{MAX_MATERIALS, Scene, Style};

/// What the colours stand for.
pub struct Legend {
    pub title: String,
    /// The values at the two ends.
    pub range: [f64; 2],
    pub colors: Vec<[u8; 4]>,
}

impl Legend {
    /// `None` for the liquid surface. A map was begun at the time `since`.
    pub fn of(scene: &Scene, range: [f64; 2], since: f64) -> Option<Self> {
        const STEPS: usize = 256;
        let (title, gradient) = match scene.presentation.look.style {
            Style::Surface => return None,
            Style::Speed => ("Speed, m/s", colorous::VIRIDIS),
            Style::Pressure => ("Pressure, Pa", colorous::PLASMA),
            Style::Density => ("Density, kg/m³", colorous::CIVIDIS),
            Style::Vorticity => ("Vorticity, 1/s", colorous::INFERNO),
            Style::Temperature => ("Temperature, °C", colorous::INFERNO),
            Style::Salinity => ("Salinity, g/kg", colorous::VIRIDIS),
            Style::DepthMap => ("Greatest depth, m", colorous::YELLOW_GREEN_BLUE),
            Style::LevelMap => ("Highest level, m", colorous::CIVIDIS),
            Style::SpeedMap => ("Greatest speed, m/s", colorous::VIRIDIS),
            Style::ArrivalMap => ("Time of arrival, s", colorous::PLASMA),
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
                return Some(Self { title: "Material".into(), range, colors });
            }
        };
        let colors = (0..STEPS)
            .map(|step| gradient.eval_rational(step, STEPS))
            .map(|c| [c.r, c.g, c.b, 255]);
        let title = if since > 0.0 { format!("{title}, from {since:.1} s") } else { title.into() };
        Some(Self { title, range, colors: colors.collect() })
    }
}

/// The values at the two ends of the colour map. They come from the scene and not from the flow,
/// so a colour keeps its meaning from frame to frame.
pub fn range_of(scene: &Scene, style: Style) -> [f64; 2] {
    let tops = scene.world.fluids.iter().map(|fluid| fluid.bounds(scene.world.tank.size).1.y);
    let height = tops.reduce(f64::max).unwrap_or(scene.world.tank.size.y / 2.0);
    let height = height.clamp(0.05 * scene.world.tank.size.y, scene.world.tank.size.y);
    let head = scene.world.gravity.norm().max(0.5) * height;
    let jets = scene.world.emitters.iter().map(|emitter| emitter.speed);
    let speed = jets.fold((3.0 * head).sqrt(), f64::max);
    let densities = scene.world.materials.iter().map(|material| material.density);
    let lightest = densities.clone().fold(f64::MAX, f64::min);
    let heaviest = densities.fold(0.0, f64::max);

    let given = scene.presentation.look.range.filter(|_| style == scene.presentation.look.style);
    let top = |usual: f64| {
        let digit = 10f64.powf(usual.log10().floor());
        given.unwrap_or((usual / digit).round() * digit)
    };
    match style {
        Style::Surface | Style::Speed | Style::SpeedMap => [0.0, top(speed)],
        Style::DepthMap | Style::LevelMap => [0.0, top(height)],
        Style::ArrivalMap => [0.0, top(1.0)],
        Style::Pressure => [0.0, top(heaviest * head)],
        Style::Vorticity => [0.0, top(10.0 * speed / height)],
        Style::Density => {
            let top = given.unwrap_or(1.01 * heaviest);
            [(0.98 * lightest).min(0.99 * top), top]
        }
        Style::Temperature | Style::Salinity => {
            let [low, high] = scene.world.heat_ranges()[usize::from(style == Style::Salinity)];
            let high = given.unwrap_or(if high > low { high } else { low + 1.0 });
            [if low < high { low } else { high - 1.0 }, high]
        }
        Style::Material => [-0.5, MAX_MATERIALS as f64 - 0.5],
    }
}
