//! A GL texture or renderbuffer that kernels can use.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::rc::Rc;

use cl3::gl::{create_from_gl_render_buffer, create_from_gl_texture};
use opencl3::types::cl_mem;

use super::gl::{GlObject, GlRenderbuffer, GlTexture, Layout, Store};
use super::guard::{Object, ObjectList, Token};
use super::link::{Link, Owner};
use super::pair::Pair;
use super::record::ObjectRecord;
use super::{Error, Flow, Format, Objects, Result};
use crate::compute::{Doing, Image, ImageKind, Memory};

/// A level of a GL texture, or a renderbuffer, that kernels can use as an [`Image`] while it is
/// [acquired](super::Interop::acquire).
///
/// It borrows nothing, so its lifetime can always be `'static`.
#[derive(Debug)]
pub struct SharedTexture<'a> {
    /// OpenCL's view of GL's storage or, when copying, a separate OpenCL image.
    memory: Option<Image>,
    link: Link,
    pub(super) store: Store,
    _lifetime: PhantomData<&'a ()>,
}

impl SharedTexture<'_> {
    pub(super) fn new(
        pair: &Rc<Pair>,
        [width, height]: [usize; 2],
        format: Format,
        flow: Flow,
        share: bool,
    ) -> Result<Self> {
        let store = Store { kind: ImageKind::D2, size: [0; 3], layout: Layout::of(format) };
        let object = GlObject::Texture(GlTexture::create(pair.gl.calls()?, store.layout)?);
        let link = Link::new(pair, object, Owner::Library, flow, share)?;
        let mut texture = Self { link, memory: None, store, _lifetime: PhantomData };
        texture.resize(width, height)?;
        Ok(texture)
    }

    pub(super) fn wrap(
        pair: &Rc<Pair>,
        object: GlObject,
        store: Store,
        flow: Flow,
        share: bool,
    ) -> Result<Self> {
        let link = Link::new(pair, object, Owner::Caller, flow, share)?;
        let mut texture = Self { link, memory: None, store, _lifetime: PhantomData };
        texture.attach()?;
        Ok(texture)
    }

    /// The name that GL knows it by, which stays the same for its whole life. Only with
    /// [external memory](super::Options::external_memory) does a resize change it.
    pub fn gl_name(&self) -> NonZeroU32 {
        self.link.gl_name()
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        self.memory.as_ref().map_or([0; 2], Image::size)
    }

    /// Whether OpenCL works on GL's own memory. A texture may be copied where buffers are shared.
    pub fn is_shared(&self) -> bool {
        self.link.is_shared
    }

    /// Gives it a new size, and unspecified contents. An empty size, or one beyond the limits of
    /// either side, is refused and changes nothing. So is a wrapped texture.
    pub fn resize(&mut self, width: usize, height: usize) -> Result<()> {
        self.link.ensure_resizable()?;
        let pair = Rc::clone(&self.link.pair);
        let gl = pair.gl.calls()?;
        let [widest, tallest, _] = (ImageKind::D2.largest_on(pair.context().device()))
            .map(|limit| limit.min(gl.largest_texture()));
        if !(1..=widest).contains(&width) || !(1..=tallest).contains(&height) {
            return Err(Error::Refused(format!(
                "a texture of {width}×{height} is not between 1×1 and {widest}×{tallest}"
            )));
        }

        // GL may not replace a store while OpenCL wraps it.
        pair.free(&mut self.memory)?;
        self.store.size = [width, height, 1];
        let Some(exporter) = pair.exporter().filter(|_| self.is_shared()) else {
            self.texture().expect("the library makes only textures").allocate(gl, self.store)?;
            return self.attach();
        };
        let texture = GlTexture::create(gl, self.store.layout)?;
        self.link.replace_object(GlObject::Texture(texture))?;
        let (exported, memory) = exporter.back_texture(pair.context(), texture, self.store)?;
        self.link.exported = Some(exported);
        self.hold(Image::over(memory, self.store.kind, self.store.size)?);
        Ok(())
    }

    fn texture(&self) -> Option<GlTexture> {
        match self.link.object {
            GlObject::Texture(texture) => Some(texture),
            _ => None,
        }
    }

    /// Creates the OpenCL image for GL's storage.
    fn attach(&mut self) -> Result<()> {
        let (Link { pair, is_shared, .. }, Store { kind, size, layout }) = (&self.link, self.store);
        let context = pair.context();
        let image = match is_shared {
            true => Image::over(Memory::adopt(context, self.create_from_gl()?), kind, size)?,
            false => Image::allocate(context, kind, size, layout.opencl(context.device()))?,
        };
        self.hold(image);
        Ok(())
    }

    fn hold(&mut self, mut image: Image) {
        image.memory.only_on = Some(self.link.pair.queue.as_raw());
        self.memory = Some(image);
        self.link.is_new.set(true);
    }

    fn create_from_gl(&self) -> Result<cl_mem> {
        let Link { pair, flow, .. } = &self.link;
        let (context, flags) = (pair.context().as_raw(), flow.memory_flags());
        let (name, format) = (self.gl_name().get(), self.store.layout.format);
        // GL must have finished allocating the storage before OpenCL wraps it.
        pair.gl.calls()?.finish();
        // SAFETY: the context shares with the GL context that owns this object.
        Ok(unsafe {
            match self.texture() {
                Some(GlTexture { target, level, .. }) => {
                    create_from_gl_texture(context, flags, target, level, name).doing(
                        "clCreateFromGLTexture",
                        format_args!("sharing a {format:?} texture, which must be complete"),
                    )
                }
                None => create_from_gl_render_buffer(context, flags, name)
                    .doing("clCreateFromGLRenderbuffer", format_args!("sharing {format:?} pixels")),
            }
        }?)
    }

    pub(super) fn read_through_gl(&self, pixels: &mut [u8]) -> Result<()> {
        let gl = self.link.pair.gl.calls()?;
        match self.texture() {
            Some(texture) => texture.read(gl, self.store, pixels),
            None => GlRenderbuffer(self.gl_name()).read(gl, self.store, pixels),
        }
    }

    pub(super) fn write_through_gl(&self, pixels: &[u8]) -> Result<()> {
        let gl = self.link.pair.gl.calls()?;
        match self.texture() {
            Some(texture) => texture.write(gl, self.store, pixels),
            None => GlRenderbuffer(self.gl_name()).write(gl, self.store, pixels),
        }
    }

    fn acquired(&self) -> &Image {
        self.memory.as_ref().expect("a texture without memory is never acquired")
    }
}

