//! Kernels and shaders together, on made-up snapshots, so that no change to the solver moves them.

mod coats;
mod compositing;
mod lamps;
mod liquids;
mod maps;
mod paint;
mod parity;
mod places;
mod thin;

use std::path::Path;

use image::RgbImage;
use image::buffer::ConvertBuffer;
use nalgebra::Vector2;

use super::fixtures::{
    POOL, SIZE, SPACING, after, difference, preparer, snapshot, take_turn, with_viewport,
};
use super::renderer::Image;
use super::{Effort, Gl, Part, Pick, Preview, View, program};
use crate::compute::{Context, Device, Queue};
use crate::display::Headless;
use crate::launch::tests::{assert_arguments_match, warm_up_all};
use crate::scene::{
    Cut, Environment, Labels, Quality, RendererChoice, Scale, Scene, Style, Vec3, Viewpoint,
};
use crate::sim::Snapshot;

/// `UPDATE_LOOKS=1` rewrites the references, which are then to be looked at.
#[test]
fn each_look_matches_its_reference_and_no_other() {
    type Change = fn(&mut Scene);
    let looks: [(&str, Change, f64); 9] = [
        ("surface", |_| (), 0.0),
        ("foam", |_| (), 4.0),
        ("low", |scene| scene.presentation.look.quality = Quality::Low, 0.0),
        ("cut", |scene| scene.presentation.look.cut = Cut::X, 0.0),
        ("speed", |scene| scene.presentation.look.style = Style::Speed, 0.0),
        ("pressure", |scene| scene.presentation.look.style = Style::Pressure, 0.0),
        ("density", |scene| scene.presentation.look.style = Style::Density, 0.0),
        ("vorticity", |scene| scene.presentation.look.style = Style::Vorticity, 0.0),
        ("material", |scene| scene.presentation.look.style = Style::Material, 0.0),
    ];
    let matches = |(mean, plain): (f64, f64)| mean < 0.5 && plain < 0.002;
    with_viewport(|context, viewport| {
        let (mut preparer, mut images) = (preparer(context), Vec::<RgbImage>::new());
        for (name, change, churn) in looks {
            let mut scene = Scene::parse(POOL).unwrap();
            change(&mut scene);
            preparer.reset();
            let frames = if churn > 0.0 { 4 } else { 0 };
            viewport
                .canvas
                .present(after(
                    frames,
                    &mut preparer,
                    &scene,
                    &mut snapshot(context, &scene, 0.04, churn),
                ))
                .unwrap();
            let image = viewport.canvas.capture(View::new(&scene, SIZE)).unwrap().into_rgb8();

            let path = Path::new(env!("CARGO_MANIFEST_DIR"))
                .join(format!("tests/window/looks/{name}.png"));
            if std::env::var_os("UPDATE_LOOKS").is_some() {
                image.save(&path).unwrap();
            }
            let found = difference(&image, &image::open(&path).unwrap().into_rgb8());
            assert!(matches(found), "{name} differs by {found:?}");
            assert!(
                !images.iter().any(|other| matches(difference(&image, other))),
                "{name} is like another look"
            );
            images.push(image);
        }
    });
}

#[test]
fn calm_water_is_flat_and_the_pointer_finds_it() {
    with_viewport(|context, viewport| {
        let mut scene = Scene::parse(POOL).unwrap();
        scene.world.fluids.pop();
        let picture =
            after(0, &mut preparer(context), &scene, &mut snapshot(context, &scene, 0.0, 0.0));
        assert!(
            picture.frame.splats < 5000,
            "{} of 6,240 particles are drawn",
            picture.frame.splats
        );
        viewport.canvas.present(picture).unwrap();

        let view = View::new(&scene, [640, 360]);
        let pixels = (0..64 * 36).map(|index| {
            Vector2::new(index % 64, index / 64).cast::<f64>().map(|x| 10.0 * x + 0.5)
        });
        let picks: Vec<_> = pixels.filter_map(|pixel| viewport.canvas.pick(view, pixel)).collect();
        let on_top = |p: &Vec3| (0.1..0.8).contains(&p.x) && (0.1..0.7).contains(&p.z);
        let heights: Vec<_> =
            picks.iter().map(|pick| pick.point).filter(on_top).map(|p| p.y).collect();
        let (lowest, highest) =
            heights.iter().fold((f64::MAX, 0.0f64), |(low, high), &y| (low.min(y), high.max(y)));
        // Balls would be a whole radius high, even before the filter.
        assert!(heights.len() > 50 && highest - lowest < 0.25 * SPACING, "{lowest} to {highest}");
        assert!((highest - 0.32).abs() < 0.5 * SPACING, "the surface is at {highest}");
        assert!(picks.iter().any(|pick| pick.part == Some(Part::Solid(0))));
    });
}

