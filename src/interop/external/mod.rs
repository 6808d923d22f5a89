//! Sharing without `cl_khr_gl_sharing`: Vulkan creates memory and semaphores and exports them, and GL
//! and OpenCL each import them. GL cannot export either, and OpenCL cannot export memory.

mod allocation;
mod exporter;
mod opencl;
mod opencl_semaphore;
mod semaphores;
mod vulkan;

pub(super) use exporter::{Exported, Exporter};
pub(super) use semaphores::Semaphores;
