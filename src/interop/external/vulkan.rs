//! Vulkan, as an allocator and nothing more. It is loaded at run time.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::khr::external_memory_fd;
use ash::prelude::VkResult;
use ash::vk;
use cl3::memory::*;

use crate::compute::Format;
use crate::interop::gl::Descriptor;
use crate::interop::{Error, Result};

const HANDLE: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

/// Mesa imports memory only if it reaches a little beyond the buffer.
const PADDING: u64 = 256;

pub(super) struct Vulkan {
    device: ash::Device,
    exports: external_memory_fd::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    physical: vk::PhysicalDevice,
    instance: &'static ash::Instance,
}

// Neither is ever destroyed: on NVIDIA's driver that leaves the thread with no current EGL context.
static INSTANCE: LazyLock<std::result::Result<(ash::Instance, ash::Entry), String>> =
    LazyLock::new(|| create_instance().map_err(Error::reason));
static DEVICES: Mutex<BTreeMap<[u8; 16], &Vulkan>> = Mutex::new(BTreeMap::new());

fn check<T>(call: &str, result: VkResult<T>) -> Result<T> {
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

impl Vulkan {
    /// The device that has this UUID.
    pub(super) fn of(uuid: [u8; 16]) -> Result<&'static Self> {
        match DEVICES.lock().unwrap_or_else(PoisonError::into_inner).entry(uuid) {
            Entry::Occupied(open) => Ok(open.get()),
            Entry::Vacant(place) => Ok(place.insert(Box::leak(Box::new(Self::open(uuid)?)))),
        }
    }

    fn open(uuid: [u8; 16]) -> Result<Self> {
        let (instance, _) = INSTANCE.as_ref().map_err(|why| Error::CannotShare(why.clone()))?;
        // SAFETY: each call is given what Vulkan 1.1 asks for.
        unsafe {
            let has_uuid = |physical: &vk::PhysicalDevice| {
                let mut id = vk::PhysicalDeviceIDProperties::default();
                let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut id);
                instance.get_physical_device_properties2(*physical, &mut properties);
                id.device_uuid == uuid
            };
            let all = check("vkEnumeratePhysicalDevices", instance.enumerate_physical_devices())?;
            let physical = (all.into_iter().find(has_uuid))
                .ok_or_else(|| Error::CannotShare("no Vulkan driver has this device".into()))?;

            // A device must have a queue, though nothing is ever submitted.
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [external_memory_fd::NAME.as_ptr()];
            let wanted = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            let device = check("vkCreateDevice", instance.create_device(physical, &wanted, None))?;
            let exports = external_memory_fd::Device::new(instance, &device);
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Self { device, exports, memory, physical, instance })
        }
    }
}

/// Memory that can be exported, and the buffer or image that it was measured for.
pub(super) struct Allocation {
    vulkan: &'static Vulkan,
    buffer: vk::Buffer,
    image: vk::Image,
    memory: vk::DeviceMemory,
    pub(super) bytes: u64,
}

impl Allocation {
    pub(super) fn for_buffer(vulkan: &'static Vulkan, bytes: usize) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let (device, mut it) = (&vulkan.device, Self::empty(vulkan));
        let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(HANDLE);
        let wanted = vk::BufferCreateInfo::default()
            .size(bytes as u64 + PADDING)
            .usage(Usage::STORAGE_BUFFER | Usage::VERTEX_BUFFER)
            .push_next(&mut external);
        // SAFETY: the buffer is not empty, and the memory is made for it.
        unsafe {
            it.buffer = check("vkCreateBuffer", device.create_buffer(&wanted, None))?;
            it.allocate(device.get_buffer_memory_requirements(it.buffer))?;
            check("vkBindBufferMemory", device.bind_buffer_memory(it.buffer, it.memory, 0))?;
        }
        Ok(it)
    }

