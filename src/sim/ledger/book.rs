//! The ledger as plain data, in SI units.

use std::collections::BTreeMap;
use std::ops::{Add, Neg};

use crate::scene::{List, Object, SIDES, Scene, Vec3};

/// What the liquid exchanges something with. A number is an index into the world's list of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Party {
    /// Gravity as it is felt in the tank, and so with the tank's own acceleration.
    Gravity,
    /// Force fields, a force file, the waves' absorber, the pointer, and the turning of the tank.
    Fields,
    /// One of the tank's sides, in the order −x, +x, −y, +y, −z, +z.
    Side(usize),
    /// A solid. The waves' paddle comes after the scene's own solids.
    Solid(usize),
    /// A drain.
    Drain(usize),
    /// An emitter.
    Emitter(usize),
    /// An inlet.
    Inlet(usize),
    /// The rain.
    Rain,
}

/// How something is exchanged with the liquid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Cause {
    /// A force that acts throughout the liquid.
    Force,
    /// The pressure on a surface.
    Pressure,
    /// The viscous stress on a surface.
    Viscosity,
    /// The friction of a wall or a bed.
    Friction,
    /// The impacts of single particles that the pressure has not stopped.
    Collision,
    /// Liquid that enters or leaves.
    Flow,
}

/// What the liquid gains. A loss is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Amount {
    /// In m³.
    pub volume: f64,
    /// In N·s.
    pub momentum: Vec3,
    /// The angular momentum about the tank's origin, in N·m·s.
    pub angular_momentum: Vec3,
    /// Kinetic energy or work, in joules.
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

/// An account of the liquid's volume, momentum and energy, over one step or several in a row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// The time that it covers.
    pub seconds: f64,
    /// The number of steps that it covers.
    pub steps: u64,
    /// What each party gave to the liquid, by each cause.
    pub lines: BTreeMap<(Party, Cause), Amount>,
    /// How the liquid in the tank changed. This is measured separately from the lines.
    pub change: Amount,
    /// The liquid's volume at the end, by its count of particles.
    pub volume: f64,
    /// How much more space the liquid takes up than `volume`.
    pub swelling: f64,
    /// The magnitudes of what each party gave, summed over the steps: first of momentum, and then
    /// of angular momentum.
    exchanged: [f64; 2],
}

impl Party {
    /// Its name in a report. An entry of a list is named by its key, such as `solid.wheel`.
    pub fn name(self, scene: &Scene) -> String {
        let (list, index) = match self {
            Self::Gravity => return "gravity".into(),
            Self::Fields => return "fields".into(),
            Self::Rain => return "rain".into(),
            Self::Side(side) => return format!("tank.{}", SIDES[side]),
            Self::Solid(index) if index >= scene.world.solids.len() => return "waves".into(),
            Self::Solid(index) => (List::Solid, index),
            Self::Drain(index) => (List::Drain, index),
            Self::Emitter(index) => (List::Emitter, index),
            Self::Inlet(index) => (List::Inlet, index),
        };
        let name = Object::Entry(list, index).name(scene).map_or(index.to_string(), Into::into);
        format!("{}.{name}", list.key())
    }
}

impl Ledger {
    pub(crate) fn of_step(
        seconds: f64,
        lines: BTreeMap<(Party, Cause), Amount>,
        change: Amount,
        [volume, swelling]: [f64; 2],
    ) -> Self {
        // The walls count as one party, since their opposing forces would make any error look
        // small.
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
    pub(crate) fn extend(&mut self, later: &Self) {
        for (key, &amount) in &later.lines {
            let line = self.lines.entry(*key).or_default();
            *line = *line + amount;
        }
        (self.seconds, self.change) = (self.seconds + later.seconds, self.change + later.change);
        (self.steps, self.volume, self.swelling) =
            (self.steps + later.steps, later.volume, later.swelling);
        self.exchanged = [0, 1].map(|at| self.exchanged[at] + later.exchanged[at]);
    }

    /// The part of the liquid's change that no line explains. Its energy is negative when the liquid
    /// has lost some.
    pub fn unaccounted(&self) -> Amount {
        let rest = self.lines.values().fold(self.change, |rest, &line| rest + -line);
        Amount { volume: rest.volume + self.swelling, ..rest }
    }

    /// The unaccounted volume as a share of the liquid's, and the unaccounted momentum and angular momentum
    /// as shares of what was exchanged.
    pub fn unaccounted_shares(&self) -> [f64; 3] {
        let Amount { volume, momentum, angular_momentum, .. } = self.unaccounted();
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        [
            share(volume, self.volume),
            share(momentum.norm(), self.exchanged[0]),
            share(angular_momentum.norm(), self.exchanged[1]),
        ]
    }

    /// The energy lost to friction, to viscosity and to the solver's own damping, in joules.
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
