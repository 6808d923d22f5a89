//! Dye in finer detail than the particles have. It reads the volume, and never changes the solver's dye.

use anyhow::Result;

use super::layout::Grid;
use crate::compute::{Buffer, Device, DeviceKind, Queue};
use crate::launch::{Float2, Float4, Int4, Launcher, kernels};
use crate::scene::RendererChoice;

kernels! {
    INK in "picture/prepare/ink.cl";
    Outputs plan_ink {
        grid: Grid, dt: f32, flow: [Float4], target: [Float2], means: [Float2], coarse_optics: [Float2],
        drifts: [Float2], marks: [u8],
    }
    Outputs advect_ink {
        grid: Grid, cells: Int4, ratio: i32, time: f32, drifts: [Float2], marks: [u8], ink: [Float2],
        moves: [Float2], advected: [Float2],
    }
    Outputs correct_ink { cells: Int4, ink: [Float2], moves: [Float2], advected: [Float2], corrected: [Float2] }
    Outputs average_ink { grid: Grid, cells: Int4, ratio: i32, ink: [Float2], means: [Float2] }
    Outputs guide_ink {
        grid: Grid, cells: Int4, ratio: i32, rate: f32, strength: Float4, target: [Float2], means: [Float2],
        corrected: [Float2], coarse_optics: [Float2], marks: [u8], ink: [Float2], optics: [Float2],
    }
}

/// The most fine cells for each of a device's compute units, and for a picture in screen space.
const CELLS_PER_UNIT: i64 = 110_000;
const MODEST_CELLS: i64 = 2_500_000;
/// The time in which the fine ink is drawn back to the particles' dye, in seconds.
const RELAXATION: f64 = 1.6;

/// Every buffer but `marks` has four half floats for each cell.
pub struct Ink {
    pub grid: Grid,
    /// The fine cells, of which `ratio` lie along each side of one of the grid's.
    pub cells: Int4,
    pub ratio: i32,
    /// The particles' dye and the liquids' own optics, on the grid.
    pub target: Buffer<Float2>,
    pub coarse_optics: Buffer<Float2>,
    means: Buffer<Float2>,
    drifts: Buffer<Float2>,
    marks: Buffer<u8>,
    ink: Buffer<Float2>,
    scratch: [Buffer<Float2>; 2],
    /// `None` until it has first been filled.
    time: Option<f64>,
}

impl Ink {
    /// How many times finer than the grid the device can afford it. A small one that traces is slow anyway.
    pub fn ratio_for(device: &Device, grid: Grid, renderer: RendererChoice) -> i32 {
        let affordable = CELLS_PER_UNIT * i64::from(device.compute_units().min(128));
        // A GPU inside a processor counts much smaller units.
        let is_small = device.kind() == DeviceKind::Cpu || device.has_unified_memory();
        let most = match renderer {
            RendererChoice::Traced if is_small => MODEST_CELLS,
            _ if is_small || renderer == RendererChoice::Screen => affordable.min(MODEST_CELLS),
            _ => affordable,
        };
        let fits = |ratio: &i32| i64::from(grid.cells.0[3]) * i64::from(ratio.pow(3)) <= most;
        (2..=8).rfind(fits).unwrap_or(1)
    }

    pub fn new(queue: &Queue, grid: Grid, ratio: i32) -> Result<Self> {
        let (context, [x, y, z, count]) = (queue.context(), grid.cells.0);
        let cells = Int4([ratio * x, ratio * y, ratio * z, count * ratio.pow(3)]);
        let [coarse, fine] =
            [count, cells.0[3]].map(|count| move || Buffer::new(context, count as usize));
        let ink = fine()?;
        queue.clear(&ink)?;
        let (target, coarse_optics, means, scratch) =
            (coarse()?, coarse()?, coarse()?, [fine()?, fine()?]);
        queue.clear(&means)?;
        let (drifts, marks) = (coarse()?, Buffer::new(context, count as usize)?);
        Ok(Self {
            grid,
            cells,
            ratio,
            target,
            coarse_optics,
            means,
            drifts,
            marks,
            ink,
            scratch,
            time: None,
        })
    }

    /// Has the next step start again from the particles' dye.
    pub fn forget(&mut self) {
        self.time = None;
    }

    /// Moves it on to a time, and writes the liquids' optics with the ink's into `optics`.
    pub fn advance(
        &mut self,
        launcher: &Launcher,
        now: f64,
        flow: &Buffer<Float4>,
        strength: Float4,
        optics: &Buffer<Float2>,
    ) -> Result<()> {
        let elapsed = self
            .time
            .replace(now)
            .filter(|&time| time <= now)
            .map_or(f64::INFINITY, |time| now - time);
        let &mut Self {
            grid,
            cells,
            ratio,
            ref target,
            ref coarse_optics,
            ref means,
            ref drifts,
            ref marks,
            ref ink,
            ..
        } = self;
        let ([moves, advected], count) = (&self.scratch, ink.len());
        let (dt, time) = (elapsed.min(0.1) as f32, now.rem_euclid(3600.0) as f32);
        launcher.run(
            marks.len(),
            plan_ink { grid, dt, flow, target, means, coarse_optics, drifts, marks },
        )?;
        launcher.run(
            count,
            advect_ink { grid, cells, ratio, time, drifts, marks, ink, moves, advected },
        )?;
        // Each cell reads only its own move, so that buffer can take the result.
        launcher.run(count, correct_ink { cells, ink, moves, advected, corrected: moves })?;
        launcher.run(means.len(), average_ink { grid, cells, ratio, ink: moves, means })?;
        let rate = (elapsed / RELAXATION).min(1.0) as f32;
        let launch = guide_ink {
            grid,
            cells,
            ratio,
            rate,
            strength,
            target,
            means,
            corrected: moves,
            coarse_optics,
            marks,
            ink,
            optics,
        };
        Ok(launcher.run(count, launch)?)
    }
}
