//! A cache of the last step's cut cells. Cutting cells with a mesh takes most of a step in a river
//! bed, and the result doesn't change while the solids near a cell stay where they are.

use crate::sim::error::Result;
use nalgebra::Isometry3;

use super::allocator::Allocator;
use super::layout::{Cut, LINKS};
use super::tiles::Pass;
use crate::compute::Buffer;
use crate::launch::{Float4, Int4, arguments};
use crate::scene::{Geometry, World};

arguments! {
    /// The kernels' `FORMER`: the cached cuts. `unchanged` has a bit for each solid, in x and y.
    Former { unchanged: Int4, former_slots: [u32], former_links: [u32], former_apertures: [Float4], former_cuts: [Cut] }
}

pub struct FormerCuts {
    pub apertures: Buffer<Float4>,
    pub cuts: Buffer<Cut>,
    slots: Buffer<u32>,
    links: Buffer<u32>,
    /// The walls and the solids that the cached cells were cut by.
    walls: [Float4; 2],
    solids: Vec<PlacedSolid>,
}

/// A solid's shape, the thickness of its shell, and its pose.
pub type PlacedSolid = (Geometry, Option<f64>, Isometry3<f64>);

pub fn placed_solids(pass: &Pass) -> Vec<PlacedSolid> {
    let environment = pass.step.environment;
    let solids = environment.scene.world.solids.iter().zip(&environment.solids.states);
    solids.map(|(solid, state)| (solid.shape.geometry.clone(), solid.shell(), state.pose)).collect()
}

impl FormerCuts {
    /// The cache doubles the memory of the cuts, so it is kept only if there is a fixed mesh.
    pub fn are_worth_keeping(world: &World) -> bool {
        world.solids.iter().any(|solid| solid.shape.as_mesh().is_some() && !solid.is_body())
    }

    pub fn new(allocator: &mut Allocator, are_kept: bool) -> Result<Self> {
        Ok(Self {
            apertures: allocator.cells_if(are_kept)?,
            cuts: allocator.exactly(0)?,
            slots: allocator.exactly(0)?,
            links: allocator.per_slot(if are_kept { LINKS } else { 0 })?,
            walls: Default::default(),
            solids: Vec::new(),
        })
    }

    pub fn are_kept(&self) -> bool {
        !self.apertures.is_empty()
    }

    pub fn arguments(&self, pass: &Pass) -> Former<'_> {
        let (world, mut bits) = (pass.step.world, 0u64);
        if self.walls == [world.low_wall, world.high_wall] && self.slots.len() == pass.slots.len() {
            for (index, (then, now)) in self.solids.iter().zip(placed_solids(pass)).enumerate() {
                let is_rigid =
                    pass.step.environment.scene.world.solids[index].deforming().is_none();
                bits |= u64::from(is_rigid && *then == now) << index;
            }
        }
        Former {
            unchanged: Int4([bits as i32, (bits >> 32) as i32, 0, 0]),
            former_slots: &self.slots,
            former_links: &self.links,
            former_apertures: &self.apertures,
            former_cuts: &self.cuts,
        }
    }

    /// Records where the cells that have just been cut are, and what cut them.
    pub fn record(&mut self, pass: &Pass) -> Result<()> {
        let (queue, world) = (&pass.step.launcher.queue, pass.step.world);
        if self.slots.len() != pass.slots.len() {
            self.slots = Buffer::new(queue.context(), pass.slots.len())?;
        }
        queue.copy(pass.slots, &self.slots, pass.slots.len())?;
        queue.copy(pass.grid.links, &self.links, self.links.len())?;
        (self.walls, self.solids) = ([world.low_wall, world.high_wall], placed_solids(pass));
        Ok(())
    }
}
