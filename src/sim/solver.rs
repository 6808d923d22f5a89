//! What a method of solving must do. All else in `sim` knows a method only by these two traits.

use crate::sim::error::{Error, Result};

use super::configuration::{Dimensions, Tuning};
use super::environment::Environment;
use super::grid_values::GridValues;
use super::layout::{Layer, World};
use super::particles::{Interpolation, Lent, ParticleState, Particles, Readout, ScratchSize};
use super::scheme::Scheme;
use super::sections::Sections;
use super::solids::Impulse;
use super::sources::Sites;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Launcher, Module, arguments};
use crate::scene::{Scene, Vec3};

arguments! {
    /// The time at which the last step began, and each column's bed and peaks, in spacings and seconds.
    Columns { time: f32, beds: [f32], peaks: [Float4] }
}

/// A method's kernels, by what they depend on. Each list is a program, so a change of features rebuilds few of them.
pub struct Modules {
    /// They depend on no feature but the fields that particles carry.
    pub plain: &'static [Module],
    /// They depend on [`Features::defines`](super::configuration::Features::defines), and not on those fields.
    pub switched: &'static [Module],
    /// They may depend on anything, the user's force included.
    pub rest: &'static [Module],
}

/// A method before it runs: what to build and allocate for it.
pub trait Method: Sync {
    /// What the shared parts of a step need to know of it.
    fn scheme(&self) -> Scheme;

    /// The first thing in a scene that it can't simulate, by its key.
    fn unsupported_feature(&self, _: &Scene) -> Option<String> {
        None
    }

    /// The constants and structs that it shares with its kernels.
    fn declarations(&self, tuning: Tuning) -> String;

    /// Switches for those of its kernels that depend on features.
    fn defines(&self) -> String {
        String::new()
    }

    fn modules(&self) -> Modules;

    /// The scratch memory that it borrows at once, beyond what the sort does.
    fn scratch(&self) -> ScratchSize;

    /// The size of each of its own buffers, or a guess if they follow the flow.
    fn buffer_bytes(&self, dimensions: Dimensions) -> Vec<u64>;

    fn start(&self, queue: &Queue, dimensions: Dimensions) -> Result<Box<dyn Solver>>;
}

/// A method as it runs.
pub trait Solver: Send {
    /// How long the next step is to be, in seconds.
    fn time_step(&self, environment: &Environment) -> f64;

    /// Sorts the particles, and finds the velocities that they travel at.
    fn solve(&mut self, step: Step, particles: &mut Particles) -> Result<Solution>;

    /// Appends a nozzle's layer to the particles and to their solution.
    fn emit(
        &self,
        step: Step,
        particles: &Particles,
        solution: &Solution,
        layer: Layer,
        sites: Sites,
    ) -> Result<()>;

    /// Puts the sites of a layer of rain on whatever is uppermost. A method that refuses rain needs none.
    fn place_rain(&self, _: Step, _: Layer, _: Sites) -> Result<()> {
        Ok(())
    }

    /// Gets ready to describe particles that no step led to. Returns their mean compression.
    fn settle(&mut self, step: Step, particles: &mut Particles) -> Result<f64>;

    /// Fills a snapshot's buffers. Without `with_vorticity`, it may leave that at zero.
    fn describe(
        &self,
        step: Step,
        particles: &Particles,
        into: Interpolation,
        with_vorticity: bool,
    ) -> Result<()>;

    /// Each particle's density over that at rest, in the last step.
    fn densities(&self, step: Step, particles: &Particles) -> Result<Vec<f32>>;

    /// Adds the fluid's force on a solid or on the `TANK`, and its moment about the tank's origin, to
    /// six sums, each times `scale`. A method that keeps a ledger has them there.
    fn sum_force(&self, _: Step, _into: Readout, _solid: i32, _scale: f32) -> Result<()> {
        Err(Error::BadCall(
            "forces are read from the ledger, which is not being kept: call `keep_ledger`, or give the \
             scene a force probe"
                .into(),
        ))
    }

    /// Raises the maps to the liquid that the last step began with. Only a method with cells has any.
    fn update_maps(&self, _: Step, _: Columns) -> Result<()> {
        Ok(())
    }

    /// What its cells hold, if it has any.
    fn grid_values(&self, _: Step) -> Result<Option<GridValues>> {
        Ok(None)
    }

    /// That of the air at a point, which is in spacings. It is in Pa above the atmosphere's.
    fn air_pressure(&self, _: Step, _point: Vec3) -> Result<f64> {
        Ok(0.0)
    }

    /// How many pockets of air the last step had.
    fn pocket_count(&self) -> usize {
        0
    }

    /// For each of some places, the middle and the volume of the air that the last step found too finely
    /// divided to simulate. `None` if it knows no air.
    fn trapped_air(&self) -> Option<&Buffer<Float4>> {
        None
    }

    /// Its sections, whose names begin with `solver.`.
    fn save(&self, queue: &Queue) -> Result<Sections>;

    /// Takes its sections back. If there are none, it starts from the particles.
    fn load(
        &mut self,
        environment: &Environment,
        saved: &Sections,
        particles: &[ParticleState],
    ) -> Result<()>;

    /// What its own buffers take now.
    fn device_bytes(&self) -> u64;

    /// For the benchmark, given the mean number of iterations in a step.
    fn workload(&self, step: Step, particles: &Particles, iterations: f64) -> Result<Workload>;
}

/// What a solver is given of a step.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub launcher: &'a Launcher,
    pub environment: &'a Environment,
    pub world: World,
    /// Its length, and how long forces act in it.
    pub dt: f64,
    pub kick: f64,
}

impl<'a> Step<'a> {
    pub fn new(launcher: &'a Launcher, environment: &'a Environment, dt: f64) -> Self {
        Self { launcher, environment, world: environment.world(dt), dt, kick: environment.kick(dt) }
    }
}

pub struct Solution {
    /// With the pressure in w.
    pub velocity: Lent<Float4>,
    /// What the particles travel at, if that is something else.
    pub transport: Option<Lent<Float4>>,
    /// What the bodies take that are too small for it to see.
    pub impulses: Vec<Impulse>,
    /// In spacings a second. NaN if any velocity is.
    pub max_speed: f64,
    pub iterations: u32,
    /// False if the pressure solve gave up before it met the tolerance.
    pub converged: bool,
    /// Whether the pressure anywhere is high enough to stall a source.
    pub may_stall: bool,
    /// The mean of ρ/ρ₀ − 1 when the step began. A method may count swelling as negative, or as zero.
    pub compression: f64,
}

/// For one particle and step.
pub struct Workload {
    /// How many others it meets.
    pub neighbours: f64,
    /// The least that must move through device memory, if all of theirs came from a cache.
    pub bytes: f64,
}
