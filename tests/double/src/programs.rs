//! Program binaries. PoCL's own take a minute to make, so a binary here is the source with a mark.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::contexts::born;
use crate::ledger::note;
use crate::quirks::{Driver, Quirk};
use crate::{put, refuse, reply};

const MARK: &[u8] = b"binary:";

pub fn install(table: &mut cl_icd_dispatch) {
    table.clCreateProgramWithSource = Some(from_source);
    table.clCreateProgramWithBinary = Some(from_binary);
    table.clGetProgramInfo = Some(program_info);
}

unsafe extern "C" fn from_source(
    context: cl_context,
    count: u32,
    texts: *mut *const c_char,
    lengths: *const usize,
    code: *mut i32,
) -> cl_program {
    note("compiled");
    born("program", context, next!(clCreateProgramWithSource(context, count, texts, lengths, code)))
}

unsafe extern "C" fn from_binary(
    context: cl_context,
    _: u32,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *mut *const u8,
    statuses: *mut i32,
    code: *mut i32,
) -> cl_program {
    let takes_any = !Driver::of_device(*devices).is_some_and(|it| it.has(Quirk::NoBinaries));
    let source = std::slice::from_raw_parts(*binaries, *lengths).strip_prefix(MARK);
    let Some(source) = source.filter(|_| takes_any) else {
        put(statuses, CL_INVALID_BINARY);
        return refuse(code, CL_INVALID_BINARY);
    };
    note("binary");
    put(statuses, CL_SUCCESS);
    let (mut text, length) = (source.as_ptr().cast(), source.len());
    born("program", context, next!(clCreateProgramWithSource(context, 1, &mut text, &length, code)))
}

unsafe fn binary_of(program: cl_program) -> Vec<u8> {
    let mut length = 0;
    next!(clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, null_mut(), &mut length));
    let mut source = vec![0u8; length];
    next!(clGetProgramInfo(
        program,
        CL_PROGRAM_SOURCE,
        length,
        source.as_mut_ptr().cast(),
        null_mut()
    ));
    [MARK, source.strip_suffix(&[0]).unwrap_or(&source)].concat()
}

unsafe extern "C" fn program_info(
    program: cl_program,
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    match what {
        CL_PROGRAM_BINARY_SIZES => reply(&[binary_of(program).len()], capacity, into, size),
        CL_PROGRAM_BINARIES => {
            if !into.is_null() {
                let binary = binary_of(program);
                binary.as_ptr().copy_to(*into.cast::<*mut u8>(), binary.len());
            }
            put(size, size_of::<*mut u8>());
            CL_SUCCESS
        }
        _ => next!(clGetProgramInfo(program, what, capacity, into, size)),
    }
}
