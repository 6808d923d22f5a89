//! Owns the window's parts, and passes the user's actions and the solver's events on to them.

use std::mem::Discriminant;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::window::{Fullscreen, Window};

use super::actions::Action;
use super::camera::Camera;
use super::editor::{
    self, Editor, Pointer, Projection, QuickSave, Recovery, Reloader, Sources, Tool, catalogue,
};
use super::engine::Advance;
use super::fit::Fit;
use super::looping::Looping;
use super::notices::{Notices, Problem};
use super::opening::{Opener, is_mesh};
use super::options::WindowOptions;
use super::panel::{self, Activity, Dialog, Model, Page, PanelState, PathField};
use super::paths::data_folder;
use super::playback::{FRAME_SECONDS, FrameConditions, Playback};
use super::recorder::Recorder;
use super::setbacks::Setbacks;
use super::sharing::{Sharing, Way};
use super::solver_thread::{Client, Event, Request, Restart, Task};
use super::timeline::{Phase, Timeline};
use super::viewport::Viewport;
use crate::display::{self, GlWindow};
use crate::interop::Interop;
use crate::picture::{Gl, View};
use crate::results::Start;
use crate::scene::check::lost_ground;
use crate::scene::{Object, Scene, SceneFile};

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// Unsaved changes are rescued.
    Keeping,
    /// The user chose to lose them.
    Discarding,
}

pub struct Controller<'a> {
    // First, so that the solver has stopped before anything else goes.
    pub solver: Client,
    pub playback: Playback,
    looping: Looping,
    pub fit: Fit,
    pub viewport: Viewport<'a>,
    gl: Gl,
    interop: &'a Interop,
    /// It waits for the next picture, so that the window is never blank.
    next_way: Option<Way>,
    pub timeline: Timeline,
    pub camera: Camera,
    pub editor: Editor,
    pointer: Pointer,
    reloader: Reloader,
    pub recovery: Recovery,
    recorder: Recorder,
    panel: PanelState,
    notices: Notices,
    opener: Opener,
    pub setbacks: Setbacks,
    /// They wait for the next frame.
    pub actions: Vec<Action>,
    /// The error of an action stays until one of its kind succeeds.
    failed: Option<Discriminant<Action>>,
    pub exit: Option<Exit>,
}

/// A path that did not work, for the user to mend.
fn ask_again(path: &Path, error: anyhow::Error) -> PathField {
    tracing::warn!("{error:#}");
    PathField::new(path, Some(format!("{error:#}")))
}

impl<'a> Controller<'a> {
    /// `wake` is called from other threads, when there is a response or a file has been saved.
    pub fn new(
        options: WindowOptions,
        window: &GlWindow,
        interop: &'a Interop,
        wake: impl Fn() + Clone + Send + Sync + 'static,
    ) -> Result<Self> {
        let sources = Sources {
            read_scene: Some(options.reopen),
            read_force: options.code,
            force: options.force,
            folder: options.watch,
        };
        let mut reloader = Reloader::new(sources, wake.clone())?;
        let Start { file, checkpoint, .. } = options.opened;
        checkpoint.iter().for_each(|it| it.warn_of_another_force(reloader.code()));
        let state = checkpoint.map(|it| it.state);
        let (gl, editor) = (Gl::new(window.gl()), Editor::new(file));
        let mut fit = Fit::new(
            interop.context().device(),
            &gl.renderer(),
            window.window().current_monitor().and_then(|screen| screen.refresh_rate_millihertz()),
            options.frames.is_none(),
        );
        fit.open(&editor.document);
        let file = &editor.document.file;
        let first = Request {
            particles: fit.particles(),
            restart: Some(Restart::at(state)),
            keeps_history: options.frames.is_none(),
            ..Request::still(Arc::new(file.scene.clone()), reloader.code().clone())
        };
        // The kernels build while the shaders do.
        let solver = Client::start(interop.context().clone(), first, wake)?;
        let mut viewport = Viewport::new(&gl, interop)?;
        let mut notices = Notices::default();
        reloader.watch(file, &mut notices);
        reloader.reload_shaders(&mut viewport, &mut notices);
        let recovery = match data_folder() {
            Ok(folder) if options.frames.is_none() => Recovery::in_folder(folder.join("recovery")),
            _ => Recovery::default(),
        };
        Ok(Self {
            solver,
            playback: Playback::new(options.paused, options.steps_per_frame, options.frames),
            looping: Looping::default(),
            fit,
            viewport,
            gl,
            interop,
            next_way: None,
            timeline: Timeline::default(),
            camera: Camera::new(
                &file.scene,
                window.window().inner_size().into(),
                options.frames.is_some(),
            ),
            editor,
            pointer: Pointer::default(),
            reloader,
            recovery,
            recorder: Recorder::default(),
            panel: PanelState {
                page: if options.comparisons.is_empty() { Page::World } else { Page::Plots },
                comparisons: options.comparisons,
                ..PanelState::default()
            },
            notices,
            opener: Opener { particles: options.particles },
            setbacks: Setbacks::default(),
            actions: Vec::new(),
            failed: None,
            exit: None,
        })
    }

