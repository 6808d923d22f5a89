//! From the solver's snapshot to OpenGL's buffers, without leaving the device.
//!
//! A [`Preparer`] works beside the solver: it finds the particles that can be seen, shapes them,
//! fills a volume and moves the foam. A [`Handover`] on the GL thread writes the result into GL.

mod foam;
mod grid;
mod handover;
mod kernels;
mod scan;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;

use anyhow::Result;

pub use handover::Handover;
pub use kernels::Kernels;

use crate::compute::{Buffer, Context, Program, Queue, Value};
use crate::render::Frame;
use crate::scene::{Scene, Style};
use crate::sim::Snapshot;
use foam::Foam;
use grid::Grid;
use kernels::{empty, launch, reserve};
use scan::Scan;

/// The `float4`s of a `Splat` in kernels/present_splats.cl.
const VECTORS_PER_SPLAT: usize = 3;

/// A frame and its data. The buffers are the preparer's own, so it must be handed over before the
/// next is prepared.
pub struct Picture {
    pub frame: Frame,
    program: Arc<Program>,
    splats: Arc<Buffer<[f32; 4]>>,
    texels: Arc<Buffer<u32>>,
    motes: Arc<Buffer<[f32; 4]>>,
    mote_count: Arc<Buffer<u32>>,
}

/// The same order as in kernels/present_splats.cl.
enum Quantity {
    Speed,
    Pressure,
    Density,
    Vorticity,
    Material,
}

pub struct Preparer {
    queue: Queue,
    pub kernels: Kernels,
    grid: Option<Grid>,
    foam: Option<Foam>,
    scan: Scan,
    marks: Arc<Buffer<u32>>,
    visible: Arc<Buffer<u32>>,
    splats: Arc<Buffer<[f32; 4]>>,
}

impl Preparer {
    pub fn new(context: &Context, kernels: Kernels) -> Result<Self> {
        Ok(Self {
            queue: Queue::new(context)?,
            kernels,
            grid: None,
            foam: None,
            scan: Scan::default(),
            marks: empty(context)?,
            visible: empty(context)?,
            splats: empty(context)?,
        })
    }

    /// For when time has jumped.
    pub fn forget_foam(&mut self) {
        self.foam = None;
    }

    /// `capacity` is the most particles that the simulation can hold.
    pub fn prepare(
        &mut self,
        scene: &Arc<Scene>,
        snapshot: &Snapshot,
        capacity: usize,
    ) -> Result<Picture> {
        let mut grid = Grid::fit(self.grid.take(), &self.queue, scene, snapshot)?;
        grid.fill(&self.queue, &self.kernels, scene, snapshot)?;
        let count = self.find_visible(scene, snapshot, &grid)?;
        self.shape(scene, snapshot, &grid, count)?;

        let old_foam = self.foam.take();
        if Foam::is_wanted(scene) {
            let mut foam =
                old_foam.map_or_else(|| Foam::new(&self.queue, capacity, snapshot.time), Ok)?;
            foam.advance(
                &self.queue,
                &self.kernels,
                scene,
                snapshot,
                &grid,
                (&self.visible, count),
            )?;
            self.foam = Some(foam);
        }
        self.queue.finish()?;

        let ([x, y, z, _], foam) = (grid.layout.0.cells, self.foam.as_ref());
        let frame = Frame {
            scene: scene.clone(),
            spacing: snapshot.spacing.into(),
            tank: snapshot.tank,
            solids: snapshot.solids.clone(),
            cells: [x, y, z],
            splats: count,
            mote_slots: foam.map_or(0, |foam| foam.places().len()),
        };
        Ok(Picture {
            frame,
            program: self.kernels.program.clone(),
            splats: self.splats.clone(),
            texels: self.grid.insert(grid).texels.clone(),
            // Without foam neither is read, and any buffer will do.
            motes: foam.map_or(&self.splats, Foam::places).clone(),
            mote_count: foam.map_or(&self.marks, |foam| &foam.alive).clone(),
        })
    }

    /// Lists the particles that can be seen, and returns their number.
    fn find_visible(&mut self, scene: &Scene, snapshot: &Snapshot, grid: &Grid) -> Result<usize> {
        let (queue, kernels) = (&self.queue, &self.kernels);
        let Snapshot { count, positions: places, velocities: motions, spacing, .. } = snapshot;
        reserve(queue.context(), &mut self.marks, count + 1)?;
        let (marks, particles) = (&*self.marks, &(*count as u32));
        let box_max = Value::<[f32; 4]>(scene.uncut_size().push(0.0).cast::<f32>().into());
        // Spheres leave gaps, through which the layers behind them show.
        let depth = spacing * if scene.look.style == Style::Surface { 1.3 } else { 3.2 };
        launch(
            queue,
            &kernels.mark_visible,
            count + 1,
            &[particles, &grid.layout, &box_max, &depth, places, motions, &grid.flow, marks],
        )?;
        self.scan.run(queue, kernels, marks, count + 1)?;

        let visible = queue.read(marks, *count, 1)?[0] as usize;
        reserve(queue.context(), &mut self.visible, visible)?;
        launch(queue, &kernels.list_visible, *count, &[particles, marks, &*self.visible])?;
        Ok(visible)
    }

    fn shape(
        &mut self,
        scene: &Scene,
        snapshot: &Snapshot,
        grid: &Grid,
        count: usize,
    ) -> Result<()> {
        let (queue, kernels) = (&self.queue, &self.kernels);
        reserve(queue.context(), &mut self.splats, VECTORS_PER_SPLAT * count)?;
        let (slots, visible, splats) = (&(count as u32), &*self.visible, &*self.splats);
        let Snapshot { positions: places, velocities: motions, quantities: studies, .. } = snapshot;
        let quantity = match scene.look.style {
            Style::Surface => {
                return launch(
                    queue,
                    &kernels.shape_liquid,
                    count,
                    &[slots, &grid.layout, visible, places, &grid.heads, &*grid.links, splats],
                );
            }
            Style::Speed => Quantity::Speed,
            Style::Pressure => Quantity::Pressure,
            Style::Density => Quantity::Density,
            Style::Vorticity => Quantity::Vorticity,
            Style::Material => Quantity::Material,
        };
        let range = Value(scene.color_range().map(|end| end as f32));
        launch(
            queue,
            &kernels.shape_spheres,
            count,
            &[slots, &(quantity as u32), &range, visible, places, motions, studies, splats],
        )
    }
}
