//! The traced picture, measured.

use image::RgbImage;
use nalgebra::{Point3, Vector2};

use super::passes::{self, PixelHit};
use super::program::recipe;
use super::tracer::{TraceJob, Tracer};
use crate::app::Viewport;
use crate::compute::{Context, Device, Queue};
use crate::launch::tests::assert_arguments_match;
use crate::picture::fixtures::{after, difference, preparer, snapshot, with_viewport};
use crate::picture::{Effort, Part, PictureKernels, Preparer, View};
use crate::scene::{Region, Scene, Shape, Vec3};
use crate::sim::Simulation;

const LEVEL: f64 = 0.32;
const SIZE: [u32; 2] = [160, 120];

fn pool(more: &str) -> Scene {
    let text = r#"
        spacing = 0.04
        tank.size = [1.2, 0.6, 0.8]
        camera = { position = [0.6, 1.3, 1.5], target = [0.6, 0.32, 0.4] }
        look = { renderer = "traced", quality = "low", walls = "none", floor = "plain" }
        [[fluid]]
        box = { min = [0, 0, 0], max = [1.2, 0.32, 0.8] }
    "#;
    Scene::parse(&format!("{text}\n{more}")).unwrap()
}

fn show_still(context: &Context, viewport: &mut Viewport, scene: &Scene) {
    let mut still = snapshot(context, scene, 0.0, 0.0);
    viewport.canvas.present(after(0, &mut preparer(context), scene, &mut still)).unwrap();
}

fn take(viewport: &mut Viewport, view: View, effort: Effort) -> RgbImage {
    viewport.canvas.draw(view, effort).unwrap();
    viewport.canvas.read(view.size).unwrap()
}

fn probe(viewport: &mut Viewport, view: &View, pixels: &[Vector2<f64>]) -> Vec<PixelHit> {
    let (job, renderers) = viewport.canvas.job(*view).unwrap();
    renderers
        .traced
        .with_tracer(job, |tracer, job| passes::probe(tracer.device_world(job)?, job, pixels))
        .unwrap()
}

fn every_pixel([width, height]: [u32; 2]) -> Vec<Vector2<f64>> {
    (0..width * height)
        .map(|at| Vector2::new(at % width, at / width).cast().add_scalar(0.5))
        .collect()
}

/// Where a point is in the picture.
fn pixel_of(view: &View, point: Vec3) -> Vector2<f64> {
    let seen = view.orbit.view_from_world() * Point3::from(point);
    let at = seen.coords.xy().component_div(&view.lens()) / -seen.z;
    Vector2::new(1.0 + at.x, 1.0 - at.y).component_mul(&Vector2::from(view.size).cast()) / 2.0
}

/// The steepest normal of the water's top, in degrees, and its farthest point from the level.
fn unevenness(viewport: &mut Viewport, view: &View) -> (f64, f64) {
    let liquid =
        probe(viewport, view, &every_pixel(view.size)).into_iter().flat_map(|it| it.liquid);
    let is_side = |normal: &Vec3| normal.y == 0.0 && normal.x * normal.z == 0.0;
    let top = Vec::from_iter(liquid.filter(|(_, normal)| !is_side(normal)));
    assert!(top.len() > 5000, "only {} pixels show the top", top.len());
    let most = |of: fn(&(Vec3, Vec3)) -> f64| top.iter().map(of).fold(0.0, f64::max);
    (most(|(_, n)| n.angle(&Vec3::y()).to_degrees()), most(|(p, _)| (p.y - LEVEL).abs()))
}

