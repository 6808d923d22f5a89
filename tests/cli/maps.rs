//! `--maps`, as GDAL reads them.

use serde_json::{Value, json};

use crate::support::TestDir;

/// A dam break in a channel, with no friction.
const CHANNEL: &str = "spacing = 0.05
tank.size = [20, 1.5, 0.1]
materials.water.wall_friction = 0
fluid = [{ box = { min = [0, 0, 0], max = [7, 1, 0.1] } }]
probe = [{ name = 'flow', discharge.x = 5.05 }, { name = 'depth', height = { x = 5.05, z = 0.05 } }]";

/// Its coordinate system, and the east, the north and the value of each cell that has one.
fn read(dir: &TestDir, file: &str) -> (String, Vec<[f64; 3]>) {
    let mut map: Value = serde_json::from_str(&dir.gis("read", file)).unwrap();
    (map["crs"].as_str().unwrap().into(), serde_json::from_value(map["cells"].take()).unwrap())
}

#[test]
fn a_dam_break_has_ritters_depths_and_front_and_the_speed_that_probes_read() {
    let dir = TestDir::new();
    dir.write("channel.toml", CHANNEL);
    dir.succeeds("run channel.toml --seconds 2 --maps out/maps --probes probes.csv");
    let [depth, level, speed, arrival] = ["depth", "level", "speed", "arrival"]
        .map(|name| read(&dir, &format!("out/maps/{name}.tif")).1);
    assert_eq!(depth, level);
    let celerity = 9.81_f64.sqrt();
    let reach = depth.last().unwrap()[0] - 7.0;
    assert!((0.7..1.0).contains(&(reach / (2.0 * 2.0 * celerity))), "{reach}");
    let rows = dir.table("probes.csv");
    let measured =
        rows.iter().map(|row| row.number("flow") / (0.1 * row.number("depth"))).fold(0.0, f64::max);
    assert!(
        (speed[50][2] / measured - 1.0).abs() < 0.05,
        "{:?}, and not {measured} m/s",
        speed[50]
    );
    for ([x, _, depth], [.., arrival]) in depth.into_iter().zip(arrival) {
        let from_dam = x - 7.0;
        // Ritter's solution, at the end. Near the dam the flow is not shallow at first.
        let expected_depth = (2.0 * celerity - from_dam / 2.0).powi(2) / (9.0 * 9.81);
        if from_dam < -1.0 {
            assert!((depth - 1.0).abs() < 0.02 && arrival == 0.0, "{x}: {depth} m at {arrival} s");
        }
        if (2.0..8.0).contains(&from_dam) {
            assert!((depth - expected_depth).abs() < 0.03, "{x}: {depth} m");
            assert!(
                (0.0..0.3).contains(&(arrival - from_dam / (2.0 * celerity))),
                "{x}: {arrival} s"
            );
        }
    }
}

#[test]
fn a_pond_that_is_placed_on_the_map_lies_over_its_terrain() {
    let dir = TestDir::new();
    let degrees = [4e-5, 0.0, 10.0, 0.0, -2e-5, 60.0];
    let jobs = json!({
        "32632.tif": { "tags": { "AREA_OR_POINT": "Point" } },
        "4326.tif": { "crs": "EPSG:4326", "transform": degrees },
    });
    dir.gis("write", &jobs.to_string());
    for (code, [width, _, west, _, step, north]) in
        [(32632, [2.0, 0.0, 6e5, 0.0, -2.0, 5_200_060.0]), (4326, degrees)]
    {
        let place = |column: f64, row: f64| {
            format!("{}, {}", west + (column + 0.5) * width, north + (row + 0.5) * step)
        };
        let scene = format!(
            "spacing = 0.5
            tank.size = [46, 8, 30]
            solid = [{{ terrain = {{ file = '{code}.tif', crop = [{}, {}], position = [-1, -99, -2] }} }}]
            fluid = [{{ fill.map = [{}, 104] }}]
            probe = [{{ name = 'pond', height.map = [{}] }}]",
            place(13.0, 20.0),
            place(39.0, 3.0),
            place(25.0, 10.0),
            place(22.0, 11.5),
        );
        dir.write("pond.toml", scene);
        // The maps are written from the checkpoint, which has to know the coordinates.
        dir.succeeds(
            "run pond.toml --steps 1 --checkpoint pond.checkpoint --probes pond.csv --overwrite",
        );
        assert!((dir.table("pond.csv")[0].number("pond") - 1.0).abs() < 0.2);
        std::fs::remove_file(dir.path(&format!("{code}.tif"))).unwrap();
        dir.succeeds(&format!("run pond.checkpoint --steps 5 --maps {code}"));

        let [(crs, depths), (_, levels)] =
            ["depth", "level"].map(|name| read(&dir, &format!("{code}/{name}.tif")));
        assert_eq!(crs, format!("EPSG:{code}"));
        let errors = depths.iter().zip(&levels).map(|([x, y, depth], [.., level])| {
            let (column, row) = ((x - west) / width - 0.5, (y - north) / step - 0.5);
            let ground = 100.0 + ((column - 25.0).abs() + 2.0 * (row - 10.0).abs()) / 2.0;
            assert!(
                (level - depth - ground).abs() < 0.1,
                "{column}, {row}: {level} - {depth}, and not {ground}"
            );
            (level - 104.0).powi(2)
        });
        let error = (errors.sum::<f64>() / depths.len() as f64).sqrt();
        // The pond is a rhombus of 16 by 8 cells, each of which covers four columns or more.
        assert!(error < 0.1 && depths.len() > 210, "{error} m in {} cells", depths.len());
    }
}

#[test]
fn a_resumed_run_gives_the_same_maps_and_no_other_run_replaces_them() {
    let dir = TestDir::new();
    dir.write("channel.toml", CHANNEL);
    dir.succeeds("run channel.toml --steps 30 --maps whole");
    dir.succeeds("run channel.toml --steps 10 --maps parts --checkpoint early.checkpoint");
    dir.succeeds("run early.checkpoint --steps 10 --checkpoint late.checkpoint");
    dir.succeeds("run late.checkpoint --steps 10 --maps parts");
    assert_eq!(dir.list("parts"), ["arrival.tif", "depth.tif", "level.tif", "speed.tif"]);
    let are_same = || {
        dir.list("parts")
            .iter()
            .all(|name| dir.read(&format!("parts/{name}")) == dir.read(&format!("whole/{name}")))
    };
    assert!(are_same());

    for scene in ["channel.toml", "early.checkpoint", "falling.toml"] {
        dir.fails(1, &format!("run {scene} --steps 1 --maps parts"), "--overwrite");
    }
    dir.fails(
        1,
        "run channel.toml --maps sph --set solver.method=dfsph",
        "--maps needs the solver",
    );
    dir.fails(1, "run channel.toml --maps channel.toml", "needs a folder");
    std::fs::create_dir(dir.path("survey")).unwrap();
    dir.gis("write", r#"{ "survey/level.tif": {} }"#);
    dir.fails(1, "run channel.toml --maps survey --overwrite", "not a map that Millrace wrote");
    assert!(are_same());
    dir.succeeds("run channel.toml --steps 1 --maps parts --overwrite");
    assert!(!are_same());
}
