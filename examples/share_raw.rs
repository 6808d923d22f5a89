//! `share_buffer.rs` again, with bare OpenCL calls in the order that a C program would make them.
//!
//! The steps are numbered. There is no fallback and no self-test: without a device that shares, it
//! says so and ends.
//!
//! Run it with `cargo run --example share_raw [FRAMES]`.

use std::error::Error;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::time::Duration;

use cl_sys::*;
use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin_winit::{DisplayBuilder, GlWindow};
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
        .with_window_attributes(Some(Window::default_attributes().with_title("share_raw")))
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

    // 1. Make an OpenCL context from GL's handles, on the device that GL runs on.
    let (cl, device) = shared_context(&gl, &context)?;
    println!("shared with {}", device_text(device, CL_DEVICE_NAME));

    let mut code = CL_SUCCESS;
    // SAFETY: each handle is checked before it is used, and each pointer outlives its call.
    let (queue, program, kernel, points) = unsafe {
        // 2. Make a queue and a kernel, as in any OpenCL program.
        let queue = clCreateCommandQueue(cl, device, 0, &mut code);
        check("clCreateCommandQueue", code)?;
        let program =
            clCreateProgramWithSource(cl, 1, &KERNEL.as_ptr().cast(), &KERNEL.len(), &mut code);
        check("clCreateProgramWithSource", code)?;
        check("clBuildProgram", clBuildProgram(program, 1, &device, null(), None, null_mut()))?;
        let kernel = clCreateKernel(program, c"flower".as_ptr(), &mut code);
        check("clCreateKernel", code)?;

        // 3. Let GL allocate the buffer, and then wrap it. It must have its store by now.
        let buffer = gl.create_buffer()?;
        prepare_to_draw(&gl, buffer)?;
        gl.buffer_data_size(
            glow::ARRAY_BUFFER,
            size_of::<[[f32; 2]; POINTS]>() as i32,
            glow::DYNAMIC_DRAW,
        );
        gl.finish();
        let points = clCreateFromGLBuffer(cl, CL_MEM_WRITE_ONLY, buffer.0.get(), &mut code);
        check("clCreateFromGLBuffer", code)?;
        (queue, program, kernel, points)
    };

    for frame in 0..frames {
        if let PumpStatus::Exit(_) = events.pump_app_events(Some(Duration::ZERO), &mut UntilClosed)
        {
            break;
        }
        window.resize_surface(&surface, &context);
        let (size, time) = (window.inner_size(), frame as f32 / 60.0);

        // SAFETY: the handles are alive, and the arguments have the kernel's types.
        unsafe {
            // 4. Wait for GL, and take the buffer. glFlush would not be enough.
            gl.finish();
            check(
                "acquiring",
                clEnqueueAcquireGLObjects(queue, 1, &points, 0, null(), null_mut()),
            )?;

            // 5. Run kernels on the same queue.
            check(
                "argument 0",
                clSetKernelArg(kernel, 0, size_of_val(&points), (&raw const points).cast()),
            )?;
            check(
                "argument 1",
                clSetKernelArg(kernel, 1, size_of_val(&time), (&raw const time).cast()),
            )?;
            let code = clEnqueueNDRangeKernel(
                queue,
                kernel,
                1,
                null(),
                &POINTS,
                null(),
                0,
                null(),
                null_mut(),
            );
            check("clEnqueueNDRangeKernel", code)?;

            // 6. Give the buffer back, and wait for that. With cl_khr_gl_event both waits can go.
            check(
                "releasing",
                clEnqueueReleaseGLObjects(queue, 1, &points, 0, null(), null_mut()),
            )?;
            check("clFinish", clFinish(queue))?;
        }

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

    // 7. End OpenCL's objects, then its context, and only then GL, which goes when main returns.
    // SAFETY: each handle is released once, and nothing is in flight.
    unsafe {
        gl.finish();
        clReleaseMemObject(points);
        clReleaseKernel(kernel);
        clReleaseProgram(program);
        clReleaseCommandQueue(queue);
        clReleaseContext(cl);
    }
    Ok(())
}

