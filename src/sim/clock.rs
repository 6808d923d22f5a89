//! The time, and where the tank is in its oscillations.

use crate::sim::error::{Result, ensure_sound};
use serde::{Deserialize, Serialize};

use super::sections::check_range;
use super::tank::{TankMotion, advance_phase};
use super::units::seconds;
use crate::scene::{Tank, Vec3, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The time, in nanoseconds.
    pub ticks: u64,
    /// The last step's length in nanoseconds, or 0.
    pub last_step: u64,
    /// The phases of the tank's shaking and rocking, in turns.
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

    pub fn advance(&mut self, world: &World, ticks: u64) {
        (self.ticks, self.last_step) = (self.ticks + ticks, ticks);
        self.shake_phase = advance_phase(world.tank.shake, self.shake_phase, seconds(ticks));
        self.rock_phase = advance_phase(world.tank.rock, self.rock_phase, seconds(ticks));
    }

    /// The tank's motion `ago` seconds before now.
    pub fn tank_motion(&self, tank: &Tank, gravity: Vec3, ago: f64) -> TankMotion {
        let shake_phase = self.shake_phase - ago * tank.shake.frequency;
        TankMotion::at(tank, gravity, shake_phase, self.rock_phase - ago * tank.rock.frequency)
    }

    pub fn check(&self) -> Result<()> {
        ensure_sound!(self.ticks < 1 << 62, "the saved time is out of range");
        check_range([self.shake_phase, self.rock_phase])
    }
}
