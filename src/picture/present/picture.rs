//! What goes from the solver's thread to the GL thread.

use std::sync::{Arc, Mutex};

use super::contents::Contents;
use super::trace::TracerProgram;
use crate::launch::Kernels;
use crate::picture::render::Frame;

/// A frame, its data, and the kernels that draw it. The preparer leaves the data alone for as long
/// as this lives, so no kernel may still be reading it when it is dropped.
pub struct Picture {
    pub frame: Frame,
    pub contents: Arc<Contents>,
    pub tracer: Arc<TracerProgram>,
    pub(super) kernels: Arc<Mutex<Kernels>>,
}
