//! `--format usd`, as Pixar's USD reads it.

use crate::support::TestDir;

/// A splash in a tank that is away from the origin, with awkward names, a lamp and a moving camera.
const SCENE: &str = r##"spacing = 0.025
tank = { size = [0.8, 0.6, 0.3], position = [2, 0, 0] }
fluid = [{ box = { min = [0, 0, 0], max = [0.3, 0.4, 0.3] } }]
camera = { position = [2.4, 0.6, 2], target = [2.4, 0.2, 0.15], fov = 25 }
look = { environment = "white", sun_azimuth = 90, sun_elevation = 30 }
lamp = [{ area = { position = [0.4, 1, 0.1], direction = [0, -1, 0], width = 0.5, height = 0.2, power = 10 } }]
track = [{ key = "camera.position.x", points = [[0, 2.4], [0.4, 3.4]] }]
probe = [{ name = "p", pressure = { position = [0.1, 0.05, 0.15] } }]
[[solid]]
name = "1 pier"
box = { center = [0.45, 0.1, 0.15], size = [0.1, 0.2, 0.15] }
[[solid]]
name = "b\"all\\ @./x@ </World> {вода}"
sphere = { center = [0.15, 0.5, 0.15], radius = 0.08 }
density = 500
color = "#ff8000"
"##;

fn scene() -> TestDir {
    let dir = TestDir::new();
    dir.write("scene.toml", SCENE);
    dir
}

#[test]
fn a_stage_is_valid_and_has_the_runs_values() {
    let dir = scene();
    for format in ["usd", "csv"] {
        let outputs = format!("--export {format} --format {format} --probes {format}.csv");
        dir.succeeds(&format!("run scene.toml --seconds 0.4 --fps 20 {outputs}"));
    }
    assert!(dir.read("usd.csv") == dir.read("csv.csv"), "the export changed the run");
    dir.check("usd", "values usd");
}

#[test]
fn each_face_of_a_mixture_has_its_liquids_material() {
    let dir = TestDir::new();
    for format in ["usd", "csv"] {
        let export = format!("--export {format} --format {format} --set look.environment=white");
        dir.succeeds(&format!("run oil-on-water --particles 2k --steps 0 {export}"));
    }
    dir.check("usd", "mixture usd");
}

#[test]
fn a_mesh_keeps_its_colours_and_changes_its_shape() {
    let dir = TestDir::new();
    dir.write_growing_post();
    dir.write(
        "scene.toml",
        "spacing = 0.04\ntank.size = [0.6, 0.6, 0.4]\nlook.environment = 'white'
        fluid = [{ box = { min = [0, 0, 0], max = [0.6, 0.12, 0.4] } }]
        solid = [{ name = 'post', mesh = { file = 'post#.obj', fps = 2.5, position = [0.2, 0, 0.1] } }]",
    );
    dir.succeeds(
        "run scene.toml --seconds 0.2 --fps 10 --export usd --format usd --checkpoint half",
    );
    dir.succeeds("run half --seconds 0.2 --export usd");
    dir.check("usd", "deforming usd");
}

#[cfg(unix)]
#[test]
fn a_stage_follows_a_run_that_is_stopped_resumed_and_taken_back() {
    let dir = scene();
    let history = |folder: &str| -> [u64; 3] {
        serde_json::from_str(&dir.check("usd", &format!("history {folder}"))).unwrap()
    };
    dir.succeeds("run scene.toml --particles 300 --seconds 0.12 --fps 20 --export out --format usd --checkpoint early");
    let mut running = crate::running::Running::start(
        dir.command("run early --seconds 1e6 --export out --set solid.0.hidden=true"),
    );
    running.wait_until("a frame", |_| dir.path("out/frame_00005.usdc").exists());
    running.signal("INT");
    crate::support::exits_with(1, running.end());
    let [first, last, with_pier] = history("out");
    assert!(first == 0 && last >= 5 && with_pier == 2, "{first}, {last}, {with_pier}");

    dir.fails(1, "run early --steps 0 --export out", "frames from after");
    dir.succeeds("run early --steps 0 --export out --overwrite");
    assert_eq!(history("out"), [0, 2, 2]);
    dir.succeeds("run early --seconds 0.1 --export rest --format usd --fps 20");
    assert_eq!(history("rest"), [3, 4, 4]);

    // USD drops the comments of a stage that a user saves.
    let edited = dir.text("out/scene.usda").replace("# Millrace", "# Mine");
    dir.write("out/scene.usda", &edited);
    dir.fails(1, "run early --export out --overwrite", "scene.usda would be replaced");
    dir.succeeds("run falling.toml --steps 0 --export out --overwrite");
    assert_eq!(dir.list("out"), ["frame_00000.csv", "scene.usda"]);
    assert_eq!(dir.text("out/scene.usda"), edited);
}
