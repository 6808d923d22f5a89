//! How a GL context is to be opened and paired, in this process or in a probe.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::GlOptions;
use crate::interop::{Negotiation, Options};

/// The cure for a driver that shares through GLX alone.
pub const USE_GLX: &str = "pass `--gl-api glx`, which uses XWayland on a Wayland desktop";

/// What a GL context draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Window,
    Headless,
}

/// All that decides how a GL context is opened and paired with OpenCL.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub target: Target,
    pub options: GlOptions,
    pub device: Option<String>,
}

impl Setup {
    /// A negotiation with the current GL context, whose advice names this program's flags.
    pub(super) fn negotiation<'a>(&self, options: &'a Options) -> Result<Negotiation<'a>> {
        let mut negotiation = Negotiation::new(options)?;
        negotiation.how_to_use_glx = match self.target {
            Target::Window => USE_GLX,
            Target::Headless => "that takes a window",
        };
        Ok(negotiation)
    }
}
