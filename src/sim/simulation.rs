//! A running scene: starting one, and what can be asked of it.

use anyhow::{Result, ensure};

use super::buffers::{Buffers, Room};
use super::fill;
use super::layout::Status;
use super::mark::Mark;
use super::programs::{Code, Features, Kernels, Recipe, Tuning};
use super::setup::{self, Setup};
use super::sizing::{self, Census};
use super::solids::SolidState;
use super::state::{Progress, State};
use super::units::seconds;
use super::world::Hand;
use crate::compute::{Context, Device, Queue};
use crate::scene::{Scene, Vec3};

pub struct Simulation {
    // First, so that it finishes its work before the buffers go.
    pub(super) queue: Queue,
    pub(super) kernels: Kernels,
    pub(super) buffers: Buffers,
    pub(super) setup: Setup,
    pub(super) progress: Progress,
    /// The slots in use. Particles that left in the last step keep theirs until the next.
    pub(super) count: usize,
    /// How far back the `old_` buffers and `old_solids` are, in seconds.
    pub(super) span: f64,
    pub(super) old_solids: Vec<SolidState>,
    pub(super) hand: Option<Hand>,
    pub(super) held: Option<(usize, Vec3)>,
    pub(super) mark: Option<Mark>,
    pub(super) has_user_force: bool,
    pub(super) stats: Stats,
}

/// The work done since the simulation was made or resumed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub steps: u64,
    /// Of the density solve, over all steps.
    pub iterations: u64,
    /// The sum over all steps of the mean of max(ρ/ρ₀ − 1, 0).
    pub compression: f64,
    pub device_bytes: u64,
    pub time_step: f64,
    pub last_iterations: u32,
    pub last_compression: f64,
    /// Whether an emitter is held up for want of room.
    pub emitters_waiting: bool,
}

impl Stats {
    pub(super) fn record(&mut self, dt: f64, status: &Status) {
        self.time_step = dt;
        self.last_iterations = status.iterations;
        self.last_compression = status.compression.value() / f64::from(status.count.max(1));
        self.steps += 1;
        self.iterations += u64::from(status.iterations);
        self.compression += self.last_compression;
    }
}

/// The room that a scene needs, or an error if the device hasn't that much.
pub(super) fn room_for(
    device: &Device,
    scene: &Scene,
    spacing: f64,
    particles: f64,
    tuning: Tuning,
    features: Features,
) -> Result<Room> {
    let cells = sizing::cell_counts(scene, spacing).product();
    sizing::check_fits(device, particles, cells, Room::new(0, 0, tuning, features))?;
    let cells = sizing::cells(scene, spacing)?.iter().product();
    Ok(Room::new(particles as usize, cells, tuning, features))
}

/// Room for the particles that a scene began with, and for all that its emitters may add.
pub(super) fn capacity_for(scene: &Scene, spacing: f64, first_count: u64) -> f64 {
    if scene.emitters.is_empty() {
        return first_count as f64;
    }
    // Nozzles deliver whole layers, so each may overshoot by one.
    let layers: f64 = scene
        .emitters
        .iter()
        .map(|emitter| (emitter.opening.area() / spacing.powi(2)).ceil())
        .sum();
    first_count as f64 + Census::of(scene).emitted(spacing) + layers
}

impl Simulation {
    /// Fills the scene's fluids and builds the kernels, which can take seconds.
    pub fn new(context: &Context, scene: &Scene, code: &Code) -> Result<Self> {
        Self::tuned(context, scene, code, Tuning::of(context.device()))
    }

    pub(super) fn tuned(
        context: &Context,
        scene: &Scene,
        code: &Code,
        tuning: Tuning,
    ) -> Result<Self> {
        let device = context.device();
        let spacing = scene
            .spacing
            .unwrap_or_else(|| sizing::spacing_for(scene, sizing::lively_particles(device)));
        let features = setup::features(scene, &setup::materials_in_use(scene, []));
        room_for(device, scene, spacing, Census::of(scene).capacity(spacing), tuning, features)?;

        let particles = fill::particles(scene, spacing);
        ensure!(
            !particles.is_empty() || !scene.emitters.is_empty(),
            "the scene has no fluid: at a spacing of {spacing:.3} m no particle fits in its shapes, \
             inside the tank and outside the solids"
        );
        let state = State {
            spacing,
            progress: Progress::first(scene, spacing, &particles),
            impulses: vec![Default::default(); scene.solids.len()],
            particles,
        };
        Self::from_state(context, scene, code, &state, tuning)
    }

    /// Goes on from a saved state. On the same build and device it gives the same bits.
    pub fn resume(context: &Context, scene: &Scene, code: &Code, state: &State) -> Result<Self> {
        state.check(scene)?;
        Self::from_state(context, scene, code, state, Tuning::of(context.device()))
    }

    fn from_state(
        context: &Context,
        scene: &Scene,
        code: &Code,
        state: &State,
        tuning: Tuning,
    ) -> Result<Self> {
        let present =
            state.particles.iter().fold(0u32, |bits, particle| bits | 1 << particle.material);
        let in_use =
            setup::materials_in_use(scene, (0..32).filter(|index| present >> index & 1 == 1));
        let features = setup::features(scene, &in_use);
        let capacity = capacity_for(scene, state.spacing, state.progress.first_count)
            .max(state.particles.len() as f64);
        let room = room_for(context.device(), scene, state.spacing, capacity, tuning, features)?;

        let queue = Queue::new(context)?;
        let mut simulation = Self {
            kernels: Kernels::build(context, Recipe::new(tuning, features, code)?)?,
            buffers: Buffers::new(&queue, room)?,
            setup: Setup::new(&queue, scene, state.spacing, in_use)?,
            queue,
            progress: state.progress.clone(),
            count: 0,
            span: 0.0,
            old_solids: Vec::new(),
            hand: None,
            held: None,
            mark: None,
            has_user_force: code.force.is_some(),
            stats: Stats::default(),
        };
        // Some drivers finish compiling a kernel at its first launch. A step with no particles makes
        // that part of starting, and not of the first real step.
        simulation.load(&State {
            particles: Vec::new(),
            progress: state.progress.clone(),
            impulses: state.impulses.clone(),
            ..*state
        })?;
        simulation.step()?;
        simulation.stats = Stats::default();
        simulation.load(state)?;
        Ok(simulation)
    }

    /// In seconds, at the end of the last step.
    pub fn time(&self) -> f64 {
        seconds(self.progress.ticks)
    }

    pub fn spacing(&self) -> f64 {
        self.setup.units.length
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The most particles that there is room for.
    pub fn capacity(&self) -> usize {
        self.buffers.room.particles
    }

    pub fn scene(&self) -> &Scene {
        &self.setup.scene
    }

    pub fn stats(&self) -> Stats {
        let fields = size_of::<f32>() * self.setup.solids.fields.len();
        Stats { device_bytes: self.buffers.room.bytes().sum::<u64>() + fields as u64, ..self.stats }
    }

    /// Waits for the device to finish the last step.
    pub fn finish(&self) -> Result<()> {
        Ok(self.queue.finish()?)
    }

    pub fn set_hand(&mut self, hand: Option<Hand>) {
        self.hand = hand;
    }

    /// Carries the body with this index towards a point. `None` lets go of it.
    pub fn hold(&mut self, body: Option<(usize, Vec3)>) {
        self.held = body;
    }
}
