//! The controller owns the window's parts, and passes each frame's data between them: from the
//! pointer and the editor to the player, and from the player to the presenter and the panel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::window::Window;

use super::actions::{Action, JobKind};
use super::background::Wake;
use super::camera::Camera;
use super::dispatcher::Dispatcher;
use super::editor::{Click, Editor, Pointer, Projection, Reloader, Sources};
use super::jobs::{Inherited, Jobs};
use super::loader::Loader;
use super::notices::{Notices, Problem};
use super::options::WindowOptions;
use super::panel::{self, Activity, Dialog, Model, Page, PanelState};
use super::playback::{FrameConditions, Playback};
use super::player::Player;
use super::presenter::Presenter;
use super::profiler::Phase;
use super::recorder::Recorder;
use super::scene_files::SceneFiles;
use super::sharing::SharingInfo;
use super::solver_thread::{Client, Request, Restart};
use super::targets::Targets;
use super::tuning::AutoTuner;
use crate::compute::gpu_driver_advice;
use crate::display::GlWindow;
use crate::interop::Interop;
use crate::picture::{Gl, Hardware, Preview, View};
use crate::results::Start;

pub struct Controller<'a> {
    // Declared first, so that the solver's thread stops before anything else is dropped.
    pub player: Player,
    pub presenter: Presenter<'a>,
    pub camera: Camera,
    pub editor: Editor,
    pointer: Pointer,
    pub files: SceneFiles,
    loader: Loader,
    jobs: Jobs,
    recorder: Recorder,
    panel: PanelState,
    notices: Notices,
    pub dispatcher: Dispatcher,
}

impl<'a> Controller<'a> {
    pub fn new(
        options: WindowOptions,
        window: &GlWindow,
        interop: &'a Interop,
        preview: Option<Preview>,
        wake: Wake,
    ) -> Result<Self> {
        let is_live = options.frames.is_none();
        let inherited = Inherited { device: options.device, force: options.force.clone() };
        let sources = Sources {
            read_scene: Some(options.reopen),
            read_force: options.code,
            force: options.force,
            folder: options.watch,
        };
        let mut reloader = Reloader::new(sources, wake.clone())?;
        let Start { file, checkpoint, .. } = options.opened;
        checkpoint.iter().for_each(|it| it.warn_of_another_force(reloader.code()));
        let (gl, editor) = (Gl::new(window.gl()), Editor::new(file));
        let file = &editor.document.file;

        let monitor = window.window().current_monitor();
        let refresh_rate = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
        let device = interop.context().device();
        let hardware = Hardware::new(&gl, device);
        tracing::debug!("the devices suit the tier {:?}", hardware.tier);
        let mut tuner = AutoTuner::new(device, &hardware, refresh_rate, is_live);
        tuner.open(&editor.document);
        let first = Request {
            particles: tuner.particles(),
            restart: Some(Restart::at(checkpoint.map(|it| it.state))),
            keeps_history: is_live,
            ..Request::still(Arc::new(file.scene.clone()), reloader.code().clone())
        };
        // The solver starts first, so that its kernels build while the shaders compile.
        let solver = Client::start(interop.context().clone(), first, {
            let wake = wake.clone();
            move || wake()
        })?;
        let playback = Playback::new(options.paused, options.steps_per_frame, options.frames);
        let mut notices = Notices::default();
        notices.set(Problem::Driver, gpu_driver_advice(&gl.vendor(), device));
        let mut presenter = Presenter::new(gl, interop, preview)?;

        reloader.watch(file, &mut notices);
        reloader.reload_shaders(&mut presenter.viewport, &mut notices);
        let mut files = SceneFiles::new(reloader, is_live);
        files.recent.add(file.name.as_ref());
        Ok(Self {
            player: Player::new(solver, playback, tuner),
            presenter,
            camera: Camera::new(&file.scene, window.window().inner_size().into(), !is_live),
            editor,
            pointer: Pointer::default(),
            files,
            loader: Loader::new(options.particles, wake.clone()),
            jobs: Jobs::new(inherited, wake.clone()),
            recorder: Recorder::new(wake),
            panel: PanelState {
                page: if options.comparisons.is_empty() { Page::World } else { Page::Plots },
                comparisons: options.comparisons,
                ..PanelState::default()
            },
            notices,
            dispatcher: Dispatcher::default(),
        })
    }

