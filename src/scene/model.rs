//! A scene as plain data. Units are SI and y is up. Every position is in the tank's own frame,
//! which has one corner of the tank at its origin and moves with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Cut, Emitter, Fluid, Geometry, Inlet, List, Look, Model, Oscillation, Outlet, Owner, Probe,
    Rope, Shape, Side, Solid, Style, Table, Track, Vec3, Waves,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub description: String,
    /// The side of the cube that a particle stands for. `None`: chosen for the device.
    pub spacing: Option<f64>,
    pub gravity: Vec3,
    /// Simulated seconds to a second on screen.
    pub time_scale: f64,
    pub tank: Tank,
    pub air: Air,
    pub solver: Solver,
    /// At most [`MAX_MATERIALS`]. Fluids, emitters and inlets hold indices into this.
    pub materials: Vec<Material>,
    pub fluids: Vec<Fluid>,
    pub solids: Vec<Solid>,
    pub ropes: Vec<Rope>,
    pub emitters: Vec<Emitter>,
    pub inlets: Vec<Inlet>,
    pub outlets: Vec<Outlet>,
    pub waves: Option<Waves>,
    /// Fluid that enters one of these shapes is removed.
    pub drains: Vec<Shape>,
    pub forces: Vec<Force>,
    pub probes: Vec<Probe>,
    pub tracks: Vec<Track>,
    /// Those of the entries that hold none themselves, as solids and probes do.
    pub names: BTreeMap<(List, usize), String>,
    /// `None`: one that frames what the tank holds.
    pub camera: Option<Camera>,
    pub look: Look,
}

