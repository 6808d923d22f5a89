//! A nozzle: the pattern of a layer of particles, and where it stands.

use crate::sim::error::Result;

use super::jet::{Jet, Sites, SlotAllocator};
use super::mesh_opening::MeshOpening;
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::scene::{Emitter, Opening, Scene, Vec3, World};
use crate::sim::dye;
use crate::sim::geometry::Walls;
use crate::sim::layout::{self, Layer};
use crate::sim::materials::heat_of;
use crate::sim::units::Units;

/// How far the pipe's rim is beyond the outermost particles of a layer, in spacings.
const RIM: f64 = 0.2;
/// A nozzle counts as set in a wall if the wall is between these distances along its axis, in
/// spacings. Fluid that got into so small a gap behind it would be crushed.
const WALL_SPAN: [f64; 2] = [1.5, -2.5];
/// A nozzle drips if it is slower than this share of √(g × spacing). Its layers would fall one by one, and a wide
/// one would give nothing for a long time.
const DRIP_SPEED: f64 = 0.1;
/// The layers until a nozzle is first checked for being blocked, and between later checks.
const CHECKED_AFTER: [u32; 2] = [4, 24];
/// The fraction of its particles that a nozzle may lose without a warning.
const MAX_REFUSED: f64 = 0.1;

/// A place in a nozzle's opening, in spacings from its centre: along its width, its height and its jet.
type Site = [f64; 3];

pub struct Nozzle {
    pub emitter: Emitter,
    /// In m³/s.
    pub discharge: f64,
    device: layout::Nozzle,
    /// A layer's offsets from the centre.
    sites: Buffer<Float4>,
    /// How far apart layers are, in spacings. It makes up for a pattern that only nearly fills the opening.
    pitch: f64,
    /// The jet's speed, in spacings a second.
    pub speed: f64,
    /// Whether it gives its particles singly, and not in whole layers.
    drips: bool,
    pub blows_air: bool,
    pub is_stalled: bool,
}

/// How fast tracks move a nozzle's centre and change its jet's velocity, in metres and seconds.
#[derive(Clone, Copy, Default)]
pub struct NozzleMotion {
    centre: Vec3,
    velocity: Vec3,
}

impl NozzleMotion {
    pub fn between(now: &Emitter, next: &Emitter, dt: f64) -> Self {
        let turn = next.direction - now.direction;
        Self { centre: (next.position - now.position) / dt, velocity: now.speed * turn / dt }
    }

    /// Moves a layer from the nozzle's place at the middle of the step to its place when the layer
    /// was emitted.
    pub fn place(self, layer: &mut Layer, units: Units, dt: f64) {
        let (nozzle, later) = (&mut layer.nozzle, -f64::from(layer.lead) - dt / 2.0);
        let (shift, jet) = (self.centre / units.length, nozzle.velocity.xyz());
        nozzle.centre = (nozzle.centre.xyz() + later * shift).into();
        nozzle.velocity = (jet + later * self.velocity / units.length).into();
        layer.pitch = (layer.pitch.xyz() - dt.min(1.0 / jet.norm()) * shift).into();
    }
}

/// Notices when a nozzle's particles find no room.
pub struct Blockage {
    refused: Buffer<u32>,
    /// The layers and the particles since `refused` was cleared.
    offered: (u32, u32),
    /// The number of layers between checks, or `None` once the nozzle has been found blocked.
    pub checked_after: Option<u32>,
}

impl Blockage {
    pub fn new(queue: &Queue) -> Result<Self> {
        Ok(Self {
            refused: queue.upload(&[0])?,
            offered: (0, 0),
            checked_after: Some(CHECKED_AFTER[0]),
        })
    }

    pub fn offer(&mut self, layer: &Layer) {
        self.offered = (self.offered.0.wrapping_add(1), self.offered.1.wrapping_add(layer.count));
    }

