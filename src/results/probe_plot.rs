//! `--plot`: a chart for each channel, with its measurements as dots.

use anyhow::Result;

use super::comparison::Comparison;
use super::destination::Destination;
use super::envelope::Envelope;
use super::plot::{Chart, Curve, plot};
use super::row::Row;
use crate::scene::Channel;

pub struct ProbePlot {
    destination: Destination,
    curves: Vec<(Channel, Envelope)>,
    rows: u64,
    rows_drawn: u64,
}

impl ProbePlot {
    pub fn new(destination: &Destination, channels: &[Channel]) -> Self {
        let curves = channels.iter().map(|channel| (channel.clone(), Envelope::default()));
        Self { destination: destination.clone(), curves: curves.collect(), rows: 0, rows_drawn: 0 }
    }

    pub fn add(&mut self, readings: &Row) {
        for ((_, envelope), &value) in self.curves.iter_mut().zip(&readings.values) {
            envelope.add([readings.time, value.into()]);
        }
        self.rows += 1;
    }

    /// Redraws the plot during a run, if the rows have grown by a tenth since it was last drawn.
    pub fn refresh(&mut self, comparison: &Comparison) -> Result<()> {
        let has_grown = self.rows - self.rows_drawn > self.rows_drawn / 10;
        if has_grown && self.destination.is_plain_file() { self.draw(comparison) } else { Ok(()) }
    }

    pub fn draw(&mut self, comparison: &Comparison) -> Result<()> {
        let chart = |(index, (channel, envelope)): (usize, &(Channel, Envelope))| {
            let mut curves =
                vec![Curve { name: "simulated".into(), points: envelope.points(), dots: false }];
            for (_, points) in comparison.compared().filter(|(own, _)| *own == index) {
                curves.push(Curve { name: "measured".into(), points: points.into(), dots: true });
            }
            let (title, y_label) = (channel.name.clone(), channel.unit.into());
            Chart { title, x_label: "time, s".into(), y_label, curves }
        };
        let charts: Vec<_> = self.curves.iter().enumerate().map(chart).collect();
        self.rows_drawn = self.rows;
        self.destination.write(&plot(&charts))
    }
}
