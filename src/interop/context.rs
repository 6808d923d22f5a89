//! An OpenCL context that is paired with a GL context.

use std::cell::OnceCell;
use std::fmt;
use std::num::NonZeroU32;
use std::rc::Rc;

use bytemuck::Pod;

use super::gl::{Gl, GlObject, GlRenderbuffer, GlTexture, Store};
use super::pair::{Mode, Pair};
use super::record::HandoverRecord;
use super::{
    Acquired, Error, Flow, Format, Mechanism, Objects, Result, SharedBuffer, SharedTexture,
    SyncMode, self_test,
};
use crate::compute::{Context, Queue};

pub(super) const COPY_REQUESTED: &str = "copying was asked for";

/// Whether something can be shared, or why not.
type CanShare = std::result::Result<(), String>;

/// An OpenCL context that is paired with a GL context, and the source of shared objects.
///
/// It stays on the thread that made it, and works while that GL context is current. Other threads
/// compute with clones of its [`context`](Self::context) and queues of their own.
pub struct Interop {
    pub(super) pair: Rc<Pair>,
    pub(crate) gl: Rc<Gl>,
    /// Whether an object that cannot be shared is an error, and not a reason to copy it.
    pub(crate) must_share: bool,
    /// The result of the self-test for textures, which runs when the first texture is made.
    texture_test: OnceCell<CanShare>,
}

impl Interop {
    pub(super) fn new(pair: Pair, must_share: bool) -> Self {
        let gl = Rc::clone(&pair.gl);
        Self { pair: Rc::new(pair), gl, must_share, texture_test: OnceCell::new() }
    }

    /// The OpenCL context, for programs, further queues and buffers that GL need not see.
    pub fn context(&self) -> &Context {
        self.pair.context()
    }

    /// The queue that acquires and releases, and so the only one that may use shared objects.
    pub fn queue(&self) -> &Queue {
        &self.pair.queue
    }

    /// Whether OpenCL works on GL's own memory, and not on a copy.
    pub fn is_shared(&self) -> bool {
        self.sync().is_some()
    }

    /// How it shares, if it does.
    pub fn mechanism(&self) -> Option<Mechanism> {
        match self.pair.mode {
            _ if self.pair.prefers_copies.get() => None,
            Mode::GlSharing => Some(Mechanism::GlSharing),
            Mode::ExternalMemory(..) => Some(Mechanism::ExternalMemory),
            Mode::Copy { .. } => None,
        }
    }

    /// Why objects are copied, if they are.
    pub fn copy_reason(&self) -> Option<&str> {
        match &self.pair.mode {
            Mode::Copy { reason } => Some(reason),
            _ => self.pair.prefers_copies.get().then_some(COPY_REQUESTED),
        }
    }

    /// How the two sides wait for each other, if they share.
    pub fn sync(&self) -> Option<SyncMode> {
        self.pair.sync().filter(|_| self.pair.shares())
    }

