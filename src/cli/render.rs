//! `millrace render`: draws a scene with no window.

use std::path::{Path, PathBuf, is_separator};

use anyhow::{Result, ensure};

use super::options::{SceneOptions, named_path, number_within, size};
use super::outcome::wrong_call;
use super::progress::Progress;
use crate::app::{self, Output, RenderOptions};
use crate::display::GlOptions;
use crate::interrupt;
use crate::results::{FileKind, Movie, check_writable, image_format};

const EXAMPLES: &str = "\
Examples:
  millrace render dam-break --seconds 1.2 --output splash.png
  millrace render fountain --particles 1M --seconds 8 --size 1920x1080 --output fountain.mp4
  millrace render mine.toml --set look.style=pressure --fps 30 --output frames/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a checkpoint, or the name of a built-in scene
    scene: PathBuf,
    /// A .png, .jpg or .exr of the last moment, an .mp4, or a folder/ of frames
    #[arg(short, long, value_name = "FILE|DIR/", value_parser = named_path())]
    output: PathBuf,
    /// How much time to simulate
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = number_within(0.0, 1e6))]
    seconds: f64,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Frames a second. The scene's time_scale makes it slow motion
    #[arg(long, value_name = "F", default_value_t = 60.0, value_parser = number_within(0.01, 1e4))]
    fps: f64,
    /// Trace each pixel this often, on any device. Left out: 32, on a GPU that traces
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65536))]
    samples: Option<u32>,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    gl: GlOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { scene, output, seconds, size, fps, samples, options, gl } = arguments;
    let (opened, code) = (options.load(Some(&scene))?, options.code()?);
    options.check_overwrites(Some(&scene), &opened.file, &[], &[Some(&output)])?;
    options.check_report()?;
    let output = open_output(&output, size, fps)?;
    let job = RenderOptions {
        opened,
        code,
        device: options.device.clone(),
        gl,
        size,
        seconds,
        fps,
        samples,
        output,
    };

    let mut progress = None;
    let (report, outcome) = app::render(job, |done| {
        let progress = progress.get_or_insert_with(|| {
            interrupt::listen(|| ());
            Progress::start()
        });
        progress.show(done / seconds, || format!("{done:.2} s"));
        !interrupt::has_come()
    })?;
    drop(progress);
    let interrupted = interrupt::has_come();
    options.conclude(report.with("interrupted", interrupted), outcome.into())?;
    ensure!(!interrupted, "interrupted; what was drawn until then has been kept");
    Ok(())
}

fn open_output(path: &Path, size: [u32; 2], fps: f64) -> Result<Output> {
    let is_folder = path.to_string_lossy().ends_with(is_separator) || path.is_dir();
    match path.extension().filter(|_| !is_folder) {
        None => Movie::folder(path, size).map(Output::Movie),
        Some(extension) if extension.eq_ignore_ascii_case("mp4") => {
            Movie::video(path, size, fps).map(Output::Movie)
        }
        Some(extension) if extension.eq_ignore_ascii_case("exr") => {
            check_writable(path, FileKind::Picture).map(|()| Output::Light(path.into()))
        }
        Some(_) if image_format(path).is_some() => {
            check_writable(path, FileKind::Picture).map(|()| Output::Image(path.into()))
        }
        Some(_) => Err(wrong_call(format!(
            "--output {} must end in .png, .jpg, .exr, .mp4 or /",
            path.display()
        ))),
    }
}
