//! Watching the program's GL calls.
//!
//! Toolkits open the GL library by name and ask it for each function, which preloading alone does not
//! reach. So `dlsym` is replaced, and hands out a `GetProcAddress` that hands out hooks.

use std::ffi::{CStr, c_char, c_void};
use std::fs::File;
use std::mem::{ManuallyDrop, transmute};
use std::os::fd::FromRawFd;
use std::os::unix::fs::MetadataExt;

use glow::HasContext;

use crate::gl_side::Current;
use crate::ledger::{Holder, breach, ledger};
use crate::quirks::{Quirk, any_driver_has};
use crate::semaphores::{self, Side};
use crate::stores::{GlObject, binding_of};
use crate::{external, gl_strings, vulkan_hooks};

pub unsafe fn real_dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void {
    type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;
    let of_version = |version: &CStr| {
        transmute::<*mut c_void, Option<Dlsym>>(libc::dlvsym(
            libc::RTLD_NEXT,
            c"dlsym".as_ptr(),
            version.as_ptr(),
        ))
    };
    let real = [c"GLIBC_2.34", c"GLIBC_2.17", c"GLIBC_2.2.5"].into_iter().find_map(of_version);
    real.expect("glibc has dlsym")(library, name)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void {
    substitute(name, vulkan_hooks::substitute(name, real_dlsym(library, name)))
}

type Pointer = *mut c_void;

hooks! {
    glXGetProcAddress(name: *const c_char) -> Pointer {} => |real| substitute(name, real);
    glXGetProcAddressARB(name: *const c_char) -> Pointer {} => |real| substitute(name, real);
    eglGetProcAddress(name: *const c_char) -> Pointer {} => |real| substitute(name, real);
    glXCreateContextAttribsARB(display: Pointer, config: Pointer, other: Pointer, direct: i32, attributes: *const [u32; 2]) -> Pointer {
        if any_driver_has(Quirk::PlainGl) { attributes = without_reset_strategy(attributes); }
    }
    glXDestroyContext(display: Pointer, context: Pointer) { destroys(context) }
    eglDestroyContext(display: Pointer, context: Pointer) -> u32 { destroys(context) }

    glGetString(what: u32) -> *const c_char {} => |real| gl_strings::name(what).unwrap_or(real);
    glGetIntegerv(what: u32, into: *mut i32) {} => |()| gl_strings::count_extensions(what, into);
    glGetStringi(what: u32, index: u32) -> *const c_char {
        if let Some(name) = gl_strings::added_extension(what, index) { return name; }
    }
    glGetUnsignedBytevEXT(what: u32, into: *mut u8) {} => |()| gl_strings::change_driver_uuid(what, into);

    glFlush() { semaphores::flushed(Side::Gl) }
    glFinish() {
        ledger().gl_is_busy = false;
        semaphores::finished(Side::Gl);
    }

    glBufferData(target: u32, size: isize, data: Pointer, usage: u32) { replaces(|gl| vec![bound(gl, target)]) }
    glTexImage2D(target: u32, level: i32, internal: i32, width: i32, height: i32, border: i32, channels: u32, scalar: u32, data: Pointer) {
        replaces(|gl| vec![bound(gl, target)]);
        touches(|gl| vec![bound(gl, glow::PIXEL_UNPACK_BUFFER)]);
    }
    glDeleteBuffers(count: i32, names: *const u32) { replaces(|_| each(count, names, GlObject::Buffer)) }
    glDeleteTextures(count: i32, names: *const u32) { replaces(|_| each(count, names, GlObject::Texture)) }
    glDeleteRenderbuffers(count: i32, names: *const u32) { replaces(|_| each(count, names, GlObject::Renderbuffer)) }

    glGenSemaphoresEXT(count: i32, names: *mut u32) {
        if emulates_semaphores() { return semaphores::gl_create(std::slice::from_raw_parts_mut(names, count as usize)); }
    }
    glDeleteSemaphoresEXT(count: i32, names: *const u32) {
        if emulates_semaphores() { return semaphores::gl_delete(slice(count, names)); }
    }
    glImportSemaphoreFdEXT(name: u32, kind: u32, file: i32) {
        if emulates_semaphores() { return semaphores::gl_import(name, kind, file); }
    }
    glSignalSemaphoreEXT(name: u32, buffer_count: i32, buffers: *const u32, count: i32, textures: *const u32, layouts: *const u32) {
        if emulates_semaphores() {
            return semaphores::gl_signal(name, &barriers(buffer_count, buffers, count, textures, layouts));
        }
    }
    glWaitSemaphoreEXT(name: u32, buffer_count: i32, buffers: *const u32, count: i32, textures: *const u32, layouts: *const u32) {
        if emulates_semaphores() {
            return semaphores::gl_wait(name, &barriers(buffer_count, buffers, count, textures, layouts));
        }
    }

    glMemoryObjectParameterivEXT(memory: u32, what: u32, value: *const i32) { external::gl_sets(memory, what, *value) }
    glImportMemoryFdEXT(memory: u32, size: u64, kind: u32, file: i32) { external::gl_imports(memory, inode(file)) }
    glDeleteMemoryObjectsEXT(count: i32, names: *const u32) {
        ledger().gl_memories.retain(|name, _| !slice(count, names).contains(name));
    }
    glBufferStorageMemEXT(target: u32, size: isize, memory: u32, offset: u64) { backs(memory, target) }
    glTexStorageMem2DEXT(target: u32, levels: i32, internal: u32, width: i32, height: i32, memory: u32, offset: u64) { backs(memory, target) }

    glBufferSubData(target: u32, offset: isize, size: isize, data: Pointer) { touches(|gl| vec![bound(gl, target)]) }
    glGetBufferSubData(target: u32, offset: isize, size: isize, data: Pointer) { touches(|gl| vec![bound(gl, target)]) }
    glMapBufferRange(target: u32, offset: isize, size: isize, access: u32) -> Pointer { touches(|gl| vec![bound(gl, target)]) }
    glCopyBufferSubData(from: u32, to: u32, from_offset: isize, to_offset: isize, size: isize) {
        touches(|gl| vec![bound(gl, from), bound(gl, to)]);
    }
    glTexSubImage2D(target: u32, level: i32, x: i32, y: i32, width: i32, height: i32, channels: u32, scalar: u32, data: Pointer) {
        touches(|gl| vec![bound(gl, target), bound(gl, glow::PIXEL_UNPACK_BUFFER)]);
    }
    glTexSubImage3D(target: u32, level: i32, x: i32, y: i32, z: i32, width: i32, height: i32, depth: i32, channels: u32, scalar: u32, data: Pointer) {
        touches(|gl| vec![bound(gl, target), bound(gl, glow::PIXEL_UNPACK_BUFFER)]);
    }
    glGetTexImage(target: u32, level: i32, channels: u32, scalar: u32, data: Pointer) {
        touches(|gl| vec![bound(gl, target), bound(gl, glow::PIXEL_PACK_BUFFER)]);
    }
    glClear(what: u32) { touches(|gl| vec![attached(gl, glow::DRAW_FRAMEBUFFER)]) }
    glBlitFramebuffer(x0: i32, y0: i32, x1: i32, y1: i32, u0: i32, v0: i32, u1: i32, v1: i32, what: u32, filter: u32) {
        touches(|gl| vec![attached(gl, glow::READ_FRAMEBUFFER), attached(gl, glow::DRAW_FRAMEBUFFER)]);
    }
    glDrawArrays(mode: u32, first: i32, count: i32) { touches(drawn) }
    glDrawArraysInstanced(mode: u32, first: i32, count: i32, instances: i32) { touches(drawn) }
    glDrawArraysIndirect(mode: u32, command: Pointer) {
        touches(|gl| [drawn(gl), vec![bound(gl, glow::DRAW_INDIRECT_BUFFER)]].concat());
    }
    glDrawElements(mode: u32, count: i32, scalar: u32, indices: Pointer) { touches(drawn) }
    glDrawElementsInstanced(mode: u32, count: i32, scalar: u32, indices: Pointer, instances: i32) { touches(drawn) }
}

unsafe fn without_reset_strategy(attributes: *const [u32; 2]) -> *const [u32; 2] {
    let entries = (0..).map(|place| attributes.add(place));
    let entries = entries.take_while(|entry| *entry.cast::<u32>() != 0).map(|entry| *entry);
    let kept = entries.filter(|[key, _]| *key != glow::RESET_NOTIFICATION_STRATEGY);
    Vec::from_iter(kept.chain([[0; 2]])).leak().as_ptr()
}

fn emulates_semaphores() -> bool {
    any_driver_has(Quirk::Semaphores)
}

/// The objects that a signal or a wait names.
unsafe fn barriers(
    buffer_count: i32,
    buffers: *const u32,
    count: i32,
    textures: *const u32,
    layouts: *const u32,
) -> Vec<GlObject> {
    const LAYOUT_GENERAL_EXT: u32 = 0x958D;
    if slice(count, layouts).iter().any(|layout| *layout != LAYOUT_GENERAL_EXT) {
        breach("semaphore", "OpenCL uses a texture only in the general layout");
    }
    [each(buffer_count, buffers, GlObject::Buffer), each(count, textures, GlObject::Texture)]
        .concat()
}

/// What tells one exported memory or semaphore from another.
pub unsafe fn inode(descriptor: i32) -> Option<u64> {
    Some(ManuallyDrop::new(File::from_raw_fd(descriptor)).metadata().ok()?.ino())
}

unsafe fn backs(memory: u32, target: u32) {
    let mut ledger = ledger();
    if let (Some(&inode), Some(gl)) = (ledger.gl_memories.get(&memory), Current::find()) {
        ledger.backed.insert(inode, bound(&gl, target));
    }
}

fn destroys(gl_context: Pointer) {
    if ledger().contexts.values().any(|context| context.gl_context == gl_context as usize) {
        breach(
            "teardown",
            "a GL context was destroyed before the OpenCL context that shares with it",
        );
    }
}

/// Notes that GL has work, and checks who holds each wrapped object among those that it involves.
unsafe fn check(involved: impl Fn(&Current) -> Vec<GlObject>, judge: impl Fn(GlObject, Holder)) {
    let mut ledger = ledger();
    ledger.gl_is_busy = true;
    if !ledger.wrapped.is_empty()
        && let Some(gl) = Current::find()
    {
        for object in involved(&gl) {
            if let Some(holder) = ledger.holder_of(object) {
                judge(object, *holder);
                // A signal covers only the work that came before it.
                if let Holder::Offered(_) | Holder::Arriving(_) = holder {
                    *holder = Holder::Gl;
                }
            }
        }
    }
}

unsafe fn touches(involved: impl Fn(&Current) -> Vec<GlObject>) {
    check(involved, |object, holder| match holder {
        Holder::Gl | Holder::Offered(_) | Holder::Arriving(_) => {}
        Holder::Queue(_) => breach("use while acquired", format_args!("GL uses {object:?}")),
        Holder::Leaving(_) | Holder::Returning { .. } => {
            breach("missing sync", format_args!("GL uses {object:?} before its release has ended"))
        }
    });
}

unsafe fn replaces(involved: impl Fn(&Current) -> Vec<GlObject>) {
    check(involved, |object, _| {
        breach("reallocation", format_args!("{object:?} lost its store while wrapped"))
    });
}

unsafe fn each(count: i32, names: *const u32, kind: fn(u32) -> GlObject) -> Vec<GlObject> {
    slice(count, names).iter().copied().map(kind).collect()
}

/// An empty list may be null.
unsafe fn slice<'a>(count: i32, first: *const u32) -> &'a [u32] {
    if count == 0 { &[] } else { std::slice::from_raw_parts(first, count as usize) }
}

/// The object that is bound to a target, with the name 0 for none.
fn bound(gl: &Current, target: u32) -> GlObject {
    if let Some((_, binding)) = binding_of(target) {
        // SAFETY: `gl` is current.
        return GlObject::Texture(unsafe { gl.number(binding) });
    }
    let binding = match target {
        glow::ARRAY_BUFFER => glow::ARRAY_BUFFER_BINDING,
        glow::ELEMENT_ARRAY_BUFFER => glow::ELEMENT_ARRAY_BUFFER_BINDING,
        glow::UNIFORM_BUFFER => glow::UNIFORM_BUFFER_BINDING,
        glow::PIXEL_PACK_BUFFER => glow::PIXEL_PACK_BUFFER_BINDING,
        glow::PIXEL_UNPACK_BUFFER => glow::PIXEL_UNPACK_BUFFER_BINDING,
        glow::DRAW_INDIRECT_BUFFER => glow::DRAW_INDIRECT_BUFFER_BINDING,
        glow::COPY_READ_BUFFER | glow::COPY_WRITE_BUFFER | glow::TEXTURE_BUFFER => target,
        _ => return GlObject::Buffer(0),
    };
    // SAFETY: `gl` is current.
    GlObject::Buffer(unsafe { gl.number(binding) })
}

/// A framebuffer's first colour attachment, with the name 0 for none.
fn attached(gl: &Current, target: u32) -> GlObject {
    let is_read = target == glow::READ_FRAMEBUFFER;
    let binding =
        if is_read { glow::READ_FRAMEBUFFER_BINDING } else { glow::DRAW_FRAMEBUFFER_BINDING };
    // SAFETY: `gl` is current.
    unsafe {
        let ask = |what| {
            gl.gl.get_framebuffer_attachment_parameter_i32(target, glow::COLOR_ATTACHMENT0, what)
                as u32
        };
        let name = || ask(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
        match (gl.number(binding) != 0).then(|| ask(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)) {
            Some(glow::TEXTURE) => GlObject::Texture(name()),
            Some(glow::RENDERBUFFER) => GlObject::Renderbuffer(name()),
            _ => GlObject::Texture(0),
        }
    }
}

/// What a draw call reads and writes: its vertices, its indices, the active texture and its target.
fn drawn(gl: &Current) -> Vec<GlObject> {
    let attribute = |index, what| {
        let mut value = [0.0; 4];
        // SAFETY: `gl` is current, and has at least 16 attributes.
        unsafe { gl.gl.get_vertex_attrib_parameter_f32_slice(index, what, &mut value) };
        value[0] as u32
    };
    (0..16)
        .filter(|index| attribute(*index, glow::VERTEX_ATTRIB_ARRAY_ENABLED) != 0)
        .map(|index| GlObject::Buffer(attribute(index, glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)))
        .chain([glow::ELEMENT_ARRAY_BUFFER, glow::TEXTURE_2D].map(|target| bound(gl, target)))
        .chain([attached(gl, glow::DRAW_FRAMEBUFFER)])
        .collect()
}
