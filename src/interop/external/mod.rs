//! Sharing without `cl_khr_gl_sharing`: Vulkan allocates memory and exports two file descriptors
//! for it, and GL and OpenCL each import one. Neither GL nor OpenCL can export.

mod exporter;
mod opencl;
mod vulkan;

pub(super) use exporter::{Exported, Exporter};
