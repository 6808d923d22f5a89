//! Keeps the ledger through a step, and totals it over many.
//!
//! Reads the particles at both ends of a step, and the device's ledger. Writes `last_step` and
//! `total`.

use crate::sim::error::Result;

use super::layout::{ForceField, Layer, Substance, Sum, World};
use super::ledger::{Cause, Ledger, Party};
use super::particles::Particles;
use super::solids::Obstacles;
use super::solver::Step;
use super::sources::Source;
use crate::launch::{Float4, kernels};

kernels! {
    AUDIT in "particles/audit.cl";
    #[deferred]
    Outputs enter_births {
        first: u32, count: u32, party: i32, materials: [Float4], substances: [Substance], heat: [Float4],
        position: [Float4], velocity: [Float4], ledger: [Sum],
    }
    #[deferred]
    Outputs audit {
        world: World, count: u32, first_born: u32, obstacles: (Obstacles), materials: [Float4], substances: [Substance],
        heat: [Float4], force_fields: [ForceField], old_position: [Float4], old_velocity: [Float4], position: [Float4],
        velocity: [Float4], ledger: [Sum],
    }
}

#[derive(Default)]
pub struct Audit {
    /// Whether a ledger is wanted, even if no probe reads it.
    pub is_asked_for: bool,
    pub last_step: Ledger,
    pub total: Ledger,
}

impl Audit {
    /// Enters a new layer of particles in the ledger. Call it once a source has added the layer.
    pub fn enter_births(
        step: Step,
        particles: &Particles,
        source: Source,
        layer: Layer,
    ) -> Result<()> {
        let table = &step.environment.ledger;
        let party = match source {
            Source::Nozzle(index) => Party::Emitter(index),
            Source::Inlet(index) => Party::Inlet(index),
            Source::Side(side) => Party::Side(side),
            Source::Rain => Party::Rain,
        };
        let launch = enter_births {
            first: layer.first_slot,
            count: layer.count,
            party: table.index_of(party).expect("the ledger has a place for every source") as i32,
            materials: &step.environment.materials.table,
            substances: &step.environment.materials.substances,
            heat: &particles.fields.heat,
            position: &particles.fields.position,
            velocity: &particles.fields.velocity,
            ledger: &table.sums,
        };
        Ok(step.launcher.run(layer.count as usize, launch)?)
    }

    /// Completes the step's ledger, after the particles have moved. The particles from `first_born`
    /// on are new, and the others had this `compression`.
    pub fn close_step(
        &mut self,
        step: Step,
        particles: &Particles,
        first_born: usize,
        compression: f64,
    ) -> Result<()> {
        let Step { launcher, environment, world, kick, .. } = step;
        let (table, units) = (&environment.ledger, environment.units);
        let launch = audit {
            world,
            count: particles.count as u32,
            first_born: first_born as u32,
            obstacles: environment.solids.arguments(),
            materials: &environment.materials.table,
            substances: &environment.materials.substances,
            heat: &particles.fields.heat,
            force_fields: &environment.force_fields,
            old_position: particles.sorted_position(),
            old_velocity: particles.sorted_velocity(),
            position: &particles.fields.position,
            velocity: &particles.fields.velocity,
            ledger: &table.sums,
        };
        launcher.run(particles.count, launch)?;
        let (mut lines, change) = table.read(&launcher.queue, units)?;
        for (&(party, cause), line) in &mut lines {
            if let Party::Solid(index) = party {
                let impulse = [line.momentum, line.angular_momentum];
                line.energy = environment.solids.work(index, impulse, cause == Cause::Collision);
            }
        }
        let before = first_born as f64 * units.length.powi(3);
        self.last_step =
            Ledger::of_step(kick, lines, change, [before + change.volume, -compression * before]);
        self.total.extend(&self.last_step);
        Ok(())
    }
}
