//! The devices of every platform, and the choice between them.

use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use opencl3::platform::get_platforms;

use super::{Doing, Error, Result};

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

/// An OpenCL device.
#[derive(Clone, Debug)]
pub struct Device {
    pub(crate) handle: opencl3::device::Device,
    pub(crate) name: String,
    pub(crate) kind: DeviceKind,
    pub(crate) compute_units: u32,
    pub(crate) memory: u64,
    pub(crate) largest_allocation: u64,
    pub(crate) largest_work_group: usize,
}

impl Device {
    /// Every device of every platform.
    pub fn all() -> Result<Vec<Self>> {
        let platforms = get_platforms().map_err(|_| Error::NoOpenCl)?;
        platforms
            .iter()
            .flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default())
            .map(|id| Self::describe(id.into()).doing("clGetDeviceInfo", "listing the devices"))
            .collect()
    }

    /// The device that `wanted` names, or with `None` the fastest.
    pub fn choose(wanted: Option<&str>) -> Result<Self> {
        let named = |device: &Self| {
            wanted.is_none_or(|name| device.name.to_lowercase().contains(&name.to_lowercase()))
        };
        Self::all()?
            .into_iter()
            .filter(named)
            .max_by_key(|device| (device.kind == DeviceKind::Gpu, device.compute_units))
            .ok_or_else(|| Error::NoDevice("no OpenCL device matches".into()))
    }

    /// The name that the driver gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What sort of processor it is.
    pub fn kind(&self) -> DeviceKind {
        self.kind
    }

    fn describe(handle: opencl3::device::Device) -> opencl3::Result<Self> {
        let kind = match handle.dev_type()? {
            bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
            bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
            _ => DeviceKind::Accelerator,
        };
        Ok(Self {
            handle,
            kind,
            name: handle.name()?,
            compute_units: handle.max_compute_units()?,
            memory: handle.global_mem_size()?,
            largest_allocation: handle.max_mem_alloc_size()?,
            largest_work_group: handle.max_work_group_size()?,
        })
    }
}
