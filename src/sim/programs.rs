//! The kernels' sources, and which of their features a scene needs.

use std::path::PathBuf;

use anyhow::Result;

use super::layout;
use crate::compute::{Context, Device, DeviceKind, Kernel, Program, Source};
use crate::embedded;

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
        let group = 1 << device.largest_work_group.clamp(4, 128).ilog2();
        let portable = Self { lanes: 4, group, list_length: 40, list_tile: 32, ptx: false };
        match device.kind() {
            DeviceKind::Cpu => Self { lanes: 8, list_tile: 1, ..portable },
            _ => Self { ptx: device.lists("cl_nv_compiler_options"), ..portable },
        }
    }
}

/// What is compiled in. Values are arguments, so only turning one of these on or off needs a build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features {
    pub solids: bool,
    pub bodies: bool,
    pub mixture: bool,
    pub wcsph: bool,
}

/// Everything that decides what is built.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    search: Vec<Source>,
    step: Vec<Source>,
}

macro_rules! files {
    ($($name:literal),*) => {
        &[$((concat!("sim/", $name, ".cl"), include_str!(concat!("../../kernels/sim/", $name, ".cl")))),*]
    };
}

type Files = &'static [(&'static str, &'static str)];

const COMMON: Files =
    files!("lanes", "smoothing_kernel", "sums", "cells", "neighbours", "materials");
/// These depend on no feature, so a driver's cache serves them to every scene.
const SEARCH: Files = files!("grid", "search_gpu", "search_cpu", "snapshot", "vorticity");
const STEP: Files = files!(
    "shapes",
    "walls",
    "bodies",
    "external",
    "pressure",
    "dfsph",
    "wcsph",
    "density",
    "viscosity",
    "tension",
    "crush",
    "advect",
    "emit",
    "probes"
);

/// Faster, and still the same on every run. Unlike `-cl-fast-relaxed-math`, NaN stays visible.
const OPTIONS: &str = "-cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero";

impl Recipe {
    pub fn new(tuning: Tuning, features: Features, code: &Code) -> Result<Self> {
        let program = |defines: &[(&str, usize)], files: Files| {
            let defines = defines.iter().map(|(name, value)| format!("#define {name} {value}\n"));
            let mut sources = vec![Source::new(
                "layout.rs",
                layout::declarations() + &String::from_iter(defines),
            )];
            for (name, text) in COMMON.iter().chain(files) {
                let (name, text) = embedded::source(code.kernel_folder.as_deref(), name, text)?;
                sources.push(Source::new(name, text));
            }
            anyhow::Ok(sources)
        };
        let mut defines = vec![
            ("LANES", tuning.lanes),
            ("GROUP", tuning.group),
            ("LIST_LENGTH", tuning.list_length),
            ("LIST_TILE", tuning.list_tile),
            ("PTX", tuning.ptx.into()),
        ];
        let search = program(&defines, SEARCH)?;
        defines.extend([
            ("SOLIDS", features.solids.into()),
            ("BODIES", features.bodies.into()),
            ("MIXTURE", features.mixture.into()),
            ("WCSPH", features.wcsph.into()),
            ("USER_FORCE", code.force.is_some().into()),
        ]);
        let mut step = program(&defines, STEP)?;
        step.extend(code.force.clone());
        Ok(Self { search, step })
    }
}

macro_rules! kernels {
    ($($program:ident: $($kernel:ident),*;)*) => {
        pub struct Kernels {
            pub recipe: Recipe,
            $($(pub $kernel: Kernel,)*)*
        }

        impl Kernels {
            pub fn build(context: &Context, recipe: Recipe) -> Result<Self> {
                $(let $program = Program::build(context, &recipe.$program, OPTIONS)?;)*
                Ok(Self { recipe, $($($kernel: $program.kernel(stringify!($kernel))?,)*)* })
            }
        }
    };
}

kernels! {
    search: count_cells, sum_tiles, find_cell_starts, list_members, reorder, find_neighbours,
        take_snapshot, measure_curl, confine_vorticity;
    step: measure_density, apply_first_pressure, begin_iterations, correct_pressure, correct_and_measure, apply_pressure, relax_viscosity,
        find_surface, apply_tension, measure_pace, advect, steer_in_pipe, emit_layer, sum_energy,
        sum_column, sum_pressure, sum_force, bin_along, find_front;
}
