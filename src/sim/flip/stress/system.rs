//! The buffers of the stress solve. `kernels/flip/stress_system.cl` says what each holds.

use crate::compute::Buffer;
use crate::launch::{Float4, arguments};
use crate::sim::error::Result;
use crate::sim::flip::allocator::Allocator;
use crate::sim::flip::layout::WallStress;

arguments! {
    /// The kernels' `STRESSES`.
    Stresses {
        masses: [Float4], starts: [Float4], normal_weights: [Float4], shear_weights: [Float4], velocities: [Float4],
        normals: [Float4], shears: [Float4], walls: [WallStress],
    }
    /// The kernels' `LAWS`.
    Laws { normal_laws: [Float4], edge_limits: [Float4], edge_diffusions: [Float4] }
    /// The kernels' `TRIALS`.
    Trials { is_nonlinear: u32, trials: [Float4], centred: [Float4], wall_trials: [Float4], wall_centred: [Float4] }
}

pub struct System {
    stresses: [Buffer<Float4>; 7],
    walls: Buffer<WallStress>,
    laws: [Buffer<Float4>; 3],
    pub trials: [Buffer<Float4>; 4],
}

impl System {
    pub fn new(allocator: &mut Allocator) -> Result<Self> {
        let walls = allocator.cells()?;
        let mut cells = || allocator.cells();
        Ok(Self {
            stresses: [cells()?, cells()?, cells()?, cells()?, cells()?, cells()?, cells()?],
            walls,
            laws: [cells()?, cells()?, cells()?],
            trials: [cells()?, cells()?, cells()?, cells()?],
        })
    }

    pub fn stresses(&self) -> Stresses<'_> {
        let [masses, starts, normal_weights, shear_weights, velocities, normals, shears] =
            &self.stresses;
        Stresses {
            masses,
            starts,
            normal_weights,
            shear_weights,
            velocities,
            normals,
            shears,
            walls: &self.walls,
        }
    }

    pub fn laws(&self) -> Laws<'_> {
        let [normal_laws, edge_limits, edge_diffusions] = &self.laws;
        Laws { normal_laws, edge_limits, edge_diffusions }
    }

    pub fn trials(&self, is_nonlinear: bool) -> Trials<'_> {
        let [trials, centred, wall_trials, wall_centred] = &self.trials;
        Trials { is_nonlinear: is_nonlinear.into(), trials, centred, wall_trials, wall_centred }
    }
}
