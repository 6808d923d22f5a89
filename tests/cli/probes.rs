use crate::support::{Desk, FALLING};

/// The front of a block that glides along x at 0.5 m/s, from 0.7 m.
fn gliding() -> Desk {
    let desk = Desk::new();
    let probes = "[[probe]]\nname = 'nose'\nfront = {}\n[[probe]]\nheight = { x = 0.02, z = 0.02 }";
    desk.write(
        "glide.toml",
        format!("gravity = [0, 0, 0]\n{FALLING}velocity = [0.5, 0, 0]\n{probes}"),
    );
    desk
}

#[test]
fn probes_are_written_for_every_step() {
    let desk = gliding();
    desk.succeeds("run glide.toml --steps 10 --probes out.csv");
    assert!(desk.text("out.csv").starts_with("time,nose,height1\n0,"));
    let rows = desk.table("out.csv");
    assert!(rows.len() == 11 && rows[10].number("time") > 0.01);
    for row in rows {
        assert!((row.number("nose") - 0.7 - 0.5 * row.number("time")).abs() < 0.002);
        assert_eq!(row.number("height1"), 0.0);
    }
    let own = desk.report("run glide.toml --steps 10 --compare out.csv");
    assert!(own["comparison"][0]["largest_error"].as_f64().unwrap() < 1e-6);
}

#[test]
fn a_probes_name_may_end_as_a_unit_does() {
    let desk = gliding();
    for name in ["gauge_s", "gauge_n", "level_min"] {
        desk.write("named.toml", desk.text("glide.toml").replace("nose", name));
        desk.succeeds("run named.toml --steps 10 --probes out.csv");
        let found = &desk.report("run named.toml --steps 10 --compare out.csv")["comparison"][0];
        assert_eq!((&found["probe"], &found["points"]), (&name.into(), &11.into()));
        assert!(found["largest_error"].as_f64().unwrap() < 1e-6, "{found}");
    }
}

#[test]
fn measurements_are_compared_at_their_own_times() {
    let desk = gliding();
    // Off by 30 and 40 mm. The last line is later than the run.
    desk.write(
        "lab.csv",
        "Flume 2\r\n\r\nt (s);Nose (mm);wind\r\n0,05;755;1\r\n0,1;710;1\r\n9;0;1\r\n",
    );
    let report = desk.report("run glide.toml --seconds 0.2 --compare lab.csv --plot out.svg");
    let found = &report["comparison"][0];
    assert_eq!((&found["probe"], &found["points"]), (&"nose".into(), &2.into()));
    for (key, expected) in
        [("rms_error", 0.035_355), ("mean_error", 0.005), ("largest_error", 0.04)]
    {
        assert!((found[key].as_f64().unwrap() - expected).abs() < 0.002, "{found}");
    }
    assert!(desk.text("out.svg").contains("• measured"));

    let said = desk.succeeds("run glide.toml --seconds 0.2 --compare lab.csv");
    assert!(said.output.lines().any(|line| line.starts_with("nose") && line.contains("0.03")));
    assert!(said.messages.contains("no probe is named for `wind`"));
}

#[test]
fn measurements_that_fit_no_probe_are_refused() {
    let desk = gliding();
    desk.write("other.csv", "time,depth\n0,1\n");
    desk.fails(1, "run glide.toml --compare other.csv", "it has `depth`, and they are `nose`");
    desk.write("force.csv", "time,nose_N\n0,1\n");
    desk.fails(1, "run glide.toml --compare force.csv", "is not in m");
    desk.fails(1, "run falling.toml --probes out.csv", "has no [[probe]]");
}
