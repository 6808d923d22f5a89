//! Opening OpenCL for the app, after a dry run in a child process has shown where drivers crash.

use std::thread;

use anyhow::Result;
use serde::de::IgnoredAny;

use super::probe::{self, Failure, ProbeCache, Quarantine, Question, Setup, Step, Target};
use super::{GlApi, GlOptions, USE_GLX};
use crate::compute::Device;
use crate::interop::{Interop, Mechanism};
use crate::launch::joined;

/// Pairs OpenCL with the current GL context, and logs how.
pub fn share(target: Target, options: &GlOptions, device: Option<&str>) -> Result<Interop> {
    share_while(target, options, device, || ()).map(|(interop, ())| interop)
}

/// As [`share`], and calls `meanwhile` on this thread while the drivers load.
pub fn share_while<T>(
    target: Target,
    options: &GlOptions,
    device: Option<&str>,
    meanwhile: impl FnOnce() -> T,
) -> Result<(Interop, T)> {
    let setup = Setup { target, options: *options, device: device.map(Into::into) };
    let options = options.for_interop(device);
    let mut negotiation = setup.negotiation(&options)?;
    let cache = ProbeCache::of(&format!(
        "{setup:?} {} {}",
        negotiation.gl.renderer, negotiation.gl.version
    ));

    let known = cache.take();
    let (made, first_run) = thread::scope(|scope| {
        let loading = scope.spawn(|| match known {
            Some(_) => Device::all().ok().and(None),
            None => Some(probe::dry_run(&setup)),
        });
        (meanwhile(), joined(loading.join()))
    });
    let (mut crashes, mut quarantine) = (Vec::new(), None);
    let sharing = match first_run {
        None => known,
        Some(first_run) => {
            let mut outcome;
            (outcome, crashes) = first_run;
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
        cache.keep(&sharing);
    }
    // Build workers load the drivers too.
    quarantine.into_iter().for_each(Quarantine::keep);

    log_pairing(&interop);
    Ok((interop, made))
}

/// Returns whether it shares, and how or why not.
pub fn log_pairing(interop: &Interop) {
    let device = interop.context().device().name();
    match (interop.sync(), interop.copy_reason().unwrap_or_default()) {
        (Some(sync), _) if interop.mechanism() == Some(Mechanism::ExternalMemory) => {
            let sync = sync.word();
            tracing::info!("{device} shares with OpenGL through external memory (sync: {sync})")
        }
        (Some(sync), _) => {
            tracing::info!("{device} shares with OpenGL (sync: {})", sync.word())
        }
        (None, reason) => tracing::info!(
            "{device} will copy through the host: {}",
            reason.trim_start_matches(&format!("{device}: "))
        ),
    }
}

/// The options for a window: GLX through XWayland in place of `auto`, where only that shares. It
/// takes dry runs to find out, since a process gets one event loop.
pub fn prefer_sharing(options: GlOptions, device: Option<&str>) -> GlOptions {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if options.gl_api != GlApi::Auto || !is_set("WAYLAND_DISPLAY") || !is_set("DISPLAY") {
        return options;
    }
    let glx = GlOptions { gl_api: GlApi::Glx, ..options };
    let setup = |options| Setup { target: Target::Window, options, device: device.map(Into::into) };
    let cache = ProbeCache::of(&format!("the API for {:?}", setup(options)));
    let needs_glx = cache.take().map(|api| api == "glx").unwrap_or_else(|| {
        let reason = match probe::dry_run(&setup(options)).0 {
            Ok(pairing) => pairing.reason.unwrap_or_default(),
            Err(failure) => failure.to_string(),
        };
        reason.contains(USE_GLX) && probe::dry_run(&setup(glx)).0.is_ok_and(|it| it.is_shared())
    });
    cache.keep(if needs_glx { "glx" } else { "auto" });
    if needs_glx {
        tracing::info!("using XWayland, since only GLX shares. `--gl-api egl` keeps to Wayland");
    }
    if needs_glx { glx } else { options }
}

/// [`Device::choose`] for a command that needs no GL, safe from a driver that crashes as it loads.
pub fn choose_device(wanted: Option<&str>) -> Result<Device> {
    let cache = ProbeCache::of("no GL");
    if cache.take().is_none()
        && let Err(crash @ Failure::Crash { .. }) = probe::ask::<IgnoredAny>(&Question::Platforms)
    {
        impose_quarantine(&crash)?.keep();
        return Ok(Device::choose(wanted)?);
    }
    let device = Device::choose(wanted);
    cache.keep("listed");
    Ok(device?)
}

fn impose_quarantine(crash: &Failure) -> Result<Quarantine> {
    let quarantine = Quarantine::impose(crash)?;
    quarantine.reports.iter().for_each(|report| tracing::warn!("{report}"));
    Ok(quarantine)
}
