//! Looping: an interval of the history is played repeatedly, or once for a video.

use std::ops::Range;

use super::solver_thread::Client;

#[derive(Default)]
pub struct Looping {
    interval: Option<Range<f64>>,
    records: bool,
}

impl Looping {
    /// Seeks to the start of the interval. `None` gives no loop.
    pub fn start(interval: Option<Range<f64>>, records: bool, solver: &mut Client) -> Self {
        interval.iter().for_each(|interval| solver.queue_seek(interval.start));
        Self { interval, records }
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
        if solver.statistics().seekable.as_ref().is_none_or(|seekable| seekable.end < interval.end)
        {
            // A reset or a branch has discarded part of the interval.
            *self = Self::default();
        } else if !is_paused && solver.time() >= interval.end {
            solver.queue_seek(interval.start);
            return std::mem::take(&mut self.records);
        }
        false
    }
}
