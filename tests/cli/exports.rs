use std::fs;

use serde_json::{Value, json};

use crate::support::{FALLING, TestDir, exits_with, mean, python_tools};

#[test]
fn frame_k_is_the_state_at_k_over_fps() {
    let dir = TestDir::new();
    dir.succeeds("run falling.toml --seconds 0.3 --fps 10 --export slow");
    assert_eq!(dir.list("slow"), [0, 1, 2, 3].map(|k| format!("frame_0000{k}.csv")));
    let header = "id,x,y,z,vx,vy,vz,density,pressure,material\n";
    assert!(dir.text("slow/frame_00000.csv").starts_with(header));
    for k in 0..4 {
        let frame = dir.table(&format!("slow/frame_0000{k}.csv"));
        assert!((mean(&frame, "vy") + 0.981 * f64::from(k)).abs() < 1e-3, "frame {k}");
        assert!(frame.iter().map(|row| row.number("id")).eq((0..64).map(f64::from)));
    }
    // Faster than the solver steps.
    dir.succeeds("run falling.toml --seconds 0.3 --fps 500 --export fast");
    assert_eq!(dir.list("fast").len(), 151);
    assert_eq!(dir.text("fast/frame_00150.csv"), dir.text("slow/frame_00003.csv"));
}

#[test]
fn an_older_export_is_neither_joined_nor_deleted_unasked() {
    let dir = TestDir::new();
    dir.write("out/frame_00099.vtk", "# vtk DataFile Version 4.2\nMillrace at 3.3 s");
    dir.write("out/frame_notes.csv", "mine");
    dir.fails(1, "run falling.toml --steps 0 --export out", "--overwrite");
    dir.fails(1, "run falling.toml --export out --overwrite --particles 1e13", "too many");
    assert_eq!(dir.list("out"), ["frame_00099.vtk", "frame_notes.csv"]);
    dir.succeeds("run falling.toml --steps 0 --export out --overwrite");
    assert_eq!(dir.list("out"), ["frame_00000.csv", "frame_notes.csv"]);
    dir.succeeds("run falling.toml --steps 0 --export new --report new/report.json");
}

#[cfg(unix)]
#[test]
fn a_folder_takes_one_export_at_a_time() {
    let dir = TestDir::new();
    let endless = dir.command("run falling.toml --seconds 1e6 --fps 1 --export out --overwrite");
    let mut first = crate::running::Running::start(endless);
    first.wait_until("a frame", |_| dir.path("out/frame_00000.csv").exists());
    let second = "run falling.toml --steps 0 --export out --overwrite --format ply";
    dir.fails(1, &format!("{second} --checkpoint saved"), "another run is writing frames into");
    assert!(dir.path("out/frame_00000.csv").exists() && !dir.path("saved").exists());

    // A killed run holds the folder no longer.
    first.signal("KILL");
    first.end();
    dir.succeeds(second);
    let mut left = dir.list("out");
    left.retain(|name| !name.ends_with(".part"));
    assert_eq!(left, ["frame_00000.ply"]);
}

#[cfg(unix)]
#[test]
fn an_export_that_cant_fit_is_warned_of_with_its_size() {
    let dir = TestDir::new();
    assert!(
        !dir.succeeds("run falling.toml --seconds 0.1 --export small").messages.contains("free")
    );
    // 1,000 particles of 40 bytes, 1e12 times.
    for length in ["--seconds 1e9", "--steps 1000000000000 --set solver.time_step=0.001"] {
        let export = "--export out --overwrite --format ply --fps 1000 --particles 1k";
        let command = dir.command(&format!("run falling.toml {length} {export}"));
        crate::running::Running::start(command).wait_until("the warning", |said| {
            said.contains("frames need about 40.") && said.contains(" PB, and the disk of out has")
        });
    }
}

#[test]
fn a_materials_name_stays_text() {
    let dir = TestDir::new();
    for (index, (name, cell)) in [
        ("sea, \"salt\"", "sea, \"salt\""),
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("вода", "вода"),
    ]
    .into_iter()
    .enumerate()
    {
        dir.write("named.toml", format!("{FALLING}material = '{name}'\n[materials.'{name}']"));
        dir.succeeds(&format!("run named.toml --steps 0 --export {index}"));
        assert_eq!(dir.table(&format!("{index}/frame_00000.csv"))[0].0["material"], cell);
    }
}

