//! The greatest depth, level and speed over each column of the solver's cells, and when the liquid first came there.
//!
//! Reads the grid after each step, and changes nothing in the simulation.

use rayon::prelude::*;

use super::Simulation;
use super::error::{Error, Result};
use super::geometry::Walls;
use crate::compute::Buffer;
use crate::launch::{Float4, arguments};

arguments! {
    /// The time at which the last step began, and each column's bed and peaks, in spacings and seconds.
    Columns { time: f32, beds: [f32], peaks: [Float4] }
}

/// What the liquid has done in one column, in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peaks {
    pub depth: f64,
    /// The y of the surface.
    pub level: f64,
    /// That of the horizontal velocity's mean over the depth.
    pub speed: f64,
    pub arrival: f64,
}

/// The columns are in rows along x, from the tank's origin.
pub struct FloodMaps {
    /// The number of columns along x and along z.
    pub size: [usize; 2],
    /// The side of one, in metres.
    pub cell: f64,
    /// The time at which they were begun.
    pub since: f64,
    beds: Buffer<f32>,
    peaks: Buffer<Float4>,
}

impl FloodMaps {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let (stepper, spacing) = (&simulation.stepper, simulation.spacing());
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
        Ok(Self {
            size: [columns, rows],
            cell,
            since: simulation.time(),
            beds: queue.upload(&beds)?,
            peaks,
        })
    }

    /// Begins them again at the present time.
    pub fn restart(&mut self, simulation: &Simulation) -> Result<()> {
        self.since = simulation.time();
        simulation.stepper.launcher.queue.clear(&self.peaks)?;
        self.update(simulation)
    }

    /// Call it after every step. It doesn't wait for the device.
    pub fn update(&self, simulation: &Simulation) -> Result<()> {
        let (stepper, Self { beds, peaks, .. }) = (&simulation.stepper, self);
        let step = stepper.last_step();
        let time =
            (stepper.time() - stepper.environment.clock.last_step().unwrap_or_default()) as f32;
        stepper.solver.update_maps(step, Columns { time, beds, peaks })
    }

    /// `None` for a column that has never been wet.
    pub fn read(&self, simulation: &Simulation) -> Result<Vec<Option<Peaks>>> {
        let peaks = |Float4(values)| {
            let ([depth, level, speed, _], arrival) =
                (values.map(|it| f64::from(it) * simulation.spacing()), values[3].into());
            (depth > 0.0).then_some(Peaks { depth, level, speed, arrival })
        };
        Ok(self.on_host(simulation)?.into_iter().map(peaks).collect())
    }

    pub fn save(&self, simulation: &Simulation) -> Result<Vec<u8>> {
        Ok(self
            .on_host(simulation)?
            .iter()
            .flat_map(|it| it.0)
            .flat_map(f32::to_le_bytes)
            .collect())
    }

    /// Takes back what [`save`](Self::save) gave for maps of the same size.
    pub fn load(&self, simulation: &Simulation, saved: &[u8]) -> Result<()> {
        let numbers = Vec::from_iter(saved.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        let peaks = Vec::from_iter(
            numbers.as_chunks().0.iter().copied().map(Float4).take(self.peaks.len()),
        );
        Ok(simulation.stepper.launcher.queue.write(&self.peaks, 0, &peaks)?)
    }

    fn on_host(&self, simulation: &Simulation) -> Result<Vec<Float4>> {
        Ok(simulation.stepper.launcher.queue.read(&self.peaks, 0, self.peaks.len())?)
    }
}
