//! Choosing the device, and between sharing and copying.

use std::rc::Rc;

use super::attempt::{Refusal, Stage};
use super::gl::Gl;
use super::{Error, Interop, Options, Result, Sharing};
use crate::compute::{Device, DeviceKind};

/// A device must be this many times as fast as the one that shares, for copying to pay.
const WORTH_COPYING: u64 = 4;

/// The search for the best way to pair OpenCL with the current GL context.
pub(crate) struct Negotiation<'a> {
    pub(crate) gl: Rc<Gl>,
    pub(super) options: &'a Options,
    /// Whether to query platforms that show no sign of sharing, at the risk of a crash.
    pub(crate) ask_every_platform: bool,
    /// Where drivers are known to crash, from a trial in another process.
    pub(super) crashes: &'a [Refusal],
    /// Ends the advice for a driver that refuses EGL.
    pub(crate) how_to_use_glx: &'static str,
    /// Called before each stage, so that a crash can be laid at the right door.
    pub(crate) on_stage: &'a dyn Fn(&Device, Stage),
}

impl<'a> Negotiation<'a> {
    pub(crate) fn new(options: &'a Options) -> Result<Self> {
        Ok(Self {
            // Before any OpenCL driver loads, as it puts the GL library where drivers look for it.
            gl: Rc::new(Gl::find()?),
            options,
            ask_every_platform: options.device.is_some(),
            crashes: &[],
            how_to_use_glx: "make a GLX context, through XWayland on a Wayland desktop",
            on_stage: &|_, _| {},
        })
    }

    pub(crate) fn avoiding(self, crashes: &'a [Refusal]) -> Self {
        Self { crashes, ..self }
    }

    pub(crate) fn run(&self) -> Result<Interop> {
        let devices = Device::candidates(self.options.device.as_deref())?;
        if self.options.sharing == Sharing::Copy {
            return self.copy_on_first(&devices, "copying was asked for");
        }

        let mut refusals = Vec::new();
        for device in &devices {
            match self.share_on(device) {
                Ok(shared) => return Ok(self.unless_far_slower(shared, &devices[0])),
                // Beside a GPU's reason, that of a CPU is noise.
                Err(_) if device.kind == DeviceKind::Cpu && devices[0].kind == DeviceKind::Gpu => {}
                Err(refusal) => refusals.push(format!("{}: {}", device.name, refusal.reason)),
            }
        }
        let reason = refusals.join("; ");
        match self.options.sharing {
            Sharing::Shared => Err(Error::CannotShare(reason)),
            _ => self.copy_on_first(&devices, &reason),
        }
    }

    /// On a hybrid laptop GL starts on the small GPU, and the big one is worth a copy.
    fn unless_far_slower(&self, shared: Interop, fastest: &Device) -> Interop {
        let sharer = shared.context().device();
        if self.options.sharing == Sharing::Shared
            || fastest.kind == DeviceKind::Cpu
            || fastest.speed() < WORTH_COPYING * sharer.speed()
        {
            return shared;
        }
        let reason = format!(
            "OpenGL runs on {}, which shares with {}, but {} is much faster. To share with it, {}",
            self.gl.renderer, sharer.name, fastest.name, MOVE_GL
        );
        self.copy_on(fastest, &reason).unwrap_or(shared)
    }

    /// Copies on the first device that opens.
    fn copy_on_first(&self, devices: &[Device], reason: &str) -> Result<Interop> {
        let (last, preferred) = devices.split_last().expect("there is a candidate");
        for device in preferred {
            match self.copy_on(device, reason) {
                Err(error) => tracing::warn!("{error}"),
                opened => return opened,
            }
        }
        self.copy_on(last, reason)
    }
}

/// How to put GL on a hybrid machine's other GPU.
pub(super) const MOVE_GL: &str = if cfg!(windows) {
    "choose \"High performance\" for this program in Settings > System > Display > Graphics"
} else if cfg!(target_os = "macos") {
    "turn off automatic graphics switching in System Settings > Battery"
} else {
    "start the program with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia for \
     NVIDIA, or with DRI_PRIME=1 for others"
};
