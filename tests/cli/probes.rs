use crate::support::{FALLING, TestDir, exits_with};

/// The front of a block that glides along x at 0.5 m/s, from 0.7 m.
fn gliding() -> TestDir {
    let dir = TestDir::new();
    let probes = "[[probe]]\nname = 'nose'\nfront = {}\n[[probe]]\nheight = { x = 1.98, z = 0.02 }";
    let falling = FALLING.replace("[1, 2, 1]", "[2, 2, 1]");
    dir.write(
        "glide.toml",
        format!("gravity = [0, 0, 0]\n{falling}velocity = [0.5, 0, 0]\n{probes}"),
    );
    dir
}

#[test]
fn probes_are_written_for_every_step() {
    let dir = gliding();
    dir.succeeds("run glide.toml --steps 10 --probes out.csv");
    assert!(dir.text("out.csv").starts_with("time,nose,height1\n0,"));
    let rows = dir.table("out.csv");
    assert!(rows.len() == 11 && rows[10].number("time") > 0.01);
    for row in rows {
        assert!((row.number("nose") - 0.7 - 0.5 * row.number("time")).abs() < 0.002);
        assert_eq!(row.number("height1"), 0.0);
    }
    let own = dir.report("run glide.toml --steps 10 --compare out.csv");
    assert!(own["comparison"][0]["largest_error"].as_f64().unwrap() < 1e-6);
}

#[test]
fn what_probes_writes_compares_whatever_the_names() {
    let dir = gliding();
    let names = [
        "123",
        "1,5",
        "#c",
        "gauge_s",
        "gauge_n",
        "level_min",
        "h_mm",
        "h (cm)",
        "time",
        "T",
        "=x",
        "'=x",
        " a ",
        "1 2 3",
        "a;1;2",
        "\"q\"",
        "-",
        "nan",
        "load_x",
        "\u{fffe}",
    ];
    // No two read the same.
    let probe = |(index, name): (usize, &&str)| {
        let name = serde_json::Value::from(*name);
        format!("[[probe]]\nname = {name}\nfront = {{ direction = [{index}, 9, 0] }}\n")
    };
    let load = "[[solid]]\nsphere = { center = [0, 0, 0], radius = 0.1 }\n\
                [[probe]]\nname = 'load'\nforce = { solid = 0 }\n";
    for (names, more) in [(&names[..], load), (&names[..1], ""), (&names[2..4], "")] {
        let probes: String = names.iter().enumerate().map(probe).collect();
        dir.write("named.toml", format!("{FALLING}{probes}{more}"));
        dir.succeeds("run named.toml --steps 10 --probes out.csv --overwrite");
        let report = dir.report("run named.toml --steps 10 --compare out.csv");
        let columns = report["comparison"].as_array().unwrap();
        assert_eq!(columns.len(), names.len() + if more.is_empty() { 0 } else { 3 });
        assert!(columns.iter().zip(names).all(|(found, name)| found["probe"] == *name), "{report}");
        for found in columns {
            assert!(found["points"] == 11 && found["largest_error"].as_f64().unwrap() < 1e-6);
        }
    }
    // A laboratory's heading still states its unit.
    dir.write("named.toml", dir.text("glide.toml").replace("nose", "h_mm"));
    dir.write("lab.csv", "time,h_mm\n0,700\n");
    let found = &dir.report("run named.toml --steps 0 --compare lab.csv")["comparison"][0];
    assert!(found["largest_error"].as_f64().unwrap() < 0.002, "{found}");
}

#[test]
fn a_dash_is_standard_output_and_never_a_file() {
    let dir = gliding();
    dir.succeeds("run glide.toml --steps 3 --probes out.csv");
    let said = dir.succeeds("run glide.toml --steps 3 --probes - --compare out.csv");
    assert!(said.output == dir.text("out.csv") && said.messages.contains("RMS error"));
    let periodic = "--checkpoint saved --checkpoint-every 0.001";
    let plot = dir.succeeds(&format!("run glide.toml --steps 3 --plot - {periodic}")).output;
    assert!(plot.starts_with("<svg") && plot.matches("</svg>").count() == 1);
    dir.fails(2, "run glide.toml --probes - --report -", "can't both go to standard output");
    for call in ["run glide.toml --checkpoint", "run glide.toml --export", "render glide.toml -o"] {
        dir.fails(2, &format!("{call} -"), "can't go to standard output");
    }
    assert!(!dir.path("-").exists());
}

#[test]
fn a_plot_is_well_formed_whatever_the_names() {
    let dir = gliding();
    dir.write("named.toml", dir.text("glide.toml").replace("nose", "a\u{fffe}\u{ffff}<&>"));
    dir.succeeds("run named.toml --steps 1 --plot out.svg");
    let parse = "import xml.etree.ElementTree as tree; \
                 assert 'a\\ufffd\\ufffd<&>' in tree.parse('out.svg').getroot().itertext()";
    exits_with(0, dir.tool("python3").args(["-c", parse]).output().unwrap());
}

