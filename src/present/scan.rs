//! The prefix sum that hands out slots to ellipsoids and motes.

use std::sync::Arc;

use anyhow::Result;

use super::kernels::{Kernels, empty, launch, reserve};
use crate::compute::{Buffer, Queue};

/// How many values a work item of the prefix sum owns.
pub const RUN: usize = 32;

/// The partial sums of each level of the tree.
#[derive(Default)]
pub struct Scan(Vec<Arc<Buffer<u32>>>);

impl Scan {
    /// Replaces each of the first `count` values by the sum of those before it.
    pub fn run(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        values: &Buffer<u32>,
        count: usize,
    ) -> Result<()> {
        let counts: Vec<_> =
            std::iter::successors(Some(count), |&count| (count > RUN).then(|| count.div_ceil(RUN)))
                .collect();
        for (level, &count) in counts[1..].iter().enumerate() {
            if self.0.len() == level {
                self.0.push(empty(queue.context())?);
            }
            reserve(queue.context(), &mut self.0[level], count)?;
        }
        let top = counts.len() - 1;
        let at = |level: usize| if level == 0 { values } else { &self.0[level - 1] };
        for (level, &count) in counts[..top].iter().enumerate() {
            let (runs, sums) = (count.div_ceil(RUN), at(level + 1));
            launch(queue, &kernels.sum_runs, runs, &[&(count as u32), at(level), sums])?;
        }
        for (level, &count) in counts.iter().enumerate().rev() {
            let (runs, starts) = (count.div_ceil(RUN), at(top.min(level + 1)));
            launch(queue, &kernels.offset_runs, runs, &[&(count as u32), at(level), starts])?;
        }
        Ok(())
    }
}
