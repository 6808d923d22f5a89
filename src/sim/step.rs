//! One step: the order of the kernels.

use anyhow::Result;

use super::buffers::CELLS_PER_ITEM;
use super::layout::{Status, World};
use super::simulation::Simulation;
use super::tank::advance_phase;
use super::units::seconds;
use crate::compute::{Argument, Kernel, Value};

/// Several times the speed of sound in water, in m/s. No liquid is meant to get there.
const RUNAWAY_SPEED: f64 = 1e4;
/// Full vorticity confinement, against the rate at which the fluid falls one spacing.
const CONFINEMENT: f64 = 2.0;

/// The solver blew up. Its state is of no use until it is rewound.
#[derive(Debug, thiserror::Error)]
#[error("the simulation became unstable at {time:.3} s: {cause}")]
pub struct Unstable {
    pub time: f64,
    /// The likely one, with what to change.
    pub cause: String,
}

impl Simulation {
    /// Advances by one whole step. A blow-up gives an [`Unstable`].
    pub fn step(&mut self) -> Result<()> {
        let ticks = self.next_step_ticks();
        let dt = seconds(ticks);
        let world = self.world(dt);

        self.survey(&world)?;
        self.apply_forces(&world, dt)?;
        let status = if self.setup.features.wcsph {
            self.read_status()?
        } else {
            self.solve_pressure(&world, dt)?
        };
        self.check_stable(&status)?;
        self.count = status.count as usize;
        self.emit(&world, dt)?;
        self.move_solids(dt)?;
        self.advect(&world)?;

        let adaptation = self.adaptation(dt);
        let load_pace =
            f64::from(f32::from_bits(status.pressure_bits) / world.lightest_mass).sqrt();
        let (progress, tank) = (&mut self.progress, &self.setup.scene.tank);
        progress.ticks += ticks;
        progress.last_step = ticks;
        progress.load_pace += adaptation * (load_pace - progress.load_pace);
        progress.pace = f32::from_bits(status.pace_bits);
        progress.shake_phase = advance_phase(tank.shake, progress.shake_phase, dt);
        progress.rock_phase = advance_phase(tank.rock, progress.rock_phase, dt);
        self.span = dt;
        self.stats.record(dt, &status);
        Ok(())
    }

    /// Sorts the particles into the `old_` buffers, finds their neighbours and measures density.
    pub(super) fn survey(&mut self, world: &World) -> Result<()> {
        let (b, k, value, count) = (&self.buffers, &self.kernels, Value(*world), self.count as u32);
        let (runs, group) = (b.room.padded_cells() / CELLS_PER_ITEM, b.room.tuning.group);
        self.each_particle(&k.count_cells, &[&value, &count, &b.position, &b.cell_count])?;
        self.queue.run_groups(&k.sum_tiles, runs, group, &[&b.cell_count, &b.tile_total])?;
        self.queue.run_groups(
            &k.find_cell_starts,
            runs,
            group,
            &[&b.cell_count, &b.tile_total, &b.cell_start],
        )?;
        self.each_particle(
            &k.list_members,
            &[&value, &count, &b.position, &b.id, &b.cell_start, &b.cell_count, &b.members],
        )?;
        let planes = &b.scratch;
        let unsorted: [&dyn Argument; 7] =
            [&value, &count, &b.cell_start, &b.members, &b.position, &b.velocity, &b.id];
        let sorted: [&dyn Argument; 5] =
            [&b.old_position, &b.old_velocity, &b.spare_id, planes, &b.status];
        self.each_particle(&k.reorder, &[&unsorted[..], &sorted].concat())?;
        self.each_particle(
            &k.find_neighbours,
            &[
                &value,
                &b.status,
                &b.old_position,
                planes,
                &b.cell_start,
                &b.neighbour_count,
                &b.neighbour_list,
            ],
        )?;
        let (push, noise) = (&b.position, &b.scratch);
        self.wall_pass(
            &k.measure_density,
            world,
            &[&self.setup.force_fields, &b.old_velocity, &b.velocity, push, noise, &b.crowding],
        )?;
        std::mem::swap(&mut self.buffers.id, &mut self.buffers.spare_id);
        Ok(())
    }

