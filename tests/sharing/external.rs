//! Sharing through external memory. The tests of `objects` run on it too.

use glow::HasContext;
use millrace::interop::{
    Flow, Format, Interop, Mechanism, Options, SharedBuffer, Sharing, SyncMode,
};

use crate::gl::{Gl, kernel};
use crate::rig::{assert_says, on_double};

/// A driver that shares under EGL only through external memory, and has no semaphores.
pub const DRIVER: &str = "glx-only+external+events";
/// As NVIDIA's driver is.
pub const WITH_SEMAPHORES: &str = "glx-only+external+events+semaphores";

fn negotiate(options: Options) -> millrace::interop::Result<Interop> {
    Interop::negotiate(&options.external_memory(true))
}

#[test]
fn it_is_used_only_by_those_who_ask_and_only_where_gl_sharing_fails() {
    on_double(DRIVER, || {
        let _gl = Gl::new();
        assert_eq!(Interop::negotiate(&Options::default()).unwrap().mechanism(), None);
        assert_eq!(negotiate(Options::default().sharing(Sharing::Copy)).unwrap().mechanism(), None);
        // Nothing orders the two sides by itself here, whatever is asked for.
        let interop = negotiate(Options::default().sync(SyncMode::Implicit)).unwrap();
        assert_eq!(interop.mechanism(), Some(Mechanism::ExternalMemory), "{interop:?}");
        assert_eq!((interop.sync(), interop.copy_reason()), (Some(SyncMode::Finish), None));
    });
    let run = on_double("glx-only+external,external", || {
        let _gl = Gl::new();
        let interop = negotiate(Options::default()).unwrap();
        assert_eq!(interop.mechanism(), Some(Mechanism::GlSharing));
    });
    run.check_log(|rig| assert_eq!(rig.count("import"), 0));
}

#[test]
fn a_failure_falls_back_with_both_reasons() {
    for (drivers, reason) in [
        ("wrong-gpu+external", "through external memory: OpenGL runs on another device"),
        ("glx-only+external+no-wrap", "clCreateBufferWithProperties failed"),
        ("glx-only+external+other-driver", "Vulkan and OpenGL have different drivers"),
        ("glx-only+external+blind", "the self-test failed"),
    ] {
        on_double(drivers, || {
            let _gl = Gl::new();
            let interop = negotiate(Options::default()).unwrap();
            assert_says(interop.copy_reason().unwrap(), &["clGetGLContextInfoKHR", reason]);
        });
    }
}

/// Sees that it shares through external memory with this synchronisation, in both directions.
fn shares_by(sync: SyncMode, options: Options) {
    let (gl, interop) = (Gl::new(), negotiate(options).unwrap());
    let mut buffer = interop.buffer_from(&[1u32, 2], Flow::Both).unwrap();
    let mut texture = interop.texture(1, 1, Format::Rgba8, Flow::ToGl).unwrap();
    assert_eq!(interop.mechanism(), Some(Mechanism::ExternalMemory), "{interop:?}");
    assert_eq!((interop.sync(), texture.is_shared()), (Some(sync), true), "{interop:?}");

    let add = kernel(interop.context(), "add");
    let acquired = interop.acquire((&mut buffer, &mut texture)).unwrap();
    let (numbers, _) = acquired.objects();
    interop.queue().run(&add, 2, &[numbers, numbers, &10u32]).unwrap();
    acquired.release().unwrap();
    assert_eq!(gl.read::<u32>(buffer.gl_name(), 2), [11, 12]);
}

#[test]
fn semaphores_order_the_two_sides_unless_finishing_is_asked_for() {
    // Each self-test hands over once in each direction, and so does the frame.
    on_double(WITH_SEMAPHORES, || shares_by(SyncMode::Semaphores, Options::default()))
        .check_log(|rig| assert_eq!(["signal", "dedicated"].map(|it| rig.count(it)), [6, 0]));
    on_double("glx-only+external+semaphores", || {
        shares_by(SyncMode::Finish, Options::default().sync(SyncMode::Finish));
    })
    .check_log(|rig| assert_eq!(rig.count("signal"), 0));
}

