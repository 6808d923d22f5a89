//! GL draws into one texture, a kernel ripples it into another, and GL shows that.
//!
//! Shows shared textures in both directions, one guard for two objects, and resizing. Where nothing
//! shares, the same code copies.
//!
//! Run it with `cargo run --example share_texture [FRAMES]`.

use std::error::Error;
use std::time::Duration;

use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin_winit::{DisplayBuilder, GlWindow};
use millrace::compute::{Program, Source};
use millrace::interop::{Flow, Format, Interop, Options, SharedTexture};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const KERNEL: &str = "
constant sampler_t SMOOTH = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void ripple(read_only image2d_t scene, write_only image2d_t shown, float time) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 outward = convert_float2(pixel - get_image_dim(shown) / 2) + 0.5f;
    float2 shift = 6 * sin(0.08f * length(outward) - 4 * time) * normalize(outward);
    write_imagef(shown, pixel, read_imagef(scene, SMOOTH, convert_float2(pixel) + 0.5f + shift));
}";

fn main() -> Result<()> {
    let frames: u32 = std::env::args().nth(1).map_or(Ok(u32::MAX), |count| count.parse())?;

    // An ordinary window and GL 3.3 context. Rust drops variables last to first, so they outlive
    // all that OpenCL makes, as drivers require.
    let mut events = EventLoop::new()?;
    let (window, config) = DisplayBuilder::new()
        .with_window_attributes(Some(Window::default_attributes().with_title("share_texture")))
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
    let program = Program::build(interop.context(), &[Source::new("ripple.cl", KERNEL)], "")?;
    let ripple = program.kernel("ripple")?;
    let mut scene = interop.texture(1, 1, Format::Rgba8, Flow::ToCl)?;
    let mut shown = interop.texture(1, 1, Format::Rgba8, Flow::ToGl)?;
    // A shared texture keeps its name when it is resized, so these stay good.
    let (scene_target, shown_source) = (framebuffer(&gl, &scene)?, framebuffer(&gl, &shown)?);

    for frame in 0..frames {
        if let PumpStatus::Exit(_) = events.pump_app_events(Some(Duration::ZERO), &mut UntilClosed)
        {
            break;
        }
        window.resize_surface(&surface, &context);
        let (size, time) = (window.inner_size(), frame as f32 / 60.0);
        let pixels = [size.width, size.height].map(|side| side.max(1) as usize);
        if pixels != scene.size() {
            scene.resize(pixels[0], pixels[1])?;
            shown.resize(pixels[0], pixels[1])?;
        }
        let [width, height] = pixels.map(|side| side as i32);
        draw_stripes(&gl, scene_target, width, height);

        // One acquire for both: it is the call that costs, not the number of objects.
        let acquired = interop.acquire((&mut scene, &mut shown))?;
        let (from, to) = acquired.objects();
        interop.queue().run_2d(&ripple, pixels, &[from, to, &time])?;
        acquired.release()?;

        // SAFETY: the context is current, and the texture is GL's again.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(shown_source));
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            let (colour, filter) = (glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, colour, filter);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        }
        if frame + 1 == frames {
            println!("{} pixels are lit", lit_pixels(&gl, size.width, size.height));
        }
        surface.swap_buffers(&context)?;
    }
    Ok(())
}

fn framebuffer(gl: &glow::Context, texture: &SharedTexture) -> Result<glow::Framebuffer> {
    let (target, texture) = (glow::FRAMEBUFFER, Some(glow::NativeTexture(texture.gl_name())));
    // SAFETY: the context is current.
    unsafe {
        let framebuffer = gl.create_framebuffer()?;
        gl.bind_framebuffer(target, Some(framebuffer));
        gl.framebuffer_texture_2d(target, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0);
        Ok(framebuffer)
    }
}

/// Stands for whatever GL would draw.
fn draw_stripes(gl: &glow::Context, target: glow::Framebuffer, width: i32, height: i32) {
    const STRIPE: i32 = 40;
    // SAFETY: the context is current, and the target's texture is not acquired.
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(target));
        gl.enable(glow::SCISSOR_TEST);
        for stripe in 0..=width / STRIPE {
            let light = if stripe % 2 == 0 { 1.0 } else { 0.15 };
            gl.scissor(stripe * STRIPE, 0, STRIPE, height);
            gl.clear_color(0.3 * light, 0.7 * light, light, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
        }
        gl.disable(glow::SCISSOR_TEST);
    }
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
