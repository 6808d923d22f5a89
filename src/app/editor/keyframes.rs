//! Selecting the keys of a scene's tracks, and moving, copying, deleting and easing them.

use crate::scene::{
    Ease, Keyframe, Kind, MAX_ITEMS, Parameter, Scene, Target, Track, Value, Vec3, on_tick,
};

/// Names a key in a way that outlasts an undo, or an edit of another key.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyId {
    pub target: Target,
    pub time: f64,
}

#[derive(Default)]
pub struct KeyEditor {
    pub selected: Vec<KeyId>,
    /// Each with its track's key in a scene file, which still finds the track after others are deleted.
    copied: Vec<(String, Keyframe)>,
}

/// Where a drag of keys began. It is always measured from there, so that a key which is passed over
/// comes back.
pub struct KeyDrag {
    tracks: Vec<Track>,
    selected: Vec<KeyId>,
}

/// A change to one component of the selected keys of one track.
pub struct ValueChange<'a> {
    pub target: &'a Target,
    pub component: usize,
    pub by: f64,
}

impl KeyId {
    /// All the keys of a track, unless its points come from a file.
    pub fn all_of(track: &Track) -> impl Iterator<Item = Self> {
        let points = track.points.iter().filter(|_| track.source.is_none());
        points.map(|&(time, _)| Self { target: track.target.clone(), time })
    }
}

/// The declaration of the parameter that a track changes.
pub fn parameter_of(target: &Target, scene: &Scene) -> Option<Parameter<()>> {
    scene.owner(&target.owner)?.declared().into_iter().find(|it| it.key == target.key)
}

fn is_among(keys: &[KeyId], track: &Track, time: f64) -> bool {
    track.source.is_none() && keys.iter().any(|key| key.time == time && key.target == track.target)
}

impl KeyEditor {
    pub fn is_selected(&self, track: &Track, time: f64) -> bool {
        is_among(&self.selected, track, time)
    }

    /// The selected keys that the scene still has.
    pub fn chosen<'a>(&self, scene: &'a Scene) -> Vec<(&'a Track, Keyframe)> {
        let has_any = |track: &&Track| self.selected.iter().any(|key| key.target == track.target);
        let all = scene.tracks.iter().filter(has_any);
        let all = all.flat_map(|track| track.keyframes().into_iter().map(move |it| (track, it)));
        all.filter(|(track, keyframe)| self.is_selected(track, keyframe.time)).collect()
    }

    pub fn toggle(&mut self, key: KeyId) {
        match self.selected.iter().position(|other| *other == key) {
            Some(index) => _ = self.selected.remove(index),
            None => self.selected.push(key),
        }
    }

    /// Changes each selected key. One that lands on another key of its track replaces that.
    fn change(&mut self, scene: &mut Scene, change: impl Fn(&Target, &mut Keyframe)) {
        let before = std::mem::take(&mut self.selected);
        for track in &mut scene.tracks {
            let (mut changed, mut others): (Vec<_>, Vec<_>) =
                track.keyframes().into_iter().partition(|it| is_among(&before, track, it.time));
            if changed.is_empty() {
                continue;
            }
            for keyframe in &mut changed {
                change(&track.target, keyframe);
                self.selected.push(KeyId { target: track.target.clone(), time: keyframe.time });
            }
            others.extend(changed);
            track.set_keyframes(others);
        }
    }

    pub fn ease(&mut self, scene: &mut Scene, ease: Ease) {
        self.change(scene, |_, keyframe| keyframe.ease = ease);
    }

    /// Moves the selected keys in time, but not to before the run's start.
    pub fn shift(&mut self, scene: &mut Scene, seconds: f64) {
        let times = self.chosen(scene).into_iter().map(|(_, keyframe)| keyframe.time);
        let seconds = seconds.max(-times.fold(f64::INFINITY, f64::min).max(0.0));
        if seconds != 0.0 {
            self.change(scene, |_, it| it.time = on_tick(it.time + seconds).min(Track::LATEST));
        }
    }

    /// A value keeps within its parameter's limits.
    pub fn adjust(
        &mut self,
        scene: &mut Scene,
        ValueChange { target, component, by }: ValueChange,
    ) {
        let Some(parameter) = parameter_of(target, scene).filter(|_| by != 0.0) else { return };
        let is_direction = parameter.kind == Kind::Direction && target.axis.is_none();
        self.change(scene, |own, keyframe| {
            let mut value = keyframe.value;
            let exact = value[component] + by;
            // Ten digits keep the noise of the sum out of the saved scene.
            let tidy = format!("{exact:.9e}").parse().unwrap_or(exact);
            value[component] = tidy.clamp(parameter.limits.0, parameter.limits.1);
            if own == target && !(is_direction && parameter.check(Value::Vector(value)).is_err()) {
                keyframe.value = value;
            }
        });
    }

    pub fn begin_drag(&self, scene: &Scene) -> KeyDrag {
        KeyDrag { tracks: scene.tracks.clone(), selected: self.selected.clone() }
    }

    pub fn drag(
        &mut self,
        scene: &mut Scene,
        from: &KeyDrag,
        seconds: f64,
        value: Option<ValueChange>,
    ) {
        (scene.tracks, self.selected) = (from.tracks.clone(), from.selected.clone());
        value.into_iter().for_each(|change| self.adjust(scene, change));
        self.shift(scene, seconds);
    }

    /// Adds a key with the value that a track has at a time, and selects it.
    pub fn insert(&mut self, scene: &mut Scene, index: usize, time: f64) {
        let Some(track) = scene.tracks.get_mut(index).filter(|it| it.source.is_none()) else {
            return;
        };
        let (time, mut keyframes) = (on_tick(time), track.keyframes());
        keyframes.insert(0, Keyframe { time, value: track.value_at(time), ease: track.ease });
        track.set_keyframes(keyframes);
        self.selected = vec![KeyId { target: track.target.clone(), time }];
    }

    /// A track that loses all its keys is removed, and leaves its parameter as it is at `time`.
    pub fn delete(&mut self, scene: &mut Scene, time: f64) {
        let selected = std::mem::take(&mut self.selected);
        for index in (0..scene.tracks.len()).rev() {
            let track = &mut scene.tracks[index];
            let mut kept = track.keyframes();
            kept.retain(|it| !is_among(&selected, track, it.time));
            if kept.is_empty() {
                remove_track(scene, index, time);
            } else if kept.len() < track.points.len() {
                track.set_keyframes(kept);
            }
        }
    }

    /// Returns how many keys it has copied. With none selected, the last copy is kept.
    pub fn copy(&mut self, scene: &Scene) -> usize {
        let named = |(track, keyframe): (&Track, _)| {
            Some((track.target.keys(scene).into_iter().next()?, keyframe))
        };
        let copied = Vec::from_iter(self.chosen(scene).into_iter().filter_map(named));
        let count = copied.len();
        if count > 0 {
            self.copied = copied;
        }
        count
    }

    pub fn can_paste(&self) -> bool {
        !self.copied.is_empty()
    }

    /// Puts the copied keys on their tracks, with the earliest at `time`, and selects them.
    pub fn paste(&mut self, scene: &mut Scene, time: f64) {
        let earliest = self.copied.iter().map(|(_, it)| it.time).fold(f64::INFINITY, f64::min);
        self.selected.clear();
        for (key, keyframe) in &self.copied {
            if let Some((target, _)) =
                Target::find(scene, key).ok().filter(|_| scene.tracks.len() < MAX_ITEMS)
            {
                scene.tracks.push(Track::new(target, Vec::<(f64, Vec3)>::new()));
            }
            let target = Target::look_up(scene, key).map(|(target, _)| target);
            let is_its =
                |it: &&mut Track| Some(&it.target) == target.as_ref() && it.source.is_none();
            let Some(track) = scene.tracks.iter_mut().find(is_its) else { continue };
            let (time, mut keyframes) =
                (on_tick(time + keyframe.time - earliest), track.keyframes());
            keyframes.push(Keyframe { time, ..*keyframe });
            track.set_keyframes(keyframes);
            self.selected.push(KeyId { target: track.target.clone(), time });
        }
    }
}

