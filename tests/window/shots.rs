//! A scene's shot: rendering it from the command line, and stopping its render in the window.

use std::fs;

use crate::desktop::{Folder, WEIGHTLESS, Window, fails, succeeds, wait_until};
use crate::frames::DAM;
use crate::user::User;

#[test]
fn render_takes_the_shot_from_the_scene_and_options_override_it() {
    let shot = "\n[shot]\nstart = 0.2\nend = 0.4\nfps = 10\nwidth = 64\nheight = 48\n";
    let folder = Folder::new(&format!("{DAM}{shot}"));
    let render = |arguments: &str| {
        folder.millrace(&format!("render scene.toml --set look.style=speed {arguments}"))
    };
    succeeds(&mut render("-o shot/"));
    succeeds(&mut render("-o all/ --start 0"));
    assert_eq!(["shot", "all"].map(|it| fs::read_dir(folder.path(it)).unwrap().count()), [3, 5]);
    let first = folder.image("shot/frame_00000.png");
    assert_eq!(first.dimensions(), (64, 48));
    assert!(
        first == folder.image("all/frame_00002.png")
            && first != folder.image("all/frame_00001.png")
    );
    let (code, message) = fails(&mut render("-o none/ --seconds 0.1"));
    assert!(code == 2 && message.contains("before its first frame"), "{message}");
}

#[test]
fn a_cancelled_render_keeps_its_frames_and_quitting_asks_first() {
    let shot =
        "[shot]\nend = 1000\nwidth = 64\nheight = 48\nformat = 'png'\n[look]\nstyle = 'speed'\n";
    let mut window = Window::start(
        Folder::new(&format!("{WEIGHTLESS}{shot}")),
        "scene.toml --paused --size 1400x940",
        2,
    );
    let mut user = User::at(&mut window);
    user.click(&["Render", "Start the render"]);
    user.read(" left");
    user.press("ctrl+q");
    user.click(&["Go on", "Cancel the job"]);
    user.read("Cancelled. What was drawn");
    assert_eq!(user.window.folder.image("scene-1/frame_00000.png").dimensions(), (64, 48));

    // A render ends with its window, however that ends.
    user.click(&["Start the render"]);
    user.read(" left");
    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", window.id())).unwrap();
    let command = |id: &&str| fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
    let is_job = |id: &&str| String::from_utf8_lossy(&command(id)).contains("--supervised");
    let job = children.split_whitespace().find(is_job).expect("the job is a child");
    drop(window);
    wait_until("the job has ended", || (!is_job(&job)).then_some(()));
}
