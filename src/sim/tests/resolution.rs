//! What is named as too small for the spacing, and what is not.

use super::*;
use crate::sim::resolution::{self, Feature};

fn too_small(scene: &Scene, spacing: f64) -> Vec<TooSmall> {
    resolution::too_small(scene, methods::of(Method::Flip).scheme(), spacing)
}

const POOL: &str = "tank.size = [1.2, 0.6, 0.6]
    fluid = [{ box = { min = [0, 0, 0], max = [0.8, 0.4, 0.6] } }]";

#[test]
fn each_kind_is_named_with_a_spacing_that_would_do() {
    for (feature, size, text) in [
        (Feature::Gap, 0.02, "solid = [{ box = { min = [0.8, 0.02, -1], max = [0.88, 1, 1] } }]"),
        (
            Feature::Gap,
            0.1,
            "solid = [{ box = { min = [0.8, -1, -1], max = [0.81, 1, 0.25] } }, { box = { min = [0.8, -1, 0.35], max = [0.81, 1, 1] } }]",
        ),
        (
            Feature::Jet,
            0.05,
            "emitter = [{ position = [1, 0.5, 0.3], diameter = 0.05, speed = 1 }]",
        ),
        (Feature::Wave, 0.02, "waves = { height = 0.02, period = 1 }"),
        (
            Feature::Obstacle,
            0.04,
            "solid = [{ cylinder = { center = [0.4, 0.3, 0.3], radius = 0.02, height = 1 } }]",
        ),
        (
            Feature::Plate,
            0.01,
            "solid = [{ box = { min = [0.2, 0.45, 0.1], max = [0.6, 0.46, 0.4] }, density = 2700 }]",
        ),
        // (q² / g)^⅓
        (Feature::Stream, 0.01, "inlet = [{ side = '+x', discharge = 0.00188 }]"),
    ] {
        let scene = scene(&format!("{POOL}\n{text}"));
        let [found] = too_small(&scene, 0.04)[..] else {
            panic!("{:?}: {text}", too_small(&scene, 0.04))
        };
        assert_eq!(found.feature, feature);
        assert_near("size", found.size, size, 0.02);
        assert_eq!(too_small(&scene, found.spacing_needed()), [], "{text}");
    }
    let film =
        scene("tank.size = [1, 1, 1]\nfluid = [{ box = { min = [0, 0, 0], max = [1, 0.03, 1] } }]");
    assert_eq!(
        too_small(&film, 0.04)[0].to_string(),
        "`fluid.0` is 0.03 m thick near [0.50, 0.01, 0.50]. That is too small for the spacing, so it \
         starts uneven. A spacing of 0.03 m would do"
    );
}

#[test]
fn contacts_corners_thin_walls_and_small_bodies_are_not() {
    for solids in [
        "{ sphere = { center = [0.4, 0.2, 0.3], radius = 0.2 } }, { box = { min = [0, -1, 0.5], max = [2, 1, 1] } }, { box = { min = [0, -1, -1], max = [2, 1, 0.1] } }",
        "{ box = { min = [0.8, 0, 0], max = [0.805, 0.6, 0.6] } }",
        "{ box = { center = [0.6, -0.2, 0.3], size = [3, 0.4, 2], rotation = [0, 0, 3] } }",
        "{ box = { center = [0.6, 0.05, 0.3], size = [3, 0.1, 2], rotation = [0, 0, -2] } }",
        "{ box = { min = [0.4, 0, 0], max = [0.6, 0.2, 0.6] } }, { box = { min = [0.6, 0, 0], max = [0.8, 0.1, 0.6] } }",
        "{ sphere = { center = [0.4, 0.5, 0.3], radius = 0.005 }, density = 2600 }",
        "{ sphere = { center = [0.4, 0.09, 0.3], radius = 0.03 } }, { box = { min = [0.49, -1, -1], max = [1, 0.4, 1] } }",
    ] {
        assert_eq!(too_small(&scene(&format!("{POOL}\nsolid = [{solids}]")), 0.04), [], "{solids}");
    }
}
