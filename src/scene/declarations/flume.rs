//! The parameters of inlets, outlets and waves.

use super::{REACH, described};
use crate::scene::parameter::{choices, field};
use crate::scene::*;

choices!(Side { LowX = "-x", HighX = "+x", LowZ = "-z", HighZ = "+z" });
choices!(WaveKind { Regular = "regular", Solitary = "solitary", Irregular = "irregular" });

const INLET: &[Parameter<Inlet>] = &[
    Parameter::new("side", "Side", field!(Inlet.side))
        .choice(Side::NAMES)
        .required()
        .help("The tank's side that it is."),
    Parameter::new("discharge", "Discharge", field!(Inlet.discharge))
        .number(0.01, "m³/s")
        .limits(0.0, 1e7)
        .log_slider(1e-4, 1000.0)
        .required()
        .help("What comes in, through the wet part of that side."),
    Parameter::new("dye", "Dye", field!(Inlet.dye)).dye(),
];

const OUTLET: &[Parameter<Outlet>] = &[
    Parameter::new("side", "Side", field!(Outlet.side))
        .choice(Side::NAMES)
        .required()
        .help("The tank's side that it is."),
    Parameter::new("level", "Level", field!(Outlet.level))
        .number(0.2, "m")
        .limits(0.0, REACH)
        .slider(0.0, 2.0)
        .optional()
        .help("The y that it holds the surface at. It lets nothing in. Left out: a free fall."),
];

const WAVES: &[Parameter<Waves>] = &[
    Parameter::new("kind", "Kind", field!(Waves.kind))
        .choice(WaveKind::NAMES)
        .help("A train of equal waves, a single hump, or a sea with a JONSWAP spectrum."),
    Parameter::new("height", "Height", field!(Waves.height))
        .number(0.08, "m")
        .limits(0.0, 1000.0)
        .slider(0.0, 0.4)
        .required()
        .help("From trough to crest. Of a solitary wave, over the still level; of irregular ones, the significant height."),
    Parameter::new("period", "Period", field!(Waves.period))
        .number(1.2, "s")
        .limits(0.01, 1000.0)
        .log_slider(0.4, 10.0)
        .help("Of irregular waves, that at the spectrum's peak. A solitary wave has none."),
    Parameter::new("absorb", "Absorb", field!(Waves.absorb))
        .number(1.0, "m")
        .limits(0.0, REACH)
        .slider(0.0, 5.0)
        .optional()
        .help("The length before +x in which they die away. Left out: a wavelength, up to half the tank, and none for a solitary wave."),
    Parameter::new("depth", "Depth", field!(Waves.depth))
        .length(0.4)
        .optional()
        .help("Of the still water at the paddle. Left out: the top of the fluid there."),
    Parameter::new("seed", "Seed", field!(Waves.seed))
        .number(0.0, "")
        .limits(0.0, 1e9)
        .slider(0.0, 100.0)
        .fixed()
        .help("Each whole number gives other irregular waves."),
];

described! {
    Inlet by INLET, from Self { side: Side::LowX, discharge: 0.0, material: 0, dye: None };
    Outlet by OUTLET, from Self { side: Side::LowX, level: None };
    Waves by WAVES, from Self { kind: WaveKind::Regular, height: 0.0, period: 0.0, absorb: None, depth: None, seed: 0.0 };
}
