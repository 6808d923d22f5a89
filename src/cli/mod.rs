//! The command line: a file for each subcommand, and here what they have in common.

mod bench;
mod doctor;
mod failures;
mod import;
mod logging;
mod options;
mod parsing;
mod progress;
mod render;
mod run;
mod scenes;
mod validate;
mod window;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgAction, CommandFactory, Parser, Subcommand};

use crate::display::probe;
use crate::output::Destination;
use crate::scene::BadSetting;

const EXAMPLES: &str = "\
Examples:
  millrace                               water, in a window
  millrace fountain --particles 200k     a built-in scene, finer
  millrace scenes dam-break > mine.toml  a scene file to start from
  millrace mine.toml                     it reloads whenever it is saved
  millrace run mine.toml --seconds 2 --export frames --format vtk";

/// A real-time 3D liquid. With no command, it opens a window.
#[derive(Parser)]
#[command(name = "millrace", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
    /// Say more; twice for everything
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
    /// Say nothing but warnings and errors
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Show the OpenCL devices, which of them share with OpenGL, and why not
    Doctor(doctor::Arguments),
    /// Simulate with no window: export, measure, save
    Run(Box<run::Arguments>),
    /// Draw a scene to an image, a folder of frames or a video, with no window
    Render(render::Arguments),
    /// List the built-in scenes, or print one
    Scenes(scenes::Arguments),
    /// Measure how fast this device is, and where its time goes
    Bench(bench::Arguments),
    /// Check the solver against theory and laboratory measurements, on this device
    Validate(validate::Arguments),
    /// Print a SPlisHSPlasH scene as TOML
    Import(import::Arguments),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  source <(millrace completions bash)")]
    Completions { shell: clap_complete::Shell },
    #[command(name = probe::SUBCOMMAND, hide = true)]
    Probe { question: String },
}

/// Runs the program. It exits with 0 on success, 2 for a wrong call, and 1 otherwise.
pub fn main() -> ExitCode {
    probe::remember_drivers();
    let cli = parsing::parse();
    logging::start(cli.verbose, cli.quiet);
    let outcome = match cli.command {
        None => window::run(cli.window),
        Some(Command::Doctor(arguments)) => doctor::run(arguments, cli.verbose > 0),
        Some(Command::Probe { question }) => probe::serve(&question),
        Some(Command::Run(arguments)) => run::run(*arguments),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Scenes(arguments)) => scenes::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Validate(arguments)) => validate::run(arguments),
        Some(Command::Import(arguments)) => import::run(arguments),
        Some(Command::Completions { shell }) => completions(shell),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // If standard error is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<WrongCall>() || error.is::<BadSetting>() { 2 } else { 1 })
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "millrace", &mut script);
    print(&String::from_utf8_lossy(&script))
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

/// An error in the arguments that the parser could not see.
fn wrong_call(message: impl Into<String>) -> anyhow::Error {
    WrongCall(message.into()).into()
}

/// Writes a result to standard output.
fn print(text: &str) -> Result<()> {
    Destination::StandardOutput.write(text)
}
