//! Watching the program's Vulkan calls, and adding what Mesa's software driver lacks: semaphores that
//! can be exported, and a need for dedicated allocations.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use ash::khr::external_semaphore_fd;
use ash::vk::{self, Handle, TaggedStructure};

use crate::gl_hooks::inode;
use crate::ledger::{breach, ledger, note};
use crate::quirks::{Quirk, any_driver_has};
use crate::semaphores;

type Pointer = *mut c_void;

const OPAQUE_FD: vk::ExternalSemaphoreHandleTypeFlags =
    vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;

/// Whether a device was created with the extension for semaphores.
static HAS_SEMAPHORES: AtomicBool = AtomicBool::new(false);

hooks! {
    vkGetInstanceProcAddr(instance: Pointer, name: *const c_char) -> Pointer {} => |real| substitute(name, real);
    vkGetDeviceProcAddr(device: Pointer, name: *const c_char) -> Pointer {
        if HAS_SEMAPHORES.load(Relaxed) && CStr::from_ptr(name) == c"vkGetSemaphoreFdKHR" {
            return export_semaphore as Pointer;
        }
    } => |real| substitute(name, real);

    vkEnumerateDeviceExtensionProperties(device: Pointer, layer: Pointer, count: *mut u32, list: *mut vk::ExtensionProperties) -> vk::Result {}
        => |result| add_extension(result, count, list);
    vkGetPhysicalDeviceExternalSemaphoreProperties(device: Pointer, kind: *const vk::PhysicalDeviceExternalSemaphoreInfo, offered: *mut vk::ExternalSemaphoreProperties) {}
        => |()| offer_semaphores(&*kind, &mut *offered);
    vkCreateDevice(physical: Pointer, wanted: *const vk::DeviceCreateInfo, allocator: Pointer, device: Pointer) -> vk::Result {
        if any_driver_has(Quirk::Semaphores) { wanted = without_extension(*wanted); }
    }
    vkCreateSemaphore(device: Pointer, wanted: *const vk::SemaphoreCreateInfo, allocator: Pointer, semaphore: *mut u64) -> vk::Result {
        if HAS_SEMAPHORES.load(Relaxed) { return create_semaphore(&*wanted, &mut *semaphore); }
    }
    vkDestroySemaphore(device: Pointer, semaphore: u64, allocator: Pointer) {
        if ledger().vulkan_semaphores.remove(&semaphore).is_some() { return; }
    }

    vkGetBufferMemoryRequirements2(device: Pointer, buffer: Pointer, needs: *mut vk::MemoryRequirements2) {} => |()| require_dedicated(&*needs);
    vkGetImageMemoryRequirements2(device: Pointer, image: Pointer, needs: *mut vk::MemoryRequirements2) {} => |()| require_dedicated(&*needs);
    vkAllocateMemory(device: Pointer, wanted: *const vk::MemoryAllocateInfo, allocator: Pointer, memory: *mut u64) -> vk::Result {}
        => |result| allocated(result, &*wanted, memory);
    vkGetMemoryFdKHR(device: Pointer, wanted: *const vk::MemoryGetFdInfoKHR, file: *mut i32) -> vk::Result {}
        => |result| exported(result, &*wanted, file);
}

/// The structure of this type in a chain.
unsafe fn find<T: TaggedStructure>(chain: *const c_void) -> Option<*mut T> {
    let mut link = chain.cast::<vk::BaseOutStructure>().cast_mut();
    while link.as_ref()?.s_type != T::STRUCTURE_TYPE {
        link = (*link).p_next;
    }
    Some(link.cast())
}

unsafe fn add_extension(
    result: vk::Result,
    count: *mut u32,
    list: *mut vk::ExtensionProperties,
) -> vk::Result {
    if result == vk::Result::SUCCESS && any_driver_has(Quirk::Semaphores) {
        if !list.is_null() {
            let added =
                vk::ExtensionProperties::default().extension_name(external_semaphore_fd::NAME);
            list.add(*count as usize).write(added.expect("the name fits"));
        }
        *count += 1;
    }
    result
}

fn offer_semaphores(
    kind: &vk::PhysicalDeviceExternalSemaphoreInfo,
    offered: &mut vk::ExternalSemaphoreProperties,
) {
    if kind.handle_type == OPAQUE_FD && any_driver_has(Quirk::Semaphores) {
        offered.external_semaphore_features = vk::ExternalSemaphoreFeatureFlags::EXPORTABLE;
    }
}

unsafe fn without_extension(wanted: vk::DeviceCreateInfo) -> *const vk::DeviceCreateInfo {
    let names = (0..wanted.enabled_extension_count as usize)
        .map(|place| *wanted.pp_enabled_extension_names.add(place));
    let (ours, others): (Vec<_>, Vec<_>) =
        names.partition(|name| CStr::from_ptr(*name) == external_semaphore_fd::NAME);
    HAS_SEMAPHORES.fetch_or(!ours.is_empty(), Relaxed);
    Box::leak(Box::new(wanted.enabled_extension_names(others.leak())))
}

unsafe fn create_semaphore(wanted: &vk::SemaphoreCreateInfo, semaphore: &mut u64) -> vk::Result {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    let export = find::<vk::ExportSemaphoreCreateInfo>(wanted.p_next);
    let is_exportable = export.is_some_and(|export| (*export).handle_types == OPAQUE_FD);
    *semaphore = NEXT.fetch_add(1, Relaxed);
    ledger().vulkan_semaphores.insert(*semaphore, is_exportable);
    vk::Result::SUCCESS
}

unsafe extern "C" fn export_semaphore(
    _: Pointer,
    wanted: *const vk::SemaphoreGetFdInfoKHR,
    file: *mut i32,
) -> vk::Result {
    let is_exportable =
        ledger().vulkan_semaphores.get(&(*wanted).semaphore.as_raw()) == Some(&true);
    if !is_exportable || (*wanted).handle_type != OPAQUE_FD {
        breach("semaphore", "it was not created for export as an opaque descriptor");
        return vk::Result::ERROR_INVALID_EXTERNAL_HANDLE;
    }
    *file = semaphores::export();
    vk::Result::SUCCESS
}

unsafe fn require_dedicated(needs: &vk::MemoryRequirements2) {
    if let Some(dedicated) = find::<vk::MemoryDedicatedRequirements>(needs.p_next)
        && any_driver_has(Quirk::Dedicated)
    {
        (*dedicated).prefers_dedicated_allocation = vk::TRUE;
        (*dedicated).requires_dedicated_allocation = vk::TRUE;
    }
}

unsafe fn allocated(
    result: vk::Result,
    wanted: &vk::MemoryAllocateInfo,
    memory: *mut u64,
) -> vk::Result {
    let is_dedicated = find::<vk::MemoryDedicatedAllocateInfo>(wanted.p_next)
        .is_some_and(|owner| (*owner).buffer.is_null() != (*owner).image.is_null());
    if is_dedicated {
        note("dedicated allocation");
    } else if any_driver_has(Quirk::Dedicated) {
        breach("dedicated", "the allocation is not dedicated, as Vulkan said it must be");
    }
    if result == vk::Result::SUCCESS {
        ledger().allocations.insert(*memory, is_dedicated);
    }
    result
}

unsafe fn exported(
    result: vk::Result,
    wanted: &vk::MemoryGetFdInfoKHR,
    file: *mut i32,
) -> vk::Result {
    let mut ledger = ledger();
    if result == vk::Result::SUCCESS && ledger.allocations[&wanted.memory.as_raw()] {
        ledger.dedicated_exports.extend(inode(*file));
    }
    result
}
