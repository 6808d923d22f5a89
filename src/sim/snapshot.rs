//! The state at any moment of the last step: on the device for drawing, or on the host for export.

use anyhow::Result;
use nalgebra::Isometry3;

use super::layout::{Float4, GONE};
use super::simulation::Simulation;
use super::tank::TankMotion;
use crate::compute::{Buffer, Context};
use crate::scene::Vec3;

/// What is needed to draw a moment, in the tank's frame. Particles are in the order of their cells.
pub struct Snapshot {
    pub time: f64,
    pub count: usize,
    pub spacing: f32,
    /// Position, and the material's index.
    pub places: Buffer<[f32; 4]>,
    /// Velocity, and exposure: 0 deep inside, about ½ at the surface or a wall, 1 alone.
    pub motions: Buffer<[f32; 4]>,
    /// Pressure, density, vorticity, and the bits of the id.
    pub studies: Buffer<[f32; 4]>,
    /// The pose of each of the scene's solids.
    pub solids: Vec<Isometry3<f64>>,
    /// From the tank's frame to the room's.
    pub tank: Isometry3<f64>,
    /// As felt in the tank.
    pub gravity: Vec3,
}

impl Snapshot {
    /// An empty one. It grows when it is taken.
    pub fn new(context: &Context) -> Result<Self> {
        Self::with_room(context, 0)
    }

    fn with_room(context: &Context, particles: usize) -> Result<Self> {
        Ok(Self {
            time: 0.0,
            count: 0,
            spacing: 1.0,
            places: Buffer::new(context, particles)?,
            motions: Buffer::new(context, particles)?,
            studies: Buffer::new(context, particles)?,
            solids: Vec::new(),
            tank: Isometry3::identity(),
            gravity: Vec3::zeros(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub id: u32,
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub density: f32,
    pub pressure: f32,
    pub material: usize,
}

impl Simulation {
    /// How far into the last step a time lies, from 0 to 1.
    fn blend(&self, time: f64) -> f64 {
        if self.span > 0.0 { (1.0 - (self.time() - time) / self.span).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// Fills `into` with the state at `time`, and waits until another queue may read it.
    pub fn snapshot(&mut self, time: f64, into: &mut Snapshot) -> Result<()> {
        if into.places.len() < self.count {
            *into = Snapshot::with_room(self.queue.context(), self.capacity())?;
        }
        let (b, blend) = (&self.buffers, self.blend(time));
        let (count, weight) = (self.count as u32, blend as f32);
        let from = [
            &count as _,
            &weight as _,
            &b.position as _,
            &b.old_velocity as _,
            &b.velocity as _,
            &b.crowding as _,
            &b.id as _,
        ];
        let to = [&into.places as _, &into.motions as _, &into.studies as _];
        self.pass(&self.kernels.take_snapshot, &self.world(self.span), &[&from[..], &to].concat())?;

        let (scene, progress, ago) = (self.scene(), &self.progress, (1.0 - blend) * self.span);
        let shake_phase = progress.shake_phase - ago * scene.tank.shake.frequency;
        let tank = TankMotion::at(
            scene,
            shake_phase,
            progress.rock_phase - ago * scene.tank.rock.frequency,
        );
        into.solids = (self.old_solids.iter().zip(&progress.solids))
            .map(|(old, new)| old.pose.try_lerp_slerp(&new.pose, blend, 1e-9).unwrap_or(new.pose))
            .collect();
        (into.time, into.count, into.spacing) =
            (self.time() - ago, self.count, self.spacing() as f32);
        (into.tank, into.gravity) = (tank.pose, tank.gravity);
        self.finish()
    }

    /// The particles at `time`, by id. Density and pressure are those of the whole last step.
    pub fn particles(&mut self, time: f64) -> Result<Vec<Particle>> {
        let (b, units, blend) = (&self.buffers, self.setup.units, self.blend(time));
        let read = |buffer| self.queue.read::<Float4>(buffer, 0, self.count);
        let (old_positions, positions) = (read(&b.old_position)?, read(&b.position)?);
        let (old_velocities, velocities) = (read(&b.old_velocity)?, read(&b.velocity)?);
        let (ids, crowding) =
            (self.queue.read(&b.id, 0, self.count)?, self.queue.read(&b.crowding, 0, self.count)?);
        let between = |old: Float4, new: Float4| {
            std::array::from_fn(|axis| {
                let (old, new) = (f64::from(old.0[axis]), f64::from(new.0[axis]));
                ((old * (1.0 - blend) + new * blend) * units.length) as f32
            })
        };
        let mut particles: Vec<_> = (0..self.count)
            .filter(|&i| positions[i].w() != GONE)
            .map(|i| {
                let material = positions[i].w() as usize;
                Particle {
                    id: ids[i],
                    position: between(old_positions[i], positions[i]),
                    velocity: between(old_velocities[i], velocities[i]),
                    density: crowding[i].density * self.scene().materials[material].density as f32,
                    pressure: velocities[i].w() * units.pressure() as f32,
                    material,
                }
            })
            .collect();
        particles.sort_unstable_by_key(|particle| particle.id);
        Ok(particles)
    }
}
