//! The sharing flags of every command that draws.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::interop::{Options, Sharing, SyncMode};

/// How OpenGL is opened, and how OpenCL hands it the particles.
#[derive(Clone, Copy, Debug, Default, clap::Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
pub struct GlOptions {
    /// Whether OpenCL writes straight into OpenGL's buffers
    #[arg(long, value_enum, default_value_t, help_heading = "Sharing")]
    pub sharing: SharingChoice,
    /// How OpenCL and OpenGL wait for each other when they share
    #[arg(long, value_enum, default_value_t, help_heading = "Sharing")]
    pub sync: SyncChoice,
    /// The interface that makes the OpenGL context
    #[arg(long, value_enum, default_value_t, help_heading = "Sharing")]
    pub gl_api: GlApi,
}

impl GlOptions {
    pub fn for_interop(&self, device: Option<&str>) -> Options {
        let options = Options::default().external_memory(true).sharing(match self.sharing {
            SharingChoice::Auto => Sharing::Auto,
            SharingChoice::Shared => Sharing::Shared,
            SharingChoice::Copy => Sharing::Copy,
        });
        let options = match self.sync {
            SyncChoice::Auto => options,
            SyncChoice::Implicit => options.sync(SyncMode::Implicit),
            SyncChoice::Semaphores => options.sync(SyncMode::Semaphores),
            SyncChoice::Finish => options.sync(SyncMode::Finish),
        };
        match device {
            Some(device) => options.device(device),
            None => options,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum SharingChoice {
    /// Share where that works, and copy elsewhere
    #[default]
    Auto,
    /// Share, or fail
    Shared,
    /// Copy through the host
    Copy,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum SyncChoice {
    /// Implicit or semaphores, where the driver can be trusted with them
    #[default]
    Auto,
    /// Leave it to the driver
    Implicit,
    /// Share through external memory, and order the two sides with semaphores
    Semaphores,
    /// Finish each side before the other starts
    Finish,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum GlApi {
    /// GLX on X11, EGL on Wayland unless only GLX shares, and the system's own elsewhere
    #[default]
    Auto,
    /// X11, or XWayland on a Wayland desktop
    Glx,
    /// Wayland or X11
    Egl,
    /// Windows
    Wgl,
    /// macOS
    Cgl,
}

/// The word that stands for a choice on the command line.
pub fn word(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
