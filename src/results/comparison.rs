//! `--compare`: the errors of the probes' readings against a user's measurements.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::row::Row;
use crate::files::input::excerpt;
use crate::scene::Channel;
use crate::tables::{Column, Hints, Measurements};

/// Accumulates the errors as the readings arrive, and stores only the latest reading.
pub struct Comparison {
    channels: Vec<Channel>,
    pairs: Vec<Pair>,
    last: Option<Row>,
}

/// A column of measurements, paired with a channel. The errors are taken at the measurements'
/// times.
struct Pair {
    channel: usize,
    points: Vec<[f64; 2]>,
    /// The range of `points` that lies between the start of the run and its current time.
    passed: Range<usize>,
    sum: f64,
    sum_of_squares: f64,
    largest: f64,
}

/// The statistics of the error, which is the simulated value minus the measured one.
struct ErrorStats {
    points: usize,
    rms: f64,
    mean: f64,
    largest: f64,
}

impl Comparison {
    pub fn open(files: &[PathBuf], hints: &Hints, channels: &[Channel]) -> Result<Self> {
        let mut comparison = Self { channels: channels.into(), pairs: Vec::new(), last: None };
        for file in files {
            let name = file.display().to_string();
            let measurements = Measurements::open(file, hints, channels)?;
            comparison
                .pair(&measurements, &name)
                .with_context(|| format!("can't compare with {name}"))?;
        }
        Ok(comparison)
    }

    /// Pairs columns with probes by name. A single column and a single channel are paired whatever
    /// their names.
    fn pair(&mut self, measurements: &Measurements, file: &str) -> Result<()> {
        let (channels, columns) = (&self.channels, measurements.columns());
        let alone = columns.len() == 1 && channels.len() == 1;
        let (mut indices, mut used, mut unmatched) = (Vec::new(), Vec::new(), Vec::new());
        for column @ Column { heading, .. } in columns {
            let find = |is_it: &dyn Fn(&Channel) -> bool| channels.iter().position(is_it);
            let exact_match = find(&|it| it.name == heading.text)
                .or_else(|| find(&|it| it.name.to_lowercase() == heading.text.to_lowercase()));
            let found = (column.channel.or(exact_match))
                .or_else(|| {
                    find(&|it| it.name == heading.name() && heading.is_named(&it.name, it.unit))
                })
                .or_else(|| find(&|it| heading.is_named(&it.name, it.unit)));
            match found.or(alone.then_some(0)) {
                Some(index) => {
                    used.push(measurements.series(
                        column,
                        channels[index].unit,
                        exact_match.is_some(),
                    )?);
                    indices.push(index);
                }
                None => unmatched.push(excerpt(&heading.text)),
            }
        }
        let unmatched = unmatched.join("`, `");
        if used.is_empty() {
            let probes: Vec<_> = channels.iter().map(|channel| channel.name.as_str()).collect();
            let probes = probes.join("`, `");
            bail!("no column is named for a probe: it has `{unmatched}`, and they are `{probes}`");
        }
        tracing::info!("{file}: {}", measurements.summary(&used));
        if !unmatched.is_empty() {
            tracing::warn!("{file}: no probe is named for `{unmatched}`");
        }
        self.pairs
            .extend(indices.into_iter().zip(used).map(|(index, it)| Pair::new(index, it.points)));
        Ok(())
    }

    pub fn add(&mut self, readings: &Row) {
        for pair in &mut self.pairs {
            pair.advance(self.last.as_ref(), readings);
        }
        self.last = Some(readings.clone());
    }

    /// Each column's points, with the index of its channel.
    pub fn measured(&self) -> Vec<(String, Vec<[f64; 2]>)> {
        let named = |pair: &Pair| (self.channels[pair.channel].name.clone(), pair.points.clone());
        self.pairs.iter().map(named).collect()
    }

    /// Like [`measured`](Self::measured), but only the points within the run's time so far.
    pub fn compared(&self) -> impl Iterator<Item = (usize, &[[f64; 2]])> {
        self.pairs.iter().map(|pair| (pair.channel, &pair.points[pair.passed.clone()]))
    }

    pub fn table(&self) -> String {
        let width = self.pairs.iter().map(|pair| self.channels[pair.channel].name.chars().count());
        let width = width.max().unwrap_or(0).max("probe".len());
        let mut table = format!("{:width$}  points   RMS error  mean error     largest\n", "probe");
        for pair in &self.pairs {
            let Channel { name, unit } = &self.channels[pair.channel];
            table += &match pair.error_stats() {
                None => format!("{name:width$}  nothing was measured in this run's time\n"),
                Some(ErrorStats { points, rms, mean, largest }) => {
                    let digits = (3.0 - largest.log10().floor()).clamp(0.0, 8.0) as usize;
                    let [rms, mean, largest] =
                        [rms, mean, largest].map(|n| format!("{n:12.digits$}"));
                    format!("{name:width$}{points:8}{rms}{mean}{largest} {unit}\n")
                }
            };
        }
        table
    }

    pub fn to_json(&self) -> Value {
        let entry = |pair: &Pair| {
            let (channel, found) = (&self.channels[pair.channel], pair.error_stats());
            json!({
                "probe": channel.name,
                "unit": channel.unit,
                "points": found.as_ref().map_or(0, |found| found.points),
                "rms_error": found.as_ref().map(|found| found.rms),
                "mean_error": found.as_ref().map(|found| found.mean),
                "largest_error": found.as_ref().map(|found| found.largest),
            })
        };
        self.pairs.iter().map(entry).collect()
    }
}

impl Pair {
    fn new(channel: usize, points: Vec<[f64; 2]>) -> Self {
        Self { channel, points, passed: 0..0, sum: 0.0, sum_of_squares: 0.0, largest: 0.0 }
    }

    /// Adds the errors of the points that lie between two consecutive readings.
    fn advance(&mut self, before: Option<&Row>, after: &Row) {
        if before.is_none() {
            let first = self.points.partition_point(|point| point[0] < after.time);
            self.passed = first..first;
        }
        let ahead = self.points[self.passed.end..].iter();
        for &[time, measured] in ahead.take_while(|point| point[0] <= after.time) {
            let to = f64::from(after.values[self.channel]);
            let simulated = before.filter(|_| time < after.time).map_or(to, |before| {
                let from = f64::from(before.values[self.channel]);
                from + (time - before.time) / (after.time - before.time) * (to - from)
            });
            let error = simulated - measured;
            self.sum += error;
            self.sum_of_squares += error * error;
            self.largest = self.largest.max(error.abs());
            self.passed.end += 1;
        }
    }

    fn error_stats(&self) -> Option<ErrorStats> {
        let points = self.passed.len();
        (points > 0).then(|| ErrorStats {
            points,
            rms: (self.sum_of_squares / points as f64).sqrt(),
            mean: self.sum / points as f64,
            largest: self.largest,
        })
    }
}
