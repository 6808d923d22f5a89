//! Handing objects to OpenCL and back.

use std::ptr;

use opencl3::types::cl_mem;

use self::sealed::Object;
use super::{Error, Flow, Interop, Result, SyncMode};
use crate::compute::cl;

pub(super) mod sealed {
    use std::cell::Cell;

    use super::{Flow, Interop, Result, cl_mem};

    /// What a buffer and a texture have in common.
    #[derive(Debug)]
    pub struct Link<'a> {
        pub interop: &'a Interop,
        pub gl_name: std::num::NonZeroU32,
        pub flow: Flow,
        pub is_shared: bool,
        /// The borrow checker cannot see a guard that was forgotten.
        pub is_acquired: Cell<bool>,
    }

    pub trait Object {
        fn link(&self) -> &Link<'_>;
        /// `None` after a resize that failed.
        fn memory(&self) -> Option<cl_mem>;
        fn copy_to_cl(&self) -> Result<()>;
        fn copy_to_gl(&self) -> Result<()>;
    }

    pub trait List {
        fn list<'a>(&'a self, into: &mut Vec<&'a dyn Object>);
    }
}

/// What [`Interop::acquire`] takes: `&mut` [`SharedBuffer`](super::SharedBuffer), `&mut`
/// [`SharedTexture`](super::SharedTexture), or a `Vec` or a tuple of up to six such things.
pub trait Objects: sealed::List {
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
    interop: Option<&'a Interop>,
    objects: O,
}

impl<'a, O: Objects> Acquired<'a, O> {
    pub(super) fn new(interop: &'a Interop, objects: O) -> Result<Self> {
        acquire(interop, &listed(&objects))?;
        Ok(Self { interop: Some(interop), objects })
    }

    /// OpenCL's side of the objects, for commands on [`Interop::queue`].
    pub fn objects(&self) -> O::ForKernels<'_> {
        self.objects.for_kernels(Token(()))
    }

    /// Gives the objects back to GL, whose later commands see what the kernels wrote. Dropping the
    /// guard does the same, but can only log an error.
    ///
    /// With [`SyncMode::Implicit`] the kernels may still be running on return.
    pub fn release(mut self) -> Result<()> {
        self.end()
    }

    fn end(&mut self) -> Result<()> {
        self.interop.take().map_or(Ok(()), |interop| release(interop, &listed(&self.objects)))
    }
}

impl<O: Objects> Drop for Acquired<'_, O> {
    fn drop(&mut self) {
        if let Err(error) = self.end() {
            tracing::error!("{error}");
        }
    }
}

fn acquire(interop: &Interop, objects: &[&dyn Object]) -> Result<()> {
    let gl = interop.gl.calls()?;
    objects.iter().try_for_each(|object| vet(interop, *object))?;
    copied(objects, Flow::ToCl).try_for_each(|object| object.copy_to_cl())?;

    let shared = shared(objects);
    if !shared.is_empty() {
        if interop.sync() == Some(SyncMode::Finish) {
            // glFlush is not enough: GL's work must be over, and not merely on its way.
            gl.finish();
        }
        let (queue, count, none) = (interop.queue().handle, shared.len() as u32, ptr::null_mut());
        cl!(
            "taking objects from OpenGL",
            clEnqueueAcquireGLObjects(queue, count, shared.as_ptr(), 0, none, none)
        )?;
    }
    objects.iter().for_each(|object| object.link().is_acquired.set(true));
    Ok(())
}

fn release(interop: &Interop, objects: &[&dyn Object]) -> Result<()> {
    objects.iter().for_each(|object| object.link().is_acquired.set(false));
    let shared = shared(objects);
    if !shared.is_empty() {
        let (queue, count, none) = (interop.queue().handle, shared.len() as u32, ptr::null_mut());
        cl!(
            "giving objects back to OpenGL",
            clEnqueueReleaseGLObjects(queue, count, shared.as_ptr(), 0, none, none)
        )?;
        // The implicit promise holds only for the thread that has the GL context current.
        if interop.sync() == Some(SyncMode::Finish) || !interop.gl.native.is_current() {
            interop.queue().finish()?;
        }
    }
    copied(objects, Flow::ToGl).try_for_each(|object| object.copy_to_gl())
}

fn vet(interop: &Interop, object: &dyn Object) -> Result<()> {
    let link = object.link();
    let fault = if !ptr::eq(link.interop, interop) {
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

fn shared(objects: &[&dyn Object]) -> Vec<cl_mem> {
    objects.iter().filter(|object| object.link().is_shared).filter_map(|o| o.memory()).collect()
}

/// The objects whose contents must be copied in this direction.
fn copied<'a>(objects: &[&'a dyn Object], way: Flow) -> impl Iterator<Item = &'a dyn Object> {
    objects.iter().copied().filter(move |object| {
        let link = object.link();
        !link.is_shared && (link.flow == way || link.flow == Flow::Both)
    })
}

impl<O: Objects> sealed::List for Vec<O> {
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
        impl<$($member: Objects),+> sealed::List for ($($member,)+) {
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
