//! The command line: a file for each subcommand.

mod bench;
mod build_worker;
mod commands;
mod doctor;
mod failures;
mod import;
mod laws;
mod logging;
mod options;
mod outcome;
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
use clap::CommandFactory;

use crate::display::probe;
use crate::files::cache::Cache;
use commands::{Cli, Command};
use outcome::{is_wrong_call, print};

/// Runs the program. It exits with 0 on success, 2 for a usage error, and 1 otherwise.
pub fn main() -> ExitCode {
    crate::interrupt::note_ignored_signals();
    probe::remember_drivers();
    let cli = parsing::parse();
    logging::start(cli.verbose, cli.quiet);
    let Err(error) = dispatch(cli) else { return ExitCode::SUCCESS };
    // If standard error is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if is_wrong_call(&error) { 2 } else { 1 })
}

fn dispatch(cli: Cli) -> Result<()> {
    if cli.supervised {
        progress::report_in_lines();
        crate::interrupt::listen_to_input();
    }
    if let Some(folder) = dirs::cache_dir() {
        Cache::open(folder.join("millrace").join("builds"));
    }
    // Workers would disturb the times that `bench` measures.
    let _workers = match cli.command {
        Some(Command::Bench(_) | Command::BuildWorker { .. }) => None,
        _ => Some(build_worker::enable(cli.command.is_none() && cli.window.is_live())?),
    };
    match cli.command {
        None => window::run(cli.window),
        Some(Command::Doctor(arguments)) => doctor::run(arguments, cli.verbose > 0),
        Some(Command::Probe { question }) => probe::serve(&question),
        Some(Command::BuildWorker { device, niceness }) => build_worker::run(device, niceness),
        Some(Command::Run(arguments)) => run::run(*arguments),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Scenes(arguments)) => scenes::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Validate(arguments)) => validate::run(arguments),
        Some(Command::Import(arguments)) => import::run(arguments),
        Some(Command::Completions { shell }) => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "millrace", &mut script);
    print(&String::from_utf8_lossy(&script))
}
