//! Wrapping GL objects, and handing them over. Each has a twin in PoCL, copied as it changes hands.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::contexts::born;
use crate::gl_side::Current;
use crate::ledger::{Context, Holder, Wrapped, breach, ledger, note};
use crate::quirks::Quirk;
use crate::refuse;
use crate::stores::{FLAT, GlObject, Level, Store};

pub fn install(table: &mut cl_icd_dispatch) {
    table.clCreateFromGLBuffer = Some(wrap_buffer);
    table.clCreateFromGLTexture = Some(wrap_texture);
    table.clCreateFromGLRenderbuffer = Some(wrap_renderbuffer);
    table.clEnqueueAcquireGLObjects = Some(acquire::<false>);
    table.clEnqueueReleaseGLObjects = Some(release::<false>);
}

unsafe extern "C" fn wrap_buffer(
    context: cl_context,
    flags: u64,
    name: u32,
    code: *mut i32,
) -> cl_mem {
    // PoCL ends the process here, and for its own contexts it is left to.
    let as_pocl = || next!(clCreateFromGLBuffer(context, flags, name, code));
    wrap(context, flags, GlObject::Buffer(name), FLAT, false, code).unwrap_or_else(as_pocl)
}

unsafe extern "C" fn wrap_texture(
    context: cl_context,
    flags: u64,
    target: u32,
    level: i32,
    name: u32,
    code: *mut i32,
) -> cl_mem {
    let as_pocl = || next!(clCreateFromGLTexture(context, flags, target, level, name, code));
    wrap(context, flags, GlObject::Texture(name), (target, level), false, code)
        .unwrap_or_else(as_pocl)
}

unsafe extern "C" fn wrap_renderbuffer(
    context: cl_context,
    flags: u64,
    name: u32,
    code: *mut i32,
) -> cl_mem {
    let as_pocl = || next!(clCreateFromGLRenderbuffer(context, flags, name, code));
    wrap(context, flags, GlObject::Renderbuffer(name), FLAT, false, code).unwrap_or_else(as_pocl)
}

pub unsafe fn wrap(
    context: cl_context,
    flags: u64,
    object: GlObject,
    level: Level,
    is_imported: bool,
    code: *mut i32,
) -> Option<cl_mem> {
    let entry = *ledger().contexts.get(&(context as usize))?;
    entry.driver.crash_if(Quirk::CrashWrap);
    let is_texture = matches!(object, GlObject::Texture(_));
    if entry.driver.has(Quirk::NoWrap) || is_texture && entry.driver.has(Quirk::NoTextures) {
        return Some(refuse(code, CL_INVALID_GL_OBJECT));
    }
    if level.1 > 0 && entry.driver.has(Quirk::NoMipmaps) {
        return Some(refuse(code, CL_INVALID_OPERATION));
    }
    let Some(store) = current_gl(&entry).and_then(|gl| gl.store_of(object, level)) else {
        breach("wrap", format_args!("{object:?} has no store, or is incomplete"));
        return Some(refuse(code, CL_INVALID_GL_OBJECT));
    };
    if entry.driver.has(Quirk::GlError) {
        glow::HasContext::enable(current_gl(&entry)?.gl, glow::NONE);
    }
    let twin = match store {
        Store::Bytes(bytes) => next!(clCreateBuffer(context, flags, bytes, null_mut(), code)),
        Store::Pixels { size: [image_width, image_height, depth], format, .. } => {
            if format.channels == glow::DEPTH_COMPONENT && !entry.driver.has(Quirk::Depth) {
                breach("wrap", format_args!("{object:?} holds depth"));
            }
            let (image_type, image_depth, image_array_size) = match level.0 {
                glow::TEXTURE_3D => (CL_MEM_OBJECT_IMAGE3D, depth, 0),
                glow::TEXTURE_2D_ARRAY => (CL_MEM_OBJECT_IMAGE2D_ARRAY, 0, depth),
                _ => (CL_MEM_OBJECT_IMAGE2D, 0, 0),
            };
            let shape = cl_image_desc {
                image_type,
                image_width,
                image_height,
                image_depth,
                image_array_size,
                ..std::mem::zeroed()
            };
            next!(clCreateImage(context, flags, &format.opencl, &shape, null_mut(), code))
        }
    };
    if !born("shared object", context, twin).is_null() {
        note(format_args!("wrap {} bytes", store.bytes()));
        ledger().wrapped.insert(
            twin as usize,
            Wrapped { object, store, flags, is_imported, holder: Holder::Gl },
        );
    }
    Some(twin)
}

/// The double can reach GL only through the calling thread, as `cl_khr_gl_event` can.
unsafe fn current_gl(context: &Context) -> Option<Current> {
    let current = Current::find().filter(|current| current.context == context.gl_context);
    if current.is_none() {
        breach("handles", "the GL context that is shared with is not current on this thread");
    }
    current
}

type Twin = (cl_mem, Wrapped);

