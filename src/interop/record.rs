//! Records of acquires and releases, for the window's profiler.

use std::num::NonZeroU32;
use std::ops::Range;
use std::time::Instant;

/// An object as it was at an acquire.
#[derive(Clone, Debug)]
pub struct ObjectRecord {
    pub(crate) gl_name: NonZeroU32,
    /// Its kind and its dimensions.
    pub(crate) description: String,
    /// How much of it is in use, which is what a copy moves.
    pub(crate) bytes: usize,
    pub(crate) is_shared: bool,
}

impl ObjectRecord {
    /// The name alone is not enough, because a buffer and a texture can have the same GL name.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.gl_name == other.gl_name && self.description == other.description
    }
}

/// An acquire and its release, by the host's clock. Any wait or copy is part of them.
#[derive(Clone, Debug)]
pub(crate) struct HandoverRecord {
    pub(crate) objects: Vec<ObjectRecord>,
    pub(crate) acquire: Range<Instant>,
    pub(crate) release: Range<Instant>,
}
