//! The particles that a scene begins with.

use std::f64::consts::PI;

use super::*;
use crate::scene::tests::models::{drum, glass, tray};
use crate::sim::geometry::Walls;
use crate::sim::sources::{Census, fill};

#[test]
fn fluid_is_never_born_inside_a_solid_or_other_fluid() {
    let mut simulation = start(Method::Flip,
        "spacing = 0.04
        tank.size = [1, 1, 1]
        fluid = [
            { box = { min = [-1, 0, 0.01], max = [0.53, 0.41, 1] } },
            { sphere = { center = [0.5, 0.4, 0.5], radius = 0.25 } },
            { cylinder = { center = [0.7, 0.4, 0.5], radius = 0.15, height = 0.6, rotation = [30, 0, 0] } },
            { box = { min = [0.45, 0.13, 0.1], max = [0.95, 0.5, 0.45] } },
            { mesh = { file = 'builtin:duck', position = [0.5, 0.7, 0.5], fit = 0.6 } },
        ]
        solid = [
            { box = { center = [0.3, 0, 0.5], size = [0.2, 0.6, 3], rotation = [0, 20, 0] } },
            { mesh = { file = 'builtin:ring', position = [0.6, 0.3, 0.5], fit = 0.6 } },
        ]",
    );
    let (particles, scene) = (simulation.now(), simulation.scene());
    let walls = Walls::of(scene, 0.04, |_| true);
    for (index, particle) in particles.iter().enumerate() {
        assert!(walls.distance(particle.place()) > 0.0119);
        let gaps = particles[..index].iter().map(|other| (other.place() - particle.place()).norm());
        let gap = gaps.fold(f64::MAX, f64::min);
        assert!(gap > 0.024, "{gap} m at {}", particle.place());
    }
    for fluid in &scene.world.fluids {
        assert!(
            particles
                .iter()
                .filter(|particle| shape_distance(fluid.shape().unwrap(), particle.place()) < 0.0)
                .count()
                > 200
        );
    }
}

fn filled(text: &str, files: &[(&str, &str)]) -> (Vec<Vec3>, f64) {
    let scene = scene_with(Method::Flip, text, files);
    let spacing = scene.solver.spacing.unwrap();
    let points = Vec::from_iter(
        fill::particles(&scene, methods::of(scene.solver.method).scheme(), spacing)
            .iter()
            .map(|it| it.position.xyz() * spacing),
    );
    assert_near("estimate", Census::of(&scene).initial(spacing), points.len() as f64, 0.1);
    let volume = points.len() as f64 * spacing.powi(3);
    (points, volume)
}

#[test]
fn none_is_born_behind_a_thin_wall_that_its_region_ends_at() {
    let (points, _) = filled(
        "spacing = 0.03
        tank.size = [1.2, 0.9, 0.9]
        fluid = [{ box = { center = [0.6, 0.17, 0.45], size = [0.5, 0.3, 0.5], rotation = [0, 25, 0] } }]
        solid = [{ box = { center = [0.6, 0.42, 0.45], size = [0.5, 0.8, 0.5], rotation = [0, 25, 0] }, hollow = 0.002 }]",
        &[],
    );
    let back = nalgebra::UnitQuaternion::new(Vec3::y() * -25_f64.to_radians());
    for point in points {
        let own = back * (point - Vec3::new(0.6, 0.0, 0.45));
        assert!(own.xz().amax() < 0.25 && own.y > 0.02, "{own:?}");
    }
}

const GLASS: &str = "tank.size = [0.12, 0.12, 0.1]
    solid = [{ mesh = { file = 'glass.obj', position = [0.06, 0.01, 0.05] } }]";

#[test]
fn any_shape_has_the_volume_that_was_asked_for_at_any_spacing() {
    let (tank, glass) = ("tank.size = [0.12, 0.12, 0.1]", glass(0.04, 0.1, 0.003));
    let pipe = format!(
        "{tank}
        solid = [{{ cylinder = {{ center = [0.06, 0.06, 0.05], radius = 0.032, height = 1, rotation = [0, 0, 90] }}, hollow = 0.002 }}]"
    );
    let ball = 4.0 / 3.0 * PI * 0.02_f64.powi(3);
    for spacing in [0.0035, 0.005, 0.0073] {
        for (setting, region, volume) in [
            (
                GLASS,
                "cylinder = { center = [0.06, 0.05, 0.05], radius = 0.04, height = 0.08 }",
                PI * 0.04 * 0.04 * 0.08,
            ),
            (
                GLASS,
                "fill = { from = [0.06, 0.01, 0.05], level = 0.071 }",
                PI * 0.04 * 0.04 * 0.061,
            ),
            (&pipe, "fill = { from = [0.06, 0.06, 0.05], level = 0.12 }", PI * 0.03 * 0.03 * 0.12),
            (tank, "box = { min = [0, 0, 0], max = [0.053, 0.031, 0.1] }", 0.053 * 0.031 * 0.1),
            (tank, "sphere = { center = [0.06, 0.05, 0.05], radius = 0.02 }", ball),
            (
                tank,
                "box = { center = [0.06, 0.05, 0.05], size = [0.05, 0.03, 0.04], rotation = [20, 30, 0] }",
                6e-5,
            ),
        ] {
            let text = format!("spacing = {spacing}\n{setting}\nfluid = [{{ {region} }}]");
            assert_near(region, filled(&text, &[("glass.obj", &glass)]).1, volume, 0.02);
        }
    }
}

