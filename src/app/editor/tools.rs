//! The pointer's tools, and their settings.

use crate::app::solver_thread::Pour;
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Stir,
    Push,
    Pull,
    Pour,
    Tilt,
    Move,
    Turn,
    Scale,
    Measure,
}

impl Tool {
    /// Each with its icon, its name and its help, in the order of their keys.
    pub const ALL: [(Self, &str, &str, &str); 9] = [
        (
            Self::Stir,
            "🌀",
            "Stir",
            "Drag the water to stir it, a body to throw it, a nozzle to move it",
        ),
        (Self::Push, "✋", "Push", "Hold to push the water away"),
        (Self::Pull, "✊", "Pull", "Hold to gather the water, and lift it"),
        (Self::Pour, "💧", "Pour", "Hold to pour at the pointer"),
        (Self::Tilt, "📐", "Tilt", "Drag to tilt the tank; double-click to level it"),
        (Self::Move, "🕂", "Move", "Click anything, and drag its arrows"),
        (Self::Turn, "⟲", "Turn", "Click anything, and drag its rings"),
        (Self::Scale, "⛶", "Scale", "Click anything, and drag its faces"),
        (
            Self::Measure,
            "📏",
            "Measure",
            "Point at the water to read it, and click to put down a probe",
        ),
    ];

    /// Whether the tool edits the scene with handles. The other tools act on the running
    /// simulation.
    pub fn has_handles(self) -> bool {
        matches!(self, Self::Move | Self::Turn | Self::Scale)
    }
}

/// A round grid step that divides `length` into 20 to 50 parts.
pub fn grid_step(length: f64) -> f64 {
    let most = length / 20.0;
    let ten = 10f64.powf(most.log10().floor());
    [5.0, 2.0].map(|n| n * ten).into_iter().find(|step| *step <= most).unwrap_or(ten)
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
    /// Whether handles snap to the grid.
    pub snaps: bool,
    /// The kind of probe that Measure puts down.
    pub probe: &'static str,
    /// Whether the next click in the picture focuses the camera, whatever the tool.
    pub is_focusing: bool,
    /// The jet that Pour made last, which can be kept as a nozzle.
    pub last_pour: Option<Pour>,
}

impl Tools {
    pub fn new(scene: &Scene) -> Self {
        let material = scene.world.materials.first().map_or("water", |material| &material.name);
        Self {
            active: Tool::Stir,
            size: 0.07,
            material: material.into(),
            is_dyed: false,
            dye: [192, 57, 43],
            snaps: true,
            probe: "height",
            is_focusing: false,
            last_pour: None,
        }
    }

    /// Whether a click in the picture picks something, so that a drag is left to orbit.
    pub fn takes_clicks(&self) -> bool {
        self.active.has_handles() || self.active == Tool::Measure || self.is_focusing
    }

    pub fn begin_editing(&mut self) {
        if !self.active.has_handles() {
            self.active = Tool::Move;
        }
    }

    /// How far the tools reach, in metres.
    pub fn radius(&self, scene: &Scene, spacing: f64) -> f64 {
        (self.size * scene.world.tank.size.norm()).max(2.0 * spacing)
    }

    pub fn jet_diameter(&self, scene: &Scene, spacing: f64) -> f64 {
        (0.6 * self.radius(scene, spacing)).max(2.5 * spacing)
    }
}
