//! A job's child process: what it reports, and how it is stopped.
//!
//! With `--supervised`, a command writes its progress to standard error. It takes a byte on standard
//! input, or the end of it, as it would take Ctrl-C. So a job never outlives its window for long.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::command::CommandLine;
use crate::app::background::{Background, Wake};
use crate::display::probe::this_program;

/// It begins a line that gives the share of the work that is done.
pub const PROGRESS_PREFIX: &str = "progress: ";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// From 0 to 1, once the work has begun.
    pub share: Option<f64>,
    pub left: Option<Duration>,
    pub is_stopping: bool,
}

pub struct Ending {
    /// What it has printed, or else why it has failed.
    pub result: Result<String, String>,
    pub warnings: Vec<String>,
}

pub struct Process {
    input: Option<ChildStdin>,
    progress: Arc<Mutex<Progress>>,
    ending: Background<Ending>,
    is_stopping: bool,
    /// The copy of the scene that it reads, which is deleted with this.
    _scene: tempfile::TempPath,
}

impl Process {
    pub fn start(command: &CommandLine, wake: &Wake) -> Result<Self> {
        let scene = tempfile::Builder::new()
            .prefix("millrace-")
            .suffix(".toml")
            .tempfile()?
            .into_temp_path();
        std::fs::write(&scene, &command.scene).context("can't write a copy of the scene")?;
        let mut program = this_program()?;
        program
            .arg(command.command)
            .arg(&scene)
            .args(&command.options)
            .args(["--quiet", "--supervised"]);
        program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = program.spawn().context("can't start the job")?;
        let (input, progress) = (child.stdin.take(), Arc::<Mutex<Progress>>::default());
        let (shared, copy) = (progress.clone(), format!("{}: ", scene.display()));
        let ending = Background::start(wake, move || listen(child, &shared, &copy));
        Ok(Self { input, progress, ending, is_stopping: false, _scene: scene })
    }

    pub fn progress(&self) -> Progress {
        let reported = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        Progress { is_stopping: self.is_stopping, ..reported }
    }

    pub fn stop(&mut self) {
        self.is_stopping = true;
        // An error means that it has ended already.
        let _ = self.input.as_mut().map(|input| input.write_all(b"\n"));
    }

    pub fn poll(&self) -> Option<Ending> {
        let failed = |error| Ending { result: Err(format!("{error:#}")), warnings: Vec::new() };
        Some(self.ending.poll()?.unwrap_or_else(failed))
    }
}

/// Follows a child until it ends. `copy` is how its messages name the scene's copy, which would mean
/// nothing to the user.
fn listen(mut child: Child, progress: &Mutex<Progress>, copy: &str) -> Result<Ending> {
    let (output, log) =
        child.stdout.take().zip(child.stderr.take()).context("the job has no pipes")?;
    let printed = thread::spawn(|| io::read_to_string(output));
    let (mut first, mut warnings, mut error) = (None, Vec::new(), None::<String>);
    for line in BufReader::new(log).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).replace(copy, "");
        if let Some(share) =
            line.strip_prefix(PROGRESS_PREFIX).and_then(|it| it.trim().parse().ok())
        {
            // The time before the first report went into building kernels.
            let (began, before): (Instant, f64) = *first.get_or_insert((Instant::now(), share));
            let seconds = began.elapsed().as_secs_f64() * (1.0 - share) / (share - before);
            let left = Duration::try_from_secs_f64(seconds).ok();
            *progress.lock().unwrap_or_else(PoisonError::into_inner) =
                Progress { share: Some(share), left, is_stopping: false };
        } else if let Some(error) = &mut error {
            *error += &format!("\n{line}");
        } else if let Some(warning) = line.strip_prefix("warning: ") {
            warnings.push(warning.to_owned());
        } else {
            error = line.strip_prefix("error: ").map(Into::into);
        }
    }
    let status = child.wait()?;
    let result = match status.success() {
        true => Ok(crate::launch::joined(printed.join())?),
        false => Err(error.unwrap_or_else(|| format!("The job has ended with {status}"))),
    };
    Ok(Ending { result, warnings })
}
