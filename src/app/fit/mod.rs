//! Fits a live window to its machine: the picture's resolution, and the number of particles.

mod count;
mod load;
mod memory;
mod resolution;

use std::time::{Duration, Instant};

use self::count::Count;
use self::load::{Cost, Meter};
use self::resolution::Resolution;
use super::editor::Document;
use super::engine::Status;
use super::notices::Notices;
use super::paths::data_folder;
use crate::compute::Device;
use crate::picture::is_software;
use crate::sim::real_time_count;

/// Frames a second. More than the most are not worth a pixel.
const SOFTWARE_RATE: f64 = 10.0;
const MOST_RATE: f64 = 60.0;

pub struct Fit {
    meter: Meter,
    resolution: Resolution,
    /// `None` if nothing may depend on the clock, or can be remembered.
    count: Option<Count>,
    /// The last frame, if it kept to the clock.
    last: Option<(Instant, Status)>,
}

impl Fit {
    pub fn new(device: &Device, renderer: &str, millihertz: Option<u32>, is_live: bool) -> Self {
        let rate = match millihertz {
            _ if is_software(renderer) => SOFTWARE_RATE,
            Some(millihertz @ 1..) => (f64::from(millihertz) / 1e3).min(MOST_RATE),
            _ => MOST_RATE,
        };
        let folder = is_live.then(data_folder).and_then(Result::ok);
        Self {
            meter: Meter::new(rate),
            resolution: Resolution::default(),
            count: folder.map(|folder| {
                Count::new(&folder, device.name(), device.memory, real_time_count(device))
            }),
            last: None,
        }
    }

    pub fn open(&mut self, document: &Document) {
        self.count.iter_mut().for_each(|count| count.open(&document.name(), &document.scene));
        self.resolution = Resolution::default();
    }

    /// For a scene without a spacing.
    pub fn particles(&self) -> Option<usize> {
        self.count.as_ref()?.chosen()
    }

    /// The share of each side at which the picture is drawn. What stands still gets all of it.
    pub fn resolution(&self) -> f64 {
        if self.last.is_some() { self.resolution.share() } else { 1.0 }
    }

    /// The user has begun to play with this water.
    pub fn keep_the_water(&mut self) {
        self.count.iter_mut().for_each(Count::keep_the_water);
    }

    /// The frames no longer keep to the clock.
    pub fn pause(&mut self) {
        self.last = None;
        self.meter.restart();
    }

    /// Takes note of a frame that kept to the clock. Says whether the scene should start again.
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
            notices.inform(format!("The picture is at {percent:.0} % of its size, to keep up"));
        }
        // The count is judged at the speed of life, at least.
        load.stepping /= time_scale.min(1.0);
        let is_automatic = document.scene.solver.spacing.is_none() && !document.is_unsaved();
        let count = self.count.as_mut().filter(|_| is_automatic);
        let restarts = count.is_some_and(|count| count.follow(load, status));
        if restarts {
            self.resolution = Resolution::default();
            notices
                .inform("Started again, with as many particles as this machine plays in real time");
        }
        restarts
    }
}
