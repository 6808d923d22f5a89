//! Tracks, which change a parameter over time by interpolating between points.

use std::sync::Arc;

use super::{Table, Vec3};
use crate::tables::Hints;

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub target: Target,
    /// The times, in ascending order, and their values. A scalar is stored in x.
    pub points: Arc<[(f64, Vec3)]>,
    /// The table that the points come from, if they are not written in the scene.
    pub source: Option<Arc<TrackSource>>,
    pub ease: Ease,
    /// The ease at each point. It is empty if they all have `ease`.
    pub eases: Arc<[Ease]>,
    pub repeat: bool,
}

/// One point of a track, with its ease.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    pub time: f64,
    pub value: Vec3,
    pub ease: Ease,
}

/// A table, and the scene's keys that say how to read it.
#[derive(Debug, PartialEq)]
pub struct TrackSource {
    pub table: Arc<Table>,
    /// The names of the columns: none, one, or three for a vector.
    pub columns: Vec<String>,
    pub hints: Hints,
    /// A line for the log that says how the table was read.
    pub summary: String,
}

/// How a track passes through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ease {
    Linear,
    Smooth,
    /// It comes to rest there.
    Stop,
}

/// A parameter, or one component of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub owner: Owner,
    pub key: &'static str,
    pub axis: Option<usize>,
}

/// A part of a scene that has parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Top,
    Tank,
    Air,
    Solver,
    Rain,
    Waves,
    Camera,
    Look,
    Shot,
    /// A material, identified by its name.
    Material(String),
    Entry(List, usize),
}

/// A list of objects in a scene. A solid's shape and its hinge use the solid's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    /// A fluid's region.
    Fluid,
    Solid,
    Shape,
    Hinge,
    Rope,
    Emitter,
    Inlet,
    Outlet,
    Sea,
    Drain,
    Force,
    Probe,
    Lamp,
}

impl Target {
    /// Whether both targets are the same parameter, ignoring the component.
    pub fn is_part_of(&self, other: &Self) -> bool {
        (&self.owner, self.key) == (&other.owner, other.key)
    }

    /// Whether both targets have a component of one parameter in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.is_part_of(other) && (self.axis == other.axis || self.axis.and(other.axis).is_none())
    }
}

impl Owner {
    /// Fluids can't follow tracks, because they only describe the initial state.
    pub fn can_follow_tracks(&self) -> bool {
        !matches!(self, Self::Entry(List::Fluid, _))
    }
}

impl Track {
    /// The largest distance of a point from time zero, in seconds.
    pub const LATEST: f64 = 1e9;

    /// Whether the track changes only how the scene is shown.
    pub fn is_for_show(&self) -> bool {
        matches!(self.target.owner, Owner::Camera | Owner::Look | Owner::Entry(List::Lamp, _))
            || self.target.key == "time_scale"
    }

    pub fn keyframes(&self) -> Vec<Keyframe> {
        let keyframe = |(at, &(time, value))| Keyframe { time, value, ease: self.ease_at(at) };
        self.points.iter().enumerate().map(keyframe).collect()
    }

    /// They can be in any order. Of two with the same time, the later in the list is kept.
    pub fn set_keyframes(&mut self, mut keyframes: Vec<Keyframe>) {
        keyframes.reverse();
        keyframes.sort_by(|a, b| a.time.total_cmp(&b.time));
        keyframes.dedup_by_key(|it| it.time);
        self.points = keyframes.iter().map(|it| (it.time, it.value)).collect();
        self.eases = keyframes.iter().map(|it| it.ease).collect();
        if let [first, others @ ..] = &*self.eases
            && others.iter().all(|ease| ease == first)
        {
            (self.ease, self.eases) = (*first, [].into());
        }
    }

    fn ease_at(&self, index: usize) -> Ease {
        self.eases.get(index).copied().unwrap_or(self.ease)
    }

