//! The real app, on the double.

use std::fs::{self, File};
use std::process::Command;

use serde_json::Value;

use crate::rig::{MILLRACE, Process, Rig, assert_says, expect_exit, wait_until};

pub const SCENE: &str = "
spacing = 0.1
tank.size = [0.8, 0.6, 0.4]
look.quality = 'low'
[[fluid]]
box = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] }
";

fn with_scene(rig: &Rig, mut app: Command, flags: &str) -> Command {
    fs::write(rig.path("scene.toml"), SCENE).unwrap();
    app.current_dir(&rig.folder)
        .args(["scene.toml", "--size", "160x120"])
        .args(flags.split_whitespace());
    app
}

pub fn app(rig: &Rig, flags: &str) -> Command {
    with_scene(rig, rig.command(MILLRACE), flags)
}

/// Plays a few frames, and returns the report and the log.
fn play(rig: &Rig, flags: &str) -> (Value, String) {
    let (report, log) = rig.run(&mut app(rig, &format!("--frames 6 --report - {flags}")), 0);
    (serde_json::from_str(&report).unwrap(), log)
}

/// The app, left open after its first frame.
struct Running<'a> {
    rig: &'a Rig,
    process: Process,
}

impl<'a> Running<'a> {
    fn start(rig: &'a Rig, flags: &str) -> Self {
        let mut command = app(rig, &format!("-v {flags}"));
        command
            .env("XDG_DATA_HOME", rig.path("data"))
            .stderr(File::create(rig.path("log")).unwrap());
        let mut running = Self { rig, process: Process::start(&mut command) };
        running.hear("the first frame is shown", 1);
        running
    }

    fn log(&self) -> String {
        fs::read_to_string(self.rig.path("log")).unwrap()
    }

    fn has_ended(&mut self) -> bool {
        self.process.0.try_wait().unwrap().is_some()
    }

    fn hear(&mut self, text: &str, times: usize) {
        wait_until(&format!("the log has said `{text}` {times} times"), || {
            let (ended, log) = (self.has_ended(), self.log());
            let heard = log.matches(text).count() >= times;
            assert!(heard || !ended, "it has ended:\n{log}");
            heard
        });
    }

    /// Waits for a clean end with this exit code, and returns the log.
    fn ends_with(mut self, code: i32) -> String {
        wait_until("the app ends", || self.has_ended());
        assert_eq!(self.process.0.wait().unwrap().code(), Some(code), "{}", self.log());
        self.rig.assert_clean();
        self.log()
    }
}

#[test]
fn glx_egl_and_a_copy_give_the_same_picture() {
    let rig = Rig::new("sound").with_x11();
    for api in ["glx", "egl"] {
        let (report, log) = play(&rig, &format!("--gl-api {api} --screenshot {api}.png"));
        assert_eq!([&report["device"], &report["sharing"]], ["double (sound)", "shared"]);
        assert!(report["host_bytes_per_frame"].as_f64().unwrap() < 1024.0, "{report}");
        assert!(rig.count(&format!("context {api}")) > 0);
        assert_says(log, &["shares with OpenGL (sync: finish)"]);
    }
    let (report, log) = play(&rig, "--sharing copy --screenshot copy.png");
    assert_eq!(report["sharing"], "copy");
    assert!(report["host_bytes_per_frame"].as_f64().unwrap() > 1024.0, "{report}");
    assert_says(log, &["copy through the host: copying was asked for"]);

    let [glx, egl, copy] = ["glx.png", "egl.png", "copy.png"]
        .map(|name| image::open(rig.path(name)).unwrap().into_rgb8());
    assert!(glx == egl && glx == copy, "the pictures differ");

    let external = Rig::new(crate::external::DRIVER).with_x11();
    let (report, log) = play(&external, "--gl-api egl --screenshot external.png");
    assert_eq!([&report["sharing"], &report["mechanism"]], ["shared", "external_memory"]);
    assert!(report["host_bytes_per_frame"].as_f64().unwrap() < 1024.0, "{report}");
    assert_says(log, &["shares with OpenGL through external memory"]);
    assert!(glx == image::open(external.path("external.png")).unwrap().into_rgb8());

    let external = Rig::new(crate::external::WITH_SEMAPHORES).with_x11();
    play(&external, "--gl-api egl --screenshot external.png");
    assert!(external.count("signal") >= 12 && external.count("context egl") == 0);
    assert!(glx == image::open(external.path("external.png")).unwrap().into_rgb8());

    play(&rig, "--set gravity=[0,0,0] --screenshot still.png");
    assert!(glx != image::open(rig.path("still.png")).unwrap().into_rgb8(), "no water is seen");
}

