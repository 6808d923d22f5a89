//! What the panel knows about the running simulation: its status, its rates and its history.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::messages::{Inspection, Response, Sample};
use crate::app::engine::Status;
use crate::sim::TooSmall;

#[derive(Default)]
pub struct Statistics {
    pub status: Status,
    pub too_small: Arc<[TooSmall]>,
    /// The interval within which a seek is possible.
    pub seekable: Option<Range<f64>>,
    pub is_replaying: bool,
    /// Whether the state that is shown is from before a change to a track.
    pub is_stale: bool,
    /// As in [`Response`].
    pub departure: Option<f64>,
    pub maps_since: Option<f64>,
    pub history: VecDeque<Sample>,
    pub inspection: Option<Inspection>,
    /// Seconds a step, by stage.
    pub stage_times: Vec<(String, f64)>,
    pub rates: Rates,
    /// The time and status at which the rates' interval began, and the frames since.
    interval: Option<(Instant, Status, u32)>,
}

#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub fps: f64,
    pub ms_per_step: f64,
    /// Simulated seconds a second.
    pub speed: f64,
}

impl Statistics {
    pub fn take_from(&mut self, response: &mut Response) {
        if response.restarted() {
            self.history.clear();
        }
        if let Some(time) = response.changed_from {
            self.history.retain(|sample| sample.time <= time);
        }
        if let Some(status) = response.status.take() {
            self.update(status);
            (self.seekable, self.is_replaying) = (response.seekable.take(), response.is_replaying);
            (self.is_stale, self.too_small) = (response.is_stale, response.too_small.clone());
            (self.departure, self.maps_since) = (response.departure, response.maps_since);
        }
        self.inspection = response.inspection;
        response.samples.drain(..).for_each(|sample| self.record(sample));
        if let Some(times) = response.stage_times.take() {
            self.stage_times = times;
        }
    }

    pub fn record(&mut self, sample: Sample) {
        const MAX_SAMPLES: usize = 12_000;
        // After a reset or a rewind, the later samples no longer apply.
        self.history.truncate(self.history.partition_point(|old| old.time < sample.time));
        // A long run is thinned evenly, so that a plot that is saved still has all of it.
        if self.history.len() == MAX_SAMPLES {
            let gap = 2.0 * (sample.time - self.history[0].time) / MAX_SAMPLES as f64;
            let mut last = f64::NEG_INFINITY;
            self.history.retain(|old| (old.time >= last + gap).then(|| last = old.time).is_some());
        }
        self.history.push_back(sample);
    }

    fn update(&mut self, status: Status) {
        const INTERVAL: f64 = 0.5;
        let runs_on =
            status.time > self.status.time && status.stats.steps >= self.status.stats.steps;
        self.interval = match self.interval.take().filter(|_| runs_on) {
            Some((began, first, frames)) if began.elapsed().as_secs_f64() < INTERVAL => {
                Some((began, first, frames + 1))
            }
            Some((began, first, frames)) => {
                let (seconds, steps) =
                    (began.elapsed().as_secs_f64(), status.stats.steps - first.stats.steps);
                let stepping = status.stepping.saturating_sub(first.stepping).as_secs_f64();
                self.rates = Rates {
                    fps: f64::from(frames + 1) / seconds,
                    ms_per_step: match steps {
                        // A frame of a video, or of slow motion, can be shorter than a step.
                        0 => self.rates.ms_per_step,
                        _ => 1e3 * stepping / steps as f64,
                    },
                    speed: (status.time - first.time) / seconds,
                };
                Some((Instant::now(), status, 0))
            }
            None => runs_on.then(|| (Instant::now(), status, 0)),
        };
        self.status = status;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn frames_without_a_step_leave_the_time_of_a_step_as_it_was() {
        let mut statistics = Statistics::default();
        for (time, steps, microseconds) in [(0.1, 2, 16_000), (0.101, 2, 16_005)] {
            let mut status =
                Status { time, stepping: Duration::from_micros(microseconds), ..Status::default() };
            status.stats.steps = steps;
            statistics.interval =
                Some((Instant::now() - Duration::from_secs(1), statistics.status, 0));
            statistics.update(status);
            assert_eq!(statistics.rates.ms_per_step, 8.0);
        }
    }
}
