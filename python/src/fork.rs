//! Refusing to work in a forked process that would hang.
//!
//! A fork copies no threads. If OpenCL's driver or rayon had started theirs, the child waits for them for ever.

use std::process;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

use pyo3::prelude::*;

use crate::errors::Error;

/// The last process that was found usable.
static OWNER: AtomicU32 = AtomicU32::new(0);
static HAS_USED_OPENCL: AtomicBool = AtomicBool::new(false);

pub fn note_import() {
    OWNER.store(process::id(), SeqCst);
}

/// Whether this process is a fork of one that had started threads.
#[pyfunction]
pub fn is_fork_unusable() -> bool {
    if OWNER.load(SeqCst) == process::id() {
        return false;
    }
    // rayon refuses to start its threads a second time.
    if HAS_USED_OPENCL.load(SeqCst) || rayon::ThreadPoolBuilder::new().build_global().is_err() {
        return true;
    }
    note_import();
    false
}

pub fn check() -> PyResult<()> {
    if is_fork_unusable() {
        return Err(Error::new_err(
            "this process is a fork of one that has used Millrace, and would hang. Start processes \
             with multiprocessing.get_context(\"spawn\")",
        ));
    }
    Ok(())
}

pub fn before_opencl() -> PyResult<()> {
    check().map(|()| HAS_USED_OPENCL.store(true, SeqCst))
}
