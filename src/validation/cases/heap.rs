//! Sand that is poured on one spot makes a cone at its friction angle.

use std::f64::consts::PI;

use anyhow::Result;

use crate::scene::{Emitter, Material, Opening, Scene, Vec3};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::fit::speed;
use crate::validation::series::{Series, mean};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "heap",
    about: "The slope of a poured heap of sand",
    length: SIDE,
    divisions: [100, 150, 250],
    target_divisions: &[150],
    seconds: 2.0 * (POURING + SETTLING),
    sources: &[],
    run,
};

const SIDE: f64 = 0.6;
const POURING: f64 = 12.0;
const SETTLING: f64 = 3.0;

fn run(trial: &Trial) -> Result<Outcome> {
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for angle in [25.0, 35.0] {
        let (mut scene, middle) = (Scene::new([SIDE, 0.2, SIDE]), SIDE / 2.0);
        scene.world.materials =
            vec![Material { friction_angle: Some(angle), ..Material::named("sand") }];
        scene.world.emitters.push(Emitter {
            position: Vec3::new(middle, 0.17, middle),
            opening: Opening::Round { diameter: 0.035 },
            speed: 0.3,
            stop: Some(POURING),
            ..Emitter::default()
        });
        let particles = trial.start(scene)?.particles_at(POURING + SETTLING)?;

        // A ring's height is its volume over its area.
        let width = 2.0 * trial.spacing;
        let ring = |index: usize| {
            let radii =
                particles.iter().map(|it| (it.position.x - middle).hypot(it.position.z - middle));
            let (count, radius) = (
                radii.filter(|it| (it / width) as usize == index).count(),
                (index as f64 + 0.5) * width,
            );
            [radius, count as f64 * trial.spacing.powi(3) / (2.0 * PI * radius * width)]
        };
        let profile: Series = (0..(middle / width) as usize).map(ring).collect();
        // The jet blunts the top, and the toe is thinner than a cell.
        let top = profile.iter().map(|at| at[1]).fold(0.0, f64::max);
        let outer = profile.iter().rposition(|at| at[1] >= 0.8 * top).map_or(0, |index| index + 1);
        let flank =
            Series::from_iter(profile[outer..].iter().copied().filter(|at| at[1] > 0.2 * top));
        let measured = (-speed(&flank)).atan().to_degrees();
        outcome.checks.push(Check::new(
            format!("slope at {angle}°"),
            "°",
            angle,
            measured,
            Tolerance::Absolute(3.0),
        ));
        let [x, y] = [0, 1].map(|part| mean(flank.iter().map(|at| at[part])));
        let slope = f64::to_radians(angle).tan();
        outcome.figures.push(Figure {
            title: format!("A friction angle of {angle}°"),
            axes: ["radius, m", "height, m"],
            reference: Reference::Theory(vec![[0.0, y + x * slope], [x + y / slope, 0.0]]),
            simulated: profile,
        });
        outcome.particles = particles.len();
    }
    Ok(outcome)
}
