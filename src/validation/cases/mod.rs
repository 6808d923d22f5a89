//! The cases, a file for each.

mod buoyancy;
mod draining;
mod martin_moyce;
mod sloshing;
mod spheric;
mod still_water;
mod viscous;

use anyhow::Result;

use super::check::{Check, Tolerance};
use super::figure::{Figure, Reference};
use super::laboratory::Source;
use super::trial::Trial;

pub const CASES: [Case; 7] = [
    still_water::CASE,
    sloshing::CASE,
    viscous::CASE,
    buoyancy::CASE,
    draining::CASE,
    martin_moyce::CASE,
    spheric::CASE,
];

/// A scene's gravity and its water's density, where it names neither.
const G: f64 = 9.81;
const WATER: f64 = 1000.0;

pub struct Case {
    pub name: &'static str,
    pub about: &'static str,
    /// In metres, from coarse to fine. Each divides the water into whole layers.
    pub(super) spacings: [f64; 3],
    /// How long it simulates in all.
    pub(super) seconds: f64,
    /// None, if theory gives the answer.
    pub sources: &'static [Source],
    pub(super) run: fn(&mut Trial) -> Result<Outcome>,
}

pub struct Outcome {
    pub particles: usize,
    pub checks: Vec<Check>,
    pub figures: Vec<Figure>,
}

impl Case {
    pub fn needs_data(&self) -> bool {
        !self.sources.is_empty()
    }
}

/// Times that split a span evenly: its end is one, and its start is not.
fn frames(from: f64, to: f64, count: u32) -> impl Iterator<Item = f64> {
    (1..=count).map(move |frame| from + (to - from) * f64::from(frame) / f64::from(count))
}
