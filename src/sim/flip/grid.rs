//! The grid's share of a step, in order. No result depends on what it keeps from the last one, so
//! it can be made anew whenever it needs more room.

use crate::sim::error::Result;

use super::air::{Tracker, Wetted};
use super::boundary::{CutCells, Pushed};
use super::layout::Flow;
use super::particles::Samples;
use super::pressure::{Outcome, Pressure, Problem, Push};
use super::surface::Surface;
use super::tiles::{Allocator, Pass, Room};
use super::viscosity::Viscosity;
use super::vorticity::Vorticity;
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::sim::configuration::Features;
use crate::sim::ledger::Cause;

/// What decides the grid's buffers.
#[derive(Clone, Copy, PartialEq)]
pub struct Needs {
    pub features: Features,
    pub room: Room,
    pub solids: usize,
    pub inflows: bool,
    pub former_cuts: bool,
    pub tension: bool,
    pub viscosity: bool,
    pub vorticity: bool,
}

pub struct Grid {
    pub needs: Needs,
    bytes: u64,
    cut_cells: CutCells,
    surface: Surface,
    pressure: Pressure,
    viscosity: Option<Viscosity>,
    vorticity: Option<Vorticity>,
}

impl Grid {
    pub fn new(queue: &Queue, needs: Needs) -> Result<Self> {
        let allocator = &mut Allocator::new(queue, needs.room);
        Ok(Self {
            cut_cells: CutCells::new(allocator, needs.solids, needs.inflows, needs.former_cuts)?,
            surface: Surface::new(allocator, needs.features.mixture, needs.tension)?,
            pressure: Pressure::new(allocator, needs.solids)?,
            viscosity: needs.viscosity.then(|| Viscosity::new(allocator)).transpose()?,
            vorticity: needs.vorticity.then(|| Vorticity::new(allocator)).transpose()?,
            needs,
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

    pub fn cut(&mut self, pass: &Pass) -> Result<()> {
        self.cut_cells.cut(pass)
    }

    /// Takes the particles' positions and velocities, once the cells are cut.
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
        let air = air.open(&Wetted { pass, boundary, liquid, transferred, pressures })?;
        surface.finish(&pass, boundary, flow, air)?;
        Ok(Problem { pass, boundary, liquid, air, surface, driven: transferred })
    }

    /// Makes samples of what was transferred, and moves nothing.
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
        self.cut_cells.add_inflows(&problem.pass, problem.liquid.level_set, free_slots)?;
        let has_bodies = self.needs.features.bodies;
        let bodies = Pushed::bodies(problem.boundary.impulses);
        if let Some(vorticity) = &self.vorticity {
            vorticity.restore(&problem)?;
            problem.driven = &vorticity.driven;
        }
        if has_bodies {
            self.pressure.push(&problem, Push::Weight, bodies)?;
        }
        let mut outcome = self.pressure.solve(&problem, Some(tolerance))?;
        // Viscosity must not see the fall that the pressure holds up, and it leaves some divergence.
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
            self.pressure.push_at_walls(&problem)?;
        }
        Ok(outcome)
    }

    fn viscosity_of(&self, problem: &Problem) -> Option<&Viscosity> {
        self.viscosity.as_ref().filter(|_| problem.liquid.flow.is_thick != 0)
    }
}
