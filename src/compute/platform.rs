//! The installed OpenCL drivers.

use super::{Error, Result};

/// One OpenCL driver.
#[derive(Clone, Debug)]
pub(crate) struct Platform {
    pub(crate) handle: opencl3::platform::Platform,
    pub(crate) name: String,
    pub(crate) vendor: String,
}

impl Platform {
    pub(crate) fn all() -> Result<Vec<Self>> {
        // -2000 is a missing loader and -1001 a loader with no driver: the cure is the same.
        let handles = opencl3::platform::get_platforms().unwrap_or_default();
        if handles.is_empty() {
            return Err(Error::NoOpenCl);
        }
        let describe = |handle: opencl3::platform::Platform| Self {
            handle,
            name: handle.name().unwrap_or_default().trim().to_owned(),
            vendor: handle.vendor().unwrap_or_default().trim().to_owned(),
        };
        Ok(handles.into_iter().map(describe).collect())
    }

    pub(crate) fn is_pocl(&self) -> bool {
        self.name == "Portable Computing Language"
    }

    /// Whether it is the framework of macOS, whoever made the device.
    pub(crate) fn is_apple(&self) -> bool {
        self.name == "Apple"
    }

    /// Whether it is Mesa's driver.
    pub(crate) fn is_rusticl(&self) -> bool {
        self.name == "rusticl"
    }
}
