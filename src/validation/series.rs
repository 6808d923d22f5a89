//! Arithmetic on readings over time. A result is NaN if the readings don't cover it.

use std::f64::consts::TAU;

use nalgebra::Complex;

/// Pairs of a time and a value, in the order of time.
pub type Series = Vec<[f64; 2]>;

/// Evenly spaced times after `from`, of which the last is `to`.
pub fn sample_times(from: f64, to: f64, count: u32) -> impl Iterator<Item = f64> {
    (1..=count).map(move |index| from + (to - from) * f64::from(index) / f64::from(count))
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    sum / count
}

pub fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().map(|value| value * value)).sqrt()
}

/// The value furthest from zero. A NaN wins, so that it is never overlooked.
pub fn worst(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(f64::NAN)
}

/// The time and the value of the highest reading.
pub fn peak(series: &[[f64; 2]]) -> [f64; 2] {
    series.iter().copied().max_by(|a, b| a[1].total_cmp(&b[1])).unwrap_or([f64::NAN; 2])
}

pub fn value_at(series: &[[f64; 2]], time: f64) -> f64 {
    let around = series.windows(2).find(|pair| (pair[0][0]..=pair[1][0]).contains(&time));
    let Some(&[[t0, v0], [t1, v1]]) = around else { return f64::NAN };
    v0 + (v1 - v0) * (time - t0) / (t1 - t0)
}

/// The mean over a span of time, or over as much of it as was read.
pub fn mean_between(series: &[[f64; 2]], from: f64, to: f64) -> f64 {
    let (mut area, mut length) = (0.0, 0.0);
    for pair in series.windows(2) {
        let (start, end) = (pair[0][0].max(from), pair[1][0].min(to));
        if start < end {
            area += (end - start) * value_at(pair, (start + end) / 2.0);
            length += end - start;
        }
    }
    area / length
}

/// The amplitude and phase of one frequency, over a span of whole periods: a cos ωt + b sin ωt as a
/// + ib.
pub fn harmonic(series: &[[f64; 2]], period: f64, from: f64, to: f64) -> Complex<f64> {
    const SAMPLES: u32 = 400;
    let term = |time: f64| {
        let (sin, cos) = (TAU * time / period).sin_cos();
        Complex::new(cos, sin) * value_at(series, time)
    };
    sample_times(from, to, SAMPLES).map(term).sum::<Complex<f64>>() * 2.0 / f64::from(SAMPLES)
}

/// The times at which the readings pass through a level.
pub fn crossings(series: &[[f64; 2]], level: f64) -> Vec<f64> {
    let crossing = |pair: &[[f64; 2]]| {
        let [[t0, v0], [t1, v1]] = [pair[0], pair[1]];
        ((v0 > level) != (v1 > level)).then(|| t0 + (t1 - t0) * (level - v0) / (v1 - v0))
    };
    series.windows(2).filter_map(crossing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TENT: [[f64; 2]; 3] = [[0.0, 0.0], [1.0, 4.0], [3.0, 0.0]];

    #[test]
    fn readings_are_joined_by_straight_lines() {
        assert_eq!([0.0, 0.5, 2.5, 3.0].map(|time| value_at(&TENT, time)), [0.0, 2.0, 1.0, 0.0]);
        assert_eq!(crossings(&TENT, 1.0), [0.25, 2.5]);
        assert_eq!(peak(&TENT), [1.0, 4.0]);
        assert_eq!(mean_between(&TENT, 0.5, 1.5), 3.25);
        assert_eq!(mean_between(&TENT, -1.0, 0.5), 1.0);
        assert_eq!(rms([1.0, -7.0]), 5.0);
        assert_eq!(worst([1.0, -7.0, 2.0]), -7.0);
    }

    #[test]
    fn what_was_not_read_is_not_made_up() {
        let unknown = [value_at(&TENT, 3.1), mean_between(&TENT, 4.0, 5.0), rms([]), peak(&[])[1]];
        assert!(unknown.iter().all(|value| value.is_nan()));
        assert!(worst([]).is_nan() && worst([1.0, f64::NAN, 2.0]).is_nan());
    }
}
