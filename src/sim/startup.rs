//! From a scene, or a saved state, to a stepper that is ready: one pass, from top to bottom.

use std::borrow::Cow;
use std::thread;

use super::configuration::{Code, Tuning};
use super::environment::Environment;
use super::error::{Error, Result};
use super::memory_check::MemoryCheck;
use super::particles::ParticleState;
use super::plan::Plan;
use super::scheme::Scheme;
use super::solids::colliders;
use super::solver::Method;
use super::sources::{capacity_for, fill};
use super::spacing::{given_spacing, real_time_count, spacing_for};
use super::state::State;
use super::stepper::Stepper;
use super::units::Units;
use super::{materials, methods, warnings};
use crate::compute::{Context, Queue};
use crate::launch::{Kernels, Launcher, joined};
use crate::scene::Scene;

pub struct Startup<'a> {
    pub context: &'a Context,
    pub scene: &'a Scene,
    pub code: &'a Code,
    pub method: &'static dyn Method,
    pub tuning: Tuning,
}

impl<'a> Startup<'a> {
    pub fn new(context: &'a Context, scene: &'a Scene, code: &'a Code) -> Self {
        let (method, tuning) = (methods::of(scene.solver.method), Tuning::of(context.device()));
        Self { context, scene, code, method, tuning }
    }

    pub fn run(self, saved: Option<&State>) -> Result<Stepper> {
        let Self { context, scene, code, method, tuning } = self;
        let device = context.device();
        saved.map_or(Ok(()), |state| state.check(scene))?;
        let spacing = (saved.map(|state| state.spacing).or(given_spacing(scene)))
            .unwrap_or_else(|| spacing_for(scene, real_time_count(device)));

        // What to build. Saved particles may have materials, dye and heat that the scene no longer pours.
        let present = saved.map_or(&[][..], |state| &state.particles);
        let in_use = materials::in_use(&scene.world, present.iter().map(ParticleState::material));
        let mut plan = Plan::new(method, tuning, scene, &in_use, code);
        plan.features.keep_fields(
            present.iter().any(|particle| particle.dye.w() > 0.0),
            present.iter().any(|particle| particle.heat != Default::default()),
        );
        plan.check_support(scene)?;

        // An estimate refuses a scene that is too large, before filling it takes the host's memory.
        let first_count = saved.map(|state| state.progress.sources.first_count);
        let memory = MemoryCheck { device, plan, first_count };
        memory.check(scene, spacing)?;

        // Compiling and making the colliders each keep only one core busy.
        let recipe = plan.recipe(code)?;
        let (state, kernels) = thread::scope(|scope| {
            let kernels = scope.spawn(|| Kernels::build(context, recipe));
            scope.spawn(|| colliders(&scene.world));
            let filled = || first_state(scene, plan.features.scheme, spacing).map(Cow::Owned);
            (saved.map_or_else(filled, |state| Ok(Cow::Borrowed(state))), joined(kernels.join()))
        });
        let state = state?;

        // Now the count is known.
        let first_count = state.progress.sources.first_count;
        let capacity = capacity_for(scene, spacing, first_count).max(state.particles.len() as f64);
        let memory = MemoryCheck { first_count: Some(first_count), ..memory };
        let dimensions = memory.dimensions(scene, spacing, capacity)?;
        warnings::log(scene, None, spacing);

        let (launcher, units) = (
            Launcher { kernels: kernels?, queue: Queue::new(context)? },
            Units { length: spacing },
        );
        let environment = Environment::new(
            &launcher.queue,
            scene,
            &state.progress,
            units,
            plan.features,
            in_use,
        )?;
        Stepper::new(launcher, environment, plan, dimensions, &state)
    }
}

fn first_state(scene: &Scene, scheme: Scheme, spacing: f64) -> Result<State> {
    let particles = fill::particles(&scene.at(0.0), scheme, spacing);
    if particles.is_empty() && !scene.world.has_supply() && !scene.world.is_dry() {
        return Err(Error::NoFluid { spacing });
    }
    Ok(State::first(scene, spacing, particles))
}
