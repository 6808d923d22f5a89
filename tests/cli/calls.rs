//! Commands that simulate nothing, and wrong calls.

use crate::support::TestDir;

#[test]
fn every_listed_scene_prints_as_a_file_that_starts_the_same() {
    let dir = TestDir::new();
    let list = dir.succeeds("scenes").output;
    assert!(list.starts_with("mill "), "{list}");
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        assert!(dir.succeeds(&format!("scenes {name}")).output.contains("[tank]"), "{name}");
    }
    dir.write("copy.toml", dir.succeeds("scenes dam-break").output);
    dir.succeeds("run dam-break --particles 500 --steps 0 --export built-in");
    dir.succeeds("run copy.toml --particles 500 --steps 0 --export copy");
    assert_eq!(dir.text("built-in/frame_00000.csv"), dir.text("copy/frame_00000.csv"));
}

#[test]
fn a_wrong_call_exits_with_2() {
    let dir = TestDir::new();
    for (arguments, cause) in [
        ("run", "<SCENE>"),
        ("--particles 9 run falling.toml", "must come after 'run'"),
        ("scenes dambreak", "the nearest is `dam-break`"),
        ("run falling.toml --seconds 1 --steps 1", "cannot be used with"),
        ("run falling.toml --seconds nan", "must be a number from 0"),
        ("run falling.toml --export a --fps 0", "must be a number from 0.001"),
        ("run falling.toml --export a --format xyz", "csv, vtk, ply"),
        ("run falling.toml --particles 0", "whole number above 0"),
        ("run falling.toml --set gravity", "KEY=VALUE"),
        ("run falling.toml --set gravty=0,0,0", "the nearest known one is `gravity`"),
        ("run falling.toml --report ./falling.toml", "would be overwritten"),
        ("run falling.toml --checkpoint falling.toml", "would be overwritten"),
        ("run falling.toml --checkpoint a --report a", "would be overwritten"),
        ("render falling.toml -o a.png --report falling.toml", "would be overwritten"),
        ("render falling.toml -o a.png --report ./a.png", "would be overwritten"),
        ("falling.toml --report falling.toml", "would be overwritten"),
        ("--screenshot a.png --report a.png", "would be overwritten"),
    ] {
        dir.fails(2, arguments, cause);
    }
    assert_eq!(dir.list(""), ["falling.toml"]);
}

#[test]
fn a_mistyped_command_is_blamed_and_not_what_follows_it() {
    let dir = TestDir::new();
    for (arguments, nearest) in [
        ("rnder falling.toml", "render"),
        ("-q rnder falling.toml --output a.png", "render"),
        ("rnu dam-break", "run"),
        ("docter", "doctor"),
        ("validte --help", "validate"),
        ("dam-brake falling.toml", "dam-break"),
    ] {
        dir.fails(2, arguments, &format!("the nearest is `{nearest}`"));
    }
    dir.fails(1, "dam-brake", "the nearest is `dam-break`");
    dir.fails(1, "pool", "`millrace scenes` lists them all");
    dir.fails(2, "dam-break falling.toml", "unexpected argument 'falling.toml'");
    dir.write("rnder", "[tank]\nsise = 1");
    dir.fails(1, "rnder", "rnder:2");
}

#[test]
fn quiet_says_nothing_wherever_it_stands() {
    for arguments in ["-q run falling.toml --steps 1", "run falling.toml --steps 1 --quiet"] {
        assert_eq!(TestDir::new().succeeds(arguments).messages, "");
    }
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let dir = TestDir::new();
    for command in ["", "run ", "scenes ", "import "] {
        let help = dir.succeeds(&format!("{command}--help")).output;
        let examples = help.split_once("Example").unwrap().1;
        assert!(examples.contains(&format!("millrace {command}")), "{help}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(dir.succeeds(&format!("completions {shell}")).output.contains("checkpoint-every"));
    }
}

#[test]
fn a_splishsplash_scene_runs_the_same_as_its_import() {
    let dir = TestDir::new();
    let json = r#"{
        "Configuration": { "particleRadius": 0.05, "enableZSort": true },
        "Materials": [{ "id": "Fluid", "viscosityMethod": 0 }],
        "RigidBodies": [{ "geometryFile": "UnitBox.obj", "scale": [2, 1, 1], "mapInvert": 1 }],
        "FluidBlocks": [{ "start": [-1, -0.5, -0.5], "end": [-0.5, 0, 0.5] }]
    }"#;
    dir.write("Dam.JSON", format!("\u{feff}{}", json.replace('\n', "\r\n")));
    let imported = dir.succeeds("import Dam.JSON");
    assert!(imported.output.contains("# - Ignored in Configuration: enableZSort."));
    dir.write("dam.toml", imported.output);
    let direct = dir.succeeds("run Dam.JSON --seconds 0.1 --fps 10 --export direct");
    assert!(direct.messages.contains("enableZSort"));
    dir.succeeds("run dam.toml --seconds 0.1 --fps 10 --export imported");
    assert_eq!(dir.table("direct/frame_00001.csv").len(), 250);
    assert_eq!(dir.text("direct/frame_00001.csv"), dir.text("imported/frame_00001.csv"));

    dir.write("flat.json", json.replace("enableZSort", "sim2D"));
    dir.succeeds("run flat.json --seconds 0.4 --fps 5 --export flat");
    let flat = dir.table("flat/frame_00002.csv");
    assert!(flat.len() == 5 * 5 * 2 && flat.iter().any(|row| row.number("x") > 0.8));
}
