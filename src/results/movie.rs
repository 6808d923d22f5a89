//! Pictures: one image, a folder of them, or a video through ffmpeg.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, ensure};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, Rgb32FImage, RgbImage};
use tempfile::TempPath;

use super::ffmpeg::Encoder;
use super::frame_folder::FrameFolder;
use super::kind::FileKind;
use crate::files::atomic::{draft_for, path_for_part, write_atomically};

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

/// OpenEXR.
pub fn save_light(image: &Rgb32FImage, path: &Path) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::OpenExr)?;
    write_atomically(path, |file| file.write_all(bytes.get_ref()))
}

/// A run of frames. They are encoded on a thread of their own, while the next is drawn.
pub struct Movie {
    path: PathBuf,
    size: [u32; 2],
    frames: Option<SyncSender<RgbImage>>,
    writer: Option<JoinHandle<Result<()>>>,
    /// A video's file, and the one that it is to become.
    draft: Option<(TempPath, PathBuf)>,
}

impl Movie {
    /// `frame_00000.png` and so on. A folder that has such frames already is refused.
    pub fn folder(path: &Path, size: [u32; 2]) -> Result<Self> {
        let folder = FrameFolder::lock(path, "pictures")?;
        let is_frame = |name: &str| name.starts_with("frame_") && name.ends_with(".png");
        ensure!(
            !fs::read_dir(path)?
                .flatten()
                .any(|entry| is_frame(&entry.file_name().to_string_lossy())),
            "{} holds the frames of an earlier run: remove them, or name another folder",
            path.display()
        );
        Ok(Self::start(path, size, move |frames| {
            (frames.into_iter().enumerate()).try_for_each(|(index, frame)| {
                save_image(&frame, &folder.path().join(format!("frame_{index:05}.png")))
            })
        }))
    }

    /// H.264 in an MP4. It takes the place of `path` only once it is whole.
    pub fn video(path: &Path, size: [u32; 2], fps: f64) -> Result<Self> {
        let cant_write = format!("can't write {}", path.display());
        // ffmpeg goes back to the start of its file, which a pipe or a device can't do.
        ensure!(path.is_file() || !path.exists(), "{cant_write}: it is not a plain file");
        FileKind::Video.check(path)?;
        let (draft, target) = draft_for(path).context(cant_write.clone())?;
        let draft = draft.into_temp_path();
        let encoder = Encoder::start(&draft, size, fps)?;
        let mut movie =
            Self::start(path, size, |frames| encoder.encode(frames).context(cant_write));
        movie.draft = Some((draft, target));
        Ok(movie)
    }

    fn start(
        path: &Path,
        size: [u32; 2],
        write: impl FnOnce(&mut dyn Iterator<Item = RgbImage>) -> Result<()> + Send + 'static,
    ) -> Self {
        let (frames, incoming) = mpsc::sync_channel(4);
        let writer = thread::spawn(move || write(&mut incoming.into_iter()));
        Self { path: path.into(), size, frames: Some(frames), writer: Some(writer), draft: None }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn add(&mut self, frame: RgbImage) -> Result<()> {
        match self.frames.as_ref().map(|frames| frames.send(frame)) {
            Some(Ok(())) => Ok(()),
            _ => self.close(false),
        }
    }

    /// Waits until everything is written, and returns where.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.close(true).map(|()| self.path.clone())
    }

    /// The same for one that has been cut short, which replaces no older video.
    pub fn finish_early(mut self) -> Result<()> {
        self.close(false)
    }

    fn close(&mut self, is_whole: bool) -> Result<()> {
        self.frames = None;
        let writer = self.writer.take().context("the recording has failed")?;
        writer.join().map_err(|_| anyhow!("the thread that writes frames has stopped"))??;
        let Some((draft, target)) = self.draft.take() else { return Ok(()) };
        let target = if is_whole { target } else { path_for_part(&target) };
        draft.persist(target).with_context(|| format!("can't write {}", self.path.display()))
    }
}

impl Drop for Movie {
    /// After an error elsewhere, the frames so far are still worth having.
    fn drop(&mut self) {
        let _ = self.close(false);
    }
}
