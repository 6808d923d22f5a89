//! `millrace import`: a SPlisHSPlasH scene as one of ours.

use std::path::PathBuf;

use anyhow::Result;

use crate::scene::SceneFile;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  millrace import Scenes/DamBreakModel.json > dam.toml")]
pub struct Arguments {
    /// The JSON scene. What is approximated or ignored is listed at the top of the result
    file: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<()> {
    super::outcome::print(&SceneFile::import(&arguments.file, &[])?.text)
}
