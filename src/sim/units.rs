//! Conversions between the solver's units and SI units.

use crate::launch::Float4;
use crate::scene::Periods;

/// The density of a particle whose mass is 1, in kg/m³.
pub const UNIT_DENSITY: f64 = 1000.0;

/// The heat that warms a cubic metre of water by a kelvin, in joules.
pub const UNIT_HEAT_CAPACITY: f64 = 4186.0 * UNIT_DENSITY;

/// Time is counted in whole ticks, so that it never drifts.
pub const TICKS_PER_SECOND: f64 = 1e9;

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / TICKS_PER_SECOND
}

/// Multiply by one of these to get SI units, and divide to get the solver's.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    /// The spacing. Also the unit of speed and acceleration, as time is in seconds.
    pub length: f64,
}

impl Units {
    pub fn mass(self) -> f64 {
        UNIT_DENSITY * self.length.powi(3)
    }

    /// Also the unit of impulse.
    pub fn force(self) -> f64 {
        self.mass() * self.length
    }

    /// Also the unit of angular impulse and of moments of inertia.
    pub fn energy(self) -> f64 {
        self.force() * self.length
    }

    /// Also the unit of dynamic viscosity.
    pub fn pressure(self) -> f64 {
        UNIT_DENSITY * self.length.powi(2)
    }

    /// They are whole numbers of spacings.
    pub(crate) fn periods(self, periods: Periods) -> Float4 {
        periods.0.map(|period| (period / self.length).round()).into()
    }

    pub fn conductivity(self) -> f64 {
        UNIT_HEAT_CAPACITY * self.length.powi(2)
    }

    pub fn surface_tension(self) -> f64 {
        self.mass()
    }
}

/// The nearest whole number of ticks, and at least one.
pub fn ticks(seconds: f64) -> u64 {
    ((seconds * TICKS_PER_SECOND).round() as u64).max(1)
}
