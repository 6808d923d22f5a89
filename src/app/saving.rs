//! Opening and saving from the window: scenes, the quick save, screenshots and videos.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::desk::{Action, Trouble};
use super::orders::FRAME;
use super::tasks::Task;
use super::window::App;
use super::worker::Restart;
use crate::output::{Movie, Start, save_image, save_scene};
use crate::render::View;
use crate::scene::Scene;

impl App<'_> {
    /// Replaces the scene with a scene file, a checkpoint or a built-in scene.
    pub fn open(&mut self, source: &Path) -> Result<()> {
        let start = Start::open(source, &[])?;
        start.warn_of_another_force(&self.files.code);
        self.desk.open(start.file);
        self.wishes.start = Some(Restart::at(start.state));
        self.quick_saved = None;
        self.follow_new_file();
        self.reset_camera();
        Ok(())
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        let real = |path: &Path| path.canonicalize().ok();
        let is_open_file = real(path).is_some()
            && real(path) == self.desk.document.file.path.as_deref().and_then(real);
        ensure!(
            !(is_open_file && self.desk.troubles.contains_key(&Trouble::SceneFile)),
            "{} was not saved: that would lose the edits in it that did not load. Mend it, or \
             save under another name",
            path.display()
        );
        if self.view.orbit != self.home {
            self.desk.document.scene.camera = Some(self.view.orbit.as_camera());
        }
        self.desk.document.save(path)?;
        self.follow_new_file();
        self.desk.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    fn follow_new_file(&mut self) {
        self.files.from_launch = false;
        self.desk.clear(&[Trouble::Task, Trouble::SceneFile]);
        self.watch_files();
    }

    /// Saves the scene where nothing is overwritten, and says how that went.
    pub fn rescue(&self) -> String {
        let document = &self.desk.document;
        let saved = data_folder().and_then(|folder| {
            let path = unused_path(&folder, &format!("{}-rescued", document.name()), "toml");
            save_scene(&mut document.file.clone(), &document.scene, &path).map(|()| path)
        });
        match saved {
            Ok(path) => format!("The scene has been saved as {}", path.display()),
            Err(error) => format!("The scene could not be saved: {error:#}"),
        }
    }

    pub fn quick_save(&mut self) -> Result<()> {
        let document = &self.desk.document;
        self.quick_saved = Some(document.scene.clone());
        let (file, scene) = (document.file.clone().into(), document.scene.clone().into());
        self.wishes.tasks.push(Task::Checkpoint { path: quick_save_path()?, file, scene });
        Ok(())
    }

    /// Within one sitting the document stays, with its file and its undo history.
    pub fn quick_load(&mut self) -> Result<()> {
        let path = quick_save_path()?;
        ensure!(path.exists(), "there is no quick save yet: F5 makes one");
        let Start { file, state, .. } = Start::open(&path, &[])?;
        // Another window may have saved since.
        let is_ours = |scene: &&Scene| {
            scene.tank == file.scene.tank && scene.materials == file.scene.materials
        };
        let Some(scene) = self.quick_saved.as_ref().filter(is_ours) else {
            return self.ask_or_do(Action::Open(path));
        };
        self.desk.document.scene = scene.clone();
        self.wishes.start = Some(Restart::at(state));
        self.desk.tell("Back at the quick save");
        Ok(())
    }

    pub fn take_screenshot(&mut self) -> Result<()> {
        let path = unused_path(Path::new(""), &self.desk.document.name(), "png");
        save_image(&self.stage.photograph(self.view)?, &path)?;
        self.desk.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    pub fn start_recording(&mut self) -> Result<()> {
        let path = unused_path(Path::new(""), &self.desk.document.name(), "mp4");
        self.movie = Some(Movie::video(&path, self.view.size, FRAME.recip())?);
        self.desk.recording = true;
        Ok(())
    }

    pub fn record_frame(&mut self) {
        let Some(movie) = &mut self.movie else { return };
        let view = View { size: movie.size(), ..self.view };
        if let Err(error) = self.stage.photograph(view).and_then(|image| movie.add(image)) {
            self.stop_recording();
            self.desk.complain(Trouble::Task, format!("{error:#}"));
        }
    }

    pub fn stop_recording(&mut self) {
        self.desk.recording = false;
        let Some(movie) = self.movie.take() else { return };
        if let Some(path) = self.desk.check(Trouble::Task, movie.finish()) {
            self.desk.tell(format!("Saved {}", path.display()));
        }
    }
}

/// The folder for what the user has not named a place for.
fn data_folder() -> Result<PathBuf> {
    let folder = dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("millrace");
    std::fs::create_dir_all(&folder).with_context(|| format!("can't make {}", folder.display()))?;
    Ok(folder)
}

/// The first of `stem-1.extension`, `stem-2.extension` and so on that is free.
fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = (1u64..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

fn quick_save_path() -> Result<PathBuf> {
    Ok(data_folder()?.join("quick.checkpoint"))
}
