//! Every parameter of a scene, declared once: key, label, default, unit, range and help.

mod flume;
mod forces;
mod lamps;
mod look;
mod lookup;
mod materials;
mod probes;
mod shapes;
mod shot;
mod solids;
mod sources;
mod tracks;
mod world;

pub use lookup::kind_of;
pub use shapes::MESH;

use super::manning::MANNING_RANGE;
use super::parameter::Parameter;

/// The largest distance of a coordinate from the origin, in metres.
const MAX_COORDINATE: f64 = 1e5;
/// The shortest allowed length, in metres.
const MIN_LENGTH: f64 = 1e-6;
/// In °C.
const TEMPERATURES: (f64, f64) = (-273.15, 5000.0);

impl<T> Parameter<T> {
    const fn point(self) -> Self {
        self.vector([0.0; 3], "m").limits(-MAX_COORDINATE, MAX_COORDINATE).slider(-1.0, 5.0)
    }

    const fn length(self, default: f64) -> Self {
        self.number(default, "m").limits(MIN_LENGTH, MAX_COORDINATE).log_slider(0.01, 3.0)
    }

    const fn extent(self, default: [f64; 3]) -> Self {
        self.vector(default, "m").limits(MIN_LENGTH, MAX_COORDINATE).log_slider(0.02, 10.0)
    }

    const fn velocity(self) -> Self {
        self.vector([0.0; 3], "m/s").limits(-1000.0, 1000.0).slider(-5.0, 5.0)
    }

    const fn angles(self, slider: f64) -> Self {
        self.vector([0.0; 3], "°").limits(-360.0, 360.0).slider(-slider, slider)
    }

    const fn displacement(self) -> Self {
        self.vector([0.0; 3], "m").limits(-MAX_COORDINATE, MAX_COORDINATE).slider(-0.5, 0.5)
    }

    const fn dye(self) -> Self {
        self.color([0.75, 0.22, 0.17])
            .optional()
            .help("The colour of a dye that the liquid carries. Dyes mix as the liquid is stirred.")
    }

    const fn temperature(self) -> Self {
        self.number(60.0, "°C")
            .optional()
            .limits(TEMPERATURES.0, TEMPERATURES.1)
            .slider(-20.0, 120.0)
    }

    const fn salinity(self) -> Self {
        self.number(35.0, "g/kg").optional().limits(0.0, 400.0).slider(0.0, 100.0)
    }

    const fn poured_temperature(self) -> Self {
        self.temperature().help("The temperature that the liquid starts with. Left out: it is the material's. FLIP only.")
    }

    const fn poured_salinity(self) -> Self {
        self.salinity().help("The salt that the liquid carries, which makes it heavier. The sea has 35. Left out: it has none. FLIP only.")
    }

    const fn manning(self) -> Self {
        self.number(0.03, "s/m^(1/3)")
            .optional()
            .limits(MANNING_RANGE.0, MANNING_RANGE.1)
            .log_slider(0.008, 0.2)
            .fixed()
    }

    const fn frequency(self) -> Self {
        self.number(0.5, "Hz")
            .limits(0.0, 1000.0)
            .slider(0.0, 3.0)
            .help("The number of cycles a second.")
    }
}

/// Implements `Described` and `Default` for a type. `$blank` can be any value of the type, since
/// the declared defaults overwrite its parameters.
macro_rules! described {
    ($($type:ident by $parameters:ident, from $blank:expr;)*) => {$(
        impl Described for $type {
            fn parameters(&self) -> &'static [Parameter<Self>] {
                $parameters
            }
        }

        impl Default for $type {
            fn default() -> Self {
                $blank.with_defaults()
            }
        }
    )*};
}
use described;