    /// Everything but the density solve.
    fn apply_forces(&mut self, world: &World, dt: f64) -> Result<()> {
        let (b, k) = (&self.buffers, &self.kernels);
        self.wall_pass(&k.apply_first_pressure, world, &[&b.position, &b.scratch, &b.velocity])?;
        if self.setup.most(|material| material.surface_tension) > 0.0 {
            self.wall_pass(&k.find_surface, world, &[&b.scratch])?;
            self.pass(&k.apply_tension, world, &[&b.scratch, &b.velocity])?;
        }
        let vorticity = self.setup.scene.solver.vorticity;
        if vorticity > 0.0 {
            let speed = (vorticity * CONFINEMENT * self.strongest_acceleration().sqrt()) as f32;
            self.pass(&k.measure_curl, world, &[&b.old_velocity, &b.scratch])?;
            self.pass(&k.confine_vorticity, world, &[&speed, &b.scratch, &b.velocity])?;
        }
        if world.is_thin == 0 {
            self.solve_viscosity(world, dt)?;
        }
        self.steer_in_pipes(dt)
    }

    fn advect(&self, world: &World) -> Result<()> {
        let (b, world, count) = (&self.buffers, Value(*world), self.count as u32);
        let arguments = [
            &[&world as _, &count as _][..],
            &self.walls(),
            &[&self.setup.materials, &b.old_position, &b.velocity, &b.position],
        ];
        self.each_particle(&self.kernels.advect, &arguments.concat())?;
        Ok(self.queue.flush()?)
    }

    /// The one wait of an ordinary step.
    pub(super) fn read_status(&self) -> Result<Status> {
        let b = &self.buffers;
        self.each_particle(
            &self.kernels.measure_pace,
            &[&b.status, &b.neighbour_count, &b.velocity],
        )?;
        Ok(self.queue.read(&b.status, 0, 1)?[0])
    }

    fn check_stable(&self, status: &Status) -> Result<(), Unstable> {
        let speed = f64::from(f32::from_bits(status.pace_bits)) * self.spacing();
        if speed < RUNAWAY_SPEED {
            return Ok(());
        }
        let solver = &self.setup.scene.solver;
        let cause = if self.has_user_force {
            "the force file returned NaN, or an acceleration that is far too large"
        } else if solver.time_step.is_some() {
            "solver.time_step is too long for this flow; shorten it, or leave it out"
        } else if !self.setup.scene.solids.is_empty() {
            "a solid crushed fluid that had nowhere to go, or moves too fast"
        } else {
            "the forces are too strong for this spacing, or the tank is too small for its fluid"
        };
        Err(Unstable { time: self.time(), cause: cause.into() })
    }

    /// Runs even with no particles, as the first work item of `reorder` resets the status.
    pub(super) fn each_particle(&self, kernel: &Kernel, arguments: &[&dyn Argument]) -> Result<()> {
        Ok(self.queue.run_groups(
            kernel,
            self.count.max(1),
            self.buffers.room.tuning.group,
            arguments,
        )?)
    }

    /// Runs a kernel whose parameters begin with `NEIGHBOURHOOD`.
    pub(super) fn pass(
        &self,
        kernel: &Kernel,
        world: &World,
        rest: &[&dyn Argument],
    ) -> Result<()> {
        let (b, world) = (&self.buffers, Value(*world));
        let neighbourhood: [&dyn Argument; 7] = [
            &world,
            &b.status,
            &self.setup.materials,
            &b.old_position,
            &b.cell_start,
            &b.neighbour_count,
            &b.neighbour_list,
        ];
        self.each_particle(kernel, &[&neighbourhood, rest].concat())
    }

    /// Runs a kernel whose parameters begin with `NEIGHBOURHOOD, WALLS`.
    pub(super) fn wall_pass(
        &self,
        kernel: &Kernel,
        world: &World,
        rest: &[&dyn Argument],
    ) -> Result<()> {
        self.pass(kernel, world, &[&self.walls(), rest].concat())
    }

    /// The arguments for `WALLS`.
    pub(super) fn walls(&self) -> [&dyn Argument; 5] {
        let (b, solids) = (&self.buffers, &self.setup.solids);
        [&solids.table, &solids.fields, &b.stored_wall, &b.stored_body, &b.impulses]
    }
}
