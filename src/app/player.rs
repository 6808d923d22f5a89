//! The player runs the simulation for the window. It decides what to ask of the solver's thread for
//! each frame, and reacts to the events that come back.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::editor::{Document, Reloader};
use super::engine::{Advance, Status};
use super::error_recovery::ErrorRecovery;
use super::looping::Looping;
use super::notices::{Notices, Problem};
use super::playback::{FRAME_SECONDS, FrameConditions, LONGEST_FRAME, Playback};
use super::solver_thread::{Client, Event, Request, Restart, Task};
use super::tuning::AutoTuner;
use crate::scene::Scene;
use crate::scene::check::lost_ground;

const NOTICEABLE: Duration = Duration::from_millis(300);

pub struct Player {
    pub solver: Client,
    pub playback: Playback,
    pub looping: Looping,
    pub tuner: AutoTuner,
    pub errors: ErrorRecovery,
    /// When another scene was opened, until it has started.
    opened: Option<Instant>,
    /// A time that is being simulated up to, and what is to be written there.
    goal: Option<(f64, Option<Task>)>,
}

impl Player {
    pub fn new(solver: Client, playback: Playback, tuner: AutoTuner) -> Self {
        Self {
            solver,
            playback,
            looping: Looping::default(),
            tuner,
            errors: Default::default(),
            opened: None,
            goal: None,
        }
    }

    /// The simulation's status in the frame that is shown.
    pub fn status(&self) -> &Status {
        &self.solver.statistics().status
    }

    /// The time that the simulation is on its way to, if any.
    pub fn goal(&self) -> Option<f64> {
        self.goal.as_ref().map(|(time, _)| *time)
    }

    /// The time at which edits set their keys. It doesn't wait for the water to reach a goal.
    pub fn playhead(&self) -> f64 {
        self.goal().unwrap_or(self.status().time)
    }

    /// The document's scene, with its tracks evaluated at the playhead.
    pub fn shown_scene(&self, document: &Document) -> Scene {
        document.scene.at(self.playhead())
    }

    pub fn has_lost_device(&self) -> bool {
        self.errors.device_error.is_some()
    }

    /// Starts the simulation of a document that has just been opened.
    pub fn open(&mut self, document: &Document, restart: Restart) {
        self.tuner.open(document);
        self.restart(restart);
        self.opened = Some(Instant::now());
    }

    pub fn restart(&mut self, restart: Restart) {
        self.goal = None;
        self.solver.queue_restart(restart);
    }

    /// Pauses, starts again, and simulates up to the playhead.
    pub fn resimulate(&mut self) {
        let time = self.playhead();
        self.restart(Restart::Beginning);
        (self.playback.paused, self.goal) = (true, Some((time, None)));
    }

    /// Pauses, or plays if it is paused. On the way to a goal, it stops there and then.
    pub fn toggle_pause(&mut self) {
        self.playback.paused = self.goal.take().is_some() || !self.playback.paused;
    }

    /// Whether the picture is still that of the scene before, and has been for a noticeable time.
    pub fn is_slow_to_open(&self) -> bool {
        self.opened.is_some_and(|when| when.elapsed() > NOTICEABLE)
    }

    /// Pauses, and goes to a time. One that has not been played is simulated up to.
    pub fn seek(&mut self, time: f64) {
        let statistics = self.solver.statistics();
        let played = statistics.seekable.as_ref().map_or(statistics.status.time, |it| it.end);
        (self.playback.paused, self.goal) = (true, (time > played).then_some((time, None)));
        if time <= played || self.solver.time() < played {
            self.solver.queue_seek(time.min(played));
        }
    }

    /// Pauses, simulates the history up to the playhead again if it is to be `replayed`, and then carries out a task.
    pub fn finish_with(&mut self, replayed: bool, task: Option<Task>) {
        let start = self.solver.statistics().seekable.as_ref().map(|it| it.start);
        (self.playback.paused, self.goal) = (true, Some((self.playhead(), task)));
        start.filter(|_| replayed).into_iter().for_each(|start| self.solver.queue_seek(start));
    }

    /// Goes back by one frame, which lasts less simulated time in slow motion.
    pub fn step_back(&mut self, time_scale: f64) {
        let earliest =
            self.solver.statistics().seekable.as_ref().map_or(0.0, |seekable| seekable.start);
        self.seek((self.solver.time() - FRAME_SECONDS * time_scale).max(earliest));
    }

