//! The frame loop: when to draw, when to ask the solver for more, and when to close.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use egui_glow::EguiGlow;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{WindowAttributes, WindowId};

use super::actions::{Action, FileUse};
use super::camera::Camera;
use super::controller::Controller;
use super::dispatcher::Exit;
use super::editor::rescue;
use super::frame_counter::FrameCounter;
use super::milestones::Milestones;
use super::options::WindowOptions;
use super::panel;
use super::profiler::Phase;
use crate::display::{self, GlWindow, Target};
use crate::interop::Interop;
use crate::interrupt;
use crate::launch::Workers;
use crate::picture::{BLANK, Gl, Preview, View};
use crate::results::{Report, save_image};
use crate::sim::spacing_for;

/// How soon a picture that can be refined is drawn again.
const REFINE_INTERVAL: Duration = Duration::from_millis(15);

/// Runs the window until it closes. Once a frame has been shown, it returns a report even after a
/// failure, together with that outcome.
pub fn run(mut options: WindowOptions) -> Result<(Report, Result<()>)> {
    let launched = Instant::now();
    let size: Size = match options.size {
        Some([width, height]) => PhysicalSize::new(width, height).into(),
        None => LogicalSize::new(1280, 720).into(),
    };
    let attributes = WindowAttributes::default().with_title("Millrace").with_inner_size(size);
    options.gl = display::prefer_sharing(options.gl, options.device.as_deref());
    let (mut events, window) =
        GlWindow::open(attributes, options.gl.gl_api, options.frames.is_none())?;
    if options.size.is_none() {
        window.fit_screen();
    }
    Gl::new(window.gl()).clear_window(BLANK);
    window.swap()?;
    let device = options.device.as_deref();
    let (interop, (preview, milestones)) =
        display::share_while(Target::Window, &options.gl, device, || {
            let is_live = options.frames.is_none();
            let preview = is_live.then(|| show_preview(&window, &options)).transpose();
            let milestones = Milestones::new(launched, is_live);
            // Choosing a particle count needs the meshes' coarse distance fields, which this makes.
            let scene = &options.opened.file.scene;
            scene.solver.spacing.is_none().then(|| spacing_for(scene, 1));
            (preview, milestones)
        })?;
    let preview = preview?;
    let (screenshot, screenshot_size) = (options.screenshot.take(), options.size);
    let proxy = events.create_proxy();
    // An error means that the window has closed.
    let wake = Arc::new(move || drop(proxy.send_event(Signal::Wake)));
    let mut frame_loop = FrameLoop {
        controller: Controller::new(options, &window, &interop, preview, wake)?,
        window: &window,
        interop: &interop,
        proxy: events.create_proxy(),
        egui: None,
        title: String::new(),
        milestones,
        counter: FrameCounter::start(&interop),
        drawing_time: Duration::ZERO,
        drawing_work: Duration::ZERO,
        repaint: None,
        occluded: false,
        has_no_size: false,
        failure: None,
    };
    events.run_app_on_demand(&mut frame_loop)?;
    frame_loop.finish(screenshot, screenshot_size)
}

/// Draws the scene at rest, while OpenCL loads.
fn show_preview(window: &GlWindow, options: &WindowOptions) -> Result<Preview> {
    let (scene, size) = (&options.opened.file.scene, window.window().inner_size());
    let mut camera = Camera::new(scene, size.into(), false);
    let panel_width = f64::from(panel::WIDTH) * window.window().scale_factor();
    camera.shift = (panel_width / f64::from(size.width.max(1))).min(1.0);
    camera.follow(scene);
    let mut preview = Preview::new(&Gl::new(window.gl()))?;
    preview.show(scene, camera.view())?;
    window.swap()?;
    Ok(preview)
}

enum Signal {
    Wake,
    /// The panel needs to be redrawn by this time.
    Repaint(Instant),
    Interrupt,
}

struct FrameLoop<'a> {
    // Declared first, so that the solver's thread stops before anything else is dropped.
    controller: Controller<'a>,
    window: &'a GlWindow,
    interop: &'a Interop,
    proxy: EventLoopProxy<Signal>,
    egui: Option<EguiGlow>,
    /// The current title. Not every window system can report it.
    title: String,
    milestones: Milestones,
    counter: FrameCounter,
    /// How long the last frame took to draw. `drawing_work` leaves out the swap.
    drawing_time: Duration,
    drawing_work: Duration,
    repaint: Option<Instant>,
    occluded: bool,
    /// Tracked from resize events, since asking the window system takes a round trip.
    has_no_size: bool,
    failure: Option<anyhow::Error>,
}

