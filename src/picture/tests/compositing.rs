//! Alpha, shadow catchers, hidden and held-out solids, and the passes of an EXR file.

use std::collections::BTreeMap;

use crate::picture::fixtures::{RENDERERS, after, pixel_at, snapshot, with_studio};
use crate::picture::{Effort, Pass, View};
use crate::scene::{RendererChoice, Scene, Shape, Solid, Vec3};

const SIZE: [u32; 2] = [120, 80];
const BALL: [f64; 3] = [1.2, 0.3, 0.4];
const WATER: [f64; 3] = [0.3, 0.3, 0.6];

/// A block of clear water beside a ball, under a sun that stands high.
fn stage(look: &str, ball: &str) -> Scene {
    let text = format!(
        "tank.size = [1.6, 0.8, 0.8]
        camera = {{ position = [0.8, 0.9, 3], target = [0.8, 0.25, 0.4] }}
        look = {{ environment = 'studio', walls = 'none', quality = 'low', sun_elevation = 89, foam = 0, {look} }}
        materials.water.color = [0.95, 0.98, 1]
        fluid = [{{ box = {{ min = [0.12, 0.12, 0.4], max = [0.52, 0.52, 0.6] }} }}]
        solid = [{{ name = 'a ball.é', sphere = {{ center = {BALL:?}, radius = 0.15 }}, {ball} }}]"
    );
    Scene::parse(&text).unwrap()
}

#[test]
fn a_transparent_picture_over_its_own_background_is_the_opaque_one() {
    with_studio(|studio| {
        for renderer in RENDERERS {
            let scene = stage("floor = 'none', transparent = true", "");
            let cut_out = studio.light(&scene, renderer, SIZE);
            let alpha = |point| cut_out[pixel_at(&scene, SIZE, point)][3];
            assert_eq!((cut_out[(2, 2)].0, alpha(BALL)), ([0.0; 4], 1.0), "{renderer:?}");
            assert!((0.02..0.6).contains(&alpha(WATER)), "{renderer:?}: {}", alpha(WATER));

            let mut scene = stage("floor = 'none'", "");
            let opaque = studio.light(&scene, renderer, SIZE);
            (scene.world.solids[0].finish.hidden, scene.world.fluids) = (true, Vec::new());
            let background = studio.light(&scene, renderer, SIZE);
            let pixels = cut_out.pixels().zip(background.pixels()).zip(opaque.pixels());
            let error: f32 = pixels
                .map(|((front, back), whole)| {
                    (front[1] + (1.0 - front[3]) * back[1] - whole[1]).abs()
                })
                .sum();
            let total: f32 = opaque.pixels().map(|pixel| pixel[1]).sum();
            assert!(error < 0.02 * total, "{renderer:?}: {error} of {total}");
        }
    });
}

#[test]
fn a_catcher_shows_only_shadows_and_a_hidden_solid_casts_none() {
    let [below, clear] = [[1.2, 0.0, 0.4], [0.8, 0.0, 1.3]];
    with_studio(|studio| {
        for renderer in RENDERERS {
            let mut alphas = |ball| {
                let scene = stage("floor = 'shadows', transparent = true", ball);
                let light = studio.light(&scene, renderer, SIZE);
                [BALL, below, clear].map(|point| light[pixel_at(&scene, SIZE, point)][3])
            };
            let [plain, held_out, hidden] =
                ["", "holdout = true", "hidden = true"].map(&mut alphas);
            let all = format!("{renderer:?}: {plain:?}, {held_out:?}, {hidden:?}");
            assert!(
                plain[0] == 1.0 && (0.5..0.99).contains(&plain[1]) && plain[2] < 0.004,
                "{all}"
            );
            assert!(held_out[0] == 0.0 && held_out[1] == plain[1], "{all}");
            assert!(hidden.iter().all(|alpha| *alpha < 0.004), "{all}");
        }
    });
}

#[test]
fn a_holdout_alone_gives_the_picture_alpha() {
    let scene = stage("", "holdout = true");
    with_studio(|studio| {
        for renderer in RENDERERS {
            studio.show(&scene, renderer, snapshot(studio.context, &scene, 0.0, 0.0));
            studio.canvas.draw(View::new(&scene, SIZE), Effort::Live).unwrap();
            let image = studio.canvas.read_with_alpha(SIZE).unwrap().into_rgba8();
            assert_eq!(
                [image[pixel_at(&scene, SIZE, BALL)][3], image[(2, 2)][3]],
                [0, 255],
                "{renderer:?}"
            );
        }
    });
}

