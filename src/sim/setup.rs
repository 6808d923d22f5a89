//! All that follows from a scene and doesn't change while it runs.

use std::collections::BTreeSet;

use anyhow::Result;

use super::emitters::Nozzle;
use super::layout::{Field, Float4};
use super::programs::Features;
use super::sizing;
use super::solid_table::SolidTable;
use super::units::{UNIT_DENSITY, Units};
use super::world;
use crate::compute::{Buffer, Queue};
use crate::scene::{Material, Method, Scene};

pub struct Setup {
    pub scene: Scene,
    pub units: Units,
    pub cells: [usize; 3],
    pub features: Features,
    /// The indices of the materials that particles may have.
    pub in_use: BTreeSet<usize>,
    pub materials: Buffer<Float4>,
    pub force_fields: Buffer<Field>,
    pub solids: SolidTable,
    pub nozzles: Vec<Nozzle>,
}

/// The materials of the scene's fluids and emitters, and those that `others` already have.
pub fn materials_in_use(scene: &Scene, others: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    let fluids = scene.fluids.iter().map(|fluid| fluid.material);
    fluids.chain(scene.emitters.iter().map(|emitter| emitter.material)).chain(others).collect()
}

pub fn features(scene: &Scene, in_use: &BTreeSet<usize>) -> Features {
    Features {
        solids: !scene.solids.is_empty() || !scene.drains.is_empty(),
        bodies: scene.solids.iter().any(|solid| solid.density.is_some()),
        mixture: in_use.len() > 1,
        wcsph: scene.solver.method == Method::Wcsph,
    }
}

impl Setup {
    pub fn new(
        queue: &Queue,
        scene: &Scene,
        spacing: f64,
        in_use: BTreeSet<usize>,
    ) -> Result<Self> {
        let units = Units { length: spacing };
        let materials: Vec<_> =
            scene.materials.iter().map(|material| device_material(material, units)).collect();
        let force_fields: Vec<_> =
            scene.forces.iter().map(|force| world::device_field(force, units)).collect();
        Ok(Self {
            scene: scene.clone(),
            units,
            cells: sizing::cells(scene, spacing)?,
            features: features(scene, &in_use),
            in_use,
            materials: queue.upload(&materials)?,
            force_fields: queue.upload(&force_fields)?,
            solids: SolidTable::new(queue, scene, units)?,
            nozzles: scene
                .emitters
                .iter()
                .map(|emitter| Nozzle::new(queue, emitter, units))
                .collect::<Result<_>>()?,
        })
    }

    /// The largest value of a property among the materials in use, or 0.
    pub fn most(&self, property: impl Fn(&Material) -> f64) -> f64 {
        self.in_use.iter().map(|index| property(&self.scene.materials[*index])).fold(0.0, f64::max)
    }

    /// In kg/m³.
    pub fn lightest_density(&self) -> f64 {
        let densities = self.in_use.iter().map(|index| self.scene.materials[*index].density);
        densities.reduce(f64::min).unwrap_or(UNIT_DENSITY)
    }
}

fn device_material(material: &Material, units: Units) -> Float4 {
    let values = [
        material.density / UNIT_DENSITY,
        material.viscosity / units.pressure(),
        material.surface_tension / units.surface_tension(),
        material.wall_friction,
    ];
    Float4(values.map(|value| value as f32))
}
