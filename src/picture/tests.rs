//! Kernels and shaders together, on made-up snapshots, so that no change to the solver moves them.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::RgbImage;
use nalgebra::{Isometry3, Vector2};

use super::raster::handover;
use super::renderer::Image;
use super::{
    Effort, Error, Gl, Offscreen, Part, Pick, Picture, PictureKernels, Preparer, Preview, View,
    program,
};
use crate::app::{self, Output, RenderOptions, Viewport};
use crate::compute::{Buffer, Context, Device, Queue};
use crate::display::{self, GlOptions, Headless, Target};
use crate::launch::tests::{assert_arguments_match, warm_up_all};
use crate::results::Start;
use crate::scene::{
    Cut, Environment, Labels, Quality, RendererChoice, Scale, Scene, Style, Vec3, Viewpoint,
};
use crate::sim::{Code, Simulation, Snapshot};

const SPACING: f64 = 0.04;
const SIZE: [u32; 2] = [320, 180];
const POOL: &str = r#"
    tank.size = [1.6, 0.8, 0.8]
    look.quality = "medium"
    look.renderer = "screen"
    materials.water.color = [0.25, 0.62, 0.85]
    materials.oil.color = [0.9, 0.78, 0.2]
    [[fluid]]
    box = { min = [0, 0, 0], max = [1.6, 0.32, 0.8] }
    [[fluid]]
    material = "oil"
    sphere = { center = [0.4, 0.62, 0.4], radius = 0.14 }
    [[solid]]
    cylinder = { center = [1.1, 0.3, 0.4], radius = 0.1, height = 0.6 }
    color = [0.9, 0.3, 0.2]
"#;

/// Tests take turns, since closing one EGL display closes it for every thread.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn with_viewport(test: impl FnOnce(&Context, &mut Viewport)) {
    let _turn = take_turn();
    let headless = Headless::new().unwrap();
    let interop = display::share(Target::Headless, &GlOptions::default(), None).unwrap();
    test(interop.context(), &mut Viewport::new(&Gl::new(headless.gl()), &interop).unwrap());
}

impl Picture {
    fn diffuse(&self, context: &Context) -> Vec<[f32; 4]> {
        let Some(diffuse) = &self.contents.diffuse else { return Vec::new() };
        let queue = Queue::new(context).unwrap();
        let count = queue.read(&diffuse.alive, 0, 1).unwrap()[0];
        queue.read(&diffuse.positions, 0, count as usize).unwrap().iter().map(|it| it.0).collect()
    }

    pub fn is_finite(&self, context: &Context) -> bool {
        let queue = Queue::new(context).unwrap();
        let splats = Buffer::new(context, self.frame.splats).unwrap();
        handover::shape(
            &queue,
            &self.kernels.lock().unwrap(),
            &self.frame,
            &self.contents,
            &splats,
        )
        .unwrap();
        let splats = queue.read(&splats, 0, self.frame.splats).unwrap();
        let vectors = [bytemuck::cast_slice(&splats), &self.diffuse(context)[..]].concat();
        let mut poses = self.frame.solids.iter().chain([&self.frame.tank]);
        vectors.as_flattened().iter().all(|value| value.is_finite())
            && poses.all(|pose| pose.to_matrix().iter().all(|value| value.is_finite()))
    }
}

fn noise(id: usize, draw: usize) -> Vec3 {
    Vec3::from_fn(|axis, _| ((id * 12 + draw * 3 + axis) as f64 * 12.9898).sin() * 43758.5453)
        .map(|x| x - x.floor() - 0.5)
}

/// The scene's fluids on a shaken lattice, with a wave on them, and `churn` m/s of random motion.
pub(super) fn snapshot(context: &Context, scene: &Scene, wave: f64, churn: f64) -> Snapshot {
    let (mut positions, mut velocities, mut quantities) = (Vec::new(), Vec::new(), Vec::new());
    let [nx, ny, nz] = scene.world.tank.size.map(|side| (side / SPACING).round() as usize).into();
    for id in 0..nx * ny * nz {
        let cell = Vec3::new((id % nx) as f64, (id / nx % ny) as f64, (id / nx / ny) as f64);
        let mut p = (cell.add_scalar(0.5) + 0.2 * noise(id, 0)) * SPACING;
        let holds = |shape: &crate::scene::Shape| {
            shape.geometry.distance(p - shape.pose.translation.vector) < 0.0
        };
        let fluid = scene.world.fluids.iter().find(|fluid| fluid.shape().is_some_and(holds));
        let Some(fluid) =
            fluid.filter(|_| !scene.world.solids.iter().any(|solid| holds(&solid.shape)))
        else {
            continue;
        };
        let (depth, phase) = (0.32 - p.y, 9.0 * p.x + 4.0 * p.z);
        p.y += wave * phase.sin() * p.y.min(0.32) / 0.32;
        let velocity =
            Vec3::x() * 8.0 * p.y * phase.sin() * wave.min(1e-3) * 1e3 + churn * noise(id, 1);
        let floats = |vector: Vec3, last: f32| <[f32; 4]>::from(vector.cast::<f32>().push(last));
        positions.push(floats(p, fluid.material as f32));
        velocities.push(floats(velocity, f32::from(depth < SPACING)));
        quantities.push(floats(
            Vec3::new(9810.0 * depth, 990.0 + 50.0 * depth, 25.0 * p.x),
            f32::from_bits(id as u32),
        ));
    }
    let queue = Queue::new(context).unwrap();
    Snapshot {
        wants_vorticity: true,
        has_pockets: false,
        trapped_air: None,
        dyes: None,
        time: 0.0,
        count: positions.len(),
        spacing: SPACING as f32,
        positions: queue.upload(&positions).unwrap(),
        velocities: queue.upload(&velocities).unwrap(),
        quantities: queue.upload(&quantities).unwrap(),
        solids: scene.world.solids.iter().map(|solid| solid.shape.pose).collect(),
        tank: Isometry3::identity(),
        gravity: scene.world.gravity,
    }
}

