//! The laws, and how far a scene may be from each.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Law {
    Stability,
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
    Rotated,
    Scaled,
    HalfStep,
    Heat,
    Salt,
    Rest,
}

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub law: Law,
    /// It is relative to the law's own scale, such as the expected force.
    pub error: f64,
}

impl Law {
    pub fn name_and_tolerance(self) -> (&'static str, f64) {
        match self {
            Self::Stability => ("it doesn't blow up", 0.0),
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
            Self::Rotated => ("the same when turned", 0.05),
            Self::Scaled => ("the same when scaled", 0.05),
            Self::HalfStep => ("the same at half the step", 0.05),
            Self::Heat => ("heat is kept", 0.01),
            Self::Salt => ("salt is kept", 0.01),
            Self::Rest => ("what can't yield doesn't creep", 0.01),
        }
    }

    pub(super) fn with_error(self, error: f64) -> Finding {
        Finding { law: self, error }
    }
}

impl Finding {
    /// An error that could not be measured is NaN, and breaks the law.
    pub fn holds(self) -> bool {
        self.error <= self.law.name_and_tolerance().1
    }
}
