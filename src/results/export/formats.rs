//! Encodes a frame of particles as CSV, VTK or PLY, without losing precision.

use std::fmt;
use std::io::{Result, Write};

use nalgebra::Isometry3;
use serde::{Deserialize, Serialize};

use crate::scene::Solid;
use crate::sim::{Particle, Simulation};
use crate::tables::cell::text_cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Format {
    Csv,
    Vtk,
    Ply,
    /// The liquid as a closed mesh, with the solids and the whitewater
    Surface,
    /// One USD stage, with that mesh, the solids, the materials, the lights and the camera
    Usd,
    /// The velocity, pressure and fill on FLIP's grid, for ParaView
    Vti,
}

impl Format {
    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Vtk => "vtk",
            Self::Ply | Self::Surface => "ply",
            Self::Usd => "usdc",
            Self::Vti => "vti",
        }
    }

    /// The size for CSV is typical of moving water, and those for a surface and a grid are guesses.
    pub(super) fn bytes_per_particle(self) -> f64 {
        match self {
            Self::Csv => 95.0,
            Self::Vtk => 52.0,
            Self::Ply | Self::Surface | Self::Usd => 40.0,
            Self::Vti => 3.0,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Surface => "surface",
            Self::Usd => "usd",
            _ => self.extension(),
        })
    }
}

pub struct Frame {
    pub time: f64,
    pub particles: Vec<Particle>,
    pub materials: Vec<String>,
    /// The index and the column name of each extra particle value to write.
    pub extra: Vec<(usize, &'static str)>,
}

pub fn csv(out: &mut dyn Write, frame: &Frame) -> Result<()> {
    let names: Vec<_> = frame.materials.iter().map(|name| text_cell(name)).collect();
    let extra = String::from_iter(frame.extra.iter().map(|(_, name)| format!(",{name}")));
    writeln!(out, "id,x,y,z,vx,vy,vz,density,pressure,material{extra}")?;
    for particle in &frame.particles {
        let Particle { id, position: [x, y, z], velocity: [vx, vy, vz], density, pressure, .. } =
            particle;
        let material = &names[particle.material];
        write!(out, "{id},{x},{y},{z},{vx},{vy},{vz},{density},{pressure},{material}")?;
        frame
            .extra
            .iter()
            .try_for_each(|&(column, _)| write!(out, ",{}", particle.extra()[column]))?;
        writeln!(out)?;
    }
    Ok(())
}

/// Writes VTK's legacy binary format, which is big-endian, with a vertex cell for each particle.
pub fn vtk(out: &mut dyn Write, frame: &Frame) -> Result<()> {
    const LONGEST_TITLE: usize = 255;
    const VERTEX_CELL: u32 = 1;
    fn array<const N: usize>(
        out: &mut dyn Write,
        heading: String,
        rows: impl Iterator<Item = [u32; N]>,
    ) -> Result<()> {
        writeln!(out, "{heading}")?;
        for row in rows {
            out.write_all(row.map(u32::to_be_bytes).as_flattened())?;
        }
        writeln!(out)
    }

    let mut title = format!("Millrace at {} s, materials {}", frame.time, legend(frame).join(", "));
    title.truncate(LONGEST_TITLE);
    writeln!(out, "# vtk DataFile Version 4.2\n{title}\nBINARY\nDATASET UNSTRUCTURED_GRID")?;
    let (count, all) = (frame.particles.len(), || frame.particles.iter());
    array(out, format!("POINTS {count} float"), all().map(|p| p.position.map(f32::to_bits)))?;
    array(out, format!("CELLS {count} {}", 2 * count), (0..count as u32).map(|index| [1, index]))?;
    array(out, format!("CELL_TYPES {count}"), all().map(|_| [VERTEX_CELL]))?;
    writeln!(out, "POINT_DATA {count}\nFIELD FieldData {}", 5 + frame.extra.len())?;
    array(out, format!("id 1 {count} unsigned_int"), all().map(|p| [p.id]))?;
    array(out, format!("velocity 3 {count} float"), all().map(|p| p.velocity.map(f32::to_bits)))?;
    array(out, format!("density 1 {count} float"), all().map(|p| [p.density.to_bits()]))?;
    array(out, format!("pressure 1 {count} float"), all().map(|p| [p.pressure.to_bits()]))?;
    array(out, format!("material 1 {count} unsigned_int"), all().map(|p| [p.material as u32]))?;
    frame.extra.iter().try_for_each(|&(column, name)| {
        array(out, format!("{name} 1 {count} float"), all().map(|p| [p.extra()[column].to_bits()]))
    })
}

pub fn ply(out: &mut dyn Write, frame: &Frame) -> Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Millrace at {} s", frame.time)?;
    for material in legend(frame) {
        writeln!(out, "comment material {material}")?;
    }
    writeln!(out, "element vertex {}", frame.particles.len())?;
    for name in ["x", "y", "z", "vx", "vy", "vz", "density", "pressure"] {
        writeln!(out, "property float {name}")?;
    }
    writeln!(out, "property uint id\nproperty uint material")?;
    frame.extra.iter().try_for_each(|(_, name)| writeln!(out, "property float {name}"))?;
    writeln!(out, "end_header")?;
    for particle in &frame.particles {
        let Particle { position: [x, y, z], velocity: [vx, vy, vz], density, pressure, .. } =
            *particle;
        let numbers = [x, y, z, vx, vy, vz, density, pressure];
        out.write_all(numbers.map(f32::to_le_bytes).as_flattened())?;
        out.write_all(
            [particle.id, particle.material as u32].map(u32::to_le_bytes).as_flattened(),
        )?;
        frame
            .extra
            .iter()
            .try_for_each(|&(column, _)| out.write_all(&particle.extra()[column].to_le_bytes()))?;
    }
    Ok(())
}

pub const POSES_HEADER: &str = "frame,time,solid,x,y,z,qx,qy,qz,qw\n";

/// A row of CSV for each solid, which has its name or else its index.
pub fn poses(simulation: &Simulation, number: u64, time: f64) -> String {
    let row = |(index, (solid, pose)): (usize, (&Solid, Isometry3<f64>))| {
        let name = solid.name.clone().unwrap_or_else(|| index.to_string());
        let ([x, y, z], [qx, qy, qz, qw]) =
            (pose.translation.vector.into(), pose.rotation.coords.into());
        format!("{number},{time},{},{x},{y},{z},{qx},{qy},{qz},{qw}\n", text_cell(&name))
    };
    simulation
        .scene()
        .world
        .solids
        .iter()
        .zip(simulation.poses_at(time))
        .enumerate()
        .map(row)
        .collect()
}

/// Lists each material's index and name, escaped because the headers allow only ASCII.
fn legend(frame: &Frame) -> Vec<String> {
    let entry = |(index, name): (usize, &String)| format!("{index} {}", name.escape_default());
    frame.materials.iter().enumerate().map(entry).collect()
}
