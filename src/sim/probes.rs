//! Measurements that are taken on the device, so that only their results cross to the host.
//!
//! They read the particles, the solids and the ledger, and change none of them.

use crate::sim::error::Result;

use super::geometry::Walls;
use super::layout::{BIN_UNITS, FRONT_BINS, SOLID_BIN, Sum, TANK};
use super::ledger::Ledger;
use super::particles::{Particles, Readout};
use super::solids::Obstacles;
use super::solver::{Solver, Step};
use crate::compute::{Buffer, Context};
use crate::launch::{Float4, Launch, kernels};
use crate::scene::{Measure, ROOM_TEMPERATURE, Vec3};

kernels! {
    PROBES in "probes/probes.cl";
    #[deferred]
    Outputs sum_energy { fluid: (Readout), materials: [Float4], scale: f32 }
    #[deferred]
    Outputs sum_column { fluid: (Readout), obstacles: (Obstacles), point: Float4 }
    #[deferred]
    Outputs bin_column { fluid: (Readout), obstacles: (Obstacles), point: Float4, layers: u32, bins: [u32] }
    #[deferred]
    Outputs sum_velocity { fluid: (Readout), point: Float4 }
    #[deferred]
    Outputs sum_heat { fluid: (Readout), heat: [Float4], point: Float4 }
    #[deferred]
    Outputs sum_discharge { fluid: (Readout), plane: Float4 }
    #[deferred]
    Outputs sum_pressure { fluid: (Readout), materials: [Float4], point: Float4 }
    #[deferred]
    Outputs bin_along { fluid: (Readout), line: Float4, bins: [u32] }
    #[deferred]
    Outputs find_front { bins: [u32], ignored: u32, sums: [Sum] }
}

/// The fluid's energy, in joules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Energy {
    pub kinetic: f64,
    /// The gravitational potential energy, relative to the tank's origin.
    pub potential: f64,
}

/// The result of one measurement, in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reading {
    /// A height, level, pressure, temperature, salinity, discharge or front.
    Scalar(f64),
    /// A velocity, force or moment.
    Vector(Vec3),
    /// A position, a velocity, and a rotation vector in degrees.
    Motion([f64; 9]),
}

impl Reading {
    /// Its one, three or nine numbers.
    pub fn values(&self) -> &[f64] {
        match self {
            Self::Scalar(number) => std::slice::from_ref(number),
            Self::Vector(vector) => vector.as_slice(),
            Self::Motion(values) => values,
        }
    }
}

/// A layer of a gauge with less of it filled than this is air or spray.
const WET_LAYER: f64 = 0.1;
/// The surface lies within this many layers of the highest wet one.
const SURFACE_LAYERS: usize = 4;
/// A gauge whose particles' weights add up to less than this is partly in the air.
const WETTED_WEIGHT: f64 = 0.15;
/// With less than this, it touches no liquid.
const TOUCHED_WEIGHT: f64 = 0.01;

pub struct Probes {
    sums: Buffer<Sum>,
    bins: Buffer<u32>,
}