pub(super) fn preparer(context: &Context) -> Preparer {
    Preparer::new(context, PictureKernels::build(context, None).unwrap()).unwrap()
}

/// The picture after some frames in which the particles stay as they are, and only foam moves.
pub(super) fn after(
    frames: usize,
    preparer: &mut Preparer,
    scene: &Scene,
    snapshot: &mut Snapshot,
) -> Picture {
    let scene = Arc::new(scene.clone());
    let context = preparer.context().clone();
    let mut prepare = |snapshot: &mut Snapshot| {
        let copy = |into: &mut Snapshot| {
            let queue = Queue::new(&context)?;
            let copy = |from| queue.upload(&queue.read(from, 0, snapshot.count)?);
            *into = Snapshot {
                positions: copy(&snapshot.positions)?,
                velocities: copy(&snapshot.velocities)?,
                quantities: copy(&snapshot.quantities)?,
                dyes: snapshot.dyes.as_ref().map(copy).transpose()?,
                solids: snapshot.solids.clone(),
                trapped_air: None,
                ..*snapshot
            };
            Ok(())
        };
        preparer.prepare(&scene, snapshot.count, copy).unwrap()
    };
    for _ in 0..frames {
        prepare(snapshot);
        snapshot.time += 1.0 / 30.0;
    }
    prepare(snapshot)
}

/// The mean difference of two images, and the share of values that differ plainly.
pub(super) fn difference(a: &RgbImage, b: &RgbImage) -> (f64, f64) {
    let differences = a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    let plain = differences.clone().filter(|&difference| difference > 24.0).count();
    (differences.sum::<f64>() / a.len() as f64, plain as f64 / a.len() as f64)
}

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
            let image = viewport.canvas.capture(View::new(&scene, SIZE)).unwrap();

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
            (viewport.canvas.capture(view).unwrap(), range, picks)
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
        first = viewport.canvas.capture(view).unwrap();
    });
    let _turn = take_turn();
    let headless = Headless::new().unwrap();
    let gl = Gl::new(headless.gl());
    let distance = |scene: &Scene| {
        let target = Preview::new(&gl).unwrap().draw(scene, view).unwrap();
        difference(&Image { target: &target, is_linear: false }.read(&gl, SIZE).unwrap(), &first).0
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
            viewport.canvas.capture(View::new(&scene, [1280, 720])).unwrap()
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

#[test]
fn the_library_draws_what_the_render_command_saves() {
    const FRAME: f64 = 1.0 / 32.0;
    let (_turn, folder, size) = (take_turn(), tempfile::tempdir().unwrap(), [64, 36]);
    let [source, saved] = ["pool.toml", "pool.png"].map(|name| folder.path().join(name));
    let pictures = ["screen", "traced"].map(|renderer| {
        let text = POOL.replace("screen", renderer).replace("medium", "low");
        std::fs::write(&source, format!("spacing = 0.06\n{text}")).unwrap();
        let options = RenderOptions {
            opened: Start::open(&source, &[]).unwrap(),
            code: Code::default(),
            device: None,
            gl: GlOptions::default(),
            size,
            seconds: 8.0 * FRAME,
            fps: FRAME.recip(),
            samples: Some(2),
            output: Output::Image(saved.clone()),
        };
        app::render(options, |_| true).unwrap().1.unwrap();

        let headless = Headless::new().unwrap();
        let interop = display::share(Target::Headless, &GlOptions::default(), None).unwrap();
        let scene = Scene::load(&source).unwrap();
        let mut simulation = Simulation::new(interop.context(), &scene).unwrap();
        let mut offscreen = Offscreen::new(headless.gl(), &interop).unwrap();
        offscreen.set_samples(2).unwrap();
        for _ in 0..8 {
            offscreen.skip(&mut simulation).unwrap();
            simulation.advance(FRAME).unwrap();
        }
        let pixels = offscreen.draw(&mut simulation, size).unwrap();
        assert!(pixels == *image::open(&saved).unwrap().into_rgb8(), "{renderer} differs");
        let is_post = |[red, green, blue]: &[u8; 3]| *red > green.max(blue).saturating_add(40);
        assert!(pixels.as_chunks().0.iter().any(is_post), "{renderer} shows no red post");
        pixels
    });
    assert!(pictures[0] != pictures[1]);
}

#[test]
fn the_library_refuses_a_bad_call_and_goes_on() {
    let (_turn, headless) = (take_turn(), Headless::new().unwrap());
    let interop = display::share(Target::Headless, &GlOptions::default(), None).unwrap();
    let scene = Scene::parse(&format!("spacing = 0.06\n{POOL}")).unwrap();
    let other_context = Context::new(interop.context().device()).unwrap();
    let [mut own, mut other] =
        [interop.context(), &other_context].map(|it| Simulation::new(it, &scene).unwrap());
    let mut offscreen = Offscreen::new(headless.gl(), &interop).unwrap();
    for (error, cause) in [
        (offscreen.set_samples(0).unwrap_err(), "one sample"),
        (offscreen.draw(&mut own, [0, 8]).unwrap_err(), "0x8"),
        (offscreen.draw(&mut own, [1 << 20, 8]).unwrap_err(), "too large"),
        (offscreen.draw(&mut other, [8, 8]).unwrap_err(), "context"),
    ] {
        assert!(matches!(&error, Error::BadCall(message) if message.contains(cause)), "{error}");
    }
    assert_eq!(offscreen.draw(&mut own, [7, 5]).unwrap().len(), 3 * 7 * 5);
}
