//! The options of every command that runs a scene.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::failures::Failures;
use super::logging;
use super::outcome::wrong_call;
use crate::results::{
    Comparison, Destination, FileKind, Report, Start, check_writable, read_force,
};
use crate::scene::{Channel, Scene, SceneFile, Setting};
use crate::sim::{Code, spacing_for};
use crate::tables::Hints;

#[derive(clap::Args, Clone, Default)]
pub struct SceneOptions {
    /// The OpenCL device: an index, a part of its name or vendor, gpu, cpu or accelerator
    #[arg(long)]
    pub device: Option<String>,
    /// Pick the spacing that gives about this many particles, such as 50000, 200k or 1M
    #[arg(long, value_name = "N", value_parser = count)]
    pub particles: Option<usize>,
    /// Change a key of the scene, such as solver.method=wcsph; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Setting>,
    /// OpenCL C with `float3 force(float3 position, float3 velocity, float time)`, an acceleration
    #[arg(long, value_name = "FILE.cl")]
    pub force: Option<PathBuf>,
    /// At the end, write what was done and how fast as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub report: Option<Destination>,
}

impl SceneOptions {
    /// The scene or checkpoint, or else the default scene, with `--set` and `--particles` applied.
    pub fn load(&self, scene: Option<&Path>) -> Result<Start> {
        let source = scene.unwrap_or(Path::new(Scene::built_in_names().next().unwrap_or_default()));
        let mut start = Start::open(source, &self.set)?;
        if let Some(particles) = self.particles {
            if start.checkpoint.is_some() {
                return Err(wrong_call("--particles can't change the particles of a checkpoint"));
            }
            for setting in self.set.iter().filter(|setting| setting.is_under(&["spacing"])) {
                tracing::warn!("{setting} is ignored: --particles picks the spacing");
            }
            start.file.scene.solver.spacing = Some(spacing_for(&start.file.scene, particles));
        }
        Ok(start)
    }

    pub fn code(&self) -> Result<Code> {
        Ok(Code { force: self.force.as_deref().map(read_force).transpose()?, kernel_folder: None })
    }

    pub fn report_file(&self) -> Option<&Path> {
        self.report.as_ref()?.file()
    }

    pub fn check_report(&self) -> Result<()> {
        self.report_file().map_or(Ok(()), |path| check_writable(path, FileKind::Report))
    }

    /// Refuses a report or other output that would replace an input, or one another.
    pub fn check_overwrites(
        &self,
        scene: Option<&Path>,
        file: &SceneFile,
        measurements: &[PathBuf],
        outputs: &[Option<&Path>],
    ) -> Result<()> {
        let inputs = (measurements.iter().chain(&self.force).map(PathBuf::as_path))
            .chain(scene.filter(|scene| scene.is_file()))
            .chain(file.inputs());
        let mut taken: Vec<_> = inputs.map(real_path).collect();
        for path in outputs.iter().copied().flatten().chain(self.report_file()) {
            // A pipe or a device can take several.
            if taken.contains(&real_path(path)) && (path.is_file() || !path.exists()) {
                let cause = format!("{} is named twice, and would be overwritten", path.display());
                return Err(wrong_call(cause));
            }
            taken.push(real_path(path));
        }
        Ok(())
    }

    /// Writes the report, if one was asked for, however the work has ended. Then fails if it did.
    pub fn conclude(&self, report: Report, mut failures: Failures) -> Result<()> {
        if let Some(destination) = &self.report {
            let report =
                report.with("warnings", logging::warnings()).with("errors", failures.messages());
            failures.note(destination.write(&report.to_json()));
        }
        failures.into_result()
    }
}

/// `--compare`, and how its files are read.
#[derive(clap::Args)]
pub struct CompareOptions {
    /// Compare the probes with measurements: a column of times, and columns named for probes
    #[arg(long, value_name = "FILE.csv", help_heading = "Probes")]
    pub compare: Vec<PathBuf>,
    /// Say how to read those: time=COLUMN, time_unit=h, unit=ft or date_order=dmy; repeatable
    #[arg(long, value_name = "KEY=VALUE", requires = "compare", help_heading = "Probes")]
    table: Vec<String>,
}

impl CompareOptions {
    pub fn open(&self, channels: &[Channel]) -> Result<Comparison> {
        let mut hints = Hints::default();
        for typed in &self.table {
            let (key, value) = typed.split_once('=').unwrap_or(("", ""));
            (hints.set(key.trim(), value))
                .map_err(|cause| wrong_call(format!("--table {typed}: its key {cause}")))?;
        }
        Comparison::open(&self.compare, &hints, channels).map_err(|error| {
            // The table reader's advice names a track's keys. Here those are given with `--table`.
            anyhow!(
                "{}",
                format!("{error:#}").replace("with the key `", "with --table and the key `")
            )
        })
    }
}

/// A parser for an output that can't go to standard output, which `-` stands for elsewhere.
pub fn named_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("this can't go to standard output; for a file of that name, write ./-"),
        false => Ok(path),
    })
}

/// A canonical path for comparisons, whether or not the file exists yet.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path)).ok()
}

/// A parser for a number in a range. It refuses NaN.
pub fn number_within(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |typed| {
        (typed.parse().ok().filter(|number| (low..=high).contains(number)))
            .ok_or_else(|| format!("it must be a number from {low} to {high}"))
    }
}

pub fn size(typed: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=16384).contains(side));
    (typed.split_once(['x', 'X', '×']))
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| "it must be a width and a height from 1 to 16384, such as 1920x1080".into())
}

/// A whole number above 0, also as 1e6, 1_000_000, 200k or 1.5M.
fn count(typed: &str) -> Result<usize, String> {
    let digits = typed.replace('_', "").to_lowercase();
    let (digits, factor) = match (digits.strip_suffix('k'), digits.strip_suffix('m')) {
        (Some(thousands), _) => (thousands, 1e3),
        (_, Some(millions)) => (millions, 1e6),
        _ => (digits.as_str(), 1.0),
    };
    (digits.parse::<f64>().ok().map(|number| number * factor))
        .filter(|count| *count >= 1.0 && (count - count.round()).abs() < 1e-3)
        .map(|count| count.round() as usize)
        .ok_or_else(|| "it must be a whole number above 0, such as 50000, 200k or 1M".into())
}
