//! SPH's implementation of the solver traits: the order of its passes, and its saved state.
//!
//! A step reads the particles and the environment. It sorts the particles, and writes their new
//! velocities and the impulses on the bodies.

use crate::sim::error::Result;
use serde::{Deserialize, Serialize};

use super::dfsph::{self, DensitySolve};
use super::layout::{self, Density, Status};
use super::neighbours::{self, Neighbourhood, Neighbours, Pass};
use super::{forces, time_step, viscosity};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, kernels};
use crate::scene::{Scene, sph_limits};
use crate::sim::configuration::{Dimensions, Tuning, defines};
use crate::sim::environment::Environment;
use crate::sim::layout::{Layer, Nozzle, World};
use crate::sim::particles::{
    FieldArguments, Interpolation, ParticleState, Particles, Readout, ScratchSize,
};
use crate::sim::scheme::Scheme;
use crate::sim::sections::{Sections, check_range};
use crate::sim::solids::Obstacles;
use crate::sim::solver::{Method, Modules, Solution, Solver, Step, Workload};
use crate::sim::sources::Sites;

kernels! {
    SNAPSHOT in "sph/snapshot.cl";
    Outputs take_snapshot { around: (Neighbourhood), into: (Interpolation), densities: [Density] }
}

kernels! {
    NOZZLES_AND_PROBES in "sph/nozzles.cl", "sph/force.cl";
    Advection steer_in_pipe { nozzle: Nozzle, status: [Status], position: [Float4], velocity: [Float4] }
    Advection emit_layer {
        world: World, obstacles: (Obstacles), layer: Layer, sites: (Sites), cell_start: [u32],
        fields: (FieldArguments), new_velocity: [Float4], neighbour_count: [u32], densities: [Density],
    }
    Outputs sum_force { fluid: (Readout), materials: [Float4], obstacles: (Obstacles), solid: i32, scale: f32 }
}

#[derive(Clone, Copy)]
pub struct Sph {
    /// Whether the pressure comes from DFSPH's solve, or else from WCSPH's equation of state.
    pub is_incompressible: bool,
    /// The capacity of a particle's neighbour list. Water has about 30 neighbours, and hardly ever
    /// over 40.
    pub list_length: usize,
}

impl Sph {
    pub const DFSPH: Self = Self { is_incompressible: true, list_length: 40 };
    pub const WCSPH: Self = Self { is_incompressible: false, ..Self::DFSPH };
}

impl Method for Sph {
    fn scheme(&self) -> Scheme {
        Scheme {
            family: "sph",
            is_leapfrog: false,
            is_incompressible: self.is_incompressible,
            cell: None,
            keeps_ledger: false,
            // A higher value causes a burst of pressure.
            easing: 0.06,
            least_turning_density: 0.0,
            // Friction acts on a body from this distance, whatever its size. With a smaller radius
            // of gyration, the explicit friction would reverse the body's spin at every step, and
            // be unstable.
            least_gyration: Some(0.5),
            // The steps are short enough already.
            most_contact_substeps: 1.0,
        }
    }

    fn unsupported_feature(&self, scene: &Scene) -> Option<String> {
        sph_limits::unsupported_feature(&scene.world)
    }

    fn declarations(&self, tuning: Tuning) -> String {
        let lists = defines([("LIST_LENGTH", self.list_length), ("LIST_TILE", tuning.interleave)]);
        layout::set_bits_table() + &layout::declarations() + &lists
    }

    fn defines(&self) -> String {
        defines([("WCSPH", (!self.is_incompressible).into())])
    }

    fn modules(&self) -> Modules {
        Modules {
            plain: &[neighbours::SEARCH, forces::VORTICITY, SNAPSHOT],
            switched: &[],
            rest: &[forces::FORCES, dfsph::DFSPH, viscosity::VISCOSITY, NOZZLES_AND_PROBES],
        }
    }

    fn scratch(&self) -> ScratchSize {
        ScratchSize { vectors: 1, words: 0 }
    }

    fn buffer_bytes(&self, dimensions: Dimensions) -> Vec<u64> {
        Neighbours::buffer_bytes(dimensions, self.list_length)
    }

