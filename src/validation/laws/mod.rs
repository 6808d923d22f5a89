//! Laws that every scene must obey, tried on small scenes that are made at random from a seed.
//!
//! The solver can't be tuned to these scenes, because every new seed gives a new one.

mod builder;
mod flows;
mod law;
mod materials;
mod splashes;
mod still;

use anyhow::Result;

use self::builder::Random;
pub use self::law::{Finding, Law};
use super::trial::Trial;
use crate::sim;

/// Makes a scene of one kind, runs it, and says how far it is from each law that it is about.
type Kind = fn(&Trial, &mut Random) -> Result<Vec<Finding>>;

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

/// And these, for the scenes with more than water in them.
const WITH_MATERIALS: [Kind; 3] =
    [materials::layered_dam_break, materials::standing_block, materials::layered_dam_break];

/// Runs the scene of one seed. The trial's spacing is not used, because each scene draws its own.
pub fn check_laws(trial: &Trial, seed: u64, with_materials: bool) -> Result<Vec<Finding>> {
    let kinds = if with_materials { &WITH_MATERIALS[..] } else { &KINDS };
    let mut random = Random::new(seed);
    let trial = Trial { spacing: random.log_uniform(0.01, 0.1), ..*trial };
    let (mut findings, instability) = match kinds[seed as usize % kinds.len()](&trial, &mut random)
    {
        Err(error) if matches!(error.downcast_ref(), Some(sim::Error::Unstable { .. })) => {
            (Vec::new(), 1.0)
        }
        other => (other?, 0.0),
    };
    findings.push(Law::Stability.with_error(instability));
    Ok(findings)
}