impl FrameLoop<'_> {
    /// Saves any unsaved changes, takes the final screenshot, and makes the report.
    fn finish(
        mut self,
        screenshot: Option<PathBuf>,
        size: Option<[u32; 2]>,
    ) -> Result<(Report, Result<()>)> {
        if let Some(egui) = &mut self.egui {
            // A hidden window has textures waiting, which egui does not allow to be dropped.
            egui.paint(self.window.window());
            egui.destroy();
        }
        let controller = &mut self.controller;
        let (document, autosave) = (&controller.editor.document, &mut controller.files.autosave);
        let keeps_changes =
            document.is_unsaved() && controller.dispatcher.exit != Some(Exit::DiscardChanges);
        // The rescued file's name is only logged, and the terminal may have closed. So the backup
        // is kept too, and the next window offers it.
        if !keeps_changes {
            autosave.discard();
        } else if let Err(error) = autosave.flush(document) {
            tracing::warn!("{error:#}");
        }
        let failure = match self.failure.take().or(controller.player.errors.device_error.take()) {
            Some(failure) if !self.milestones.has_first_frame() => return Err(failure),
            Some(failure) if controller.player.playback.is_scripted() => Some(failure),
            Some(failure) => Some(anyhow!("{failure:#}\n{}", rescue(document))),
            None => {
                if keeps_changes {
                    tracing::warn!("{}", rescue(document));
                }
                Gl::new(self.window.gl()).finish();
                None
            }
        };
        controller.stop_recording();
        while failure.is_none() && controller.continue_screenshot() {
            thread::sleep(REFINE_INTERVAL);
        }
        let report = self.counter.report(self.interop, controller.player.status());
        let outcome = match (failure, screenshot) {
            (Some(failure), _) => Err(failure),
            (None, Some(path)) => {
                // The desktop may have given the window another size than was asked for.
                let view = controller.camera.view();
                let view = View { size: size.unwrap_or(view.size), ..view };
                controller.presenter.viewport.canvas.log_color_scale();
                controller
                    .presenter
                    .viewport
                    .canvas
                    .capture(view)
                    .and_then(|image| save_image(&image, &path))
            }
            (None, None) => Ok(()),
        };
        Ok((self.milestones.add_to(report), outcome))
    }

    fn is_hidden(&self) -> bool {
        self.occluded || self.has_no_size
    }

    /// Schedules a redraw for no later than this time.
    fn repaint_by(&mut self, when: Instant) {
        self.repaint = Some(self.repaint.map_or(when, |other| other.min(when)));
    }

    fn is_closing(&self) -> bool {
        let script_is_done = self.milestones.has_first_frame()
            && self.controller.player.playback.ends_after(self.counter.frames);
        script_is_done || self.controller.dispatcher.exit.is_some() || self.failure.is_some()
    }

    fn frame(&mut self) -> Result<()> {
        ensure!(!self.window.was_reset(), "the graphics driver was reset");
        let is_new_frame = self.controller.receive_frame(self.drawing_work)?;
        if !self.milestones.has_first_frame() {
            self.counter = FrameCounter::start(self.interop);
        }
        self.counter.frames += u64::from(is_new_frame);
        let is_dragging = self.take_input();
        let (had_dialog, began) = (self.controller.has_dialog(), Instant::now());
        if self.controller.run_actions(self.window.window())
            || self.controller.has_dialog() != had_dialog
        {
            tracing::debug!("the actions took {} ms", began.elapsed().as_millis());
            self.repaint_by(Instant::now());
        }
        if self.controller.continue_screenshot() {
            self.repaint_by(Instant::now() + REFINE_INTERVAL);
        }
        self.update_title();

        // A single GPU can't draw and step at once. So when sharing, the solver starts after the
        // drawing and runs during the swap, while the GPU would be idle.
        let takes_turns = self.interop.is_shared() && !self.is_hidden();
        if !takes_turns {
            self.request_frame(is_dragging);
        }
        if !self.is_hidden() {
            let began = Instant::now();
            if self.controller.show_picture()? {
                self.repaint_by(began + REFINE_INTERVAL);
            }
            if let Some(egui) = &mut self.egui {
                egui.paint(self.window.window());
            }
            // Wait here, or the cost of drawing would be counted as part of the swap.
            Gl::new(self.window.gl()).finish();
            if takes_turns {
                self.request_frame(is_dragging);
            }
            let drawn = Instant::now();
            self.window.swap()?;
            (self.drawing_time, self.drawing_work) = (began.elapsed(), drawn - began);
            self.controller.presenter.profiler.record(Phase::Draw, began..drawn);
            self.controller.presenter.profiler.record(Phase::Swap, drawn..Instant::now());
        }
        if self.controller.presenter.profiler.end(self.interop)? {
            self.repaint_by(Instant::now());
        }
        if !self.milestones.has_first_frame() && self.controller.presenter.has_picture() {
            self.on_first_frame();
        }
        if is_new_frame {
            self.milestones.reach_first_motion();
        }
        Ok(())
    }

    /// Runs the panel and follows the pointer. Returns whether a mouse button is down.
    fn take_input(&mut self) -> bool {
        let Some(egui) = &mut self.egui else { return false };
        let mut picture = None;
        egui.run(self.window.window(), |ui| picture = Some(self.controller.show_panel(ui)));
        if let Some(picture) = picture {
            self.controller.follow_pointer(&picture);
        }
        if self.controller.has_actions() {
            egui.egui_ctx.request_repaint();
        }
        egui.egui_ctx.input(|input| input.pointer.any_down())
    }

    fn update_title(&mut self) {
        let document = &self.controller.editor.document;
        let mark = if document.is_unsaved() { "*" } else { "" };
        let title = format!("{}{mark} - Millrace", document.name());
        if title != self.title {
            self.window.window().set_title(&title);
            self.title = title;
        }
    }

    fn request_frame(&mut self, is_dragging: bool) {
        if !self.controller.player.playback.ends_after(self.counter.frames)
            && let Some(when) =
                self.controller.request_frame(is_dragging, self.is_hidden(), self.drawing_time)
        {
            self.repaint_by(when);
        }
    }

    fn on_first_frame(&mut self) {
        self.milestones.reach_first_frame();
        self.counter.began = Instant::now();
        // Only listen now, because a driver may install its own signal handlers as it starts.
        let proxy = self.proxy.clone();
        interrupt::listen(move || drop(proxy.send_event(Signal::Interrupt)));
        tracing::debug!("the first frame is shown");
    }

    fn try_frame(&mut self) {
        if !self.is_closing() {
            self.failure = self.frame().err();
        }
    }
}

