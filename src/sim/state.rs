//! The whole state of a simulation, as plain data, for checkpoints and edits.

use anyhow::{Result, ensure};

use super::buffers::IMPULSES_PER_SOLID;
use super::layout::{Float4, GONE, Sum};
use super::pressure::first_effort;
use super::simulation::Simulation;
use super::solids::SolidState;
use crate::scene::{Scene, Vec3};

/// With its scene, all that a run needs to go on.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// In metres.
    pub spacing: f64,
    pub progress: Progress,
    /// By id.
    pub particles: Vec<ParticleState>,
    /// For each solid, the linear and the angular impulse that it has taken and not yet answered,
    /// with lengths in spacings and masses in particles of water.
    pub impulses: Vec<[f64; IMPULSES_PER_SOLID]>,
}

/// Lengths are in spacings, since converting to metres and back would change the last bit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleState {
    pub id: u32,
    pub material: u32,
    pub position: [f32; 3],
    /// In spacings a second.
    pub velocity: [f32; 3],
    /// In units of 1000 kg/m³ · (spacing / s)².
    pub pressure: f32,
}

/// The part of the state that lives on the host.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// The time, in nanoseconds.
    pub ticks: u64,
    /// The last step's length in nanoseconds, or 0.
    pub last_step: u64,
    /// The speed that limits the next step, in spacings a second.
    pub pace: f32,
    /// The iterations a second that the density solve plans for.
    pub effort: f64,
    /// √(p/ρ) where the pressure is highest, smoothed over time, in spacings a second.
    pub load_pace: f64,
    /// A compression over the tolerance that an edit left, and that is let out slowly.
    pub allowance: f64,
    /// How many particles the scene began with.
    pub first_count: u64,
    pub next_id: u32,
    /// Of the tank's oscillations, in turns.
    pub shake_phase: f64,
    pub rock_phase: f64,
    /// One for each solid.
    pub solids: Vec<SolidState>,
    /// For each emitter, how much fluid it owes, as a length of its jet in spacings.
    pub nozzle_travel: Vec<f64>,
}

impl Progress {
    pub(super) fn first(scene: &Scene, spacing: f64, particles: &[ParticleState]) -> Self {
        let potentials = || {
            particles.iter().map(|particle| {
                scene.gravity.dot(&Vec3::from(particle.position.map(f64::from))) / spacing
            })
        };
        let head = potentials().fold(f64::MIN, f64::max) - potentials().fold(f64::MAX, f64::min);
        let load_pace = head.max(0.0).sqrt();
        let speed = |particle: &ParticleState| nalgebra::Vector3::from(particle.velocity).norm();
        Self {
            ticks: 0,
            last_step: 0,
            pace: particles.iter().map(speed).fold(0.0, f32::max),
            effort: first_effort(load_pace, scene.solver.tolerance),
            load_pace,
            allowance: 0.0,
            first_count: particles.len() as u64,
            next_id: particles.len() as u32,
            shake_phase: 0.0,
            rock_phase: 0.0,
            solids: scene.solids.iter().map(SolidState::first).collect(),
            nozzle_travel: vec![0.0; scene.emitters.len()],
        }
    }
}

