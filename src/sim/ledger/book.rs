//! The ledger as plain data, in SI units.

use std::collections::BTreeMap;
use std::ops::{Add, Neg};

use crate::scene::Vec3;

/// Whom the liquid exchanges something with. A number is an index in the scene's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    /// As it is felt in the tank, and so with the tank's own acceleration.
    Gravity,
    /// Force fields, a force file, the absorber, the pointer, and the turning of the tank.
    Fields,
    /// One of the tank's sides, in the order -x, +x, -y and so on.
    Side(usize),
    /// The waves' paddle comes after the scene's own.
    Solid(usize),
    Drain(usize),
    Emitter(usize),
    Inlet(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Acts all through the liquid.
    Force,
    Pressure,
    Viscosity,
    Friction,
    /// Of single particles, which the pressure has not stopped.
    Collision,
    /// What liquid carries in or out with it.
    Flow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    pub volume: f64,
    pub momentum: Vec3,
    /// About the tank's origin.
    pub angular_momentum: Vec3,
    /// Kinetic energy, or work.
    pub energy: f64,
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            momentum: self.momentum + other.momentum,
            angular_momentum: self.angular_momentum + other.angular_momentum,
            energy: self.energy + other.energy,
        }
    }
}

impl Neg for Amount {
    type Output = Self;

    fn neg(self) -> Self {
        let Self { volume, momentum, angular_momentum, energy } = self;
        Self {
            volume: -volume,
            momentum: -momentum,
            angular_momentum: -angular_momentum,
            energy: -energy,
        }
    }
}

/// Of one step, or of several in a row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    pub seconds: f64,
    pub steps: u64,
    /// What each gave to the liquid.
    pub lines: BTreeMap<(Party, Cause), Amount>,
    /// Of the liquid in the tank.
    pub change: Amount,
    /// The liquid's volume at the end by its count of particles, and how much more room it takes up.
    pub volume: f64,
    pub swelling: f64,
    /// Of momentum and of angular momentum: the sizes of what each party gave, added up over the steps.
    exchanged: [f64; 2],
}

impl Ledger {
    pub fn of_step(
        seconds: f64,
        lines: BTreeMap<(Party, Cause), Amount>,
        change: Amount,
        [volume, swelling]: [f64; 2],
    ) -> Self {
        // The walls count as one, or their pushes against each other would make any error look small.
        let mut parties = BTreeMap::new();
        for (&(party, cause), &amount) in &lines {
            let is_wall = matches!(party, Party::Side(_)) && cause != Cause::Flow;
            let sum: &mut Amount = parties.entry((!is_wall).then_some(party)).or_default();
            *sum = *sum + amount;
        }
        let sizes = |part: fn(&Amount) -> Vec3| parties.values().map(|it| part(it).norm()).sum();
        let exchanged = [sizes(|it| it.momentum), sizes(|it| it.angular_momentum)];
        Self { seconds, steps: 1, lines, change, volume, swelling, exchanged }
    }

    /// Adds the steps that follow.
    pub fn extend(&mut self, later: &Self) {
        for (key, &amount) in &later.lines {
            let line = self.lines.entry(*key).or_default();
            *line = *line + amount;
        }
        (self.seconds, self.change) = (self.seconds + later.seconds, self.change + later.change);
        (self.steps, self.volume, self.swelling) =
            (self.steps + later.steps, later.volume, later.swelling);
        self.exchanged = [0, 1].map(|at| self.exchanged[at] + later.exchanged[at]);
    }

    /// The part of the liquid's change that no line explains. That of its energy is what it has not lost.
    pub fn unaccounted(&self) -> Amount {
        let rest = self.lines.values().fold(self.change, |rest, &line| rest + -line);
        Amount { volume: rest.volume + self.swelling, ..rest }
    }

    /// The same for volume, momentum and angular momentum, as shares of the liquid's volume and of what was
    /// exchanged.
    pub fn unaccounted_shares(&self) -> [f64; 3] {
        let Amount { volume, momentum, angular_momentum, .. } = self.unaccounted();
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        [
            share(volume, self.volume),
            share(momentum.norm(), self.exchanged[0]),
            share(angular_momentum.norm(), self.exchanged[1]),
        ]
    }

    /// To friction, to viscosity and to the solver's own damping, in joules.
    pub fn energy_lost(&self) -> f64 {
        -self.unaccounted().energy
    }

    /// The liquid's mean force on a solid, or else on the tank, and its moment about the tank's origin.
    pub fn load_on(&self, solid: Option<usize>) -> [Vec3; 2] {
        let is_its = |party: Party| {
            solid.map_or(matches!(party, Party::Side(_)), |it| party == Party::Solid(it))
        };
        let pushes =
            self.lines.iter().filter(|((party, cause), _)| is_its(*party) && *cause != Cause::Flow);
        let taken = pushes.fold(Amount::default(), |sum, (_, &given)| sum + -given);
        [taken.momentum, taken.angular_momentum].map(|it| it / self.seconds.max(f64::MIN_POSITIVE))
    }
}
