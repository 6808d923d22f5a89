//! A running scene, as its owner sees it: the present time, and the ways to move, change and read it.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use nalgebra::Isometry3;

use super::change::Change;
use super::configuration::Code;
use super::error::{Error, Result};
use super::flood_maps::{FloodMaps, MapKeeper};
use super::forces::Hand;
use super::grid_values::GridValues;
use super::ledger::Ledger;
use super::mark::Mark;
use super::particles::{Particle, ParticleState, Particles, extra_columns, vertices};
use super::probes::{Energy, Reading};
use super::readings::Readings;
use super::resolution::TooSmall;
use super::snapshot::Snapshot;
use super::solver::Workload;
use super::spacing::given_spacing;
use super::startup::Startup;
use super::state::State;
use super::stats::Stats;
use super::stepper::Stepper;
use crate::compute::{Buffer, Context, Queue};
use crate::launch::Stage;
use crate::scene::check::{check, check_single_measure, with_unit_directions};
use crate::scene::{Measure, Scene, Vec3, World};

/// A scene that is running on an OpenCL device.
///
/// The solver chooses the length of its steps, and never shortens one to meet a time. So the present
/// [`time`](Self::time) can lie inside the last step, and particles and solids are then interpolated.
/// The same scene gives the same bits on the same build and device, however it is advanced and read.
pub struct Simulation {
    pub(super) stepper: Stepper,
    code: Code,
    time: f64,
    /// How far `time` is ahead of the time that was asked for. Only resuming leaves any.
    pub(crate) lead: f64,
    /// What [`rewind`](Self::rewind) goes back to.
    mark: Mark,
    /// The flood maps, once they have been asked for.
    maps: Option<MapKeeper>,
}

/// Starting, advancing and changing.
impl Simulation {
    /// Checks the scene, fills its fluids and builds the kernels, which can take some seconds.
    pub fn new(context: &Context, scene: &Scene) -> Result<Self> {
        Self::with_code(context, scene, &Code::default())
    }

    /// As [`new`](Self::new), with OpenCL C of your own.
    pub fn with_code(context: &Context, scene: &Scene, code: &Code) -> Result<Self> {
        scene.check()?;
        Self::start(context, &with_unit_directions(scene), code, None)
    }

    /// From the beginning or from a saved state. The scene is not checked: the window has states
    /// between edits that a file may not have.
    pub(crate) fn start(
        context: &Context,
        scene: &Scene,
        code: &Code,
        saved: Option<&State>,
    ) -> Result<Self> {
        Self::from_startup(Startup::new(context, scene, code), saved)
    }

    pub(super) fn from_startup(startup: Startup, saved: Option<&State>) -> Result<Self> {
        let (code, stepper) = (startup.code.clone(), startup.run(saved)?);
        let mut simulation = Self {
            time: stepper.time(),
            stepper,
            code,
            lead: 0.0,
            mark: Mark::default(),
            maps: None,
        };
        if simulation.scene().presentation.look.style.is_map() {
            simulation.keep_maps()?;
        }
        Ok(simulation)
    }

