//! Measures the load of playing, in samples of about a second. Times are in seconds.

const SAMPLE_SECONDS: f64 = 1.0;
const MIN_FRAMES: u32 = 3;

/// The cost of one frame, or the sum of several.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub wall: f64,
    /// How long the simulated time would last at the scene's own speed.
    pub played: f64,
    pub stepping: f64,
    /// Building the picture and drawing it, without the swap, which waits for the screen.
    pub drawing: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// The playing time per second of wall time, which is 1 in real time.
    pub pace: f64,
    /// The solver's time per second of playing time.
    pub stepping: f64,
    /// This and `frame` are times per frame, as multiples of the screen's refresh period.
    pub drawing: f64,
    pub frame: f64,
}

pub struct LoadMeter {
    period: f64,
    sum: Cost,
    frames: u32,
    /// The first sample is discarded, because drivers compile during it.
    is_warm: bool,
}

impl LoadMeter {
    pub fn new(frame_rate: f64) -> Self {
        Self { period: 1.0 / frame_rate, sum: Cost::default(), frames: 0, is_warm: false }
    }

    pub fn restart(&mut self) {
        (self.sum, self.frames, self.is_warm) = (Cost::default(), 0, false);
    }

    /// Adds a frame. Returns the mean load whenever a sample is complete.
    pub fn add(&mut self, frame: Cost) -> Option<Load> {
        let sum = &mut self.sum;
        (sum.wall, sum.played) = (sum.wall + frame.wall, sum.played + frame.played);
        (sum.stepping, sum.drawing) = (sum.stepping + frame.stepping, sum.drawing + frame.drawing);
        self.frames += 1;
        if sum.wall < SAMPLE_SECONDS || self.frames < MIN_FRAMES || sum.played <= 0.0 {
            return None;
        }
        let periods = f64::from(self.frames) * self.period;
        let load = Load {
            pace: sum.played / sum.wall,
            stepping: sum.stepping / sum.played,
            drawing: sum.drawing / periods,
            frame: sum.wall / periods,
        };
        (self.sum, self.frames) = (Cost::default(), 0);
        std::mem::replace(&mut self.is_warm, true).then_some(load)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_the_mean_of_a_second_of_frames() {
        let mut meter = LoadMeter::new(16.0);
        let frame = Cost { wall: 0.125, played: 0.0625, stepping: 0.125, drawing: 0.03125 };
        let loads = Vec::from_iter((0..25).filter_map(|_| meter.add(frame)));
        assert_eq!((loads.len(), loads[0].pace), (2, 0.5));
        assert_eq!([loads[1].stepping, loads[1].drawing, loads[1].frame], [2.0, 0.5, 2.0]);
    }
}
