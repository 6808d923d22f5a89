//! Keyframe editing: a change to a parameter that follows a track sets a point of that track at the
//! current time.

use super::{
    Ease, Keyframe, Kind, MAX_ITEMS, Owner, Parameter, Scene, Target, Track, Tunable, Value, Vec3,
};

/// The times of points are rounded to whole milliseconds.
const TICKS_A_SECOND: f64 = 1e3;

/// The nearest time that a point is given.
pub fn on_tick(time: f64) -> f64 {
    (time * TICKS_A_SECOND).round() / TICKS_A_SECOND
}

/// Edits the parameters of one owner at a given time.
pub struct Keyframer<'a> {
    scene: &'a mut Scene,
    owner: Owner,
    time: f64,
    values: Vec<(Parameter<()>, Value)>,
}

/// Whether a parameter has a track, and whether that track has a point at the current time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keying {
    Impossible,
    Untracked,
    BetweenPoints,
    AtPoint,
    /// The track's points come from a table, which can't be edited.
    FromFile,
}

impl<'a> Keyframer<'a> {
    pub fn new(scene: &'a mut Scene, owner: Owner, time: f64) -> Self {
        let mut keyframer = Self { scene, owner, time: on_tick(time), values: Vec::new() };
        keyframer.read();
        keyframer
    }

    fn read(&mut self) {
        let now = self.scene.is_tracked(&self.owner).then(|| self.scene.at(self.time));
        let owner = now.as_ref().unwrap_or(self.scene).owner(&self.owner);
        self.values = owner.map_or_else(Vec::new, |owner| {
            let with_value = |it: Parameter<()>| (it.detached(), owner.value(it.key));
            owner.declared().into_iter().map(with_value).collect()
        });
    }

    fn target(&self, key: &str) -> Option<Target> {
        let (parameter, value) = self.values.iter().find(|(it, _)| it.key == key)?;
        let target = Target { owner: self.owner.clone(), key: parameter.key, axis: None };
        let can_follow = !parameter.fixed
            && matches!(value, Value::Number(_) | Value::Vector(_))
            && self.owner.can_follow_tracks()
            && target.why_untrackable(self.scene).is_none();
        can_follow.then_some(target)
    }

    pub fn keying(&self, key: &str) -> Keying {
        let Some(target) = self.target(key) else { return Keying::Impossible };
        let own = || self.scene.tracks.iter().filter(|track| track.target.is_part_of(&target));
        match own().next() {
            None if self.scene.tracks.len() >= MAX_ITEMS => Keying::Impossible,
            None => Keying::Untracked,
            _ if own().any(|track| track.source.is_some()) => Keying::FromFile,
            _ if own().any(|track| point_at(track, self.time).is_ok()) => Keying::AtPoint,
            _ => Keying::BetweenPoints,
        }
    }

    /// Adds a point with the current value, or removes the point at this time. Removing a track's
    /// last point removes the track.
    pub fn toggle_point(&mut self, key: &str) {
        let (Some(target), keying, value) = (self.target(key), self.keying(key), self.value(key))
        else {
            return;
        };
        let (tracks, time) = (&mut self.scene.tracks, self.time);
        match keying {
            Keying::Impossible | Keying::FromFile => {}
            Keying::Untracked => {
                let points = vec![(time, as_point(value, None))];
                tracks.push(Track { ease: Ease::Smooth, ..Track::new(target, points) });
            }
            Keying::BetweenPoints => self.tune(key, value),
            Keying::AtPoint => tracks.retain_mut(|track| {
                if let (true, Ok(index)) = (track.target.is_part_of(&target), point_at(track, time))
                {
                    let mut keyframes = track.keyframes();
                    keyframes.remove(index);
                    track.set_keyframes(keyframes);
                }
                !track.points.is_empty()
            }),
        }
        if self.keying(key) == Keying::Untracked {
            self.tune(key, value);
        }
        self.read();
    }
}

impl Tunable for Keyframer<'_> {
    fn declared(&self) -> Vec<Parameter<()>> {
        self.values.iter().map(|(parameter, _)| parameter.detached()).collect()
    }

    fn value(&self, key: &str) -> Value {
        self.values.iter().find(|(it, _)| it.key == key).map_or(Value::Unset, |(_, value)| *value)
    }

    fn tune(&mut self, key: &str, value: Value) {
        let (target, kind) = (self.target(key), self.values.iter().find(|(it, _)| it.key == key));
        let is_direction = kind.is_some_and(|(it, _)| it.kind == Kind::Direction);
        let Some(owner) = self.scene.owner_mut(&self.owner) else { return };
        // Setting the value on the owner clamps it to its limits.
        let written = owner.value(key);
        owner.tune(key, value);
        let value = owner.value(key);
        let mut kept = value;
        let is_own = |track: &Track| target.as_ref().is_some_and(|it| track.target.is_part_of(it));
        self.scene.tracks.retain(|track| value != Value::Unset || !is_own(track));
        for track in self.scene.tracks.iter_mut().filter(|track| is_own(track)) {
            if track.source.is_none() {
                set_point(track, self.time, as_point(value, track.target.axis));
            }
            // The scene's own value is restored wherever a track overrides it.
            match (&mut kept, written, track.target.axis) {
                (_, _, Some(_)) if is_direction => {}
                (Value::Vector(kept), Value::Vector(written), Some(axis)) => {
                    kept[axis] = written[axis]
                }
                _ => kept = written,
            }
        }
        if let Some(owner) = self.scene.owner_mut(&self.owner).filter(|_| kept != value) {
            owner.tune(key, kept);
        }
        self.read();
    }
}

fn as_point(value: Value, axis: Option<usize>) -> Vec3 {
    match (value, axis) {
        (Value::Vector(vector), None) => vector,
        (Value::Vector(vector), Some(axis)) => Vec3::x() * vector[axis],
        (Value::Number(number), _) => Vec3::x() * number,
        _ => Vec3::zeros(),
    }
}

/// The index of the point at this time, or else the index at which to insert one.
fn point_at(track: &Track, time: f64) -> Result<usize, usize> {
    let (time, near) = (track.in_cycle(time), 0.5 / TICKS_A_SECOND);
    let index = track.points.partition_point(|(at, _)| *at < time - near);
    track.points.get(index).filter(|(at, _)| *at <= time + near).map(|_| index).ok_or(index)
}

fn set_point(track: &mut Track, time: f64, value: Vec3) {
    let mut keyframes = track.keyframes();
    match point_at(track, time) {
        Ok(index) => keyframes[index].value = value,
        Err(_) => keyframes.push(Keyframe { time: track.in_cycle(time), value, ease: track.ease }),
    }
    track.set_keyframes(keyframes);
}
