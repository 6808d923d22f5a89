//! The whole state of a simulation, as plain data, for checkpoints, rewinding and edits.

use anyhow::{Result, ensure};

use super::clock::Clock;
use super::particles::ParticleState;
use super::sections::{Sections, check_range};
use super::solids::SavedSolids;
use super::sources::SavedSources;
use super::squeeze::squeeze;
use super::staging::stage;
use super::waves::Paddle;
use crate::scene::{Method, Scene};

/// The compression that is let pass at first when a solid is put down in the water.
const BURIAL_ALLOWANCE: f64 = 0.02;

/// With its scene, all that a run needs to go on.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// In metres.
    pub spacing: f64,
    pub progress: Progress,
    /// By id.
    pub particles: Vec<ParticleState>,
}

/// All but the particles.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub clock: Clock,
    pub solids: SavedSolids,
    pub sources: SavedSources,
    pub paddle: Paddle,
    /// A compression over the tolerance that an edit left, and that is let out slowly.
    pub allowance: f64,
    /// The solver's own, under `solver.`. One that finds none of its own starts from the particles.
    pub solver: Sections,
}

impl Progress {
    /// Follows an edit of the scene, made while the fluid had this mean compression.
    pub(super) fn carry_over(&mut self, old: &Scene, new: &Scene, compression: f64) {
        let [was, is] = [old, new].map(|scene| stage(scene, self.clock.time(), self.paddle));
        if self.solids.carry_over(&was, &is) {
            self.allowance = self.allowance.max(BURIAL_ALLOWANCE);
        }
        self.sources.nozzle_travel.resize(new.emitters.len(), 0.0);
        if new.solver.method.is_sph() != old.solver.method.is_sph() {
            self.solver = Sections::default();
        }
        if new.solver.method != old.solver.method || new.solver.tolerance < old.solver.tolerance {
            self.allowance = self.allowance.max(compression);
        }
    }
}

impl State {
    pub(super) fn first(scene: &Scene, spacing: f64, particles: Vec<ParticleState>) -> Self {
        let progress = Progress {
            clock: Clock::default(),
            solids: SavedSolids::first(&stage(scene, 0.0, Paddle::default())),
            paddle: Paddle::default(),
            sources: SavedSources::first(scene, particles.len()),
            allowance: 0.0,
            solver: Sections::default(),
        };
        Self { spacing, progress, particles }
    }

    /// Follows an edit of the scene that it was saved with, as a running simulation would.
    pub fn follow_edit(&mut self, old: &Scene, new: &Scene) -> Result<()> {
        // Nothing has measured it yet.
        let is_wcsph = old.solver.method == Method::Wcsph;
        let compression = if is_wcsph { BURIAL_ALLOWANCE } else { old.solver.tolerance };
        self.progress.carry_over(old, new, compression);
        if old.tank.size != new.tank.size {
            squeeze(&mut self.particles, self.spacing, old.tank.size, new)?;
        }
        Ok(())
    }

    pub fn to_sections(&self) -> Sections {
        let Progress { clock, solids, sources, paddle, allowance, solver } = &self.progress;
        let mut sections = solver.clone();
        sections.put("spacing", &self.spacing);
        sections.put("clock", clock);
        sections.put("solids", solids);
        sections.put("sources", sources);
        sections.put("paddle", paddle);
        sections.put("allowance", allowance);
        ParticleState::put_all(&self.particles, &mut sections);
        sections
    }

    pub fn from_sections(sections: &Sections) -> Result<Self> {
        let progress = Progress {
            clock: sections.get("clock")?,
            solids: sections.get("solids")?,
            sources: sections.get("sources")?,
            paddle: sections.optional("paddle")?.unwrap_or_default(),
            allowance: sections.get("allowance")?,
            solver: sections.under("solver."),
        };
        Ok(Self {
            spacing: sections.get("spacing")?,
            progress,
            particles: ParticleState::get_all(sections)?,
        })
    }

    /// A state comes from a file, and the kernels trust it.
    pub fn check(&self, scene: &Scene) -> Result<()> {
        let Progress { clock, solids, sources, paddle, allowance, .. } = &self.progress;
        ensure!(
            self.spacing.is_normal() && self.spacing > 0.0,
            "the saved spacing is not a length"
        );
        clock.check()?;
        check_range([*allowance, paddle.phase, paddle.position])?;
        solids.check(&stage(scene, clock.time(), *paddle))?;
        sources.check(scene)?;
        ensure!(
            self.particles.is_sorted_by(|a, b| a.id < b.id),
            "the saved particles' ids don't ascend"
        );
        ensure!(
            self.particles.last().is_none_or(|last| last.id < sources.next_id),
            "the next id is already taken"
        );
        for particle @ ParticleState { id, position, velocity, dye, .. } in &self.particles {
            ensure!(
                position.0.iter().chain(&velocity.0).chain(&dye.0).all(|number| number.is_finite()),
                "particle {id} holds NaN or infinity"
            );
            ensure!(
                position.w() >= 0.0 && particle.material() < scene.materials.len(),
                "particle {id} has a material that the scene lacks"
            );
        }
        Ok(())
    }

    /// Gives the particles the ids from 0 on, in their order.
    pub(super) fn renumber(&mut self) {
        (0..).zip(&mut self.particles).for_each(|(id, particle)| particle.id = id);
        self.progress.sources.next_id = self.particles.len() as u32;
    }
}
