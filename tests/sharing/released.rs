//! Programs that follow the manual of release 0.1.0 keep working. These tests make the calls that its
//! docs/sharing.md and its examples show, as they show them. Don't edit a call to suit the library.

use std::num::NonZeroU32;

use glow::HasContext;
use millrace::compute::{
    self, Buffer, Context, Device, Image, Kernel, Local, Program, Queue, Source, Value,
};
use millrace::interop::{self, Flow, Format, Interop, Options, SharedBuffer, SharedTexture};

use crate::gl::Gl;
use crate::rig::{assert_says, on_double};

const KERNELS: &str = "
kernel void ramp(global float4 *points) { points[get_global_id(0)] = get_global_id(0); }
kernel void sum(global int *to, int a, float b, float c, float4 d, local int *scratch) {
    scratch[0] = a + (int)b + (int)c + (int)d.w;
    to[0] = scratch[0];
}
constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
kernel void invert(read_only image2d_t from, write_only image2d_t to) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, pixel, 1.0f - read_imagef(from, EXACT, pixel));
}";

fn kernel(interop: &Interop, name: &str) -> compute::Result<Kernel> {
    Program::build(interop.context(), &[Source::new("manual.cl", KERNELS)], "")?.kernel(name)
}

/// Runs a program once on a driver that shares and once on one that copies, and tells it which.
fn shared_and_copied(program: impl Fn(&Gl, bool) -> interop::Result<()>) {
    for (drivers, shares) in [("sound", true), ("no-wrap", false)] {
        on_double(drivers, || program(&Gl::new(), shares).unwrap());
    }
}

#[test]
fn the_first_program_fills_a_buffer() {
    shared_and_copied(|gl, shares| {
        let interop = Interop::negotiate(&Options::default())?;
        assert_eq!(interop.copy_reason().is_none(), shares);
        assert_says(interop.context().device().name(), &["double"]);
        let (kernel, count) = (kernel(&interop, "ramp")?, 2);
        let mut points = interop.buffer::<[f32; 4]>(count, Flow::ToGl)?;

        let acquired = interop.acquire(&mut points)?;
        interop.queue().run(&kernel, count, &[acquired.objects()])?;
        acquired.release()?;
        assert_eq!(gl.read::<[f32; 4]>(points.gl_name(), count), [[0.0; 4], [1.0; 4]]);
        Ok(())
    });
}

#[test]
fn an_engine_keeps_its_objects_in_one_struct_and_moves_data() {
    struct Engine {
        interop: Interop,
        numbers: SharedBuffer<'static, u32>,
        scene: SharedTexture<'static>,
        shown: SharedTexture<'static>,
    }
    shared_and_copied(|gl, shares| {
        let interop = Interop::negotiate(&Options::default().external_memory(true))?;
        let mut it = Engine {
            numbers: interop.buffer_from(&[1, 2, 3], Flow::ToGl)?,
            scene: interop.texture_from(2, 1, Format::Rgba8, &[0, u32::MAX], Flow::ToCl)?,
            shown: interop.texture(1, 1, Format::Rgba8, Flow::ToGl)?,
            interop,
        };
        it.shown.resize(2, 1)?;
        assert_eq!([it.numbers.is_shared(), it.shown.is_shared()], [shares; 2]);

        let (queue, invert) = (it.interop.queue(), kernel(&it.interop, "invert")?);
        let acquired = it.interop.acquire((vec![&mut it.numbers], &mut it.scene, &mut it.shown))?;
        let (numbers, scene, shown) = acquired.objects();
        queue.run_2d(&invert, shown.size(), &[scene, shown])?;
        assert_eq!(queue.read_image::<u32>(shown)?, [u32::MAX, 0]);
        queue.copy_image(scene, shown)?;
        assert_eq!(queue.read_image::<u32>(shown)?, [0, u32::MAX]);
        queue.write_image(shown, &[5u32, 6])?;
        assert_eq!(queue.read_image::<u32>(shown)?, [5, 6]);

        assert_eq!(queue.read(numbers[0], 0, 3)?, [1, 2, 3]);
        queue.clear(numbers[0])?;
        queue.copy(&queue.upload(&[7])?, numbers[0], 1)?;
        queue.write(numbers[0], 2, &[9])?;
        acquired.release()?;
        assert_eq!(gl.read::<u32>(it.numbers.gl_name(), 3), [7, 0, 9]);
        Ok(())
    });
}

