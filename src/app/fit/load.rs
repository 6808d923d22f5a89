//! What playing costs, a second at a time. Times are in seconds.

const BEAT: f64 = 1.0;
const LEAST_FRAMES: u32 = 3;

/// That of a frame, or of several.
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
    /// The play in a second: 1 in real time.
    pub pace: f64,
    /// The solver's work for a second of play.
    pub stepping: f64,
    /// These two are a frame's, in periods of the screen.
    pub drawing: f64,
    pub frame: f64,
}

pub struct Meter {
    period: f64,
    sum: Cost,
    frames: u32,
    /// The first beat is not told: drivers compile in it.
    is_warm: bool,
}

impl Meter {
    pub fn new(frames_a_second: f64) -> Self {
        Self { period: 1.0 / frames_a_second, sum: Cost::default(), frames: 0, is_warm: false }
    }

    pub fn restart(&mut self) {
        (self.sum, self.frames, self.is_warm) = (Cost::default(), 0, false);
    }

    /// The mean, whenever a beat is full.
    pub fn add(&mut self, frame: Cost) -> Option<Load> {
        let sum = &mut self.sum;
        (sum.wall, sum.played) = (sum.wall + frame.wall, sum.played + frame.played);
        (sum.stepping, sum.drawing) = (sum.stepping + frame.stepping, sum.drawing + frame.drawing);
        self.frames += 1;
        if sum.wall < BEAT || self.frames < LEAST_FRAMES || sum.played <= 0.0 {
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
    fn a_beat_is_the_mean_of_a_second_of_frames() {
        let mut meter = Meter::new(16.0);
        let frame = Cost { wall: 0.125, played: 0.0625, stepping: 0.125, drawing: 0.03125 };
        let loads = Vec::from_iter((0..25).filter_map(|_| meter.add(frame)));
        assert_eq!((loads.len(), loads[0].pace), (2, 0.5));
        assert_eq!([loads[1].stepping, loads[1].drawing, loads[1].frame], [2.0, 0.5, 2.0]);
    }
}
