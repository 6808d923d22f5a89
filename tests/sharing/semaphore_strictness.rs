//! Each of the double's checks of semaphores fires. These programs break the rules on purpose.

use std::ffi::{CStr, c_void};
use std::mem::transmute_copy;
use std::os::fd::{BorrowedFd, IntoRawFd};
use std::ptr::{null, null_mut};

use ash::khr::external_semaphore_fd;
use ash::vk;
use glow::HasContext;
use glutin::display::{GetGlDisplay, GlDisplay};
use millrace::interop::{Flow, Interop, Options, SharedBuffer, SyncMode};

use crate::external::WITH_SEMAPHORES;
use crate::gl::Gl;
use crate::rig::in_own_process;

type Pointer = *mut c_void;

/// The places of the two semaphores.
const TO_CL: usize = 0;
const TO_GL: usize = 1;

/// The library imports the buffer, and all else is done with bare calls. Every `unsafe` block in this
/// file hands the double live handles, through functions of the types in the headers.
struct Raw {
    buffer: SharedBuffer<'static, u32>,
    memory: Pointer,
    interop: Interop,
    in_gl: [u32; 2],
    in_cl: [Pointer; 2],
    gl: Gl,
}

/// Two semaphores, with a descriptor of each for each API.
fn export() -> [[i32; 2]; 2] {
    let kind = vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;
    unsafe {
        let entry = Box::leak(Box::new(ash::Entry::load().unwrap()));
        let version = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let wanted = vk::InstanceCreateInfo::default().application_info(&version);
        let instance = entry.create_instance(&wanted, None).unwrap();
        let physical = instance.enumerate_physical_devices().unwrap()[0];
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [external_semaphore_fd::NAME.as_ptr()];
        let wanted = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let wanted = wanted.enabled_extension_names(&extensions);
        let device = instance.create_device(physical, &wanted, None).unwrap();
        [TO_CL, TO_GL].map(|_| {
            let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(kind);
            let wanted = vk::SemaphoreCreateInfo::default().push_next(&mut export);
            let semaphore = device.create_semaphore(&wanted, None).unwrap();
            let wanted =
                vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore).handle_type(kind);
            let exporter = external_semaphore_fd::Device::new(&instance, &device);
            let file = exporter.get_semaphore_fd(&wanted).unwrap();
            device.destroy_semaphore(semaphore, None);
            let copy = BorrowedFd::borrow_raw(file).try_clone_to_owned().unwrap();
            [file, copy.into_raw_fd()]
        })
    }
}

impl Raw {
    fn new() -> Self {
        let gl = Gl::new();
        let options = Options::default().external_memory(true).sync(SyncMode::Finish);
        let interop = Interop::negotiate(&options).unwrap();
        let mut buffer = interop.buffer(1, Flow::Both).unwrap();
        let memory = interop.acquire(&mut buffer).unwrap().objects().as_raw();
        let mut raw = Self { buffer, memory, interop, in_gl: [0; 2], in_cl: [null_mut(); 2], gl };
        unsafe {
            let create: extern "C" fn(i32, *mut u32) = raw.of_gl(c"glGenSemaphoresEXT");
            let to_gl: extern "C" fn(u32, u32, i32) = raw.of_gl(c"glImportSemaphoreFdEXT");
            let to_cl: extern "C" fn(Pointer, *const u64, *mut i32) -> Pointer =
                raw.of_cl(c"clCreateSemaphoreWithPropertiesKHR");
            create(2, raw.in_gl.as_mut_ptr());
            for (place, [for_gl, for_cl]) in export().into_iter().enumerate() {
                to_gl(raw.in_gl[place], 0x9586, for_gl);
                let list = [0x203D, 1, 0x2055, for_cl as u64, 0];
                raw.in_cl[place] = to_cl(raw.interop.context().as_raw(), list.as_ptr(), null_mut());
            }
        }
        raw
    }

    unsafe fn of_gl<F>(&self, name: &CStr) -> F {
        unsafe { transmute_copy(&self.gl.context.display().get_proc_address(name)) }
    }

    unsafe fn of_cl<F>(&self, name: &CStr) -> F {
        let device = opencl3::device::Device::new(self.interop.context().device().as_raw());
        let platform = device.platform().unwrap();
        unsafe {
            transmute_copy(&cl_sys::clGetExtensionFunctionAddressForPlatform(
                platform,
                name.as_ptr(),
            ))
        }
    }

    /// `buffers` is 1 to name the buffer, and 0 to leave it out.
    fn in_gl(&self, call: &CStr, semaphore: usize, buffers: u32) {
        let call: extern "C" fn(u32, u32, *const u32, u32, *const u32, *const u32) =
            unsafe { self.of_gl(call) };
        call(self.in_gl[semaphore], buffers, &self.buffer.gl_name().get(), 0, null(), null());
    }