    /// Returns the fraction of the flow that is lost, the first time that it is over the limit.
    pub fn check(&mut self, queue: &Queue) -> Result<Option<f64>> {
        let (layers, particles) = self.offered;
        if self.checked_after.is_none_or(|due| layers < due) {
            return Ok(None);
        }
        // Water that was there first can take the place of one layer.
        let spared = f64::from(particles) / f64::from(layers);
        let share = (f64::from(queue.read(&self.refused, 0, 1)?[0]) - spared)
            / (f64::from(particles) - spared);
        queue.clear(&self.refused)?;
        (self.offered, self.checked_after) =
            ((0, 0), (share <= MAX_REFUSED).then_some(CHECKED_AFTER[1]));
        Ok((share > MAX_REFUSED).then_some(share))
    }
}

/// Where the nozzle's axis meets a wall that it stands on.
fn wall_behind(
    world: &World,
    walls: &Walls,
    [centre, direction]: [Vec3; 2],
    units: Units,
) -> Option<Vec3> {
    const STEP: f64 = 0.02;
    let is_clear = |point: &Vec3| {
        let in_tank = |side: usize| match side % 2 {
            0 => point[side / 2] > 0.0,
            _ => point[side / 2] < world.tank.size[side / 2],
        };
        (0..6).all(|side| !world.tank.has_wall(side) || in_tank(side))
            && walls.distance(*point) > STEP * units.length
    };
    let ([ahead, behind], along) = (WALL_SPAN, direction * units.length);
    let steps = ((ahead - behind) / STEP) as usize;
    let points = (0..=steps).map(|step| centre + (ahead - (step as f64 + 0.5) * STEP) * along);
    points
        .take_while(is_clear)
        .enumerate()
        .last()
        .filter(|(step, _)| *step < steps)
        .map(|(_, point)| point)
}

impl Nozzle {
    pub fn new(
        queue: &Queue,
        scene: &Scene,
        walls: &Walls,
        emitter: &Emitter,
        units: Units,
    ) -> Result<Self> {
        let world = &scene.world;
        let level = Vec3::y().cross(&emitter.direction).try_normalize(1e-6).unwrap_or(Vec3::x());
        let upright = emitter.direction.cross(&level);
        let is_round = emitter.mesh.is_none() && matches!(emitter.opening, Opening::Round { .. });
        let (centre, area, mut pattern) = match MeshOpening::of(emitter, units.length) {
            Some(MeshOpening { centre, sites, area }) => {
                let along =
                    |site: &Vec3| [level, upright, emitter.direction].map(|axis| site.dot(&axis));
                (emitter.position + centre * units.length, area, sites.iter().map(along).collect())
            }
            None => {
                // A track can turn a flat mesh edge-on.
                let area = (emitter.area() / units.length.powi(2)).max(1e-30);
                let [width, height] = emitter.sides().map(|side| side / units.length);
                (
                    emitter.position,
                    area,
                    if is_round { disc(area) } else { rectangle(width, height) },
                )
            }
        };
        let wall = wall_behind(world, walls, [centre, emitter.direction], units);
        let drips = !scene.solver.method.is_sph()
            && emitter.speed < DRIP_SPEED * (world.gravity.norm() * units.length).sqrt();
        if drips {
            spread_evenly(&mut pattern);
        }
        let site = |[u, v, w]: &Site| (*u * level + *v * upright + *w * emitter.direction).into();
        let sites: Vec<Float4> = pattern.iter().map(site).collect();

        let rim = |along: fn(&Site) -> f64| {
            let reach = |site: &Site| if is_round { site[0].hypot(site[1]) } else { along(site) };
            pattern.iter().map(reach).fold(0.0, f64::max) + RIM
        };
        let speed = emitter.speed / units.length;
        let device = layout::Nozzle {
            centre: (wall.unwrap_or(centre) / units.length).into(),
            velocity: (emitter.direction * speed).into(),
            width: Float4::new(level, rim(|[u, ..]| *u)),
            height: Float4::new(upright, rim(|[_, v, _]| *v)),
            dye: dye::premultiplied(emitter.dye),
            heat: heat_of(
                &world.materials[emitter.material],
                emitter.temperature,
                emitter.salinity,
            ),
            is_round: is_round.into(),
            material: emitter.material as f32,
            is_on_wall: wall.is_some().into(),
            flux: (area * speed / sites.len() as f64) as f32,
        };
        Ok(Self {
            emitter: emitter.clone(),
            discharge: area * units.length.powi(2) * emitter.speed,
            device,
            pitch: sites.len() as f64 / area,
            sites: queue.upload(&sites)?,
            speed,
            drips,
            blows_air: world.materials[emitter.material].is_air,
            is_stalled: false,
        })
    }

