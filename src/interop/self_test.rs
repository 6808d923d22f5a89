//! The self-test. Drivers have accepted every call and still shared nothing, so sharing counts only
//! once a kernel has turned what GL wrote into a pattern, and GL has read that back.

use std::rc::Rc;

use super::pair::Pair;
use super::{Acquired, Error, Flow, Format, Result, SharedBuffer, SharedTexture, SyncMode};
use crate::compute::{Kernel, Program, Source};

const SIDE: usize = 16;
const WORDS: usize = SIDE * SIDE;

const BUFFER_KERNEL: &str = "
kernel void invert(global uint *words) {
    words[get_global_id(0)] = ~words[get_global_id(0)];
}";

const TEXTURE_KERNEL: &str = "
constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
kernel void invert(read_only image2d_t from, write_only image2d_t to) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, pixel, 1.0f - read_imagef(from, EXACT, pixel));
}";

/// Passes, or says why not.
pub(super) fn of_buffer(pair: &Rc<Pair>) -> std::result::Result<(), String> {
    or_with_finish(pair, || check_pattern("buffer", invert_buffer(pair)))
}

/// Passes, or says why not.
pub(super) fn of_texture(pair: &Rc<Pair>) -> std::result::Result<(), String> {
    or_with_finish(pair, || check_pattern("texture", invert_texture(pair)))
}

/// A driver can list a way to synchronise and not honour it. Finishing is still far cheaper than
/// copying, so a test that fails is run again that way, and the pair keeps to it if that passes.
fn or_with_finish(
    pair: &Pair,
    test: impl Fn() -> std::result::Result<(), String>,
) -> std::result::Result<(), String> {
    let sync = pair.sync.get();
    let failure = match test() {
        Err(failure) if sync != SyncMode::Finish => failure,
        outcome => return outcome,
    };
    pair.sync.set(SyncMode::Finish);
    test().inspect_err(|_| pair.sync.set(sync))?;
    let reason = format!("with the sync mode `{}`, {failure}", sync.word());
    tracing::warn!("both sides will finish at each hand-over: {reason}");
    pair.fall_back_to_finish(reason);
    Ok(())
}

/// Checks that OpenCL sees this very level, face or array. It restores the pixels afterwards.
pub(super) fn of_wrapped(pair: &Pair, texture: &mut SharedTexture) -> Result<()> {
    let store = texture.store;
    let mut theirs = vec![0; store.bytes()];
    texture.read_through_gl(&mut theirs)?;
    // All of a pixel's bytes are equal, because the driver may reorder channels. They also form
    // finite floats.
    let byte = |pixel: usize| 0x10 + ((pixel as u32).wrapping_mul(0x9E37_79B9) >> 26) as u8;
    let pixel_bytes = store.layout.bytes([1; 3]);
    let written: Vec<u8> = (0..theirs.len()).map(|index| byte(index / pixel_bytes)).collect();
    texture.write_through_gl(&written)?;
    let seen = Acquired::new(pair, &mut *texture).and_then(|acquired| {
        let seen = pair.queue.read_image::<u8>(acquired.objects())?;
        acquired.release().map(|()| seen)
    });
    texture.write_through_gl(&theirs)?;
    (seen? == written).then_some(()).ok_or_else(|| {
        Error::CannotShare("the self-test failed: OpenCL sees other pixels than OpenGL".into())
    })
}

fn pattern() -> [u32; WORDS] {
    std::array::from_fn(|index| (index as u32 + 1).wrapping_mul(0x9E37_79B9))
}

fn check_pattern(object: &str, seen: Result<[u32; WORDS]>) -> std::result::Result<(), String> {
    let seen = seen.map_err(Error::reason)?;
    match seen.iter().zip(pattern()).filter(|(seen, written)| **seen != !written).count() {
        0 => Ok(()),
        wrong => Err(format!(
            "the self-test failed: OpenGL did not see what a kernel wrote to a shared {object} \
             ({wrong} of {WORDS} words are wrong)"
        )),
    }
}

fn invert_buffer(pair: &Rc<Pair>) -> Result<[u32; WORDS]> {
    let mut words = pattern();
    let mut buffer = SharedBuffer::<u32>::new(pair, WORDS, Flow::Both)?;
    let invert = build(pair, BUFFER_KERNEL)?;
    buffer.write_through_gl(&words)?;
    let acquired = Acquired::new(pair, &mut buffer)?;
    pair.queue.run(&invert, WORDS, &[acquired.objects()])?;
    acquired.release()?;
    buffer.read_through_gl(&mut words)?;
    Ok(words)
}

fn invert_texture(pair: &Rc<Pair>) -> Result<[u32; WORDS]> {
    let mut pixels = pattern();
    let texture = |flow| SharedTexture::new(pair, [SIDE; 2], Format::Rgba8, flow, true);
    let (mut from, mut to) = (texture(Flow::ToCl)?, texture(Flow::ToGl)?);
    let invert = build(pair, TEXTURE_KERNEL)?;
    from.write_through_gl(bytemuck::cast_slice(&pixels))?;
    let acquired = Acquired::new(pair, (&mut from, &mut to))?;
    let images = acquired.objects();
    pair.queue.run_2d(&invert, [SIDE; 2], &[images.0, images.1])?;
    acquired.release()?;
    to.read_through_gl(bytemuck::cast_slice_mut(&mut pixels))?;
    Ok(pixels)
}

fn build(pair: &Pair, code: &'static str) -> Result<Kernel> {
    let program = Program::build(pair.context(), &[Source::new("self-test.cl", code)], "")?;
    Ok(program.kernel("invert")?)
}
