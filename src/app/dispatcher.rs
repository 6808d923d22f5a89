//! The dispatcher queues the user's actions, and routes each to the part that carries it out.

use std::mem::Discriminant;

use anyhow::{Context, Result, anyhow};
use winit::window::Fullscreen;

use super::actions::{Action, FileUse};
use super::editor::{QuickSave, ShotCamera, catalogue};
use super::loader::use_by_name;
use super::notices::Problem;
use super::panel::{Dialog, Page, PathField};
use super::solver_thread::{ExportSettings, Restart, Task};
use super::targets::Targets;
use crate::scene::{Entry, Object, Owner, SceneFile};

/// What becomes of unsaved changes when the window closes.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    KeepChanges,
    DiscardChanges,
}

#[derive(Default)]
pub struct Dispatcher {
    /// The actions that wait for the next frame.
    pub queue: Vec<Action>,
    /// The kind of action that failed last. Its error is shown until one of that kind succeeds, or an undo.
    failed: Option<Discriminant<Action>>,
    /// Set when the window is to close.
    pub exit: Option<Exit>,
}

impl Dispatcher {
    /// Carries out the queued actions, and shows their errors. While a file is being read they wait, since
    /// each may rely on the one before.
    pub fn run(&mut self, targets: &mut Targets) {
        if let Some((loaded, picked)) = targets.loader.poll()
            && let Err(error) = loaded.and_then(|loaded| targets.take(loaded, picked.as_ref()))
        {
            match picked {
                Some((file_use, path)) => targets.ask_again(file_use, &path, error),
                None => targets.notices.warn(Problem::Action, format!("{error:#}")),
            }
        }
        for action in std::mem::take(&mut self.queue) {
            if targets.loader.is_busy()
                && !matches!(action, Action::CancelLoading | Action::Quit | Action::Discard(_))
            {
                self.queue.push(action);
                continue;
            }
            tracing::debug!("{action:?}");
            let (kind, undoes) = (std::mem::discriminant(&action), action == Action::Undo);
            targets.player.tuner.forbid_restart();
            match self.ask_or_perform(action, targets) {
                Err(error) => {
                    targets.notices.warn(Problem::Action, format!("{error:#}"));
                    self.failed = Some(kind);
                }
                Ok(()) if self.failed.take_if(|failed| *failed == kind || undoes).is_some() => {
                    targets.notices.clear(&[Problem::Action])
                }
                Ok(()) => {}
            }
        }
    }

    /// Opens a dialog instead if the action would lose a job or unsaved changes.
    fn ask_or_perform(&mut self, action: Action, targets: &mut Targets) -> Result<()> {
        let action = match action {
            Action::UseFile(FileUse::Open, path) => Action::UseFile(use_by_name(&path), path),
            Action::Quit if targets.jobs.status().is_some() => {
                targets.panel.dialog = Some(Dialog::JobRunning);
                return Ok(());
            }
            other => other,
        };
        let replaces_scene = matches!(
            action,
            Action::Quit | Action::QuitJob | Action::New | Action::UseFile(FileUse::Open, _)
        );
        if replaces_scene && targets.editor.document.is_unsaved() {
            targets.panel.dialog = Some(Dialog::Unsaved { then: action.into() });
            return Ok(());
        }
        self.perform(action, targets)
    }