/// GLX, EGL and WGL: ask each platform for the device behind the GL context.
#[cfg(not(target_os = "macos"))]
fn shared_context(
    gl: &glow::Context,
    context: &PossiblyCurrentContext,
) -> Result<(cl_context, cl_device_id)> {
    type Query =
        unsafe extern "system" fn(*const isize, u32, usize, *mut c_void, *mut usize) -> i32;
    let (gl_context, display_key, display) = native_handles(context)?;
    // SAFETY: GL's context is current, each list ends in 0, and each answer has the capacity stated.
    unsafe {
        let gl_vendor = gl.get_parameter_string(glow::VENDOR);
        let (mut platforms, mut count) = ([null_mut(); 16], 0);
        check("clGetPlatformIDs", clGetPlatformIDs(16, platforms.as_mut_ptr(), &mut count))?;
        for &platform in platforms.iter().take(count as usize) {
            // The query can crash a driver that does not share. But NVIDIA shares without listing
            // the extension, so GL's own vendor is asked as well.
            let text = |what| {
                text(|capacity, into| clGetPlatformInfo(platform, what, capacity, into, null_mut()))
            };
            let mut device = null_mut();
            let found = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut());
            let listed = found == CL_SUCCESS
                && device_text(device, CL_DEVICE_EXTENSIONS).contains("cl_khr_gl_sharing");
            if !listed && text(CL_PLATFORM_VENDOR) != gl_vendor {
                continue;
            }
            let query = clGetExtensionFunctionAddressForPlatform(
                platform,
                c"clGetGLContextInfoKHR".as_ptr(),
            );
            let Some(query) = std::mem::transmute::<*mut c_void, Option<Query>>(query) else {
                continue;
            };

            #[rustfmt::skip]
            let properties = [
                CL_GL_CONTEXT_KHR, gl_context,
                display_key, display,
                CL_CONTEXT_PLATFORM as isize, platform as isize,
                0,
            ];
            let (what, into, mut size) =
                (CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, (&raw mut device).cast(), 0);
            let mut code = query(properties.as_ptr(), what, size_of_val(&device), into, &mut size);
            // Success with a size of 0 means "none". PoCL answers so, and would accept the context.
            if code == CL_SUCCESS && size != 0 {
                let cl =
                    clCreateContext(properties.as_ptr(), 1, &device, None, null_mut(), &mut code);
                return check("clCreateContext", code).map(|()| (cl, device));
            }
        }
    }
    Err("no OpenCL device shares with this OpenGL context; `millrace doctor` says why".into())
}

/// GL's context, and the key and value that name its display.
#[cfg(not(any(windows, target_os = "macos")))]
fn native_handles(context: &PossiblyCurrentContext) -> Result<(isize, isize, isize)> {
    use glutin::context::{AsRawContext, RawContext};
    use glutin::display::{AsRawDisplay, RawDisplay};
    use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

    let (library, context, key, display) =
        match (context.raw_context(), context.display().raw_display()) {
            (RawContext::Glx(context), RawDisplay::Glx(display)) => {
                ("libGL.so.1", context, CL_GLX_DISPLAY_KHR, display)
            }
            (RawContext::Egl(context), RawDisplay::Egl(display)) => {
                ("libEGL.so.1", context, CL_EGL_DISPLAY_KHR, display)
            }
            _ => return Err("the context is neither GLX's nor EGL's".into()),
        };
    // Some drivers look for GL's functions in the global scope, where a C program would have them.
    // SAFETY: the library is loaded already.
    std::mem::forget(unsafe { Library::open(Some(library), RTLD_LAZY | RTLD_GLOBAL) }?);
    Ok((context as isize, key, display as isize))
}

/// GL's context, and the key and value that name its device context.
#[cfg(windows)]
fn native_handles(_: &PossiblyCurrentContext) -> Result<(isize, isize, isize)> {
    #[link(name = "opengl32")]
    unsafe extern "system" {
        safe fn wglGetCurrentContext() -> isize;
        safe fn wglGetCurrentDC() -> isize;
    }
    Ok((wglGetCurrentContext(), CL_WGL_HDC_KHR, wglGetCurrentDC()))
}

/// CGL: the share group brings its own devices, and the context is then asked for GL's.
#[cfg(target_os = "macos")]
fn shared_context(
    _: &glow::Context,
    _: &PossiblyCurrentContext,
) -> Result<(cl_context, cl_device_id)> {
    const DEVICE_FOR_CURRENT_VIRTUAL_SCREEN: u32 = 0x1000_0002;
    #[link(name = "OpenGL", kind = "framework")]
    unsafe extern "C" {
        fn CGLGetCurrentContext() -> isize;
        fn CGLGetShareGroup(context: isize) -> isize;
        fn clGetGLContextInfoAPPLE(
            cl: cl_context,
            gl: isize,
            what: u32,
            capacity: usize,
            into: *mut cl_device_id,
            size: *mut usize,
        ) -> i32;
    }
    let (mut device, mut code) = (null_mut(), CL_SUCCESS);
    // SAFETY: GL's context is current, the list ends in 0, and the answer has the capacity stated.
    unsafe {
        let gl = CGLGetCurrentContext();
        let properties = [CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE, CGLGetShareGroup(gl), 0];
        let cl = clCreateContext(properties.as_ptr(), 0, null(), None, null_mut(), &mut code);
        check("clCreateContext", code)?;
        let (what, capacity) = (DEVICE_FOR_CURRENT_VIRTUAL_SCREEN, size_of_val(&device));
        code = clGetGLContextInfoAPPLE(cl, gl, what, capacity, &mut device, null_mut());
        check("clGetGLContextInfoAPPLE", code).map(|()| (cl, device))
    }
}

fn check(call: &str, code: cl_int) -> Result<()> {
    if code == CL_SUCCESS { Ok(()) } else { Err(format!("{call} failed with {code}").into()) }
}

fn device_text(device: cl_device_id, what: cl_device_info) -> String {
    // SAFETY: the device is the driver's own, and there is the capacity stated.
    text(|capacity, into| unsafe { clGetDeviceInfo(device, what, capacity, into, null_mut()) })
}

/// The string that a `clGet…Info` call writes. It is empty if the call fails.
fn text(get: impl FnOnce(usize, *mut c_void) -> cl_int) -> String {
    let mut bytes = vec![0u8; 1 << 14];
    get(bytes.len(), bytes.as_mut_ptr().cast());
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').into()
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
