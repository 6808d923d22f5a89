//! The scene's materials, and which of them the particles have.

use std::collections::BTreeSet;

use crate::sim::error::Result;

use super::layout::Substance;
use super::units::{UNIT_DENSITY, UNIT_HEAT_CAPACITY, Units};
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::scene::{Material, ROOM_TEMPERATURE, World};

/// The materials that the scene pours, and those that `others` already have.
pub fn in_use(world: &World, others: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    world.indices_poured().chain(others).collect()
}

/// A new particle's field `heat`.
pub fn heat_of(material: &Material, temperature: Option<f64>, salinity: Option<f64>) -> Float4 {
    let temperature = temperature.unwrap_or(material.own_temperature());
    let is_solid = material.melting_point.is_some_and(|point| temperature < point);
    let values = [temperature - ROOM_TEMPERATURE, salinity.unwrap_or(0.0), is_solid.into(), 0.0];
    Float4(values.map(|value| value as f32))
}

fn substance(material: &Material, units: Units) -> Substance {
    let stress = |pascals: f64| (pascals / units.pressure()) as f32;
    let heat = |per_kilogram: f64| (per_kilogram * material.density / UNIT_HEAT_CAPACITY) as f32;
    Substance {
        yield_stress: stress(material.yield_stress),
        flow_index: material.flow_index as f32,
        friction: material.friction_angle.map_or(0.0, |angle| angle.to_radians().tan() as f32),
        cohesion: stress(material.cohesion),
        grain: (material.grain / units.length) as f32,
        strength: stress(material.strength),
        temperature: (material.own_temperature() - ROOM_TEMPERATURE) as f32,
        thinning: material.thinning as f32,
        expansion: material.expansion as f32,
        heat_capacity: heat(material.heat_capacity),
        conductivity: (material.conductivity / units.conductivity()) as f32,
        salt_diffusivity: (material.salt_diffusivity / units.length.powi(2)) as f32,
        melting_point: material
            .melting_point
            .map_or(0.0, |point| (point - ROOM_TEMPERATURE) as f32),
        latent_heat: material.melting_point.map_or(0.0, |_| heat(material.latent_heat)),
        melts: material.melting_point.is_some().into(),
        is_simple: material.is_simple().into(),
    }
}

pub struct Materials {
    pub all: Vec<Material>,
    /// The indices of the materials that particles may have.
    pub in_use: BTreeSet<usize>,
    /// Each material's density, viscosity, surface tension and wall friction, for
    /// `common/materials.cl`.
    pub table: Buffer<Float4>,
    pub substances: Buffer<Substance>,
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
            substances: queue
                .upload(&Vec::from_iter(world.materials.iter().map(|it| substance(it, units))))?,
            wetting,
            first: (entry(&first), cosine(&first)),
        })
    }

    /// The largest value of a property among the materials in use, or 0.
    pub fn most(&self, property: impl Fn(&Material) -> f64) -> f64 {
        self.in_use.iter().map(|index| property(&self.all[*index])).fold(0.0, f64::max)
    }

    pub fn any(&self, is_so: impl Fn(&Material) -> bool) -> bool {
        self.in_use.iter().any(|index| is_so(&self.all[*index]))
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
