//! Everything that is drawn as triangles: solids, nozzles, drains and the hand.

use std::sync::Arc;

use anyhow::Result;
use nalgebra::{Isometry3, Point3, Translation3};

use super::camera::corners;
use super::gl::{Buffer, Draw, Gl, Vertices};
use super::meshes::{self, Corner};
use super::{Frame, Part, View};
use crate::scene::{Emitter, Finish, Geometry, Mesh, Opening, Texture, Vec3, linear};

const METAL: [f32; 3] = [0.78, 0.74, 0.68];
const DRAIN: [f32; 3] = [0.1, 0.1, 0.12];
const HAND: [f32; 3] = [1.0, 0.85, 0.55];

/// What a drawable is to the liquid and to the pointer.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solid,
    /// It looks solid, but the liquid passes through it.
    Fitting,
    /// It only shows where something is.
    Marker,
    Floor,
    Wall,
}

pub struct Drawable {
    pub part: Option<Part>,
    pub role: Role,
    pub geometry: Geometry,
    pub pose: Isometry3<f64>,
    pub hollow: Option<f64>,
    /// sRGB.
    pub color: [f32; 3],
    pub finish: Finish,
    /// So as not to hide the liquid inside it.
    pub is_glass: bool,
}

impl Drawable {
    /// An opaque fitting, which can't be selected.
    pub fn plain(geometry: Geometry, pose: Isometry3<f64>, color: [f32; 3]) -> Self {
        let (role, finish) = (Role::Fitting, Finish { roughness: 0.5, ..Finish::default() });
        Self { part: None, role, geometry, pose, hollow: None, color, finish, is_glass: false }
    }

    pub fn all(frame: &Frame, view: &View) -> Vec<Self> {
        let scene = &frame.scene;
        let solids = scene.world.solids.iter().zip(&frame.solids).enumerate().map(
            |(index, (solid, &pose))| {
                let is_vessel = solid.hollow.is_some() && !solid.is_body();
                Self {
                    part: Some(Part::Solid(index)),
                    role: Role::Solid,
                    hollow: solid.hollow,
                    finish: solid.finish,
                    is_glass: solid.finish.glass.map_or(is_vessel, |glass| glass > 0.5),
                    ..Self::plain(solid.shape.geometry.clone(), pose, solid.color)
                }
            },
        );
        let nozzles = scene
            .world
            .emitters
            .iter()
            .enumerate()
            .map(|(index, emitter)| Self::nozzle(index, emitter));
        let glass = |geometry, pose, color| Self {
            role: Role::Marker,
            is_glass: true,
            ..Self::plain(geometry, pose, color)
        };
        let drains =
            scene.world.drains.iter().map(|drain| glass(drain.geometry.clone(), drain.pose, DRAIN));
        let hand = view
            .hand
            .map(|(position, radius)| glass(Geometry::Sphere { radius }, position.into(), HAND));
        let rods = super::rigging::parts(scene, &frame.solids).into_iter();
        let rods = rods.map(|rod| Self::plain(rod.geometry, rod.pose, rod.color));
        solids.chain(rods).chain(nozzles).chain(drains).chain(hand).collect()
    }

    /// A short pipe that ends at the opening.
    fn nozzle(index: usize, emitter: &Emitter) -> Self {
        const WALL: f64 = 0.58;
        let half_length = 0.5 * emitter.opening.area().sqrt();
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
        let pose = emitter.pose() * Translation3::new(0.0, -half_length, 0.0);
        let finish = Finish { roughness: 0.3, metal: 1.0, ..Finish::default() };
        Self { part: Some(Part::Emitter(index)), finish, ..Self::plain(geometry, pose, METAL) }
    }

    /// The share of the light that passes into it.
    pub fn glass(&self) -> f64 {
        self.finish.glass.unwrap_or(self.is_glass.into())
    }

    /// Whether it is painted as rock and turf.
    pub fn is_ground(&self) -> bool {
        let is_terrain = matches!(&self.geometry, Geometry::Mesh(mesh) if mesh.is_terrain());
        self.finish.texture == Texture::Ground
            || (self.finish.texture == Texture::Auto && is_terrain)
    }

    /// The corners of a box around it.
    pub fn corners(&self) -> [Vec3; 8] {
        let (min, max) = self.geometry.bounds();
        corners(min, max).map(|corner| (self.pose * Point3::from(corner)).coords)
    }
}

struct Model {
    buffer: Buffer,
    corners: usize,
}

impl Model {
    fn new(gl: &Gl, corners: &[Corner]) -> Result<Self> {
        Ok(Self { buffer: Buffer::new(gl, bytemuck::cast_slice(corners))?, corners: corners.len() })
    }
}

/// The vertex buffers of every shape in use.
pub struct Models {
    cube: Model,
    sphere: Model,
    cylinder: Model,
    meshes: Vec<(Arc<Mesh>, Model)>,
    most_triangles: usize,
}

impl Models {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            cube: Model::new(gl, &meshes::cube())?,
            sphere: Model::new(gl, &meshes::sphere())?,
            cylinder: Model::new(gl, &meshes::cylinder())?,
            meshes: Vec::new(),
            most_triangles: 0,
        })
    }

    /// Uploads the meshes that are new, and forgets those that are gone.
    pub fn update(&mut self, gl: &Gl, drawables: &[Drawable], most_triangles: usize) -> Result<()> {
        let mut old = std::mem::take(&mut self.meshes);
        if std::mem::replace(&mut self.most_triangles, most_triangles) != most_triangles {
            old.clear();
        }
        for drawable in drawables {
            if let Geometry::Mesh(mesh) = &drawable.geometry
                && !self.meshes.iter().any(|(known, _)| Arc::ptr_eq(known, mesh))
            {
                self.meshes.push(
                    match old.iter().position(|(known, _)| Arc::ptr_eq(known, mesh)) {
                        Some(index) => old.swap_remove(index),
                        None => {
                            let corners = meshes::shade(mesh, &mesh.simplified(most_triangles));
                            (mesh.clone(), Model::new(gl, &corners)?)
                        }
                    },
                );
            }
        }
        Ok(())
    }

    /// The call that draws a drawable that [`Self::update`] has seen.
    pub fn draw(&self, drawable: &Drawable, view: &View) -> Draw {
        let (model, scale) = match &drawable.geometry {
            Geometry::Box { half_size } => (&self.cube, *half_size),
            Geometry::Sphere { radius } => (&self.sphere, Vec3::repeat(*radius)),
            Geometry::Cylinder { radius, half_height } => {
                (&self.cylinder, Vec3::new(*radius, *half_height, *radius))
            }
            Geometry::Mesh(mesh) => {
                let known = self.meshes.iter().find(|(known, _)| Arc::ptr_eq(known, mesh));
                (&known.expect("the mesh was uploaded").1, Vec3::repeat(1.0))
            }
        };
        let [red, green, blue] = drawable.color.map(linear);
        let selected = drawable.part.is_some() && drawable.part == view.selected;
        Draw {
            roughness: if drawable.is_ground() {
                0.9
            } else {
                drawable.finish.roughness.max(0.2) as f32
            },
            vertices: Vertices::triangles(model.corners).read_from(model.buffer.name(), 2),
            parameters: [red, green, blue, f32::from(selected)],
            model: drawable.pose.to_matrix().prepend_nonuniform_scaling(&scale).cast(),
            ..Draw::default()
        }
    }
}