    /// Takes the solver's response, if it has come. Returns whether it brought a new frame.
    pub fn receive_frame(&mut self, drawing: Duration) -> Result<bool> {
        if self.is_taking_screenshot() {
            self.player.tuner.pause();
            return Ok(false);
        }
        let Self { player, presenter, notices, .. } = self;
        let (document, reloader) = (&self.editor.document, &self.files.reloader);
        if self.panel.shows_sharing && !player.has_lost_device() {
            presenter.profiler.begin(presenter.interop);
        }
        let Some(response) = player.solver.receive()? else { return Ok(false) };
        for event in response.events {
            player.handle(event, presenter.has_picture(), reloader, document, notices)?;
        }
        let Some(picture) = response.picture else { return Ok(false) };
        let building = response.spans.iter().filter(|(phase, _)| *phase == Phase::Surface);
        let drawing = drawing + building.map(|(_, span)| span.end - span.start).sum();
        response.spans.into_iter().for_each(|(phase, span)| presenter.profiler.record(phase, span));
        let canvas = &presenter.viewport.canvas;
        let drawing = (canvas.is_traced_now() == canvas.is_to_be_traced()).then_some(drawing);
        player.tuner.follow_look(&picture.frame.scene.presentation.look);
        player.measure_frame(response.advanced, drawing, document, notices);
        if presenter.switch_mode(reloader, notices)? {
            player.solver.queue_picture();
        }
        presenter.viewport.canvas.tier = player.tuner.tier();
        presenter.viewport.canvas.present(picture)?;
        let view = self.view();
        self.presenter.viewport.begin(view);
        self.update_camera();
        if response.advanced {
            self.record_frame();
        }
        if self.player.update_loop() {
            self.recorder.stop();
        }
        Ok(response.advanced)
    }

    /// Runs the panel, and returns the response of the picture beside it.
    pub fn show_panel(&mut self, ui: &mut egui::Ui) -> egui::Response {
        let (view, pixels_per_point) = (self.camera.view(), ui.ctx().pixels_per_point());
        let (player, starting) = (&self.player, self.is_starting());
        let frame = self.presenter.viewport.canvas.frame().filter(|_| !starting);
        let size = self.editor.document.scene.presentation.shot.size();
        let mut model = Model {
            projection: frame.map(|frame| Projection { view, tank: frame.tank, pixels_per_point }),
            panel: &mut self.panel,
            editor: &mut self.editor,
            notices: &mut self.notices,
            actions: &mut self.dispatcher.queue,
            statistics: player.solver.statistics(),
            time: player.playhead(),
            shot_frame: self
                .camera
                .frame(size)
                .map(|it| egui::vec2(it.x as f32, it.y as f32) / pixels_per_point),
            job: self.jobs.status(),
            last_job: self.jobs.last.as_ref(),
            loading: self.loader.status(),
            recent: &self.files.recent.paths,
            activity: Activity {
                is_seeking: player.goal().is_some(),
                looks_through: self.camera.is_looking_through(),
                inspects: self.pointer.inspected().is_some(),
                closing_video: self.recorder.is_closing(),
                paused: player.playback.paused,
                starting,
                building: player.solver.build_progress(),
                catching_up: player.solver.is_catching_up(),
                screenshot: self.recorder.screenshot_progress(),
                recording: self.recorder.is_recording(),
                exporting: player.solver.is_exporting(),
                in_screen_space: self.presenter.viewport.canvas.forgoes_tracing(),
                tier: player.tuner.tier(),
                reduced_resolution: Some(player.tuner.resolution()).filter(|share| *share < 1.0),
            },
            color_range: frame.map_or([0.0; 2], |frame| frame.color_range),
            map_since: frame.map_or(0.0, |frame| frame.map_since()),
            interval: player.looping.interval(),
            sharing: &SharingInfo::of(self.presenter.interop),
            profile: self.presenter.profiler.shown(),
        };
        panel::show(ui, &mut model)
    }

