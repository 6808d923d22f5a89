//! The grid's passes in one step, in order.
//!
//! Reads the sorted particles. Writes the samples that they interpolate, and the impulses on the
//! bodies. No result depends on what the grid keeps between steps, so it can be reallocated
//! whenever it must grow.

use crate::sim::error::Result;

use super::air::{Tracker, WetGrid};
use super::boundary::{CutCells, Pushed};
use super::layout::Flow;
use super::particles::{LevelSet, Samples};
use super::pressure::{Outcome, Pressure, Problem, Push};
use super::surface::Surface;
use super::tiles::{Allocator, Capacity, Pass};
use super::viscosity::Viscosity;
use super::vorticity::Vorticity;
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::sim::configuration::Features;
use crate::sim::ledger::Cause;

/// Everything that determines the sizes of the grid's buffers.
#[derive(Clone, Copy, PartialEq)]
pub struct GridSpec {
    pub features: Features,
    pub capacity: Capacity,
    pub solids: usize,
    pub inflows: bool,
    pub former_cuts: bool,
    pub tension: bool,
    pub viscosity: bool,
    pub vorticity: bool,
}

pub struct Grid {
    pub spec: GridSpec,
    bytes: u64,
    cut_cells: CutCells,
    surface: Surface,
    pressure: Pressure,
    viscosity: Option<Viscosity>,
    vorticity: Option<Vorticity>,
}

impl Grid {
    pub fn new(queue: &Queue, spec: GridSpec) -> Result<Self> {
        let allocator = &mut Allocator::new(queue, spec.capacity);
        Ok(Self {
            cut_cells: CutCells::new(allocator, spec.solids, spec.inflows, spec.former_cuts)?,
            surface: Surface::new(allocator, spec.features.mixture, spec.tension)?,
            pressure: Pressure::new(allocator, spec.solids)?,
            viscosity: spec.viscosity.then(|| Viscosity::new(allocator)).transpose()?,
            vorticity: spec.vorticity.then(|| Vorticity::new(allocator)).transpose()?,
            spec,
            bytes: allocator.bytes,
        })
    }

    pub fn device_bytes(&self) -> u64 {
        self.bytes + self.cut_cells.growing_bytes()
    }

    fn samples(&self) -> &Buffer<Float4> {
        &self.pressure.samples
    }

    pub fn samples_of<'a>(&'a self, pass: &Pass<'a>) -> Samples<'a> {
        Samples { finest: pass.finest, slots: pass.slots, samples: self.samples() }
    }

    pub fn level_set<'a>(&'a self, pass: &Pass<'a>, flow: Flow) -> LevelSet<'a> {
        LevelSet {
            finest: pass.finest,
            slots: pass.slots,
            level_set: self.surface.arguments(flow).level_set,
        }
    }

    pub fn cut(&mut self, pass: &Pass) -> Result<()> {
        self.cut_cells.cut(pass)
    }

    /// Transfers the particles' positions and velocities to the grid, and finds the surface and the
    /// air pockets. The cells must be cut first.
    pub fn transfer<'a>(
        &'a self,
        pass: Pass<'a>,
        flow: Flow,
        particles: [&Buffer<Float4>; 2],
        air: &'a mut Tracker,
    ) -> Result<Problem<'a>> {
        let (boundary, surface) = (self.cut_cells.arguments(pass.step), &self.surface);
        let (liquid, pressures) = (surface.arguments(flow), &self.pressure.pressures);
        let transferred = &surface.transferred;
        surface.find(&pass, boundary, flow, particles, (pressures, self.samples()))?;
        let air = air.begin_step(&WetGrid { pass, boundary, liquid, transferred, pressures })?;
        surface.finish(&pass, boundary, flow, air, pressures)?;
        Ok(Problem { pass, boundary, liquid, air, surface, driven: transferred })
    }

    /// Measures the compression and makes the samples, without applying any force.
    pub fn measure(&self, problem: &Problem) -> Result<Outcome> {
        let outcome = self.pressure.solve(problem, None)?;
        self.pressure.make_samples(problem).map(|()| outcome)
    }

    /// Applies the grid's forces, pushes the bodies, and makes the samples. A nozzle runs only if
    /// its particles fit the `free_slots`.
    pub fn solve<'a>(
        &'a self,
        mut problem: Problem<'a>,
        tolerance: f64,
        free_slots: usize,
    ) -> Result<Outcome> {
        self.cut_cells.add_inflows(
            &problem.pass,
            problem.liquid.level_set,
            problem.driven,
            free_slots,
        )?;
        let has_bodies = self.spec.features.bodies;
        let bodies = Pushed::bodies(problem.boundary.impulses);
        if let Some(vorticity) = &self.vorticity {
            vorticity.restore(&problem)?;
            problem.driven = &vorticity.driven;
        }
        if has_bodies {
            self.pressure.push(&problem, Push::Weight, bodies)?;
        }
        let mut outcome = self.pressure.solve(&problem, Some(tolerance))?;
        // The pressure is solved before viscosity, which must not see the fall that the pressure
        // cancels. It is solved again afterwards, since viscosity leaves some divergence.
        if let Some(viscosity) = self.viscosity_of(&problem) {
            self.pressure.make_samples(&problem)?;
            viscosity.solve(&problem, self.samples(), free_slots)?;
            if has_bodies {
                viscosity.drag(&problem, bodies)?;
            }
            if let Some(ledger) = Pushed::ledger(problem.pass.step, Cause::Viscosity) {
                viscosity.drag(&problem, ledger)?;
            }
            problem.driven = &viscosity.driven;
            let second = self.pressure.solve(&problem, Some(tolerance))?;
            outcome = Outcome { iterations: outcome.iterations + second.iterations, ..second };
        }
        if has_bodies {
            self.pressure.push(&problem, Push::Pressure, bodies)?;
        }
        self.pressure.make_samples(&problem)?;
        if let Some(ledger) = Pushed::ledger(problem.pass.step, Cause::Pressure) {
            self.pressure.push(&problem, Push::Both, ledger)?;
            self.pressure.push_tank(&problem)?;
        }
        if has_bodies || problem.pass.step.environment.ledger.is_kept {
            self.pressure.push_at_walls(&problem)?;
        }
        Ok(outcome)
    }

    fn viscosity_of(&self, problem: &Problem) -> Option<&Viscosity> {
        self.viscosity.as_ref().filter(|_| problem.liquid.flow.is_thick != 0)
    }
}
