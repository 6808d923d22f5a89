//! Downsamples a curve of any length for a plot, in bounded memory, by keeping the lowest and the
//! highest point of each bin.

/// This gives several bins for each pixel of a chart.
const MAX_BINS: usize = 4096;

#[derive(Clone, Default)]
pub struct Envelope {
    /// The lowest and the highest point of each bin, in order of x.
    bins: Vec<[[f64; 2]; 2]>,
    /// Each bin but the last covers 2^`halvings` points.
    halvings: u32,
    count: u64,
}

impl Envelope {
    /// Points must be added in order of x.
    pub fn add(&mut self, point: [f64; 2]) {
        if !point[1].is_finite() {
            return;
        }
        if self.count == (MAX_BINS as u64) << self.halvings {
            self.bins = self.bins.chunks(2).map(|two| extremes(two.as_flattened())).collect();
            self.halvings += 1;
        }
        match self.bins.get_mut((self.count >> self.halvings) as usize) {
            Some(last) => *last = extremes(&[last[0], last[1], point]),
            None => self.bins.push([point; 2]),
        }
        self.count += 1;
    }

    pub fn points(&self) -> Vec<[f64; 2]> {
        let mut points = self.bins.concat();
        points.dedup();
        points
    }
}

/// The lowest and the highest point, in order of x. On a tie `min_by` takes the first and `max_by`
/// the last, so a flat bin keeps both its ends.
fn extremes(points: &[[f64; 2]]) -> [[f64; 2]; 2] {
    let by_y = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
    let [low, high] = [points.iter().min_by(by_y), points.iter().max_by(by_y)]
        .map(|point| *point.expect("a bin has points"));
    if low[0] <= high[0] { [low, high] } else { [high, low] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_curve_is_kept_whole_and_a_long_one_keeps_its_peaks() {
        let peak = |x: u32| match x % 100_000 {
            777 => 9.0,
            778 => -9.0,
            _ => f64::from(x).sin(),
        };
        let curve: Vec<_> = (0..1_000_000).map(|x| [x.into(), peak(x)]).collect();
        let mut envelope = Envelope::default();
        curve[..8000].iter().for_each(|point| envelope.add(*point));
        assert_eq!(envelope.points(), curve[..8000]);

        curve[8000..].iter().for_each(|point| envelope.add(*point));
        let points = envelope.points();
        assert!(points.len() <= 2 * MAX_BINS && points.is_sorted_by_key(|point| point[0]));
        assert_eq!(points.iter().filter(|point| point[1].abs() == 9.0).count(), 20);
    }
}
