use std::fs;

use crate::support::{Desk, EVERYTHING};

#[test]
fn a_resumed_run_equals_an_unbroken_one_to_the_bit() {
    let desk = Desk::new();
    desk.write("wheel.obj", include_str!("../../assets/meshes/wheel.obj"));
    desk.write("all.toml", EVERYTHING.replace("builtin:wheel", "wheel.obj"));
    let tuned = "all.toml --set gravity.x=1 --particles 1500";
    desk.succeeds(&format!("run {tuned} --steps 90 --checkpoint whole --export unbroken"));
    desk.succeeds(&format!("run {tuned} --steps 41 --checkpoint parts"));
    fs::remove_file(desk.path("all.toml")).unwrap();
    fs::remove_file(desk.path("wheel.obj")).unwrap();
    desk.succeeds("run parts --steps 49 --checkpoint parts --export resumed");

    assert!(desk.read("whole") == desk.read("parts"));
    let frames = desk.list("resumed");
    assert!(frames.len() > 1 && frames[0] != "frame_00000.csv", "{frames:?}");
    for frame in &frames {
        assert!(desk.read(&format!("resumed/{frame}")) == desk.read(&format!("unbroken/{frame}")));
    }
    let last = desk.table(&format!("resumed/{}", frames.last().unwrap()));
    assert!(last.iter().any(|row| row.0["material"] == "syrup"), "the emitter took no part");
}

#[test]
fn version_1_opens_and_seconds_count_from_where_it_resumes() {
    let desk = Desk::new();
    desk.write("old", include_bytes!("../fixtures/version-1.checkpoint"));
    let report = desk.report("run old --seconds 0.1 --fps 10 --export out");
    assert!((0.1..0.12).contains(&report["simulated_seconds"].as_f64().unwrap()));
    assert_eq!(desk.list("out"), ["frame_00002.csv"]);
    desk.fails(2, "run old --particles 1000", "checkpoint");
    desk.fails(1, "run old --set spacing=0.1", "can't be changed");
    desk.write("cut", &desk.read("old")[..9000]);
    desk.fails(1, "run cut", "cut or damaged");
}

#[cfg(unix)]
#[test]
fn the_hint_for_resuming_can_be_pasted() {
    let desk = Desk::new();
    for name in ["my run", "it's \"$HOME\" *!", "-x"] {
        let mut command = desk.command("run falling.toml --steps 0");
        let ended = command.arg(format!("--checkpoint={name}")).output().unwrap();
        let said = crate::support::exits_with(0, ended).messages;
        let hint = said.split_once("to go on: millrace ").unwrap().1.lines().next().unwrap();
        let pasted = ["-c", &format!("\"$0\" {hint} --steps 0"), crate::support::PROGRAM];
        crate::support::exits_with(0, desk.tool("sh").args(pasted).output().unwrap());
    }
}

#[cfg(unix)]
mod signals {
    use std::process::Output;

    use crate::running::Running;
    use crate::support::{Desk, exits_with};

    /// Starts an endless run, and sends it a signal once `file` exists.
    fn signalled(desk: &Desk, arguments: &str, file: &str, signal: &str) -> Output {
        let command = desk.command(&format!("run falling.toml --seconds 1e6 {arguments}"));
        let mut running = Running::start(command);
        running.wait_until(file, |_| desk.path(file).exists());
        running.signal(signal);
        running.end()
    }

    #[test]
    fn ctrl_c_saves_the_very_state_that_the_run_had_reached() {
        let desk = Desk::new();
        let arguments = "--export out --checkpoint stopped --report -";
        let said = exits_with(1, signalled(&desk, arguments, "out/frame_00001.csv", "INT"));
        let report: serde_json::Value = serde_json::from_str(&said.output).unwrap();
        assert!(said.messages.contains("interrupted at") && report["interrupted"] == true);
        desk.succeeds(&format!("run falling.toml --steps {} --checkpoint again", report["steps"]));
        assert!(desk.read("stopped") == desk.read("again"));
    }

    #[test]
    fn ctrl_c_saves_even_if_no_checkpoint_was_asked_for() {
        let desk = Desk::new();
        let said = exits_with(1, signalled(&desk, "--export out", "out/frame_00001.csv", "INT"));
        let saved = desk.list("").into_iter().find(|name| name.ends_with(".checkpoint")).unwrap();
        assert!(said.messages.contains(&saved));
        assert_eq!(desk.report(&format!("run {saved} --steps 1"))["particles"], 64);
    }

    #[test]
    fn a_killed_run_leaves_its_last_periodic_checkpoint_whole() {
        let desk = Desk::new();
        let killed = signalled(&desk, "--checkpoint last --checkpoint-every 0.001", "last", "KILL");
        assert_eq!(killed.status.code(), None);
        assert_eq!(desk.report("run last --steps 1")["particles"], 64);
    }
}
