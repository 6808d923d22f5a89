//! The drops that are too fine for the voxels, in a shared vertex buffer for OpenGL to draw.

use anyhow::Result;

use super::layout::{Droplet, Lens};
use super::sunlight::{Maps, WorldArguments};
use crate::compute::{Buffer, Queue};
use crate::interop::{Flow, Interop, SharedBuffer};
use crate::launch::{Float4, Kernels, PrefixSum, arguments, kernels};
use crate::picture::prepare::layout::COMMAND_WORDS;
use crate::picture::prepare::{Contents, fit, reserve};
use crate::picture::world::layout::Film;

arguments! {
    /// The diffuse particles, and then so many `strays` of the visible ones.
    Drops {
        slots: u32, strays: u32, alive: [u32], diffuse_positions: [Float4], diffuse_velocities: [Float4],
        visible: [u32], positions: [[f32; 4]], velocities: [[f32; 4]],
    }
}

kernels! {
    SPRAY in "picture/traced/spray.cl";
    Outputs mark_spray { world: (WorldArguments), drops: (Drops), marks: [u32] }
    Outputs make_spray {
        world: (WorldArguments), maps: (Maps), drops: (Drops), film: Film, lens: Lens, size: f32,
        first_hits: [Float4], offsets: [u32], gl_droplets: [Droplet], gl_command: [u32],
    }
}

pub struct Spray {
    pub marks: Buffer<u32>,
    pub prefix_sum: PrefixSum,
    pub droplets: SharedBuffer<'static, Droplet>,
    /// The indirect draw command for the droplets.
    pub command: SharedBuffer<'static, u32>,
    /// It stands in for the diffuse particles of a picture that has none.
    pub nothing: Buffer<Float4>,
}

impl<'a> Drops<'a> {
    pub fn of(contents: &'a Contents, with_strays: bool, nothing: &'a Buffer<Float4>) -> Self {
        let Contents { snapshot, visible, diffuse, .. } = contents;
        let [diffuse_positions, diffuse_velocities] =
            diffuse.as_ref().map_or([nothing; 2], |it| [&it.positions, &it.velocities]);
        Self {
            slots: diffuse_positions.len() as u32,
            strays: if with_strays { visible.count as u32 } else { 0 },
            alive: diffuse.as_ref().map_or(&visible.indices, |it| &it.alive),
            diffuse_positions,
            diffuse_velocities,
            visible: &visible.indices,
            positions: &snapshot.positions,
            velocities: &snapshot.velocities,
        }
    }

    pub fn count(&self) -> usize {
        (self.slots + self.strays) as usize
    }
}

impl Spray {
    pub fn new(interop: &Interop) -> Result<Self> {
        Ok(Self {
            marks: Buffer::new(interop.context(), 0)?,
            prefix_sum: PrefixSum::default(),
            droplets: interop.buffer(0, Flow::ToGl)?,
            command: interop.buffer(COMMAND_WORDS, Flow::ToGl)?,
            nothing: Buffer::new(interop.context(), 0)?,
        })
    }

    /// Finds which of the drops are in the air, and where each one goes among the droplets.
    /// Returns how many candidates there are.
    pub fn count(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        world: WorldArguments,
        contents: &Contents,
        with_strays: bool,
    ) -> Result<usize> {
        let drops = Drops::of(contents, with_strays, &self.nothing);
        let count = drops.count();
        fit(&mut self.droplets, count)?;
        if count > 0 {
            reserve(queue.context(), &mut self.marks, PrefixSum::padded(count + 1))?;
            kernels.run(queue, count + 1, mark_spray { world, drops, marks: &self.marks })?;
            self.prefix_sum.run_on(queue, kernels, count + 1, &self.marks, &self.marks)?;
        }
        Ok(count)
    }
}
