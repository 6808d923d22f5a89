//! Trying to share on one device, stage by stage.

use std::fmt::Display;

use opencl3::error_codes::CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;

use super::context::Mode;
use super::native::{self, WindowSystem};
use super::negotiation::{MOVE_GL, Negotiation};
use super::{Interop, Result, Sharing, SyncMode, self_test};
use crate::compute::Error::{Call, NoDevice};
use crate::compute::{Context, Device, DeviceKind, Maker};

/// A step in opening a device. Drivers have failed, and crashed, at each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "app", serde(rename_all = "snake_case"))]
pub(crate) enum Stage {
    Query,
    SharedContext,
    SelfTest,
    PlainContext,
}

impl Stage {
    pub(crate) fn doing(self) -> &'static str {
        match self {
            Self::Query => "asking which device OpenGL runs on",
            Self::SharedContext => "creating a context with OpenGL's handles",
            Self::SelfTest => "passing a pattern through a shared object",
            Self::PlainContext => "opening the device for copying",
        }
    }
}

/// Why a device does not share.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "app", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Refusal {
    pub(crate) device: usize,
    pub(crate) stage: Stage,
    pub(crate) reason: String,
}

impl Negotiation<'_> {
    /// A context on `device` that has been proved to share.
    pub(crate) fn share_on(&self, device: &Device) -> std::result::Result<Interop, Refusal> {
        let refuse = |stage, why: &dyn Display| Refusal {
            device: device.index,
            stage,
            reason: why.to_string(),
        };
        if let Some(crash) = self.crashes.iter().find(|crash| crash.device == device.index) {
            return Err(crash.clone());
        }

        (self.on_stage)(device, Stage::Query);
        // Neither the extension string nor a context that was created can be the gate. NVIDIA
        // shares without listing the extension, and PoCL creates the context and then ends the
        // process at the first wrap.
        self.query(device).map_err(|why| refuse(Stage::Query, &why))?;

        (self.on_stage)(device, Stage::SharedContext);
        let sync = self.options.sync.unwrap_or_else(|| trusted_sync(device));
        let must_share = self.options.sharing == Sharing::Shared;
        let open = || {
            let context = native::shared_context(&self.gl.native, device)?;
            Interop::new(&self.gl, &context, Mode::Shared(sync), must_share)
        };
        let interop = open().map_err(|why| refuse(Stage::SharedContext, &why))?;

        (self.on_stage)(device, Stage::SelfTest);
        self_test::of_buffer(&interop).map_err(|why| refuse(Stage::SelfTest, &why))?;
        Ok(interop)
    }

    /// A context on `device` whose objects are copied.
    pub(crate) fn copy_on(&self, device: &Device, reason: &str) -> Result<Interop> {
        let here =
            |crash: &&Refusal| (crash.device, crash.stage) == (device.index, Stage::PlainContext);
        if let Some(crash) = self.crashes.iter().find(here) {
            return Err(
                NoDevice(format!("{} cannot be used: {}", device.name, crash.reason)).into()
            );
        }
        (self.on_stage)(device, Stage::PlainContext);
        Interop::new(&self.gl, &Context::new(device)?, Mode::Copy { reason: reason.into() }, false)
    }

    /// Succeeds if the device's platform says that GL runs on that device.
    fn query(&self, device: &Device) -> std::result::Result<(), String> {
        const NEVER: &str = "its driver does not share with OpenGL";
        let advertised = device.lists("cl_khr_gl_sharing") || device.lists("cl_APPLE_gl_sharing");
        let elsewhere = |detail: &dyn Display| {
            let renderer = &self.gl.renderer;
            format!("OpenGL runs on another device, {renderer}{detail}. To move it, {MOVE_GL}")
        };

        // The query itself has crashed drivers that cannot share.
        if !advertised && !self.ask_every_platform {
            match [&self.gl.vendor, &device.platform.vendor].map(|name| Maker::named_in(name)) {
                [Some(gl), Some(opencl)] if gl == opencl => {}
                [Some(_), Some(_)] if device.kind == DeviceKind::Gpu => return Err(elsewhere(&"")),
                _ => return Err(format!("{NEVER} (it does not list cl_khr_gl_sharing)")),
            }
        }
        match native::device_behind(&self.gl.native, &device.platform) {
            Ok(Some(found)) if found == device.handle.id() => Ok(()),
            Ok(None) if !advertised || device.kind == DeviceKind::Cpu => {
                Err(format!("{NEVER} (it names no device for this context)"))
            }
            Ok(_) => Err(elsewhere(&"")),
            Err(error @ Call { code: CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, .. }) => {
                Err(elsewhere(&format_args!(" ({error})")))
            }
            // NVIDIA refuses the query for every EGL context.
            Err(error) if self.gl.system() == WindowSystem::Egl => Err(format!(
                "{error}. Its driver may share through GLX and not EGL: {}",
                self.how_to_use_glx
            )),
            Err(error) => Err(error.to_string()),
        }
    }
}

fn trusted_sync(device: &Device) -> SyncMode {
    // Intel's Linux driver lists the extension, but its import of GL's fences is a stub.
    let stub =
        cfg!(target_os = "linux") && Maker::named_in(&device.platform.vendor) == Some(Maker::Intel);
    if device.lists("cl_khr_gl_event") && !stub { SyncMode::Implicit } else { SyncMode::Finish }
}
