//! Live plots: energy, the ledger, compression, iterations, the stages' times, and the probes.

use egui::{Color32, ProgressBar, Ui};
use egui_plot::{AxisHints, Corner, GridMark, Legend, Line, Plot, Points};

use super::number::short;
use super::state::Model;
use super::widgets::row;
use crate::app::solver_thread::Sample;
use crate::scene::Probe;
use crate::sim::Ledger;

const COLORS: [Color32; 3] =
    [super::style::ACCENT, Color32::from_rgb(250, 180, 80), Color32::from_rgb(150, 220, 150)];

type Series = Vec<[f64; 2]>;

fn series(model: &Model, value: impl Fn(&Sample) -> Option<f64>) -> Series {
    model
        .statistics
        .history
        .iter()
        .filter_map(|sample| Some([sample.time, value(sample)?]))
        .collect()
}

/// `room` is the least distance between two labels, in points.
fn axis<'a>(hints: AxisHints<'a>, room: f32, unit: &'a str) -> AxisHints<'a> {
    let label = move |mark: GridMark| {
        // Ticks that are close, as late in a long run, need more digits than three.
        let decimals = (-mark.step_size.log10().floor()).max(0.0) as usize;
        match mark.step_size {
            1e-3..1e4 => format!("{:.decimals$}{unit}", mark.value),
            _ => short(mark.value) + unit,
        }
    };
    hints.label_spacing(room / 2.0..=room).formatter(move |mark, _| label(mark))
}

/// Two to five ticks at round values. egui_plot's own are powers of ten, so a small plot may get
/// none.
fn ticks((low, high): (f64, f64)) -> Vec<GridMark> {
    let least = (high - low) / 5.0;
    let ten = 10f64.powf(least.log10().floor());
    let Some(step) = [1.0, 2.0, 5.0, 10.0].map(|n| n * ten).into_iter().find(|step| *step >= least)
    else {
        return Vec::new();
    };
    let values = (0..6).map(|index| ((low / step).ceil() + f64::from(index)) * step);
    values.filter(|value| *value <= high).map(|value| GridMark { value, step_size: step }).collect()
}

fn plot(ui: &mut Ui, title: &str, lines: Vec<(&str, Series)>, measured: &[&(String, Series)]) {
    ui.label(title);
    let mut plot = Plot::new(title)
        .height(130.0)
        .custom_x_axes(vec![axis(AxisHints::new_x(), 40.0, " s")])
        .custom_y_axes(vec![axis(AxisHints::new_y(), 16.0, "").min_thickness(44.0)])
        .x_grid_spacer(|input| ticks(input.bounds))
        .y_grid_spacer(|input| ticks(input.bounds))
        .include_y(0.0)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_drag(false);
    if lines.len() > 1 || !measured.is_empty() {
        plot = plot.legend(Legend::default().position(Corner::RightTop).background_alpha(0.4));
    }
    plot.show(ui, |plot| {
        for (name, points) in measured {
            plot.points(
                Points::new(format!("{name}, measured"), points.clone())
                    .color(Color32::GRAY)
                    .radius(1.0),
            );
        }
        for ((name, points), color) in lines.into_iter().zip(COLORS) {
            plot.line(Line::new(name, points).color(color));
        }
    });
}

pub fn solver(ui: &mut Ui, model: &mut Model) {
    model.panel.shows_plots = true;
    let energy = |part: fn([f64; 2]) -> f64| series(model, |sample| sample.energy.map(part));
    let energies = vec![
        ("kinetic", energy(|[k, _]| k)),
        ("potential", energy(|[_, p]| p)),
        ("total", energy(|[k, p]| k + p)),
    ];
    plot(ui, "Energy, J", energies, &[]);
    let of_ledger =
        |part: &dyn Fn(&Ledger) -> f64| series(model, |sample| sample.ledger.as_ref().map(part));
    if !model.editor.document.scene.solver.method.is_sph() {
        plot(ui, "Energy lost, W", vec![("", of_ledger(&|it| it.energy_lost() / it.seconds))], &[]);
        let share = |(index, name)| (name, of_ledger(&|it| 100.0 * it.unaccounted_shares()[index]));
        let shares = ["volume", "momentum", "angular momentum"].into_iter().enumerate().map(share);
        plot(ui, "Unaccounted for, %", shares.collect(), &[]);
    }
    plot(
        ui,
        "Compression, %",
        vec![("", series(model, |sample| Some(100.0 * sample.compression)))],
        &[],
    );
    plot(ui, "Iterations", vec![("", series(model, |sample| Some(sample.iterations)))], &[]);

    ui.label("Time a step, by stage");
    let total: f64 = model.statistics.stage_times.iter().map(|(_, seconds)| seconds).sum();
    for (stage, seconds) in &model.statistics.stage_times {
        let bar = ProgressBar::new((seconds / total.max(1e-12)) as f32)
            .text(format!("{} ms", short(1e3 * seconds)));
        row(ui, stage, "", |ui, _| ui.add(bar.desired_height(14.0)));
    }
}

pub fn probes(ui: &mut Ui, model: &mut Model) {
    let probes = &model.editor.document.scene.world.probes;
    if probes.is_empty() {
        ui.weak("Add a probe under Objects.");
    }
    for Probe { name, measure } in probes {
        let components = Vec::from_iter(measure.components().into_iter().enumerate());
        for alike in components.chunk_by(|(_, (_, unit)), (_, (_, other))| unit == other) {
            let line = |&(index, (suffix, _)): &(usize, (&'static str, &str))| {
                let points = series(model, |sample| {
                    sample
                        .probes
                        .iter()
                        .find(|(known, _)| known == name)?
                        .1
                        .values()
                        .get(index)
                        .copied()
                });
                (suffix.strip_prefix('_').unwrap_or("simulated"), points)
            };
            let is_ours = |channel: &str| {
                alike.iter().any(|(_, (suffix, _))| channel.strip_suffix(suffix) == Some(name))
            };
            let measured: Vec<_> =
                model.panel.comparisons.iter().filter(|(channel, _)| is_ours(channel)).collect();
            plot(
                ui,
                &format!("{name}, {}", alike[0].1.1),
                alike.iter().map(line).collect(),
                &measured,
            );
        }
    }
}