#[test]
fn a_fill_keeps_to_its_side_of_a_thin_wall_and_goes_round_one_that_is_too_low() {
    let text = |level: f64, from: &str| {
        format!(
            "spacing = 0.02
            tank.size = [0.6, 0.4, 0.48]
            solid = [{{ mesh = {{ file = 'tray.obj', position = [0.3, 0.1, 0.24], rotation = [0, 10, 0] }} }}]
            fluid = [{{ fill = {{ from = {from}, level = {level} }} }}]"
        )
    };
    let (files, inside) = ([("tray.obj", &*tray([0.4, 0.15, 0.3], 0.001))], "[0.3, 0.3, 0.24]");
    let (points, _) = filled(&text(0.22, inside), &files);
    assert!(points.iter().all(|point| point.y > 0.1 && (point.x - 0.3).abs() < 0.23));
    assert_near(
        "outside",
        filled(&text(0.22, "[0, 0, 0]"), &files).1,
        0.288 * 0.22 - 0.12 * 0.12,
        0.02,
    );
    assert_near("over the rim", filled(&text(0.3, inside), &files).1, 0.288 * 0.3, 0.02);
}

#[test]
fn a_long_flume_stays_open_and_map_coordinates_change_nothing() {
    let flume = "spacing = 0.025
        tank.size = [20, 0.6, 0.6]
        solid = [{ mesh = { file = 'flume.obj', position = [10, 0, 0.3] } }]
        fluid = [{ box = { min = [9.6, 0.05, 0.15], max = [10.4, 0.35, 0.45] } }]";
    let scene = scene_with(Method::Flip, flume, &[("flume.obj", &tray([20.0, 0.5, 0.4], 0.05))]);
    assert_eq!(
        fill::particles(&scene, methods::of(scene.solver.method).scheme(), 0.025).len(),
        32 * 12 * 12
    );
    assert_eq!(warnings::all(&scene, 0.025), []);

    let around = |middle: [f64; 3], placing: &str| {
        let text = format!(
            "spacing = 0.08
            tank.size = [1.6, 1.6, 1.6]
            solid = [{{ mesh = {{ file = 'drum.obj', up = 'z', {placing} }} }}]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [1.6, 1.44, 1.6] }} }}]"
        );
        filled(&text, &[("drum.obj", &drum(middle))]).1
    };
    let (far, expected) = ([512_345.0, 5_412_345.0, 310.0], 1.6 * 1.6 * 1.44 - PI * 0.25);
    for volume in [
        around([0.0; 3], "position = [0.8, 0.7, 0.8]"),
        around(far, "position = [0.8, 0.7, 0.8], fit = 1"),
        around(far, "position = [-512344.2, -309.3, 5412345.8]"),
    ] {
        assert_near("around the drum", volume, expected, 0.003);
    }
}

fn water_in_a_glass_starts_at_its_level_and_stays_there(method: Method) {
    let text = format!(
        "spacing = 0.005\n{GLASS}\nfluid = [{{ fill = {{ from = [0.06, 0.05, 0.05], level = 0.06 }} }}]"
    );
    let mut simulation = start_with(method, &text, &[("glass.obj", &glass(0.04, 0.1, 0.003))]);
    let fastest =
        simulation.watch(0.15, |it| rms_speed(&it.now())).iter().map(|it| it.1).fold(0.0, f64::max);
    // A drop of one spacing would give 0.3 m/s.
    assert!(fastest < 0.06, "it stirs at {fastest} m/s");
    // Against thin walls the outer layer settles a little, by up to a fifth of a spacing.
    assert_near("mean height", mean_of(&simulation.now(), Particle::place).y - 0.01, 0.025, 0.04);
}

with_both_solvers! { water_in_a_glass_starts_at_its_level_and_stays_there }