    fn in_cl(&self, call: &CStr, semaphore: usize) {
        let call: extern "C" fn(
            Pointer,
            u32,
            *const Pointer,
            Pointer,
            u32,
            Pointer,
            Pointer,
        ) -> i32 = unsafe { self.of_cl(call) };
        let (queue, none) = (self.interop.queue().as_raw(), null_mut());
        assert_eq!(call(queue, 1, &self.in_cl[semaphore], none, 0, none, none), 0);
    }

    fn hand_over(&self, call: &CStr) {
        let call: extern "C" fn(Pointer, u32, *const Pointer, u32, Pointer, Pointer) -> i32 =
            unsafe { self.of_cl(call) };
        assert_eq!(
            call(self.interop.queue().as_raw(), 1, &self.memory, 0, null_mut(), null_mut()),
            0
        );
    }

    fn take(&self, step: &str) {
        match step {
            "gl-write" => self.gl.write(self.buffer.gl_name(), &[1u32]),
            "gl-signal" => self.in_gl(c"glSignalSemaphoreEXT", TO_CL, 1),
            "gl-bare-signal" => self.in_gl(c"glSignalSemaphoreEXT", TO_CL, 0),
            "gl-flush" => unsafe { self.gl.flush() },
            "cl-wait" => self.in_cl(c"clEnqueueWaitSemaphoresKHR", TO_CL),
            "acquire" => self.hand_over(c"clEnqueueAcquireExternalMemObjectsKHR"),
            "release" => self.hand_over(c"clEnqueueReleaseExternalMemObjectsKHR"),
            "cl-signal" => self.in_cl(c"clEnqueueSignalSemaphoresKHR", TO_GL),
            "cl-flush" => self.interop.queue().flush().unwrap(),
            "gl-wait" => self.in_gl(c"glWaitSemaphoreEXT", TO_GL, 1),
            "gl-bare-wait" => self.in_gl(c"glWaitSemaphoreEXT", TO_GL, 0),
            "gl-read" => drop(self.gl.read::<u32>(self.buffer.gl_name(), 1)),
            "gl-delete" => {
                let delete: extern "C" fn(i32, *const u32) =
                    unsafe { self.of_gl(c"glDeleteSemaphoresEXT") };
                delete(2, self.in_gl.as_ptr());
            }
            _ => panic!("there is no step `{step}`"),
        }
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        let release: extern "C" fn(Pointer) -> i32 =
            unsafe { self.of_cl(c"clReleaseSemaphoreKHR") };
        assert_eq!(self.in_cl.map(|semaphore| release(semaphore)), [0; 2]);
    }
}

/// A correct frame.
const FRAME: &str =
    "gl-write gl-signal gl-flush cl-wait acquire release cl-signal cl-flush gl-wait gl-read";

/// The steps must commit exactly these breaches, each given by the start of its line.
fn breaches(steps: &str, rules: &[&str]) {
    let program = || {
        let raw = Raw::new();
        steps.split_whitespace().for_each(|step| raw.take(step));
    };
    in_own_process(WITH_SEMAPHORES, steps, program).check_log(|rig| {
        let breaches = rig.events("breach");
        let is_of =
            |((_, line), rule): (&(u32, String), _)| line.starts_with(&format!("breach: {rule}"));
        assert!(
            breaches.len() == rules.len() && breaches.iter().zip(rules).all(is_of),
            "{steps}: {breaches:?}"
        );
    });
}

/// [`breaches`], for a frame that is correct but for one change.
fn frame_breaches(right: &str, wrong: &str, rule: &str) {
    breaches(&format!("{} gl-delete", FRAME.replace(right, wrong)), &[rule]);
}

#[test]
fn correct_frames_are_left_in_peace_and_leaks_are_not() {
    breaches(&format!("{FRAME} {FRAME} {FRAME} gl-delete"), &[]);
    breaches(FRAME, &["leak: a semaphore of GL's"; 2]);
}

#[test]
fn a_wait_needs_one_signal_that_was_flushed() {
    breaches("gl-wait gl-delete", &["semaphore: a wait with no signal"]);
    frame_breaches("gl-flush", "", "semaphore: a wait for a signal that was not flushed");
    frame_breaches("cl-flush", "", "semaphore: a wait for a signal that was not flushed");
    frame_breaches("gl-signal", "gl-signal gl-signal", "semaphore: two signals");
    frame_breaches("acquire", "acquire gl-bare-signal", "semaphore: a signal that may come before");
}

#[test]
fn a_semaphore_covers_only_the_objects_that_it_names_and_the_work_before_it() {
    let (too_soon, too_late) = ("missing sync: GL was not finished", "missing sync: GL uses");
    frame_breaches("cl-wait", "", too_soon);
    frame_breaches("gl-signal", "gl-bare-signal", too_soon);
    frame_breaches("gl-flush", "gl-flush gl-write", too_soon);
    frame_breaches("gl-wait", "gl-bare-wait", too_late);
    frame_breaches("release cl-signal", "cl-signal release", too_late);
}
