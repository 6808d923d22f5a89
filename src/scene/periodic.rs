//! A periodic tank stands for endless copies of itself, so each point has an *image* in every copy.

use super::error::{Error, Result};
use super::{Geometry, Shape, Tank, Vec3, World};

pub const PERIODIC_AXES: [&str; 2] = ["x", "z"];

/// Two periods must be whole multiples of a length that is at least this share of the shorter one.
const MOST_PARTS: u32 = 8;
/// The share by which two lengths may differ, and count as equal.
const ROUNDING: f64 = 1e-6;

/// The tank's length along each periodic axis, and zero along the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Periods(pub Vec3);

/// The stretch of one period in which a shape is looked up.
#[derive(Clone, Copy)]
pub struct Window {
    pub periods: Periods,
    pub middle: Vec3,
    /// How far from the middle a shape that goes all the way round has its nearer end. It is infinite for any other.
    pub ends: Vec3,
}

impl Tank {
    pub(crate) fn periods(&self) -> Periods {
        let [x, z] = self.periodic.map(f64::from);
        Periods(self.size.component_mul(&Vec3::new(x, 0.0, z)))
    }

    /// Whether a side, by its index, is one of a periodic pair.
    pub(crate) fn is_periodic(&self, side: usize) -> bool {
        self.periods().0[side / 2] > 0.0
    }
}

impl Periods {
    pub fn any(self) -> bool {
        self.0 != Vec3::zeros()
    }

    /// Each periodic axis, with its period.
    pub fn axes(self) -> impl Iterator<Item = (usize, f64)> {
        (0..3).map(move |axis| (axis, self.0[axis])).filter(|(_, period)| *period > 0.0)
    }

    pub fn shortest(self) -> Option<f64> {
        self.axes().map(|(_, period)| period).reduce(f64::min)
    }

    /// The longest length that every period is a whole multiple of.
    pub fn common_length(self) -> Option<f64> {
        let shortest = self.shortest()?;
        let is_whole = |count: f64| (count - count.round()).abs() <= ROUNDING * count;
        (1..=MOST_PARTS)
            .map(|parts| shortest / f64::from(parts))
            .find(|length| self.axes().all(|(_, period)| is_whole(period / length)))
    }

    /// What to add to a point, for its image that is nearest to `near`.
    pub fn shift(self, point: Vec3, near: Vec3) -> Vec3 {
        self.0.zip_map(&(near - point), |period, way| {
            if period > 0.0 { period * (way / period).round() } else { 0.0 }
        })
    }

    /// The same for its image in the tank.
    pub fn shift_home(self, point: Vec3) -> Vec3 {
        self.shift(point, self.0 / 2.0)
    }

    /// The shifts that make one box overlap another along the periodic axes.
    fn overlaps(self, (low, high): (Vec3, Vec3), (from, to): (Vec3, Vec3)) -> Vec<Vec3> {
        self.axes().fold(vec![Vec3::zeros()], |shifts, (axis, period)| {
            let first = ((from[axis] - high[axis]) / period).ceil() as i64;
            let last = ((to[axis] - low[axis]) / period).floor() as i64;
            let along = (first..=last).map(|count| Vec3::ith(axis, count as f64 * period));
            along.flat_map(|step| shifts.iter().map(move |shift| shift + step)).collect()
        })
    }

    /// A shape that is shorter than the period is in the middle of its window. Of a longer one, the
    /// part in the tank counts.
    pub fn window(self, (low, high): (Vec3, Vec3)) -> Window {
        let (mut middle, mut ends) = ((low + high) / 2.0, Vec3::repeat(f64::INFINITY));
        for (axis, period) in self.axes() {
            let spare = (high[axis] - low[axis] - period) / 2.0;
            if spare > -ROUNDING * period {
                let moved = (period / 2.0 - middle[axis]).clamp(-spare.max(0.0), spare.max(0.0));
                middle[axis] += moved;
                ends[axis] = period / 2.0 + spare - moved.abs();
            }
        }
        Window { periods: self, middle, ends }
    }
}

impl Window {
    pub fn image(&self, point: Vec3) -> Vec3 {
        point + self.periods.shift(point, self.middle)
    }

    /// The shifts that bring a shape's images into a box. Only one period of a longer shape repeats.
    pub fn images(&self, (low, high): (Vec3, Vec3), within: (Vec3, Vec3)) -> Vec<Vec3> {
        let half = self.periods.0 * (0.5 - ROUNDING);
        let bounds = (low.sup(&(self.middle - half)), high.inf(&(self.middle + half)));
        self.periods.overlaps(bounds, within)
    }
}

/// A periodic side has no other use, and a body must not reach its own image.
pub(super) fn check(world: &World) -> Result<()> {
    let (tank, periods) = (&world.tank, world.tank.periods());
    let Some(shortest) = periods.shortest() else { return Ok(()) };
    if periods.common_length().is_none() {
        let nearest = periods.0.map(|period| (period / shortest * 4.0).round() * shortest / 4.0);
        let (x, z) = (nearest.x as f32, nearest.z as f32);
        let cause = format!(
            "needs a width and a depth in a simple ratio, such as {x} and {z} m, so that one spacing fits both"
        );
        return Err(Error::invalid("tank.periodic", cause));
    }
    let open = (0..6).filter(|&side| tank.open[side]).map(|side| ("tank.open".into(), side));
    let ends = world.open_ends();
    let ends =
        ends.map(|(list, index, side)| (format!("{}.{index}.side", list.key()), side.index()));
    let paddle = world.waves.map(|_| ("waves".into(), 0));
    if let Some((key, _)) = open.chain(ends).chain(paddle).find(|it| tank.is_periodic(it.1)) {
        return Err(Error::invalid(key, "can't use a side that `tank.periodic` has joined"));
    }
    let bodies = world.solids.iter().enumerate().filter(|(_, solid)| solid.is_body());
    match bodies.map(|(index, it)| (index, diameter(&it.shape))).find(|it| it.1 >= shortest) {
        Some((index, diameter)) => {
            let (diameter, period) = (diameter as f32, shortest as f32);
            let cause = format!(
                "is {diameter} m across, and a body must be smaller than the tank's period of {period} m"
            );
            Err(Error::invalid(format!("solid.{index}"), cause))
        }
        None => Ok(()),
    }
}

fn diameter(shape: &Shape) -> f64 {
    let (low, high) = shape.geometry.bounds();
    match shape.geometry {
        Geometry::Sphere { .. } => (high - low).x,
        Geometry::Cylinder { .. } => (high - low).xy().norm(),
        _ => (high - low).norm(),
    }
}
