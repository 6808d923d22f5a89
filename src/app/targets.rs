//! The parts of the window that an action can change, and the steps that involve several of them.

use std::path::Path;

use anyhow::{Result, ensure};
use winit::window::Window;

use super::actions::{Action, FileUse};
use super::camera::Camera;
use super::editor::{Editor, QuickSave, Tool};
use super::jobs::Jobs;
use super::loader::{Loaded, Loader, Picked};
use super::notices::Notices;
use super::panel::{Dialog, Page, PanelState, PathField};
use super::player::Player;
use super::plot_data::{self, Graph};
use super::presenter::Presenter;
use super::recorder::Recorder;
use super::scene_files::SceneFiles;
use super::solver_thread::{Restart, Task};
use crate::results::Start;
use crate::scene::{Entry, Scene, SceneFile};

pub struct Targets<'a, 'gl> {
    pub window: &'a Window,
    pub player: &'a mut Player,
    pub presenter: &'a mut Presenter<'gl>,
    pub files: &'a mut SceneFiles,
    pub loader: &'a mut Loader,
    pub jobs: &'a mut Jobs,
    pub editor: &'a mut Editor,
    pub camera: &'a mut Camera,
    pub recorder: &'a mut Recorder,
    pub panel: &'a mut PanelState,
    pub notices: &'a mut Notices,
}

impl Targets<'_, '_> {
    /// Writes a file, or starts to read one.
    pub fn use_file(&mut self, file_use: FileUse, path: &Path) -> Result<()> {
        let document = &self.editor.document;
        let graphs = |plots| Graph::all(plots, &document.scene, self.player.solver.statistics());
        match file_use {
            FileUse::PlotTable(plots) => plot_data::save_table(&graphs(plots), path)?,
            FileUse::PlotPicture(plots) => {
                plot_data::save_picture(&graphs(plots), &self.panel.comparisons, path)?
            }
            FileUse::Maps => return self.complete_maps(Some(Task::Maps(path.into()))),
            _ => {
                self.loader.read(file_use, path, document);
                return Ok(());
            }
        }
        self.notices.inform(format!("Saved {}", path.display()));
        Ok(())
    }

    /// Shows a path with its error, so that the user can correct it.
    pub fn ask_again(&mut self, file_use: FileUse, path: &Path, error: anyhow::Error) {
        self.panel.dialog =
            Some(Dialog::File { file_use, path: PathField::with_error(path, error) });
    }

    /// Puts what has been read to its use.
    pub fn take(&mut self, loaded: Loaded, picked: Option<&Picked>) -> Result<()> {
        let document = &mut self.editor.document;
        match loaded {
            Loaded::Start(start) => self.open(*start),
            Loaded::QuickSave(start)
                if self.editor.quick_save.restore(&start.file.scene, document) =>
            {
                self.player.restart(Restart::at(start.checkpoint.map(|it| it.state)));
                self.notices.inform("Loaded the quick save");
            }
            Loaded::QuickSave(_) if document.is_unsaved() => {
                let then = Action::UseFile(FileUse::Open, QuickSave::existing_path()?).into();
                self.panel.dialog = Some(Dialog::Unsaved { then });
            }
            Loaded::QuickSave(start) => self.open(*start),
            Loaded::Landscape(scene) => {
                let mut file = SceneFile::blank()?;
                picked.iter().for_each(|(_, path)| file.name = path.to_string_lossy().into());
                self.begin_building(file, Some(*scene));
                self.notices
                    .inform("The terrain has its true size. Add rain or an inflow under River");
            }
            Loaded::Entry(entry) => self.add(*entry)?,
            Loaded::Edit(scenes) => {
                let [before, after] = *scenes;
                ensure!(document.scene == before, "The scene has changed meanwhile. Try again");
                document.scene = after;
                if document.scene.world.tank.size != before.world.tank.size {
                    self.camera.reset(&document.scene);
                    // A crop moves the ground from under the water.
                    if document.scene.world.map_frame().is_some() {
                        self.player.restart(Restart::Beginning);
                    }
                }
            }
            Loaded::Measurements(measured) => {
                (self.panel.comparisons, self.panel.page) = (measured, Page::Plots)
            }
        }
        if let Some((FileUse::Open | FileUse::Mesh(_) | FileUse::Panorama, path)) = picked {
            self.files.recent.add(path);
        }
        Ok(())
    }

    fn open(&mut self, Start { file, checkpoint, .. }: Start) {
        checkpoint.iter().for_each(|it| it.warn_of_another_force(self.files.reloader.code()));
        self.notices.inform(format!("Opened {}", file.name));
        self.replace_scene(file, None, Restart::at(checkpoint.map(|it| it.state)));
        if self.editor.tools.active.has_handles() {
            self.editor.tools.active = Tool::Stir;
        }
        self.player.playback.paused = false;
    }

    /// Opens a scene that has no water yet, paused and with the editing tools.
    pub fn begin_building(&mut self, file: SceneFile, edited: Option<Scene>) {
        self.replace_scene(file, edited, Restart::Beginning);
        (self.player.playback.paused, self.panel.page) = (true, Page::Objects);
        self.editor.tools.begin_editing();
    }

    /// `edited` is the file's scene with unsaved changes.
    pub fn replace_scene(&mut self, file: SceneFile, edited: Option<Scene>, restart: Restart) {
        self.files.reloader.switch_to(&file, self.notices);
        self.editor.open(file);
        let document = &mut self.editor.document;
        edited.into_iter().for_each(|scene| document.scene = scene);
        self.camera.reset(&document.scene);
        self.player.open(document, restart);
        self.panel.timeline.fit();
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.files.save(&mut self.editor.document, path, self.notices)
    }

    /// Adds an object, and gives it the handles.
    pub fn add(&mut self, entry: Entry) -> Result<()> {
        self.editor.add(entry)?;
        self.editor.tools.begin_editing();
        self.keep_resolution();
        Ok(())
    }

    pub fn keep_resolution(&mut self) {
        if self.editor.keep_resolution(self.player.status()) {
            self.notices
                .inform("The spacing is no longer automatic, so that the water keeps its detail");
        }
    }

    /// Makes the flood maps hold all of the history, which may mean playing it again, and then carries out a task.
    pub fn complete_maps(&mut self, task: Option<Task>) -> Result<()> {
        ensure!(!self.editor.document.scene.solver.method.is_sph(), "Only FLIP makes maps");
        let statistics = self.player.solver.statistics();
        let start = statistics.seekable.as_ref().map_or(0.0, |it| it.start);
        let is_partial = statistics.maps_since.is_none_or(|since| since > start);
        if is_partial {
            self.notices
                .inform("The maps were not kept from the start, so the run is played again");
            self.player.solver.queue_task(Task::KeepMaps);
        }
        self.player.finish_with(is_partial, task);
        Ok(())
    }
}
