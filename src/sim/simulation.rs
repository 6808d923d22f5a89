//! A running scene: its parts, the order of a step, and nothing of any one method.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use nalgebra::Isometry3;

use super::accuracy::Accuracy;
use super::audit::Audit;
use super::change::{Change, Consequences};
use super::configuration::{Code, Dimensions, Features, Tuning};
use super::environment::Environment;
use super::forces::Hand;
use super::ledger::Ledger;
use super::oversize::Demand;
use super::particles::{Backup, Particle, ParticleState, Particles, extra_columns};
use super::probes::{Energy, Probes, Reading};
use super::resolution::TooSmall;
use super::snapshot::Snapshot;
use super::solids::colliders;
use super::solver::{Solver, Step, Workload};
use super::sources::{capacity_for, fill};
use super::squeeze::squeeze;
use super::state::{Progress, State};
use super::stats::{Stats, Unstable, Unsupported};
use super::units::{self, Units};
use super::{dye, materials, methods, sizing, warnings};
use crate::compute::{Context, Queue};
use crate::launch::{Kernels, Launcher, Stage, joined};
use crate::scene::{Measure, SIDES, Scene, Vec3};

/// The step that is looked ahead by before any has been taken, in seconds.
const FIRST_LOOK: f64 = 1e-3;
/// How much more room a river is given than it needs, when it runs out.
const GROWTH: f64 = 1.25;

/// A state on the device that a simulation can go back to, or none.
#[derive(Default)]
pub struct Mark(Option<(Progress, Backup)>);

pub struct Simulation {
    // First, so that its queue finishes before the buffers go.
    pub(super) launcher: Launcher,
    pub(super) environment: Environment,
    pub(super) dimensions: Dimensions,
    pub(super) particles: Particles,
    pub(super) solver: Box<dyn Solver>,
    probes: Probes,
    /// What [`rewind`](Self::rewind) goes back to.
    mark: Option<(Progress, Backup)>,
    stats: Stats,
    accuracy: Accuracy,
    audit: Audit,
}

