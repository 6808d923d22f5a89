//! Shared buffers and textures behave alike, whether they are shared or copied.

use glow::{HasContext, NativeTexture, PixelPackData, PixelUnpackData};
use glutin::prelude::*;
use millrace::compute::Queue;
use millrace::interop::{
    Error, Flow, Format, Interop, Mechanism, Options, SharedBuffer, SharedTexture, Sharing,
    SyncMode,
};

use crate::gl::{Gl, kernel};
use crate::rig::{assert_says, in_own_process, on_double};

/// Runs `test` with finishing, with implicit synchronisation, and with copies.
pub fn in_every_mode(test: impl Fn(&Gl, &Interop)) {
    for (drivers, sync) in
        [("sound", Some(SyncMode::Finish)), ("events", Some(SyncMode::Implicit)), ("no-wrap", None)]
    {
        on(drivers, sync, &test);
    }
}

/// The same, and through external memory.
fn by_every_mechanism(test: impl Fn(&Gl, &Interop)) {
    in_every_mode(&test);
    on(crate::external::DRIVER, Some(SyncMode::Finish), &test);
    on(crate::external::WITH_SEMAPHORES, Some(SyncMode::Semaphores), test);
}

fn on(drivers: &str, sync: Option<SyncMode>, test: impl Fn(&Gl, &Interop)) {
    on_double(drivers, || {
        let gl = Gl::new();
        let interop = Interop::negotiate(&Options::default().external_memory(true)).unwrap();
        assert_eq!(interop.context().device().name(), format!("double ({drivers})"));
        assert_eq!(interop.sync(), sync, "{interop:?}");
        test(&gl, &interop);
        // SAFETY: the context is current.
        assert_eq!(unsafe { gl.get_error() }, glow::NO_ERROR);
    });
}

#[test]
fn buffers_carry_a_new_pattern_each_frame_both_ways_and_at_every_size() {
    by_every_mechanism(|gl, interop| {
        let add = kernel(interop.context(), "add");
        let mut from = interop.buffer::<u32>(0, Flow::ToCl).unwrap();
        let mut to = interop.buffer::<u32>(0, Flow::ToGl).unwrap();
        let mut both = interop.buffer::<u32>(1, Flow::Both).unwrap();
        let names = [from.gl_name(), to.gl_name()];
        for frame in 0..1000u32 {
            let len = [7, 0, 1021, 1][frame as usize / 10 % 4];
            if len != from.len() {
                from.resize(len).unwrap();
                to.resize(len).unwrap();
            }
            let pattern: Vec<u32> = (0..len as u32).map(|index| index * frame).collect();
            gl.write(from.gl_name(), &pattern);
            gl.write(both.gl_name(), &[frame]);

            let acquired = interop.acquire((vec![&mut from, &mut to], &mut both)).unwrap();
            let (pair, counter) = acquired.objects();
            interop.queue().run(&add, len, &[pair[0], pair[1], &frame]).unwrap();
            interop.queue().run(&add, 1, &[counter, counter, &1u32]).unwrap();
            drop(acquired);

            let expected: Vec<u32> = pattern.iter().map(|value| value + frame).collect();
            assert_eq!(gl.read::<u32>(to.gl_name(), len), expected);
            assert_eq!(gl.read::<u32>(both.gl_name(), 1), [frame + 1]);
        }
        if interop.mechanism() != Some(Mechanism::ExternalMemory) {
            assert_eq!(names, [from.gl_name(), to.gl_name()]);
        }
    });
}

#[test]
fn textures_of_every_format_pass_both_ways_and_leave_gl_state_alone() {
    by_every_mechanism(|gl, interop| {
        let mirror = kernel(interop.context(), "mirror");
        for format in [Format::Rgba8, Format::Rgba16F, Format::Rgba32F, Format::R32F] {
            let mut from = interop.texture(1, 1, format, Flow::ToCl).unwrap();
            let mut to = interop.texture(1, 1, format, Flow::ToGl).unwrap();
            assert_eq!(to.is_shared(), interop.is_shared());
            for [width, height] in [[5, 3], [3, 2]] {
                from.resize(width, height).unwrap();
                to.resize(width, height).unwrap();
                let reds: Vec<u8> = (0..width * height).map(|pixel| 17 * pixel as u8).collect();
                let mut seen = vec![0; reds.len()];
                let (target, red, bytes) = (glow::TEXTURE_2D, glow::RED, glow::UNSIGNED_BYTE);
                // SAFETY: the context is current, and each slice has a byte for each pixel.
                unsafe {
                    gl.bind_texture(target, Some(NativeTexture(from.gl_name())));
                    gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
                    gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
                    let pixels = PixelUnpackData::Slice(Some(&reds));
                    gl.tex_sub_image_2d(
                        target,
                        0,
                        0,
                        0,
                        width as i32,
                        height as i32,
                        red,
                        bytes,
                        pixels,
                    );

                    gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 99);
                    let acquired = interop.acquire((&mut from, &mut to)).unwrap();
                    let images = acquired.objects();
                    interop
                        .queue()
                        .run_2d(&mirror, [width, height], &[images.0, images.1])
                        .unwrap();
                    acquired.release().unwrap();
                    assert_eq!(gl.get_parameter_i32(glow::PACK_ROW_LENGTH), 99);
                    assert_eq!(
                        gl.get_parameter_texture(glow::TEXTURE_BINDING_2D).unwrap().0,
                        from.gl_name()
                    );

                    gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 0);
                    gl.bind_texture(target, Some(NativeTexture(to.gl_name())));
                    gl.get_tex_image(target, 0, red, bytes, PixelPackData::Slice(Some(&mut seen)));
                }
                let mirrored: Vec<u8> =
                    reds.chunks(width).flat_map(|row| row.iter().rev()).copied().collect();
                assert_eq!(seen, mirrored, "{format:?}");
            }
        }
    });
}

