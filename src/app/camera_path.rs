//! How the camera moved while the scene was played, for a video of that time.

use std::ops::Range;

use crate::picture::Orbit;

#[derive(Default)]
pub struct CameraPath {
    /// Sorted by simulated time.
    views: Vec<(f64, Orbit)>,
    /// The view that was recorded last.
    last: Option<(f64, Orbit)>,
}

impl CameraPath {
    /// Records a view, replacing any recorded for the same times. Drops views outside `seekable`.
    pub fn record(&mut self, time: f64, orbit: Orbit, seekable: Range<f64>) {
        let after = |time: f64| self.views.partition_point(|(at, _)| *at <= time);
        // A gap of over 0.25 s is a seek, so the views inside it were not watched again and stay.
        let since = self.last.map(|(at, _)| at).filter(|at| (time - 0.25..time).contains(at));
        let watched = after(since.unwrap_or(time.next_down()))..after(time);
        self.views.splice(watched, [(time, orbit)]);
        self.views.truncate(self.views.partition_point(|(at, _)| *at <= seekable.end.max(time)));
        // Old views are dropped in batches, because each removal shifts all the others.
        let forgotten = self.views.partition_point(|(at, _)| *at < seekable.start);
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
            path.record(time, zoomed(factor), 0.0..0.4);
        }
        for (time, factor) in [(0.0, 1.0), (0.2, 8.0), (0.35, 3.5), (9.0, 4.0)] {
            assert!(
                (path.at(time).unwrap().distance() / home.distance() - factor).abs() < 1e-9,
                "{time}"
            );
        }
        // After a reset.
        path.record(0.05, home, 0.0..0.05);
        assert_eq!(path.at(0.3), Some(home));
    }
}
