//! Moving a solid while a scene runs, by tracks that begin where the solid is.

use std::ops::Range;

use super::check::check;
use super::{Error, Result, Scene, Target, Track, TrackedValues, Value, Vec3};

impl Scene {
    /// Takes the solid with this index to a position, a rotation or both, at a steady rate between two
    /// times. It starts from where it is at the first time, and this replaces the tracks that took it
    /// there. After an error the scene is as it was.
    ///
    /// To move a solid in a running simulation, begin at its `step_end()`.
    pub fn move_solid(
        &mut self,
        index: usize,
        position: Option<Vec3>,
        rotation: Option<Vec3>,
        during: Range<f64>,
    ) -> Result<()> {
        check(self)?;
        let solid = format!("solid.{index}");
        let Some(shape) = self.world.solids.get(index).map(|it| it.shape.key()) else {
            return Err(Error::Setting(format!("the scene has no `{solid}`")));
        };
        if !(0.0 <= during.start && during.start < during.end && during.end <= Track::LATEST) {
            return Err(Error::Setting(format!("`{solid}` needs a time above 0 s to move in")));
        }
        let place = if matches!(shape, "mesh" | "terrain") { "position" } else { "center" };
        let mut changed = self.clone();
        for (key, goal) in [(place, position), ("rotation", rotation)] {
            let key = format!("{solid}.{shape}.{key}");
            goal.map_or(Ok(()), |goal| changed.head_for(&key, goal, &during))?;
        }
        *self = changed;
        Ok(())
    }

    /// Whether a track sets this key, or a part of it. A change of such a key has no effect.
    pub fn has_track(&self, key: &str) -> bool {
        Target::look_up(self, key)
            .is_some_and(|(target, _)| self.tracks.iter().any(|it| it.target.overlaps(&target)))
    }

    fn head_for(&mut self, key: &str, goal: Vec3, during: &Range<f64>) -> Result<()> {
        let untracked = Self { tracks: Vec::new(), ..self.clone() };
        let (target, parameter) = Target::find(&untracked, key).map_err(Error::Setting)?;
        parameter.check(Value::Vector(goal)).map_err(|cause| Error::invalid(key, cause))?;
        // A track's own value can be more than half a turn, which the solid's pose doesn't tell.
        let present = (TrackedValues::at(self, during.start).get(&target.owner, target.key))
            .or_else(|| Some(self.owner(&target.owner)?.value(target.key)));
        let Some(Value::Vector(present)) = present else {
            return Err(Error::invalid(key, "is not a vector"));
        };
        self.tracks.retain(|track| !track.target.is_part_of(&target));
        self.tracks.push(Track::new(target, vec![(during.start, present), (during.end, goal)]));
        Ok(())
    }
}
