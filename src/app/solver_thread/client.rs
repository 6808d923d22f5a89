//! The window's end of the solver's thread. It sends a request when there is work, and takes the
//! response.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::messages::{
    Pour, Request, Response, Restart, Task, needs_restart, same_initial_fill, without_presentation,
};
use super::statistics::Statistics;
use super::thread::SolverThread;
use super::track_edit::TrackEdit;
use crate::app::engine::Advance;
use crate::compute::Context;
use crate::launch::BuildProgress;
use crate::scene::{Scene, Vec3};
use crate::sim::Code;

/// How often a paused window asks whether a build has ended.
const BUILD_POLL: Duration = Duration::from_millis(50);

pub struct Client {
    thread: SolverThread,
    /// This and the next four fields are queued for the next request.
    restart: Option<Restart>,
    tasks: Vec<Task>,
    wants_picture: bool,
    seek: Option<f64>,
    branches: bool,
    keeps_history: bool,
    sent: Sent,
    /// The scene at the last restart.
    filled: Arc<Scene>,
    /// It follows the kernels that the solver is waiting for, if it is.
    building: Option<BuildProgress>,
    exporting: bool,
    statistics: Statistics,
}

/// What the last request held.
struct Sent {
    scene: Arc<Scene>,
    code: Arc<Code>,
    pour: Option<Pour>,
    inspect: Option<Vec3>,
    seek: Option<f64>,
    advance: Advance,
    has_budget: bool,
    when: Instant,
    progress: BuildProgress,
}

impl Sent {
    fn now(request: &Request) -> Self {
        Self {
            scene: request.scene.clone(),
            code: request.code.clone(),
            pour: request.pour.clone(),
            inspect: request.inspect,
            seek: request.seek,
            advance: request.advance,
            has_budget: request.budget.is_some(),
            when: Instant::now(),
            progress: BuildProgress::from_now(),
        }
    }

    fn differs_from(&self, request: &Request) -> bool {
        self.scene != request.scene
            || !Arc::ptr_eq(&self.code, &request.code)
            || self.pour != request.pour
    }
}

impl Client {
    /// Starts the thread on a first request. `wake` is called whenever a response is ready.
    pub fn start(
        context: Context,
        first: Request,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let (mut thread, sent) = (SolverThread::spawn(context, wake)?, Sent::now(&first));
        let (keeps_history, building) = (first.keeps_history, Some(sent.progress));
        thread.send(first);
        Ok(Self {
            thread,
            restart: None,
            tasks: Vec::new(),
            wants_picture: false,
            seek: None,
            branches: false,
            keeps_history,
            filled: sent.scene.clone(),
            sent,
            building,
            exporting: false,
            statistics: Statistics::default(),
        })
    }

    /// Whether a response is awaited.
    pub fn is_busy(&self) -> bool {
        self.thread.is_busy()
    }

    /// From 0 to 1, while a start or a change waits for its kernels.
    pub fn build_progress(&self) -> Option<f64> {
        self.building.map(BuildProgress::share)
    }

