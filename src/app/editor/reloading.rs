//! Reloading the scene, the force, the kernels and the shaders when they are saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::document::Document;
use super::watch::{Watch, Watched, source_folder};
use crate::app::background::{Background, Wake};
use crate::app::engine::is_build_error;
use crate::app::notices::{Notices, Problem};
use crate::app::viewport::Viewport;
use crate::scene::SceneFile;
use crate::sim::Code;

/// The files that the command line names, and how to read them again.
pub struct Sources {
    /// Reads the scene with `--set` and `--particles`. `None` once the document is saved or
    /// replaced.
    pub read_scene: Option<Arc<dyn Fn() -> Result<SceneFile> + Send + Sync>>,
    pub read_force: Box<dyn Fn() -> Result<Code>>,
    pub force: Option<PathBuf>,
    /// `--watch`: the folder of kernels and shaders.
    pub folder: Option<PathBuf>,
}

impl Sources {
    fn read_code(&self) -> Result<Arc<Code>> {
        let kernel_folder = self.folder.as_ref().map(|folder| source_folder(folder, "kernels"));
        Ok(Arc::new(Code { kernel_folder, ..(self.read_force)()? }))
    }

    fn paths(&self, file: &SceneFile) -> Vec<(Watched, PathBuf)> {
        let mut paths = Vec::new();
        if let Some(path) = &file.path {
            paths.push((Watched::Scene, path.clone()));
            paths.extend(file.named_paths().map(|path| (Watched::Mesh, path.into())));
        }
        paths.extend(self.force.clone().map(|path| (Watched::Code, path)));
        if let Some(folder) = &self.folder {
            for (kind, name) in [(Watched::Code, "kernels"), (Watched::Shaders, "shaders")] {
                let root = source_folder(folder, name);
                // Only `picture` has folders of its own inside it.
                let listings = [&root, &root.join("picture")].map(|it| it.read_dir());
                let inside = listings.into_iter().flatten().flatten().flatten().map(|it| it.path());
                paths.extend(inside.filter(|path| path.is_dir()).map(|path| (kind, path)));
                paths.push((kind, root));
            }
        }
        paths
    }
}

pub struct Reloader {
    sources: Sources,
    code: Arc<Code>,
    watch: Option<Watch>,
    /// The file's new contents, until the user decides whether they replace the unsaved changes.
    changed_file: Option<SceneFile>,
    /// The scene that is being read again, and whether one of its meshes has changed.
    reading: Option<(Background<SceneFile>, bool)>,
    wake: Wake,
}

impl Reloader {
    /// `wake` is called whenever a watched file has been written.
    pub fn new(sources: Sources, wake: Wake) -> Result<Self> {
        Ok(Self {
            code: sources.read_code()?,
            sources,
            watch: None,
            changed_file: None,
            reading: None,
            wake,
        })
    }

    /// The user's code, as it was last read.
    pub fn code(&self) -> &Arc<Code> {
        &self.code
    }

    /// Whether editing a watched file could fix this error.
    pub fn can_fix(&self, error: &anyhow::Error) -> bool {
        let has_own_code = self.sources.force.is_some() || self.sources.folder.is_some();
        has_own_code && is_build_error(error)
    }

    /// When to call [`Self::reload`] again.
    pub fn due(&self) -> Option<Instant> {
        self.watch.as_ref()?.due()
    }

    /// Watches a scene's files, and the user's code.
    pub fn watch(&mut self, file: &SceneFile, notices: &mut Notices) {
        let (paths, wake) = (self.sources.paths(file), self.wake.clone());
        let watch = (!paths.is_empty()).then(|| Watch::new(paths, move || wake())).transpose();
        // The new watch starts before the old one ends, so that no change is missed.
        let old =
            std::mem::replace(&mut self.watch, notices.check(Problem::Watch, watch).flatten());
        if let (Some(new), Some(old)) = (&mut self.watch, old) {
            new.take_over(old);
        }
    }

