//! Timing every way in which this device can hand particles to OpenGL.

use std::fmt::{self, Display, Formatter};

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;

use crate::compute::Device;
use crate::display::probe::{self, Examination, Handover, Question, Setup, Target};
use crate::display::{GlOptions, SyncChoice};
use crate::interop::Mechanism;

/// The extension that those for each kind of handle build on.
const EXTERNAL_MEMORY: &str = "cl_khr_external_memory";

#[derive(Serialize)]
pub struct Handovers(Vec<Way>);

#[derive(Serialize)]
struct Way {
    /// `None` for a copy.
    mechanism: Option<String>,
    #[serde(flatten)]
    handover: Handover,
}

pub fn time(device: &Device) -> Result<Handovers> {
    let found = examine(device, SyncChoice::Auto)?;
    ensure!(!found.handovers.is_empty(), "{}", found.errors.join("; "));
    let mut ways = ways_of(found);
    // Where both mechanisms work, only asking for semaphores leads to external memory.
    if ways[0].is(Mechanism::GlSharing) && device.has_extension(EXTERNAL_MEMORY) {
        match examine(device, SyncChoice::Semaphores) {
            Ok(found) => {
                ways.extend(
                    ways_of(found).into_iter().filter(|it| it.is(Mechanism::ExternalMemory)),
                );
            }
            Err(error) => tracing::warn!("external memory is not measured: {error}"),
        }
    }
    ways.sort_by_key(|way| way.mechanism.is_none());
    Ok(Handovers(ways))
}

fn examine(device: &Device, sync: SyncChoice) -> Result<Examination> {
    let with = |target| {
        let setup =
            Setup { target, options: GlOptions { sync, ..Default::default() }, device: None };
        probe::ask(&Question::Examine(setup, device.index))
    };
    with(Target::Window).or_else(|_| with(Target::Headless)).map_err(|failure| anyhow!("{failure}"))
}

fn ways_of(found: Examination) -> Vec<Way> {
    let way = |handover: Handover| Way {
        mechanism: found.mechanism.clone().filter(|_| handover.mode != "copy"),
        handover,
    };
    found.handovers.into_iter().map(way).collect()
}

impl Way {
    fn is(&self, mechanism: Mechanism) -> bool {
        self.mechanism.as_deref() == Some(mechanism.word())
    }
}

impl Display for Handovers {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "handover of a million particles")?;
        for Way { mechanism, handover } in &self.0 {
            let Handover { mode, ms_per_frame, stale_frames, frames, .. } = handover;
            let how =
                mechanism.as_ref().map_or("copied".into(), |by| format!("shared: {by}, {mode}"));
            writeln!(
                out,
                "  {ms_per_frame:.2} ms {how} ({stale_frames} of {frames} frames stale)"
            )?;
        }
        Ok(())
    }
}
