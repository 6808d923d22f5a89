//! The probe's parent process. It starts the child, and reads its answer or how it crashed.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::{LINE_PREFIX, Line, Pairing, Question, SUBCOMMAND, Setup, Step};
use crate::interop::Refusal;

/// How long a child may be silent before its driver counts as hung.
const TIMEOUT: Duration = Duration::from_secs(90);

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// An ordinary error, in the child or in starting it.
    #[error("{0}")]
    Error(String),
    /// The child died or hung during this step.
    #[error("the driver crashed while {} ({how})", doing(*step))]
    Crash { step: Step, how: String },
}

fn doing(step: Step) -> &'static str {
    match step {
        Step::OpeningGl => "opening OpenGL",
        Step::ListingDevices => "loading and listing its devices",
        Step::Trying(_, stage) => stage.doing(),
    }
}

/// The variable that both ocl-icd and the Khronos loader take their folder from.
pub(super) const DRIVER_FOLDER: &str = "OCL_ICD_VENDORS";

/// Khronos's loader truncates this variable in the process's environment as it parses it.
const DRIVER_FILES: &str = "OCL_ICD_FILENAMES";
static DRIVER_FILES_AT_START: LazyLock<Option<OsString>> =
    LazyLock::new(|| std::env::var_os(DRIVER_FILES));

/// Call this before OpenCL is loaded, so that children see the drivers that this process does.
pub fn remember_drivers() {
    LazyLock::force(&DRIVER_FILES_AT_START);
}

/// A command that starts another instance of this program.
pub fn this_program() -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.envs(DRIVER_FILES_AT_START.as_ref().map(|files| (DRIVER_FILES, files)));
    Ok(command)
}

/// Starts a child process, and returns its answer to the question.
pub fn ask<A: DeserializeOwned>(question: &Question) -> Result<A, Failure> {
    ask_with_drivers(question, None)
}

/// Negotiates in children until one survives. Returns its result, and where the others crashed.
pub fn dry_run(setup: &Setup) -> (Result<Pairing, Failure>, Vec<Refusal>) {
    let mut crashes: Vec<Refusal> = Vec::new();
    loop {
        match ask(&Question::Negotiate(setup.clone(), crashes.clone())) {
            Err(crash @ Failure::Crash { step: Step::Trying(device, stage), .. })
                if !crashes.iter().any(|known| (known.device, known.stage) == (device, stage)) =>
            {
                crashes.push(Refusal { device, stage, reason: crash.to_string() });
            }
            outcome => return (outcome, crashes),
        }
    }
}

/// [`ask`], with the OpenCL loader held to the drivers in a folder.
pub(super) fn ask_with_drivers<A: DeserializeOwned>(
    question: &Question,
    drivers: Option<&Path>,
) -> Result<A, Failure> {
    let answer = run_child(question, drivers)
        .map_err(|error| Failure::Error(format!("the drivers cannot be probed: {error}")))??;
    serde_json::from_value(answer).map_err(|error| Failure::Error(error.to_string()))
}

fn run_child(
    question: &Question,
    drivers: Option<&Path>,
) -> io::Result<Result<serde_json::Value, Failure>> {
    let (output, input) = io::pipe()?;
    let mut child = this_program()?
        .args([SUBCOMMAND, &serde_json::to_string(question)?])
        .envs(drivers.map(|folder| (DRIVER_FOLDER, folder)))
        .stdin(Stdio::null())
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()?;

    let lines = read_in_background(output);
    let (mut step, mut answer, mut last_output) = (None, None, None);
    let hung = loop {
        let line = match lines.recv_timeout(TIMEOUT) {
            Ok(line) => line,
            Err(end) => break end == RecvTimeoutError::Timeout,
        };
        match line.strip_prefix(LINE_PREFIX).and_then(|json| serde_json::from_str(json).ok()) {
            Some(Line::Step(next)) => (step, last_output) = (Some(next), None),
            Some(Line::Answer(given)) => answer = Some(given),
            None => {
                tracing::debug!("probe: {line}");
                last_output = Some(line);
            }
        }
    };
    if hung {
        child.kill()?;
    }
    let status = child.wait()?;

    let ending = if hung { format!("no answer in {TIMEOUT:?}") } else { status.to_string() };
    let how = last_output.map_or(ending.clone(), |words| format!("{ending}, after \"{words}\""));
    Ok(match (answer, step) {
        (Some(answer), _) => answer.map_err(Failure::Error),
        (None, Some(step)) => Err(Failure::Crash { step, how }),
        (None, None) => Err(Failure::Error(format!("the probe did not start ({how})"))),
    })
}

/// The lines that are not blank, in whatever encoding a driver wrote them.
fn read_in_background(output: impl Read + Send + 'static) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        (BufReader::new(output).split(b'\n').map_while(Result::ok))
            .map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned())
            .filter(|line| !line.is_empty())
            .try_for_each(|line| sender.send(line))
    });
    receiver
}
