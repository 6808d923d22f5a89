//! Tests of the time bar.

use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::Action;

#[test]
fn the_time_bar_seeks_loops_and_records() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let statistics = &mut panel.state_mut().statistics;
    (statistics.seekable, statistics.status.time, statistics.is_replaying) =
        (Some(2.0..6.0), 3.0, true);
    panel.run_steps(3);
    assert!(shows(&panel, "2.00 to 6.00 s"));
    for label in ["Timeline", "Loop", "Video", "Continue here"] {
        panel.get_by_label(label).click();
        panel.run_steps(3);
    }
    let actions = &panel.state().actions;
    assert!(matches!(actions[0], Action::Seek(time) if (time - 4.0).abs() < 0.01), "{actions:?}");
    let others = [Action::Loop(Some(3.0..6.0)), Action::RecordInterval(3.0..6.0), Action::Branch];
    assert_eq!(actions[1..], others);
}