    /// The camera's view, with the hand and the selection in it.
    pub fn view(&self) -> View {
        let hand = self.pointer.marker(&self.editor, self.solver.statistics().status.spacing);
        let (selected, resolution) = (self.editor.highlight(), self.fit.resolution());
        View { hand, selected, resolution, ..self.camera.view() }
    }

    /// Fills the window, and says whether drawing again would refine the picture.
    pub fn show_picture(&mut self) -> Result<bool> {
        if self.is_held_still() {
            self.viewport.show_last(self.view().size);
            return Ok(false);
        }
        self.viewport.show(self.view())?;
        if let Some(error) = self.viewport.problem.take() {
            self.notices.warn(Problem::Action, format!("{error:#}"));
        }
        // While the water moves, the next frame is worth more.
        Ok(self.viewport.is_refining() && self.playback.paused)
    }

    /// Runs the panel, and returns the response of the picture beside it.
    pub fn show_panel(&mut self, ui: &mut egui::Ui) -> egui::Response {
        let (view, pixels_per_point) = (self.camera.view(), ui.ctx().pixels_per_point());
        let mut model = Model {
            projection: (self.viewport.frame()).map(|frame| Projection {
                view,
                tank: frame.tank,
                pixels_per_point,
            }),
            panel: &mut self.panel,
            editor: &mut self.editor,
            notices: &mut self.notices,
            actions: &mut self.actions,
            statistics: self.solver.statistics(),
            activity: Activity {
                paused: self.playback.paused,
                building: self.solver.is_building(),
                catching_up: self.solver.is_catching_up(),
                screenshot: self.recorder.screenshot_progress(),
                recording: self.recorder.is_recording(),
                exporting: self.solver.is_exporting(),
                in_screen_space: self.viewport.forgoes_tracing(),
                lowered_to: Some(self.fit.resolution()).filter(|share| *share < 1.0),
            },
            color_range: self.viewport.frame().map_or([0.0; 2], |frame| frame.color_range),
            stretch: self.looping.stretch(),
            sharing: &Sharing::of(self.interop),
            trace: self.timeline.shown(),
        };
        panel::show(ui, &mut model)
    }

    pub fn follow_pointer(&mut self, picture: &egui::Response) {
        let panel_share = picture.rect.left() / picture.rect.right().max(1.0);
        self.camera.shift = if self.recorder.is_recording() { 0.0 } else { panel_share.into() };
        if !self.is_held_still() {
            self.pointer.follow(picture, &mut self.editor, &mut self.camera, &mut self.viewport);
        }
    }

    /// Whether a screenshot has the picture to itself.
    fn is_held_still(&self) -> bool {
        self.recorder.screenshot_progress().is_some()
    }

    /// Says whether it has more to do.
    pub fn continue_screenshot(&mut self) -> bool {
        self.recorder.continue_screenshot(
            &mut self.viewport,
            self.interop.queue(),
            &mut self.notices,
        )
    }

    /// Reloads the files that have been saved, and says whether there were any.
    pub fn reload(&mut self) -> bool {
        self.reloader.reload(&mut self.editor.document, &mut self.viewport, &mut self.notices)
    }

