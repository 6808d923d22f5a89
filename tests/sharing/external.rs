//! Sharing through external memory. The tests of `objects` run on it too.

use glow::HasContext;
use millrace::interop::{Flow, Format, Interop, Mechanism, Options, Sharing, SyncMode};

use crate::gl::Gl;
use crate::rig::{assert_says, on_double};

/// As NVIDIA's driver is under EGL.
pub const DRIVER: &str = "glx-only+external+events";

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
        ("glx-only+external+blind", "the self-test failed"),
    ] {
        on_double(drivers, || {
            let _gl = Gl::new();
            let interop = negotiate(Options::default()).unwrap();
            assert_says(interop.copy_reason().unwrap(), &["clGetGLContextInfoKHR", reason]);
        });
    }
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
