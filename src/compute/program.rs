//! Building OpenCL C from named source files.

use std::ffi::{CString, c_void};

use opencl3::error_codes::CL_BUILD_PROGRAM_FAILURE;
use opencl3::program::CL_PROGRAM_BUILD_LOG;
use opencl3::types::cl_program;

use super::error::log_failed_release;
use super::{Context, Doing, Error, Kernel, Result, Source, source};

/// A built program.
#[derive(Debug)]
pub struct Program {
    pub(crate) handle: cl_program,
    pub(crate) context: Context,
}

// SAFETY: every OpenCL call on a program is thread-safe.
unsafe impl Send for Program {}
// SAFETY: as above.
unsafe impl Sync for Program {}

impl Program {
    /// Compiles the sources, in order, as one unit of OpenCL C 1.2. `options` go to the compiler.
    pub fn build(context: &Context, sources: &[Source], options: &str) -> Result<Self> {
        const DOING: &str = "building the kernels";
        let text = source::join(sources);
        // With OpenCL C 1.2, PoCL 7 declares the image functions only if this macro is defined.
        let needs_images_macro = context.device().platform.is_pocl() && context.device().has_images;
        let images = if needs_images_macro { "-D__opencl_c_images=1" } else { "" };
        // `-cl-kernel-arg-info` keeps the parameters' types, which each launch checks.
        let options = c_string(&format!("-cl-std=CL1.2 -cl-kernel-arg-info {images} {options}"))?;
        let handle = cl3::program::create_program_with_source(context.as_raw(), &[&text])
            .doing("clCreateProgramWithSource", DOING)?;
        let program = Self { handle, context: context.clone() };

        let device = context.device().handle.id();
        match cl3::program::build_program(handle, &[device], &options, None, std::ptr::null_mut()) {
            Err(CL_BUILD_PROGRAM_FAILURE) => {
                let log =
                    cl3::program::get_program_build_info(handle, device, CL_PROGRAM_BUILD_LOG)
                        .doing("clGetProgramBuildInfo", "reading the compiler's log")?;
                Err(Error::Build { log: source::relocate(&String::from(log), sources) })
            }
            built => built.doing("clBuildProgram", DOING).map(|()| program),
        }
    }

    /// The kernel of this name.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let handle = cl3::kernel::create_kernel(self.handle, &c_string(name)?)
            .doing("clCreateKernel", format_args!("looking for the kernel `{name}`"))?;
        Kernel::adopt(&self.context, handle)
    }

    /// Its `cl_program`.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing a program", clReleaseProgram(self.handle)));
    }
}

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::Refused(format!("{text:?} holds a NUL character")))
}