/// Removes a track, and leaves its parameter as it is at `time`.
pub fn remove_track(scene: &mut Scene, index: usize, time: f64) {
    let now = scene.at(time);
    let Target { owner, key, .. } = scene.tracks.remove(index).target;
    if let Some((own, now)) = scene.owner_mut(&owner).zip(now.owner(&owner)) {
        own.tune(key, now.value(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCENE: &str = "tank.size = [1, 1, 1]
        track = [
            { key = 'look.foam', points = [[0, 1], [1, 2], [2, 3]] },
            { key = 'gravity', points = [[1, 0, -9, 0], [3, 0, -1, 0]] },
        ]";

    fn selecting(times: &[f64]) -> (Scene, KeyEditor) {
        let scene = Scene::parse(SCENE).unwrap();
        let all = scene.tracks.iter().flat_map(KeyId::all_of);
        let selected = all.filter(|key| times.contains(&key.time)).collect();
        (scene, KeyEditor { selected, copied: Vec::new() })
    }

    fn foam(scene: &Scene) -> Vec<(f64, f64)> {
        scene.tracks[0].points.iter().map(|(time, value)| (*time, value.x)).collect()
    }

    #[test]
    fn a_drag_replaces_only_the_key_that_it_ends_on() {
        let (mut scene, mut keys) = selecting(&[1.0]);
        let drag = keys.begin_drag(&scene);
        keys.drag(&mut scene, &drag, 1.0, None);
        assert_eq!(foam(&scene), [(0.0, 1.0), (2.0, 2.0)]);
        let target = scene.tracks[0].target.clone();
        let up = ValueChange { target: &target, component: 0, by: 9.0 };
        keys.drag(&mut scene, &drag, 1.5, Some(up));
        assert_eq!(foam(&scene), [(0.0, 1.0), (2.0, 3.0), (2.5, 4.0)]);
        assert_eq!(scene.tracks[1].points[0], (2.5, Vec3::new(0.0, -9.0, 0.0)));
        keys.drag(&mut scene, &drag, -7.0, None);
        assert_eq!((foam(&scene)[0], keys.chosen(&scene).len()), ((0.0, 2.0), 2));
    }

    #[test]
    fn cut_keys_are_pasted_with_their_eases_and_are_saved() {
        let (mut scene, mut keys) = selecting(&[1.0, 3.0]);
        keys.ease(&mut scene, Ease::Stop);
        assert_eq!(keys.copy(&scene), 3);
        keys.delete(&mut scene, 2.0);
        assert_eq!((scene.tracks.len(), scene.world.gravity.y), (1, -5.0));
        keys.paste(&mut scene, 5.0);
        assert_eq!(foam(&scene), [(0.0, 1.0), (2.0, 3.0), (5.0, 2.0)]);
        assert_eq!(*scene.tracks[0].eases, [Ease::Linear, Ease::Linear, Ease::Stop]);
        assert_eq!([5.0, 7.0].map(|time| scene.at(time).world.gravity.y), [-9.0, -1.0]);
        let reopened = Scene::parse(&scene.to_toml().unwrap()).unwrap();
        let keyframes = |scene: &Scene| Vec::from_iter(scene.tracks.iter().map(Track::keyframes));
        assert_eq!(keyframes(&reopened), keyframes(&scene));
    }
}
