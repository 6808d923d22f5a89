//! A channel's cross-section at one of the tank's sides. Lengths are in spacings.

use crate::launch::Float4;
use crate::scene::{Inlet, Scene, Side, Vec3, World};
use crate::sim::geometry::Walls;

/// The level is taken from the particles in a slab beside the side. The first layer is left out, since
/// particles appear and vanish there.
pub const SLAB_START: f64 = 1.0;
pub const THIN_SLAB: f64 = 4.0;
/// The number of points across the slab's thickness at which solids are sampled.
const SLAB_SAMPLES: u32 = 4;

pub struct Section {
    /// The side's corner on the floor, at its low end.
    pub corner: Vec3,
    /// The offset from that corner to each site that solids leave open, row by row from the floor.
    pub sites: Vec<Float4>,
    /// The area that a site stands for.
    pub site_area: f64,
    /// The slab's thickness.
    pub slab: f64,
    /// For each row: the number of open sites, and how many particles its part of the slab can
    /// hold.
    rows: Vec<(f64, f64)>,
}

impl Section {
    pub fn new(world: &World, walls: &Walls, side: Side, spacing: f64, slab: f64) -> Self {
        let (size, inwards, across) = (world.tank.size / spacing, side.inwards(), 2 - side.axis());
        let corner = side.corner(size);
        let columns = size[across].round().max(1.0);
        let site_area = size[across] / columns;
        // The columns are in golden-ratio order, so that a partly used row is spread over its whole
        // width.
        let mut columns = Vec::from_iter((0..columns as u32).map(f64::from));
        columns.sort_by(|a, b| (a * 0.618_034).fract().total_cmp(&(b * 0.618_034).fract()));
        let room = |site: Vec3, depth: f64| {
            walls.distance((corner + site + depth * inwards) * spacing) / spacing
        };

        let (mut sites, mut rows) = (Vec::new(), Vec::new());
        for row in 0..size.y.round().max(1.0) as u32 {
            let row = columns.iter().map(|column| {
                Vec3::ith(across, (column + 0.5) * site_area) + Vec3::y() * (f64::from(row) + 0.5)
            });
            let pitch = slab / f64::from(SLAB_SAMPLES);
            let depths =
                (0..SLAB_SAMPLES).map(|sample| SLAB_START + (f64::from(sample) + 0.5) * pitch);
            let shares = row.clone().flat_map(|site| {
                depths.clone().map(move |depth| (0.5 + room(site, depth)).clamp(0.0, 1.0))
            });
            let (volume, before) = (site_area * pitch * shares.sum::<f64>(), sites.len());
            sites.extend(row.filter(|site| room(*site, 0.5) > 0.1).map(Float4::from));
            rows.push(((sites.len() - before) as f64, volume));
        }
        Self { corner, sites, site_area, slab, rows }
    }

    /// The water level when the slab holds this many particles.
    pub fn level(&self, mut particles: f64) -> f64 {
        let mut level = 0.0;
        for &(_, room) in &self.rows {
            if particles <= room {
                return level + particles / room.max(1e-9);
            }
            (particles, level) = (particles - room, level + 1.0);
        }
        level
    }

    /// The open area under a level.
    pub fn area(&self, level: f64) -> f64 {
        let rows = (0..).map(f64::from).zip(&self.rows);
        self.site_area * rows.map(|(y, (open, _))| open * (level - y).clamp(0.0, 1.0)).sum::<f64>()
    }

    /// The hydraulic depth at a level: the area divided by the surface's width.
    pub fn depth(&self, level: f64) -> f64 {
        let (open, _) = self.rows[(level as usize).min(self.rows.len() - 1)];
        self.area(level) / (open.max(1.0) * self.site_area)
    }

    /// The level of critical flow, where a discharge has the least energy and a Froude number of 1.
    pub fn critical_level(&self, discharge: f64, gravity: f64) -> f64 {
        let (mut low, mut high) = (0.0, self.rows.len() as f64);
        for _ in 0..20 {
            let level = f64::midpoint(low, high);
            let is_too_fast = discharge > self.area(level) * (gravity * self.depth(level)).sqrt();
            *(if is_too_fast { &mut low } else { &mut high }) = level;
        }
        high
    }
}

/// The middle of an inlet's surface and its hydraulic depth, at critical flow. Both are in metres.
pub fn critical_flow(scene: &Scene, inlet: &Inlet, spacing: f64) -> (Vec3, f64) {
    let walls = Walls::stationary(scene, spacing);
    let section = Section::new(&scene.world, &walls, inlet.side, spacing, THIN_SLAB);
    let gravity = scene.world.gravity.norm() / spacing;
    let level = section.critical_level(inlet.discharge / spacing.powi(3), gravity);
    let across = 2 - inlet.side.axis();
    let place = spacing * (section.corner + level * Vec3::y())
        + Vec3::ith(across, scene.world.tank.size[across] / 2.0);
    (place, if inlet.discharge > 0.0 { spacing * section.depth(level) } else { 0.0 })
}
