//! The files of `--format surface`: the liquid, the whitewater, and the solids with their poses.

use std::io::{self, Write};

use nalgebra::Isometry3;
use serde_bytes::ByteBuf;
use serde_json::json;

use super::names::ExportFile;
use super::state::EncodedFrame;
use crate::picture::{Drawable, Meshed, triangulate};
use crate::scene::Geometry;

/// A solid's shape gets one file, however many frames and solids have it.
#[derive(Default)]
pub struct SurfaceEncoder {
    /// Each with its index among the export's shapes.
    known: Vec<(Geometry, usize)>,
}

impl SurfaceEncoder {
    /// `shapes` are the files of the export's shapes so far, and get the new ones.
    pub fn encode(
        &mut self,
        meshed: &Meshed,
        shapes: &mut Vec<ByteBuf>,
    ) -> io::Result<EncodedFrame> {
        let Meshed { frame, vertices, triangles, whitewater } = meshed;
        let mut solids = Vec::new();
        for drawable in Drawable::all(frame, true) {
            if !drawable.finish.hidden {
                let shape = self.index_of(&drawable.geometry, shapes)?;
                solids.push(json!({
                    "file": ExportFile::Shape(shape as u64).name(),
                    "matrix": rows(&drawable.pose),
                    "color": drawable.color,
                    "roughness": drawable.finish.roughness,
                    "metal": drawable.finish.metal,
                    "glass": drawable.glass(),
                }));
            }
        }
        let poses = json!({ "time": frame.time, "tank": rows(&frame.tank), "solids": solids });
        let whitewater = ply(["x", "y", "z", "vx", "vy", "vz", "radius"], whitewater, &[])?;
        Ok(EncodedFrame {
            frame: ply(["x", "y", "z", "vx", "vy", "vz"], vertices, triangles)?,
            poses: String::new(),
            companions: Some([whitewater, ByteBuf::from(format!("{poses}\n"))]),
        })
    }

    fn index_of(&mut self, geometry: &Geometry, shapes: &mut Vec<ByteBuf>) -> io::Result<usize> {
        if let Some((_, index)) = self.known.iter().find(|(known, _)| known == geometry) {
            return Ok(*index);
        }
        let (vertices, triangles) = triangulate(geometry);
        let file = ply(["x", "y", "z"], &vertices, &triangles)?;
        // An export that is resumed has its shapes already.
        let index = shapes.iter().position(|shape| *shape == file).unwrap_or_else(|| {
            shapes.push(file);
            shapes.len() - 1
        });
        self.known.push((geometry.clone(), index));
        Ok(index)
    }
}

fn rows(pose: &Isometry3<f64>) -> [[f64; 4]; 4] {
    pose.to_matrix().transpose().into()
}

fn ply<const N: usize>(
    columns: [&str; N],
    vertices: &[[f32; N]],
    triangles: &[[u32; 3]],
) -> io::Result<ByteBuf> {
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
    Ok(out.into())
}