    fn start(&self, queue: &Queue, dimensions: Dimensions) -> Result<Box<dyn Solver>> {
        let (neighbours, density_solve) =
            (Neighbours::new(queue, dimensions, self.list_length)?, DensitySolve::new(queue)?);
        Ok(Box::new(SphSolver { neighbours, density_solve, max_speed: 0.0, pressure_speed: 0.0 }))
    }
}

/// SPH's saved state. Speeds are in spacings a second.
#[derive(Serialize, Deserialize)]
pub struct SavedSph {
    /// The speed that limits the next step.
    pub max_speed: f32,
    /// The iterations a second that the density solve plans for.
    pub iteration_rate: f64,
    /// √(p/ρ) where the pressure is highest, smoothed over time.
    pub pressure_speed: f64,
}

impl SavedSph {
    pub const SECTION: &str = "solver.sph";

    pub fn to_sections(&self) -> Sections {
        let mut sections = Sections::default();
        sections.put(Self::SECTION, self);
        sections
    }

    fn first(environment: &Environment, particles: &[ParticleState]) -> Self {
        let (scene, spacing) = (&environment.scene, environment.units.length);
        let potentials = || {
            particles
                .iter()
                .map(|particle| scene.world.gravity.dot(&particle.position.xyz()) / spacing)
        };
        let head = potentials().fold(f64::MIN, f64::max) - potentials().fold(f64::MAX, f64::min);
        let pressure_speed = head.max(0.0).sqrt();
        let speeds = particles.iter().map(|particle| particle.velocity.xyz().cast::<f32>().norm());
        let iteration_rate = dfsph::initial_rate(pressure_speed, scene.solver.tolerance);
        Self { max_speed: speeds.fold(0.0, f32::max), iteration_rate, pressure_speed }
    }
}

struct SphSolver {
    neighbours: Neighbours,
    density_solve: DensitySolve,
    max_speed: f32,
    pressure_speed: f64,
}

impl Solver for SphSolver {
    fn time_step(&self, environment: &Environment) -> f64 {
        time_step::choose(environment, self.max_speed.into(), self.pressure_speed)
    }

    fn solve(&mut self, step: Step, particles: &mut Particles) -> Result<Solution> {
        // The iteration rate and the pressure speed follow the load by this fraction in a step. The
        // time that the fluid takes to collapse sets it, which is fast enough to follow the flow,
        // and far slower than sound.
        let collapse =
            step.dt * step.environment.strongest_acceleration() / self.pressure_speed.max(1e-9);
        let adaptation = collapse.clamp(0.001, 0.05);

        self.neighbours.search(step, particles)?;
        let pass = self.neighbours.pass(step, particles);
        let velocity = forces::apply(&pass, forces::measure(&pass)?)?;
        steer_in_pipes(&pass, &velocity)?;
        let status = match step.environment.features.scheme.is_incompressible {
            false => pass.read_status(&velocity)?,
            true => self.density_solve.run(&pass, &velocity, adaptation)?,
        };
        particles.count = status.count as usize;
        // The pressure solve changes the velocities in a nozzle, so they are imposed again.
        steer_in_pipes(&self.neighbours.pass(step, particles), &velocity)?;

        let pressure_speed =
            f64::from(f32::from_bits(status.max_pressure_bits) / step.world.lightest_mass).sqrt();
        self.pressure_speed += adaptation * (pressure_speed - self.pressure_speed);
        self.max_speed = f32::from_bits(status.max_speed_bits);
        Ok(Solution {
            impulses: Vec::new(),
            velocity,
            transport: None,
            max_speed: self.max_speed.into(),
            iterations: status.iterations,
            may_stall: false,
            converged: status.iterations == 0
                || status.residual <= dfsph::tolerance(step.environment),
            compression: mean_compression(&status),
        })
    }

    fn emit(
        &self,
        step: Step,
        particles: &Particles,
        solution: &Solution,
        layer: Layer,
        sites: Sites,
    ) -> Result<()> {
        let Pass { around, walls, densities, .. } = self.neighbours.pass(step, particles);
        let launch = emit_layer {
            world: step.world,
            obstacles: walls.obstacles,
            layer,
            sites,
            cell_start: around.cell_start,
            fields: FieldArguments(&particles.fields),
            new_velocity: &solution.velocity,
            neighbour_count: around.neighbour_count,
            densities,
        };
        Ok(step.launcher.run(layer.count as usize, launch)?)
    }

