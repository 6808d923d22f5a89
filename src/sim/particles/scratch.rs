//! Memory with a value for each particle, lent under a name for as long as it means one thing.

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
    /// Of `u32` or `f32`.
    pub words: usize,
}

impl ScratchSize {
    pub fn buffer_bytes(self, slots: usize) -> Vec<u64> {
        let bytes = |size: usize, count| vec![(slots * size) as u64; count];
        [bytes(size_of::<Float4>(), self.vectors), bytes(4, self.words)].concat()
    }
}

/// Two for each field that a scene may lack, with some to spare.
const STAND_INS: ScratchSize = ScratchSize { vectors: 8, words: 8 };

pub struct Pool<T> {
    free: Vec<Buffer<T>>,
    borrowers: Vec<&'static str>,
}

type Shared<T> = Arc<Mutex<Pool<T>>>;

/// It never grows, so a step can't use more memory than its solver stated.
pub struct Scratch {
    vectors: Shared<Float4>,
    words: Shared<u32>,
    /// Buffers of one value, which kernels are given for fields that a scene doesn't have.
    stand_ins: Option<Box<Scratch>>,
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
        let new = |slots, size: ScratchSize, stand_ins| {
            Ok::<_, Error>(Self {
                vectors: pool(queue, slots, size.vectors)?,
                words: pool(queue, slots, size.words)?,
                stand_ins,
            })
        };
        new(slots, size, Some(new(1, STAND_INS, None)?.into()))
    }

    /// A buffer with any contents. The queue runs in order, so it may be dropped as soon as the last
    /// kernel that needs it is enqueued.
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
            is_real: self.stand_ins.is_some(),
        })
    }

    /// A stand-in that takes no memory, unless it is needed.
    pub fn lend_if<T: Element>(&self, is_needed: bool, name: &'static str) -> Result<Lent<T>> {
        self.stand_ins.as_deref().filter(|_| !is_needed).unwrap_or(self).lend(name)
    }
}

/// Goes back to its pool when it is dropped.
pub struct Lent<T: Element> {
    buffer: Option<Buffer<T>>,
    name: &'static str,
    pool: Shared<T::Pooled>,
    is_real: bool,
}

impl<T: Element> Lent<T> {
    pub fn is_real(&self) -> bool {
        self.is_real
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
