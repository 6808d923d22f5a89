//! The devices of every platform, and whether each can be used.

use std::ffi::c_void;

use cl3::device::get_device_data;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};

use super::{Error, Platform, Result, Vendor};

/// What sort of processor a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor.
    Gpu,
    /// The host's own cores.
    Cpu,
    /// Anything else.
    Accelerator,
}

impl DeviceKind {
    /// The word that selects it in [`Device::choose`].
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Accelerator => "accelerator",
        }
    }
}

/// An OpenCL device.
#[derive(Clone, Debug)]
pub struct Device {
    pub(crate) handle: opencl3::device::Device,
    pub(crate) platform: Platform,
    /// Its index in [`Device::all`].
    pub(crate) index: usize,
    pub(crate) name: String,
    pub(crate) vendor: String,
    pub(crate) kind: DeviceKind,
    driver_version: String,
    has_unified_memory: bool,
    pub(crate) compute_units: u32,
    pub(crate) megahertz: u32,
    pub(crate) memory: u64,
    pub(crate) largest_allocation: u64,
    /// The alignment of a sub-buffer's offset, in bytes.
    #[cfg(feature = "sim")]
    pub(crate) alignment: usize,
    pub(crate) largest_work_group: usize,
    local_memory: u64,
    pub(crate) has_images: bool,
    extensions: String,
    flaw: Option<String>,
}

impl Device {
    /// Every device of every platform, usable or not, in the order of their indices.
    pub fn all() -> Result<Vec<Self>> {
        // PoCL crashes if a second thread asks for its devices while the first is setting them up.
        static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        let mut devices = Vec::new();
        for platform in Platform::all()? {
            // A driver whose hardware is absent answers with an error.
            for id in platform.handle.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
                devices.push(Self::describe(id.into(), &platform, devices.len()));
            }
        }
        Ok(devices)
    }

    /// The device of [`Device::all`] that has this `cl_device_id`.
    pub fn from_raw(handle: *mut c_void) -> Result<Self> {
        let found = Self::all()?.into_iter().find(|device| device.as_raw() == handle);
        found.ok_or_else(|| Error::NoDevice(format!("no platform lists the device {handle:?}")))
    }

    /// Its `cl_device_id`.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle.id()
    }

    /// The name that the driver gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What sort of processor it is.
    pub fn kind(&self) -> DeviceKind {
        self.kind
    }

    /// The version of its driver, in the maker's own format.
    pub fn driver_version(&self) -> &str {
        &self.driver_version
    }

    /// Whether its memory is the host's, as it is for a CPU and for a GPU inside a processor.
    pub fn has_unified_memory(&self) -> bool {
        self.has_unified_memory
    }

    /// Why it cannot run OpenCL C 1.2 kernels on this host's data, if it cannot.
    pub fn flaw(&self) -> Option<&str> {
        self.flaw.as_deref()
    }

    /// Whether it lists this extension.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.split_whitespace().any(|listed| listed == name)
    }

    /// Whether kernels can use images.
    pub fn has_images(&self) -> bool {
        self.has_images
    }

    /// The number of its compute units, whose width differs between makers.
    pub fn compute_units(&self) -> u32 {
        self.compute_units
    }

    /// The bytes of its global memory.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The bytes of local memory that a work-group can use.
    pub fn local_memory(&self) -> u64 {
        self.local_memory
    }

    /// The bytes of the largest buffer or image.
    pub fn largest_allocation(&self) -> u64 {
        self.largest_allocation
    }

    /// The most work items in a group. A [kernel](super::Kernel::largest_work_group) may allow fewer.
    pub fn largest_work_group(&self) -> usize {
        self.largest_work_group
    }

    /// Its compute units in a measure that holds across makers: a CPU's threads, NVIDIA's SMs,
    /// AMD's CUs, Apple's cores and Intel's Xe cores.
    pub fn cores(&self) -> f64 {
        f64::from(self.compute_units.max(1)) * self.compute_unit().cores()
    }

    fn compute_unit(&self) -> ComputeUnit {
        let is_rdna = || {
            self.has_extension("cl_amd_device_attribute_query")
                && self.handle.gfxip_major_amd().is_ok_and(|generation| generation >= 10)
        };
        match (self.kind, Vendor::named_in(&self.vendor)) {
            // Rusticl counts whole cores, whoever made them.
            _ if self.platform.is_rusticl() => ComputeUnit::Core,
            (DeviceKind::Gpu, Some(Vendor::Amd)) if is_rdna() => ComputeUnit::WorkGroupProcessor,
            (DeviceKind::Gpu, Some(Vendor::Intel)) => {
                ComputeUnit::ExecutionUnit { lanes: self.smallest_intel_sub_group().unwrap_or(8) }
            }
            _ => ComputeUnit::Core,
        }
    }

    /// This is the width of an execution unit. The number of units in a sub-slice would not tell,
    /// because it is 8 on both Gen9 and Xe2.
    fn smallest_intel_sub_group(&self) -> Option<usize> {
        const CL_DEVICE_SUB_GROUP_SIZES_INTEL: u32 = 0x4108;
        self.has_extension("cl_intel_required_subgroup_size").then_some(())?;
        let sizes = get_device_data(self.as_raw(), CL_DEVICE_SUB_GROUP_SIZES_INTEL).ok()?;
        sizes.as_chunks().0.iter().copied().map(usize::from_ne_bytes).min()
    }

    /// A guess at its arithmetic speed, good to a factor of two or so: lanes times megahertz.
    pub(crate) fn speed(&self) -> u64 {
        // OpenCL does not say how wide a core is.
        let lanes = match (self.kind, Vendor::named_in(&self.vendor)) {
            (DeviceKind::Cpu, _) => 1.0,
            (_, Some(Vendor::Nvidia | Vendor::Apple | Vendor::Intel)) => 128.0,
            (_, Some(Vendor::Amd)) => 64.0,
            _ => 16.0,
        };
        (lanes * self.cores()) as u64 * u64::from(self.megahertz.max(1))
    }

    /// A failed query gives a default, so that one broken device doesn't hide the others.
    fn describe(handle: opencl3::device::Device, platform: &Platform, index: usize) -> Self {
        let text = |answer: opencl3::Result<String>| answer.unwrap_or_default().trim().to_owned();
        let kind = match handle.dev_type().unwrap_or_default() {
            bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
            bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
            _ => DeviceKind::Accelerator,
        };
        Self {
            handle,
            platform: platform.clone(),
            index,
            name: text(handle.name()),
            vendor: text(handle.vendor()),
            kind,
            driver_version: text(handle.driver_version()),
            has_unified_memory: handle.host_unified_memory().unwrap_or(kind == DeviceKind::Cpu),
            compute_units: handle.max_compute_units().unwrap_or(1),
            megahertz: handle.max_clock_frequency().unwrap_or_default(),
            memory: handle.global_mem_size().unwrap_or_default(),
            largest_allocation: handle.max_mem_alloc_size().unwrap_or_default(),
            #[cfg(feature = "sim")]
            alignment: (handle.mem_base_addr_align().unwrap_or_default() as usize / 8).max(128),
            largest_work_group: handle.max_work_group_size().unwrap_or(1),
            local_memory: handle.local_mem_size().unwrap_or(u64::MAX),
            has_images: handle.image_support().unwrap_or_default(),
            extensions: text(handle.extensions()),
            flaw: find_flaw(handle)
                .unwrap_or_else(|error| Some(format!("clGetDeviceInfo fails on it with {error}"))),
        }
    }
}

