//! How long the window took to start, for the report.

use std::time::Instant;

use crate::results::Report;

/// Each time is in seconds from the launch.
pub struct Milestones {
    launched: Instant,
    preview: Option<f64>,
    first_frame: Option<f64>,
    first_motion: Option<f64>,
}

impl Milestones {
    /// Call this once the window shows its preview, if it has one.
    pub fn new(launched: Instant, has_preview: bool) -> Self {
        let preview = has_preview.then(|| launched.elapsed().as_secs_f64());
        Self { launched, preview, first_frame: None, first_motion: None }
    }

    pub fn has_first_frame(&self) -> bool {
        self.first_frame.is_some()
    }

    pub fn reach_first_frame(&mut self) {
        self.first_frame.get_or_insert(self.launched.elapsed().as_secs_f64());
    }

    pub fn reach_first_motion(&mut self) {
        if self.first_motion.is_none() {
            self.first_motion = Some(self.launched.elapsed().as_secs_f64());
            tracing::debug!("the water moves");
        }
    }

    pub fn add_to(&self, report: Report) -> Report {
        report
            .with("preview_seconds", self.preview)
            .with("first_frame_seconds", self.first_frame)
            .with("first_motion_seconds", self.first_motion)
    }
}