    fn perform(&mut self, action: Action, targets: &mut Targets) -> Result<()> {
        let Targets {
            window,
            player,
            presenter,
            files,
            loader,
            jobs,
            editor,
            camera,
            recorder,
            panel,
            notices,
        } = targets;
        let (time, has_keys) =
            (player.playhead(), !editor.keys.chosen(&editor.document.scene).is_empty());
        let has_keys = has_keys && panel.timeline.is_open;
        let document = &mut editor.document;
        match action {
            // Playback.
            Action::Pause => {
                player.toggle_pause();
                notices.clear(&[Problem::BlowUp]);
            }
            Action::Step => player.playback.step(),
            Action::StepBack => player.step_back(document.scene.presentation.time_scale),
            Action::Seek(time) => player.seek(time),
            Action::Loop(interval) => player.set_loop(interval),
            Action::PlayShot => player.set_loop(Some(document.scene.presentation.shot.range())),
            Action::Branch => player.branch(),
            Action::DiscardFuture => player.solver.queue_branch(),
            Action::KeepFuture => {
                document.revert_to(player.solver.scene().shown_like(&document.scene))
            }
            Action::Reset => player.restart(Restart::Beginning),
            Action::Resimulate => player.resimulate(),

            // Editing.
            Action::Undo => document.undo(),
            Action::Redo => document.redo(),
            Action::Refine(factor) => editor.refine(factor, player.status()),
            Action::Use(tool) => editor.tools.active = tool,
            Action::Add(list, kind) => {
                let entry =
                    catalogue::make(list, kind, &editor.document.scene, editor.selection())?;
                targets.add(entry)?
            }
            Action::AddProbe(point, object) => {
                let probe = catalogue::probe(editor.tools.probe, point, object, &document.scene)?;
                editor.add(probe)?;
                panel.page = Page::Plots;
            }
            Action::AddRain => {
                let rain =
                    document.scene.world.rain.or_else(|| catalogue::rain(&mut document.scene));
                document.scene.world.rain = Some(rain.context("the scene has no room for water")?);
                panel.reveal(Owner::Rain, "", editor);
            }
            Action::AddWaves => {
                if document.scene.world.waves.is_none() {
                    document.scene.world.waves = Some(catalogue::waves(&document.scene)?);
                }
                panel.reveal(Owner::Waves, "", editor);
            }
            Action::KeepPour => {
                let pour = editor.tools.last_pour.take().context("Pour something first")?;
                let nozzle = pour.nozzle(&mut document.scene);
                targets.add(Entry::Emitter(nozzle))?
            }
            Action::Browse(shelf) => panel.dialog = Some(Dialog::Library(shelf)),
            Action::Set(settings) => loader.apply(settings, document),
            Action::SelectAll => {
                editor.tools.begin_editing();
                editor.select_all()
            }
            Action::Toggle(mark) => editor.toggle(mark),
            Action::Carve => editor.cut()?,
            Action::Duplicate if has_keys => {
                editor.keys.copy(&document.scene);
                editor.keys.paste(&mut document.scene, time)
            }
            Action::Duplicate => editor.duplicate().map(|()| targets.keep_resolution())?,
            Action::Rename => {
                panel.page = Page::Objects;
                panel.asks_for_name = editor.selection().is_some_and(|it| it != Object::Tank);
            }
            Action::Delete if has_keys => editor.keys.delete(&mut document.scene, time),
            Action::Delete => editor.delete()?,
            Action::CopyKeys => match editor.keys.copy(&document.scene) {
                0 => {}
                // The window only hears of Ctrl+V if the system's clipboard holds something.
                count => panel.copied = Some(format!("{count} keys from Millrace's timeline")),
            },
            Action::PasteKeys => editor.keys.paste(&mut document.scene, time),
            Action::Reveal(owner, key) => panel.reveal(owner, key, editor),
            Action::Search => panel.dialog = Some(Dialog::Search(Default::default())),
            Action::ToggleTimeline => panel.timeline.is_open = !panel.timeline.is_open,

            // The scene's camera.
            Action::LookThrough if camera.is_looking_through() => camera.leave(),
            Action::LookThrough => camera.look_through(&document.scene.at(time)),
            Action::KeepView | Action::KeyView => {
                let mut shot = ShotCamera { scene: &mut document.scene, time };
                match action {
                    Action::KeyView => shot.key(&camera.orbit)?,
                    _ => shot.set(&camera.orbit)?,
                }
                camera.look_through(&document.scene.at(time));
            }
            Action::AskWhereToFocus => editor.tools.is_focusing = !editor.tools.is_focusing,
            Action::FocusOn(point) => {
                let depth = ShotCamera { scene: &mut document.scene, time }.focus_on(point)?;
                let is_keyed = document
                    .scene
                    .tracks
                    .iter()
                    .any(|it| it.target.owner == Owner::Camera && it.target.key == "target");
                let key = if is_keyed { ", with a key at this time" } else { "" };
                notices.inform(format!(
                    "The camera is focused at {depth:.2} m, by moving its target{key}"
                ));
            }

            // The view.
            Action::NextStyle => {
                let look = &mut document.scene.presentation.look;
                look.style = look.style.next();
            }
            Action::ResetCamera => camera.reset(&document.scene.at(time)),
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
            Action::LeaveFullScreen if editor.tools.is_focusing => editor.tools.is_focusing = false,
            Action::LeaveFullScreen => window.set_fullscreen(None),

            // Screenshots, videos, exports and jobs.
            Action::Screenshot if !presenter.has_picture() => {
                notices.inform("A screenshot can be taken once the scene has started")
            }
            Action::Screenshot => {
                recorder.start_screenshot(&document.name(), camera.framed(panel.screenshot_size))?
            }
            Action::CancelScreenshot => recorder.cancel_screenshot(),
            Action::Record if recorder.is_recording() => recorder.stop(),
            Action::Record => recorder.start(&document.name(), camera.view().size)?,
            Action::RecordInterval(interval) => {
                camera.discard_path_if_moved();
                self.perform(Action::Record, targets)?;
                targets.player.play_once(interval);
            }
            Action::Export if player.solver.is_exporting() => {
                player.solver.queue_task(Task::StopExport)
            }
            Action::Export => {
                let folder = panel
                    .export
                    .folder
                    .path()
                    .ok_or_else(|| anyhow!("Name a folder on the Export page"))?;
                let settings =
                    ExportSettings { folder, format: panel.export.format, fps: panel.export.fps };
                player.solver.queue_task(Task::StartExport(settings))
            }
            Action::RedrawMap => targets.complete_maps(None)?,
            Action::StartJob(kind) => {
                jobs.start(kind, document, player.status())?;
                // The two would slow each other down.
                player.playback.paused = true;
            }
            Action::CopyJob(kind) => {
                let (line, copy) =
                    jobs.command(&kind, document, player.status())?.for_shell(document)?;
                let note = copy.map(|it| {
                    format!(". The scene is not saved, so it names a copy: {}", it.display())
                });
                notices.inform(format!("Copied the command{}", note.unwrap_or_default()));
                tracing::debug!("the command is: {line}");
                panel.copied = Some(line);
            }
            Action::StopJob => jobs.stop(),

            // Files.
            Action::QuickSave => player.solver.queue_task(editor.quick_save.save(document)?),
            Action::QuickLoad => loader.read_quick_save(QuickSave::existing_path()?),
            Action::New => targets.begin_building(SceneFile::blank()?, None),
            Action::Save if let Some(path) = document.file.path.clone() => targets.save(&path)?,
            Action::Save | Action::AskWhereToSave => {
                panel.dialog = Some(Dialog::save(document, None))
            }
            Action::SaveAs(path, then) => match targets.save(&path) {
                Ok(()) => then.map_or(Ok(()), |then| self.perform(*then, targets))?,
                Err(error) => {
                    let path = PathField::with_error(&path, error);
                    targets.panel.dialog = Some(Dialog::Save { path, then });
                }
            },
            Action::AskWhichScene => panel.dialog = Some(Dialog::Scenes),
            Action::AskForFile(file_use) => panel.dialog = Some(Dialog::file(file_use, document)),
            Action::UseFile(file_use, path) => {
                if let Err(error) = targets.use_file(file_use, &path) {
                    targets.ask_again(file_use, &path, error);
                }
            }
            Action::CancelLoading => loader.cancel(),
            Action::LoadChangedFile => files.reloader.load_changed_file(document, notices),
            Action::KeepChanges => files.reloader.keep_document(document),
            Action::PostponeConflict => files.reloader.postpone_conflict(),
            Action::Recover => {
                if let Some((file, edited)) = files.recover(notices)? {
                    targets.replace_scene(file, Some(edited), Restart::Beginning);
                }
            }
            Action::DeleteRecovered => files.autosave.delete_offer(),
            Action::RecoverLater => files.autosave.offered = None,
            Action::Quit | Action::QuitJob => self.exit = Some(Exit::KeepChanges),
            Action::Discard(then) if matches!(*then, Action::Quit | Action::QuitJob) => {
                self.exit = Some(Exit::DiscardChanges)
            }
            Action::Discard(then) => self.perform(*then, targets)?,
        }
        Ok(())
    }
}