/// Starting and stepping.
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
        let features = Features::of(scene, &materials::in_use(scene, []), code);
        Demand { device, tuning, features, first_count: None }.check(scene, spacing)?;

        // Compiling and the colliders each keep only one core busy.
        let recipe = methods::recipe(tuning, features, code)?;
        let (particles, kernels) = thread::scope(|scope| {
            let kernels = scope.spawn(|| Kernels::build(context, recipe));
            scope.spawn(|| colliders(scene));
            (fill::particles(&scene.at(0.0), spacing), joined(kernels.join()))
        });
        ensure!(
            !particles.is_empty() || scene.has_supply() || scene.is_dry(),
            "the scene has no fluid: at a spacing of {spacing:.3} m no particle fits in its shapes, \
             inside the tank and outside the solids"
        );
        let state = State::first(scene, spacing, particles);
        Self::from_state(context, scene, code, &state, tuning, Some(kernels?))
    }

    /// Goes on from a saved state. On the same build and device it gives the same bits.
    pub fn resume(context: &Context, scene: &Scene, code: &Code, state: &State) -> Result<Self> {
        state.check(scene)?;
        Self::from_state(context, scene, code, state, Tuning::of(context.device()), None)
    }

    fn from_state(
        context: &Context,
        scene: &Scene,
        code: &Code,
        state: &State,
        tuning: Tuning,
        built: Option<Kernels>,
    ) -> Result<Self> {
        let in_use = materials::in_use(scene, state.particles.iter().map(ParticleState::material));
        let (mut features, spacing) = (Features::of(scene, &in_use, code), state.spacing);
        features.dye |= state.particles.iter().any(|particle| particle.dye.w() > 0.0);
        Unsupported::check(scene)?;
        let capacity = capacity_for(scene, spacing, state.progress.sources.first_count)
            .max(state.particles.len() as f64);
        let (device, first_count) = (context.device(), Some(state.progress.sources.first_count));
        let demand = Demand { device, tuning, features, first_count };
        let dimensions = demand.dimensions(scene, spacing, capacity)?;

        warnings::log(scene, None, spacing);

        let recipe = methods::recipe(tuning, features, code)?;
        let built = built.filter(|kernels| kernels.recipe == recipe);
        let kernels = built.map_or_else(|| Kernels::build(context, recipe), Ok)?;
        let queue = Queue::new(context)?;
        let (particles, solver) = allocate(&queue, dimensions)?;
        let mut simulation = Self {
            environment: Environment::new(
                &queue,
                scene,
                &state.progress,
                Units { length: spacing },
                features,
                in_use,
            )?,
            launcher: Launcher { queue, kernels },
            dimensions,
            particles,
            solver,
            probes: Probes::new(context)?,
            mark: None,
            stats: Stats::default(),
            accuracy: Accuracy::default(),
            audit: Audit::default(),
        };
        // Some drivers finish compiling a kernel at its first launch. A step with no particles makes
        // that part of starting, and not of the first real step.
        simulation.load(&State {
            spacing,
            progress: state.progress.clone(),
            particles: Vec::new(),
        })?;
        simulation.step()?;
        (simulation.stats, simulation.accuracy, simulation.audit) = Default::default();
        for side in simulation.environment.sources.shut_sides() {
            tracing::warn!(
                "solids cover all of the {} side, so nothing passes it",
                SIDES[side.index()]
            );
        }
        simulation.load(state)?;
        Ok(simulation)
    }

    /// Advances by one whole step. A blow-up gives an [`Unstable`].
    pub fn step(&mut self) -> Result<()> {
        let ticks = self.plan_step()?;
        self.make_room(units::seconds(ticks))?;
        let keeps_ledger = self.keeps_ledger();
        let Self { launcher, environment, particles, solver, stats, accuracy, audit, .. } = self;
        environment.ledger.is_kept = keeps_ledger;
        if keeps_ledger {
            launcher.queue.clear(&environment.ledger.sums)?;
        }
        let (time, dt) = (environment.clock.time(), units::seconds(ticks));

        let step = Step::new(launcher, environment, dt);
        let (Step { world, kick, .. }, solution) = (step, solver.solve(step, particles)?);
        Unstable::check(environment, &solution, stats.inaccuracy)?;
        stats.record(dt, &solution);
        stats.inaccuracy =
            accuracy.judge(&environment.scene.solver, environment.allowance, (time, dt), &solution);

        let first_born = particles.count;
        for (source, layer) in environment.sources.advance(time, dt, particles.free_slots()) {
            let step = Step { launcher, environment, world, dt, kick };
            solver.emit(step, particles, &solution, layer, environment.sources.sites(source))?;
            particles.count += layer.count as usize;
            if keeps_ledger {
                Audit::enter_births(step, particles, source, layer)?;
            }
        }
        environment.sources.warn_if_blocked(&launcher.queue)?;
        environment.advance(&launcher.queue, ticks, &solution.impulses)?;
        let (obstacles, materials) = (environment.solids.arguments(), &environment.materials.table);
        particles.advect(
            launcher,
            (environment.with_exits(world), dt),
            (obstacles, &environment.ledger.sums),
            materials,
            solution.velocity,
            solution.transport,
        )?;
        if keeps_ledger {
            let step = Step { launcher, environment, world, dt, kick };
            audit.close_step(step, particles, first_born, solution.compression)?;
        }
        if environment.features.dye {
            dye::mix(launcher, particles, environment.clock.ticks, dt)?;
        }
        if solution.may_stall || !environment.sources.saved.stalled.is_empty() {
            self.stall_sources()?;
        }
        Ok(())
    }

    fn stall_sources(&mut self) -> Result<()> {
        let read = |(source, position)| {
            Ok((source, self.measure(&Measure::Pressure { position })?.values()[0]))
        };
        let pressures =
            self.environment.sources.mouths().into_iter().map(read).collect::<Result<_>>()?;
        let Environment { sources, scene, clock, .. } = &mut self.environment;
        sources.stall(scene, clock.time(), pressures);
        Ok(())
    }

    /// Chooses the next step's length in ticks, and sets the environment for it. Tracks can call for a
    /// shorter step, so they are looked at first.
    fn plan_step(&mut self) -> Result<u64> {
        let Self { launcher, environment, particles, solver, .. } = self;
        environment.sources.measure(launcher, particles.count, &particles.fields.position)?;
        environment
            .look_ahead(&launcher.queue, environment.clock.last_step().unwrap_or(FIRST_LOOK))?;
        let ticks = units::ticks(solver.time_step(environment));
        environment.look_ahead(&launcher.queue, units::seconds(ticks))?;
        Ok(ticks)
    }

    /// Gives a river more slots when it needs them, and starts the ids again before they run out.
    fn make_room(&mut self, dt: f64) -> Result<()> {
        let (Environment { written: scene, sources, features, .. }, old) =
            (&self.environment, self.dimensions);
        let births = sources.most_births(dt);
        let needed = self.count() as f64 + births;
        let may_grow = !scene.inlets.is_empty()
            && scene.tank.capacity.is_none()
            && needed > old.particles as f64;
        let device = self.launcher.queue.context().device();
        let grown = may_grow.then(|| {
            sizing::dimensions(
                device,
                scene,
                self.spacing(),
                GROWTH * needed,
                old.tuning,
                *features,
            )
        });
        let (grown, lacks_ids) =
            (grown.flatten(), f64::from(sources.saved.next_id) + births >= f64::from(u32::MAX));
        if grown.is_none() && !lacks_ids {
            return Ok(());
        }
        let mut state = self.save()?;
        if lacks_ids {
            tracing::info!(
                "at {:.3} s the ids have run out, and the particles are numbered from 0 again",
                self.time()
            );
            state.renumber();
        }
        if let Some(dimensions) = grown {
            ((self.particles, self.solver), self.dimensions) =
                (allocate(&self.launcher.queue, dimensions)?, dimensions);
        }
        self.load(&state)
    }

    /// Waits for the device to finish the last step.
    pub fn finish(&self) -> Result<()> {
        Ok(self.launcher.queue.finish()?)
    }

    /// A force or a moment probe has it kept anyway. It changes no result, and slows the steps a little.
    pub fn keep_ledger(&mut self, is_wanted: bool) {
        self.audit.is_asked_for = is_wanted;
    }

    fn keeps_ledger(&self) -> bool {
        let scene = &self.environment.scene;
        let is_read = scene.probes.iter().any(|probe| probe.measure.is_load());
        (self.audit.is_asked_for || is_read) && !scene.solver.method.is_sph()
    }

    /// That of the steps since the last call, if it has been kept for any.
    pub fn take_ledger(&mut self) -> Option<Ledger> {
        Some(std::mem::take(&mut self.audit.total)).filter(|ledger| ledger.steps > 0)
    }

    pub fn set_hand(&mut self, hand: Option<Hand>) {
        self.environment.hand = hand;
    }

    /// Carries the body with this index towards a point. `None` lets go of it.
    pub fn hold(&mut self, body: Option<(usize, Vec3)>) {
        self.environment.solids.held = body;
    }
}

