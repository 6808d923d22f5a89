//! How OpenCL and OpenGL are paired, as the panel shows it.

use crate::interop::{Interop, Mechanism, SyncMode};

/// A way to hand a frame over: shared, with this synchronisation, or else copied.
pub type Way = Option<SyncMode>;

#[derive(Clone, Default)]
pub struct Sharing {
    pub device: String,
    pub platform: String,
    pub renderer: String,
    /// Its window system and its version.
    pub gl: String,
    /// What `clCreateContext` was given, without the 0 at the end.
    pub properties: Vec<(&'static str, isize)>,
    pub way: Way,
    pub mechanism: Option<Mechanism>,
    pub copy_reason: Option<String>,
    /// Every way, with what rules it out.
    pub ways: Vec<(Way, Option<String>)>,
}

impl Sharing {
    pub fn of(interop: &Interop) -> Self {
        let (device, gl) = (interop.context().device(), &interop.gl);
        let mut properties = gl.properties(&device.platform);
        if !interop.names_gl() {
            properties.retain(|property| property.name == "CL_CONTEXT_PLATFORM");
        }
        let obstacle = |way: Way| interop.obstacle_to(way?).map(String::from);
        Self {
            device: device.name().into(),
            platform: device.platform.name.clone(),
            renderer: gl.renderer.clone(),
            gl: format!("{}, {}", format!("{:?}", gl.system()).to_uppercase(), gl.version),
            properties: properties.iter().map(|it| (it.name, it.value)).collect(),
            way: interop.sync(),
            mechanism: interop.mechanism(),
            copy_reason: interop.copy_reason().map(String::from),
            ways: [Some(SyncMode::Implicit), Some(SyncMode::Finish), None]
                .map(|way| (way, obstacle(way)))
                .into(),
        }
    }

    /// The next possible way after this one, round and round.
    pub fn after(&self, way: Way) -> Way {
        let possible = self.ways.iter().filter(|(_, obstacle)| obstacle.is_none()).map(|it| it.0);
        let twice = possible.clone().chain(possible.clone());
        twice.skip_while(|other| *other != way).nth(1).unwrap_or(way)
    }
}