    pub fn follow_pointer(&mut self, picture: &egui::Response) {
        let panel_share = picture.rect.left() / picture.rect.right().max(1.0);
        self.camera.shift = if self.recorder.is_recording() { 0.0 } else { panel_share.into() };
        let lift = self.panel.timeline.height() * picture.ctx.pixels_per_point();
        self.camera.lift = if self.panel.visible { lift as u32 } else { 0 };
        if !self.is_taking_screenshot() {
            let view = self.view();
            let shown = (&mut self.presenter.viewport, view);
            let click = self.pointer.follow(picture, &mut self.editor, &mut self.camera, shown);
            self.dispatcher.queue.extend(click.map(|click| match click {
                Click::Focus(point) => Action::FocusOn(point),
                Click::Probe(point, object) => Action::AddProbe(point, object),
            }));
        }
    }

    /// Takes what has ended in the background, and carries out the queued actions. Returns whether the
    /// panel may be out of date.
    pub fn run_actions(&mut self, window: &Window) -> bool {
        let working =
            |it: &Self| (it.loader.is_busy(), it.jobs.status().is_some(), it.recorder.is_closing());
        let (before, has_actions) = (working(self), self.has_actions());
        self.recorder.poll(&mut self.notices);
        match self.jobs.poll() {
            Some(job) if job.is_failure => self.notices.warn(Problem::Action, job.summary.clone()),
            Some(job) if job.kind == JobKind::Converge => {
                self.notices.inform("The check of the spacing has ended. See the Plots page")
            }
            Some(job) => self.notices.inform(&job.summary),
            None => {}
        }
        self.dispatcher.run(&mut Targets {
            window,
            player: &mut self.player,
            presenter: &mut self.presenter,
            files: &mut self.files,
            loader: &mut self.loader,
            jobs: &mut self.jobs,
            editor: &mut self.editor,
            camera: &mut self.camera,
            recorder: &mut self.recorder,
            panel: &mut self.panel,
            notices: &mut self.notices,
        });
        self.update_camera();
        if !self.has_dialog() {
            self.panel.dialog = self.files.pending_dialog();
        }
        has_actions || working(self) != before
    }

    /// Asks for the next frame, unless the solver is busy. Returns when the window should draw
    /// again without waiting for a response.
    pub fn request_frame(
        &mut self,
        is_dragging: bool,
        hidden: bool,
        drawing_time: Duration,
    ) -> Option<Instant> {
        let is_blocked = self.player.solver.is_busy() || self.player.has_lost_device();
        if is_blocked || self.is_taking_screenshot() {
            return None;
        }
        let Self { player, editor, pointer, .. } = self;
        if !is_dragging {
            player.errors.revert_refused_edit(&mut editor.document, &mut self.notices);
        }
        let (scene, spacing) = (&editor.document.scene, player.status().spacing);
        let mut request = Request {
            hand: pointer.hand(editor, spacing),
            held: pointer.held_body(scene),
            pour: pointer.pour(editor, spacing),
            measure: self.panel.shows_plots,
            inspect: pointer.inspected(),
            ..Request::still(Arc::new(scene.clone()), self.files.reloader.code().clone())
        };
        let conditions = FrameConditions {
            time_scale: player.shown_scene(&editor.document).presentation.time_scale,
            has_picture: self.presenter.has_picture(),
            hidden,
            recording: self.recorder.is_recording(),
            elapsed: player.solver.since_last_advance(),
            drawing_time,
            period: player.tuner.period(),
        };
        let goal = player.goal();
        player.schedule(&mut request, conditions, is_dragging);
        if player.needs_confirmation(&mut request, is_dragging) && self.panel.dialog.is_none() {
            self.panel.dialog = Some(Dialog::DiscardFuture);
            return Some(Instant::now());
        }
        let again = player.solver.send(request, is_dragging);
        // The panel still says that it is on its way to a goal that has been reached.
        if player.goal() == goal { again } else { Some(Instant::now()) }
    }

