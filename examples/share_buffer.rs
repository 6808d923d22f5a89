//! A kernel writes a vertex buffer, and GL draws it.
//!
//! Shows negotiation, a shared buffer and the acquire guard. Where nothing shares, the same code
//! copies. `share_raw.rs` does the same work without the library.
//!
//! Run it with `cargo run --example share_buffer [FRAMES]`.

use std::error::Error;
use std::time::Duration;

use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin_winit::{DisplayBuilder, GlWindow};
use millrace::compute::{Program, Source};
use millrace::interop::{Flow, Interop, Options};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const POINTS: usize = 20_000;

const KERNEL: &str = "
kernel void flower(global float2 *points, float time) {
    float angle = 2 * M_PI_F * get_global_id(0) / get_global_size(0);
    float radius = 0.55f + 0.3f * sin(7 * angle + 2 * time) * cos(0.7f * time);
    points[get_global_id(0)] = radius * (float2)(cos(angle), sin(angle));
}";

const VERTEX_SHADER: &str = "#version 330 core
layout(location = 0) in vec2 point;
void main() {
    gl_Position = vec4(point, 0.0, 1.0);
    gl_PointSize = 3.0;
}";

const FRAGMENT_SHADER: &str = "#version 330 core
out vec4 colour;
void main() { colour = vec4(0.3, 0.7, 1.0, 1.0); }";

fn main() -> Result<()> {
    let frames: u32 = std::env::args().nth(1).map_or(Ok(u32::MAX), |count| count.parse())?;

    // An ordinary window and GL 3.3 context. Rust drops variables last to first, so they outlive
    // all that OpenCL makes, as drivers require.
    let mut events = EventLoop::new()?;
    let (window, config) = DisplayBuilder::new()
        .with_window_attributes(Some(Window::default_attributes().with_title("share_buffer")))
        .build(&events, ConfigTemplateBuilder::new(), |mut all| all.next().expect("OpenGL"))?;
    let (window, display) = (window.ok_or("no window")?, config.display());
    let wanted = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Core)
        .build(Some(window.window_handle()?.as_raw()));
    let area = window.build_surface_attributes(Default::default())?;
    // SAFETY: the window outlives its surface and its context, which is current from here on.
    let (surface, context, gl) = unsafe {
        let surface = display.create_window_surface(&config, &area)?;
        let context = display.create_context(&config, &wanted)?.make_current(&surface)?;
        let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        (surface, context, gl)
    };

    // Find the OpenCL device that shares with this context, or else one to copy from.
    let interop = Interop::negotiate(&Options::default())?;
    let device = interop.context().device().name();
    match interop.copy_reason() {
        None => println!("shared with {device}"),
        Some(reason) => println!("copied from {device}: {reason}"),
    }
    let program = Program::build(interop.context(), &[Source::new("flower.cl", KERNEL)], "")?;
    let flower = program.kernel("flower")?;
    let mut points = interop.buffer::<[f32; 2]>(POINTS, Flow::ToGl)?;
    prepare_to_draw(&gl, glow::NativeBuffer(points.gl_name()))?;

    for frame in 0..frames {
        if let PumpStatus::Exit(_) = events.pump_app_events(Some(Duration::ZERO), &mut UntilClosed)
        {
            break;
        }
        window.resize_surface(&surface, &context);
        let (size, time) = (window.inner_size(), frame as f32 / 60.0);

        // The buffer is OpenCL's from the acquire to the release, and GL's at all other times.
        let acquired = interop.acquire(&mut points)?;
        interop.queue().run(&flower, POINTS, &[acquired.objects(), &time])?;
        acquired.release()?;

        // SAFETY: the context is current, and the buffer is GL's again.
        unsafe {
            gl.viewport(0, 0, size.width as i32, size.height as i32);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::POINTS, 0, POINTS as i32);
        }
        if frame + 1 == frames {
            println!("{} pixels are lit", lit_pixels(&gl, size.width, size.height));
        }
        surface.swap_buffers(&context)?;
    }
    Ok(())
}

/// Sets GL up to draw the buffer's contents as points.
fn prepare_to_draw(gl: &glow::Context, points: glow::Buffer) -> Result<()> {
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program()?;
        for (kind, text) in
            [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)]
        {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(points));
        gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(0);
        gl.enable(glow::PROGRAM_POINT_SIZE);
    }
    Ok(())
}

/// Shows that the kernel's work has reached the screen.
fn lit_pixels(gl: &glow::Context, width: u32, height: u32) -> usize {
    let mut pixels = vec![[0u8; 4]; (width * height) as usize];
    let into = glow::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
    // SAFETY: the context is current, and there is room for every pixel.
    unsafe {
        gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, into)
    };
    pixels.iter().filter(|[_, _, blue, _]| *blue > 127).count()
}

struct UntilClosed;

impl ApplicationHandler for UntilClosed {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            events.exit();
        }
    }
}