#[test]
fn it_shares_under_weston() {
    let rig = Rig::new("events").with_wayland();
    let (report, log) = play(&rig, "");
    assert_eq!([&report["device"], &report["sharing"]], ["double (events)", "shared"]);
    assert_says(log, &["sync: implicit"]);
    assert!(rig.count("context egl") > 0 && rig.count("release") >= 6);
}

#[test]
fn it_shares_through_external_memory_and_semaphores_under_weston() {
    let rig = Rig::new(crate::external::WITH_SEMAPHORES).with_wayland();
    let (report, _) = play(&rig, "");
    assert_eq!([&report["sharing"], &report["mechanism"]], ["shared", "external_memory"]);
    assert!(rig.count("release") >= 6);
    assert_eq!(rig.count("signal"), 2 * rig.count("release"));
}

#[test]
fn on_wayland_it_turns_to_xwayland_if_only_glx_shares() {
    let rig = Rig::new("unadvertised+glx-only").with_wayland().with_x11();
    let (report, log) = play(&rig, "--gl-api egl");
    assert_eq!(report["sharing"], "copy");
    assert_says(log, &["pass `--gl-api glx`"]);
    let (report, log) = play(&rig, "");
    assert_eq!([&report["sharing"], &report["mechanism"]], ["shared", "gl_sharing"]);
    assert_says(log, &["using XWayland"]);

    let rig = Rig::new(crate::external::DRIVER).with_wayland().with_x11();
    assert_eq!(play(&rig, "").0["mechanism"], "external_memory");
}

/// Each change is of both, and the count swings far enough for buffers to grow and to shrink.
fn change_count_and_size(drivers: &str, api: &str, changes: usize) {
    let rig = Rig::new(drivers).with_x11();
    let mut app = Running::start(&rig, &format!("--sharing shared --gl-api {api}"));
    let xdotool = |words: &str| expect_exit(rig.plain_command("xdotool").args(words.split(' ')), 0);

    xdotool("search --name Millrace windowfocus --sync");
    xdotool("key h");
    for change in 0..changes {
        let (width, height) = (100 + change * 37 % 120, 80 + change * 53 % 90);
        xdotool(&format!("search --name Millrace windowsize {width} {height}"));
        let spacing = ["0.05", "0.036", "0.13", "0.08", "0.2"][change % 5];
        fs::write(rig.path("next"), SCENE.replace("0.1\n", &format!("{spacing}\n"))).unwrap();
        fs::rename(rig.path("next"), rig.path("scene.toml")).unwrap();
        app.hear("the scene has started", change + 2);
        let presented = rig.count("release");
        wait_until("the new particles are presented", || rig.count("release") > presented);
    }
    xdotool("key ctrl+q");
    let log = app.ends_with(0);
    assert!(rig.count(&format!("context {api}")) > 0);
    assert!(
        rig.count("wrap") > 10 + changes / 2,
        "only {} buffers were wrapped",
        rig.count("wrap")
    );
    assert!(!log.contains("warning: the Open") && !log.contains("error:"), "{log}");
}

#[test]
fn a_hundred_changes_of_count_and_size_break_no_rule_through_glx() {
    change_count_and_size("sound", "glx", 100);
}

#[test]
fn changes_of_count_and_size_break_no_rule_through_egl_with_implicit_sync() {
    change_count_and_size("events", "egl", 10);
}

