//! `millrace render`: draws a scene with no window.

use std::path::{Path, PathBuf, is_separator};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::options::{SceneOptions, named_path, number_within, size};
use super::outcome::wrong_call;
use super::progress::Progress;
use crate::app::{self, Output, RenderOptions};
use crate::display::GlOptions;
use crate::interrupt;
use crate::picture::Pass;
use crate::results::{Codec, FileKind, Movie, check_writable};
use crate::scene::{PASSES, Shot, ShotFormat};
use crate::sim::spacing_for;

const EXAMPLES: &str = "\
Examples:
  millrace render dam-break --seconds 1.2 --output splash.png
  millrace render fountain --particles 1M --seconds 8 --size 1920x1080 --output fountain.mp4
  millrace render mine.toml --set look.style=pressure --fps 30 --output frames/
  millrace render glass --set look.transparent=true --passes depth,masks --output shot.exr";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a checkpoint, or the name of a built-in scene
    scene: PathBuf,
    /// A .png, .jpg or .exr of the last moment, an .mp4 or .mov, or a folder/ of frames
    #[arg(short, long, value_name = "FILE|DIR/", value_parser = named_path())]
    output: PathBuf,
    /// How much time to simulate. Left out: up to the end of the scene's [shot], or 5 s
    #[arg(long, value_name = "S", value_parser = number_within(0.0, 1e6))]
    seconds: Option<f64>,
    /// The simulated time of the first frame. Left out: the shot's start
    #[arg(long, value_name = "S", value_parser = number_within(0.0, 1e6))]
    start: Option<f64>,
    /// The picture's size in pixels. Left out: the shot's, or 1280x720
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Frames a second. The scene's time_scale makes it slow motion. Left out: the shot's, or 60
    #[arg(long, value_name = "F", value_parser = number_within(0.01, 1e4))]
    fps: Option<f64>,
    /// Trace each pixel this often, on any device. Left out: the shot's, or 32 on a GPU that traces
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65536))]
    samples: Option<u32>,
    /// The format of a folder's frames. Left out: the shot's, or png
    #[arg(long, value_enum)]
    format: Option<FrameFormat>,
    /// What an EXR carries besides the light, with commas between. They are traced, on any device
    #[arg(long, value_name = "LIST", value_enum, value_delimiter = ',')]
    passes: Vec<Pass>,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    gl: GlOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FrameFormat {
    Png,
    Exr,
}

impl clap::ValueEnum for Pass {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Depth, Self::Normal, Self::Motion, Self::Masks]
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(PASSES[*self as usize].into())
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments {
        scene,
        output,
        seconds,
        start,
        size,
        fps,
        samples,
        format,
        mut passes,
        options,
        gl,
    } = arguments;
    let (mut opened, code) = (options.load(Some(&scene))?, options.code()?);
    options.check_overwrites(Some(&scene), &opened.file, &[], &[Some(&output)])?;
    options.check_report()?;
    let own = &opened.file.scene.presentation.shot;
    let shot = Shot { start: start.unwrap_or(own.start), ..own.clone() };
    let (size, fps) = (size.unwrap_or(shot.size()), fps.unwrap_or(shot.fps));
    let kind = OutputKind::of(&output, format, &shot)?;
    if !passes.is_empty() && !kind.is_exr() {
        return Err(wrong_call("--passes needs an .exr file, or a folder/ with --format exr"));
    }
    if passes.is_empty() {
        let wanted = Pass::value_variants().iter().zip(shot.passes);
        passes.extend(wanted.filter_map(|(pass, is_wanted)| is_wanted.then_some(pass)));
    }
    let (lead, seconds) = timing(&shot, opened.time(), seconds, kind.is_movie())?;
    let sets_spacing =
        options.particles.is_some() || options.set.iter().any(|it| it.is_under(&["spacing"]));
    if let Some(count) = shot.particles.filter(|_| !sets_spacing && opened.checkpoint.is_none()) {
        opened.file.scene.solver.spacing = Some(spacing_for(&opened.file.scene, count as usize));
    }
    if opened.file.scene.has_alpha()
        && matches!(kind, OutputKind::Jpeg | OutputKind::Video(Codec::H264))
    {
        tracing::warn!(
            "{} has no alpha, so what is transparent will be black. A .png, .exr or .mov keeps it",
            output.display()
        );
    }
    let output = kind.open(&output, size, fps)?;
    let job = RenderOptions {
        opened,
        code,
        device: options.device.clone(),
        gl,
        size,
        seconds,
        lead,
        fps,
        samples: samples.or(shot.samples),
        passes: kind.is_exr().then_some(passes),
        output,
    };

    let mut progress = None;
    let (report, outcome) = app::render(job, |done, share| {
        let progress = progress.get_or_insert_with(|| {
            interrupt::listen(|| ());
            Progress::start()
        });
        progress.show(share, || format!("{done:.2} s"));
        !interrupt::has_come()
    })?;
    drop(progress);
    let interrupted = interrupt::has_come();
    options.conclude(report.with("interrupted", interrupted), outcome.into())?;
    ensure!(!interrupted, "interrupted; what was drawn until then has been kept");
    Ok(())
}

