//! Pausing, single steps, and how much simulated time each frame covers.

use std::time::Duration;

use super::engine::Advance;

/// The length of a frame with `--frames`, and in a video.
pub const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// A frame covers no more wall time than this, so the solver doesn't race after a stall.
pub const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// The solver gets at least this share of a frame's period, however fast drawing is.
const MIN_BUDGET: f64 = 0.85;

pub struct Playback {
    pub paused: bool,
    /// Single steps that have been asked for and not yet taken.
    steps: u32,
    steps_per_frame: Option<u32>,
    /// `--frames`: the window closes after this many, and nothing depends on the clock.
    frames: Option<u64>,
}

/// What the length of a frame depends on.
#[derive(Clone, Copy)]
pub struct FrameConditions {
    pub time_scale: f64,
    pub has_picture: bool,
    pub hidden: bool,
    pub recording: bool,
    /// The wall time since the last request, if that one advanced the simulation.
    pub elapsed: Option<Duration>,
    pub drawing_time: Duration,
    /// The time that a frame is meant to take.
    pub period: Duration,
}

impl Playback {
    pub fn new(paused: bool, steps_per_frame: Option<u32>, frames: Option<u64>) -> Self {
        Self { paused, steps: 0, steps_per_frame, frames }
    }

    pub fn is_scripted(&self) -> bool {
        self.frames.is_some()
    }

    /// Whether a scripted run is over after this many frames.
    pub fn ends_after(&self, frames: u64) -> bool {
        self.frames.is_some_and(|last| frames >= last)
    }

    pub fn step(&mut self) {
        self.paused = true;
        self.steps += 1;
    }

    /// Returns how far the next frame advances and, in real time, its budget of wall time.
    pub fn next_frame(&mut self, now: FrameConditions) -> (Advance, Option<Duration>) {
        let steps = std::mem::take(&mut self.steps);
        let waits = self.paused || !now.has_picture || (now.hidden && !self.is_scripted());
        let advance = match self.steps_per_frame {
            _ if steps > 0 => Advance::Steps(steps),
            _ if waits => Advance::None,
            Some(steps) => Advance::Steps(steps),
            None if self.is_scripted() => Advance::Seconds(FRAME_SECONDS),
            None if now.recording => Advance::Seconds(FRAME_SECONDS * now.time_scale),
            None => {
                let elapsed = now.elapsed.map(|time| time.min(LONGEST_FRAME).as_secs_f64());
                let budget =
                    now.drawing_time.max(now.period.mul_f64(MIN_BUDGET)).min(LONGEST_FRAME);
                let seconds = elapsed.unwrap_or(FRAME_SECONDS) * now.time_scale;
                return (Advance::Seconds(seconds), Some(budget));
            }
        };
        (advance, None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLOW: FrameConditions = FrameConditions {
        time_scale: 0.5,
        has_picture: true,
        hidden: false,
        recording: false,
        elapsed: Some(Duration::from_secs(3)),
        drawing_time: Duration::ZERO,
        period: Duration::from_millis(20),
    };

    #[test]
    fn only_a_live_window_goes_by_the_clock() {
        let (mut live, mut scripted) =
            (Playback::new(false, None, None), Playback::new(false, None, Some(9)));
        assert_eq!(
            live.next_frame(SLOW),
            (Advance::Seconds(0.05), Some(SLOW.period.mul_f64(MIN_BUDGET)))
        );
        let recording = FrameConditions { recording: true, ..SLOW };
        assert_eq!(live.next_frame(recording), (Advance::Seconds(FRAME_SECONDS / 2.0), None));
        let hidden = FrameConditions { hidden: true, ..SLOW };
        assert_eq!(live.next_frame(hidden), (Advance::None, None));
        assert_eq!(scripted.next_frame(hidden), (Advance::Seconds(FRAME_SECONDS), None));
    }

    #[test]
    fn single_steps_add_up_and_leave_it_paused() {
        let mut playback = Playback::new(false, None, None);
        playback.step();
        playback.step();
        assert_eq!(playback.next_frame(SLOW).0, Advance::Steps(2));
        assert_eq!(playback.next_frame(SLOW).0, Advance::None);
    }
}