    /// Keeps the recovery file up to date.
    pub fn keep_changes_safe(&mut self) {
        if let Err(error) = self.recovery.follow(&self.editor.document) {
            self.notices
                .warn(Problem::Action, format!("unsaved changes can't be kept safe: {error:#}"));
        }
    }

    /// When either of those is due again.
    pub fn next_chore(&self) -> Option<Instant> {
        self.reloader.due().into_iter().chain(self.recovery.due()).min()
    }

    pub fn stop_recording(&mut self) {
        self.recorder.stop(&mut self.notices);
    }

    /// Asks for the next frame, unless the solver is busy. Returns when the window should draw
    /// again without waiting for a response.
    pub fn request_frame(
        &mut self,
        is_dragging: bool,
        hidden: bool,
        drawing_time: Duration,
    ) -> Option<Instant> {
        if self.solver.is_busy() || self.setbacks.device_error.is_some() || self.is_held_still() {
            return None;
        }
        if !is_dragging {
            self.setbacks.take_back(&mut self.editor.document, &mut self.notices);
        }
        let (scene, spacing) =
            (&self.editor.document.scene, self.solver.statistics().status.spacing);
        let (advance, budget) = self.playback.next_frame(FrameConditions {
            time_scale: self.shown_scene().presentation.time_scale,
            has_picture: self.viewport.frame().is_some(),
            hidden,
            recording: self.recorder.is_recording(),
            elapsed: self.solver.since_last_advance(),
            drawing_time,
        });
        if budget.is_none() {
            self.fit.pause();
        }
        if is_dragging {
            self.fit.keep_the_water();
        }
        let mut request = Request {
            particles: self.fit.particles(),
            advance,
            budget,
            hand: self.pointer.hand(&self.editor, spacing),
            held: self.pointer.held_body(scene),
            pour: self.pointer.pour(&self.editor, spacing),
            measure: self.panel.shows_plots,
            ..Request::still(Arc::new(scene.clone()), self.reloader.code().clone())
        };
        // A slider or a handle is let go first.
        let waits = is_dragging
            && request.hand.is_none()
            && request.held.is_none()
            && request.pour.is_none();
        if self.solver.hold_back(&mut request) {
            (self.playback.paused, request.advance) = (true, Advance::None);
            if !waits && self.panel.dialog.is_none() {
                self.panel.dialog = Some(Dialog::Ahead);
                return Some(Instant::now());
            }
        }
        self.solver.send(request, is_dragging)
    }

    /// Takes the solver's response, if it has come. Says whether it brought a new frame.
    pub fn receive_frame(&mut self, drawing: Duration) -> Result<bool> {
        if self.is_held_still() {
            self.fit.pause();
            return Ok(false);
        }
        if self.panel.shows_sharing && self.setbacks.device_error.is_none() {
            self.timeline.begin(self.interop);
        }
        let Some(response) = self.solver.receive()? else { return Ok(false) };
        response.events.into_iter().try_for_each(|event| self.handle(event))?;
        let Some(picture) = response.picture else { return Ok(false) };
        let building = response.spans.iter().filter(|(phase, _)| *phase == Phase::Surface);
        let drawing = drawing + building.map(|(_, span)| span.end - span.start).sum();
        response.spans.into_iter().for_each(|(phase, span)| self.timeline.note(phase, span));
        let (status, document) = (&self.solver.statistics().status, &self.editor.document);
        if !(response.advanced && self.solver.keeps_to_clock()) {
            self.fit.pause();
        } else if self.fit.follow(status, drawing, document, &mut self.notices) {
            self.solver.queue_restart(Restart::Beginning);
        }
        if let Some(way) = self.next_way.take() {
            self.switch_to(way)?;
        }
        self.viewport.present(picture)?;
        self.viewport.begin(self.view());
        self.follow_scene();
        if response.advanced {
            let statistics = self.solver.statistics();
            match self.looping.records() {
                true => self.camera.repeat_move(statistics.status.time),
                false => self.camera.note_move(statistics.status.time, statistics.kept.clone()),
            }
            self.recorder.add_frame(&mut self.viewport, self.camera.view(), &mut self.notices);
        }
        if self.looping.follow(&mut self.solver, self.playback.paused) {
            self.playback.paused = true;
            self.stop_recording();
        }
        Ok(response.advanced)
    }