    /// Starts to watch a file that has just been opened or saved.
    pub fn switch_to(&mut self, file: &SceneFile, notices: &mut Notices) {
        (self.sources.read_scene, self.changed_file, self.reading) = (None, None, None);
        notices.clear(&[Problem::Action, Problem::SceneFile]);
        self.watch(file, notices);
    }

    /// Reloads what has been saved, and returns whether there was anything.
    pub fn reload(
        &mut self,
        document: &mut Document,
        viewport: &mut Viewport,
        notices: &mut Notices,
    ) -> bool {
        let changes = self.watch.as_mut().map(Watch::changes).unwrap_or_default();
        for change in &changes {
            match change {
                Watched::Scene | Watched::Mesh => {
                    let was_mesh = self.reading.take().is_some_and(|(_, is_mesh)| is_mesh);
                    let reading =
                        self.reader(document).map(|read| Background::start(&self.wake, read));
                    self.reading = reading.map(|it| (it, was_mesh || *change == Watched::Mesh));
                }
                Watched::Shaders => self.reload_shaders(viewport, notices),
                Watched::Code => {
                    if let Some(code) = notices.check(Problem::ForceFile, self.sources.read_code())
                    {
                        self.code = code;
                    }
                    // The shaders include some of the kernels' files.
                    self.reload_shaders(viewport, notices);
                }
            }
        }
        let read = self.reading.as_ref().and_then(|(it, is_mesh)| Some((it.poll()?, *is_mesh)));
        let Some((file, mesh_changed)) = read else { return !changes.is_empty() };
        self.reading = None;
        self.take_scene(file, document, mesh_changed, notices);
        true
    }

    pub fn reload_shaders(&self, viewport: &mut Viewport, notices: &mut Notices) {
        if let Some(folder) = &self.sources.folder {
            let outcome = viewport.canvas.reload_shaders(&source_folder(folder, "shaders"));
            if notices.check(Problem::Shaders, outcome).is_some() {
                tracing::debug!("the shaders have been reloaded");
            }
        }
    }

    /// Reads the scene's file again at once, for a change that no watch has told of.
    pub fn reload_scene(&mut self, document: &mut Document, notices: &mut Notices) {
        if let Some(read) = self.reader(document) {
            self.take_scene(read(), document, false, notices);
        }
    }

    fn reader(&self, document: &Document) -> Option<impl FnOnce() -> Result<SceneFile> + use<>> {
        let (path, read) = (document.file.path.clone()?, self.sources.read_scene.clone());
        Some(move || read.map_or_else(|| Ok(SceneFile::open(path, &[])?), |read| read()))
    }

    fn take_scene(
        &mut self,
        file: Result<SceneFile>,
        document: &mut Document,
        mesh_changed: bool,
        notices: &mut Notices,
    ) {
        let Some(file) = notices.check(Problem::SceneFile, file) else { return };
        // Millrace's own saves trigger the watch too, and are ignored.
        if !document.file.has_changed_on_disk() && !mesh_changed {
            self.changed_file = None;
            return;
        }
        self.changed_file = Some(file);
        if !document.is_unsaved() {
            self.load_changed_file(document, notices);
        }
    }

    /// Whether the file has changed while the document has unsaved changes, so that the user must choose.
    pub fn has_conflict(&self) -> bool {
        self.changed_file.is_some()
    }

    /// Takes the file's version. Undo brings back any unsaved changes.
    pub fn load_changed_file(&mut self, document: &mut Document, notices: &mut Notices) {
        let Some(file) = self.changed_file.take() else { return };
        notices.inform(format!("Reloaded {}", file.name));
        document.reload(file);
        self.watch(&document.file, notices);
    }

    /// Leaves both versions as they are. The next save asks again.
    pub fn postpone_conflict(&mut self) {
        self.changed_file = None;
    }

    /// Keeps the window's version, which a save then puts in the place of the file's.
    pub fn keep_document(&mut self, document: &mut Document) {
        document.file = self.changed_file.take().unwrap_or_else(|| document.file.clone());
    }
}
