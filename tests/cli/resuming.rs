//! A run that is stopped and resumed leaves what an unbroken one does.

use std::fs;

use crate::support::TestDir;

/// A pier in a splash, with probes that read what only a step finds.
pub const SPLASH: &str = "spacing = 0.05
tank.size = [0.8, 0.6, 0.3]
fluid = [{ box = { min = [0, 0, 0], max = [0.3, 0.5, 0.3] } }]
solid = [
    { box = { center = [0.45, 0.1, 0.15], size = [0.1, 0.2, 0.15] } },
    { sphere = { center = [0.15, 0.5, 0.15], radius = 0.08 }, density = 500 },
]
probe = [
    { name = 'p', pressure = { position = [0.1, 0.05, 0.15] } },
    { name = 'pier', force = { solid = 0 } },
    { name = 'ball', force = { solid = 1 } },
]
";

pub fn splash() -> TestDir {
    let dir = TestDir::new();
    dir.write("splash.toml", SPLASH);
    dir
}

fn outputs(name: &str) -> String {
    format!("--probes {name}.csv --plot {name}.svg --export {name} --checkpoint {name}.checkpoint")
}

/// The table, the plot, the checkpoint and every file of the export.
#[track_caller]
fn assert_same(dir: &TestDir, one: &str, other: &str) {
    let files =
        |name| Vec::from_iter(dir.list(name).into_iter().filter(|it| !it.ends_with(".part")));
    assert_eq!(files(one), files(other));
    let frames = files(one).into_iter().map(|file| format!("/{file}"));
    for file in frames.chain([".csv", ".svg", ".checkpoint"].map(String::from)) {
        assert!(
            dir.read(&format!("{one}{file}")) == dir.read(&format!("{other}{file}")),
            "{file} differs"
        );
    }
}

#[test]
fn three_parts_make_the_whole_in_every_format() {
    // At 400 frames a second, the last step of a part holds frames of the next.
    let meshes = ["--format surface --fps 20", "--format usd --fps 20"];
    for export in ["--fps 400", "--format vtk", "--format vti"].into_iter().chain(meshes) {
        let dir = splash();
        // Each run would take seconds to bake another sky and its ground.
        dir.write("splash.toml", format!("{SPLASH}look.environment = 'white'"));
        dir.succeeds(&format!("run splash.toml --seconds 0.45 {} {export}", outputs("whole")));
        dir.succeeds(&format!("run splash.toml --seconds 0.15 {} {export}", outputs("parts")));
        dir.succeeds(&format!("run parts.checkpoint --seconds 0.2 {} {export}", outputs("parts")));
        dir.succeeds(&format!("run parts.checkpoint --seconds 0.1 {}", outputs("parts")));
        assert_same(&dir, "whole", "parts");
        if export.contains("surface") {
            assert!(
                dir.read("parts/whitewater_00007.ply").len() > 1000,
                "there was no foam to resume"
            );
        }
    }
}

#[test]
fn the_first_resumed_row_is_that_of_the_unbroken_run() {
    let dir = splash();
    dir.succeeds("run splash.toml --steps 40 --probes whole.csv");
    dir.succeeds("run splash.toml --steps 30 --checkpoint saved");
    dir.succeeds("run saved --steps 0 --checkpoint saved");
    let rest = dir.succeeds("run saved --steps 10 --probes -").output;
    assert!(rest.lines().skip(1).eq(dir.text("whole.csv").lines().skip(31)));
    assert!(dir.table("whole.csv")[30].number("ball_y") != 0.0);
}

#[test]
fn going_back_over_later_work_needs_overwrite_and_keeps_what_came_before() {
    let dir = splash();
    dir.succeeds(&format!("run splash.toml --seconds 0.1 {}", outputs("out")));
    fs::copy(dir.path("out.checkpoint"), dir.path("early")).unwrap();
    dir.succeeds(&format!("run out.checkpoint --seconds 0.2 {}", outputs("out")));
    let before = (dir.read("out.checkpoint"), dir.read("out.csv"), dir.list("out"));
    for (call, cause) in [
        ("early --checkpoint out.checkpoint", "holds a run up to 0.3"),
        (
            "splash.toml --checkpoint out.checkpoint",
            "To go on from it: millrace run out.checkpoint",
        ),
        ("early --probes out.csv", "goes on past 0.1"),
        ("splash.toml --seconds 0.2 --probes out.csv", "goes further than this run"),
        ("early --export out", "frames from after 0.1"),
        ("out.checkpoint --export out --fps 60", "frames with --format csv and --fps 30"),
        ("out.checkpoint --set probe.p= --probes out.csv", "other columns"),
    ] {
        assert!(dir.fails(1, &format!("run {call}"), cause).contains("--overwrite"), "{call}");
    }
    assert!(before == (dir.read("out.checkpoint"), dir.read("out.csv"), dir.list("out")));

    dir.succeeds(&format!("run early --seconds 0.1 {} --overwrite", outputs("out")));
    dir.succeeds(&format!("run splash.toml --seconds 0.2 {}", outputs("whole")));
    assert_same(&dir, "whole", "out");
}

