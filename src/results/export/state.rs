//! The state of an export that a checkpoint stores, so that a resumed run can continue it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::formats::Format;
use super::usd::Cast;
use crate::picture::Whitewater;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportState {
    pub(super) format: Format,
    pub(super) fps: f64,
    /// The number of the folder's first frame. Only a USD stage needs it.
    #[serde(default)]
    pub(super) first: u64,
    /// The number of the first frame that is not in the folder.
    pub(super) next: u64,
    /// The CRC-32 of the last frame written, which identifies the folder.
    pub(super) last_checksum: Option<u32>,
    /// The lengths in bytes of the table of poses and of ParaView's list of frames, without any
    /// footer.
    pub(super) poses_length: u64,
    pub(super) series_length: u64,
    /// The frames from `next` on that the solver has passed, and so can't make again. They either
    /// could not be written, or lie in the last step but after the run's end.
    pub(super) backlog: VecDeque<EncodedFrame>,
    /// The contents of the shapes' and the images' files.
    #[serde(rename = "shapes")]
    pub(super) assets: Vec<ByteBuf>,
    pub(super) cast: Option<Cast>,
    pub(super) whitewater: Option<Whitewater>,
}

/// Everything that one frame adds to the folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EncodedFrame {
    pub frame: ByteBuf,
    /// The frame's rows in the table of poses.
    pub poses: String,
    /// For a surface, the files of the whitewater and of the description.
    pub companions: Option<[ByteBuf; 2]>,
    pub open_water: Option<ByteBuf>,
    pub deforming: Option<ByteBuf>,
}

impl ExportState {
    pub(super) fn new(format: Format, fps: f64, next: u64) -> Self {
        Self {
            format,
            fps,
            first: next,
            next,
            last_checksum: None,
            poses_length: 0,
            series_length: 0,
            backlog: VecDeque::new(),
            assets: Vec::new(),
            cast: None,
            whitewater: None,
        }
    }

    /// The state for continuing this export in a folder that has none of its frames.
    pub(super) fn in_empty_folder(self) -> Self {
        Self { first: self.next, last_checksum: None, poses_length: 0, series_length: 0, ..self }
    }

    /// The number of the first frame that the solver has not passed.
    pub(super) fn frames_made(&self) -> u64 {
        self.next.saturating_add(self.backlog.len() as u64)
    }
}
