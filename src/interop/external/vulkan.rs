//! Vulkan's device, which exports memory and semaphores and runs nothing. It is loaded at run time.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::CStr;
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::khr::{
    external_memory_fd, external_memory_win32, external_semaphore_fd, external_semaphore_win32,
};
use ash::prelude::VkResult;
use ash::vk::{self, ExternalMemoryHandleTypeFlags, ExternalSemaphoreHandleTypeFlags};

use crate::interop::gl::Uuids;
use crate::interop::handle::{Handle, fd_or_win32};
use crate::interop::{Error, Result};

const MEMORY_EXTENSION: &CStr = fd_or_win32(external_memory_fd::NAME, external_memory_win32::NAME);
const SEMAPHORE_EXTENSION: &CStr =
    fd_or_win32(external_semaphore_fd::NAME, external_semaphore_win32::NAME);
pub(super) const MEMORY_HANDLE: ExternalMemoryHandleTypeFlags = fd_or_win32(
    ExternalMemoryHandleTypeFlags::OPAQUE_FD,
    ExternalMemoryHandleTypeFlags::OPAQUE_WIN32,
);
const SEMAPHORE_HANDLE: ExternalSemaphoreHandleTypeFlags = fd_or_win32(
    ExternalSemaphoreHandleTypeFlags::OPAQUE_FD,
    ExternalSemaphoreHandleTypeFlags::OPAQUE_WIN32,
);

pub(super) struct Vulkan {
    pub(super) instance: &'static ash::Instance,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) device: ash::Device,
    exports_semaphores: bool,
}

// Neither is ever destroyed: on NVIDIA's driver that leaves the thread with no current EGL context.
static INSTANCE: LazyLock<std::result::Result<(ash::Instance, ash::Entry), String>> =
    LazyLock::new(|| create_instance().map_err(Error::reason));
static DEVICES: Mutex<BTreeMap<Uuids, &Vulkan>> = Mutex::new(BTreeMap::new());

pub(super) fn check<T>(call: &str, result: VkResult<T>) -> Result<T> {
    result.map_err(|code| Error::CannotShare(format!("{call} failed with {code:?}")))
}

fn create_instance() -> Result<(ash::Instance, ash::Entry)> {
    let version = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
    let wanted = vk::InstanceCreateInfo::default().application_info(&version);
    // SAFETY: this is the system's loader, and it is kept for as long as the instance.
    unsafe {
        let library = ash::Entry::load().map_err(|_| {
            Error::CannotShare("Vulkan's loader is not installed (on Debian, libvulkan1)".into())
        })?;
        Ok((check("vkCreateInstance", library.create_instance(&wanted, None))?, library))
    }
}

/// One GPU can have several Vulkan drivers, such as Mesa's and its maker's, and only GL's will do.
fn find_device(instance: &ash::Instance, wanted: Uuids) -> Result<vk::PhysicalDevice> {
    let mut reason = "no Vulkan driver has this device";
    // SAFETY: each call is given what Vulkan 1.1 asks for.
    unsafe {
        for physical in check("vkEnumeratePhysicalDevices", instance.enumerate_physical_devices())?
        {
            let mut id = vk::PhysicalDeviceIDProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut id);
            instance.get_physical_device_properties2(physical, &mut properties);
            match (id.device_uuid == wanted.device, id.driver_uuid == wanted.driver) {
                (true, true) => return Ok(physical),
                (true, false) => {
                    reason = "Vulkan and OpenGL have different drivers for this device"
                }
                (false, _) => {}
            }
        }
    }
    Err(Error::CannotShare(reason.into()))
}

fn exports_semaphores(instance: &ash::Instance, physical: vk::PhysicalDevice) -> bool {
    let kind = vk::PhysicalDeviceExternalSemaphoreInfo::default().handle_type(SEMAPHORE_HANDLE);
    let mut offered = vk::ExternalSemaphoreProperties::default();
    // SAFETY: each call is given what Vulkan 1.1 asks for.
    let extensions = unsafe {
        instance.get_physical_device_external_semaphore_properties(physical, &kind, &mut offered);
        instance.enumerate_device_extension_properties(physical).unwrap_or_default()
    };
    offered.external_semaphore_features.contains(vk::ExternalSemaphoreFeatureFlags::EXPORTABLE)
        && extensions
            .iter()
            .any(|it| it.extension_name_as_c_str().ok() == Some(SEMAPHORE_EXTENSION))
}