/// The seconds to simulate from the run's `beginning`: before the first frame, and in all.
fn timing(shot: &Shot, beginning: f64, seconds: Option<f64>, is_movie: bool) -> Result<(f64, f64)> {
    let lead = if is_movie { (shot.start - beginning).max(0.0) } else { 0.0 };
    let usual = (shot.start - beginning).max(0.0) + Shot::USUAL_LENGTH;
    let seconds = seconds.or(shot.end.map(|end| end - beginning)).unwrap_or(usual);
    if seconds < lead {
        return Err(wrong_call(format!(
            "the render would end at {} s, before its first frame at {} s. Change --seconds or --start",
            (beginning + seconds) as f32,
            (beginning + lead) as f32
        )));
    }
    Ok((lead, seconds))
}

#[derive(Clone, Copy, PartialEq)]
enum OutputKind {
    Png,
    Jpeg,
    Exr,
    Video(Codec),
    Folder(FrameFormat),
}

impl OutputKind {
    fn of(path: &Path, format: Option<FrameFormat>, shot: &Shot) -> Result<Self> {
        let is_folder = path.to_string_lossy().ends_with(is_separator) || path.is_dir();
        let Some(extension) = path.extension().filter(|_| !is_folder) else {
            let is_exr = shot.format_for(false) == ShotFormat::Exr;
            let own = if is_exr { FrameFormat::Exr } else { FrameFormat::Png };
            return Ok(Self::Folder(format.unwrap_or(own)));
        };
        let kind = match &*extension.to_string_lossy().to_ascii_lowercase() {
            "png" => Self::Png,
            "jpg" | "jpeg" | "jfif" => Self::Jpeg,
            "exr" => Self::Exr,
            "mp4" => Self::Video(Codec::H264),
            "mov" => Self::Video(Codec::ProRes),
            _ => {
                return Err(wrong_call(format!(
                    "--output {} must end in .png, .jpg, .exr, .mp4, .mov or /",
                    path.display()
                )));
            }
        };
        if format == Some(FrameFormat::Exr) && kind != Self::Exr {
            return Err(wrong_call("--format is for a folder/ of frames"));
        }
        Ok(kind)
    }

    fn is_movie(self) -> bool {
        matches!(self, Self::Video(_) | Self::Folder(_))
    }

    fn is_exr(self) -> bool {
        matches!(self, Self::Exr | Self::Folder(FrameFormat::Exr))
    }

    fn open(self, path: &Path, size: [u32; 2], fps: f64) -> Result<Output> {
        match self {
            Self::Folder(_) => Movie::folder(path, size, if self.is_exr() { "exr" } else { "png" })
                .map(Output::Movie),
            Self::Video(codec) => Movie::video(path, size, fps, codec).map(Output::Movie),
            _ => check_writable(path, FileKind::Picture).map(|()| Output::Image(path.into())),
        }
    }
}
