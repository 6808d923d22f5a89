use std::fs;

use crate::support::{EVERYTHING, FALLING, TestDir, mean};

#[test]
fn a_resumed_run_equals_an_unbroken_one_to_the_bit() {
    let dir = TestDir::new();
    dir.write("wheel.obj", include_str!("../../assets/meshes/wheel.obj"));
    dir.write("all.toml", EVERYTHING.replace("builtin:wheel", "wheel.obj"));
    let tuned = "all.toml --set gravity.x=1 --particles 1500";
    dir.succeeds(&format!("run {tuned} --steps 90 --checkpoint whole"));
    dir.succeeds(&format!("run {tuned} --steps 90 --export unbroken"));
    dir.succeeds(&format!("run {tuned} --steps 41 --checkpoint parts"));
    fs::remove_file(dir.path("all.toml")).unwrap();
    fs::remove_file(dir.path("wheel.obj")).unwrap();
    dir.succeeds("run parts --steps 49 --export resumed");
    dir.succeeds("run parts --steps 49 --checkpoint parts");

    assert!(dir.read("whole") == dir.read("parts"));
    let mut frames = dir.list("resumed");
    assert_eq!(frames.pop().unwrap(), "solids.csv");
    let poses = dir.text("resumed/solids.csv");
    assert!(dir.text("unbroken/solids.csv").ends_with(poses.split_once('\n').unwrap().1));
    assert!(frames.len() > 1 && frames[0] != "frame_00000.csv", "{frames:?}");
    for frame in &frames {
        assert!(dir.read(&format!("resumed/{frame}")) == dir.read(&format!("unbroken/{frame}")));
    }
    let last = dir.table(&format!("resumed/{}", frames.last().unwrap()));
    assert!(last.iter().any(|row| row.0["material"] == "syrup"), "the emitter took no part");
}

#[test]
fn version_1_opens_and_seconds_count_from_where_it_resumes() {
    let dir = TestDir::new();
    dir.write("old", include_bytes!("../fixtures/version-1.checkpoint"));
    let report = dir.report("run old --seconds 0.1 --fps 10 --export out");
    assert_eq!(report["method"], "dfsph");
    assert!((0.1..0.12).contains(&report["simulated_seconds"].as_f64().unwrap()));
    assert_eq!(dir.list("out"), ["frame_00002.csv", "solids.csv"]);
    dir.fails(2, "run old --particles 1000", "checkpoint");
    dir.fails(1, "run old --set spacing=0.1", "can't be changed");
    dir.write("cut", &dir.read("old")[..9000]);
    dir.fails(1, "run cut", "cut or damaged");
}

#[test]
fn a_setting_on_resuming_takes_effect_or_is_named_as_ignored() {
    let dir = TestDir::new();
    let solids = "[[solid]]\nname = 'roof'\nbox = { center = [0.5, 0.8, 0.5], size = [0.9, 0.2, 0.9] }\n\
                  [[solid]]\nsphere = { center = [0.1, 0.1, 0.1], radius = 0.1 }\ndensity = 500\n";
    dir.write("roof.toml", format!("{FALLING}{solids}"));
    dir.succeeds("run roof.toml --seconds 0.1 --checkpoint saved");
    let go_on = |source: &str, seconds: f64, setting: &str| {
        let export = "--fps 2 --export out --overwrite";
        let report =
            dir.report(&format!("run {source} --seconds {seconds} --set {setting} {export}"));
        (dir.table("out/frame_00001.csv"), report["warnings"].as_array().unwrap().clone())
    };
    let (flat, _) = go_on("saved", 0.4, "time_scale=1");
    // The water meets none of these before 0.1 s, so it must go as if the file had said so.
    for (setting, axis) in [
        ("solid.roof.box.rotation=0,0,30", "x"),
        ("solid.roof=", "y"),
        ("solid.2.box={min=[0,0.9,0],max=[1,1.05,1]}", "y"),
    ] {
        let (resumed, warnings) = go_on("saved", 0.4, setting);
        let (resumed, unbroken) =
            (mean(&resumed, axis), mean(&go_on("roof.toml", 0.5, setting).0, axis));
        let effect = (unbroken - mean(&flat, axis)).abs();
        assert!(
            effect > 0.05 && (resumed - unbroken).abs() < 0.2 * effect,
            "{setting}: {resumed}, {unbroken}"
        );
        // The roof does leave narrow gaps at the tank's sides.
        let is_gap = |warning: &str| warning.contains("leaves a gap");
        assert!(warnings.iter().all(|it| is_gap(it.as_str().unwrap())), "{warnings:?}");
    }
    assert!(go_on("saved", 0.4, "emitter.0.position=0.5,1.9,0.5").0.len() > flat.len());
    assert!(go_on("saved", 0.4, "tank.size.x=0.5").0.iter().all(|row| row.number("x") < 0.5));

    for key in ["fluid.0.velocity", "solid.1.velocity", "solid.1.spin"] {
        let (rows, warnings) = go_on("saved", 0.4, &format!("{key}=1,0,0"));
        let warning = warnings[0].as_str().unwrap();
        assert!(warning.contains(key) && warning.contains("is ignored"), "{warning}");
        assert!(mean(&rows, "x") == mean(&flat, "x"), "{key} was not ignored");
    }
}