    /// Draws the picture. Returns whether the window should draw again to refine it.
    pub fn show_picture(&mut self) -> Result<bool> {
        let view = self.view();
        if self.is_taking_screenshot() {
            self.presenter.viewport.show_last(view)?;
            return Ok(false);
        }
        if self.is_starting() && self.presenter.show_preview(&self.editor.document.scene, view)? {
            return Ok(false);
        }
        // While the water moves, a new frame is more use than a refined one.
        Ok(self.presenter.draw(view, &mut self.notices)? && self.player.playback.paused)
    }

    /// Works on the screenshot, if there is one. Returns whether it is still unfinished.
    pub fn continue_screenshot(&mut self) -> bool {
        let Presenter { viewport, interop, .. } = &mut self.presenter;
        self.recorder.continue_screenshot(viewport, interop.queue(), &mut self.notices)
    }

    pub fn stop_recording(&mut self) {
        self.recorder.stop_and_wait(&mut self.notices);
    }

    /// Reloads the files that have changed, and backs up unsaved changes. Returns whether anything
    /// was reloaded.
    pub fn poll_files(&mut self) -> bool {
        let (document, viewport) = (&mut self.editor.document, &mut self.presenter.viewport);
        let reloaded = self.files.reloader.reload(document, viewport, &mut self.notices);
        self.files.back_up(document, &mut self.notices);
        reloaded
    }

    /// Whether an action is queued, and waits for nothing.
    pub fn has_actions(&self) -> bool {
        !self.dispatcher.queue.is_empty() && !self.loader.is_busy()
    }

    pub fn has_dialog(&self) -> bool {
        self.panel.dialog.is_some()
    }

    /// The camera's view, with the tool's marker and the selection in it.
    fn view(&self) -> View {
        let hand = self.pointer.marker(&self.editor, self.player.status().spacing);
        let (selected, resolution) = (self.editor.highlight(), self.player.tuner.resolution());
        // A single sample through a lens is noise, so only a picture that is refined has it.
        let has_aperture = self.camera.is_looking_through()
            && self.player.playback.paused
            && self.player.goal().is_none();
        View { hand, selected, resolution, has_aperture, ..self.camera.view() }
    }

    /// Whether there is no picture of the document's scene yet.
    fn is_starting(&self) -> bool {
        !self.presenter.has_picture() || self.player.is_slow_to_open()
    }

    /// A screenshot needs the viewport to itself, so the picture must not change until it is done.
    fn is_taking_screenshot(&self) -> bool {
        self.recorder.screenshot_progress().is_some()
    }

    fn update_camera(&mut self) {
        // Framing the tank again during a drag would move its handle away from the pointer.
        if self.editor.drag.is_none() {
            self.camera.follow(&self.player.shown_scene(&self.editor.document));
        }
    }

    /// Records or replays the camera's path for a new frame, and adds the frame to any video.
    fn record_frame(&mut self) {
        let statistics = self.player.solver.statistics();
        match self.player.looping.records() {
            true => self.camera.replay_view(statistics.status.time),
            false => self.camera.record_view(statistics.status.time, statistics.seekable.clone()),
        }
        let view = self.camera.view();
        self.recorder.add_frame(&mut self.presenter.viewport, view, &mut self.notices);
    }
}
