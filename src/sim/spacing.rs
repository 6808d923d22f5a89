//! Choosing the spacing of a scene's particles.

use super::sources::{Census, DEFAULT_FILL};
use crate::compute::{Device, DeviceKind};
use crate::scene::{Scene, Tank};

/// Past this share, particles that make no whole layer count this many times as much as a missed count.
const TOLERATED_LEFT_OVER: f64 = 0.015;
const LEFT_OVER_WEIGHT: f64 = 3.0;

/// A period is made of whole tiles of FLIP's grid, each of so many spacings.
const TILE_WIDTH: f64 = 8.0;

/// The greatest spacing up to this one that fits the tank's periods.
pub fn fitted_spacing(tank: &Tank, spacing: f64) -> f64 {
    // A spacing that was written down with five digits still fits.
    const ROUNDING: f64 = 1e-4;
    tank.periods().common_length().map_or(spacing, |length| {
        let tiles = length / (TILE_WIDTH * spacing);
        let is_whole = (tiles.round() - tiles).abs() < ROUNDING * tiles;
        length / (TILE_WIDTH * if is_whole { tiles.round() } else { tiles.ceil() })
    })
}

/// The spacing that a scene runs at, if it gives one.
pub fn given_spacing(scene: &Scene) -> Option<f64> {
    scene.solver.spacing.map(|spacing| fitted_spacing(&scene.world.tank, spacing))
}

/// A count that this device simulates in about real time.
pub fn real_time_count(device: &Device) -> usize {
    // A step costs in proportion to the count, and their number grows with its cube root.
    let units = device.cores().powf(0.75);
    let count = match device.kind() {
        DeviceKind::Cpu => 3_600.0 * units,
        _ => 5_000.0 * units,
    };
    (count as usize).clamp(4_000, 250_000)
}

/// The spacing at which a scene has about this many particles, once its emitters have filled their room.
pub fn spacing_for(scene: &Scene, particles: usize) -> f64 {
    let census = Census::of(scene);
    let (wanted, volume) = (particles.max(1) as f64, census.full_volume());
    let volume = if volume > 0.0 { volume } else { DEFAULT_FILL * scene.world.tank.size.product() };
    let plain = (volume / wanted).cbrt();
    if let Some(length) = scene.world.tank.periods().common_length() {
        return length / (TILE_WIDTH * (length / (TILE_WIDTH * plain)).round().max(1.0));
    }
    let fitting = census.layered_sides().flat_map(|side| {
        (0..4).map(move |more| side / ((side / plain).floor() + f64::from(more)).max(1.0))
    });
    // A box of whole layers starts perfectly still, and needs no packing.
    let miss = |spacing: &f64| {
        let count = census.capacity(*spacing);
        let left_over = census.left_over(*spacing) / count.max(1.0);
        (count / wanted - 1.0).abs()
            + LEFT_OVER_WEIGHT * (left_over - TOLERATED_LEFT_OVER).clamp(0.0, 0.01)
    };
    fitting
        .chain([plain])
        .filter(|spacing| *spacing > 0.0)
        .min_by(|a, b| miss(a).total_cmp(&miss(b)))
        .unwrap_or(plain)
}
