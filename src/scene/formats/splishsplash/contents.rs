//! Imports SPlisHSPlasH's fluid blocks, fluid models, emitters and rigid bodies.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nalgebra::{Isometry3, Point3, Unit, UnitQuaternion};

use super::notes::Notes;
use super::object::Object;
use super::plane::{self, Slab};
use crate::scene::formats::toml::tidy;
use crate::scene::mesh::Sizing;
use crate::scene::*;

/// `axis` is used if the object has no `rotationAxis`.
fn pose(source: &Object, axis: Vec3) -> Result<Isometry3<f64>> {
    let axis = Unit::try_new(source.vector("rotationAxis")?.unwrap_or(axis), 1e-12);
    let angle = source.number("rotationAngle")?.unwrap_or(0.0);
    let rotation = axis.map(|axis| UnitQuaternion::from_axis_angle(&axis, angle));
    let translation = source.vector("translation")?.unwrap_or_default();
    Ok(Isometry3::from_parts(translation.into(), rotation.unwrap_or_default()))
}

fn scale(source: &Object) -> Result<Vec3> {
    let scale = source.vector("scale")?.unwrap_or(Vec3::repeat(1.0));
    ensure!(scale.min() > 0.0, "`{}` must be above 0", source.path_of("scale"));
    Ok(scale)
}

/// Adds the file's objects to a scene, in the file's own coordinates.
pub struct Contents<'a> {
    pub scene: &'a mut Scene,
    pub notes: &'a mut Notes,
    pub spacing: f64,
    pub slab: Slab,
    pub folder: &'a Path,
    pub files: &'a mut Files,
}

