//! The state that shared buffers and textures have in common: their link to a GL object.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::rc::Rc;

use super::external::Exported;
use super::gl::GlObject;
use super::pair::Pair;
use super::record::ObjectRecord;
use super::{Error, Flow, Result};

/// Who made GL's object, and so who may resize and delete it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Library,
    Caller,
}

#[derive(Debug)]
pub struct Link {
    pub(super) pair: Rc<Pair>,
    pub(super) object: GlObject,
    pub(super) owner: Owner,
    pub(super) flow: Flow,
    pub(super) is_shared: bool,
    /// Checked at run time, because `mem::forget` on a guard ends its borrow without a release.
    pub(super) is_acquired: Cell<bool>,
    /// True until the storage is first acquired. A copied object then takes GL's contents, whatever
    /// its flow.
    pub(super) is_new: Cell<bool>,
    /// The external memory that its store lies in, if it does.
    pub(super) exported: Option<Exported>,
}

impl Link {
    pub(super) fn new(
        pair: &Rc<Pair>,
        object: GlObject,
        owner: Owner,
        flow: Flow,
        is_shared: bool,
    ) -> Result<Self> {
        // With two links to one object, either could free the storage that the other uses.
        if owner == Owner::Caller && pair.linked.borrow().contains(&object) {
            return Err(Error::Refused("the object is shared with OpenCL already".into()));
        }
        pair.linked.borrow_mut().push(object);
        let (is_acquired, is_new) = (false.into(), true.into());
        let (pair, exported) = (Rc::clone(pair), None);
        Ok(Self { pair, object, owner, flow, is_shared, is_acquired, is_new, exported })
    }

    /// Replaces the GL object with a new one, because storage in external memory is immutable.
    pub(super) fn replace_object(&mut self, object: GlObject) -> Result<()> {
        *self = Self::new(&self.pair, object, self.owner, self.flow, self.is_shared)?;
        Ok(())
    }

    pub(super) fn is_external(&self) -> bool {
        self.is_shared && self.pair.exporter().is_some()
    }

    pub(super) fn gl_name(&self) -> NonZeroU32 {
        match self.object {
            GlObject::Buffer(buffer) => buffer.0,
            GlObject::Texture(texture) => texture.name,
            GlObject::Renderbuffer(renderbuffer) => renderbuffer.0,
        }
    }

    pub(super) fn record(&self, description: String, bytes: usize) -> ObjectRecord {
        ObjectRecord { gl_name: self.gl_name(), description, bytes, is_shared: self.is_shared }
    }

    pub(super) fn ensure_resizable(&self) -> Result<()> {
        (self.owner == Owner::Library).then_some(()).ok_or_else(|| {
            let cure = "drop this, give GL's object its new store, and wrap it again";
            Error::Refused(format!("a wrapped object cannot be resized: {cure}"))
        })
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.pair.linked.borrow_mut().retain(|object| *object != self.object);
        match (self.owner, self.pair.gl.calls(), self.object) {
            (Owner::Library, Ok(gl), GlObject::Buffer(buffer)) => buffer.delete(gl),
            (Owner::Library, Ok(gl), GlObject::Texture(texture)) => texture.delete(gl),
            _ => {}
        }
    }
}
