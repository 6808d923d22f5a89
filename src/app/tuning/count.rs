//! Chooses the particle count of a scene whose spacing is automatic, from the measured load.

use std::ops::RangeInclusive;
use std::path::Path;

use super::cache::CountCache;
use super::load::Load;
use crate::app::engine::Status;
use crate::compute::{Device, DeviceKind};
use crate::scene::Scene;
use crate::sim::real_time_count;

/// The target share of wall time for the solver's steps.
const STEPPING_SHARE: f64 = 0.6;
/// The count doesn't rise so far that drawing would take more than this share of a frame.
const DRAWING_SHARE: f64 = 0.5;
/// A step's cost is proportional to the count, and the number of steps to its cube root. So the
/// affordable count is the time to the power of 3/4.
const EXPONENT: f64 = 0.75;
/// Where a step's fixed costs matter the power is higher, and two measurements show by how much.
const MAX_EXPONENT: f64 = 2.0;
/// Where a CPU of one thread starts. Much of a small step's time is spent on waking the threads,
/// however few the particles are, so a measurement at a low count says little about a high one.
const FIRST_CPU_COUNT: f64 = 14_000.0;
/// A scene with meshes starts with this share of that count, since its steps cost more.
const SHARE_WITH_MESHES: f64 = 0.3;
const MIN_PARTICLES: f64 = 4_000.0;
const MAX_PARTICLES: f64 = 5e6;
/// Several times a particle's own size, since the picture and the history need memory too.
const BYTES_PER_PARTICLE: f64 = 2_000.0;
/// The count is evaluated after this many load samples: once early, and again as the scene
/// develops.
const EVALUATE_AFTER: [usize; 3] = [2, 10, 30];
/// The cached count is not rewritten for a change of less than this factor.
const TOLERANCE: f64 = 1.25;
/// The scene restarts if its first count is wrong by more than this factor.
const RESTART_FACTOR: f64 = 2.0;
/// It also restarts if the solver alone takes this share of the time, and so can't keep up. That
/// can take more than one restart.
const OVERLOADED_SHARE: f64 = 0.85;
const MAX_RESTARTS: u32 = 3;

pub struct CountTuner {
    cache: CountCache,
    allowed: RangeInclusive<f64>,
    /// The count to start with, if it is not the scene's default.
    first: Option<f64>,
    scene: String,
    /// Reduces the count if the time scale is above 1. Slow motion doesn't raise it, because users
    /// soon turn that off.
    speed_factor: f64,
    chosen: Option<f64>,
    loads: Vec<Load>,
    /// There are none once the scene has a cached count, or the user has interacted with it.
    restarts_left: u32,
    /// The count and the solver's load before the last restart.
    earlier: Option<(f64, f64)>,
}

fn differs(one: f64, other: f64, factor: f64) -> bool {
    one > factor * other || other > factor * one
}

impl CountTuner {
    pub fn for_device(folder: &Path, device: &Device) -> Self {
        let first = (device.kind() == DeviceKind::Cpu)
            .then(|| FIRST_CPU_COUNT * device.cores().powf(EXPONENT));
        Self { first, ..Self::new(folder, device.name(), device.memory, real_time_count(device)) }
    }

    /// `guess` is the count that the device's size suggests.
    fn new(folder: &Path, device: &str, bytes: u64, guess: usize) -> Self {
        // Far below the guess, a step's fixed costs dominate, so fewer particles would gain
        // nothing.
        let fewest = MIN_PARTICLES.max(guess as f64 / 10.0);
        Self {
            cache: CountCache { path: folder.join("particles.json"), device: device.into() },
            allowed: fewest..=(bytes as f64 / BYTES_PER_PARTICLE).min(MAX_PARTICLES).max(fewest),
            first: None,
            scene: String::new(),
            speed_factor: 1.0,
            chosen: None,
            loads: Vec::new(),
            restarts_left: 0,
            earlier: None,
        }
    }

    pub fn open(&mut self, name: &str, scene: &Scene) {
        self.scene = format!("{name}, {}", scene.solver.method.name());
        self.speed_factor = scene.presentation.time_scale.max(1.0).powf(-EXPONENT);
        let known = self.cache.get(&self.scene);
        let has_meshes = scene.world.solids.iter().any(|solid| solid.shape.as_mesh().is_some());
        let first = self.first.map(|it| if has_meshes { SHARE_WITH_MESHES * it } else { it });
        self.chosen = known
            .or(first)
            .or(self.cache.median())
            .map(|count| self.clamped(count * self.speed_factor));
        (self.loads, self.earlier) = (Vec::new(), None);
        self.restarts_left = if known.is_none() { MAX_RESTARTS } else { 0 };
    }

    /// `None` leaves it to the scene's default.
    pub fn chosen(&self) -> Option<usize> {
        self.chosen.map(|count| count as usize)
    }

    pub fn forbid_restart(&mut self) {
        self.restarts_left = 0;
    }

