//! The particles on the device, now and when the last step began.
//!
//! Advection reads a solver's velocities and the solids, and writes the new positions. Outputs
//! interpolate between the two ends of the step.

use std::ops::Range;

use crate::sim::error::Result;

use super::fields::{EXTRA_COUNT, Fields, ParticleState};
use super::scratch::{Lent, Scratch, ScratchSize};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Launcher, arguments, kernels};
use crate::scene::{Material, ROOM_TEMPERATURE, Vec3};
use crate::sim::configuration::{Dimensions, Features};
use crate::sim::layout::{GONE, Moment, Sum, World};
use crate::sim::solids::Obstacles;
use crate::sim::units::Units;

kernels! {
    ADVECT in "particles/advect.cl";
    Advection advect {
        world: World, count: u32, obstacles: (Obstacles), materials: [Float4], position: [Float4],
        transport: [Float4], velocity: [Float4], new_position: [Float4], ledger: [Sum],
    }
}

arguments! {
    /// The kernels' `FLUID`: what a probe reads, and the sums that it adds to.
    Readout {
        world: World, count: u32, moment: Moment, old_position: [Float4], position: [Float4],
        old_velocity: [Float4], velocity: [Float4], sums: [Sum],
    }
    /// The kernels' `SNAPSHOT`: both ends of the last step, and the buffers for a moment between
    /// them.
    Interpolation {
        count: u32, moment: Moment, old_position: [Float4], new_position: [Float4], old_velocity: [Float4],
        velocity: [Float4], id: [u32], positions: [[f32; 4]], velocities: [[f32; 4]], quantities: [[f32; 4]],
    }
}

/// One particle: a cube of liquid whose side is the spacing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// The id stays the same for as long as the particle is in the tank.
    pub id: u32,
    /// In metres, in the tank's frame.
    pub position: [f32; 3],
    /// In m/s.
    pub velocity: [f32; 3],
    /// In kg/m³, during the last step.
    pub density: f32,
    /// In Pa above the atmosphere's, during the last step.
    pub pressure: f32,
    /// An index into the world's materials.
    pub material: usize,
    pub(crate) extra: [f32; EXTRA_COUNT],
}

impl Particle {
    /// Its further values, such as dye. [`Simulation::extra_columns`](crate::sim::Simulation::extra_columns)
    /// says which of them a scene has.
    pub fn extra(&self) -> &[f32] {
        &self.extra
    }
}

pub struct Particles {
    pub fields: Fields,
    /// The slots in use. Particles that left in the last step keep theirs until the next.
    pub count: usize,
    pub capacity: usize,
    pub scratch: Scratch,
    pub features: Features,
    step_start: Option<StepStart>,
}

/// The same particles in the same order, at the start of the last step.
struct StepStart {
    position: Lent<Float4>,
    velocity: Lent<Float4>,
    world: World,
    seconds_ago: f64,
}

/// A copy of the particles that stays on the device.
pub struct Backup {
    fields: Fields,
    count: usize,
    capacity: usize,
}

impl Particles {
    pub fn new(queue: &Queue, dimensions: Dimensions, extra: ScratchSize) -> Result<Self> {
        let Dimensions { particles: capacity, features, .. } = dimensions;
        let scratch = Scratch::new(queue, dimensions.slots(), with_sort_buffers(extra, features))?;
        Ok(Self {
            fields: Fields::lend(&scratch, features)?,
            count: 0,
            capacity,
            scratch,
            features,
            step_start: None,
        })
    }

    pub fn buffer_bytes(dimensions: Dimensions, extra: ScratchSize) -> Vec<u64> {
        with_sort_buffers(extra, dimensions.features).buffer_bytes(dimensions.slots())
    }

    pub fn free_slots(&self) -> Range<usize> {
        self.count..self.capacity
    }

    /// The length of the last step, or 0 if there has been none since the particles were loaded.
    pub fn span(&self) -> f64 {
        self.step_start.as_ref().map_or(0.0, |step_start| step_start.seconds_ago)
    }

    /// `blend` runs from 0, the start of the last step, to 1, its end.
    pub fn moment(&self, blend: f64) -> Moment {
        let blend = blend as f32;
        let Some(StepStart { world, .. }) = &self.step_start else {
            return Moment { blend, ..Moment::default() };
        };
        let lag = if self.features.scheme.is_leapfrog { 0.5 } else { 0.0 };
        Moment {
            blend,
            velocity_blend: 1.0 + (blend + lag - 1.0) * world.drift / world.dt,
            most_change: world.acceleration * world.dt,
            span: world.drift,
        }
    }

    /// The particles' positions at the last sort.
    pub fn sorted_position(&self) -> &Buffer<Float4> {
        self.step_start.as_ref().map_or(&self.fields.position, |step_start| &step_start.position)
    }

    pub fn sorted_velocity(&self) -> &Buffer<Float4> {
        self.step_start.as_ref().map_or(&self.fields.velocity, |step_start| &step_start.velocity)
    }

    /// Frees the memory of the last step's start.
    pub(super) fn forget_last_step(&mut self) {
        self.step_start = None;
    }