#[test]
fn a_launch_takes_the_arguments_and_shapes_that_are_listed() {
    shared_and_copied(|_, _| {
        let interop = Interop::negotiate(&Options::default())?;
        let (queue, sum) = (interop.queue(), kernel(&interop, "sum")?);
        let (to, scratch) = (queue.upload(&[0i32])?, Local::new::<i32>(1));
        let (bits, vector) = (Value(4f32.to_bits()), Value([0.0f32, 0.0, 0.0, 8.0]));
        assert!(sum.largest_work_group() >= 1);

        queue.start_timing();
        // A `u32` passes for an `int`, and a `Value` for any value of its size.
        queue.run_in_groups(&sum, [1], [1], &[&to, &1u32, &2.0, &bits, &vector, &scratch])?;
        assert_eq!(queue.read(&to, 0, 1)?, [15]);
        queue.run_3d(&sum, [1; 3], &[&to, &-1, &2.0, &bits, &vector, &scratch])?;
        assert_eq!((queue.read(&to, 0, 1)?, queue.stop_timing()?.len()), (vec![13], 2));

        // An argument of another kind is refused.
        let refused = queue.run(&sum, 1, &[&Value(0usize), &1, &2.0, &bits, &vector, &scratch]);
        assert_says(refused.unwrap_err(), &["argument 0"]);
        Ok(())
    });
}

#[test]
fn an_engines_own_buffer_is_wrapped() {
    shared_and_copied(|gl, shares| {
        // SAFETY: the context is current.
        let name = unsafe {
            let buffer = gl.create_buffer().unwrap();
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &[1, 2, 3, 4], glow::STATIC_DRAW);
            buffer.0
        };
        let interop = Interop::negotiate(&Options::default())?;
        let mut wrapped = interop.wrap_buffer::<u8>(name, Flow::ToCl)?;
        assert_eq!(wrapped.is_shared(), shares);
        let acquired = interop.acquire(&mut wrapped)?;
        assert_eq!(interop.queue().read(acquired.objects(), 0, 4)?, [1, 2, 3, 4]);
        acquired.release()
    });
}

/// `wrapping.rs` and `raw.rs` run these calls. This holds their signatures.
#[test]
fn the_other_calls_for_joining_an_engine_keep_their_signatures() {
    type Handle = *mut std::ffi::c_void;
    type FromRaw<Owner, T> = unsafe fn(&Owner, Handle) -> compute::Result<T>;
    type Wrapped = interop::Result<SharedTexture<'static>>;

    let _: fn(&Interop, NonZeroU32, u32, u32, Flow) -> Wrapped = Interop::wrap_texture;
    let _: fn(&Interop, NonZeroU32, Flow) -> Wrapped = Interop::wrap_renderbuffer;
    let _: fn(&Queue, &Options) -> interop::Result<Interop> = Interop::join;
    let _: fn(Handle) -> compute::Result<Device> = Device::from_raw;
    let _: FromRaw<Device, Context> = Context::from_raw;
    let _: FromRaw<Context, Queue> = Queue::from_raw;
    let _: FromRaw<Context, Kernel> = Kernel::from_raw;
    let _: FromRaw<Context, Buffer<u32>> = Buffer::from_raw;
    let _: FromRaw<Context, Image> = Image::from_raw;
    let _: fn(&Device) -> Handle = Device::as_raw;
    let _: fn(&Context) -> Handle = Context::as_raw;
    let _: fn(&Queue) -> Handle = Queue::as_raw;
    let _: fn(&Kernel) -> Handle = Kernel::as_raw;
    let _: fn(&Buffer<u32>) -> Handle = Buffer::as_raw;
    let _: fn(&Image) -> Handle = Image::as_raw;
}
