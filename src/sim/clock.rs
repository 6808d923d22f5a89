//! The time, and where the tank is in its oscillations.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::sections::check_range;
use super::tank::{TankMotion, advance_phase};
use super::units::seconds;
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The time, in nanoseconds.
    pub ticks: u64,
    /// The last step's length in nanoseconds, or 0.
    pub last_step: u64,
    /// In turns.
    pub shake_phase: f64,
    pub rock_phase: f64,
}

impl Clock {
    pub fn time(&self) -> f64 {
        seconds(self.ticks)
    }

    pub fn last_step(&self) -> Option<f64> {
        (self.last_step > 0).then(|| seconds(self.last_step))
    }

    pub fn advance(&mut self, scene: &Scene, ticks: u64) {
        (self.ticks, self.last_step) = (self.ticks + ticks, ticks);
        self.shake_phase = advance_phase(scene.tank.shake, self.shake_phase, seconds(ticks));
        self.rock_phase = advance_phase(scene.tank.rock, self.rock_phase, seconds(ticks));
    }

    /// As it was so many seconds ago.
    pub fn tank_motion(&self, scene: &Scene, ago: f64) -> TankMotion {
        let shake_phase = self.shake_phase - ago * scene.tank.shake.frequency;
        TankMotion::at(scene, shake_phase, self.rock_phase - ago * scene.tank.rock.frequency)
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.ticks < 1 << 62, "the saved time is out of range");
        check_range([self.shake_phase, self.rock_phase])
    }
}
