//! The parameters of inlets, outlets, seas and waves.

use super::{MAX_COORDINATE, described};
use crate::scene::parameter::{choices, field};
use crate::scene::*;

choices!(Side { LowX = "-x", HighX = "+x", LowZ = "-z", HighZ = "+z" });
choices!(WaveKind { Regular = "regular", Solitary = "solitary", Irregular = "irregular" });

const INLET: &[Parameter<Inlet>] = &[
    Parameter::new("side", "Side", field!(Inlet.side))
        .choice(Side::NAMES)
        .required()
        .help("The side of the tank that the liquid flows in through."),
    Parameter::new("discharge", "Discharge", field!(Inlet.discharge))
        .number(0.01, "m³/s")
        .limits(0.0, 1e7)
        .log_slider(1e-4, 1000.0)
        .required()
        .help("The volume that flows in each second, through the wet part of that side."),
    Parameter::new("dye", "Dye", field!(Inlet.dye)).dye(),
    Parameter::new("temperature", "Temperature", field!(Inlet.temperature)).poured_temperature(),
    Parameter::new("salinity", "Salinity", field!(Inlet.salinity)).poured_salinity(),
];

const OUTLET: &[Parameter<Outlet>] = &[
    Parameter::new("side", "Side", field!(Outlet.side))
        .choice(Side::NAMES)
        .required()
        .help("The side of the tank that the liquid flows out through."),
    Parameter::new("level", "Level", field!(Outlet.level))
        .number(0.2, "m")
        .limits(0.0, MAX_COORDINATE)
        .slider(0.0, 2.0)
        .optional()
        .help("The height (y) at which the outlet holds the surface. It lets back in only what has left by it. Left out: the liquid falls out freely."),
];

const SEA: &[Parameter<Sea>] = &[
    Parameter::new("side", "Side", field!(Sea.side))
        .choice(Side::NAMES)
        .required()
        .help("The side of the tank that the sea lies beyond."),
    Parameter::new("level", "Level", field!(Sea.level))
        .number(0.2, "m")
        .limits(0.0, MAX_COORDINATE)
        .slider(0.0, 2.0)
        .required()
        .help("The height (y) of the surface at that side. A track makes it a tide, or a measured wave."),
    Parameter::new("dye", "Dye", field!(Sea.dye)).dye(),
    Parameter::new("temperature", "Temperature", field!(Sea.temperature)).poured_temperature(),
    Parameter::new("salinity", "Salinity", field!(Sea.salinity)).poured_salinity(),
];

const WAVES: &[Parameter<Waves>] = &[
    Parameter::new("kind", "Kind", field!(Waves.kind))
        .choice(WaveKind::NAMES)
        .help("The kind of waves: a train of equal waves, a single hump, or a sea with a JONSWAP spectrum."),
    Parameter::new("height", "Height", field!(Waves.height))
        .number(0.08, "m")
        .limits(0.0, 1000.0)
        .slider(0.0, 0.4)
        .required()
        .help("The wave height, from trough to crest. For a solitary wave it is the height above still water, and for irregular waves the significant height."),
    Parameter::new("period", "Period", field!(Waves.period))
        .number(1.2, "s")
        .limits(0.01, 1000.0)
        .log_slider(0.4, 10.0)
        .help("The time from one crest to the next. For irregular waves it is the spectrum's peak period. A solitary wave ignores it."),
    Parameter::new("absorb", "Absorb", field!(Waves.absorb))
        .number(1.0, "m")
        .limits(0.0, MAX_COORDINATE)
        .slider(0.0, 5.0)
        .optional()
        .help("The length of the zone in front of the +x side that absorbs the waves. Left out: it is one wavelength, up to half the tank, or 0 for a solitary wave."),
    Parameter::new("depth", "Depth", field!(Waves.depth))
        .length(0.4)
        .optional()
        .help("The depth of the still water at the paddle. Left out: it is taken from the top of the fluid there."),
    Parameter::new("seed", "Seed", field!(Waves.seed))
        .number(0.0, "")
        .limits(0.0, 1e9)
        .slider(0.0, 100.0)
        .fixed()
        .help("The random seed of irregular waves. Each whole number gives a different sea."),
];

described! {
    Inlet by INLET, from Self { side: Side::LowX, discharge: 0.0, material: 0, dye: None, temperature: None, salinity: None };
    Outlet by OUTLET, from Self { side: Side::LowX, level: None };
    Sea by SEA, from Self { side: Side::HighX, level: 0.0, material: 0, dye: None, temperature: None, salinity: None };
    Waves by WAVES, from Self { kind: WaveKind::Regular, height: 0.0, period: 0.0, absorb: None, depth: None, seed: 0.0 };
}
