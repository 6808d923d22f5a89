//! How the camera moved while the scene was played, for a video of that time.

use std::ops::Range;

use crate::picture::Orbit;

#[derive(Default)]
pub struct CameraPath {
    /// In the order of time.
    views: Vec<(f64, Orbit)>,
    /// The one that was noted last.
    last: Option<(f64, Orbit)>,
}

impl CameraPath {
    /// What is watched again replaces what was noted before. Nothing stays from outside `kept`.
    pub fn note(&mut self, time: f64, orbit: Orbit, kept: Range<f64>) {
        let after = |time: f64| self.views.partition_point(|(at, _)| *at <= time);
        // A longer gap is a jump, over times that were not watched.
        let since = self.last.map(|(at, _)| at).filter(|at| (time - 0.25..time).contains(at));
        let watched = after(since.unwrap_or(time.next_down()))..after(time);
        self.views.splice(watched, [(time, orbit)]);
        self.views.truncate(self.views.partition_point(|(at, _)| *at <= kept.end.max(time)));
        // In batches, since the rest has to move up.
        let forgotten = self.views.partition_point(|(at, _)| *at < kept.start);
        if forgotten > self.views.len() / 2 {
            self.views.drain(..forgotten);
        }
        self.last = Some((time, orbit));
    }

    pub fn ends_with(&self, orbit: &Orbit) -> bool {
        self.last.is_some_and(|(_, last)| last == *orbit)
    }

    pub fn at(&self, time: f64) -> Option<Orbit> {
        let next = self.views.partition_point(|(at, _)| *at <= time);
        let (from, before) = self.views.get(next.saturating_sub(1))?;
        Some(match self.views.get(next).filter(|_| next > 0) {
            Some((to, after)) => before.towards(after, (time - from) / (to - from)),
            None => *before,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn it_gives_the_view_in_which_a_time_was_last_watched() {
        let home = Orbit::for_scene(&Scene::default(), 1.5);
        let zoomed = |factor: f64| {
            let mut orbit = home;
            orbit.zoom(1.0 / factor);
            orbit
        };
        let mut path = CameraPath::default();
        assert_eq!(path.at(0.0), None);
        for (time, factor) in
            [(0.1, 1.0), (0.2, 2.0), (0.3, 3.0), (0.4, 4.0), (0.15, 7.0), (0.25, 9.0)]
        {
            path.note(time, zoomed(factor), 0.0..0.4);
        }
        for (time, factor) in [(0.0, 1.0), (0.2, 8.0), (0.35, 3.5), (9.0, 4.0)] {
            assert!(
                (path.at(time).unwrap().distance() / home.distance() - factor).abs() < 1e-9,
                "{time}"
            );
        }
        // After a reset.
        path.note(0.05, home, 0.0..0.05);
        assert_eq!(path.at(0.3), Some(home));
    }
}
