//! Nozzles: the pattern of a layer of particles, and when the next one is due.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, arguments};
use crate::scene::{Emitter, Opening, Scene, Vec3};
use crate::sim::geometry::Walls;
use crate::sim::layout::{self, Layer};
use crate::sim::sections::check_range;
use crate::sim::units::Units;

/// How far the pipe reaches past the outermost particles of a layer, in spacings.
const RIM: f64 = 0.2;
/// A nozzle is set in a wall that is between these distances along its axis, in spacings. Fluid that
/// got into so small a gap behind it would be crushed.
const WALL_SPAN: [f64; 2] = [1.5, -2.5];
/// The layers until a nozzle is first checked for being blocked, and between later checks.
const CHECKED_AFTER: [u32; 2] = [4, 24];
/// The share of its particles that a nozzle may lose without a word.
const MOST_REFUSED: f64 = 0.1;

arguments! {
    /// The offsets of a layer's particles from its nozzle's centre, and a count of those with no room.
    Sites { sites: [Float4], refused: [u32] }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedSources {
    /// How many particles the scene began with.
    pub first_count: u64,
    pub next_id: u32,
    /// For each emitter, how much fluid it owes, as a length of its jet in spacings.
    pub nozzle_travel: Vec<f64>,
}

impl SavedSources {
    pub fn first(scene: &Scene, count: usize) -> Self {
        let nozzle_travel = vec![0.0; scene.emitters.len()];
        Self { first_count: count as u64, next_id: count as u32, nozzle_travel }
    }

    pub fn check(&self, scene: &Scene) -> Result<()> {
        ensure!(
            self.nozzle_travel.len() == scene.emitters.len(),
            "the saved state has other emitters than the scene"
        );
        check_range(self.nozzle_travel.iter().copied())
    }
}

pub struct Nozzles {
    nozzles: Vec<Nozzle>,
    pub saved: SavedSources,
    /// Whether one was held up in the last step, for want of free slots.
    pub are_waiting: bool,
}

impl Nozzles {
    pub fn new(queue: &Queue, scene: &Scene, units: Units) -> Result<Self> {
        let walls =
            Walls::of(scene, units.length, |solid| !solid.is_body() && !scene.emitters.is_empty());
        let nozzle = |emitter| {
            Nozzle::new(queue, emitter, wall_behind(scene, &walls, emitter, units), units)
        };
        let nozzles = scene.emitters.iter().map(nozzle);
        Ok(Self {
            nozzles: nozzles.collect::<Result<_>>()?,
            saved: SavedSources::default(),
            are_waiting: false,
        })
    }

    /// Of those that are open at some time in the next `dt`, in spacings a second.
    pub fn max_speed(&self, time: f64, dt: f64) -> f64 {
        let open = self.nozzles.iter().filter(|nozzle| nozzle.open_time(time, dt) > 0.0);
        open.map(|nozzle| nozzle.speed).fold(0.0, f64::max)
    }

    /// Those that run in the next `dt`, if there are `free` slots.
    pub fn running(
        &self,
        time: f64,
        dt: f64,
        free: usize,
    ) -> impl Iterator<Item = (layout::Nozzle, &Buffer<Float4>)> {
        let runs = move |nozzle: &&Nozzle| {
            nozzle.open_time(time, dt) > 0.0 && nozzle.sites.len() <= free && nozzle.speed > 0.0
        };
        self.nozzles.iter().filter(runs).map(|nozzle| (nozzle.device, &nozzle.sites))
    }

    /// The layers that leave in the next `dt` and fit the `free` slots, each with its nozzle's index.
    pub fn take_layers(
        &mut self,
        time: f64,
        dt: f64,
        mut free: std::ops::Range<usize>,
    ) -> Vec<(usize, Layer)> {
        let mut layers = Vec::new();
        self.are_waiting = false;
        for (index, nozzle) in self.nozzles.iter_mut().enumerate() {
            let (open, count) = (nozzle.open_time(time, dt), nozzle.sites.len());
            let travel = &mut self.saved.nozzle_travel[index];
            *travel += nozzle.speed * open;
            // A layer's middle leaves the nozzle when half of its volume has.
            while open > 0.0 && *travel > nozzle.pitch / 2.0 {
                if count > free.len() {
                    self.are_waiting = true;
                    *travel = nozzle.pitch / 2.0;
                    break;
                }
                let layer = Layer {
                    nozzle: nozzle.device,
                    lead: ((*travel - nozzle.pitch / 2.0) / nozzle.speed - dt) as f32,
                    count: count as u32,
                    first_slot: free.start as u32,
                    first_id: self.saved.next_id,
                };
                layers.push((index, layer));
                free.start += count;
                self.saved.next_id = self.saved.next_id.wrapping_add(layer.count);
                *travel -= nozzle.pitch;
                nozzle.unchecked += 1;
            }
        }
        layers
    }

    pub fn sites(&self, index: usize) -> Sites<'_> {
        let Nozzle { sites, refused, .. } = &self.nozzles[index];
        Sites { sites, refused }
    }

    #[cfg(test)]
    pub fn blocked(&self) -> Vec<usize> {
        (0..self.nozzles.len())
            .filter(|&index| self.nozzles[index].checked_after == u32::MAX)
            .collect()
    }

    /// Once for each, after its layers have been emitted.
    pub fn warn_if_blocked(&mut self, queue: &Queue) -> Result<()> {
        let due =
            self.nozzles.iter_mut().enumerate().filter(|(_, it)| it.unchecked >= it.checked_after);
        for (index, nozzle) in due {
            // Water that was there first can take the place of one layer.
            let refused =
                f64::from(queue.read(&nozzle.refused, 0, 1)?[0]) / nozzle.sites.len() as f64;
            let share = (refused - 1.0) / f64::from(nozzle.unchecked - 1);
            queue.clear(&nozzle.refused)?;
            (nozzle.unchecked, nozzle.checked_after) = (0, CHECKED_AFTER[1]);
            if share > MOST_REFUSED {
                nozzle.checked_after = u32::MAX;
                tracing::warn!(
                    "`emitter.{index}` is blocked, and loses {:.0} % of its flow: its opening is in a \
                     solid, faces one, or is past the tank's side",
                    100.0 * share
                );
            }
        }
        Ok(())
    }
}