/// The objects of an acquire or a release, with their context and the way to GL.
unsafe fn look_up(
    queue: cl_command_queue,
    count: u32,
    objects: *const cl_mem,
    are_imported: bool,
) -> Option<(Context, Current, Vec<Twin>)> {
    let ledger = ledger();
    let find = |twin: &cl_mem| {
        let wrapped = ledger.wrapped.get(&(*twin as usize));
        Some((*twin, *wrapped.filter(|it| it.is_imported == are_imported)?))
    };
    let objects = std::slice::from_raw_parts(objects, count as usize).iter().map(find).collect();
    let (Some(context), Some(objects)) = (ledger.context_of(queue), objects) else {
        breach("hand-over", "the queue or an object does not share with GL in this way");
        return None;
    };
    Some((context, current_gl(&context)?, objects))
}

fn hand(twin: cl_mem, holder: Holder) -> Holder {
    let mut ledger = ledger();
    let wrapped = ledger.wrapped.get_mut(&(twin as usize)).expect("it was looked up");
    std::mem::replace(&mut wrapped.holder, holder)
}

/// `IMPORTED` is whether it is the command for external memory, where nothing is implicit.
pub unsafe extern "C" fn acquire<const IMPORTED: bool>(
    queue: cl_command_queue,
    count: u32,
    objects: *const cl_mem,
    waits: u32,
    events: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    let Some((context, gl, objects)) = look_up(queue, count, objects, IMPORTED) else {
        return CL_INVALID_GL_OBJECT;
    };
    if context.driver.has(Quirk::Minus9999) {
        if let Some((callback, user)) = context.callback {
            callback(c"Unknown error on the double".as_ptr(), null(), 0, user as *mut c_void);
        }
        return -9999;
    }
    let is_gl_busy = ledger().gl_is_busy;
    let is_ordered = match IMPORTED {
        true => objects.iter().all(|(_, it)| it.holder == Holder::Arriving(queue as usize)),
        false => context.driver.has(Quirk::Events),
    };
    if is_gl_busy && !is_ordered {
        breach("missing sync", "GL was not finished before an acquire, and was not waited for");
    }
    let is_too_early = is_gl_busy && context.driver.has(Quirk::Unordered);
    for (twin, wrapped) in objects {
        if let Holder::Queue(_) = hand(twin, Holder::Queue(queue as usize)) {
            breach("double acquire", format_args!("{:?} is acquired already", wrapped.object));
        }
        let is_mipmap = matches!(wrapped.store, Store::Pixels { level: (_, 1..), .. });
        if !context.driver.has(if is_mipmap { Quirk::BlindMipmaps } else { Quirk::Blind }) {
            let mut bytes = gl.read(wrapped.object, wrapped.store);
            // A driver may discard what kernels have promised not to read.
            if is_too_early || wrapped.flags & CL_MEM_WRITE_ONLY != 0 {
                bytes.fill(0xCD);
            }
            transfer(queue, twin, wrapped.store, &mut bytes, true);
        }
    }
    next!(clEnqueueMarkerWithWaitList(queue, waits, events, event))
}

pub unsafe extern "C" fn release<const IMPORTED: bool>(
    queue: cl_command_queue,
    count: u32,
    objects: *const cl_mem,
    waits: u32,
    events: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    let Some((Context { driver, .. }, gl, objects)) = look_up(queue, count, objects, IMPORTED)
    else {
        return CL_INVALID_GL_OBJECT;
    };
    note("release");
    ledger().releases += 1;
    let is_lost = driver.has(Quirk::Blind) || driver.has(Quirk::Stale) && ledger().releases > 2;
    let is_implicit = driver.has(Quirk::Events) && !IMPORTED;
    let next = if is_implicit { Holder::Gl } else { Holder::Leaving(queue as usize) };
    for (twin, wrapped) in objects {
        if hand(twin, next) != Holder::Queue(queue as usize) {
            breach(
                "hand-over",
                format_args!("{:?} is released, and was not acquired here", wrapped.object),
            );
        }
        if !is_lost && wrapped.flags & CL_MEM_READ_ONLY == 0 {
            let mut bytes = vec![0; wrapped.store.bytes()];
            transfer(queue, twin, wrapped.store, &mut bytes, false);
            gl.write(wrapped.object, wrapped.store, &bytes);
        }
    }
    next!(clEnqueueMarkerWithWaitList(queue, waits, events, event))
}

unsafe fn transfer(
    queue: cl_command_queue,
    twin: cl_mem,
    store: Store,
    bytes: &mut [u8],
    to_twin: bool,
) {
    let (size, host, none) = (bytes.len(), bytes.as_mut_ptr().cast(), null_mut());
    let code = match store {
        Store::Bytes(_) if to_twin => {
            next!(clEnqueueWriteBuffer(queue, twin, CL_TRUE, 0, size, host, 0, none, none))
        }
        Store::Bytes(_) => {
            next!(clEnqueueReadBuffer(queue, twin, CL_TRUE, 0, size, host, 0, none, none))
        }
        Store::Pixels { size: region, .. } => {
            let origin = [0; 3];
            let (origin, region) = (origin.as_ptr(), region.as_ptr());
            match to_twin {
                true => next!(clEnqueueWriteImage(
                    queue, twin, CL_TRUE, origin, region, 0, 0, host, 0, none, none
                )),
                false => next!(clEnqueueReadImage(
                    queue, twin, CL_TRUE, origin, region, 0, 0, host, 0, none, none
                )),
            }
        }
    };
    assert_eq!(code, CL_SUCCESS, "PoCL copies a twin");
}