/// Saving, going back and editing.
impl Simulation {
    pub fn save(&mut self) -> Result<State> {
        let particles = self.particles.save(&self.launcher.queue)?;
        Ok(State { spacing: self.spacing(), progress: self.progress()?, particles })
    }

    pub(super) fn load(&mut self, state: &State) -> Result<()> {
        self.particles.load(&self.launcher.queue, &state.particles)?;
        self.settle(&state.progress, &state.particles)
    }

    /// Remembers the present state on the device, for [`rewind`](Self::rewind).
    pub fn mark(&mut self) -> Result<()> {
        let reused = self.mark.take().map(|(_, backup)| backup);
        self.mark = Some((self.progress()?, self.particles.back_up(&self.launcher.queue, reused)?));
        Ok(())
    }

    /// For keeping several. One serves only under the scene that it was made with.
    pub fn swap_mark(&mut self, other: &mut Mark) {
        std::mem::swap(&mut self.mark, &mut other.0);
    }

    /// The memory that a mark takes.
    pub fn mark_bytes(&self) -> u64 {
        (self.capacity() * size_of::<ParticleState>()) as u64
    }

    /// Goes back to the last [`mark`](Self::mark). The scene stays as it is now.
    pub fn rewind(&mut self) -> Result<()> {
        let (progress, backup) =
            self.mark.as_ref().context("there is no earlier state to go back to")?;
        self.particles.restore(&self.launcher.queue, backup)?;
        (self.audit.last_step, self.audit.total) = Default::default();
        self.settle(&progress.clone(), &[])
    }

