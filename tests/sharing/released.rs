//! A program on the API of release 0.1.0, which uses every public item of it. Never edit this file
//! to suit the library: whatever breaks it breaks other people's programs.

use std::fmt::Debug;
use std::num::NonZeroU32;
use std::panic::UnwindSafe;

use millrace::compute::{
    self, Argument, Buffer, Context, Device, DeviceKind, Image, Kernel, Program, Queue, Source,
    Value,
};
use millrace::interop::{
    self, Acquired, Flow, Format, Interop, Objects, Options, SharedBuffer, SharedTexture, Sharing,
    SyncMode,
};

use crate::gl::Gl;
use crate::rig::on_double;

const KERNELS: &str = "
typedef struct { float scale; int shift; } Line;
kernel void mix_up(global int *to, int a, uint b, float c, float bits, float4 vector, Line line,
                   uchar4 bytes, global const float *floats, global int *nothing) {
    to[0] = a + b + (int)c + (int)bits + (int)vector.w + (int)line.scale + line.shift + bytes.x
        + (int)floats[0] + (nothing ? 1000 : 0);
}
kernel void paint(write_only image2d_t to, global uint *count) {
    write_imagef(to, (int2)(get_global_id(0), get_global_id(1)), 1.0f);
    count[0] = get_image_width(to);
}";

fn program(context: &Context) -> compute::Result<Program> {
    Program::build(context, &[Source::new("old.cl", String::from(KERNELS))], "-D UNUSED")
}

#[test]
fn the_types_keep_their_traits() {
    fn send<T: Send + Debug>() {}
    fn sync<T: Send + Sync + Debug>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    fn plain<T: Copy + Eq + Debug + Send + Sync>() {}
    fn clone<T: Clone>() {}
    fn unwinds<T: UnwindSafe>() {}
    fn debug<T: Debug>() {}
    let _ = [
        send::<Queue>,
        send::<Kernel>,
        sync::<Context>,
        sync::<Device>,
        sync::<Program>,
        sync::<Buffer<u32>>,
        sync::<Source>,
        sync::<Options>,
        sync::<Value<u8>>,
        error::<compute::Error>,
        error::<interop::Error>,
        plain::<DeviceKind>,
        plain::<Flow>,
        plain::<Format>,
        plain::<Sharing>,
        plain::<SyncMode>,
        clone::<(Context, Device, Source, Options, Value<u8>)>,
        unwinds::<(Context, Device, Program, Kernel, Queue, Buffer<u32>, Image, Interop)>,
        debug::<(Interop, Image, SharedBuffer<u8>, SharedTexture)>,
        debug::<Acquired<&mut SharedBuffer<u8>>>,
    ];
    let formats = [Format::Rgba8, Format::Rgba16F, Format::Rgba32F, Format::R32F];
    assert_eq!(formats.map(|format| format as u8), [0, 1, 2, 3]);
    assert_eq!(Sharing::default(), Sharing::Auto);
}

