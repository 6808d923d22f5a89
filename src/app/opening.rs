//! What comes of a path that is opened or dropped.

use std::path::Path;

use anyhow::Result;

use crate::files::input;
use crate::results::Start;
use crate::scene::BUILT_IN;
use crate::sim::{Code, spacing_for};

/// A mesh is added to the scene. All else replaces it.
pub fn is_mesh(path: &Path) -> bool {
    matches!(&*input::extension(path), "obj" | "stl" | "ply" | "asc" | "png")
}

pub struct Opener {
    /// `--particles`, which holds for every built-in scene.
    pub particles: Option<usize>,
}

impl Opener {
    /// A scene file, a checkpoint or a built-in scene, which is to run with this code.
    pub fn open(&self, source: &Path, code: &Code) -> Result<Start> {
        let mut start = Start::open(source, &[])?;
        let is_built_in = !source.is_file() && BUILT_IN.iter().any(|scene| source == scene.name);
        if let Some(count) = self.particles.filter(|_| is_built_in) {
            start.file.scene.solver.spacing = Some(spacing_for(&start.file.scene, count));
        }
        start.checkpoint.iter().for_each(|it| it.warn_of_another_force(code));
        Ok(start)
    }
}
