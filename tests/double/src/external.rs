//! `cl_khr_external_memory`. Vulkan and GL are Mesa's own, and really export and import. The double
//! follows the file descriptor to the GL object that lies in the memory, and gives that a twin.

use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::gl_hooks::inode;
use crate::ledger::{breach, ledger, note};
use crate::quirks::Quirk;
use crate::stores::{FLAT, Store};
use crate::{objects, refuse};

const OPAQUE_FD: u64 = 0x2060;

pub fn install(table: &mut cl_icd_dispatch) {
    table.clCreateBufferWithProperties = Some(import_buffer);
    table.clCreateImageWithProperties = Some(import_image);
}

pub fn gl_sets(memory: u32, parameter: u32, value: i32) {
    const DEDICATED_MEMORY_OBJECT_EXT: u32 = 0x9581;
    if parameter == DEDICATED_MEMORY_OBJECT_EXT && value != 0 {
        ledger().gl_dedicated.insert(memory);
    }
}

pub fn gl_imports(memory: u32, inode: Option<u64>) {
    let (mut ledger, Some(inode)) = (ledger(), inode) else { return };
    ledger.gl_memories.insert(memory, inode);
    if ledger.gl_dedicated.remove(&memory) != ledger.dedicated_exports.contains(&inode) {
        breach("dedicated", "GL and Vulkan differ on whether the memory is dedicated");
    }
}

unsafe extern "C" fn import_buffer(
    context: cl_context,
    list: *const u64,
    flags: u64,
    size: usize,
    _: *mut c_void,
    code: *mut i32,
) -> cl_mem {
    import(
        context,
        list,
        flags,
        code,
        |store| matches!(store, Store::Bytes(bytes) if bytes <= size),
    )
}

unsafe extern "C" fn import_image(
    context: cl_context,
    list: *const u64,
    flags: u64,
    wanted: *const cl_image_format,
    shape: *const cl_image_desc,
    _: *mut c_void,
    code: *mut i32,
) -> cl_mem {
    let parts = |it: cl_image_format| (it.image_channel_order, it.image_channel_data_type);
    import(context, list, flags, code, |store| {
        matches!(store, Store::Pixels { size, format, .. }
            if size == [(*shape).image_width, (*shape).image_height, 1]
                && parts(format.opencl) == parts(*wanted))
    })
}

unsafe fn import(
    context: cl_context,
    list: *const u64,
    flags: u64,
    code: *mut i32,
    fits: impl Fn(Store) -> bool,
) -> cl_mem {
    let entry = ledger().contexts.get(&(context as usize)).copied();
    let (Some(entry), [OPAQUE_FD, descriptor, 0]) = (entry, list.cast::<[u64; 3]>().read()) else {
        breach("import", "the context cannot import, or the list is not one descriptor");
        return refuse(code, CL_INVALID_PROPERTY);
    };
    entry.driver.crash_if(Quirk::CrashImport);
    let in_gl = inode(descriptor as i32).and_then(|inode| ledger().backed.remove(&inode));
    let Some(object) = in_gl else {
        breach("import", "the descriptor is closed, or its memory is under no object of GL's");
        return refuse(code, CL_INVALID_PROPERTY);
    };
    let twin =
        objects::wrap(context, flags, object, FLAT, true, code).expect("it is in the ledger");
    if let Some(wrapped) = ledger().wrapped.get(&(twin as usize)) {
        note("import");
        libc::close(descriptor as i32);
        if !fits(wrapped.store) {
            breach("import", format_args!("{object:?} is not as OpenCL was told"));
        }
    }
    twin
}
