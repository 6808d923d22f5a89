//! glTF 2.0, as text or as GLB: the node tree, base colours, animations and cameras.
//!
//! The `gltf` crate parses the file. Its checked views are not used, since they panic on some damaged
//! files, and can't read quantised vertices.

mod document;
mod materials;
mod tree;

use anyhow::{Context, Result, ensure};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use self::document::Document;
use self::materials::Materials;
use self::tree::Tree;
use super::polygons::{MAX_TRIANGLES, Polygons};
use super::rig::{Part, Rig};
use super::side_files::SideFiles;
use crate::scene::cutout::Picks;

/// The faces as they are when the animation begins, and the rig that moves them. The vertices are those of the
/// rig's parts, in their order.
pub fn read(bytes: &[u8], picks: &Picks, files: &mut SideFiles) -> Result<(Polygons, Rig)> {
    let document = Document::open(bytes, files)?;
    let tree = Tree::of(&document)?;
    let mut rig = Rig {
        nodes: tree.nodes()?,
        channels: tree.channels(picks.animation.as_ref())?,
        camera: tree.camera(picks.camera.as_ref())?,
        parts: Vec::new(),
    };
    let mut primitives = Vec::new();
    for (node, mesh) in tree.meshes(picks.node.as_ref())? {
        for primitive in &mesh.primitives {
            let Some(part) = read_part(&document, &tree, node, primitive)? else { continue };
            rig.parts.push(part);
            primitives.push(primitive);
        }
    }
    rig.check()?;

    let (pose, mut polygons) = (rig.pose(0.0), Polygons::default());
    let mut materials = Materials::new(&document, files);
    for (part, primitive) in rig.parts.iter().zip(primitives) {
        let (first, count) = (polygons.vertex_count() as u32, part.positions.len());
        pose.vertices(part).try_for_each(|vertex| polygons.add_vertex(vertex.into()).map(drop))?;
        polygons.group_last_vertices(rig.carrier(part));
        let paints = materials.paints(primitive, count, &mut polygons.textures)?;
        let is_mirrored = part.joints.is_empty() && pose.matrices[part.node].determinant() < 0.0;
        for mut face in read_faces(&document, primitive, count)? {
            if is_mirrored {
                face.swap(1, 2);
            }
            polygons.add_face(&face.map(|corner| first + corner))?;
            if let Some(paints) = &paints {
                polygons.paint_last_face(&face.map(|corner| paints[corner as usize]));
            }
        }
    }
    Ok((polygons, rig))
}

/// `None` for points and lines.
fn read_part(
    document: &Document,
    tree: &Tree,
    node: usize,
    primitive: &Primitive,
) -> Result<Option<Part>> {
    let has_faces =
        matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan));
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions).filter(|_| has_faces) else {
        return Ok(None);
    };
    let positions = document.vectors(positions)?;
    let targets = primitive.targets.iter().flatten().map(|target| match target.positions {
        Some(accessor) => document.vectors(accessor),
        None => document.zeros(positions.len()),
    });
    let (targets, joints) = (targets.collect::<Result<_>>()?, tree.joints(node)?);
    let sets = (0..)
        .map_while(|set| attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set))));
    let influences = sets.filter(|_| !joints.is_empty()).map(|(indices, weights)| {
        let pairs =
            document.vectors::<4>(indices)?.into_iter().zip(document.vectors::<4>(weights)?);
        Ok(pairs
            .map(|(indices, weights)| [0, 1, 2, 3].map(|k| (indices[k] as u16, weights[k])))
            .collect())
    });
    let influences = influences.collect::<Result<_>>()?;
    Ok(Some(Part { node, positions, targets, joints, influences }))
}

fn read_faces(
    document: &Document,
    primitive: &Primitive,
    vertices: usize,
) -> Result<Vec<[u32; 3]>> {
    let indices: Vec<u32> = match primitive.indices {
        Some(accessor) => document.numbers(accessor, 1)?.into_iter().map(|it| it as u32).collect(),
        None => (0..vertices as u32).collect(),
    };
    ensure!(
        indices.iter().all(|&it| (it as usize) < vertices),
        "a face has a vertex that isn't there"
    );
    ensure!(
        indices.len() <= 3 * MAX_TRIANGLES,
        "it has more than the limit of {MAX_TRIANGLES} triangles"
    );
    let threes = indices.array_windows().copied();
    Ok(match primitive.mode {
        Valid(Mode::TriangleStrip) => threes
            .enumerate()
            .map(|(n, [a, b, c])| if n % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Valid(Mode::TriangleFan) => threes.map(|[_, b, c]| [indices[0], b, c]).collect(),
        _ => Some(indices.as_chunks())
            .filter(|(_, rest)| rest.is_empty())
            .context("a face is cut")?
            .0
            .into(),
    })
}
