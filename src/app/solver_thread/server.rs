//! The solver's end of its thread: starts, live changes, steps, and recovery from a blow-up.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::history::History;
use super::messages::{
    Event, Inspection, Request, Response, Restart, Sample, has_other_liquid, needs_restart,
    without_presentation,
};
use super::tasks::Tasks;
use super::track_edit::TrackEdit;
use crate::app::engine::{Advance, Engine};
use crate::app::profiler::Phase;
use crate::compute::Context;
use crate::launch::joined;
use crate::picture::PictureKernels;
use crate::scene::{Measure, Scene, Vec3};
use crate::sim::{self, Change, Code, Simulation, spacing_for};

/// How often the stages are timed, and a state is saved for recovering from an instability.
const INTERVAL: Duration = Duration::from_secs(1);

/// A change that is ready, with the picture's kernels if the code is new.
struct Built {
    change: Change,
    scene: Arc<Scene>,
    code: Arc<Code>,
    kernels: Option<PictureKernels>,
}

pub struct Server {
    context: Context,
    running: Option<(Engine, History)>,
    /// What was last attempted, so that what fails is not tried at every frame.
    tried: Option<(Scene, Arc<Code>)>,
    building: Option<JoinHandle<Result<Built>>>,
    tasks: Tasks,
    marked: Instant,
    timed: Instant,
}

/// The scene to simulate: without what only the window cares about, and with a nozzle for a pour.
fn simulated_scene(request: &Request) -> Scene {
    let mut scene = without_presentation(&request.scene);
    if let Some(pour) = &request.pour {
        let nozzle = pour.nozzle(&mut scene);
        scene.world.emitters.push(nozzle);
    }
    scene
}

/// A live run goes on while an edit's kernels build. One that begins, or goes to a time, must have the edit.
fn waits_for_edits(request: &Request, engine: &Engine) -> bool {
    match request.advance {
        Advance::None => false,
        Advance::To(_) => true,
        Advance::Seconds(_) | Advance::Steps(_) => engine.simulation.time() == 0.0,
    }
}

fn sample(simulation: &mut Simulation, with_energy: bool) -> Result<Sample> {
    let stats = simulation.stats();
    let energy = with_energy.then(|| simulation.energy()).transpose()?;
    let (readings, ledger) = (simulation.read_each_probe()?, simulation.take_ledger());
    let names = simulation.scene().world.probes.iter().map(|probe| probe.name.clone());
    Ok(Sample {
        time: simulation.step_end(),
        energy: energy.map(|energy| [energy.kinetic, energy.potential]),
        ledger,
        compression: stats.last_compression,
        iterations: stats.last_iterations.into(),
        probes: names.zip(readings).collect(),
    })
}

fn inspect(simulation: &Simulation, point: Vec3) -> Result<Inspection> {
    let position = point.sup(&Vec3::zeros()).inf(&simulation.scene().world.tank.size);
    let read = |measure| simulation.measure(&measure).map(|it| it.values().to_vec());
    Ok(Inspection {
        depth: read(Measure::Height { x: position.x, z: position.z })?[0],
        speed: Vec3::from_vec(read(Measure::Velocity { position })?).norm(),
        pressure: read(Measure::Pressure { position })?[0],
    })
}

impl Server {
    pub fn new(context: Context) -> Self {
        let now = Instant::now();
        Self {
            context,
            running: None,
            tried: None,
            building: None,
            tasks: Tasks::default(),
            marked: now,
            timed: now,
        }
    }

    pub fn handle(&mut self, request: Request) -> Response {
        let mut response = Response::default();
        match self.apply_changes(&request, &mut response) {
            Ok(event) => response.events.extend(event),
            Err(error) => response.events.push(Event::Refused(error)),
        }
        // An edit made during a build is applied by a later request, so the client must keep
        // asking.
        response.building = self.building.is_some() || !self.has_tried(&request);
        let point = request.inspect;
        let ran = if request.only_inspects { Ok(()) } else { self.run(request, &mut response) };
        let inspected = |()| {
            let at = self.running.as_ref().zip(point);
            at.map(|((engine, _), point)| inspect(&engine.simulation, point)).transpose()
        };
        match ran.and_then(inspected) {
            Ok(inspection) => response.inspection = inspection,
            Err(error) => response.events.push(Event::DeviceLost(error)),
        }
        response.exporting = self.tasks.is_exporting();
        response
    }