#[test]
fn meshio_reads_vtk_and_ply_and_splashsurf_meshes_them() {
    const TO_JSON: &str = "import json, sys, meshio; mesh = meshio.read(sys.argv[1]); \
        arrays = dict(mesh.point_data, points=mesh.points); \
        print(json.dumps({name: array.tolist() for name, array in arrays.items()}))";
    let (dir, tools) = (TestDir::new(), python_tools());
    let read = |file: &str| -> Value {
        let ended = dir.tool(tools.join("python")).args(["-c", TO_JSON, file]).output();
        serde_json::from_str(&exits_with(0, ended.unwrap()).output).unwrap()
    };
    // By then it has hit the floor, so no column is all zeros.
    for format in ["csv", "vtk", "ply"] {
        let export = format!("--export {format} --format {format}");
        dir.succeeds(&format!("run falling.toml --seconds 0.52 --fps 25 {export}"));
    }
    let rows = dir.table("csv/frame_00013.csv");
    let (vtk, ply) = (read("vtk/frame_00013.vtk"), read("ply/frame_00013.ply"));
    assert!(mean(&rows, "pressure") > 0.0 && vtk["id"].as_array().unwrap().len() == rows.len());
    for (index, row) in rows.iter().enumerate() {
        let same = |found: &Value, column: &str| {
            assert_eq!(found.as_f64().unwrap() as f32, row.number(column) as f32, "{column}");
        };
        for (axis, (place, speed)) in [("x", "vx"), ("y", "vy"), ("z", "vz")].iter().enumerate() {
            same(&vtk["points"][index][axis], place);
            same(&ply["points"][index][axis], place);
            same(&vtk["velocity"][index][axis], speed);
            same(&ply[speed][index], speed);
        }
        for file in [&vtk, &ply] {
            ["id", "density", "pressure"].iter().for_each(|name| same(&file[name][index], name));
            assert_eq!(file["material"][index], 0);
        }
    }
    let series: Value = serde_json::from_slice(&dir.read("vtk/frames.vtk.series")).unwrap();
    assert_eq!(series["file-series-version"], "1.0");
    assert_eq!(series["files"][13], json!({ "name": "frame_00013.vtk", "time": 0.52 }));

    for frame in ["vtk/frame_00000.vtk", "ply/frame_00000.ply"] {
        let settings = "--particle-radius=0.05 --smoothing-length=2 --cube-size=0.5 -o surface.obj";
        let mut splashsurf = dir.tool(tools.join("pysplashsurf"));
        exits_with(
            0,
            splashsurf.args(["reconstruct", frame]).args(settings.split(' ')).output().unwrap(),
        );
        let surface = read("surface.obj");
        let heights =
            surface["points"].as_array().unwrap().iter().map(|at| at[1].as_f64().unwrap());
        let (low, high) =
            heights.fold((9.0_f64, 0.0_f64), |(low, high), y| (low.min(y), high.max(y)));
        assert!((low - 1.2).abs() < 0.05 && (high - 1.6).abs() < 0.05, "{low} to {high}");
        fs::remove_file(dir.path("surface.obj")).unwrap();
    }
}

/// Prints a mesh's volume, how many of its edges have no partner, and its mean velocity upwards.
const MEASURE_MESH: &str = "
import collections, meshio, numpy, sys
mesh = meshio.read(sys.argv[1])
faces = mesh.cells_dict['triangle']
edges = collections.Counter((f[k], f[k - 1]) for f in faces.tolist() for k in range(3))
unpaired = sum(count != edges[b, a] for (a, b), count in edges.items())
rising = mesh.point_data['vy'].mean() if mesh.point_data else 0
print([float(numpy.linalg.det(mesh.points[faces]).sum() / 6), unpaired, float(rising)])
";

#[test]
fn a_surface_is_manifold_keeps_the_volume_and_has_its_solids_beside_it() {
    let (dir, tools) = (TestDir::new(), python_tools());
    let measure = |file: &str| -> [f64; 3] {
        let ended = dir.tool(tools.join("python")).args(["-c", MEASURE_MESH, file]).output();
        serde_json::from_str(&exits_with(0, ended.unwrap()).output).unwrap()
    };
    dir.write(
        "splash.toml",
        "spacing = 0.04\ntank.size = [1.6, 1.2, 0.6]\n\
         [[fluid]]\nbox = { min = [0, 0.2, 0], max = [0.72, 1, 0.6] }\n\
         [[solid]]\nbox = { center = [1.2, 0.1, 0.3], size = [0.2, 0.2, 0.3] }\n",
    );
    dir.succeeds("run splash.toml --seconds 0.7 --fps 10 --export out --format surface");
    for frame in [1, 4, 7] {
        let [volume, unpaired, rising] = measure(&format!("out/frame_0000{frame}.ply"));
        assert!((volume / (0.72 * 0.8 * 0.6) - 1.0).abs() < 0.05, "{volume} m³ in frame {frame}");
        assert_eq!(unpaired, 0.0);
        assert!(frame > 1 || (rising + 0.981).abs() < 0.03, "it falls at {rising} m/s");
    }
    let meshes = String::from_iter((0..8).map(|frame| format!("out/frame_0000{frame}.ply ")));
    let volumes: Vec<f64> =
        serde_json::from_str(&dir.check("mesh", &(meshes + "out/solid_00000.ply"))).unwrap();
    assert!(volumes.len() == 9 && volumes.iter().all(|&volume| volume > 0.0), "{volumes:?}");
    let poses: Value = serde_json::from_str(&dir.text("out/solids_00007.json")).unwrap();
    assert_eq!(poses["solids"][0]["matrix"][0], json!([1.0, 0.0, 0.0, 1.2]));
    let [volume, ..] = measure(&format!("out/{}", poses["solids"][0]["file"].as_str().unwrap()));
    assert!((volume - 0.012).abs() < 1e-6);
    // The floor has a texture.
    let floor = format!("out/{}", poses["scenery"][0]["file"].as_str().unwrap());
    let read = "import meshio, sys; assert len(meshio.read(sys.argv[1]).point_data['s']) == 24";
    exits_with(0, dir.tool(tools.join("python")).args(["-c", read, &floor]).output().unwrap());
    assert!(
        dir.read("out/whitewater_00007.ply").len()
            > 10 * dir.read("out/whitewater_00000.ply").len()
    );

    dir.succeeds("run falling.toml --steps 0 --export out --overwrite");
    assert_eq!(dir.list("out"), ["frame_00000.csv"]);
}
