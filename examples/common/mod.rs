//! A window, a GL context and an event loop for the examples that own their state. Nothing here
//! concerns OpenCL.

use std::error::Error;

use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Its functions are called with the context current.
pub trait Demo: Sized {
    fn new(gl: &glow::Context) -> Result<Self>;
    fn draw(&mut self, gl: &glow::Context, size: [i32; 2], frame: u32) -> Result<()>;
}

/// Runs until the window is closed, or for as many frames as the command line says.
pub fn run<D: Demo>(title: &'static str) -> Result<()> {
    let frames = std::env::args().nth(1).map_or(Ok(u32::MAX), |count| count.parse())?;
    let mut app = App::<D> { title, frames, running: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App<D> {
    title: &'static str,
    frames: u32,
    running: Option<Running<D>>,
    outcome: Result<()>,
}

struct Running<D> {
    // Fields drop in this order, and drivers need all that OpenCL makes to go before GL's context.
    demo: D,
    gl: glow::Context,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    window: Window,
    frame: u32,
}

impl<D: Demo> Running<D> {
    fn open(events: &ActiveEventLoop, title: &str) -> Result<Self> {
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(Window::default_attributes().with_title(title)))
            .build(events, ConfigTemplateBuilder::new(), |mut all| all.next().expect("OpenGL"))?;
        let (window, display) = (window.ok_or("no window")?, config.display());
        let wanted = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .build(Some(window.window_handle()?.as_raw()));
        let area = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window outlives its surface and its context, which is current from here on.
        unsafe {
            let surface = display.create_window_surface(&config, &area)?;
            let context = display.create_context(&config, &wanted)?.make_current(&surface)?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            window.request_redraw();
            Ok(Self { demo: D::new(&gl)?, gl, surface, context, window, frame: 0 })
        }
    }

    fn draw(&mut self, frames: u32) -> Result<()> {
        self.window.resize_surface(&self.surface, &self.context);
        let size = self.window.inner_size().cast::<i32>().into();
        self.demo.draw(&self.gl, size, self.frame)?;
        self.frame += 1;
        if self.frame == frames {
            println!("{} pixels are lit", lit_pixels(&self.gl, size));
        }
        self.window.request_redraw();
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

impl<D: Demo> ApplicationHandler for App<D> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.running.is_none() {
            self.outcome = Running::open(events, self.title).map(|it| self.running = Some(it));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        if event == WindowEvent::RedrawRequested {
            self.outcome = running.draw(self.frames);
        }
        if event == WindowEvent::CloseRequested
            || running.frame >= self.frames
            || self.outcome.is_err()
        {
            self.running = None;
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.running.is_none() {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}

/// Builds a program from a vertex shader and a fragment shader, and makes it the current one.
pub fn use_shaders(gl: &glow::Context, texts: [&str; 2]) -> Result<glow::Program> {
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program()?;
        for (kind, text) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(texts) {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(gl.get_program_info_log(program).into());
        }
        gl.use_program(Some(program));
        Ok(program)
    }
}

/// Shows that the kernels' work has reached the screen.
fn lit_pixels(gl: &glow::Context, [width, height]: [i32; 2]) -> usize {
    let mut pixels = vec![[0u8; 4]; (width * height) as usize];
    let into = glow::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
    // SAFETY: the context is current, and there is room for every pixel.
    unsafe {
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into);
    }
    pixels.iter().filter(|[_, _, blue, _]| *blue > 127).count()
}
