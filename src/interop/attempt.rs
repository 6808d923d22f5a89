//! Trying to share on one device, stage by stage.

use std::fmt::Display;

use super::native::{self, WindowSystem};
use super::negotiation::Negotiation;
use super::session::Mode;
use super::{Interop, Result, Sharing, SyncMode, proof};
use crate::compute::{Context, Device, Maker};

/// A step in opening a device. Drivers have failed, and crashed, at each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "app", serde(rename_all = "snake_case"))]
pub(crate) enum Stage {
    /// Asking the platform which of its devices GL runs on.
    Query,
    /// Creating a context with GL's handles.
    SharedContext,
    /// Wrapping a GL buffer and passing a pattern through it.
    SelfTest,
    /// Creating a context for copying.
    PlainContext,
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
        proof::of_buffer(&interop).map_err(|why| refuse(Stage::SelfTest, &why))?;
        Ok(interop)
    }

    /// A context on `device` whose objects are copied.
    pub(crate) fn copy_on(&self, device: &Device, reason: String) -> Result<Interop> {
        (self.on_stage)(device, Stage::PlainContext);
        Interop::new(&self.gl, &Context::new(device)?, Mode::Copy { reason }, false)
    }

    /// Succeeds if the device's platform says that GL runs on that device.
    fn query(&self, device: &Device) -> std::result::Result<(), String> {
        let gl_maker = Maker::named_in(&self.gl.vendor);
        let same_maker = gl_maker.is_some() && gl_maker == Maker::named_in(&device.platform.vendor);
        // The query itself has crashed drivers that cannot share.
        if !(advertises_sharing(device) || same_maker || self.ask_every_platform) {
            return Err("it neither lists cl_khr_gl_sharing nor comes from OpenGL's vendor".into());
        }
        let elsewhere = || format!("OpenGL runs on another device, {}", self.gl.renderer);
        match native::device_behind(&self.gl.native, &device.platform) {
            Ok(Some(found)) if found == device.handle.id() => Ok(()),
            Ok(Some(_)) => Err(elsewhere()),
            Ok(None) if advertises_sharing(device) => Err(elsewhere()),
            Ok(None) => Err("its driver does not share with OpenGL".into()),
            Err(error @ crate::compute::Error::Call { code: WRONG_GPU, .. }) => {
                Err(format!("{}: {error}", elsewhere()))
            }
            Err(error) if self.gl.system() == WindowSystem::Egl => {
                Err(format!("{error}. {ONLY_GLX}"))
            }
            Err(error) => Err(error.to_string()),
        }
    }
}

const WRONG_GPU: i32 = opencl3::error_codes::CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;

/// NVIDIA's driver refuses the query for every EGL context.
pub(crate) const ONLY_GLX: &str =
    "This driver may share through GLX only, and the context is EGL's";

pub(crate) fn advertises_sharing(device: &Device) -> bool {
    device.lists("cl_khr_gl_sharing") || device.lists("cl_APPLE_gl_sharing")
}

fn trusted_sync(device: &Device) -> SyncMode {
    // Intel's Linux driver lists the extension, but its import of GL's fences is a stub.
    let stub =
        cfg!(target_os = "linux") && Maker::named_in(&device.platform.vendor) == Some(Maker::Intel);
    if device.lists("cl_khr_gl_event") && !stub { SyncMode::Implicit } else { SyncMode::Finish }
}
