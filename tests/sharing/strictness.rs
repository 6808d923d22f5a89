//! Each of the double's checks fires. These programs break the rules on purpose, with bare calls.

use std::ptr::{null, null_mut};

use cl_sys::*;
use glow::HasContext;
use glutin::context::{AsRawContext, RawContext};
use glutin::display::{AsRawDisplay, GetGlDisplay, RawDisplay};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

use crate::gl::{Gl, KERNELS};
use crate::rig::in_own_process;

/// A correct program's objects. Every `unsafe` block in this file hands the double live handles.
struct Raw {
    gl: Gl,
    context: cl_context,
    device: cl_device_id,
    queue: cl_command_queue,
    buffer: glow::Buffer,
    wrapped: cl_mem,
}

/// The double's platform is the second.
pub fn properties(gl: &Gl) -> [isize; 7] {
    let (RawContext::Egl(context), RawDisplay::Egl(display)) =
        (gl.context.raw_context(), gl.context.display().raw_display())
    else {
        panic!("the context is EGL's");
    };
    let mut platforms = [null_mut(); 2];
    unsafe { clGetPlatformIDs(2, platforms.as_mut_ptr(), null_mut()) };
    let platform = CL_CONTEXT_PLATFORM as isize;
    [
        CL_GL_CONTEXT_KHR,
        context as isize,
        CL_EGL_DISPLAY_KHR,
        display as isize,
        platform,
        platforms[1] as isize,
        0,
    ]
}

fn create_context(properties: &[isize; 7]) -> (cl_context, cl_device_id) {
    let mut device = null_mut();
    unsafe {
        clGetDeviceIDs(
            properties[5] as cl_platform_id,
            CL_DEVICE_TYPE_ALL,
            1,
            &mut device,
            null_mut(),
        );
        (clCreateContext(properties.as_ptr(), 1, &device, None, null_mut(), null_mut()), device)
    }
}

impl Raw {
    fn new() -> Self {
        let gl = Gl::new();
        unsafe {
            std::mem::forget(Library::open(Some("libEGL.so.1"), RTLD_LAZY | RTLD_GLOBAL).unwrap());
            let (context, device) = create_context(&properties(&gl));
            let queue = clCreateCommandQueue(context, device, 0, null_mut());
            let buffer = gl.create_buffer().unwrap();
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_data_size(glow::ARRAY_BUFFER, 64, glow::DYNAMIC_DRAW);
            gl.finish();
            let wrapped =
                clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, buffer.0.get(), null_mut());
            assert!(!wrapped.is_null());
            Self { gl, context, device, queue, buffer, wrapped }
        }
    }

    fn acquire(&self) {
        unsafe { clEnqueueAcquireGLObjects(self.queue, 1, &self.wrapped, 0, null(), null_mut()) };
    }

    fn release_without_waiting(&self) {
        unsafe { clEnqueueReleaseGLObjects(self.queue, 1, &self.wrapped, 0, null(), null_mut()) };
    }

    fn release(&self) {
        self.release_without_waiting();
        unsafe { clFinish(self.queue) };
    }

    fn run_kernel(&self, queue: cl_command_queue) {
        unsafe {
            let text = KERNELS.as_ptr().cast();
            let program =
                clCreateProgramWithSource(self.context, 1, &text, &KERNELS.len(), null_mut());
            clBuildProgram(program, 0, null(), null(), None, null_mut());
            let kernel = clCreateKernel(program, c"count_from".as_ptr(), null_mut());
            clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const self.wrapped).cast());
            clSetKernelArg(kernel, 1, 4, [0u32].as_ptr().cast());
            clEnqueueNDRangeKernel(queue, kernel, 1, null(), &2, null(), 0, null(), null_mut());
            clFinish(queue);
            clReleaseKernel(kernel);
            clReleaseProgram(program);
        }
    }

    fn draw(&self) {
        unsafe {
            self.gl.bind_vertex_array(self.gl.create_vertex_array().ok());
            self.gl.vertex_attrib_pointer_f32(0, 4, glow::FLOAT, false, 0, 0);
            self.gl.enable_vertex_attrib_array(0);
            self.gl.draw_arrays(glow::POINTS, 0, 4);
        }
    }

    fn end(self) {
        unsafe {
            clReleaseMemObject(self.wrapped);
            clReleaseCommandQueue(self.queue);
            clReleaseContext(self.context);
        }
    }
}

/// The program must commit exactly one breach, whose line starts so.
#[track_caller]
fn breaches(rule: &str, program: impl FnOnce()) {
    let case = std::panic::Location::caller().line().to_string();
    in_own_process("sound", &case, program).check_log(|rig| {
        let breaches = rig.events("breach");
        assert!(
            breaches.len() == 1 && breaches[0].1.starts_with(&format!("breach: {rule}")),
            "{rule}: {breaches:?}"
        );
    });
}

