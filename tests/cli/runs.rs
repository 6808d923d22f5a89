//! What `run` does with a scene and its options.

use crate::support::{FALLING, TestDir, exits_with, mean};

#[test]
fn the_report_is_all_of_standard_output_and_adds_up() {
    let report = TestDir::new().report("run falling.toml --steps 20 --set solver.time_step=0.002");
    let number = |key: &str| report[key].as_f64().unwrap_or_else(|| panic!("no {key}"));
    assert_eq!(report["sharing"], "none");
    assert!(!report["device"].as_str().unwrap().is_empty());
    assert_eq!([number("particles"), number("steps")], [64.0, 20.0]);
    assert!((number("simulated_seconds") - 0.04).abs() < 1e-12);
    assert!((number("ms_per_step") * 20.0 / number("wall_seconds") - 1000.0).abs() < 1e-6);
    assert!(number("mean_iterations") >= 1.0);
    assert!((0.0..0.001).contains(&number("mean_compression")));
}

#[test]
fn particles_picks_the_spacing() {
    let dir = TestDir::new();
    let report = dir.report("run falling.toml --steps 0 --particles 1k");
    assert_eq!(report["particles"], 1000);
    assert!((report["spacing"].as_f64().unwrap() - 0.04).abs() < 1e-6);
    dir.fails(1, "run falling.toml --particles 1e13", "the largest count that fits");
}

#[test]
fn a_device_is_picked_by_name_or_refused() {
    let dir = TestDir::new();
    let name = dir.report("run falling.toml --steps 0")["device"].as_str().unwrap().to_owned();
    let mut command = dir.command("run falling.toml --steps 0 --device");
    assert!(exits_with(0, command.arg(&name).output().unwrap()).messages.contains(&name));
    dir.fails(1, "run falling.toml --device abacus", "abacus");
}

#[test]
fn a_force_file_adds_to_gravity() {
    let dir = TestDir::new();
    let force = "float3 force(float3 position, float3 velocity, float time) {\n  return PUSH;\n}";
    dir.write("wind.cl", force.replace("PUSH", "(float3)(2.0f, 9.81f, 0.0f)"));
    dir.succeeds("run falling.toml --seconds 0.2 --fps 5 --export out --force wind.cl");
    let frame = dir.table("out/frame_00001.csv");
    assert!((mean(&frame, "vx") - 0.4).abs() < 1e-3 && mean(&frame, "vy").abs() < 1e-3);

    dir.succeeds("run falling.toml --steps 1 --force wind.cl --checkpoint windy");
    assert!(dir.succeeds("run windy --steps 0").messages.contains("saved with a force file"));
    dir.write("broken.cl", force);
    dir.fails(1, "run falling.toml --force broken.cl", "broken.cl:2");
    dir.write("empty.cl", "");
    dir.fails(1, "run falling.toml --force empty.cl", "must define `float3 force(");
    dir.fails(1, "run falling.toml --force absent.cl", "can't read the force file absent.cl");
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let dir = TestDir::new();
    let windows = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let mesh = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let scene = |file: &str| format!("{FALLING}[[fluid]]\nmesh = {{ file = '{file}' }}\n");
    dir.write("drop.obj", mesh);
    dir.write("clean.toml", scene("drop.obj").replace("[1, 2, 1]", "[1.0, 2.0, 1.0]"));
    dir.write("мои сцены/形 状/Drop 1.OBJ", windows(mesh));
    dir.write("мои сцены/My Scene.TOML", windows(&scene("形 状\\Drop 1.OBJ")));

    dir.succeeds("run clean.toml --steps 0 --export clean");
    let mut command = dir.command("run --steps 0 --export saved");
    exits_with(0, command.arg("мои сцены/My Scene.TOML").output().unwrap());
    // The mesh holds 166.7 particles.
    assert!((64 + 165..=64 + 168).contains(&dir.table("clean/frame_00000.csv").len()));
    assert_eq!(dir.text("clean/frame_00000.csv"), dir.text("saved/frame_00000.csv"));
}

#[test]
fn a_setting_that_can_do_nothing_is_named() {
    let dir = TestDir::new();
    let warnings = |options: &str| {
        dir.report(&format!("run falling.toml --steps 0 {options}"))["warnings"].clone()
    };
    for (setting, more) in [
        ("solver.stiffness=1e7", ""),
        ("solver.tolerance=0.01", " --set solver.method=wcsph"),
        ("tank.capacity=1", ""),
        ("materials.watr.viscosity=1", ""),
        ("spacing=0.05", " --particles 100"),
    ] {
        let found = warnings(&format!("--set {setting}{more}"));
        assert!(found[0].as_str().unwrap().starts_with(&format!("--set {setting} ")), "{found}");
    }
    let used = "--set solver.tolerance=0.01 --set materials.water.density=900 --set spacing=0.05";
    assert_eq!(warnings(used), serde_json::json!([]));
}
