//! `millrace doctor`: the devices, what shares with what, and why not.
//!
//! This process never touches a driver. Each question goes to a child of its own.

mod advice;
mod diagnosis;
mod text;

use anyhow::{Result, ensure};

use crate::display::GlOptions;
use crate::display::probe::{self, Question, Setup, Target};
use diagnosis::{Diagnosis, examine};

#[derive(clap::Args)]
#[command(after_help = "With --verbose it also lists each device's image formats.")]
pub struct Arguments {
    /// Print JSON, for scripts and bug reports
    #[arg(long)]
    json: bool,
    /// List the OpenCL devices, and leave OpenGL and sharing alone
    #[arg(long)]
    no_gl: bool,
    /// List OpenGL, the devices and any missing driver, and leave sharing alone
    #[arg(long)]
    quick: bool,
    /// The device to ask for in the end: INDEX, NAME, VENDOR, gpu, cpu or accelerator
    #[arg(long)]
    device: Option<String>,
    #[command(flatten)]
    gl: GlOptions,
}

pub fn run(arguments: Arguments, verbose: bool) -> Result<()> {
    let mut diagnosis = Diagnosis {
        version: 1,
        millrace: env!("CARGO_PKG_VERSION"),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        ..Diagnosis::default()
    };
    let _quarantine = diagnosis.list_platforms();
    let setup = (!arguments.no_gl).then(|| {
        let options = crate::display::prefer_sharing(arguments.gl, arguments.device.as_deref());
        Setup { target: Target::Window, options, device: arguments.device }
    });
    let setup = setup.and_then(|setup| diagnosis.open_gl(setup)).filter(|_| !arguments.quick);
    diagnosis.gpu_driver = diagnosis.missing_gpu_driver();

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

    super::outcome::print(&match arguments.json {
        true => serde_json::to_string_pretty(&diagnosis)? + "\n",
        false => diagnosis.to_string(),
    })?;
    ensure!(usable, "there is no usable OpenCL device");
    Ok(())
}
