//! The physical part of a scene: the tank, and all that is in it.

use std::sync::Arc;

use super::{
    Emitter, Fluid, HeldLevel, Inlet, List, MapFrame, Material, Model, Oscillation, Outlet, Probe,
    Rain, Rope, Sea, Shape, Side, Solid, Vec3, Waves,
};
use crate::tables::Channel;

pub const MAX_MATERIALS: usize = 16;
/// The kernels keep a solid's index in ten bits.
pub const MAX_SOLIDS: usize = 1000;
/// The limit on each of a scene's other lists.
pub const MAX_ITEMS: usize = 256;

/// What is simulated and measured.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// In m/s².
    pub gravity: Vec3,
    /// The box that holds everything else.
    pub tank: Tank,
    /// The atmosphere, and the air that the liquid traps.
    pub air: Air,
    /// Fluids, emitters, inlets, seas and rain hold indices into this list. A new scene has water at index 0.
    pub materials: Vec<Material>,
    /// The liquid that is there at the start.
    pub fluids: Vec<Fluid>,
    /// Obstacles, vessels and floating bodies. Ropes and probes hold indices into this list.
    pub solids: Vec<Solid>,
    /// Ropes that tie bodies to fixed points.
    pub ropes: Vec<Rope>,
    /// Nozzles.
    pub emitters: Vec<Emitter>,
    /// Sides of the tank through which a river enters.
    pub inlets: Vec<Inlet>,
    /// Sides of the tank through which a river leaves.
    pub outlets: Vec<Outlet>,
    /// Sides of the tank with open water beyond them.
    pub seas: Vec<Sea>,
    /// Rain on the whole tank.
    pub rain: Option<Rain>,
    /// A wave maker at the tank's −x side.
    pub waves: Option<Waves>,
    /// Liquid that enters one of these shapes is removed.
    pub drains: Vec<Shape>,
    /// Force fields.
    pub forces: Vec<Force>,
    /// Measuring instruments. They don't affect the flow.
    pub probes: Vec<Probe>,
}

/// The box that holds the liquid. One of its corners is the origin of every position in the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Tank {
    /// Its width, height and depth.
    pub size: Vec3,
    /// Which sides let liquid out, in the order −x, +x, −y, +y, −z, +z.
    pub open: [bool; 6],
    /// Along x and along z, whether what leaves by one side comes in by the other.
    pub periodic: [bool; 2],
    /// Whether its lid holds air, as well as liquid.
    pub sealed: bool,
    /// The volume of liquid at which emitters, inlets, seas and rain wait, in m³. With `None` it is chosen from
    /// what the emitters deliver.
    pub capacity: Option<f64>,
    /// The floor's roughness, as Manning's n. With `None` it is smooth.
    pub manning: Option<f64>,
    /// Where it stands in the room.
    pub position: Vec3,
    /// A rotation vector about the middle of the floor, in degrees.
    pub tilt: Vec3,
    /// A motion to and fro, in metres.
    pub shake: Oscillation,
    /// A turning to and fro, in degrees. It is added to the tilt.
    pub rock: Oscillation,
}

/// The air above the liquid and in its bubbles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Air {
    /// The atmosphere's pressure, in Pa. Zero is a vacuum.
    pub pressure: f64,
    /// The polytropic exponent: trapped air keeps its pressure times its volume to this power.
    pub gamma: f64,
    /// In °C.
    pub temperature: f64,
    /// The coefficient of heat transfer between it and a liquid's surface, in W/(m²·K).
    pub heat_transfer: f64,
}

/// An acceleration that is added to gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Force {
    /// A planet's gravity. It grows linearly up to the radius, and falls with the inverse square beyond.
    Attractor {
        /// Its centre.
        position: Vec3,
        /// The acceleration at the radius, in m/s².
        strength: f64,
        /// The distance at which it is strongest.
        radius: f64,
    },
    /// A swirl about a line. It grows linearly up to the radius, and fades beyond.
    Vortex {
        /// A point on the line.
        position: Vec3,
        /// The line's direction. Seen from there, the swirl is anticlockwise.
        axis: Vec3,
        /// The acceleration at the radius, in m/s².
        strength: f64,
        /// The distance at which it is strongest.
        radius: f64,
    },
}

