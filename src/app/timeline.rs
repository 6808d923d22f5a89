//! Where a frame's time goes, from its first step to its swap, for the Sharing view.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::interop::{HandoverRecord, Interop, ObjectRecord};

/// How long one frame stays on show while others follow.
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

/// One frame.
#[derive(Clone, Default)]
pub struct Trace {
    pub spans: Vec<(Phase, Range<Instant>)>,
    pub objects: Vec<ObjectRecord>,
    /// What crossed between host and device since the frame before.
    pub host_bytes: u64,
}

impl Trace {
    /// From the first beginning to the last end.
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

    /// `kernels` is the device's time in all of them, and is shown after the last acquire.
    fn add_handovers(&mut self, handovers: Vec<HandoverRecord>, kernels: Duration) {
        let Some(HandoverRecord { acquire, release, .. }) = handovers.last() else { return };
        // A picture may be handed over as part of drawing it.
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
pub struct Timeline {
    /// The frame that is being traced, if anybody is looking.
    current: Option<Trace>,
    /// Those since `shown` was chosen.
    recent: Vec<Trace>,
    shown: Option<Trace>,
    chosen: Option<Instant>,
    is_unusual: bool,
    host_bytes: u64,
}

impl Timeline {
    /// The median of the latest frames, by length.
    pub fn shown(&self) -> Option<&Trace> {
        self.shown.as_ref()
    }

    /// Leaves out this frame and those before it, and has the next one shown at once.
    pub fn restart(&mut self) {
        self.recent.clear();
        (self.chosen, self.is_unusual) = (None, true);
    }

    /// Traces until [`end`](Self::end).
    pub fn begin(&mut self, interop: &Interop) {
        self.current = Some(Trace::default());
        interop.start_recording();
        interop.queue().start_timing();
    }

    pub fn note(&mut self, phase: Phase, span: Range<Instant>) {
        if let Some(trace) = &mut self.current {
            trace.spans.push((phase, span));
        }
    }

    /// Says whether another frame is now shown.
    pub fn end(&mut self, interop: &Interop) -> Result<bool> {
        let (host_bytes, is_unusual) =
            (interop.context().host_bytes(), std::mem::take(&mut self.is_unusual));
        let Some(mut trace) = self.current.take() else {
            self.host_bytes = host_bytes;
            return Ok(false);
        };
        let kernels = interop.queue().stop_timing()?.iter().map(|(_, time)| *time).sum();
        trace.add_handovers(interop.stop_recording(), kernels);
        // The panel alone was drawn again.
        if trace.objects.is_empty() {
            return Ok(false);
        }
        trace.host_bytes = host_bytes - std::mem::replace(&mut self.host_bytes, host_bytes);
        if is_unusual {
            return Ok(false);
        }
        self.recent.push(trace);
        if self.chosen.is_some_and(|since| since.elapsed() < INTERVAL) {
            return Ok(false);
        }
        self.recent.sort_by_key(|trace| trace.extent().map(|all| all.end - all.start));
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
