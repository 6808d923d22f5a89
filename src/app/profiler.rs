//! The frame profiler. It times each phase from the first step to the swap, for the Sharing view.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::interop::{HandoverRecord, Interop, ObjectRecord};

/// How often the profile that is shown is replaced.
const INTERVAL: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Steps,
    Surface,
    Acquire,
    Kernels,
    Release,
    Draw,
    Swap,
}

/// The measurements of one frame.
#[derive(Clone, Default)]
pub struct FrameProfile {
    pub spans: Vec<(Phase, Range<Instant>)>,
    pub objects: Vec<ObjectRecord>,
    /// The bytes transferred between host and device since the previous frame.
    pub host_bytes: u64,
}

impl FrameProfile {
    /// The time from the start of the first span to the end of the last.
    pub fn extent(&self) -> Option<Range<Instant>> {
        let spans = || self.spans.iter().map(|(_, span)| span);
        Some(spans().map(|span| span.start).min()?..spans().map(|span| span.end).max()?)
    }

    pub fn spans_of(&self, phase: Phase) -> impl Iterator<Item = &Range<Instant>> {
        self.spans.iter().filter(move |(of, _)| *of == phase).map(|(_, span)| span)
    }

    pub fn time_in(&self, phase: Phase) -> Duration {
        self.spans_of(phase).map(|span| span.end - span.start).sum()
    }

    /// `kernels` is the total device time of all the hand-overs. It is shown after the last
    /// acquire.
    fn add_handovers(&mut self, handovers: Vec<HandoverRecord>, kernels: Duration) {
        let Some(HandoverRecord { acquire, release, .. }) = handovers.last() else { return };
        // A hand-over can happen inside the draw call, and must not count as drawing too.
        for (_, draw) in self.spans.iter_mut().filter(|(phase, _)| *phase == Phase::Draw) {
            draw.start = release.end.clamp(draw.start, draw.end);
        }
        self.spans.push((Phase::Kernels, acquire.end..acquire.end + kernels));
        for HandoverRecord { objects, acquire, release } in handovers {
            self.spans.extend([(Phase::Acquire, acquire), (Phase::Release, release)]);
            for object in objects {
                if !self.objects.iter().any(|known| known.is_same_as(&object)) {
                    self.objects.push(object);
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Profiler {
    /// The frame that is being profiled. `None` while the Sharing view is closed.
    current: Option<FrameProfile>,
    /// The frames that have been profiled since `shown` was chosen.
    recent: Vec<FrameProfile>,
    shown: Option<FrameProfile>,
    chosen: Option<Instant>,
    is_unusual: bool,
    host_bytes: u64,
}

impl Profiler {
    /// The recent frame of median duration.
    pub fn shown(&self) -> Option<&FrameProfile> {
        self.shown.as_ref()
    }

    /// Discards this frame and the earlier ones, so that the next one is shown at once.
    pub fn restart(&mut self) {
        self.recent.clear();
        (self.chosen, self.is_unusual) = (None, true);
    }

    /// Starts to profile a frame, until [`end`](Self::end).
    pub fn begin(&mut self, interop: &Interop) {
        self.current = Some(FrameProfile::default());
        interop.start_recording();
        interop.queue().start_timing();
    }

    pub fn record(&mut self, phase: Phase, span: Range<Instant>) {
        if let Some(profile) = &mut self.current {
            profile.spans.push((phase, span));
        }
    }

    /// Ends the frame. Returns whether the profile that is shown has changed.
    pub fn end(&mut self, interop: &Interop) -> Result<bool> {
        let (host_bytes, is_unusual) =
            (interop.context().host_bytes(), std::mem::take(&mut self.is_unusual));
        let Some(mut profile) = self.current.take() else {
            self.host_bytes = host_bytes;
            return Ok(false);
        };
        let kernels = interop.queue().stop_timing()?.iter().map(|(_, time)| *time).sum();
        profile.add_handovers(interop.stop_recording(), kernels);
        // Only the panel was redrawn, so there is nothing to profile.
        if profile.objects.is_empty() {
            return Ok(false);
        }
        profile.host_bytes = host_bytes - std::mem::replace(&mut self.host_bytes, host_bytes);
        if is_unusual {
            return Ok(false);
        }
        self.recent.push(profile);
        if self.chosen.is_some_and(|since| since.elapsed() < INTERVAL) {
            return Ok(false);
        }
        self.recent.sort_by_key(|profile| profile.extent().map(|all| all.end - all.start));
        let median = self.recent.swap_remove(self.recent.len() / 2);
        tracing::debug!(
            "a frame has handed over {} shared and {} copied objects, with {} bytes through the host",
            median.objects.iter().filter(|object| object.is_shared).count(),
            median.objects.iter().filter(|object| !object.is_shared).count(),
            median.host_bytes
        );
        self.recent.clear();
        (self.shown, self.chosen) = (Some(median), Some(Instant::now()));
        Ok(true)
    }
}
