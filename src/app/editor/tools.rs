//! The tools that the pointer can be, and their settings.

use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Stir,
    Push,
    Pull,
    Pour,
    Tilt,
}

impl Tool {
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Stir, "Stir", "Drag the water to stir it, a body to throw it, a solid to move it"),
        (Self::Push, "Push", "Hold to push the water away"),
        (Self::Pull, "Pull", "Hold to gather the water, and lift it"),
        (Self::Pour, "Pour", "Hold to pour at the pointer"),
        (Self::Tilt, "Tilt", "Drag to tilt the tank; double-click to level it"),
    ];
}

pub struct Tools {
    pub active: Tool,
    /// The radius, as a share of the tank's diagonal.
    pub size: f64,
    /// The name of the material that is poured.
    pub material: String,
    pub is_dyed: bool,
    /// sRGB.
    pub dye: [u8; 3],
}

impl Tools {
    pub fn new(scene: &Scene) -> Self {
        let material = scene.materials.first().map_or("water", |material| &material.name);
        Self {
            active: Tool::Stir,
            size: 0.07,
            material: material.into(),
            is_dyed: false,
            dye: [192, 57, 43],
        }
    }

    /// How far the tools reach, in metres.
    pub fn radius(&self, scene: &Scene, spacing: f64) -> f64 {
        (self.size * scene.tank.size.norm()).max(2.0 * spacing)
    }

    pub fn jet_diameter(&self, scene: &Scene, spacing: f64) -> f64 {
        (0.6 * self.radius(scene, spacing)).max(2.5 * spacing)
    }
}
