//! Choosing an OpenCL device, without hiding any from the processes that the script starts later.

use std::env;

use millrace::compute::Device;

/// Khronos's loader cuts this variable short in the process's environment as it parses it. A sweep's workers would
/// then see only the first driver, which may be the CPU's.
const DRIVER_FILES: &str = "OCL_ICD_FILENAMES";

pub fn choose(name: Option<&str>) -> anyhow::Result<Device> {
    let (before, device) = (env::var_os(DRIVER_FILES), Device::choose(name));
    if let Some(files) = before.filter(|it| env::var_os(DRIVER_FILES).as_ref() != Some(it)) {
        // SAFETY: the variable is set already, so the C library swaps one pointer, and frees nothing that another
        // thread may be reading.
        unsafe { env::set_var(DRIVER_FILES, files) };
    }
    Ok(device?)
}
