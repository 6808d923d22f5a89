//! The greatest depth, level and speed over each column of the solver's cells, and when the liquid first came there.
//!
//! Reads the grid after each step, and changes nothing in the simulation.

use rayon::prelude::*;

use super::error::{Error, Result};
use super::geometry::Walls;
use super::solver::Columns;
use super::stepper::Stepper;
use crate::compute::Buffer;
use crate::launch::Float4;
use crate::scene::Vec3;

/// What the liquid has done in one column, in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peaks {
    /// The greatest depth.
    pub depth: f64,
    /// The highest y of the surface.
    pub level: f64,
    /// The greatest speed of the horizontal velocity's mean over the depth.
    pub speed: f64,
    /// The time at which the liquid first came.
    pub arrival: f64,
}

/// The peaks of a flood, in square columns over the tank's floor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloodMaps {
    /// The number of columns along x and along z.
    pub size: [usize; 2],
    /// The side of one, in metres.
    pub cell: f64,
    /// The time at which they were begun.
    pub since: f64,
    /// In rows along x, from the tank's origin. A column that has never been wet has `None`.
    pub peaks: Vec<Option<Peaks>>,
}

/// Keeps [`FloodMaps`] on the device.
pub struct MapKeeper {
    size: [usize; 2],
    cell: f64,
    pub since: f64,
    beds: Buffer<f32>,
    peaks: Buffer<Float4>,
}

impl MapKeeper {
    pub fn new(stepper: &Stepper, since: f64) -> Result<Self> {
        let spacing = stepper.spacing();
        let cell = stepper
            .plan
            .features
            .scheme
            .cell
            .ok_or_else(|| Error::BadCall("only FLIP makes maps".into()))?
            * spacing;
        let ([columns, _, rows, _], scene) =
            (stepper.last_step().world.cells.0.map(|it| it as usize), &stepper.environment.scene);
        let (walls, tank) = (Walls::stationary(scene, spacing), scene.world.tank.size);
        let bed = |index: usize| {
            // The last column's centre may be beyond the tank.
            let centre =
                |at: usize, side: f64| ((at as f64 + 0.5) * cell).min(side - spacing / 2.0);
            (walls.bed(
                centre(index % columns, tank.x),
                centre(index / columns, tank.z),
                tank.y,
                spacing,
            ) / spacing) as f32
        };
        let (beds, queue) = (
            (0..columns * rows).into_par_iter().map(bed).collect::<Vec<_>>(),
            &stepper.launcher.queue,
        );
        let peaks = queue.upload(&vec![Float4::default(); beds.len()])?;
        Ok(Self { size: [columns, rows], cell, since, beds: queue.upload(&beds)?, peaks })
    }

    /// Begins them again at the present time.
    pub fn restart(&mut self, stepper: &Stepper, time: f64) -> Result<()> {
        self.since = time;
        stepper.launcher.queue.clear(&self.peaks)?;
        self.update(stepper)
    }

    /// Call it after every step. It doesn't wait for the device.
    pub fn update(&self, stepper: &Stepper) -> Result<()> {
        let Self { beds, peaks, .. } = self;
        let time =
            (stepper.time() - stepper.environment.clock.last_step().unwrap_or_default()) as f32;
        stepper.solver.update_maps(stepper.last_step(), Columns { time, beds, peaks })
    }

    pub fn read(&self, stepper: &Stepper) -> Result<FloodMaps> {
        let in_si = |Float4(values)| {
            let ([depth, level, speed, _], arrival) =
                (values.map(|it| f64::from(it) * stepper.spacing()), values[3].into());
            (depth > 0.0).then_some(Peaks { depth, level, speed, arrival })
        };
        let peaks = stepper.launcher.queue.read(&self.peaks, 0, self.peaks.len())?;
        let Self { size, cell, since, .. } = *self;
        Ok(FloodMaps { size, cell, since, peaks: peaks.into_iter().map(in_si).collect() })
    }

    pub fn restore(&mut self, stepper: &Stepper, maps: &FloodMaps) -> Result<()> {
        if maps.size != self.size || maps.peaks.len() != self.peaks.len() {
            return Err(Error::BadCall("these maps are of another tank or spacing".into()));
        }
        let in_spacings = |Peaks { depth, level, speed, arrival }| {
            Float4::new(Vec3::new(depth, level, speed) / stepper.spacing(), arrival)
        };
        let peaks = maps.peaks.iter().map(|peaks| peaks.map(in_spacings).unwrap_or_default());
        self.since = maps.since;
        Ok(stepper.launcher.queue.write(&self.peaks, 0, &Vec::from_iter(peaks))?)
    }
}
