//! Questions that are put to the drivers in a child process, where a crash does no harm.
//!
//! The child is this program again. It announces each step on standard output before taking it, so
//! its last line says where it died.

mod cache;
mod child;
mod findings;
mod handover;
mod parent;
mod quarantine;

use serde::{Deserialize, Serialize};

pub use cache::ProbeCache;
pub use child::serve;
pub use findings::{DeviceFacts, Examination, GlFacts, Pairing, PlatformFacts};
pub use handover::Handover;
pub use parent::{Failure, ask, dry_run, remember_drivers, this_program};
pub use quarantine::Quarantine;

pub use super::setup::{Setup, Target};
use crate::interop::{NegotiationStage, Refusal};

/// The hidden subcommand that leads to [`serve`].
pub const SUBCOMMAND: &str = "probe-drivers";

/// Starts each of the child's own lines: drivers print to standard output too.
const LINE_PREFIX: &str = "@probe ";

#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// Answered by a list of [`PlatformFacts`].
    Platforms,
    /// Answered by a list of the image formats of the device with this index.
    ImageFormats(usize),
    /// Answered by [`GlFacts`].
    Gl(Setup),
    /// Answered by an [`Examination`] of the device with this index.
    Examine(Setup, usize),
    /// Answered by the [`Pairing`] that negotiation comes to, given the crashes known so far.
    Negotiate(Setup, Vec<Refusal>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    OpeningGl,
    ListingDevices,
    Trying(usize, NegotiationStage),
}

#[derive(Serialize, Deserialize)]
enum Line {
    Step(Step),
    Answer(Result<serde_json::Value, String>),
}
