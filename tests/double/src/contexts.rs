//! Contexts: the query, the property list, and the lifetime of all that is made from them.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::ptr::null;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::gl_hooks::real_dlsym;
use crate::gl_side::Current;
use crate::ledger::{Callback, Context, Holder, Part, breach, ledger, note};
use crate::quirks::{Driver, Quirk};
use crate::{refuse, reply};

type Properties = BTreeMap<isize, isize>;

unsafe fn parse(mut list: *const isize) -> Properties {
    let mut properties = Properties::new();
    while !list.is_null() && *list != 0 {
        properties.insert(*list, *list.add(1));
        list = list.add(2);
    }
    properties
}

/// The list must be exactly the current context, its display and the platform.
unsafe fn names_current_context(properties: &Properties, driver: &Driver) -> bool {
    let Some(current) = Current::find() else {
        breach("handles", "no GL context is current, or its library is not in the global scope");
        return false;
    };
    let right = Properties::from([
        (CL_GL_CONTEXT_KHR, current.context as isize),
        (current.display_key, current.display as isize),
        (CL_CONTEXT_PLATFORM, driver.platform() as isize),
    ]);
    if *properties != right {
        breach("handles", format_args!("{properties:x?} is not the current context's {right:x?}"));
    }
    *properties == right
}

unsafe fn is_gl_robust() -> bool {
    let strategy = Current::find().map(|gl| gl.number(glow::RESET_NOTIFICATION_STRATEGY));
    strategy == Some(glow::LOSE_CONTEXT_ON_RESET)
}

pub unsafe extern "C" fn query(
    list: *const isize,
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    let properties = parse(list);
    let platform = properties.get(&CL_CONTEXT_PLATFORM).copied().unwrap_or_default();
    let Some(driver) = Driver::of_platform(platform as cl_platform_id) else {
        return next!(clGetGLContextInfoKHR(list, what, capacity, into, size));
    };
    note(format_args!("query {}", driver.description));
    driver.crash_if(Quirk::CrashQuery);
    let sees_mesa =
        || !real_dlsym(libc::RTLD_DEFAULT, c"MesaGLInteropGLXQueryDeviceInfo".as_ptr()).is_null();
    if !names_current_context(&properties, driver)
        || driver.has(Quirk::WrongGpu)
        || driver.has(Quirk::Rocm) && !sees_mesa()
    {
        CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR
    } else if driver.has(Quirk::OtherMaker) {
        CL_INVALID_CONTEXT
    } else if driver.has(Quirk::GlxOnly) && properties.contains_key(&(CL_EGL_DISPLAY_KHR)) {
        CL_INVALID_OPERATION
    } else {
        reply(&[driver.device()], capacity, into, size)
    }
}