impl Contents<'_> {
    pub fn fluids(&mut self, top: &Object) -> Result<()> {
        for block in top.list("FluidBlocks", MAX_ITEMS)? {
            let (scale, shift) = (scale(&block)?, block.vector("translation")?.unwrap_or_default());
            let corner = |key| {
                let corner = block.vector(key)?;
                let corner =
                    corner.with_context(|| format!("`{}` is missing", block.path_of(key)))?;
                anyhow::Ok(corner.component_mul(&scale) + shift)
            };
            let (start, end) = self.slab.across((corner("start")?, corner("end")?));
            ensure!((end - start).min() > 0.0, "`{}` must be above `start`", block.path_of("end"));
            self.fluid(&block, Shape::cuboid(start, end))?;
            self.notes.approximated(
                "fluid blocks are filled to their faces, with one more particle along each side",
            );
        }
        for model in top.list("FluidModels", MAX_ITEMS)? {
            model.acknowledge("invert");
            let shape = self.shape(&model, "particleFile")?;
            self.fluid(&model, shape)?;
        }
        for source in top.list("Emitters", MAX_ITEMS)? {
            let emitter = self.emitter(&source)?;
            self.scene.world.emitters.push(emitter);
            self.notes.extend(source.ignored());
        }
        let (fluids, emitters) = (self.scene.world.fluids.len(), self.scene.world.emitters.len());
        ensure!(fluids + emitters > 0, "it has no FluidBlocks, FluidModels or Emitters");
        Ok(())
    }

    fn fluid(&mut self, source: &Object, shape: Shape) -> Result<()> {
        if source.number("denseMode")?.is_some_and(|mode| mode != 0.0) {
            self.notes.approximated("`denseMode` is always 0, a cubic lattice at rest density");
        }
        let velocity = source.vector("initialVelocity")?.unwrap_or_default();
        let material = self.material_of(source)?;
        self.scene.world.fluids.push(Fluid { velocity, material, ..Fluid::new(shape) });
        self.notes.extend(source.ignored());
        Ok(())
    }

    /// The index of the material that a block or an emitter names.
    fn material_of(&mut self, source: &Object) -> Result<usize> {
        let (name, materials) =
            (source.text("id")?.unwrap_or("Fluid"), &mut self.scene.world.materials);
        Ok(materials.iter().position(|material| material.name == name).unwrap_or_else(|| {
            let color = Material::presets()[materials.len() % 3].color;
            materials.push(Material { name: name.into(), color, ..Material::default() });
            materials.len() - 1
        }))
    }

    /// A SPlisHSPlasH emitter points along its local x, and its sizes are numbers of particles.
    fn emitter(&mut self, source: &Object) -> Result<Emitter> {
        let (pose, spacing) = (pose(source, Vec3::z())?, self.spacing);
        let side = |key| anyhow::Ok(tidy(source.number(key)?.unwrap_or(5.0) * spacing));
        // Older files give the velocity as a vector.
        let (direction, speed) = match source.number("velocity") {
            Ok(speed) => (pose * Vec3::x(), speed.unwrap_or(1.0)),
            Err(_) => {
                let velocity = source.vector("velocity")?.unwrap_or_default();
                (velocity.try_normalize(0.0).unwrap_or(Vec3::x()), velocity.norm())
            }
        };
        let is_round = source.number("type")? == Some(1.0);
        let opening = if let Some(depth) = self.slab.depth {
            source.acknowledge("width");
            plane::slot(direction, side(if is_round { "width" } else { "height" })?, depth)
        } else if is_round {
            Opening::Round { diameter: side("width")? }
        } else {
            let level = Vec3::y().cross(&direction).try_normalize(1e-6).unwrap_or(Vec3::x());
            let alignment = level.dot(&(pose * Vec3::z())).abs();
            if (0.01..0.99).contains(&alignment) {
                self.notes
                    .approximated(format!("{} is turned so that it has a level side", source.path));
            }
            let (first, second) =
                if alignment > 0.7 { ("width", "height") } else { ("height", "width") };
            Opening::Rectangle { width: side(first)?, height: side(second)? }
        };
        Ok(Emitter {
            position: pose.translation.vector,
            direction: direction.map(tidy),
            opening,
            speed,
            material: self.material_of(source)?,
            start: source.number("emitStartTime")?.unwrap_or(0.0),
            stop: source.number("emitEndTime")?.filter(|&end| end < 1e9),
            ..Emitter::default()
        })
    }

    /// Adds the rigid bodies as solids, and returns the indices of those that contain the fluid.
    pub fn bodies(&mut self, top: &Object, particle_walls: bool) -> Result<Vec<usize>> {
        let mut containers = Vec::new();
        // One body can become the tank, so the limit is one higher.
        for body in top.list("RigidBodies", MAX_SOLIDS + 1)? {
            let mut solid = Solid::new(self.shape(&body, "geometryFile")?);
            if let Some(color) = body.vector("color")? {
                solid.color = color.map(|part| part.clamp(0.0, 1.0) as f32).into();
            }
            if body.flag("isDynamic")? {
                solid.density = body.number("density")?.or(Some(1000.0));
                solid.velocity = body.vector("velocity")?.unwrap_or_default();
                let spin = body.vector("angularVelocity")?.unwrap_or_default();
                solid.spin = spin.map(f64::to_degrees);
            }
            // A wall of particles blocks both sides, so the file needn't mark it as a container.
            let (low, high) = solid.shape.bounds();
            let within = |point: Vec3| point > low && point < high;
            let fluids = self
                .scene
                .world
                .fluids
                .iter()
                .filter_map(Fluid::shape)
                .map(|shape| shape.pose.translation.vector);
            let mut sources =
                fluids.chain(self.scene.world.emitters.iter().map(|emitter| emitter.position));
            if body.flag("mapInvert")? || (particle_walls && sources.any(within)) {
                containers.push(self.scene.world.solids.len());
            }
            self.scene.world.solids.push(solid);
            self.notes.extend(body.ignored());
        }
        Ok(containers)
    }

    /// The mesh that `key` names, or an exact box or sphere if the mesh has that shape.
    fn shape(&mut self, source: &Object, key: &str) -> Result<Shape> {
        let file =
            source.text(key)?.with_context(|| format!("`{}` is missing", source.path_of(key)))?;
        let (pose, scale) = (pose(source, Vec3::x())?, scale(source)?);
        let path = std::path::absolute(self.folder.join(file.replace('\\', "/")))?;
        // Nearly every scene uses this model, and scenes are often shared without it.
        if !path.exists() && path.ends_with("UnitBox.obj") {
            return Ok(Shape::posed(Geometry::Box { half_size: scale / 2.0 }, pose));
        }
        let path = path.canonicalize().unwrap_or(path);
        let model = (self.files.model(&path.to_string_lossy(), Default::default()))
            .with_context(|| format!("`{}`", source.path_of(key)))?;
        let mesh = Mesh::new(model, Sizing { scale, ..Sizing::default() });
        Ok(match primitive(&mesh) {
            Some(geometry) => {
                let middle = pose
                    * Point3::from(
                        mesh.offset
                            + (mesh.bounds.0 + mesh.bounds.1).map(round_to_six_digits) / 2.0,
                    );
                Shape::posed(geometry, Isometry3::from_parts(middle.into(), pose.rotation))
            }
            None => Shape::posed(Geometry::Mesh(mesh.clone()), pose * Isometry3::from(mesh.offset)),
        })
    }
}

/// Rounds a length to six digits, which removes the error of single precision.
fn round_to_six_digits(length: f64) -> f64 {
    format!("{length:.5e}").parse().unwrap_or(length)
}

fn primitive(mesh: &Mesh) -> Option<Geometry> {
    let (low, high) = mesh.bounds;
    let (middle, half_size) = ((low + high) / 2.0, (high - low).map(round_to_six_digits) / 2.0);
    let mut spokes = mesh.vertices.iter().map(|vertex| Vec3::from(vertex.map(f64::from)) - middle);
    let near = |difference: f64| difference.abs() < 1e-4 * half_size.max();
    let counts = (mesh.vertices.len(), mesh.triangles.len());
    if counts == (8, 12) {
        let cornered = spokes.all(|spoke| near((spoke.abs() - half_size).amax()));
        return cornered.then_some(Geometry::Box { half_size });
    }
    let (radius, closed) = (half_size.max(), counts.1 + 4 == 2 * counts.0);
    (closed && counts.0 > 100 && spokes.all(|spoke| near(spoke.norm() - radius)))
        .then_some(Geometry::Sphere { radius })
}
