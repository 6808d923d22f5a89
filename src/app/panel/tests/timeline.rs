//! Tests of the timeline, with a real pointer.

use egui::{Event, Modifiers, PointerButton, Pos2, Vec2, vec2};
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::Action;
use crate::scene::{Ease, Scene};

/// Foam has keys at 1, 2 and 4 s.
fn timeline() -> Panel {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let scene = &mut panel.state_mut().editor.document.scene;
    scene.add_track("look.foam", &[(1.0, 1.0), (2.0, 3.0), (4.0, 2.0)]).unwrap();
    panel.run_steps(4);
    panel
}

fn scene(panel: &Panel) -> &Scene {
    &panel.state().editor.document.scene
}

fn keys(panel: &Panel) -> Vec<(f64, f64)> {
    scene(panel).tracks[0].points.iter().map(|(time, value)| (*time, value.x)).collect()
}

fn place(panel: &Panel, label: &str) -> Pos2 {
    panel.get_by_label(label).rect().center()
}

/// The distance of one second.
fn second(panel: &Panel, suffix: &str) -> Vec2 {
    let [one, two] = [1, 2].map(|time| place(panel, &format!("Look: Foam at {time} s{suffix}")));
    vec2(two.x - one.x, 0.0)
}

fn drag(panel: &mut Panel, from: Pos2, by: Vec2) {
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let moves = [0.5, 1.0].map(|share| Event::PointerMoved(from + share * by));
    for event in [Event::PointerMoved(from), button(from, true)]
        .into_iter()
        .chain(moves)
        .chain([button(from + by, false)])
    {
        panel.event(event);
        panel.run_steps(2);
    }
}

#[test]
fn keys_are_boxed_dragged_and_eased_and_each_edit_is_one_undo() {
    let mut panel = timeline();
    let (second, first) = (second(&panel, ""), place(&panel, "Look: Foam at 1 s"));
    drag(&mut panel, first + vec2(-30.0, 25.0), second + vec2(60.0, -32.0));
    assert!(shows(&panel, "2 keys"));
    drag(&mut panel, first, 0.503 * second);
    assert_eq!(keys(&panel), [(1.5, 1.0), (2.5, 3.0), (4.0, 2.0)], "they snap to frames");
    click(&mut panel, "Ease: Slow to rest");
    assert_eq!(*scene(&panel).tracks[0].eases, [Ease::Stop, Ease::Stop, Ease::Linear]);

    panel.state_mut().editor.document.undo();
    assert!(scene(&panel).tracks[0].eases.is_empty() && keys(&panel)[0].0 == 1.5);
    panel.state_mut().editor.document.undo();
    assert_eq!(keys(&panel), [(1.0, 1.0), (2.0, 3.0), (4.0, 2.0)]);
}

#[test]
fn in_the_curves_a_key_is_dragged_in_value_too() {
    let mut panel = timeline();
    click(&mut panel, "Curves");
    let [low, last] = [1, 4].map(|time| place(&panel, &format!("Look: Foam at {time} s, x")));
    let by = vec2(0.0, low.y - last.y) - second(&panel, ", x");
    drag(&mut panel, last, by);
    let (time, value) = keys(&panel)[2];
    assert!(time == 3.0 && (value - 1.0).abs() < 1e-3, "{time} {value}");
}

#[test]
fn the_ruler_seeks_and_the_shots_ends_are_dragged() {
    let mut panel = timeline();
    let (second, end) = (second(&panel, ""), place(&panel, "The shot's end"));
    let ruler = Pos2::new(place(&panel, "Look: Foam at 2 s").x, end.y);
    drag(&mut panel, ruler, Vec2::ZERO);
    assert_eq!(panel.state().actions, [Action::Seek(2.0)]);
    drag(&mut panel, end, -2.0 * second);
    assert_eq!(scene(&panel).presentation.shot.range(), 0.0..3.0);
}

#[test]
fn the_playhead_snaps_to_the_end_of_a_shot_that_ends_between_frames() {
    let mut panel = timeline();
    panel.state_mut().editor.document.scene.presentation.shot.end = Some(500.005);
    panel.run();
    let beside = place(&panel, "The shot's end") - Vec2::new(6.0, 0.0);
    drag(&mut panel, beside, Vec2::ZERO);
    assert_eq!(panel.state().actions, [Action::Seek(500.005)]);
}

#[test]
fn everything_fits_the_smallest_window() {
    let mut panel = timeline();
    click(&mut panel, "Look: Foam");
    for label in
        ["Fit", "Ease: Slow to rest", "Key time", "Measure", "?", "Continue here", "Export"]
    {
        panel.state_mut().statistics.seekable = Some(0.0..1.0);
        panel.run_steps(2);
        let corner = panel.get_by_label(label).rect().max;
        assert!(corner.x <= DEFAULT_SIZE[0] && corner.y <= DEFAULT_SIZE[1], "{label}");
    }
}
