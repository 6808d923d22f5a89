//! The options for negotiation, and the modes of sharing and synchronisation.

use opencl3::memory::{CL_MEM_READ_ONLY, CL_MEM_READ_WRITE};
use opencl3::types::cl_mem_flags;

/// What [`Interop::negotiate`](super::Interop::negotiate) is to look for.
///
/// ```
/// use millrace::interop::{Options, Sharing};
///
/// let options = Options::default().sharing(Sharing::Shared).device("nvidia");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) sharing: Sharing,
    pub(crate) sync: Option<SyncMode>,
    pub(crate) device: Option<String>,
    pub(crate) external_memory: bool,
}

impl Options {
    /// Whether to insist on sharing, or on copying.
    #[must_use]
    pub fn sharing(self, sharing: Sharing) -> Self {
        Self { sharing, ..self }
    }

    /// Asks for a way to synchronise. By default the host does not wait, wherever the driver can be
    /// trusted with that. [`SyncMode::Semaphores`] also has [external
    /// memory](Self::external_memory) tried first, if that is allowed.
    ///
    /// A way that the mechanism lacks counts as the default. One that fails the self-test gives way
    /// to [`SyncMode::Finish`].
    #[must_use]
    pub fn sync(self, sync: SyncMode) -> Self {
        Self { sync: Some(sync), ..self }
    }

    /// Considers only the devices named, as in [`Device::choose`](crate::compute::Device::choose).
    /// They are asked to share even where asking might crash their driver.
    #[must_use]
    pub fn device(self, wanted: impl Into<String>) -> Self {
        Self { device: Some(wanted.into()), ..self }
    }

    /// Allows [`Mechanism::ExternalMemory`], where no device shares in the usual way. You must then
    /// ask an object for its `gl_name()` again after each resize.
    #[must_use]
    pub fn external_memory(self, external_memory: bool) -> Self {
        Self { external_memory, ..self }
    }

    pub(crate) fn prefers_external_memory(&self) -> bool {
        self.sync == Some(SyncMode::Semaphores)
    }
}

/// How OpenCL comes to work on GL's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mechanism {
    /// OpenCL's context is created with GL's handles, and wraps GL's objects: `cl_khr_gl_sharing`
    /// or `cl_APPLE_gl_sharing`.
    GlSharing,
    /// Vulkan allocates each store, and both sides import it. NVIDIA shares only so under EGL.
    ///
    /// Such a store is immutable, so a resize makes a new GL object with a new name. Objects that
    /// you made are copied. It synchronises by [`SyncMode::Semaphores`] where the drivers have them.
    ///
    /// From the host, reach such a buffer through OpenCL, or by a GL copy to or from another buffer.
    /// NVIDIA answers `glGetBufferSubData` from a cache that knows nothing of kernels.
    ExternalMemory,
}

impl Mechanism {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::GlSharing => "gl_sharing",
            Self::ExternalMemory => "external_memory",
        }
    }
}

/// Whether objects are shared, or copied through the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sharing {
    /// Share if that works, and if no other device is several times as fast. Else copy.
    #[default]
    Auto,
    /// Share, or fail.
    Shared,
    /// Copy, without trying to share.
    Copy,
}

/// How OpenCL and OpenGL wait for each other when a shared object changes hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyncMode {
    /// The driver orders the two, as `cl_khr_gl_event` promises, and the host does not wait.
    Implicit,
    /// `glFinish` before each acquire and `clFinish` after each release: right on every driver.
    Finish,
    /// Each side signals a semaphore that the other waits for on the device, and the host does not
    /// wait. Only [`Mechanism::ExternalMemory`] has it.
    Semaphores,
}

impl SyncMode {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Implicit => "implicit",
            Self::Finish => "finish",
            Self::Semaphores => "semaphores",
        }
    }
}

/// The direction in which an object's contents travel. When copying, only that direction is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Kernels write it, and may read it. GL may give it its first contents, before the first
    /// acquire or the first after a resize, and from then on only reads it.
    ToGl,
    /// GL writes it. Kernels only read it.
    ToCl,
    /// Both write it.
    Both,
}

impl Flow {
    pub(super) fn memory_flags(self) -> cl_mem_flags {
        match self {
            Self::ToCl => CL_MEM_READ_ONLY,
            // Not write-only, which would let the driver discard what a kernel does not rewrite.
            Self::ToGl | Self::Both => CL_MEM_READ_WRITE,
        }
    }
}
