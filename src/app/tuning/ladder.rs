//! Chooses the live picture by what it costs: a plainer one when frames are late, and a finer one
//! when there is room.
//!
//! The pictures form a ladder. Each move measures what one rung costs against another, and later
//! choices go by those ratios. So a rung that was too slow is tried again only when all has become
//! cheaper, and a rung that saves nothing is not kept.

use std::f64::consts::FRAC_1_SQRT_2;

use serde::{Deserialize, Serialize};

use super::load::Load;
use crate::picture::Tier;
use crate::scene::{Look, Quality, RendererChoice, Style};

/// Until it is measured, a rung counts as this many times as costly as the one below.
const GUESSED_RATIO: f64 = 2.0;
/// A plainer picture must cut the cost to this ratio, unless it is enough to end the lag.
const MAX_COST_RATIO: f64 = 0.88;
/// A finer picture may take this share of the time that is free.
const CLIMBING_SHARE: f64 = 0.8;
/// The finer rungs seem this much cheaper at each launch, so that one bad measurement doesn't last.
const FORGETTING: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    pub tier: Tier,
    /// The scale of the picture's width and height.
    pub resolution: f64,
}

/// The rungs that a look leaves to choose from, the finest first. `own` is the devices' own tier.
pub fn rungs(look: &Look, own: Tier, can_trace: bool) -> Vec<Rung> {
    let is_surface = look.style == Style::Surface;
    let may_trace = is_surface
        && can_trace
        && look.renderer == RendererChoice::Auto
        && look.quality != Quality::Low;
    let tiers: &[Tier] = match look.quality {
        _ if is_surface && look.renderer == RendererChoice::Traced => &[own],
        Quality::Auto => &[Tier::High, Tier::Medium, Tier::Low],
        _ => &[own.min(Tier::High)],
    };
    let tiers = Vec::from_iter(may_trace.then_some(Tier::Traced).iter().chain(tiers).copied());
    let rungs_of = |(index, &tier): (usize, &Tier)| {
        let count = match tier {
            _ if index + 1 == tiers.len() => 3,
            Tier::Traced => 2,
            _ => 1,
        };
        [1.0, FRAC_1_SQRT_2, 0.5]
            .into_iter()
            .take(count)
            .map(move |resolution| Rung { tier, resolution })
    };
    tiers.iter().enumerate().flat_map(rungs_of).collect()
}

/// What has been measured, which is worth keeping for the next launch.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    at: usize,
    /// Each rung's cost, in a unit of its own.
    costs: Vec<Option<f64>>,
}

pub struct Ladder {
    pub rungs: Vec<Rung>,
    pub measured: Measured,
    /// The drawing time that a cost of one stands for, just after a move.
    unit: Option<f64>,
}

impl Ladder {
    /// It starts at the tier `own`, or where an earlier ladder of the same rungs ended.
    pub fn new(rungs: Vec<Rung>, own: Tier, earlier: Option<Measured>) -> Self {
        let at = rungs.iter().position(|rung| rung.tier <= own).unwrap_or(0);
        let fresh = Measured { at, costs: vec![None; rungs.len()] };
        let fits = |it: &Measured| it.costs.len() == rungs.len() && it.at < rungs.len();
        let mut measured = earlier.filter(fits).unwrap_or(fresh);
        measured.costs.iter_mut().take(measured.at).flatten().for_each(|cost| *cost *= FORGETTING);
        Self { measured, rungs, unit: None }
    }

    pub fn rung(&self) -> Rung {
        self.rungs[self.measured.at]
    }

    /// Adds a load sample. Returns whether it has moved to another rung.
    pub fn follow(&mut self, load: Load) -> bool {
        let Measured { at, costs } = &mut self.measured;
        if let Some(unit) = self.unit.take() {
            costs[*at] = Some(load.drawing / unit);
        }
        let guess = estimate(costs, *at);
        let (here, cost) = (*at, *costs[*at].get_or_insert(guess));
        let predict = |rung: usize| {
            let (ratio, [own, other]) =
                (estimate(costs, rung) / cost, [here, rung].map(|it| self.rungs[it]));
            // More pixels cost no more than in proportion, whatever a passing load made it seem.
            let by_pixels = (other.resolution / own.resolution).powi(2).max(1.0);
            load.drawing * if other.tier == own.tier { ratio.min(by_pixels) } else { ratio }
        };
        // A solver that is too slow by itself can't be helped by a worse picture.
        let room = 1.0 - load.stepping.min(0.75);
        let is_behind = load.frame > 1.15 || load.pace < 0.9;
        let next = if is_behind && load.drawing > room {
            // It goes up only to what has proved to cost no more.
            let mut open = (0..costs.len()).filter(|&rung| rung > here || costs[rung].is_some());
            let least = open.clone().map(predict).fold(f64::INFINITY, f64::min);
            open.find(|&rung| predict(rung) <= room.max(least / MAX_COST_RATIO))
        } else {
            // A guess is good for one rung only.
            let is_known = |rung: &usize| rung + 1 == here || costs[*rung].is_some();
            (0..here).filter(is_known).find(|&rung| predict(rung) <= CLIMBING_SHARE * room)
        };
        let Some(next) = next.filter(|next| *next != here) else { return false };
        (*at, self.unit) = (next, Some(load.drawing / cost));
        true
    }
}

