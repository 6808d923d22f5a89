//! The files of `--format surface`: the liquid, the whitewater, and the description of all else.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;

use super::state::EncodedFrame;
use crate::picture::{Meshed, Model, Shot};

/// A frame's JSON file.
#[derive(Serialize)]
struct Description<'a> {
    #[serde(flatten)]
    shot: &'a Shot,
    fps: f64,
}

pub fn frame(meshed: &Meshed, fps: f64) -> io::Result<EncodedFrame> {
    let Meshed { shot, vertices, triangles, whitewater, open_water } = meshed;
    let description = serde_json::to_string(&Description { shot, fps })? + "\n";
    let whitewater = ply(["x", "y", "z", "vx", "vy", "vz", "radius"], whitewater, &[])?;
    let open_water = open_water.as_ref().map(|(points, faces)| ply(["x", "y", "z"], points, faces));
    let columns = ["x", "y", "z", "vx", "vy", "vz", "material", "contact"];
    Ok(EncodedFrame {
        frame: ply(columns, vertices, triangles)?.into(),
        poses: String::new(),
        companions: Some([whitewater.into(), description.into_bytes().into()]),
        open_water: open_water.transpose()?.map(Into::into),
        deforming: deforming(shot)?.map(Into::into),
    })
}

pub fn shape(model: &Model) -> io::Result<Vec<u8>> {
    if model.uvs.is_empty() {
        return ply(["x", "y", "z"], &model.vertices, &model.triangles);
    }
    let (vertices, triangles) = split_at_seams(model);
    ply(["x", "y", "z", "s", "t"], &vertices, &triangles)
}

/// All the solids that change their shape, if there are any. Each vertex has its solid's index in the shot.
fn deforming(shot: &Shot) -> io::Result<Option<Vec<u8>>> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (index, prop) in shot.solids.iter().enumerate() {
        let Some((own, faces)) = prop.posed.as_ref().map(split_at_seams) else { continue };
        triangles
            .extend(faces.iter().map(|face| face.map(|corner| corner + vertices.len() as u32)));
        vertices.extend(own.iter().map(|&[x, y, z, s, t]| [x, y, z, s, t, index as f32]));
    }
    (!vertices.is_empty())
        .then(|| ply(["x", "y", "z", "s", "t", "solid"], &vertices, &triangles))
        .transpose()
}

/// PLY has one place in a texture for each vertex, so those on a seam are repeated.
fn split_at_seams(model: &Model) -> (Vec<[f32; 5]>, Vec<[u32; 3]>) {
    let (mut vertices, mut known) = (Vec::new(), HashMap::new());
    let uvs = model.uvs.iter().chain(std::iter::repeat(&[0.0; 2]));
    let corners = model.triangles.as_flattened().iter().zip(uvs).map(|(&index, &[s, t])| {
        *known.entry((index, s.to_bits(), t.to_bits())).or_insert_with(|| {
            let [x, y, z] = model.vertices[index as usize];
            vertices.push([x, y, z, s, t]);
            vertices.len() as u32 - 1
        })
    });
    let corners = Vec::from_iter(corners);
    (vertices, corners.as_chunks().0.into())
}

fn ply<const N: usize>(
    columns: [&str; N],
    vertices: &[[f32; N]],
    triangles: &[[u32; 3]],
) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", vertices.len())?;
    columns.iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    if !triangles.is_empty() {
        writeln!(out, "element face {}\nproperty list uchar int vertex_indices", triangles.len())?;
    }
    writeln!(out, "end_header")?;
    for vertex in vertices {
        out.write_all(vertex.map(f32::to_le_bytes).as_flattened())?;
    }
    for triangle in triangles {
        out.write_all(&[3])?;
        out.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(out)
}
