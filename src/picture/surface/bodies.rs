//! The drawn solids on the device, for intersecting with rays.

use anyhow::Result;

use super::layout::*;
use super::meshes::Meshes;
use super::tree::{Tree, around};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, arguments};
use crate::picture::prepare::reserve;
use crate::picture::world::{Drawable, Part, Role};
use crate::scene::{Geometry, Vec3, linear};

arguments! {
    BodyArguments {
        body_count: u32, bodies: [Body], body_nodes: [Node], mesh_nodes: [Node], corners: [Float4],
        paint_texels: [u32],
    }
}

pub struct Bodies {
    /// A copy of what the device has, to tell when it changes.
    uploaded: Vec<Body>,
    /// The part of the scene that each body belongs to.
    pub parts: Vec<Option<Part>>,
    meshes: Meshes,
    bodies: Buffer<Body>,
    body_nodes: Buffer<Node>,
}

impl Bodies {
    pub fn new(queue: &Queue) -> Result<Self> {
        let context = queue.context();
        Ok(Self {
            uploaded: Vec::new(),
            parts: Vec::new(),
            meshes: Meshes::new(context)?,
            bodies: Buffer::new(context, 0)?,
            body_nodes: Buffer::new(context, 0)?,
        })
    }

    pub fn arguments(&self) -> BodyArguments<'_> {
        let Self { bodies, body_nodes, meshes, .. } = self;
        let Meshes { nodes: mesh_nodes, corners, texels: paint_texels, .. } = meshes;
        let body_count = self.uploaded.len() as u32;
        BodyArguments { body_count, bodies, body_nodes, mesh_nodes, corners, paint_texels }
    }

    /// Uploads only what has changed.
    pub fn update(
        &mut self,
        queue: &Queue,
        drawables: &[Drawable],
        selected: Option<Part>,
    ) -> Result<()> {
        self.meshes.update(queue, drawables)?;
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

    fn body(&self, drawable: &Drawable, selected: Option<Part>) -> Body {
        let (low, high) = drawable.geometry.bounds();
        let (shape, first_node, is_terrain) = match &drawable.geometry {
            Geometry::Box { .. } => (BOX, None, false),
            Geometry::Sphere { .. } => (SPHERE, None, false),
            Geometry::Cylinder { .. } => (CYLINDER, None, false),
            Geometry::Mesh(mesh) => (MESH, self.meshes.first_node(mesh), mesh.is_terrain()),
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
        let (paint_offset, first_texel, texture_side) = self.meshes.paint_of(drawable);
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
            paint_offset,
            first_texel,
            texture_side,
            ..Body::default()
        }
    }
}
