//! Whether simulated time runs, and by how much each frame moves it.

use std::time::Duration;

use super::engine::Advance;

/// The length of a frame with `--frames`, and in a video.
pub const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// After a longer wait than this, the water does not try to catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// How long the solver may step for a frame, if drawing takes less.
const LEAST_BUDGET: Duration = Duration::from_millis(14);

pub struct Playback {
    pub paused: bool,
    /// Single steps that have been asked for and not yet taken.
    steps: u32,
    steps_per_frame: Option<u32>,
    /// With this the window closes by itself, and nothing depends on the clock.
    frames: Option<u64>,
}

/// What the length of a frame depends on.
#[derive(Clone, Copy)]
pub struct FrameConditions {
    pub time_scale: f64,
    pub has_picture: bool,
    pub hidden: bool,
    pub recording: bool,
    /// Since the last frame was asked for, if that one moved.
    pub elapsed: Option<Duration>,
    pub drawing_time: Duration,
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

    /// How far the next frame goes, and the wall time that it may take if it keeps to the clock.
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
                let budget = now.drawing_time.clamp(LEAST_BUDGET, LONGEST_FRAME);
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
    };

    #[test]
    fn only_a_live_window_goes_by_the_clock() {
        let (mut live, mut scripted) =
            (Playback::new(false, None, None), Playback::new(false, None, Some(9)));
        assert_eq!(live.next_frame(SLOW), (Advance::Seconds(0.05), Some(LEAST_BUDGET)));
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
