//! Lays out the solids of a periodic tank in plain space, for their contacts.
//!
//! Each period is cut open where the bodies leave the widest gap. A body is then in one place, and any other solid
//! is repeated wherever a body may meet it. If the bodies leave no gap, the cut is where they overlap least. A
//! contact that it hides deepens, and so moves the cut elsewhere.

use super::motion::SolidState;
use crate::scene::{Vec3, World};

/// A solid, moved by whole periods.
#[derive(Clone, Copy)]
pub struct Image {
    pub solid: usize,
    pub shift: Vec3,
}

/// `margin` is how far a body may reach past its bounds. In a tank with no period, each solid is there once.
pub fn side_by_side(world: &World, states: &[SolidState], margin: f64) -> Vec<Image> {
    let (periods, solids) = (world.tank.periods(), 0..world.solids.len());
    if !periods.any() {
        return solids.map(|solid| Image { solid, shift: Vec3::zeros() }).collect();
    }
    let bounds = |at: usize| world.solids[at].shape.geometry.bounds_at(states[at].pose);
    let bodies =
        Vec::from_iter(solids.clone().filter(|&at| world.solids[at].is_body()).map(bounds));
    let mut middle = Vec3::zeros();
    for (axis, period) in periods.axes() {
        let spans = Vec::from_iter(bodies.iter().map(|(low, high)| (low[axis], high[axis])));
        middle[axis] = cut(&spans, period) + period / 2.0;
    }
    let shift_of = |(low, high): (Vec3, Vec3)| periods.shift((low + high) / 2.0, middle);
    let shifted = bodies.iter().map(|&it| (it.0 + shift_of(it), it.1 + shift_of(it)));
    let (low, high) = shifted.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))).unwrap_or_default();
    let reach = (low.add_scalar(-margin), high.add_scalar(margin));
    let images = solids.flat_map(|solid| {
        let shifts = match world.solids[solid].is_body() {
            true => vec![shift_of(bounds(solid))],
            false => periods.window(bounds(solid)).images(bounds(solid), reach),
        };
        shifts.into_iter().map(move |shift| Image { solid, shift })
    });
    images.collect()
}

/// A place on a ring, between the middles of two spans, where those before it keep furthest from those after it.
fn cut(spans: &[(f64, f64)], period: f64) -> f64 {
    let mut middles =
        Vec::from_iter(spans.iter().map(|it| ((it.0 + it.1) / 2.0).rem_euclid(period)));
    middles.sort_by(f64::total_cmp);
    let next = middles.iter().copied().skip(1).chain(middles.first().map(|first| first + period));
    let places = middles.iter().zip(next).filter(|(a, b)| *a < b).map(|(a, b)| (a + b) / 2.0);
    let gap = |place: f64| {
        let from_place = |&(low, high): &(f64, f64)| {
            let (middle, half) =
                (((low + high) / 2.0 - place).rem_euclid(period), (high - low) / 2.0);
            (middle - half, period - middle - half)
        };
        let least = spans.iter().map(from_place).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)));
        least.map_or(0.0, |(after, before)| after + before)
    };
    places
        .map(|place| (gap(place), place))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0.0, |it| it.1)
}
