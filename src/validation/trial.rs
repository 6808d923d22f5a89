//! One run of one case: the solver and the resolution that it is given, and stepping it.

use std::fmt;

use anyhow::{Result, bail};

use super::cases::{Case, Outcome};
use super::figure::millimetres;
use super::laboratory::Laboratory;
use super::series::Series;
use crate::compute::Context;
use crate::scene::{Measure, Models, SceneFile, Setting};
use crate::sim::{Code, Particle, Reading, Simulation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Solver {
    Dfsph,
    Wcsph,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Resolution {
    /// Up to 10,000 particles
    Coarse,
    /// Up to 80,000
    Medium,
    /// Up to 700,000
    Fine,
}

pub struct Trial<'a> {
    pub context: &'a Context,
    pub case: &'a Case,
    pub solver: Solver,
    pub resolution: Resolution,
    /// The user's own, for every case alike.
    pub settings: &'a [Setting],
    pub laboratory: &'a Laboratory,
    /// Is told the length of each step, as a share of the whole case.
    pub on_step: &'a mut dyn FnMut(f64),
}

impl Trial<'_> {
    pub fn run(&mut self) -> Result<Outcome> {
        (self.case.run)(self)
    }

    pub fn spacing(&self) -> f64 {
        self.case.spacings[self.resolution as usize]
    }

    pub fn title(&self) -> String {
        format!("{}, {}, {}", self.case.name, self.solver, millimetres(self.spacing()))
    }

    /// `contents` is a scene file without its spacing and its solver.
    pub(super) fn start(&self, contents: &str) -> Result<Simulation> {
        let (spacing, method) = (self.spacing(), self.solver.to_string().to_lowercase());
        let text = format!(
            "version = 1\nspacing = {spacing}\n{contents}\n[solver]\nmethod = '{method}'\n"
        );
        let file =
            SceneFile::from_text(self.case.name, &text, &mut Models::default(), self.settings)?;
        Simulation::new(self.context, &file.scene, &Code::default())
    }

    pub(super) fn step_to(&mut self, simulation: &mut Simulation, time: f64) -> Result<()> {
        while simulation.time() < time {
            simulation.step()?;
            (self.on_step)(simulation.stats().time_step / self.case.seconds);
        }
        Ok(())
    }

    pub(super) fn particles_at(
        &mut self,
        simulation: &mut Simulation,
        time: f64,
    ) -> Result<Vec<Particle>> {
        self.step_to(simulation, time)?;
        simulation.particles(time)
    }

    /// Reads gauges now, and after the first step past each `interval`, until `end`.
    pub(super) fn record<const N: usize>(
        &mut self,
        simulation: &mut Simulation,
        gauges: [Measure; N],
        interval: f64,
        end: f64,
    ) -> Result<[Series; N]> {
        let mut records = [const { Series::new() }; N];
        loop {
            let time = simulation.time();
            for (record, gauge) in records.iter_mut().zip(&gauges) {
                let Reading::Scalar(value) = simulation.measure(gauge)? else {
                    bail!("{gauge:?} reads more than one number")
                };
                record.push([time, value]);
            }
            if time >= end {
                return Ok(records);
            }
            self.step_to(simulation, time + interval)?;
        }
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Dfsph => "DFSPH",
            Self::Wcsph => "WCSPH",
        })
    }
}
