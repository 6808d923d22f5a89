//! How many particles a scene gets if it leaves that to the device.

use std::ops::RangeInclusive;
use std::path::Path;

use super::load::Load;
use super::memory::Memory;
use crate::app::engine::Status;
use crate::scene::Scene;

/// The solver's share of the time. The rest is the picture's.
const STEPPING_SHARE: f64 = 0.6;
const DRAWING_SHARE: f64 = 0.5;
/// A step costs in proportion to the count, and their number grows with its cube root.
const EXPONENT: f64 = 0.75;
const FEWEST: f64 = 4_000.0;
const MOST: f64 = 5e6;
/// Several times what one takes, since the picture and the history need room too.
const BYTES_A_PARTICLE: f64 = 2_000.0;
/// After so many beats the count is judged: soon, and again once the scene has shown more of itself.
const VERDICTS: [usize; 3] = [2, 10, 30];
/// Counts within this factor of each other are as good as the same.
const TOLERANCE: f64 = 1.25;
/// A first guess that is off by this factor is worth starting again for.
const FAR_OFF: f64 = 2.0;

pub struct Count {
    memory: Memory,
    allowed: RangeInclusive<f64>,
    scene: String,
    /// What the scene's speed leaves of a count. Slow motion buys no particles: it is soon turned off.
    haste: f64,
    chosen: Option<f64>,
    loads: Vec<Load>,
    /// Until the scene is known on this device, or the user has done something with it.
    may_restart: bool,
}

fn differs(one: f64, other: f64, factor: f64) -> bool {
    one > factor * other || other > factor * one
}

impl Count {
    /// `guess` is the count from the device's size.
    pub fn new(folder: &Path, device: &str, bytes: u64, guess: usize) -> Self {
        // Far below that, it is a step's fixed costs that are too high, and fewer would gain nothing.
        let fewest = FEWEST.max(guess as f64 / 10.0);
        Self {
            memory: Memory { path: folder.join("particles.json"), device: device.into() },
            allowed: fewest..=(bytes as f64 / BYTES_A_PARTICLE).min(MOST).max(fewest),
            scene: String::new(),
            haste: 1.0,
            chosen: None,
            loads: Vec::new(),
            may_restart: false,
        }
    }

    pub fn open(&mut self, name: &str, scene: &Scene) {
        self.scene = format!("{name}, {}", scene.solver.method.name());
        self.haste = scene.presentation.time_scale.max(1.0).powf(-EXPONENT);
        let known = self.memory.of(&self.scene);
        self.chosen = known.or(self.memory.usual()).map(|count| self.within(count * self.haste));
        (self.loads, self.may_restart) = (Vec::new(), known.is_none());
    }

    /// `None` on a device that has played nothing yet.
    pub fn chosen(&self) -> Option<usize> {
        self.chosen.map(|count| count as usize)
    }

    pub fn keep_the_water(&mut self) {
        self.may_restart = false;
    }

    /// Says whether the scene should start again, with another count.
    pub fn follow(&mut self, load: Load, status: &Status) -> bool {
        self.loads.push(load);
        if !VERDICTS.contains(&self.loads.len()) {
            return false;
        }
        let present = status.nominal_particles as f64;
        let mut factors = Vec::from_iter(self.loads.iter().map(affordable));
        factors.sort_by(f64::total_cmp);
        // A scene that is still filling has its work ahead of it.
        let most = if 2 * status.particles < status.nominal_particles { 1.0 } else { 8.0 };
        // The splash decides, and not the calm after it or one hiccup.
        let fitting = self.within(present * factors[(factors.len() + 1) / 4].min(most));
        let known = self.memory.of(&self.scene);
        if known.is_none_or(|known| differs(known * self.haste, fitting, TOLERANCE))
            && let Err(error) = self.memory.keep(&self.scene, fitting / self.haste)
        {
            tracing::warn!("{error:#}");
        }
        let restarts = std::mem::take(&mut self.may_restart)
            && status.start_time == 0.0
            && differs(present, fitting, FAR_OFF);
        if restarts {
            (self.chosen, self.loads) = (Some(fitting), Vec::new());
        }
        restarts
    }

    fn within(&self, count: f64) -> f64 {
        count.clamp(*self.allowed.start(), *self.allowed.end())
    }
}

/// How many times the present count would fill the time.
fn affordable(load: &Load) -> f64 {
    // The surface grows as the count to the ⅔. A slow picture is the resolution's to mend.
    let by_drawing = (DRAWING_SHARE / load.drawing).powf(1.5).max(1.0);
    (STEPPING_SHARE / load.stepping).powf(EXPONENT).min(by_drawing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SceneFile;

    /// Plays for a minute on a device that keeps up with `able` particles, and has a cost for each
    /// step besides. Gives the counts that it started with, and the solver's load at the last.
    fn launch(folder: &Path, name: &str, able: f64, is_touched: bool) -> (Vec<usize>, f64) {
        let mut count = Count::new(folder, "device", 80 << 30, 30_000);
        count.open(name, &SceneFile::blank().unwrap().scene);
        if is_touched {
            count.keep_the_water();
        }
        let (mut counts, mut stepping) = (vec![count.chosen().unwrap_or(150_000)], 0.0);
        for _ in 0..60 {
            let particles = counts[counts.len() - 1];
            let share = particles as f64 / able;
            stepping = (0.1 + 0.9 * share) * share.cbrt();
            let status = Status { particles, nominal_particles: particles, ..Status::default() };
            if count.follow(Load { pace: 1.0, stepping, drawing: 0.1, frame: 1.0 }, &status) {
                counts.extend(count.chosen());
            }
        }
        (counts, stepping)
    }

    #[test]
    fn a_bad_guess_is_mended_once_and_then_remembered() {
        for able in [20_000.0, 3e6] {
            let folder = tempfile::tempdir().unwrap();
            let (first, load) = launch(folder.path(), "mill", able, false);
            assert!(first.len() == 2 && (0.2..1.0).contains(&load), "{first:?} {load}");
            let (second, load) = launch(folder.path(), "mill", able, false);
            assert!(second.len() == 1 && (0.4..0.85).contains(&load), "{second:?} {load}");
            assert_eq!(launch(folder.path(), "mill", able, false).0, second);
            assert_eq!(launch(folder.path(), "another", able, false).0, second);
        }
    }

    #[test]
    fn water_that_has_been_touched_stays() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(launch(folder.path(), "mill", 20_000.0, true).0, [150_000]);
        assert!(launch(folder.path(), "mill", 20_000.0, true).0[0] < 20_000);
    }

    #[test]
    fn a_damaged_memory_is_measured_again_and_a_wild_one_is_bounded() {
        let folder = tempfile::tempdir().unwrap();
        for (text, first) in [("{\"dev", 150_000), (r#"{"device": {"mill, flip": -1}}"#, 4_000)] {
            std::fs::write(folder.path().join("particles.json"), text).unwrap();
            assert_eq!(launch(folder.path(), "mill", 20_000.0, false).0[0], first);
        }
    }
}