    fn switch_to(&mut self, way: Way) -> Result<()> {
        let was_shared = self.interop.is_shared();
        self.interop.switch_to(way)?;
        if self.interop.is_shared() != was_shared {
            // An object is shared or copied for life.
            self.viewport = Viewport::new(&self.gl, self.interop)?;
            self.reloader.reload_shaders(&mut self.viewport, &mut self.notices);
        }
        // This frame is not a usual one.
        self.timeline.restart();
        self.solver.queue_picture();
        display::log_pairing(self.interop);
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        let (notices, scripted) = (&mut self.notices, self.playback.is_scripted());
        match event {
            Event::Started => {
                tracing::debug!("the scene has started");
                notices.clear(&[Problem::Solver, Problem::BlowUp]);
                notices.set(Problem::Terrain, lost_ground(self.solver.scene()));
            }
            Event::Applied => {
                tracing::debug!("a change has been applied");
                notices.clear(&[Problem::Solver]);
                if notices.has(Problem::Terrain) {
                    notices.set(Problem::Terrain, lost_ground(self.solver.scene()));
                }
            }
            // With files being watched, a broken kernel can still be mended.
            Event::Refused(error)
                if self.viewport.frame().is_none()
                    && (scripted || !self.reloader.can_mend(&error)) =>
            {
                return Err(error);
            }
            Event::Refused(error) => self.setbacks.refused(&error, self.solver.scene(), notices),
            Event::Unstable(error) | Event::DeviceLost(error) if scripted => return Err(error),
            Event::Unstable(error) => {
                Setbacks::blew_up(&error, notices);
                self.playback.paused = true;
            }
            Event::DeviceLost(error) => {
                self.setbacks.lost_device(error, &self.editor.document, notices);
                self.playback.paused = true;
            }
            Event::Task(outcome) => notices.report(outcome),
        }
        Ok(())
    }

    /// Carries out the actions that wait.
    pub fn act(&mut self, window: &Window) {
        for action in std::mem::take(&mut self.actions) {
            tracing::debug!("{action:?}");
            let kind = std::mem::discriminant(&action);
            self.fit.keep_the_water();
            match self.ask_or_perform(action, window) {
                Err(error) => {
                    self.notices.warn(Problem::Action, format!("{error:#}"));
                    self.failed = Some(kind);
                }
                Ok(()) if self.failed.take_if(|failed| *failed == kind).is_some() => {
                    self.notices.clear(&[Problem::Action])
                }
                Ok(()) => {}
            }
        }
        self.follow_scene();
        if self.panel.dialog.is_none() {
            let offer =
                self.recovery.offered.as_ref().map(|it| Dialog::Recovery { name: it.name() });
            self.panel.dialog = offer.or(self.reloader.has_conflict().then_some(Dialog::Conflict));
        }
    }

    pub fn has_dialog(&self) -> bool {
        self.panel.dialog.is_some()
    }

    fn follow_scene(&mut self) {
        // The tank's handle must not run from the pointer.
        if self.editor.drag.is_none() {
            self.camera.follow(&self.shown_scene());
        }
    }

    /// The document's scene, with its tracks at the time that is shown.
    fn shown_scene(&self) -> Scene {
        self.editor.document.scene.at(self.solver.statistics().status.time)
    }

    /// Asks first if unsaved changes would be lost.
    fn ask_or_perform(&mut self, action: Action, window: &Window) -> Result<()> {
        let replaces_scene = match &action {
            Action::Open(path) => !is_mesh(path),
            other => matches!(other, Action::Quit | Action::New),
        };
        if replaces_scene && self.editor.document.is_unsaved() {
            self.panel.dialog = Some(Dialog::Unsaved { then: action.into() });
            return Ok(());
        }
        self.perform(action, window)
    }

