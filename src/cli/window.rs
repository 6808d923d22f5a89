//! `millrace [SCENE]`: the window.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::options::SceneOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, a checkpoint, or the name of a built-in scene
    scene: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    arguments.options.load(arguments.scene.as_deref())?;
    bail!("there is no window yet")
}