pub const MAX_MATERIALS: usize = 16;
pub const MAX_SOLIDS: usize = 64;
/// The most fluids, ropes, emitters, drains, forces, probes or tracks that a scene may have, of each.
pub const MAX_ITEMS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Tank {
    pub size: Vec3,
    /// Which sides let fluid out, in the order −x, +x, −y, +y, −z, +z.
    pub open: [bool; 6],
    /// Whether its lid holds air, as well as liquid.
    pub sealed: bool,
    /// The most fluid there is room for, in m³, when emitters add some. `None`: what the
    /// emitters deliver, up to a limit.
    pub capacity: Option<f64>,
    /// Where it is in the room.
    pub position: Vec3,
    /// A rotation vector about the middle of the floor, in degrees.
    pub tilt: Vec3,
    /// Displacement, in metres.
    pub shake: Oscillation,
    /// Added to the tilt, in degrees.
    pub rock: Oscillation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Air {
    /// The atmosphere's, in Pa. Zero is a vacuum.
    pub pressure: f64,
    /// The exponent of its compression.
    pub gamma: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Flip,
    Dfsph,
    Wcsph,
}

impl Method {
    pub fn is_sph(self) -> bool {
        self != Self::Flip
    }

    /// As a scene file has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flip => "flip",
            Self::Dfsph => "dfsph",
            Self::Wcsph => "wcsph",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solver {
    pub method: Method,
    /// The mean compression that a step of FLIP or DFSPH may leave.
    pub tolerance: f64,
    /// `None`: adaptive.
    pub time_step: Option<f64>,
    /// How strongly particle noise is damped, from 0 to 1. Numerical, unlike viscosity.
    pub smoothing: f64,
    /// How strongly swirls are restored, from 0 to 1.
    pub vorticity: f64,
    /// WCSPH's bulk modulus, in Pa.
    pub stiffness: f64,
    /// WCSPH's δ, from 0 to 0.5.
    pub density_diffusion: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// kg/m³.
    pub density: f64,
    /// Pa·s.
    pub viscosity: f64,
    /// N/m.
    pub surface_tension: f64,
    /// In degrees, through the liquid, where its surface meets a wall.
    pub contact_angle: f64,
    /// From 0, free slip, to 1, no slip.
    pub wall_friction: f64,
    /// sRGB, from 0 to 1.
    pub color: [f32; 3],
    /// Whether it is the scene's air. That has no particles, and none of the properties above.
    pub is_air: bool,
}

/// An acceleration that is added to gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Force {
    /// A planet's gravity: `strength` m/s² at `radius`, linear inside and inverse square outside.
    Attractor { position: Vec3, strength: f64, radius: f64 },
    /// About the unit `axis`: `strength` m/s² at `radius`, linear inside and fading outside.
    Vortex { position: Vec3, axis: Vec3, strength: f64, radius: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    /// Vertical, in degrees.
    pub fov: f64,
}

impl Scene {
    /// The index of the material with this name. A preset is added if need be, and there is room.
    pub fn material_index(&mut self, name: &str) -> Option<usize> {
        self.materials.iter().position(|material| material.name == name).or_else(|| {
            let preset = Material::preset(name)?;
            (self.materials.len() < MAX_MATERIALS).then(|| {
                self.materials.push(preset);
                self.materials.len() - 1
            })
        })
    }

    /// The same scene with these materials first, in this order, so that particles which carry
    /// indices into them keep their meaning. Those that it lacks are added, if there is room.
    pub fn order_materials_like(&mut self, earlier: &[Material]) {
        let own = |name: &str| self.materials.iter().find(|material| material.name == name);
        let is_new = |material: &&Material| earlier.iter().all(|old| old.name != material.name);
        let kept = earlier.iter().map(|old| own(&old.name).unwrap_or(old));
        let ordered: Vec<_> = kept.chain(self.materials.iter().filter(is_new)).cloned().collect();
        if ordered.len() > MAX_MATERIALS {
            return;
        }
        let fluids = self.fluids.iter_mut().map(|fluid| &mut fluid.material);
        let emitters = self.emitters.iter_mut().map(|emitter| &mut emitter.material);
        for index in
            fluids.chain(emitters).chain(self.inlets.iter_mut().map(|inlet| &mut inlet.material))
        {
            let name = &self.materials[*index].name;
            *index = ordered.iter().position(|material| material.name == *name).unwrap_or(0);
        }
        self.materials = ordered;
    }

    /// The indices of the liquids of its fluids, emitters and inlets, with repeats.
    pub fn indices_poured(&self) -> impl Iterator<Item = usize> {
        let fluids = self.fluids.iter().map(|fluid| fluid.material);
        let emitters = self.emitters.iter().map(|emitter| emitter.material);
        let all = fluids.chain(emitters).chain(self.inlets.iter().map(|inlet| inlet.material));
        all.filter(|&index| !self.materials[index].is_air)
    }

    /// Each with its index. Where they overlap, air wins, and then the first one.
    pub fn fluids_by_precedence(&self) -> Vec<(usize, &Fluid)> {
        let mut fluids = Vec::from_iter(self.fluids.iter().enumerate());
        fluids.sort_by_key(|(_, fluid)| !self.materials[fluid.material].is_air);
        fluids
    }

    pub fn materials_poured(&self) -> impl Iterator<Item = &Material> {
        self.indices_poured().map(|index| &self.materials[index])
    }

    /// Whether it has no fluid, emitter or inlet, as when it is being built.
    pub fn is_dry(&self) -> bool {
        self.indices_poured().next().is_none()
    }

    /// Whether liquid is added while it runs.
    pub fn has_supply(&self) -> bool {
        self.emitters.iter().any(|it| !self.materials[it.material].is_air)
            || !self.inlets.is_empty()
    }

    /// The upright sides that have no inlet, outlet or paddle.
    pub fn free_sides(&self) -> impl DoubleEndedIterator<Item = Side> {
        let is_free = |side: &Side| {
            self.inlets.iter().all(|inlet| inlet.side != *side)
                && self.outlets.iter().all(|outlet| outlet.side != *side)
                && (self.waves.is_none() || *side != Side::LowX)
        };
        [Side::LowX, Side::LowZ, Side::HighZ, Side::HighX].into_iter().filter(is_free)
    }

    pub fn has_dye(&self) -> bool {
        self.fluids.iter().any(|fluid| fluid.dye.is_some())
            || self.emitters.iter().any(|emitter| emitter.dye.is_some())
            || self.inlets.iter().any(|inlet| inlet.dye.is_some())
            || self.tracks.iter().any(|track| track.target.key == "dye")
    }

    pub fn is_tracked(&self, owner: &Owner) -> bool {
        self.tracks.iter().any(|track| track.target.owner == *owner)
    }

    /// The depth of the still water at the waves' paddle, if there is any.
    pub fn wave_depth(&self) -> Option<f64> {
        let bounds = self.fluids.iter().map(|fluid| fluid.bounds(self.tank.size));
        let near = bounds.filter(|(low, _)| low.x < 0.25 * self.tank.size.x);
        let top = near.map(|(_, high)| high.y.min(self.tank.size.y)).reduce(f64::max);
        let held = self.outlets.iter().find_map(|outlet| outlet.level);
        self.waves?.depth.or(top).or(held).filter(|depth| *depth > 0.0)
    }

    /// The size of the part of the tank that the cut leaves.
    pub fn uncut_size(&self) -> Vec3 {
        let share = |cut| if self.look.cut == cut { self.look.cut_at.max(1e-3) } else { 1.0 };
        self.tank.size.component_mul(&Vec3::from([Cut::X, Cut::Y, Cut::Z].map(share)))
    }

    /// In 1/m, of the darkest liquid. It goes by the tank, so that a scene looks alike at any size.
    pub fn extinction(&self) -> f64 {
        30.0 / (self.tank.size.norm() * self.look.clarity)
    }

    /// The values at the two ends of the colour map. They come from the scene and not from the
    /// flow, so a colour keeps its meaning from frame to frame.
    pub fn range_of(&self, style: Style) -> [f64; 2] {
        let tops = self.fluids.iter().map(|fluid| fluid.bounds(self.tank.size).1.y);
        let height = tops.reduce(f64::max).unwrap_or(self.tank.size.y / 2.0);
        let height = height.clamp(0.05 * self.tank.size.y, self.tank.size.y);
        let head = self.gravity.norm().max(0.5) * height;
        let jets = self.emitters.iter().map(|emitter| emitter.speed);
        let speed = jets.fold((3.0 * head).sqrt(), f64::max);
        let densities = self.materials.iter().map(|material| material.density);
        let lightest = densities.clone().fold(f64::MAX, f64::min);
        let heaviest = densities.fold(0.0, f64::max);

        let given = self.look.range.filter(|_| style == self.look.style);
        let top = |usual: f64| {
            let digit = 10f64.powf(usual.log10().floor());
            given.unwrap_or((usual / digit).round() * digit)
        };
        match style {
            Style::Surface | Style::Speed => [0.0, top(speed)],
            Style::Pressure => [0.0, top(heaviest * head)],
            Style::Vorticity => [0.0, top(10.0 * speed / height)],
            Style::Density => {
                let top = given.unwrap_or(1.01 * heaviest);
                [(0.98 * lightest).min(0.99 * top), top]
            }
            Style::Material => [-0.5, MAX_MATERIALS as f64 - 0.5],
        }
    }

    /// Whether a solid is always where the scene puts it.
    pub fn stays_put(&self, index: usize) -> bool {
        let solid = &self.solids[index];
        let is_tracked = [List::Solid, List::Shape]
            .iter()
            .any(|list| self.is_tracked(&Owner::Entry(*list, index)));
        !solid.is_body()
            && !is_tracked
            && solid.spin == Vec3::zeros()
            && solid.oscillate.amplitude == Vec3::zeros()
    }

    /// The tables that its tracks follow, with repeats.
    pub fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.tracks.iter().filter_map(|track| Some(&track.source.as_ref()?.table))
    }

    /// The models that its meshes were made from, with repeats.
    pub fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        self.shapes().filter_map(|shape| match &shape.geometry {
            Geometry::Mesh(mesh) => Some(&mesh.model),
            _ => None,
        })
    }

    /// The shapes of its fluids, solids and drains.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        let fluids = self.fluids.iter().filter_map(Fluid::shape);
        fluids.chain(self.solids.iter().map(|solid| &solid.shape)).chain(&self.drains)
    }
}

impl Tank {
    /// A bit for each open side, as kernels and shaders take them.
    pub fn open_sides(&self) -> u32 {
        self.open.iter().enumerate().map(|(side, &open)| u32::from(open) << side).sum()
    }
}