    fn perform(&mut self, action: Action, window: &Window) -> Result<()> {
        let Self { solver, playback, camera, editor, recorder, panel, notices, .. } = self;
        let document = &mut editor.document;
        match action {
            Action::Pause => {
                playback.paused = !playback.paused;
                notices.clear(&[Problem::BlowUp]);
            }
            Action::Step => playback.step(),
            Action::StepBack => {
                let frame = FRAME_SECONDS * document.scene.presentation.time_scale;
                let earliest = solver.statistics().kept.as_ref().map_or(0.0, |kept| kept.start);
                let time = (solver.time() - frame).max(earliest);
                self.perform(Action::Seek(time), window)?
            }
            Action::Seek(time) => {
                playback.paused = true;
                solver.queue_seek(time);
            }
            Action::Loop(stretch) => {
                playback.paused &= stretch.is_none();
                self.looping = Looping::over(stretch, false, solver);
            }
            Action::RecordStretch(stretch) => {
                camera.forget_moves_if_moved_since();
                self.perform(Action::Record, window)?;
                self.playback.paused = false;
                self.looping = Looping::over(Some(stretch), true, &mut self.solver);
            }
            Action::Branch => {
                playback.paused = false;
                solver.queue_branch();
            }
            Action::ForgetAhead => solver.queue_branch(),
            Action::KeepAhead => document.go_back_to(solver.scene().shown_like(&document.scene)),
            Action::Reset => solver.queue_restart(Restart::Beginning),
            Action::Undo => document.undo(),
            Action::Redo => document.redo(),
            Action::Refine(factor) => editor.refine(factor, &solver.statistics().status),
            Action::Use(tool) => editor.tools.active = tool,
            Action::Add(list, kind) => {
                editor.add(catalogue::make(
                    list,
                    kind,
                    &editor.document.scene,
                    editor.selection(),
                )?)?;
                editor.tools.begin_editing();
                self.keep_resolution();
            }
            Action::Duplicate => editor.duplicate().map(|()| self.keep_resolution())?,
            Action::Rename => {
                (panel.page, panel.asks_for_name) =
                    (Page::Objects, editor.selection().is_some_and(|it| it != Object::Tank))
            }
            Action::Delete => editor.delete(),
            Action::NextStyle => {
                document.scene.presentation.look.style =
                    document.scene.presentation.look.style.next()
            }
            Action::ResetCamera => camera.reset(&document.scene),
            Action::KeepView => {
                camera.keep_in(&mut document.scene, solver.statistics().status.time)
            }
            Action::TogglePanel => panel.visible = !panel.visible,
            Action::ToggleSharing => {
                panel.shows_sharing = !panel.shows_sharing;
                solver.queue_picture();
            }
            Action::HandOver(way) => {
                (self.next_way, panel.shows_sharing) = (Some(way), true);
                solver.queue_picture();
            }
            Action::NextWay => {
                let sharing = Sharing::of(self.interop);
                let way = sharing.after(self.next_way.unwrap_or(sharing.way));
                self.perform(Action::HandOver(way), window)?;
            }
            Action::Help => panel.dialog = Some(Dialog::Keys),
            Action::FullScreen => window.set_fullscreen(
                window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
            ),
            Action::LeaveFullScreen => window.set_fullscreen(None),
            Action::Screenshot => {
                recorder.start_screenshot(&document.name(), camera.framed(panel.screenshot_size))?
            }
            Action::CancelScreenshot => recorder.cancel_screenshot(),
            Action::Record if recorder.is_recording() => recorder.stop(notices),
            Action::Record => recorder.start(&document.name(), camera.view().size)?,
            Action::QuickSave => solver.queue_task(editor.quick_save.save(document)?),
            Action::QuickLoad => match editor.quick_save.load(document)? {
                Some(restart) => {
                    solver.queue_restart(restart);
                    notices.inform("Back at the quick save");
                }
                None => self.ask_or_perform(Action::Open(QuickSave::path()?), window)?,
            },
            Action::Export if solver.is_exporting() => solver.queue_task(Task::StopExport),
            Action::Export => solver.queue_task(Task::StartExport(panel.export.clone())),
            Action::New => {
                self.replace_scene(SceneFile::blank()?, Restart::Beginning);
                (self.playback.paused, self.panel.page) = (true, Page::Objects);
                self.editor.tools.begin_editing();
            }
            Action::Save if let Some(path) = document.file.path.clone() => self.save(&path)?,
            Action::Save | Action::AskWhereToSave => {
                panel.dialog = Some(Dialog::save(document, None))
            }
            Action::SaveAs(path, then) => match self.save(&path) {
                Ok(()) => then.map_or(Ok(()), |then| self.perform(*then, window))?,
                Err(error) => {
                    self.panel.dialog = Some(Dialog::Save { path: ask_again(&path, error), then })
                }
            },
            Action::AskWhichScene => panel.dialog = Some(Dialog::Scenes),
            Action::AskWhatToOpen => {
                panel.dialog = Some(Dialog::Open { path: PathField::default() })
            }
            Action::Open(path) => {
                if let Err(error) = self.open(&path) {
                    self.panel.dialog = Some(Dialog::Open { path: ask_again(&path, error) });
                }
            }
            Action::TakeFile => self.reloader.load_waiting(document, notices),
            Action::KeepChanges => self.reloader.keep_document(document),
            Action::ChooseLater => self.reloader.put_off_conflict(),
            Action::Recover => self.recover()?,
            Action::DeleteRecovered => self.recovery.delete_offer(),
            Action::RecoverLater => self.recovery.offered = None,
            Action::Quit => self.exit = Some(Exit::Keeping),
            Action::Discard(then) if *then == Action::Quit => self.exit = Some(Exit::Discarding),
            Action::Discard(then) => self.perform(*then, window)?,
        }
        Ok(())
    }

