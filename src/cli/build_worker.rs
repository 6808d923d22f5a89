//! The hidden command that builds kernels for another Millrace process, and how that one starts it.

use std::io;
use std::process::Command;

use anyhow::{Context, Result};

use crate::compute::{Device, DeviceKind};
use crate::display::probe::this_program;
use crate::launch::{self, WorkerOptions, Workers};

pub const SUBCOMMAND: &str = "build-kernels";
/// Sets the number of workers. With 0, a process builds its kernels alone.
const VARIABLE: &str = "MILLRACE_BUILD_WORKERS";
/// More would spend longer on opening the device than they save.
const MAX_WORKERS: usize = 8;

pub fn enable(take_deferred: bool) -> Result<Workers> {
    let most = match std::env::var(VARIABLE).ok().filter(|text| !text.is_empty()) {
        Some(text) => text.trim().parse().with_context(|| format!("{VARIABLE} must be a count"))?,
        None => (std::thread::available_parallelism().map_or(1, usize::from) / 2).min(MAX_WORKERS),
    };
    Ok(Workers::enable(WorkerOptions { command, most, take_deferred }))
}

/// A worker has a low priority, so that it leaves the running water alone.
fn command(device: &Device) -> io::Result<Command> {
    let mut command = this_program()?;
    // Nothing waits for a CPU's worker, which has only the time that the water leaves.
    let niceness = if device.kind() == DeviceKind::Cpu { "19" } else { "5" };
    command.args([SUBCOMMAND, &device.index.to_string(), niceness]);
    #[cfg(windows)]
    {
        const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            BELOW_NORMAL_PRIORITY_CLASS,
        );
    }
    Ok(command)
}

pub fn run(
    device: usize,
    #[cfg_attr(not(unix), expect(unused_variables))] niceness: i32,
) -> Result<()> {
    // SAFETY: it changes only this thread's priority, which the driver's threads will inherit.
    #[cfg(unix)]
    unsafe {
        libc::nice(niceness)
    };
    launch::serve(Device::all()?.get(device).context("there is no such device")?)
}
