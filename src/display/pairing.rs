//! Opening OpenCL for the app, after a rehearsal in a child process has shown where drivers crash.

use anyhow::Result;
use serde::de::IgnoredAny;

use super::probe::{self, DriverNote, Failure, Quarantine, Question, Setup, Step, Target};
use crate::compute::Device;
use crate::interop::{Interop, Negotiation, Options};

/// The cure for a driver that shares through GLX alone.
pub const USE_GLX: &str = "pass `--gl-api glx`, which uses XWayland on a Wayland desktop";

impl Setup {
    /// A negotiation with the current GL context, whose advice names this program's flags.
    pub(super) fn negotiation<'a>(&self, options: &'a Options) -> Result<Negotiation<'a>> {
        let mut negotiation = Negotiation::new(options)?;
        negotiation.how_to_use_glx = match self.target {
            Target::Window => USE_GLX,
            Target::Headless => "that takes a window",
        };
        Ok(negotiation)
    }

    /// Pairs OpenCL with the current GL context, and logs how.
    pub(super) fn pair(&self) -> Result<Interop> {
        let options = self.options.for_interop(self.device.as_deref());
        let mut negotiation = self.negotiation(&options)?;
        let note = DriverNote::of(&format!(
            "{self:?} {} {}",
            negotiation.gl.renderer, negotiation.gl.version
        ));

        let (mut crashes, mut quarantine) = (Vec::new(), None);
        let sharing = match note.take() {
            Some(sharing) => Some(sharing),
            None => {
                let mut outcome;
                (outcome, crashes) = probe::rehearse(self);
                if let Err(crash @ Failure::Crash { step: Step::ListingDevices, .. }) = &outcome {
                    quarantine = Some(impose_quarantine(crash)?);
                    (outcome, crashes) = probe::rehearse(self);
                }
                outcome.ok().map(|pairing| pairing.sharing)
            }
        };
        for crash in &crashes {
            tracing::warn!("OpenCL device {}: {}", crash.device, crash.reason);
        }

        // The rehearsal asked every platform. If that led to sharing, it is safe and worth repeating.
        negotiation.ask_every_platform |= sharing.as_deref() == Some("shared");
        let interop = negotiation.avoiding(&crashes).run()?;
        if let Some(sharing) = sharing.filter(|_| crashes.is_empty() && quarantine.is_none()) {
            note.keep(&sharing);
        }

        let device = interop.context().device().name();
        match (interop.sync(), interop.copy_reason().unwrap_or_default()) {
            (Some(sync), _) => {
                tracing::info!("{device} shares with OpenGL (sync: {})", sync.word())
            }
            (None, reason) => tracing::info!(
                "{device} will copy through the host: {}",
                reason.trim_start_matches(&format!("{device}: "))
            ),
        }
        Ok(interop)
    }
}

/// [`Device::choose`] for a command that needs no GL, safe from a driver that crashes as it loads.
pub fn choose_device(wanted: Option<&str>) -> Result<Device> {
    let note = DriverNote::of("no GL");
    if note.take().is_none()
        && let Err(crash @ Failure::Crash { .. }) = probe::ask::<IgnoredAny>(&Question::Platforms)
    {
        impose_quarantine(&crash)?.keep();
        return Ok(Device::choose(wanted)?);
    }
    let device = Device::choose(wanted);
    note.keep("listed");
    Ok(device?)
}

fn impose_quarantine(crash: &Failure) -> Result<Quarantine> {
    let quarantine = Quarantine::impose(crash)?;
    quarantine.reports.iter().for_each(|report| tracing::warn!("{report}"));
    Ok(quarantine)
}