    /// Moves the present time on by so many seconds, and takes as many steps as that needs.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.advance_with(seconds, |_| ControlFlow::Continue(()))
    }

    /// As [`advance`](Self::advance), and calls `stepped` after each step. That can end it early.
    pub fn advance_with(
        &mut self,
        seconds: f64,
        mut stepped: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&seconds) {
            return Err(Error::BadCall(format!("a simulation can't advance by {seconds} s")));
        }
        let end = self.time - self.lead + seconds;
        self.advance_to(end.max(self.time), |simulation| stepped(simulation))?;
        self.lead = (self.time - end).max(0.0);
        Ok(())
    }

    /// Calls `stepped` after each step, which can end the advance early.
    pub(crate) fn advance_to(
        &mut self,
        end: f64,
        mut stepped: impl FnMut(&mut Self) -> ControlFlow<()>,
    ) -> Result<()> {
        while self.step_end() < end {
            self.step()?;
            if stepped(self).is_break() {
                break;
            }
        }
        self.time = end.min(self.step_end());
        self.finish()
    }

    /// Takes one step, and moves the present time to its end. The device may still be working on it
    /// when this returns.
    pub fn step(&mut self) -> Result<()> {
        self.stepper.step()?;
        (self.time, self.lead) = (self.step_end(), 0.0);
        self.maps.as_ref().map_or(Ok(()), |maps| maps.update(&self.stepper))
    }

    /// Has every step from now on update the [`maps`](Self::maps), which only FLIP makes. An edit of the
    /// tank's size or of a fixed solid ends them.
    pub fn keep_maps(&mut self) -> Result<()> {
        if self.maps.is_none() && self.stepper.plan.features.scheme.cell.is_some() {
            let maps = MapKeeper::new(&self.stepper, self.time)?;
            maps.update(&self.stepper)?;
            self.maps = Some(maps);
        }
        Ok(())
    }

    /// The flood's peaks so far, or `None` if none are [kept](Self::keep_maps).
    pub fn maps(&self) -> Result<Option<FloodMaps>> {
        self.maps.as_ref().map(|maps| maps.read(&self.stepper)).transpose()
    }

    /// The time that the maps begin at, if they are kept.
    pub(crate) fn maps_since(&self) -> Option<f64> {
        self.maps.as_ref().map(|maps| maps.since)
    }

    /// Keeps maps, and goes on from these, which an earlier part of the same run gave.
    pub fn restore_maps(&mut self, maps: &FloodMaps) -> Result<()> {
        self.keep_maps()?;
        self.maps.as_mut().map_or(Ok(()), |own| own.restore(&self.stepper, maps))
    }

    /// Waits for the device to finish the last step. Only timing needs this: reading waits by itself.
    pub fn finish(&self) -> Result<()> {
        Ok(self.stepper.launcher.queue.finish()?)
    }

    /// Changes the scene while it runs, from the next step on. The liquid stays as it is, so a change
    /// to the fluids has no effect, and one to the spacing is refused. A body that is moved starts afresh,
    /// and a value that has a track goes on following it. After an error the simulation is as it was.
    ///
    /// A change of a value is quick. A new feature, such as the first solid, builds the kernels again.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Scene)) -> Result<()> {
        let mut scene = self.scene().clone();
        edit(&mut scene);
        self.set_scene(&scene)
    }

    /// As [`edit`](Self::edit), with a whole scene.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<()> {
        check(scene)?;
        if given_spacing(scene).is_some_and(|spacing| spacing != self.spacing()) {
            return Err(Error::BadCall(
                "the spacing can't change while a scene runs: start a new simulation".into(),
            ));
        }
        self.apply(self.prepare(&with_unit_directions(scene), &self.code))
    }

    /// Whether the steps keep a [`Ledger`]. A force or a moment probe has it kept anyway. It changes no
    /// result, and slows the steps a little. Only FLIP has one.
    pub fn keep_ledger(&mut self, is_wanted: bool) {
        self.stepper.audit.is_asked_for = is_wanted;
    }
}

/// Reading. None of it changes what the next step does.
impl Simulation {
    /// The present time, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The time at the end of the last step. It is less than a step ahead of the present time.
    pub fn step_end(&self) -> f64 {
        self.stepper.time()
    }

    /// The scene that is running, with its latest changes.
    #[expect(clippy::misnamed_getters, reason = "the other is what tracks have made of it")]
    pub fn scene(&self) -> &Scene {
        &self.stepper.environment.written
    }

    /// The OpenCL context that it runs in.
    pub fn context(&self) -> &Context {
        self.stepper.launcher.queue.context()
    }

    /// The side of the cube of liquid that one particle stands for.
    pub fn spacing(&self) -> f64 {
        self.stepper.spacing()
    }

    /// The number of particles, with those that left during the last step.
    pub fn count(&self) -> usize {
        self.stepper.particles.count
    }

    /// The most particles that there is room for. It can grow with an inlet, or with a change.
    pub fn capacity(&self) -> usize {
        self.stepper.particles.capacity
    }

    /// The particles at the present time, in the order of their ids. They are copied from the device.
    pub fn particles(&self) -> Result<Vec<Particle>> {
        self.particles_at(self.time)
    }

