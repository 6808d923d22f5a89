//! The units that a heading may state.

use crate::scene::Channel;

/// Each with its SI unit, and how many of that it is.
const UNITS: &[(&str, &str, f64)] = &[
    ("s", "s", 1.0),
    ("sec", "s", 1.0),
    ("ms", "s", 1e-3),
    ("min", "s", 60.0),
    ("m", "m", 1.0),
    ("cm", "m", 1e-2),
    ("mm", "m", 1e-3),
    ("pa", "Pa", 1.0),
    ("hpa", "Pa", 1e2),
    ("kpa", "Pa", 1e3),
    ("mbar", "Pa", 1e2),
    ("bar", "Pa", 1e5),
    ("n", "N", 1.0),
    ("kn", "N", 1e3),
    ("n·m", "N·m", 1.0),
    ("n m", "N·m", 1.0),
    ("m/s", "m/s", 1.0),
    ("cm/s", "m/s", 1e-2),
    ("mm/s", "m/s", 1e-3),
    ("m3/s", "m³/s", 1.0),
    ("l/s", "m³/s", 1e-3),
    ("m³/s", "m³/s", 1.0),
    ("°", "°", 1.0),
    ("deg", "°", 1.0),
    ("rad", "°", 180.0 / std::f64::consts::PI),
];

pub const BRACKETS: [char; 5] = ['(', ')', '[', ']', ' '];

pub fn unit(text: &str) -> Option<(&'static str, f64)> {
    let text = text.trim_matches(BRACKETS);
    let known = UNITS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(text));
    known.map(|&(_, unit, factor)| (unit, factor))
}

/// `h1_mm`, `h1 (mm)`, `h1 [mm]` or `h1/mm`. But a height probe named `gauge_s` is not in seconds.
pub fn split_unit(heading: &str, channels: &[Channel]) -> (String, Option<(&'static str, f64)>) {
    let namesake = channels.iter().find(|channel| channel.name.eq_ignore_ascii_case(heading));
    let fits = |(unit, _): &(&str, f64)| namesake.is_none_or(|channel| channel.unit == *unit);
    let bracketed = heading.ends_with([')', ']']);
    let starts: &[char] = if bracketed { &['(', '['] } else { &['_', '/', ' '] };
    match heading.rsplit_once(starts).map(|(name, rest)| (name, unit(rest).filter(fits))) {
        Some((name, Some(unit))) => (name.trim_end_matches([' ', ',', '_']).into(), Some(unit)),
        _ => (heading.into(), None),
    }
}
