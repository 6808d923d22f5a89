//! Where a step's time goes.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use anyhow::Result;

use super::simulation::Simulation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Sort,
    Neighbours,
    Density,
    Forces,
    Pressure,
    Advection,
    Outputs,
}

impl Stage {
    fn of(kernel: &str) -> Self {
        match kernel {
            "count_cells" | "sum_tiles" | "find_cell_starts" | "list_members" | "reorder" => {
                Self::Sort
            }
            "find_neighbours" => Self::Neighbours,
            "measure_density" => Self::Density,
            "apply_first_pressure"
            | "relax_viscosity"
            | "find_surface"
            | "apply_tension"
            | "measure_curl"
            | "confine_vorticity" => Self::Forces,
            "begin_iterations" | "correct_pressure" | "correct_and_measure" | "apply_pressure" => {
                Self::Pressure
            }
            "measure_pace" | "advect" | "steer_in_pipe" | "emit_layer" => Self::Advection,
            _ => Self::Outputs,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Simulation {
    /// Starts to time every kernel, which slows the steps a little.
    pub fn start_timing(&self) {
        self.queue.start_timing();
    }

    /// The device's time in each stage since [`start_timing`](Self::start_timing), in their order.
    pub fn stop_timing(&self) -> Result<Vec<(Stage, Duration)>> {
        let mut stages = BTreeMap::<Stage, Duration>::new();
        for (kernel, duration) in self.queue.stop_timing()? {
            *stages.entry(Stage::of(&kernel)).or_default() += duration;
        }
        Ok(stages.into_iter().collect())
    }

    /// The mean number of neighbours, which the cost of a step goes with. Reads every particle's.
    pub fn mean_neighbours(&self) -> Result<f64> {
        let counts = self.queue.read(&self.buffers.neighbour_count, 0, self.count)?;
        Ok(counts.iter().copied().map(f64::from).sum::<f64>() / self.count.max(1) as f64)
    }

    /// The least that a step of plain DFSPH must move through device memory for one particle, if
    /// every neighbour's data came from a cache: the lists and the particle's own fields, once a pass.
    pub fn least_bytes(neighbours: f64, iterations: f64) -> f64 {
        const SORT: f64 = 120.0;
        const OWN_FIELDS_IN_OTHER_PASSES: f64 = 344.0;
        const OWN_FIELDS_IN_AN_ITERATION: f64 = 120.0;
        let list = neighbours * size_of::<u32>() as f64;
        SORT + OWN_FIELDS_IN_OTHER_PASSES
            + 3.0 * list
            + iterations * (OWN_FIELDS_IN_AN_ITERATION + 2.0 * list)
    }
}
