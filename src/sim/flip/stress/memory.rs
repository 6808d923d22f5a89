//! The stress that one step hands to the next, as its first guess.
//!
//! It keeps its own table of tiles, since the grid is rebuilt in each step. It is saved as the
//! section `solver.flip.stress`, with its values beside it.

use serde::{Deserialize, Serialize};

use super::system::Stresses;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Int4, kernels};
use crate::sim::error::{Result, ensure_sound};
use crate::sim::flip::allocator::with_headroom;
use crate::sim::flip::layout::{REMEMBERED, TILE};
use crate::sim::flip::tiles::{Cells, Pass};
use crate::sim::layout::Sum;
use crate::sim::sections::{Sections, check_range};

kernels! {
    MEMORY in "flip/stress_memory.cl";
    #[deferred]
    Forces recall_stresses {
        grid: (Cells), stresses: (Stresses), finest: Int4, former_slots: [u32], memory: [Float4], pores: [f32],
    }
    #[deferred]
    Forces remember_stresses { grid: (Cells), stresses: (Stresses), pores: [f32], memory: [Float4], loads: [Sum] }
}

const SECTION: &str = "solver.flip.stress";
const VALUES: &str = "solver.flip.stress.values";
const PER_SLOT: usize = REMEMBERED * TILE;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Saved {
    /// The tank's tiles along each axis.
    extent: [i32; 3],
    /// The number of the tile in each slot, from slot 1 on.
    tiles: Vec<u32>,
    load: f64,
}

struct Kept {
    extent: [i32; 3],
    slots: Buffer<u32>,
    values: Buffer<Float4>,
    loads: Buffer<Sum>,
}

#[derive(Default)]
pub struct StressMemory {
    kept: Option<Kept>,
    /// What was loaded, until a step has taken it up.
    loaded: Option<(Saved, Vec<u8>)>,
    /// The strain that the last step's typical stress would cause at a diffusion number of 1.
    pub load: f64,
}

impl StressMemory {
    /// Gives the stress solve its first guess.
    pub(super) fn recall(
        &mut self,
        pass: &Pass,
        stresses: Stresses,
        pores: &Buffer<f32>,
    ) -> Result<()> {
        let (queue, finest) = (&pass.step.launcher.queue, pass.finest);
        let extent = [0, 1, 2].map(|axis| finest.0[axis]);
        let kept = match self.kept.take().filter(|kept| kept.extent == extent) {
            Some(kept) => kept,
            None => {
                // A tank that was resized numbers its tiles anew, and starts with no stress.
                let (saved, bytes) =
                    self.loaded.take().filter(|it| it.0.extent == extent).unwrap_or_default();
                let mut slots = vec![0; pass.slots.len()];
                (1..).zip(saved.tiles).for_each(|(slot, tile)| slots[tile as usize] = slot);
                let mut values = vec![Float4::default(); PER_SLOT];
                values.extend(bytes.as_chunks::<16>().0.iter().map(|vector| {
                    Float4(std::array::from_fn(|at| f32::from_le_bytes(vector.as_chunks().0[at])))
                }));
                let loads = Buffer::new(queue.context(), 2)?;
                Kept { extent, slots: queue.upload(&slots)?, values: queue.upload(&values)?, loads }
            }
        };
        let Kept { slots: former_slots, values: memory, .. } = self.kept.insert(kept);
        pass.run(recall_stresses { grid: pass.grid, stresses, finest, former_slots, memory, pores })
    }

    pub(super) fn remember(
        &mut self,
        pass: &Pass,
        stresses: Stresses,
        pores: &Buffer<f32>,
    ) -> Result<()> {
        let Some(Kept { slots, values, loads, .. }) = &mut self.kept else { return Ok(()) };
        let (queue, used) = (&pass.step.launcher.queue, pass.grid.cells as usize / TILE);
        if values.len() < used * PER_SLOT {
            *values = Buffer::new(queue.context(), with_headroom(used) * PER_SLOT)?;
            queue.clear(values)?;
        }
        queue.copy(pass.slots, slots, slots.len())?;
        queue.clear(loads)?;
        pass.run(remember_stresses { grid: pass.grid, stresses, pores, memory: values, loads })
    }

    /// Reads the step's load, or forgets everything if the step had no stress solve.
    pub fn end_step(&mut self, queue: &Queue, is_thick: bool) -> Result<()> {
        let Some(kept) = self.kept.as_ref().filter(|_| is_thick) else {
            *self = Self::default();
            return Ok(());
        };
        let sums = queue.read(&kept.loads, 0, 2)?;
        self.load = (sums[1].value() / sums[0].value().max(1e-6)).max(0.0);
        Ok(())
    }

    pub fn device_bytes(&self) -> u64 {
        let bytes =
            |it: &Kept| it.slots.len() * size_of::<u32>() + it.values.len() * size_of::<Float4>();
        self.kept.as_ref().map_or(0, bytes) as u64
    }

    pub fn save(&self, queue: &Queue, into: &mut Sections) -> Result<()> {
        let read = |kept: &Kept| -> Result<_> {
            // Slots are given out in the order of their tiles.
            let slots = queue.read(&kept.slots, 0, kept.slots.len())?;
            let tiles = Vec::from_iter((0..).zip(slots).filter(|it| it.1 > 0).map(|it| it.0));
            let values = queue.read(&kept.values, PER_SLOT, tiles.len() * PER_SLOT)?;
            let bytes =
                values.iter().flat_map(|vector| vector.0).flat_map(f32::to_le_bytes).collect();
            Ok((Saved { extent: kept.extent, tiles, load: self.load }, bytes))
        };
        if let Some((saved, bytes)) =
            self.kept.as_ref().map(read).transpose()?.or_else(|| self.loaded.clone())
        {
            into.put(SECTION, &saved);
            into.put_bytes(VALUES, bytes);
        }
        Ok(())
    }

    /// If the saved state has no such section, the material starts with no stress.
    pub fn load(&mut self, sections: &Sections) -> Result<()> {
        *self = Self::default();
        let Some(saved) = sections.optional::<Saved>(SECTION)? else { return Ok(()) };
        let bytes = sections.bytes(VALUES).unwrap_or_default();
        let count: f64 = saved.extent.iter().map(|&tiles| f64::from(tiles)).product();
        ensure_sound!(
            bytes.len() == saved.tiles.len() * PER_SLOT * size_of::<Float4>()
                && saved.tiles.iter().all(|&tile| f64::from(tile) < count),
            "it is damaged: its stresses don't fit its grid"
        );
        let values = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes).into());
        check_range(values.chain([saved.load]))?;
        (self.load, self.loaded) = (saved.load, Some((saved, bytes.to_vec())));
        Ok(())
    }
}
