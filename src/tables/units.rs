//! Parses the units that a table may state: those in a list, and their products and quotients.

use std::f64::consts::{PI, TAU};

/// The powers of length, mass, time and angle.
type Dimension = [i32; 4];

const PURE: Dimension = [0; 4];
const LENGTH: Dimension = [1, 0, 0, 0];
const VOLUME: Dimension = [3, 0, 0, 0];
const MASS: Dimension = [0, 1, 0, 0];
const TIME: Dimension = [0, 0, 1, 0];
const ANGLE: Dimension = [0, 0, 0, 1];
const SPEED: Dimension = [1, 0, -1, 0];
const DISCHARGE: Dimension = [3, 0, -1, 0];
const FORCE: Dimension = [1, 1, -2, 0];
const MOMENT: Dimension = [2, 1, -2, 0];
const PRESSURE: Dimension = [-1, 1, -2, 0];
const VISCOSITY: Dimension = [-1, 1, -1, 0];

const INCH: f64 = 0.0254;
const FOOT: f64 = 0.3048;
const CUBIC_FOOT: f64 = FOOT * FOOT * FOOT;
const US_GALLON: f64 = 231.0 * INCH * INCH * INCH;
const POUND: f64 = 0.453_592_37;
const GRAVITY: f64 = 9.806_65;
const DAY: f64 = 86_400.0;

/// Each unit's spellings, its size in SI units, and its dimension.
const UNITS: &[(&str, f64, Dimension)] = &[
    ("s sec secs second seconds", 1.0, TIME),
    ("ms msec millisecond milliseconds", 1e-3, TIME),
    ("us µs μs", 1e-6, TIME),
    ("min mins minute minutes mm:ss m:ss", 60.0, TIME),
    ("h hr hrs hour hours hh:mm h:mm", 3600.0, TIME),
    ("d day days", DAY, TIME),
    ("Hz", 1.0, [0, 0, -1, 0]),
    ("m metre metres meter meters", 1.0, LENGTH),
    ("km", 1e3, LENGTH),
    ("dm", 0.1, LENGTH),
    ("cm", 1e-2, LENGTH),
    ("mm", 1e-3, LENGTH),
    ("in inch inches", INCH, LENGTH),
    ("ft foot feet", FOOT, LENGTH),
    ("yd yard yards", 3.0 * FOOT, LENGTH),
    ("mi mile miles", 5280.0 * FOOT, LENGTH),
    ("acre ac", 43_560.0 * FOOT * FOOT, [2, 0, 0, 0]),
    ("L litre litres liter liters", 1e-3, VOLUME),
    ("mL ml", 1e-6, VOLUME),
    ("ML Ml", 1e3, VOLUME),
    ("gal gallon gallons USgal", US_GALLON, VOLUME),
    ("impgal UKgal", 4.546_09e-3, VOLUME),
    ("mps ms-1", 1.0, SPEED),
    ("fps", FOOT, SPEED),
    ("kph kmh", 1.0 / 3.6, SPEED),
    ("mph", 5280.0 * FOOT / 3600.0, SPEED),
    ("kt knot knots", 1852.0 / 3600.0, SPEED),
    ("cms cumec cumecs m3s m3s-1", 1.0, DISCHARGE),
    ("m3h m3hr cmh", 1.0 / 3600.0, DISCHARGE),
    ("m3d", 1.0 / DAY, DISCHARGE),
    ("lps ls ls-1", 1e-3, DISCHARGE),
    ("lpm lmin", 1e-3 / 60.0, DISCHARGE),
    ("MLD", 1e3 / DAY, DISCHARGE),
    ("cfs cusec cusecs ft3s ft3s-1", CUBIC_FOOT, DISCHARGE),
    ("kcfs", 1e3 * CUBIC_FOOT, DISCHARGE),
    ("cfm", CUBIC_FOOT / 60.0, DISCHARGE),
    ("gpm", US_GALLON / 60.0, DISCHARGE),
    ("MGD", 1e6 * US_GALLON / DAY, DISCHARGE),
    ("kg", 1.0, MASS),
    ("g", 1e-3, MASS),
    ("tonne tonnes", 1e3, MASS),
    ("lb lbm", POUND, MASS),
    ("slug slugs", POUND * GRAVITY / FOOT, MASS),
    ("N", 1.0, FORCE),
    ("kN", 1e3, FORCE),
    ("MN", 1e6, FORCE),
    ("mN", 1e-3, FORCE),
    ("kgf", GRAVITY, FORCE),
    ("lbf", POUND * GRAVITY, FORCE),
    ("kip kips", 1e3 * POUND * GRAVITY, FORCE),
    ("Nm N_m", 1.0, MOMENT),
    ("kNm kN_m", 1e3, MOMENT),
    ("Pa", 1.0, PRESSURE),
    ("mPa", 1e-3, PRESSURE),
    ("hPa mbar", 1e2, PRESSURE),
    ("kPa", 1e3, PRESSURE),
    ("MPa", 1e6, PRESSURE),
    ("bar", 1e5, PRESSURE),
    ("atm", 101_325.0, PRESSURE),
    ("psi psig", POUND * GRAVITY / (INCH * INCH), PRESSURE),
    ("psf", POUND * GRAVITY / (FOOT * FOOT), PRESSURE),
    ("mH2O", 1e3 * GRAVITY, PRESSURE),
    ("cmH2O", 10.0 * GRAVITY, PRESSURE),
    ("mmH2O", GRAVITY, PRESSURE),
    ("inH2O", 1e3 * GRAVITY * INCH, PRESSURE),
    ("mmHg", 133.322_387_415, PRESSURE),
    ("Pa_s", 1.0, VISCOSITY),
    ("cP mPa_s", 1e-3, VISCOSITY),
    ("rad radian radians", 1.0, ANGLE),
    ("° deg degree degrees", PI / 180.0, ANGLE),
    ("rpm", TAU / 60.0, [0, 0, -1, 1]),
    ("%", 1e-2, PURE),
    ("stops", 1.0, PURE),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    factor: f64,
    dimension: Dimension,
}

