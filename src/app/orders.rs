//! The window's side of its talk with the solver: what to ask for, and what to make of the reply.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::desk::Trouble;
use super::engine::Pace;
use super::runner::needs_restart;
use super::tally::Tally;
use super::tasks::Task;
use super::window::App;
use super::worker::{News, Order, Reply, Restart};
use crate::scene::Scene;
use crate::sim::Code;

/// The length of a frame with `--frames`, and in a video.
pub const FRAME: f64 = 1.0 / 60.0;
/// After a longer wait than this, the water does not try to catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// How long the solver may step for a frame, if drawing takes less.
const PATIENCE: Duration = Duration::from_millis(14);
/// How often a paused window asks whether a build has ended.
const BUILD_POLL: Duration = Duration::from_millis(50);

/// What waits for the next order.
#[derive(Default)]
pub struct Wishes {
    pub start: Option<Restart>,
    pub steps: u32,
    pub tasks: Vec<Task>,
}

/// What the last order held.
pub struct Sent {
    pub scene: Arc<Scene>,
    pub code: Arc<Code>,
    pub pace: Pace,
    pub when: Instant,
}

impl App<'_> {
    pub fn receive(&mut self, reply: Reply) -> Result<()> {
        let Reply { picture, status, sample, news, building } = reply;
        let moved =
            self.sent.pace != Pace::Still && !news.iter().any(|news| matches!(news, News::Started));
        self.desk.building = building;
        news.into_iter().try_for_each(|news| self.hear(news))?;
        if let Some(status) = status {
            self.desk.measures.update(status);
        }
        if let Some(sample) = sample {
            self.desk.measures.record(sample);
        }
        let Some(picture) = picture else { return Ok(()) };
        self.stage.present(picture)?;
        if self.first_frame.is_none() {
            self.tally = Tally::start(self.interop);
        }
        if moved {
            self.tally.frames += 1;
            self.record_frame();
        }
        Ok(())
    }

    fn hear(&mut self, news: News) -> Result<()> {
        let (desk, scripted) = (&mut self.desk, self.launch.frames.is_some());
        match news {
            News::Started => {
                tracing::debug!("the scene has started");
                desk.clear(&[Trouble::Solver, Trouble::BlowUp]);
                desk.measures.history.clear();
            }
            News::Applied => {
                tracing::debug!("a change has been applied");
                desk.clear(&[Trouble::Solver]);
            }
            // With files being watched, a broken kernel can still be mended.
            News::Refused(error)
                if self.stage.frame().is_none() && (scripted || !self.files.can_mend(&error)) =>
            {
                return Err(error);
            }
            News::Refused(error) => desk.complain(Trouble::Solver, format!("{error:#}")),
            News::Unstable(error) | News::Lost(error) if scripted => return Err(error),
            News::Unstable(error) => {
                desk.paused = true;
                desk.complain(
                    Trouble::BlowUp,
                    format!("{error:#}\nIt is back at its last good state. Space goes on."),
                );
            }
            News::Lost(error) => {
                let message = format!("the OpenCL device has failed: {error:#}\n{}", self.rescue());
                self.desk.complain(Trouble::Device, message);
                self.desk.paused = true;
                self.lost = Some(error);
            }
            News::Task(outcome) => {
                if let Some(notice) = desk.check(Trouble::Task, outcome) {
                    desk.tell(notice);
                }
            }
        }
        Ok(())
    }

    fn pace(&mut self) -> Pace {
        let time_scale = self.desk.document.scene.time_scale;
        let steps = std::mem::take(&mut self.wishes.steps);
        let waits = self.desk.paused || (self.is_hidden() && self.launch.frames.is_none());
        match (self.launch.steps_per_frame, self.launch.frames) {
            _ if steps > 0 => Pace::Steps(steps),
            _ if waits || self.stage.frame().is_none() => Pace::Still,
            (Some(steps), _) => Pace::Steps(steps),
            (None, Some(_)) => Pace::Seconds(FRAME),
            _ if self.movie.is_some() || self.sent.pace == Pace::Still => {
                Pace::Seconds(FRAME * time_scale)
            }
            _ => Pace::Seconds(
                self.sent.when.elapsed().min(LONGEST_FRAME).as_secs_f64() * time_scale,
            ),
        }
    }

    /// Asks for the next frame, unless the solver is busy or nothing would change.
    pub fn order(&mut self, is_dragging: bool) {
        let no_more = self.launch.frames.is_some_and(|frames| self.tally.frames >= frames);
        if self.worker.is_busy() || no_more || self.lost.is_some() {
            return;
        }
        let mut scene = self.hands.with_nozzle(&mut self.desk);
        if is_dragging && self.wishes.start.is_none() && needs_restart(&self.sent.scene, &scene) {
            // New particles wait for the end of the drag.
            scene = (*self.sent.scene).clone();
        }
        let pace = self.pace();
        let restarts = self.wishes.start.is_some() || needs_restart(&self.sent.scene, &scene);
        let changed = scene != *self.sent.scene || !Arc::ptr_eq(&self.sent.code, &self.files.code);
        if !restarts && !changed && pace == Pace::Still && self.wishes.tasks.is_empty() {
            if !self.desk.building {
                return;
            }
            let poll = self.sent.when + BUILD_POLL;
            if Instant::now() < poll {
                return self.repaint_by(poll);
            }
        }

        let is_live = self.launch.frames.is_none()
            && self.movie.is_none()
            && matches!(pace, Pace::Seconds(_));
        self.sent = Sent {
            scene: Arc::new(scene),
            code: self.files.code.clone(),
            pace,
            when: Instant::now(),
        };
        self.worker.send(Order {
            start: self.wishes.start.take(),
            pace,
            patience: is_live.then(|| self.drawing_time.clamp(PATIENCE, LONGEST_FRAME)),
            hand: self.hands.hand(&self.desk),
            hold: self.hands.hold(&self.sent.scene),
            measure: self.desk.shows_plots,
            tasks: std::mem::take(&mut self.wishes.tasks),
            ..Order::still(self.sent.scene.clone(), self.sent.code.clone())
        });
        if restarts {
            self.desk.building = true;
            self.window.window().request_redraw();
        }
    }
}
