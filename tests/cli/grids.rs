//! `--format vti`, as VTK reads it.

use crate::support::TestDir;

#[test]
fn a_grid_has_the_volume_the_hydrostatic_pressure_and_the_speed_of_a_fall() {
    let dir = TestDir::new();
    dir.write(
        "still.toml",
        "spacing = 0.05\ntank.size = [0.6, 1, 0.4]\n\
         fluid = [{ box = { min = [0, 0, 0], max = [0.6, 0.6, 0.4] } }]",
    );
    dir.write(
        "thrown.toml",
        "spacing = 0.05\ntank.size = [4, 3.7, 5]\nsolver.time_step = 0.005\n\
         fluid = [{ box = { min = [1, 3, 4], max = [1.4, 3.4, 4.4] }, velocity = [1, 0, -2] }]",
    );
    for name in ["still", "thrown"] {
        dir.succeeds(&format!(
            "run {name}.toml --seconds 0.2 --fps 10 --export {name} --format vti"
        ));
    }
    dir.check("vti", "");

    let again = "run still.toml --steps 0 --export still --overwrite";
    dir.fails(
        1,
        &format!("{again} --format vti --set solver.method=dfsph"),
        "--format vti needs the solver \"flip\"",
    );
    assert_eq!(dir.list("still").len(), 4);
    dir.succeeds(again);
    assert_eq!(dir.list("still"), ["frame_00000.csv"]);
}