#[cfg(unix)]
#[test]
fn the_hint_for_resuming_can_be_pasted() {
    let dir = TestDir::new();
    for name in ["my run", "it's \"$HOME\" *!", "-x"] {
        let mut command = dir.command("run falling.toml --steps 0");
        let ended = command.arg(format!("--checkpoint={name}")).output().unwrap();
        let said = crate::support::exits_with(0, ended).messages;
        let hint = said.split_once("to go on: millrace ").unwrap().1.lines().next().unwrap();
        let pasted = ["-c", &format!("\"$0\" {hint} --steps 0"), crate::support::PROGRAM];
        crate::support::exits_with(0, dir.tool("sh").args(pasted).output().unwrap());
    }
}

#[cfg(unix)]
mod signals {
    use std::process::Output;

    use crate::running::Running;
    use crate::support::{TestDir, exits_with};

    /// Starts an endless run, and sends it a signal once `file` exists.
    fn signalled(dir: &TestDir, arguments: &str, file: &str, signal: &str) -> Output {
        let command = dir.command(&format!("run falling.toml --seconds 1e6 {arguments}"));
        let mut running = Running::start(command);
        running.wait_until(file, |_| dir.path(file).exists());
        running.signal(signal);
        running.end()
    }

    #[test]
    fn ctrl_c_saves_the_very_state_that_the_run_had_reached() {
        let dir = TestDir::new();
        let arguments = "--export out --checkpoint stopped --report -";
        let said = exits_with(1, signalled(&dir, arguments, "out/frame_00001.csv", "INT"));
        let report: serde_json::Value = serde_json::from_str(&said.output).unwrap();
        assert!(said.messages.contains("interrupted at") && report["interrupted"] == true);
        dir.succeeds(&format!(
            "run falling.toml --steps {} --export more --checkpoint again",
            report["steps"]
        ));
        assert!(dir.read("stopped") == dir.read("again"));
    }

    #[test]
    fn ctrl_c_saves_even_if_no_checkpoint_was_asked_for() {
        let dir = TestDir::new();
        let said = exits_with(1, signalled(&dir, "--export out", "out/frame_00001.csv", "INT"));
        let saved = dir.list("").into_iter().find(|name| name.ends_with(".checkpoint")).unwrap();
        assert!(said.messages.contains(&saved));
        assert_eq!(dir.report(&format!("run {saved} --steps 1"))["particles"], 64);
    }

    #[test]
    fn a_killed_run_leaves_its_last_periodic_checkpoint_whole() {
        let dir = TestDir::new();
        let killed = signalled(&dir, "--checkpoint last --checkpoint-every 0.001", "last", "KILL");
        assert_eq!(killed.status.code(), None);
        assert_eq!(dir.report("run last --steps 1")["particles"], 64);
    }
}

#[test]
fn a_checkpoint_keeps_its_method_until_it_is_given_another() {
    let dir = TestDir::new();
    dir.write("old", include_bytes!("../fixtures/version-1.checkpoint"));
    dir.write("newer", include_bytes!("../fixtures/version-2.checkpoint"));
    for (call, method) in [
        ("run newer", "dfsph"),
        ("run old --checkpoint same", "dfsph"),
        ("run same --set solver.method=flip --checkpoint other", "flip"),
        ("run other", "flip"),
    ] {
        assert_eq!(dir.report(&format!("{call} --steps 2"))["method"], method, "{call}");
    }
}

#[test]
fn a_checkpoint_keeps_the_air_that_was_pumped_into_its_tank() {
    let dir = TestDir::new();
    dir.write("old", include_bytes!("../fixtures/version-2-air.checkpoint"));
    let table = dir.succeeds("run old --steps 2 --probes -").output;
    let pressure: f64 = table.trim_end().rsplit(',').next().unwrap().parse().unwrap();
    assert!((pressure / 25_960.0 - 1.0).abs() < 0.01, "{table}");
}

#[test]
fn a_checkpoint_keeps_the_heat_and_the_salt_that_its_liquid_has_taken_up() {
    let dir = TestDir::new();
    dir.write("old", include_bytes!("../fixtures/version-2-materials.checkpoint"));
    let table = dir.succeeds("run old --steps 2 --probes -").output;
    let last = table.lines().last().unwrap().split(',').skip(1);
    let readings = Vec::from_iter(last.map(|it| it.parse::<f64>().unwrap()));
    assert!((readings[0] - 30.4).abs() < 0.5 && (readings[1] - 4.6).abs() < 0.2, "{table}");
}

#[test]
fn tables_that_only_an_earlier_release_took_go_on_as_they_did() {
    let dir = TestDir::new();
    dir.write("old", include_bytes!("../fixtures/version-2-tables.checkpoint"));
    dir.succeeds("run old --steps 1 --checkpoint new");
    let said = dir.succeeds("run new --steps 1").messages;
    for reading in [
        "0 to 2 s; the time is `moment` in s; `a` in m/s², `b` in m/s², `c` in m/s²",
        "0 to 2 s; the time is `time (run 1)` in s; `mu (measured)` in Pa·s",
    ] {
        assert!(said.contains(reading), "{said}");
    }
}

#[test]
fn a_tank_that_is_made_too_small_is_refused() {
    let dir = TestDir::new();
    dir.succeeds("run falling.toml --steps 1 --checkpoint saved");
    assert_eq!(
        dir.report("run saved --steps 5 --set tank.size.y=1.3 --set fluid.0=")["particles"],
        64
    );
    dir.fails(
        1,
        "run saved --set tank.size=0.4,0.2,0.4 --set fluid.0=",
        "room for 50 % of the liquid",
    );
}
