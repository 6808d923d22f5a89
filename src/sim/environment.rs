//! Everything but the fluid: the scene, the time, the solids and the nozzles.

use std::collections::BTreeSet;

use anyhow::Result;

use super::clock::Clock;
use super::configuration::{Features, cell_counts};
use super::forces::{self, Hand};
use super::layout::{ForceField, World};
use super::materials::Materials;
use super::sections::Sections;
use super::solids::Solids;
use super::sources::Nozzles;
use super::state::Progress;
use super::tank::TankMotion;
use super::units::{UNIT_DENSITY, Units, seconds};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Int4};
use crate::scene::{Force, Scene, Vec3};

/// Further from the tank than any wall's reach, in spacings.
const FAR: f64 = 1e6;
/// The time in which a compression that an edit left behind fades, in seconds.
const ALLOWANCE_FADE: f64 = 0.1;

pub struct Environment {
    pub scene: Scene,
    pub units: Units,
    pub features: Features,
    pub materials: Materials,
    pub force_fields: Buffer<ForceField>,
    pub hand: Option<Hand>,
    pub clock: Clock,
    pub solids: Solids,
    pub nozzles: Nozzles,
    /// A compression over the tolerance that an edit left, and that is let out slowly.
    pub allowance: f64,
}

impl Environment {
    /// It needs a [`load`](Self::load) before its first step.
    pub fn new(
        queue: &Queue,
        scene: &Scene,
        units: Units,
        features: Features,
        materials_in_use: BTreeSet<usize>,
    ) -> Result<Self> {
        let force_fields = scene.forces.iter().map(|force| forces::device_field(force, units));
        Ok(Self {
            scene: scene.clone(),
            units,
            features,
            materials: Materials::new(queue, scene, units, materials_in_use)?,
            force_fields: queue.upload(&Vec::from_iter(force_fields))?,
            hand: None,
            clock: Clock::default(),
            solids: Solids::new(queue, scene, units)?,
            nozzles: Nozzles::new(queue, scene, units)?,
            allowance: 0.0,
        })
    }

    pub fn save(&self, queue: &Queue, solver: Sections) -> Result<Progress> {
        let (solids, sources) = (self.solids.save(queue)?, self.nozzles.saved.clone());
        Ok(Progress { clock: self.clock, solids, sources, allowance: self.allowance, solver })
    }

    pub fn load(&mut self, queue: &Queue, progress: &Progress) -> Result<()> {
        (self.clock, self.allowance) = (progress.clock, progress.allowance);
        self.nozzles.saved = progress.sources.clone();
        self.solids.load(queue, &progress.solids)
    }

    /// Goes to the end of a step, once the fluid has pushed the bodies.
    pub fn advance(&mut self, queue: &Queue, ticks: u64) -> Result<()> {
        let (tank, dt) = (self.tank_motion(), seconds(ticks));
        self.solids.advance(queue, &self.scene, &tank, dt)?;
        self.clock.advance(&self.scene, ticks);
        self.allowance *= (-dt / ALLOWANCE_FADE).exp();
        Ok(())
    }

    pub fn tank_motion(&self) -> TankMotion {
        self.clock.tank_motion(&self.scene, 0.0)
    }

    /// Of the solids, and of the nozzles that open within `dt`, in spacings a second.
    pub fn max_speed(&self, dt: f64) -> f64 {
        self.nozzles.max_speed(self.clock.time(), dt).max(self.solids.max_speed(&self.scene))
    }

    /// A bound on the steady accelerations, in spacings a second squared.
    pub fn strongest_acceleration(&self) -> f64 {
        let strength = |force: &Force| {
            let (Force::Attractor { strength, .. } | Force::Vortex { strength, .. }) = force;
            strength.abs()
        };
        let fields: f64 = self.scene.forces.iter().map(strength).sum();
        (self.tank_motion().gravity.norm() + fields) / self.units.length
    }

    /// In spacings a second squared.
    pub fn hand_pull(&self) -> f64 {
        self.hand.map_or(0.0, |hand| hand.pull.abs() / self.units.length)
    }

    /// The largest σ/ρ, in cubic spacings a second squared.
    pub fn strongest_tension(&self) -> f64 {
        self.materials.most(|material| material.surface_tension / material.density)
            / self.units.length.powi(3)
    }

    /// What the kernels are told of a step that begins now.
    pub fn world(&self, dt: f64) -> World {
        let (scene, length, tank) = (&self.scene, self.units.length, self.tank_motion());
        let size = scene.tank.size / length;
        let is_open = |axis: usize, high: usize| scene.tank.open[2 * axis + high];
        let [x, y, z] = cell_counts(scene, length).map(|count| count as i32).into();
        let (hand, hand_velocity) = self.hand.map_or_else(Default::default, |hand| {
            let velocity = Float4::new(hand.velocity / length, hand.pull / length);
            (Float4::new(hand.position / length, hand.radius / length), velocity)
        });
        World {
            cells: Int4([x, y, z, x * y * z]),
            tank_size: size.into(),
            low_wall: Vec3::from_fn(|axis, _| if is_open(axis, 0) { -FAR } else { 0.0 }).into(),
            high_wall: Vec3::from_fn(|axis, _| if is_open(axis, 1) { FAR } else { size[axis] })
                .into(),
            gravity: (tank.gravity / length).into(),
            pivot: (tank.pivot / length).into(),
            spin: tank.spin.into(),
            spin_rate: tank.spin_rate.into(),
            hand,
            hand_velocity,
            dt: dt as f32,
            time: self.clock.time() as f32,
            spacing: length as f32,
            smoothing: scene.solver.smoothing as f32,
            lightest_mass: (self.materials.lightest_density() / UNIT_DENSITY) as f32,
            solids: scene.solids.len() as u32,
            drains: scene.drains.len() as u32,
            force_fields: scene.forces.len() as u32,
            is_rocking: (scene.tank.rock.amplitude != Vec3::zeros()).into(),
            ..Default::default()
        }
    }
}