    pub fn jet(&self) -> Jet<'_> {
        Jet { nozzle: self.device, sites: &self.sites, count: self.sites.len() }
    }

    /// The point one spacing in front of its opening.
    pub fn mouth(&self) -> Vec3 {
        self.device.centre.xyz() + self.emitter.direction
    }

    pub fn sites<'a>(&'a self, blockage: &'a Blockage) -> Sites<'a> {
        Sites { sites: &self.sites, refused: &blockage.refused }
    }

    /// The layers that leave in the next `dt`. `travel` is the fluid that is due but not yet
    /// emitted, as a length of the jet. `next_site` is where the next drop forms.
    pub fn layers(
        &self,
        allocator: &mut SlotAllocator,
        (travel, next_site): (&mut f64, &mut usize),
        time: f64,
        dt: f64,
    ) -> Vec<Layer> {
        let gone = if self.blows_air { 0.0 } else { self.speed * self.open_time(time, dt) };
        *travel += gone;
        if gone > 0.0 && self.drips {
            let length = self.pitch / self.sites.len() as f64;
            let mut owed = *travel / length;
            let layers = allocator.drops(self.jet(), &mut owed, next_site);
            *travel = owed * length;
            layers
        } else if gone > 0.0 {
            allocator.layers(self.jet(), travel, [self.pitch, self.speed], dt)
        } else {
            Vec::new()
        }
    }

    /// How long the nozzle is open in the step that starts at `time`.
    pub fn open_time(&self, time: f64, dt: f64) -> f64 {
        let end = self.emitter.stop.map_or(time + dt, |stop| stop.min(time + dt));
        if self.is_stalled { 0.0 } else { (end - time.max(self.emitter.start)).max(0.0) }
    }
}

/// Orders sites so that any run of them covers the whole opening, by the R2 sequence as a dither mask (Roberts 2018).
fn spread_evenly(sites: &mut [Site]) {
    let phase = |[u, v, _]: &Site| (0.754_877_666 * u + 0.569_840_291 * v).rem_euclid(1.0);
    sites.sort_by(|a, b| phase(a).total_cmp(&phase(b)));
}

fn centred_grid(columns: usize, rows: usize, pitch: [f64; 2]) -> Vec<Site> {
    let offset = |index, count| index as f64 - (count - 1) as f64 / 2.0;
    let site =
        |n| [offset(n % columns, columns) * pitch[0], offset(n / columns, rows) * pitch[1], 0.0];
    (0..columns * rows).map(site).collect()
}

/// Whole rows and columns, stretched a little to fill the opening.
fn rectangle(width: f64, height: f64) -> Vec<Site> {
    let [columns, rows] = [width, height].map(|side| side.round().max(1.0));
    centred_grid(columns as usize, rows as usize, [width / columns, height / rows])
}

/// As many of a lattice's innermost points as the area holds.
fn disc(area: f64) -> Vec<Site> {
    let side = 2 * (area.sqrt().ceil() as usize) + 1;
    let mut sites = centred_grid(side, side, [1.0; 2]);
    sites.sort_by(|a, b| a[0].hypot(a[1]).total_cmp(&b[0].hypot(b[1])));
    sites.truncate((area.round() as usize).max(1));
    sites
}
