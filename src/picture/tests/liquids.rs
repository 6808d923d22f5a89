//! Liquids that are not plain water.

use crate::compute::Queue;
use crate::picture::fixtures::{RENDERERS, SPACING, after, pixel_at, snapshot, with_studio};
use crate::picture::{Effort, View};
use crate::scene::{RendererChoice, Scene, linear};

const SIZE: [u32; 2] = [64, 48];

/// A pool on a white page, seen from above, with `floor` under one half of it.
fn pool(material: &str, floor: &str) -> Scene {
    let text = format!(
        "tank.size = [1.2, 0.6, 0.8]
        look = {{ environment = 'white', view = 'top', walls = 'none', floor = 'plain', quality = 'low', sun_elevation = 55 }}
        materials.liquid = {{ {material} }}
        fluid = [{{ material = 'liquid', box = {{ min = [0, 0, 0], max = [1.2, 0.32, 0.8] }} }}]
        solid = [{{ box = {{ min = [0.6, 0, 0], max = [1.2, 0.04, 0.8] }}, color = '{floor}', roughness = 1 }}]"
    );
    Scene::parse(&text).unwrap()
}

#[test]
fn an_opaque_liquid_has_its_own_colour_whatever_lies_under_it() {
    // The page's sky and sun, on a level surface.
    let lit = 0.8 + 0.35 * 55_f32.to_radians().sin();
    with_studio(|studio| {
        for color in [[0.96, 0.95, 0.91], [0.8, 0.1, 0.1], [0.29, 0.15, 0.08]] {
            let scene = pool(&format!("color = {color:?}, opacity = 0.001"), "#0000ff");
            for renderer in RENDERERS {
                let light = studio.light(&scene, renderer, SIZE);
                for x in [0.3, 0.9] {
                    let seen = light[pixel_at(&scene, SIZE, [x, 0.32, 0.4])].0;
                    // The surface also mirrors a little of the sky.
                    let is_near = |channel: usize| {
                        (-0.06..0.05).contains(&(seen[channel] / lit - linear(color[channel])))
                    };
                    assert!((0..3).all(is_near), "{color:?}, {renderer:?}: {seen:?}");
                }
            }
        }
    });
}

#[test]
fn what_lies_in_a_cloudy_liquid_fades_with_its_depth_over_the_opacity() {
    with_studio(|studio| {
        for renderer in RENDERERS {
            let contrast = [None, Some(0.56), Some(0.14)].map(|opacity| {
                let material = format!(
                    "color = '#ffffff'{}",
                    opacity.map_or(String::new(), |it| format!(", opacity = {it}"))
                );
                let [black, white] = ["#000000", "#ffffff"].map(|floor| {
                    let scene = pool(&material, floor);
                    studio.light(&scene, renderer, SIZE)[pixel_at(&scene, SIZE, [0.9, 0.32, 0.4])]
                        [1]
                });
                white - black
            });
            // Its light is scattered on the way up by e^(−depth / opacity), and less on the way down.
            for (kept, depth) in
                [(contrast[1] / contrast[0], 0.5_f32), (contrast[2] / contrast[0], 2.0)]
            {
                assert!(
                    (0.4..1.0).contains(&(kept / (-depth).exp())),
                    "{renderer:?}: {contrast:?}"
                );
            }
        }
    });
}

#[test]
fn honey_is_amber_and_one_sees_through_it() {
    with_studio(|studio| {
        for renderer in RENDERERS {
            let [black, white] = ["#000000", "#ffffff"].map(|floor| {
                let mut scene = pool("", floor);
                scene.world.materials = vec![crate::scene::Material::named("honey")];
                studio.light(&scene, renderer, SIZE)[pixel_at(&scene, SIZE, [0.9, 0.32, 0.4])].0
            });
            assert!(
                white[0] > 2.0 * white[1] && white[1] > 2.0 * white[2],
                "{renderer:?}: {white:?}"
            );
            assert!(white[0] > 5.0 * black[0], "{renderer:?}: {white:?} against {black:?}");
        }
    });
}

