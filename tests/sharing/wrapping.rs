//! The caller's own GL objects behave alike, whether they are shared or copied. Every `unsafe`
//! block here has the context current, and gives GL slices of the size that it takes.

use std::num::NonZeroU32;

use glow::*;
use millrace::interop::{Flow, Interop, Options, SharedTexture, Sharing};

use crate::gl::{Gl, build, kernel};
use crate::objects::in_every_mode;
use crate::rig::{assert_says, on_double};

const KERNELS: &str = "
#define AT (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)
#define PLACE (get_global_id(0) + get_global_size(0) * (AT.y + get_global_size(1) * AT.z))
kernel void flat(read_only image2d_t from, global uint *to) { to[PLACE] = read_imageui(from, AT.xy).x; }
kernel void layers(read_only image2d_array_t from, global uint *to) { to[PLACE] = read_imageui(from, AT).x; }
kernel void volume(read_only image3d_t from, global uint *to) { to[PLACE] = read_imageui(from, AT).x; }";

fn texture(gl: &Gl, target: u32, internal: u32, levels: i32, [x, y, z]: [i32; 3]) -> NonZeroU32 {
    unsafe {
        let texture = gl.create_texture().unwrap();
        gl.bind_texture(target, Some(texture));
        match z {
            1 => gl.tex_storage_2d(target, levels, internal, x, y),
            _ => gl.tex_storage_3d(target, levels, internal, x, y, z),
        }
        for filter in [TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER] {
            gl.tex_parameter_i32(target, filter, NEAREST as i32);
        }
        texture.0
    }
}

/// Bound, and attached to a framebuffer that is bound too.
fn renderbuffer(gl: &Gl, internal: u32, attachment: u32, samples: i32) -> NonZeroU32 {
    unsafe {
        let renderbuffer = gl.create_renderbuffer().unwrap();
        gl.bind_renderbuffer(RENDERBUFFER, Some(renderbuffer));
        gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, internal, 3, 2);
        gl.bind_framebuffer(FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, Some(renderbuffer));
        renderbuffer.0
    }
}

fn pixels<T: bytemuck::Pod>(gl: &Gl, at: (u32, i32), layout: (u32, u32), count: usize) -> Vec<T> {
    let mut seen = vec![T::zeroed(); count];
    let into = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut seen)));
    unsafe { gl.get_tex_image(at.0, at.1, layout.0, layout.1, into) };
    seen
}

/// Returns the pixels as OpenCL finds them, and leaves others in their place.
fn exchange<T: bytemuck::Pod>(interop: &Interop, texture: &mut SharedTexture, new: &[T]) -> Vec<T> {
    let acquired = interop.acquire(texture).unwrap();
    let old = interop.queue().read_image(acquired.objects()).unwrap();
    interop.queue().write_image(acquired.objects(), new).unwrap();
    acquired.release().unwrap();
    old
}

#[test]
fn a_wrapped_buffer_keeps_its_contents_and_stays_the_callers() {
    in_every_mode(|gl, interop| unsafe {
        let add = kernel(interop.context(), "add");
        for (is_immutable, flow) in [(false, Flow::Both), (true, Flow::ToGl)] {
            let (name, bytes) = (gl.create_buffer().unwrap(), bytemuck::cast_slice(&[5u32, 6, 7]));
            gl.bind_buffer(ARRAY_BUFFER, Some(name));
            match is_immutable {
                true => gl.buffer_storage(ARRAY_BUFFER, 12, Some(bytes), 0),
                false => gl.buffer_data_u8_slice(ARRAY_BUFFER, bytes, STATIC_DRAW),
            }
            for round in 1..=2 {
                let mut buffer = interop.wrap_buffer::<u32>(name.0, flow).unwrap();
                assert_eq!((buffer.len(), buffer.is_shared()), (3, interop.is_shared()));
                assert_says(buffer.resize(4).unwrap_err(), &["wrap it again"]);
                assert_says(interop.wrap_buffer::<u8>(name.0, flow).unwrap_err(), &["already"]);
                let acquired = interop.acquire(&mut buffer).unwrap();
                interop
                    .queue()
                    .run(&add, 2, &[acquired.objects(), acquired.objects(), &10u32])
                    .unwrap();
                drop(acquired);
                drop(buffer);
                assert_eq!(gl.read::<u32>(name.0, 3), [5 + 10 * round, 6 + 10 * round, 7]);
            }
        }
    });
}

