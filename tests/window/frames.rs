//! `--frames`, `--screenshot` and `--report`, and how the window behaves on a desktop.

use std::time::Duration;

use serde_json::Value;

use crate::desktop::{Folder, Screen, WEIGHTLESS, Window, fails, succeeds, wait_until, wet_part};
use crate::running::Running;

pub const DAM: &str = "\
spacing = 0.08
materials.water.color = [0.1, 0.9, 0.1]
[tank]
size = [2.4, 1.2, 0.8]
[[fluid]]
box = { min = [0, 0, 0], max = [0.8, 0.96, 0.8] }
";

/// A force file that never returns from 0.02 s on.
pub const STALL: &str = "float3 force(float3 p, float3 v, float t) {
    volatile float x = 1;
    while (t > 0.02f && x > 0) x = 1;
    return x;
}";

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
fn a_live_window_shows_the_scene_at_rest_before_its_water_moves() {
    let mut window = Window::open(Folder::new(DAM), "--report report.json");
    window.hear("the water moves");
    succeeds(std::process::Command::new("kill").args(["-INT", &window.id().to_string()]));
    window.ended();
    let report: Value = serde_json::from_str(&window.folder.read("report.json")).unwrap();
    let times = ["preview", "first_frame", "first_motion"]
        .map(|what| report[format!("{what}_seconds")].as_f64().unwrap());
    assert!(times.is_sorted(), "{times:?}");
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
        (window.screenshot().dimensions() == (550, 401)).then_some(())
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

#[test]
fn a_window_or_a_render_that_blows_up_still_writes_its_report() {
    let (folder, screen) = (Folder::new(DAM), Screen::new());
    let force = "float3 force(float3 p, float3 v, float t) { return t > 0.05f ? NAN : 0.0f; }";
    folder.write("late.cl", force);
    for call in ["scene.toml --frames 60", "render scene.toml -o last.png"] {
        let mut command =
            folder.millrace(&format!("{call} --size 64x36 --force late.cl --report out.json"));
        assert_eq!(fails(command.env("DISPLAY", &screen.display)).0, 1);
        let report: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
        assert!(report["errors"][0].as_str().unwrap().contains("became unstable"), "{report}");
        assert!(report["frames"].as_u64().unwrap() >= 2, "{report}");
        std::fs::remove_file(folder.path("out.json")).unwrap();
    }
}

#[test]
fn a_second_ctrl_c_ends_a_window_whose_kernel_has_stalled() {
    let (folder, screen) = (Folder::new(DAM), Screen::new());
    folder.write("stall.cl", STALL);
    let mut command = folder.millrace("scene.toml --size 64x36 --force stall.cl -v");
    command.env("DISPLAY", &screen.display);
    let mut running = Running::start(command);
    running.wait_until("a frame", |said| said.contains("the first frame is shown"));
    std::thread::sleep(Duration::from_secs(1));
    running.signal("INT");
    running.wait_until("an answer", |said| said.contains("press Ctrl-C again"));
    running.signal("INT");
    assert_eq!(running.end().status.code(), Some(1));
}
