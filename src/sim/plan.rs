//! What running a scene takes on a device: the programs to build, and the memory to allocate.

use std::collections::BTreeSet;

use super::configuration::{Code, Dimensions, Features, Tuning, cell_counts, defines};
use super::error::{Error, Result};
use super::particles::{self, Particles};
use super::solver::{Method, Modules};
use super::{dye, layout, ledger, probes, sources};
use crate::compute::{Device, DeviceKind};
use crate::launch::{PREFIX_SUM, Recipe};
use crate::scene::{Scene, World};

/// Cells are numbered in 32 bits, and the prefix sum's cost grows with the square of its tiles.
const MOST_CELLS: f64 = (1u32 << 29) as f64;
pub const MOST_PARTICLES: usize = 1 << 30;
/// For filling, saving and exporting.
pub const HOST_BYTES_PER_PARTICLE: u64 = 128;
/// The rest of the device's memory is for drawing, and for other programs.
const MEMORY_SHARE: f64 = 0.85;

#[derive(Clone, Copy)]
pub struct Plan {
    pub method: &'static dyn Method,
    pub tuning: Tuning,
    pub features: Features,
}

impl Plan {
    pub fn new(
        method: &'static dyn Method,
        tuning: Tuning,
        scene: &Scene,
        materials_in_use: &BTreeSet<usize>,
        code: &Code,
    ) -> Self {
        Self {
            method,
            tuning,
            features: Features::of(scene, method.scheme(), materials_in_use, code),
        }
    }

    pub fn check_support(self, scene: &Scene) -> Result<()> {
        let unsupported = self.method.unsupported_feature(scene);
        unsupported
            .map_or(Ok(()), |what| Err(Error::Unsupported { what, method: scene.solver.method }))
    }

    pub fn recipe(self, code: &Code) -> Result<Recipe> {
        let (Self { method, tuning, features }, folder) = (self, code.kernel_folder.as_deref());
        let Modules { plain, switched, rest } = method.modules();
        let common = [
            layout::declarations(),
            ledger::declarations(),
            method.declarations(tuning),
            tuning.defines(),
            defines([
                ("PERIODIC", features.periodic.into()),
                ("DEFORMING", features.deforming.into()),
            ]),
        ]
        .concat();
        let (fields, switches) =
            (particles::declarations(features), features.defines() + &method.defines());

        let mut recipe = Recipe::new(tuning.group).with_warm_up();
        // These depend on few of the features, so a driver's cache serves them to most scenes.
        let shared = [
            PREFIX_SUM,
            particles::SORT,
            probes::PROBES,
            dye::DYE,
            sources::INLETS,
            particles::vertices::VERTICES,
        ];
        recipe.add(common.clone() + &fields, &[&shared, plain].concat(), folder, None)?;
        let switched = [&[particles::ADVECT], switched].concat();
        recipe.add(common.clone() + &switches, &switched, folder, None)?;
        recipe.add(
            common + &fields + &switches + &features.rare_defines(),
            rest,
            folder,
            code.force.as_ref(),
        )?;
        Ok(recipe)
    }

    /// The dimensions for so many particles, if the device has the memory.
    pub fn fit(
        self,
        device: &Device,
        world: &World,
        spacing: f64,
        particles: f64,
    ) -> Option<Dimensions> {
        let (Self { tuning, features, .. }, cells) = (self, cell_counts(world, spacing).product());
        if particles > MOST_PARTICLES as f64 || cells > MOST_CELLS {
            return None;
        }
        let dimensions =
            Dimensions { particles: particles as usize, cells: cells as usize, tuning, features };
        let bytes = self.buffer_bytes(dimensions);
        // A CPU's memory holds the host's copies too.
        let copies = u64::from(device.kind() == DeviceKind::Cpu) * HOST_BYTES_PER_PARTICLE;
        let total = bytes.iter().sum::<u64>() + copies * dimensions.particles as u64;
        let fits = bytes.iter().all(|bytes| *bytes <= device.largest_allocation)
            && total as f64 <= MEMORY_SHARE * device.memory as f64;
        fits.then_some(dimensions)
    }

    /// The size of each buffer.
    pub fn buffer_bytes(self, dimensions: Dimensions) -> Vec<u64> {
        let particles = Particles::buffer_bytes(dimensions, self.method.scratch());
        [particles, self.method.buffer_bytes(dimensions)].concat()
    }
}