#[test]
fn every_kind_of_texture_passes_both_ways_at_its_own_level() {
    in_every_mode(|gl, interop| unsafe {
        let (program, queue) = (build(interop.context(), KERNELS), interop.queue());
        let integers = (RED_INTEGER, UNSIGNED_INT);
        for (binding, target, level, whole, size, reader) in [
            (TEXTURE_2D, TEXTURE_2D, 0, [5, 3, 1], [5, 3, 1], "flat"),
            (TEXTURE_2D, TEXTURE_2D, 2, [20, 12, 1], [5, 3, 1], "flat"),
            (TEXTURE_RECTANGLE, TEXTURE_RECTANGLE, 0, [5, 3, 1], [5, 3, 1], "flat"),
            (TEXTURE_CUBE_MAP, TEXTURE_CUBE_MAP_NEGATIVE_Y, 1, [6, 6, 1], [3, 3, 1], "flat"),
            (TEXTURE_2D_ARRAY, TEXTURE_2D_ARRAY, 1, [10, 6, 4], [5, 3, 4], "layers"),
            (TEXTURE_3D, TEXTURE_3D, 1, [10, 6, 4], [5, 3, 2], "volume"),
        ] {
            let (name, [x, y, z]) = (texture(gl, binding, R32UI, level + 1, whole), size);
            let [old, new] =
                [100, 500].map(|first| Vec::from_iter(first..first + (x * y * z) as u32));
            let from = PixelUnpackData::Slice(Some(bytemuck::cast_slice(&old)));
            match z {
                1 => gl.tex_sub_image_2d(target, level, 0, 0, x, y, integers.0, integers.1, from),
                _ => gl.tex_sub_image_3d(
                    target, level, 0, 0, 0, x, y, z, integers.0, integers.1, from,
                ),
            }
            let strides = [PACK_IMAGE_HEIGHT, UNPACK_IMAGE_HEIGHT];
            strides.iter().for_each(|stride| gl.pixel_store_i32(*stride, 9));

            let mut wrapped = interop.wrap_texture(name, target, level as u32, Flow::ToGl).unwrap();
            assert_eq!(wrapped.is_shared(), interop.is_shared());
            assert_says(wrapped.resize(1, 1).unwrap_err(), &["wrap it again"]);
            let seen = queue.upload(&vec![0u32; old.len()]).unwrap();
            let acquired = interop.acquire(&mut wrapped).unwrap();
            let (reader, items) = (program.kernel(reader).unwrap(), size.map(|side| side as usize));
            queue.run_3d(&reader, items, &[acquired.objects(), &seen]).unwrap();
            queue.write_image(acquired.objects(), &new).unwrap();
            acquired.release().unwrap();
            drop(wrapped);

            assert_eq!(strides.map(|stride| gl.get_parameter_i32(stride)), [9, 9]);
            strides.iter().for_each(|stride| gl.pixel_store_i32(*stride, 0));
            assert_eq!(queue.read(&seen, 0, old.len()).unwrap(), old, "{target:#x}");
            assert_eq!(pixels::<u32>(gl, (target, level), integers, new.len()), new, "{target:#x}");
        }
    });
}

#[test]
fn every_format_that_pocl_has_keeps_its_bits() {
    in_every_mode(|gl, interop| unsafe {
        gl.pixel_store_i32(PACK_ALIGNMENT, 1);
        for (one, four, scalar, bytes, is_integer) in [
            (R8, RGBA8, UNSIGNED_BYTE, 1, false),
            (R16, RGBA16, UNSIGNED_SHORT, 2, false),
            (R16F, RGBA16F, HALF_FLOAT, 2, false),
            (R32F, RGBA32F, FLOAT, 4, false),
            (R8UI, RGBA8UI, UNSIGNED_BYTE, 1, true),
            (R16UI, RGBA16UI, UNSIGNED_SHORT, 2, true),
            (R32UI, RGBA32UI, UNSIGNED_INT, 4, true),
            (R8I, RGBA8I, BYTE, 1, true),
            (R16I, RGBA16I, SHORT, 2, true),
            (R32I, RGBA32I, INT, 4, true),
        ] {
            let [red, all] = if is_integer { [RED_INTEGER, RGBA_INTEGER] } else { [RED, RGBA] };
            for (internal, channels, count) in [(one, red, 1), (four, all, 4)] {
                let name = texture(gl, TEXTURE_2D, internal, 1, [3, 2, 1]);
                let mut wrapped = interop.wrap_texture(name, TEXTURE_2D, 0, Flow::Both).unwrap();
                assert_eq!(wrapped.is_shared(), interop.is_shared());
                // As floats these are finite, and as integers negative.
                let new = Vec::from_iter((0..6 * count * bytes).map(|byte| 0x90 + byte as u8));
                exchange(interop, &mut wrapped, &new);
                assert_eq!(pixels::<u8>(gl, (TEXTURE_2D, 0), (channels, scalar), new.len()), new);
                assert_eq!(exchange(interop, &mut wrapped, &new), new, "{internal:#x}");
            }
        }
        let unsized_rgba = gl.create_texture().unwrap();
        gl.bind_texture(TEXTURE_2D, Some(unsized_rgba));
        let pixel = PixelUnpackData::Slice(Some(&[1, 2, 3, 4]));
        gl.tex_image_2d(TEXTURE_2D, 0, RGBA as i32, 1, 1, 0, RGBA, UNSIGNED_BYTE, pixel);
        gl.tex_parameter_i32(TEXTURE_2D, TEXTURE_MIN_FILTER, LINEAR as i32);
        let mut wrapped = interop.wrap_texture(unsized_rgba.0, TEXTURE_2D, 0, Flow::Both).unwrap();
        assert_eq!(exchange(interop, &mut wrapped, &[0u8; 4]), [1, 2, 3, 4]);
    });
}

