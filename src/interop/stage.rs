//! The stages of a negotiation, and the failure of one.

/// A step in opening a device. Drivers have failed, and crashed, at each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "app", serde(rename_all = "snake_case"))]
pub(crate) enum NegotiationStage {
    Query,
    SharedContext,
    SelfTest,
    ExternalMemory,
    PlainContext,
}

impl NegotiationStage {
    pub(crate) fn doing(self) -> &'static str {
        match self {
            Self::Query => "asking which device OpenGL runs on",
            Self::SharedContext => "creating a context with OpenGL's handles",
            Self::SelfTest => "passing a pattern through a shared object",
            Self::ExternalMemory => "sharing through external memory",
            Self::PlainContext => "opening the device for copying",
        }
    }
}

/// Why a device does not share.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "app", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Refusal {
    pub(crate) device: usize,
    pub(crate) stage: NegotiationStage,
    pub(crate) reason: String,
}
