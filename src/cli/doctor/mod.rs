//! `millrace doctor`: the devices, what shares with what, and why not.
//!
//! This process never touches a driver. Each question goes to a child of its own.

mod advice;
mod text;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::display::GlOptions;
use crate::display::probe::{
    self, DeviceFacts, Examination, Failure, GlFacts, Pairing, PlatformFacts, Quarantine, Question,
    Setup, Step, Target,
};

#[derive(clap::Args)]
#[command(after_help = "With --verbose it also lists each device's image formats.")]
pub struct Arguments {
    /// Print JSON, for scripts and bug reports
    #[arg(long)]
    json: bool,
    /// List the OpenCL devices, and leave OpenGL and sharing alone
    #[arg(long)]
    no_gl: bool,
    /// The device to ask for in the end: INDEX, NAME, VENDOR, gpu, cpu or accelerator
    #[arg(long)]
    device: Option<String>,
    #[command(flatten)]
    gl: GlOptions,
}

#[derive(Default, Serialize)]
struct Diagnosis {
    /// The version of this layout.
    version: u32,
    millrace: &'static str,
    system: String,
    gl: Option<GlFacts>,
    /// Why no window opens. `gl` then describes a context without one, if there is any.
    window_error: Option<String>,
    gl_error: Option<String>,
    platforms: Vec<PlatformFacts>,
    opencl_error: Option<String>,
    /// Drivers that crash as they load.
    left_out: Vec<String>,
    /// What the app would do with these flags.
    choice: Option<Pairing>,
    choice_error: Option<String>,
    advice: Vec<String>,
}

pub fn run(arguments: Arguments, verbose: bool) -> Result<()> {
    let mut diagnosis = Diagnosis {
        version: 1,
        millrace: env!("CARGO_PKG_VERSION"),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        ..Diagnosis::default()
    };
    let _quarantine = diagnosis.list_platforms();
    let setup = Setup { target: Target::Window, options: arguments.gl, device: arguments.device };
    let setup = if arguments.no_gl { None } else { diagnosis.open_gl(setup) };

    let devices = diagnosis.platforms.iter_mut().flat_map(|platform| &mut platform.devices);
    for device in devices.filter(|device| device.usable) {
        if verbose && device.image_support {
            device.image_formats = probe::ask(&Question::ImageFormats(device.index)).ok();
        }
        device.sharing = setup.as_ref().map(|setup| examine(setup, device.index));
    }
    let usable = diagnosis.devices().any(|device| device.usable);
    if let Some(setup) = setup.filter(|_| usable) {
        match probe::dry_run(&setup).0 {
            Ok(choice) => diagnosis.choice = Some(choice),
            Err(failure) => diagnosis.choice_error = Some(failure.to_string()),
        }
    }
    diagnosis.advice = advice::after(&diagnosis);

    super::print(&match arguments.json {
        true => serde_json::to_string_pretty(&diagnosis)? + "\n",
        false => diagnosis.to_string(),
    })?;
    ensure!(usable, "there is no usable OpenCL device");
    Ok(())
}

impl Diagnosis {
    fn devices(&self) -> impl Iterator<Item = &DeviceFacts> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    fn list_platforms(&mut self) -> Option<Quarantine> {
        let mut quarantine = None;
        let mut listed = probe::ask(&Question::Platforms);
        if let Err(crash @ Failure::Crash { .. }) = &listed
            && let Ok(imposed) = Quarantine::impose(crash)
        {
            self.left_out.clone_from(&imposed.reports);
            quarantine = Some(imposed);
            listed = probe::ask(&Question::Platforms);
        }
        match listed {
            Ok(platforms) => self.platforms = platforms,
            // The rest of the message says what to install, and so does the advice.
            Err(failure) => self.opencl_error = failure.to_string().lines().next().map(Into::into),
        }
        quarantine
    }

    /// Returns the setup that gave a context: with a window if possible, and else without.
    fn open_gl(&mut self, mut setup: Setup) -> Option<Setup> {
        let opened = probe::ask(&Question::Gl(setup.clone())).or_else(|failure| {
            self.window_error = failure.to_string().lines().next().map(Into::into);
            setup.target = Target::Headless;
            probe::ask(&Question::Gl(setup.clone()))
        });
        self.gl = opened.inspect_err(|failure| self.gl_error = Some(failure.to_string())).ok();
        self.gl.is_some().then_some(setup)
    }
}

fn examine(setup: &Setup, device: usize) -> Examination {
    probe::ask(&Question::Examine(setup.clone(), device)).unwrap_or_else(|failure| Examination {
        crashed: matches!(failure, Failure::Crash { .. }),
        failed_at: match failure {
            Failure::Crash { step: Step::Trying(_, stage), .. } => Some(stage),
            _ => None,
        },
        reason: Some(failure.to_string()),
        ..Examination::default()
    })
}
