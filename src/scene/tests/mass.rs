//! Bodies' volumes, centres and inertias, and whether a mesh has an inside.

use std::f64::consts::PI;

use super::models::{ball, bowl, part_of_ball, tray};
use super::open_with;
use crate::scene::{MassProperties, Scene, Vec3};

fn with_solid(solid: &str, obj: &str) -> Scene {
    let text = format!(
        "tank.size = [1, 1, 1]\nemitter = [{{ position = [0, 1, 0] }}]\n[[solid]]\n{solid}"
    );
    open_with(&text, "a.obj", obj.as_bytes()).unwrap().scene
}

fn volume(solid: &str, obj: &str) -> f64 {
    MassProperties::of(&with_solid(solid, obj).world.solids[0]).volume
}

#[track_caller]
fn assert_close(measured: f64, expected: f64, share: f64) {
    assert!((measured / expected - 1.0).abs() < share, "{measured} is not {expected}");
}

#[test]
fn thin_walls_weigh_what_they_are_made_of() {
    for wall in [1e-4, 0.001, 0.003, 0.02] {
        let hollow = |height: f64| (0.4 - 2.0 * wall) * height * (0.3 - 2.0 * wall);
        assert_close(
            volume("mesh.file = 'a.obj'", &tray([0.4, 0.15, 0.3], wall)),
            0.018 - hollow(0.15 - wall),
            0.005,
        );
        let shell = format!("hollow = {wall}\nbox = {{ min = [0, 0, 0], max = [0.4, 0.15, 0.3] }}");
        assert_close(volume(&shell, &bowl(1.0)), 0.018 - hollow(0.15 - 2.0 * wall), 1e-4);
        let shell = format!("hollow = {wall}\nmesh = {{ file = 'a.obj', fit = 0.4 }}");
        assert_close(
            volume(&shell, &ball(64)),
            4.0 / 3.0 * PI * (0.008 - (0.2 - wall).powi(3)),
            0.02,
        );
    }
    assert_close(
        volume("mesh.file = 'a.obj'\nhollow = 0.002", &bowl(0.15)),
        2.0 * PI * 0.15 * 0.15 * 0.002,
        0.01,
    );
}

#[test]
fn a_mesh_has_the_inertia_of_its_shape_and_overlaps_count_once() {
    let brick = tray([0.4, 0.2, 0.1], 0.0)
        .lines()
        .take(12)
        .map(|line| format!("{line}\n"))
        .collect::<String>()
        + "f -8 -7 -6 -5\nf -1 -2 -3 -4\nf -8 -4 -3 -7\nf -7 -3 -2 -6\nf -6 -2 -1 -5\nf -5 -1 -4 -8\n";
    let exact = with_solid("box = { center = [0, 0, 0], size = [0.4, 0.2, 0.1] }", &brick);
    let exact = MassProperties::of(&exact.world.solids[0]);
    let inner = brick.replace("0.05", "0.02").replace(" 0 ", " 0.01 ");
    for obj in [brick.clone(), brick + &inner] {
        let found = MassProperties::of(&with_solid("mesh.file = 'a.obj'", &obj).world.solids[0]);
        assert_close(found.volume, exact.volume, 0.002);
        assert!((found.centre - Vec3::y() * 0.1).norm() < 2e-4);
        assert!((found.inertia - exact.inertia).norm() < 0.003 * exact.inertia.norm());
    }
}

#[test]
fn an_opening_makes_a_sheet_a_small_hole_does_not_and_the_scene_can_overrule_both() {
    let (bowl, scan) = (bowl(1.0), part_of_ball(1.0, 30, 32));
    for (obj, closed, is_sheet, said) in [
        (&bowl, "", true, "is a sheet"),
        (&scan, "", false, "is closed"),
        (&bowl, ", closed = true", false, ""),
        (&scan, ", closed = false", true, ""),
        (&ball(8), "", false, ""),
    ] {
        let scene = with_solid(&format!("mesh = {{ file = 'a.obj'{closed} }}"), obj);
        let (solid, decisions) =
            (&scene.world.solids[0], String::from_iter(crate::scene::warnings::decisions(&scene)));
        assert_eq!(solid.shape.geometry.distance(Vec3::y() * -0.5) > 0.0, is_sheet);
        assert!(decisions.contains(said) && decisions.is_empty() == said.is_empty(), "{decisions}");
    }
    assert_close(volume("mesh.file = 'a.obj'", &scan), 4.0 / 3.0 * PI, 0.02);
}

#[test]
fn a_body_of_very_many_triangles_has_a_collider() {
    let scene = with_solid("mesh.file = 'a.obj'\ndensity = 500", &ball(256));
    let collider = scene.world.solids[0].shape.as_mesh().unwrap().collider(true).unwrap();
    assert!((collider.compute_local_aabb().maxs - 1.0).abs().max_element() < 0.02);
}
