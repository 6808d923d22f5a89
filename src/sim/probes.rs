//! Measurements that are taken on the device, so that only their results cross to the host.

use anyhow::Result;

use super::layout::{FRONT_BINS, Sum};
use super::particles::{Particles, Readout};
use super::solids::Obstacles;
use super::solver::{Solver, Step};
use crate::compute::{Buffer, Context};
use crate::launch::{Float4, Launch, kernels};
use crate::scene::{Measure, Vec3};

kernels! {
    PROBES in "probes/probes.cl";
    Outputs sum_energy { fluid: (Readout), materials: [Float4], scale: f32 }
    Outputs sum_column { fluid: (Readout), obstacles: (Obstacles), point: Float4 }
    Outputs sum_pressure { fluid: (Readout), materials: [Float4], point: Float4 }
    Outputs bin_along { fluid: (Readout), line: Float4, bins: [u32] }
    Outputs find_front { bins: [u32], ignored: u32, sums: [Sum] }
}

/// Of the fluid, in joules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Energy {
    pub kinetic: f64,
    /// In gravity, from the tank's origin.
    pub potential: f64,
}

/// What a probe measured, in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Scalar(f64),
    Vector(Vec3),
}

/// With less of the weight than this around it, a pressure gauge is partly in the air.
const WETTED_WEIGHT: f64 = 0.15;

pub struct Probes {
    sums: Buffer<Sum>,
    front_bins: Buffer<u32>,
}

impl Probes {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self { sums: Buffer::new(context, 3)?, front_bins: Buffer::new(context, FRONT_BINS)? })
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
                let point = (position / units.length).into();
                let sums = self.sum(step, particles, sum_pressure { fluid, materials, point })?;
                // Just above the surface the hydrostatic line is below zero, and that is no suction.
                let pressure = sums.y.max(sums.z.min(0.0)) / sums.x.max(WETTED_WEIGHT);
                Reading::Scalar(pressure * units.pressure())
            }
            Measure::Force { solid } => {
                if let Some(&Some([force, _])) = environment.solids.loads.get(solid) {
                    return Ok(Reading::Vector(force));
                }
                if solid < environment.scene.solids.len() {
                    solver.sum_force(step, fluid, solid as u32, scale)?;
                }
                Reading::Vector(self.read(step)? * units.force() / f64::from(scale))
            }
            Measure::Front { direction } => Reading::Scalar(self.front(step, fluid, direction)?),
        })
    }

    /// The foremost particle's leading face, leaving out as many as make one row across the tank.
    fn front(&self, step: Step, fluid: Readout, direction: Vec3) -> Result<f64> {
        let (launcher, spacing) = (step.launcher, step.environment.units.length);
        let size = step.environment.scene.tank.size / spacing;
        let reaches = direction.component_mul(&size);
        let (first, extent) = (reaches.inf(&Vec3::zeros()).sum(), reaches.abs().sum());
        let bins_per_spacing = FRONT_BINS as f64 / extent;
        let across = direction.cross(&Vec3::y()).try_normalize(1e-6).unwrap_or(Vec3::z());
        let (bins, ignored) = (&self.front_bins, across.abs().dot(&size).round() as u32);

        launcher.queue.clear(bins)?;
        let line = Float4::new(direction * bins_per_spacing, -first * bins_per_spacing);
        launcher.run(fluid.count as usize, bin_along { fluid, line, bins })?;
        launcher.run(1, find_front { bins, ignored, sums: &self.sums })?;
        let bins = self.read(step)?.x;
        Ok((first + if bins > 0.0 { (bins - 0.5) / bins_per_spacing + 0.5 } else { 0.0 }) * spacing)
    }

    /// Clears the sums. The scale keeps a sum over all particles in range.
    fn begin<'a>(&'a self, step: Step, particles: &'a Particles) -> Result<(Readout<'a>, f32)> {
        step.launcher.queue.clear(&self.sums)?;
        Ok((particles.readout(step.world, &self.sums), 1.0 / particles.count.max(1) as f32))
    }

    fn sum(&self, step: Step, particles: &Particles, launch: impl Launch) -> Result<Vec3> {
        step.launcher.run(particles.count, launch)?;
        self.read(step)
    }

    fn read(&self, step: Step) -> Result<Vec3> {
        let sums = step.launcher.queue.read(&self.sums, 0, 3)?;
        Ok(Vec3::from_iterator(sums.iter().map(|sum| sum.value())))
    }
}
