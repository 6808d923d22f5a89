//! The added platforms. Each takes over one of PoCL's devices, and leaves it the first.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{self, null_mut};
use std::sync::LazyLock;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::gl_side::Current;
use crate::ledger::note;
use crate::personalities::Personality;
use crate::quirks::{DRIVERS, Driver, Quirk};
use crate::{contexts, objects, put, reply, semaphores};

pub fn install(table: &mut cl_icd_dispatch) {
    table.clGetPlatformIDs = Some(platform_ids);
    table.clGetPlatformInfo = Some(platform_info);
    table.clGetDeviceIDs = Some(device_ids);
    table.clGetDeviceInfo = Some(device_info);
    table.clGetExtensionFunctionAddressForPlatform = Some(function_address);
}

/// PoCL's platform and its devices. Any other driver on this machine stays hidden.
static POCL: LazyLock<(usize, Vec<usize>)> = LazyLock::new(|| unsafe {
    let (mut platforms, mut devices, mut count) = ([null_mut(); 16], [null_mut(); 16], 0);
    next!(clGetPlatformIDs(16, platforms.as_mut_ptr(), &mut count));
    let is_pocl = |platform: &cl_platform_id| {
        let mut name = [0u8; 256];
        next!(clGetPlatformInfo(
            *platform,
            CL_PLATFORM_NAME,
            256,
            name.as_mut_ptr().cast(),
            null_mut()
        ));
        name.starts_with(b"Portable Computing Language")
    };
    let pocl = platforms.into_iter().take(count as usize).find(is_pocl).expect("PoCL is installed");
    next!(clGetDeviceIDs(pocl, CL_DEVICE_TYPE_ALL, 16, devices.as_mut_ptr(), &mut count));
    assert!(count as usize > DRIVERS.len(), "POCL_DEVICES needs a device for each platform");
    note("loaded");
    (pocl as usize, devices[..count as usize].iter().map(|device| *device as usize).collect())
});

pub fn pocl() -> cl_platform_id {
    POCL.0 as cl_platform_id
}

impl Driver {
    pub fn of_platform(platform: cl_platform_id) -> Option<&'static Self> {
        DRIVERS.iter().find(|driver| driver.platform() == platform)
    }

    pub fn of_device(device: cl_device_id) -> Option<&'static Self> {
        DRIVERS.iter().find(|driver| driver.device() == device)
    }

    pub unsafe fn behind(queue: cl_command_queue) -> Option<&'static Self> {
        Self::of_device(info!(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE)))
    }

    pub unsafe fn behind_has(queue: cl_command_queue, quirk: Quirk) -> bool {
        Self::behind(queue).is_some_and(|driver| driver.has(quirk))
    }

    pub fn platform(&self) -> cl_platform_id {
        ptr::from_ref(self).cast_mut().cast()
    }

    pub fn device(&self) -> cl_device_id {
        let place = DRIVERS.iter().position(|driver| ptr::eq(driver, self)).expect("one of ours");
        POCL.1[place + 1] as cl_device_id
    }

    fn vendor(&self) -> &'static str {
        match () {
            () if self.has(Quirk::Intel) => "Intel(R) Corporation",
            () if self.has(Quirk::Stranger) => "Stranger",
            () => "Mesa",
        }
    }

    fn extensions(&self) -> String {
        if let Some(personality) = self.personality {
            return personality.extensions.into();
        }
        let all = [
            ("cl_khr_icd", true),
            ("cl_khr_gl_sharing", !self.has(Quirk::Unadvertised)),
            ("cl_khr_gl_event", self.has(Quirk::Events) || self.has(Quirk::Intel)),
            ("cl_khr_gl_depth_images", self.has(Quirk::Depth)),
            ("cl_khr_external_memory cl_khr_external_memory_opaque_fd", self.has(Quirk::External)),
            ("cl_khr_semaphore cl_khr_external_semaphore", self.has(Quirk::Semaphores)),
            ("cl_khr_external_semaphore_opaque_fd", self.has(Quirk::Semaphores)),
        ];
        Vec::from_iter(all.iter().filter(|(_, is_listed)| *is_listed).map(|it| it.0)).join(" ")
    }
}

