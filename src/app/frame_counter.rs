//! Counts frames for the report.

use std::time::Instant;

use super::engine::Status;
use crate::interop::Interop;
use crate::results::{Report, Work};

/// Counts frames and their host transfers, from the first picture on.
pub struct FrameCounter {
    pub began: Instant,
    host_bytes: u64,
    pub frames: u64,
}

impl FrameCounter {
    pub fn start(interop: &Interop) -> Self {
        Self { began: Instant::now(), host_bytes: interop.context().host_bytes(), frames: 0 }
    }

    pub fn report(&self, interop: &Interop, status: &Status) -> Report {
        let context = interop.context();
        let sharing = if interop.is_shared() { "shared" } else { "copy" };
        let host_bytes = (context.host_bytes() - self.host_bytes) as f64;
        let work = Work {
            particles: status.particles,
            spacing: status.spacing,
            simulated_seconds: status.time - status.start_time,
            wall_seconds: status.stepping.as_secs_f64(),
            stats: status.stats,
        };
        Report::new(context.device().name(), sharing, &work)
            .with("mechanism", interop.mechanism().map(|mechanism| mechanism.word()))
            .with("frames", self.frames)
            .with("fps", self.frames as f64 / self.began.elapsed().as_secs_f64())
            .with("host_bytes_per_frame", host_bytes / self.frames.max(1) as f64)
    }
}
