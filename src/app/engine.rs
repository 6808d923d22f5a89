//! A simulation that is advanced frame by frame, and turned into pictures.

use std::ops::ControlFlow;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::compute::{self, Context};
use crate::launch::joined;
use crate::picture::{Picture, PictureKernels, Preparer};
use crate::scene::Scene;
use crate::sim::{self, Code, Simulation, State, Stats, capacity_for};

/// Whether it is the kernels' source that is wrong, and not the scene.
pub fn is_build_error(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(compute::Error::Build { .. }))
        || matches!(error.downcast_ref(), Some(sim::Error::Device(compute::Error::Build { .. })))
}

/// How far a frame moves the simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advance {
    None,
    Seconds(f64),
    Steps(u32),
    /// Up to a time, which must be no earlier than the one shown.
    To(f64),
}

#[derive(Clone, Copy, Default)]
pub struct Status {
    /// The time that is shown.
    pub time: f64,
    /// The time that it started or resumed at.
    pub start_time: f64,
    pub particles: usize,
    /// The particles that the user's scene has room for. Those that were poured are not counted.
    pub nominal_particles: usize,
    pub spacing: f64,
    pub stats: Stats,
    /// The wall time spent on steps.
    pub stepping: Duration,
}

pub struct Engine {
    pub initial_scene: Scene,
    pub simulation: Simulation,
    pub preparer: Preparer,
    start_time: f64,
    stepping: Duration,
    /// How many particles the scene began with.
    first_count: u64,
    nominal_particles: usize,
}

impl Engine {
    /// Starts a scene from its beginning, or from a checkpoint's state.
    pub fn new(
        context: &Context,
        scene: &Scene,
        code: &Code,
        state: Option<&State>,
    ) -> Result<Self> {
        let (simulation, kernels) = thread::scope(|scope| {
            let kernels =
                scope.spawn(|| PictureKernels::build(context, code.kernel_folder.as_deref()));
            let simulation = Simulation::start(context, scene, code, state);
            (simulation, joined(kernels.join()))
        });
        let simulation = simulation?;
        let (count, room, method) =
            (simulation.count(), simulation.capacity(), simulation.stats().method);
        let more = if room > count { format!(" and room for {room}") } else { String::new() };
        tracing::info!("{count} particles{more}, with {method}");
        Ok(Self {
            initial_scene: scene.clone(),
            first_count: state
                .map_or(simulation.count() as u64, |state| state.progress.sources.first_count),
            nominal_particles: simulation.capacity(),
            start_time: simulation.time(),
            simulation,
            preparer: Preparer::new(context, kernels?)?,
            stepping: Duration::ZERO,
        })
    }

    /// `scene` is the user's, which has no nozzle for a pour.
    pub fn count_nominal_particles(&mut self, scene: &Scene) {
        self.nominal_particles =
            capacity_for(scene, self.simulation.spacing(), self.first_count) as usize;
    }

    pub fn status(&self) -> Status {
        let simulation = &self.simulation;
        Status {
            time: simulation.time(),
            start_time: self.start_time,
            particles: simulation.count(),
            nominal_particles: self.nominal_particles,
            spacing: simulation.spacing(),
            stats: simulation.stats(),
            stepping: self.stepping,
        }
    }

    /// Moves on by a frame, and calls `stepped` after each step. When `budget` runs out the
    /// frame ends early, so that under load simulated time slows and the frame rate holds.
    pub fn advance(
        &mut self,
        advance: Advance,
        budget: Option<Duration>,
        mut stepped: impl FnMut(&mut Simulation),
    ) -> Result<()> {
        let (end, most_steps) = match advance {
            Advance::None => return Ok(()),
            Advance::Seconds(seconds) => (self.simulation.time() + seconds, u32::MAX),
            Advance::To(time) => (time, u32::MAX),
            Advance::Steps(0) => (self.simulation.step_end(), 0),
            Advance::Steps(steps) => (f64::INFINITY, steps),
        };
        let (began, mut aside, mut steps) = (Instant::now(), Duration::ZERO, 0);
        self.simulation.advance_to(end, |simulation| {
            steps += 1;
            let paused = Instant::now();
            stepped(simulation);
            aside += paused.elapsed();
            let is_late = budget.is_some_and(|budget| began.elapsed() > budget);
            if is_late || steps == most_steps {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        self.stepping += began.elapsed().saturating_sub(aside);
        Ok(())
    }

    /// Goes back to the state that was last marked.
    pub fn rewind(&mut self) -> Result<()> {
        self.simulation.rewind()?;
        self.preparer.reset();
        Ok(())
    }

    /// The present moment, with the look and the camera of `wanted`, and all else as it is being simulated.
    pub fn picture(&mut self, wanted: &Scene) -> Result<Picture> {
        let time = self.simulation.time();
        let scene = self.simulation.scene().shown_like(wanted).at(time);
        self.preparer.picture_of(&mut self.simulation, scene, time)
    }
}
