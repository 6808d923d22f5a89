//! Pictures: one image, a folder of them, or a video through ffmpeg.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};

use super::atomic::{draft_for, write_atomically};

const NO_FFMPEG: &str = "a video needs ffmpeg, which is not installed or not on the PATH. Install it \
                         (on Debian or Ubuntu: apt install ffmpeg), or render to a folder of frames";

/// PNG or JPEG, by the extension. `None` for any other.
pub fn image_format(path: &Path) -> Option<ImageFormat> {
    ImageFormat::from_path(path)
        .ok()
        .filter(|format| [ImageFormat::Png, ImageFormat::Jpeg].contains(format))
}

pub fn save_image(image: &RgbImage, path: &Path) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    match image_format(path) {
        Some(ImageFormat::Jpeg) => {
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90))
        }
        _ => image.write_to(&mut bytes, ImageFormat::Png),
    }?;
    write_atomically(path, |file| file.write_all(bytes.get_ref()))
}

/// A run of frames. They are encoded on a thread of their own, while the next is drawn.
pub struct Movie {
    path: PathBuf,
    size: [u32; 2],
    frames: Option<SyncSender<RgbImage>>,
    writer: Option<JoinHandle<Result<()>>>,
}

impl Movie {
    /// `frame_00000.png` and so on. A folder that has such frames already is refused.
    pub fn folder(path: &Path, size: [u32; 2]) -> Result<Self> {
        fs::create_dir_all(path)
            .with_context(|| format!("can't make the folder {}", path.display()))?;
        let is_frame = |name: &str| name.starts_with("frame_") && name.ends_with(".png");
        ensure!(
            !fs::read_dir(path)?
                .flatten()
                .any(|entry| is_frame(&entry.file_name().to_string_lossy())),
            "{} holds the frames of an earlier run: remove them, or name another folder",
            path.display()
        );
        let folder = path.to_owned();
        Ok(Self::start(path, size, move |frames| {
            (frames.into_iter().enumerate()).try_for_each(|(index, frame)| {
                save_image(&frame, &folder.join(format!("frame_{index:05}.png")))
            })
        }))
    }

    /// H.264 in an MP4. It takes the place of `path` only once it is whole.
    pub fn video(path: &Path, size: [u32; 2], fps: f64) -> Result<Self> {
        let cant_write = || format!("can't write {}", path.display());
        // ffmpeg goes back to the start of its file, which a pipe or a device can't do.
        ensure!(path.is_file() || !path.exists(), "{}: it is not a plain file", cant_write());
        let (draft, target) = draft_for(path).with_context(cant_write)?;
        let draft = draft.into_temp_path();
        // A file, since a pipe that nobody reads would fill and stall the encoder.
        let mut log = tempfile::tempfile()?;
        let mut ffmpeg = start_ffmpeg(&draft, size, fps, log.try_clone()?)?;
        Ok(Self::start(path, size, move |frames| {
            let mut input = ffmpeg.stdin.take().context("ffmpeg takes no input")?;
            let mut count = 0;
            let written = frames
                .into_iter()
                .inspect(|_| count += 1)
                .try_for_each(|frame| input.write_all(&frame));
            drop(input);
            let status = ffmpeg.wait()?;
            ensure!(count > 0, "no frame was recorded");
            if !status.success() || written.is_err() {
                let mut said = String::new();
                log.rewind().and_then(|()| log.read_to_string(&mut said))?;
                bail!("ffmpeg failed ({status}): {}", said.trim());
            }
            draft.persist(&target).with_context(|| format!("can't write {}", target.display()))
        }))
    }

    fn start(
        path: &Path,
        size: [u32; 2],
        write: impl FnOnce(&mut dyn Iterator<Item = RgbImage>) -> Result<()> + Send + 'static,
    ) -> Self {
        let (frames, incoming) = mpsc::sync_channel(4);
        let writer = thread::spawn(move || write(&mut incoming.into_iter()));
        Self { path: path.into(), size, frames: Some(frames), writer: Some(writer) }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn add(&mut self, frame: RgbImage) -> Result<()> {
        match self.frames.as_ref().map(|frames| frames.send(frame)) {
            Some(Ok(())) => Ok(()),
            _ => self.close(),
        }
    }

    /// Waits until everything is written, and returns where.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.close().map(|()| self.path.clone())
    }

    fn close(&mut self) -> Result<()> {
        self.frames = None;
        let writer = self.writer.take().context("the recording has failed")?;
        writer.join().map_err(|_| anyhow!("the thread that writes frames has stopped"))?
    }
}

impl Drop for Movie {
    /// After an error elsewhere, the frames so far are still worth having.
    fn drop(&mut self) {
        let _ = self.close();
    }
}

fn start_ffmpeg(output: &Path, [width, height]: [u32; 2], fps: f64, log: File) -> Result<Child> {
    let mut command = Command::new("ffmpeg");
    command.args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgb24"]);
    command.arg("-video_size").arg(format!("{width}x{height}"));
    command.arg("-framerate").arg(fps.to_string()).args(["-i", "-"]);
    // Players want even sides, and take video of this size to be BT.709.
    command.args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709"]);
    command.args(["-colorspace", "bt709"]);
    command.args(["-pix_fmt", "yuv420p", "-crf", "18", "-movflags", "+faststart", "-f", "mp4"]);
    command.arg(output).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log);
    // Ctrl-C is for us, who then end the video properly.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!(NO_FFMPEG),
        _ => anyhow!(error).context("ffmpeg can't be started"),
    })
}
