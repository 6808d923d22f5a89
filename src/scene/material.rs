//! What a liquid, a paste or a heap of grains is made of.

/// The temperature of whatever has none of its own, in °C.
pub const ROOM_TEMPERATURE: f64 = 20.0;

/// A kind of liquid, paste or grain.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// It must differ from that of every other material in the scene.
    pub name: String,
    /// In kg/m³. For grains it is that of the heap, with its gaps.
    pub density: f64,
    /// The dynamic viscosity, in Pa·s. With a `flow_index`, it is the consistency, in Pa·sⁿ.
    pub viscosity: f64,
    /// The stress under which it doesn't flow, in Pa.
    pub yield_stress: f64,
    /// The power of the rate of shear that the stress grows with. Under 1 it thins, and over 1 it thickens.
    pub flow_index: f64,
    /// In degrees. It makes the material granular.
    pub friction_angle: Option<f64>,
    /// The shear stress that grains bear with no pressure on them, in Pa.
    pub cohesion: f64,
    /// A grain's diameter, in metres.
    pub grain: f64,
    /// In N/m.
    pub surface_tension: f64,
    /// The angle at which its surface meets a wall, in degrees, measured through the liquid.
    pub contact_angle: f64,
    /// From 0, free slip, to 1, no slip.
    pub wall_friction: f64,
    /// The temperature that it is poured at, and that its density and viscosity are given for, in °C.
    pub temperature: Option<f64>,
    /// In W/(m·K).
    pub conductivity: f64,
    /// In J/(kg·K).
    pub heat_capacity: f64,
    /// The share of its density that it loses for each kelvin.
    pub expansion: f64,
    /// Its viscosity falls by a factor of e to this power for each kelvin.
    pub thinning: f64,
    /// In °C. Below this it is solid.
    pub melting_point: Option<f64>,
    /// The heat that melts a kilogram, in J.
    pub latent_heat: f64,
    /// Its yield stress when it is solid, in Pa.
    pub strength: f64,
    /// How fast salt spreads in it, in m²/s.
    pub salt_diffusivity: f64,
    /// Red, green and blue in sRGB, from 0 to 1.
    pub color: [f32; 3],
    /// How far light gets in it before it scatters, in metres. With `None` it is clear.
    pub opacity: Option<f64>,
    /// How strongly it bends light.
    pub refractive_index: f64,
    /// Whether it stands for the scene's [`Air`](super::Air), which has no particles and none of the properties above.
    pub is_air: bool,
}

impl Material {
    pub(crate) fn is_granular(&self) -> bool {
        self.friction_angle.is_some()
    }

    /// Whether it can stand still under a stress.
    pub(crate) fn can_yield(&self) -> bool {
        self.yield_stress > 0.0 || self.is_granular() || self.melting_point.is_some()
    }

    /// Whether its viscosity is the same wherever it is, and however it flows.
    pub(crate) fn is_simple(&self) -> bool {
        !self.can_yield() && self.flow_index == 1.0 && self.thinning == 0.0
    }

    pub(crate) fn own_temperature(&self) -> f64 {
        self.temperature.unwrap_or(ROOM_TEMPERATURE)
    }
}
