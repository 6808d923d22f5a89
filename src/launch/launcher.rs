//! A queue, with the kernels that run on it.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::compute::Result;

use super::arguments::{Launch, Stage};
use super::kernel_set::Kernels;
use crate::compute::Queue;

pub struct Launcher {
    pub queue: Queue,
    pub kernels: Kernels,
}

impl Launcher {
    /// The size of every work-group. The kernels know it as `GROUP`.
    pub fn group(&self) -> usize {
        self.kernels.group
    }

    /// Enqueues at least `items` work items, and at least one group.
    pub fn run<L: Launch>(&self, items: usize, launch: L) -> Result<()> {
        self.kernels.run(&self.queue, items, launch)
    }

    /// Stops timing, and returns the device's time in each stage, in the stages' order.
    pub fn stop_timing(&self) -> Result<Vec<(Stage, Duration)>> {
        let mut stages = BTreeMap::<Stage, Duration>::new();
        for (name, duration) in self.queue.stop_timing()? {
            tracing::trace!("{name} took {duration:?}");
            *stages.entry(self.kernels.by_name[&*name].signature.stage).or_default() += duration;
        }
        Ok(stages.into_iter().collect())
    }
}
