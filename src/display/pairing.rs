//! Opening OpenCL for the app, after a dry run in a child process has shown where drivers crash.

use anyhow::Result;
use serde::de::IgnoredAny;

use super::GlOptions;
use super::probe::{self, DriverNote, Failure, Quarantine, Question, Setup, Step, Target};
use crate::compute::Device;
use crate::interop::Interop;

/// Pairs OpenCL with the current GL context, and logs how.
pub fn share(target: Target, options: &GlOptions, device: Option<&str>) -> Result<Interop> {
    let setup = Setup { target, options: *options, device: device.map(Into::into) };
    let options = options.for_interop(device);
    let mut negotiation = setup.negotiation(&options)?;
    let note = DriverNote::of(&format!(
        "{setup:?} {} {}",
        negotiation.gl.renderer, negotiation.gl.version
    ));

    let (mut crashes, mut quarantine) = (Vec::new(), None);
    let sharing = match note.take() {
        Some(sharing) => Some(sharing),
        None => {
            let mut outcome;
            (outcome, crashes) = probe::dry_run(&setup);
            if let Err(crash @ Failure::Crash { step: Step::ListingDevices, .. }) = &outcome {
                quarantine = Some(impose_quarantine(crash)?);
                (outcome, crashes) = probe::dry_run(&setup);
            }
            outcome.ok().map(|pairing| pairing.sharing)
        }
    };
    for crash in &crashes {
        tracing::warn!("OpenCL device {}: {}", crash.device, crash.reason);
    }

    // The dry run asked every platform. If that led to sharing, it is safe and worth repeating.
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
