//! Building OpenCL C from named source files.

use std::ffi::{CString, c_void};

use opencl3::error_codes::CL_BUILD_PROGRAM_FAILURE;
use opencl3::program::CL_PROGRAM_BUILD_LOG;
use opencl3::types::cl_program;

use super::error::log_failed_release;
use super::{Context, Doing, Error, Kernel, Result, Source, source};

const BUILDING: &str = "building the kernels";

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
        let text = source::join(sources);
        let handle = cl3::program::create_program_with_source(context.as_raw(), &[&text])
            .doing("clCreateProgramWithSource", BUILDING)?;
        Self { handle, context: context.clone() }.finish_building(sources, options)
    }

    /// Loads what [`binary`](Self::binary) gave for the same device and driver.
    #[cfg(feature = "sim")]
    pub(crate) fn from_binary(context: &Context, binary: &[u8], options: &str) -> Result<Self> {
        let devices = [context.device().as_raw()];
        // SAFETY: the device is the context's own.
        let handle = unsafe {
            cl3::program::create_program_with_binary(context.as_raw(), &devices, &[binary])
        }
        .doing("clCreateProgramWithBinary", BUILDING)?;
        Self { handle, context: context.clone() }.finish_building(&[], options)
    }

    /// The compiled program, in the driver's own format.
    #[cfg(feature = "sim")]
    pub(crate) fn binary(&self) -> Result<Vec<u8>> {
        let binaries =
            cl3::program::get_program_info(self.handle, cl3::program::CL_PROGRAM_BINARIES)
                .doing("clGetProgramInfo", "reading a program's binary")?;
        // Apple's shared context has every device, and only the one that was built for has a binary.
        let binary = binaries.to_vec_vec_uchar().into_iter().find(|binary| !binary.is_empty());
        binary.ok_or_else(|| Error::Refused("the driver gives no binaries".into()))
    }

    fn finish_building(self, sources: &[Source], options: &str) -> Result<Self> {
        let (handle, device) = (self.handle, self.context.device());
        // With OpenCL C 1.2, PoCL 7 declares the image functions only if this macro is defined.
        let needs_images_macro = device.platform.is_pocl() && device.has_images;
        let images = if needs_images_macro { "-D__opencl_c_images=1" } else { "" };
        // `-cl-kernel-arg-info` keeps the parameters' types, which each launch checks.
        let options = c_string(&format!("-cl-std=CL1.2 -cl-kernel-arg-info {images} {options}"))?;
        let device = device.handle.id();
        match cl3::program::build_program(handle, &[device], &options, None, std::ptr::null_mut()) {
            Err(CL_BUILD_PROGRAM_FAILURE) => {
                let log =
                    cl3::program::get_program_build_info(handle, device, CL_PROGRAM_BUILD_LOG)
                        .doing("clGetProgramBuildInfo", "reading the compiler's log")?;
                Err(Error::Build { log: source::relocate(&String::from(log), sources) })
            }
            built => built.doing("clBuildProgram", BUILDING).map(|()| self),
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