/// Goes round the ways of handing over while the water moves, and returns how often each was used.
fn switch_live(drivers: &str, api: &str, switches: usize) -> [usize; 3] {
    let rig = Rig::new(drivers).with_x11();
    let mut app = Running::start(&rig, &format!("--gl-api {api}"));
    let xdotool = |words: &str| expect_exit(rig.plain_command("xdotool").args(words.split(' ')), 0);
    const WAYS: [&str; 3] = ["(sync: implicit)", "shares with OpenGL", "will copy"];
    let way_of = |line: &str| WAYS.iter().position(|way| line.contains(way));

    xdotool("search --name Millrace windowfocus --sync");
    let mut used = [0; 3];
    for switch in 1..=switches {
        xdotool("key m");
        let mut seen = None;
        wait_until("a frame is handed over in the new way", || {
            let (ended, log) = (app.has_ended(), app.log());
            assert!(!ended, "{log}");
            let mut lines = log.lines();
            let way = lines.by_ref().filter_map(way_of).nth(switch);
            let frame = lines.find_map(|line| line.split_once("has handed over "));
            seen = way.zip(frame.map(|(_, frame)| frame.to_owned()));
            seen.is_some()
        });
        let (way, frame) = seen.unwrap();
        let numbers = Vec::from_iter(frame.split(' ').filter_map(|word| word.parse::<u64>().ok()));
        let is_copied = WAYS[way] == "will copy";
        let expected = [!is_copied, is_copied, is_copied];
        assert_eq!([numbers[0] > 0, numbers[1] > 0, numbers[2] > 4096], expected, "{frame}");
        used[way] += 1;
    }
    xdotool("key ctrl+q");
    let log = app.ends_with(0);
    assert!(!log.contains("warning: the Open") && !log.contains("error:"), "{log}");
    used
}

#[test]
fn a_hundred_live_switches_break_no_rule() {
    assert_eq!(switch_live("events", "glx", 100), [33, 34, 33]);
}

#[test]
fn the_live_switch_keeps_to_the_ways_that_the_driver_has() {
    assert_eq!(switch_live("intel", "glx", 4), [0, 2, 2]);
    assert_eq!(switch_live(crate::external::DRIVER, "egl", 4), [0, 2, 2]);
    assert_eq!(switch_live(crate::external::WITH_SEMAPHORES, "egl", 6), [0, 4, 2]);
}

#[test]
fn it_outlives_crashing_drivers_and_shares_with_a_sound_one() {
    let rig = Rig::new("crash-context,stranger+unadvertised+crash-query,stranger+unadvertised")
        .with_x11();
    let mut command = app(&rig, "--frames 1");
    let (_, log) = rig.run(rig.with_driver_that_cannot_load(&mut command), 0);
    assert_says(
        log,
        &[
            "bad.icd is left out",
            "device 1: the driver crashed while creating a context",
            "device 2: the driver crashed while asking which device",
            "double (stranger+unadvertised) shares with OpenGL",
        ],
    );
}

#[test]
fn the_children_of_bench_still_find_the_sound_drivers() {
    let rig = Rig::new("sound");
    fs::create_dir(rig.path("tmp")).unwrap();
    let mut bench = rig.command(MILLRACE);
    bench.args(["bench", "handover", "--json"]).env("TMPDIR", rig.path("tmp"));
    let (output, log) = rig.run(rig.with_driver_that_cannot_load(&mut bench), 0);
    assert_says(log, &["bad.icd is left out"]);
    let results: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(results["measured"]["handover"][0]["mode"], "finish");
    assert_eq!(fs::read_dir(rig.path("tmp")).unwrap().count(), 0);
}

#[test]
fn bench_measures_both_mechanisms_where_a_driver_has_both() {
    let rig = Rig::new("events+external+semaphores");
    let (output, _) = rig.run(rig.command(MILLRACE).args(["bench", "handover", "--json"]), 0);
    let results: Value = serde_json::from_str(&output).unwrap();
    let ways = results["measured"]["handover"].as_array().unwrap();
    assert!(ways.iter().all(|way| way["stale_frames"] == 0), "{output}");
    assert_eq!(
        Vec::from_iter(ways.iter().map(|way| format!("{} {}", way["mechanism"], way["mode"]))),
        [
            r#""gl_sharing" "implicit""#,
            r#""gl_sharing" "finish""#,
            r#""external_memory" "semaphores""#,
            r#""external_memory" "finish""#,
            r#"null "copy""#,
        ]
    );
}