#[test]
fn still_water_is_level_up_to_walls_and_solids_and_does_not_flicker() {
    with_viewport(|context, viewport| {
        let scene = pool("[[solid]]\nbox = { min = [0.48, 0, 0.32], max = [0.72, 0.5, 0.48] }");
        let view = View::new(&scene, SIZE);
        show_still(context, viewport, &pool(""));
        let (tilt, height) = unevenness(viewport, &view);
        assert!(tilt < 1.0 && height < 0.004, "shaken particles: {tilt}°, {height} m");

        let mut simulation = Simulation::new(context, &scene).unwrap();
        let mut preparer =
            Preparer::new(context, PictureKernels::build(context, None).unwrap()).unwrap();
        let frames = [0.5, 0.5 + 1.0 / 60.0].map(|time| {
            while simulation.time() < time {
                simulation.step().unwrap();
            }
            let (scene, capacity) = (scene.clone().into(), simulation.capacity());
            let picture =
                preparer.prepare(&scene, capacity, |into| Ok(simulation.snapshot(time, into)?));
            viewport.canvas.present(picture.unwrap()).unwrap();
            take(viewport, view, Effort::Live)
        });
        let (tilt, height) = unevenness(viewport, &view);
        assert!(tilt < 1.0 && height < 0.004, "simulated water: {tilt}°, {height} m");
        let (mean, plain) = difference(&frames[0], &frames[1]);
        assert!(mean < 0.25 && plain < 0.001, "the frames differ by {mean}, and {plain} plainly");
    });
}

#[test]
fn a_rod_bends_by_snells_law() {
    with_viewport(|context, viewport| {
        // It lies along x, under water.
        let rod = Vec3::new(0.6, 0.06, 0.25);
        let scene = pool(
            "[[solid]]\ncolor = [1, 0, 0]\n\
             cylinder = { center = [0.6, 0.06, 0.25], radius = 0.012, height = 0.6, rotation = [0, 0, 90] }",
        );
        let view = View::new(&scene, [24, 400]);
        show_still(context, viewport, &scene);
        let image = take(viewport, view, Effort::Live);
        let is_red = |y: &u32| {
            let [red, green, blue] = image[(12, *y)].0;
            red > green && red > blue.saturating_add(20)
        };
        let rows = Vec::from_iter((0..400).filter(is_red));
        assert!(rows.len() > 3, "the rod is in the rows {rows:?}");
        let seen = rows.iter().map(|&row| f64::from(row) + 0.5).sum::<f64>() / rows.len() as f64;

        // By Fermat's principle, the light leaves the water where its path takes least time.
        let exits = (0..8000).map(|step| Vec3::new(0.6, LEVEL, 1e-4 * f64::from(step)));
        let time = |exit: &Vec3| 1.333 * (exit - rod).norm() + (view.orbit.eye() - exit).norm();
        let expected = pixel_of(&view, exits.min_by(|a, b| time(a).total_cmp(&time(b))).unwrap()).y;
        assert!((pixel_of(&view, rod).y - expected).abs() > 20.0, "it would be there anyway");
        assert!((seen - expected).abs() < 2.0, "it is at row {seen}, and should be at {expected}");
    });
}

#[test]
fn rays_meet_a_mesh_where_its_triangles_are_and_the_pointer_finds_it() {
    with_viewport(|context, viewport| {
        let mut scene = pool(
            "[[solid]]\nmesh = { file = \"builtin:duck\", position = [0.6, 0.6, 0.5], fit = 0.4 }",
        );
        let mut still = snapshot(context, &pool(""), 0.0, 0.0);
        let shape = scene.world.solids[0].shape.clone();
        (still.solids, scene.presentation.look.foam) = (vec![shape.pose], 0.0);
        viewport.canvas.present(after(0, &mut preparer(context), &scene, &mut still)).unwrap();
        let crate::scene::Geometry::Mesh(mesh) = &shape.geometry else { panic!() };

        let place = |at: u32| (shape.pose * Point3::from(mesh.vertices[at as usize]).cast()).coords;
        let triangles = Vec::from_iter(mesh.triangles.iter().map(|triangle| triangle.map(place)));
        let (view, pixels) = (View::new(&scene, [24, 18]), every_pixel([24, 18]));
        let (eye, mut on_duck) = (view.orbit.eye(), Vec::new());
        for (pixel, found) in pixels.iter().zip(probe(viewport, &view, &pixels)) {
            let ray = view.ray(*pixel);
            let distances = triangles.iter().filter_map(|[a, b, c]| {
                let met = nalgebra::Matrix3::from_columns(&[a - b, a - c, ray]).try_inverse()?
                    * (a - eye);
                (met.min() >= 0.0 && met.x + met.y <= 1.0).then_some(met.z)
            });
            match (distances.reduce(f64::min), found.solid) {
                (Some(t), Some((point, _))) => {
                    assert!((eye + t * view.ray(*pixel) - point).norm() < 1e-3);
                    on_duck.push(*pixel);
                }
                (expected, found) => assert!(expected.is_none() && found.is_none(), "at {pixel}"),
            }
        }
        assert!(on_duck.len() > 12);
        assert_eq!(viewport.canvas.pick(view, on_duck[0]).unwrap().part, Some(Part::Solid(0)));
    });
}

