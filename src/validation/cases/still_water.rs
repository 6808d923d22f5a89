//! Water at rest keeps its depth, calms, and has the pressure ρgh: on a flat floor, on a slope, and
//! on a heavier liquid.

use anyhow::Result;

use crate::scene::{Fluid, Material, Measure, Scene, Vec3};
use crate::validation::case::{Case, G, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, mean, mean_between, rms, sample_times, worst};
use crate::validation::setup::{liquid, pool, ramp};
use crate::validation::trial::{Particle, Run, Trial};

pub const FLAT: Case = Case {
    name: "still-water",
    about: "Depth, calm and hydrostatic pressure",
    length: 0.06,
    divisions: [2, 4, 6],
    target_divisions: &[2],
    seconds: END,
    sources: &[],
    run: flat,
};

pub const SLOPE: Case =
    Case { name: "slope", about: "Calm and pressure over a floor at 20°", run: slope, ..FLAT };

pub const MERCURY: Case = Case {
    name: "mercury",
    about: "Calm and pressure, for water on mercury",
    length: 0.02,
    divisions: [1, 2, 3],
    target_divisions: &[1],
    run: mercury,
    ..FLAT
};

/// The pressure is averaged over the last second.
const END: f64 = 3.0;
const DEPTH: f64 = 0.6;
const LAYERS: usize = 10;
/// The largest RMS speed that passes, in m/s.
const MAX_SPEED: f64 = 0.01;
/// The largest error that passes, in per cent.
const MAX_PRESSURE_ERROR: f64 = 3.0;

fn flat(trial: &Trial) -> Result<Outcome> {
    let mut run = trial.start(pool([0.42, 0.9, 0.42], DEPTH))?;
    let (profile, particles) = settle(&mut run)?;
    let depth = 2.0 * mean(particles.iter().map(|particle| particle.position.y));
    let (max_speed, error) =
        if trial.is_sph() { (0.08, 5.0) } else { (MAX_SPEED, MAX_PRESSURE_ERROR) };
    let (pressure, figure) = hydrostatic("Still water", profile, DEPTH, error);
    let depth = Check::new("depth", "m", DEPTH, depth, Tolerance::Relative(0.025));
    Ok(Outcome {
        particles: particles.len(),
        checks: vec![depth, speed(&particles, max_speed), pressure],
        figures: vec![figure],
    })
}

fn slope(trial: &Trial) -> Result<Outcome> {
    const LENGTH: f64 = 1.8;
    const WIDTH: f64 = 0.18;
    // The floor rises from the origin, and comes out of the water before the far wall.
    let (sin, cos) = 20_f64.to_radians().sin_cos();
    let (x, y) = (cos + 0.5 * sin, sin - 0.5 * cos);
    let mut scene = pool([LENGTH, 0.9, WIDTH], DEPTH);
    scene.world.solids.push(ramp([x, y, 0.0], [4.0, 1.0, 1.0], 20.0));
    let mut run = trial.start(scene)?;
    let (profile, particles) = settle(&mut run)?;

    // Particles that would cross the slope are left out, so the level must be measured. Away from
    // the shore, the mean height of the top two layers is one spacing below it.
    const OFFSHORE: f64 = 0.9;
    let offshore = particles.iter().filter(|particle| particle.position.x < OFFSHORE);
    let mut heights: Vec<_> = offshore.map(|particle| particle.position.y).collect();
    heights.sort_by(|a, b| b.total_cmp(a));
    heights.truncate((2.0 * OFFSHORE * WIDTH / trial.spacing.powi(2)).round() as usize);
    let level = mean(heights) + trial.spacing;

    let (pressure, figure) = hydrostatic("On a slope", profile, level, MAX_PRESSURE_ERROR);
    Ok(Outcome {
        particles: particles.len(),
        checks: vec![speed(&particles, MAX_SPEED), pressure],
        figures: vec![figure],
    })
}

fn mercury(trial: &Trial) -> Result<Outcome> {
    const DENSITY: f64 = 13_600.0;
    const LAYER: f64 = 0.16;
    let top = 2.0 * LAYER;
    let mut scene = Scene::new([0.3, 0.5, 0.2]);
    scene.world.materials =
        vec![Material { density: DENSITY, ..Material::named("mercury") }, Material::named("water")];
    scene.world.fluids = vec![
        Fluid { material: 0, ..liquid([0.0; 3], [0.3, LAYER, 0.2]) },
        Fluid { material: 1, ..liquid([0.0, LAYER, 0.0], [0.3, top, 0.2]) },
    ];
    let mut run = trial.start(scene)?;
    let gauges = [("pressure in the mercury", 0.06), ("pressure in the water", 0.22)];
    run.step_to(END - 1.0)?;
    let probes = gauges.map(|(_, y)| Measure::Pressure { position: Vec3::new(0.15, y, 0.1) });
    let records = run.record(probes, 0.002, END)?;

    let (mut checks, mut figures) = (vec![speed(&run.particles_at(END)?, MAX_SPEED)], Vec::new());
    for ((quantity, y), record) in gauges.into_iter().zip(records) {
        let expected = G * (WATER_DENSITY * (top - y).min(LAYER) + DENSITY * (LAYER - y).max(0.0));
        let measured = mean_between(&record, END - 1.0, END);
        let tolerance = Tolerance::Relative(MAX_PRESSURE_ERROR / 100.0);
        checks.push(Check::new(quantity, "Pa", expected, measured, tolerance));
        let title = format!("The {quantity}");
        figures.push(Figure::of_constant(&title, ["time, s", "pressure, Pa"], expected, record));
    }
    Ok(Outcome { particles: run.count(), checks, figures })
}

/// The mean height and pressure of each layer, and the particles at the end.
fn settle(run: &mut Run) -> Result<(Series, Vec<Particle>)> {
    let (mut layers, mut particles) = ([const { Vec::new() }; LAYERS], Vec::new());
    for time in sample_times(END - 1.0, END, 25) {
        particles = run.particles_at(time)?;
        for Particle { position, pressure, .. } in &particles {
            let layer = (position.y / DEPTH * LAYERS as f64) as usize;
            layers[layer.min(LAYERS - 1)].push([position.y, *pressure]);
        }
    }
    let average = |layer: &Series| [0, 1].map(|part| mean(layer.iter().map(|at| at[part])));
    Ok((layers.iter().map(average).collect(), particles))
}

fn speed(particles: &[Particle], limit: f64) -> Check {
    let speed = rms(particles.iter().map(|particle| particle.velocity.norm()));
    Check::new("RMS speed after 3 s", "m/s", 0.0, speed, Tolerance::Absolute(limit))
}

fn hydrostatic(title: &str, profile: Series, level: f64, percent: f64) -> (Check, Figure) {
    let theory = |y: f64| WATER_DENSITY * G * (level - y);
    // In the top layer the pressure is hardly more than one particle's own weight.
    let errors = profile[..LAYERS - 1].iter().map(|&[y, pressure]| pressure / theory(y) - 1.0);
    let (error, tolerance) = (100.0 * worst(errors), Tolerance::Absolute(percent));
    let figure = Figure {
        title: title.into(),
        axes: ["height, m", "pressure, Pa"],
        reference: Reference::Theory([0.0, level].map(|y| [y, theory(y)]).into()),
        simulated: profile,
    };
    (Check::new("pressure, worst layer's error", "%", 0.0, error, tolerance), figure)
}