#[test]
fn compute_takes_every_call_that_it_took() -> compute::Result<()> {
    let device = Device::choose(Some("cpu"))?;
    assert!(Device::all()?.iter().any(|listed| listed.name() == device.name()));
    assert_eq!((device.kind(), device.flaw()), (DeviceKind::Cpu, None));
    let context = Context::new(&device)?;
    let queue = Queue::new(&context)?;
    assert_eq!(queue.context().device().name(), device.name());

    let (kernel, to) = (program(&context)?.kernel("mix_up")?, Buffer::<i32>::new(&context, 1)?);
    let floats_as_bits = queue.upload(&[0u32])?;
    queue.write(&floats_as_bits, 0, &[256f32.to_bits()])?;
    let arguments: [&dyn Argument; 10] = [
        &to,
        &1u32,
        &2,
        &4.0,
        &Value(8f32.to_bits()),
        &Value([0.0f32, 0.0, 0.0, 16.0]),
        &Value([32f32.to_bits(), 64]),
        &0x8080_8080u32,
        &floats_as_bits,
        &Value(0usize),
    ];
    queue.run(&kernel, 1, &arguments)?;
    queue.run(&kernel, 0, &[])?;
    queue.finish()?;
    assert_eq!((queue.read(&to, 0, to.len())?, to.is_empty()), (vec![511], false));
    assert_eq!(context.host_bytes(), 12);

    use compute::Error::{Build, Call, NoDevice, NoOpenCl, Refused};
    assert!(matches!(Device::choose(Some("voodoo")), Err(NoDevice(_))));
    assert!(matches!(queue.read(&to, 1, 1), Err(Refused(_))));
    assert!(NoOpenCl.to_string().contains("no OpenCL driver"));
    let missing = program(&context)?.kernel("missing");
    assert!(matches!(missing, Err(Call { call: "clCreateKernel", code: -46, doing: _, .. })));
    let broken = Program::build(&context, &[Source::new("broken.cl", "?")], "");
    assert!(matches!(broken, Err(Build { log, .. }) if log.contains("broken.cl")));
    Ok(())
}

struct Borrower<'a> {
    interop: &'a Interop,
    count: SharedBuffer<'a, u32>,
    picture: SharedTexture<'a>,
}

impl<'a> Borrower<'a> {
    fn new(interop: &'a Interop) -> interop::Result<Self> {
        let count = interop.buffer(3, Flow::Both)?;
        Ok(Self { interop, count, picture: interop.texture(1, 1, Format::Rgba8, Flow::ToGl)? })
    }

    fn frame(&mut self, paint: &Kernel) -> interop::Result<[NonZeroU32; 2]> {
        self.count.resize(2)?;
        self.count.set_used(1);
        self.picture.resize(5, 3)?;
        let acquired = acquire(self.interop, (vec![&mut self.count], &mut self.picture))?;
        let (counts, picture): (Vec<&Buffer<u32>>, &Image) = acquired.objects();
        self.interop.queue().run_2d(paint, picture.size(), &[picture, counts[0]])?;
        acquired.release()?;
        Ok([self.count.gl_name(), self.picture.gl_name()])
    }
}

fn acquire<O: Objects>(interop: &Interop, objects: O) -> interop::Result<Acquired<'_, O>> {
    interop.acquire(objects)
}

#[test]
fn interop_takes_every_call_that_it_took() {
    on_double("sound", || {
        use interop::Error::{CannotShare, Compute, NotCurrent, Refused};
        assert!(matches!(Interop::negotiate(&Options::default()), Err(NotCurrent)));
        let gl = Gl::new();
        let on = |device| Options::default().device(device).sharing(Sharing::Shared);
        assert!(matches!(Interop::negotiate(&on("0")), Err(CannotShare(_))));
        assert!(matches!(Interop::negotiate(&on("voodoo")), Err(Compute(_))));

        for (sharing, shares) in [(Sharing::Shared, true), (Sharing::Copy, false)] {
            let options = on("double").sharing(sharing).sync(SyncMode::Finish);
            let interop = Interop::negotiate(&options).unwrap();
            assert_eq!((interop.is_shared(), interop.copy_reason().is_none()), (shares, shares));
            assert_eq!(interop.sync(), shares.then_some(SyncMode::Finish));
            assert!(matches!(interop.texture(0, 0, Format::R32F, Flow::ToCl), Err(Refused(_))));

            let paint = program(interop.context()).unwrap().kernel("paint").unwrap();
            let mut it = Borrower::new(&interop).unwrap();
            let names = [it.count.gl_name(), it.picture.gl_name()];
            assert_eq!(it.frame(&paint).unwrap(), names);
            assert_eq!(gl.read::<u32>(names[0], 1), [5]);
            assert_eq!((it.count.len(), it.count.is_empty()), (2, false));
            assert_eq!((it.picture.size(), it.picture.is_shared()), ([5, 3], shares));
        }
    });
}
