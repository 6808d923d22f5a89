//! Everything but the fluid: the scene, the time, the solids and the sources.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use crate::sim::error::Result;

use super::clock::Clock;
use super::configuration::{Features, cell_counts};
use super::forces::{self, Hand};
use super::layout::{ForceField, World};
use super::ledger::LedgerTable;
use super::materials::Materials;
use super::resolution::{TooSmall, too_small};
use super::sections::Sections;
use super::solids::{Impulse, Placement, Solids};
use super::sources::Sources;
use super::staging::{self, restage, stage};
use super::state::Progress;
use super::tank::TankMotion;
use super::units::{UNIT_DENSITY, Units, seconds};
use super::waves::{Paddle, Wavemaker};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Int4};
use crate::scene::{Force, Material, Owner, Scene, Vec3};

/// Further from the tank than any wall's reach, in spacings.
const FAR: f64 = 1e6;
/// The time in which a compression that an edit left behind fades, in seconds.
const ALLOWANCE_FADE: f64 = 0.1;

pub struct Environment {
    /// The scene as the user gave it.
    pub written: Scene,
    /// The scene as it is staged for the present step.
    pub scene: Scene,
    /// A second staged copy, for looking at other times.
    ahead: Scene,
    pub units: Units,
    pub features: Features,
    pub materials: Materials,
    pub force_fields: Buffer<ForceField>,
    /// What `force_fields` was made from.
    uploaded_forces: Vec<Force>,
    pub hand: Option<Hand>,
    pub clock: Clock,
    pub solids: Solids,
    pub sources: Sources,
    pub ledger: LedgerTable,
    paddle: Paddle,
    /// For a tank that follows tracks.
    tracked_tank: Option<TankMotion>,
    /// A compression over the tolerance that an edit left, and that is let out slowly.
    pub allowance: f64,
    too_small: OnceLock<Arc<[TooSmall]>>,
}

impl Environment {
    /// It needs a [`load`](Self::load) before its first step.
    pub fn new(
        queue: &Queue,
        written: &Scene,
        progress: &Progress,
        units: Units,
        features: Features,
        materials_in_use: BTreeSet<usize>,
    ) -> Result<Self> {
        let scene = &stage(written, progress.clock.time(), progress.paddle);
        Ok(Self {
            written: written.clone(),
            scene: scene.clone(),
            ahead: scene.clone(),
            units,
            features,
            materials: Materials::new(queue, &scene.world, units, materials_in_use)?,
            force_fields: force_fields(queue, scene, units)?,
            uploaded_forces: scene.world.forces.clone(),
            hand: None,
            clock: Clock::default(),
            solids: Solids::new(queue, scene, features.scheme, units)?,
            sources: Sources::new(queue, scene, features.scheme, units)?,
            ledger: LedgerTable::new(queue, &scene.world)?,
            paddle: Paddle::default(),
            tracked_tank: None,
            allowance: 0.0,
            too_small: OnceLock::new(),
        })
    }

    pub fn too_small(&self) -> Arc<[TooSmall]> {
        let find =
            || too_small(&self.written.at(0.0), self.features.scheme, self.units.length).into();
        self.too_small.get_or_init(find).clone()
    }

    pub fn save(&self, queue: &Queue, solver: Sections) -> Result<Progress> {
        let (solids, sources) = (self.solids.save(queue)?, self.sources.saved.clone());
        Ok(Progress {
            clock: self.clock,
            solids,
            sources,
            paddle: self.paddle,
            allowance: self.allowance,
            solver,
        })
    }

    pub fn load(&mut self, queue: &Queue, progress: &Progress) -> Result<()> {
        (self.clock, self.allowance) = (progress.clock, progress.allowance);
        (self.sources.saved, self.paddle) = (progress.sources.clone(), progress.paddle);
        self.solids.load(queue, &progress.solids, &self.scene.world, self.clock.time())
    }

    /// Sets all that follows time, or the levels at a river's ends, for a step of `dt`. It can be
    /// called again with another.
    pub fn look_ahead(&mut self, queue: &Queue, dt: f64) -> Result<()> {
        self.solids.come_round(queue, &self.scene.world)?;
        if staging::changes(&self.written) {
            self.follow_tracks(queue, dt)?;
        }
        self.sources.regulate(queue, &self.scene, self.clock.time())
    }

