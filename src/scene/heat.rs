//! What has a temperature or a salinity in a scene.

use super::{List, Material, ROOM_TEMPERATURE, Scene, World};

/// Something that can bring heat or salt into the tank.
struct Supply {
    list: List,
    index: usize,
    /// That of its liquid, unless it is a solid.
    material: Option<usize>,
    temperature: Option<f64>,
    salinity: Option<f64>,
}

impl World {
    fn supplies(&self) -> Vec<Supply> {
        macro_rules! of {
            ($list:ident, $entries:ident, $material:expr) => {
                self.$entries.iter().enumerate().map(|(index, it)| Supply {
                    list: List::$list,
                    index,
                    material: $material(&self.$entries[index]),
                    temperature: it.temperature,
                    salinity: it.salinity,
                })
            };
        }
        (of!(Fluid, fluids, |it: &super::Fluid| Some(it.material)))
            .chain(of!(Emitter, emitters, |it: &super::Emitter| Some(it.material)))
            .chain(of!(Inlet, inlets, |it: &super::Inlet| Some(it.material)))
            .chain(of!(Sea, seas, |it: &super::Sea| Some(it.material)))
            .chain(of!(Solid, solids, |_| None))
            .collect()
    }

    /// The key of the first temperature, melting point or salinity that it has.
    pub(crate) fn first_heat(&self) -> Option<String> {
        let of_supply = |it: Supply| {
            let key = it.temperature.map(|_| "temperature").or(it.salinity.map(|_| "salinity"))?;
            Some(format!("{}.{}.{key}", it.list.key(), it.index))
        };
        let of_material = |it: &Material| {
            let key = it
                .melting_point
                .map(|_| "melting_point")
                .or(it.temperature.map(|_| "temperature"))?;
            Some(format!("materials.{}.{key}", it.name))
        };
        (self.supplies().into_iter().find_map(of_supply))
            .or_else(|| self.materials_poured().find_map(of_material))
    }

    /// The lowest and the highest temperature that its liquid can get, and then the same for the salinity.
    pub(crate) fn heat_ranges(&self) -> [[f64; 2]; 2] {
        let supplies = self.supplies();
        let own = |it: &Supply| it.material.map(|index| self.materials[index].own_temperature());
        let temperatures = supplies.iter().filter_map(|it| it.temperature.or(own(it)));
        let salinities = supplies.iter().filter_map(|it| it.salinity.or(it.material.map(|_| 0.0)));
        [Vec::from_iter(temperatures.chain([self.air.temperature])), salinities.collect()].map(
            |values| {
                [f64::min, f64::max].map(|end| values.iter().copied().reduce(end).unwrap_or(0.0))
            },
        )
    }
}

impl Scene {
    /// Whether anything in it has a temperature or a salinity.
    pub(crate) fn has_heat(&self) -> bool {
        self.world.first_heat().is_some()
            || self.world.air.temperature != ROOM_TEMPERATURE
            || (self.tracks.iter())
                .any(|it| ["temperature", "salinity", "melting_point"].contains(&it.target.key))
    }
}
