//! Traces a picture in bands of rows, so that no launch takes long.
//!
//! Windows and amdgpu reset a GPU that spends about two seconds in one launch, and the desktop
//! freezes for as long as one lasts. Each pixel is traced by itself, so bands change no picture.

use std::time::Instant;

use anyhow::Result;

use crate::compute::{DeviceKind, Queue};
use crate::launch::Int4;

/// The aim for a launch, in seconds. It leaves room for a band that costs four times the estimate.
const BAND_SECONDS: f64 = 0.05;
/// A launch that takes this share of a band's time is long enough to measure by.
const MEASURABLE: f64 = 0.2;
/// A picture that takes less than that is measured only once in so many, since measuring waits.
const MEASURE_EVERY: u32 = 32;
/// At least one row in so many is measured, so that the costly part of the picture is among them.
const MEASURED_ROWS: usize = 8;
/// The side of the square of pixels that 64 work items take. A row is a row of these tiles.
const TILE: usize = 8;

/// Some of a picture's rows, for `tiled_pixel` in the kernels.
#[derive(Clone, Copy)]
pub struct Band {
    /// The first row, the row after the last, the stride that shuffles them, and the picture's rows.
    pub rows: Int4,
    pub items: usize,
}

pub struct Bands {
    /// `None` on a device that needs no bands.
    pub(super) band_seconds: Option<f64>,
    /// What one sample of one pixel cost, when that was last measured.
    sample_seconds: Option<f64>,
    unmeasured: u32,
}

impl Bands {
    pub fn new(queue: &Queue) -> Self {
        let has_watchdog = queue.context().device().kind() != DeviceKind::Cpu;
        Self {
            band_seconds: has_watchdog.then_some(BAND_SECONDS),
            sample_seconds: None,
            unmeasured: 0,
        }
    }

    /// Has `launch` enqueue each band of a picture whose pixels get so many samples.
    pub fn trace(
        &mut self,
        queue: &Queue,
        size: [usize; 2],
        samples: u32,
        launch: impl Fn(Band) -> crate::compute::Result<()>,
    ) -> Result<()> {
        self.divide(size, samples, |band, is_timed| {
            if !is_timed {
                // A driver may submit all that is unflushed at once, and the watchdog times that.
                return Ok(launch(band).and_then(|()| queue.flush()).map(|()| 0.0)?);
            }
            queue.finish()?;
            let began = Instant::now();
            launch(band).and_then(|()| queue.finish())?;
            Ok(began.elapsed().as_secs_f64())
        })
    }

    /// `run` returns a band's seconds if it is asked to time it.
    fn divide(
        &mut self,
        [width, height]: [usize; 2],
        samples: u32,
        mut run: impl FnMut(Band, bool) -> Result<f64>,
    ) -> Result<()> {
        let (rows, row_items) = (height.div_ceil(TILE), TILE * width.next_multiple_of(TILE));
        let row_samples = row_items as f64 * f64::from(samples);
        let band = |first: usize, count: usize| {
            // The costly part of a picture is small. Shuffled rows give each band its share of it.
            let stride = if count == rows { 1 } else { golden_stride(rows) };
            let rows = Int4([first, first + count, stride, rows].map(|it| it as i32));
            Band { rows, items: count * row_items }
        };
        let Some(band_seconds) = self.band_seconds else {
            return run(band(0, rows), false).map(drop);
        };
        let rows_in = |seconds: f64, sample_seconds: f64| {
            ((seconds / (sample_seconds * row_samples)) as usize).clamp(1, rows)
        };
        let measurable = MEASURABLE * band_seconds;
        let mut count = self.sample_seconds.map_or(1, |cost| rows_in(measurable, cost));
        self.unmeasured += 1;
        let mut is_timed = count < rows || self.unmeasured >= MEASURE_EVERY;
        let (mut first, mut measured) = (0, 0.0);
        while first < rows {
            count = count.min(rows - first);
            measured += run(band(first, count), is_timed)?;
            first += count;
            if is_timed {
                let cost = measured / (first as f64 * row_samples);
                (self.sample_seconds, self.unmeasured) = (Some(cost), 0);
                is_timed = measured < 0.5 * measurable || first < rows / MEASURED_ROWS;
                count = rows_in(band_seconds, cost).min(if is_timed { first } else { rows });
            }
        }
        Ok(())
    }
}

/// A stride near the golden section that visits every row, so that any run of them is evenly spread.
fn golden_stride(rows: usize) -> usize {
    let is_coprime = |stride: &usize| {
        (2..=*stride).all(|it| !(stride.is_multiple_of(it) && rows.is_multiple_of(it)))
    };
    ((0.618 * rows as f64) as usize..rows).find(is_coprime).unwrap_or(1).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds of each launch for a picture at 1920×1080, of which a tenth of the rows take two
    /// thirds of the time. Every row must be traced once.
    fn launches(bands: &mut Bands, picture_seconds: f64) -> Vec<f64> {
        let (mut traced, mut launches) = (vec![0; 135], Vec::new());
        let run = |Band { rows: Int4([first, end, stride, rows]), .. }, _| {
            let mut seconds = 1e-4;
            for row in (first..end).map(|row| (row * stride % rows) as usize) {
                traced[row] += 1;
                seconds += picture_seconds * if (60..73).contains(&row) { 0.051 } else { 0.0027 };
            }
            launches.push(seconds);
            Ok(seconds)
        };
        bands.divide([1920, 1080], 1, run).unwrap();
        assert_eq!(traced, [1; 135]);
        launches
    }

    fn bands() -> Bands {
        Bands { band_seconds: Some(BAND_SECONDS), sample_seconds: None, unmeasured: 0 }
    }

    #[test]
    fn no_launch_on_a_slow_gpu_takes_a_fifth_of_a_second() {
        for picture_seconds in [0.1, 0.3, 1.0, 2.0, 3.0] {
            let mut bands = bands();
            for _ in 0..3 {
                let launches = launches(&mut bands, picture_seconds);
                assert!(launches.iter().all(|seconds| *seconds < 0.2), "{launches:?}");
            }
        }
    }

    #[test]
    fn a_fast_gpu_takes_one_launch_until_the_picture_gets_slow() {
        let mut bands = bands();
        launches(&mut bands, 0.003);
        launches(&mut bands, 0.003);
        assert!((0..100).all(|_| launches(&mut bands, 0.003).len() == 1));
        assert!((0..=MEASURE_EVERY).any(|_| launches(&mut bands, 0.15).len() > 1));
    }
}
