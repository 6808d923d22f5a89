//! Tests of the dialogs for saving and for picking a scene.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::{Action, FileUse};
use crate::app::panel::{Dialog, PathField};
use crate::scene::{BUILT_IN, SceneFile};

#[test]
fn unsaved_changes_are_saved_discarded_or_kept() {
    let asked = |answer| {
        let mut panel = panel();
        panel.state_mut().panel.dialog = Some(Dialog::Unsaved { then: Action::Quit.into() });
        panel.run_steps(3);
        click(&mut panel, answer);
        let fixture = panel.into_state();
        (fixture.actions, fixture.panel.dialog)
    };
    assert_eq!(asked("Cancel"), (vec![], None));
    assert_eq!(asked("Don't save"), (vec![Action::Discard(Action::Quit.into())], None));
    let where_to = Dialog::Save {
        path: PathField::new("dam-break.toml".as_ref(), None),
        then: Some(Action::Quit.into()),
    };
    assert_eq!(asked("Save the scene"), (vec![], Some(where_to)));
}

#[test]
fn enter_does_not_replace_another_file() {
    let other = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    let mut panel = panel();
    panel.state_mut().panel.dialog =
        Some(Dialog::Save { path: PathField::new(other.path(), None), then: None });
    panel.run_steps(3);
    panel.key_press(Key::Enter);
    panel.run_steps(3);
    assert!(panel.state().actions.is_empty());
    click(&mut panel, "Replace");
    assert_eq!(panel.state().actions, [Action::SaveAs(other.path().into(), None)]);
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
    assert_eq!(panel.state().actions, [Action::UseFile(FileUse::Open, "obstacle".into())]);
    assert_eq!(panel.state().panel.dialog, None);
}

#[test]
fn a_recent_file_is_opened_from_the_open_dialog_and_from_the_gallery() {
    for dialog in
        [Dialog::Scenes, Dialog::File { file_use: FileUse::Open, path: PathField::default() }]
    {
        let mut panel = sized_panel(DEFAULT_SIZE);
        let fixture = panel.state_mut();
        (fixture.recent, fixture.panel.dialog) =
            (vec!["/work in hand/weir.toml".into()], Some(dialog));
        panel.run_steps(4);
        click(&mut panel, "Open weir.toml");
        assert_eq!(
            panel.state().actions,
            [Action::UseFile(FileUse::Open, "/work in hand/weir.toml".into())]
        );
    }
}

#[test]
fn reading_a_file_shows_its_progress_after_a_tenth_of_a_second() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let began = std::time::Instant::now() - std::time::Duration::from_millis(100);
    panel.state_mut().loading = Some(("Reading fox.glb", began));
    panel.run_steps(3);
    assert!(shows(&panel, "Reading fox.glb"));
    click(&mut panel, "Cancel");
    assert_eq!(panel.state().actions, [Action::CancelLoading]);
}
