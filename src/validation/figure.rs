//! The plots of a case: a chart for each figure and method, with a curve for each spacing.

use super::series::Series;
use crate::results::{Chart, Curve, plot};
use crate::scene::Method;

pub struct Figure {
    pub title: String,
    /// The labels of x and of y.
    pub axes: [&'static str; 2],
    pub reference: Reference,
    pub simulated: Series,
}

pub enum Reference {
    Theory(Series),
    Laboratory(Series),
}

impl Figure {
    /// A figure of readings that should stay at one value.
    pub fn of_constant(
        title: &str,
        axes: [&'static str; 2],
        value: f64,
        simulated: Series,
    ) -> Self {
        let ends = simulated.first().into_iter().chain(simulated.last());
        let reference = Reference::Theory(ends.map(|at| [at[0], value]).collect());
        Self { title: title.into(), axes, reference, simulated }
    }
}

#[derive(Default)]
pub struct Plots {
    /// They are sorted by the figure's index and then by method, so that methods stand side by
    /// side.
    charts: Vec<((usize, &'static str), Chart)>,
}

impl Plots {
    pub fn add(&mut self, method: Method, spacing: f64, figures: Vec<Figure>) {
        for (index, Figure { title, axes, reference, simulated }) in figures.into_iter().enumerate()
        {
            let key = (index, method.name());
            let found = self.charts.binary_search_by_key(&key, |(key, _)| *key);
            if let Err(place) = found {
                let (name, points, dots) = match reference {
                    Reference::Theory(points) => ("theory".into(), points, false),
                    Reference::Laboratory(points) => ("laboratory".into(), points, true),
                };
                let [x_label, y_label] = axes.map(String::from);
                let (title, curves) = (
                    format!("{title}, {}", method_name(method)),
                    vec![Curve { name, points, dots }],
                );
                self.charts.insert(place, (key, Chart { title, x_label, y_label, curves }));
            }
            let (Ok(place) | Err(place)) = found;
            let curve = Curve { name: millimetres(spacing), points: simulated, dots: false };
            self.charts[place].1.curves.push(curve);
        }
    }

    pub fn into_svg(self) -> String {
        plot(&self.charts.into_iter().map(|(_, chart)| chart).collect::<Vec<_>>())
    }
}

pub fn method_name(method: Method) -> String {
    method.name().to_uppercase()
}

pub fn millimetres(metres: f64) -> String {
    format!("{} mm", (metres * 1e5).round() / 100.0)
}