    /// Ends a step: moves the particles, and keeps them out of walls.
    pub fn advect(
        &mut self,
        launcher: &Launcher,
        (world, dt): (World, f64),
        (obstacles, ledger): (Obstacles, &Buffer<Sum>),
        materials: &Buffer<Float4>,
        velocity: Lent<Float4>,
        transport: Option<Lent<Float4>>,
    ) -> Result<()> {
        let has_transport = transport.is_some();
        let new_position = transport.map_or_else(|| self.scratch.lend("new positions"), Ok)?;
        let launch = advect {
            world,
            count: self.count as u32,
            obstacles,
            materials,
            position: &self.fields.position,
            transport: if has_transport { &new_position } else { &velocity },
            velocity: &velocity,
            new_position: &new_position,
            ledger,
        };
        launcher.run(self.count, launch)?;
        self.step_start = Some(StepStart {
            position: std::mem::replace(&mut self.fields.position, new_position),
            velocity: std::mem::replace(&mut self.fields.velocity, velocity),
            world,
            seconds_ago: dt,
        });
        Ok(launcher.queue.flush()?)
    }

    pub fn readout<'a>(&'a self, world: World, sums: &'a Buffer<Sum>) -> Readout<'a> {
        let Fields { position, velocity, .. } = &self.fields;
        Readout {
            world,
            count: self.count as u32,
            moment: self.moment(1.0),
            old_position: self.sorted_position(),
            position,
            old_velocity: self.sorted_velocity(),
            velocity,
            sums,
        }
    }

    pub fn interpolation<'a>(
        &'a self,
        blend: f64,
        into: [&'a Buffer<[f32; 4]>; 3],
    ) -> Interpolation<'a> {
        let [positions, velocities, quantities] = into;
        Interpolation {
            count: self.count as u32,
            moment: self.moment(blend),
            old_position: self.sorted_position(),
            new_position: &self.fields.position,
            old_velocity: self.sorted_velocity(),
            velocity: &self.fields.velocity,
            id: &self.fields.id,
            positions,
            velocities,
            quantities,
        }
    }

    /// Reads the particles back at a moment of the last step, sorted by id. `densities` are
    /// relative to the rest density.
    pub fn export(
        &self,
        queue: &Queue,
        blend: f64,
        densities: &[f32],
        materials: &[Material],
        units: Units,
    ) -> Result<Vec<Particle>> {
        let old_positions = queue.read(self.sorted_position(), 0, self.count)?;
        let old_velocities = queue.read(self.sorted_velocity(), 0, self.count)?;
        let (moment, in_metres) =
            (self.moment(blend), |vector: Vec3| (vector * units.length).cast().into());
        let exported = |(i, state): (usize, &ParticleState)| Particle {
            id: state.id,
            position: in_metres(old_positions[i].xyz().lerp(&state.position.xyz(), blend)),
            velocity: in_metres(moment.velocity(old_velocities[i].xyz(), state.velocity.xyz())),
            density: densities[i] * materials[state.material()].density as f32,
            pressure: state.velocity.w() * units.pressure() as f32,
            material: state.material(),
            extra: in_celsius(*state).extra_columns(),
        };
        let states = self.fields.read(queue, self.count)?;
        let present = states.iter().enumerate().filter(|(_, state)| state.position.w() != GONE);
        let mut particles = Vec::from_iter(present.map(exported));
        particles.sort_unstable_by_key(|particle| particle.id);
        Ok(particles)
    }

    /// Reads the particles' state back, sorted by id.
    pub fn save(&self, queue: &Queue) -> Result<Vec<ParticleState>> {
        let mut particles = self.fields.read(queue, self.count)?;
        particles.retain(|particle| particle.position.w() != GONE);
        particles.sort_unstable_by_key(|particle| particle.id);
        Ok(particles)
    }

    pub fn load(&mut self, queue: &Queue, particles: &[ParticleState]) -> Result<()> {
        (self.count, self.step_start) = (particles.len(), None);
        self.fields.write(queue, particles)
    }

    pub fn back_up(&self, queue: &Queue, reused: Option<Backup>) -> Result<Backup> {
        let fields = match reused.filter(|backup| backup.capacity == self.capacity) {
            Some(backup) => backup.fields,
            None => {
                let mut size = ScratchSize::default();
                Fields::add_buffers_to(&mut size, self.features);
                Fields::lend(&Scratch::new(queue, self.capacity, size)?, self.features)?
            }
        };
        self.fields.copy_to(queue, &fields, self.count)?;
        Ok(Backup { fields, count: self.count, capacity: self.capacity })
    }

    pub fn restore(&mut self, queue: &Queue, backup: &Backup) -> Result<()> {
        (self.count, self.step_start) = (backup.count, None);
        backup.fields.copy_to(queue, &self.fields, backup.count)
    }
}

fn in_celsius(mut state: ParticleState) -> ParticleState {
    state.heat.0[0] += ROOM_TEMPERATURE as f32;
    state
}

/// Adds the sort's buffers to `size`: two sets of fields, each particle's cell, and each cell's
/// members.
fn with_sort_buffers(mut size: ScratchSize, features: Features) -> ScratchSize {
    Fields::add_buffers_to(&mut size, features);
    Fields::add_buffers_to(&mut size, features);
    ScratchSize { words: size.words + 2, ..size }
}
