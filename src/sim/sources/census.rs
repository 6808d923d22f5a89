//! Estimates how many particles a scene will have, without placing any.

use super::lattice::{Lattice, bounds_in_tank, enough_layers, is_upright_box, whole_layers};
use super::room::{FluidDomain, Volume};
use super::section::{Section, THIN_SLAB};
use crate::scene::{Emitter, Inlet, List, Owner, Rain, Scene, Vec3, grid_points};
use crate::sim::geometry::Walls;

/// Emitters that never stop may fill this much of the tank.
pub const DEFAULT_FILL: f64 = 0.4;

/// The number of slots for the particles that a scene began with, and for all that its sources may
/// add.
pub fn capacity_for(scene: &Scene, spacing: f64, first_count: u64) -> f64 {
    if !scene.world.has_supply() {
        return first_count as f64;
    }
    // Nozzles deliver whole layers, so each may overshoot by one.
    let layer =
        |emitter: &Emitter| (emitter.area() / spacing.powi(2)).max(emitter.span() / spacing).ceil();
    let layers: f64 = scene.world.emitters.iter().map(layer).sum();
    first_count as f64 + Census::of(scene).emitted(spacing) + layers
}

/// Estimates a river's steady volume: the space under a held level or the highest tide, or 1.5 times the inlets'
/// critical cross-section over the whole length if that is more. It only picks the spacing and the
/// initial capacity, which grows as needed.
fn river_volume(scene: &Scene) -> f64 {
    const SAMPLES: usize = 16;
    let (size, walls) =
        (scene.world.tank.size, Walls::of(scene, f64::INFINITY, |solid| !solid.is_body()));
    let flowing = |inlet: &Inlet| {
        let pitch = (size.y.max(size[2 - inlet.side.axis()]) / 100.0)
            .min(size.y / 40.0)
            .max(size.max() / 2000.0);
        let section = Section::new(&scene.world, &walls, inlet.side, pitch, THIN_SLAB);
        let level = section
            .critical_level(inlet.discharge / pitch.powi(3), scene.world.gravity.norm() / pitch);
        1.5 * section.area(level) * pitch * pitch * size[inlet.side.axis()]
    };
    let flowing: f64 = scene.world.inlets.iter().map(flowing).sum();
    let seas = scene.world.seas.iter().enumerate();
    let tides = seas.map(|(index, sea)| scene.highest_level(List::Sea, index, sea.level));
    let level =
        scene.world.outlets.iter().filter_map(|it| it.level).chain(tides).fold(0.0, f64::max);
    let pitch = Vec3::new(size.x, level.min(size.y), size.z) / SAMPLES as f64;
    let open = grid_points(Vec3::zeros(), pitch, [SAMPLES; 3])
        .filter(|&point| walls.distance(point) > 0.0);
    flowing.max(open.count() as f64 * pitch.product())
}

/// An hour of the heaviest rain that the scene has. Like a river's volume, it only picks the spacing and the initial
/// capacity.
fn rain_volume(scene: &Scene) -> f64 {
    let tracks = scene.tracks.iter().filter(|track| track.target.owner == Owner::Rain);
    let tracked = tracks.flat_map(|track| track.points.iter()).map(|(_, value)| value.x);
    let (size, rain) = (scene.world.tank.size, scene.world.rain);
    let heaviest =
        rain.map(|rain| Rain { mm_per_hour: tracked.fold(rain.mm_per_hour, f64::max), ..rain });
    heaviest.map_or(0.0, |rain| {
        (3600.0 * rain.discharge(size)).clamp(1e-6 * size.product(), DEFAULT_FILL * size.product())
    })
}

/// An estimate of a scene's fluid that costs the same at any spacing.
pub struct Census {
    blocks: Vec<Block>,
    /// The volume that emitters, inlets, seas and rain may add, in m³.
    emitted: f64,
}

struct Block {
    size: Vec3,
    /// The fraction of the bounding box that this fluid fills.
    share: f64,
    is_layered: bool,
}

