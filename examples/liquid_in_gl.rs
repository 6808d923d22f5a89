//! Millrace simulates a dam break, and writes the particles into a vertex buffer that this program
//! draws with its own window and shader.
//!
//! The simulation runs in the OpenCL context that `Interop` shares with GL, so the particles never
//! leave the device. Where nothing shares, the same code copies.
//!
//! Run it with `cargo run --release --example liquid_in_gl [FRAMES]`.

use std::time::Duration;

use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::{display::GetGlDisplay, prelude::*};
use glutin_winit::{DisplayBuilder, GlWindow};
use millrace::interop::{Flow, Interop, Options};
use millrace::scene::{Fluid, Scene, Shape};
use millrace::sim::Simulation;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const VERTEX_SHADER: &str = "#version 330 core
layout(location = 0) in vec4 particle; // x, y and z in metres, and the speed
out vec3 tint;
void main() {
    vec2 oblique = particle.xy + vec2(0.3, 0.2) * (0.6 - particle.z);
    gl_Position = vec4(vec2(0.8, 1.1) * oblique - vec2(0.88, 0.7), -particle.z, 1.0);
    gl_PointSize = 4.0;
    tint = mix(vec3(0.1, 0.4, 0.9), vec3(1.0), min(particle.w / 4.0, 1.0));
}";

const FRAGMENT_SHADER: &str = "#version 330 core
in vec3 tint;
out vec4 colour;
void main() { colour = vec4(tint, 1.0); }";

fn main() -> Result<()> {
    let frames: u32 = std::env::args().nth(1).map_or(Ok(u32::MAX), |count| count.parse())?;

    // An ordinary window and GL 3.3 context. Rust drops variables last to first, so they outlive
    // all that OpenCL makes, as drivers require.
    let mut events = EventLoop::new()?;
    let (window, config) = DisplayBuilder::new()
        .with_window_attributes(Some(Window::default_attributes().with_title("liquid_in_gl")))
        .build(&events, ConfigTemplateBuilder::new(), |mut all| all.next().expect("OpenGL"))?;
    let (window, display) = (window.ok_or("no window")?, config.display());
    let area = window.build_surface_attributes(Default::default())?;
    let wanted = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Core)
        .build(Some(winit::raw_window_handle::HasWindowHandle::window_handle(&window)?.as_raw()));
    // SAFETY: the window outlives its surface and its context, which is current from here on.
    let (surface, context, gl) = unsafe {
        let surface = display.create_window_surface(&config, &area)?;
        let context = display.create_context(&config, &wanted)?.make_current(&surface)?;
        let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        (surface, context, gl)
    };

    let interop = Interop::negotiate(&Options::default())?;
    let how = if interop.is_shared() { "shared with" } else { "copied from" };
    println!("{how} {}", interop.context().device().name());

    let mut scene = Scene::new([2.0, 1.2, 0.6]);
    scene.world.fluids.push(Fluid::new(Shape::cuboid([0.0; 3], [0.6, 0.9, 0.6])));
    let mut simulation = Simulation::new(interop.context(), &scene)?;
    let mut vertices = interop.buffer::<[f32; 4]>(simulation.capacity(), Flow::ToGl)?;
    prepare_to_draw(&gl, glow::NativeBuffer(vertices.gl_name()))?;

    for frame in 0..frames {
        if let PumpStatus::Exit(_) = events.pump_app_events(Some(Duration::ZERO), &mut Closer) {
            break;
        }
        simulation.advance(1.0 / 60.0)?;

        // The buffer is OpenCL's from the acquire to the release, and GL's at all other times.
        let acquired = interop.acquire(&mut vertices)?;
        let count = simulation.write_vertices(interop.queue(), acquired.objects())?;
        acquired.release()?;

        window.resize_surface(&surface, &context);
        let (width, height): (i32, i32) = window.inner_size().into();
        // SAFETY: the context is current, and the buffer is GL's again.
        unsafe {
            gl.viewport(0, 0, width, height);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.draw_arrays(glow::POINTS, 0, count as i32);
        }
        if frame + 1 == frames {
            println!("{} pixels are lit", lit_pixels(&gl, width, height));
        }
        surface.swap_buffers(&context)?;
    }
    Ok(())
}

/// Sets GL up to draw the buffer's contents as points.
fn prepare_to_draw(gl: &glow::Context, vertices: glow::Buffer) -> Result<()> {
    let stages = [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)];
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program()?;
        for (kind, text) in stages {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(vertices));
        gl.vertex_attrib_pointer_f32(0, 4, glow::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(0);
        gl.enable(glow::PROGRAM_POINT_SIZE);
        gl.enable(glow::DEPTH_TEST);
    }
    Ok(())
}

/// Shows that the particles have reached the screen.
fn lit_pixels(gl: &glow::Context, width: i32, height: i32) -> usize {
    let mut pixels = vec![[0u8; 4]; (width * height) as usize];
    let into = glow::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
    // SAFETY: the context is current, and there is room for every pixel.
    unsafe { gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into) };
    pixels.iter().filter(|[_, _, blue, _]| *blue > 127).count()
}

struct Closer;

impl ApplicationHandler for Closer {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            events.exit();
        }
    }
}
