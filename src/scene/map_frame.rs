//! How a map's coordinates become the tank's.

use super::georeference::GeoKeys;
use super::{Mesh, Shape, Vec3};

/// Converts between the tank's frame and a map's, where a place is its east, its north and its height.
#[derive(Clone, Debug, PartialEq)]
pub struct MapFrame {
    /// The place of the tank's origin.
    origin: Vec3,
    /// The tank's metres in one unit of the map, along each of the map's axes.
    metres: Vec3,
    /// The map's coordinate system.
    pub keys: GeoKeys,
}

impl MapFrame {
    pub(crate) fn of_terrain(shape: &Shape) -> Option<Self> {
        let (Mesh { model, sizing, .. }, position) =
            (&**shape.as_mesh()?, shape.pose.translation.vector);
        let georeference = model.georeference.as_ref().filter(|_| sizing.is_upright_terrain())?;
        let (own, placement) = (Vec3::from(georeference.metres), sizing.placement(model));
        let stretch = sizing.scale.component_mul(&placement.stretch);
        let corner = model.origin
            + (placement.zero - position.component_div(&placement.stretch))
                .component_div(&sizing.scale);
        Some(Self {
            origin: map_axes(corner).component_div(&own),
            metres: own.component_mul(&stretch.xzy()),
            keys: georeference.keys.clone(),
        })
    }

    /// For a scene that has no map: metres from the tank's origin.
    pub fn local() -> Self {
        Self { origin: Vec3::zeros(), metres: Vec3::repeat(1.0), keys: GeoKeys::default() }
    }

    /// The point of the tank at a place on the map.
    pub fn to_tank(&self, place: Vec3) -> Vec3 {
        let [east, north, up] = (place - self.origin).component_mul(&self.metres).into();
        Vec3::new(east, up, -north)
    }

    /// The place on the map of a point of the tank.
    pub fn to_map(&self, point: Vec3) -> Vec3 {
        self.origin + map_axes(point).component_div(&self.metres)
    }
}

/// North is −z.
fn map_axes(point: Vec3) -> Vec3 {
    Vec3::new(point.x, -point.z, point.y)
}