#[test]
fn two_clear_liquids_each_bend_a_rod_by_their_own_index() {
    const SIZE: [u32; 2] = [16, 480];
    with_studio(|studio| {
        for indices in [[1.1, 1.1], [1.1, 1.9], [1.9, 1.1]] {
            let [lower, upper] = indices;
            let scene = Scene::parse(&format!(
                "tank.size = [1.2, 0.8, 1.6]
                camera = {{ position = [0.6, 1.7, 2.3], target = [0.6, 0.5, 0.7], fov = 20 }}
                look = {{ environment = 'white', walls = 'none', floor = 'plain', quality = 'high', clarity = 10 }}
                materials = {{ a = {{ refractive_index = {lower} }}, b = {{ refractive_index = {upper} }} }}
                fluid = [{{ material = 'a', box = {{ min = [0, 0, 0], max = [1.2, 0.32, 1.6] }} }},
                    {{ material = 'b', box = {{ min = [0, 0.32, 0], max = [1.2, 0.64, 1.6] }} }}]
                solid = [{{ color = [1, 0, 0], box = {{ min = [0.1, 0, 0.33], max = [1.1, 0.01, 0.37] }} }}]"
            ))
            .unwrap();
            // By Snell's law, n · sin θ is the same in every layer.
            let reach = |sine: f64, height: f64, index: f64| height * (sine / index).asin().tan();
            let miss = |sine: &f64| {
                (reach(*sine, 1.06, 1.0) + reach(*sine, 0.32, upper) + reach(*sine, 0.31, lower)
                    - 1.95)
                    .abs()
            };
            let sine = (0..9000)
                .map(|step| 1e-4 * f64::from(step))
                .min_by(|a, b| miss(a).total_cmp(&miss(b)))
                .unwrap();
            let expected =
                f64::from(pixel_at(&scene, SIZE, [0.6, 0.64, 2.3 - reach(sine, 1.06, 1.0)]).1);
            for (renderer, allowed) in RENDERERS.into_iter().zip([12.0, 5.0]) {
                let light = studio.light(&scene, renderer, SIZE);
                let rows = Vec::from_iter(
                    (0..SIZE[1]).filter(|&y| light[(8, y)][0] > 2.0 * light[(8, y)][1]),
                );
                let seen = rows.iter().map(|&row| f64::from(row)).sum::<f64>() / rows.len() as f64;
                assert!(
                    (seen - expected).abs() < allowed,
                    "{indices:?}, {renderer:?}: row {seen}, not {expected}"
                );
            }
        }
    });
}

#[test]
fn stirred_ink_has_finer_detail_than_its_particles_and_keeps_to_them() {
    let mut scene = pool("color = '#ffffff'", "#ffffff");
    (scene.world.solids, scene.presentation.look.foam) = (Vec::new(), 0.0);
    scene.presentation.look.floor = crate::scene::Floor::None;
    with_studio(|studio| {
        let [plain, detailed] = [0.0, 1.0].map(|ripples| {
            scene.presentation.look.ripples = ripples;
            let (mut water, queue) =
                (snapshot(studio.context, &scene, 0.0, 0.0), Queue::new(studio.context).unwrap());
            let places = queue.read(&water.positions, 0, water.count).unwrap();
            // A ring of ink turns on the spot, so the particles' own dye stays as it is.
            let dye = |[x, _, z, _]: &[f32; 4]| {
                let amount = 0.1
                    * f32::from((f64::from((x - 0.6).hypot(z - 0.4)) - 0.2).abs() < 1.5 * SPACING);
                [0.2 * amount, 0.2 * amount, 0.2 * amount, amount]
            };
            let swirl = |[x, _, z, _]: &[f32; 4]| [3.0 * (z - 0.4), 0.0, 3.0 * (0.6 - x), 0.0];
            water.dyes = Some(queue.upload(&Vec::from_iter(places.iter().map(dye))).unwrap());
            water.velocities = queue.upload(&Vec::from_iter(places.iter().map(swirl))).unwrap();
            studio.preparer.reset();
            scene.presentation.look.renderer = RendererChoice::Traced;
            let mut picture = after(30, &mut studio.preparer, &scene, &mut water);
            // The surface's own ripples are not what is measured.
            std::sync::Arc::make_mut(&mut picture.frame.scene).presentation.look.ripples = 0.0;
            studio.canvas.present(picture).unwrap();
            let view = View::new(&scene, [160, 120]);
            studio.canvas.draw(view, Effort::Light(1)).unwrap();
            let green = studio.canvas.read_channels(view, &[], 0.0).unwrap().channels.remove(1).1;
            let inside = green.chunks(160).skip(20).take(80).map(|row| &row[30..130]);
            let clear = green[160 * 60 + 15];
            let ink: f32 = inside.flatten().map(|it| (clear / it).ln()).sum();
            // The particles' ring is the same all the way round.
            let on_ring = |step: u32| {
                let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 100.0).sin_cos();
                let (x, y) = pixel_at(&scene, view.size, [0.6 + 0.2 * cos, 0.32, 0.4 + 0.2 * sin]);
                green[(x + 160 * y) as usize]
            };
            (ink, (0..100).map(|step| (on_ring(step + 1) - on_ring(step)).abs()).sum::<f32>())
        });
        assert!(
            plain.0 > 100.0 && (0.6..1.4).contains(&(detailed.0 / plain.0)),
            "{plain:?}, {detailed:?}"
        );
        assert!(detailed.1 > 1.5 * plain.1, "{plain:?}, {detailed:?}");
    });
}

