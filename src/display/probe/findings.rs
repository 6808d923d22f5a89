//! What a child finds out. The fields' names are those of `doctor --json`.

use anyhow::Result;
use opencl3::memory::{self, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE};
use serde::{Deserialize, Serialize};

use super::{Handover, handover};
use crate::compute::{Context, Device, Doing, Platform};
use crate::interop::{Flow, Format, Gl, Interop, Negotiation, NegotiationStage, SyncMode};

#[derive(Serialize, Deserialize)]
pub struct GlFacts {
    pub vendor: String,
    pub renderer: String,
    pub version: String,
    /// `glx`, `egl`, `wgl` or `cgl`.
    pub api: String,
    /// `x11`, `wayland`, `windows`, `macos` or `none`.
    pub display: String,
}

impl GlFacts {
    pub(super) fn of(gl: &Gl, display: &str) -> Self {
        Self {
            vendor: gl.vendor.clone(),
            renderer: gl.renderer.clone(),
            version: gl.version.clone(),
            api: format!("{:?}", gl.system()).to_lowercase(),
            display: display.into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct PlatformFacts {
    pub index: usize,
    pub name: String,
    pub vendor: String,
    pub version: String,
    pub devices: Vec<DeviceFacts>,
}

#[derive(Serialize, Deserialize)]
pub struct DeviceFacts {
    pub index: usize,
    pub name: String,
    pub vendor: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub version: String,
    pub driver_version: String,
    pub compute_units: u32,
    pub memory_bytes: u64,
    pub largest_allocation_bytes: u64,
    pub largest_work_group: usize,
    pub image_support: bool,
    /// Those of its extensions that bear on sharing.
    pub gl_extensions: Vec<String>,
    pub usable: bool,
    pub unusable_because: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_formats: Option<Vec<String>>,
    pub sharing: Option<Examination>,
}

pub(super) fn platforms() -> Result<Vec<PlatformFacts>> {
    let devices = Device::all()?;
    let describe = |(index, platform): (usize, Platform)| PlatformFacts {
        index,
        version: platform.handle.version().unwrap_or_default().trim().into(),
        devices: (devices.iter())
            .filter(|device| device.platform.handle.id() == platform.handle.id())
            .map(DeviceFacts::of)
            .collect(),
        name: platform.name,
        vendor: platform.vendor,
    };
    Ok(Platform::all()?.into_iter().enumerate().map(describe).collect())
}

impl DeviceFacts {
    fn of(device: &Device) -> Self {
        let extensions = [
            "cl_khr_gl_sharing",
            "cl_APPLE_gl_sharing",
            "cl_khr_gl_event",
            "cl_khr_external_memory_opaque_fd",
            "cl_khr_external_memory_win32",
            "cl_khr_external_semaphore_opaque_fd",
            "cl_khr_external_semaphore_win32",
        ];
        Self {
            index: device.index,
            name: device.name.clone(),
            vendor: device.vendor.clone(),
            kind: device.kind.word().into(),
            version: device.handle.version().unwrap_or_default().trim().into(),
            driver_version: device.handle.driver_version().unwrap_or_default().trim().into(),
            compute_units: device.compute_units,
            memory_bytes: device.memory,
            largest_allocation_bytes: device.largest_allocation,
            largest_work_group: device.largest_work_group,
            image_support: device.has_images,
            gl_extensions: (extensions.into_iter().filter(|name| device.has_extension(name)))
                .map(Into::into)
                .collect(),
            usable: device.flaw().is_none(),
            unusable_because: device.flaw().map(Into::into),
            image_formats: None,
            sharing: None,
        }
    }
}

/// The 2D formats that kernels can read and write, such as `RGBA UNORM_INT8`.
pub(super) fn image_formats(device: &Device) -> Result<Vec<String>> {
    // In the order of their constants.
    const ORDERS: &str = "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH \
                          DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR";
    const TYPES: &str = "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 \
                         UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 \
                         UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24 \
                         UNORM_INT_101010_2";
    let name = |names: &str, first: u32, code: u32| {
        let name = names.split_whitespace().nth(code.wrapping_sub(first) as usize);
        name.map_or_else(|| format!("{code:#x}"), Into::into)
    };
    let context = Context::new(device)?;
    let formats = cl3::memory::get_supported_image_formats(
        context.as_raw(),
        CL_MEM_READ_WRITE,
        CL_MEM_OBJECT_IMAGE2D,
    )
    .doing("clGetSupportedImageFormats", "listing the image formats")?;
    let names = formats.iter().map(|format| {
        let order = name(ORDERS, memory::CL_R, format.image_channel_order);
        format!("{order} {}", name(TYPES, memory::CL_SNORM_INT8, format.image_channel_data_type))
    });
    Ok(names.collect())
}

/// Whether one device shares with GL, and at what cost.
#[derive(Default, Serialize, Deserialize)]
pub struct Examination {
    /// Whether a buffer passed the self-test.
    pub shares: bool,
    pub crashed: bool,
    pub failed_at: Option<NegotiationStage>,
    pub reason: Option<String>,
    /// `gl_sharing` or `external_memory`, if it shares.
    pub mechanism: Option<String>,
    /// Why it shares only through external memory, if it does.
    pub gl_sharing_reason: Option<String>,
    /// Why external memory fails too, on a device that lists it.
    pub external_memory_reason: Option<String>,
    /// The list that names the GL context to OpenCL, without its final 0.
    pub properties: Vec<Property>,
    pub shares_textures: bool,
    pub textures_reason: Option<String>,
    pub sync: Option<String>,
    /// Why both sides have to finish at each hand-over, if they do.
    pub finish_reason: Option<String>,
    pub handovers: Vec<Handover>,
    /// Errors from measuring the hand-overs.
    pub errors: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Property {
    pub name: String,
    pub value: String,
}

impl Examination {
    pub(super) fn of(negotiation: &Negotiation, gl: &glow::Context, device: &Device) -> Self {
        let mut found = Self::default();
        for property in negotiation.gl.properties(&device.platform) {
            let (name, value) = (property.name.into(), format!("{:#x}", property.value));
            found.properties.push(Property { name, value });
        }
        if let Some(interop) = found.open(negotiation, device) {
            found.measure_sharing(interop, gl);
        }
        let copying = negotiation.copy_on(device, "to measure it");
        found.record(
            copying.map_err(Into::into).and_then(|interop| handover::measure(&interop, gl)),
        );
        found
    }

    /// Tries the mechanisms in the order of a negotiation, and notes why each that fails does.
    fn open(&mut self, negotiation: &Negotiation, device: &Device) -> Option<Interop> {
        let mut import = || {
            let imported = negotiation.import_on(device)?;
            imported.map_err(|reason| self.external_memory_reason = Some(reason)).ok()
        };
        let imports_first = negotiation.options.prefers_external_memory();
        if imports_first && let Some(interop) = import() {
            return Some(interop);
        }
        let refusal = match negotiation.share_on(device) {
            Ok(interop) => return Some(interop),
            Err(refusal) => refusal,
        };
        let interop = if imports_first { None } else { import() };
        match interop {
            Some(_) => self.gl_sharing_reason = Some(refusal.reason),
            None => (self.failed_at, self.reason) = (Some(refusal.stage), Some(refusal.reason)),
        }
        interop
    }

    fn measure_sharing(&mut self, mut interop: Interop, gl: &glow::Context) {
        self.shares = true;
        self.mechanism = interop.mechanism().map(|mechanism| mechanism.word().into());
        interop.must_share = true;
        self.textures_reason =
            interop.texture(1, 1, Format::Rgba8, Flow::ToGl).err().map(|error| error.to_string());
        self.shares_textures = self.textures_reason.is_none();
        self.sync = interop.sync().map(|sync| sync.word().into());
        self.finish_reason = interop.why_unavailable(interop.device_sync()).map(Into::into);

        self.record(handover::measure(&interop, gl));
        if interop.sync() != Some(SyncMode::Finish) {
            let switched = interop.switch_to(Some(SyncMode::Finish)).map_err(Into::into);
            self.record(switched.and_then(|()| handover::measure(&interop, gl)));
        }
    }

    fn record(&mut self, measured: Result<Handover>) {
        match measured {
            Ok(handover) => self.handovers.push(handover),
            Err(error) => self.errors.push(format!("{error:#}")),
        }
    }
}

/// What negotiation came to.
#[derive(Serialize, Deserialize)]
pub struct Pairing {
    pub device_index: usize,
    pub device: String,
    /// `shared` or `copy`.
    pub sharing: String,
    pub mechanism: Option<String>,
    pub sync: Option<String>,
    pub reason: Option<String>,
}

impl Pairing {
    pub(super) fn of(interop: &Interop) -> Self {
        let device = interop.context().device();
        Self {
            device_index: device.index,
            device: device.name.clone(),
            sharing: if interop.is_shared() { "shared" } else { "copy" }.into(),
            mechanism: interop.mechanism().map(|mechanism| mechanism.word().into()),
            sync: interop.sync().map(|sync| sync.word().into()),
            reason: interop.copy_reason().map(Into::into),
        }
    }

    pub fn is_shared(&self) -> bool {
        self.reason.is_none()
    }
}
