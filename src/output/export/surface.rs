//! The files of `--format surface`: the liquid, the whitewater, and the solids with their poses.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use nalgebra::Isometry3;
use serde_json::json;

use crate::output::atomic::write_atomically;
use crate::present::Meshed;
use crate::render::{Drawable, Role, View, triangulate};
use crate::scene::Geometry;

/// What the files beside the frames begin and end with. A number stands between.
pub const COMPANIONS: [(&str, &str); 3] =
    [("whitewater", "ply"), ("solid", "ply"), ("solids", "json")];

/// A solid's shape is written once, however many frames and solids have it.
#[derive(Default)]
pub struct SurfaceWriter {
    shapes: Vec<Geometry>,
}

impl SurfaceWriter {
    pub fn write(&mut self, folder: &Path, number: u64, meshed: &Meshed) -> Result<()> {
        let Meshed { frame, vertices, triangles, whitewater } = meshed;
        let file = |start: &str, end: &str| folder.join(format!("{start}_{number:05}.{end}"));
        let mut solids = Vec::new();
        for drawable in Drawable::all(frame, &View::new(&frame.scene, [1, 1])) {
            if drawable.role != Role::Marker {
                solids.push(json!({
                    "file": self.shape_file(folder, &drawable.geometry)?,
                    "matrix": rows(&drawable.pose),
                    "color": drawable.color,
                    "roughness": drawable.finish.roughness,
                    "metal": drawable.finish.metal,
                    "glass": drawable.glass(),
                }));
            }
        }
        let poses = json!({ "time": frame.time, "tank": rows(&frame.tank), "solids": solids });
        write_atomically(&file("solids", "json"), |out| writeln!(out, "{poses}"))?;
        let columns = ["x", "y", "z", "vx", "vy", "vz"];
        let with_radius = ["x", "y", "z", "vx", "vy", "vz", "radius"];
        write_atomically(&file("whitewater", "ply"), |out| ply(out, with_radius, whitewater, &[]))?;
        // Last, so that a frame that is there has all its companions.
        write_atomically(&file("frame", "ply"), |out| ply(out, columns, vertices, triangles))
    }

    fn shape_file(&mut self, folder: &Path, geometry: &Geometry) -> Result<String> {
        let known = self.shapes.iter().position(|shape| shape == geometry);
        let name = format!("solid_{:05}.ply", known.unwrap_or(self.shapes.len()));
        if known.is_none() {
            let (vertices, triangles) = triangulate(geometry);
            write_atomically(&folder.join(&name), |out| {
                ply(out, ["x", "y", "z"], &vertices, &triangles)
            })?;
            self.shapes.push(geometry.clone());
        }
        Ok(name)
    }
}

fn rows(pose: &Isometry3<f64>) -> [[f64; 4]; 4] {
    pose.to_matrix().transpose().into()
}

fn ply<const N: usize>(
    out: &mut dyn Write,
    columns: [&str; N],
    vertices: &[[f32; N]],
    triangles: &[[u32; 3]],
) -> io::Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", vertices.len())?;
    columns.iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    if !triangles.is_empty() {
        writeln!(out, "element face {}\nproperty list uchar int vertex_indices", triangles.len())?;
    }
    writeln!(out, "end_header")?;
    for vertex in vertices {
        out.write_all(vertex.map(f32::to_le_bytes).as_flattened())?;
    }
    triangles.iter().try_for_each(|triangle| {
        out.write_all(&[3])?;
        out.write_all(triangle.map(u32::to_le_bytes).as_flattened())
    })
}
