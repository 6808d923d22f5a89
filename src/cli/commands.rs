//! The commands, and the options that they all take.

use clap::{ArgAction, Parser, Subcommand};

use super::{bench, build_worker, doctor, import, render, run, scenes, validate, window};
use crate::display::probe;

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
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: window::Arguments,
    /// Say more; twice for everything
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
    /// Say nothing but warnings and errors
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Run as a job of the window: report progress in lines, and stop at any standard input
    #[arg(long, global = true, hide = true)]
    pub supervised: bool,
}

#[derive(Subcommand)]
pub enum Command {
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
    #[command(name = build_worker::SUBCOMMAND, hide = true)]
    BuildWorker { device: usize, niceness: i32 },
}
