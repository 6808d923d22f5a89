//! Clicks, keys and typing, and the words that they meet.

use super::*;
use crate::scene::{BUILT_IN, Vec3};

const DEFAULT_SIZE: [f32; 2] = [1280.0, 720.0];

fn type_into(panel: &mut Panel, label: &str, text: &str) {
    panel.get_by_role_and_label(Role::SpinButton, label).click();
    panel.run_steps(3);
    panel.event(egui::Event::Text(text.into()));
    panel.key_press(Key::Enter);
    panel.run_steps(4);
}

fn notice(panel: &mut Panel) -> String {
    panel.state_mut().notices.info.take().map(|(notice, _)| notice).unwrap_or_default()
}

#[test]
fn a_reset_button_takes_a_real_click_while_the_panel_scrolls() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    click(&mut panel, "+ honey");
    slide(&mut panel, "Gravity y", 4.0);
    panel.get_by_label("Reset Gravity").hover();
    panel.run_steps(5);
    panel.get_by_label("Reset Gravity").click();
    panel.run_steps(3);
    assert_eq!(panel.state().editor.document.scene.world.gravity.y, -9.81);
}

#[test]
fn no_page_pushes_a_reset_button_under_the_scroll_bar() {
    let mut panel = sized_panel([1280.0, 480.0]);
    add(&mut panel, "Nozzle", "Round");
    let scene = &mut panel.state_mut().editor.document.scene;
    (scene.world.emitters[0].speed, scene.presentation.time_scale) = (3.0, 0.5);
    (scene.presentation.look.foam, scene.solver.smoothing) = (2.0, 0.9);
    for page in ["Objects", "World", "Solver", "Look"] {
        click(&mut panel, page);
        let resets = panel.get_all_by_label_contains("Reset ");
        let right = resets.map(|it| it.rect().right()).fold(0.0, f32::max);
        let bar = if page == "Solver" { 0.0 } else { 6.0 };
        let edge = panel.get_by_label("Redo").rect().right() - bar;
        assert!((300.0..=edge + 0.5).contains(&right), "{page}: {right}");
    }
}

#[test]
fn a_typed_number_is_taken_or_complained_of() {
    let mut panel = panel();
    for (typed, gravity, complaint) in [
        ("-1,62", -1.62, None),
        ("nan", -1.62, Some("Gravity y: “nan” is not a number")),
        ("80k", 1e4, Some("from -10000 to 10000")),
        ("1.23456", 1.23456, None),
        ("1.23", 1.23456, None),
    ] {
        type_into(&mut panel, "Gravity y", typed);
        assert_eq!(panel.state().editor.document.scene.world.gravity.y, gravity, "{typed}");
        let said = notice(&mut panel);
        assert!(complaint.map_or(said.is_empty(), |text| said.contains(text)), "{typed}: {said}");
    }
    type_into(&mut panel, "Particles", "8k");
    let scene = &panel.state().editor.document.scene;
    assert_eq!(scene.solver.spacing, Some(crate::sim::spacing_for(scene, 8000)));
}

#[test]
fn a_direction_is_typed_a_component_at_a_time() {
    let mut panel = panel();
    add(&mut panel, "Nozzle", "Round");
    for (axis, typed) in [("y", "0"), ("x", "3"), ("z", "4")] {
        type_into(&mut panel, &format!("Direction {axis}"), typed);
    }
    assert_eq!(
        panel.state().editor.document.scene.world.emitters[0].direction,
        Vec3::new(0.6, 0.0, 0.8)
    );
}

#[test]
fn options_have_plain_words_and_what_does_not_apply_is_hidden() {
    let mut panel = panel();
    add(&mut panel, "Solid", "Sphere");
    assert!(shows(&panel, "Velocity") && !shows(&panel, "Oscillation"));
    click(&mut panel, "Density: Fixed");
    assert_eq!(panel.state().editor.document.scene.world.solids[0].density, None);
    assert!(!shows(&panel, "Velocity") && shows(&panel, "Oscillation"));

    click(&mut panel, "Solver");
    assert!(shows(&panel, "Time step: Automatic") && shows(&panel, "For most scenes"));
    assert!(shows(&panel, "Tolerance") && !shows(&panel, "Stiffness"));
    panel.state_mut().editor.document.scene.solver.method = Method::Wcsph;
    panel.run_steps(2);
    assert!(!shows(&panel, "Tolerance") && shows(&panel, "Stiffness"));
}

#[test]
fn keys_work_on_a_french_keyboard_and_all_are_listed_in_sight() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let (key, physical_key, modifiers) = (Key::Quote, Some(Key::Num4), Modifiers::NONE);
    panel.event(egui::Event::Key { key, physical_key, pressed: true, repeat: false, modifiers });
    panel.key_press_modifiers(Modifiers::COMMAND, Key::Y);
    panel.key_press(Key::Escape);
    panel.run_steps(2);
    let actions = [Action::Use(Tool::Pour), Action::Redo, Action::LeaveFullScreen];
    assert_eq!(panel.state().actions, actions);

    panel.state_mut().panel.dialog = Some(Dialog::Keys);
    panel.run_steps(5);
    for label in ["Quit", "This list", "Zoom"] {
        let corner = panel.get_by_label(label).rect().max;
        assert!(corner.x < DEFAULT_SIZE[0] - 40.0 && corner.y < DEFAULT_SIZE[1] - 40.0, "{label}");
    }
}

#[test]
fn choosing_pour_leaves_the_tools_where_they_are() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    assert!(shows(&panel, "Drag the water"));
    let before = panel.get_by_label("Pour").rect();
    click(&mut panel, "Pour");
    assert_eq!(panel.get_by_label("Pour").rect(), before);
    click(&mut panel, "Pour oil");
    assert_eq!(panel.state().editor.tools.material, "oil");
}

#[test]
fn scenes_are_picked_by_picture_and_description() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    panel.state_mut().panel.dialog = Some(Dialog::Scenes);
    panel.run_steps(5);
    for scene in BUILT_IN {
        let description = SceneFile::open(scene.name, &[]).unwrap().scene.presentation.description;
        assert!(!description.is_empty() && shows(&panel, &description), "{}", scene.name);
    }
    panel.get_by_label("Open obstacle").click();
    panel.run_steps(3);
    assert_eq!(panel.state().actions, [Action::Open("obstacle".into())]);
    assert_eq!(panel.state().panel.dialog, None);
}

#[test]
fn the_time_bar_seeks_loops_and_records() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let statistics = &mut panel.state_mut().statistics;
    (statistics.kept, statistics.status.time, statistics.is_replaying) =
        (Some(2.0..6.0), 3.0, true);
    panel.run_steps(3);
    assert!(shows(&panel, "2.00 to 6.00 s"));
    for label in ["Timeline", "Loop", "Video", "Continue here"] {
        panel.get_by_label(label).click();
        panel.run_steps(3);
    }
    let actions = &panel.state().actions;
    assert!(matches!(actions[0], Action::Seek(time) if (time - 4.0).abs() < 0.01), "{actions:?}");
    let others = [Action::Loop(Some(3.0..6.0)), Action::RecordStretch(3.0..6.0), Action::Branch];
    assert_eq!(actions[1..], others);
}
