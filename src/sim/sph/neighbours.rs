//! The neighbour search, and the arguments of the passes that loop over neighbours.
//!
//! Reads the particles' positions, sorts the particles by cell, and writes their neighbour lists.

use crate::sim::error::Result;
use bytemuck::{Pod, Zeroable};

use super::layout::{Density, Status};
use crate::compute::{Buffer, Queue};
use crate::launch::{DeviceType, Float4, Launch, arguments, kernels};
use crate::sim::configuration::Dimensions;
use crate::sim::layout::World;
use crate::sim::particles::{Bins, Particles, Sort};
use crate::sim::solids::Obstacles;
use crate::sim::solver::Step;

/// An entry of a list. The kernels read a `Batch` of them at a time.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Neighbour(pub u32);

impl DeviceType for Neighbour {
    const NAME: &str = "Batch";
}

arguments! {
    Neighbourhood {
        world: World, status: [Status], materials: [Float4], position: [Float4], cell_start: [u32],
        neighbour_count: [u32], neighbour_list: [Neighbour],
    }
    Walls { obstacles: (Obstacles), stored_wall: [Float4], stored_body: [Float4] }
}

kernels! {
    SEARCH in "sph/search.cl", "sph/speed.cl";
    Sort count_cells { world: World, bins: (Bins), position: [Float4] }
    Neighbours begin_search {
        world: World, cell_start: [u32], position: [Float4], planes: [Float4], status: [Status],
    }
    Neighbours find_neighbours {
        world: World, status: [Status], position: [Float4], planes: [Float4], cell_start: [u32],
        neighbour_count: [u32], neighbour_list: [Neighbour],
    }
    Advection measure_speed { status: [Status], neighbour_count: [u32], velocity: [Float4] }
}

/// Each particle's neighbours, density and wall terms. The search writes the lists, and the density
/// pass writes the rest.
pub struct Neighbours {
    pub dimensions: Dimensions,
    pub list_length: usize,
    sort: Sort,
    pub counts: Buffer<u32>,
    pub lists: Buffer<Neighbour>,
    pub densities: Buffer<Density>,
    stored_wall: Buffer<Float4>,
    stored_body: Buffer<Float4>,
    status: Buffer<Status>,
}

impl Neighbours {
    pub fn new(queue: &Queue, dimensions: Dimensions, list_length: usize) -> Result<Self> {
        let (context, [slots, entries, walls, bodies]) =
            (queue.context(), lengths(dimensions, list_length));
        Ok(Self {
            dimensions,
            list_length,
            sort: Sort::new(queue, dimensions.cells)?,
            counts: Buffer::new(context, slots)?,
            lists: Buffer::new(context, entries)?,
            densities: Buffer::new(context, slots)?,
            stored_wall: Buffer::new(context, walls)?,
            stored_body: Buffer::new(context, bodies)?,
            status: Buffer::new(context, 1)?,
        })
    }

    pub fn buffer_bytes(dimensions: Dimensions, list_length: usize) -> Vec<u64> {
        let [slots, entries, walls, bodies] = lengths(dimensions, list_length);
        let own = [
            slots * size_of::<u32>(),
            entries * size_of::<Neighbour>(),
            slots * size_of::<Density>(),
            walls * size_of::<Float4>(),
            bodies * size_of::<Float4>(),
        ];
        [own.map(|bytes| bytes as u64).into(), Sort::buffer_bytes(dimensions.cells)].concat()
    }

    pub fn search(&mut self, step: Step, particles: &mut Particles) -> Result<()> {
        let (Step { launcher, world, .. }, count) = (step, particles.count);
        self.sort.run(launcher, particles, self.dimensions.cells, |bins, position| {
            Ok(launcher.run(count, count_cells { world, bins, position })?)
        })?;
        let Neighbourhood { status, position, cell_start, neighbour_count, neighbour_list, .. } =
            self.pass(step, particles).around;
        let planes = &*particles.scratch.lend("coordinate planes")?;
        // Only a CPU's search reads the planes.
        let items = if self.dimensions.tuning.lanes == 8 { count } else { 1 };
        launcher.run(items, begin_search { world, cell_start, position, planes, status })?;
        Ok(launcher.run(
            count,
            find_neighbours {
                world,
                status,
                position,
                planes,
                cell_start,
                neighbour_count,
                neighbour_list,
            },
        )?)
    }

    pub fn pass<'a>(&'a self, step: Step<'a>, particles: &'a Particles) -> Pass<'a> {
        let around = Neighbourhood {
            world: step.world,
            status: &self.status,
            materials: &step.environment.materials.table,
            position: particles.sorted_position(),
            cell_start: &self.sort.cell_start,
            neighbour_count: &self.counts,
            neighbour_list: &self.lists,
        };
        let obstacles = step.environment.solids.arguments();
        let walls =
            Walls { obstacles, stored_wall: &self.stored_wall, stored_body: &self.stored_body };
        Pass { step, particles, around, walls, densities: &self.densities }
    }
}

fn lengths(dimensions: Dimensions, list_length: usize) -> [usize; 4] {
    let (slots, features) = (dimensions.slots(), dimensions.features);
    [1, list_length, features.solids.into(), features.bodies.into()].map(|each| slots * each)
}

/// All that a kernel over the neighbours may need.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub step: Step<'a>,
    pub particles: &'a Particles,
    pub around: Neighbourhood<'a>,
    pub walls: Walls<'a>,
    pub densities: &'a Buffer<Density>,
}

impl Pass<'_> {
    /// Runs a kernel for each particle.
    pub fn run(&self, launch: impl Launch) -> Result<()> {
        Ok(self.step.launcher.run(self.particles.count, launch)?)
    }

    /// Reads the status back. An ordinary step waits for the device only here.
    pub fn read_status(&self, velocity: &Buffer<Float4>) -> Result<Status> {
        let Neighbourhood { status, neighbour_count, .. } = self.around;
        self.run(measure_speed { status, neighbour_count, velocity })?;
        Ok(self.step.launcher.queue.read(status, 0, 1)?[0])
    }
}
