//! `--frames`, `--screenshot` and `--report`, and how the window behaves on a desktop.

use std::time::Duration;

use serde_json::Value;

use crate::desktop::{Folder, Screen, WEIGHTLESS, Window, fails, succeeds, wait_until, wet_part};

pub const DAM: &str = "\
spacing = 0.08
materials.water.color = [0.1, 0.9, 0.1]
[tank]
size = [2.4, 1.2, 0.8]
[[fluid]]
box = { min = [0, 0, 0], max = [0.8, 0.96, 0.8] }
";

#[test]
fn frames_show_moving_fluid_and_repeat_to_the_bit() {
    let (folder, screen) = (Folder::new(DAM), Screen::new());
    let run = |arguments: &str| {
        let mut command = folder.millrace(&format!(
            "scene.toml --size 480x270 --screenshot shot.png --report - {arguments}"
        ));
        let report: Value =
            serde_json::from_str(&succeeds(command.env("DISPLAY", &screen.display))).unwrap();
        (folder.image("shot.png"), report)
    };
    let ((first, _), (later, report)) = (run("--frames 1"), run("--frames 36"));
    assert_eq!(later.dimensions(), (480, 270));
    let ((share, [began, _]), (_, [ended, _])) = (wet_part(&first), wet_part(&later));
    assert!(
        share > 0.03 && ended > began + 0.05,
        "{share} is water, and went from {began} to {ended}"
    );
    assert_eq!((&report["frames"], &report["particles"]), (&36.into(), &1200.into()));
    assert!((report["simulated_seconds"].as_f64().unwrap() - 0.6).abs() < 1e-9);
    assert!(report["fps"].as_f64().unwrap() > 0.0 && report["host_bytes_per_frame"].is_f64());

    assert!(
        run("--frames 36 --sharing copy --gl-api egl").0 == later,
        "a second run drew another picture"
    );
    assert_eq!(run("--frames 5 --steps-per-frame 3").1["steps"], 15);
}

#[test]
fn bad_calls_are_refused_before_a_window_opens() {
    let folder = Folder::new(DAM);
    for (arguments, code, message) in [
        ("--size 0x10", 2, "1920x1080"),
        ("--steps-per-frame 0", 2, "--steps-per-frame"),
        ("--screenshot shot.gif", 2, ".png"),
        ("--watch nowhere", 2, "no such folder"),
        ("--screenshot nowhere/shot.png", 1, "can't write nowhere/shot.png"),
        ("--compare gauges.csv", 1, "no [[probe]]"),
        ("", 1, "millrace run"),
    ] {
        let (found, said) = fails(&mut folder.millrace(&format!("scene.toml {arguments}")));
        assert!(found == code && said.contains(message), "{arguments}: {found}, {said}");
    }
}

#[test]
fn it_resizes_hides_and_rests_when_paused() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "");
    window.xdotool("search --name Millrace windowsize --sync 1 1");
    window.xdotool("search --name Millrace windowunmap --sync windowmap --sync windowsize --sync 900 401 windowfocus --sync");
    wait_until("the picture has the new size", || {
        (window.screenshot().dimensions() == (900, 401)).then_some(())
    });

    window.press("space", "Pause");
    let stat = format!("/proc/{}/stat", window.id());
    let ticks = || {
        std::fs::read_to_string(&stat)
            .unwrap()
            .split(' ')
            .skip(13)
            .take(2)
            .collect::<Vec<_>>()
            .join(" ")
    };
    wait_until("it uses no processor time for a second", || {
        let before = ticks();
        std::thread::sleep(Duration::from_secs(1));
        (ticks() == before).then_some(())
    });
    window.xdotool("key ctrl+q");
    assert!(window.ended().success());
}

#[test]
fn a_covered_window_finishes_its_frames_and_ends_cleanly() {
    let cover = Window::open(Folder::new(WEIGHTLESS), "--paused");
    let mut covered = cover.beside("scene.toml --frames 3 --size 320x200").spawn().unwrap();
    let status = wait_until("it ends", || {
        cover.xdotool("getwindowfocus windowraise");
        covered.try_wait().unwrap()
    });
    assert!(status.success());
}
