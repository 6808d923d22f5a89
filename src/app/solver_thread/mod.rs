//! The solver's thread. The window sends one request at a time and gets one response to each, so the
//! two never touch the same buffer, and a slow step or build holds up nothing but the water.
//!
//! The [`client`] is the window's end, the [`server`] is the solver's, and the [`messages`] are all
//! that they share.

mod client;
mod history;
#[cfg(test)]
mod history_tests;
mod messages;
mod server;
mod statistics;
mod tasks;
#[cfg(test)]
mod tests;
mod thread;
mod track_edit;

pub use client::Client;
pub use history::MEMORY_SHARE;
pub use messages::{Event, ExportSettings, Inspection, Pour, Request, Restart, Sample, Task};
pub use statistics::Statistics;
