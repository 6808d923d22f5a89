//! The timeline, in a window of the default size.

use crate::desktop::{Folder, Window};
use crate::frames::DAM;
use crate::render::video_frames;
use crate::user::User;

const TIMELINE_START: [i32; 2] = [695, 705];

#[test]
fn going_back_and_playing_on_gives_the_same_bits_and_a_video() {
    let mut window = Window::start(
        Folder::new(DAM),
        "scene.toml --paused --set look.style=speed --set time_scale=0.2",
        1,
    );
    let state = |window: &mut Window| {
        // The first may be written ahead of steps that were asked for with it.
        window.press("F5", "quick.checkpoint");
        window.press("F5", "quick.checkpoint");
        std::fs::read(window.folder.path("millrace/quick.checkpoint")).unwrap()
    };
    let play = |window: &mut Window| {
        window.press("period period period period period period 1", "Use(");
        state(window)
    };
    let (start, first) = (state(&mut window), play(&mut window));
    assert!(first != start);
    window.click(TIMELINE_START);
    assert!(state(&mut window) == start, "it is not back at the start");
    assert!(play(&mut window) == first, "it went another way");

    User::at(&mut window).click(&["Video"]);
    window.hear("/scene-1.mp4");
    assert!(video_frames(&window.folder, "scene-1.mp4") >= 2);
}
