//! Automatic tuning. It adapts the picture and the particle count, so that a live window runs in
//! real time.

mod cache;
mod count;
mod ladder;
mod load;

use std::time::{Duration, Instant};

use self::count::CountTuner;
use self::ladder::{Ladder, Rung, rungs};
use self::load::{Cost, Load, LoadMeter};
use super::editor::Document;
use super::engine::Status;
use super::notices::Notices;
use super::paths::data_folder;
use super::playback::FRAME_SECONDS;
use crate::compute::{Device, DeviceKind};
use crate::files::cache::{Cache, Key};
use crate::picture::{Hardware, Tier};
use crate::scene::Look;

/// The target frame rates. Neither particles nor pixels are given up to exceed them. A CPU prepares
/// each frame with the cores that take the steps, and with software GL it draws with them too.
const SOFTWARE_RATE: f64 = 10.0;
const CPU_RATE: f64 = 30.0;
const MAX_RATE: f64 = 60.0;

pub struct AutoTuner {
    period: Duration,
    meter: LoadMeter,
    /// `None` in a scripted run.
    ladder: Option<Ladder>,
    devices: Devices,
    /// `None` in a scripted run, and if there is no data folder for the cache.
    count: Option<CountTuner>,
    /// The time and status of the last frame, if it ran in real time.
    last: Option<(Instant, Status)>,
}

struct Devices {
    /// OpenCL's and OpenGL's.
    names: [String; 2],
    tier: Tier,
    can_trace_live: bool,
    /// Whether a GPU draws while the CPU takes the steps.
    work_side_by_side: bool,
}

impl AutoTuner {
    pub fn new(
        device: &Device,
        hardware: &Hardware,
        millihertz: Option<u32>,
        is_live: bool,
    ) -> Self {
        let most = match device.kind() {
            DeviceKind::Cpu if hardware.draws_on_gpu => CPU_RATE,
            DeviceKind::Cpu => SOFTWARE_RATE,
            _ => MAX_RATE,
        };
        let screen = millihertz.filter(|it| *it > 0).map(|it| f64::from(it) / 1e3);
        let rate = screen.map_or(most, |screen| screen.min(most));
        let folder = is_live.then(data_folder).and_then(Result::ok);
        let devices = Devices {
            names: [device.name().into(), hardware.renderer.clone()],
            tier: hardware.tier,
            can_trace_live: hardware.can_trace_live,
            work_side_by_side: device.kind() == DeviceKind::Cpu && hardware.draws_on_gpu,
        };
        Self {
            period: Duration::from_secs_f64(rate.recip()),
            meter: LoadMeter::new(rate),
            ladder: is_live.then(|| Ladder::new(Vec::new(), hardware.tier, None)),
            devices,
            count: folder.map(|folder| CountTuner::for_device(&folder, device)),
            last: None,
        }
    }

    pub fn open(&mut self, document: &Document) {
        self.count.iter_mut().for_each(|count| count.open(&document.name(), &document.scene));
        self.follow_look(&document.scene.presentation.look);
    }

    /// Changes the ladder if the look leaves other pictures to choose from.
    pub fn follow_look(&mut self, look: &Look) {
        let Devices { tier, can_trace_live, .. } = self.devices;
        let rungs = rungs(look, tier, can_trace_live);
        if self.ladder.as_ref().is_some_and(|ladder| ladder.rungs != rungs) {
            let saved = Cache::shared().and_then(|cache| cache.get(self.key(&rungs)));
            let earlier = saved.and_then(|bytes| serde_json::from_slice(&bytes).ok());
            self.ladder = Some(Ladder::new(rungs, tier, earlier));
            self.save_ladder();
            self.meter.restart();
        }
    }

    fn key(&self, rungs: &[Rung]) -> Key {
        Key::of(("ladder", &self.devices.names, format!("{rungs:?}")))
    }

    /// The time for a frame that it aims at.
    pub fn period(&self) -> Duration {
        self.period
    }

    /// `None` in a scripted run.
    pub fn tier(&self) -> Option<Tier> {
        self.ladder.as_ref().map(|ladder| ladder.rung().tier)
    }

    /// The particle count for a scene whose spacing is automatic.
    pub fn particles(&self) -> Option<usize> {
        self.count.as_ref()?.chosen()
    }

    /// The scale of the picture's width and height. It is 1 unless the scene plays in real time.
    pub fn resolution(&self) -> f64 {
        self.ladder.as_ref().filter(|_| self.last.is_some()).map_or(1.0, |it| it.rung().resolution)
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
    /// `drawing` is `None` if a stand-in was drawn, while the chosen picture's kernels build.
    pub fn follow(
        &mut self,
        status: &Status,
        drawing: Option<Duration>,
        document: &Document,
        notices: &mut Notices,
    ) -> bool {
        let last = self.last.replace((Instant::now(), *status));
        let Some((then, before)) = last.filter(|(_, before)| before.time < status.time) else {
            return false;
        };
        let Some(drawing) = drawing else {
            self.meter.restart();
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
        let stepping = if self.devices.work_side_by_side { 0.0 } else { load.stepping };
        let picture_load = Load { stepping, ..load };
        // Slow motion is usually temporary, so the count is chosen for normal speed or faster.
        load.stepping /= time_scale.min(1.0);
        // A step that lasts for several frames must still be made within one, or the water would jerk.
        load.stepping *= (status.stats.time_step / (FRAME_SECONDS * time_scale.max(1.0))).max(1.0);
        let is_automatic = document.scene.solver.spacing.is_none() && !document.is_unsaved();
        let count = self.count.as_mut().filter(|_| is_automatic);
        let restarts = count.is_some_and(|count| count.follow(load, status));
        if restarts {
            notices
                .inform("Restarted with as many particles as this device simulates in real time");
        } else {
            self.choose_picture(picture_load);
        }
        restarts
    }

    fn choose_picture(&mut self, load: Load) {
        let Some(ladder) = &mut self.ladder else { return };
        let before = ladder.measured.clone();
        if ladder.follow(load) {
            tracing::debug!("the picture is now {:.2?}", ladder.rung());
            // Drivers compile during the first frames of a new picture.
            self.meter.restart();
        }
        if ladder.measured != before {
            self.save_ladder();
        }
    }

    fn save_ladder(&self) {
        if let Some((ladder, cache)) = self.ladder.as_ref().zip(Cache::shared())
            && let Ok(bytes) = serde_json::to_vec(&ladder.measured)
        {
            cache.put(self.key(&ladder.rungs), &bytes);
        }
    }
}
