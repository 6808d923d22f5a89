//! Hiding and locking a scene's objects. Neither changes what an object does.

use super::model::Scene;
use super::object::Object;
use super::track::List;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// It is not drawn or outlined.
    Hidden,
    /// The window doesn't pick, move or delete it.
    Locked,
}

/// The keys of [`Mark::ALL`] in a scene file.
pub const MARKS: [&str; 2] = ["hidden", "locked"];

impl Mark {
    pub const ALL: [Self; 2] = [Self::Hidden, Self::Locked];

    pub fn key(self) -> &'static str {
        MARKS[self as usize]
    }

    /// Whether it is one of the declared parameters of this list's entries.
    pub fn is_parameter_of(self, list: List) -> bool {
        (self, list) == (Self::Hidden, List::Solid)
    }

    pub fn is_on(self, object: Object, scene: &Scene) -> bool {
        match object {
            Object::Tank => false,
            Object::Entry(list, index) if self.is_parameter_of(list) => {
                scene.world.solids.get(index).is_some_and(|solid| solid.finish.hidden)
            }
            Object::Entry(list, index) => scene.presentation.marks.contains(&(list, index, self)),
        }
    }

    /// The tank takes no mark.
    pub fn set(self, object: Object, scene: &mut Scene, is_on: bool) {
        let Object::Entry(list, index) = object else { return };
        if self.is_parameter_of(list) {
            scene.world.solids[index].finish.hidden = is_on;
        } else if is_on {
            scene.presentation.marks.insert((list, index, self));
        } else {
            scene.presentation.marks.remove(&(list, index, self));
        }
    }
}
