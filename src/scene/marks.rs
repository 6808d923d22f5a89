//! Hiding and locking a scene's objects. Neither changes what an object does.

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
}
