//! Live plots: energy, the ledger, compression, iterations, the stages' times, and the probes.

use egui::{Color32, ProgressBar, RichText, Ui};
use egui_plot::{AxisHints, GridMark, Line, Plot, Points};

use super::number::short;
use super::render;
use super::state::Model;
use super::widgets::{buttons, row, section};
use crate::app::actions::{Action, FileUse, JobKind, Plots};
use crate::app::editor::Tool;
use crate::app::plot_data::Graph;
use crate::results::round_step;
use crate::scene::{List, Object};

const COLORS: [Color32; 3] =
    [super::style::ACCENT, Color32::from_rgb(250, 180, 80), Color32::from_rgb(150, 220, 150)];

pub fn show(ui: &mut Ui, model: &mut Model) {
    section(ui, model, ("Probes", true), |_| false, probes);
    section(ui, model, ("The solver", true), |_| false, solver);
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
    let step = round_step((high - low) / 5.0);
    let values = (0..6).map(|index| ((low / step).ceil() + f64::from(index)) * step);
    values.filter(|value| *value <= high).map(|value| GridMark { value, step_size: step }).collect()
}

fn plot(ui: &mut Ui, graph: &Graph, model: &Model) {
    let (lines, measured) = (&graph.lines, graph.measured(&model.panel.comparisons));
    // A legend in the plot would cover its lines.
    ui.horizontal_wrapped(|ui| {
        ui.label(graph.heading());
        for (line, color) in lines.iter().zip(COLORS).filter(|_| lines.len() > 1) {
            ui.colored_label(color, format!("● {}", line.label));
        }
        measured.iter().for_each(|(name, _)| _ = ui.weak(format!("● {name}, measured")));
    });
    let plot = Plot::new(graph.heading())
        .height(130.0)
        .custom_x_axes(vec![axis(AxisHints::new_x(), 40.0, " s")])
        .custom_y_axes(vec![axis(AxisHints::new_y(), 16.0, "").min_thickness(44.0)])
        .x_grid_spacer(|input| ticks(input.bounds))
        .y_grid_spacer(|input| ticks(input.bounds))
        .include_y(0.0)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_drag(false);
    plot.show(ui, |plot| {
        for (name, points) in measured {
            plot.points(
                Points::new(format!("{name}, measured"), points.clone())
                    .color(Color32::GRAY)
                    .radius(1.0),
            );
        }
        for (line, color) in lines.iter().zip(COLORS) {
            plot.line(Line::new(line.label, line.outline()).color(color));
        }
    });
}

fn save_buttons(ui: &mut Ui, model: &mut Model, plots: Plots) {
    ui.horizontal(|ui| {
        for (format, file_use) in
            [("CSV", FileUse::PlotTable(plots)), ("SVG", FileUse::PlotPicture(plots))]
        {
            let button = ui
                .button(format!("Save {format}…"))
                .accessible_name(format!("{plots:?} as {format}"));
            model.actions.extend(button.clicked().then_some(Action::AskForFile(file_use)));
        }
    });
}

fn solver(ui: &mut Ui, model: &mut Model) {
    model.panel.shows_plots = true;
    for graph in Graph::all(Plots::Solver, &model.editor.document.scene, model.statistics) {
        plot(ui, &graph, model);
    }
    save_buttons(ui, model, Plots::Solver);

    ui.label("Time a step, by stage");
    let total: f64 = model.statistics.stage_times.iter().map(|(_, seconds)| seconds).sum();
    for (stage, seconds) in &model.statistics.stage_times {
        let bar = ProgressBar::new((seconds / total.max(1e-12)) as f32)
            .text(format!("{} ms", short(1e3 * seconds)));
        row(ui, stage, "", |ui, _| ui.add(bar.desired_height(14.0)));
    }
}

fn probes(ui: &mut Ui, model: &mut Model) {
    let probes = &model.editor.document.scene.world.probes;
    if probes.is_empty() {
        return buttons(
            ui,
            model.actions,
            [("Put down a probe with a click", true, Action::Use(Tool::Measure))],
        );
    }
    for (index, probe) in probes.iter().enumerate() {
        let plots = ui.scope(|ui| {
            for graph in Graph::of_probe(probe, model.statistics) {
                plot(ui, &graph, model);
                ui.label(RichText::new(reading(&graph)).strong());
            }
        });
        // The selection of the list is that of the last frame, so this finds a probe that is new.
        let own = Some(Object::Entry(List::Probe, index));
        if model.editor.selection() == own && std::mem::replace(&mut model.panel.listed, own) != own
        {
            plots.response.scroll_to_me(None);
        }
    }
    save_buttons(ui, model, Plots::Probes);
    ui.horizontal(|ui| {
        let compare = ui
            .button("Compare…")
            .on_hover_text("Draws a table of your measurements over the plots");
        model
            .actions
            .extend(compare.clicked().then_some(Action::AskForFile(FileUse::Measurements)));
        let check = ui.add_enabled(model.job.is_none(), egui::Button::new("Check the spacing"));
        let help =
            "Runs the scene up to this time at three spacings, and gives each probe's change";
        model.actions.extend(
            check.on_hover_text(help).clicked().then_some(Action::StartJob(JobKind::Converge)),
        );
    });
    render::outcome(ui, model, |kind| *kind == JobKind::Converge);
}

/// The latest values, and their means over the last quarter of the time.
fn reading(graph: &Graph) -> String {
    let latest = graph.lines.iter().map(|line| Some(short(line.points.last()?[1])));
    let Some(latest) = latest.collect::<Option<Vec<_>>>() else {
        return "It is read as the scene plays".into();
    };
    let means: Option<Vec<_>> = graph.lines.iter().map(|line| line.recent_mean()).collect();
    let mean = means.map(|means| {
        let values = Vec::from_iter(means.iter().map(|(mean, _)| short(*mean))).join(", ");
        format!(". Mean of the last {} s: {values}", short(means[0].1))
    });
    format!("{} {}{}", latest.join(", "), graph.unit, mean.unwrap_or_default())
}