    pub(super) fn for_image(
        vulkan: &'static Vulkan,
        size: [usize; 3],
        format: Format,
    ) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let (device, mut it) = (&vulkan.device, Self::empty(vulkan));
        let [width, height, depth] = size.map(|side| side as u32);
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(HANDLE);
        // GL assumes this tiling, and may use the texture in any way.
        let usage = Usage::SAMPLED | Usage::STORAGE | Usage::COLOR_ATTACHMENT;
        let wanted = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(vulkan_format(format))
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::OPTIMAL)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
            .push_next(&mut external);
        // SAFETY: the device has such images, GL allows the size, and the memory is made for it.
        unsafe {
            let offered = vulkan.instance.get_physical_device_image_format_properties(
                vulkan.physical,
                wanted.format,
                wanted.image_type,
                wanted.tiling,
                wanted.usage,
                wanted.flags,
            );
            check("vkGetPhysicalDeviceImageFormatProperties", offered.map(drop))?;
            it.image = check("vkCreateImage", device.create_image(&wanted, None))?;
            it.allocate(device.get_image_memory_requirements(it.image))?;
            check("vkBindImageMemory", device.bind_image_memory(it.image, it.memory, 0))?;
        }
        Ok(it)
    }

    fn empty(vulkan: &'static Vulkan) -> Self {
        let (buffer, image, memory) = Default::default();
        Self { vulkan, buffer, image, memory, bytes: 0 }
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements) -> Result<()> {
        let fits = |(kind, _): &(u32, _)| needs.memory_type_bits >> kind & 1 == 1;
        let (kind, _) = ((0..).zip(self.vulkan.memory.memory_types_as_slice()).filter(fits))
            .find(|(_, it)| it.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL))
            .ok_or_else(|| {
                Error::CannotShare("Vulkan exports none of the device's memory".into())
            })?;
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(HANDLE);
        let wanted = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(kind)
            .push_next(&mut export);
        // SAFETY: the size and the type are the device's own answers.
        let memory = unsafe { self.vulkan.device.allocate_memory(&wanted, None) };
        (self.memory, self.bytes) = (check("vkAllocateMemory", memory)?, needs.size);
        Ok(())
    }

    /// Each import takes a descriptor of its own.
    pub(super) fn export(&self) -> Result<Descriptor> {
        let wanted = vk::MemoryGetFdInfoKHR::default().memory(self.memory).handle_type(HANDLE);
        // SAFETY: the memory was allocated for this kind of handle.
        let file = unsafe { self.vulkan.exports.get_memory_fd(&wanted) };
        check("vkGetMemoryFdKHR", file).map(Descriptor)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: each is null, or ours and unused.
        unsafe {
            self.vulkan.device.destroy_buffer(self.buffer, None);
            self.vulkan.device.destroy_image(self.image, None);
            self.vulkan.device.free_memory(self.memory, None);
        }
    }
}

fn vulkan_format(format: Format) -> vk::Format {
    use vk::Format as F;
    let opencl = format.opencl();
    let [one, two, four] = match opencl.image_channel_data_type {
        CL_UNORM_INT8 => [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8A8_UNORM],
        CL_UNORM_INT16 => [F::R16_UNORM, F::R16G16_UNORM, F::R16G16B16A16_UNORM],
        CL_HALF_FLOAT => [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16A16_SFLOAT],
        CL_FLOAT => [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32A32_SFLOAT],
        CL_UNSIGNED_INT8 => [F::R8_UINT, F::R8G8_UINT, F::R8G8B8A8_UINT],
        CL_UNSIGNED_INT16 => [F::R16_UINT, F::R16G16_UINT, F::R16G16B16A16_UINT],
        CL_UNSIGNED_INT32 => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32A32_UINT],
        CL_SIGNED_INT8 => [F::R8_SINT, F::R8G8_SINT, F::R8G8B8A8_SINT],
        CL_SIGNED_INT16 => [F::R16_SINT, F::R16G16_SINT, F::R16G16B16A16_SINT],
        _ => [F::R32_SINT, F::R32G32_SINT, F::R32G32B32A32_SINT],
    };
    match opencl.image_channel_order {
        CL_R => one,
        CL_RG => two,
        _ => four,
    }
}
