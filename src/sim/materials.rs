//! The scene's materials, and which of them the particles have.

use std::collections::BTreeSet;

use crate::sim::error::Result;

use super::units::{UNIT_DENSITY, Units};
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::scene::{Material, World};

/// The materials that the scene pours, and those that `others` already have.
pub fn in_use(world: &World, others: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    world.indices_poured().chain(others).collect()
}

pub struct Materials {
    pub all: Vec<Material>,
    /// The indices of the materials that particles may have.
    pub in_use: BTreeSet<usize>,
    /// Each material's density, viscosity, surface tension and wall friction, for
    /// `common/materials.cl`.
    pub table: Buffer<Float4>,
    /// The cosine of each material's contact angle.
    pub wetting: Buffer<f32>,
    /// The entries of `table` and `wetting` for the first material in use.
    pub first: (Float4, f32),
}

impl Materials {
    pub fn new(
        queue: &Queue,
        world: &World,
        units: Units,
        in_use: BTreeSet<usize>,
    ) -> Result<Self> {
        let entry = |material: &Material| {
            let values = [
                material.density / UNIT_DENSITY,
                material.viscosity / units.pressure(),
                material.surface_tension / units.surface_tension(),
                material.wall_friction,
            ];
            Float4(values.map(|value| value as f32))
        };
        let table = queue.upload(&Vec::from_iter(world.materials.iter().map(entry)))?;
        let cosine = |material: &Material| material.contact_angle.to_radians().cos() as f32;
        let wetting = queue.upload(&Vec::from_iter(world.materials.iter().map(cosine)))?;
        let first =
            in_use.first().map_or_else(Material::default, |&index| world.materials[index].clone());
        Ok(Self {
            all: world.materials.clone(),
            in_use,
            table,
            wetting,
            first: (entry(&first), cosine(&first)),
        })
    }

    /// The largest value of a property among the materials in use, or 0.
    pub fn most(&self, property: impl Fn(&Material) -> f64) -> f64 {
        self.in_use.iter().map(|index| property(&self.all[*index])).fold(0.0, f64::max)
    }

    /// The lowest density among the materials in use, in kg/m³.
    pub fn lightest_density(&self) -> f64 {
        let densities = self.in_use.iter().map(|index| self.all[*index].density);
        densities.reduce(f64::min).unwrap_or(UNIT_DENSITY)
    }

    /// Maps each material to an index in `world`: the one with the same name, or else the nearest
    /// index that exists.
    pub fn indices_in(&self, world: &World) -> Vec<usize> {
        let named = |name: &str| world.materials.iter().position(|material| material.name == name);
        let last = world.materials.len().saturating_sub(1);
        let index = |(index, old): (usize, &Material)| named(&old.name).unwrap_or(index.min(last));
        self.all.iter().enumerate().map(index).collect()
    }
}
