//! The parameters of a track itself.

use crate::scene::parameter::{choices, field};
use crate::scene::*;

choices!(Ease { Linear = "linear", Smooth = "smooth", Stop = "stop" });

impl Ease {
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }
}

pub const TRACK: &[Parameter<Track>] = &[
    Parameter::new("ease", "Ease", field!(Track.ease))
        .choice(Ease::NAMES)
        .help("How the value moves between points: in straight lines, along a smooth curve that starts and ends at rest and never overshoots, or coming to rest at every point."),
    Parameter::new("repeat", "Repeat", field!(Track.repeat))
        .flag(false)
        .help("Whether the track starts again after its last point. Otherwise it keeps its last value."),
];

impl Described for Track {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        TRACK
    }
}

impl Track {
    pub fn new(target: Target, points: Vec<(f64, Vec3)>) -> Self {
        let (points, eases) = (points.into(), [].into());
        Self { target, points, source: None, ease: Ease::Linear, eases, repeat: false }
            .with_defaults()
    }
}