/// A rung's measured cost, or else a guess from the nearest measured ones above and below it.
fn estimate(costs: &[Option<f64>], rung: usize) -> f64 {
    let nearest =
        |(distance, cost): (i32, &Option<f64>)| Some((GUESSED_RATIO.powi(distance), (*cost)?));
    let above = (0..).zip(costs[..=rung].iter().rev()).find_map(nearest);
    let below = (0..).zip(&costs[rung..]).find_map(nearest);
    match (above, below) {
        (Some((down, above)), Some((up, below))) if below <= above => {
            (above / down).min(below * up).max(below)
        }
        // Screen space can cost more than tracing, and then says nothing about it.
        (Some((down, above)), _) => above / down,
        (None, below) => below.map_or(1.0, |(up, below)| below * up),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ladder(own: Tier) -> Ladder {
        Ladder::new(rungs(&Look::default(), own, true), own, None)
    }

    /// The rung after each of twenty samples, where a rung takes so many periods to draw.
    fn play(ladder: &mut Ladder, stepping: f64, drawing: [f64; 7]) -> Vec<usize> {
        let sample = |_| {
            let drawing = drawing[ladder.measured.at];
            let frame = (stepping + drawing).max(1.0);
            ladder.follow(Load { pace: 1.0 / frame, stepping, drawing, frame });
            ladder.measured.at
        };
        (0..20).map(sample).collect()
    }

    const LAPTOP: [f64; 7] = [9.0, 5.0, 0.9, 0.45, 0.15, 0.1, 0.08];

    #[test]
    fn a_slow_gpu_that_starts_traced_ends_in_screen_space_and_stays() {
        let mut ladder = ladder(Tier::Traced);
        assert_eq!(play(&mut ladder, 0.5, LAPTOP)[4..], [3; 16]);
        assert_eq!(ladder.rung(), Rung { tier: Tier::Medium, resolution: 1.0 });
    }

    #[test]
    fn a_fast_gpu_that_starts_low_climbs_to_the_traced_picture() {
        let drawing = [0.3, 0.18, 0.1, 0.06, 0.03, 0.02, 0.02];
        assert_eq!(play(&mut ladder(Tier::Low), 0.5, drawing)[4..], [0; 16]);
    }

    #[test]
    fn a_picture_that_was_too_slow_is_tried_again_only_when_all_is_cheaper() {
        let (mut ladder, drawing) = (ladder(Tier::High), [4.0, 2.0, 0.15, 0.1, 0.05, 0.04, 0.03]);
        let visited = play(&mut ladder, 0.5, drawing);
        assert!(visited[0] == 1 && visited[4..] == [2; 16], "{visited:?}");
        let mut next_launch = Ladder::new(ladder.rungs, Tier::High, Some(ladder.measured));
        assert_eq!(play(&mut next_launch, 0.5, drawing), [2; 20]);
        assert_eq!(play(&mut next_launch, 0.5, drawing.map(|it| it / 20.0))[2..], [0; 18]);
    }

    #[test]
    fn it_goes_back_to_tracing_where_screen_space_is_slower_still() {
        let drawing = [1.2, 0.8, 3.0, 2.9, 2.5, 2.5, 2.5];
        assert_eq!(play(&mut ladder(Tier::Traced), 0.5, drawing)[8..], [1; 12]);
    }

    #[test]
    fn the_full_size_comes_back_after_a_passing_load() {
        let mut ladder = ladder(Tier::Traced);
        assert!(ladder.follow(Load { pace: 0.5, stepping: 0.1, drawing: 1.6, frame: 2.0 }));
        assert_eq!(play(&mut ladder, 0.1, [0.25, 0.18, 0.3, 0.3, 0.3, 0.3, 0.3])[1..], [0; 19]);
    }

    #[test]
    fn it_keeps_pixels_that_are_not_to_blame() {
        assert_eq!(
            play(&mut ladder(Tier::Traced), 0.5, [2.1, 2.05, 2.0, 2.0, 2.0, 2.0, 2.0])[8..],
            [0; 12]
        );
        assert_eq!(play(&mut ladder(Tier::Traced), 3.0, [0.2; 7]), [0; 20]);
    }

    #[test]
    fn what_a_scene_asks_for_is_kept_and_only_its_resolution_changes() {
        let tiers = |look: Look, can_trace| {
            Vec::from_iter(rungs(&look, Tier::Medium, can_trace).iter().map(|rung| rung.tier))
        };
        let traced = Look { renderer: RendererChoice::Traced, ..Look::default() };
        assert_eq!(tiers(traced, false), [Tier::Medium; 3]);
        assert_eq!(
            tiers(Look { quality: Quality::Low, ..Look::default() }, true),
            [Tier::Medium; 3]
        );
        assert!(!tiers(Look::default(), false).contains(&Tier::Traced));
    }
}
