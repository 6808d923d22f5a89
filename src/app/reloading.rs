//! Reloading the scene, the force, the kernels and the shaders when they are saved.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::Launch;
use super::desk::Trouble;
use super::watch::{Watch, Watched, sources};
use super::window::{App, waker};
use crate::compute;
use crate::scene::SceneFile;
use crate::sim::Code;

pub struct Files {
    pub code: Arc<Code>,
    /// Whether the command line's `--set` and `--particles` still apply to the open scene.
    pub from_launch: bool,
    watch: Option<Watch>,
    has_own_code: bool,
}

impl Files {
    pub fn new(launch: &Launch) -> Result<Self> {
        let has_own_code = launch.force.is_some() || launch.watch.is_some();
        Ok(Self { code: read_code(launch)?, from_launch: true, watch: None, has_own_code })
    }

    /// Whether saving a watched file could cure this.
    pub fn can_mend(&self, error: &anyhow::Error) -> bool {
        self.has_own_code && matches!(error.downcast_ref(), Some(compute::Error::Build { .. }))
    }

    pub fn due(&self) -> Option<Instant> {
        self.watch.as_ref()?.due()
    }
}

fn read_code(launch: &Launch) -> Result<Arc<Code>> {
    let kernel_folder = launch.watch.as_ref().map(|folder| sources(folder, "kernels"));
    Ok(Arc::new(Code { kernel_folder, ..(launch.code)()? }))
}

impl App<'_> {
    /// Watches the open scene's files, and the user's code.
    pub fn watch_files(&mut self) {
        let file = &self.desk.document.file;
        let mut paths: Vec<_> =
            file.path.iter().map(|path| (Watched::Scene, path.clone())).collect();
        paths.extend(
            file.mesh_paths()
                .filter(|_| file.path.is_some())
                .map(|path| (Watched::Mesh, path.into())),
        );
        paths.extend(self.launch.force.clone().map(|path| (Watched::Code, path)));
        if let Some(folder) = &self.launch.watch {
            let kernels = sources(folder, "kernels");
            paths.extend([(Watched::Code, kernels.join("sim")), (Watched::Code, kernels)]);
            paths.push((Watched::Shaders, sources(folder, "shaders")));
        }
        let watch = (!paths.is_empty()).then(|| Watch::new(paths, waker(&self.proxy))).transpose();
        let watch = self.desk.check(Trouble::Watch, watch).flatten();
        // The old one goes last, with nothing missed in between.
        let old = std::mem::replace(&mut self.files.watch, watch);
        if let (Some(new), Some(old)) = (&mut self.files.watch, old) {
            new.take_over(old);
        }
    }

    /// Reloads what has been saved, and says whether there was anything.
    pub fn reload_files(&mut self) -> bool {
        let changes = self.files.watch.as_mut().map(Watch::changes).unwrap_or_default();
        for change in &changes {
            match change {
                Watched::Scene | Watched::Mesh => self.reload_scene(*change == Watched::Mesh),
                Watched::Shaders => self.reload_shaders(),
                Watched::Code => {
                    if let Some(code) = self.desk.check(Trouble::ForceFile, read_code(&self.launch))
                    {
                        self.files.code = code;
                    }
                }
            }
        }
        !changes.is_empty()
    }

    pub fn reload_shaders(&mut self) {
        if let Some(folder) = &self.launch.watch {
            let outcome = self.stage.reload_shaders(&sources(folder, "shaders"));
            if self.desk.check(Trouble::Shaders, outcome).is_some() {
                tracing::debug!("the shaders have been reloaded");
            }
        }
    }

    fn reload_scene(&mut self, mesh_changed: bool) {
        let Some(path) = &self.desk.document.file.path else { return };
        let file = if self.files.from_launch {
            (self.launch.reopen)()
        } else {
            SceneFile::open(path, &[])
        };
        let Some(file) = self.desk.check(Trouble::SceneFile, file) else { return };
        // Our own Save comes back here too.
        if file.text == self.desk.document.file.text && !mesh_changed {
            return;
        }
        let edits = if self.desk.document.is_unsaved() {
            ". Undo brings back your unsaved changes"
        } else {
            ""
        };
        self.desk.tell(format!("Reloaded {}{edits}", file.name));
        self.desk.document.reload(file);
        self.watch_files();
    }
}
