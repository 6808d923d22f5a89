//! Imports 2D scenes. Such a scene lies in the plane z = 0, and becomes a slab two spacings deep
//! around that plane.

use std::f64::consts::FRAC_PI_2;

use anyhow::{Context, Result};
use nalgebra::{Point3, UnitQuaternion};

use super::notes::Notes;
use crate::scene::formats::toml::tidy;
use crate::scene::mesh::Sizing;
use crate::scene::{Geometry, Mesh, Opening, Scene, Shape, Vec3};

const LAYERS: f64 = 2.0;
/// A body's depth as a fraction of the slab's. It is below 1 so that the body doesn't rub on the
/// slab's sides.
const BODY_DEPTH: f64 = 0.99;

#[derive(Clone, Copy)]
pub struct Slab {
    /// This is `None` in a 3D scene.
    pub depth: Option<f64>,
}

impl Slab {
    pub fn new(is_2d: bool, spacing: f64) -> Self {
        Self { depth: is_2d.then_some(LAYERS * spacing) }
    }

    /// Gives a box the slab's extent in z. In a 2D scene a box's own z is arbitrary, and often
    /// empty.
    pub fn across(self, (mut low, mut high): (Vec3, Vec3)) -> (Vec3, Vec3) {
        if let Some(depth) = self.depth {
            (low.z, high.z) = (-depth / 2.0, depth / 2.0);
        }
        (low, high)
    }

    /// Keeps every motion in the plane. Fixed solids stay whole, and the slab cuts through them.
    pub fn flatten(self, scene: &mut Scene, notes: &mut Notes) -> Result<()> {
        let Some(depth) = self.depth else { return Ok(()) };
        notes.approximated("the 2D flow runs in a tank two spacings deep");
        // FLIP applies no friction at a flat tank's front and back, so only SPH needs this.
        let has_friction =
            scene.world.materials.iter().any(|material| material.wall_friction > 0.0);
        if scene.solver.method.is_sph() && has_friction {
            notes.approximated(
                "walls have no friction, or the tank's front and back would brake it",
            );
            scene.world.materials.iter_mut().for_each(|material| material.wall_friction = 0.0);
        }
        scene.world.fluids.iter_mut().for_each(|fluid| fluid.velocity.z = 0.0);
        scene.world.gravity.z = 0.0;
        for (index, emitter) in scene.world.emitters.iter_mut().enumerate() {
            emitter.position.z = 0.0;
            let direction = emitter.direction.xy().try_normalize(1e-6);
            let direction = direction
                .with_context(|| format!("`Emitters[{index}]` points out of the 2D plane"))?;
            emitter.direction = direction.push(0.0).map(tidy);
        }
        for (index, solid) in scene.world.solids.iter_mut().enumerate() {
            if solid.density.is_some() {
                solid.shape = slice(&solid.shape, BODY_DEPTH * depth).with_context(|| {
                    format!("`RigidBodies[{index}]` is dynamic, and turned out of the 2D plane")
                })?;
                (solid.velocity.z, solid.spin) = (0.0, Vec3::z() * solid.spin.z);
            }
        }
        if scene.world.solids.iter().any(|solid| solid.density.is_some()) {
            notes.approximated("dynamic bodies are pressed flat, to the tank's depth");
        }
        Ok(())
    }
}

/// An opening across the whole slab, which is `length` long in the plane.
pub fn slot(direction: Vec3, length: f64, depth: f64) -> Opening {
    if tidy(direction.x) == 0.0 {
        Opening::Rectangle { width: length, height: depth }
    } else {
        Opening::Rectangle { width: depth, height: length }
    }
}

/// A shape with the same outline and the given depth. A box or a mesh must have one of its own axes
/// along z.
fn slice(shape: &Shape, depth: f64) -> Option<Shape> {
    let (mut pose, along) = (shape.pose, shape.pose.inverse_transform_vector(&Vec3::z()));
    let axis = (along.amax() > 1.0 - 1e-4).then(|| along.iamax());
    let geometry = match &shape.geometry {
        &Geometry::Sphere { radius } => {
            pose.rotation = UnitQuaternion::new(Vec3::x() * FRAC_PI_2);
            Geometry::Cylinder { radius, half_height: tidy(depth / 2.0) }
        }
        // The importer never makes a cylinder, since the files give cylinders as meshes.
        Geometry::Cylinder { .. } => return None,
        &Geometry::Box { mut half_size } => {
            half_size[axis?] = tidy(depth / 2.0);
            Geometry::Box { half_size }
        }
        Geometry::Mesh(mesh) => {
            let (mut scale, extent) = (mesh.sizing.scale, (mesh.bounds.1 - mesh.bounds.0)[axis?]);
            // A sheet has no depth to scale.
            scale[axis?] *= if extent > 0.0 { depth / extent } else { 1.0 };
            Geometry::Mesh(Mesh::new(mesh.model.clone(), Sizing { scale, ..Sizing::default() }))
        }
    };
    let (low, high) = geometry.bounds();
    pose.translation.z -= (pose * Point3::from((low + high) / 2.0)).z;
    Some(Shape::posed(geometry, pose))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_slice_keeps_the_outline_and_fills_the_slab() {
        let center = Vec3::new(1.0, 2.0, 3.0);
        let mut boat = Shape::mesh_fitted(Path::new("builtin:boat"), center, 1.0).unwrap();
        let Geometry::Mesh(fitted) = &boat.geometry else { panic!("a boat is a mesh") };
        let sizing = Sizing { scale: Vec3::repeat(2.0), ..Sizing::default() };
        boat.geometry = Geometry::Mesh(Mesh::new(fitted.model.clone(), sizing));
        boat.pose.rotation = UnitQuaternion::new(Vec3::x() * FRAC_PI_2);
        for shape in [Shape::sphere(center, 0.4), boat] {
            let (before, after) = (shape.bounds(), slice(&shape, 0.1).unwrap().bounds());
            assert!((after.0 - before.0.xy().push(-0.05)).norm() < 1e-6, "{after:?}");
            assert!((after.1 - before.1.xy().push(0.05)).norm() < 1e-6, "{after:?}");
        }
    }
}
