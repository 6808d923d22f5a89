//! How many particles a scene takes, and how many a device can take.

use super::configuration::{Dimensions, Features, Tuning, cell_counts};
use super::methods;
use super::particles::Particles;
use super::sources::{Census, DEFAULT_FILL};
use crate::compute::{Device, DeviceKind};
use crate::scene::Scene;

/// Cells are numbered in 32 bits, and the prefix sum's cost grows with the square of its tiles.
const MOST_CELLS: f64 = (1u32 << 29) as f64;
pub(super) const MOST_PARTICLES: usize = 1 << 30;
/// For filling, saving and exporting.
pub(super) const HOST_BYTES_PER_PARTICLE: u64 = 128;
/// The rest is for drawing, and for whatever else uses the device.
const MEMORY_SHARE: f64 = 0.85;

/// Past this share, particles that make no whole layer count this many times as much as a missed count.
const TOLERATED_LEFT_OVER: f64 = 0.015;
const LEFT_OVER_WEIGHT: f64 = 3.0;

/// A count that this device simulates at about the speed of life.
pub fn lively_particles(device: &Device) -> usize {
    // A step costs in proportion to the count, and their number grows with its cube root.
    let units = device.cores().powf(0.75);
    let count = match device.kind() {
        DeviceKind::Cpu => 3_600.0 * units,
        _ => 5_000.0 * units,
    };
    (count as usize).clamp(4_000, 250_000)
}

/// The spacing at which the scene, with its emitters' room filled, comes nearest to this count.
pub fn spacing_for(scene: &Scene, particles: usize) -> f64 {
    let census = Census::of(scene);
    let (wanted, volume) = (particles.max(1) as f64, census.full_volume());
    let volume = if volume > 0.0 { volume } else { DEFAULT_FILL * scene.tank.size.product() };
    let plain = (volume / wanted).cbrt();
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

/// What a scene needs, unless the device hasn't that much.
pub(super) fn dimensions(
    device: &Device,
    scene: &Scene,
    spacing: f64,
    particles: f64,
    tuning: Tuning,
    features: Features,
) -> Option<Dimensions> {
    let cells = cell_counts(scene, spacing).product();
    let dimensions =
        Dimensions { particles: particles as usize, cells: cells as usize, tuning, features };
    if particles > MOST_PARTICLES as f64 || cells > MOST_CELLS {
        return None;
    }
    let bytes = buffer_bytes(dimensions);
    // A CPU's memory holds the host's copies too.
    let copies = u64::from(device.kind() == DeviceKind::Cpu) * HOST_BYTES_PER_PARTICLE;
    let total = bytes.iter().sum::<u64>() + copies * dimensions.particles as u64;
    let fits = bytes.iter().all(|bytes| *bytes <= device.largest_allocation)
        && total as f64 <= MEMORY_SHARE * device.memory as f64;
    fits.then_some(dimensions)
}

/// The size of each buffer.
pub(super) fn buffer_bytes(dimensions: Dimensions) -> Vec<u64> {
    let method = methods::of(dimensions.features.method);
    [Particles::buffer_bytes(dimensions, method.scratch()), method.buffer_bytes(dimensions)]
        .concat()
}
