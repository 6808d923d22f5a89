//! Building OpenCL C from named source files.

use std::borrow::Cow;
use std::ffi::CString;

use opencl3::error_codes::CL_BUILD_PROGRAM_FAILURE;
use opencl3::program::CL_PROGRAM_BUILD_LOG;
use opencl3::types::cl_program;

use super::error::log_failed_release;
use super::{Context, Doing, Error, Kernel, Result};

/// A file of OpenCL C, with the name that the compiler's messages call it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: Cow<'static, str>,
    pub(crate) text: Cow<'static, str>,
}

impl Source {
    /// Names a text.
    pub fn new(name: impl Into<Cow<'static, str>>, text: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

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
        let text: String = sources
            .iter()
            .map(|Source { name, text }| {
                // A byte-order mark is welcome only at the very start of a compiler's input.
                let text = text.trim_start_matches('\u{feff}');
                format!("#line 1 \"{}\"\n{text}\n", name.replace('\\', "/").replace('"', "'"))
            })
            .collect();
        let options = c_string(&format!("-cl-std=CL1.2 {options}"))?;
        let handle = cl3::program::create_program_with_source(context.handle(), &[&text])
            .doing("clCreateProgramWithSource", DOING)?;
        let program = Self { handle, context: context.clone() };

        let device = context.device().handle.id();
        match cl3::program::build_program(handle, &[device], &options, None, std::ptr::null_mut()) {
            Err(CL_BUILD_PROGRAM_FAILURE) => {
                let log =
                    cl3::program::get_program_build_info(handle, device, CL_PROGRAM_BUILD_LOG)
                        .doing("clGetProgramBuildInfo", "reading the compiler's log")?;
                Err(Error::Build { log: String::from(log).trim().to_owned() })
            }
            built => built.doing("clBuildProgram", DOING).map(|()| program),
        }
    }

    /// The kernel of this name.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        Kernel::new(self, name)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing a program", clReleaseProgram(self.handle)));
    }
}

pub(super) fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::Refused(format!("{text:?} holds a NUL character")))
}