impl Personality {
    /// Answers `clGetDeviceInfo`, where the personality has an answer of its own.
    unsafe fn info(
        &self,
        what: u32,
        capacity: usize,
        into: *mut c_void,
        size: *mut usize,
    ) -> Option<i32> {
        let text = |text: &str| reply(format!("{text}\0").as_bytes(), capacity, into, size);
        let number = |number: u32| reply(&[number], capacity, into, size);
        let long = |number: u64| reply(&[number], capacity, into, size);
        let sizes = |sizes: &[usize]| reply(sizes, capacity, into, size);
        Some(match what {
            CL_DEVICE_NAME => text(self.device),
            CL_DEVICE_VENDOR => text(self.vendor),
            CL_DEVICE_VERSION => text(self.version),
            CL_DRIVER_VERSION => text(self.driver_version),
            CL_DEVICE_TYPE => long(CL_DEVICE_TYPE_GPU),
            CL_DEVICE_MAX_COMPUTE_UNITS => number(self.compute_units),
            CL_DEVICE_MAX_CLOCK_FREQUENCY => number(self.megahertz),
            CL_DEVICE_HOST_UNIFIED_MEMORY => number(self.has_unified_memory.into()),
            CL_DEVICE_GLOBAL_MEM_SIZE => long(self.memory),
            CL_DEVICE_MAX_MEM_ALLOC_SIZE => long(self.largest_allocation),
            CL_DEVICE_LOCAL_MEM_SIZE => long(self.local_memory),
            CL_DEVICE_MAX_WORK_GROUP_SIZE => sizes(&[self.largest_work_group]),
            CL_DEVICE_MEM_BASE_ADDR_ALIGN => number(8 * self.alignment as u32),
            CL_DEVICE_GFXIP_MAJOR_AMD => number(self.amd_generation?),
            CL_DEVICE_SUB_GROUP_SIZES_INTEL => sizes(self.intel_sub_groups?),
            _ => return None,
        })
    }
}

unsafe fn list(
    handles: &[*mut c_void],
    capacity: u32,
    into: *mut *mut c_void,
    count: *mut u32,
) -> i32 {
    if !into.is_null() {
        handles.as_ptr().copy_to(into, handles.len().min(capacity as usize));
    }
    put(count, handles.len() as u32);
    CL_SUCCESS
}

unsafe extern "C" fn platform_ids(
    capacity: u32,
    into: *mut cl_platform_id,
    count: *mut u32,
) -> i32 {
    let platforms: Vec<_> =
        [pocl()].into_iter().chain(DRIVERS.iter().map(Driver::platform)).collect();
    list(&platforms, capacity, into, count)
}

unsafe extern "C" fn device_ids(
    platform: cl_platform_id,
    _: cl_device_type,
    capacity: u32,
    into: *mut cl_device_id,
    count: *mut u32,
) -> i32 {
    let driver = Driver::of_platform(platform);
    let is_off = std::env::var_os("RUSTICL_ENABLE").is_none();
    if is_off && driver.is_some_and(|driver| driver.has(Quirk::OffByDefault)) {
        return CL_DEVICE_NOT_FOUND;
    }
    list(&[driver.map_or(POCL.1[0] as cl_device_id, Driver::device)], capacity, into, count)
}

