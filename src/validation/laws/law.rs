//! The laws, and how far a scene may be from each.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Law {
    NoBlowUp,
    Momentum,
    Volume,
    Energy,
    Speed,
    Stillness,
    HydrostaticForce,
    HydrostaticMoment,
    Separation,
    Buoyancy,
    Shifted,
    Turned,
    Scaled,
    HalfStep,
}

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub law: Law,
    /// As a share of what the law measures it against.
    pub error: f64,
}

impl Law {
    /// Its name, and the largest error that it allows.
    pub fn terms(self) -> (&'static str, f64) {
        match self {
            Self::NoBlowUp => ("it doesn't blow up", 0.0),
            Self::Momentum => ("momentum is accounted for", 0.01),
            Self::Volume => ("volume is accounted for", 0.01),
            Self::Energy => ("energy doesn't grow", 0.01),
            Self::Speed => ("nothing outruns its energy", 0.0),
            Self::Stillness => ("still water stays still", 0.01),
            Self::HydrostaticForce => ("the force is hydrostatic", 0.03),
            Self::HydrostaticMoment => ("the moment is hydrostatic", 0.03),
            Self::Separation => ("a wall cuts water off", 0.03),
            Self::Buoyancy => ("dense bodies sink, light ones rise", 0.75),
            Self::Shifted => ("the same when shifted", 0.05),
            Self::Turned => ("the same when turned", 0.05),
            Self::Scaled => ("the same when scaled", 0.05),
            Self::HalfStep => ("the same at half the step", 0.05),
        }
    }

    pub(super) fn off_by(self, error: f64) -> Finding {
        Finding { law: self, error }
    }
}

impl Finding {
    /// What could not be measured is NaN, and breaks it.
    pub fn holds(self) -> bool {
        self.error <= self.law.terms().1
    }
}
