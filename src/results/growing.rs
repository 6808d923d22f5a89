//! A file that is appended to, and is valid after each append.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use crate::files::atomic::{draft_for, path_for_part};

/// A new file starts as a temporary draft, so an older file stays until [`publish`](Self::publish).
pub struct GrowingFile {
    path: PathBuf,
    file: File,
    /// The draft, and the path that it will be renamed to.
    draft: Option<(TempPath, PathBuf)>,
    /// The length in bytes, without the footer.
    length: u64,
    footer: &'static str,
    is_cut_short: bool,
}

impl GrowingFile {
    /// `footer` always stays at the end of the file.
    pub fn create(path: &Path, footer: &'static str) -> Result<Self> {
        let (draft, target) = draft_for(path).with_context(|| cant_write(path))?;
        let (file, draft) = draft.into_parts();
        let draft = Some((draft, target));
        Ok(Self { path: path.into(), file, draft, length: 0, footer, is_cut_short: false })
    }

    /// Opens a file for appending after its first `length` bytes, and discards the rest.
    pub fn reopen(path: &Path, length: u64, footer: &'static str) -> Result<Self> {
        let file = File::options().write(true).open(path).with_context(|| cant_write(path))?;
        file.set_len(length).with_context(|| cant_write(path))?;
        let mut growing =
            Self { path: path.into(), file, draft: None, length, footer, is_cut_short: false };
        growing.append("").map(|()| growing)
    }

    /// The length in bytes, without the footer.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Adds all of the text, or none of it.
    pub fn append(&mut self, text: &str) -> Result<()> {
        let written = self.end_with(text);
        self.is_cut_short = written.is_err();
        if written.is_ok() {
            self.length += text.len() as u64;
        } else {
            // Restoring the old length and footer needs no new disk space.
            let _ = self.file.set_len(self.length + self.footer.len() as u64);
            let _ = self.end_with("");
        }
        written.with_context(|| cant_write(&self.path))
    }

    fn end_with(&mut self, text: &str) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all([text, self.footer].concat().as_bytes())
    }

    /// Flushes the file to the disk, and renames it if it is a draft. An incomplete draft is saved
    /// beside an older file instead of replacing it.
    pub fn publish(&mut self) -> Result<()> {
        self.file.sync_all().with_context(|| cant_write(&self.path))?;
        let Some((draft, target)) = self.draft.take_if(|_| self.length > 0) else {
            return Ok(());
        };
        let target = if self.is_cut_short { path_for_part(&target) } else { target };
        draft.persist(target).with_context(|| cant_write(&self.path))
    }
}

fn cant_write(path: &Path) -> String {
    format!("can't write {}", path.display())
}
