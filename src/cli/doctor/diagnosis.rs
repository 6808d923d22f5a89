//! What the doctor finds, and the questions that find it.

use serde::Serialize;

use crate::compute::GpuDriver;
use crate::display::probe::{
    self, DeviceFacts, Examination, Failure, GlFacts, Pairing, PlatformFacts, Quarantine, Question,
    Setup, Step, Target,
};

#[derive(Default, Serialize)]
pub struct Diagnosis {
    /// The version of this layout.
    pub version: u32,
    pub millrace: &'static str,
    pub system: String,
    pub gl: Option<GlFacts>,
    /// Why no window opens. `gl` then describes a context without one, if there is any.
    pub window_error: Option<String>,
    pub gl_error: Option<String>,
    pub platforms: Vec<PlatformFacts>,
    pub opencl_error: Option<String>,
    /// Drivers that crash as they load.
    pub left_out: Vec<String>,
    /// What the app would do with these flags.
    pub choice: Option<Pairing>,
    pub choice_error: Option<String>,
    /// The driver to install, if GL is on a GPU and OpenCL has none.
    pub gpu_driver: Option<GpuDriver>,
    pub advice: Vec<String>,
}

impl Diagnosis {
    pub fn devices(&self) -> impl Iterator<Item = &DeviceFacts> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    pub fn has_gpu(&self) -> bool {
        self.devices().any(|device| device.usable && device.kind == "gpu")
    }

    pub fn missing_gpu_driver(&self) -> Option<GpuDriver> {
        let gl = self.gl.as_ref().filter(|_| !self.has_gpu())?;
        GpuDriver::for_gl(&gl.vendor, self.platforms.iter().any(|it| it.name == "rusticl"))
    }

    pub fn list_platforms(&mut self) -> Option<Quarantine> {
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
    pub fn open_gl(&mut self, mut setup: Setup) -> Option<Setup> {
        let opened = probe::ask(&Question::Gl(setup.clone())).or_else(|failure| {
            self.window_error = failure.to_string().lines().next().map(Into::into);
            setup.target = Target::Headless;
            probe::ask(&Question::Gl(setup.clone()))
        });
        self.gl = opened.inspect_err(|failure| self.gl_error = Some(failure.to_string())).ok();
        self.gl.is_some().then_some(setup)
    }
}

pub fn examine(setup: &Setup, device: usize) -> Examination {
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
