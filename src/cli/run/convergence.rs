//! `millrace run --converge`: runs a scene at three spacings, and reports how much each probe
//! depends on the spacing.

use anyhow::{Result, ensure};

use super::arguments::Arguments;
use crate::cli::outcome::{print, wrong_call};
use crate::cli::progress::{Progress, is_supervised};
use crate::compute::Context;
use crate::display::choose_device;
use crate::results::Row;
use crate::scene::Channel;
use crate::sim::Simulation;

/// The refinement ratio between spacings. Roache (1994) asks for at least 1.1, or noise hides the
/// change.
const RATIO: f64 = std::f64::consts::SQRT_2;
/// The runs take different time steps, so their curves are compared as means over this many equal
/// bins of time.
const BINS: usize = 50;
/// The orders that are looked for.
const ORDERS: [f64; 2] = [1e-3, 30.0];

type Curve = [f64; BINS];

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { scene, options, seconds, .. } = arguments;
    let (mut start, code) = (options.load(Some(scene))?, options.code()?);
    if start.checkpoint.is_some() || *seconds == 0.0 {
        return Err(wrong_call("--converge needs a scene from its beginning, and some --seconds"));
    }
    let channels = start.file.scene.world.channels();
    ensure!(!channels.is_empty(), "{} has no [[probe]] to read", start.file.name);
    let context = Context::new(&choose_device(options.device.as_deref())?)?;

    // Each run has four times the work of the one before: 2.8 times the particles, and shorter steps.
    let (mut runs, mut progress) = (Vec::new(), Progress::start());
    for (before, own) in [(0.0, 1.0), (1.0, 4.0), (5.0, 16.0)] {
        let mut simulation = start.simulation(&context, &code)?;
        let spacing = simulation.spacing();
        tracing::info!("{} particles, {} m apart", simulation.count(), spacing as f32);
        let show = |time: f64| {
            progress.show((before + own * time / seconds) / 21.0, || format!("{time:.2} s"))
        };
        runs.push((spacing, curves(&mut simulation, *seconds, channels.len(), show)?));
        start.file.scene.solver.spacing = Some(spacing / RATIO);
    }

    drop(progress);

    let width = channels.iter().map(|it| it.name.chars().count()).fold("probe".len(), usize::max);
    let spacings = String::from_iter(
        runs.iter().map(|(spacing, _)| format!("{:>13}", format!("{} m", rounded(*spacing)))),
    );
    let mut table = format!("{:width$}{spacings}  {:6}  change  order\n", "probe", "unit");
    // The window's panel is too narrow for the table.
    let [coarse, middle, fine] = [0, 1, 2].map(|run| rounded(runs[run].0));
    let mut sentences = format!("At spacings of {coarse}, {middle} and {fine} m:\n");
    let probes = start.file.scene.world.probes.iter().enumerate();
    let owners = Vec::from_iter(probes.flat_map(|(at, it)| vec![at; it.channels().len()]));
    for (index, Channel { name, unit }) in channels.iter().enumerate() {
        // A component that should be zero has no scale of its own, so the change is measured
        // against the whole vector.
        let parts = (0..channels.len())
            .filter(|&it| (owners[it], channels[it].unit) == (owners[index], unit));
        let size = parts.flat_map(|it| runs[2].1[it]).map(|it| it * it).sum::<f64>().sqrt();
        let curves = [0, 1, 2].map(|run| &runs[run].1[index]);
        let means = curves.map(|it| rounded(it.iter().sum::<f64>() / BINS as f64));
        let (change, order) = convergence(curves, [0, 1, 2].map(|run| runs[run].0), size);
        let change = change.map_or("-".into(), |it| format!("{:.1} %", 100.0 * it));
        let trend = if order.is_some() { "less" } else { "no less" };
        sentences += &format!(
            "{name} has means of {} {unit} from 0 to {seconds} s. Its curve differs by {change} \
             between the two finer runs, which is {trend} than between the two coarser.\n",
            means.join(", ")
        );
        let means = String::from_iter(means.map(|it| format!("{it:>13}")));
        let order = order.map_or("none".into(), |it| format!("{it:.1}"));
        table += &format!("{name:width$}{means}  {unit:6}{change:>8}{order:>7}\n");
    }
    print(if is_supervised() { &sentences } else { &table })
}

/// Runs the simulation, and returns a curve for each channel. A reading applies to the whole step
/// that led to it.
fn curves(
    simulation: &mut Simulation,
    seconds: f64,
    channels: usize,
    mut progress: impl FnMut(f64),
) -> Result<Vec<Curve>> {
    let mut curves = vec![[0.0; BINS]; channels];
    let in_bins = |time: f64| time / seconds * BINS as f64;
    while simulation.time() < seconds {
        let from = in_bins(simulation.time());
        simulation.step()?;
        let Row { time, values } = Row::take(simulation)?;
        let to = in_bins(time);
        for bin in from as usize..(to.ceil() as usize).min(BINS) {
            let share = to.min(bin as f64 + 1.0) - from.max(bin as f64);
            curves
                .iter_mut()
                .zip(&values)
                .for_each(|(curve, &value)| curve[bin] += share * f64::from(value));
        }
        progress(time);
    }
    Ok(curves)
}

/// Returns the RMS change between the two finer curves as a fraction of `size`, and the apparent
/// order of convergence (Richardson 1911). The order is `None` unless the changes shrink.
fn convergence(
    [coarse, middle, fine]: [&Curve; 3],
    spacings: [f64; 3],
    size: f64,
) -> (Option<f64>, Option<f64>) {
    let distance = |one: &Curve, other: &Curve| {
        one.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
    };
    let (first, second) = (distance(coarse, middle), distance(middle, fine));
    let change = Some(second / size).filter(|it| it.is_finite());
    // A periodic tank takes only some spacings, so their ratios can differ, and the order is found by bisection.
    let shrinking = |order: f64| {
        let [coarse, middle, fine] = spacings.map(|it| it.powf(order));
        (coarse - middle) / (middle - fine)
    };
    let [low, high] = (0..60).fold(ORDERS, |[low, high], _| match (low + high) / 2.0 {
        order if shrinking(order) < first / second => [order, high],
        order => [low, order],
    });
    (change, Some(low).filter(|_| low > ORDERS[0] && high < ORDERS[1]))
}

/// Formats a number to four significant digits.
fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e7 => format!("{number:.*}", (3.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{number:.3e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_that_goes_with_the_spacing_squared_has_the_order_two() {
        let at = |spacing: f64| -> Curve {
            std::array::from_fn(|k| (k as f64).sin() * (1.0 + spacing * spacing))
        };
        let spacings = [0.2, 0.2 / RATIO, 0.1];
        let [coarse, middle, fine] = spacings.map(at);
        let size = fine.iter().map(|it| it * it).sum::<f64>().sqrt();
        let (change, order) = convergence([&coarse, &middle, &fine], spacings, size);
        assert!(
            (change.unwrap() - 0.01 / 1.01).abs() < 1e-9 && (order.unwrap() - 2.0).abs() < 1e-9
        );
        assert_eq!(convergence([&fine, &middle, &coarse], spacings, size).1, None);
        let uneven = convergence([&coarse, &at(0.12), &fine], [0.2, 0.12, 0.1], size);
        assert!((uneven.1.unwrap() - 2.0).abs() < 1e-9);
        assert_eq!(convergence([&[0.0; BINS]; 3], spacings, 0.0), (None, None));
    }
}