#[test]
fn the_passes_say_where_each_object_is_and_how_it_moves() {
    let mut scene = stage("floor = 'none'", "");
    scene.presentation.look.renderer = RendererChoice::Traced;
    let (view, frame) = (View::new(&scene, SIZE), 0.05);
    with_studio(|studio| {
        // The water moves to the right at 2 m/s, and the ball has risen by 0.1 m since the frame before.
        let mut water = snapshot(studio.context, &scene, 0.0, 0.0);
        let queue = crate::compute::Queue::new(studio.context).unwrap();
        water.velocities = queue.upload(&vec![[2.0, 0.0, 0.0, 0.0]; water.count]).unwrap();
        water.solids[0].translation.y -= 0.1;
        after(0, &mut studio.preparer, &scene, &mut water);
        (water.solids[0], water.time) = (scene.world.solids[0].shape.pose, frame);
        studio.canvas.present(after(0, &mut studio.preparer, &scene, &mut water)).unwrap();
        studio.canvas.draw(view, Effort::Light(1)).unwrap();
        let passes = [Pass::Depth, Pass::Normal, Pass::Motion, Pass::Masks];
        let channels = BTreeMap::from_iter(
            studio.canvas.read_channels(view, &passes, frame).unwrap().channels,
        );
        let at = |name: &str, point| {
            let (x, y) = pixel_at(&scene, SIZE, point);
            f64::from(channels[name][(x + SIZE[0] * y) as usize])
        };

        let towards_eye = (view.orbit.eye() - Vec3::from(BALL)).normalize();
        let front = Vec3::from(BALL) + 0.15 * towards_eye;
        assert!((at("Z", BALL) - view.depth(front)).abs() < 0.003 && channels["Z"][0] == 1e10);
        let normal = Vec3::from(["normal.X", "normal.Y", "normal.Z"].map(|name| at(name, BALL)));
        assert!(normal.angle(&towards_eye) < 0.1, "{normal}");
        for (point, now, moved) in
            [(BALL, front, Vec3::y() * 0.1), (WATER, WATER.into(), Vec3::x() * 0.1)]
        {
            let expected = view.pixel(now) - view.pixel(now - moved);
            let found = nalgebra::Vector2::new(at("motion.X", point), at("motion.Y", point));
            assert!(
                expected.norm() > 4.0 && (found - expected).norm() < 0.15,
                "{found} for {expected}"
            );
        }

        let [ball, liquid] = ["mask_a_ball_é.A", "mask_liquid.A"];
        assert_eq!(
            [at(ball, BALL), at(ball, WATER), at(liquid, BALL), at(liquid, WATER)],
            [1.0, 0.0, 0.0, 1.0]
        );
        let radius = (view.pixel(Vec3::from(BALL) + 0.15 * view.orbit.axes()[1])
            - view.pixel(BALL.into()))
        .norm();
        let area = f64::from(channels[ball].iter().sum::<f32>());
        assert!(
            (area / (std::f64::consts::PI * radius * radius) - 1.0).abs() < 0.04,
            "{area} for a radius of {radius}"
        );
        assert!(
            channels[ball].iter().any(|share| (0.2..0.8).contains(share)),
            "its edge is jagged"
        );
    });
}

#[test]
fn each_solid_of_a_crowd_has_a_matte_but_no_channel() {
    let mut scene = stage("floor = 'none'", "");
    scene.presentation.look.renderer = RendererChoice::Traced;
    let pebble = |index: u32| [if index == 50 { 0.8 } else { 1.1 }, 0.3, 0.4];
    scene.world.solids.extend((0..100).map(|it| Solid::new(Shape::sphere(pebble(it), 0.04))));
    let view = View::new(&scene, SIZE);
    with_studio(|studio| {
        let mut water = snapshot(studio.context, &scene, 0.0, 0.0);
        studio.canvas.present(after(0, &mut studio.preparer, &scene, &mut water)).unwrap();
        studio.canvas.draw(view, Effort::Light(1)).unwrap();
        let read = studio.canvas.read_channels(view, &[Pass::Masks], 0.05).unwrap();
        let (x, y) = pixel_at(&scene, SIZE, pebble(50));
        let at_pebble =
            |(name, values): (String, Vec<f32>)| (name, values[(x + SIZE[0] * y) as usize]);
        let values = BTreeMap::from_iter(read.channels.into_iter().map(at_pebble));
        let own = Vec::from_iter(values.keys().filter(|name| name.starts_with("mask_")));
        assert_eq!(own, ["mask_a_ball_é.A", "mask_liquid.A"]);

        let (_, manifest) = read.attributes.iter().find(|it| it.0.ends_with("/manifest")).unwrap();
        let ids: BTreeMap<String, String> = serde_json::from_str(manifest).unwrap();
        assert_eq!(ids.len(), 102);
        assert_eq!(format!("{:08x}", values["CryptoObject00.R"].to_bits()), ids["solid_51"]);
        assert_eq!([values["CryptoObject00.G"], values["CryptoObject00.A"]], [1.0, 0.0]);
    });
}
