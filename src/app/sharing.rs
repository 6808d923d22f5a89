//! A description of how OpenCL and OpenGL are paired, for the panel to show.

use crate::interop::{Interop, Mechanism, SyncMode};

/// How a frame reaches OpenGL: shared with this synchronisation, or copied if `None`.
pub type HandoverMode = Option<SyncMode>;

#[derive(Clone, Default)]
pub struct SharingInfo {
    pub device: String,
    pub platform: String,
    pub renderer: String,
    /// OpenGL's window system and version.
    pub gl: String,
    /// What `clCreateContext` was given, without the 0 at the end.
    pub properties: Vec<(&'static str, isize)>,
    pub mode: HandoverMode,
    pub mechanism: Option<Mechanism>,
    pub copy_reason: Option<String>,
    /// Every mode, with the reason if it is unavailable.
    pub modes: Vec<(HandoverMode, Option<String>)>,
}

impl SharingInfo {
    pub fn of(interop: &Interop) -> Self {
        let (device, gl) = (interop.context().device(), &interop.gl);
        let mut properties = gl.properties(&device.platform);
        if !interop.has_gl_properties() {
            properties.retain(|property| property.name == "CL_CONTEXT_PLATFORM");
        }
        let why_unavailable = |mode: HandoverMode| interop.why_unavailable(mode?).map(String::from);
        Self {
            device: device.name().into(),
            platform: device.platform.name.clone(),
            renderer: gl.renderer.clone(),
            gl: format!("{}, {}", format!("{:?}", gl.system()).to_uppercase(), gl.version),
            properties: properties.iter().map(|it| (it.name, it.value)).collect(),
            mode: interop.sync(),
            mechanism: interop.mechanism(),
            copy_reason: interop.copy_reason().map(String::from),
            modes: [Some(interop.device_sync()), Some(SyncMode::Finish), None]
                .map(|mode| (mode, why_unavailable(mode)))
                .into(),
        }
    }

    /// The next available mode, wrapping round after the last.
    pub fn mode_after(&self, mode: HandoverMode) -> HandoverMode {
        let available = self.modes.iter().filter(|(_, reason)| reason.is_none()).map(|it| it.0);
        let twice = available.clone().chain(available.clone());
        twice.skip_while(|other| *other != mode).nth(1).unwrap_or(mode)
    }
}
