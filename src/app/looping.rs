//! Looping: an interval of the history is played repeatedly, or once for a video.

use std::ops::Range;

use super::solver_thread::Client;

#[derive(Default)]
pub struct Looping {
    interval: Option<Range<f64>>,
    records: bool,
    /// How much of the interval the history has held. A loop over the shot can reach beyond that.
    reached: f64,
}

impl Looping {
    /// Seeks to the start of the interval. `None` gives no loop.
    pub fn start(interval: Option<Range<f64>>, records: bool, solver: &mut Client) -> Self {
        interval.iter().for_each(|interval| solver.queue_seek(interval.start));
        Self { interval, records, reached: 0.0 }
    }

    pub fn interval(&self) -> Option<Range<f64>> {
        self.interval.clone()
    }

    pub fn records(&self) -> bool {
        self.records
    }

    /// Seeks back to the start when the end is reached. Returns whether that completes a video.
    pub fn follow(&mut self, solver: &mut Client, is_paused: bool) -> bool {
        let Some(interval) = self.interval() else { return false };
        let reached = solver.statistics().seekable.as_ref().map(|it| it.end.min(interval.end));
        if reached.is_none_or(|now| now < std::mem::replace(&mut self.reached, now)) {
            // A reset or a branch has discarded part of the interval.
            *self = Self::default();
        } else if !is_paused && solver.time() >= interval.end {
            solver.queue_seek(interval.start);
            return std::mem::take(&mut self.records);
        }
        false
    }
}