#[test]
fn a_figure_has_no_perspective_a_white_backdrop_labels_arrows_and_a_fitted_range() {
    with_viewport(|context, viewport| {
        let mut scene = Scene::parse(POOL).unwrap();
        (scene.presentation.look.style, scene.presentation.look.environment) =
            (Style::Speed, Environment::White);
        scene.world.fluids.pop();
        let mut preparer = preparer(context);
        let mut draw = |scene: &Scene| {
            // Its fastest particles, at the top, do 8 × 0.3 m/s.
            let picture = after(0, &mut preparer, scene, &mut snapshot(context, scene, 1e-3, 0.0));
            let (range, view) = (picture.frame.color_range, View::new(scene, SIZE));
            viewport.canvas.present(picture).unwrap();
            let picks = (0..SIZE[0]).map(|x| Vector2::new(f64::from(x) + 0.5, 90.5));
            let picks = Vec::from_iter(picks.filter_map(|pixel| viewport.canvas.pick(view, pixel)));
            (viewport.canvas.capture(view).unwrap().into_rgb8(), range, picks)
        };

        // The post is 0.2 m wide however near it is, and the tank fills 94 % of the width or the height.
        let views = [
            (Viewpoint::Side, 0, 1.1, 38),
            (Viewpoint::Front, 2, 0.4, 42),
            (Viewpoint::Top, 0, 1.1, 38),
        ];
        for (viewpoint, axis, middle, pixels) in views {
            scene.presentation.look.view = viewpoint;
            let (image, _, picks) = draw(&scene);
            // The pointer takes the spheres that touch the post for a part of it.
            let is_post = |pick: &&Pick| pick.part == Some(Part::Solid(0)) && pick.point.y > 0.36;
            let post = Vec::from_iter(picks.iter().filter(is_post));
            assert!(post.len().abs_diff(pixels) <= 1, "{viewpoint:?}: {} pixels", post.len());
            assert!((post[post.len() / 2].point[axis] - middle).abs() < 0.01);
            assert_eq!([image[(0, 0)].0, image[(319, 179)].0], [[255; 3]; 2]);
        }

        (scene.presentation.look.view, scene.world.gravity.y) = (Viewpoint::Side, -900.0);
        let (purple, range, _) = draw(&scene);
        scene.presentation.look.scale = Scale::Data;
        let (fitted, fitted_range, _) = draw(&scene);
        assert_eq!((range, fitted_range), ([0.0, 30.0], [0.0, 2.5]));
        let is_yellow = |pixel: &image::Rgb<u8>| pixel[1] > 150 && pixel[2] < 70;
        assert!(!purple.pixels().any(is_yellow) && fitted.pixels().any(is_yellow));

        // The rows that each of them changes.
        let mut rows_of = |scene: &Scene| {
            let image = draw(scene).0;
            let changed =
                image.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != fitted[(x, y)]);
            changed.fold((u32::MAX, 0), |(top, bottom), (_, y, _)| (top.min(y), bottom.max(y)))
        };
        scene.presentation.look.labels = Labels::Both;
        let (top, bottom) = rows_of(&scene);
        assert!(top < 12 && (30..50).contains(&bottom), "labels from {top} to {bottom}");
        (scene.presentation.look.labels, scene.presentation.look.arrows) = (Labels::None, 16.0);
        let (top, bottom) = rows_of(&scene);
        assert!(
            (105..125).contains(&top) && (140..175).contains(&bottom),
            "arrows from {top} to {bottom}"
        );
    });
}

#[test]
fn dye_colours_the_liquid_whether_it_is_traced_or_not() {
    with_viewport(|context, viewport| {
        let (mut scene, mut preparer) = (Scene::parse(POOL).unwrap(), preparer(context));
        scene.world.fluids.pop();
        (scene.presentation.look.quality, scene.world.solids) = (Quality::Low, Vec::new());
        for renderer in [RendererChoice::Screen, RendererChoice::Traced] {
            scene.presentation.look.renderer = renderer;
            let [clear, dyed] = [0.0, 1.0].map(|amount| {
                let mut water = snapshot(context, &scene, 0.0, 0.0);
                let red = vec![[0.9 * amount, 0.01 * amount, 0.01 * amount, amount]; water.count];
                water.dyes = Some(Queue::new(context).unwrap().upload(&red).unwrap());
                preparer.reset();
                viewport.canvas.present(after(0, &mut preparer, &scene, &mut water)).unwrap();
                viewport.canvas.draw(View::new(&scene, [64, 36]), Effort::Live).unwrap();
                viewport.canvas.read([64, 36]).unwrap()[(32, 22)].0.map(i32::from)
            });
            assert!(clear[2] > clear[0] + 20 && dyed[0] > dyed[2] + 20, "{clear:?}, {dyed:?}");
        }
    });
}