    pub fn is_exporting(&self) -> bool {
        self.exporting
    }

    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// The scene of the last request.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.sent.scene
    }

    /// The time since the last request, if that one moved the simulation.
    pub fn since_last_advance(&self) -> Option<Duration> {
        (self.sent.advance != Advance::None).then(|| self.sent.when.elapsed())
    }

    /// Whether the last request was paced by the wall clock.
    pub fn is_real_time(&self) -> bool {
        self.sent.has_budget
    }

    pub fn queue_restart(&mut self, restart: Restart) {
        self.restart = Some(restart);
    }

    pub fn has_queued_restart(&self) -> bool {
        self.restart.is_some()
    }

    pub fn queue_task(&mut self, task: Task) {
        self.tasks.push(task);
    }

    pub fn queue_seek(&mut self, time: f64) {
        (self.seek, self.wants_picture) = (Some(time), true);
    }

    /// The time that is shown, or else the one that is about to be.
    pub fn time(&self) -> f64 {
        self.seek
            .or(self.sent.seek.filter(|_| self.is_busy()))
            .unwrap_or(self.statistics.status.time)
    }

    pub fn queue_branch(&mut self) {
        (self.branches, self.wants_picture) = (true, true);
    }

    /// Whether the history is being simulated again, after a change to a track.
    pub fn is_catching_up(&self) -> bool {
        self.statistics.is_stale && self.sent.seek.is_some() && self.is_busy()
    }

    /// During a replay, removes from a request the edits and tools that would discard the later
    /// history, unless the user has agreed to that. Returns whether it removed anything.
    pub fn withhold_edits(&self, request: &mut Request) -> bool {
        if !self.statistics.is_replaying || self.branches || self.restart.is_some() {
            return false;
        }
        let [before, after] =
            [&self.sent.scene, &request.scene].map(|scene| without_presentation(scene));
        let is_edit = before != after && TrackEdit::between(&before, &after).is_none();
        if is_edit {
            request.scene = self.sent.scene.shown_like(&request.scene).into();
        }
        let touches = [
            request.hand.take().is_some(),
            request.held.take().is_some(),
            request.pour.take().is_some(),
        ];
        is_edit || touches.contains(&true)
    }

    /// Makes the next request go out even if nothing has changed.
    pub fn queue_picture(&mut self) {
        self.wants_picture = true;
    }

    /// Sends a request with all that is queued, unless nothing would change. Returns when the window
    /// should draw again without waiting for a response. It must not be busy.
    pub fn send(&mut self, mut request: Request, is_dragging: bool) -> Option<Instant> {
        // After a track edit, a running simulation simply goes on. A paused or replayed moment is
        // simulated again, so that it matches the new tracks.
        let is_looked_at = request.advance == Advance::None || self.statistics.is_replaying;
        if self.statistics.is_stale && is_looked_at && !is_dragging && self.seek.is_none() {
            self.queue_seek(self.statistics.status.time);
        }
        (request.restart, request.seek) = (self.restart.take(), self.seek.take());
        (request.branches, request.keeps_history) =
            (std::mem::take(&mut self.branches), self.keeps_history);
        // At time 0 an edit refills the tank, so that the user sees what the saved scene will start
        // with.
        let latest = self
            .statistics
            .seekable
            .as_ref()
            .map_or(self.statistics.status.time, |seekable| seekable.end);
        let is_unmoved = latest == 0.0 && !is_dragging;
        // An empty tank's automatic spacing is far too coarse for its first source.
        let is_first_source = self.filled.world.is_dry() && !request.scene.world.is_dry();
        if (is_unmoved || is_first_source) && !same_initial_fill(&self.filled, &request.scene) {
            request.restart.get_or_insert(Restart::Beginning);
        }
        request.tasks.append(&mut self.tasks);
        let restarts = |request: &Request| {
            request.restart.is_some() || needs_restart(&self.sent.scene, &request.scene)
        };
        if is_dragging && request.restart.is_none() && restarts(&request) {
            // A restart waits for the end of the drag.
            request.scene = self.sent.scene.clone();
        }
        let restarts = restarts(&request);
        let has_work = std::mem::take(&mut self.wants_picture)
            || request.advance != Advance::None
            || !request.tasks.is_empty();
        if !restarts && !has_work && !self.sent.differs_from(&request) {
            let poll = self.building.map(|_| self.sent.when + BUILD_POLL);
            let has_moved = request.inspect.is_some() && request.inspect != self.sent.inspect;
            request.only_inspects = has_moved && poll.is_none();
            if !has_moved && poll.is_none_or(|poll| Instant::now() < poll) {
                return poll;
            }
        }
        if restarts {
            self.filled = request.scene.clone();
        }
        self.sent = Sent::now(&request);
        self.building = self.building.or(restarts.then_some(self.sent.progress));
        self.thread.send(request);
        restarts.then_some(self.sent.when)
    }

    /// The response, if it has come. Its measurements have gone into the statistics.
    pub fn receive(&mut self) -> Result<Option<Response>> {
        let Some(mut response) = self.thread.receive()? else { return Ok(None) };
        self.building = response.building.then(|| self.building.unwrap_or(self.sent.progress));
        self.exporting = response.exporting;
        self.statistics.take_from(&mut response);
        Ok(Some(response))
    }
}
