//! Carries out what keys and buttons ask for.

use std::path::{Path, PathBuf};

use anyhow::Result;
use winit::window::Fullscreen;

use super::desk::{Action, Dialog, Trouble};
use super::document::Document;
use super::files::{data_folder, unused_path};
use super::orders::FRAME;
use super::panel;
use super::tasks::Task;
use super::window::App;
use super::worker::Restart;
use crate::output::{Movie, Start, save_image};
use crate::render::{Orbit, View};
use crate::scene::{Scene, Shape};

fn is_mesh(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["obj", "stl", "ply"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

fn quick_save_path() -> Result<PathBuf> {
    Ok(data_folder()?.join("quick.checkpoint"))
}

impl App<'_> {
    pub fn act(&mut self) {
        for action in std::mem::take(&mut self.desk.actions) {
            tracing::debug!("{action:?}");
            let outcome = self.ask_or_do(action);
            if outcome.is_err() {
                self.desk.check(Trouble::Task, outcome);
            }
        }
        if self.camera != self.desk.document.scene.camera {
            self.frame_scene();
        }
        self.view.selected = self.desk.selected;
        let document = &self.desk.document;
        let title = format!(
            "{}{} - Millrace",
            document.name(),
            if document.is_unsaved() { "*" } else { "" }
        );
        if title != self.title {
            self.window.window().set_title(&title);
            self.title = title;
        }
    }

    fn ask_or_do(&mut self, action: Action) -> Result<()> {
        let replaces_scene = match &action {
            Action::Open(path) => !is_mesh(path),
            other => *other == Action::Quit,
        };
        if replaces_scene && self.desk.document.is_unsaved() {
            self.desk.dialog = Some(Dialog::Unsaved { then: action.into() });
            return Ok(());
        }
        self.perform(action)
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let desk = &mut self.desk;
        match action {
            Action::Pause => {
                desk.paused = !desk.paused;
                desk.troubles.remove(&Trouble::BlowUp);
            }
            Action::Step => (desk.paused, self.wishes.steps) = (true, self.wishes.steps + 1),
            Action::Reset => self.wishes.start = Some(Restart::Afresh),
            Action::Undo => desk.document.undo(),
            Action::Redo => desk.document.redo(),
            Action::Refine(factor) => desk.set_particles(desk.particles() * factor),
            Action::Use(tool) => desk.tool = tool,
            Action::NextStyle => {
                desk.document.scene.look.style = desk.document.scene.look.style.next()
            }
            Action::Frame => self.frame_scene(),
            Action::KeepView => desk.document.scene.camera = Some(self.view.orbit.as_camera()),
            Action::Panel => desk.shows_panel = !desk.shows_panel,
            Action::Help => desk.dialog = Some(Dialog::Keys),
            Action::FullScreen => {
                let window = self.window.window();
                window.set_fullscreen(
                    window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                );
            }
            Action::Screenshot => {
                let path = unused_path(Path::new(""), &desk.document.name(), "png");
                save_image(&self.stage.photograph(self.view)?, &path)?;
                desk.tell(format!("Saved {}", path.display()));
            }
            Action::Record if self.movie.is_some() => self.stop_recording(),
            Action::Record => {
                let path = unused_path(Path::new(""), &desk.document.name(), "mp4");
                self.movie = Some(Movie::video(&path, self.view.size, FRAME.recip())?);
                desk.recording = true;
            }
            Action::QuickSave => {
                self.quick_saved = Some(desk.document.scene.clone());
                let (file, scene) =
                    (desk.document.file.clone().into(), desk.document.scene.clone().into());
                self.wishes.tasks.push(Task::Checkpoint { path: quick_save_path()?, file, scene });
            }
            Action::QuickLoad => self.quick_load()?,
            Action::Export if desk.measures.status.exporting => {
                self.wishes.tasks.push(Task::StopExport)
            }
            Action::Export => self.wishes.tasks.push(Task::StartExport(desk.export.clone())),
            Action::Save if let Some(path) = desk.document.file.path.clone() => self.save(&path)?,
            Action::Save | Action::AskWhereToSave => {
                let path = desk
                    .document
                    .file
                    .path
                    .clone()
                    .unwrap_or_else(|| format!("{}.toml", desk.document.name()).into());
                desk.dialog =
                    Some(Dialog::Save { path: path.to_string_lossy().into(), then: None });
            }
            Action::SaveAs(path, then) => {
                self.save(&path)?;
                then.map(|then| self.perform(*then)).transpose()?;
            }
            Action::AskWhatToOpen => desk.dialog = Some(Dialog::Open { path: String::new() }),
            Action::Open(path) if is_mesh(&path) => {
                let (centre, size) = panel::newcomer(&desk.document.scene);
                panel::add_body(desk, Shape::mesh_fitted(&path, centre, 1.6 * size)?);
            }
            Action::Open(path) => {
                self.show(Start::open(&path, &[])?);
                self.desk.paused = false;
                self.frame_scene();
            }
            Action::Quit => self.closing = true,
            Action::Discard(then) => {
                self.discarded = *then == Action::Quit;
                self.perform(*then)?;
            }
        }
        Ok(())
    }

    fn frame_scene(&mut self) {
        let scene = &self.desk.document.scene;
        self.camera = scene.camera;
        self.framed = Orbit::for_scene(scene, self.view.aspect());
        self.view.orbit = self.framed;
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let real = |path: &Path| path.canonicalize().ok();
        let is_open_file = real(path).is_some()
            && real(path) == self.desk.document.file.path.as_deref().and_then(real);
        anyhow::ensure!(
            !(is_open_file && self.desk.troubles.contains_key(&Trouble::SceneFile)),
            "{} was not saved: that would lose the edits in it that did not load. Mend it, or save under another name",
            path.display()
        );
        let scene = &mut self.desk.document.scene;
        if self.view.orbit != self.framed {
            scene.camera = Some(self.view.orbit.as_camera());
        }
        self.desk.document.save(path)?;
        self.files.from_launch = false;
        self.desk
            .troubles
            .retain(|trouble, _| ![Trouble::Task, Trouble::SceneFile].contains(trouble));
        self.watch_files();
        self.desk.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    fn show(&mut self, opened: Start) {
        opened.warn_of_another_force(&self.files.code);
        let Start { file, state, .. } = opened;
        self.desk.tell(format!("Opened {}", file.name));
        self.desk.document = Document::new(file);
        self.desk.selected = None;
        self.desk
            .troubles
            .retain(|trouble, _| ![Trouble::Task, Trouble::SceneFile].contains(trouble));
        self.wishes.start =
            Some(state.map_or(Restart::Afresh, |state| Restart::From(state.into())));
        (self.files.from_launch, self.quick_saved) = (false, None);
        self.watch_files();
    }

    /// Within one sitting the document stays, with its file and its undo history.
    fn quick_load(&mut self) -> Result<()> {
        let path = quick_save_path()?;
        anyhow::ensure!(path.exists(), "there is no quick save yet: F5 makes one");
        let opened = Start::open(&path, &[])?;
        // Another window may have saved since.
        let is_ours = |scene: &&Scene| {
            scene.tank == opened.file.scene.tank && scene.materials == opened.file.scene.materials
        };
        if let Some(scene) = self.quick_saved.as_ref().filter(is_ours) {
            self.desk.document.scene = scene.clone();
            self.wishes.start = opened.state.map(|state| Restart::From(state.into()));
            self.desk.tell("Back at the quick save");
            return Ok(());
        }
        self.ask_or_do(Action::Open(path))
    }

    pub fn record_frame(&mut self) {
        let Some(movie) = &mut self.movie else { return };
        let added = self
            .stage
            .photograph(View { size: movie.size(), ..self.view })
            .and_then(|image| movie.add(image));
        if added.is_err() {
            self.stop_recording();
            self.desk.check(Trouble::Task, added);
        }
    }

    pub fn stop_recording(&mut self) {
        self.desk.recording = false;
        if let Some(path) =
            self.movie.take().and_then(|movie| self.desk.check(Trouble::Task, movie.finish()))
        {
            self.desk.tell(format!("Saved {}", path.display()));
        }
    }
}
