//! The files that a mesh's file refers to: buffers, materials, textures and further frames.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::input::{self, MEGABYTE, excerpt};

/// The limit for a mesh and all the files that it refers to.
pub const MAX_BYTES: u64 = 500 * MEGABYTE;

#[derive(Default)]
pub struct SideFiles {
    /// `None` if the mesh came from no file.
    folder: Option<PathBuf>,
    bytes_read: u64,
    /// Whether material files and textures are passed over.
    pub skip_materials: bool,
    /// Every file that has been read.
    pub paths: Vec<PathBuf>,
}

impl SideFiles {
    pub fn beside(mesh: &Path) -> Self {
        Self { folder: mesh.parent().map(Into::into), ..Self::default() }
    }

    pub fn read_path(&mut self, path: &Path, what: &str) -> Result<Vec<u8>> {
        let bytes = input::read_bytes(path, what, MAX_BYTES)?;
        self.bytes_read += bytes.len() as u64;
        ensure!(
            self.bytes_read <= MAX_BYTES,
            "its files together are larger than the limit of {} MB",
            MAX_BYTES / MEGABYTE
        );
        self.paths.push(std::path::absolute(path)?);
        Ok(bytes)
    }

    /// Reads a file by its path from the mesh's folder, or else by its last part alone. A whole path
    /// is that of the author's computer, or of a server, and is never followed.
    pub fn read(&mut self, name: &str, what: &str) -> Result<Vec<u8>> {
        let name = name.replace('\\', "/");
        let is_relative = !name.starts_with('/') && !name.contains(':');
        let names = is_relative.then_some(&*name).into_iter().chain(name.rsplit(['/', ':']).next());
        let path = (names.filter_map(|name| Some(self.folder.as_ref()?.join(name))))
            .find(|path| path.is_file())
            .with_context(|| format!("its {what} `{}` is not beside it", excerpt(&name)))?;
        self.read_path(&path, what)
    }
}
