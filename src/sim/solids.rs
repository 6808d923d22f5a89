//! Solids and drains: how they move, and their table on the device.

use anyhow::Result;
use nalgebra::{Isometry3, UnitQuaternion};
use rapier3d::prelude::SharedShape;

use super::bodies::{self, Body, Participant};
use super::buffers::IMPULSES_PER_SOLID;
use super::layout::{self, Float4, Int4, SHAPE_BOX, SHAPE_CYLINDER, SHAPE_FIELD, SHAPE_SPHERE};
use super::mass::Bulk;
use super::simulation::Simulation;
use super::tank::{advance_phase, swing};
use super::units::Units;
use super::world::field_acceleration;
use crate::compute::{Buffer, Queue};
use crate::scene::{Geometry, Scene, Shape, Solid, Vec3};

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

/// What is worked out once for a scene's solids.
pub struct Solids {
    pub bodies: Vec<Option<Body>>,
    colliders: Vec<Option<SharedShape>>,
    /// The solids and then the drains, as they begin.
    entries: Vec<layout::Solid>,
    pub table: Buffer<layout::Solid>,
    pub fields: Buffer<f32>,
}

impl Solids {
    pub fn new(queue: &Queue, scene: &Scene, units: Units) -> Result<Self> {
        let bodies: Vec<_> = (scene.solids.iter())
            .map(|solid| solid.density.map(|density| Body::new(solid, Bulk::of(solid), density)))
            .collect();
        let has_bodies = bodies.iter().any(Option::is_some);
        let colliders =
            scene.solids.iter().map(|solid| has_bodies.then(|| bodies::collider(solid))?).collect();

        let mut samples = Vec::new();
        let shapes = (scene.solids.iter().map(|solid| (&solid.shape, solid.hollow)))
            .chain(scene.drains.iter().map(|drain| (drain, None)));
        let entries: Vec<_> =
            shapes.map(|(shape, shell)| entry(shape, shell, units, &mut samples)).collect();
        let (table, fields) = (queue.upload(&entries)?, queue.upload(&samples)?);
        Ok(Self { bodies, colliders, entries, table, fields })
    }

    /// Tells the device where the solids were when the step began, and where they are.
    pub fn upload(
        &self,
        queue: &Queue,
        units: Units,
        before: &[SolidState],
        now: &[SolidState],
    ) -> Result<()> {
        let place = |(index, (before, now)): (usize, (&SolidState, &SolidState))| {
            let mut entry = self.entries[index];
            (entry.old_origin, entry.old_rotation) = device_pose(before.pose, units);
            (entry.origin, entry.rotation) = device_pose(now.pose, units);
            entry.centre = entry.origin;
            entry.velocity = (now.velocity / units.length).into();
            entry.spin = now.spin.into();
            if let Some(body) = &self.bodies[index] {
                let inverse_inertia = body.inverse_inertia(now.pose.rotation) * units.energy();
                [entry.inverse_inertia_x, entry.inverse_inertia_y, entry.inverse_inertia_z] =
                    inverse_inertia.data.0.map(|column| Vec3::from(column).into());
                entry.centre =
                    (now.pose.transform_point(&body.pivot().into()).coords / units.length).into();
                entry.is_body = 1;
                entry.inverse_mass = (body.inverse_mass() * units.mass()) as f32;
                entry.side_area = (body.bulk.side_area / units.length.powi(2)) as f32;
            }
            entry
        };
        let entries: Vec<_> = before.iter().zip(now).enumerate().map(place).collect();
        Ok(queue.write(&self.table, 0, &entries)?)
    }

    /// The speed of the fastest point of any solid that may touch the fluid, in spacings a second.
    pub fn pace(&self, scene: &Scene, units: Units, states: &[SolidState]) -> f64 {
        let pace = |(entry, state): (&layout::Solid, &SolidState)| {
            let (reach, place) = (f64::from(entry.reach), state.pose.translation.vector);
            let outside = (-place).sup(&(place - scene.tank.size)).max() / units.length;
            if outside > reach {
                0.0
            } else {
                state.velocity.norm() / units.length + state.spin.norm() * reach
            }
        };
        self.entries.iter().zip(states).map(pace).fold(0.0, f64::max)
    }
}

fn device_pose(pose: Isometry3<f64>, units: Units) -> (Float4, Float4) {
    ((pose.translation.vector / units.length).into(), Float4(pose.rotation.coords.cast().into()))
}

/// A shape at rest. A mesh's distance field is appended to `samples`.
fn entry(shape: &Shape, shell: Option<f64>, units: Units, samples: &mut Vec<f32>) -> layout::Solid {
    let (origin, rotation) = device_pose(shape.pose, units);
    let mut entry = layout::Solid { origin, rotation, ..Default::default() };
    let (low, high) = shape.geometry.bounds();
    let mut reach = low.abs().sup(&high.abs()).norm();
    entry.size = Float4::new(high / units.length, shell.unwrap_or(0.0) / units.length);
    entry.shape = match &shape.geometry {
        Geometry::Box { .. } => SHAPE_BOX,
        Geometry::Sphere { radius } => {
            reach = *radius;
            SHAPE_SPHERE
        }
        Geometry::Cylinder { .. } => SHAPE_CYLINDER,
        Geometry::Mesh(mesh) => {
            let field = mesh.field();
            let [x, y, z] = field.size.map(|count| count as i32);
            entry.field_size = Int4([x, y, z, samples.len() as i32]);
            entry.field_origin =
                Float4::new(field.origin / units.length, field.cell / units.length);
            samples.extend(field.values.iter().map(|distance| distance / units.length as f32));
            reach += 2.0 * field.cell;
            SHAPE_FIELD
        }
    };
    entry.reach = (reach / units.length) as f32;
    entry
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
