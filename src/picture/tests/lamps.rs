//! The light of lamps, against the inverse square law.

use std::f64::consts::PI;

use crate::picture::fixtures::{RENDERERS, pixel_at, with_studio};
use crate::scene::{RendererChoice, Scene, linear};

const SIZE: [u32; 2] = [96, 96];

/// A matt slab in the dark, seen from above, with a lamp 0.5 m over its middle.
fn slab(lamp: &str, more: &str) -> Scene {
    let text = format!(
        "tank.size = [1.6, 0.8, 1.6]
        look = {{ environment = 'white', environment_strength = 0, view = 'top', walls = 'none', quality = 'low' }}
        fluid = [{{ box = {{ min = [0, 0, 0], max = [0.1, 0.1, 0.1] }} }}]
        solid = [{{ box = {{ min = [0.2, 0, 0.2], max = [1.4, 0.2, 1.4] }}, color = [0.8, 0.8, 0.8], roughness = 1 }}, {more}]
        lamp = [{{ {lamp} }}]"
    );
    Scene::parse(&text).unwrap()
}

#[test]
fn each_kind_lights_a_surface_as_its_power_says_and_only_where_it_points() {
    let albedo = f64::from(linear(0.8));
    // 0.4 m to the side, the light comes at this cosine.
    let cosine = 0.5 / 0.41_f64.sqrt();
    with_studio(|studio| {
        for (kind, more, intensity, aside) in [
            ("point", "", 1.0 / (4.0 * PI), cosine.powi(3)),
            ("spot", ", angle = 50", 1.0 / (4.0 * PI), 0.0),
            ("area", ", width = 0.05, height = 0.05", 1.0 / PI, cosine.powi(4)),
        ] {
            let scene =
                slab(&format!("{kind} = {{ position = [0.8, 0.7, 0.8], power = 10{more} }}"), "");
            let expected = albedo * 10.0 * intensity / (PI * 0.25);
            for renderer in RENDERERS {
                let light = studio.light(&scene, renderer, SIZE);
                let [below, beside] = [0.8, 1.2]
                    .map(|x| f64::from(light[pixel_at(&scene, SIZE, [x, 0.2, 0.8])][1]) / expected);
                assert!(
                    (below - 1.0).abs() < 0.05 && (beside - aside).abs() < 0.04,
                    "{kind}, {renderer:?}: {below}, {beside}"
                );
            }
        }
    });
}

#[test]
fn a_traced_lamp_casts_a_shadow() {
    let ball = "{ sphere = { center = [0.6, 0.45, 0.8], radius = 0.06 } }";
    let scene = slab("point = { position = [0.8, 0.7, 0.8] }", ball);
    with_studio(|studio| {
        let light = studio.light(&scene, RendererChoice::Traced, SIZE);
        let [shaded, lit] = [0.4, 1.2].map(|x| light[pixel_at(&scene, SIZE, [x, 0.2, 0.8])][1]);
        assert!(shaded == 0.0 && lit > 0.5, "{shaded}, {lit}");
    });
}

#[test]
fn a_stronger_lamp_and_a_shorter_exposure_give_the_same_picture() {
    with_studio(|studio| {
        for renderer in RENDERERS {
            let [dim, bright] = [0, 10].map(|stops| {
                let lamp =
                    format!("point = {{ position = [0.8, 0.7, 0.8], power = {} }}", 10 << stops);
                let mut scene = slab(&lamp, "");
                scene.presentation.look.exposure = -f64::from(stops);
                studio.light(&scene, renderer, SIZE)[pixel_at(&scene, SIZE, [0.8, 0.2, 0.8])][1]
            });
            assert!((bright / dim - 1.0).abs() < 0.01, "{renderer:?}: {bright} against {dim}");
        }
    });
}