    /// The particles at another time of the last step. A time outside the step counts as its nearer end.
    pub fn particles_at(&self, time: f64) -> Result<Vec<Particle>> {
        let Stepper { launcher, environment, particles, solver, .. } = &self.stepper;
        let densities = solver.densities(self.stepper.last_step(), particles)?;
        let (blend, materials) = (self.stepper.blend(time), &environment.scene.world.materials);
        particles.export(&launcher.queue, blend, &densities, materials, environment.units)
    }

    /// The velocity, pressure and fill on the grid of the last step, or `None` with SPH, which has no grid.
    pub fn grid(&self) -> Result<Option<GridValues>> {
        self.stepper.solver.grid_values(self.stepper.last_step())
    }

    /// The values of [`Particle::extra`] that this scene has, each by its index and its name.
    pub fn extra_columns(&self) -> Vec<(usize, &'static str)> {
        extra_columns(self.stepper.plan.features)
    }

    /// Writes the particles at the present time into a buffer on the device, and returns their number.
    /// This is the way into a GL buffer that [`interop`](crate::interop) has acquired on `queue`.
    ///
    /// A vertex is x, y and z in the tank's frame, and then the speed. A particle that left during
    /// the last step has a speed of −1. Their order changes from step to step. The buffer must be in
    /// the simulation's context, and hold [`count`](Self::count) vertices.
    pub fn write_vertices(&self, queue: &Queue, buffer: &Buffer<[f32; 4]>) -> Result<usize> {
        let (stepper, blend) = (&self.stepper, self.stepper.blend(self.time));
        vertices::write(
            &stepper.launcher,
            &stepper.particles,
            (blend, self.spacing()),
            (queue, buffer),
        )
    }

    /// The position and rotation of each of the scene's solids at the present time, in the tank's frame.
    pub fn poses(&self) -> Vec<Isometry3<f64>> {
        self.poses_at(self.time)
    }

    /// The poses at another time of the last step.
    pub fn poses_at(&self, time: f64) -> Vec<Isometry3<f64>> {
        let mut poses = self.stepper.environment.solids.poses(self.stepper.blend(time));
        poses.truncate(self.scene().world.solids.len());
        poses
    }

    /// What the scene's probes read at the end of the last step.
    pub fn probes(&self) -> Result<Readings> {
        let values = self.read_each_probe()?.iter().flat_map(Reading::values).copied().collect();
        Ok(Readings { time: self.step_end(), channels: self.scene().world.channels(), values })
    }

    /// Measures something at the end of the last step, without a probe in the scene. With FLIP, a force
    /// or a moment on anything but a body needs [the ledger](Self::keep_ledger) of that step.
    pub fn measure(&self, measure: &Measure) -> Result<Reading> {
        check_single_measure(measure, &self.scene().world)?;
        let Stepper { audit, stats, .. } = &self.stepper;
        if measure.is_load()
            && self.stepper.keeps_ledger()
            && audit.last_step.steps == 0
            && stats.steps > 0
        {
            return Err(Error::BadCall(
                "the ledger was not kept in the last step: take a step first".into(),
            ));
        }
        match measure {
            Measure::Front { direction } if (direction.norm() - 1.0).abs() > 1e-12 => {
                self.stepper.measure(&Measure::Front { direction: direction.normalize() })
            }
            _ => self.stepper.measure(measure),
        }
    }

    /// The ledger of the steps since the last call, if it was kept for any of them.
    pub fn take_ledger(&mut self) -> Option<Ledger> {
        Some(std::mem::take(&mut self.stepper.audit.total)).filter(|ledger| ledger.steps > 0)
    }

    /// What in the scene the spacing is too coarse for. Results near these are not to be trusted.
    pub fn too_small(&self) -> Arc<[TooSmall]> {
        self.stepper.environment.too_small()
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        let Stepper { environment, plan, dimensions, solver, stats, .. } = &self.stepper;
        let particles: u64 =
            Particles::buffer_bytes(*dimensions, plan.method.scratch()).iter().sum();
        Stats {
            method: self.scene().solver.method.name(),
            device_bytes: particles + solver.device_bytes() + environment.solids.device_bytes(),
            emitters_waiting: environment.sources.are_waiting,
            ..*stats
        }
    }
}

