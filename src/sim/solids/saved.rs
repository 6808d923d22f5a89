//! The solids' part of a saved state, and how it follows an edit.

use serde::{Deserialize, Serialize};

use super::motion::SolidState;
use crate::scene::{Scene, World};
use crate::sim::error::{Result, ensure_sound};
use crate::sim::sections::check_range;

/// A solid's impulse has three linear and three angular components.
pub const IMPULSES_PER_SOLID: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedSolids {
    pub states: Vec<SolidState>,
    /// The impulse that each solid has received from the fluid and not yet applied, in the solver's
    /// units.
    pub impulses: Vec<[f64; IMPULSES_PER_SOLID]>,
}

impl SavedSolids {
    pub fn first(world: &World) -> Self {
        let states = Vec::from_iter(world.solids.iter().map(SolidState::first));
        Self { impulses: vec![Default::default(); states.len()], states }
    }

    pub fn check(&self, world: &World) -> Result<()> {
        ensure_sound!(
            self.states.len() == world.solids.len() && self.impulses.len() == world.solids.len(),
            "the saved state has other solids than the scene"
        );
        let numbers = self.states.iter().flat_map(|state| {
            let motion = [state.pose.translation.vector, state.velocity, state.spin];
            let vectors = [state.support, state.drift, state.pending].into_iter().flatten();
            let others = [state.pose.rotation.coords.norm(), state.phase];
            vectors.chain(motion).map(|vector| vector.norm()).chain(others)
        });
        check_range(numbers.chain(self.impulses.as_flattened().iter().copied()))
    }

    /// Carries the states over an edit. A solid that stayed in place keeps its motion, and one that
    /// was moved starts afresh. Returns whether any solid is new, moved or reshaped, and so may
    /// overlap the water.
    pub fn carry_over(&mut self, old: &Scene, new: &Scene) -> bool {
        let saved = std::mem::take(&mut self.states).into_iter().zip(self.impulses.split_off(0));
        let (mut unclaimed, mut any_is_new) =
            (Vec::from_iter(old.world.solids.iter().zip(saved)), false);
        for solid in &new.world.solids {
            let same = unclaimed.iter().position(|(was, _)| was.goes_on_as(solid));
            any_is_new |= same.is_none_or(|index| unclaimed[index].0.shape != solid.shape);
            let (mut state, impulses) = same.map_or_else(
                || (SolidState::first(solid), Default::default()),
                |index| unclaimed.remove(index).1,
            );
            state.drift = Default::default();
            state.constrain(solid);
            self.states.push(state);
            self.impulses.push(impulses);
        }
        any_is_new
    }
}
