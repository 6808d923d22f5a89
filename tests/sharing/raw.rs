//! Raw handles, in and out, beside code that uses opencl3. Every handle here is live.

use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use millrace::compute::{Buffer, Context, Device, Format, Image, ImageKind, Kernel, Queue};
use millrace::interop::{Flow, Interop, Options, Sharing};
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};

use crate::compute::context;
use crate::gl::{Gl, KERNELS, kernel};
use crate::objects::in_every_mode;
use crate::rig::{assert_says, on_double};
use crate::strictness::properties;

fn their_context(device: &Device, properties: &[isize]) -> opencl3::context::Context {
    opencl3::context::Context::from_devices(&[device.as_raw()], properties, None, null_mut())
        .unwrap()
}

fn their_kernel(context: &opencl3::context::Context) -> opencl3::kernel::Kernel {
    let program = opencl3::program::Program::create_and_build_from_source(context, KERNELS, "");
    opencl3::kernel::Kernel::create(&program.unwrap(), "count_from").unwrap()
}

#[test]
fn opencl3_launches_its_own_kernel_on_a_shared_buffer() {
    in_every_mode(|gl, interop| unsafe {
        let (context, device) = (interop.context().as_raw(), interop.context().device().as_raw());
        let context = ManuallyDrop::new(opencl3::context::Context::new(context, &[device]));
        let queue = ManuallyDrop::new(CommandQueue::new(interop.queue().as_raw(), 3));
        let mut buffer = interop.buffer::<u32>(3, Flow::ToGl).unwrap();
        let acquired = interop.acquire(&mut buffer).unwrap();
        opencl3::kernel::ExecuteKernel::new(&their_kernel(&context))
            .set_arg(&acquired.objects().as_raw())
            .set_arg(&20u32)
            .set_global_work_size(3)
            .enqueue_nd_range(&queue)
            .unwrap();
        acquired.release().unwrap();
        assert_eq!(gl.read::<u32>(buffer.gl_name(), 3), [20, 21, 22]);
    });
}

#[test]
fn opencl3s_objects_come_in_and_outlive_it() {
    let device = Device::from_raw(context().device().as_raw()).unwrap();
    let (queue, count_from, buffer) = unsafe {
        let theirs = their_context(&device, &[]);
        let context = Context::from_raw(&device, theirs.get()).unwrap();
        let buffer =
            opencl3::memory::Buffer::<u8>::create(&theirs, CL_MEM_READ_WRITE, 10, null_mut());
        (
            Queue::from_raw(&context, CommandQueue::create_default(&theirs, 0).unwrap().get())
                .unwrap(),
            Kernel::from_raw(&context, their_kernel(&theirs).get()).unwrap(),
            Buffer::<u32>::from_raw(&context, buffer.as_ref().unwrap().get()).unwrap(),
        )
    };
    queue.run(&count_from, buffer.len(), &[&buffer, &5u32]).unwrap();
    assert_eq!(queue.read(&buffer, 0, buffer.len()).unwrap(), [5, 6]);

    for kind in [ImageKind::D2Array, ImageKind::D3] {
        let first = Image::new(queue.context(), kind, [1, 2, 3], Format::R8U).unwrap();
        queue.write_image(&first, b"pixels").unwrap();
        let second = unsafe { Image::from_raw(queue.context(), first.as_raw()) }.unwrap();
        drop(first);
        assert_eq!((second.kind(), second.size(), second.depth()), (kind, [1, 2], 3));
        assert_eq!(queue.read_image::<u8>(&second).unwrap(), b"pixels");
    }
}

#[test]
fn a_handle_of_another_context_or_kind_is_refused() {
    let [ours, theirs] = [context(), context()];
    let buffer = Buffer::<u32>::new(&theirs, 1).unwrap();
    let image = Image::new(&theirs, ImageKind::D2, [1; 3], Format::Rgba8).unwrap();
    unsafe {
        for foreign in [
            Buffer::<u32>::from_raw(&ours, buffer.as_raw()).map(drop),
            Image::from_raw(&ours, image.as_raw()).map(drop),
            Kernel::from_raw(&ours, kernel(&theirs, "add").as_raw()).map(drop),
            Queue::from_raw(&ours, Queue::new(&theirs).unwrap().as_raw()).map(drop),
        ] {
            assert_says(foreign.unwrap_err(), &["belongs to another OpenCL context"]);
        }
        assert_says(
            Buffer::<u32>::from_raw(&theirs, image.as_raw()).unwrap_err(),
            &["not a buffer"],
        );
        assert_says(Image::from_raw(&theirs, buffer.as_raw()).unwrap_err(), &["no 2D or 3D image"]);

        let raw = their_context(ours.device(), &[]);
        let unordered = CommandQueue::create_default(&raw, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let context = Context::from_raw(ours.device(), raw.get()).unwrap();
        let refusal = Queue::from_raw(&context, unordered.as_ref().unwrap().get()).unwrap_err();
        assert_says(refusal, &["out of order"]);
    }
    assert_says(Device::from_raw(null_mut()).unwrap_err(), &["no platform lists"]);
}

#[test]
fn a_program_with_a_context_of_its_own_joins_with_it() {
    on_double("sound", || {
        let gl = Gl::new();
        // As such a program must, it has put the GL library where drivers look for it.
        drop(Interop::negotiate(&Options::default().sharing(Sharing::Copy)));
        for (device, names_gl, reason) in [
            ("double", true, None),
            ("double", false, Some("not created with the current GL context's handles")),
            // PoCL takes the handles, and would end the process at the first wrap.
            ("0", true, Some("does not share with OpenGL")),
        ] {
            let (device, mut list) = (Device::choose(Some(device)).unwrap(), properties(&gl));
            list[5] = opencl3::device::Device::new(device.as_raw()).platform().unwrap() as isize;
            let theirs = their_context(&device, if names_gl { &list } else { &[] });
            let context = unsafe { Context::from_raw(&device, theirs.get()) }.unwrap();
            let queue = Queue::new(&context).unwrap();
            let strict = Interop::join(&queue, &Options::default().sharing(Sharing::Shared));
            assert_eq!(strict.is_ok(), reason.is_none());

            let interop = Interop::join(&queue, &Options::default()).unwrap();
            assert_eq!(interop.is_shared(), reason.is_none(), "{interop:?}");
            assert_says(interop.copy_reason().unwrap_or_default(), reason.as_slice());
            let mut buffer = interop.buffer::<u32>(2, Flow::ToGl).unwrap();
            let acquired = interop.acquire(&mut buffer).unwrap();
            queue.run(&kernel(&context, "count_from"), 2, &[acquired.objects(), &3u32]).unwrap();
            acquired.release().unwrap();
            assert_eq!(gl.read::<u32>(buffer.gl_name(), 2), [3, 4]);
        }
    });
}
