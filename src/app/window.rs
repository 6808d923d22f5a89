//! The frame loop: events in, and a picture out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use egui_glow::EguiGlow;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::desk::{Action, Desk};
use super::engine::Pace;
use super::hands::Hands;
use super::orders::{Sent, Wishes};
use super::reloading::Files;
use super::stage::Stage;
use super::tally::Tally;
use super::worker::{Order, Restart, Worker};
use super::{Launch, panel};
use crate::display::GlWindow;
use crate::interop::Interop;
use crate::output::{Movie, Report, save_image};
use crate::render::{Gl, Orbit, View};
use crate::scene::{Camera, Scene};

pub enum Signal {
    Wake,
    /// The panel wants drawing again by then.
    Repaint(Instant),
    Interrupt,
}

pub struct App<'a> {
    // First, so that the solver has stopped before anything else goes.
    pub(super) worker: Worker,
    pub(super) window: &'a GlWindow,
    pub(super) interop: &'a Interop,
    pub(super) launch: Launch,
    pub(super) proxy: EventLoopProxy<Signal>,
    egui: Option<EguiGlow>,
    pub(super) stage: Stage<'a>,
    pub(super) desk: Desk,
    pub(super) files: Files,
    pub(super) view: View,
    /// The scene's camera when the view last followed it.
    pub(super) camera: Option<Camera>,
    /// The view that it gave, before the user moved.
    pub(super) home: Orbit,
    pub(super) title: String,
    /// The scene at the last quick save.
    pub(super) quick_saved: Option<Scene>,
    pub(super) hands: Hands,
    pub(super) wishes: Wishes,
    pub(super) sent: Sent,
    pub(super) movie: Option<Movie>,
    began: Instant,
    pub(super) first_frame: Option<Duration>,
    pub(super) tally: Tally,
    pub(super) drawing_time: Duration,
    repaint: Option<Instant>,
    occluded: bool,
    pub(super) closing: bool,
    /// Whether the user chose to lose the unsaved changes.
    pub(super) discarded: bool,
    /// Why the device no longer works. The window stays, to say so.
    pub(super) lost: Option<anyhow::Error>,
    failure: Option<anyhow::Error>,
}

pub fn waker(proxy: &EventLoopProxy<Signal>) -> impl Fn() + Send + use<> {
    let proxy = proxy.clone();
    // An error means that the window has closed.
    move || drop(proxy.send_event(Signal::Wake))
}

impl<'a> App<'a> {
    pub fn new(
        window: &'a GlWindow,
        interop: &'a Interop,
        events: &EventLoop<Signal>,
        mut launch: Launch,
        began: Instant,
    ) -> Result<Self> {
        let (proxy, file) = (events.create_proxy(), launch.opened.file.clone());
        let files = Files::new(&launch)?;
        launch.opened.warn_of_another_force(&files.code);
        let start = Restart::at(launch.opened.state.take());
        let sent = Sent {
            scene: Arc::new(file.scene.clone()),
            code: files.code.clone(),
            pace: Pace::Still,
            when: began,
        };
        // The kernels build while the shaders do.
        let mut worker = Worker::spawn(interop.context().clone(), waker(&proxy))?;
        worker.send(Order {
            start: Some(start),
            ..Order::still(sent.scene.clone(), sent.code.clone())
        });

        let size = window.window().inner_size();
        let (view, camera) =
            (View::new(&file.scene, [size.width.max(1), size.height.max(1)]), file.scene.camera);
        let mut desk = Desk::new(
            file,
            interop.context().device().name().into(),
            interop.copy_reason().map(Into::into),
        );
        (desk.paused, desk.comparisons) = (launch.paused, std::mem::take(&mut launch.comparisons));
        let mut app = Self {
            worker,
            window,
            interop,
            launch,
            proxy,
            egui: None,
            stage: Stage::new(&Gl::new(window.gl()), interop)?,
            desk,
            files,
            view,
            camera,
            home: view.orbit,
            title: String::new(),
            quick_saved: None,
            hands: Hands::default(),
            wishes: Wishes::default(),
            sent,
            movie: None,
            began,
            first_frame: None,
            tally: Tally::start(interop),
            drawing_time: Duration::ZERO,
            repaint: None,
            occluded: false,
            closing: false,
            discarded: false,
            lost: None,
            failure: None,
        };
        app.watch_files();
        app.reload_shaders();
        Ok(app)
    }

    /// Saves what would be lost, takes the screenshot, and reports.
    pub fn finish(mut self) -> Result<Report> {
        if let Some(egui) = &mut self.egui {
            // A hidden window has textures waiting, which egui does not allow to be dropped.
            egui.paint(self.window.window());
            egui.destroy();
        }
        self.stop_recording();
        if let Some(failure) = self.failure.take() {
            let rescued = self.first_frame.is_some() && self.launch.frames.is_none();
            return Err(if rescued { anyhow!("{failure:#}\n{}", self.rescue()) } else { failure });
        }
        if self.desk.document.is_unsaved() && !self.discarded {
            tracing::warn!("{}", self.rescue());
        }
        Gl::new(self.window.gl()).finish();
        let report = self.tally.report(self.interop, &self.desk.measures.status);
        if let Some(path) = &self.launch.screenshot {
            // The desktop may have given the window another size than was asked for.
            let view = View { size: self.launch.size.unwrap_or(self.view.size), ..self.view };
            save_image(&self.stage.photograph(view)?, path)?;
            self.stage.log_color_scale();
        }
        Ok(report.with("first_frame_seconds", self.first_frame.map(|time| time.as_secs_f64())))
    }

