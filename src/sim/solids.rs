//! How solids move: as the scene dictates, or as the fluid pushes them.

use anyhow::Result;
use nalgebra::{Isometry3, UnitQuaternion};

use super::bodies::{self, Participant};
use super::buffers::IMPULSES_PER_SOLID;
use super::simulation::Simulation;
use super::tank::{advance_phase, swing};
use super::world::field_acceleration;
use crate::scene::{Solid, Vec3};

/// Where a solid is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolidState {
    pub pose: Isometry3<f64>,
    /// Of the point that it turns about.
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
    /// Of its oscillation, in turns.
    pub phase: f64,
}

impl SolidState {
    pub(super) fn first(solid: &Solid) -> Self {
        let spin = solid.spin.map(f64::to_radians);
        let mut state = Self { pose: solid.shape.pose, velocity: solid.velocity, spin, phase: 0.0 };
        state.obey(solid);
        state
    }

    /// Takes on whatever motion the scene dictates.
    pub(super) fn obey(&mut self, solid: &Solid) {
        match (solid.density, solid.axle) {
            (Some(_), None) => {}
            (Some(_), Some(axle)) => {
                self.pose.translation = solid.shape.pose.translation;
                self.velocity = Vec3::zeros();
                self.spin = axle * self.spin.dot(&axle) / axle.norm_squared();
            }
            (None, _) => {
                let [shift, velocity, _] = swing(solid.oscillate, self.phase);
                self.pose.translation.vector = solid.shape.pose.translation.vector + shift;
                self.velocity = velocity;
                self.spin = solid.spin.map(f64::to_radians);
            }
        }
    }
}

impl Simulation {
    /// Moves every solid to the end of the step, once the fluid has pushed the bodies.
    pub(super) fn move_solids(&mut self, dt: f64) -> Result<()> {
        let before = self.progress.solids.clone();
        if self.setup.features.bodies {
            self.move_bodies(dt)?;
        }
        for (solid, state) in self.setup.scene.solids.iter().zip(&mut self.progress.solids) {
            if solid.density.is_none() {
                state.phase = advance_phase(solid.oscillate, state.phase, dt);
                if state.spin != Vec3::zeros() {
                    state.pose.rotation =
                        UnitQuaternion::new(state.spin * dt) * state.pose.rotation;
                    state.pose.rotation.renormalize();
                }
            }
            state.obey(solid);
        }
        // The device also holds the poses of a step ago, so it must hear of a solid's first rest.
        if before != self.progress.solids || before != self.old_solids {
            self.setup.solids.upload(
                &self.queue,
                self.setup.units,
                &before,
                &self.progress.solids,
            )?;
        }
        self.old_solids = before;
        Ok(())
    }

    fn move_bodies(&mut self, dt: f64) -> Result<()> {
        let (scene, solids, units) = (&self.setup.scene, &self.setup.solids, self.setup.units);
        let impulses =
            self.queue.read(&self.buffers.impulses, 0, scene.solids.len() * IMPULSES_PER_SOLID)?;
        self.queue.clear(&self.buffers.impulses)?;
        let tank = self.tank_motion();

        let mut participants = Vec::new();
        for (index, state) in self.progress.solids.iter_mut().enumerate() {
            let body = solids.bodies[index].as_ref();
            if let Some(body) = body {
                let sums = |first: usize| {
                    Vec3::from_fn(|axis, _| {
                        impulses[index * IMPULSES_PER_SOLID + first + axis].value()
                    })
                };
                body.kick(state, sums(0) * units.force(), sums(3) * units.energy());
                let centre = state.pose.transform_point(&body.bulk.centre.into()).coords;
                let fields: Vec3 =
                    scene.forces.iter().map(|force| field_acceleration(force, centre)).sum();
                body.accelerate(state, dt * (tank.acceleration(centre, state.velocity) + fields));
                if let Some((_, target)) = self.held.filter(|(held, _)| *held == index) {
                    body.carry(state, target, dt);
                }
            }
            participants.push(Participant {
                body,
                collider: solids.colliders[index].as_ref(),
                state,
            });
        }
        bodies::collide(scene, units.length, dt, participants);
        Ok(())
    }
}
