//! Measurements that are taken on the device, so that only their results cross to the host.

use anyhow::Result;

use super::layout::{FRONT_BINS, Float4};
use super::simulation::Simulation;
use crate::compute::{Argument, Kernel, Value};
use crate::scene::{Measure, Vec3};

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

impl Simulation {
    pub fn energy(&mut self) -> Result<Energy> {
        let scale = 1.0 / self.count.max(1) as f32;
        let sums = self.sum(&self.kernels.sum_energy, &[&self.setup.materials, &scale])?;
        let joules = sums * self.setup.units.energy() / f64::from(scale);
        Ok(Energy { kinetic: joules.x, potential: joules.y })
    }

    /// One reading for each of the scene's probes, at the end of the last step.
    pub fn probes(&mut self) -> Result<Vec<Reading>> {
        self.scene().probes.iter().map(|probe| self.measure(&probe.measure)).collect()
    }

    pub fn measure(&self, measure: &Measure) -> Result<Reading> {
        let (k, units, materials) = (&self.kernels, self.setup.units, &self.setup.materials);
        let point = |point: Vec3| Value(Float4::from(point / units.length));
        Ok(match *measure {
            Measure::Height { x, z } => Reading::Scalar(
                self.sum(&k.sum_column, &[&point(Vec3::new(x, 0.0, z))])?.x * units.length,
            ),
            Measure::Pressure { position } => {
                let sums = self.sum(&k.sum_pressure, &[materials, &point(position)])?;
                Reading::Scalar((sums.y / sums.x.max(WETTED_WEIGHT)).max(0.0) * units.pressure())
            }
            Measure::Force { solid } if solid < self.scene().solids.len() => {
                let (solid, scale) = (solid as u32, 1.0 / self.count.max(1) as f32);
                let arguments = [&[materials as _][..], &self.walls(), &[&solid, &scale]].concat();
                Reading::Vector(
                    self.sum(&k.sum_force, &arguments)? * units.force() / f64::from(scale),
                )
            }
            Measure::Force { .. } => Reading::Vector(Vec3::zeros()),
            Measure::Front { direction } => Reading::Scalar(self.front(direction)?),
        })
    }

    /// The foremost particle's leading face, leaving out as many as make one row across the tank.
    fn front(&self, direction: Vec3) -> Result<f64> {
        let (b, size) = (&self.buffers, self.scene().tank.size / self.spacing());
        let reaches = direction.component_mul(&size);
        let (first, extent) = (reaches.inf(&Vec3::zeros()).sum(), reaches.abs().sum());
        let bins_per_spacing = FRONT_BINS as f64 / extent;
        let across = direction.cross(&Vec3::y()).try_normalize(1e-6).unwrap_or(Vec3::z());
        let row = across.abs().dot(&size).round() as u32;

        self.queue.clear(&b.front_bins)?;
        let line = Value(Float4::new(direction * bins_per_spacing, -first * bins_per_spacing));
        self.launch_probe(&self.kernels.bin_along, &[&line, &b.front_bins])?;
        self.queue.run_groups(
            &self.kernels.find_front,
            1,
            1,
            &[&b.front_bins, &row, &b.probe_sums],
        )?;
        let bins = self.queue.read(&b.probe_sums, 0, 1)?[0].value();
        Ok((first + if bins > 0.0 { (bins - 0.5) / bins_per_spacing + 0.5 } else { 0.0 })
            * self.spacing())
    }

    fn sum(&self, kernel: &Kernel, rest: &[&dyn Argument]) -> Result<Vec3> {
        self.launch_probe(kernel, rest)?;
        Ok(Vec3::from_iterator(
            self.queue.read(&self.buffers.probe_sums, 0, 3)?.iter().map(|sum| sum.value()),
        ))
    }

    /// Runs a kernel whose parameters begin with `FLUID`.
    fn launch_probe(&self, kernel: &Kernel, rest: &[&dyn Argument]) -> Result<()> {
        let (b, world, count) = (&self.buffers, Value(self.world(self.span)), self.count as u32);
        self.queue.clear(&b.probe_sums)?;
        let fluid: [&dyn Argument; 5] = [&world, &count, &b.position, &b.velocity, &b.probe_sums];
        self.each_particle(kernel, &[&fluid, rest].concat())
    }
}
