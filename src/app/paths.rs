//! Where files go that the user has not named.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn data_folder() -> Result<PathBuf> {
    let folder = dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("millrace");
    std::fs::create_dir_all(&folder).with_context(|| format!("can't make {}", folder.display()))?;
    Ok(folder)
}

/// The first of `stem-1.extension`, `stem-2.extension` and so on that is free.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = (1u64..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