impl Vulkan {
    /// The device and driver that have these UUIDs.
    pub(super) fn of(uuids: Uuids) -> Result<&'static Self> {
        match DEVICES.lock().unwrap_or_else(PoisonError::into_inner).entry(uuids) {
            Entry::Occupied(open) => Ok(open.get()),
            Entry::Vacant(place) => Ok(place.insert(Box::leak(Box::new(Self::open(uuids)?)))),
        }
    }

    fn open(uuids: Uuids) -> Result<Self> {
        let (instance, _) = INSTANCE.as_ref().map_err(|why| Error::CannotShare(why.clone()))?;
        let physical = find_device(instance, uuids)?;
        let exports_semaphores = exports_semaphores(instance, physical);
        let mut extensions = vec![MEMORY_EXTENSION.as_ptr()];
        extensions.extend(exports_semaphores.then_some(SEMAPHORE_EXTENSION.as_ptr()));
        // A device must have a queue, though nothing is ever submitted.
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let wanted = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions);
        // SAFETY: the call is given what Vulkan 1.1 asks for.
        let device = unsafe { instance.create_device(physical, &wanted, None) };
        Ok(Self {
            instance,
            physical,
            device: check("vkCreateDevice", device)?,
            exports_semaphores,
        })
    }

    /// # Safety
    /// `memory` must have been allocated for [`MEMORY_HANDLE`], and not yet exported.
    pub(super) unsafe fn export_memory(&self, memory: vk::DeviceMemory) -> Result<Handle> {
        let Self { instance, device, .. } = self;
        // SAFETY: the caller vouches for the memory, and the handle is new.
        unsafe {
            let raw = if cfg!(windows) {
                let wanted = vk::MemoryGetWin32HandleInfoKHR::default().memory(memory);
                let raw = external_memory_win32::Device::new(instance, device)
                    .get_memory_win32_handle(&wanted.handle_type(MEMORY_HANDLE));
                check("vkGetMemoryWin32HandleKHR", raw)?
            } else {
                let wanted = vk::MemoryGetFdInfoKHR::default().memory(memory);
                let raw = external_memory_fd::Device::new(instance, device)
                    .get_memory_fd(&wanted.handle_type(MEMORY_HANDLE));
                check("vkGetMemoryFdKHR", raw)? as isize
            };
            Ok(Handle::adopt(raw))
        }
    }

    /// A new binary semaphore, which lasts as long as its handle or any import of it.
    pub(super) fn export_semaphore(&self) -> Result<Handle> {
        let Self { instance, device, .. } = self;
        if !self.exports_semaphores {
            return Err(Error::CannotShare("Vulkan's driver exports no semaphores".into()));
        }
        let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(SEMAPHORE_HANDLE);
        let wanted = vk::SemaphoreCreateInfo::default().push_next(&mut export);
        // SAFETY: the device exports this kind of semaphore, and the handle is new.
        unsafe {
            let semaphore = check("vkCreateSemaphore", device.create_semaphore(&wanted, None))?;
            let raw = if cfg!(windows) {
                let wanted = vk::SemaphoreGetWin32HandleInfoKHR::default().semaphore(semaphore);
                let raw = external_semaphore_win32::Device::new(instance, device)
                    .get_semaphore_win32_handle(&wanted.handle_type(SEMAPHORE_HANDLE));
                check("vkGetSemaphoreWin32HandleKHR", raw)
            } else {
                let wanted = vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore);
                let raw = external_semaphore_fd::Device::new(instance, device)
                    .get_semaphore_fd(&wanted.handle_type(SEMAPHORE_HANDLE));
                check("vkGetSemaphoreFdKHR", raw).map(|descriptor| descriptor as isize)
            };
            device.destroy_semaphore(semaphore, None);
            Ok(Handle::adopt(raw?))
        }
    }
}
