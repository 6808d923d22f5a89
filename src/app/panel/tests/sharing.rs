//! Tests of the Sharing view.

use std::time::{Duration, Instant};

use super::harness::*;
use crate::app::actions::Action;
use crate::app::profiler::{FrameProfile, Phase};
use crate::interop::{ObjectRecord, SyncMode};

#[test]
fn the_sharing_view_shows_a_frame_and_offers_the_ways_that_work() {
    let mut panel = panel();
    click(&mut panel, "Copied through the host…");
    let (fixture, now) = (panel.state_mut(), Instant::now());
    assert_eq!(std::mem::take(&mut fixture.actions), [Action::ToggleSharing]);
    fixture.panel.shows_sharing = true;
    fixture.sharing.copy_reason = Some("it was asked for".into());
    fixture.sharing.properties = vec![("CL_GL_CONTEXT_KHR", 255)];
    fixture.sharing.modes = vec![
        (Some(SyncMode::Implicit), Some("no events".into())),
        (Some(SyncMode::Finish), None),
        (None, None),
    ];
    let span = |from, to| now + Duration::from_millis(from)..now + Duration::from_millis(to);
    fixture.profile = Some(FrameProfile {
        spans: vec![(Phase::Steps, span(0, 3)), (Phase::Release, span(4, 9))],
        objects: vec![ObjectRecord {
            gl_name: 7.try_into().unwrap(),
            description: "buffer".into(),
            bytes: 2_000,
            is_shared: false,
        }],
        host_bytes: 3_000_000,
    });
    panel.run_steps(3);
    for text in [
        "it was asked for",
        "CL_GL_CONTEXT_KHR, 0xff",
        "9.00 ms, and 3.00 MB",
        "5.00 ms",
        "2.00 kB",
    ] {
        assert!(shows(&panel, text), "{text}");
    }
    click(&mut panel, "Shared, implicit");
    click(&mut panel, "Shared, finish");
    assert_eq!(panel.state().actions, [Action::SetHandoverMode(Some(SyncMode::Finish))]);
}