    /// Solids get the pose that they have when the step ends, and all else its value at the middle.
    fn follow_tracks(&mut self, queue: &Queue, dt: f64) -> Result<()> {
        let (written, time, units) = (&self.written, self.clock.time(), self.units);
        let ahead = &mut self.ahead;
        restage(ahead, written, time + dt / 2.0, self.paddle);
        let paddle =
            Wavemaker::of(&ahead.world).map_or(self.paddle, |maker| maker.advance(self.paddle, dt));

        restage(ahead, written, time, self.paddle);
        let solids = Vec::from_iter(ahead.world.solids.iter().map(Placement::of));
        let emitters = ahead.world.emitters.clone();
        restage(ahead, written, time + dt, paddle);
        self.solids.head_for(queue, &solids, [&self.scene, ahead], [time, dt])?;
        self.sources.head_for([&emitters, &ahead.world.emitters], dt);

        let (scene, forces) = (&mut self.scene, &mut self.uploaded_forces);
        restage(scene, written, time + dt / 2.0, self.paddle);
        std::mem::swap(&mut scene.world.solids, &mut ahead.world.solids);
        if scene.world.materials != self.materials.all {
            self.materials =
                Materials::new(queue, &scene.world, units, self.materials.in_use.clone())?;
        }
        if scene.world.forces != *forces {
            (self.force_fields, *forces) =
                (force_fields(queue, scene, units)?, scene.world.forces.clone());
        }
        self.tracked_tank = written.is_tracked(&Owner::Tank).then(|| {
            let (last, world) = (self.clock.last_step().unwrap_or(0.0), &self.scene.world);
            let poses = [last, 0.0, -dt].map(|ago| self.tank_motion_before(ago).pose);
            self.clock.tank_motion(&world.tank, world.gravity, 0.0).through(
                poses,
                [last, dt],
                world.gravity,
            )
        });
        Ok(())
    }

    /// Goes to the end of a step, once the fluid has pushed the bodies.
    pub fn advance(&mut self, queue: &Queue, ticks: u64, taken: &[Impulse]) -> Result<()> {
        let (tank, dt) = (self.tank_motion(), seconds(ticks));
        self.solids.advance(queue, &self.scene, &tank, [self.kick(dt), dt], taken)?;
        self.clock.advance(&self.scene.world, ticks);
        self.paddle = Wavemaker::of(&self.scene.world)
            .map_or_else(Paddle::default, |maker| maker.advance(self.paddle, dt));
        self.allowance *= (-dt / ALLOWANCE_FADE).exp();
        Ok(())
    }

    /// How long forces act in a step of `dt` that begins now. In a leapfrog scheme that is from the
    /// middle of one step to that of the next.
    pub fn kick(&self, dt: f64) -> f64 {
        let last = self.clock.last_step().unwrap_or(0.0);
        if self.features.scheme.is_leapfrog { (last + dt) / 2.0 } else { dt }
    }

    pub fn tank_motion(&self) -> TankMotion {
        let world = &self.scene.world;
        self.tracked_tank.unwrap_or_else(|| self.clock.tank_motion(&world.tank, world.gravity, 0.0))
    }

    /// As it was so many seconds ago.
    pub fn tank_motion_before(&self, ago: f64) -> TankMotion {
        let (tank, gravity) = staging::tank_at(&self.written, self.clock.time() - ago);
        self.clock.tank_motion(&tank, gravity, ago)
    }

    /// Of the solids, and of the nozzles that open within `dt`, in spacings a second.
    pub fn max_speed(&self, dt: f64) -> f64 {
        self.sources.max_speed(self.clock.time(), dt).max(self.solids.max_speed(&self.scene.world))
    }

    /// A bound on the steady accelerations, in spacings a second squared.
    pub fn strongest_acceleration(&self) -> f64 {
        let strength = |force: &Force| {
            let (Force::Attractor { strength, .. } | Force::Vortex { strength, .. }) = force;
            strength.abs()
        };
        let fields: f64 = self.scene.world.forces.iter().map(strength).sum();
        (self.tank_motion().gravity.norm() + fields) / self.units.length
    }

