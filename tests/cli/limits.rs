//! Scenes that ask too much, of the solver or of the device.

use serde_json::Value;

use crate::support::{Row, TestDir, exits_with, mean};

/// 512 particles that collapse.
const DAM: &str = "spacing = 0.05
[tank]
size = [1.0, 0.8, 0.4]
[[fluid]]
box = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] }
";

fn dam() -> TestDir {
    let dir = TestDir::new();
    dir.write("dam.toml", DAM);
    dir
}

/// Those of the report, each of which must be in the log too.
fn warnings(dir: &TestDir, arguments: &str) -> Vec<String> {
    let said = dir.succeeds(&format!("run dam.toml {arguments} --report -"));
    let report: Value = serde_json::from_str(&said.output).unwrap();
    let warnings: Vec<String> = serde_json::from_value(report["warnings"].clone()).unwrap();
    assert!(warnings.iter().all(|text| said.messages.contains(&format!("warning: {text}\n"))));
    warnings
}

#[test]
fn a_run_that_is_not_to_be_trusted_names_the_key_to_change() {
    let dir = dam();
    for (method, sound, broken, advice) in [
        ("dfsph", "time_step=0.005", "time_step=0.2", "trusted: shorten solver.time_step"),
        ("dfsph", "tolerance=1e-4", "tolerance=1e-6", "converges: raise solver.tolerance"),
        ("wcsph", "stiffness=4e5", "stiffness=3e4", "would be: raise solver.stiffness"),
    ] {
        let run = |setting| {
            let settings = format!("--set solver.method={method} --set solver.{setting}");
            warnings(&dir, &format!("--seconds 0.8 {settings}"))
        };
        assert_eq!(run(sound), [""; 0]);
        let found = run(broken);
        assert_eq!(found.iter().filter(|text| text.contains(advice)).count(), 1, "{found:?}");
    }
    let softest = "run dam.toml --seconds 2 --set solver.method=wcsph --set solver.stiffness=1";
    let said = dir.fails(1, softest, "became unstable");
    assert!(said.ends_with("raise solver.stiffness\n"), "{said}");
}

#[test]
fn in_sph_the_lightest_and_the_smallest_bodies_stay_calm() {
    let dir = dam();
    for method in ["dfsph", "wcsph"] {
        for (radius, rest, is_raised) in [
            (0.1, "density=0.1", true),
            (0.1, "density=500,hollow=1e-6", true),
            (0.01, "density=500", false),
        ] {
            let ball =
                format!("solid.0={{sphere={{center=[0.2,0.2,0.2],radius={radius}}},{rest}}}");
            let export = "--seconds 0.5 --fps 2 --export out --overwrite";
            let found =
                warnings(&dir, &format!("--set solver.method={method} --set {ball} {export}"));
            assert_eq!(found.len(), usize::from(is_raised), "{method}, {ball}: {found:?}");
            assert!(found.iter().all(|text| text.contains("`solid.0.density`")));
            // The whole fall gives 2.8 m/s.
            let rows = dir.table("out/frame_00001.csv");
            let speed = |row| {
                ["vx", "vy", "vz"]
                    .map(|axis| Row::number(row, axis).powi(2))
                    .iter()
                    .sum::<f64>()
                    .sqrt()
            };
            assert!(
                rows.iter().all(|row| speed(row) < 5.0) && mean(&rows, "y") < 0.2,
                "{method}, {ball}"
            );
        }
    }
}

