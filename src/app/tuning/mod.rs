//! Automatic tuning. It adapts the picture's resolution and the particle count, so that a live
//! window runs in real time.

mod cache;
mod count;
mod load;
mod resolution;

use std::time::{Duration, Instant};

use self::count::CountTuner;
use self::load::{Cost, LoadMeter};
use self::resolution::DynamicResolution;
use super::editor::Document;
use super::engine::Status;
use super::notices::Notices;
use super::paths::data_folder;
use crate::compute::Device;
use crate::picture::is_software;
use crate::sim::real_time_count;

/// The target frame rates. Resolution is never given up to exceed them.
const SOFTWARE_RATE: f64 = 10.0;
const MAX_RATE: f64 = 60.0;

pub struct AutoTuner {
    meter: LoadMeter,
    resolution: DynamicResolution,
    /// `None` in a scripted run, and if there is no data folder for the cache.
    count: Option<CountTuner>,
    /// The time and status of the last frame, if it ran in real time.
    last: Option<(Instant, Status)>,
}

impl AutoTuner {
    pub fn new(device: &Device, renderer: &str, millihertz: Option<u32>, is_live: bool) -> Self {
        let rate = match millihertz {
            _ if is_software(renderer) => SOFTWARE_RATE,
            Some(millihertz @ 1..) => (f64::from(millihertz) / 1e3).min(MAX_RATE),
            _ => MAX_RATE,
        };
        let folder = is_live.then(data_folder).and_then(Result::ok);
        Self {
            meter: LoadMeter::new(rate),
            resolution: DynamicResolution::default(),
            count: folder.map(|folder| {
                CountTuner::new(&folder, device.name(), device.memory, real_time_count(device))
            }),
            last: None,
        }
    }

    pub fn open(&mut self, document: &Document) {
        self.count.iter_mut().for_each(|count| count.open(&document.name(), &document.scene));
        self.resolution = DynamicResolution::default();
    }

    /// The particle count for a scene whose spacing is automatic.
    pub fn particles(&self) -> Option<usize> {
        self.count.as_ref()?.chosen()
    }

    /// The scale of the picture's width and height. It is 1 unless the scene plays in real time.
    pub fn resolution(&self) -> f64 {
        if self.last.is_some() { self.resolution.share() } else { 1.0 }
    }

    /// Call this when the user interacts, since a restart would lose what they have done.
    pub fn forbid_restart(&mut self) {
        self.count.iter_mut().for_each(CountTuner::forbid_restart);
    }

    /// Stops measuring, because frames no longer run in real time.
    pub fn pause(&mut self) {
        self.last = None;
        self.meter.restart();
    }

    /// Measures a real-time frame. Returns whether the scene should restart with another count.
    pub fn follow(
        &mut self,
        status: &Status,
        drawing: Duration,
        document: &Document,
        notices: &mut Notices,
    ) -> bool {
        let last = self.last.replace((Instant::now(), *status));
        let Some((then, before)) = last.filter(|(_, before)| before.time < status.time) else {
            return false;
        };
        let time_scale = document.scene.presentation.time_scale;
        let Some(mut load) = self.meter.add(Cost {
            wall: then.elapsed().as_secs_f64(),
            played: (status.time - before.time) / time_scale,
            stepping: status.stepping.saturating_sub(before.stepping).as_secs_f64(),
            drawing: drawing.as_secs_f64(),
        }) else {
            return false;
        };
        tracing::debug!("{load:.2?}, with {} particles", status.particles);
        if self.resolution.follow(load) {
            let percent = 100.0 * self.resolution.share();
            notices.inform(format!("Lowered the resolution to {percent:.0} % to keep up"));
        }
        // Slow motion is usually temporary, so the count is chosen for normal speed or faster.
        load.stepping /= time_scale.min(1.0);
        let is_automatic = document.scene.solver.spacing.is_none() && !document.is_unsaved();
        let count = self.count.as_mut().filter(|_| is_automatic);
        let restarts = count.is_some_and(|count| count.follow(load, status));
        if restarts {
            self.resolution = DynamicResolution::default();
            notices
                .inform("Restarted with as many particles as this device simulates in real time");
        }
        restarts
    }
}
