//! Whatever goes wrong ends in a message with its cause, and loses nothing.

use crate::support::{FALLING, TestDir, exits_with};

#[test]
fn a_bad_scene_gets_its_line_and_its_cause() {
    let dir = TestDir::new();
    dir.write("bad.toml", FALLING.replace("size", "sise"));
    let message = dir.fails(1, "run bad.toml", "bad.toml:3: unknown key `tank.sise`");
    assert!(message.contains("`size`") && message.contains("3 | sise = [1, 2, 1]"), "{message}");
    dir.write("huge.toml", "#".repeat(5_000_000));
    dir.fails(1, "run huge.toml", "the limit of 4 MB");
    dir.fails(1, "run absent.toml", "can't read the scene absent.toml");
    dir.fails(1, "run dam-brake", "the nearest is `dam-break`");
    dir.fails(1, "run falling.toml --set tank.size=1e5,1e5,1e5", "tank");
}

#[test]
fn an_output_with_nowhere_to_go_is_refused_before_the_work() {
    let dir = TestDir::new();
    for option in ["--report absent/a", "--checkpoint absent/a", "--checkpoint ."] {
        let message = dir.fails(1, &format!("run falling.toml {option}"), "can't write");
        assert!(!message.contains("particles"), "{message}");
    }
    dir.fails(1, "run falling.toml --export falling.toml", "can't export into");
}

#[test]
fn a_failed_step_keeps_the_readings_and_the_old_checkpoint() {
    let dir = TestDir::new();
    dir.write("probed.toml", format!("{FALLING}[[probe]]\nfront = {{}}"));
    dir.write(
        "late.cl",
        "float3 force(float3 p, float3 v, float t) { return t > 0.05f ? NAN : 0.0f; }",
    );
    dir.succeeds("run probed.toml --steps 0 --checkpoint saved");
    let older = dir.read("saved");
    let arguments = "run probed.toml --force late.cl --probes out.csv --checkpoint saved";
    dir.fails(1, &format!("{arguments} --report report.json"), "the force file returned NaN");
    let report: serde_json::Value = serde_json::from_slice(&dir.read("report.json")).unwrap();
    assert!(report["errors"][0].as_str().unwrap().contains("became unstable"), "{report}");
    assert!(report["simulated_seconds"].as_f64().unwrap() > 0.04);
    assert!(dir.read("saved") == older);
    assert!(dir.table("out.csv").last().unwrap().number("time") > 0.04);
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    for arguments in ["scenes", "completions bash", "run falling.toml --steps 0 --report -"] {
        let (dir, (_, closed)) =
            (TestDir::new(), std::io::pipe().map(|(a, b)| (drop(a), b)).unwrap());
        let said = exits_with(1, dir.command(arguments).stdout(closed).output().unwrap());
        assert!(said.messages.contains("can't write to standard output"), "{}", said.messages);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_old_file_whole() {
    let dir = TestDir::new();
    dir.succeeds("run falling.toml --steps 0 --checkpoint saved");
    let older = dir.read("saved");
    // A limit on file size stands in for the disk. It leaves room for the driver's own files.
    for (output, file) in [("--checkpoint saved", "saved"), ("--export out", "frame_00000.csv")] {
        let call = "\"$0\" run falling.toml --particles 400k --steps 0 --overwrite";
        let script = format!("trap '' XFSZ; ulimit -f 20000; exec {call} {output}");
        let mut shell = dir.tool("sh");
        shell.args(["-c", &script, crate::support::PROGRAM]).env("TMPDIR", dir.path(""));
        let message = exits_with(1, shell.output().unwrap()).messages;
        assert!(message.contains(&format!("{file}: File too large")), "{message}");
    }
    assert!(dir.read("saved") == older);
    assert_eq!((dir.list("").len(), dir.list("out").len()), (3, 0));
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_fails_costs_none_of_the_others() {
    let dir = TestDir::new();
    dir.write("probed.toml", format!("{FALLING}[[probe]]\nfront = {{}}"));
    let outputs = ["--checkpoint", "--probes", "--plot", "--report"];
    for (round, full) in outputs.into_iter().enumerate() {
        let name = |option: &str| match option == full {
            true => "/dev/full".into(),
            false => format!("{round}{option}"),
        };
        let named = outputs.map(|option| format!("{option} {}", name(option))).join(" ");
        let arguments = format!("run probed.toml --seconds 0.1 --fps 10 --export {round} {named}");
        let said = dir.fails(1, &arguments, "/dev/full: No space left");
        // The table is written as the run goes, so its failure stops the run at the first frame.
        assert_eq!(dir.list(&round.to_string()).len(), if full == "--probes" { 1 } else { 2 });
        for option in outputs.into_iter().filter(|option| *option != full) {
            assert!(dir.read(&name(option)).len() > 50, "{option} was lost with {full}");
        }
        let saved = said.split_once("to go on: millrace ").unwrap().1.lines().next().unwrap();
        assert_eq!(dir.report(&format!("{saved} --steps 0"))["particles"], 64);
    }
}

#[cfg(unix)]
#[test]
fn a_failed_export_ends_the_run_with_its_state_readings_and_report() {
    let dir = TestDir::new();
    dir.write("probed.toml", format!("{FALLING}[[probe]]\nfront = {{}}"));
    let outputs = "--export out --checkpoint saved --probes out.csv --report -";
    let command = dir.command(&format!("run probed.toml --seconds 1e6 {outputs}"));
    let mut running = crate::running::Running::start(command);
    running.wait_until("a frame", |_| dir.path("out/frame_00001.csv").exists());
    std::fs::rename(dir.path("out"), dir.path("gone")).unwrap();
    let said = exits_with(1, running.end());

    let report: serde_json::Value = serde_json::from_str(&said.output).unwrap();
    assert!(report["errors"][0].as_str().unwrap().contains("can't write out/frame_"), "{report}");
    assert_eq!(report["steps"], dir.table("out.csv").len() - 1);
    // Only then are the frames that it lacks no longer in the checkpoint.
    std::fs::rename(dir.path("gone"), dir.path("out")).unwrap();
    dir.succeeds("run saved --steps 0 --export out --checkpoint saved");
    let steps = &report["steps"];
    dir.succeeds(&format!("run probed.toml --steps {steps} --export more --checkpoint again"));
    assert!(dir.read("saved") == dir.read("again"));
}