impl Unit {
    /// Parses a unit such as `cfs`, `L/min`, `m3 s-1`, `kg_m3` or `cubic feet per second`.
    pub fn parse(text: &str) -> Option<Self> {
        let plain = [("^", ""), ("**", ""), ("¹", "1"), ("²", "2"), ("³", "3"), ("⁻", "-")];
        let text =
            plain.iter().fold(text.trim().to_owned(), |text, (from, to)| text.replace(from, to));
        if let Some(unit) = Self::listed(&text) {
            return Some(unit);
        }
        let text = text.replace('_', if text.contains("_per_") { " " } else { "/" });
        let text = text.replace('/', " per ").replace("-f", " f").replace("-m", " m");
        let (mut product, mut sign, mut power) = (None, 1, 1);
        for word in text.split([' ', '·', '⋅', '*', '.']).filter(|word| !word.is_empty()) {
            match &*word.to_lowercase() {
                "per" => sign = -1,
                "square" | "sq" => power = 2,
                "cubic" | "cu" => power = 3,
                _ => {
                    let (unit, own) =
                        Self::listed(word).map(|it| (it, 1)).or_else(|| powered(word))?;
                    let exponent = sign * own * std::mem::replace(&mut power, 1);
                    product = Some(product.unwrap_or(Self::ONE).times(unit, exponent));
                }
            }
        }
        product.filter(|_| {
            !text.trim_end().ends_with(" per") && !text.trim_start().starts_with("per ")
        })
    }

    const ONE: Self = Self { factor: 1.0, dimension: PURE };

    /// The size of this unit in the unit `wanted`, if they have the same dimension. An empty
    /// `wanted` means a pure number.
    pub fn in_terms_of(self, wanted: &str) -> Option<f64> {
        let wanted = if wanted.is_empty() { Self::ONE } else { Self::parse(wanted)? };
        (self.dimension == wanted.dimension).then(|| self.factor / wanted.factor)
    }

    /// Looks a unit up in [`UNITS`]. Case matters only where it tells two apart, as in MPa and mPa.
    fn listed(text: &str) -> Option<Self> {
        let matching = |is_same: fn(&str, &str) -> bool| {
            let found =
                UNITS.iter().filter(|(names, ..)| names.split(' ').any(|it| is_same(it, text)));
            match Vec::from_iter(found)[..] {
                [&(_, factor, dimension)] => Some(Self { factor, dimension }),
                _ => None,
            }
        };
        matching(|a, b| a == b).or_else(|| matching(str::eq_ignore_ascii_case))
    }

    fn times(self, other: Self, exponent: i32) -> Self {
        let dimension =
            std::array::from_fn(|at| self.dimension[at] + exponent * other.dimension[at]);
        Self { factor: self.factor * other.factor.powi(exponent), dimension }
    }
}

/// Splits a word such as `m3` or `s-1` into its unit and its exponent.
fn powered(word: &str) -> Option<(Unit, i32)> {
    let (name, exponent) = word.split_at(word.find(['-', '2', '3'])?);
    let exponent = exponent.parse().ok().filter(|it| matches!(it, -3..=-1 | 2 | 3))?;
    Some((Unit::listed(name)?, exponent))
}
