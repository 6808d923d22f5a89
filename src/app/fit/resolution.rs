//! Gives up pixels before time.

use super::load::Load;

/// Shares of each side. Each has half the pixels of the last.
const STEPS: [f64; 3] = [1.0, std::f64::consts::FRAC_1_SQRT_2, 0.5];
/// A step down that leaves more of the drawing than this is not worth its blur, unless it catches up.
const WORTH: f64 = 0.88;

#[derive(Default)]
pub struct Resolution {
    step: usize,
    /// What drawing cost before the step that is on trial.
    on_trial: Option<f64>,
    /// Beats until a step that did not help is tried again.
    patience: u32,
}

impl Resolution {
    pub fn share(&self) -> f64 {
        STEPS[self.step]
    }

    /// Says whether it has gone down to stay.
    pub fn follow(&mut self, load: Load) -> bool {
        // A solver that is too slow by itself can't be helped by a worse picture.
        let room = 1.0 - load.stepping.min(0.75);
        let is_behind = load.frame > 1.15 || load.pace < 0.9;
        self.patience = self.patience.saturating_sub(1);
        let may_go_down = self.step + 1 < STEPS.len() && self.patience == 0;
        match self.on_trial.take() {
            Some(before) if load.drawing <= WORTH * before || !is_behind => return true,
            Some(_) => (self.step, self.patience) = (self.step - 1, 60),
            None if is_behind && load.drawing > room && may_go_down => {
                (self.step, self.on_trial) = (self.step + 1, Some(load.drawing));
            }
            None if 2.0 * load.drawing < room => self.step = self.step.saturating_sub(1),
            None => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share after each of twenty beats, on a machine where drawing has this fixed part and
    /// this part for its pixels.
    fn play(resolution: &mut Resolution, stepping: f64, [fixed, pixels]: [f64; 2]) -> Vec<f64> {
        let beat = |_| {
            let drawing = fixed + pixels * resolution.share().powi(2);
            let frame = (stepping + drawing).max(1.0);
            resolution.follow(Load { pace: 1.0 / frame, stepping, drawing, frame });
            resolution.share()
        };
        (0..20).map(beat).collect()
    }

    #[test]
    fn it_goes_down_as_far_as_the_load_needs_and_comes_back() {
        let mut resolution = Resolution::default();
        assert_eq!(play(&mut resolution, 0.5, [0.1, 0.35]), [1.0; 20]);
        assert_eq!(play(&mut resolution, 0.5, [0.1, 0.7]), [STEPS[1]; 20]);
        assert_eq!(play(&mut resolution, 0.5, [0.1, 3.0])[2..], [0.5; 18]);
        assert_eq!(play(&mut resolution, 0.5, [0.1, 0.1])[2..], [1.0; 18]);
    }

    #[test]
    fn a_small_gain_is_kept_if_it_is_enough() {
        assert_eq!(play(&mut Resolution::default(), 0.5, [0.55, 0.1]), [STEPS[1]; 20]);
    }

    #[test]
    fn two_small_gains_are_taken_when_neither_is_enough() {
        assert_eq!(play(&mut Resolution::default(), 0.5, [1.0, 0.9])[3..], [0.5; 17]);
    }

    #[test]
    fn it_keeps_pixels_that_are_not_to_blame() {
        assert_eq!(play(&mut Resolution::default(), 0.5, [2.0, 0.2])[1..], [1.0; 19]);
        assert_eq!(play(&mut Resolution::default(), 3.0, [0.1, 0.1]), [1.0; 20]);
    }
}