/// What a driver counts as one compute unit.
enum ComputeUnit {
    Core,
    /// AMD's pair of CUs, from RDNA on.
    WorkGroupProcessor,
    /// Intel's, which has 8 lanes before Xe2 and 16 from then on. An Xe core has 128.
    ExecutionUnit {
        lanes: usize,
    },
}

impl ComputeUnit {
    fn cores(self) -> f64 {
        match self {
            Self::Core => 1.0,
            Self::WorkGroupProcessor => 2.0,
            Self::ExecutionUnit { lanes } => lanes as f64 / 128.0,
        }
    }
}

fn find_flaw(device: opencl3::device::Device) -> opencl3::Result<Option<String>> {
    let versions = [device.version()?, device.opencl_c_version().unwrap_or_default()];
    let too_old = versions.iter().find(|text| version_in(text).is_some_and(|has| has < (1, 2)));
    Ok(if !device.available()? {
        Some("its driver says that it is unavailable".into())
    } else if !device.compiler_available()? {
        Some("it has no compiler".into())
    } else if device.endian_little()? != cfg!(target_endian = "little") {
        Some("its byte order is not the host's".into())
    } else {
        too_old.map(|version| format!("its version is {}, and 1.2 is needed", version.trim()))
    })
}

/// The numbers in "OpenCL 1.2 Mesa 22.3" or "OpenCL C 1.2".
fn version_in(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_whitespace().find_map(|word| word.split_once('.'))?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_the_first_number() {
        assert_eq!(version_in("OpenCL 1.1 Mesa 22.3.6"), Some((1, 1)));
        assert_eq!(version_in("OpenCL C 3.0 "), Some((3, 0)));
        assert_eq!(version_in(""), None);
    }
}