/// For checkpoints, pictures, the window and the benchmark.
impl Simulation {
    pub(crate) fn save(&self) -> Result<State> {
        self.stepper.save()
    }

    pub(crate) fn code(&self) -> &Code {
        &self.code
    }

    /// The first half of a change, whose kernels another thread can build.
    pub(crate) fn prepare(&self, scene: &Scene, code: &Code) -> Change {
        Change::new(&self.stepper, scene, code)
    }

    pub(crate) fn apply(&mut self, change: Change) -> Result<()> {
        let ground = |scene: &Scene| {
            let World { tank, solids, .. } = &scene.world;
            let fixed =
                solids.iter().filter(|it| !it.is_body()).map(|it| (it.shape.clone(), it.hollow));
            (scene.solver.method, tank.size, Vec::from_iter(fixed))
        };
        let (code, before) = (change.code.clone(), ground(self.scene()));
        change.apply(&mut self.stepper, &mut self.mark)?;
        self.code = code;
        if ground(self.scene()) != before {
            self.maps = None;
        }
        Ok(())
    }

    /// Remembers the present state on the device, for [`rewind`](Self::rewind).
    pub(crate) fn mark(&mut self) -> Result<()> {
        self.mark.take(&self.stepper)
    }

    /// For keeping several marks.
    pub(crate) fn swap_mark(&mut self, other: &mut Mark) {
        std::mem::swap(&mut self.mark, other);
    }

    /// The memory that a mark takes.
    pub(crate) fn mark_bytes(&self) -> u64 {
        (self.capacity() * size_of::<ParticleState>()) as u64
    }

    /// Goes back to the last [`mark`](Self::mark). The scene stays as it is now.
    pub(crate) fn rewind(&mut self) -> Result<()> {
        self.mark.restore(&mut self.stepper)?;
        self.time = self.stepper.time();
        // They would hold what has not yet happened.
        if let Some(maps) = &mut self.maps {
            maps.restart(&self.stepper, self.time)?;
        }
        Ok(())
    }

    pub(crate) fn set_hand(&mut self, hand: Option<Hand>) {
        self.stepper.environment.hand = hand;
    }

    /// Carries the body with this index towards a point. `None` lets go of it.
    pub(crate) fn hold(&mut self, body: Option<(usize, Vec3)>) {
        self.stepper.environment.solids.held = body;
    }

    /// Fills `into` with the state at `time`, and waits until another queue may read it.
    pub(crate) fn snapshot(&mut self, time: f64, into: &mut Snapshot) -> Result<()> {
        let stepper = &self.stepper;
        into.take(stepper.last_step(), &stepper.particles, &*stepper.solver, stepper.blend(time))?;
        self.finish()
    }

    pub(crate) fn read_each_probe(&self) -> Result<Vec<Reading>> {
        let probes = &self.stepper.environment.scene.world.probes;
        probes.iter().map(|probe| self.stepper.measure(&probe.measure)).collect()
    }

    pub(crate) fn energy(&self) -> Result<Energy> {
        self.stepper.probes.energy(self.stepper.last_step(), &self.stepper.particles)
    }

    /// Starts to time every kernel, which slows the steps a little.
    pub(crate) fn start_timing(&self) {
        self.stepper.launcher.queue.start_timing();
    }

    /// The device's time in each stage since [`start_timing`](Self::start_timing), in their order.
    pub(crate) fn stop_timing(&self) -> Result<Vec<(Stage, Duration)>> {
        Ok(self.stepper.launcher.stop_timing()?)
    }

    pub(crate) fn workload(&self) -> Result<Workload> {
        let stepper @ Stepper { stats, .. } = &self.stepper;
        let iterations = stats.iterations as f64 / stats.steps.max(1) as f64;
        stepper.solver.workload(stepper.last_step(), &stepper.particles, iterations)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = formatter.debug_struct("Simulation");
        shown.field("time", &self.time).field("count", &self.count()).finish_non_exhaustive()
    }
}
