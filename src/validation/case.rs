//! What a case is, and the spacings that it runs at.

use anyhow::Result;

use super::check::Check;
use super::figure::Figure;
use super::laboratory::Source;
use super::trial::Trial;

/// A scene's gravity and its water's density, where it names neither.
pub const G: f64 = 9.81;
pub const WATER: f64 = 1000.0;

pub struct Case {
    pub name: &'static str,
    pub about: &'static str,
    /// The length that a spacing must divide, so that the water is made of whole layers.
    pub(super) length: f64,
    /// Into how many spacings, from coarse to fine.
    pub(super) divisions: [u32; 3],
    /// The same for the spacings that its targets are set for.
    pub(super) judged_at: &'static [u32],
    /// How long it simulates in all.
    pub seconds: f64,
    /// None, if theory gives the answer.
    pub sources: &'static [Source],
    pub run: fn(&Trial) -> Result<Outcome>,
}

pub struct Outcome {
    pub particles: usize,
    pub checks: Vec<Check>,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Resolution {
    /// Up to 40,000 particles
    Coarse,
    /// Up to 100,000
    Medium,
    /// Up to 700,000
    Fine,
    /// What each case's targets are set for. That is up to 26 million, and wants a large GPU
    Target,
}

impl Case {
    pub fn needs_data(&self) -> bool {
        !self.sources.is_empty()
    }

    /// In metres, the coarsest first.
    pub fn spacings(&self, resolution: Resolution) -> Vec<f64> {
        let divisions = match resolution {
            Resolution::Target => self.judged_at,
            _ => std::slice::from_ref(&self.divisions[resolution as usize]),
        };
        divisions.iter().map(|&count| self.divided(count.into())).collect()
    }

    /// The nearest spacing that makes whole layers, unless this one is too coarse for any.
    pub fn spacing_near(&self, wanted: f64) -> Option<f64> {
        let count = (self.length / wanted).round();
        (count >= 1.0).then(|| self.divided(count))
    }

    /// Without the division's rounding: 0.01, and not 0.010000000000000002.
    fn divided(&self, count: f64) -> f64 {
        let spacing = self.length / count;
        format!("{spacing:.14e}").parse().unwrap_or(spacing)
    }
}
