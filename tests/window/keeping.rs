//! Tests that the user's work survives a signal, a kill, an outside edit and an edit in the past.

use std::process::Command;

use crate::desktop::{Folder, MIDDLE, WEIGHTLESS, Window, succeeds, wait_until, wet_part};
use crate::render::video_frames;

fn signal(window: &Window, signal: &str) {
    // A batch queue or a logout sends the signal to ffmpeg too.
    let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", window.id()));
    let all = format!("kill -s {signal} {} {}", window.id(), children.unwrap());
    succeeds(Command::new("sh").args(["-c", &all]));
}

#[test]
fn a_logout_leaves_the_video_whole_and_the_look_rescued() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    window.press("l", "NextStyle");
    window.press("v", "Record");
    for _ in 0..3 {
        window.press("period", "Step");
        window.water();
    }
    signal(&window, "TERM");
    assert!(window.ended().success());
    assert!(window.folder.read("millrace/scene-rescued-1.toml").contains("style = "));
    assert!(video_frames(&window.folder, "scene-1.mp4") >= 2);
}

#[test]
fn after_a_kill_the_changes_are_offered_and_saved_to_their_own_file() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    window.press("l", "the recovery file has been written");
    signal(&window, "KILL");
    window.ended();

    let mut window = window.again("--paused --particles 1k dam-break");
    let offer = "it asks: Recover { name: \"scene\" }";
    wait_until("they are offered", || window.folder.read("log").contains(offer).then_some(()));
    window.press("Return", "Recovered your changes");
    window.press("ctrl+s", "Saved ");
    let saved = window.folder.read("scene.toml");
    assert!(saved.starts_with("# A block of water") && saved.contains("style = "), "{saved}");
    window.xdotool("key ctrl+q");
    assert!(window.ended().success());
    assert_eq!(std::fs::read_dir(window.folder.path("millrace/recovery")).unwrap().count(), 0);
}

#[test]
fn a_file_that_changes_under_unsaved_changes_is_asked_about() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    let count = window.water().count;
    window.press("l", "NextStyle");
    window.folder.write("scene.toml", &WEIGHTLESS.replace("0.64", "0.32"));
    window.hear("it asks: Conflict");
    window.press("Escape", "PostponeConflict");
    assert_eq!(window.water().count, count);
    window.press("ctrl+s", "it asks: Conflict");
    assert!(window.folder.read("scene.toml").contains("0.32"));
    window.press("Escape", "PostponeConflict");

    window.folder.write("scene.toml", &WEIGHTLESS.replace("0.64", "0.16"));
    window.hear("it asks: Conflict");
    window.press("Return", "the scene has started");
    assert_eq!(window.water().count, count / 4);
    window.press("ctrl+z", "the scene has started");
    window.press("ctrl+s", "Saved scene.toml");
    let saved = window.folder.read("scene.toml");
    assert!(saved.contains("0.64") && saved.contains("style = "), "{saved}");
}

#[test]
fn an_edit_or_a_touch_in_the_past_asks_first() {
    const ASKS: &str = "it asks: DiscardFuture";
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    let count = window.water().count;
    window.press("period period period period period period period period period period 1", "Use(");
    window.water();
    window.press("comma", "StepBack");
    window.water();

    window.point(&format!("mousemove {} {}", MIDDLE[0], MIDDLE[1]));
    window.xdotool("mousedown 1");
    window.hear(ASKS);
    window.xdotool("mouseup 1");
    window.press("Escape", "KeepFuture");
    window.press("bracketright", ASKS);
    window.press("Escape", "KeepFuture");
    assert_eq!(window.water().count, count);

    // The window is still in the past, and Redo brings the edit back.
    window.press("ctrl+y", ASKS);
    window.press("Return", "the scene has started");
    assert!(window.water().count > count);
}

#[test]
fn the_window_answers_while_a_screenshot_is_traced() {
    let look = "[look]\nrenderer = 'traced'\nquality = 'low'\n";
    let mut window = Window::open(Folder::new(&format!("{WEIGHTLESS}{look}")), "--paused");
    window.press("p", "Screenshot");
    window.press("1", "Use(");
    assert!(!window.folder.path("scene-1.png").exists(), "it was done before the key was heard");
    window.hear("scene-1.png");
    assert!(wet_part(&window.folder.image("scene-1.png")).0 > 0.002);
}
