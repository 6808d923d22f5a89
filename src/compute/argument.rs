//! The types that can be passed to a kernel as arguments.

use std::ffi::c_void;
use std::{fmt, ptr};

use bytemuck::{Pod, bytes_of};

use super::{Buffer, Image, Memory};

/// What a kernel can be given: a [`Buffer`], an [`Image`], a `u32`, `i32` or `f32`, a [`Value`], or
/// [`Local`] memory.
pub trait Argument: Sealed {}

impl<T: Sealed> Argument for T {}

/// A vector or struct that a kernel takes by value. Its layout must be that of the OpenCL type.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Value<T>(pub T);

impl<T> Value<T> {
    pub(crate) fn from_ref(value: &T) -> &Self {
        // SAFETY: a `Value` is its content and nothing else.
        unsafe { &*ptr::from_ref(value).cast() }
    }
}

/// Memory that each work-group has to itself, for a `local` pointer.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    bytes: usize,
}

impl Local {
    /// Room for `len` elements of `T`.
    pub fn new<T: Pod>(len: usize) -> Self {
        Self { bytes: len.saturating_mul(size_of::<T>()) }
    }
}

/// Seals [`Argument`]: other crates can't name this trait, and so can't implement it.
pub trait Sealed {
    fn given(&self) -> ArgumentKind<'_>;
}

#[derive(Clone, Copy)]
pub enum ArgumentKind<'a> {
    Buffer(&'a Memory),
    Image(&'a Image),
    /// Local memory of this many bytes.
    Local(usize),
    Integer(&'a [u8]),
    Float(&'a [u8]),
    Value(&'a [u8]),
}

impl<'a> ArgumentKind<'a> {
    pub(super) fn memory(self) -> Option<&'a Memory> {
        match self {
            Self::Buffer(memory) | Self::Image(Image { memory, .. }) => Some(memory),
            _ => None,
        }
    }

    /// The size and address that `clSetKernelArg` takes.
    pub(super) fn raw(self) -> (usize, *const c_void) {
        match self {
            Self::Buffer(memory) | Self::Image(Image { memory, .. }) => {
                (size_of_val(&memory.handle), (&raw const memory.handle).cast())
            }
            Self::Local(bytes) => (bytes, ptr::null()),
            Self::Integer(bytes) | Self::Float(bytes) | Self::Value(bytes) => {
                (bytes.len(), bytes.as_ptr().cast())
            }
        }
    }
}

impl fmt::Display for ArgumentKind<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Buffer(_) => formatter.write_str("a buffer"),
            Self::Image(image) => image.fmt(formatter),
            Self::Local(_) => formatter.write_str("local memory"),
            Self::Integer(_) => formatter.write_str("an integer"),
            Self::Float(_) => formatter.write_str("an f32"),
            Self::Value(bytes) => write!(formatter, "a value of {} bytes", bytes.len()),
        }
    }
}

impl<T> Sealed for Buffer<T> {
    fn given(&self) -> ArgumentKind<'_> {
        ArgumentKind::Buffer(&self.memory)
    }
}

impl Sealed for Image {
    fn given(&self) -> ArgumentKind<'_> {
        ArgumentKind::Image(self)
    }
}

impl Sealed for Local {
    fn given(&self) -> ArgumentKind<'_> {
        ArgumentKind::Local(self.bytes)
    }
}

impl<T: Pod> Sealed for Value<T> {
    fn given(&self) -> ArgumentKind<'_> {
        ArgumentKind::Value(bytes_of(&self.0))
    }
}

/// A value whose type is known only at run time.
#[cfg(feature = "sim")]
pub(crate) struct Bytes(pub Vec<u8>);

#[cfg(feature = "sim")]
impl Sealed for Bytes {
    fn given(&self) -> ArgumentKind<'_> {
        ArgumentKind::Value(&self.0)
    }
}

// `f64` is left out, so that a literal such as `&1.0` is inferred as `f32`.
macro_rules! scalar_arguments {
    ($($scalar:ty => $kind:ident),*) => {$(
        impl Sealed for $scalar {
            fn given(&self) -> ArgumentKind<'_> {
                ArgumentKind::$kind(bytes_of(self))
            }
        }
    )*};
}
scalar_arguments!(u32 => Integer, i32 => Integer, f32 => Float);
