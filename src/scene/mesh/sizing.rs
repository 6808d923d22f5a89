//! How a model's coordinates become those of its shape.

use super::model::Model;
use super::vertices::{bounds, widen};
use crate::scene::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sizing {
    pub scale: Vec3,
    pub up: Up,
    /// After scaling it is centred, and its longest side is made this long.
    pub fit: Option<f64>,
    /// Whether it has an inside. `None`: as its holes suggest.
    pub closed: Option<bool>,
    pub terrain: Option<Terrain>,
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
    /// It is stretched to fill a box of this size, from the origin on.
    pub size: Option<Vec3>,
    /// The height of the tank's floor in its own frame. It reaches down past that.
    pub floor: f64,
}

impl Default for Sizing {
    fn default() -> Self {
        Self { scale: Vec3::repeat(1.0), up: Up::Y, fit: None, closed: None, terrain: None }
    }
}

impl Sizing {
    /// The vertices, and where their origin is on the file's map, if the file has map coordinates.
    pub fn apply(&self, model: &Model) -> (Vec<[f32; 3]>, Vec3) {
        let upright = |point: Vec3| match (point.component_mul(&self.scale), self.up) {
            (point, Up::Y) => point,
            (point, Up::Z) => Vec3::new(point.x, point.z, -point.y),
        };
        let (low, high) = bounds(&model.vertices);
        let (low, high) = (upright(low).inf(&upright(high)), upright(low).sup(&upright(high)));
        let (sides, origin, same) = (high - low, upright(model.origin), Vec3::repeat(1.0));

        let (zero, stretch, offset) = match (self.fit, self.terrain) {
            (Some(size), _) => ((low + high) / 2.0, same * size / sides.max(), Vec3::zeros()),
            (_, Some(Terrain { size: Some(size), .. })) => {
                // A picture's heights are from black to white, whatever it uses of them.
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
        let placed = |&at| (upright(widen(at)) - zero).component_mul(&stretch).cast::<f32>().into();
        (model.vertices.iter().map(placed).collect(), offset)
    }
}
