//! Where files go that the user has not named.

use std::path::PathBuf;

use anyhow::{Context, Result};

pub fn data_folder() -> Result<PathBuf> {
    let folder = dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("millrace");
    std::fs::create_dir_all(&folder).with_context(|| format!("can't make {}", folder.display()))?;
    Ok(folder)
}