    fn settle(&mut self, step: Step, particles: &mut Particles) -> Result<f64> {
        self.neighbours.search(step, particles)?;
        let pass = self.neighbours.pass(step, particles);
        forces::measure(&pass)?;
        let status = pass.read_status(&particles.fields.velocity)?;
        particles.count = status.count as usize;
        Ok(mean_compression(&status))
    }

    fn describe(
        &self,
        step: Step,
        particles: &Particles,
        into: Interpolation,
        _: bool,
    ) -> Result<()> {
        let pass = self.neighbours.pass(step, particles);
        pass.run(take_snapshot { around: pass.around, into, densities: pass.densities })
    }

    fn densities(&self, step: Step, particles: &Particles) -> Result<Vec<f32>> {
        let densities = step.launcher.queue.read(&self.neighbours.densities, 0, particles.count)?;
        Ok(densities.iter().map(|density| density.value).collect())
    }

    fn sum_force(&self, step: Step, fluid: Readout, solid: i32, scale: f32) -> Result<()> {
        let (materials, obstacles) =
            (&step.environment.materials.table, step.environment.solids.arguments());
        Ok(step
            .launcher
            .run(fluid.count as usize, sum_force { fluid, materials, obstacles, solid, scale })?)
    }

    fn save(&self, _: &Queue) -> Result<Sections> {
        let (max_speed, pressure_speed) = (self.max_speed, self.pressure_speed);
        Ok(SavedSph { max_speed, iteration_rate: self.density_solve.rate, pressure_speed }
            .to_sections())
    }

    fn load(
        &mut self,
        environment: &Environment,
        saved: &Sections,
        particles: &[ParticleState],
    ) -> Result<()> {
        let SavedSph { max_speed, iteration_rate, pressure_speed } = saved
            .optional(SavedSph::SECTION)?
            .unwrap_or_else(|| SavedSph::first(environment, particles));
        check_range([max_speed.into(), iteration_rate, pressure_speed])?;
        (self.max_speed, self.density_solve.rate, self.pressure_speed) =
            (max_speed, iteration_rate, pressure_speed);
        Ok(())
    }

    fn device_bytes(&self) -> u64 {
        Neighbours::buffer_bytes(self.neighbours.dimensions, self.neighbours.list_length)
            .iter()
            .sum()
    }

    /// Estimates the bytes moved for plain DFSPH: the neighbour list and the particle's own fields,
    /// once in each pass.
    fn workload(&self, step: Step, particles: &Particles, iterations: f64) -> Result<Workload> {
        const SORT: f64 = 120.0;
        const OWN_FIELDS_IN_OTHER_PASSES: f64 = 344.0;
        const OWN_FIELDS_IN_AN_ITERATION: f64 = 120.0;
        let counts = step.launcher.queue.read(&self.neighbours.counts, 0, particles.count)?;
        let neighbours =
            counts.iter().copied().map(f64::from).sum::<f64>() / counts.len().max(1) as f64;
        let list = neighbours * size_of::<u32>() as f64;
        let iteration = OWN_FIELDS_IN_AN_ITERATION + 2.0 * list;
        Ok(Workload {
            neighbours,
            bytes: SORT + OWN_FIELDS_IN_OTHER_PASSES + 3.0 * list + iterations * iteration,
        })
    }
}

fn mean_compression(status: &Status) -> f64 {
    status.compression.value() / f64::from(status.count.max(1))
}

/// Gives the fluid in each running nozzle that nozzle's velocity.
fn steer_in_pipes(pass: &Pass, velocity: &Buffer<Float4>) -> Result<()> {
    let (Neighbourhood { status, position, .. }, environment) =
        (pass.around, pass.step.environment);
    let free = pass.particles.free_slots().len();
    let mut running = environment.sources.running(environment.clock.time(), pass.step.dt, free);
    running.try_for_each(|jet| {
        pass.run(steer_in_pipe { nozzle: jet.nozzle, status, position, velocity })
    })
}