/// [`breaches`], for a program that is correct but for `violation`.
#[track_caller]
fn breaches_by(rule: &str, violation: impl FnOnce(&Raw)) {
    breaches(rule, || {
        let raw = Raw::new();
        violation(&raw);
        raw.end();
    });
}

#[test]
fn a_correct_program_is_left_in_peace() {
    let run = crate::rig::on_double("sound", || {
        let raw = Raw::new();
        raw.acquire();
        raw.run_kernel(raw.queue);
        raw.release();
        raw.draw();
        raw.end();
    });
    run.check_log(|rig| assert_eq!(rig.count("release"), 1));
}

#[test]
fn handles_that_are_not_the_current_contexts() {
    for (place, value) in [(1, 64), (2, CL_GLX_DISPLAY_KHR), (3, 64)] {
        let case = format!("property {place}");
        let run = in_own_process("sound", &case, || {
            let raw = Raw::new();
            let mut wrong = properties(&raw.gl);
            wrong[place] = value;
            assert!(create_context(&wrong).0.is_null());
            raw.end();
        });
        run.check_log(|rig| assert_eq!(rig.count("breach: handles"), 1, "{case}"));
    }
    breaches(
        "handles: no GL context is current, or its library is not in the global scope",
        || {
            let gl = Gl::new();
            create_context(&properties(&gl));
        },
    );
}

#[test]
fn use_by_the_side_that_does_not_hold_the_object() {
    breaches_by("use outside acquire: a kernel", |raw| raw.run_kernel(raw.queue));
    breaches_by("use outside acquire: clEnqueueReadBuffer", |raw| unsafe {
        let mut byte = 0u8;
        clEnqueueReadBuffer(
            raw.queue,
            raw.wrapped,
            CL_TRUE,
            0,
            1,
            (&raw mut byte).cast(),
            0,
            null(),
            null_mut(),
        );
    });
    breaches_by("use outside acquire: a kernel", |raw| unsafe {
        let other = clCreateCommandQueue(raw.context, raw.device, 0, null_mut());
        raw.acquire();
        raw.run_kernel(other);
        raw.release();
        clReleaseCommandQueue(other);
    });
    breaches_by("use while acquired", |raw| {
        raw.acquire();
        raw.draw();
        raw.release();
    });
}

#[test]
fn a_double_acquire_or_a_release_without_one() {
    breaches_by("double acquire", |raw| {
        raw.acquire();
        raw.acquire();
        raw.release();
    });
    breaches_by("hand-over", Raw::release);
}

#[test]
fn missing_sync_on_either_side() {
    breaches_by("missing sync: GL was not finished", |raw| {
        raw.draw();
        unsafe { raw.gl.flush() };
        raw.acquire();
        raw.release();
    });
    breaches_by("missing sync: GL uses", |raw| {
        raw.acquire();
        raw.release_without_waiting();
        raw.draw();
        unsafe { clFinish(raw.queue) };
    });
}

#[test]
fn a_store_that_is_missing_replaced_or_deleted() {
    breaches_by("reallocation", |raw| unsafe {
        raw.gl.buffer_data_size(glow::ARRAY_BUFFER, 128, glow::DYNAMIC_DRAW);
    });
    breaches_by("reallocation", |raw| unsafe { raw.gl.delete_buffer(raw.buffer) });
    breaches_by("wrap", |raw| unsafe {
        let empty = raw.gl.create_buffer().unwrap().0.get();
        clCreateFromGLBuffer(raw.context, CL_MEM_READ_WRITE, empty, null_mut());
    });
}

#[test]
fn teardown_in_the_wrong_order_or_not_at_all() {
    breaches_by("teardown: a shared object was freed", Raw::acquire);
    breaches("teardown: a context was released before its shared object", || unsafe {
        let raw = Raw::new();
        clReleaseCommandQueue(raw.queue);
        clReleaseContext(raw.context);
        clReleaseMemObject(raw.wrapped);
    });
    breaches("teardown: a GL context was destroyed", || unsafe {
        let Raw { gl, context, queue, wrapped, .. } = Raw::new();
        clReleaseMemObject(wrapped);
        clReleaseCommandQueue(queue);
        drop(gl);
        clReleaseContext(context);
    });
    in_own_process("sound", "leaks", || std::mem::forget(Raw::new())).check_log(|rig| {
        let kinds = ["context", "queue", "shared object"];
        assert_eq!(kinds.map(|kind| rig.count(&format!("breach: leak: a {kind}"))), [1; 3]);
    });
}
