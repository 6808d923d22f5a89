//! Choosing a device: by speed, or by the index, kind or name that the user gives.

use std::cmp::Reverse;

use super::advice::installation_advice;
use super::{Device, DeviceKind, Error, Result, Vendor};

impl Device {
    /// The fastest usable device among those that `wanted` names, or among all. Any GPU counts as
    /// faster than any other kind.
    ///
    /// `wanted` is an index into [`Device::all`]; one of `gpu`, `cpu` and `accelerator`; or part of
    /// the name of a device, its vendor or its platform, in either case.
    pub fn choose(wanted: Option<&str>) -> Result<Self> {
        Ok(Self::candidates(wanted)?.swap_remove(0))
    }

    /// The usable devices that `wanted` names, fastest first. There is at least one.
    pub(crate) fn candidates(wanted: Option<&str>) -> Result<Vec<Self>> {
        let all = Self::all()?;
        let named = wanted.map_or_else(|| all.iter().collect(), |wanted| named(&all, wanted));
        let mut usable: Vec<Self> =
            named.iter().copied().filter(|device| device.flaw().is_none()).cloned().collect();
        usable.sort_by_key(|device| Reverse((device.kind == DeviceKind::Gpu, device.speed())));
        if !usable.is_empty() {
            return Ok(usable);
        }

        let list: String = all.iter().map(|device| format!("\n  {}", device.summary())).collect();
        Err(Error::NoDevice(match wanted {
            _ if all.is_empty() => {
                format!("no OpenCL driver here has a device.\n{}", installation_advice())
            }
            Some(wanted) if named.is_empty() => {
                format!("no OpenCL device matches `{wanted}`. The devices are:{list}")
            }
            Some(wanted) => {
                format!(
                    "no OpenCL device that matches `{wanted}` is usable. The devices are:{list}"
                )
            }
            None => format!("no OpenCL device is usable:{list}\n{}", installation_advice()),
        }))
    }

    fn summary(&self) -> String {
        let Self { index, name, kind, platform, .. } = self;
        let flaw = self.flaw().map(|flaw| format!(": {flaw}")).unwrap_or_default();
        format!("{index}  {name} ({}, {}){flaw}", kind.word(), platform.name)
    }
}

fn named<'a>(all: &'a [Device], wanted: &str) -> Vec<&'a Device> {
    let wanted = wanted.trim().to_lowercase();
    match wanted.parse::<usize>() {
        Ok(index) if index < all.len() => return vec![&all[index]],
        // "4090" is part of a name, but "3" is a wrong index and must not find an "i3".
        Ok(index) if index < 100 => return Vec::new(),
        _ => {}
    }
    let kinds = [DeviceKind::Gpu, DeviceKind::Cpu, DeviceKind::Accelerator];
    if let Some(kind) = kinds.into_iter().find(|kind| kind.word() == wanted) {
        return all.iter().filter(|device| device.kind == kind).collect();
    }
    // Match the vendor too, because AMD's vendor string is "Advanced Micro Devices".
    let vendor = Vendor::named_in(&wanted).filter(|_| !wanted.contains(' '));
    let matches = |device: &&Device| {
        [&device.name, &device.vendor, &device.platform.name, &device.platform.vendor]
            .iter()
            .any(|text| text.to_lowercase().contains(&wanted))
            || vendor.is_some_and(|vendor| Vendor::named_in(&device.vendor) == Some(vendor))
    };
    all.iter().filter(matches).collect()
}