    fn has_tried(&self, request: &Request) -> bool {
        self.tried.as_ref().is_some_and(|(scene, code)| {
            Arc::ptr_eq(code, &request.code) && *scene == simulated_scene(request)
        })
    }

    /// Brings the simulation in line with the request's scene and code.
    fn apply_changes(
        &mut self,
        request: &Request,
        response: &mut Response,
    ) -> Result<Option<Event>> {
        let wanted = simulated_scene(request);
        let new_code =
            self.tried.as_ref().is_none_or(|(_, code)| !Arc::ptr_eq(code, &request.code));
        let takes_over = request.branches || request.hand.is_some() || request.held.is_some();
        let leaves_past =
            takes_over && self.running.as_ref().is_some_and(|(_, history)| history.is_replaying());
        let changed = !self.has_tried(request) || leaves_past;
        let keeps_water = self.running.as_ref().is_some_and(|(engine, _)| {
            let first = &engine.initial_scene;
            // Fixing the spacing at the value that was chosen automatically needs no restart.
            let is_chosen = wanted.solver.spacing == Some(engine.simulation.spacing());
            !needs_restart(first, &wanted) || (is_chosen && !has_other_liquid(first, &wanted))
        });
        if request.restart.is_some() || (changed && !keeps_water) {
            self.tried = Some((wanted.clone(), request.code.clone()));
            return self.start(&wanted, request).map(|()| Some(Event::Started));
        }
        let Some((engine, history)) = &mut self.running else { return Ok(None) };

        let may_be_track_edit = changed && !new_code && self.building.is_none();
        if let Some((tried, _)) = self.tried.as_mut().filter(|_| may_be_track_edit)
            && let Some(edit) = TrackEdit::between(tried, &wanted)
        {
            let outcome = history.edit_tracks(&mut engine.simulation, &edit);
            *tried = wanted.clone();
            response.changed_from = Some(outcome?);
            if !leaves_past {
                return Ok(Some(Event::Applied));
            }
        }
        let waits = waits_for_edits(request, engine);
        let built = if let Some(build) = self.building.take_if(|it| waits || it.is_finished()) {
            joined(build.join())?
        } else if changed && self.building.is_none() {
            let mut change = engine.simulation.prepare(&wanted, &request.code);
            let (scene, code) = (Arc::new(wanted.clone()), request.code.clone());
            self.tried = Some((wanted, code.clone()));
            if new_code || change.needs_build() {
                let context = self.context.clone();
                self.building = Some(thread::spawn(move || {
                    change.build()?;
                    let kernels = new_code
                        .then(|| PictureKernels::build(&context, code.kernel_folder.as_deref()));
                    Ok(Built { change, scene, code, kernels: kernels.transpose()? })
                }));
                return Ok(None);
            }
            Built { change, scene, code, kernels: None }
        } else {
            return Ok(None);
        };
        let before = engine.simulation.stats().method;
        engine.simulation.apply(built.change)?;
        history.changed(engine, built.scene, built.code)?;
        let method = engine.simulation.stats().method;
        if method != before {
            tracing::info!("going on with {method}");
        }
        if let Some(kernels) = built.kernels {
            engine.preparer.set_kernels(kernels);
        }
        Ok(Some(Event::Applied))
    }

    fn start(&mut self, scene: &Scene, request: &Request) -> Result<()> {
        let state = match &request.restart {
            Some(Restart::From(state)) => Some(&**state),
            _ => None,
        };
        self.abandon_build();
        let start = |scene: &Scene| Engine::new(&self.context, scene, &request.code, state);
        let mut engine =
            match request.particles.filter(|_| scene.solver.spacing.is_none() && state.is_none()) {
                // The tuner chose this count, so if it fails, fall back on the default one.
                Some(count) => {
                    let mut sized = scene.clone();
                    sized.solver.spacing = Some(spacing_for(scene, count));
                    start(&sized).or_else(|_| start(scene))?
                }
                None => start(scene)?,
            };
        engine.initial_scene.solver.spacing = scene.solver.spacing;
        // A real place is run for its maps, which would otherwise need a replay.
        if scene.world.map_frame().is_some() {
            engine.simulation.keep_maps()?;
        }
        engine.simulation.mark()?;
        let budget =
            if request.keeps_history { History::budget_on(self.context.device()) } else { 0 };
        let mut history = History::new(scene.clone().into(), request.code.clone(), budget);
        // Free the old history before the new one allocates.
        self.running = None;
        history.branch(&mut engine)?;
        self.running = Some((engine, history));
        Ok(())
    }

