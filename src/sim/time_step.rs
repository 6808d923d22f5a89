//! How long the next step may be. Outputs have no say: a sliver of a step would be a kick.

use std::f64::consts::TAU;

use super::emitters::open_time;
use super::simulation::Simulation;
use super::units::{TICKS_PER_SECOND, seconds};
use super::viscosity::MOST_STIFFNESS;

const LONGEST: f64 = 1.0 / 120.0;
/// How many spacings the fluid may move in a step.
const COURANT: f64 = 0.5;
/// The same for √(p/ρ), the speed at which particles under load slip past each other. Without
/// this, deep water would blow up while it stands still.
const PRESSURE_COURANT: f64 = 0.5;
/// How many spacings sound may travel in a step of WCSPH.
const ACOUSTIC_COURANT: f64 = 0.5;
/// Against the time it takes to fall one spacing.
const FALL_SHARE: f64 = 0.15;
/// Against the period of the shortest ripple (Brackbill, Kothe and Zemach 1992).
const RIPPLE_SHARE: f64 = 0.5;
const GROWTH: f64 = 1.1;

impl Simulation {
    pub(super) fn next_step_ticks(&self) -> u64 {
        let chosen = self.setup.scene.solver.time_step.unwrap_or_else(|| self.adaptive_step());
        ((chosen.min(self.acoustic_limit()) * TICKS_PER_SECOND).round() as u64).max(1)
    }

    fn adaptive_step(&self) -> f64 {
        let (setup, length) = (&self.setup, self.spacing());
        let nozzles = setup.scene.emitters.iter().zip(&setup.nozzles);
        let pace = nozzles
            .filter(|(emitter, _)| open_time(emitter, self.time(), LONGEST) > 0.0)
            .map(|(_, nozzle)| nozzle.speed)
            .chain([setup.solids.pace(&setup.scene, setup.units, &self.progress.solids)])
            .fold(f64::from(self.progress.pace), f64::max);
        let pull = self.hand.map_or(0.0, |hand| hand.pull.abs() / length);
        let tension =
            setup.most(|material| material.surface_tension / material.density) / length.powi(3);
        let last =
            if self.progress.last_step == 0 { LONGEST } else { seconds(self.progress.last_step) };
        let limits = [
            COURANT / pace,
            FALL_SHARE / (self.strongest_acceleration() + pull).sqrt(),
            PRESSURE_COURANT / self.progress.load_pace,
            RIPPLE_SHARE / (TAU * tension).sqrt(),
            MOST_STIFFNESS / self.viscous_stiffness(1.0),
            GROWTH * last,
        ];
        limits.into_iter().fold(LONGEST, f64::min)
    }

    /// Past this WCSPH always blows up, so it bounds even a fixed step.
    fn acoustic_limit(&self) -> f64 {
        if !self.setup.features.wcsph {
            return f64::INFINITY;
        }
        let sound_speed =
            (self.setup.scene.solver.stiffness / self.setup.lightest_density()).sqrt();
        ACOUSTIC_COURANT * self.spacing() / sound_speed
    }
}
