//! Changing a scene in the window, saving it, and exporting results.

use std::process::Command;

use crate::desktop::{Folder, WEIGHTLESS, Window, succeeds, wait_until, wet_part};
use crate::render::video_frames;
use crate::user::User;

#[test]
fn a_changed_material_is_saved_with_the_comments_and_reopens() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    let water = window.screenshot();
    User::at(&mut window).click(&["Scene", "Presets for water", "Pick honey"]);
    let honey = wait_until("it is no longer green", || {
        Some(window.screenshot()).filter(|image| wet_part(image).0 < 0.3 * wet_part(&water).0)
    });
    window.press("ctrl+z", "Undo");
    wait_until("it is water again", || (window.screenshot() == water).then_some(()));
    window.press("ctrl+shift+z", "Redo");
    window.press("ctrl+s", "Saved scene.toml");
    let saved = window.folder.read("scene.toml");
    for kept in ["# A block of water", "# as in orbit", "viscosity = 10"] {
        assert!(saved.contains(kept), "{saved}");
    }
    window.xdotool("key ctrl+q");
    assert!(window.ended().success());

    let mut reopened = Window::open(Folder::new(&saved), "--paused");
    assert!(reopened.screenshot() == honey, "the saved scene looks different");
}

#[test]
fn unsaved_changes_are_asked_about_or_rescued() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    let count = window.water().count;
    window.press("bracketright", "the scene has started");
    assert!(window.water().count > count * 3 / 2);

    window.press("ctrl+q", "Quit");
    succeeds(Command::new("kill").args(["-INT", &window.id().to_string()]));
    window.hear("scene-rescued-1.toml");
    assert!(window.ended().success());
    assert!(!window.folder.read("millrace/scene-rescued-1.toml").contains("spacing = 0.08"));
    assert_eq!(window.folder.read("scene.toml"), WEIGHTLESS);
}

#[test]
fn files_are_opened_by_name_and_a_bad_one_costs_nothing() {
    let folder = Folder::new(WEIGHTLESS);
    folder.write("other.toml", &WEIGHTLESS.replace("0.64", "0.32"));
    folder.write("bad.toml", "[tank]\nsise = 1\n");
    folder.write(
        "Peak.OBJ",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    );
    let mut window = Window::open(folder, "--paused");
    let count = window.water().count;
    let mut open = |name: &str, answer: &str| {
        window.press("ctrl+o", "AskForFile");
        window.hear("the path is asked for");
        window.xdotool(&format!("type {name}"));
        window.press("Return", answer);
        if name == "bad.toml" {
            window.hear("the path is asked for");
            window.press("Escape", "the dialog is closed");
        }
        window.water().count
    };
    assert_eq!(open("bad.toml", "bad.toml:"), count);
    assert_eq!(open("other.toml", "the scene has started"), count / 2);
    assert_eq!(open("Peak.OBJ", "a change has been applied"), count / 2);
    window.press("ctrl+s", "Saved other.toml");
    assert!(window.folder.read("other.toml").contains("Peak.OBJ"));
}

#[test]
fn it_records_a_video_and_exports_particles() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    window.press("v", "Record");
    window.press("e", "Exporting");
    window.press("space", "Pause");
    wait_until("frames are exported", || {
        window.folder.path("frames/frame_00003.vtk").exists().then_some(())
    });
    window.press("v", "/scene-1.mp4");
    window.press("e", "frames to frames");
    assert!(video_frames(&window.folder, "scene-1.mp4") >= 4);
    window.press("e", "earlier export. Choose another folder\n");
}
