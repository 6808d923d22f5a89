//! The options of `millrace run`.

use std::path::PathBuf;

use crate::cli::options::{CompareOptions, SceneOptions, named_path, number_within};
use crate::results::{Destination, Extent, Format};

const EXAMPLES: &str = "\
Examples:
  millrace run dam-break --seconds 2 --particles 100k --report -
  millrace run mine.toml --seconds 5 --export frames --format vtk --fps 60
  millrace run floating-toys --seconds 4 --export toys --format usd
  millrace run mine.toml --seconds 60 --checkpoint mine.checkpoint --checkpoint-every 5
  millrace run mine.checkpoint --seconds 10
  millrace run valley.toml --seconds 600 --maps maps
  millrace run flume.toml --seconds 6 --probes probes.csv --compare gauges.csv --plot gauges.svg
  millrace run flume.toml --seconds 6 --converge";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a checkpoint, or the name of a built-in scene
    pub(super) scene: PathBuf,
    /// Simulate this long, from where the scene or checkpoint starts
    #[arg(long, value_name = "S", default_value = "1", value_parser = number_within(0.0, 1e9))]
    pub(super) seconds: f64,
    /// Take this many steps instead
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    pub(super) steps: Option<u64>,
    #[command(flatten)]
    pub(super) options: SceneOptions,
    /// Replace the checkpoint, table, frames and maps of another run, or of this one from a later time
    #[arg(long)]
    pub(super) overwrite: bool,

    /// Write the particles, the surface or the grid into this folder, a file for each frame
    #[arg(long, value_name = "DIR", value_parser = named_path(), help_heading = "Export")]
    pub(super) export: Option<PathBuf>,
    /// The frames' format. Left out: csv, or that of the export that is resumed
    #[arg(long, requires = "export", help_heading = "Export")]
    pub(super) format: Option<Format>,
    /// Frames to a simulated second. Left out: 30, or as in the export that is resumed
    #[arg(long, value_name = "F", value_parser = number_within(1e-3, 1e6), help_heading = "Export")]
    pub(super) fps: Option<f64>,
    /// Write the greatest depth, level and speed, and the time of arrival, into this folder as GeoTIFFs
    #[arg(long, value_name = "DIR", value_parser = named_path(), help_heading = "Export")]
    pub(super) maps: Option<PathBuf>,

    /// Save the whole state here at the end, and when the run is told to stop
    #[arg(long, value_name = "FILE", value_parser = named_path(), help_heading = "Checkpoints")]
    pub(super) checkpoint: Option<PathBuf>,
    /// Save it also whenever this many simulated seconds have passed
    #[arg(long, value_name = "S", requires = "checkpoint", value_parser = number_within(1e-9, 1e9))]
    #[arg(help_heading = "Checkpoints")]
    pub(super) checkpoint_every: Option<f64>,

    /// Write what the scene's probes read at every step; - is standard output
    #[arg(long, value_name = "FILE.csv", help_heading = "Probes")]
    pub(super) probes: Option<Destination>,
    #[command(flatten)]
    pub(super) measurements: CompareOptions,
    /// Draw the probes, with any measurements over them; - is standard output
    #[arg(long, value_name = "FILE.svg", help_heading = "Probes")]
    pub(super) plot: Option<Destination>,
    /// Run at the scene's spacing and at two finer ones, and print how much each probe changes
    #[arg(long, help_heading = "Probes")]
    #[arg(conflicts_with_all = ["steps", "export", "maps", "checkpoint", "probes", "compare", "plot", "report"])]
    pub(super) converge: bool,
}

impl Arguments {
    pub(super) fn extent(&self) -> Extent {
        self.steps.map_or(Extent::Seconds(self.seconds), Extent::Steps)
    }

    /// The options whose output goes to standard output.
    pub(super) fn to_standard_output(&self) -> Vec<&'static str> {
        [("--probes", &self.probes), ("--plot", &self.plot), ("--report", &self.options.report)]
            .into_iter()
            .filter(|(_, destination)| **destination == Some(Destination::StandardOutput))
            .map(|(option, _)| option)
            .collect()
    }
}
