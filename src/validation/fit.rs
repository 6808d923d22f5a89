//! Least-squares fits to readings. A result is NaN if there are too few readings for it.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Vector3};

/// The second derivative of the fitted parabola.
pub fn acceleration(series: &[[f64; 2]]) -> f64 {
    least_squares(series, |time| [1.0, time, time * time / 2.0]).0[2]
}

/// The slope of the fitted parabola at the middle time. With evenly spaced times, it equals the
/// slope of a fitted line.
pub fn speed(series: &[[f64; 2]]) -> f64 {
    let half = series.last().map_or(0.0, |last| (last[0] - series[0][0]) / 2.0);
    least_squares(series, |time| [1.0, time, (time - half).powi(2)]).0[1]
}

/// The fraction of its amplitude that a fitted damped wave loses in a period. A grid search, which
/// is refined around its best point, looks for that period within 40 % of `period`.
pub fn loss_per_period(series: &[[f64; 2]], period: f64) -> f64 {
    const HALF_WIDTH: i32 = 12;
    // The decay rate and the frequency are both in units of 1 / period.
    let misfit = |[decay, frequency]: [f64; 2]| {
        let terms = |time: f64| {
            let (sin, cos) = (TAU * frequency * time / period).sin_cos();
            let envelope = (-decay * time / period).exp();
            [1.0, envelope * sin, envelope * cos]
        };
        least_squares(series, terms).1
    };
    let (mut best, mut stride) = ([0.0, 1.0], [0.4, 0.4 / f64::from(HALF_WIDTH)]);
    for _ in 0..8 {
        let steps = || (-HALF_WIDTH..=HALF_WIDTH).map(f64::from);
        let grid = steps().flat_map(|a| steps().map(move |b| [a, b]));
        let tried = grid.map(|step| [0, 1].map(|part| best[part] + step[part] * stride[part]));
        let scored =
            tried.map(|wave| (wave, misfit(wave))).filter(|(_, misfit)| misfit.is_finite());
        let Some((wave, _)) = scored.min_by(|a, b| a.1.total_cmp(&b.1)) else { return f64::NAN };
        (best, stride) = (wave, stride.map(|stride| stride / 4.0));
    }
    1.0 - (-best[0] / best[1]).exp()
}

/// Fits a weighted sum of three terms. Returns the weights and the sum of the squared residuals.
fn least_squares(series: &[[f64; 2]], terms: impl Fn(f64) -> [f64; 3]) -> (Vector3<f64>, f64) {
    let rows: Vec<_> = (series.iter())
        .map(|&[time, value]| (Vector3::from(terms(time - series[0][0])), value))
        .collect();
    let normal: Matrix3<f64> = rows.iter().map(|(row, _)| row * row.transpose()).sum();
    let right: Vector3<f64> = rows.iter().map(|(row, value)| row * *value).sum();
    let Some(factors) = normal.cholesky().filter(|_| rows.len() > 3) else {
        return (Vector3::repeat(f64::NAN), f64::NAN);
    };
    let weights = factors.solve(&right);
    (weights, rows.iter().map(|(row, value)| (row.dot(&weights) - value).powi(2)).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::validation::series::{Series, sample_times};

    #[test]
    fn a_damped_wave_gives_back_its_loss() {
        for loss in [-0.002_f64, 0.007, 0.2, 0.9] {
            let wave = |time: f64| 0.3 + (1.0 - loss).powf(time / 1.2) * (TAU * time / 1.2).cos();
            let swing: Series =
                sample_times(0.65, 8.6, 240).map(|time| [time, wave(time)]).collect();
            assert!((loss_per_period(&swing, 1.32) - loss).abs() < 1e-4, "{loss}");
        }
        assert!(loss_per_period(&[[0.0, 1.0], [1.0, -1.0]], 1.0).is_nan());
    }

    #[test]
    fn a_throw_gives_back_its_acceleration() {
        let throw: Series =
            sample_times(5.0, 5.3, 9).map(|t| [t, 2.0 + 3.0 * t - 0.3 * t * t]).collect();
        assert!((speed(&throw) - (3.0 - 0.6 * throw[4][0])).abs() < 1e-8);
        assert!((acceleration(&throw) + 0.6).abs() < 1e-8 && acceleration(&throw[..2]).is_nan());
    }
}
