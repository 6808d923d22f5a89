//! The coat of each cell of the picture's grid, for a scene with grains or heat. It reads a snapshot.

use anyhow::Result;

use super::buffers::reserve;
use super::layout::Grid;
use crate::compute::{Buffer, Context};
use crate::launch::{Float2, Float4, Launcher, kernels};
use crate::scene::{ROOM_TEMPERATURE, Scene, Style};
use crate::sim::Snapshot;

kernels! {
    COATS in "picture/prepare/coats.cl";
    #[deferred]
    Outputs scatter_coats {
        count: u32, grid: Grid, grains: u32, has_heat: u32, has_wetness: u32, positions: [[f32; 4]],
        quantities: [[f32; 4]], heats: [Float4], wetness: [f32], sums: [i32],
    }
    #[deferred]
    Outputs resolve_coats { grid: Grid, sums: [i32], coats: [Float2] }
    #[deferred]
    Outputs show_heat { count: u32, has_heat: u32, scale: Float4, heats: [Float4], quantities: [[f32; 4]] }
}

const PLANES: usize = 5;

/// Whether its liquid is drawn with a coat.
pub fn has_coats(scene: &Scene, snapshot: &Snapshot) -> bool {
    scene.presentation.look.style == Style::Surface
        && (snapshot.heats.is_some() || scene.world.materials.iter().any(|it| it.is_granular()))
}

pub struct Coater {
    sums: Buffer<i32>,
    /// These stand in for the fields that a snapshot lacks.
    no_heats: Buffer<Float4>,
    no_wetness: Buffer<f32>,
}

impl Coater {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            sums: Buffer::new(context, 0)?,
            no_heats: Buffer::new(context, 0)?,
            no_wetness: Buffer::new(context, 0)?,
        })
    }

    /// Writes four half floats for each cell. If the look shows the temperature or the salinity, it puts that among
    /// the snapshot's quantities instead.
    pub fn run(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        snapshot: &Snapshot,
        grid: Grid,
        coats: &mut Buffer<Float2>,
    ) -> Result<()> {
        let (Snapshot { positions, quantities, .. }, count) = (snapshot, snapshot.count as u32);
        let (has_heat, heats) =
            (snapshot.heats.is_some().into(), snapshot.heats.as_ref().unwrap_or(&self.no_heats));
        let scale = match scene.presentation.look.style {
            Style::Temperature => Some(Float4([1.0, 0.0, 0.0, ROOM_TEMPERATURE as f32])),
            Style::Salinity => Some(Float4([0.0, 1.0, 0.0, 0.0])),
            _ => None,
        };
        if let Some(scale) = scale {
            launcher
                .run(snapshot.count, show_heat { count, has_heat, scale, heats, quantities })?;
        }
        if !has_coats(scene, snapshot) {
            return Ok(());
        }
        let (context, cells) = (launcher.queue.context(), grid.cells.0[3] as usize);
        reserve(context, &mut self.sums, PLANES * cells)?;
        reserve(context, coats, cells)?;
        launcher.queue.clear(&self.sums)?;
        let materials = scene.world.materials.iter().enumerate();
        let launch = scatter_coats {
            count,
            grid,
            grains: materials.map(|(bit, it)| u32::from(it.is_granular()) << bit).sum(),
            has_heat,
            has_wetness: snapshot.wetness.is_some().into(),
            positions,
            quantities,
            heats,
            wetness: snapshot.wetness.as_ref().unwrap_or(&self.no_wetness),
            sums: &self.sums,
        };
        launcher.run(snapshot.count, launch)?;
        Ok(launcher.run(cells, resolve_coats { grid, sums: &self.sums, coats })?)
    }
}