#[test]
fn a_scene_that_doesnt_fit_names_the_key_that_is_to_blame() {
    let dir = dam();
    let nozzle = "--set emitter.0.position=0.5,0.6,0.2";
    let said = dir.fails(
        1,
        "run dam.toml --set solver.method=dfsph --set tank.size=1000,1000,1000",
        "`tank.size`",
    );
    assert!(!said.contains("--particles"), "no count would fit: {said}");
    dir.fails(
        1,
        &format!("run dam.toml {nozzle} --set emitter.0.diameter=1e4"),
        "`emitter.0` is 10000 m across",
    );
    let roomy = format!(
        "run dam.toml {nozzle} --set tank.size=5,5,5 --set tank.capacity=125 --set spacing=0.005"
    );
    dir.fails(1, &roomy, "Set a lower `tank.capacity`");

    let found = warnings(&dir, &format!("{nozzle} --set tank.capacity=1e15 --steps 1"));
    assert!(
        found[0].ends_with("`tank.capacity` is more than the tank holds, and is taken as 0.32 m³")
    );

    dir.succeeds("run dam.toml --set solver.method=dfsph --steps 0 --checkpoint saved");
    let said = dir.fails(1, "run saved --set tank.size=200,200,200", "`tank.size`");
    assert!(!said.contains("--particles"), "a checkpoint takes no count: {said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_want_of_memory_is_an_error_whose_advice_works() {
    let dir = dam();
    let run = |code, megabytes: u32, arguments: &str| {
        let call = format!("\"$0\" run {arguments} --device cpu --steps 0");
        let script = format!("ulimit -v {megabytes}000; exec {call}");
        let mut shell = dir.tool("sh");
        shell.args(["-c", &script, crate::support::PROGRAM]);
        // Each thread takes address space.
        shell.env("POCL_MAX_PTHREAD_COUNT", "2").env("MALLOC_ARENA_MAX", "2");
        exits_with(code, shell.output().unwrap()).messages
    };
    let said = run(1, 1200, "dam.toml --particles 20M");
    let advice = said.split_once("Use --particles ").expect(&said).1.split(',').next().unwrap();
    assert!(advice.parse::<u32>().unwrap() > 100_000, "{said}");
    run(0, 1200, &format!("dam.toml --particles {advice}"));

    // A checkpoint gets as far as the driver.
    dir.succeeds(
        "run dam.toml --set solver.method=dfsph --particles 2M --steps 0 --checkpoint big",
    );
    let said = run(1, 800, "big");
    assert!(said.contains("MEMORY") || said.contains("ALLOCATION_FAILURE"), "{said}");
}

#[test]
fn kernels_that_allow_only_groups_of_one_give_the_same_water() {
    let dir = TestDir::new();
    let [usual, alone] = [("128", "usual"), ("1", "alone")].map(|(largest, name)| {
        let call =
            format!("run dam-break --particles 500 --seconds 0.1 --fps 10 -v --export {name}");
        let mut command = dir.command(&format!("{call} --device pocl --format csv"));
        let said =
            exits_with(0, command.env("POCL_MAX_WORK_GROUP_SIZE", largest).output().unwrap());
        assert_eq!(said.messages.contains("for work-groups of 1"), largest == "1");
        let rows = dir.table(&format!("{name}/frame_00001.csv"));
        ["vx", "vy"].map(|column| mean(&rows, column))
    });
    for (usual, alone) in usual.into_iter().zip(alone) {
        assert!((alone / usual - 1.0).abs() < 1e-3, "{alone} against {usual}");
    }
}

#[test]
fn motions_and_liquids_that_no_solver_can_follow_are_limited_and_named() {
    let dir = dam();
    let ball = "[[solid]]\nsphere = { center = [0.7, 0.3, 0.2], radius = 0.1 }\n";
    let foam = "[materials.foam]\ndensity = 10\n[[fluid]]\nmaterial = 'foam'
        box = { min = [0, 0.4, 0], max = [0.4, 0.6, 0.4] }\n";
    for (more, settings, said) in [
        (ball, "solid.0.oscillate.amplitude=1e5,0,0", "`solid.0.oscillate.amplitude` is taken as"),
        ("", "tank.rock.amplitude=0,0,10 --set tank.rock.frequency=1000", "`tank.rock.amplitude`"),
        (foam, "solver.method=dfsph", "so that is taken as 50"),
    ] {
        dir.write("dam.toml", format!("{DAM}{more}"));
        let warnings = warnings(&dir, &format!("--seconds 0.3 --set {settings}")).concat();
        assert!(warnings.contains(said), "{warnings}");
    }
}
