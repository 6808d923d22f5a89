//! Tracks from files, and what exports say of solids and dye.

use crate::support::TestDir;

const GATE: &str = "spacing = 0.05
tank.size = [1.0, 0.8, 0.4]
fluid = [
    { box = { min = [0, 0, 0], max = [0.4, 0.2, 0.4] }, dye = '#ff0000' },
    { box = { min = [0, 0.2, 0], max = [0.4, 0.4, 0.4] } },
]
solid = [{ name = '=gate', box = { center = [0.5, 0.3, 0.2], size = [0.2, 0.6, 0.6] } }]
track = [{ key = 'solid.0.box.center.y', file = 'lift.csv', column = 'y' }]
";

#[test]
fn a_checkpoint_holds_a_tracks_file_and_exports_have_poses_and_dye() {
    let dir = TestDir::new();
    dir.write("gate.toml", GATE);
    dir.write("lift.csv", "t (s);y (mm)\r\n0;300\r\n1,0;800\r\n");
    dir.succeeds("run gate.toml --seconds 0.2 --checkpoint gate.checkpoint");
    std::fs::remove_file(dir.path("lift.csv")).unwrap();
    dir.succeeds("run gate.checkpoint --seconds 0.6 --export frames --fps 10");

    let poses = dir.table("frames/solids.csv");
    assert!(poses.len() >= 6 && dir.text("frames/solids.csv").contains(",\"'=gate\","));
    for pose in &poses {
        assert!((pose.number("y") - 0.3 - 0.5 * pose.number("time")).abs() < 1e-6);
    }
    let dye =
        Vec::from_iter(dir.table("frames/frame_00008.csv").iter().map(|it| it.number("dye_a")));
    assert!((dye.iter().sum::<f64>() - 256.0).abs() < 0.01, "dye is neither made nor lost");
    assert!(dye.iter().filter(|share| (0.01..0.99).contains(*share)).count() > 50);
}

#[test]
fn a_tracks_file_that_is_out_of_order_or_missing_is_named() {
    let dir = TestDir::new();
    dir.write("gate.toml", GATE);
    dir.fails(1, "run gate.toml", "lift.csv");
    dir.write("lift.csv", "t,y\n0,0.3\n2,0.8\n1,0.5\n");
    dir.fails(1, "run gate.toml", "lift.csv:4: its times must ascend");
}