impl World {
    /// The index of the material with this name. A preset is added if need be, and there is room.
    pub(crate) fn material_index(&mut self, name: &str) -> Option<usize> {
        self.materials.iter().position(|material| material.name == name).or_else(|| {
            let preset = Material::preset(name)?;
            (self.materials.len() < MAX_MATERIALS).then(|| {
                self.materials.push(preset);
                self.materials.len() - 1
            })
        })
    }

    /// Puts these materials first, in this order, so that particles which carry indices into them
    /// keep their meaning. Those that it lacks are added, if there is room.
    pub(crate) fn order_materials_like(&mut self, earlier: &[Material]) {
        let own = |name: &str| self.materials.iter().find(|material| material.name == name);
        let is_new = |material: &&Material| earlier.iter().all(|old| old.name != material.name);
        let kept = earlier.iter().map(|old| own(&old.name).unwrap_or(old));
        let ordered: Vec<_> = kept.chain(self.materials.iter().filter(is_new)).cloned().collect();
        if ordered.len() > MAX_MATERIALS {
            return;
        }
        let fluids = self.fluids.iter_mut().map(|fluid| &mut fluid.material);
        let emitters = self.emitters.iter_mut().map(|emitter| &mut emitter.material);
        let inlets = self.inlets.iter_mut().map(|inlet| &mut inlet.material);
        for index in fluids
            .chain(emitters)
            .chain(inlets)
            .chain(self.seas.iter_mut().map(|sea| &mut sea.material))
            .chain(self.rain.as_mut().map(|rain| &mut rain.material))
        {
            let name = &self.materials[*index].name;
            *index = ordered.iter().position(|material| material.name == *name).unwrap_or(0);
        }
        self.materials = ordered;
    }

    /// The indices of the liquids of its fluids, emitters, inlets, seas and rain, with repeats.
    pub(crate) fn indices_poured(&self) -> impl Iterator<Item = usize> {
        let fluids = self.fluids.iter().map(|fluid| fluid.material);
        let emitters = self.emitters.iter().map(|emitter| emitter.material);
        let all = fluids.chain(emitters).chain(self.inlets.iter().map(|inlet| inlet.material));
        all.chain(self.seas.iter().map(|sea| sea.material))
            .chain(self.rain.map(|rain| rain.material))
            .filter(|&index| !self.materials[index].is_air)
    }

    /// Each with its index. Where they overlap, air wins, and then the first one.
    pub(crate) fn fluids_by_precedence(&self) -> Vec<(usize, &Fluid)> {
        let mut fluids = Vec::from_iter(self.fluids.iter().enumerate());
        fluids.sort_by_key(|(_, fluid)| !self.materials[fluid.material].is_air);
        fluids
    }

    pub(crate) fn materials_poured(&self) -> impl Iterator<Item = &Material> {
        self.indices_poured().map(|index| &self.materials[index])
    }

    /// The columns that the probes' readings have, in their order.
    pub fn channels(&self) -> Vec<Channel> {
        self.probes.iter().flat_map(Probe::channels).collect()
    }

    /// Whether it has no fluid, emitter, inlet, sea or rain that gives liquid.
    pub fn is_dry(&self) -> bool {
        self.indices_poured().next().is_none()
    }

    /// Whether liquid is added while it runs.
    pub(crate) fn has_supply(&self) -> bool {
        self.emitters.iter().any(|it| !self.materials[it.material].is_air)
            || self.has_endless_supply()
    }

    /// Whether it has a river, a sea or rain, whose particles get more room as they need it.
    pub fn has_endless_supply(&self) -> bool {
        !self.inlets.is_empty() || !self.seas.is_empty() || self.rain.is_some()
    }

    /// The map of the first terrain that comes from a raster.
    pub fn map_frame(&self) -> Option<MapFrame> {
        self.solids.iter().find_map(|solid| MapFrame::of_terrain(&solid.shape))
    }