#[test]
fn liquid_that_is_crushed_into_a_point_has_no_negative_absorption() {
    // The shaders take its root, and would draw the NaN black.
    let scene = pool("", "#ffffff");
    with_studio(|studio| {
        let queue = Queue::new(studio.context).unwrap();
        for crushed in [50, 75, 110, 160, 240, 360, 540, 800, 1200] {
            let mut water = snapshot(studio.context, &scene, 0.0, 0.0);
            let mut places = queue.read(&water.positions, 0, water.count).unwrap();
            places[..crushed].iter_mut().for_each(|it| it[..3].copy_from_slice(&[0.3, 0.25, 0.4]));
            water.positions = queue.upload(&places).unwrap();
            water.dyes = Some(queue.upload(&vec![[1.0; 4]; water.count]).unwrap());
            studio.preparer.reset();
            let picture = after(0, &mut studio.preparer, &scene, &mut water);
            let mixture = &picture.contents.volume.mixture;
            let optics = queue.read(&mixture.optics, 0, mixture.cells.unwrap().0[3] as usize);
            let halves: Vec<u16> = bytemuck::pod_collect_to_vec(&optics.unwrap());
            // Negative halves, infinity and NaN have these bits or higher ones.
            assert!(halves.iter().all(|bits| *bits < 0x7c00), "with {crushed} in one place");
        }
    });
}

#[test]
fn coloured_glass_tints_what_is_behind_it() {
    let mut scene = pool("color = '#ffffff', opacity = 0.001", "#ffffff");
    let pane = "tank.size = [1.2, 0.6, 0.8]
        solid = [{ box = { min = [0.1, 0.45, 0.2], max = [0.5, 0.5, 0.6] }, glass = 1, color = '#ff6060' }]";
    scene.world.solids = Scene::parse(pane).unwrap().world.solids;
    with_studio(|studio| {
        for renderer in RENDERERS {
            let light = studio.light(&scene, renderer, SIZE);
            let [red, green, ..] = light[pixel_at(&scene, SIZE, [0.3, 0.5, 0.4])].0;
            assert!(red > 0.6 && (0.05..0.3).contains(&green), "{renderer:?}: {red}, {green}");
        }
    });
}

#[test]
fn no_sun_gets_through_paint_beside_a_rod_that_stands_in_it() {
    let scene = Scene::parse(
        "tank.size = [0.8, 0.8, 0.8]
        look = { environment = 'studio', view = 'top', walls = 'none', quality = 'medium', floor = 'plain', sun_elevation = 45, sun_azimuth = -90 }
        materials.water.opacity = 0.001
        fluid = [{ box = { min = [0, 0, 0], max = [0.32, 0.48, 0.8] } }]
        solid = [{ cylinder = { center = [0.16, 0.4, 0.4], radius = 0.06, height = 0.7 } }]",
    )
    .unwrap();
    with_studio(|studio| {
        let size = [160, 160];
        let light = studio.light(&scene, RendererChoice::Traced, size);
        let row =
            (20..60).map(|z| light[pixel_at(&scene, size, [0.7, 0.0, 0.01 * f64::from(z)])][1]);
        let (least, most) = row.fold((f32::MAX, 0_f32), |(a, b), it| (a.min(it), b.max(it)));
        assert!(most < 1.3 * least, "the shadow runs from {least} to {most}");
    });
}