unsafe extern "C" fn platform_info(
    platform: cl_platform_id,
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    let text = |text: &str| reply(format!("{text}\0").as_bytes(), capacity, into, size);
    match (Driver::of_platform(platform), what) {
        (Some(Driver { personality: Some(it), .. }), CL_PLATFORM_NAME) => text(it.platform),
        (Some(Driver { personality: Some(it), .. }), CL_PLATFORM_VENDOR) => {
            text(it.platform_vendor)
        }
        (Some(Driver { personality: Some(it), .. }), CL_PLATFORM_VERSION) => text(it.version),
        (Some(driver), CL_PLATFORM_NAME) if driver.has(Quirk::Rusticl) => text("rusticl"),
        (Some(_), CL_PLATFORM_NAME) => text("Test double"),
        (Some(driver), CL_PLATFORM_VENDOR) => text(driver.vendor()),
        (Some(driver), CL_PLATFORM_EXTENSIONS) => text(&driver.extensions()),
        _ => next!(clGetPlatformInfo(pocl(), what, capacity, into, size)),
    }
}

unsafe extern "C" fn device_info(
    device: cl_device_id,
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    let as_it_is = || next!(clGetDeviceInfo(device, what, capacity, into, size));
    let Some(driver) = Driver::of_device(device) else { return as_it_is() };
    if let Some(code) = driver.personality.and_then(|it| it.info(what, capacity, into, size)) {
        return code;
    }
    let text = |text: &str| reply(format!("{text}\0").as_bytes(), capacity, into, size);
    let number = |number: u32| reply(&[number], capacity, into, size);
    match what {
        CL_DEVICE_NAME => text(&format!("double ({})", driver.description)),
        CL_DEVICE_VENDOR => text(driver.vendor()),
        CL_DEVICE_EXTENSIONS => text(&driver.extensions()),
        CL_DEVICE_UUID_KHR => {
            let gl = Current::find().filter(|_| !driver.has(Quirk::WrongGpu));
            reply(&gl.map_or([0xEE; 16], |gl| gl.device_uuid()), capacity, into, size)
        }
        CL_DEVICE_PLATFORM => reply(&[driver.platform()], capacity, into, size),
        CL_DEVICE_TYPE if driver.has(Quirk::Fast) => {
            reply(&[CL_DEVICE_TYPE_GPU], capacity, into, size)
        }
        // Faster than PoCL's own device, whatever the host.
        CL_DEVICE_MAX_CLOCK_FREQUENCY => number(10_000),
        CL_DEVICE_AVAILABLE if driver.has(Quirk::Unavailable) => number(CL_FALSE),
        CL_DEVICE_COMPILER_AVAILABLE if driver.has(Quirk::NoCompiler) => number(CL_FALSE),
        CL_DEVICE_IMAGE_SUPPORT if driver.has(Quirk::NoImages) => number(CL_FALSE),
        CL_DEVICE_ENDIAN_LITTLE if driver.has(Quirk::OtherEndian) => {
            number(cfg!(target_endian = "big").into())
        }
        CL_DEVICE_VERSION if driver.has(Quirk::Old) => text("OpenCL 1.1"),
        _ => as_it_is(),
    }
}

unsafe extern "C" fn function_address(
    platform: cl_platform_id,
    name: *const c_char,
) -> *mut c_void {
    match Driver::of_platform(platform).map(|_| CStr::from_ptr(name).to_bytes()) {
        Some(b"clGetGLContextInfoKHR") => contexts::query as *mut c_void,
        Some(b"clEnqueueAcquireExternalMemObjectsKHR") => objects::acquire::<true> as *mut c_void,
        Some(b"clEnqueueReleaseExternalMemObjectsKHR") => objects::release::<true> as *mut c_void,
        Some(b"clCreateSemaphoreWithPropertiesKHR") => semaphores::cl_create as *mut c_void,
        Some(b"clReleaseSemaphoreKHR") => semaphores::cl_release as *mut c_void,
        Some(b"clEnqueueSignalSemaphoresKHR") => semaphores::cl_enqueue::<true> as *mut c_void,
        Some(b"clEnqueueWaitSemaphoresKHR") => semaphores::cl_enqueue::<false> as *mut c_void,
        _ => next!(clGetExtensionFunctionAddressForPlatform(pocl(), name)),
    }
}