#[test]
fn only_a_copy_crosses_the_host_and_only_what_is_used() {
    by_every_mechanism(|gl, interop| {
        let count_from = kernel(interop.context(), "count_from");
        let mut buffer = interop.buffer::<u32>(1000, Flow::ToGl).unwrap();
        buffer.set_used(3);
        // The first acquire of a copy fetches its first contents.
        drop(interop.acquire(&mut buffer).unwrap());
        let before = interop.context().host_bytes();
        let acquired = interop.acquire(&mut buffer).unwrap();
        interop.queue().run(&count_from, 3, &[acquired.objects(), &40u32]).unwrap();
        acquired.release().unwrap();
        assert_eq!(gl.read::<u32>(buffer.gl_name(), 3), [40, 41, 42]);
        assert_eq!(
            interop.context().host_bytes() - before,
            if interop.is_shared() { 0 } else { 12 }
        );
    });
}

#[test]
fn first_contents_reach_the_kernels_whatever_the_flow() {
    by_every_mechanism(|gl, interop| {
        let (add, queue) = (kernel(interop.context(), "add"), interop.queue());
        for flow in [Flow::ToGl, Flow::ToCl, Flow::Both] {
            let pixels = [[1, -2, 3, -4], [5, 6, 7, 8i16]];
            let mut texture = interop.texture_from(2, 1, Format::Rgba16I, &pixels, flow).unwrap();
            let mut buffer = interop.buffer_from(&[3u32, 1, 4], flow).unwrap();
            assert_eq!(gl.read::<u32>(buffer.gl_name(), 3), [3, 1, 4]);
            let acquired = interop.acquire((&mut buffer, &mut texture)).unwrap();
            assert_eq!(queue.read(acquired.objects().0, 0, 3).unwrap(), [3, 1, 4]);
            assert_eq!(queue.read_image::<[i16; 4]>(acquired.objects().1).unwrap(), pixels);
        }
        let short = interop.texture_from(2, 1, Format::Rgba8, &[0u8; 7], Flow::ToGl);
        assert_says(short.unwrap_err(), &["has 8 bytes, not 7"]);

        let mut seeded = interop.buffer::<u32>(1, Flow::ToGl).unwrap();
        for len in [2, 5] {
            seeded.resize(len).unwrap();
            gl.write(seeded.gl_name(), &vec![10u32; len]);
            for used in [1, len] {
                seeded.set_used(used);
                let acquired = interop.acquire(&mut seeded).unwrap();
                queue.run(&add, used, &[acquired.objects(), acquired.objects(), &1u32]).unwrap();
            }
            assert_eq!(gl.read::<u32>(seeded.gl_name(), len), [12, 11, 11, 11, 11][..len]);
        }
    });
}

#[test]
fn one_struct_owns_the_context_and_its_objects_and_drops_them_in_any_order() {
    struct Engine {
        interop: Interop,
        counts: SharedBuffer<'static, u32>,
        picture: SharedTexture<'static>,
    }
    let run = on_double("sound", || {
        let gl = Gl::new();
        let interop = Interop::negotiate(&Options::default()).unwrap();
        let mut engine = Box::new(Engine {
            counts: interop.buffer(2, Flow::ToGl).unwrap(),
            picture: interop.texture(1, 1, Format::Rgba8, Flow::ToGl).unwrap(),
            interop,
        });
        let count_from = kernel(engine.interop.context(), "count_from");
        let acquired = engine.interop.acquire((&mut engine.counts, &mut engine.picture)).unwrap();
        engine.interop.queue().run(&count_from, 2, &[acquired.objects().0, &7u32]).unwrap();
        drop((acquired, count_from));
        assert_eq!(gl.read::<u32>(engine.counts.gl_name(), 2), [7, 8]);
    });
    run.check_log(|rig| assert_eq!(rig.count("context egl"), 1));
}

