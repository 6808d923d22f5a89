//! Tests of typing numbers into the panel's fields.

use egui::{Key, Role};
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::scene::Vec3;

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