    /// The spacing and the fluids of `scene` are ignored: they only matter at the start.
    pub fn prepare(&self, scene: &Scene, code: &Code) -> Change {
        Change::new(&self.launcher, &self.environment, self.dimensions.tuning, scene, code)
    }

    /// Builds first, if that wasn't done. After an error the simulation is as it was.
    pub fn apply(&mut self, mut change: Change) -> Result<()> {
        Unsupported::check(&change.scene)?;
        let kernels = change.take_kernels(&self.launcher, &self.environment)?;
        let Consequences { material_indices, materials_in_use, features } =
            change.consequences(&self.environment);
        let (queue, old, scene, spacing) =
            (&self.launcher.queue, &self.environment, &change.scene, self.spacing());

        // Memory is kept while it is enough, so that a slider doesn't reallocate at every move.
        let capacity =
            capacity_for(scene, spacing, old.sources.saved.first_count).max(self.capacity() as f64);
        let (device, tuning) = (queue.context().device(), self.dimensions.tuning);
        let first_count = Some(old.sources.saved.first_count);
        let demand = Demand { device, tuning, features, first_count };
        let dimensions = demand.dimensions(scene, spacing, capacity)?;
        let is_reloaded = dimensions != self.dimensions
            || scene.tank.size != old.scene.tank.size
            || old.materials.in_use.iter().any(|&index| material_indices[index] != index);
        let mut particles = is_reloaded.then(|| self.particles.save(queue)).transpose()?;
        if let Some(particles) =
            particles.as_mut().filter(|_| scene.tank.size != old.scene.tank.size)
        {
            squeeze(particles, spacing, old.scene.tank.size, scene)?;
        }
        let allocated =
            (dimensions != self.dimensions).then(|| allocate(queue, dimensions)).transpose()?;

        let mut progress = self.progress()?;
        progress.carry_over(&old.written, scene, self.stats.last_compression);
        let mut environment =
            Environment::new(queue, scene, &progress, old.units, features, materials_in_use)?;
        (environment.hand, environment.solids.held) = (old.hand, old.solids.held);
        environment.load(queue, &progress)?;

        let old = std::mem::replace(&mut self.environment, environment).written;
        warnings::log(scene, Some(&old), spacing);
        if let Some(kernels) = kernels {
            self.launcher.kernels = kernels;
        }
        if let Some(allocated) = allocated {
            ((self.particles, self.solver), self.dimensions) = (allocated, dimensions);
        }
        let Some(mut particles) = particles else {
            if let Some((marked, _)) = &mut self.mark {
                marked.carry_over(&old, scene, self.stats.last_compression);
            }
            return Ok(());
        };
        for particle in &mut particles {
            particle.position.0[3] = material_indices[particle.material()] as f32;
        }
        self.load(&State { spacing, progress, particles })?;
        if self.mark.take().is_some() { self.mark() } else { Ok(()) }
    }

    fn progress(&self) -> Result<Progress> {
        self.environment.save(&self.launcher.queue, self.solver.save(&self.launcher.queue)?)
    }

    /// Takes up a state that no step led to, once its particles are on the device.
    fn settle(&mut self, progress: &Progress, particles: &[ParticleState]) -> Result<()> {
        self.environment.load(&self.launcher.queue, progress)?;
        self.solver.load(&self.environment, &progress.solver, particles)?;
        let step =
            Step::new(&self.launcher, &self.environment, self.solver.time_step(&self.environment));
        let compression = self.solver.settle(step, &mut self.particles)?;
        self.stats.last_compression = compression;
        // Particles that another solver left are uneven by this one's measure.
        if progress.solver.is_empty() && progress.clock.ticks > 0 {
            self.environment.allowance = progress.allowance.max(compression);
        }
        Ok(())
    }
}

/// Reading. None of it changes what the next step does.
impl Simulation {
    pub fn context(&self) -> &Context {
        self.launcher.queue.context()
    }

    /// In seconds, at the end of the last step.
    pub fn time(&self) -> f64 {
        self.environment.clock.time()
    }

