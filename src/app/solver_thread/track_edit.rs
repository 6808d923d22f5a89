//! An edit that changes only tracks. Unlike other edits, it also applies to the past.

use crate::scene::{Scene, Target, Track};

pub struct TrackEdit<'a> {
    after: &'a Scene,
    /// The parameters whose tracks it changes.
    targets: Vec<&'a Target>,
}

impl<'a> TrackEdit<'a> {
    /// `None` if the two are equal, or differ in anything else.
    pub fn between(before: &'a Scene, after: &'a Scene) -> Option<Self> {
        let only_in = |one: &'a Scene, other: &'a Scene| {
            one.tracks.iter().filter(|it| !other.tracks.contains(it))
        };
        let changed = only_in(before, after).chain(only_in(after, before));
        let edit = Self { after, targets: changed.map(|track| &track.target).collect() };
        let is_all = || Scene { tracks: after.tracks.clone(), ..edit.applied_to(before) } == *after;
        (!edit.targets.is_empty() && is_all()).then_some(edit)
    }

    /// Applies the edit to an earlier scene, for those of its objects that the scene has.
    pub fn applied_to(&self, earlier: &Scene) -> Scene {
        let (mut scene, mut after) = (earlier.clone(), self.after.clone());
        for target in self.targets.iter().filter(|it| it.keys(earlier) == it.keys(self.after)) {
            scene.tracks.retain(|track| !track.target.is_part_of(target));
            scene.tracks.extend(tracks_of(self.after, target).cloned());
            // A track that is deleted leaves the parameter at its last value.
            if let Some((own, new)) =
                scene.owner_mut(&target.owner).zip(after.owner_mut(&target.owner))
                && own.value(target.key) != new.value(target.key)
            {
                own.tune(target.key, new.value(target.key));
            }
        }
        scene
    }

    /// A time up to which the edit makes no difference to an earlier scene. Infinite, if it never does.
    pub fn unchanged_until(&self, earlier: &Scene) -> f64 {
        let later = self.applied_to(earlier);
        let until = |target: &&Target| {
            let [old, new] =
                [earlier, &later].map(|scene| Vec::from_iter(tracks_of(scene, target)));
            let start =
                |scene: &Scene| Some(scene.at(0.0).owner_mut(&target.owner)?.value(target.key));
            let is_constant = old.iter().chain(&new).all(|track| track.points.len() == 1);
            match (&old[..], &new[..]) {
                _ if start(earlier) != start(&later) => 0.0,
                _ if old == new || is_constant => f64::INFINITY,
                ([old], [new]) if (old.repeat, &old.target) == (new.repeat, &new.target) => {
                    let pairs = old.keyframes().into_iter().zip(new.keyframes());
                    let shared = pairs.take_while(|(a, b)| a == b).count();
                    // A smooth curve's slope at a point depends on the next.
                    if shared == 0 { 0.0 } else { old.points[shared.saturating_sub(2)].0 }
                }
                _ => 0.0,
            }
        };
        self.targets.iter().map(until).fold(f64::INFINITY, f64::min)
    }
}

fn tracks_of<'a>(scene: &'a Scene, target: &Target) -> impl Iterator<Item = &'a Track> {
    scene.tracks.iter().filter(|track| track.target.is_part_of(target))
}
