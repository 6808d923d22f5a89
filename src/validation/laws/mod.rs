//! Laws that every scene must obey, tried on small scenes that are made at random from a seed.
//!
//! Nothing can be fitted to them: a seed that has not been run is a scene that nobody has seen.

mod draft;
mod flows;
mod law;
mod splashes;
mod still;

use anyhow::Result;

use self::draft::Dice;
pub use self::law::{Finding, Law};
use super::trial::Trial;
use crate::sim;

/// Makes a scene of one kind, runs it, and says how far it is from each law that it is about.
type Kind = fn(&Trial, &mut Dice) -> Result<Vec<Finding>>;

/// Seeds take these in turn.
const KINDS: [Kind; 8] = [
    still::solids_in_a_pool,
    splashes::dam_break,
    still::dam,
    splashes::body_in_a_pool,
    splashes::harbour,
    flows::jet_on_a_plate,
    splashes::dam_break,
    flows::gate,
];

/// The trial's spacing is not used: each scene has its own.
pub fn judge(trial: &Trial, seed: u64) -> Result<Vec<Finding>> {
    let mut dice = Dice::new(seed);
    let trial = Trial { spacing: dice.scale(0.01, 0.1), ..*trial };
    let (mut findings, blows_up) = match KINDS[seed as usize % KINDS.len()](&trial, &mut dice) {
        Err(error) if matches!(error.downcast_ref(), Some(sim::Error::Unstable { .. })) => {
            (Vec::new(), 1.0)
        }
        other => (other?, 0.0),
    };
    findings.push(Law::NoBlowUp.off_by(blows_up));
    Ok(findings)
}