    /// The interpolated value. Before the first point it is the first value, and after the last
    /// point it is the last value, unless the track repeats.
    pub fn value_at(&self, time: f64) -> Vec3 {
        let (points, last, time) = (&*self.points, self.points.len() - 1, self.in_cycle(time));
        let next = points.partition_point(|(at, _)| *at <= time);
        if next == 0 || next > last {
            return points[next.saturating_sub(1)].1;
        }
        let ((from, start), (to, end)) = (points[next - 1], points[next]);
        let (share, rise) = ((time - from) / (to - from), end - start);
        // A cubic Hermite curve, written by how far its two tangents depart from the chord.
        let [leaving, arriving] = [next - 1, next].map(|at| match self.ease_at(at) {
            Ease::Linear => Vec3::zeros(),
            Ease::Smooth => self.slope(at) * (to - from) - rise,
            Ease::Stop => -rise,
        });
        start + share * (rise + (1.0 - share) * ((1.0 - share) * leaving - share * arriving))
    }

    /// The shortest time from one point to the next, of those that lie in or across the `span` after `time`.
    pub(crate) fn shortest_gap(&self, time: f64, span: f64) -> f64 {
        let within = |from: f64, to: f64| {
            let first = self.points.partition_point(|(at, _)| *at <= from).saturating_sub(1);
            let pairs = self.points[first..].windows(2).take_while(|pair| pair[0].0 < to);
            pairs.map(|pair| pair[1].0 - pair[0].0).fold(f64::INFINITY, f64::min)
        };
        // A track that repeats may begin again within the span.
        let [start, end] = [time, time + span].map(|at| self.in_cycle(at));
        within(start, start + span).min(within(end - span, end))
    }

    /// Maps a time into the first cycle, if the track repeats.
    pub fn in_cycle(&self, time: f64) -> f64 {
        match *self.points {
            [(first, _), .., (last, _)] if self.repeat && time > last => {
                first + (time - first) % (last - first)
            }
            _ => time,
        }
    }

    /// The tangent at a point: the harmonic mean of the slopes on either side, which keeps the
    /// curve from overshooting (Fritsch and Butland 1984). It is zero at the first and the last
    /// point.
    fn slope(&self, at: usize) -> Vec3 {
        let Some(&[a, b, c]) = at.checked_sub(1).and_then(|before| self.points.get(before..at + 2))
        else {
            return Vec3::zeros();
        };
        let (before, after) = ((b.1 - a.1) / (b.0 - a.0), (c.1 - b.1) / (c.0 - b.0));
        before.zip_map(&after, |p, q| if p * q > 0.0 { 2.0 * p * q / (p + q) } else { 0.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values<const N: usize>(ease: Ease, repeat: bool, times: [f64; N]) -> [f64; N] {
        let points =
            [(1.0, 2.0), (2.0, 4.0), (3.0, 6.0), (5.0, 6.0)].map(|(time, x)| (time, Vec3::x() * x));
        let target = Target { owner: Owner::Top, key: "", axis: None };
        let track = Track { ease, repeat, ..Track::new(target, points.into()) };
        times.map(|time| track.value_at(time).x)
    }

    #[test]
    fn the_ends_hold_or_repeat_and_a_smooth_one_starts_at_rest() {
        assert_eq!(values(Ease::Linear, false, [0.0, 1.25, 3.0, 9.5]), [2.0, 2.5, 6.0, 6.0]);
        assert_eq!(values(Ease::Linear, true, [0.0, 5.25, 10.0]), [2.0, 2.5, 4.0]);
        assert_eq!(values(Ease::Smooth, false, [1.5, 2.0, 2.5, 4.0]), [2.75, 4.0, 5.25, 6.0]);
    }

    #[test]
    fn each_point_has_its_own_ease() {
        let target = Target { owner: Owner::Top, key: "", axis: None };
        let mut track = Track::new(target, Vec::new());
        let keyframe = |(time, ease)| Keyframe { time, value: Vec3::x() * time, ease };
        let eases =
            [(2.0, Ease::Linear), (1.0, Ease::Smooth), (0.0, Ease::Linear), (1.0, Ease::Stop)];
        track.set_keyframes(eases.map(keyframe).into());
        let speed = |time: f64| (track.value_at(time + 1e-6) - track.value_at(time)).x / 1e-6;
        for (time, wanted) in [(0.0, 1.0), (1.0 - 1e-6, 0.0), (1.0, 0.0), (2.0 - 1e-6, 1.0)] {
            assert!((speed(time) - wanted).abs() < 1e-4, "{time}: {}", speed(time));
        }
        track.set_keyframes([(0.0, Ease::Stop), (1.0, Ease::Stop)].map(keyframe).into());
        assert_eq!((track.ease, track.eases.len()), (Ease::Stop, 0));
    }
}
