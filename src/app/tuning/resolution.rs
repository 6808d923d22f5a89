//! Dynamic resolution: draws fewer pixels when drawing makes the frames late.

use super::load::Load;

/// The scales of the picture's width and height. Each has half the pixels of the one before.
const STEPS: [f64; 3] = [1.0, std::f64::consts::FRAC_1_SQRT_2, 0.5];
/// A lower resolution is kept only if it cuts the cost of drawing to this ratio, or ends the lag.
const MAX_COST_RATIO: f64 = 0.88;

#[derive(Default)]
pub struct DynamicResolution {
    step: usize,
    /// The cost of drawing before the resolution was lowered, while that change is being tried.
    cost_before_trial: Option<f64>,
    /// The number of samples to wait before trying a reduction that did not help.
    cooldown: u32,
}

impl DynamicResolution {
    pub fn share(&self) -> f64 {
        STEPS[self.step]
    }

    /// Adds a load sample. Returns whether a lower resolution has just been accepted.
    pub fn follow(&mut self, load: Load) -> bool {
        // A solver that is too slow by itself can't be helped by a worse picture.
        let headroom = 1.0 - load.stepping.min(0.75);
        let is_behind = load.frame > 1.15 || load.pace < 0.9;
        self.cooldown = self.cooldown.saturating_sub(1);
        let may_go_down = self.step + 1 < STEPS.len() && self.cooldown == 0;
        match self.cost_before_trial.take() {
            Some(before) if load.drawing <= MAX_COST_RATIO * before || !is_behind => return true,
            Some(_) => (self.step, self.cooldown) = (self.step - 1, 60),
            None if is_behind && load.drawing > headroom && may_go_down => {
                (self.step, self.cost_before_trial) = (self.step + 1, Some(load.drawing));
            }
            None if 2.0 * load.drawing < headroom => self.step = self.step.saturating_sub(1),
            None => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scale after each of twenty samples, where drawing has a fixed cost and a cost for its
    /// pixels.
    fn play(
        resolution: &mut DynamicResolution,
        stepping: f64,
        [fixed, pixels]: [f64; 2],
    ) -> Vec<f64> {
        let sample = |_| {
            let drawing = fixed + pixels * resolution.share().powi(2);
            let frame = (stepping + drawing).max(1.0);
            resolution.follow(Load { pace: 1.0 / frame, stepping, drawing, frame });
            resolution.share()
        };
        (0..20).map(sample).collect()
    }

    #[test]
    fn it_goes_down_as_far_as_the_load_needs_and_comes_back() {
        let mut resolution = DynamicResolution::default();
        assert_eq!(play(&mut resolution, 0.5, [0.1, 0.35]), [1.0; 20]);
        assert_eq!(play(&mut resolution, 0.5, [0.1, 0.7]), [STEPS[1]; 20]);
        assert_eq!(play(&mut resolution, 0.5, [0.1, 3.0])[2..], [0.5; 18]);
        assert_eq!(play(&mut resolution, 0.5, [0.1, 0.1])[2..], [1.0; 18]);
    }

    #[test]
    fn a_small_gain_is_kept_if_it_is_enough() {
        assert_eq!(play(&mut DynamicResolution::default(), 0.5, [0.55, 0.1]), [STEPS[1]; 20]);
    }

    #[test]
    fn two_small_gains_are_taken_when_neither_is_enough() {
        assert_eq!(play(&mut DynamicResolution::default(), 0.5, [1.0, 0.9])[3..], [0.5; 17]);
    }

    #[test]
    fn it_keeps_pixels_that_are_not_to_blame() {
        assert_eq!(play(&mut DynamicResolution::default(), 0.5, [2.0, 0.2])[1..], [1.0; 19]);
        assert_eq!(play(&mut DynamicResolution::default(), 3.0, [0.1, 0.1]), [1.0; 20]);
    }
}