#[test]
fn a_size_that_is_refused_loses_nothing() {
    by_every_mechanism(|gl, interop| {
        let mut buffer = interop.buffer::<u32>(2, Flow::Both).unwrap();
        gl.write(buffer.gl_name(), &[8u32, 9]);
        assert_says(buffer.resize(usize::MAX).unwrap_err(), &["allocates at once"]);
        let acquired = interop.acquire(&mut buffer).unwrap();
        assert_eq!(interop.queue().read(acquired.objects(), 0, 2).unwrap(), [8, 9]);
        drop(acquired);

        let mut texture = interop.texture(4, 2, Format::Rgba8, Flow::ToGl).unwrap();
        assert_says(texture.resize(0, 2).unwrap_err(), &["0×2 is not between 1×1"]);
        assert_says(texture.resize(2, 1 << 20).unwrap_err(), &["is not between 1×1"]);
        assert_eq!(texture.size(), [4, 2]);
    });
}

#[test]
fn misuse_that_types_cannot_stop_is_refused_before_the_driver_sees_it() {
    by_every_mechanism(|gl, interop| {
        let count_from = kernel(interop.context(), "count_from");
        let mut buffer = interop.buffer::<u32>(4, Flow::ToGl).unwrap();

        let other_queue = Queue::new(interop.context()).unwrap();
        let acquired = interop.acquire(&mut buffer).unwrap();
        let launch = other_queue.run(&count_from, 4, &[acquired.objects(), &0u32]);
        assert_says(launch.unwrap_err(), &["only on the queue that acquired it"]);
        assert!(other_queue.read(acquired.objects(), 0, 4).is_err());
        drop(acquired);

        let other = Interop::negotiate(&Options::default().sharing(Sharing::Copy)).unwrap();
        assert_says(other.acquire(&mut buffer).unwrap_err(), &["belongs to another context"]);
        let mut copied = other.buffer::<u32>(4, Flow::ToGl).unwrap();
        std::mem::forget(other.acquire(&mut copied).unwrap());
        assert_says(other.acquire(&mut copied).unwrap_err(), &["still acquired"]);

        gl.context.make_not_current_in_place().unwrap();
        assert!(matches!(interop.acquire(&mut buffer), Err(Error::NotCurrent)));
        assert!(matches!(Interop::negotiate(&Options::default()), Err(Error::NotCurrent)));
        gl.context.make_current_surfaceless().unwrap();
    });
}

#[test]
fn what_outlives_the_gl_context_is_leaked_and_not_freed_under_a_dead_one() {
    let run = in_own_process("sound", "late", || {
        let gl = Gl::new();
        let interop = Interop::negotiate(&Options::default()).unwrap();
        let _buffer = interop.buffer::<u32>(4, Flow::ToGl).unwrap();
        gl.context.make_not_current_in_place().unwrap();
        drop(gl);
    });
    run.check_log(|rig| {
        assert_eq!(rig.count("breach: leak: a shared object"), 1);
        assert_eq!(rig.count("breach: leak: a context"), 1);
    });
}

#[test]
fn a_driver_that_fails_on_textures_still_shares_buffers() {
    on_double("no-textures", || {
        let _gl = Gl::new();
        let lenient = Interop::negotiate(&Options::default()).unwrap();
        assert!(lenient.is_shared());
        assert!(!lenient.texture(2, 2, Format::Rgba8, Flow::ToGl).unwrap().is_shared());
        let strict = Interop::negotiate(&Options::default().sharing(Sharing::Shared)).unwrap();
        let refusal = strict.texture(2, 2, Format::Rgba8, Flow::ToGl).unwrap_err();
        assert_says(refusal, &["cannot share", "clCreateFromGLTexture", "CL_INVALID_GL_OBJECT"]);
    });
    on_double("sound", || {
        let _gl = Gl::new();
        let strict = Interop::negotiate(&Options::default().sharing(Sharing::Shared)).unwrap();
        assert!(matches!(strict.texture(0, 0, Format::Rgba8, Flow::ToGl), Err(Error::Refused(_))));
    });
    on_double("no-images", || {
        let _gl = Gl::new();
        let interop = Interop::negotiate(&Options::default()).unwrap();
        assert!(interop.is_shared());
        assert_says(
            interop.texture(2, 2, Format::Rgba8, Flow::ToGl).unwrap_err(),
            &["no image support"],
        );
    });
}
