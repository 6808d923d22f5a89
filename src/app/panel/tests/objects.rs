//! Tests of the Objects page and the toolbar.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::Action;
use crate::scene::{List, Mark, Object};

#[test]
fn a_solid_is_added_moved_renamed_and_deleted() {
    let mut panel = panel();
    add(&mut panel, "Solid", "Sphere");
    assert_eq!(panel.state().editor.selection(), Some(Object::Entry(List::Solid, 0)));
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
    panel.state_mut().editor.delete().unwrap();
    panel.run_steps(2);
    assert!(
        panel.state().editor.document.scene.world.solids.is_empty() && !shows(&panel, "buoy 1")
    );
}

#[test]
fn choosing_a_tool_leaves_the_tools_where_they_are() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let before = panel.get_by_label("Pour").rect();
    for tool in ["Move", "Measure", "Pour"] {
        click(&mut panel, tool);
        assert_eq!(panel.get_by_label("Pour").rect(), before, "{tool}");
    }
    pick_material(&mut panel, "Choose what to pour", "oil");
    assert_eq!(panel.state().editor.tools.material, "oil");
}

#[test]
fn the_list_selects_several_and_hides_and_locks_them() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    add(&mut panel, "Nozzle", "Round");
    pick_material(&mut panel, "Choose the material", "milk");
    let world = &panel.state().editor.document.scene.world;
    assert_eq!(world.materials[world.emitters[0].material].name, "milk");

    panel.get_by_label("Fluid 1").click_modifiers(egui::Modifiers::COMMAND);
    panel.run_steps(3);
    assert!(shows(&panel, "2 objects are selected"));
    for label in ["Hide Nozzle 1", "Lock Nozzle 1"] {
        click(&mut panel, label);
    }
    let (document, nozzle) =
        (&mut panel.state_mut().editor.document, Object::Entry(List::Emitter, 0));
    assert_eq!(Mark::ALL.map(|mark| nozzle.has_mark(mark, &document.scene)), [true, true]);
    document.undo();
    assert_eq!(Mark::ALL.map(|mark| nozzle.has_mark(mark, &document.scene)), [true, false]);
}

#[test]
fn the_hint_goes_at_the_first_touch_and_every_icon_has_a_glyph() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    assert!(shows(&panel, "Drag the water"));
    panel.get_by_label("Solver").click();
    panel.run_steps(3);
    assert!(!shows(&panel, "Drag the water"));

    let (tools, pages) = (crate::app::editor::Tool::ALL, crate::app::panel::Page::ALL);
    let icons = tools.iter().map(|it| it.1).chain(pages.map(|it| it.1)).chain(["🔍👁⊘🔓🔒◆"]);
    for icon in icons {
        assert!(panel.ctx.fonts_mut(|it| it.has_glyphs(&egui::FontId::default(), icon)), "{icon}");
    }
}
