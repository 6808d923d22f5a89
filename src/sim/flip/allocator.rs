//! Allocates the sparse grid's buffers, which have room for so many tiles' slots.

use bytemuck::Pod;

use super::layout::TILE;
use crate::compute::{Buffer, Queue};
use crate::sim::error::Result;

/// Buffers are this much larger than needed, so that a spreading splash seldom reallocates.
const HEADROOM: f64 = 1.125;

pub fn with_headroom(slots: usize) -> usize {
    (HEADROOM * slots as f64) as usize
}

/// How many slots the buffers hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Capacity {
    pub finest: usize,
    pub all_levels: usize,
}

impl Capacity {
    /// Holds only slot 0, which stands for every tile that doesn't exist.
    pub const MIN: Self = Self { finest: 1, all_levels: 1 };
}

/// Allocates buffers of zeros with a value for each cell, and counts their bytes.
pub struct Allocator<'a> {
    queue: &'a Queue,
    pub capacity: Capacity,
    pub bytes: u64,
}

impl<'a> Allocator<'a> {
    pub fn new(queue: &'a Queue, capacity: Capacity) -> Self {
        Self { queue, capacity, bytes: 0 }
    }

    /// The device's alignment for sub-buffers, in bytes.
    pub fn alignment(&self) -> usize {
        self.queue.context().device().alignment
    }

    /// Allocates one value for each cell of the finest level.
    pub fn cells<T: Pod>(&mut self) -> Result<Buffer<T>> {
        self.per_slot(TILE)
    }

    /// Allocates one value for each cell if `is_needed`, and otherwise an empty buffer.
    pub fn cells_if<T: Pod>(&mut self, is_needed: bool) -> Result<Buffer<T>> {
        self.per_slot(if is_needed { TILE } else { 0 })
    }

    pub fn per_slot<T: Pod>(&mut self, count: usize) -> Result<Buffer<T>> {
        self.exactly(self.capacity.finest * count)
    }

    pub fn per_slot_of_any_level<T: Pod>(&mut self, count: usize) -> Result<Buffer<T>> {
        self.exactly(self.capacity.all_levels * count)
    }

    pub fn exactly<T: Pod>(&mut self, count: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::new(self.queue.context(), count)?;
        self.queue.clear(&buffer)?;
        self.bytes += (count * size_of::<T>()) as u64;
        Ok(buffer)
    }
}
