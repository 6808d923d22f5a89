//! What a case is, and the spacings that it runs at.

use anyhow::Result;

use super::check::Check;
use super::figure::Figure;
use super::laboratory::Source;
use super::trial::Trial;

/// A scene's default gravity, in m/s².
pub const G: f64 = 9.81;
/// The default density of its water, in kg/m³.
pub const WATER_DENSITY: f64 = 1000.0;

pub struct Case {
    pub name: &'static str,
    pub about: &'static str,
    /// The length that a spacing must divide, so that the water is made of whole layers.
    pub(super) length: f64,
    /// How many spacings that length has at the coarse, the medium and the fine resolution.
    pub(super) divisions: [u32; 3],
    /// How many it has at each resolution that the targets are set for.
    pub(super) target_divisions: &'static [u32],
    /// The simulated time of all its runs together.
    pub seconds: f64,
    /// The laboratory measurements that it reads from files, if any.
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

    /// The spacings in metres, with the coarsest first.
    pub fn spacings(&self, resolution: Resolution) -> Vec<f64> {
        let divisions = match resolution {
            Resolution::Target => self.target_divisions,
            _ => std::slice::from_ref(&self.divisions[resolution as usize]),
        };
        divisions.iter().map(|&count| self.divided(count.into())).collect()
    }

    /// The nearest spacing that makes whole layers, unless this one is too coarse for any.
    pub fn spacing_near(&self, wanted: f64) -> Option<f64> {
        let count = (self.length / wanted).round();
        (count >= 1.0).then(|| self.divided(count))
    }

    /// The length over a count, rounded so that it is 0.01 and not 0.010000000000000002.
    fn divided(&self, count: f64) -> f64 {
        let spacing = self.length / count;
        format!("{spacing:.14e}").parse().unwrap_or(spacing)
    }
}
