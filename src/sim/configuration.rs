//! What is fixed when kernels are built and buffers allocated.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::scheme::Scheme;
use crate::compute::{Device, DeviceKind, Source};
use crate::scene::{Material, Scene, Solid, Vec3, World};

/// Kernels that load several particles at once may read this far past the last one.
const OVERRUN: usize = 32;

/// OpenCL C that comes from outside Millrace.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    /// An acceleration that is added to gravity. The source defines
    /// `float3 force(float3 position, float3 velocity, float time)`, in metres and seconds.
    pub force: Option<Source>,
    /// A copy of Millrace's `kernels` folder, whose files are used in place of the built-in ones.
    pub kernel_folder: Option<PathBuf>,
}

/// How the kernels are fitted to a kind of device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// The width of the vectors that inner loops use.
    pub lanes: usize,
    /// The size of a work-group, if every kernel allows it.
    pub group: usize,
    /// How many work items should read neighbouring addresses.
    pub interleave: usize,
    /// Whether the kernels may use NVIDIA's assembly language. It changes no result.
    pub ptx: bool,
}

impl Tuning {
    pub fn of(device: &Device) -> Self {
        let portable = Self { lanes: 4, group: 128, interleave: 32, ptx: false };
        match device.kind() {
            DeviceKind::Cpu => Self { lanes: 8, interleave: 1, ..portable },
            _ => Self { ptx: device.has_extension("cl_nv_compiler_options"), ..portable },
        }
    }

    pub fn defines(self) -> String {
        defines([("LANES", self.lanes), ("PTX", self.ptx.into())])
    }
}

/// What is compiled in. Values are arguments, so only turning one of these on or off needs a build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features {
    pub scheme: Scheme,
    pub solids: bool,
    pub bodies: bool,
    pub mixture: bool,
    pub dye: bool,
    /// Whether particles have a temperature and a salinity. Their densities then differ, so they are a mixture.
    pub heat: bool,
    /// Whether there are grains, and a liquid that can soak them.
    pub soaking: bool,
    pub user_force: bool,
    pub periodic: bool,
    /// Whether a solid changes its shape.
    pub deforming: bool,
}

impl Features {
    pub fn of(
        scene: &Scene,
        scheme: Scheme,
        materials_in_use: &BTreeSet<usize>,
        code: &Code,
    ) -> Self {
        let in_use = || materials_in_use.iter().map(|&index| &scene.world.materials[index]);
        // Only a grid carries heat.
        let heat = scheme.cell.is_some()
            && (scene.has_heat()
                || in_use().any(|it| it.melting_point.or(it.temperature).is_some()));
        Self {
            scheme,
            heat,
            soaking: in_use().any(Material::is_granular) && !in_use().all(Material::is_granular),
            solids: !scene.world.solids.is_empty()
                || !scene.world.drains.is_empty()
                || scene.world.waves.is_some(),
            dye: scene.has_dye(),
            bodies: scene.world.solids.iter().any(Solid::is_body),
            mixture: materials_in_use.len() > 1 || heat,
            user_force: code.force.is_some(),
            periodic: scene.world.tank.periods().any(),
            deforming: scene.world.solids.iter().any(|solid| solid.deforming().is_some()),
        }
    }

    /// Keeps the fields that particles already carry, though the scene may no longer pour them.
    pub fn keep_fields(&mut self, dye: bool, heat: bool) {
        self.dye |= dye;
        self.heat |= heat && self.scheme.cell.is_some();
        self.mixture |= self.heat;
    }

    /// The switches that most kernels read.
    pub fn defines(self) -> String {
        format!("#define EASING {:?}f\n", self.scheme.easing)
            + &defines([
                ("HAS_GRID", self.scheme.cell.is_some().into()),
                ("SOLIDS", self.solids.into()),
                ("BODIES", self.bodies.into()),
                ("MIXTURE", self.mixture.into()),
                ("HEAT", self.heat.into()),
            ])
    }

    /// The switches that only a few kernels read.
    pub fn rare_defines(self) -> String {
        defines([("SOAKING", self.soaking.into()), ("USER_FORCE", self.user_force.into())])
    }
}

pub fn defines<const N: usize>(values: [(&str, usize); N]) -> String {
    values.map(|(name, value)| format!("#define {name} {value}\n")).concat()
}

/// What decides the buffers' sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimensions {
    pub particles: usize,
    /// In the whole tank.
    pub cells: usize,
    pub tuning: Tuning,
    pub features: Features,
}

impl Dimensions {
    /// The length of a buffer of particles, with its padding.
    pub fn slots(self) -> usize {
        (self.particles + OVERRUN).next_multiple_of(self.tuning.interleave)
    }
}

/// The cells along each axis of the tank, each two spacings wide, however many that is.
pub fn cell_counts(world: &World, spacing: f64) -> Vec3 {
    let counts = world.tank.size / (2.0 * spacing);
    // A period is whole but for rounding.
    let whole = |count: f64, period| if period > 0.0 { count.round() } else { count.ceil() };
    counts.zip_map(&world.tank.periods().0, whole).sup(&Vec3::repeat(1.0))
}