    /// Whether the floor or a fixed solid has a Manning's n.
    pub(crate) fn has_rough_bed(&self) -> bool {
        self.tank.manning.is_some() || self.solids.iter().any(Solid::is_rough)
    }

    /// The side of each inlet, outlet and sea, with its list and its index there.
    pub(crate) fn open_ends(&self) -> impl Iterator<Item = (List, usize, Side)> {
        let inlets = self.inlets.iter().enumerate().map(|(at, it)| (List::Inlet, at, it.side));
        let outlets = self.outlets.iter().enumerate().map(|(at, it)| (List::Outlet, at, it.side));
        let seas = self.seas.iter().enumerate().map(|(at, it)| (List::Sea, at, it.side));
        inlets.chain(outlets).chain(seas)
    }

    /// The outlets that have a level, and then the seas. An outlet gives back the heaviest liquid, which is the one
    /// that lies deepest.
    pub(crate) fn held_levels(&self) -> impl Iterator<Item = HeldLevel> {
        let density = |index: &usize| self.materials[*index].density;
        let heaviest = self.indices_poured().max_by(|a, b| density(a).total_cmp(&density(b)));
        let material = heaviest.unwrap_or(0);
        let outlets = self.outlets.iter().filter_map(move |&Outlet { side, level }| {
            Some(HeldLevel {
                side,
                level: level?,
                material,
                dye: None,
                temperature: None,
                salinity: None,
                is_sea: false,
            })
        });
        outlets.chain(self.seas.iter().map(
            |&Sea { side, level, material, dye, temperature, salinity }| HeldLevel {
                side,
                level,
                material,
                dye,
                temperature,
                salinity,
                is_sea: true,
            },
        ))
    }

    /// The upright sides that are not periodic, and have no inlet, outlet, sea or paddle.
    pub(crate) fn free_sides(&self) -> impl DoubleEndedIterator<Item = Side> {
        let is_free = |side: &Side| {
            self.open_ends().all(|(.., taken)| taken != *side)
                && !self.tank.is_periodic(side.index())
                && (self.waves.is_none() || *side != Side::LowX)
        };
        [Side::LowX, Side::LowZ, Side::HighZ, Side::HighX].into_iter().filter(is_free)
    }

    /// The depth of the still water at the waves' paddle, if there is any.
    pub(crate) fn wave_depth(&self) -> Option<f64> {
        let bounds = self.fluids.iter().map(|fluid| fluid.bounds(self.tank.size));
        let near = bounds.filter(|(low, _)| low.x < 0.25 * self.tank.size.x);
        let top = near.map(|(_, high)| high.y.min(self.tank.size.y)).reduce(f64::max);
        let held = self.held_levels().next().map(|held| held.level);
        self.waves?.depth.or(top).or(held).filter(|depth| *depth > 0.0)
    }

    /// The models that its meshes and its rasters of roughness were made from, with repeats.
    pub(crate) fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        let rasters = self.solids.iter().filter_map(|solid| Some(&solid.manning_map.as_ref()?.0));
        let nozzles = self.emitters.iter().filter_map(|emitter| emitter.mesh.as_ref());
        self.shapes().chain(nozzles).flat_map(Shape::models).chain(rasters)
    }

    /// The shapes of its fluids, solids and drains.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = &Shape> {
        let fluids = self.fluids.iter().filter_map(Fluid::shape);
        fluids.chain(self.solids.iter().map(|solid| &solid.shape)).chain(&self.drains)
    }
}

impl Tank {
    /// Whether a side, by its index, is neither open nor periodic.
    pub(crate) fn has_wall(&self, side: usize) -> bool {
        !self.open[side] && !self.is_periodic(side)
    }

    /// A bit for each side that has no wall, as kernels and shaders take them.
    pub(crate) fn open_sides(&self) -> u32 {
        (0..6).map(|side| u32::from(!self.has_wall(side)) << side).sum()
    }
}