    fn abandon_build(&mut self) {
        let _ = self.building.take().map(JoinHandle::join);
    }

    fn run(&mut self, mut request: Request, response: &mut Response) -> Result<()> {
        let Some((engine, history)) = &mut self.running else { return Ok(()) };
        let restarted = response.restarted();
        let has_changed =
            response.events.iter().any(|event| matches!(event, Event::Started | Event::Applied));
        if has_changed {
            engine.count_nominal_particles(&request.scene);
        }
        let seek = request.seek.filter(|_| !restarted);
        if restarted || seek.is_some() {
            response.events.extend(self.tasks.stop_export().map(Event::Task));
        }
        for task in std::mem::take(&mut request.tasks) {
            response
                .events
                .extend(self.tasks.run(task, &mut engine.simulation, &request).map(Event::Task));
        }

        // After a restart, the initial state is shown before the first step.
        let waits = restarted || (response.building && waits_for_edits(&request, engine));
        let moves = request.advance != Advance::None && !waits && seek.is_none();
        let advance = match seek {
            Some(time) => history.seek(engine, time)?,
            None if moves => request.advance,
            None => Advance::None,
        };
        let timing = request.measure && moves && self.timed.elapsed() > INTERVAL;
        let (before, was_replaying) = (engine.status(), history.is_replaying());
        if timing {
            engine.simulation.start_timing();
        }
        engine.simulation.keep_ledger(request.measure);
        history.set_pointer(&mut engine.simulation, request.hand, request.held);
        let began = Instant::now();
        // On the way to a later time, a frame can be many steps long.
        let samples_steps =
            moves && matches!(advance, Advance::To(_)) && !request.scene.world.probes.is_empty();
        let mut replayed = Ok(());
        let outcome = engine.advance(advance, request.budget.filter(|_| moves), |simulation| {
            response.events.extend(self.tasks.stepped(simulation).map(Event::Task));
            if replayed.is_ok() {
                replayed = history.replay(simulation);
            }
            if samples_steps && replayed.is_ok() {
                replayed = sample(simulation, request.measure).map(|it| response.samples.push(it));
            }
        });
        replayed?;
        response.spans.push((Phase::Steps, began..Instant::now()));
        // A run is not ended for want of a measurement. A device that is lost fails the next step.
        let stages = timing.then(|| engine.simulation.stop_timing()).and_then(Result::ok);
        match outcome {
            Err(error) if matches!(error.downcast_ref(), Some(sim::Error::Unstable { .. })) => {
                engine.rewind()?;
                history.branch(engine)?;
                // A replay may have been running an earlier scene, so the current one must be
                // applied again.
                if let Some((tried, _)) = self.tried.as_mut().filter(|_| was_replaying) {
                    tried.clone_from(history.scene());
                }
                response.events.extend(self.tasks.stop_export().map(Event::Task));
                response.events.push(Event::Unstable(error));
            }
            Err(error) => return Err(error),
            Ok(()) if moves && self.marked.elapsed() > INTERVAL => {
                engine.simulation.mark()?;
                self.marked = Instant::now();
            }
            Ok(()) => {}
        }

        history.played(engine)?;
        (response.seekable, response.is_replaying) = (history.seekable(), history.is_replaying());
        (response.is_stale, response.departure) = (history.is_stale(), history.departure());
        response.maps_since = engine.simulation.maps_since();
        let status = engine.status();
        if let Some(stages) = stages.filter(|_| status.stats.steps > before.stats.steps) {
            let steps = (status.stats.steps - before.stats.steps) as f64;
            let times =
                stages.iter().map(|(stage, time)| (stage.to_string(), time.as_secs_f64() / steps));
            response.stage_times = Some(times.collect());
            self.timed = Instant::now();
        }
        let is_new = has_changed || seek.is_some() || status.time != before.time;
        if is_new
            && response.samples.last().is_none_or(|it| it.time != engine.simulation.step_end())
        {
            response.samples.push(sample(&mut engine.simulation, request.measure)?);
        }
        response.advanced = moves;
        (response.status, response.too_small) = (Some(status), engine.simulation.too_small());
        let began = Instant::now();
        response.picture = Some(engine.picture(&request.scene)?);
        response.spans.push((Phase::Surface, began..Instant::now()));
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.abandon_build();
        if let Some(Err(error)) = self.tasks.stop_export() {
            tracing::error!("{error:#}");
        }
    }
}