#[test]
fn asking_for_semaphores_puts_external_memory_first() {
    let options = || Options::default().sync(SyncMode::Semaphores);
    on_double("external+semaphores", || shares_by(SyncMode::Semaphores, options()));
    on_double("events", || {
        let (_gl, interop) = (Gl::new(), negotiate(options()).unwrap());
        assert_eq!(interop.sync(), Some(SyncMode::Implicit), "{interop:?}");
    });
}

#[test]
fn semaphores_that_fail_give_way_to_finishing() {
    for fault in ["no-semaphore-import", "unordered"] {
        let drivers = format!("{WITH_SEMAPHORES}+{fault}");
        on_double(&drivers, || shares_by(SyncMode::Finish, Options::default()));
    }
}

#[test]
fn guards_that_overlap_never_signal_a_semaphore_twice() {
    on_double(WITH_SEMAPHORES, || {
        let (gl, interop) = (Gl::new(), negotiate(Options::default()).unwrap());
        let add = kernel(interop.context(), "add");
        let [mut first, mut second] = [0; 2].map(|_| interop.buffer(1, Flow::Both).unwrap());
        for frame in 0..4u32 {
            gl.write(first.gl_name(), &[frame]);
            let from = interop.acquire(&mut first).unwrap();
            gl.write(second.gl_name(), &[0u32]);
            let to = interop.acquire(&mut second).unwrap();
            interop.queue().run(&add, 1, &[from.objects(), to.objects(), &5u32]).unwrap();
            if frame < 2 {
                drop((from, to))
            } else {
                drop((to, from))
            }
            let seen =
                [&first, &second].map(|it: &SharedBuffer<u32>| gl.read::<u32>(it.gl_name(), 1));
            assert_eq!(seen, [[frame], [frame + 5]]);
        }
    });
}

#[test]
fn memory_is_dedicated_where_vulkan_requires_it() {
    on_double("glx-only+external+dedicated", || shares_by(SyncMode::Finish, Options::default()))
        .check_log(|rig| assert_eq!(["import", "dedicated"].map(|it| rig.count(it)), [5, 5]));
}

#[test]
fn textures_that_fail_and_the_callers_objects_are_copied() {
    on_double("glx-only+external+no-textures", || {
        let (gl, interop) = (Gl::new(), negotiate(Options::default()).unwrap());
        assert!(interop.buffer::<u8>(1, Flow::ToGl).unwrap().is_shared());
        assert!(!interop.texture(2, 2, Format::Rgba8, Flow::ToGl).unwrap().is_shared());

        // SAFETY: the context is current.
        let theirs = unsafe {
            let buffer = gl.create_buffer().unwrap();
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &[4, 2], glow::STATIC_DRAW);
            buffer.0
        };
        let mut wrapped = interop.wrap_buffer::<u8>(theirs, Flow::ToCl).unwrap();
        assert!(!wrapped.is_shared());
        let acquired = interop.acquire(&mut wrapped).unwrap();
        assert_eq!(interop.queue().read(acquired.objects(), 0, 2).unwrap(), [4, 2]);
        let strict = negotiate(Options::default().sharing(Sharing::Shared)).unwrap();
        let refusal = strict.wrap_buffer::<u8>(theirs, Flow::ToCl).unwrap_err();
        assert_says(refusal, &["cannot share", "only the library's own objects"]);
    });
}

#[test]
fn a_resize_takes_a_new_name_and_leaves_nothing_behind() {
    on_double(DRIVER, || {
        let (gl, interop) = (Gl::new(), negotiate(Options::default()).unwrap());
        let mut buffer = interop.buffer::<u32>(1, Flow::ToGl).unwrap();
        let mut texture = interop.texture(1, 1, Format::R8, Flow::ToGl).unwrap();
        let open_files = || std::fs::read_dir("/proc/self/fd").unwrap().count();
        let before = open_files();
        for size in 2..20 {
            let (old_buffer, old_texture) = (buffer.gl_name(), texture.gl_name());
            buffer.resize(size).unwrap();
            texture.resize(size, 3).unwrap();
            // SAFETY: the context is current.
            unsafe {
                assert!(!gl.is_buffer(glow::NativeBuffer(old_buffer)));
                assert!(!gl.is_texture(glow::NativeTexture(old_texture)));
            }
        }
        assert_eq!(open_files(), before);
    });
}
