//! Vulkan's memory for one buffer or image.

use ash::vk::{self, ExternalMemoryFeatureFlags as Feature};
use cl3::memory::*;

use super::vulkan::{MEMORY_HANDLE, Vulkan, check};
use crate::compute::Format;
use crate::interop::handle::Handle;
use crate::interop::{Error, Result};

/// Mesa imports memory only if it reaches a little beyond the buffer.
const PADDING: u64 = 256;

/// Exported memory, and the buffer or image that it was measured for.
pub(super) struct Allocation {
    pub(super) handle: Handle,
    pub(super) bytes: u64,
    /// Whether it is tied to that one buffer or image, which GL must then be told.
    pub(super) is_dedicated: bool,
    _objects: Objects,
}

/// Those that are not needed, or not yet made, are null.
struct Objects {
    vulkan: &'static Vulkan,
    buffer: vk::Buffer,
    image: vk::Image,
    memory: vk::DeviceMemory,
}

impl Allocation {
    pub(super) fn for_buffer(vulkan: &'static Vulkan, bytes: usize) -> Result<Self> {
        let (Vulkan { instance, physical, device, .. }, mut it) = (vulkan, Objects::none(vulkan));
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::VERTEX_BUFFER;
        let kind = vk::PhysicalDeviceExternalBufferInfo::default().usage(usage);
        let (kind, mut offered) = (kind.handle_type(MEMORY_HANDLE), Default::default());
        let mut external =
            vk::ExternalMemoryBufferCreateInfo::default().handle_types(MEMORY_HANDLE);
        let wanted = vk::BufferCreateInfo::default()
            .size(bytes as u64 + PADDING)
            .usage(usage)
            .push_next(&mut external);
        // SAFETY: the buffer is not empty, and the device exports such buffers.
        unsafe {
            instance.get_physical_device_external_buffer_properties(*physical, &kind, &mut offered);
            let features = exportable(offered.external_memory_properties, "buffers")?;
            it.buffer = check("vkCreateBuffer", device.create_buffer(&wanted, None))?;
            it.allocate(features)
        }
    }

    pub(super) fn for_image(
        vulkan: &'static Vulkan,
        size: [usize; 3],
        format: Format,
    ) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let (Vulkan { instance, physical, device, .. }, mut it) = (vulkan, Objects::none(vulkan));
        let [width, height, depth] = size.map(|side| side as u32);
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(MEMORY_HANDLE);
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

        let mut handle =
            vk::PhysicalDeviceExternalImageFormatInfo::default().handle_type(MEMORY_HANDLE);
        let kind = vk::PhysicalDeviceImageFormatInfo2::default()
            .format(wanted.format)
            .ty(wanted.image_type)
            .tiling(wanted.tiling)
            .usage(wanted.usage)
            .push_next(&mut handle);
        let mut offered = vk::ExternalImageFormatProperties::default();
        let mut all = vk::ImageFormatProperties2::default().push_next(&mut offered);
        // SAFETY: the device exports such images, and GL allows the size.
        unsafe {
            let asked =
                instance.get_physical_device_image_format_properties2(*physical, &kind, &mut all);
            check("vkGetPhysicalDeviceImageFormatProperties2", asked)?;
            let features = exportable(offered.external_memory_properties, "such images")?;
            it.image = check("vkCreateImage", device.create_image(&wanted, None))?;
            it.allocate(features)
        }
    }
}

fn exportable(offered: vk::ExternalMemoryProperties, objects: &str) -> Result<Feature> {
    Some(offered.external_memory_features)
        .filter(|features| features.contains(Feature::EXPORTABLE))
        .ok_or_else(|| Error::CannotShare(format!("Vulkan's driver exports no {objects}")))
}

impl Objects {
    fn none(vulkan: &'static Vulkan) -> Self {
        let (buffer, image, memory) = Default::default();
        Self { vulkan, buffer, image, memory }
    }

    fn is_buffer(&self) -> bool {
        self.buffer != vk::Buffer::null()
    }

    /// Gives the buffer or the image its memory, and exports that.
    fn allocate(mut self, features: Feature) -> Result<Allocation> {
        let (vulkan, (needs, needs_own)) = (self.vulkan, self.requirements());
        // A mere preference is not followed, because OpenCL cannot be told that memory is dedicated.
        let is_dedicated = needs_own || features.contains(Feature::DEDICATED_ONLY);
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(MEMORY_HANDLE);
        let mut owner =
            vk::MemoryDedicatedAllocateInfo::default().buffer(self.buffer).image(self.image);
        let wanted = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(self.memory_type(needs)?)
            .push_next(&mut export);
        let wanted = if is_dedicated { wanted.push_next(&mut owner) } else { wanted };
        let device = &vulkan.device;
        // SAFETY: the size and the type are the device's own answers for this object.
        let handle = unsafe {
            self.memory = check("vkAllocateMemory", device.allocate_memory(&wanted, None))?;
            if self.is_buffer() {
                check(
                    "vkBindBufferMemory",
                    device.bind_buffer_memory(self.buffer, self.memory, 0),
                )?;
            } else {
                check("vkBindImageMemory", device.bind_image_memory(self.image, self.memory, 0))?;
            }
            vulkan.export_memory(self.memory)?
        };
        Ok(Allocation { handle, bytes: needs.size, is_dedicated, _objects: self })
    }

    /// What the object needs, and whether that includes a dedicated allocation.
    fn requirements(&self) -> (vk::MemoryRequirements, bool) {
        let (device, mut dedicated) =
            (&self.vulkan.device, vk::MemoryDedicatedRequirements::default());
        let mut needs = vk::MemoryRequirements2::default().push_next(&mut dedicated);
        // SAFETY: the object is alive.
        unsafe {
            if self.is_buffer() {
                let object = vk::BufferMemoryRequirementsInfo2::default().buffer(self.buffer);
                device.get_buffer_memory_requirements2(&object, &mut needs);
            } else {
                let object = vk::ImageMemoryRequirementsInfo2::default().image(self.image);
                device.get_image_memory_requirements2(&object, &mut needs);
            }
        }
        (needs.memory_requirements, dedicated.requires_dedicated_allocation == vk::TRUE)
    }

    fn memory_type(&self, needs: vk::MemoryRequirements) -> Result<u32> {
        let Vulkan { instance, physical, .. } = self.vulkan;
        // SAFETY: the device is the instance's.
        let memory = unsafe { instance.get_physical_device_memory_properties(*physical) };
        let fits = |(index, _): &(u32, _)| needs.memory_type_bits >> index & 1 == 1;
        ((0..).zip(memory.memory_types_as_slice()).filter(fits))
            .find(|(_, it)| it.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL))
            .map(|(index, _)| index)
            .ok_or_else(|| Error::CannotShare("Vulkan exports none of the device's memory".into()))
    }
}

impl Drop for Objects {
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
