//! A stretch of the past that is played again and again, or once for a video.

use std::ops::Range;

use super::solver_thread::Client;

#[derive(Default)]
pub struct Looping {
    stretch: Option<Range<f64>>,
    records: bool,
}

impl Looping {
    /// Goes back to the start of the stretch, if there is one.
    pub fn over(stretch: Option<Range<f64>>, records: bool, solver: &mut Client) -> Self {
        stretch.iter().for_each(|stretch| solver.queue_seek(stretch.start));
        Self { stretch, records }
    }

    pub fn stretch(&self) -> Option<Range<f64>> {
        self.stretch.clone()
    }

    pub fn records(&self) -> bool {
        self.records
    }

    /// At the end of the stretch it goes back. Says whether that ends its video.
    pub fn follow(&mut self, solver: &mut Client, is_paused: bool) -> bool {
        let Some(stretch) = self.stretch() else { return false };
        if solver.statistics().kept.as_ref().is_none_or(|kept| kept.end < stretch.end) {
            // It has been reset, or has gone another way.
            *self = Self::default();
        } else if !is_paused && solver.time() >= stretch.end {
            solver.queue_seek(stretch.start);
            return std::mem::take(&mut self.records);
        }
        false
    }
}
