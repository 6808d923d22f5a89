//! One case with one solver at one spacing. The cases reach the simulation only through this file.

use anyhow::Result;

use super::laboratory::Laboratory;
use super::series::Series;
use crate::compute::Context;
use crate::scene::{Measure, Scene, Solver, Vec3};
use crate::sim::{self, Ledger, Simulation};

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub context: &'a Context,
    /// The method and the user's settings, which are the same for every case.
    pub solver: &'a Solver,
    /// In metres.
    pub spacing: f64,
    pub laboratory: &'a Laboratory,
    /// It is called after each step, with the length of that step in seconds.
    pub on_step: &'a dyn Fn(f64),
}

/// A case's scene, running. A step can be as long as a frame or more, and is never cut short.
pub struct Run<'a> {
    trial: &'a Trial<'a>,
    simulation: Simulation,
    last_step: f64,
}

#[derive(Default)]
pub struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    pub pressure: f64,
    pub material: usize,
    /// These are NaN in a scene with no heat.
    pub temperature: f64,
    pub salinity: f64,
    pub solid: f64,
}

impl Trial<'_> {
    /// Starts a scene with this trial's solver and spacing.
    pub(super) fn start(&self, mut scene: Scene) -> Result<Run<'_>> {
        scene.solver = Solver { spacing: Some(self.spacing), ..self.solver.clone() };
        tracing::debug!("the scene is:\n{}", scene.to_toml()?);
        for warning in scene.warnings() {
            tracing::warn!("the case: {warning}");
        }
        let simulation = Simulation::new(self.context, &scene)?;
        Ok(Run { trial: self, simulation, last_step: 0.0 })
    }

    pub(super) fn is_sph(&self) -> bool {
        self.solver.method.is_sph()
    }
}

impl Run<'_> {
    /// The time at the end of the last step.
    pub fn time(&self) -> f64 {
        self.simulation.time()
    }

    pub fn last_step(&self) -> f64 {
        self.last_step
    }

    pub fn scene(&self) -> &Scene {
        self.simulation.scene()
    }

    pub fn count(&self) -> usize {
        self.simulation.count()
    }

    /// Keeps the ledger from now on, which measuring a force needs.
    pub fn keep_ledger(&mut self) {
        self.simulation.keep_ledger(true);
    }

    pub fn step(&mut self) -> Result<()> {
        let before = self.time();
        self.simulation.step()?;
        self.last_step = self.time() - before;
        (self.trial.on_step)(self.last_step);
        Ok(())
    }

    /// Steps until this time is reached. The last step can end after it.
    pub fn step_to(&mut self, time: f64) -> Result<()> {
        while self.time() < time {
            self.step()?;
        }
        Ok(())
    }

    /// Steps to this time, and returns the ledger of the steps since the last call.
    pub fn ledger_until(&mut self, time: f64) -> Result<Ledger> {
        self.step_to(time)?;
        Ok(self.simulation.take_ledger().unwrap_or_default())
    }

    pub fn velocity_of(&self, solid: usize) -> Result<Vec3> {
        Ok(Vec3::from_row_slice(
            &self.simulation.measure(&Measure::Motion { solid })?.values()[3..6],
        ))
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) -> Result<()> {
        Ok(self.simulation.edit(change)?)
    }

    pub fn particles_at(&mut self, time: f64) -> Result<Vec<Particle>> {
        self.step_to(time)?;
        let columns = self.simulation.extra_columns();
        let extra = |particle: &sim::Particle, name: &str| {
            let column = columns.iter().find(|(_, own)| *own == name);
            column.map_or(f64::NAN, |(index, _)| particle.extra()[*index].into())
        };
        let particles = self.simulation.particles_at(time)?.into_iter().map(|particle| Particle {
            position: particle.position.map(f64::from).into(),
            velocity: particle.velocity.map(f64::from).into(),
            pressure: particle.pressure.into(),
            material: particle.material,
            temperature: extra(&particle, "temperature"),
            salinity: extra(&particle, "salinity"),
            solid: extra(&particle, "solid"),
        });
        Ok(particles.collect())
    }

    /// The position of the scene's first solid.
    pub fn solid_position_at(&mut self, time: f64) -> Result<Vec3> {
        self.step_to(time)?;
        Ok(self.simulation.poses_at(time)[0].translation.vector)
    }

    /// The first solid's rotation about z, in degrees.
    pub fn roll_at(&mut self, time: f64) -> Result<f64> {
        self.step_to(time)?;
        Ok(self.simulation.poses_at(time)[0].rotation.scaled_axis().z.to_degrees())
    }

    /// Reads a gauge at the end of the last step. A vector gives its x component.
    pub fn read(&mut self, gauge: &Measure) -> Result<f64> {
        Ok(self.simulation.measure(gauge)?.values()[0])
    }

    /// Reads gauges now, and after the first step past each `interval`, until `end`. With an
    /// interval of 0 that is after every step.
    pub fn record<const N: usize>(
        &mut self,
        gauges: [Measure; N],
        interval: f64,
        end: f64,
    ) -> Result<[Series; N]> {
        let mut records = [const { Series::new() }; N];
        loop {
            let time = self.time();
            for (record, gauge) in records.iter_mut().zip(&gauges) {
                record.push([time, self.read(gauge)?]);
            }
            if time >= end {
                return Ok(records);
            }
            self.step()?;
            self.step_to(time + interval)?;
        }
    }
}