#[test]
fn another_runs_outputs_are_not_joined() {
    let dir = splash();
    let fixed = "--steps 10 --set solver.time_step=0.01";
    dir.succeeds(&format!("run splash.toml {fixed} {}", outputs("one")));
    dir.succeeds(&format!("run splash.toml {fixed} --set gravity=0,-9,0 {}", outputs("other")));
    dir.fails(1, "run one.checkpoint --probes other.csv", "has no row of this run at 0.1 s");
    dir.fails(1, "run one.checkpoint --export other", "files of an earlier export");
    dir.fails(1, "run one.checkpoint --checkpoint other.checkpoint", "a run of another scene");
}

#[cfg(unix)]
mod stopped {
    use std::process::Command;

    use super::*;
    use crate::running::Running;
    use crate::support::{PROGRAM, exits_with};

    /// Resumes `parts` for three steps, and compares it with an unbroken run.
    fn assert_goes_on(dir: &TestDir, export: &str) {
        dir.succeeds(&format!("run parts.checkpoint --steps 3 {}", outputs("parts")));
        let steps = dir.table("parts.csv").len() - 1;
        dir.succeeds(&format!("run splash.toml --steps {steps} {} {export}", outputs("whole")));
        assert_same(dir, "whole", "parts");
    }

    fn endless(dir: &TestDir, more: &str) -> Command {
        dir.command(&format!("run splash.toml --seconds 1e6 {} {more}", outputs("parts")))
    }

    #[test]
    fn a_batch_queue_and_a_logout_end_it_as_ctrl_c_does() {
        for signals in [&["TERM"][..], &["HUP", "TERM", "HUP"]] {
            let dir = splash();
            let mut running = Running::start(endless(&dir, "--report -"));
            running.wait_until("frames", |_| dir.path("parts/frame_00003.csv").exists());
            running.signal("STOP");
            signals.iter().for_each(|signal| running.signal(signal));
            running.signal("CONT");
            let said = exits_with(1, running.end());
            assert!(said.output.contains("\"interrupted\": true"), "{}", said.output);
            assert_goes_on(&dir, "--fps 30");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn closing_the_terminal_that_shows_its_progress_loses_nothing() {
        let dir = splash();
        let call = format!(
            "exec '{PROGRAM}' run splash.toml --seconds 1e6 --report end.json {}",
            outputs("parts")
        );
        let mut terminal = dir.tool("script");
        terminal.args(["-qfc", &call, "screen"]).env("TERM", "xterm");
        terminal.stdin(std::process::Stdio::piped());
        let mut terminal = Running::start(terminal);
        let shows_bar =
            || fs::read_to_string(dir.path("screen")).is_ok_and(|it| it.contains("left"));
        terminal.wait_until("the bar", |_| shows_bar());
        terminal.signal("KILL");
        let mut waiter = dir.tool("sh");
        waiter.args(["-c", "until [ -e end.json ]; do sleep 0.1; done"]);
        Running::start(waiter).end();
        assert_goes_on(&dir, "--fps 30");
    }

    #[test]
    fn under_nohup_it_outlives_its_terminal() {
        let dir = splash();
        let mut command = dir.tool("nohup");
        command.arg(PROGRAM).args(endless(&dir, "--fps 30").get_args());
        let mut running = Running::start(command);
        running.wait_until("frames", |_| dir.path("parts/frame_00001.csv").exists());
        running.signal("HUP");
        let later = format!("parts/frame_{:05}.csv", dir.list("parts").len() + 20);
        running.wait_until("more frames", |_| dir.path(&later).exists());
        running.signal("TERM");
        exits_with(1, running.end());
        assert!(dir.path("parts.checkpoint").exists());
    }

    #[test]
    fn a_killed_run_goes_on_from_its_last_checkpoint_unasked() {
        let dir = splash();
        let mut running = Running::start(endless(&dir, "--format vtk --checkpoint-every 5"));
        running.wait_until("a checkpoint", |_| dir.path("parts.checkpoint").exists());
        running.wait_until("frames after it", |_| dir.path("parts/frame_00160.vtk").exists());
        running.signal("KILL");
        running.end();
        assert_goes_on(&dir, "--format vtk");
        assert!(!dir.path(".millrace-parts.checkpoint.lock").exists());
    }

    #[test]
    fn frames_that_could_not_be_written_leave_no_gap() {
        let dir = splash();
        let mut running = Running::start(endless(&dir, "--format vtk --fps 200"));
        running.wait_until("frames", |_| dir.path("parts/frame_00020.vtk").exists());
        fs::rename(dir.path("parts"), dir.path("away")).unwrap();
        assert!(exits_with(1, running.end()).messages.contains("can't write parts/frame_"));
        fs::rename(dir.path("away"), dir.path("parts")).unwrap();
        assert_goes_on(&dir, "--format vtk --fps 200");
    }

    #[test]
    fn rows_that_could_not_be_written_leave_no_gap() {
        let dir = splash();
        dir.succeeds("run splash.toml --steps 5 --probes whole.csv");
        dir.fails(1, "run splash.toml --steps 5 --probes /dev/full --checkpoint saved", "No space");
        dir.succeeds("run saved --steps 5 --probes parts.csv");
        assert_eq!(dir.text("parts.csv"), dir.text("whole.csv"));
    }
}
