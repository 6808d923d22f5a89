//! Tests of the Objects page and the toolbar.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::Action;
use crate::scene::{List, Object};

#[test]
fn a_solid_is_added_moved_renamed_and_deleted() {
    let mut panel = panel();
    add(&mut panel, "Solid", "Sphere");
    assert_eq!(panel.state().editor.selected, Some(Object::Entry(List::Solid, 0)));
    slide(&mut panel, "Centre x", 0.25);
    assert_eq!(panel.state().editor.document.scene.world.solids[0].shape.pose.translation.x, 0.25);

    panel.get_by_label("Name").click();
    panel.run_steps(3);
    panel.event(egui::Event::Text("buoy 1".into()));
    panel.run_steps(2);
    panel.key_press(Key::Enter);
    panel.run_steps(3);
    assert_eq!(panel.state().editor.document.scene.world.solids[0].name.as_deref(), Some("buoy 1"));

    click(&mut panel, "Delete");
    assert_eq!(panel.state().actions, [Action::Delete]);
    panel.state_mut().editor.delete();
    panel.run_steps(2);
    assert!(
        panel.state().editor.document.scene.world.solids.is_empty() && !shows(&panel, "buoy 1")
    );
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
