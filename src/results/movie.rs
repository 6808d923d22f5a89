//! Saves pictures as a folder of images, or as a video through ffmpeg.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

use super::ffmpeg::{Codec, Encoder};
use super::frame_folder::FrameFolder;
use super::kind::FileKind;
use super::still::Still;
use crate::files::atomic::{draft_for, path_for_part};

/// A sequence of frames. A second thread encodes each frame while the next is drawn.
pub struct Movie {
    path: PathBuf,
    size: [u32; 2],
    frames: Option<SyncSender<Still>>,
    writer: Option<JoinHandle<Result<()>>>,
    /// A video's temporary file, and the path that it will be renamed to.
    draft: Option<(TempPath, PathBuf)>,
}

impl Movie {
    /// Writes `frame_00000.png` and so on, or with another extension. It refuses a folder that already has such frames.
    pub fn folder(path: &Path, size: [u32; 2], extension: &'static str) -> Result<Self> {
        let folder = FrameFolder::lock(path, "pictures")?;
        let is_frame =
            |name: &str| name.starts_with("frame_") && name.ends_with(&format!(".{extension}"));
        ensure!(
            !fs::read_dir(path)?
                .flatten()
                .any(|entry| is_frame(&entry.file_name().to_string_lossy())),
            "{} holds the frames of an earlier run: remove them, or name another folder",
            path.display()
        );
        Ok(Self::start(path, size, move |frames| {
            (frames.into_iter().enumerate()).try_for_each(|(index, frame)| {
                frame.save(&folder.path().join(format!("frame_{index:05}.{extension}")))
            })
        }))
    }

    /// The video replaces `path` only once it is complete.
    pub fn video(path: &Path, size: [u32; 2], fps: f64, codec: Codec) -> Result<Self> {
        let cant_write = format!("can't write {}", path.display());
        // ffmpeg seeks back to the start of its file, which a pipe or a device doesn't allow.
        ensure!(path.is_file() || !path.exists(), "{cant_write}: it is not a plain file");
        FileKind::Video.check(path)?;
        let (draft, target) = draft_for(path).context(cant_write.clone())?;
        let draft = draft.into_temp_path();
        let encoder = Encoder::start(&draft, size, fps, codec)?;
        let mut movie = Self::start(path, size, |frames| {
            let images = frames.filter_map(|frame| match frame {
                Still::Pixels(image) => Some(image),
                Still::Channels(_) => None,
            });
            encoder.encode(images).context(cant_write)
        });
        movie.draft = Some((draft, target));
        Ok(movie)
    }

    fn start(
        path: &Path,
        size: [u32; 2],
        write: impl FnOnce(&mut dyn Iterator<Item = Still>) -> Result<()> + Send + 'static,
    ) -> Self {
        let (frames, incoming) = mpsc::sync_channel(4);
        let writer = thread::spawn(move || write(&mut incoming.into_iter()));
        Self { path: path.into(), size, frames: Some(frames), writer: Some(writer), draft: None }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn add(&mut self, frame: Still) -> Result<()> {
        match self.frames.as_ref().map(|frames| frames.send(frame)) {
            Some(Ok(())) => Ok(()),
            _ => self.close(false),
        }
    }

    /// Waits until everything is written, and returns the path.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.close(true).map(|()| self.path.clone())
    }

    /// Finishes an interrupted movie, which doesn't replace an older video.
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
