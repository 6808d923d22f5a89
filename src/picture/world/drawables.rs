//! Everything that is drawn besides the liquid and the tank: solids, rigging, nozzles and markers.

use std::sync::Arc;

use nalgebra::{Isometry3, Point3, Translation3};

use super::camera::corners;
use super::frame::Frame;
use super::layout::*;
use super::rigging;
use super::view::{Part, View};
use crate::scene::{
    Emitter, Finish, Geometry, List, Mark, Object, Opening, Paint, Scene, Tank, Texture, UNPAINTED,
    Vec3,
};

const METAL: [f32; 3] = [0.78, 0.74, 0.68];
const DRAIN: [f32; 3] = [0.1, 0.1, 0.12];
const HAND: [f32; 3] = [1.0, 0.85, 0.55];

/// How a drawable interacts with the liquid and the pointer.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solid,
    /// It looks solid, but the liquid passes through it.
    Fitting,
    /// It only shows where something is.
    Marker,
    Floor,
    Wall,
    /// What goes on from the terrain.
    Land,
}

#[derive(Clone)]
pub struct Drawable {
    pub part: Option<Part>,
    pub role: Role,
    pub geometry: Geometry,
    pub pose: Isometry3<f64>,
    pub hollow: Option<f64>,
    /// sRGB.
    pub color: [f32; 3],
    pub finish: Finish,
    /// Whether it is transparent. A fixed hollow solid is, so that the liquid inside it shows.
    pub is_glass: bool,
}

impl Drawable {
    /// An opaque fitting, which can't be selected.
    pub fn plain(geometry: Geometry, pose: Isometry3<f64>, color: [f32; 3]) -> Self {
        let (role, finish) = (Role::Fitting, Finish { roughness: 0.5, ..Finish::default() });
        Self { part: None, role, geometry, pose, hollow: None, color, finish, is_glass: false }
    }

    /// The solids, their rigging and the nozzles.
    pub fn all(frame: &Frame, shows_paddle: bool) -> Vec<Self> {
        let scene = &frame.scene;
        let solids = scene.world.solids.iter().zip(&frame.solids).enumerate().map(
            |(index, (solid, &pose))| {
                let is_vessel = solid.hollow.is_some() && !solid.is_body();
                let posed = solid.deforming().map(|it| Geometry::Mesh(it.at(frame.time)));
                Self {
                    part: Some(Part::Solid(index)),
                    role: Role::Solid,
                    hollow: solid.hollow,
                    finish: solid.finish,
                    is_glass: !solid.finish.holdout
                        && solid.finish.glass.map_or(is_vessel, |glass| glass > 0.5),
                    ..Self::plain(
                        posed.unwrap_or_else(|| solid.shape.geometry.clone()),
                        pose,
                        solid.color,
                    )
                }
            },
        );
        let nozzles = scene
            .world
            .emitters
            .iter()
            .enumerate()
            .filter(|(index, _)| {
                !Object::Entry(List::Emitter, *index).has_mark(Mark::Hidden, scene)
            })
            .map(|(index, emitter)| Self::nozzle(index, emitter, frame.spacing));
        let rods = rigging::parts(scene, &frame.solids, shows_paddle).into_iter();
        let rods = rods.map(|rod| Self::plain(rod.geometry, rod.pose, rod.color));
        solids
            .flat_map(|solid| solid.images(&scene.world.tank))
            .chain(rods)
            .chain(nozzles)
            .collect()
    }

    /// Itself, and in a periodic tank again where it comes in by the other side.
    fn images(self, tank: &Tank) -> impl Iterator<Item = Self> + use<> {
        let bounds = self.geometry.bounds_at(self.pose);
        let shifts = tank.periods().window(bounds).images(bounds, (Vec3::zeros(), tank.size));
        shifts
            .into_iter()
            .map(move |shift| Self { pose: Translation3::from(shift) * self.pose, ..self.clone() })
    }

    /// The drains and the hand, if a view shows them.
    pub fn markers(scene: &Scene, view: &View) -> Vec<Self> {
        let glass = |geometry, pose, color| Self {
            role: Role::Marker,
            is_glass: true,
            ..Self::plain(geometry, pose, color)
        };
        let drains = scene
            .world
            .drains
            .iter()
            .enumerate()
            .filter(|(index, _)| !Object::Entry(List::Drain, *index).has_mark(Mark::Hidden, scene))
            .filter(|_| view.shows_drains)
            .map(|(_, drain)| glass(drain.geometry.clone(), drain.pose, DRAIN));
        let hand = view
            .hand
            .map(|(position, radius)| glass(Geometry::Sphere { radius }, position.into(), HAND));
        drains.chain(hand).collect()
    }

    /// Its mesh, or a short pipe. That ends a little past the opening, where the surface of its jet has its full width.
    fn nozzle(index: usize, emitter: &Emitter, spacing: f64) -> Self {
        const WALL: f64 = 0.58;
        let finish = Finish { roughness: 0.3, metal: 1.0, ..Finish::default() };
        let fitting = |geometry, pose| Self {
            part: Some(Part::Emitter(index)),
            finish,
            ..Self::plain(geometry, pose, METAL)
        };
        if let Some(mesh) = &emitter.mesh {
            return fitting(
                mesh.geometry.clone(),
                Translation3::from(emitter.position) * mesh.pose,
            );
        }
        let (inner, outer) = (emitter.area().sqrt(), spacing.min(emitter.span()));
        let half_length = (inner + outer) / 2.0;
        let geometry = match emitter.opening {
            Opening::Round { diameter } => {
                Geometry::Cylinder { radius: WALL * diameter, half_height: half_length }
            }
            Opening::Rectangle { width, height } => {
                let rim = (WALL - 0.5) * width.min(height);
                Geometry::Box {
                    half_size: Vec3::new(width / 2.0 + rim, half_length, height / 2.0 + rim),
                }
            }
        };
        fitting(geometry, emitter.pose() * Translation3::new(0.0, outer - half_length, 0.0))
    }

    /// The colours of its mesh's file, unless it has been given a colour.
    pub fn paint(&self) -> Option<&Arc<Paint>> {
        let Geometry::Mesh(mesh) = &self.geometry else { return None };
        mesh.paint().filter(|_| self.color == UNPAINTED)
    }

    /// The share of the light that passes into it.
    pub fn glass(&self) -> f64 {
        if self.finish.holdout { 0.0 } else { self.finish.glass.unwrap_or(self.is_glass.into()) }
    }

    pub fn is_terrain(&self) -> bool {
        matches!(&self.geometry, Geometry::Mesh(mesh) if mesh.is_terrain())
    }

    /// Its texture, as the kernels and shaders know it.
    pub fn texture(&self) -> i32 {
        match self.finish.texture {
            Texture::Auto if self.is_terrain() => TERRAIN_SOIL,
            Texture::Auto | Texture::Plain => PLAIN,
            Texture::Wood => WOOD,
            Texture::Stone => STONE,
            Texture::Sand => SAND,
            Texture::Ground => TERRAIN_SOIL,
            Texture::Tiles => TILES,
            Texture::Paving => PAVING,
            Texture::Planks => PLANKS,
        }
    }

    /// The corners of a box around it.
    pub fn corners(&self) -> [Vec3; 8] {
        let (min, max) = self.geometry.bounds();
        corners(min, max).map(|corner| (self.pose * Point3::from(corner)).coords)
    }
}
