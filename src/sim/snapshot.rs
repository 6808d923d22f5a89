//! The state at any moment of the last step, on the device, for drawing.
//!
//! Reads the particles, the solver and the solids, and writes buffers that the snapshot owns.

use crate::sim::error::Result;
use nalgebra::Isometry3;

use super::particles::{Element, Lent, Particles};
use super::solver::{Solver, Step};
use crate::compute::{Buffer, Context, Queue};
use crate::launch::Float4;
use crate::scene::Vec3;

/// What is needed to draw a moment, in the tank's frame. Particles are in the order of their cells.
pub struct Snapshot {
    pub time: f64,
    pub count: usize,
    pub spacing: f32,
    /// Position, and the material's index.
    pub positions: Buffer<[f32; 4]>,
    /// Velocity, and exposure: 0 deep inside, about ½ at the surface or a wall, 1 alone.
    pub velocities: Buffer<[f32; 4]>,
    /// Pressure, density, vorticity, and the bits of the id.
    pub quantities: Buffer<[f32; 4]>,
    /// Whether the next snapshot is to have the vorticity, which doubles its cost.
    pub wants_vorticity: bool,
    /// Linear red, green and blue, each times the amount, and the amount. `None` without dye.
    pub dyes: Option<Buffer<[f32; 4]>>,
    /// The temperature over that of the room, the salinity, and the share that is solid. `None` without heat.
    pub heats: Option<Buffer<Float4>>,
    /// From 0 for a dry grain to 1 for a soaked one. `None` unless there are both grains and a liquid.
    pub wetness: Option<Buffer<f32>>,
    pub has_pockets: bool,
    /// This is `None` if the solver doesn't simulate air.
    pub trapped_air: Option<TrappedAir>,
    /// The pose of each of the scene's solids, and then that of the waves' paddle.
    pub solids: Vec<Isometry3<f64>>,
    /// The transform from the tank's frame to the room's.
    pub tank: Isometry3<f64>,
    /// Gravity as it is felt in the tank's frame.
    pub gravity: Vec3,
}

/// The air that the last step found too finely divided to simulate.
pub struct TrappedAir {
    /// The centroid and the volume of each tile's trapped air, in spacings. Most tiles have none.
    pub lots: Buffer<Float4>,
    /// The step's length.
    pub seconds: f64,
}

impl Snapshot {
    /// Makes an empty snapshot, whose buffers grow when it is taken.
    pub fn new(context: &Context) -> Result<Self> {
        Self::with_capacity(context, 0)
    }

    fn with_capacity(context: &Context, particles: usize) -> Result<Self> {
        Ok(Self {
            time: 0.0,
            count: 0,
            spacing: 1.0,
            positions: Buffer::new(context, particles)?,
            velocities: Buffer::new(context, particles)?,
            quantities: Buffer::new(context, particles)?,
            wants_vorticity: true,
            dyes: None,
            heats: None,
            wetness: None,
            has_pockets: false,
            trapped_air: None,
            solids: Vec::new(),
            tank: Isometry3::identity(),
            gravity: Vec3::zeros(),
        })
    }

    /// `blend` runs from 0, the start of the last step, to 1, its end.
    pub(super) fn take(
        &mut self,
        step: Step,
        particles: &Particles,
        solver: &dyn Solver,
        blend: f64,
    ) -> Result<()> {
        if self.positions.len() < particles.count {
            let larger = Self::with_capacity(step.launcher.queue.context(), particles.capacity)?;
            *self = Self { wants_vorticity: self.wants_vorticity, ..larger };
        }
        let into = [&self.positions, &self.velocities, &self.quantities];
        solver.describe(
            step,
            particles,
            particles.interpolation(blend, into),
            self.wants_vorticity,
        )?;

        let (environment, ago) = (step.environment, (1.0 - blend) * step.dt);
        let (queue, fields) = (&step.launcher.queue, &particles.fields);
        let sizes = [particles.count, self.positions.len()];
        self.dyes =
            copy(queue, &fields.dye, self.dyes.take().map(Buffer::cast), sizes)?.map(Buffer::cast);
        self.heats = copy(queue, &fields.heat, self.heats.take(), sizes)?;
        self.wetness = copy(queue, &fields.wetness, self.wetness.take(), sizes)?;
        self.has_pockets = solver.pocket_count() > 0;
        let old = self.trapped_air.take().map(|it| it.lots);
        if let Some(found) = solver.trapped_air().filter(|_| step.dt > 0.0) {
            let old = old.filter(|lots| lots.len() == found.len());
            let lots = old.map_or_else(|| Buffer::new(queue.context(), found.len()), Ok)?;
            queue.copy(found, &lots, found.len())?;
            self.trapped_air = Some(TrappedAir { lots, seconds: step.dt });
        }
        let tank = environment.tank_motion_before(ago);
        (self.time, self.count) = (environment.clock.time() - ago, particles.count);
        (self.spacing, self.solids) = (step.world.spacing, environment.solids.poses(blend));
        (self.tank, self.gravity) = (tank.pose, tank.gravity);
        Ok(())
    }
}

/// Copies a field that the particles may not have, into the old copy's buffer if there is one.
fn copy<T: Element>(
    queue: &Queue,
    field: &Lent<T>,
    old: Option<Buffer<T>>,
    [count, capacity]: [usize; 2],
) -> Result<Option<Buffer<T>>> {
    if !field.is_allocated() {
        return Ok(None);
    }
    let copy = old.map_or_else(|| Buffer::new(queue.context(), capacity), Ok)?;
    queue.copy(field, &copy, count)?;
    Ok(Some(copy))
}
