//! The one description of what is drawn. Both renderers read it, and it needs neither OpenCL nor GL.
//!
//! A [`Frame`] is a moment of a simulation, and a [`View`] is a way to look at it. A [`World`] is
//! worked out from the two. `docs/frame.md` lists what each renderer still decides by itself.

mod camera;
mod colors;
pub mod constants;
mod drawables;
mod frame;
mod light;
mod liquid;
mod meshes;
mod rigging;
mod tank;
mod view;

pub use camera::{Orbit, corners};
pub use colors::{Legend, range_of};
pub use drawables::{Drawable, Role};
pub use frame::{Frame, Poses};
pub use light::Light;
pub use liquid::{Liquid, foam_radius, tint};
pub use meshes::{Corner, cube, cylinder, shade, sphere, triangulate};
pub use tank::{Tank, uncut_size};
pub use view::{Camera, Part, Pick, Tier, View};

/// Everything that a picture shows, except the particles, which stay on the device.
pub struct World {
    pub frame: Frame,
    pub view: View,
    pub camera: Camera,
    pub light: Light,
    pub tank: Tank,
    pub liquid: Liquid,
    /// The solids, rigging, nozzles and markers, with their materials.
    pub drawables: Vec<Drawable>,
    /// The colour map of the spheres, or `None` if the liquid is drawn as a surface.
    pub legend: Option<Legend>,
}

impl World {
    pub fn new(frame: Frame, view: View) -> Self {
        Self {
            camera: Camera::new(&frame, &view),
            light: Light::new(&frame.scene.presentation.look),
            tank: Tank::new(&frame),
            liquid: Liquid::new(&frame),
            drawables: Drawable::all(&frame, view.hand),
            legend: Legend::of(&frame.scene, frame.color_range),
            frame,
            view,
        }
    }

    /// The world a moment earlier, for motion blur.
    pub fn earlier(&self, seconds: f64) -> Self {
        Self::new(self.frame.earlier(seconds), self.view)
    }
}