#[test]
fn a_crash_in_importing_memory_means_a_copy() {
    let (report, log) =
        play(&Rig::new("glx-only+external+crash-import").with_x11(), "--gl-api egl");
    assert_says(log, &["the driver crashed while sharing through external memory"]);
    assert!(report["sharing"] == "copy" && report["mechanism"].is_null(), "{report}");
}

#[test]
fn a_device_that_cannot_even_be_opened_is_passed_over() {
    let (report, log) = play(&Rig::new("crash-context").with_x11(), "");
    assert_says(log, &["double (crash-context) cannot be used: the driver crashed while opening"]);
    assert!(report["sharing"] == "copy" && report["device"] != "double (crash-context)");
}

#[test]
fn only_the_first_start_makes_a_dry_run() {
    let rig = Rig::new("sound").with_x11();
    for processes in [2, 3] {
        rig.run(&mut app(&rig, "--frames 1"), 0);
        assert_eq!(rig.count("loaded"), processes);
    }
}

#[test]
fn a_failing_driver_means_a_copy_with_the_reason_or_an_error_if_sharing_is_demanded() {
    let rig = Rig::new("9999+gl-error").with_x11();
    let (report, log) = play(&rig, "");
    assert_eq!(report["sharing"], "copy");
    assert_says(
        log,
        &[
            "copy through the host",
            "(-9999)",
            "warning: the OpenCL driver says: Unknown error on the double",
            "warning: the OpenGL driver says: GL_INVALID_ENUM in glEnable",
        ],
    );
    let (_, log) = rig.run(&mut app(&rig, "--frames 1 --sharing shared"), 1);
    assert_says(log, &["error: OpenCL and OpenGL cannot share", "(-9999)"]);
}

#[test]
fn a_lost_device_gets_a_message_and_a_saved_scene() {
    let rig = Rig::new("losable").with_x11();
    let mut app = Running::start(&rig, "");
    fs::write(rig.path("lost"), "").unwrap();
    app.hear("The scene has been saved as", 1);
    // The window stays open to say so, if it is the solver that noticed.
    expect_exit(
        Command::new("sh").args(["-c", &format!("kill -INT {} || true", app.process.0.id())]),
        0,
    );
    assert_says(app.ends_with(1), &["clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES"]);
    let saved = fs::read_to_string(rig.path("data/millrace/scene-rescued-1.toml")).unwrap();
    assert_says(saved, &["[[fluid]]"]);
}

#[test]
fn what_is_missing_is_named() {
    let refusal = |rig: &Rig, flags| {
        let mut app = with_scene(rig, rig.plain_command(MILLRACE), flags);
        expect_exit(app.env("OCL_ICD_VENDORS", rig.folder.path()), 1).1
    };
    let (no_display, display) = (Rig::new("sound"), Rig::new("sound").with_x11());
    assert_says(refusal(&no_display, ""), &["there is no display", "`millrace run`"]);
    assert_says(refusal(&display, ""), &["no OpenCL driver is installed", "PoCL runs on any CPU"]);
    assert_says(refusal(&display, "--gl-api wgl"), &["--gl-api can be glx or egl"]);
}

#[test]
fn the_window_names_the_driver_that_a_gpu_lacks() {
    let (rig, advice) =
        (Rig::new("sound").with_x11(), "OpenGL is on Intel's GPU, but OpenCL is not");
    let (_, log) = rig.run(app(&rig, "--frames 0").env("force_gl_vendor", "Intel"), 0);
    assert_says(log, &[advice, "intel-opencl-icd"]);
    assert!(!rig.run(&mut app(&rig, "--frames 0"), 0).1.contains("but OpenCL is not"));
}