    pub fn spacing(&self) -> f64 {
        self.environment.units.length
    }

    pub fn count(&self) -> usize {
        self.particles.count
    }

    /// The most particles that there is room for.
    pub fn capacity(&self) -> usize {
        self.particles.capacity
    }

    #[expect(clippy::misnamed_getters, reason = "the other is what tracks have made of it")]
    pub fn scene(&self) -> &Scene {
        &self.environment.written
    }

    /// What the spacing is too coarse for.
    pub fn too_small(&self) -> Arc<[TooSmall]> {
        self.environment.too_small()
    }

    pub fn stats(&self) -> Stats {
        let scratch = methods::of(self.dimensions.features.method).scratch();
        let particles: u64 = Particles::buffer_bytes(self.dimensions, scratch).iter().sum();
        let device_bytes =
            particles + self.solver.device_bytes() + self.environment.solids.device_bytes();
        let (method, emitters_waiting) =
            (self.scene().solver.method.name(), self.environment.sources.are_waiting);
        Stats { method, device_bytes, emitters_waiting, ..self.stats }
    }

    /// Fills `into` with the state at `time`, and waits until another queue may read it.
    pub fn snapshot(&mut self, time: f64, into: &mut Snapshot) -> Result<()> {
        into.take(self.last_step(), &self.particles, &*self.solver, self.blend(time))?;
        self.finish()
    }

    /// The particles at `time`, by id. Density and pressure are those of the whole last step.
    pub fn particles(&mut self, time: f64) -> Result<Vec<Particle>> {
        let densities = self.solver.densities(self.last_step(), &self.particles)?;
        let Environment { scene, units, .. } = &self.environment;
        self.particles.export(
            &self.launcher.queue,
            self.blend(time),
            &densities,
            &scene.materials,
            *units,
        )
    }

    /// Of [`Particle::extra`], those that this scene has: each with its index and its name.
    pub fn extra_columns(&self) -> Vec<(usize, &'static str)> {
        extra_columns(self.environment.features)
    }

    /// Those of the scene's solids, at a time in the last step.
    pub fn poses(&self, time: f64) -> Vec<Isometry3<f64>> {
        let mut poses = self.environment.solids.poses(self.blend(time));
        poses.truncate(self.scene().solids.len());
        poses
    }

    /// One reading for each of the scene's probes, at the end of the last step.
    pub fn probes(&mut self) -> Result<Vec<Reading>> {
        self.environment.scene.probes.iter().map(|probe| self.measure(&probe.measure)).collect()
    }

    pub fn measure(&self, measure: &Measure) -> Result<Reading> {
        let ledger = self.keeps_ledger().then_some(&self.audit.last_step);
        self.probes.measure(self.last_step(), &self.particles, &*self.solver, ledger, measure)
    }

    pub fn energy(&mut self) -> Result<Energy> {
        self.probes.energy(self.last_step(), &self.particles)
    }

    /// Starts to time every kernel, which slows the steps a little.
    pub fn start_timing(&self) {
        self.launcher.queue.start_timing();
    }

    /// The device's time in each stage since [`start_timing`](Self::start_timing), in their order.
    pub fn stop_timing(&self) -> Result<Vec<(Stage, Duration)>> {
        self.launcher.stop_timing()
    }

    pub fn workload(&self) -> Result<Workload> {
        let iterations = self.stats.iterations as f64 / self.stats.steps.max(1) as f64;
        self.solver.workload(self.last_step(), &self.particles, iterations)
    }

    fn last_step(&self) -> Step<'_> {
        Step::new(&self.launcher, &self.environment, self.particles.span())
    }

    /// How far into the last step a time lies, from 0 to 1.
    fn blend(&self, time: f64) -> f64 {
        let span = self.particles.span();
        if span > 0.0 { (1.0 - (self.time() - time) / span).clamp(0.0, 1.0) } else { 1.0 }
    }
}

fn allocate(queue: &Queue, dimensions: Dimensions) -> Result<(Particles, Box<dyn Solver>)> {
    let method = methods::of(dimensions.features.method);
    let particles = Particles::new(queue, dimensions, method.scratch())?;
    Ok((particles, method.start(queue, dimensions)?))
}
