//! The system's handle to exported memory or to an exported semaphore: a file descriptor, or on
//! Windows an NT handle.

pub(super) use system::RawHandle;

/// Chooses between a name or number for file descriptors, and its counterpart for Windows.
pub(super) const fn fd_or_win32<T: Copy>(fd: T, win32: T) -> T {
    if cfg!(windows) { win32 } else { fd }
}

/// It is exported once, which is all that Vulkan allows on Windows, and lent to each import.
pub(super) struct Handle(system::Owned);

#[cfg(unix)]
mod system {
    use std::os::fd::{AsRawFd, FromRawFd};
    pub use std::os::fd::{OwnedFd as Owned, RawFd as RawHandle};

    use super::Handle;
    use crate::interop::{Error, Result};

    impl Handle {
        /// # Safety
        /// `raw` must be open, and nobody else may close it.
        pub(in crate::interop) unsafe fn adopt(raw: isize) -> Self {
            // SAFETY: the caller vouches for it.
            Self(unsafe { Owned::from_raw_fd(raw as RawHandle) })
        }

        /// An import that succeeds takes its descriptor over, so each is given a duplicate.
        pub(in crate::interop) fn lend<R>(
            &self,
            import: impl FnOnce(RawHandle) -> Result<R>,
        ) -> Result<R> {
            let failed = |why| Error::CannotShare(format!("no descriptor can be opened: {why}"));
            let duplicate = self.0.try_clone().map_err(failed)?;
            import(duplicate.as_raw_fd()).inspect(|_| std::mem::forget(duplicate))
        }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::io::{AsRawHandle, FromRawHandle};
    pub use std::os::windows::io::{OwnedHandle as Owned, RawHandle};

    use super::Handle;
    use crate::interop::Result;

    impl Handle {
        /// # Safety
        /// `raw` must be open, and nobody else may close it.
        pub(in crate::interop) unsafe fn adopt(raw: isize) -> Self {
            // SAFETY: the caller vouches for it.
            Self(unsafe { Owned::from_raw_handle(raw as RawHandle) })
        }

        /// An import does not take the handle over.
        pub(in crate::interop) fn lend<R>(
            &self,
            import: impl FnOnce(RawHandle) -> Result<R>,
        ) -> Result<R> {
            import(self.0.as_raw_handle())
        }
    }
}
