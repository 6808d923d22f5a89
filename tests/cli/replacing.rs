//! No output replaces a file of another kind.

use crate::resuming::splash;

#[test]
fn an_output_replaces_only_its_own_kind_even_with_overwrite() {
    let dir = splash();
    let options = ["--checkpoint", "--probes", "--plot", "--report"];
    let all = options.map(|option| format!("{option} own{option}")).join(" ");
    dir.succeeds(&format!("run splash.toml --steps 1 {all}"));
    dir.write("gauges.csv", "time,p\n0.0,1.50\n");
    dir.write("drawing.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>\n");
    dir.write("settings.json", "{\n  \"version\": 1\n}\n");
    dir.write("empty", "");
    for option in options {
        let ours = options.iter().filter(|it| **it != option).map(|it| format!("own{it}"));
        for name in ours
            .chain(["falling.toml", "gauges.csv", "drawing.svg", "settings.json"].map(String::from))
        {
            let before = dir.read(&name);
            let call = format!("run splash.toml --steps 1 --overwrite {option} {name}");
            dir.fails(1, &call, &format!("{name} would be replaced, and it is not a"));
            assert!(dir.read(&name) == before);
        }
    }
    dir.succeeds(&format!("run splash.toml --steps 2 --overwrite {all}"));
    dir.succeeds(&format!("run splash.toml --steps 2 {}", all.replace("own--checkpoint", "empty")));

    // A hydrograph looks much as our table does.
    dir.write("inflow.csv", "time,Q\n0,0.01\n");
    dir.fails(1, "run splash.toml --probes inflow.csv", "is of other probes");
    // So do measurements that are headed for `--compare`.
    let header = String::from_utf8(dir.read("own--probes")).unwrap();
    let probe = header.lines().next().unwrap().split(',').nth(1).unwrap();
    dir.write("lab.csv", format!("time,{probe}\n0,0.4\n0.5,0.21\n1,0.175\n"));
    dir.fails(1, "run splash.toml --probes lab.csv", "has round numbers");
    dir.write("lab.csv", format!("time,{probe},other\n0,0.12345678,1\n"));
    dir.fails(1, "run splash.toml --probes lab.csv", "is of other probes");
}

#[test]
fn a_users_file_is_not_deleted_for_its_name() {
    let dir = splash();
    for name in [
        "solids.csv",
        "frame_00001.csv",
        "solid_00000.ply",
        "frame_00001.usdc",
        "texture_00001.jpg",
        "sky_00001.hdr",
        "frame_00001.vti",
    ] {
        dir.write(&format!("{name}.d/{name}"), "mine");
        dir.fails(
            1,
            &format!("run splash.toml --export {name}.d --overwrite"),
            "it is not part of an export",
        );
    }
}

#[test]
fn pictures_videos_and_plots_of_other_commands_are_as_careful() {
    let dir = splash();
    for (call, name) in [
        ("render splash.toml -o", "a.png"),
        ("render splash.toml -o", "a.exr"),
        ("render splash.toml -o", "a.mp4"),
        ("render splash.toml -o b.png --report", "a.json"),
        ("splash.toml --screenshot", "a.jpg"),
        ("splash.toml --report", "b.json"),
    ] {
        dir.write(name, "notes");
        dir.fails(1, &format!("{call} {name}"), "would be replaced");
    }
    dir.write("plots/buoyancy.svg", "notes");
    dir.fails(1, "validate buoyancy --plots plots", "would be replaced");
}
