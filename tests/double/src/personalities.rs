//! Whole drivers that have never run Millrace, each with one typical GPU. They follow the drivers'
//! sources and users' reports, and list only the extensions that bear on sharing or on the GPU's size.
//!
//! The compiler is still PoCL's, and the context is still Mesa's, through GLX or EGL.

use std::ffi::CStr;

use crate::quirks::Quirk;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

pub struct Personality {
    /// Its name in `OPENCL_DOUBLE`.
    pub word: &'static str,
    pub quirks: &'static [Quirk],
    pub platform: &'static str,
    pub platform_vendor: &'static str,
    pub device: &'static str,
    pub vendor: &'static str,
    pub version: &'static str,
    pub driver_version: &'static str,
    pub extensions: &'static str,
    pub gl_vendor: &'static CStr,
    pub gl_renderer: &'static CStr,
    pub compute_units: u32,
    pub megahertz: u32,
    pub has_unified_memory: bool,
    pub memory: u64,
    pub largest_allocation: u64,
    pub local_memory: u64,
    pub largest_work_group: usize,
    /// Of a sub-buffer's offset, in bytes.
    pub alignment: usize,
    /// The answer to `CL_DEVICE_GFXIP_MAJOR_AMD`.
    pub amd_generation: Option<u32>,
    /// The answer to `CL_DEVICE_SUB_GROUP_SIZES_INTEL`.
    pub intel_sub_groups: Option<&'static [usize]>,
}

/// An M1 with 16 GB.
const APPLE: Personality = Personality {
    word: "apple",
    quirks: &[Quirk::Events, Quirk::FillNeedsEvent, Quirk::MachTicks],
    platform: "Apple",
    platform_vendor: "Apple",
    device: "Apple M1",
    vendor: "Apple",
    version: "OpenCL 1.2 ",
    driver_version: "1.2 1.0",
    extensions: "cl_APPLE_gl_sharing cl_khr_gl_event cl_khr_depth_images",
    gl_vendor: c"Apple",
    gl_renderer: c"Apple M1",
    compute_units: 8,
    megahertz: 1000,
    has_unified_memory: true,
    memory: 10922 * MIB,
    largest_allocation: 1024 * MIB,
    local_memory: 32 * KIB,
    largest_work_group: 256,
    alignment: 4096,
    amd_generation: None,
    intel_sub_groups: None,
};

/// A laptop's Radeon 680M, with 12 CUs.
const AMD_WINDOWS: Personality = Personality {
    word: "amd-windows",
    quirks: &[Quirk::Events, Quirk::NoRobust, Quirk::Depth],
    platform: "AMD Accelerated Parallel Processing",
    platform_vendor: "Advanced Micro Devices, Inc.",
    device: "gfx1035",
    vendor: "Advanced Micro Devices, Inc.",
    version: "OpenCL 2.0 AMD-APP (3592.0)",
    driver_version: "3592.0 (PAL,LC)",
    extensions: "cl_khr_gl_sharing cl_khr_gl_event cl_khr_gl_depth_images \
                 cl_amd_device_attribute_query",
    gl_vendor: c"ATI Technologies Inc.",
    gl_renderer: c"AMD Radeon(TM) Graphics",
    compute_units: 6,
    megahertz: 2200,
    has_unified_memory: true,
    memory: 6144 * MIB,
    largest_allocation: 4096 * MIB,
    local_memory: 64 * KIB,
    largest_work_group: 256,
    alignment: 256,
    amd_generation: Some(10),
    intel_sub_groups: None,
};

/// ROCm on a Radeon RX 6700 XT, with 40 CUs.
const AMD_LINUX: Personality = Personality {
    word: "amd-linux",
    quirks: &[Quirk::Rocm],
    device: "gfx1031",
    version: "OpenCL 2.0 ",
    driver_version: "3581.0 (HSA1.1,LC)",
    extensions: "cl_khr_gl_sharing cl_khr_depth_images cl_amd_device_attribute_query",
    gl_vendor: c"AMD",
    gl_renderer: c"AMD Radeon RX 6700 XT (radeonsi, navi22)",
    compute_units: 20,
    megahertz: 2855,
    has_unified_memory: false,
    memory: 12272 * MIB,
    largest_allocation: 10431 * MIB,
    alignment: 128,
    ..AMD_WINDOWS
};

/// Lunar Lake's Arc 140V, with 8 Xe2 cores, on Linux.
const INTEL_XE2: Personality = Personality {
    word: "intel-xe2",
    quirks: &[Quirk::Intel],
    platform: "Intel(R) OpenCL Graphics",
    platform_vendor: "Intel(R) Corporation",
    device: "Intel(R) Arc(TM) Graphics",
    vendor: "Intel(R) Corporation",
    version: "OpenCL 3.0 NEO ",
    driver_version: "25.18.33578.6",
    extensions: "cl_khr_gl_sharing cl_khr_gl_event cl_khr_external_memory \
                 cl_intel_required_subgroup_size",
    gl_vendor: c"Intel",
    gl_renderer: c"Mesa Intel(R) Graphics (LNL)",
    compute_units: 64,
    megahertz: 1950,
    has_unified_memory: true,
    memory: 14336 * MIB,
    largest_allocation: 4095 * MIB,
    local_memory: 128 * KIB,
    largest_work_group: 1024,
    alignment: 128,
    amd_generation: None,
    intel_sub_groups: Some(&[16, 32]),
};

/// Tiger Lake's Iris Xe, with 6 cores, whose execution units are half as wide.
const INTEL_XE: Personality = Personality {
    word: "intel-xe",
    device: "Intel(R) Iris(R) Xe Graphics",
    gl_renderer: c"Mesa Intel(R) Xe Graphics (TGL GT2)",
    compute_units: 96,
    megahertz: 1300,
    local_memory: 64 * KIB,
    largest_work_group: 512,
    intel_sub_groups: Some(&[8, 16, 32]),
    ..INTEL_XE2
};

/// Rusticl on the same Iris Xe. It counts whole cores, and does not know the clock or the memory.
const RUSTICL: Personality = Personality {
    word: "rusticl-iris",
    quirks: &[Quirk::Rusticl, Quirk::OffByDefault],
    platform: "rusticl",
    platform_vendor: "Mesa/X.org",
    device: "Mesa Intel(R) Xe Graphics (TGL GT2)",
    vendor: "Intel",
    version: "OpenCL 3.0 ",
    driver_version: "25.0.7",
    extensions: "cl_khr_gl_sharing",
    compute_units: 6,
    megahertz: 400,
    memory: 1024 * MIB,
    largest_allocation: 1024 * MIB,
    largest_work_group: 1024,
    alignment: 512,
    intel_sub_groups: None,
    ..INTEL_XE
};

pub static PERSONALITIES: [Personality; 6] =
    [APPLE, AMD_WINDOWS, AMD_LINUX, INTEL_XE2, INTEL_XE, RUSTICL];
