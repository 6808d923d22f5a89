//! Transforms a model's coordinates to those of its shape in the scene.

use nalgebra::{Matrix3, Matrix4};

use super::animation::Playback;
use super::model::Model;
use super::vertices::{bounds, widen};
use crate::scene::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sizing {
    pub scale: Vec3,
    pub up: Up,
    /// If set, the scaled mesh is centred, and resized so that its longest side has this length.
    pub fit: Option<f64>,
    /// Whether the mesh has an inside. If `None`, this is decided from its holes.
    pub closed: Option<bool>,
    pub terrain: Option<Terrain>,
    pub playback: Playback,
}

/// The file's axis that points up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Up {
    Y,
    Z,
}

/// A sheet that is solid below.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terrain {
    /// If set, the terrain is stretched to fill a box of this size, with a corner at the origin.
    pub size: Option<Vec3>,
    /// The height of the tank's floor in the terrain's frame. The ground extends below it.
    pub floor: f64,
}

impl Default for Sizing {
    fn default() -> Self {
        Self {
            scale: Vec3::repeat(1.0),
            up: Up::Y,
            fit: None,
            closed: None,
            terrain: None,
            playback: Playback::default(),
        }
    }
}

/// Where a model's scaled and upright vertices go: `zero` is taken from each, and the rest is stretched.
pub struct Placement {
    pub zero: Vec3,
    pub stretch: Vec3,
    /// The map coordinates of `zero`, if the file has map coordinates.
    offset: Vec3,
}

impl Sizing {
    /// Returns the transformed vertices, and the map coordinates of their origin if the file has
    /// map coordinates.
    pub fn apply(&self, model: &Model) -> (Vec<[f32; 3]>, Vec3) {
        let Placement { zero, stretch, offset } = self.placement(model);
        let placed =
            |&at| (self.upright(widen(at)) - zero).component_mul(&stretch).cast::<f32>().into();
        (model.vertices.iter().map(placed).collect(), offset)
    }

    /// What [`apply`](Self::apply) does to a point.
    pub fn matrix(&self, model: &Model) -> Matrix4<f64> {
        let Placement { zero, stretch, .. } = self.placement(model);
        let upright = Matrix3::from_columns(
            &[Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| self.upright(axis)),
        );
        upright.to_homogeneous().append_translation(&-zero).append_nonuniform_scaling(&stretch)
    }

    pub fn is_upright_terrain(&self) -> bool {
        self.terrain.is_some() && self.up == Up::Y
    }

    fn upright(&self, point: Vec3) -> Vec3 {
        match (point.component_mul(&self.scale), self.up) {
            (point, Up::Y) => point,
            (point, Up::Z) => Vec3::new(point.x, point.z, -point.y),
        }
    }

    pub fn placement(&self, model: &Model) -> Placement {
        let upright = |point| self.upright(point);
        let (low, high) = bounds(&model.vertices);
        let (low, high) = (upright(low).inf(&upright(high)), upright(low).sup(&upright(high)));
        let (sides, origin, same) = (high - low, upright(model.origin), Vec3::repeat(1.0));

        let (zero, stretch, offset) = match (self.fit, self.terrain) {
            (Some(size), _) => ((low + high) / 2.0, same * size / sides.max(), Vec3::zeros()),
            (_, Some(Terrain { size: Some(size), .. })) => {
                // A height map's range is from black to white, whichever grey levels it uses.
                let (bottom, height) =
                    if model.is_picture() { (0.0, 1.0) } else { (low.y, sides.y) };
                let sides = Vec3::new(sides.x, height, sides.z);
                let stretch =
                    size.zip_map(&sides, |size, side| if side > 0.0 { size / side } else { 1.0 });
                (Vec3::new(low.x, bottom, low.z), stretch, Vec3::zeros())
            }
            (_, Some(_)) if origin != Vec3::zeros() => {
                let corner = Vec3::new(low.x, -origin.y, low.z);
                (corner, same, origin + corner)
            }
            _ => (Vec3::zeros(), same, origin),
        };
        Placement { zero, stretch, offset }
    }
}
