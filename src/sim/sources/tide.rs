//! The current that the water outside an open side must have, for the level there to be the given one.
//!
//! A level alone doesn't say. A wave that is short beside the basin brings its own current, and a slow tide brings
//! only what fills the basin. Lengths are in spacings, and currents point inwards.

use serde::{Deserialize, Serialize};

/// The shortest filling time, as a multiple of √(h / g). The surface can't answer any faster.
const SHORTEST_FILLING: f64 = 4.0;

/// A level that is off by more than this share of the depth is still on its way, and would wind the correction up.
const LARGEST_RISE: f64 = 0.15;

/// An open side under its level.
#[derive(Clone, Copy, Default)]
pub struct Mouth {
    pub level: f64,
    pub width: f64,
    /// The mean depth.
    pub depth: f64,
    pub wave_speed: f64,
    /// The surface of the basin, over the widths times the wave speeds of all its open sides. In a plain channel it is
    /// the time that a wave takes to the far end.
    pub filling_time: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tide {
    /// The slow part of the level, and its rate. `None` before the first step.
    pub slow: Option<[f64; 2]>,
    /// The volume that has left, less what has come in.
    pub lost: f64,
}

impl Mouth {
    fn time_scale(&self) -> f64 {
        self.filling_time.max(SHORTEST_FILLING * self.depth / self.wave_speed)
    }

    /// The current of a long wave of this height.
    fn current(&self, height: f64) -> f64 {
        height * self.wave_speed / self.depth
    }

    /// How fast an outward correction should grow while the surface is `rise` too high. It takes up what no formula
    /// foresaw, such as a river's delay, and is slow enough to let waves pass (integral control).
    pub fn trim_rate(&self, rise: f64) -> f64 {
        let most = LARGEST_RISE * self.depth;
        self.current(rise.clamp(-most, most)) / (2.0 * self.time_scale())
    }
}

impl Tide {
    /// What the level has beyond its slow part comes in as a travelling wave.
    pub fn current(&self, mouth: &Mouth) -> f64 {
        self.slow.map_or(0.0, |[slow, _]| mouth.current(mouth.level - slow))
    }

    /// The slow part is the level through the filter 1 / (1 + sT + s²T²), where T is the filling time. That follows
    /// from the [0/2] Padé approximant of a reflection's delay, and fills a closed basin rightly to second order in sT.
    pub fn advance(&mut self, mouth: &Mouth, dt: f64) {
        let ([slow, rate], time) = (self.slow.unwrap_or([mouth.level, 0.0]), mouth.time_scale());
        // Backward Euler, which is stable at any step.
        let share = dt / time;
        let rate = (rate + share * (mouth.level - slow) / time) / (1.0 + share + share * share);
        self.slow = Some([slow + rate * dt, rate]);
    }
}