    /// Plays an interval repeatedly. `None` stops looping.
    pub fn set_loop(&mut self, interval: Option<Range<f64>>) {
        self.playback.paused &= interval.is_none();
        self.goal = None;
        self.looping = Looping::start(interval, false, &mut self.solver);
    }

    /// Plays an interval for a video, and pauses at its end.
    pub fn play_once(&mut self, interval: Range<f64>) {
        self.playback.paused = false;
        self.looping = Looping::start(Some(interval), true, &mut self.solver);
    }

    /// Discards the history after the current time, and plays on.
    pub fn branch(&mut self) {
        (self.playback.paused, self.goal) = (false, None);
        self.solver.queue_branch();
    }

    /// Returns to the loop's start if its end is reached. Returns whether that completes a video.
    pub fn update_loop(&mut self) -> bool {
        let is_video_complete = self.looping.follow(&mut self.solver, self.playback.paused);
        self.playback.paused |= is_video_complete;
        is_video_complete
    }

    /// Completes a request with how far to advance, and with how many particles to start.
    pub fn schedule(&mut self, request: &mut Request, now: FrameConditions, is_dragging: bool) {
        (request.advance, request.budget) = self.playback.next_frame(now);
        if request.budget.is_none() {
            self.tuner.pause();
        }
        let has_reached =
            |time: f64| self.solver.time() >= time && !self.solver.has_queued_restart();
        if let Some((_, task)) = self.goal.take_if(|(time, _)| has_reached(*time)) {
            request.tasks.extend(task);
        } else if let Some(time) = self.goal().filter(|_| now.has_picture) {
            (request.advance, request.budget) = (Advance::To(time), Some(LONGEST_FRAME));
        }
        if is_dragging {
            self.tuner.forbid_restart();
        }
        request.particles = self.tuner.particles();
    }

    /// During a replay, takes out of a request whatever would discard the later history, and pauses
    /// if there was any. Returns whether the user should now be asked about it.
    pub fn needs_confirmation(&mut self, request: &mut Request, is_dragging: bool) -> bool {
        // A dialog must not open in the middle of a drag on a slider or a handle.
        let is_editing = is_dragging
            && request.hand.is_none()
            && request.held.is_none()
            && request.pour.is_none();
        let is_withheld = self.solver.withhold_edits(request);
        if is_withheld {
            (self.playback.paused, request.advance) = (true, Advance::None);
        }
        is_withheld && !is_editing
    }

    /// Gives the tuner the cost of a frame, and restarts if it chooses another particle count.
    pub fn measure_frame(
        &mut self,
        advanced: bool,
        drawing: Option<Duration>,
        document: &Document,
        notices: &mut Notices,
    ) {
        let status = &self.solver.statistics().status;
        if !(advanced && self.solver.is_real_time()) || self.goal.is_some() {
            self.tuner.pause();
        } else if self.tuner.follow(status, drawing, document, notices) {
            self.solver.queue_restart(Restart::Beginning);
        }
    }

    /// Reacts to an event from the solver. Returns an error if the window has to close.
    pub fn handle(
        &mut self,
        event: Event,
        has_picture: bool,
        reloader: &Reloader,
        document: &Document,
        notices: &mut Notices,
    ) -> Result<()> {
        let scripted = self.playback.is_scripted();
        if matches!(event, Event::Started | Event::Refused(_)) && !self.solver.has_queued_restart()
        {
            self.opened = None;
        }
        match event {
            Event::Started => {
                tracing::debug!("the scene has started");
                notices.clear(&[Problem::Solver, Problem::BlowUp]);
                notices.set(Problem::Terrain, lost_ground(self.solver.scene()));
            }
            Event::Applied => {
                tracing::debug!("a change has been applied");
                notices.clear(&[Problem::Solver]);
                if notices.has(Problem::Terrain) {
                    notices.set(Problem::Terrain, lost_ground(self.solver.scene()));
                }
            }
            // If the first scene fails, the window stays open only for a fix to a watched file.
            Event::Refused(error) if !has_picture && (scripted || !reloader.can_fix(&error)) => {
                return Err(error);
            }
            Event::Refused(error) => self.errors.on_refused(&error, self.solver.scene(), notices),
            Event::Unstable(error) | Event::DeviceLost(error) if scripted => return Err(error),
            Event::Unstable(error) => {
                ErrorRecovery::on_unstable(&error, notices);
                (self.playback.paused, self.goal) = (true, None);
            }
            Event::DeviceLost(error) => {
                self.errors.on_device_lost(error, document, notices);
                self.playback.paused = true;
            }
            Event::Task(outcome) => notices.report(outcome),
        }
        Ok(())
    }
}
