//! Line charts as SVG.

pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    /// Whether the curve is drawn as dots, like measurements, instead of a line.
    pub dots: bool,
}

const SIZE: [f64; 2] = [480.0, 300.0];
/// The edges of the part of a chart that holds the data.
const LEFT: f64 = 68.0;
const RIGHT: f64 = 462.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 256.0;
/// Okabe and Ito's palette, whose colours the colour-blind can tell apart.
const COLORS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

/// Draws the charts, two to a row.
pub fn plot(charts: &[Chart]) -> String {
    let width = SIZE[0] * charts.len().clamp(1, 2) as f64;
    let height = SIZE[1] * charts.len().div_ceil(2) as f64;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='11'>\n\
         <rect width='{width}' height='{height}' fill='white'/>\n"
    );
    for (index, chart) in charts.iter().enumerate() {
        let (x, y) = ((index % 2) as f64 * SIZE[0], (index / 2) as f64 * SIZE[1]);
        svg += &format!("<g transform='translate({x} {y})'>\n{}</g>\n", chart.svg());
    }
    svg + "</svg>\n"
}

impl Chart {
    fn svg(&self) -> String {
        let all = |axis: usize| self.curves.iter().flat_map(Curve::finite).map(move |at| at[axis]);
        let (across, up) = (Axis::around(all(0), LEFT, RIGHT), Axis::around(all(1), BOTTOM, TOP));
        let mut svg = String::new();
        for (x, label) in across.ticks() {
            svg += &format!("<path d='M{x:.1} {TOP}V{BOTTOM}' stroke='#ddd'/>");
            svg += &text(x, BOTTOM + 16.0, "text-anchor='middle'", &label);
        }
        for (y, label) in up.ticks() {
            svg += &format!("<path d='M{LEFT} {y:.1}H{RIGHT}' stroke='#ddd'/>");
            svg += &text(LEFT - 6.0, y + 4.0, "text-anchor='end'", &label);
        }
        svg += &text(LEFT, 22.0, "font-size='13' font-weight='bold'", &self.title);
        svg += &text((LEFT + RIGHT) / 2.0, BOTTOM + 33.0, "text-anchor='middle'", &self.x_label);
        let upright = "text-anchor='middle' transform='rotate(-90)'";
        svg += &text(-(TOP + BOTTOM) / 2.0, 16.0, upright, &self.y_label);

        let mut legend = LEFT;
        for (curve, color) in self.curves.iter().zip(COLORS.iter().cycle()) {
            let place = |[x, y]: [f64; 2]| format!("{:.1} {:.1}", across.place(x), up.place(y));
            let mut pixels: Vec<_> = curve.finite().map(place).collect();
            pixels.dedup();
            if !pixels.is_empty() {
                // A dot is drawn as a very short stroke with round caps.
                let (between, width) = if curve.dots { ("h.01M", 4.0) } else { ("L", 1.5) };
                svg += &format!(
                    "<path d='M{}h.01' fill='none' stroke='{color}' stroke-width='{width}' \
                     stroke-linecap='round' stroke-linejoin='round'/>\n",
                    pixels.join(between)
                );
            }
            let label = format!("{} {}", if curve.dots { '•' } else { '—' }, curve.name);
            svg += &text(legend, TOP - 9.0, &format!("fill='{color}'"), &label);
            legend += 6.5 * label.chars().count() as f64 + 10.0;
        }
        svg
    }
}

impl Curve {
    fn finite(&self) -> impl Iterator<Item = [f64; 2]> {
        self.points.iter().copied().filter(|point| point.iter().all(|part| part.is_finite()))
    }
}

/// An axis that starts and ends at round numbers, and its extent on the page.
struct Axis {
    step: f64,
    /// The two ends of the axis, as multiples of `step`.
    span: [f64; 2],
    page: [f64; 2],
}

/// The smallest step between an axis's marks that is at least this, and 1, 2 or 5 times a power of ten.
pub fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|n| n * decade >= least).unwrap_or(10.0)
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>, from: f64, to: f64) -> Self {
        let extremes =
            values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = extremes.unwrap_or((0.0, 1.0));
        let rough = ((high - low) / 7.0).max(1e-4 * high.abs()).max(1e-6);
        let step = round_step(rough);
        let first = (low / step).floor();
        Self { step, span: [first, (high / step).ceil().max(first + 1.0)], page: [from, to] }
    }

    fn place(&self, value: f64) -> f64 {
        let share = (value / self.step - self.span[0]) / (self.span[1] - self.span[0]);
        self.page[0] + share * (self.page[1] - self.page[0])
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let digits = (-self.step.log10() - 1e-9).ceil().max(0.0) as usize;
        (self.span[0] as i64..=self.span[1] as i64)
            .map(|steps| steps as f64 * self.step)
            .map(move |value| (self.place(value), format!("{value:.digits$}")))
    }
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    // XML can't hold these characters, even escaped.
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let words = words
        .replace(is_forbidden, "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!("<text x='{x:.1}' y='{y:.1}' {attributes}>{words}</text>\n")
}
