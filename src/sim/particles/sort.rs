//! The counting sort by cell. It replaces the particles' fields, and writes where each cell starts.

use crate::sim::error::Result;

use super::fields::{FieldArguments, Fields};
use super::set::Particles;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Launcher, PrefixSum, arguments, kernels};

arguments! {
    Bins { count: u32, cell: [u32], cell_count: [u32] }
}

kernels! {
    SORT in "particles/sort.cl";
    Sort list_members { bins: (Bins), id: [u32], cell_start: [u32], members: [u32] }
    Sort reorder {
        bins: (Bins), cell_start: [u32], members: [u32], fields: (FieldArguments), sorted: (FieldArguments),
    }
}

pub struct Sort {
    /// Each cell's first particle. After the last cell comes the number of particles.
    pub cell_start: Buffer<u32>,
    /// These counts are zero between sorts.
    cell_count: Buffer<u32>,
    prefix_sum: PrefixSum,
}

impl Sort {
    pub fn new(queue: &Queue, cells: usize) -> Result<Self> {
        let buffer = || Buffer::new(queue.context(), PrefixSum::padded(cells + 1));
        let sort =
            Self { cell_start: buffer()?, cell_count: buffer()?, prefix_sum: PrefixSum::default() };
        queue.clear(&sort.cell_count)?;
        Ok(sort)
    }

    pub fn buffer_bytes(cells: usize) -> Vec<u64> {
        vec![(PrefixSum::padded(cells + 1) * size_of::<u32>()) as u64; 2]
    }

    /// `enter` launches the kernel that puts each position in one of the first `cells`. Particles
    /// that are gone are dropped, but the host's count is left for the solver to bring up to date.
    pub fn run(
        &mut self,
        launcher: &Launcher,
        particles: &mut Particles,
        cells: usize,
        enter: impl FnOnce(Bins, &Buffer<Float4>) -> Result<()>,
    ) -> Result<()> {
        particles.forget_last_step();
        let Particles { fields, count, scratch, .. } = &*particles;
        let (cell, members) = (&*scratch.lend("cells")?, &*scratch.lend("members of cells")?);
        let (bins, cell_start) =
            (Bins { count: *count as u32, cell, cell_count: &self.cell_count }, &self.cell_start);
        enter(bins, &fields.position)?;
        self.prefix_sum.run(launcher, cells + 1, &self.cell_count, cell_start)?;
        launcher.run(*count, list_members { bins, id: &fields.id, cell_start, members })?;

        let new_fields = Fields::lend(scratch, particles.features)?;
        let (fields, sorted) = (FieldArguments(fields), FieldArguments(&new_fields));
        launcher.run(*count, reorder { bins, cell_start, members, fields, sorted })?;
        particles.fields = new_fields;
        Ok(())
    }
}