#[test]
fn a_renderbuffer_passes_both_ways_whatever_state_gl_is_in() {
    in_every_mode(|gl, interop| unsafe {
        let name = renderbuffer(gl, RGBA8UI, COLOR_ATTACHMENT0, 0);
        let framebuffer = gl.get_parameter_i32(READ_FRAMEBUFFER_BINDING);
        gl.clear_buffer_u32_slice(COLOR, 0, &[1, 2, 3, 4]);
        gl.enable(SCISSOR_TEST);
        gl.enable(RASTERIZER_DISCARD);
        gl.scissor(0, 0, 1, 1);
        gl.color_mask(false, false, false, false);

        let mut wrapped = interop.wrap_renderbuffer(name, Flow::Both).unwrap();
        assert_eq!((wrapped.size(), wrapped.is_shared()), ([3, 2], interop.is_shared()));
        let (new, mut seen) = (Vec::from_iter(10..34u8), [0; 24]);
        assert_eq!(exchange(interop, &mut wrapped, &new), [1, 2, 3, 4].repeat(6));
        drop(wrapped);

        assert!(gl.is_enabled(SCISSOR_TEST) && gl.is_enabled(RASTERIZER_DISCARD));
        assert_eq!(gl.get_parameter_i32(DRAW_FRAMEBUFFER_BINDING), framebuffer);
        let into = PixelPackData::Slice(Some(&mut seen));
        gl.read_pixels(0, 0, 3, 2, RGBA_INTEGER, UNSIGNED_BYTE, into);
        assert_eq!(seen[..], new);
    });
}

#[test]
fn depth_is_shared_where_the_driver_allows_and_else_copied() {
    for (drivers, shares) in [("depth", true), ("sound", false)] {
        on_double(drivers, || unsafe {
            let (gl, interop) = (Gl::new(), Interop::negotiate(&Options::default()).unwrap());
            let new = [0.0, 0.125, 0.25, 0.5, 0.75, 1.0f32];
            let name = texture(&gl, TEXTURE_2D, DEPTH_COMPONENT32F, 1, [3, 2, 1]);
            let mut wrapped = interop.wrap_texture(name, TEXTURE_2D, 0, Flow::Both).unwrap();
            assert_eq!(wrapped.is_shared(), shares);
            exchange(&interop, &mut wrapped, &new);
            assert_eq!(pixels::<f32>(&gl, (TEXTURE_2D, 0), (DEPTH_COMPONENT, FLOAT), 6), new);

            let formats =
                [DEPTH_COMPONENT32F, DEPTH_COMPONENT16, DEPTH24_STENCIL8, DEPTH32F_STENCIL8];
            for &internal in &formats[..if shares { 1 } else { 4 }] {
                let name = renderbuffer(&gl, internal, DEPTH_ATTACHMENT, 0);
                gl.clear_buffer_f32_slice(DEPTH, 0, &[0.25]);
                let mut wrapped = interop.wrap_renderbuffer(name, Flow::ToCl).unwrap();
                let acquired = interop.acquire(&mut wrapped).unwrap();
                let seen = interop.queue().read_image::<f32>(acquired.objects()).unwrap();
                assert!(
                    seen.len() == 6 && seen.iter().all(|it| (it - 0.25).abs() < 1.0 / 65535.0),
                    "{seen:?}"
                );
            }
            assert_eq!(gl.get_error(), NO_ERROR);
        });
    }
}

