//! The OpenCL loader, which is opened on first use.

use super::{Error, Result};

pub(crate) fn runtime() -> Result<&'static cl3::OpenClRuntime> {
    cl3::load_library().as_ref().map_err(|_| Error::NoOpenCl)
}
