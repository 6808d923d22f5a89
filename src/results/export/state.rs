//! What a checkpoint keeps of an export, so that a resumed run can go on in it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::formats::Format;
use crate::picture::Whitewater;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportState {
    pub(super) format: Format,
    pub(super) fps: f64,
    /// The number of the first frame that is not in the folder.
    pub(super) next: u64,
    /// The CRC-32 of the frame before that, by which the folder is known again.
    pub(super) last_checksum: Option<u32>,
    /// The bytes that the table of poses and ParaView's list of frames have, without a footer.
    pub(super) poses_length: u64,
    pub(super) series_length: u64,
    /// The frames from `next` on that the solver has passed, and so can't make again: those that could
    /// not be written, and those of the last step that lie after the run's end.
    pub(super) backlog: VecDeque<EncodedFrame>,
    /// The solids' shapes, as their files hold them.
    pub(super) shapes: Vec<ByteBuf>,
    pub(super) whitewater: Option<Whitewater>,
}

/// All that one frame adds to the folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EncodedFrame {
    pub frame: ByteBuf,
    /// Its rows in the table of poses.
    pub poses: String,
    /// Of a surface: the whitewater, and the solids' poses.
    pub companions: Option<[ByteBuf; 2]>,
}

impl ExportState {
    pub(super) fn new(format: Format, fps: f64, next: u64) -> Self {
        Self {
            format,
            fps,
            next,
            last_checksum: None,
            poses_length: 0,
            series_length: 0,
            backlog: VecDeque::new(),
            shapes: Vec::new(),
            whitewater: None,
        }
    }

    /// The same export, going on in a folder that has none of its frames.
    pub(super) fn in_empty_folder(self) -> Self {
        Self { last_checksum: None, poses_length: 0, series_length: 0, ..self }
    }

    /// The number of the first frame that the solver has not passed.
    pub(super) fn frames_made(&self) -> u64 {
        self.next.saturating_add(self.backlog.len() as u64)
    }
}
