//! The data folder, which holds quick saves, backups and other files that the user doesn't name.

use std::path::PathBuf;

use anyhow::{Context, Result};

pub fn data_folder() -> Result<PathBuf> {
    let folder = dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("millrace");
    std::fs::create_dir_all(&folder).with_context(|| format!("can't make {}", folder.display()))?;
    Ok(folder)
}
