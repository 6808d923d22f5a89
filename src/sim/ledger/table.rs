//! The ledger of one step on the device. `kernels/solids/ledger.cl` writes its fixed-point sums,
//! and this file reads them back in SI units.

use std::collections::BTreeMap;

use crate::sim::error::Result;

use super::book::{Amount, Cause, Party};
use crate::compute::{Buffer, Queue};
use crate::launch::shared;
use crate::scene::{Vec3, World};
use crate::sim::layout::Sum;
use crate::sim::units::Units;

type Lines = BTreeMap<(Party, Cause), Amount>;

shared! {
    const BY_FORCE: i32 = Cause::Force as i32;
    const BY_PRESSURE: i32 = Cause::Pressure as i32;
    const BY_VISCOSITY: i32 = Cause::Viscosity as i32;
    const BY_FRICTION: i32 = Cause::Friction as i32;
    const BY_COLLISION: i32 = Cause::Collision as i32;
    const BY_FLOW: i32 = Cause::Flow as i32;
    const CAUSES: usize = ALL_CAUSES.len();
    /// The tank's six sides come first.
    const GRAVITY_PARTY: usize = 6;
    const FIELDS_PARTY: usize = 7;
    /// This party has one line, which is the liquid's own change.
    const LIQUID_PARTY: usize = 8;
    /// Drains follow the solids, as in their table, and then come emitters, inlets and rain.
    const FIRST_SOLID: usize = 9;
    const LINE_SUMS: usize = 8;
    const LEDGER_COPIES: usize = 8;
    /// Keeps an impact of many million particles within a sum's range.
    const LEDGER_SCALE: f32 = 1.0 / 64.0;
    ---
}

const ALL_CAUSES: [Cause; 6] = [
    Cause::Force,
    Cause::Pressure,
    Cause::Viscosity,
    Cause::Friction,
    Cause::Collision,
    Cause::Flow,
];

pub struct LedgerTable {
    pub sums: Buffer<Sum>,
    /// Whether the kernels write to it.
    pub is_kept: bool,
    /// The parties in the table's order. `None` is the liquid.
    parties: Vec<Option<Party>>,
}

impl LedgerTable {
    pub fn new(queue: &Queue, world: &World) -> Result<Self> {
        let mut parties = vec![None; FIRST_SOLID];
        (0..6).for_each(|side| parties[side] = Some(Party::Side(side)));
        (parties[GRAVITY_PARTY], parties[FIELDS_PARTY]) =
            (Some(Party::Gravity), Some(Party::Fields));
        let lists = ((0..world.solids.len()).map(Party::Solid))
            .chain((0..world.drains.len()).map(Party::Drain))
            .chain((0..world.emitters.len()).map(Party::Emitter))
            .chain((0..world.inlets.len()).map(Party::Inlet))
            .chain(world.rain.map(|_| Party::Rain));
        parties.extend(lists.map(Some));
        let sums =
            Buffer::new(queue.context(), parties.len() * CAUSES * LEDGER_COPIES * LINE_SUMS)?;
        Ok(Self { sums, is_kept: false, parties })
    }

    pub fn index_of(&self, party: Party) -> Option<usize> {
        self.parties.iter().position(|it| *it == Some(party))
    }

    /// What each party gave to the liquid, and the liquid's change.
    pub fn read(&self, queue: &Queue, units: Units) -> Result<(Lines, Amount)> {
        let sums = queue.read(&self.sums, 0, self.sums.len())?;
        let amounts = Vec::from_iter(sums.chunks(LEDGER_COPIES * LINE_SUMS).map(|copies| {
            let part = |at: usize| {
                copies.iter().skip(at).step_by(LINE_SUMS).map(|sum| sum.value()).sum::<f64>()
                    / f64::from(LEDGER_SCALE)
            };
            let vector = |first: usize| Vec3::from_fn(|axis, _| part(first + axis));
            Amount {
                momentum: vector(0) * units.force(),
                angular_momentum: vector(3) * units.energy(),
                volume: part(6) * units.length.powi(3),
                energy: part(7) * units.energy(),
            }
        }));
        let keys =
            self.parties.iter().flat_map(|party| ALL_CAUSES.map(|cause| Some(((*party)?, cause))));
        let lost = keys.zip(&amounts).filter(|(_, amount)| **amount != Amount::default());
        let lines = lost.filter_map(|(key, &amount)| Some((key?, -amount)));
        Ok((lines.collect(), amounts[LIQUID_PARTY * CAUSES + BY_FORCE as usize]))
    }
}