impl Census {
    pub fn of(scene: &Scene) -> Self {
        let mut census = Self { blocks: Block::all(scene), emitted: 0.0 };
        let delivered: f64 = (scene.world.emitters.iter().enumerate())
            .filter(|(_, emitter)| !scene.world.materials[emitter.material].is_air)
            .map(|(index, emitter)| {
                if scene.is_tracked(&Owner::Entry(List::Emitter, index)) {
                    return f64::MAX;
                }
                let duration =
                    emitter.stop.map_or(f64::MAX, |stop| (stop - emitter.start).max(0.0));
                emitter.area() * emitter.speed * duration
            })
            .sum();
        let (start, tank) = (census.full_volume(), scene.world.tank.size.product());
        let limit = match scene.world.tank.capacity {
            Some(capacity) => capacity.min(tank) - start,
            None if delivered < tank => 0.9 * tank - start,
            None => (DEFAULT_FILL * tank - start).max(0.25 * (tank - start)),
        };
        let nozzles = delivered.min(limit).max(0.0);
        census.emitted = match (scene.world.has_endless_supply(), scene.world.tank.capacity) {
            (false, _) => nozzles,
            (true, Some(capacity)) => (capacity.min(tank) - start).max(0.0),
            (true, None) if scene.world.inlets.is_empty() && scene.world.seas.is_empty() => {
                nozzles + rain_volume(scene)
            }
            (true, None) => (river_volume(scene).min(tank) - start).max(0.0) + rain_volume(scene),
        };
        census
    }

    pub fn full_volume(&self) -> f64 {
        self.emitted
            + self.blocks.iter().map(|block| block.share * block.size.product()).sum::<f64>()
    }

    /// The sides of the fluids that are filled in whole layers.
    pub fn layered_sides(&self) -> impl Iterator<Item = f64> {
        self.blocks.iter().filter(|block| block.is_layered).flat_map(|block| block.size.data.0[0])
    }

    /// About how many particles the fluids start with.
    pub fn initial(&self, spacing: f64) -> f64 {
        self.blocks.iter().map(|block| block.count(spacing)).sum()
    }

    /// How many particles' worth of the fluids is left over after their whole layers.
    pub fn left_over(&self, spacing: f64) -> f64 {
        let spare = |block: &Block| {
            (block.size / spacing).product() - whole_layers(block.size, spacing).product()
        };
        self.blocks
            .iter()
            .filter(|block| block.is_layered)
            .map(|block| block.share * spare(block))
            .sum()
    }

    pub fn emitted(&self, spacing: f64) -> f64 {
        (self.emitted / spacing.powi(3)).ceil()
    }

    pub fn capacity(&self, spacing: f64) -> f64 {
        self.initial(spacing) + self.emitted(spacing)
    }
}

impl Block {
    fn all(scene: &Scene) -> Vec<Self> {
        const SAMPLES: usize = 24;
        /// A flood fill is estimated on a lattice of about this many nodes.
        const NODES: f64 = 40_000.0;
        let (walls, mut earlier, mut blocks) =
            (Walls::of(scene, f64::INFINITY, |_| true), Vec::new(), Vec::new());
        for (_, fluid) in scene.world.fluids_by_precedence() {
            let (low, high) = bounds_in_tank(&scene.world, fluid);
            let size = high - low;
            let pitch =
                (size.product() / NODES).cbrt().max(size.max() / NODES.sqrt()).min(size.min());
            let (lattice, _) =
                Lattice::covering(&scene.world, fluid, pitch.max(size.max() / 1000.0).max(1e-9));
            let own = Volume::new(&scene.world, fluid, lattice, &walls, f64::INFINITY);
            let domain = FluidDomain {
                tank: scene.world.tank.size,
                walls: &walls,
                own: &own,
                earlier: &earlier,
            };
            let samples = grid_points(low, size / SAMPLES as f64, [SAMPLES; 3]);
            let share = samples.filter(|&point| domain.depth(point) > 0.0).count() as f64
                / SAMPLES.pow(3) as f64;
            if !scene.world.materials[fluid.material].is_air {
                blocks.push(Self { size, share, is_layered: is_upright_box(fluid) });
            }
            earlier.push(own);
        }
        blocks
    }

    fn count(&self, spacing: f64) -> f64 {
        let whole = enough_layers(self.size, spacing).filter(|_| self.is_layered);
        self.share * whole.unwrap_or(self.size / spacing).product()
    }
}
