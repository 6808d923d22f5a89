//! The dispatcher queues the user's actions, and routes each to the part that carries it out.

use std::mem::Discriminant;
use std::path::Path;

use anyhow::Result;
use winit::window::{Fullscreen, Window};

use super::actions::Action;
use super::camera::Camera;
use super::editor::{Editor, QuickSave, Tool, catalogue};
use super::notices::{Notices, Problem};
use super::panel::{Dialog, Page, PanelState, PathField};
use super::player::Player;
use super::presenter::Presenter;
use super::recorder::Recorder;
use super::scene_files::{SceneFiles, is_mesh};
use super::solver_thread::{Restart, Task};
use crate::scene::{Object, Scene, SceneFile};

/// What becomes of unsaved changes when the window closes.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    KeepChanges,
    DiscardChanges,
}

/// The parts of the window that an action can change.
pub struct Targets<'a, 'gl> {
    pub window: &'a Window,
    pub player: &'a mut Player,
    pub presenter: &'a mut Presenter<'gl>,
    pub files: &'a mut SceneFiles,
    pub editor: &'a mut Editor,
    pub camera: &'a mut Camera,
    pub recorder: &'a mut Recorder,
    pub panel: &'a mut PanelState,
    pub notices: &'a mut Notices,
}

#[derive(Default)]
pub struct Dispatcher {
    /// The actions that wait for the next frame.
    pub queue: Vec<Action>,
    /// The kind of action that failed last. Its error is shown until one of that kind succeeds.
    failed: Option<Discriminant<Action>>,
    /// Set when the window is to close.
    pub exit: Option<Exit>,
}

impl Dispatcher {
    /// Carries out all the queued actions, and shows their errors.
    pub fn run(&mut self, targets: &mut Targets) {
        for action in std::mem::take(&mut self.queue) {
            tracing::debug!("{action:?}");
            let kind = std::mem::discriminant(&action);
            targets.player.tuner.forbid_restart();
            match self.ask_or_perform(action, targets) {
                Err(error) => {
                    targets.notices.warn(Problem::Action, format!("{error:#}"));
                    self.failed = Some(kind);
                }
                Ok(()) if self.failed.take_if(|failed| *failed == kind).is_some() => {
                    targets.notices.clear(&[Problem::Action])
                }
                Ok(()) => {}
            }
        }
    }

    /// Opens a dialog instead if the action would lose unsaved changes.
    fn ask_or_perform(&mut self, action: Action, targets: &mut Targets) -> Result<()> {
        let replaces_scene = match &action {
            Action::Open(path) => !is_mesh(path),
            other => matches!(other, Action::Quit | Action::New),
        };
        if replaces_scene && targets.editor.document.is_unsaved() {
            targets.panel.dialog = Some(Dialog::Unsaved { then: action.into() });
            return Ok(());
        }
        self.perform(action, targets)
    }