#[test]
fn a_picture_at_rest_gets_cleaner_then_stops_and_is_the_same_every_time() {
    with_viewport(|context, viewport| {
        let scene = pool("[[solid]]\nsphere = { center = [0.6, 0.4, 0.4], radius = 0.15 }");
        let view = View::new(&scene, [48, 36]);
        show_still(context, viewport, &scene);
        let [live, refined] = [Effort::Live, Effort::Refined].map(|it| take(viewport, view, it));
        let few = take(viewport, view, Effort::Samples(6));
        assert!(few == take(viewport, view, Effort::Samples(6)));
        assert!(difference(&few, &refined).0 < 0.6 * difference(&live, &refined).0);

        let shown = (1..200).find(|_| !viewport.canvas.refine(view).unwrap());
        assert_eq!(shown, Some(64));
        assert!(viewport.canvas.read(view.size).unwrap() == refined);
    });
}

#[test]
fn an_open_shutter_blurs_what_moves_and_an_aperture_what_is_out_of_focus() {
    with_viewport(|context, viewport| {
        let mut scene = pool("");
        scene.world.fluids[0].region = Region::Shape(Shape::sphere(Vec3::repeat(0.4), 0.15));
        scene.presentation.look.foam = 0.0;
        let view = View::new(&scene, [48, 36]);
        let mut picture = |speed: f32, shutter, aperture| {
            (scene.presentation.look.shutter, scene.presentation.look.aperture) =
                (shutter, aperture);
            let mut ball = snapshot(context, &scene, 0.0, 0.0);
            let velocities = vec![[speed, 0.0, 0.0, 0.0]; ball.count];
            ball.velocities = Queue::new(context).unwrap().upload(&velocities).unwrap();
            viewport.canvas.present(after(0, &mut preparer(context), &scene, &mut ball)).unwrap();
            take(viewport, view, Effort::Samples(8))
        };
        let [resting, flying] = [0.0, 5.0].map(|speed| picture(speed, 0.0, 0.0));
        let (still, _) = difference(&resting, &picture(0.0, 0.04, 0.0));
        let (moving, _) = difference(&flying, &picture(5.0, 0.04, 0.0));
        let (wide, _) = difference(&resting, &picture(0.0, 0.0, 0.2));
        assert!(still < 0.1 && moving > 0.5 && wide > 0.5, "{still}, {moving}, {wide}");
    });
}

#[test]
fn every_kernel_takes_the_arguments_that_rust_declares() {
    let context = Context::new(&Device::choose(None).unwrap()).unwrap();
    assert_arguments_match(&context, recipe(&context, None, false).unwrap());
}

#[test]
fn a_picture_in_bands_is_the_same_to_the_bit() {
    with_viewport(|context, viewport| {
        let scene = pool("[[solid]]\nsphere = { center = [0.6, 0.3, 0.4], radius = 0.15 }");
        let view = View::new(&scene, [150, 101]);
        show_still(context, viewport, &scene);
        let [whole, row_by_row] = [None, Some(1e-9)].map(|band_seconds| {
            let (job, renderers) = viewport.canvas.job(view).unwrap();
            let limit = |tracer: &mut Tracer, _: TraceJob| {
                tracer.bands.iter_mut().for_each(|bands| bands.band_seconds = band_seconds);
                Ok(())
            };
            renderers.traced.with_tracer(job, limit).unwrap();
            viewport.canvas.job(view).unwrap().0.interop.queue().start_timing();
            let image = take(viewport, view, Effort::Samples(2));
            let launches =
                viewport.canvas.job(view).unwrap().0.interop.queue().stop_timing().unwrap();
            (image, launches.iter().filter(|(name, _)| &**name == "trace_picture").count())
        });
        assert_eq!([whole.1, row_by_row.1], [2, 2 * 13]);
        assert!(whole.0 == row_by_row.0);
    });
}
