//! The sloshing tank is shaken at resonance for a minute, so that its waves break, and is then left
//! alone for another. The water must keep its volume, and must not gain energy.

use anyhow::Result;

use super::sloshing::{self, DEPTH, LENGTH, WIDTH, period};
use crate::scene::Vec3;
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, mean, sample_times, worst};
use crate::validation::setup::pool;
use crate::validation::trial::{Particle, Trial};

pub const CASE: Case = Case {
    name: "hard-sloshing",
    about: "Volume and energy after a minute of breaking waves",
    seconds: 121.4,
    run,
    ..sloshing::CASE
};

/// This many periods take about a minute.
const PERIODS: usize = 46;
/// For this many periods after the shaking, a breaking wave can still hold air.
const SETTLING: usize = 4;
const SHAKE: f64 = 0.03;

fn run(trial: &Trial) -> Result<Outcome> {
    let period = period();
    let mut scene = pool([LENGTH, 1.0, WIDTH], DEPTH);
    scene.world.tank.shake.amplitude.x = SHAKE;
    scene.world.tank.shake.frequency = period.recip();
    let mut run = trial.start(scene)?;
    run.step_to(PERIODS as f64 * period)?;
    run.edit(|scene| scene.world.tank.shake.amplitude = Vec3::zeros())?;

    // Both are means over a period. The energy is per kilogram, above that of still water.
    let (mut volumes, mut energies) = (Series::new(), Series::new());
    for start in (PERIODS..2 * PERIODS).map(|count| count as f64 * period) {
        let (mut volume, mut energy) = (Vec::new(), Vec::new());
        for time in sample_times(start, start + period, 16) {
            let particles = run.particles_at(time)?;
            let specific_energy =
                |at: &Particle| at.velocity.norm_squared() / 2.0 + G * at.position.y;
            energy.push(mean(particles.iter().map(specific_energy)) - G * DEPTH / 2.0);
            volume.push(mean_depth(particles.iter().map(|at| at.position), trial.spacing) / DEPTH);
        }
        volumes.push([start + period / 2.0, 100.0 * mean(volume)]);
        energies.push([start + period / 2.0, mean(energy)]);
    }

    let change = worst(volumes[SETTLING..].iter().map(|at| at[1] - 100.0));
    let (wave, lowest) = (energies[0][1], lowest_so_far(&energies));
    let rise = worst(energies.iter().zip(&lowest).map(|(now, lowest)| now[1] - lowest[1]));
    // A standing wave of amplitude a has an energy of g a² / 4h per kilogram.
    let amplitude = (4.0 * DEPTH * wave / G).sqrt();
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new("volume, worst change", "%", 0.0, change, Tolerance::Absolute(1.5)),
            Check::new(
                "energy's rise, of the wave's",
                "%",
                0.0,
                100.0 * rise / wave,
                Tolerance::Between(0.0, 1.0),
            ),
            Check::new(
                "wave's amplitude, from its energy",
                "m",
                f64::NAN,
                amplitude,
                Tolerance::None,
            ),
        ],
        figures: vec![
            Figure::of_constant(
                "Volume after the shaking",
                ["time, s", "volume, %"],
                100.0,
                volumes,
            ),
            Figure {
                title: "Energy, which may only fall".into(),
                axes: ["time, s", "energy, J/kg"],
                reference: Reference::Theory(lowest),
                simulated: energies,
            },
        ],
    })
}

fn lowest_so_far(series: &Series) -> Series {
    let lowest = series.iter().scan(f64::INFINITY, |lowest, &[time, value]| {
        *lowest = value.min(*lowest);
        Some([time, *lowest])
    });
    lowest.collect()
}

/// The volume that the particles take up, over the floor's area. A column of water is twice as high
/// as its centre, however many particles are in it. A particle above a gap is spray, and adds its
/// nominal volume.
fn mean_depth(positions: impl Iterator<Item = Vec3>, spacing: f64) -> f64 {
    let count = (LENGTH / (2.0 * spacing)).round() as usize;
    let mut columns = vec![Vec::new(); count];
    for position in positions {
        columns[((position.x / LENGTH * count as f64) as usize).min(count - 1)].push(position.y);
    }
    let depth_per_drop = spacing.powi(3) * count as f64 / (LENGTH * WIDTH);
    mean(columns.into_iter().map(|mut heights| {
        heights.sort_by(f64::total_cmp);
        let Some(water) = heights.chunk_by(|low, high| high - low < 2.0 * spacing).next() else {
            return 0.0;
        };
        2.0 * mean(water.iter().copied()) + depth_per_drop * (heights.len() - water.len()) as f64
    }))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn the_volume_is_that_of_the_places_and_not_of_the_count() {
        // The particles are evenly scattered under a wave, with one drop above it.
        let water = |swelling: f64| {
            let scattered = (0..).map(|index| {
                [0.754_877_666, 0.569_840_291].map(|turn| (turn * f64::from(index)) % 1.0)
            });
            let wet = scattered.filter(|[x, y]| *y < DEPTH + 0.1 * (PI * x).cos()).take(15_359);
            let placed = wet.map(move |[x, y]| Vec3::new(x, swelling * y, 0.0));
            placed.chain([Vec3::new(0.5, 50.0, 0.0)])
        };
        for swelling in [0.97, 1.0, 1.04] {
            let depth = mean_depth(water(swelling), 0.0125);
            assert!((depth / DEPTH - swelling).abs() < 0.002, "{depth}");
        }
    }

    #[test]
    fn a_slow_rise_is_measured_from_its_start() {
        let lowest = lowest_so_far(&vec![[0.0, 5.0], [1.0, 2.0], [2.0, 3.0], [3.0, 4.0]]);
        assert_eq!(lowest, [[0.0, 5.0], [1.0, 2.0], [2.0, 2.0], [3.0, 2.0]]);
    }
}
