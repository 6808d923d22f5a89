//! The exclusive prefix sum (scan) of a buffer on the device.

use crate::compute::Result;

use super::arguments::kernels;
use super::kernel_set::Kernels;
use super::launcher::Launcher;
use crate::compute::{Buffer, Queue};

kernels! {
    PREFIX_SUM in "common/prefix_sum.cl";
    Sort sum_blocks { runs: u32, values: [u32], block_totals: [u32] }
    Sort sum_prefixes { runs: u32, values: [u32], block_totals: [u32], sums: [u32] }
}

/// How many values one work item takes: a `uint16`.
const RUN: usize = 16;

#[derive(Default)]
pub struct PrefixSum {
    block_totals: Option<Buffer<u32>>,
}

impl PrefixSum {
    /// How long a buffer must be to have `count` of its values summed.
    pub fn padded(count: usize) -> usize {
        count.next_multiple_of(RUN)
    }

    /// Sets each of the first `count` of `sums` to the total of the `values` before it. They may be
    /// one buffer.
    pub fn run(
        &mut self,
        launcher: &Launcher,
        count: usize,
        values: &Buffer<u32>,
        sums: &Buffer<u32>,
    ) -> Result<()> {
        self.run_on(&launcher.queue, &launcher.kernels, count, values, sums)
    }

    /// Does what [`run`](Self::run) does, on the caller's queue.
    pub fn run_on(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        count: usize,
        values: &Buffer<u32>,
        sums: &Buffer<u32>,
    ) -> Result<()> {
        assert!(values.len().min(sums.len()) >= Self::padded(count), "a buffer is not padded");
        let (items, context) = (count.div_ceil(RUN), queue.context());
        let blocks = items.div_ceil(kernels.group);
        let block_totals = match self.block_totals.take().filter(|kept| kept.len() >= blocks) {
            Some(kept) => kept,
            None => Buffer::new(context, 2 * blocks + 1)?,
        };
        let (runs, block_totals) = (items as u32, &*self.block_totals.insert(block_totals));
        kernels.run(queue, items, sum_blocks { runs, values, block_totals })?;
        kernels.run(queue, items, sum_prefixes { runs, values, block_totals, sums })
    }
}