    /// Adds a mesh, or replaces the scene with a scene file, a checkpoint or a built-in scene.
    fn open(&mut self, source: &Path) -> Result<()> {
        if is_mesh(source) {
            self.editor.add(catalogue::from_file(source, &self.editor.document.scene)?)?;
            return Ok(());
        }
        let start = self.opener.open(source, self.reloader.code())?;
        self.notices.inform(format!("Opened {}", start.file.name));
        self.replace_scene(start.file, Restart::at(start.checkpoint.map(|it| it.state)));
        if self.editor.tools.active.has_handles() {
            self.editor.tools.active = Tool::Stir;
        }
        self.playback.paused = false;
        Ok(())
    }

    /// Opens the scene that an earlier window left changes to, with those as one edit.
    fn recover(&mut self) -> Result<()> {
        let Some(offered) = &self.recovery.offered else { return Ok(()) };
        let (file, scene) = offered.open().inspect_err(|_| self.recovery.offered = None)?;
        let apart = if file.path.is_none() { ". Save will ask for a name" } else { "" };
        self.notices.inform(format!("Recovered your changes to {}{apart}", file.name));
        self.replace_scene(file, Restart::Beginning);
        self.editor.document.scene = scene;
        self.recovery.adopt_offer();
        Ok(())
    }

    fn keep_resolution(&mut self) {
        if self.editor.keep_resolution(&self.solver.statistics().status) {
            self.notices
                .inform("The spacing is no longer automatic, so that the water keeps its detail");
        }
    }

    fn replace_scene(&mut self, file: SceneFile, restart: Restart) {
        self.reloader.switch_to(&file, &mut self.notices);
        self.camera.reset(&file.scene);
        self.editor.open(file);
        self.fit.open(&self.editor.document);
        self.solver.queue_restart(restart);
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let document = &mut self.editor.document;
        if document.file.has_changed_on_disk() && !self.reloader.has_conflict() {
            // Not every file system tells of a change.
            self.reloader.reload_scene(document, false, &mut self.notices);
        }
        editor::save(document, path, self.camera.moved(&document.scene))?;
        self.reloader.switch_to(&document.file, &mut self.notices);
        self.notices.inform(format!("Saved {}", path.display()));
        if let missing @ [_, ..] = &document.file.missing_files()[..] {
            let message = format!(
                "To open again it needs these beside it, which came in a checkpoint: {}",
                missing.join(", ")
            );
            self.notices.warn(Problem::Action, message);
        }
        Ok(())
    }
}
