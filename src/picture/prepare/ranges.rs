//! The ranges of the colour map and the arrows: the scene's, or fitted to a sample of the particles.

use anyhow::Result;

use crate::compute::Buffer;
use crate::launch::{Float4, Launcher, kernels};
use crate::picture::world::{MapTiles, range_of};
use crate::scene::{Scale, Scene, Style};
use crate::sim::Snapshot;

kernels! {
    RANGES in "picture/prepare/ranges.cl";
    #[deferred]
    Outputs sample_values {
        count: u32, samples: u32, velocities: [[f32; 4]], quantities: [[f32; 4]], values: [Float4],
    }
}

const SAMPLES: usize = 8192;
/// The share of the particles that may lie beyond each end, so that spray doesn't set the range.
const OUTLIERS: f64 = 0.01;

/// It remembers the last ranges, so that they change seldom.
#[derive(Default)]
pub struct RangeFitter {
    speeds: Option<[f64; 2]>,
    colors: Option<(Style, [f64; 2])>,
    map: Option<(Style, [f64; 2])>,
}

impl RangeFitter {
    /// The speed that arrows are scaled to, and the two ends of the colour map.
    pub fn fit(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        &Snapshot { count, ref velocities, ref quantities, .. }: &Snapshot,
    ) -> Result<(f64, [f64; 2])> {
        let look = &scene.presentation.look;
        if look.scale == Scale::Scene || count == 0 {
            (self.speeds, self.colors) = (None, None);
            return Ok((range_of(scene, Style::Speed)[1], range_of(scene, look.style)));
        }
        let samples = count.min(SAMPLES);
        let values = &Buffer::new(launcher.queue.context(), samples)?;
        let launch = sample_values {
            count: count as u32,
            samples: samples as u32,
            velocities,
            quantities,
            values,
        };
        launcher.run(samples, launch)?;
        let values = launcher.queue.read(values, 0, samples)?;
        let spread = |column: usize| {
            let mut sorted = Vec::from_iter(values.iter().map(|it| f64::from(it.0[column])));
            sorted.sort_by(f64::total_cmp);
            let beyond = (OUTLIERS * samples as f64) as usize;
            [sorted[beyond], sorted[samples - 1 - beyond]]
        };
        let from_zero = |column, style| {
            // The lower limit keeps the noise in still water from filling the range.
            [0.0, spread(column)[1].max(1e-3 * range_of(scene, style)[1])]
        };

        let speeds = *self.speeds.insert(refit(self.speeds, from_zero(0, Style::Speed)));
        let old = self.colors.take().filter(|(style, _)| *style == look.style).map(|(_, old)| old);
        let colors = match look.style {
            _ if look.range.is_some() => range_of(scene, look.style),
            Style::Surface | Style::Speed => speeds,
            Style::Pressure => refit(old, from_zero(1, Style::Pressure)),
            Style::Density => refit(old, spread(2)),
            Style::Vorticity => refit(old, from_zero(3, Style::Vorticity)),
            Style::Temperature | Style::Salinity => refit(old, spread(3)),
            _ => range_of(scene, look.style),
        };
        self.colors = Some((look.style, colors));
        Ok((speeds[1], colors))
    }

    /// The two ends of a flood map's colours. No scene tells them, so they always follow the data.
    pub fn fit_map(&mut self, scene: &Scene, map: &MapTiles) -> [f64; 2] {
        let look = &scene.presentation.look;
        let values = map.tiles.iter().map(|tile| f64::from(tile.value));
        let low = values
            .clone()
            .reduce(f64::min)
            .filter(|_| look.style == Style::LevelMap)
            .unwrap_or(0.0);
        let old = self.map.take().filter(|(style, _)| *style == look.style).map(|(_, old)| old);
        let [low, high] = match values.reduce(f64::max).filter(|high| *high > 0.0) {
            Some(high) => refit(old, [low, high]),
            None => range_of(scene, look.style),
        };
        self.map = Some((look.style, [low, high]));
        look.range.map_or([low, high], |top| [if low < top { low } else { 0.0 }, top])
    }
}

/// Round numbers around the data. The old ones stay while they fit, so that the colours don't flicker.
fn refit(old: Option<[f64; 2]>, [low, high]: [f64; 2]) -> [f64; 2] {
    let span = (high - low).max(1e-3 * high.abs()).max(1e-9);
    let serves = |[from, to]: &[f64; 2]| *from <= low && high <= *to && span > 0.4 * (to - from);
    old.filter(serves).unwrap_or_else(|| {
        let digit = 10f64.powf(span.log10().floor());
        let step = if span < 3.0 * digit { digit / 2.0 } else { digit };
        [(low / step).floor() * step, ((low + span) / step).ceil() * step]
    })
}

#[cfg(test)]
mod tests {
    use super::refit;

    #[test]
    fn a_range_is_round_and_changes_only_when_it_must() {
        assert_eq!(refit(None, [0.0, 37.0]), [0.0, 40.0]);
        assert_eq!(refit(None, [991.2, 1003.0]), [990.0, 1005.0]);
        assert_eq!(refit(Some([0.0, 40.0]), [0.0, 21.0]), [0.0, 40.0]);
        assert_eq!(refit(Some([0.0, 40.0]), [0.0, 12.0]), [0.0, 15.0]);
        assert_eq!(refit(Some([0.0, 40.0]), [0.0, 41.0]), [0.0, 50.0]);
    }
}
