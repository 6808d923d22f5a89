//! The solver's device memory.

use anyhow::Result;

use super::layout::{Crowding, FRONT_BINS, Float4, MOST_ITERATIONS, Status, Sum};

use super::programs::{Features, Tuning};
use crate::compute::{Buffer, Queue};
use crate::scene::MAX_SOLIDS;

/// How many cells one work item of the prefix sum takes.
pub const CELLS_PER_ITEM: usize = 16;

/// The search tests this many particles at a time.
const SEARCH_OVERRUN: usize = 32;

/// Linear and angular, three each.
pub const IMPULSES_PER_SOLID: usize = 6;

/// What decides the buffers' sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    pub particles: usize,
    pub cells: usize,
    pub tuning: Tuning,
    pub solids: bool,
    pub bodies: bool,
}

impl Room {
    pub fn new(particles: usize, cells: usize, tuning: Tuning, features: Features) -> Self {
        Self { particles, cells, tuning, solids: features.solids, bodies: features.bodies }
    }

    /// Whole tiles of the prefix sum, with one more cell for the total.
    pub fn padded_cells(self) -> usize {
        (self.cells + 1).next_multiple_of(CELLS_PER_ITEM * self.tuning.group)
    }

    /// Whole tiles of the lists, with room for the search to read past the last particle.
    fn slots(self) -> usize {
        (self.particles + SEARCH_OVERRUN).next_multiple_of(self.tuning.list_tile)
    }

    fn slots_if(self, wanted: bool) -> usize {
        if wanted { self.slots() } else { 0 }
    }
}

macro_rules! buffers {
    ($room:ident; $($(#[$doc:meta])* $name:ident: $type:ty = $len:expr,)*) => {
        pub struct Buffers {
            pub room: Room,
            $($(#[$doc])* pub $name: Buffer<$type>,)*
        }

        impl Buffers {
            /// All zero.
            pub fn new(queue: &Queue, $room: Room) -> Result<Self> {
                let buffers = Self { room: $room, $($name: Buffer::new(queue.context(), $len)?,)* };
                $(queue.clear(&buffers.$name)?;)*
                Ok(buffers)
            }
        }

        impl Room {
            /// The size of each buffer.
            pub fn bytes(self) -> impl Iterator<Item = u64> {
                let $room = self;
                [$($len as u64 * size_of::<$type>() as u64),*].into_iter()
            }
        }
    };
}

buffers! {
    room;
    /// With the material in w. While a step runs, this holds the pushes instead.
    position: Float4 = room.slots(),
    /// With the pressure in w.
    velocity: Float4 = room.slots(),
    id: u32 = room.slots(),
    /// The same particles in the same order, as the last step found them.
    old_position: Float4 = room.slots(),
    old_velocity: Float4 = room.slots(),
    spare_id: u32 = room.slots(),
    /// For whichever stage needs to hand a vector to its next pass.
    scratch: Float4 = room.slots(),
    crowding: Crowding = room.slots(),
    /// The pressure while the density solve runs.
    pressure: f32 = room.slots(),
    stored_wall: Float4 = room.slots_if(room.solids),
    stored_body: Float4 = room.slots_if(room.bodies),

    cell_count: u32 = room.padded_cells(),
    cell_start: u32 = room.padded_cells(),
    tile_total: u32 = room.padded_cells() / (CELLS_PER_ITEM * room.tuning.group),
    /// The ids in each cell.
    members: u32 = room.slots(),
    neighbour_count: u32 = room.slots(),
    neighbour_list: u32 = room.slots() * room.tuning.list_length,

    status: Status = 1,
    residuals: Sum = MOST_ITERATIONS,
    impulses: Sum = MAX_SOLIDS * IMPULSES_PER_SOLID,
    probe_sums: Sum = 3,
    front_bins: u32 = FRONT_BINS,
}
