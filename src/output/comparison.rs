//! A user's measurements, laid over what the probes read.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::measurements::Column;
use super::{Chart, Curve, Measurements, Recording};

#[derive(Default)]
pub struct Comparison {
    /// Each with the index of its channel in the recording.
    columns: Vec<(usize, Column)>,
}

/// Of the simulation from the measurements, at the measurements' own times.
struct Difference {
    points: usize,
    rms: f64,
    mean: f64,
    largest: f64,
}

impl Comparison {
    pub fn open(files: &[PathBuf], recording: &Recording) -> Result<Self> {
        let mut comparison = Self::default();
        for file in files {
            comparison.add(Measurements::open(file, &recording.channels)?, recording)?;
        }
        Ok(comparison)
    }

    /// Pairs columns with probes by name. A lone column goes with a lone probe.
    fn add(&mut self, measurements: Measurements, recording: &Recording) -> Result<()> {
        let (channels, mut unmatched) = (&recording.channels, Vec::new());
        let alone = measurements.columns.len() == 1 && channels.len() == 1;
        let before = self.columns.len();
        for column in measurements.columns {
            let named = |name: &str| {
                let folded = name.to_lowercase();
                (channels.iter().position(|channel| channel.name == name))
                    .or_else(|| channels.iter().position(|c| c.name.to_lowercase() == folded))
            };
            match named(&column.heading).or_else(|| named(&column.name)).or(alone.then_some(0)) {
                Some(index) => {
                    let (name, unit) = (&channels[index].name, channels[index].unit);
                    ensure!(
                        column.unit.is_none_or(|own| own == unit),
                        "the column `{}` of {} is not in {unit}, as the probe `{name}` is",
                        column.heading,
                        measurements.name
                    );
                    self.columns.push((index, column));
                }
                None => unmatched.push(column.heading),
            }
        }
        let (file, unmatched) = (measurements.name, unmatched.join("`, `"));
        if self.columns.len() == before {
            let probes: Vec<_> = channels.iter().map(|channel| channel.name.as_str()).collect();
            let probes = probes.join("`, `");
            bail!(
                "no column of {file} is named for a probe: it has `{unmatched}`, and they are `{probes}`"
            );
        } else if !unmatched.is_empty() {
            tracing::warn!("{file}: no probe is named for `{unmatched}`");
        }
        Ok(())
    }

    /// Each column's points, with the index of its channel.
    pub fn measured(&self) -> impl Iterator<Item = (usize, &[[f64; 2]])> {
        self.columns.iter().map(|(index, column)| (*index, &column.points[..]))
    }

    pub fn table(&self, recording: &Recording) -> String {
        let name = |index: usize| &recording.channels[index].name;
        let width = self.columns.iter().map(|(index, _)| name(*index).chars().count()).max();
        let width = width.unwrap_or(0).max("probe".len());
        let mut table = format!("{:width$}  points   RMS error  mean error     largest\n", "probe");
        for (index, column) in &self.columns {
            table += &match difference(recording, *index, column) {
                None => {
                    format!("{:width$}  nothing was measured in this run's time\n", name(*index))
                }
                Some(Difference { points, rms, mean, largest }) => {
                    let (name, unit) = (name(*index), recording.channels[*index].unit);
                    let digits = (3.0 - largest.log10().floor()).clamp(0.0, 8.0) as usize;
                    let [rms, mean, largest] =
                        [rms, mean, largest].map(|n| format!("{n:12.digits$}"));
                    format!("{name:width$}{points:8}{rms}{mean}{largest} {unit}\n")
                }
            };
        }
        table
    }

    pub fn to_json(&self, recording: &Recording) -> Value {
        let entry = |(index, column): &(usize, Column)| {
            let (channel, found) =
                (&recording.channels[*index], difference(recording, *index, column));
            json!({
                "probe": channel.name,
                "unit": channel.unit,
                "points": found.as_ref().map_or(0, |found| found.points),
                "rms_error": found.as_ref().map(|found| found.rms),
                "mean_error": found.as_ref().map(|found| found.mean),
                "largest_error": found.as_ref().map(|found| found.largest),
            })
        };
        self.columns.iter().map(entry).collect()
    }

    /// One for each probe, with its measurements as dots.
    pub fn charts(&self, recording: &Recording) -> Vec<Chart> {
        let charts = recording.channels.iter().enumerate().map(|(index, channel)| {
            let points =
                recording.times.iter().zip(&channel.values).map(|(&t, &v)| [t, v]).collect();
            let mut curves = vec![Curve { name: "simulated".into(), points, dots: false }];
            for (_, column) in self.columns.iter().filter(|(own, _)| *own == index) {
                let in_run = |point: &[f64; 2]| read_at(recording, index, point[0]).is_some();
                let points = column.points.iter().copied().filter(in_run).collect();
                curves.push(Curve { name: "measured".into(), points, dots: true });
            }
            let (title, y_label) = (channel.name.clone(), channel.unit.into());
            Chart { title, x_label: "time, s".into(), y_label, curves }
        });
        charts.collect()
    }
}

fn read_at(recording: &Recording, channel: usize, time: f64) -> Option<f64> {
    let (times, values) = (&recording.times, &recording.channels[channel].values);
    let after = times.partition_point(|&earlier| earlier < time);
    if *times.get(after)? == time {
        return Some(values[after]);
    }
    let before = after.checked_sub(1)?;
    let share = (time - times[before]) / (times[after] - times[before]);
    Some(values[before] + share * (values[after] - values[before]))
}

fn difference(recording: &Recording, channel: usize, column: &Column) -> Option<Difference> {
    let error = |&[time, measured]: &[f64; 2]| Some(read_at(recording, channel, time)? - measured);
    let errors: Vec<f64> = column.points.iter().filter_map(error).collect();
    let mean_of =
        |of: fn(f64) -> f64| errors.iter().copied().map(of).sum::<f64>() / errors.len() as f64;
    Some(Difference {
        points: errors.len(),
        rms: mean_of(|error| error * error).sqrt(),
        mean: mean_of(|error| error),
        largest: errors.iter().map(|error| error.abs()).reduce(f64::max)?,
    })
}
