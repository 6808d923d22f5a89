//! What is fixed when kernels are built and buffers allocated.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::compute::{Device, DeviceKind, Source};
use crate::scene::{Method, Scene, Solid, Vec3};

/// SPH's search tests this many particles at a time.
const SEARCH_OVERRUN: usize = 32;

/// Code that comes from outside the program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    /// Defines `float3 force(float3 position, float3 velocity, float time)`.
    pub force: Option<Source>,
    /// A copy of `kernels/`, whose files are used in place of the built-in ones.
    pub kernel_folder: Option<PathBuf>,
}

/// How the kernels are fitted to a kind of device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    pub lanes: usize,
    /// The size of a work-group, if every kernel allows it.
    pub group: usize,
    /// Water has about 30 neighbours, and hardly ever over 40.
    pub list_length: usize,
    /// How many particles' lists are interleaved.
    pub list_tile: usize,
    /// Whether the kernels may use NVIDIA's assembly language. It changes no result.
    pub ptx: bool,
}

impl Tuning {
    pub fn of(device: &Device) -> Self {
        let portable = Self { lanes: 4, group: 128, list_length: 40, list_tile: 32, ptx: false };
        match device.kind() {
            DeviceKind::Cpu => Self { lanes: 8, list_tile: 1, ..portable },
            _ => Self { ptx: device.has_extension("cl_nv_compiler_options"), ..portable },
        }
    }

    pub fn defines(self) -> String {
        defines([
            ("LANES", self.lanes),
            ("LIST_LENGTH", self.list_length),
            ("LIST_TILE", self.list_tile),
            ("PTX", self.ptx.into()),
        ])
    }
}

/// What is compiled in. Values are arguments, so only turning one of these on or off needs a build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features {
    pub method: Method,
    pub solids: bool,
    pub bodies: bool,
    pub mixture: bool,
    pub dye: bool,
    pub user_force: bool,
}

impl Features {
    pub fn of(scene: &Scene, materials_in_use: &BTreeSet<usize>, code: &Code) -> Self {
        Self {
            method: scene.solver.method,
            solids: !scene.solids.is_empty() || !scene.drains.is_empty() || scene.waves.is_some(),
            dye: scene.has_dye(),
            bodies: scene.solids.iter().any(Solid::is_body),
            mixture: materials_in_use.len() > 1,
            user_force: code.force.is_some(),
        }
    }

    pub fn defines(self) -> String {
        let easing = if self.method.is_sph() { 0.06 } else { 0.25 };
        format!("#define EASING {easing}f\n")
            + &defines([
                ("HAS_GRID", (self.method == Method::Flip).into()),
                ("WCSPH", (self.method == Method::Wcsph).into()),
                ("SOLIDS", self.solids.into()),
                ("BODIES", self.bodies.into()),
                ("MIXTURE", self.mixture.into()),
                ("USER_FORCE", self.user_force.into()),
            ])
    }
}

fn defines<const N: usize>(values: [(&str, usize); N]) -> String {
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
    /// The length of a buffer of particles: whole tiles of SPH's lists, and enough for its search to
    /// read past the last particle.
    pub fn slots(self) -> usize {
        (self.particles + SEARCH_OVERRUN).next_multiple_of(self.tuning.list_tile)
    }
}

/// The cells along each axis of the tank, each two spacings wide, however many that is.
pub fn cell_counts(scene: &Scene, spacing: f64) -> Vec3 {
    scene.tank.size.map(|side| (side / (2.0 * spacing)).ceil().max(1.0))
}
