//! Tests of the keyboard shortcuts and their list.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::Action;
use crate::app::editor::Tool;
use crate::app::panel::Dialog;

#[test]
fn keys_become_actions_unless_a_dialog_has_them() {
    let mut panel = panel();
    panel.key_press(Key::Space);
    panel.key_press(Key::Num4);
    panel.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    panel.key_press_modifiers(Modifiers::SHIFT, Key::Questionmark);
    panel.run_steps(2);
    let actions = std::mem::take(&mut panel.state_mut().actions);
    assert_eq!(actions, [Action::Pause, Action::Use(Tool::Pour), Action::Redo, Action::Help]);

    panel.state_mut().panel.dialog = Some(Dialog::Keys);
    panel.key_press(Key::R);
    panel.run_steps(2);
    assert!(shows(&panel, "Full screen") && panel.state().actions.is_empty());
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
fn a_macs_keyboard_can_delete_and_go_full_screen() {
    let mut panel = panel();
    for key in [Key::Backspace, Key::Delete, Key::F, Key::F11] {
        panel.key_press(key);
    }
    panel.run_steps(2);
    let actions = [Action::Delete, Action::Delete, Action::FullScreen, Action::FullScreen];
    assert_eq!(panel.state().actions, actions);

    panel.state_mut().panel.dialog = Some(Dialog::Keys);
    panel.run_steps(2);
    assert!(shows(&panel, "Delete, Backspace") && shows(&panel, "F, F11"));
}