impl Drop for FrameLoop<'_> {
    /// The threads that build kernels are joined next, and should not finish their work first.
    /// A driver may still take seconds over what it has begun, so the window goes now.
    fn drop(&mut self) {
        self.window.window().set_visible(false);
        Workers::stop();
    }
}

impl ApplicationHandler<Signal> for FrameLoop<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let scale = self.window.window().scale_factor() as f32;
        let egui = self.egui.get_or_insert_with(|| {
            EguiGlow::new(events, self.window.gl().clone(), None, Some(scale), false)
        });
        panel::set_style(&egui.egui_ctx);
        panel::list_widgets_if_asked(&egui.egui_ctx);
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
            Signal::Interrupt => {
                self.controller.dispatcher.exit =
                    self.controller.dispatcher.exit.or(Some(Exit::KeepChanges))
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let window = self.window.window();
        match &event {
            WindowEvent::RedrawRequested => return self.try_frame(),
            WindowEvent::CloseRequested => {
                // Act at once, because Wayland neither redraws a minimised window nor reports that
                // it is minimised.
                self.controller.dispatcher.queue.push(Action::Quit);
                self.controller.run_actions(window);
                return self.repaint_by(Instant::now());
            }
            WindowEvent::DroppedFile(path) => {
                self.controller.dispatcher.queue.push(Action::UseFile(FileUse::Open, path.clone()))
            }
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            WindowEvent::Resized(size) => {
                self.has_no_size = size.width == 0 || size.height == 0;
                self.window.resize(*size);
                self.controller.camera.resize((*size).into());
            }
            _ => {}
        }
        let wanted =
            self.egui.as_mut().is_some_and(|egui| egui.on_window_event(window, &event).repaint);
        if wanted || self.controller.has_actions() {
            self.repaint_by(Instant::now());
        }
    }

    /// When macOS quits the app, from the Dock or to log out, the process ends on return from here.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if !self.is_closing() {
            self.controller.stop_recording();
            let document = &self.controller.editor.document;
            if document.is_unsaved() {
                let _ = self.controller.files.autosave.flush(document);
                tracing::warn!("{}", rescue(document));
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let reloaded = self.controller.poll_files();
        if self.repaint.take_if(|when| *when <= Instant::now()).is_some() || reloaded {
            // A hidden window gets no redraw events, but must still receive frames and be able to
            // close.
            if self.is_hidden() { self.try_frame() } else { self.window.window().request_redraw() }
        }
        if self.is_closing() {
            return events.exit();
        }
        let next = self.repaint.into_iter().chain(self.controller.files.due()).min();
        events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
