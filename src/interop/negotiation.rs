//! Choosing the device, and between sharing and copying.

use std::fmt::Display;
use std::rc::Rc;

use super::context::COPY_REQUESTED;
use super::external::Exporter;
use super::gl::Gl;
use super::pair::{Mode, Pair};
use super::query::{self, MOVE_GL};
use super::stage::{NegotiationStage, Refusal};
use super::{Error, Interop, Mechanism, Options, Result, Sharing, SyncMode, native, self_test};
use crate::compute::Error::NoDevice;
use crate::compute::{Context, Device, DeviceKind, Queue};

/// A device that copies is preferred only if it is this many times as fast as the one that shares.
const MIN_SPEEDUP_TO_COPY: u64 = 4;

impl Interop {
    /// Pairs OpenCL with the GL context that is current on this thread.
    ///
    /// Every platform is tried, the fastest device first, and sharing counts only once GL has read
    /// back a pattern that a kernel wrote. Failing that, objects are copied, and
    /// [`copy_reason`](Self::copy_reason) says why.
    pub fn negotiate(options: &Options) -> Result<Self> {
        Negotiation::new(options)?.run()
    }

    /// [`negotiate`](Self::negotiate) for a program that has its OpenCL context already. It shares
    /// if that was created with the current GL context's handles, and passes the same tests.
    /// [`queue`](Self::queue) is then this queue. External memory is not tried.
    pub fn join(queue: &Queue, options: &Options) -> Result<Self> {
        Negotiation::new(options)?.join(queue)
    }
}

