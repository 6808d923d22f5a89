//! The drawn meshes on the device: their trees, their triangles and their paint.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::layout::Node;
use super::tree::{Tree, around};
use crate::compute::{Buffer, Context, Queue};
use crate::launch::Float4;
use crate::picture::prepare::reserve;
use crate::picture::world::{Drawable, Role, shade};
use crate::scene::{CornerPaint, Geometry, Mesh, Paint};

pub struct Meshes {
    /// Those that change their shape come last, so that the others stay as they are.
    residents: Vec<Resident>,
    /// Each with the index of its first texel.
    paints: Vec<(Arc<Paint>, usize)>,
    pub nodes: Buffer<Node>,
    /// Each mesh's corners, and then their paints if it has any.
    pub corners: Buffer<Float4>,
    pub texels: Buffer<u32>,
}

struct Resident {
    mesh: Arc<Mesh>,
    nodes: Range<usize>,
    corners_end: usize,
}

impl Meshes {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            residents: Vec::new(),
            paints: Vec::new(),
            nodes: Buffer::new(context, 0)?,
            corners: Buffer::new(context, 0)?,
            texels: Buffer::new(context, 0)?,
        })
    }

    pub fn first_node(&self, mesh: &Arc<Mesh>) -> Option<usize> {
        self.residents.iter().find(|it| Arc::ptr_eq(&it.mesh, mesh)).map(|it| it.nodes.start)
    }

    /// A body's `paint_offset`, `first_texel` and `texture_side`.
    pub fn paint_of(&self, drawable: &Drawable) -> (i32, i32, i32) {
        let found = drawable.paint().and_then(|paint| self.find(paint));
        found.map_or((0, 0, 0), |(it, first)| {
            (3 * it.corners.len() as i32, *first as i32, it.side as i32)
        })
    }

    fn find(&self, paint: &Arc<Paint>) -> Option<&(Arc<Paint>, usize)> {
        self.paints.iter().find(|(known, _)| Arc::ptr_eq(known, paint))
    }

    pub fn update(&mut self, queue: &Queue, drawables: &[Drawable]) -> Result<()> {
        self.update_textures(queue, drawables)?;
        let mut meshes =
            Vec::from_iter(drawables.iter().filter_map(|drawable| match &drawable.geometry {
                Geometry::Mesh(mesh) => Some((mesh, drawable.role == Role::Land)),
                _ => None,
            }));
        if meshes.iter().all(|(mesh, _)| self.first_node(mesh).is_some()) {
            return Ok(());
        }
        meshes.sort_by_key(|(mesh, _)| mesh.is_posed);
        let is_drawn =
            |resident: &&Resident| meshes.iter().any(|(mesh, _)| Arc::ptr_eq(mesh, &resident.mesh));
        self.residents.truncate(self.residents.iter().take_while(is_drawn).count());
        if !self.append(queue, &meshes)? {
            self.residents.clear();
            self.append(queue, &meshes)?;
        }
        Ok(())
    }

    /// Adds the meshes that are not resident. Returns whether there was room for them.
    fn append(&mut self, queue: &Queue, meshes: &[(&Arc<Mesh>, bool)]) -> Result<bool> {
        let (first_node, first_corner) =
            self.residents.last().map_or((0, 0), |it| (it.nodes.end, it.corners_end));
        let (mut nodes, mut corners) = (Vec::new(), Vec::new());
        for &(mesh, is_land) in meshes {
            if self.first_node(mesh).is_some() {
                continue;
            }
            let bounds = |triangle: &[u32; 3]| around(triangle.map(|i| mesh.vertices[i as usize]));
            let boxes = Vec::from_iter(mesh.triangles.iter().map(bounds));
            let tree = Tree::over(&boxes, 3, (first_corner + corners.len()) / 3);
            let shaded = shade(mesh, &mesh.triangles, is_land);
            let in_order = tree.order.iter().flat_map(|&at| &shaded[3 * at as usize..][..3]);
            corners.extend(
                in_order.map(|&[[x, y, z, _], normal]| Float4([x, y, z, pack_normal(normal)])),
            );
            if let Some(paint) = mesh.paint() {
                corners.extend(
                    tree.order.iter().flat_map(|&at| paint.corners[at as usize]).map(pack_paint),
                );
            }
            let start = first_node + nodes.len();
            nodes.extend(tree.nodes);
            let (nodes, corners_end) =
                (start..first_node + nodes.len(), first_corner + corners.len());
            self.residents.push(Resident { mesh: mesh.clone(), nodes, corners_end });
        }
        if first_node == 0 {
            reserve(queue.context(), &mut self.nodes, nodes.len())?;
            reserve(queue.context(), &mut self.corners, corners.len())?;
        }
        let fits = first_node + nodes.len() <= self.nodes.len()
            && first_corner + corners.len() <= self.corners.len();
        if fits {
            queue.write(&self.nodes, first_node, &nodes)?;
            queue.write(&self.corners, first_corner, &corners)?;
        }
        Ok(fits)
    }

    fn update_textures(&mut self, queue: &Queue, drawables: &[Drawable]) -> Result<()> {
        let paints = drawables.iter().filter_map(Drawable::paint);
        if paints.clone().all(|paint| self.find(paint).is_some()) {
            return Ok(());
        }
        self.paints.clear();
        let mut texels = Vec::new();
        for paint in paints {
            if self.find(paint).is_none() {
                self.paints.push((paint.clone(), texels.len()));
                texels.extend(paint.texels.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
            }
        }
        self.texels = queue.upload(&texels)?;
        Ok(())
    }
}

/// Ten bits for each component, which is from 0 to 1, in a float's place.
fn pack(parts: [f32; 3]) -> f32 {
    let bits = |axis: usize| ((1022.0 * parts[axis].clamp(0.0, 1.0) + 0.5) as u32) << (10 * axis);
    f32::from_bits(bits(0) | bits(1) | bits(2))
}

fn pack_normal([x, y, z, _]: [f32; 4]) -> f32 {
    pack([x, y, z].map(|part| 0.5 + 0.5 * part))
}

/// The colour is stored by its square root, which keeps dark ones apart.
fn pack_paint(CornerPaint { color, uv: [u, v], texture }: CornerPaint) -> Float4 {
    Float4([u, v, texture.map_or(-1.0, f32::from), pack(color.map(f32::sqrt))])
}