#[test]
fn foam_comes_from_churning_water_alone_and_dies_away() {
    with_viewport(|context, _| {
        let (mut scene, mut preparer) = (Scene::parse(POOL).unwrap(), preparer(context));
        let mut diffuse = |scene: &Scene, churn| {
            preparer.reset();
            after(3, &mut preparer, scene, &mut snapshot(context, scene, 0.0, churn))
                .diffuse(context)
        };
        let churned = diffuse(&scene, 4.0);
        assert!(churned.len() > 500, "{} diffuse particles", churned.len());
        assert_eq!(diffuse(&scene, 4.0), churned);
        assert_eq!(diffuse(&scene, 0.1).len(), 0);
        scene.world.materials.iter_mut().for_each(|material| material.viscosity = 10.0);
        assert_eq!(diffuse(&scene, 4.0).len(), 0);

        let scene = Scene::parse(POOL).unwrap();
        diffuse(&scene, 4.0);
        let mut calm = Snapshot { time: 0.1, ..snapshot(context, &scene, 0.0, 0.0) };
        let floating = after(30, &mut preparer, &scene, &mut calm).diffuse(context);
        let at_surface =
            floating.iter().filter(|position| (position[1] - 0.32).abs() < 0.08).count();
        assert!(
            at_surface > 50 && at_surface * 10 > floating.len() * 8,
            "{at_surface} of {}",
            floating.len()
        );
        assert_eq!(after(130, &mut preparer, &scene, &mut calm).diffuse(context).len(), 0);
    });
}

#[test]
fn every_kernel_takes_the_arguments_that_rust_declares() {
    let context = Context::new(&Device::choose(None).unwrap()).unwrap();
    assert_arguments_match(&context, program::recipe(&context, None).unwrap());
    assert_arguments_match(&context, super::mesher::recipe(&context).unwrap());
}

#[test]
fn every_kernel_can_be_warmed_up() {
    let context = Context::new(&Device::choose(None).unwrap()).unwrap();
    warm_up_all(&context, &program::recipe(&context, None).unwrap());
}

#[test]
fn the_preview_is_near_to_the_first_picture_and_follows_the_scene() {
    let scene = Scene::parse(POOL).unwrap();
    let view = View::new(&scene, SIZE);
    let mut first = RgbImage::default();
    with_viewport(|context, viewport| {
        let mut still = snapshot(context, &scene, 0.0, 0.0);
        viewport.canvas.present(after(0, &mut preparer(context), &scene, &mut still)).unwrap();
        first = viewport.canvas.capture(view).unwrap().into_rgb8();
    });
    let _turn = take_turn();
    let headless = Headless::new().unwrap();
    let gl = Gl::new(headless.gl());
    let distance = |scene: &Scene| {
        let target = Preview::new(&gl).unwrap().draw(scene, view).unwrap();
        difference(
            &Image { target: &target, is_linear: false }.read(&gl, SIZE).unwrap().convert(),
            &first,
        )
        .0
    };
    let [mut dry, mut bare] = [scene.clone(), scene.clone()];
    dry.world.fluids.clear();
    bare.world.solids.clear();
    let [whole, dry, bare] = [&scene, &dry, &bare].map(distance);
    assert!(whole < 0.6 * dry && whole < bare, "{whole}; dry {dry}; without the solid {bare}");
}

#[test]
fn in_screen_space_terrain_has_turf_and_a_saved_picture_has_every_pixel() {
    let text = "tank.size = [1.6, 0.8, 0.8]
        look.renderer = 'screen'
        fluid = [{ box = { min = [0, 0.7, 0], max = [0.1, 0.8, 0.1] } }]
        solid = [{ terrain = { file = 'builtin:stream.png', size = [1.6, 0.4, 0.8] }, color = '#888888' }]";
    with_viewport(|context, viewport| {
        let [automatic, low] = [Quality::Auto, Quality::Low].map(|quality| {
            let mut scene = Scene::parse(text).unwrap();
            scene.presentation.look.quality = quality;
            let mut snapshot = snapshot(context, &scene, 0.0, 0.0);
            viewport
                .canvas
                .present(after(0, &mut preparer(context), &scene, &mut snapshot))
                .unwrap();
            viewport.canvas.capture(View::new(&scene, [1280, 720])).unwrap().into_rgb8()
        });
        let is_green = |pixel: &&image::Rgb<u8>| pixel[1].saturating_sub(pixel[2]) > 30;
        let [whole, simplified] = [&automatic, &low].map(|it| it.pixels().filter(is_green).count());
        assert!(whole > 20_000 && whole.abs_diff(simplified) < whole / 4, "{whole} {simplified}");
        let sharpness = |image: &RgbImage| {
            let bend =
                |row: &[u8]| (i32::from(row[0]) - 2 * i32::from(row[3]) + i32::from(row[6])).pow(2);
            image.windows(7).map(|row| f64::from(bend(row))).sum::<f64>()
        };
        assert!(sharpness(&automatic) > 2.0 * sharpness(&low));
    });
}
