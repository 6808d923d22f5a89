//! Tests of how the window responds to a user's mistakes.

use std::process::Command;

use crate::desktop::{Folder, WEIGHTLESS, Window, succeeds, wait_until};
use crate::user::User;

#[test]
fn a_refused_count_is_taken_back_and_a_deleted_file_is_rescued() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    User::at(&mut window).enter("Particles", "99999999999");
    window.hear("That change was undone");
    assert!(!window.folder.read("log").contains("--particles"));
    window.press("ctrl+s", "Saved scene.toml");
    assert_eq!(window.folder.read("scene.toml"), WEIGHTLESS);

    std::fs::remove_file(window.folder.path("scene.toml")).unwrap();
    window.press("ctrl+q", "Quit");
    succeeds(Command::new("kill").args(["-INT", &window.id().to_string()]));
    window.hear("scene-rescued-1.toml");
    assert_eq!(window.folder.read("millrace/scene-rescued-1.toml"), WEIGHTLESS);
}

#[test]
fn a_mistyped_path_stays_to_be_mended_and_can_be_pasted() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused --particles 300");
    window.press("ctrl+o", "the path is asked for");
    window.xdotool("type dam-brea");
    window.press("Return", "neither a file nor a built-in scene");
    window.hear("the path is asked for");
    window.press("End k", "the path is now \"dam-break\"");
    // The clipboard gets what was cut only at the end of that frame.
    window.press("ctrl+a ctrl+x", "the path is now \"\"");
    window.press("ctrl+v Return", "Opened dam-break");
    window.hear("the scene has started");
    let count = window.water().count;
    assert!((200..400).contains(&count), "--particles is forgotten: there are {count}");
}

#[test]
fn a_tank_that_is_resized_before_the_start_reopens_as_it_was_seen() {
    let scene = "spacing = 0.1\ntank.size = [1.6, 1, 0.6]\n[[fluid]]\nbox = { min = [0, 0, 0], max = [1.2, 0.4, 0.6] }\n";
    let mut window = Window::open(Folder::new(scene), "--paused");
    window.folder.write("scene.toml", &scene.replace("1.6", "0.8"));
    window.hear("the scene has started");
    let (seen, count) = (window.screenshot(), window.water().count);
    window.press("ctrl+s", "Saved scene.toml");
    let mut reopened = Window::open(Folder::new(&window.folder.read("scene.toml")), "--paused");
    assert_eq!([count, reopened.water().count], [8 * 4 * 6; 2]);
    assert!(reopened.screenshot() == seen, "it looks different");
}

#[test]
fn at_a_scale_of_two_the_window_fits_the_screen() {
    let window =
        Window::start(Folder::new(WEIGHTLESS), "scene.toml --paused --set look.quality=low", 2);
    wait_until("it has shrunk", || {
        window.xdotool("getwindowfocus getwindowgeometry").contains("1368x864").then_some(())
    });
}
