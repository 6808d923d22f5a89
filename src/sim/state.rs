//! The whole state of a simulation, as plain data, for checkpoints, rewinding and edits.

use crate::sim::error::{Result, ensure_sound};

use super::clock::Clock;
use super::particles::ParticleState;
use super::sections::{Sections, check_range};
use super::solids::SavedSolids;
use super::sources::SavedSources;
use super::spacing::fitted_spacing;
use super::staging::stage;
use super::waves::Paddle;
use crate::scene::Scene;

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

impl State {
    pub(super) fn first(scene: &Scene, spacing: f64, particles: Vec<ParticleState>) -> Self {
        let progress = Progress {
            clock: Clock::default(),
            solids: SavedSolids::first(&stage(scene, 0.0, Paddle::default()).world),
            paddle: Paddle::default(),
            sources: SavedSources::first(&scene.world, particles.len()),
            allowance: 0.0,
            solver: Sections::default(),
        };
        Self { spacing, progress, particles }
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
        ensure_sound!(
            self.spacing.is_normal() && self.spacing > 0.0,
            "the saved spacing is not a length"
        );
        ensure_sound!(
            fitted_spacing(&scene.world.tank, self.spacing) == self.spacing,
            "the saved spacing doesn't fit the tank's periods"
        );
        clock.check()?;
        check_range([*allowance, paddle.phase, paddle.position])?;
        solids.check(&stage(scene, clock.time(), *paddle).world)?;
        sources.check(&scene.world)?;
        ensure_sound!(
            self.particles.is_sorted_by(|a, b| a.id < b.id),
            "the saved particles' ids don't ascend"
        );
        ensure_sound!(
            self.particles.last().is_none_or(|last| last.id < sources.next_id),
            "the next id is already taken"
        );
        for particle @ ParticleState { id, position, velocity, dye, heat, wetness, .. } in
            &self.particles
        {
            ensure_sound!(
                [position, velocity, dye, heat]
                    .iter()
                    .flat_map(|it| &it.0)
                    .chain([wetness])
                    .all(|number| number.is_finite()),
                "particle {id} holds NaN or infinity"
            );
            ensure_sound!(
                position.w() >= 0.0 && particle.material() < scene.world.materials.len(),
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