    /// Adds a load sample. Returns whether the scene should restart with another count.
    pub fn follow(&mut self, load: Load, status: &Status) -> bool {
        self.loads.push(load);
        if !EVALUATE_AFTER.contains(&self.loads.len()) {
            return false;
        }
        let present = status.nominal_particles as f64;
        let exponent = self.exponent(present, load.stepping);
        let mut factors =
            Vec::from_iter(self.loads.iter().map(|it| affordable_factor(it, exponent)));
        factors.sort_by(f64::total_cmp);
        // A scene that is still filling will get slower, so its count must not rise.
        let most = if 2 * status.particles < status.nominal_particles { 1.0 } else { 8.0 };
        // The lower quartile follows the busy part of the scene, and ignores a single stall.
        let fitting = self.clamped(present * factors[(factors.len() + 1) / 4].min(most));
        let known = self.cache.get(&self.scene);
        if known.is_none_or(|known| differs(known * self.speed_factor, fitting, TOLERANCE))
            && let Err(error) = self.cache.store(&self.scene, fitting / self.speed_factor)
        {
            tracing::warn!("{error:#}");
        }
        let is_overloaded = load.stepping > OVERLOADED_SHARE && present > TOLERANCE * fitting;
        let is_far_off = self.earlier.is_none() && differs(present, fitting, RESTART_FACTOR);
        let restarts =
            self.restarts_left > 0 && status.start_time == 0.0 && (is_far_off || is_overloaded);
        self.restarts_left = if restarts { self.restarts_left - 1 } else { 0 };
        if restarts {
            (self.chosen, self.loads) = (Some(fitting), Vec::new());
            self.earlier = Some((present, load.stepping));
        }
        restarts
    }

    /// The power of the solver's time that the count goes with, by the secant through two counts.
    fn exponent(&self, count: f64, stepping: f64) -> f64 {
        let Some((count_before, stepping_before)) = self.earlier else { return EXPONENT };
        let slope = (stepping / stepping_before).ln() / (count / count_before).ln();
        slope.max(MAX_EXPONENT.recip()).recip().max(EXPONENT)
    }

    fn clamped(&self, count: f64) -> f64 {
        count.clamp(*self.allowed.start(), *self.allowed.end())
    }
}

/// The factor by which the count could grow before it uses up its share of the time.
fn affordable_factor(load: &Load, exponent: f64) -> f64 {
    // The surface grows as the count to the power of 2/3. Slow drawing never lowers the count,
    // because the dynamic resolution deals with that.
    let by_drawing = (DRAWING_SHARE / load.drawing).powf(1.5).max(1.0);
    (STEPPING_SHARE / load.stepping).powf(exponent).min(by_drawing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SceneFile;

    /// Plays for a minute on a device that keeps up with `capacity` particles and has a fixed cost
    /// per step. Returns the count at each start, and the solver's final load.
    fn launch(folder: &Path, name: &str, capacity: f64, is_touched: bool) -> (Vec<usize>, f64) {
        launch_with(0.1, folder, name, capacity, is_touched)
    }

    fn launch_with(
        fixed: f64,
        folder: &Path,
        name: &str,
        capacity: f64,
        is_touched: bool,
    ) -> (Vec<usize>, f64) {
        let mut count = CountTuner::new(folder, "device", 80 << 30, 30_000);
        count.open(name, &SceneFile::blank().unwrap().scene);
        if is_touched {
            count.forbid_restart();
        }
        let (mut counts, mut stepping) = (vec![count.chosen().unwrap_or(150_000)], 0.0);
        for _ in 0..60 {
            let particles = counts[counts.len() - 1];
            let share = particles as f64 / capacity;
            stepping = (fixed + (1.0 - fixed) * share) * share.cbrt();
            let status = Status { particles, nominal_particles: particles, ..Status::default() };
            if count.follow(Load { pace: 1.0, stepping, drawing: 0.1, frame: 1.0 }, &status) {
                counts.extend(count.chosen());
            }
        }
        (counts, stepping)
    }

    #[test]
    fn a_bad_guess_is_corrected_once_and_then_cached() {
        for capacity in [20_000.0, 3e6] {
            let folder = tempfile::tempdir().unwrap();
            let (first, load) = launch(folder.path(), "mill", capacity, false);
            assert!(first.len() == 2 && (0.2..1.0).contains(&load), "{first:?} {load}");
            let (second, load) = launch(folder.path(), "mill", capacity, false);
            assert!(second.len() == 1 && (0.4..0.85).contains(&load), "{second:?} {load}");
            assert_eq!(launch(folder.path(), "mill", capacity, false).0, second);
            assert_eq!(launch(folder.path(), "another", capacity, false).0, second);
        }
    }

    #[test]
    fn a_count_that_is_only_a_little_too_high_for_real_time_is_corrected_too() {
        let folder = tempfile::tempdir().unwrap();
        let (counts, load) = launch(folder.path(), "mill", 130_000.0, false);
        assert!(counts.len() == 2 && (0.5..0.75).contains(&load), "{counts:?} {load}");
    }

    #[test]
    fn it_gets_to_real_time_where_most_of_a_step_is_a_fixed_cost() {
        let folder = tempfile::tempdir().unwrap();
        let (counts, load) = launch_with(0.9, folder.path(), "mill", 50_000.0, false);
        assert!(counts.len() == 3 && (0.5..0.85).contains(&load), "{counts:?} {load}");
    }

    #[test]
    fn water_that_has_been_touched_stays() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(launch(folder.path(), "mill", 20_000.0, true).0, [150_000]);
        assert!(launch(folder.path(), "mill", 20_000.0, true).0[0] < 20_000);
    }

    #[test]
    fn a_damaged_cache_is_measured_again_and_an_absurd_count_is_clamped() {
        let folder = tempfile::tempdir().unwrap();
        for (text, first) in [("{\"dev", 150_000), (r#"{"device": {"mill, flip": -1}}"#, 4_000)] {
            std::fs::write(folder.path().join("particles.json"), text).unwrap();
            assert_eq!(launch(folder.path(), "mill", 20_000.0, false).0[0], first);
        }
    }
}