struct Nozzle {
    emitter: Emitter,
    device: layout::Nozzle,
    /// A layer's offsets from the centre.
    sites: Buffer<Float4>,
    /// How far apart layers are, in spacings. It makes up for a pattern that only nearly fills the opening.
    pitch: f64,
    /// In spacings a second.
    speed: f64,
    refused: Buffer<u32>,
    /// The layers since `refused` was cleared, and how many it takes until it is read.
    unchecked: u32,
    checked_after: u32,
}

/// Where the nozzle's axis meets a wall that it stands on.
fn wall_behind(scene: &Scene, walls: &Walls, emitter: &Emitter, units: Units) -> Option<Vec3> {
    const STEP: f64 = 0.02;
    let is_clear = |point: &Vec3| {
        let in_tank = |side: usize| match side % 2 {
            0 => point[side / 2] > 0.0,
            _ => point[side / 2] < scene.tank.size[side / 2],
        };
        (0..6).all(|side| scene.tank.open[side] || in_tank(side))
            && walls.distance(*point) > STEP * units.length
    };
    let ([ahead, behind], along) = (WALL_SPAN, emitter.direction * units.length);
    let steps = ((ahead - behind) / STEP) as usize;
    let points =
        (0..=steps).map(|step| emitter.position + (ahead - (step as f64 + 0.5) * STEP) * along);
    points
        .take_while(is_clear)
        .enumerate()
        .last()
        .filter(|(step, _)| *step < steps)
        .map(|(_, point)| point)
}

impl Nozzle {
    fn new(queue: &Queue, emitter: &Emitter, wall: Option<Vec3>, units: Units) -> Result<Self> {
        let level = Vec3::y().cross(&emitter.direction).try_normalize(1e-6).unwrap_or(Vec3::x());
        let upright = emitter.direction.cross(&level);
        let (width, height) = match emitter.opening {
            Opening::Round { diameter } => (diameter / units.length, diameter / units.length),
            Opening::Rectangle { width, height } => (width / units.length, height / units.length),
        };
        let area = emitter.opening.area() / units.length.powi(2);
        let is_round = matches!(emitter.opening, Opening::Round { .. });
        let pattern = if is_round { disc(area) } else { rectangle(width, height) };
        let sites: Vec<Float4> =
            pattern.iter().map(|[u, v]| (*u * level + *v * upright).into()).collect();

        let rim = |along: fn(&[f64; 2]) -> f64| {
            let reach =
                |site: &[f64; 2]| if is_round { site[0].hypot(site[1]) } else { along(site) };
            pattern.iter().map(reach).fold(0.0, f64::max) + RIM
        };
        let speed = emitter.speed / units.length;
        let device = layout::Nozzle {
            centre: (wall.unwrap_or(emitter.position) / units.length).into(),
            velocity: (emitter.direction * speed).into(),
            width: Float4::new(level, rim(|[u, _]| *u)),
            height: Float4::new(upright, rim(|[_, v]| *v)),
            is_round: is_round.into(),
            material: emitter.material as f32,
            is_on_wall: wall.is_some().into(),
            flux: (area * speed / sites.len() as f64) as f32,
        };
        Ok(Self {
            emitter: emitter.clone(),
            device,
            pitch: sites.len() as f64 / area,
            sites: queue.upload(&sites)?,
            speed,
            refused: queue.upload(&[0])?,
            unchecked: 0,
            checked_after: CHECKED_AFTER[0],
        })
    }

    /// For how much of the step from `time` on it is open.
    fn open_time(&self, time: f64, dt: f64) -> f64 {
        let end = self.emitter.stop.map_or(time + dt, |stop| stop.min(time + dt));
        (end - time.max(self.emitter.start)).max(0.0)
    }
}

fn centred_grid(columns: usize, rows: usize, pitch: [f64; 2]) -> Vec<[f64; 2]> {
    let offset = |index, count| index as f64 - (count - 1) as f64 / 2.0;
    let site = |n| [offset(n % columns, columns) * pitch[0], offset(n / columns, rows) * pitch[1]];
    (0..columns * rows).map(site).collect()
}

/// Whole rows and columns, stretched a little to fill the opening.
fn rectangle(width: f64, height: f64) -> Vec<[f64; 2]> {
    let [columns, rows] = [width, height].map(|side| side.round().max(1.0));
    centred_grid(columns as usize, rows as usize, [width / columns, height / rows])
}

/// As many of a lattice's innermost points as the area holds.
fn disc(area: f64) -> Vec<[f64; 2]> {
    let side = 2 * (area.sqrt().ceil() as usize) + 1;
    let mut sites = centred_grid(side, side, [1.0; 2]);
    sites.sort_by(|a, b| a[0].hypot(a[1]).total_cmp(&b[0].hypot(b[1])));
    sites.truncate((area.round() as usize).max(1));
    sites
}