/// The search for the best way to pair OpenCL with the current GL context.
pub(crate) struct Negotiation<'a> {
    pub(crate) gl: Rc<Gl>,
    pub(crate) options: &'a Options,
    /// Whether to query platforms that show no sign of sharing, at the risk of a crash.
    pub(crate) ask_every_platform: bool,
    /// Where drivers are known to crash, from a trial in another process.
    pub(super) crashes: &'a [Refusal],
    /// Ends the advice for a driver that refuses EGL.
    pub(crate) how_to_use_glx: &'static str,
    /// Called before each stage, so that a crash can be attributed to its device and stage.
    pub(crate) on_stage: &'a dyn Fn(&Device, NegotiationStage),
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
            return self.copy_on_first(&devices, COPY_REQUESTED);
        }

        let mut refusals = Vec::new();
        for mechanism in self.mechanisms() {
            for device in &devices {
                match self.try_mechanism(mechanism, device, &devices[0]) {
                    Ok(shared) => return Ok(self.unless_far_slower(shared, &devices[0])),
                    Err(refusal) => refusals.extend(refusal),
                }
            }
        }
        let reason = refusals.join("; ");
        match self.options.sharing {
            Sharing::Shared => Err(Error::CannotShare(reason)),
            _ => self.copy_on_first(&devices, &reason),
        }
    }

    /// In the order in which they are tried.
    fn mechanisms(&self) -> [Mechanism; 2] {
        match self.options.prefers_external_memory() {
            true => [Mechanism::ExternalMemory, Mechanism::GlSharing],
            false => [Mechanism::GlSharing, Mechanism::ExternalMemory],
        }
    }

    /// A failure comes with its reason, if that is of any interest.
    fn try_mechanism(
        &self,
        mechanism: Mechanism,
        device: &Device,
        fastest: &Device,
    ) -> std::result::Result<Interop, Option<String>> {
        let name = &device.name;
        match mechanism {
            Mechanism::GlSharing => self.share_on(device).map_err(|refusal| {
                // If there is a GPU, nobody asks why a CPU doesn't share.
                let is_moot = device.kind == DeviceKind::Cpu && fastest.kind == DeviceKind::Gpu;
                (!is_moot).then(|| format!("{name}: {}", refusal.reason))
            }),
            Mechanism::ExternalMemory => (self.import_on(device).ok_or(None)?)
                .map_err(|why| Some(format!("{name}, through external memory: {why}"))),
        }
    }

    /// On a hybrid laptop GL starts on the integrated GPU, and copying from the discrete one is
    /// faster.
    fn unless_far_slower(&self, shared: Interop, fastest: &Device) -> Interop {
        let sharer = shared.context().device();
        if self.options.sharing == Sharing::Shared
            || fastest.kind == DeviceKind::Cpu
            || fastest.speed() < MIN_SPEEDUP_TO_COPY * sharer.speed()
        {
            return shared;
        }
        let reason = format!(
            "OpenGL runs on {}, which shares with {}, but {} is much faster. To share with it, {}",
            self.gl.renderer, sharer.name, fastest.name, MOVE_GL
        );
        self.copy_on(fastest, &reason).unwrap_or(shared)
    }

    /// A context on `device` that has been proved to share.
    pub(crate) fn share_on(&self, device: &Device) -> std::result::Result<Interop, Refusal> {
        self.share_through(device, || {
            Queue::new(&native::shared_context(&self.gl.native, device)?).map_err(Into::into)
        })
    }

    fn share_through(
        &self,
        device: &Device,
        open: impl FnOnce() -> Result<Queue>,
    ) -> std::result::Result<Interop, Refusal> {
        let refuse = |stage, why: &dyn Display| Refusal {
            device: device.index,
            stage,
            reason: why.to_string(),
        };
        if let Some(crash) = self.crash(device, |stage| stage != NegotiationStage::ExternalMemory) {
            return Err(crash.clone());
        }

        (self.on_stage)(device, NegotiationStage::Query);
        // Only the query is reliable. NVIDIA shares without listing the extension. PoCL creates the
        // context, and then aborts at the first wrap.
        query::runs_gl(&self.gl, device, self.ask_every_platform, self.how_to_use_glx)
            .map_err(|why| refuse(NegotiationStage::Query, &why))?;

        (self.on_stage)(device, NegotiationStage::SharedContext);
        let queue = open().map_err(|why| refuse(NegotiationStage::SharedContext, &why))?;
        let interop = self.pair(queue, Mode::GlSharing);
        if self.options.sync != Some(SyncMode::Implicit) && !query::has_gl_events(device) {
            interop.pair.fall_back_to_finish("the driver has no working cl_khr_gl_event".into());
        } else if self.options.sync == Some(SyncMode::Finish) {
            interop.pair.sync.set(SyncMode::Finish);
        }

        (self.on_stage)(device, NegotiationStage::SelfTest);
        self_test::of_buffer(&interop.pair)
            .map_err(|why| refuse(NegotiationStage::SelfTest, &why))?;
        Ok(interop)
    }

    /// The same through external memory. `None` if that is not allowed, or the device has none.
    pub(crate) fn import_on(
        &self,
        device: &Device,
    ) -> Option<std::result::Result<Interop, String>> {
        if !self.options.external_memory || !device.has_extension(Exporter::EXTENSION) {
            return None;
        }
        if let Some(crash) = self.crash(device, |stage| stage == NegotiationStage::ExternalMemory) {
            return Some(Err(crash.reason.clone()));
        }
        (self.on_stage)(device, NegotiationStage::ExternalMemory);
        let prove = |interop: Interop| self_test::of_buffer(&interop.pair).map(|()| interop);
        Some(self.open_external(device).map_err(Error::reason).and_then(prove))
    }

    fn open_external(&self, device: &Device) -> Result<Interop> {
        let exporter = Exporter::new(&self.gl, device)?;
        let queue = Queue::new(&Context::new(device)?)?;
        let semaphores = match self.options.sync {
            // None are made, so that this is a way round a driver that crashes on them.
            Some(SyncMode::Finish) => Err("finishing was asked for at the start".into()),
            _ => exporter.semaphores(queue.context()).map(Box::new).map_err(Error::reason),
        };
        let lack = semaphores.as_ref().err().cloned();
        let interop = self.pair(queue, Mode::ExternalMemory(exporter, semaphores.ok()));
        if let Some(reason) = lack {
            tracing::debug!("external memory has no semaphores: {reason}");
            interop.pair.fall_back_to_finish(reason);
        }
        Ok(interop)
    }

    fn crash(
        &self,
        device: &Device,
        counts: impl Fn(NegotiationStage) -> bool,
    ) -> Option<&Refusal> {
        self.crashes.iter().find(|crash| crash.device == device.index && counts(crash.stage))
    }

    /// Pairs the caller's own queue with GL.
    fn join(&self, theirs: &Queue) -> Result<Interop> {
        let (context, device) = (theirs.context(), theirs.context().device());
        // SAFETY: the queue is alive.
        let queue = || Ok(unsafe { Queue::from_raw(context, theirs.as_raw()) }?);
        let reason = if self.options.sharing == Sharing::Copy {
            COPY_REQUESTED.into()
        } else if !native::is_named_in(&self.gl.native, &device.platform, &context.properties()?) {
            "the OpenCL context was not created with the current GL context's handles".into()
        } else {
            match self.share_through(device, queue) {
                Ok(shared) => return Ok(shared),
                Err(refusal) => refusal.reason,
            }
        };
        match self.options.sharing {
            Sharing::Shared => Err(Error::CannotShare(reason)),
            _ => Ok(self.pair(queue()?, Mode::Copy { reason })),
        }
    }

    /// A context on `device` whose objects are copied.
    pub(crate) fn copy_on(&self, device: &Device, reason: &str) -> Result<Interop> {
        if let Some(crash) = self.crash(device, |stage| stage == NegotiationStage::PlainContext) {
            return Err(
                NoDevice(format!("{} cannot be used: {}", device.name, crash.reason)).into()
            );
        }
        (self.on_stage)(device, NegotiationStage::PlainContext);
        Ok(self.pair(Queue::new(&Context::new(device)?)?, Mode::Copy { reason: reason.into() }))
    }

    fn pair(&self, queue: Queue, mode: Mode) -> Interop {
        Interop::new(Pair::new(&self.gl, queue, mode), self.options.sharing == Sharing::Shared)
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