unsafe extern "C" fn create_context(
    list: *const isize,
    count: u32,
    devices: *const cl_device_id,
    callback: Option<Callback>,
    user: *mut c_void,
    code: *mut i32,
) -> cl_context {
    let Some(driver) = devices.as_ref().and_then(|device| Driver::of_device(*device)) else {
        return next!(clCreateContext(list, count, devices, callback, user, code));
    };
    driver.crash_if(Quirk::CrashContext);
    let properties = parse(list);
    let gl_context = properties.get(&(CL_GL_CONTEXT_KHR));
    let is_refused =
        || driver.has(Quirk::NoContext) || driver.has(Quirk::NoRobust) && is_gl_robust();
    if gl_context.is_some() && (!names_current_context(&properties, driver) || is_refused()) {
        return refuse(code, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    }
    let context = next!(clCreateContext(null(), count, devices, callback, user, code));
    if let Some(&gl_context) = gl_context.filter(|_| !context.is_null()) {
        let is_egl = properties.contains_key(&(CL_EGL_DISPLAY_KHR));
        note(if is_egl { "context egl" } else { "context glx" });
        let callback = callback.map(|callback| (callback, user as usize));
        let (gl_context, properties) = (gl_context as usize, list.cast::<[isize; 7]>().read());
        let entry = Context { driver, gl_context, properties, callback, references: 1 };
        ledger().contexts.insert(context as usize, entry);
    } else if let Some(gl) = Current::find().filter(|_| driver.has(Quirk::External)) {
        let (gl_context, properties) = (gl.context, [0; 7]);
        let entry = Context { driver, gl_context, properties, callback: None, references: 1 };
        ledger().contexts.insert(context as usize, entry);
    }
    context
}

unsafe extern "C" fn context_info(
    context: cl_context,
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    match ledger().contexts.get(&(context as usize)) {
        Some(entry) if what == CL_CONTEXT_PROPERTIES => {
            reply(&entry.properties, capacity, into, size)
        }
        _ => next!(clGetContextInfo(context, what, capacity, into, size)),
    }
}

unsafe extern "C" fn retain_context(context: cl_context) -> i32 {
    ledger().contexts.entry(context as usize).and_modify(|entry| entry.references += 1);
    next!(clRetainContext(context))
}

unsafe extern "C" fn release_context(context: cl_context) -> i32 {
    let (mut ledger, key) = (ledger(), context as usize);
    if let Some(entry) = ledger.contexts.get_mut(&key) {
        entry.references -= 1;
        if entry.references == 0 {
            ledger.contexts.remove(&key);
            for part in ledger.parts.values().filter(|part| part.context == key) {
                breach("teardown", format_args!("a context was released before its {}", part.kind));
            }
        }
    }
    next!(clReleaseContext(context))
}

/// Enters a new object in the ledger, if its parent is a sharing context or belongs to one.
pub fn born(kind: &'static str, parent: *mut c_void, handle: *mut c_void) -> *mut c_void {
    let (mut ledger, parent) = (ledger(), parent as usize);
    let context = ledger.parts.get(&parent).map_or(parent, |part| part.context);
    if !handle.is_null() && ledger.contexts.contains_key(&context) {
        ledger.parts.insert(handle as usize, Part { kind, context, references: 1 });
    }
    handle
}

fn retained(handle: *mut c_void) {
    ledger().parts.entry(handle as usize).and_modify(|part| part.references += 1);
}

pub fn released(handle: *mut c_void) {
    let (mut ledger, key) = (ledger(), handle as usize);
    let Some(part) = ledger.parts.get_mut(&key) else { return };
    part.references -= 1;
    if part.references == 0 {
        ledger.parts.remove(&key);
        ledger.arguments.retain(|(kernel, _), _| *kernel != key);
        if ledger.wrapped.remove(&key).is_some_and(|wrapped| wrapped.holder != Holder::Gl) {
            breach("teardown", "a shared object was freed before its release had ended");
        }
    }
}

pub fn install(table: &mut cl_icd_dispatch) {
    table.clGetGLContextInfoKHR = Some(query);
    table.clCreateContext = Some(create_context);
    table.clGetContextInfo = Some(context_info);
    table.clRetainContext = Some(retain_context);
    table.clReleaseContext = Some(release_context);

    macro_rules! count_births {
        ($($kind:literal $call:ident($($argument:ident: $type:ty),*);)*) => {$({
            unsafe extern "C" fn hook(parent: *mut c_void, $($argument: $type,)* code: *mut i32) -> *mut c_void {
                born($kind, parent, next!($call(parent, $($argument,)* code)))
            }
            table.$call = Some(hook);
        })*};
    }
    count_births! {
        "queue" clCreateCommandQueue(device: cl_device_id, flags: u64);
        "queue" clCreateCommandQueueWithProperties(device: cl_device_id, list: *const u64);
        "kernel" clCreateKernel(name: *const c_char);
        "image" clCreateImage(flags: u64, format: *const cl_image_format, shape: *const cl_image_desc, host: *mut c_void);
    }

    macro_rules! count_references {
        ($count:ident: $($call:ident)*) => {$({
            unsafe extern "C" fn hook(handle: *mut c_void) -> i32 {
                $count(handle);
                next!($call(handle))
            }
            table.$call = Some(hook);
        })*};
    }
    count_references!(retained: clRetainCommandQueue clRetainProgram clRetainKernel clRetainMemObject);
    count_references!(released: clReleaseCommandQueue clReleaseProgram clReleaseKernel clReleaseMemObject);
}
