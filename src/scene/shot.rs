//! The part of a run that is rendered, and how.

use std::ops::Range;

use super::parameter::choices;

#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// In simulated seconds, as is `end`.
    pub start: f64,
    pub end: Option<f64>,
    pub fps: f64,
    pub width: u32,
    pub height: u32,
    pub samples: Option<u32>,
    pub particles: Option<u32>,
    pub format: ShotFormat,
    /// One for each of [`PASSES`].
    pub passes: [bool; 4],
}

pub const PASSES: [&str; 4] = ["depth", "normal", "motion", "masks"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShotFormat {
    Auto,
    Mp4,
    Mov,
    Png,
    Exr,
    Still,
}

choices!(ShotFormat { Auto = "auto", Mp4 = "mp4", Mov = "mov", Png = "png", Exr = "exr", Still = "still" });

impl Shot {
    /// The length of a shot that states no end, in seconds.
    pub const USUAL_LENGTH: f64 = 5.0;

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn range(&self) -> Range<f64> {
        self.start..self.end.unwrap_or(self.start + Self::USUAL_LENGTH)
    }

    /// The format, with `Auto` replaced by the plainest one that loses nothing.
    pub fn format_for(&self, has_alpha: bool) -> ShotFormat {
        match self.format {
            ShotFormat::Auto if self.passes.contains(&true) => ShotFormat::Exr,
            ShotFormat::Auto if has_alpha => ShotFormat::Mov,
            ShotFormat::Auto => ShotFormat::Mp4,
            chosen => chosen,
        }
    }
}
