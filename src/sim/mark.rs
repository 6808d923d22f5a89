//! A state that is kept on the device, to go back to after a blow-up.

use anyhow::{Context as _, Result};

use super::layout::{Float4, Sum};
use super::simulation::Simulation;
use super::state::Progress;
use crate::compute::Buffer;

pub(super) struct Mark {
    position: Buffer<Float4>,
    velocity: Buffer<Float4>,
    id: Buffer<u32>,
    impulses: Buffer<Sum>,
    count: usize,
    pub progress: Progress,
}

impl Simulation {
    /// Remembers the present state, for [`rewind`](Self::rewind).
    pub fn mark(&mut self) -> Result<()> {
        let (b, queue, context) = (&self.buffers, &self.queue, self.queue.context());
        let (position, velocity, id, impulses) = match self.mark.take() {
            Some(mark) => (mark.position, mark.velocity, mark.id, mark.impulses),
            None => {
                let len = self.capacity();
                let impulses = Buffer::new(context, b.impulses.len())?;
                (
                    Buffer::new(context, len)?,
                    Buffer::new(context, len)?,
                    Buffer::new(context, len)?,
                    impulses,
                )
            }
        };
        queue.copy(&b.position, &position, self.count)?;
        queue.copy(&b.velocity, &velocity, self.count)?;
        queue.copy(&b.id, &id, self.count)?;
        queue.copy(&b.impulses, &impulses, impulses.len())?;
        self.mark = Some(Mark {
            position,
            velocity,
            id,
            impulses,
            count: self.count,
            progress: self.progress.clone(),
        });
        Ok(())
    }

    /// Goes back to the last [`mark`](Self::mark). The scene stays as it is now.
    pub fn rewind(&mut self) -> Result<()> {
        let mark = self.mark.as_ref().context("there is no earlier state to go back to")?;
        let (b, queue) = (&self.buffers, &self.queue);
        queue.copy(&mark.position, &b.position, mark.count)?;
        queue.copy(&mark.velocity, &b.velocity, mark.count)?;
        queue.copy(&mark.id, &b.id, mark.count)?;
        queue.copy(&mark.impulses, &b.impulses, b.impulses.len())?;
        (self.count, self.progress) = (mark.count, mark.progress.clone());
        self.settle_in()
    }
}
