//! The guard that acquires objects for OpenCL, and releases them back to OpenGL.

use std::ops::Range;
use std::ptr;
use std::time::Instant;

use opencl3::types::cl_mem;

use super::link::Link;
use super::pair::{Pair, Shared};
use super::record::{HandoverRecord, ObjectRecord};
use super::{Error, Flow, Result};

/// What a buffer and a texture offer the guard.
pub trait Object {
    fn link(&self) -> &Link;
    /// `None` after a resize that failed.
    fn memory(&self) -> Option<cl_mem>;
    fn copy_to_cl(&self) -> Result<()>;
    fn copy_to_gl(&self) -> Result<()>;
    fn record(&self) -> ObjectRecord;
}

/// Seals [`Objects`]: other crates can't name this trait, and so can't implement it.
pub trait ObjectList {
    fn list<'a>(&'a self, into: &mut Vec<&'a dyn Object>);
}

/// What [`acquire`](super::Interop::acquire) takes: `&mut` [`SharedBuffer`](super::SharedBuffer), `&mut`
/// [`SharedTexture`](super::SharedTexture), or a `Vec` or a tuple of up to six such things.
pub trait Objects: ObjectList {
    /// The same shape, with a [`Buffer`](crate::compute::Buffer) or an
    /// [`Image`](crate::compute::Image) borrowed for each object.
    type ForKernels<'a>
    where
        Self: 'a;

    #[doc(hidden)]
    fn for_kernels(&self, _: Token) -> Self::ForKernels<'_>;
}

/// Only a guard can make one, so only a guard can reach OpenCL's side of an object.
#[derive(Clone, Copy, Debug)]
pub struct Token(());

/// Objects that belong to OpenCL until this ends, and then to GL again.
#[derive(Debug)]
#[must_use = "the objects are released as soon as this is dropped"]
pub struct Acquired<'a, O: Objects> {
    /// `None` once released.
    pair: Option<&'a Pair>,
    objects: O,
    acquire: Range<Instant>,
}

impl<'a, O: Objects> Acquired<'a, O> {
    pub(super) fn new(pair: &'a Pair, objects: O) -> Result<Self> {
        let began = Instant::now();
        acquire(pair, &listed(&objects))?;
        Ok(Self { pair: Some(pair), objects, acquire: began..Instant::now() })
    }

    /// OpenCL's side of the objects, for commands on [the queue](super::Interop::queue).
    pub fn objects(&self) -> O::ForKernels<'_> {
        self.objects.for_kernels(Token(()))
    }

    /// Gives the objects back to GL, whose later commands see what the kernels wrote. Dropping the
    /// guard does the same, but can only log an error.
    ///
    /// The kernels may still be running on return, except with [`Finish`](super::SyncMode::Finish).
    pub fn release(mut self) -> Result<()> {
        self.end()
    }

    fn end(&mut self) -> Result<()> {
        let Some(pair) = self.pair.take() else { return Ok(()) };
        let (objects, began) = (listed(&self.objects), Instant::now());
        release(pair, &objects)?;
        if let Some(records) = &mut *pair.records.borrow_mut() {
            records.push(HandoverRecord {
                acquire: self.acquire.clone(),
                release: began..Instant::now(),
                objects: objects.iter().map(|object| object.record()).collect(),
            });
        }
        Ok(())
    }
}

impl<O: Objects> Drop for Acquired<'_, O> {
    fn drop(&mut self) {
        if let Err(error) = self.end() {
            tracing::error!("{error}");
        }
    }
}

fn acquire(pair: &Pair, objects: &[&dyn Object]) -> Result<()> {
    let gl = pair.gl.calls()?;
    objects.iter().try_for_each(|object| ensure_acquirable(pair, *object))?;
    copied(objects, Flow::ToCl).try_for_each(|object| object.copy_to_cl())?;
    pair.take_from_gl(gl, &shared(objects))?;
    for link in objects.iter().map(|object| object.link()) {
        link.is_acquired.set(true);
        link.is_new.set(false);
    }
    Ok(())
}

fn release(pair: &Pair, objects: &[&dyn Object]) -> Result<()> {
    objects.iter().for_each(|object| object.link().is_acquired.set(false));
    pair.give_to_gl(&shared(objects))?;
    copied(objects, Flow::ToGl).try_for_each(|object| object.copy_to_gl())
}

fn ensure_acquirable(pair: &Pair, object: &dyn Object) -> Result<()> {
    let link = object.link();
    let fault = if !ptr::eq(&*link.pair, pair) {
        "it belongs to another context"
    } else if link.is_acquired.get() {
        "it is still acquired, by a guard that was forgotten"
    } else if object.memory().is_none() {
        "its last resize failed"
    } else {
        return Ok(());
    };
    Err(Error::Refused(format!("a shared object cannot be acquired: {fault}")))
}

fn listed(objects: &impl Objects) -> Vec<&dyn Object> {
    let mut list = Vec::new();
    objects.list(&mut list);
    list
}

fn shared(objects: &[&dyn Object]) -> Vec<Shared> {
    let shared = objects.iter().filter(|object| object.link().is_shared);
    shared.filter_map(|object| Some((object.memory()?, object.link().object))).collect()
}

/// The objects whose contents must be copied in this direction.
fn copied<'a>(objects: &[&'a dyn Object], way: Flow) -> impl Iterator<Item = &'a dyn Object> {
    objects.iter().copied().filter(move |object| {
        let link = object.link();
        !link.is_shared && (link.flow == way || link.flow == Flow::Both || link.is_new.get())
    })
}

impl<O: Objects> ObjectList for Vec<O> {
    fn list<'a>(&'a self, into: &mut Vec<&'a dyn Object>) {
        self.iter().for_each(|objects| objects.list(into));
    }
}

impl<O: Objects> Objects for Vec<O> {
    type ForKernels<'a>
        = Vec<O::ForKernels<'a>>
    where
        Self: 'a;

    fn for_kernels(&self, token: Token) -> Self::ForKernels<'_> {
        self.iter().map(|objects| objects.for_kernels(token)).collect()
    }
}

macro_rules! tuple_of_objects {
    ($($member:ident $place:tt),+) => {
        impl<$($member: Objects),+> ObjectList for ($($member,)+) {
            fn list<'a>(&'a self, into: &mut Vec<&'a dyn Object>) {
                $(self.$place.list(into);)+
            }
        }

        impl<$($member: Objects),+> Objects for ($($member,)+) {
            type ForKernels<'a> = ($($member::ForKernels<'a>,)+) where Self: 'a;

            fn for_kernels(&self, token: Token) -> Self::ForKernels<'_> {
                ($(self.$place.for_kernels(token),)+)
            }
        }
    };
}
tuple_of_objects!(A 0, B 1);
tuple_of_objects!(A 0, B 1, C 2);
tuple_of_objects!(A 0, B 1, C 2, D 3);
tuple_of_objects!(A 0, B 1, C 2, D 3, E 4);
tuple_of_objects!(A 0, B 1, C 2, D 3, E 4, F 5);
