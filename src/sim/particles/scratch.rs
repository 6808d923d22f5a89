//! A pool of per-particle buffers. A pass borrows one under a name, and drops it to give it back.

use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use crate::sim::error::{Error, Result};
use bytemuck::Pod;

use crate::compute::{Buffer, Queue};
use crate::launch::Float4;

/// A number of buffers of each type.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScratchSize {
    pub vectors: usize,
    /// The number of buffers of `u32` or `f32`.
    pub words: usize,
}

impl ScratchSize {
    pub fn buffer_bytes(self, slots: usize) -> Vec<u64> {
        let bytes = |size: usize, count| vec![(slots * size) as u64; count];
        [bytes(size_of::<Float4>(), self.vectors), bytes(4, self.words)].concat()
    }
}

/// The pool needs two placeholders for each field that a scene may lack. This leaves some to spare.
const PLACEHOLDERS: ScratchSize = ScratchSize { vectors: 8, words: 8 };

pub struct Pool<T> {
    free: Vec<Buffer<T>>,
    borrowers: Vec<&'static str>,
}

type Shared<T> = Arc<Mutex<Pool<T>>>;

/// The pool never grows, so a step can't use more memory than its solver stated.
pub struct Scratch {
    vectors: Shared<Float4>,
    words: Shared<u32>,
    /// One-element buffers, which kernels are given for the fields that a scene doesn't have.
    placeholders: Option<Box<Scratch>>,
}

/// A type that scratch memory comes in.
pub trait Element: Pod {
    /// The type of the same size that its pool holds.
    type Pooled: Pod;

    fn pool(scratch: &Scratch) -> &Shared<Self::Pooled>;
    fn count(size: &mut ScratchSize) -> &mut usize;
}

macro_rules! elements {
    ($($type:ty: $pool:ident of $pooled:ty),*) => {$(
        impl Element for $type {
            type Pooled = $pooled;

            fn pool(scratch: &Scratch) -> &Shared<$pooled> {
                &scratch.$pool
            }

            fn count(size: &mut ScratchSize) -> &mut usize {
                &mut size.$pool
            }
        }
    )*};
}
elements!(Float4: vectors of Float4, u32: words of u32, f32: words of u32);

impl Scratch {
    pub fn new(queue: &Queue, slots: usize, size: ScratchSize) -> Result<Self> {
        fn pool<T: Pod>(queue: &Queue, slots: usize, count: usize) -> Result<Shared<T>> {
            let mut free = Vec::new();
            for _ in 0..count {
                let buffer = Buffer::new(queue.context(), slots)?;
                queue.clear(&buffer)?;
                free.push(buffer);
            }
            Ok(Arc::new(Mutex::new(Pool { free, borrowers: Vec::new() })))
        }
        let new = |slots, size: ScratchSize, placeholders| {
            Ok::<_, Error>(Self {
                vectors: pool(queue, slots, size.vectors)?,
                words: pool(queue, slots, size.words)?,
                placeholders,
            })
        };
        new(slots, size, Some(new(1, PLACEHOLDERS, None)?.into()))
    }

    /// Lends a buffer with arbitrary contents. The queue runs in order, so the buffer may be
    /// dropped as soon as the last kernel that needs it is enqueued.
    pub fn lend<T: Element>(&self, name: &'static str) -> Result<Lent<T>> {
        let shared = T::pool(self);
        let mut pool = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let buffer = pool.free.pop().ok_or_else(|| {
            let borrowers = pool.borrowers.join(", ");
            Error::BadCall(format!("no scratch memory is left for {name}: it holds {borrowers}"))
        })?;
        pool.borrowers.push(name);
        Ok(Lent {
            buffer: Some(buffer.cast()),
            name,
            pool: shared.clone(),
            is_allocated: self.placeholders.is_some(),
        })
    }

    /// Lends a full buffer if `is_needed`, and otherwise a one-element placeholder.
    pub fn lend_if<T: Element>(&self, is_needed: bool, name: &'static str) -> Result<Lent<T>> {
        self.placeholders.as_deref().filter(|_| !is_needed).unwrap_or(self).lend(name)
    }
}

/// A borrowed buffer, which goes back to its pool when it is dropped.
pub struct Lent<T: Element> {
    buffer: Option<Buffer<T>>,
    name: &'static str,
    pool: Shared<T::Pooled>,
    is_allocated: bool,
}

impl<T: Element> Lent<T> {
    pub fn is_allocated(&self) -> bool {
        self.is_allocated
    }
}

impl<T: Element> Deref for Lent<T> {
    type Target = Buffer<T>;

    fn deref(&self) -> &Buffer<T> {
        self.buffer.as_ref().expect("only `drop` takes it")
    }
}

impl<T: Element> Drop for Lent<T> {
    fn drop(&mut self) {
        let mut pool = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        pool.free.extend(self.buffer.take().map(Buffer::cast));
        if let Some(index) = pool.borrowers.iter().position(|name| *name == self.name) {
            pool.borrowers.remove(index);
        }
    }
}
