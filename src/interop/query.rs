//! Asking a driver whether it can share with GL, and how far to trust it.

use std::fmt::Display;

use opencl3::error_codes::{CL_INVALID_CONTEXT, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR};

use super::gl::Gl;
use super::native::{self, WindowSystem};
use crate::compute::Error::Call;
use crate::compute::{Device, DeviceKind, Vendor};

/// How to put GL on a hybrid machine's other GPU.
pub(super) const MOVE_GL: &str = if cfg!(windows) {
    "choose \"High performance\" for this program in Settings > System > Display > Graphics"
} else if cfg!(target_os = "macos") {
    "turn off automatic graphics switching in System Settings > Battery"
} else {
    "start the program with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia for \
     NVIDIA, or with DRI_PRIME=1 for others"
};

/// Succeeds if the device's platform says that GL runs on that device. Unless `ask_anyway`, a
/// platform that shows no sign of sharing is not asked.
pub(super) fn runs_gl(
    gl: &Gl,
    device: &Device,
    ask_anyway: bool,
    how_to_use_glx: &str,
) -> Result<(), String> {
    let advertised =
        ["cl_khr_gl_sharing", "cl_APPLE_gl_sharing"].map(|it| device.has_extension(it));
    let advertised = advertised.contains(&true);
    let elsewhere = |detail: &dyn Display| {
        format!("OpenGL runs on another device, {}{detail}. To move it, {MOVE_GL}", gl.renderer)
    };
    let never = |sign: &str| match device.platform.is_rusticl() {
        true => "Rusticl shares only from Mesa 24.0, and only on a GPU".into(),
        false => format!("its driver does not share with OpenGL ({sign})"),
    };

    // The query itself has crashed drivers that cannot share.
    if !advertised && !ask_anyway {
        match [&gl.vendor, &device.platform.vendor].map(|name| Vendor::named_in(name)) {
            [Some(gl), Some(opencl)] if gl == opencl => {}
            [Some(_), Some(vendor)] if device.kind == DeviceKind::Gpu && vendor != Vendor::Mesa => {
                return Err(elsewhere(&""));
            }
            _ => return Err(never("it does not list cl_khr_gl_sharing")),
        }
    }
    let cannot = !advertised || device.kind == DeviceKind::Cpu;
    match native::device_behind(&gl.native, &device.platform) {
        Ok(Some(found)) if found == device.as_raw() => Ok(()),
        Ok(None) if cannot => Err(never("it names no device for this context")),
        Ok(_) => Err(elsewhere(&"")),
        Err(error) if !advertised && device.platform.is_rusticl() => Err(never(&error.to_string())),
        // The second is Intel's answer to another maker's GL.
        Err(
            error @ Call {
                code: CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR | CL_INVALID_CONTEXT, ..
            },
        ) => Err(elsewhere(&format_args!(" ({error})"))),
        // NVIDIA refuses the query for every EGL context.
        Err(error) if gl.system() == WindowSystem::Egl => {
            Err(format!("{error}. Its driver may share through GLX and not EGL: {how_to_use_glx}"))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// Whether the driver is expected to order GL and OpenCL by itself.
pub(super) fn has_gl_events(device: &Device) -> bool {
    // Intel's Linux driver lists the extension, but its import of GL's fences is a stub.
    let stub = cfg!(target_os = "linux")
        && Vendor::named_in(&device.platform.vendor) == Some(Vendor::Intel);
    device.has_extension("cl_khr_gl_event") && !stub
}
