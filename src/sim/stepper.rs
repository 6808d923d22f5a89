//! The order of a step, and the parts that it works on. It knows a method only by its traits.

use super::accuracy::{Accuracy, check_stability};
use super::audit::Audit;
use super::configuration::Dimensions;
use super::dye;
use super::environment::Environment;
use super::error::Result;
use super::particles::{ParticleState, Particles};
use super::plan::Plan;
use super::probes::{Probes, Reading};
use super::solver::{Solver, Step};
use super::sources::Source;
use super::state::{Progress, State};
use super::stats::Stats;
use super::units;
use crate::compute::Queue;
use crate::launch::Launcher;
use crate::scene::Measure;

/// The step that is looked ahead by before any has been taken, in seconds.
const FIRST_LOOK: f64 = 1e-3;
/// How much more room a river is given than it needs, when it runs out.
const GROWTH: f64 = 1.25;

pub struct Stepper {
    // First, so that its queue finishes before the buffers go.
    pub launcher: Launcher,
    pub environment: Environment,
    pub plan: Plan,
    pub dimensions: Dimensions,
    pub particles: Particles,
    pub solver: Box<dyn Solver>,
    pub probes: Probes,
    pub stats: Stats,
    pub audit: Audit,
    accuracy: Accuracy,
}

impl Stepper {
    pub fn new(
        launcher: Launcher,
        environment: Environment,
        plan: Plan,
        dimensions: Dimensions,
        state: &State,
    ) -> Result<Self> {
        let (particles, solver) = allocate(&launcher.queue, plan, dimensions)?;
        let probes = Probes::new(launcher.queue.context())?;
        let (stats, audit, accuracy) = Default::default();
        let mut stepper = Self {
            launcher,
            environment,
            plan,
            dimensions,
            particles,
            solver,
            probes,
            stats,
            audit,
            accuracy,
        };
        // Some drivers finish compiling a kernel at its first launch. A step with no particles makes
        // that part of starting, and not of the first real step.
        stepper.load(&State {
            spacing: state.spacing,
            progress: state.progress.clone(),
            particles: Vec::new(),
        })?;
        stepper.step()?;
        (stepper.stats, stepper.accuracy, stepper.audit) = Default::default();
        stepper.environment.sources.warn_if_covered();
        stepper.load(state)?;
        Ok(stepper)
    }

    /// Advances by one whole step.
    pub fn step(&mut self) -> Result<()> {
        let ticks = self.plan_step()?;
        self.make_room(units::seconds(ticks))?;
        let keeps_ledger = self.keeps_ledger();
        let Self { launcher, environment, particles, solver, stats, accuracy, audit, .. } = self;
        environment.ledger.is_kept = keeps_ledger;
        if keeps_ledger {
            launcher.queue.clear(&environment.ledger.sums)?;
        } else {
            audit.last_step = Default::default();
        }
        let (time, dt) = (environment.clock.time(), units::seconds(ticks));

        let step = Step::new(launcher, environment, dt);
        let (Step { world, kick, .. }, solution) = (step, solver.solve(step, particles)?);
        check_stability(environment, &solution, stats.inaccuracy)?;
        stats.record(dt, &solution);
        stats.inaccuracy = accuracy.judge(environment, (time, dt), &solution);

        let first_born = particles.count;
        let layers =
            environment.sources.advance(&launcher.queue, time, dt, particles.free_slots())?;
        for (source, layer) in layers {
            let step = Step { launcher, environment, world, dt, kick };
            let sites = environment.sources.sites(source);
            if source == Source::Rain {
                solver.place_rain(step, layer, sites)?;
            }
            solver.emit(step, particles, &solution, layer, sites)?;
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
            self.environment.sources.mouths().into_iter().map(read).collect::<Result<Vec<_>>>()?;
        let Environment { sources, scene, clock, .. } = &mut self.environment;
        sources.stall(&scene.world, clock.time(), &pressures);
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

    /// Gives a river, a sea or rain more slots when it needs them, and starts the ids again before they run out.
    fn make_room(&mut self, dt: f64) -> Result<()> {
        let (Environment { written: scene, sources, .. }, old) =
            (&self.environment, self.dimensions);
        let births = sources.most_births(dt);
        let needed = self.particles.count as f64 + births;
        let may_grow = scene.world.has_endless_supply()
            && scene.world.tank.capacity.is_none()
            && needed > old.particles as f64;
        let device = self.launcher.queue.context().device();
        let grown =
            may_grow.then(|| self.plan.fit(device, &scene.world, self.spacing(), GROWTH * needed));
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
                (allocate(&self.launcher.queue, self.plan, dimensions)?, dimensions);
        }
        self.load(&state)
    }

    pub fn keeps_ledger(&self) -> bool {
        let scene = &self.environment.scene;
        let is_read = scene.world.probes.iter().any(|probe| probe.measure.is_load());
        (self.audit.is_asked_for || is_read) && self.plan.features.scheme.keeps_ledger
    }

    pub fn save(&self) -> Result<State> {
        let particles = self.particles.save(&self.launcher.queue)?;
        Ok(State { spacing: self.spacing(), progress: self.progress()?, particles })
    }

    pub fn load(&mut self, state: &State) -> Result<()> {
        self.particles.load(&self.launcher.queue, &state.particles)?;
        self.settle(&state.progress, &state.particles)
    }

    pub fn progress(&self) -> Result<Progress> {
        self.environment.save(&self.launcher.queue, self.solver.save(&self.launcher.queue)?)
    }

    /// Takes up a state that no step led to, once its particles are on the device.
    pub fn settle(&mut self, progress: &Progress, particles: &[ParticleState]) -> Result<()> {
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

    pub fn measure(&self, measure: &Measure) -> Result<Reading> {
        let ledger = self.keeps_ledger().then_some(&self.audit.last_step);
        self.probes.measure(self.last_step(), &self.particles, &*self.solver, ledger, measure)
    }

    pub fn time(&self) -> f64 {
        self.environment.clock.time()
    }

    pub fn spacing(&self) -> f64 {
        self.environment.units.length
    }

    pub fn last_step(&self) -> Step<'_> {
        Step::new(&self.launcher, &self.environment, self.particles.span())
    }

    /// How far into the last step a time lies, from 0 to 1.
    pub fn blend(&self, time: f64) -> f64 {
        let span = self.particles.span();
        if span > 0.0 { (1.0 - (self.time() - time) / span).clamp(0.0, 1.0) } else { 1.0 }
    }
}

pub fn allocate(
    queue: &Queue,
    plan: Plan,
    dimensions: Dimensions,
) -> Result<(Particles, Box<dyn Solver>)> {
    let particles = Particles::new(queue, dimensions, plan.method.scratch())?;
    Ok((particles, plan.method.start(queue, dimensions)?))
}