    /// In spacings a second squared.
    pub fn hand_pull(&self) -> f64 {
        self.hand.map_or(0.0, |hand| hand.pull.abs() / self.units.length)
    }

    /// Whether there is nothing but grains.
    pub fn is_granular(&self) -> bool {
        self.materials.any(Material::is_granular) && !self.features.soaking
    }

    /// The atmosphere's pressure, as the solver has it. Air passes between dry grains, so to them it is a vacuum.
    pub fn air_pressure(&self) -> f64 {
        if self.is_granular() { 0.0 } else { self.scene.world.air.pressure }
    }

    /// The largest σ/ρ, in cubic spacings a second squared.
    pub fn strongest_tension(&self) -> f64 {
        self.materials.most(|material| material.surface_tension / material.density)
            / self.units.length.powi(3)
    }

    /// The world of the particles' travel, in which the sides that they leave by are open.
    pub fn with_exits(&self, mut world: World) -> World {
        for side in self.sources.exits() {
            let is_low = side.index().is_multiple_of(2);
            let (wall, far) =
                if is_low { (&mut world.low_wall, -FAR) } else { (&mut world.high_wall, FAR) };
            wall.0[side.axis()] = far as f32;
        }
        world
    }

    /// What the kernels are told of a step that begins now.
    pub fn world(&self, dt: f64) -> World {
        let (scene, length, tank) = (&self.scene, self.units.length, self.tank_motion());
        let size = scene.world.tank.size / length;
        let is_open = |axis: usize, high: usize| !scene.world.tank.has_wall(2 * axis + high);
        let [x, y, z] = cell_counts(&scene.world, length).map(|count| count as i32).into();
        let (hand, hand_velocity) = self.hand.map_or_else(Default::default, |hand| {
            let velocity = Float4::new(hand.velocity / length, hand.pull / length);
            (Float4::new(hand.position / length, hand.radius / length), velocity)
        });
        // A current must pass the absorber, which then damps only what rises and falls.
        let absorber =
            Wavemaker::of(&scene.world).and_then(|maker| maker.absorber()).map(|(reach, rate)| {
                let start = Vec3::new(size.x - reach / length, length / reach, rate);
                Float4::new(
                    start,
                    f64::from(scene.world.inlets.is_empty() && scene.world.seas.is_empty()),
                )
            });
        World {
            absorber: absorber.unwrap_or_default(),
            cells: Int4([x, y, z, x * y * z]),
            tank_size: Float4::new(size, scene.world.tank.manning.unwrap_or(0.0)),
            low_wall: Vec3::from_fn(|axis, _| if is_open(axis, 0) { -FAR } else { 0.0 }).into(),
            high_wall: Vec3::from_fn(|axis, _| if is_open(axis, 1) { FAR } else { size[axis] })
                .into(),
            period: self.units.periods(scene.world.tank.periods()),
            gravity: (tank.gravity / length).into(),
            pivot: (tank.pivot / length).into(),
            spin: tank.spin.into(),
            spin_rate: tank.spin_rate.into(),
            hand,
            hand_velocity,
            dt: self.kick(dt) as f32,
            drift: dt as f32,
            time: self.clock.time() as f32,
            spacing: length as f32,
            smoothing: scene.solver.smoothing as f32,
            lightest_mass: (self.materials.lightest_density() / UNIT_DENSITY) as f32,
            solids: scene.world.solids.len() as u32,
            drains: scene.world.drains.len() as u32,
            force_fields: scene.world.forces.len() as u32,
            is_rocking: (scene.world.tank.rock.amplitude != Vec3::zeros()
                || self.tracked_tank.is_some())
            .into(),
            keeps_ledger: self.ledger.is_kept.into(),
            acceleration: self.strongest_acceleration() as f32,
        }
    }
}

fn force_fields(queue: &Queue, scene: &Scene, units: Units) -> Result<Buffer<ForceField>> {
    Ok(queue.upload(&Vec::from_iter(
        scene.world.forces.iter().map(|force| forces::device_field(force, units)),
    ))?)
}
