//! Fulfils the window's orders: starts, live changes, steps, and recovery from a blow-up.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::engine::{Engine, Pace, joined};
use super::measures::{Sample, Status};
use super::tasks::Tasks;
use super::worker::{News, Order, Reply, Restart};
use crate::compute::Context;
use crate::present::Kernels;
use crate::scene::{Look, Scene};
use crate::sim::{Change, Code, Unstable};

/// How often the state is kept for a blow-up, and the stages are timed.
const INTERVAL: Duration = Duration::from_secs(1);

/// A change that is ready, with the picture's kernels if the code is new.
struct Built {
    change: Change,
    kernels: Option<Kernels>,
}

pub struct Runner {
    context: Context,
    engine: Option<Engine>,
    /// What was last attempted, so that what fails is not tried at every frame.
    tried: Option<(Scene, Arc<Code>)>,
    building: Option<JoinHandle<Result<Built>>>,
    tasks: Tasks,
    marked: Instant,
    timed: Instant,
}

/// Whether going from one scene to the other needs new particles.
pub fn needs_restart(from: &Scene, to: &Scene) -> bool {
    from.spacing != to.spacing || from.fluids != to.fluids
}

/// A scene without what only the window cares about.
fn physics(scene: &Scene) -> Scene {
    Scene { look: Look::default(), camera: None, time_scale: 1.0, ..scene.clone() }
}

impl Runner {
    pub fn new(context: Context) -> Self {
        let now = Instant::now();
        Self {
            context,
            engine: None,
            tried: None,
            building: None,
            tasks: Tasks::default(),
            marked: now,
            timed: now,
        }
    }

    pub fn fulfil(&mut self, order: Order) -> Reply {
        let mut reply = Reply::default();
        match self.follow(&order) {
            Ok(news) => reply.news.extend(news),
            Err(error) => reply.news.push(News::Refused(error)),
        }
        // What was changed during a build is taken up by the order after it.
        reply.building = self.building.is_some() || !self.has_tried(&order);
        if let Err(error) = self.run(order, &mut reply) {
            reply.news.push(News::Lost(error));
        }
        reply
    }

    fn has_tried(&self, order: &Order) -> bool {
        self.tried.as_ref().is_some_and(|(scene, code)| {
            Arc::ptr_eq(code, &order.code) && *scene == physics(&order.scene)
        })
    }

    /// Brings the simulation in line with the order's scene and code.
    fn follow(&mut self, order: &Order) -> Result<Option<News>> {
        let wanted = physics(&order.scene);
        let new_code = self.tried.as_ref().is_none_or(|(_, code)| !Arc::ptr_eq(code, &order.code));
        let changed = !self.has_tried(order);
        let keeps_water =
            self.engine.as_ref().is_some_and(|engine| !needs_restart(&engine.scene, &wanted));
        if order.start.is_some() || (changed && !keeps_water) {
            self.tried = Some((wanted.clone(), order.code.clone()));
            return self.start(&wanted, order).map(|()| Some(News::Started));
        }
        let Some(engine) = &mut self.engine else { return Ok(None) };

        let built = if let Some(build) = self.building.take_if(|build| build.is_finished()) {
            joined(build.join())?
        } else if changed && self.building.is_none() {
            let mut change = engine.simulation.prepare(&wanted, &order.code);
            self.tried = Some((wanted, order.code.clone()));
            if new_code || change.needs_build() {
                let (context, code) = (self.context.clone(), order.code.clone());
                self.building = Some(thread::spawn(move || {
                    change.build()?;
                    let kernels =
                        new_code.then(|| Kernels::build(&context, code.kernel_folder.as_deref()));
                    Ok(Built { change, kernels: kernels.transpose()? })
                }));
                return Ok(None);
            }
            Built { change, kernels: None }
        } else {
            return Ok(None);
        };
        engine.simulation.apply(built.change)?;
        if let Some(kernels) = built.kernels {
            engine.preparer.kernels = kernels;
        }
        Ok(Some(News::Applied))
    }

    fn start(&mut self, scene: &Scene, order: &Order) -> Result<()> {
        let state = match &order.start {
            Some(Restart::From(state)) => Some(&**state),
            _ => None,
        };
        self.abandon_build();
        let mut engine = Engine::new(&self.context, scene, &order.code, state)?;
        engine.simulation.mark()?;
        self.engine = Some(engine);
        Ok(())
    }

    fn abandon_build(&mut self) {
        let _ = self.building.take().map(JoinHandle::join);
    }

    fn run(&mut self, order: Order, reply: &mut Reply) -> Result<()> {
        let Some(engine) = &mut self.engine else { return Ok(()) };
        let restarted = reply.news.iter().any(|news| matches!(news, News::Started));
        if restarted {
            reply.news.extend(self.tasks.stop_export().map(News::Task));
        }
        for task in order.tasks {
            reply
                .news
                .extend(self.tasks.run(task, &mut engine.simulation, &order.code).map(News::Task));
        }

        // New water is shown before it moves.
        let pace = if restarted { Pace::Still } else { order.pace };
        let moves = pace != Pace::Still;
        let timing = order.measure && moves && self.timed.elapsed() > INTERVAL;
        let before = (engine.time(), engine.simulation.stats().steps);
        if timing {
            engine.simulation.start_timing();
        }
        engine.simulation.set_hand(order.hand);
        engine.simulation.hold(order.hold);
        let advanced = engine.advance(pace, order.patience, |simulation| {
            reply.news.extend(self.tasks.stepped(simulation).map(News::Task));
        });
        let stages = timing.then(|| engine.simulation.stop_timing()).transpose()?;
        match advanced {
            Err(error) if error.is::<Unstable>() => {
                engine.rewind()?;
                reply.news.extend(self.tasks.stop_export().map(News::Task));
                reply.news.push(News::Unstable(error));
            }
            Err(error) => return Err(error),
            Ok(()) if moves && self.marked.elapsed() > INTERVAL => {
                engine.simulation.mark()?;
                self.marked = Instant::now();
            }
            Ok(()) => {}
        }

        let mut status = Status::of(engine);
        status.exporting = self.tasks.is_exporting();
        if let Some(stages) = stages.filter(|_| status.stats.steps > before.1) {
            let steps = (status.stats.steps - before.1) as f64;
            status.stages = stages
                .iter()
                .map(|(stage, time)| (stage.to_string(), time.as_secs_f64() / steps))
                .collect();
            self.timed = Instant::now();
        }
        if restarted || engine.time() != before.0 {
            reply.sample = Some(Sample::take(&mut engine.simulation, order.measure)?);
        }
        reply.status = Some(status);
        reply.picture = Some(engine.picture(&order.scene)?);
        Ok(())
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.abandon_build();
        if let Some(Err(error)) = self.tasks.stop_export() {
            tracing::error!("{error:#}");
        }
    }
}
