//! Carries out what keys and buttons ask for.

use std::path::Path;

use anyhow::Result;
use winit::window::Fullscreen;

use super::desk::{Action, Dialog, Trouble};
use super::panel;
use super::tasks::Task;
use super::window::App;
use super::worker::Restart;
use crate::render::Orbit;
use crate::scene::{Shape, input};

fn is_mesh(path: &Path) -> bool {
    matches!(&*input::extension(path), "obj" | "stl" | "ply")
}

impl App<'_> {
    /// Carries out the actions that wait, and brings the view and the title up to date.
    pub fn act(&mut self) {
        for action in std::mem::take(&mut self.desk.actions) {
            tracing::debug!("{action:?}");
            if let Err(error) = self.ask_or_do(action) {
                self.desk.complain(Trouble::Task, format!("{error:#}"));
            }
        }
        if self.camera != self.desk.document.scene.camera {
            self.reset_camera();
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

    /// Asks first if unsaved changes would be lost.
    pub fn ask_or_do(&mut self, action: Action) -> Result<()> {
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
                desk.clear(&[Trouble::BlowUp]);
            }
            Action::Step => (desk.paused, self.wishes.steps) = (true, self.wishes.steps + 1),
            Action::Reset => self.wishes.start = Some(Restart::Afresh),
            Action::Undo => desk.document.undo(),
            Action::Redo => desk.document.redo(),
            Action::Refine(factor) => desk.refine(factor),
            Action::Use(tool) => desk.tool = tool,
            Action::NextStyle => {
                desk.document.scene.look.style = desk.document.scene.look.style.next()
            }
            Action::ResetCamera => self.reset_camera(),
            Action::KeepView => desk.document.scene.camera = Some(self.view.orbit.as_camera()),
            Action::TogglePanel => desk.shows_panel = !desk.shows_panel,
            Action::Help => desk.dialog = Some(Dialog::Keys),
            Action::FullScreen => {
                let window = self.window.window();
                window.set_fullscreen(
                    window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                );
            }
            Action::Screenshot => self.take_screenshot()?,
            Action::Record if self.movie.is_some() => self.stop_recording(),
            Action::Record => self.start_recording()?,
            Action::QuickSave => self.quick_save()?,
            Action::QuickLoad => self.quick_load()?,
            Action::Export if desk.measures.status.exporting => {
                self.wishes.tasks.push(Task::StopExport)
            }
            Action::Export => self.wishes.tasks.push(Task::StartExport(desk.export.clone())),
            Action::Save if let Some(path) = desk.document.file.path.clone() => self.save(&path)?,
            Action::Save | Action::AskWhereToSave => desk.ask_where_to_save(None),
            Action::SaveAs(path, then) => {
                self.save(&path)?;
                then.map(|then| self.perform(*then)).transpose()?;
            }
            Action::AskWhatToOpen => desk.dialog = Some(Dialog::Open { path: String::new() }),
            Action::Open(path) if is_mesh(&path) => {
                let (centre, size) = panel::place_for_new_part(&desk.document.scene);
                panel::add_body(desk, Shape::mesh_fitted(&path, centre, 1.6 * size)?);
            }
            Action::Open(path) => self.open(&path)?,
            Action::Quit => self.closing = true,
            Action::Discard(then) => {
                self.discarded = *then == Action::Quit;
                self.perform(*then)?;
            }
        }
        Ok(())
    }

    pub fn reset_camera(&mut self) {
        let scene = &self.desk.document.scene;
        self.camera = scene.camera;
        self.home = Orbit::for_scene(scene, self.view.aspect());
        self.view.orbit = self.home;
    }
}
