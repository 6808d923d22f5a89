//! How many particles a scene takes, and how many a device can take.

use anyhow::{Result, bail, ensure};

use super::buffers::Room;
use super::fill::{
    bounds_in_tank, grid_points, is_upright_box, shape_distance, solid_distance, whole_spacings,
};
use crate::compute::{Device, DeviceKind};
use crate::scene::{Scene, Shape, Vec3};

/// Cells are numbered in 32 bits, and the prefix sum's cost grows with the square of its tiles.
const MOST_CELLS: f64 = (1u32 << 29) as f64;
const MOST_PARTICLES: usize = 1 << 30;
/// The rest is for drawing, and for whatever else uses the device.
const MEMORY_SHARE: f64 = 0.85;
/// Emitters that never stop may fill this much of the tank.
const DEFAULT_FILL: f64 = 0.4;

/// Past this share of the fluid's volume, losing more counts this many times as much as missing the count.
const TOLERATED_LOSS: f64 = 0.04;
const LOSS_WEIGHT: f64 = 3.0;

/// A count that this device simulates at about the speed of life.
pub fn lively_particles(device: &Device) -> usize {
    // A step costs in proportion to the count, and their number grows with its cube root.
    let units = f64::from(device.compute_units.max(1)).powf(0.75);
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
    // A box holds whole layers, so the count moves in jumps, and is highest where a side just fits.
    let sides = census
        .blocks
        .iter()
        .filter(|block| block.is_layered)
        .flat_map(|block| block.size.data.0[0]);
    let fitting = sides.flat_map(|side| {
        (0..4).map(move |more| side / ((side / plain).floor() + f64::from(more)).max(1.0))
    });
    // What makes no whole layer is left out, and with few particles that would lower the level.
    let miss = |spacing: &f64| {
        let count = census.capacity(*spacing);
        let lost = 1.0 - count * spacing.powi(3) / volume;
        (count / wanted - 1.0).abs() + LOSS_WEIGHT * (lost - TOLERATED_LOSS).max(0.0)
    };
    fitting
        .chain([plain])
        .filter(|spacing| *spacing > 0.0)
        .min_by(|a, b| miss(a).total_cmp(&miss(b)))
        .unwrap_or(plain)
}

/// An estimate of a scene's fluid that costs the same at any spacing.
pub(super) struct Census {
    blocks: Vec<Block>,
    /// The volume that emitters may add, in m³.
    emitted: f64,
}

struct Block {
    size: Vec3,
    /// The share of the bounds that is this fluid's.
    share: f64,
    is_layered: bool,
}

impl Census {
    pub fn of(scene: &Scene) -> Self {
        let blocks = (0..scene.fluids.len()).map(|index| Block::of(scene, index)).collect();
        let mut census = Self { blocks, emitted: 0.0 };
        let delivered: f64 = (scene.emitters.iter())
            .map(|emitter| {
                let duration =
                    emitter.stop.map_or(f64::MAX, |stop| (stop - emitter.start).max(0.0));
                emitter.opening.area() * emitter.speed * duration
            })
            .sum();
        let (start, tank) = (census.full_volume(), scene.tank.size.product());
        let limit = match scene.tank.capacity {
            Some(capacity) => capacity - start,
            None if delivered < tank => 0.9 * tank - start,
            None => (DEFAULT_FILL * tank - start).max(0.25 * (tank - start)),
        };
        census.emitted = delivered.min(limit).max(0.0);
        census
    }

    fn full_volume(&self) -> f64 {
        self.emitted
            + self.blocks.iter().map(|block| block.share * block.size.product()).sum::<f64>()
    }

    /// About how many particles the fluids start with.
    pub fn initial(&self, spacing: f64) -> f64 {
        self.blocks.iter().map(|block| block.count(spacing)).sum()
    }

    pub fn emitted(&self, spacing: f64) -> f64 {
        (self.emitted / spacing.powi(3)).ceil()
    }

    pub fn capacity(&self, spacing: f64) -> f64 {
        self.initial(spacing) + self.emitted(spacing)
    }
}

impl Block {
    fn of(scene: &Scene, index: usize) -> Self {
        const SAMPLES: usize = 24;
        let shape = &scene.fluids[index].shape;
        let (low, high) = bounds_in_tank(scene, shape);
        let holds = |shape: &Shape, point| shape_distance(shape, point) <= 0.0;
        let own = grid_points(low, (high - low) / SAMPLES as f64, [SAMPLES; 3]).filter(|&point| {
            holds(shape, point)
                && scene.solids.iter().all(|solid| solid_distance(solid, point) > 0.0)
                && !scene.fluids[..index].iter().any(|earlier| holds(&earlier.shape, point))
        });
        let share = own.count() as f64 / SAMPLES.pow(3) as f64;
        Self { size: high - low, share, is_layered: is_upright_box(shape) }
    }

    fn count(&self, spacing: f64) -> f64 {
        let layers =
            |side| if self.is_layered { whole_spacings(side, spacing) } else { side / spacing };
        self.share * self.size.map(layers).product()
    }
}

/// The cells along each axis, each two spacings wide, however many that is.
pub(super) fn cell_counts(scene: &Scene, spacing: f64) -> Vec3 {
    scene.tank.size.map(|side| (side / (2.0 * spacing)).ceil().max(1.0))
}

/// The same, or an error if they are too many to number.
pub(super) fn cells(scene: &Scene, spacing: f64) -> Result<[usize; 3]> {
    let cells = cell_counts(scene, spacing);
    ensure!(
        cells.product() <= MOST_CELLS,
        "the tank is too big for a spacing of {spacing:.3e} m: it takes {:.0} grid cells, and the \
         limit is {MOST_CELLS}. Use a smaller tank or fewer particles",
        cells.product()
    );
    Ok(cells.map(|count| count as usize).into())
}

/// Refuses a count that doesn't fit, and names the largest that does. `room` is the scene's own,
/// for any count: the tank's cells are taken to grow with the count, as they do when the spacing shrinks.
pub(super) fn check_fits(device: &Device, particles: f64, cells: f64, room: Room) -> Result<()> {
    let fits = |count: usize| {
        let cells = cells * count as f64 / particles.max(1.0);
        let room = Room { particles: count, cells: cells.min(MOST_CELLS) as usize, ..room };
        cells <= MOST_CELLS
            && room.bytes().all(|bytes| bytes <= device.largest_allocation)
            && room.bytes().sum::<u64>() as f64 <= MEMORY_SHARE * device.memory as f64
    };
    if particles <= MOST_PARTICLES as f64 && fits(particles.max(1.0) as usize) {
        return Ok(());
    }
    let (mut fitting, mut too_many) = (0, MOST_PARTICLES + 1);
    while too_many - fitting > 1 {
        let middle = fitting.midpoint(too_many);
        *(if fits(middle) { &mut fitting } else { &mut too_many }) = middle;
    }
    // A count is only met to within a layer of particles, so the advice leaves room for one.
    let advice = (fitting as f64 * 0.97) as usize;
    bail!(
        "{particles:.0} particles in this tank are too many for {}: the largest count that fits is \
         {advice}. Use --particles {advice}, or a larger spacing",
        device.name()
    )
}