impl Object for SharedTexture<'_> {
    fn link(&self) -> &Link {
        &self.link
    }

    fn memory(&self) -> Option<cl_mem> {
        self.memory.as_ref().map(Image::as_raw)
    }

    fn copy_to_cl(&self) -> Result<()> {
        let mut pixels = vec![0; self.store.bytes()];
        self.read_through_gl(&mut pixels)?;
        Ok(self.link.pair.queue.write_image(self.acquired(), &pixels)?)
    }

    fn copy_to_gl(&self) -> Result<()> {
        self.write_through_gl(&self.link.pair.queue.read_image(self.acquired())?)
    }

    fn record(&self) -> ObjectRecord {
        let ([width, height], format) = (self.size(), self.store.layout.format);
        self.link.record(format!("{format:?} texture of {width} × {height}"), self.store.bytes())
    }
}

impl ObjectList for &mut SharedTexture<'_> {
    fn list<'a>(&'a self, into: &mut Vec<&'a dyn Object>) {
        into.push(&**self);
    }
}

impl Objects for &mut SharedTexture<'_> {
    type ForKernels<'a>
        = &'a Image
    where
        Self: 'a;

    fn for_kernels(&self, _: Token) -> &Image {
        self.acquired()
    }
}

impl Drop for SharedTexture<'_> {
    fn drop(&mut self) {
        self.link.pair.free_or_leak(&mut self.memory);
    }
}