    fn perform(&mut self, action: Action, targets: &mut Targets) -> Result<()> {
        let Targets { window, player, presenter, files, editor, camera, recorder, panel, notices } =
            targets;
        let document = &mut editor.document;
        match action {
            // Playback.
            Action::Pause => {
                player.playback.paused = !player.playback.paused;
                notices.clear(&[Problem::BlowUp]);
            }
            Action::Step => player.playback.step(),
            Action::StepBack => player.step_back(document.scene.presentation.time_scale),
            Action::Seek(time) => player.seek(time),
            Action::Loop(interval) => player.set_loop(interval),
            Action::Branch => player.branch(),
            Action::DiscardFuture => player.solver.queue_branch(),
            Action::KeepFuture => {
                document.revert_to(player.solver.scene().shown_like(&document.scene))
            }
            Action::Reset => player.solver.queue_restart(Restart::Beginning),

            // Editing.
            Action::Undo => document.undo(),
            Action::Redo => document.redo(),
            Action::Refine(factor) => editor.refine(factor, player.status()),
            Action::Use(tool) => editor.tools.active = tool,
            Action::Add(list, kind) => {
                let selection = editor.selection();
                editor.add(catalogue::make(list, kind, &editor.document.scene, selection)?)?;
                editor.tools.begin_editing();
                targets.keep_resolution();
            }
            Action::Duplicate => editor.duplicate().map(|()| targets.keep_resolution())?,
            Action::Rename => {
                panel.page = Page::Objects;
                panel.asks_for_name = editor.selection().is_some_and(|it| it != Object::Tank);
            }
            Action::Delete => editor.delete(),

            // The view.
            Action::NextStyle => {
                let look = &mut document.scene.presentation.look;
                look.style = look.style.next();
            }
            Action::ResetCamera => camera.reset(&document.scene),
            Action::KeepView => camera.store_in(&mut document.scene, player.status().time),
            Action::TogglePanel => panel.visible = !panel.visible,
            Action::ToggleSharing => {
                panel.shows_sharing = !panel.shows_sharing;
                player.solver.queue_picture();
            }
            Action::SetHandoverMode(mode) => {
                presenter.request_mode(mode);
                panel.shows_sharing = true;
                player.solver.queue_picture();
            }
            Action::NextHandoverMode => {
                self.perform(Action::SetHandoverMode(presenter.next_mode()), targets)?
            }
            Action::Help => panel.dialog = Some(Dialog::Keys),
            Action::FullScreen => window.set_fullscreen(
                window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
            ),
            Action::LeaveFullScreen => window.set_fullscreen(None),

            // Screenshots, videos and exports.
            Action::Screenshot if !presenter.has_picture() => {
                notices.inform("A screenshot can be taken once the scene has started")
            }
            Action::Screenshot => {
                recorder.start_screenshot(&document.name(), camera.framed(panel.screenshot_size))?
            }
            Action::CancelScreenshot => recorder.cancel_screenshot(),
            Action::Record if recorder.is_recording() => recorder.stop(notices),
            Action::Record => recorder.start(&document.name(), camera.view().size)?,
            Action::RecordInterval(interval) => {
                camera.discard_path_if_moved();
                self.perform(Action::Record, targets)?;
                targets.player.play_once(interval);
            }
            Action::Export if player.solver.is_exporting() => {
                player.solver.queue_task(Task::StopExport)
            }
            Action::Export => player.solver.queue_task(Task::StartExport(panel.export.clone())),

            // Files.
            Action::QuickSave => player.solver.queue_task(editor.quick_save.save(document)?),
            Action::QuickLoad => match editor.quick_save.load(document)? {
                Some(restart) => {
                    player.solver.queue_restart(restart);
                    notices.inform("Loaded the quick save");
                }
                None => self.ask_or_perform(Action::Open(QuickSave::path()?), targets)?,
            },
            Action::New => {
                targets.replace_scene(SceneFile::blank()?, Restart::Beginning);
                (targets.player.playback.paused, targets.panel.page) = (true, Page::Objects);
                targets.editor.tools.begin_editing();
            }
            Action::Save if let Some(path) = document.file.path.clone() => targets.save(&path)?,
            Action::Save | Action::AskWhereToSave => {
                panel.dialog = Some(Dialog::save(document, None))
            }
            Action::SaveAs(path, then) => match targets.save(&path) {
                Ok(()) => then.map_or(Ok(()), |then| self.perform(*then, targets))?,
                Err(error) => {
                    let path = field_with_error(&path, error);
                    targets.panel.dialog = Some(Dialog::Save { path, then });
                }
            },
            Action::AskWhichScene => panel.dialog = Some(Dialog::Scenes),
            Action::AskWhatToOpen => {
                panel.dialog = Some(Dialog::Open { path: PathField::default() })
            }
            Action::Open(path) => {
                if let Err(error) = targets.open(&path) {
                    let path = field_with_error(&path, error);
                    targets.panel.dialog = Some(Dialog::Open { path });
                }
            }
            Action::LoadChangedFile => files.reloader.load_changed_file(document, notices),
            Action::KeepChanges => files.reloader.keep_document(document),
            Action::PostponeConflict => files.reloader.postpone_conflict(),
            Action::Recover => {
                if let Some((file, edited)) = files.recover(notices)? {
                    targets.replace_scene(file, Restart::Beginning);
                    targets.editor.document.scene = edited;
                }
            }
            Action::DeleteRecovered => files.autosave.delete_offer(),
            Action::RecoverLater => files.autosave.offered = None,
            Action::Quit => self.exit = Some(Exit::KeepChanges),
            Action::Discard(then) if *then == Action::Quit => {
                self.exit = Some(Exit::DiscardChanges)
            }
            Action::Discard(then) => self.perform(*then, targets)?,
        }
        Ok(())
    }
}

/// The steps that involve several parts.
impl Targets<'_, '_> {
    /// Adds a mesh, or replaces the scene with a scene file, a checkpoint or a built-in scene.
    fn open(&mut self, source: &Path) -> Result<()> {
        if is_mesh(source) {
            self.editor.add(catalogue::from_file(source, &self.editor.document.scene)?)?;
            return Ok(());
        }
        let start = self.files.open(source, self.notices)?;
        self.replace_scene(start.file, Restart::at(start.checkpoint.map(|it| it.state)));
        if self.editor.tools.active.has_handles() {
            self.editor.tools.active = Tool::Stir;
        }
        self.player.playback.paused = false;
        Ok(())
    }

    fn replace_scene(&mut self, file: SceneFile, restart: Restart) {
        self.files.reloader.switch_to(&file, self.notices);
        self.camera.reset(&file.scene);
        self.editor.open(file);
        self.player.open(&self.editor.document, restart);
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let view = |scene: &Scene| self.camera.moved(scene);
        self.files.save(&mut self.editor.document, path, view, self.notices)
    }

    fn keep_resolution(&mut self) {
        if self.editor.keep_resolution(self.player.status()) {
            self.notices
                .inform("The spacing is no longer automatic, so that the water keeps its detail");
        }
    }
}

/// A dialog's field that shows a path with its error, so that the user can correct it.
fn field_with_error(path: &Path, error: anyhow::Error) -> PathField {
    tracing::warn!("{error:#}");
    PathField::new(path, Some(format!("{error:#}")))
}