impl State {
    /// A state comes from a file, and the kernels trust it.
    pub(super) fn check(&self, scene: &Scene) -> Result<()> {
        let progress = &self.progress;
        ensure!(
            self.spacing.is_normal() && self.spacing > 0.0,
            "the saved spacing is not a length"
        );
        ensure!(
            progress.solids.len() == scene.solids.len()
                && self.impulses.len() == scene.solids.len()
                && progress.nozzle_travel.len() == scene.emitters.len(),
            "the saved state has other solids or emitters than the scene"
        );
        let solid_numbers = progress.solids.iter().flat_map(|solid| {
            let rotation = solid.pose.rotation.coords;
            let vectors: [Vec3; 3] = [solid.pose.translation.vector, solid.velocity, solid.spin];
            vectors.map(|vector| vector.norm()).into_iter().chain([rotation.norm(), solid.phase])
        });
        let own = [
            f64::from(progress.pace),
            progress.effort,
            progress.load_pace,
            progress.allowance,
            progress.shake_phase,
            progress.rock_phase,
        ];
        let mut numbers = solid_numbers
            .chain(own)
            .chain(progress.nozzle_travel.iter().chain(self.impulses.as_flattened()).copied());
        ensure!(
            numbers.all(|number| number.abs() < 1e12),
            "the saved state holds a number that is out of range"
        );
        ensure!(progress.ticks < 1 << 62, "the saved time is out of range");
        ensure!(
            self.particles.is_sorted_by(|a, b| a.id < b.id),
            "the saved particles' ids don't ascend"
        );
        ensure!(
            self.particles.last().is_none_or(|last| last.id < progress.next_id),
            "the next id is already taken"
        );
        for ParticleState { id, material, position, velocity, pressure } in &self.particles {
            ensure!(
                (*material as usize) < scene.materials.len(),
                "particle {id} has a material that the scene lacks"
            );
            let mut numbers = position.iter().chain(velocity).chain([pressure]);
            ensure!(
                numbers.all(|number| number.is_finite()),
                "particle {id} holds NaN or infinity"
            );
        }
        Ok(())
    }
}

impl Simulation {
    pub fn save(&mut self) -> Result<State> {
        let (b, queue) = (&self.buffers, &self.queue);
        let (positions, velocities) =
            (queue.read(&b.position, 0, self.count)?, queue.read(&b.velocity, 0, self.count)?);
        let mut particles: Vec<_> =
            (queue.read(&b.id, 0, self.count)?.into_iter().zip(positions).zip(velocities))
                .filter(|((_, position), _)| position.w() != GONE)
                .map(|((id, position), velocity)| ParticleState {
                    id,
                    material: position.w() as u32,
                    position: position.xyz(),
                    velocity: velocity.xyz(),
                    pressure: velocity.w(),
                })
                .collect();
        particles.sort_unstable_by_key(|particle| particle.id);
        let sums = queue.read(&b.impulses, 0, self.progress.solids.len() * IMPULSES_PER_SOLID)?;
        let impulses = sums
            .as_chunks()
            .0
            .iter()
            .map(|sums: &[Sum; IMPULSES_PER_SOLID]| sums.map(Sum::value))
            .collect();
        Ok(State { spacing: self.spacing(), progress: self.progress.clone(), particles, impulses })
    }

    pub(super) fn load(&mut self, state: &State) -> Result<()> {
        let (b, queue, particles) = (&self.buffers, &self.queue, &state.particles);
        let with_w = |[x, y, z]: [f32; 3], w| Float4([x, y, z, w]);
        queue.write(
            &b.position,
            0,
            &Vec::from_iter(particles.iter().map(|p| with_w(p.position, p.material as f32))),
        )?;
        queue.write(
            &b.velocity,
            0,
            &Vec::from_iter(particles.iter().map(|p| with_w(p.velocity, p.pressure))),
        )?;
        queue.write(&b.id, 0, &Vec::from_iter(particles.iter().map(|p| p.id)))?;
        queue.write(
            &b.impulses,
            0,
            &Vec::from_iter(state.impulses.as_flattened().iter().copied().map(Sum::of)),
        )?;
        self.count = particles.len();
        self.progress = state.progress.clone();
        self.settle_in()
    }

    /// Makes the lists, the densities and the `old_` buffers agree with a state that no step led to.
    pub(super) fn settle_in(&mut self) -> Result<()> {
        self.span = 0.0;
        self.old_solids = self.progress.solids.clone();
        self.setup.solids.upload(
            &self.queue,
            self.setup.units,
            &self.old_solids,
            &self.old_solids,
        )?;
        self.survey(&self.world(1.0))?;
        let (b, queue) = (&self.buffers, &self.queue);
        self.count = queue.read(&b.status, 0, 1)?[0].count as usize;
        queue.copy(&b.old_position, &b.position, self.count)?;
        Ok(queue.copy(&b.old_velocity, &b.velocity, self.count)?)
    }
}