    /// A GL buffer of `len` elements that kernels can use. Its contents start out unspecified.
    pub fn buffer<T: Pod>(&self, len: usize, flow: Flow) -> Result<SharedBuffer<'static, T>> {
        SharedBuffer::new(&self.pair, len, flow)
    }

    /// A [`buffer`](Self::buffer) that starts with these values, on both sides.
    pub fn buffer_from<T: Pod>(
        &self,
        values: &[T],
        flow: Flow,
    ) -> Result<SharedBuffer<'static, T>> {
        let buffer = self.buffer(values.len(), flow)?;
        buffer.write_through_gl(values)?;
        Ok(buffer)
    }

    /// A GL 2D texture, without mipmaps, that kernels can use. Its contents start out unspecified.
    pub fn texture(
        &self,
        width: usize,
        height: usize,
        format: Format,
        flow: Flow,
    ) -> Result<SharedTexture<'static>> {
        self.ensure_image_support()?;
        self.shared_or_copied(
            || self.shares_textures(),
            |share| SharedTexture::new(&self.pair, [width, height], format, flow, share),
        )
    }

    /// A [`texture`](Self::texture) that starts with these pixels, on both sides. They lie row
    /// after row with no gaps, and `T` may be a pixel or a part of one.
    pub fn texture_from<T: Pod>(
        &self,
        width: usize,
        height: usize,
        format: Format,
        pixels: &[T],
        flow: Flow,
    ) -> Result<SharedTexture<'static>> {
        let texture = self.texture(width, height, format, flow)?;
        texture.write_through_gl(bytemuck::cast_slice(pixels))?;
        Ok(texture)
    }

    /// Lets kernels use a buffer that you made, as the whole elements that its store holds.
    ///
    /// A wrapped object keeps its contents, and stays yours to delete once the result is dropped.
    /// If the driver does not share it, it is copied, with a warning in the log, unless
    /// [`Sharing::Shared`](super::Sharing::Shared) makes that an error.
    pub fn wrap_buffer<T: Pod>(
        &self,
        name: NonZeroU32,
        flow: Flow,
    ) -> Result<SharedBuffer<'static, T>> {
        self.shared_or_copied(
            || self.can_wrap(),
            |share| SharedBuffer::wrap(&self.pair, name, flow, share),
        )
    }

    /// As [`wrap_buffer`](Self::wrap_buffer), for one mip level of a texture. To be shared the
    /// texture must be complete: with no mipmaps, change its default minifying filter.
    ///
    /// | `target` | A kernel takes it as |
    /// |---|---|
    /// | `GL_TEXTURE_2D`, `GL_TEXTURE_RECTANGLE`, or a cube's face | `image2d_t` |
    /// | `GL_TEXTURE_2D_ARRAY` | `image2d_array_t` |
    /// | `GL_TEXTURE_3D` | `image3d_t` |
    ///
    /// It holds a [`Format`], or depth. Depth is an `image2d_depth_t` or `image2d_array_depth_t` on
    /// a device with `cl_khr_depth_images`, and elsewhere the first channel of a plain image. It is
    /// shared only with `cl_khr_gl_depth_images`. With a stencil its flow must be [`Flow::ToCl`].
    pub fn wrap_texture(
        &self,
        name: NonZeroU32,
        target: u32,
        level: u32,
        flow: Flow,
    ) -> Result<SharedTexture<'static>> {
        let texture = GlTexture { name, target, level: level.try_into().unwrap_or(i32::MAX) };
        self.wrap_pixels(GlObject::Texture(texture), texture.store(self.gl.calls()?)?, flow)
    }

    /// As [`wrap_texture`](Self::wrap_texture), for a renderbuffer that is not multisampled.
    pub fn wrap_renderbuffer(
        &self,
        name: NonZeroU32,
        flow: Flow,
    ) -> Result<SharedTexture<'static>> {
        let store = GlRenderbuffer(name).store(self.gl.calls()?)?;
        self.wrap_pixels(GlObject::Renderbuffer(GlRenderbuffer(name)), store, flow)
    }

    /// Hands objects to OpenCL until the guard ends: one, or a tuple or `Vec` of them.
    ///
    /// Each call costs about half a millisecond whatever it holds, so make one a frame.
    pub fn acquire<O: Objects>(&self, objects: O) -> Result<Acquired<'_, O>> {
        Acquired::new(&self.pair, objects)
    }

    /// The way of synchronising in which the host does not wait, whether or not it is available.
    pub(crate) fn device_sync(&self) -> SyncMode {
        self.pair.mode.device_sync()
    }

    /// Why the context cannot be switched to sharing with this synchronisation, if it cannot.
    pub(crate) fn why_unavailable(&self, sync: SyncMode) -> Option<&str> {
        match &self.pair.mode {
            Mode::Copy { reason } => Some(reason),
            _ if sync == SyncMode::Finish => None,
            mode if sync != mode.device_sync() => Some("it belongs to the other mechanism"),
            _ => self.pair.must_finish.get().map(String::as_str),
        }
    }

    /// Shares with this synchronisation from now on, or copies with `None`. An object stays shared
    /// or copied as it was made.
    pub(crate) fn switch_to(&self, sync: Option<SyncMode>) -> Result<()> {
        if let Some(reason) = sync.and_then(|sync| self.why_unavailable(sync)) {
            return Err(Error::CannotShare(reason.into()));
        }
        // A release may still be under way.
        self.queue().finish()?;
        if let Some(sync) = sync {
            self.pair.sync.set(sync);
        }
        self.pair.prefers_copies.set(sync.is_none());
        Ok(())
    }

    /// Whether the context was created with the GL context's handles.
    pub(crate) fn has_gl_properties(&self) -> bool {
        matches!(self.pair.mode, Mode::GlSharing)
    }

    /// Starts to record every acquire and release.
    pub(crate) fn start_recording(&self) {
        self.pair.records.replace(Some(Vec::new()));
    }

    pub(crate) fn stop_recording(&self) -> Vec<HandoverRecord> {
        self.pair.records.take().unwrap_or_default()
    }

    fn wrap_pixels(
        &self,
        object: GlObject,
        store: Store,
        flow: Flow,
    ) -> Result<SharedTexture<'static>> {
        const DEPTH: &str = "cl_khr_gl_depth_images";
        self.ensure_image_support()?;
        if store.layout.has_stencil() && flow != Flow::ToCl {
            return Err(Error::Refused("kernels can only read depth that has a stencil".into()));
        }
        let can_share = || {
            self.can_wrap()?;
            if store.layout.is_depth() && !self.context().device().has_extension(DEPTH) {
                return Err(format!("it holds depth, and the device does not list {DEPTH}"));
            }
            self.shares_textures()
        };
        self.shared_or_copied(can_share, |share| {
            let mut texture = SharedTexture::wrap(&self.pair, object, store, flow, share)?;
            // The self-test for textures covers only the first level of a 2D texture.
            let is_proved = matches!(
                object,
                GlObject::Texture(GlTexture { target: glow::TEXTURE_2D, level: 0, .. })
            );
            if share && !is_proved && !store.layout.is_depth() {
                self_test::of_wrapped(&self.pair, &mut texture)?;
            }
            Ok(texture)
        })
    }

    fn ensure_image_support(&self) -> Result<()> {
        let device = self.context().device();
        device.has_images.then_some(()).ok_or_else(|| {
            Error::Refused(format!(
                "{} has no image support, so it can use buffers but not textures",
                device.name
            ))
        })
    }

    fn can_wrap(&self) -> CanShare {
        match self.pair.exporter() {
            Some(_) => Err("only the library's own objects can lie in external memory".into()),
            None => Ok(()),
        }
    }

    fn shares_textures(&self) -> CanShare {
        self.texture_test.get_or_init(|| self_test::of_texture(&self.pair)).clone()
    }

    /// Makes a shared object, or else a copied one. A driver that shares buffers may still fail on
    /// textures, on one format, or on one mip level.
    fn shared_or_copied<S>(
        &self,
        can_share: impl FnOnce() -> CanShare,
        make: impl Fn(bool) -> Result<S>,
    ) -> Result<S> {
        if self.is_shared() {
            // Check that GL is current first, or the self-test would fail and its result be cached.
            self.gl.calls()?;
            let reason = match can_share().map(|()| make(true)) {
                Err(reason) => reason,
                Ok(Err(Error::Compute(error))) => error.to_string(),
                Ok(Err(Error::CannotShare(reason))) => reason,
                Ok(made_or_refused) => return made_or_refused,
            };
            if self.must_share {
                return Err(Error::CannotShare(reason));
            }
            tracing::warn!("an object is copied, not shared: {reason}");
        }
        make(false)
    }
}

impl fmt::Debug for Interop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pair.fmt(formatter)
    }
}
