//! The one description of what is drawn. Both renderers read it, and it needs neither OpenCL nor GL.
//!
//! A [`Frame`] is a moment of a simulation, and a [`View`] is a way to look at it. A [`World`] is
//! worked out from the two. The kernels in `kernels/picture/world` say how it looks, for both renderers.

mod cache;
mod camera;
mod colors;
mod drawables;
mod frame;
mod land;
pub mod layout;
mod light;
mod liquid;
mod meshes;
mod open_water;
mod outskirts;
mod panorama;
mod rigging;
mod scenery;
mod tank;
mod view;

pub use cache::{WorldCache, preload_panorama};
pub use camera::{Orbit, corners};
pub use colors::{Legend, range_of};
pub use drawables::{Drawable, Role};
pub use frame::{Frame, MapTile, MapTiles, Poses};
pub use light::{Light, Sky};
pub use liquid::{absorption_scale, agitated_speed, foam_radius, foaminess, nozzle_speed, optics};
pub use meshes::{Corner, cube, cylinder, shade, sphere, triangulate};
pub use open_water::Edges;
pub use scenery::{Scenery, surroundings};
pub use tank::{Tank, uncut_size};
pub use view::{Camera, Part, Pick, Tier, View};

use std::sync::Arc;

use crate::launch::Float4;
use crate::scene::Vec3;
use layout::{CATCHER, Liquids, SEA, Stage, WaterGrid};

/// Everything that a picture shows, except the particles, which stay on the device.
pub struct World {
    pub frame: Frame,
    pub view: View,
    pub camera: Camera,
    pub light: Arc<Light>,
    pub tank: Tank,
    pub liquids: Liquids,
    pub scenery: Arc<Scenery>,
    /// The solids, rigging, nozzles and markers that are not hidden, with their materials.
    pub drawables: Vec<Drawable>,
    /// The colour map of the spheres, or `None` if the liquid is drawn as a surface.
    pub legend: Option<Legend>,
}

impl World {
    pub fn new(frame: Frame, view: View, cache: &mut WorldCache) -> Self {
        let light = Light::new(&frame.scene, cache.panorama(&frame.scene.presentation.look));
        let scenery = Scenery::new(&frame, &Camera::new(&frame, &view), cache);
        Self::within(frame, view, light.into(), scenery.into())
    }

    fn within(frame: Frame, view: View, light: Arc<Light>, scenery: Arc<Scenery>) -> Self {
        let mut drawables = Drawable::all(&frame, scenery.surroundings != SEA);
        drawables.extend(Drawable::markers(&frame.scene, &view));
        drawables.retain(|drawable| !drawable.finish.hidden);
        Self {
            camera: Camera::new(&frame, &view),
            light,
            tank: Tank::new(&frame),
            liquids: liquid::liquids(&frame),
            scenery,
            drawables,
            legend: frame.legend(),
            frame,
            view,
        }
    }

    /// The world a moment earlier, for motion blur.
    pub fn earlier(&self, seconds: f64) -> Self {
        Self::within(
            self.frame.earlier(seconds),
            self.view,
            self.light.clone(),
            self.scenery.clone(),
        )
    }

    pub fn stage(&self) -> Stage {
        let Self { light, tank, scenery, .. } = self;
        // The liquid lies on a shadow catcher, and any other ground is below the floor.
        let gap = if scenery.surroundings == CATCHER { 0.0 } else { 1e-3 * tank.diagonal };
        Stage {
            tank_size: Float4::new(tank.size, tank.diagonal),
            sunlight: Float4::new(light.sunlight, light.sky.sun.y),
            environment: light.sky.environment,
            surroundings: scenery.surroundings,
            ground: (tank.ground - gap - 0.8 * scenery.thickness()) as f32,
            spare: 0.0,
        }
    }

    pub fn water_grid(&self) -> WaterGrid {
        self.scenery.water.as_ref().map(|water| water.grid).unwrap_or_default()
    }

    /// The box that the simulated liquid is shown in: the tank, less what is cut away or left to the open water.
    pub fn liquid_box(&self) -> (Vec3, Vec3) {
        let (Float4([left, back, right, front]), top) =
            (self.water_grid().bounds, self.tank.uncut_size);
        match self.scenery.water {
            Some(_) => (
                Vec3::new(left.into(), 0.0, back.into()),
                Vec3::new(right.into(), top.y, front.into()),
            ),
            None => (Vec3::zeros(), top),
        }
    }
}
