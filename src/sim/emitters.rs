//! Nozzles: the pattern of a layer of particles, and when the next one is due.

use anyhow::Result;

use super::layout::{self, Float4, World};
use super::simulation::Simulation;
use super::units::Units;
use crate::compute::{Buffer, Queue, Value};
use crate::scene::{Emitter, Opening, Vec3};

/// How far the pipe reaches past the outermost particles of a layer, in spacings.
const RIM: f64 = 0.2;

pub struct Nozzle {
    device: layout::Nozzle,
    /// A layer's offsets from the centre.
    sites: Buffer<Float4>,
    /// How far apart layers are, in spacings. It makes up for a pattern that only nearly fills the opening.
    pitch: f64,
    /// In spacings a second.
    pub speed: f64,
}

impl Nozzle {
    pub fn new(queue: &Queue, emitter: &Emitter, units: Units) -> Result<Self> {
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
            centre: (emitter.position / units.length).into(),
            velocity: (emitter.direction * speed).into(),
            width: Float4::new(level, rim(|[u, _]| *u)),
            height: Float4::new(upright, rim(|[_, v]| *v)),
            is_round: is_round.into(),
            material: emitter.material as f32,
            ..Default::default()
        };
        Ok(Self { device, pitch: sites.len() as f64 / area, sites: queue.upload(&sites)?, speed })
    }

    pub fn layer_size(&self) -> usize {
        self.sites.len()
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

/// For how much of the step from `time` on an emitter is open.
pub fn open_time(emitter: &Emitter, time: f64, dt: f64) -> f64 {
    let end = emitter.stop.map_or(time + dt, |stop| stop.min(time + dt));
    (end - time.max(emitter.start)).max(0.0)
}

impl Simulation {
    /// Gives the fluid in each running nozzle that nozzle's velocity.
    pub(super) fn steer_in_pipes(&self, dt: f64) -> Result<()> {
        let b = &self.buffers;
        for (emitter, nozzle) in self.setup.scene.emitters.iter().zip(&self.setup.nozzles) {
            if open_time(emitter, self.time(), dt) > 0.0
                && self.has_room_for(nozzle)
                && nozzle.speed > 0.0
            {
                self.each_particle(
                    &self.kernels.steer_in_pipe,
                    &[&Value(nozzle.device), &b.status, &b.old_position, &b.velocity],
                )?;
            }
        }
        Ok(())
    }

    /// Adds the layers that are due, where they would have been when the step began.
    pub(super) fn emit(&mut self, world: &World, dt: f64) -> Result<()> {
        // The pressure solve has had its say, and the nozzle has the last word.
        self.steer_in_pipes(dt)?;
        self.stats.emitters_waiting = false;
        for (index, nozzle) in self.setup.nozzles.iter().enumerate() {
            let open = open_time(&self.setup.scene.emitters[index], self.time(), dt);
            let mut travel = self.progress.nozzle_travel[index] + nozzle.speed * open;
            // A layer's middle leaves the nozzle when half of its volume has.
            while open > 0.0 && travel > nozzle.pitch / 2.0 {
                if !self.has_room_for(nozzle) {
                    self.stats.emitters_waiting = true;
                    travel = nozzle.pitch / 2.0;
                    break;
                }
                self.emit_layer(world, nozzle, (travel - nozzle.pitch / 2.0) / nozzle.speed - dt)?;
                self.count += nozzle.layer_size();
                self.progress.next_id =
                    self.progress.next_id.wrapping_add(nozzle.layer_size() as u32);
                travel -= nozzle.pitch;
            }
            self.progress.nozzle_travel[index] = travel;
        }
        Ok(())
    }

    fn has_room_for(&self, nozzle: &Nozzle) -> bool {
        self.count + nozzle.layer_size() <= self.capacity()
    }

    fn emit_layer(&self, world: &World, nozzle: &Nozzle, lead: f64) -> Result<()> {
        let (b, sites) = (&self.buffers, nozzle.layer_size());
        let (lead, slot, id, count) =
            (lead as f32, self.count as u32, self.progress.next_id, sites as u32);
        let (world, device) = (Value(*world), Value(nozzle.device));
        let arguments = [
            &[&world as _][..],
            &self.walls(),
            &[&device, &lead, &slot, &id, &count, &nozzle.sites, &b.cell_start, &b.old_position],
            &[&b.old_velocity, &b.velocity, &b.id, &b.neighbour_count, &b.crowding],
        ];
        Ok(self.queue.run_groups(
            &self.kernels.emit_layer,
            sites,
            b.room.tuning.group,
            &arguments.concat(),
        )?)
    }
}