    pub fn is_hidden(&self) -> bool {
        let window = self.window.window();
        let size = window.inner_size();
        self.occluded || size.width == 0 || size.height == 0
    }

    /// Has a frame drawn by then at the latest.
    pub fn repaint_by(&mut self, when: Instant) {
        self.repaint = Some(self.repaint.map_or(when, |other| other.min(when)));
    }

    /// Whether `--frames` have all been drawn.
    fn is_done(&self) -> bool {
        self.first_frame.is_some()
            && self.launch.frames.is_some_and(|frames| self.tally.frames >= frames)
    }

    fn frame(&mut self) -> Result<()> {
        ensure!(!self.window.was_reset(), "the graphics driver was reset");
        if let Some(reply) = self.worker.reply()? {
            self.receive(reply)?;
        }
        let is_dragging = self.take_input();
        self.act();

        // On one GPU, drawing and stepping only take turns. So there the solver starts when the
        // drawing has ended, and works during the swap, when the GPU would be idle.
        let takes_turns = self.interop.is_shared() && !self.is_hidden();
        if !takes_turns {
            self.order(is_dragging);
        }
        if !self.is_hidden() {
            let began = Instant::now();
            self.stage.show(self.view)?;
            if let Some(egui) = &mut self.egui {
                egui.paint(self.window.window());
            }
            if takes_turns {
                Gl::new(self.window.gl()).finish();
                self.order(is_dragging);
            }
            self.window.swap()?;
            self.drawing_time = began.elapsed();
        }
        if self.first_frame.is_none() && self.stage.frame().is_some() {
            self.note_first_frame()?;
        }
        Ok(())
    }

    /// Runs the panel and follows the pointer. Says whether a button is down.
    fn take_input(&mut self) -> bool {
        let Some(egui) = &mut self.egui else { return false };
        let mut picture = None;
        egui.run(self.window.window(), |ui| picture = Some(panel::show(ui, &mut self.desk)));
        if let Some(picture) = picture {
            let panel_share = picture.rect.left() / picture.rect.right().max(1.0);
            self.view.shift = if self.movie.is_some() { 0.0 } else { panel_share.into() };
            self.hands.follow(&picture, &mut self.desk, &mut self.view, &mut self.stage);
        }
        if !self.desk.actions.is_empty() {
            egui.egui_ctx.request_repaint();
        }
        egui.egui_ctx.input(|input| input.pointer.any_down())
    }

    fn note_first_frame(&mut self) -> Result<()> {
        self.first_frame = Some(self.began.elapsed());
        self.tally.began = Instant::now();
        // Not earlier: a driver that starts may take the signal over.
        let interrupt = self.proxy.clone();
        ctrlc::set_handler(move || drop(interrupt.send_event(Signal::Interrupt)))?;
        tracing::debug!("the first frame is shown");
        Ok(())
    }

    fn try_frame(&mut self) {
        if self.failure.is_none() && !self.is_done() && !self.closing {
            self.failure = self.frame().err();
        }
    }
}

impl ApplicationHandler<Signal> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let scale = self.window.window().scale_factor() as f32;
        let egui = self.egui.get_or_insert_with(|| {
            EguiGlow::new(events, self.window.gl().clone(), None, Some(scale), false)
        });
        panel::set_style(&egui.egui_ctx);
        let proxy = self.proxy.clone();
        egui.egui_ctx.set_request_repaint_callback(move |request| {
            if let Some(when) = Instant::now().checked_add(request.delay) {
                let _ = proxy.send_event(Signal::Repaint(when));
            }
        });
        self.window.window().request_redraw();
    }

    fn user_event(&mut self, _: &ActiveEventLoop, signal: Signal) {
        match signal {
            Signal::Wake => self.repaint_by(Instant::now()),
            Signal::Repaint(when) => self.repaint_by(when),
            Signal::Interrupt => self.closing = true,
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let window = self.window.window();
        match &event {
            WindowEvent::RedrawRequested => return self.try_frame(),
            WindowEvent::CloseRequested => self.desk.actions.push(Action::Quit),
            WindowEvent::DroppedFile(path) => self.desk.actions.push(Action::Open(path.clone())),
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            WindowEvent::Resized(size) => {
                self.window.resize(*size);
                self.view.size = [size.width.max(1), size.height.max(1)];
            }
            _ => {}
        }
        let wanted =
            self.egui.as_mut().is_some_and(|egui| egui.on_window_event(window, &event).repaint);
        if wanted || !self.desk.actions.is_empty() {
            self.repaint_by(Instant::now());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let reloaded = self.reload_files();
        if self.repaint.take_if(|when| *when <= Instant::now()).is_some() || reloaded {
            // A hidden window is not asked to draw, but must still hear the solver and close.
            if self.is_hidden() { self.try_frame() } else { self.window.window().request_redraw() }
        }
        if self.failure.is_some() || self.closing || self.is_done() {
            self.failure = self.failure.take().or(self.lost.take());
            return events.exit();
        }
        let next = self.repaint.into_iter().chain(self.files.due()).min();
        events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