impl Probes {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self { sums: Buffer::new(context, 6)?, bins: Buffer::new(context, FRONT_BINS)? })
    }

    pub fn energy(&self, step: Step, particles: &Particles) -> Result<Energy> {
        let (fluid, scale) = self.begin(step, particles)?;
        let materials = &step.environment.materials.table;
        let sums = self.sum(step, particles, sum_energy { fluid, materials, scale })?;
        let joules = sums * step.environment.units.energy() / f64::from(scale);
        Ok(Energy { kinetic: joules.x, potential: joules.y })
    }

    pub fn measure(
        &self,
        step: Step,
        particles: &Particles,
        solver: &dyn Solver,
        ledger: Option<&Ledger>,
        measure: &Measure,
    ) -> Result<Reading> {
        let (environment, (fluid, scale)) = (step.environment, self.begin(step, particles)?);
        let (units, materials) = (environment.units, &environment.materials.table);
        Ok(match *measure {
            Measure::Height { x, z } => {
                let point = (Vec3::new(x, 0.0, z) / units.length).into();
                Reading::Scalar(
                    self.sum(
                        step,
                        particles,
                        sum_column { fluid, obstacles: environment.solids.arguments(), point },
                    )?
                    .x * units.length,
                )
            }
            Measure::Pressure { position } => {
                let air = solver.air_pressure(step, position / units.length)?;
                let point = Float4::new(position / units.length, air / units.pressure());
                let sums = self.sum(step, particles, sum_pressure { fluid, materials, point })?;
                // Just above the surface, the hydrostatic extrapolation is negative, and must not
                // be read as suction.
                let pressure = sums.y.max(sums.z.min(0.0)) / sums.x.max(WETTED_WEIGHT);
                Reading::Scalar(air + pressure * units.pressure())
            }
            Measure::Level { x, z } => {
                Reading::Scalar(self.level(step, fluid, Vec3::new(x, 0.0, z))?)
            }
            Measure::Velocity { position } => {
                let sums = self.sum(
                    step,
                    particles,
                    sum_velocity { fluid, point: (position / units.length).into() },
                )?;
                Reading::Vector(sums / self.read(step, 3)?.x.max(WETTED_WEIGHT) * units.length)
            }
            Measure::Temperature { position } | Measure::Salinity { position } => {
                let air = environment.scene.world.air.temperature;
                let [temperature, salinity] = if environment.features.heat {
                    let (heat, point) = (&*particles.fields.heat, (position / units.length).into());
                    let sums = self.sum(step, particles, sum_heat { fluid, heat, point })?;
                    let in_liquid = [ROOM_TEMPERATURE + sums.x / sums.z, sums.y / sums.z];
                    if sums.z > TOUCHED_WEIGHT { in_liquid } else { [air, 0.0] }
                } else {
                    [ROOM_TEMPERATURE, 0.0]
                };
                Reading::Scalar(if matches!(measure, Measure::Salinity { .. }) {
                    salinity
                } else {
                    temperature
                })
            }
            Measure::Discharge { x, y, z } => {
                let given =
                    [x, y, z].into_iter().enumerate().find_map(|(axis, at)| Some((axis, at?)));
                let (axis, at) = given.unwrap_or_default();
                // The plane is kept away from the tank's sides, where half of the particles that it
                // weights would be missing.
                let length = step.world.tank_size.xyz()[axis];
                let margin = if step.world.period.0[axis] > 0.0 { 0.0 } else { 2.0 };
                let at = (at / units.length).min(length - margin).max(margin);
                let plane = Float4::new(Vec3::ith(axis, 1.0), -at);
                Reading::Scalar(
                    self.sum(step, particles, sum_discharge { fluid, plane })?.x
                        * units.length.powi(3),
                )
            }
            Measure::Force { solid } | Measure::Moment { solid, .. } => {
                // The load that moved a body is already known, and includes the impacts of single
                // particles.
                let known = || environment.solids.loads[solid?];
                let [force, moment] = match ledger.map(|it| it.load_on(solid)).or_else(known) {
                    Some(load) => load,
                    None => {
                        solver.sum_force(
                            step,
                            fluid,
                            solid.map_or(TANK, |index| index as i32),
                            scale,
                        )?;
                        [self.read(step, 0)? * units.force(), self.read(step, 3)? * units.energy()]
                            .map(|sum| sum / f64::from(scale))
                    }
                };
                let Measure::Moment { about, .. } = *measure else {
                    return Ok(Reading::Vector(force));
                };
                let own = || {
                    solid.map_or(environment.tank_motion().pivot, |index| {
                        environment.solids.motion(index)[0]
                    })
                };
                Reading::Vector(moment - about.unwrap_or_else(own).cross(&force))
            }
            Measure::Motion { solid } => {
                let motion = environment.solids.motion_at(solid, fluid.moment);
                Reading::Motion(std::array::from_fn(|index| motion[index / 3][index % 3]))
            }
            Measure::Front { direction } => Reading::Scalar(self.front(step, fluid, direction)?),
        })
    }

    /// The top of the largest stretch of water on a vertical line, or the bed if there is none. A sunken solid
    /// doesn't end a stretch.
    fn level(&self, step: Step, fluid: Readout, foot: Vec3) -> Result<f64> {
        let (Step { launcher, environment, world, .. }, bins) = (step, &self.bins);
        let (spacing, obstacles) = (environment.units.length, environment.solids.arguments());
        launcher.queue.clear(bins)?;
        let layers = (world.tank_size.xyz().y as usize + 2).min(FRONT_BINS);
        let point = (foot / spacing).into();
        launcher.run(
            layers.max(fluid.count as usize),
            bin_column { fluid, obstacles, point, layers: layers as u32, bins },
        )?;
        let bins = launcher.queue.read(bins, 0, layers)?;
        let fill = |bin: &u32| f64::from(bin & !SOLID_BIN) / f64::from(BIN_UNITS);
        let fills = Vec::from_iter(bins.iter().map(fill).enumerate());
        let volume = |layers: &[(usize, f64)]| layers.iter().map(|(_, fill)| fill).sum::<f64>();
        let is_dry = |(_, fill): &(usize, f64)| *fill < WET_LAYER;
        let stretches = fills.split(|layer| is_dry(layer) && bins[layer.0] & SOLID_BIN == 0);
        let largest = stretches
            .filter(|it| !it.iter().all(is_dry))
            .max_by(|a, b| volume(a).total_cmp(&volume(b)));

        let Some(body) = largest.and_then(|it| it.rsplit(is_dry).find(|it| !it.is_empty())) else {
            let top = environment.scene.world.tank.size.y;
            return Ok(
                Walls::stationary(&environment.scene, spacing).bed(foot.x, foot.z, top, spacing)
            );
        };
        // Counting from just under the surface keeps the density error of the deeper water out of
        // the result.
        let (first, last) = (body[0].0, body[body.len() - 1].0);
        let from = (last + 1).saturating_sub(SURFACE_LAYERS);
        let top = &fills[from.max(first.saturating_sub(1))..(last + 2).min(layers)];
        let middle =
            top.iter().map(|&(layer, fill)| (layer as f64 + 0.5) * fill).sum::<f64>() / volume(top);
        Ok(spacing
            * if from > first { from as f64 + volume(top) } else { middle + volume(top) / 2.0 })
    }

    /// The foremost particle's leading face, leaving out as many as make one row across the tank.
    fn front(&self, step: Step, fluid: Readout, direction: Vec3) -> Result<f64> {
        let (launcher, spacing) = (step.launcher, step.environment.units.length);
        let size = step.environment.scene.world.tank.size / spacing;
        let reaches = direction.component_mul(&size);
        let (first, extent) = (reaches.inf(&Vec3::zeros()).sum(), reaches.abs().sum());
        let bins_per_spacing = FRONT_BINS as f64 / extent;
        let across = direction.cross(&Vec3::y()).try_normalize(1e-6).unwrap_or(Vec3::z());
        let (bins, ignored) = (&self.bins, across.abs().dot(&size).round() as u32);

        launcher.queue.clear(bins)?;
        let line = Float4::new(direction * bins_per_spacing, -first * bins_per_spacing);
        launcher.run(fluid.count as usize, bin_along { fluid, line, bins })?;
        launcher.run(1, find_front { bins, ignored, sums: &self.sums })?;
        let bins = self.read(step, 0)?.x;
        Ok((first + if bins > 0.0 { (bins - 0.5) / bins_per_spacing + 0.5 } else { 0.0 }) * spacing)
    }

    /// Clears the sums. The scale keeps a sum over all particles in range.
    fn begin<'a>(&'a self, step: Step, particles: &'a Particles) -> Result<(Readout<'a>, f32)> {
        step.launcher.queue.clear(&self.sums)?;
        Ok((particles.readout(step.world, &self.sums), 1.0 / particles.count.max(1) as f32))
    }

    fn sum(&self, step: Step, particles: &Particles, launch: impl Launch) -> Result<Vec3> {
        step.launcher.run(particles.count, launch)?;
        self.read(step, 0)
    }

    /// Reads three of the sums, starting at `first`.
    fn read(&self, step: Step, first: usize) -> Result<Vec3> {
        let sums = step.launcher.queue.read(&self.sums, first, 3)?;
        Ok(Vec3::from_iterator(sums.iter().map(|sum| sum.value())))
    }
}
