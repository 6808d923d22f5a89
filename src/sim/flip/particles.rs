//! The kernels that run for each particle: external forces, the grid-to-particle transfer, the
//! friction of rough beds, emission and outputs.
//!
//! They read the particles and the grid's samples, and write the new velocities, the snapshots and the maps.

use super::air::AirMap;
use super::layout::Flow;
use super::surface::Liquid;
use super::tiles::Cells;
use crate::launch::{Float4, Int4, arguments, kernels};
use crate::sim::layout::{ForceField, Layer, Substance, Sum, World};
use crate::sim::particles::{FieldArguments, Interpolation};
use crate::sim::solids::Obstacles;
use crate::sim::solver::Columns;
use crate::sim::sources::Sites;

arguments! {
    /// The kernels' `SAMPLES`: the grid's results, laid out for particles to interpolate.
    Samples { finest: Int4, slots: [u32], samples: [Float4] }
}

arguments! {
    /// The kernels' `LEVEL_SET`, for finding the surface over any point.
    LevelSet { finest: Int4, slots: [u32], level_set: [f32] }
}

kernels! {
    DRIVES in "flip/forces.cl", "flip/nozzles.cl";
    Forces accelerate {
        world: World, flow: Flow, count: u32, obstacles: (Obstacles), finest: Int4, slots: [u32],
        apertures: [Float4], materials: [Float4], force_fields: [ForceField], position: [Float4],
        old_velocity: [Float4], velocity: [Float4], ledger: [Sum],
    }
    Advection emit_into_grid {
        world: World, obstacles: (Obstacles), layer: Layer, sites: (Sites), fields: (FieldArguments),
        new_velocity: [Float4], transport: [Float4],
    }
}

kernels! {
    TRANSFER in "flip/to_particles.cl", "flip/rain.cl", "flip/manning.cl";
    Transfer to_particles {
        grid: (Cells), liquid: (Liquid), map: (AirMap), samples: (Samples), count: u32, obstacles: (Obstacles),
        apertures: [Float4], screened: [u32], materials: [Float4], substances: [Substance], firmness: [Float4],
        cell_start: [u32], id: [u32], position: [Float4], velocity: [Float4], transport: [Float4], peaks: [u32],
        ledger: [Sum],
    }
    #[deferred]
    Advection place_rain { world: World, surface: (LevelSet), obstacles: (Obstacles), layer: Layer, sites: [Float4] }
    #[deferred]
    Forces brake_on_beds {
        world: World, flow: Flow, surface: (LevelSet), depths: [f32], count: u32, obstacles: (Obstacles),
        materials: [Float4], position: [Float4], velocity: [Float4], ledger: [Sum],
    }
}

kernels! {
    SNAPSHOT in "flip/snapshot.cl", "flip/maps.cl";
    Outputs describe_particles {
        world: World, samples: (Samples), into: (Interpolation), materials: [Float4], with_vorticity: u32,
    }
    #[deferred]
    Outputs sample_densities { world: World, samples: (Samples), count: u32, position: [Float4], densities: [f32] }
    #[deferred]
    Outputs update_maps { world: World, samples: (Samples), level_set: [f32], columns: (Columns) }
}