#[cfg(unix)]
#[test]
fn the_table_and_the_series_are_added_to_and_whole_after_a_kill() {
    use std::io::Read;
    let dir = gliding();
    let outputs = "--probes out.csv --checkpoint saved --checkpoint-every 0.01 --export out";
    let command = dir.command(&format!("run glide.toml --seconds 1e6 {outputs} --format vtk"));
    let mut running = crate::running::Running::start(command);
    running.wait_until("frames", |_| dir.path("out/frame_00002.vtk").exists());
    let names = ["out.csv", "out/frames.vtk.series"];
    let opened = names.map(|name| std::fs::File::open(dir.path(name)).unwrap());
    let later = format!("out/frame_{:05}.vtk", dir.list("out").len() + 5);
    running.wait_until("more frames", |_| dir.path(&later).exists());
    running.signal("KILL");
    running.end();

    // A file that is written anew leaves the one that was opened behind.
    for (name, mut file) in names.into_iter().zip(opened) {
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        assert!(text == dir.text(name), "{name} was replaced");
    }
    let series: serde_json::Value = serde_json::from_slice(&dir.read(names[1])).unwrap();
    assert!(series["files"].as_array().unwrap().len() > 8);
    assert!(dir.table("out.csv").last().unwrap().number("time") > 0.2);
}

#[test]
fn measurements_are_compared_at_their_own_times() {
    let dir = gliding();
    // Off by 30 and 40 mm. The last line is later than the run.
    dir.write(
        "lab.csv",
        "Flume 2\r\n\r\nt (s);Nose (mm);wind\r\n0,05;755;1\r\n0,1;710;1\r\n9;0;1\r\n",
    );
    let report = dir.report("run glide.toml --seconds 0.2 --compare lab.csv --plot out.svg");
    let found = &report["comparison"][0];
    assert_eq!((&found["probe"], &found["points"]), (&"nose".into(), &2.into()));
    for (key, expected) in
        [("rms_error", 0.035_355), ("mean_error", 0.005), ("largest_error", 0.04)]
    {
        assert!((found[key].as_f64().unwrap() - expected).abs() < 0.002, "{found}");
    }
    assert!(dir.text("out.svg").contains("• measured"));

    let said = dir.succeeds("run glide.toml --seconds 0.2 --compare lab.csv");
    assert!(said.output.lines().any(|line| line.starts_with("nose") && line.contains("0.03")));
    assert!(said.messages.contains("no probe is named for `wind`"));

    // 0.75 m, a tenth of a second in.
    dir.write("feet.txt", "Moment (ticks)\tnose (ft)\tGage 2 (ft)\n100\t2.46\t0\n");
    let call = "run glide.toml --seconds 0.2 --compare feet.txt";
    dir.fails(1, call, "with --table and the key `time`");
    let found =
        &dir.report(&format!("{call} --table time=Moment --table time_unit=ms"))["comparison"][0];
    assert!(found["points"] == 1 && found["largest_error"].as_f64().unwrap() < 0.002, "{found}");
}

#[test]
fn measurements_that_fit_no_probe_are_refused() {
    let dir = gliding();
    dir.write("other.csv", "time,depth\n0,1\n");
    dir.fails(1, "run glide.toml --compare other.csv", "it has `depth`, and they are `nose`");
    dir.write("force.csv", "time,nose_N\n0,1\n");
    dir.fails(
        1,
        "run glide.toml --compare force.csv",
        "`nose_N` is in `N`, which can't be turned into m",
    );
    dir.write("ells.csv", "time,nose (ell),height1\n0,1,0\n");
    dir.fails(
        1,
        "run glide.toml --compare ells.csv",
        "`nose (ell)` is in `ell`, which is no known unit",
    );
    dir.fails(1, "run falling.toml --probes out.csv", "has no [[probe]]");
}

#[test]
fn converge_runs_three_spacings_and_the_thrust_on_a_dam_settles() {
    let dir = TestDir::new();
    dir.write(
        "dam.toml",
        "spacing = 0.04
        tank.size = [0.8, 0.48, 0.32]
        fluid = [{ box = { min = [0, 0, 0], max = [0.48, 0.32, 0.32] } }]
        solid = [{ box = { min = [0.48, -1, -1], max = [0.7, 1, 1] } }]
        probe = [{ name = 'dam', force = { solid = 0 } }]",
    );
    let table = dir.succeeds("run dam.toml --seconds 0.3 --converge").output;
    let rows = Vec::from_iter(table.lines().map(|it| Vec::from_iter(it.split_whitespace())));
    assert_eq!(rows[0][..7], ["probe", "0.04000", "m", "0.02828", "m", "0.02000", "m"]);
    let number = |row: usize, column: usize| rows[row][column].parse::<f64>().unwrap();
    let thrust = 0.5 * 1000.0 * 9.81 * 0.32 * 0.32 * 0.32;
    assert!((1..=3).all(|run| (number(1, run) / thrust - 1.0).abs() < 0.03), "{table}");
    assert!(rows.len() == 4 && number(1, 5) < 2.0 && number(3, 5) < 0.1, "{table}");
    dir.fails(1, "run falling.toml --converge", "has no [[probe]]");
    dir.fails(2, "run dam.toml --converge --probes -", "cannot be used with");
}
