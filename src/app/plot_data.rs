//! The curves of the Plots page, and the files that they are saved as.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::actions::Plots;
use super::solver_thread::{Sample, Statistics};
use crate::files::atomic::write_atomically;
use crate::results::{Chart, Curve, Envelope, FileKind, Row, check_writable, plot};
use crate::scene::{Channel, Probe, Scene};
use crate::sim::Ledger;
use crate::tables::own_header;

pub type Points = Vec<[f64; 2]>;

pub struct Line {
    /// Its name in a legend, and its column's in a table.
    pub label: &'static str,
    pub column: String,
    pub points: Points,
}

/// Lines that share a unit.
pub struct Graph {
    pub title: String,
    pub unit: &'static str,
    pub lines: Vec<Line>,
}

impl Line {
    fn of(
        label: &'static str,
        column: &str,
        statistics: &Statistics,
        value: impl Fn(&Sample) -> Option<f64>,
    ) -> Self {
        let points = statistics.history.iter().filter_map(|it| Some([it.time, value(it)?]));
        Self { label, column: column.into(), points: points.collect() }
    }

    /// Few enough to draw, with every peak.
    pub fn outline(&self) -> Points {
        let mut envelope = Envelope::default();
        self.points.iter().for_each(|point| envelope.add(*point));
        envelope.points()
    }

    /// The mean over time of its last quarter, and the seconds that this covers.
    pub fn recent_mean(&self) -> Option<(f64, f64)> {
        let (first, last) = (self.points.first()?[0], self.points.last()?[0]);
        let from = self.points.partition_point(|[time, _]| *time < last - (last - first) / 4.0);
        let recent = &self.points[from..];
        let area: f64 =
            recent.windows(2).map(|it| (it[1][0] - it[0][0]) * (it[0][1] + it[1][1]) / 2.0).sum();
        Some(last - recent[0][0])
            .filter(|seconds| *seconds > 0.0)
            .map(|seconds| (area / seconds, seconds))
    }
}

impl Graph {
    pub fn all(plots: Plots, scene: &Scene, statistics: &Statistics) -> Vec<Self> {
        match plots {
            Plots::Probes => {
                scene.world.probes.iter().flat_map(|it| Self::of_probe(it, statistics)).collect()
            }
            Plots::Solver => Self::of_solver(scene, statistics),
        }
    }

    pub fn of_probe(Probe { name, measure }: &Probe, statistics: &Statistics) -> Vec<Self> {
        let line = |&(index, (suffix, _)): &(usize, (&'static str, &str))| {
            let label = suffix.strip_prefix('_').unwrap_or("simulated");
            Line::of(label, &format!("{name}{suffix}"), statistics, |sample| {
                sample
                    .probes
                    .iter()
                    .find(|(known, _)| known == name)?
                    .1
                    .values()
                    .get(index)
                    .copied()
            })
        };
        let components = Vec::from_iter(measure.components().into_iter().enumerate());
        let alike = components.chunk_by(|(_, (_, unit)), (_, (_, other))| unit == other);
        alike
            .map(|it| Self {
                title: name.clone(),
                unit: it[0].1.1,
                lines: it.iter().map(line).collect(),
            })
            .collect()
    }

    fn of_solver(scene: &Scene, statistics: &Statistics) -> Vec<Self> {
        let graph = |title: &str, unit, lines| Self { title: title.into(), unit, lines };
        let energy = |label, part: fn([f64; 2]) -> f64| {
            Line::of(label, &format!("{label}_energy"), statistics, |it| it.energy.map(part))
        };
        let of_ledger = |label, column: &str, part: &dyn Fn(&Ledger) -> f64| {
            Line::of(label, column, statistics, |sample| sample.ledger.as_ref().map(part))
        };
        let share = |(index, label): (usize, &'static str)| {
            let column = format!("unaccounted_{}", label.replace(' ', "_"));
            of_ledger(label, &column, &|it| 100.0 * it.unaccounted_shares()[index])
        };
        let energies = vec![
            energy("kinetic", |[k, _]| k),
            energy("potential", |[_, p]| p),
            energy("total", |[k, p]| k + p),
        ];
        let mut graphs = vec![graph("Energy", "J", energies)];
        if !scene.solver.method.is_sph() {
            let lost = of_ledger("", "energy_lost", &|it| it.energy_lost() / it.seconds);
            let shares =
                ["volume", "momentum", "angular momentum"].into_iter().enumerate().map(share);
            graphs.extend([
                graph("Energy lost", "W", vec![lost]),
                graph("Unaccounted for", "%", shares.collect()),
            ]);
        }
        let compression =
            Line::of("", "compression", statistics, |it| Some(100.0 * it.compression));
        let iterations = Line::of("", "iterations", statistics, |it| Some(it.iterations));
        graphs.extend([
            graph("Compression", "%", vec![compression]),
            graph("Iterations", "", vec![iterations]),
        ]);
        graphs
    }

    pub fn heading(&self) -> String {
        if self.unit.is_empty() {
            self.title.clone()
        } else {
            format!("{}, {}", self.title, self.unit)
        }
    }

    /// Those of a user's measurements that go with its lines.
    pub fn measured<'a>(&self, all: &'a [(String, Points)]) -> Vec<&'a (String, Points)> {
        all.iter()
            .filter(|(column, _)| self.lines.iter().any(|line| line.column == *column))
            .collect()
    }
}

fn ensure_points(graphs: &[Graph]) -> Result<()> {
    let has_points = graphs.iter().flat_map(|it| &it.lines).any(|line| !line.points.is_empty());
    ensure!(has_points, "Nothing has been measured yet. Play the scene first");
    Ok(())
}

/// In the form of `--probes`. A cell is empty where a line has no point.
pub fn save_table(graphs: &[Graph], path: &Path) -> Result<()> {
    ensure_points(graphs)?;
    check_writable(path, FileKind::ProbeTable)?;
    let lines =
        Vec::from_iter(graphs.iter().flat_map(|it| it.lines.iter().map(|line| (line, it.unit))));
    let channels = lines.iter().map(|(line, unit)| Channel { name: line.column.clone(), unit });
    // Times are never negative, so their bits are in their order.
    let mut rows = BTreeMap::new();
    for (column, (line, _)) in lines.iter().enumerate() {
        for &[time, value] in &line.points {
            let blank = || Row { time, values: vec![f32::NAN; lines.len()] };
            rows.entry(time.to_bits()).or_insert_with(blank).values[column] = value as f32;
        }
    }
    let text = own_header::write(&Vec::from_iter(channels))
        + "\n"
        + &String::from_iter(rows.values().map(Row::to_csv));
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

/// In the form of `--plot`.
pub fn save_picture(graphs: &[Graph], measured: &[(String, Points)], path: &Path) -> Result<()> {
    ensure_points(graphs)?;
    check_writable(path, FileKind::Plot)?;
    let chart = |graph: &Graph| {
        let lines = graph.lines.iter().map(|it| Curve {
            name: it.label.into(),
            points: it.outline(),
            dots: false,
        });
        let dots = |(_, points): &(String, Points)| Curve {
            name: "measured".into(),
            points: points.clone(),
            dots: true,
        };
        let curves = lines.chain(graph.measured(measured).into_iter().map(dots)).collect();
        Chart {
            title: graph.title.clone(),
            x_label: "time, s".into(),
            y_label: graph.unit.into(),
            curves,
        }
    };
    let text = plot(&Vec::from_iter(graphs.iter().map(chart)));
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}
