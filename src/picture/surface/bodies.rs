//! The drawn solids on the device, for intersecting with rays.

use std::sync::Arc;

use anyhow::Result;
use rapier3d::parry::bounding_volume::Aabb;

use super::layout::*;
use super::tree::Tree;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, arguments};
use crate::picture::prepare::reserve;
use crate::picture::world::{Drawable, Part, Role, shade};
use crate::scene::{Geometry, Mesh, Vec3, linear};

arguments! {
    BodyArguments {
        body_count: u32, bodies: [Body], body_nodes: [Node], mesh_nodes: [Node], corners: [Float4],
    }
}

pub struct Bodies {
    /// A copy of what the device has, to tell when it changes.
    uploaded: Vec<Body>,
    /// The part of the scene that each body belongs to.
    pub parts: Vec<Option<Part>>,
    /// Each mesh, with the index of its tree's first node.
    meshes: Vec<(Arc<Mesh>, usize)>,
    bodies: Buffer<Body>,
    body_nodes: Buffer<Node>,
    mesh_nodes: Buffer<Node>,
    corners: Buffer<Float4>,
}

impl Bodies {
    pub fn new(queue: &Queue) -> Result<Self> {
        let context = queue.context();
        Ok(Self {
            uploaded: Vec::new(),
            parts: Vec::new(),
            meshes: Vec::new(),
            bodies: Buffer::new(context, 0)?,
            body_nodes: Buffer::new(context, 0)?,
            mesh_nodes: Buffer::new(context, 0)?,
            corners: Buffer::new(context, 0)?,
        })
    }

    pub fn arguments(&self) -> BodyArguments<'_> {
        let Self { bodies, body_nodes, mesh_nodes, corners, .. } = self;
        let body_count = self.uploaded.len() as u32;
        BodyArguments { body_count, bodies, body_nodes, mesh_nodes, corners }
    }

    /// Uploads only what has changed.
    pub fn update(
        &mut self,
        queue: &Queue,
        drawables: &[Drawable],
        selected: Option<Part>,
    ) -> Result<()> {
        self.update_meshes(queue, drawables)?;
        let bounds = |drawable: &Drawable| around(drawable.corners().map(|it| it.cast().into()));
        let tree = Tree::over(&Vec::from_iter(drawables.iter().map(bounds)), 1, 0);
        let ordered = tree.order.iter().map(|&index| &drawables[index as usize]);
        self.parts = ordered.clone().map(|drawable| drawable.part).collect();
        let bodies = Vec::from_iter(ordered.map(|drawable| self.body(drawable, selected)));
        if bodies != self.uploaded {
            reserve(queue.context(), &mut self.bodies, bodies.len())?;
            reserve(queue.context(), &mut self.body_nodes, tree.nodes.len())?;
            queue.write(&self.bodies, 0, &bodies)?;
            queue.write(&self.body_nodes, 0, &tree.nodes)?;
            self.uploaded = bodies;
        }
        Ok(())
    }

    fn first_node(&self, mesh: &Arc<Mesh>) -> Option<usize> {
        self.meshes.iter().find(|(known, _)| Arc::ptr_eq(known, mesh)).map(|(_, first)| *first)
    }

    fn update_meshes(&mut self, queue: &Queue, drawables: &[Drawable]) -> Result<()> {
        let meshes = drawables.iter().filter_map(|drawable| match &drawable.geometry {
            Geometry::Mesh(mesh) => Some((mesh, drawable.role == Role::Land)),
            _ => None,
        });
        if meshes.clone().all(|(mesh, _)| self.first_node(mesh).is_some()) {
            return Ok(());
        }
        self.meshes.clear();
        self.uploaded.clear();
        let (mut known, mut nodes, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        for (mesh, is_land) in meshes {
            if known.iter().any(|(other, _)| Arc::ptr_eq(other, mesh)) {
                continue;
            }
            let bounds = |triangle: &[u32; 3]| around(triangle.map(|i| mesh.vertices[i as usize]));
            let boxes = Vec::from_iter(mesh.triangles.iter().map(bounds));
            let (tree, shaded) =
                (Tree::over(&boxes, 3, corners.len() / 3), shade(mesh, &mesh.triangles, is_land));
            known.push((mesh.clone(), nodes.len()));
            nodes.extend(tree.nodes);
            let in_order = tree.order.iter().flat_map(|&at| &shaded[3 * at as usize..][..3]);
            corners.extend(in_order.map(|&[[x, y, z, _], normal]| Float4([x, y, z, pack(normal)])));
        }
        (self.mesh_nodes, self.corners) = (queue.upload(&nodes)?, queue.upload(&corners)?);
        self.meshes = known;
        Ok(())
    }

    fn body(&self, drawable: &Drawable, selected: Option<Part>) -> Body {
        let (low, high) = drawable.geometry.bounds();
        let (shape, first_node, is_terrain) = match &drawable.geometry {
            Geometry::Box { .. } => (BOX, None, false),
            Geometry::Sphere { .. } => (SPHERE, None, false),
            Geometry::Cylinder { .. } => (CYLINDER, None, false),
            Geometry::Mesh(mesh) => (MESH, self.first_node(mesh), mesh.is_terrain()),
        };
        let (finish, role) = (drawable.finish, drawable.role);
        let glass = drawable.glass();
        let is_thin = glass > 0.0 && (drawable.hollow.is_some() || role == Role::Marker);
        let flags = [
            (NO_OBSTACLE, role != Role::Solid),
            (TERRAIN, is_terrain),
            (THIN, is_thin),
            (CLEAR, glass > 0.5 && !is_thin),
            (SELECTED, selected.is_some() && drawable.part == selected),
            (SCENERY, matches!(role, Role::Floor | Role::Wall | Role::Land)),
            (HOLDOUT, finish.holdout),
            (MARKER, role == Role::Marker),
            (DISTANT, role == Role::Land),
            (FLOOR, role == Role::Floor),
        ];
        Body {
            position: drawable.pose.translation.vector.into(),
            rotation: Float4(drawable.pose.rotation.coords.cast().into()),
            size: Float4::new((high - low) / 2.0, drawable.hollow.unwrap_or(0.0)),
            color: Float4::new(
                Vec3::from(drawable.color.map(|it| linear(it).into())),
                finish.roughness,
            ),
            metal: finish.metal as f32,
            glass: glass as f32,
            shape,
            flags: flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum(),
            texture: drawable.texture(),
            first_node: first_node.unwrap_or(0) as i32,
            ..Body::default()
        }
    }
}

fn around<const N: usize>(points: [[f32; 3]; N]) -> Aabb {
    Aabb::from_points(points.map(Into::into))
}

/// Packs a normal into ten bits for each component.
fn pack(normal: [f32; 4]) -> f32 {
    let bits = |axis: usize| ((511.0 * normal[axis] + 511.5) as u32) << (10 * axis);
    f32::from_bits(bits(0) | bits(1) | bits(2))
}