#[test]
fn a_level_that_the_driver_fails_on_is_copied_unless_sharing_is_demanded() {
    for (drivers, reason) in
        [("no-mipmaps", "CL_INVALID_OPERATION"), ("blind-mipmaps", "other pixels")]
    {
        on_double(drivers, || {
            let gl = Gl::new();
            let name = texture(&gl, TEXTURE_2D, R32F, 2, [2, 2, 1]);
            let pixel = PixelUnpackData::Slice(Some(bytemuck::bytes_of(&0.25f32)));
            unsafe { gl.tex_sub_image_2d(TEXTURE_2D, 1, 0, 0, 1, 1, RED, FLOAT, pixel) };
            let strict = Interop::negotiate(&Options::default().sharing(Sharing::Shared)).unwrap();
            let refusal = strict.wrap_texture(name, TEXTURE_2D, 1, Flow::ToGl).unwrap_err();
            assert_says(refusal, &["cannot share", reason]);

            let lenient = Interop::negotiate(&Options::default()).unwrap();
            let [first, mut second] = [0, 1]
                .map(|level| lenient.wrap_texture(name, TEXTURE_2D, level, Flow::ToGl).unwrap());
            assert!(first.is_shared() && !second.is_shared());
            assert_eq!(exchange(&lenient, &mut second, &[0.5f32]), [0.25]);
            assert_eq!(pixels::<f32>(&gl, (TEXTURE_2D, 1), (RED, FLOAT), 1), [0.5]);
        });
    }
}

#[test]
fn what_cannot_be_wrapped_is_refused_with_its_reason() {
    in_every_mode(|gl, interop| unsafe {
        let (nothing, flow) = (NonZeroU32::new(4711).unwrap(), Flow::Both);
        let [rgba, rgb] = [RGBA8, RGB8].map(|format| texture(gl, TEXTURE_2D, format, 1, [2, 2, 1]));
        let empty = gl.create_buffer().unwrap();
        gl.bind_buffer(ARRAY_BUFFER, Some(empty));
        let own = interop.buffer::<u32>(1, flow).unwrap();
        let buffer = |name| interop.wrap_buffer::<u32>(name, flow).map(drop);
        let level = |name, target, level| interop.wrap_texture(name, target, level, flow).map(drop);
        let pixels = |name| interop.wrap_renderbuffer(name, flow).map(drop);
        for (result, reason) in [
            (buffer(nothing), "no buffer 4711"),
            (buffer(empty.0), "has 0 bytes"),
            (buffer(own.gl_name()), "shared with OpenCL already"),
            (level(nothing, TEXTURE_2D, 0), "no texture 4711"),
            (level(rgba, TEXTURE_2D, 1), "has no store"),
            (level(rgba, TEXTURE_2D, u32::MAX), "has no store"),
            (level(rgba, TEXTURE_3D, 0), "is not one for the target 0x806F"),
            (level(rgba, TEXTURE_CUBE_MAP, 0), "a cube's six faces"),
            (level(rgb, TEXTURE_2D, 0), "has the format 0x8051"),
            (pixels(nothing), "no renderbuffer 4711"),
            (pixels(renderbuffer(gl, RGBA8, COLOR_ATTACHMENT0, 4)), "multisampled"),
            (pixels(renderbuffer(gl, DEPTH24_STENCIL8, DEPTH_ATTACHMENT, 0)), "only read"),
        ] {
            assert_says(result.unwrap_err(), &[reason]);
        }
    });
}

#[test]
fn a_store_that_gl_replaces_under_a_copy_is_noticed() {
    on_double("sound", || unsafe {
        let gl = Gl::new();
        let interop = Interop::negotiate(&Options::default().sharing(Sharing::Copy)).unwrap();
        let mut buffer = interop.buffer::<u32>(4, Flow::Both).unwrap();
        gl.bind_buffer(ARRAY_BUFFER, Some(NativeBuffer(buffer.gl_name())));
        gl.buffer_data_size(ARRAY_BUFFER, 4, STATIC_DRAW);
        assert_says(interop.acquire(&mut buffer).unwrap_err(), &["was given a new store"]);

        let name = renderbuffer(&gl, RGBA8, COLOR_ATTACHMENT0, 0);
        let mut wrapped = interop.wrap_renderbuffer(name, Flow::Both).unwrap();
        gl.renderbuffer_storage(RENDERBUFFER, RGBA8, 64, 64);
        assert_says(interop.acquire(&mut wrapped).unwrap_err(), &["was given a new store"]);
    });
}
