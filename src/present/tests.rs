//! Kernels and shaders together, on made-up snapshots, so that no change to the solver moves them.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbImage;
use nalgebra::{Isometry3, Vector2};

use super::{Picture, PictureKernels, Preparer, program};
use crate::app::Viewport;
use crate::compute::{Context, Device, Queue};
use crate::display::{self, GlOptions, Headless, Target};
use crate::launch::tests::assert_arguments_match;
use crate::render::{Gl, Part, View};
use crate::scene::{Cut, Quality, Scene, Style, Vec3};
use crate::sim::Snapshot;

const SPACING: f64 = 0.04;
const SIZE: [u32; 2] = [320, 180];
const POOL: &str = r#"
    tank.size = [1.6, 0.8, 0.8]
    look.quality = "medium"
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
pub fn with_viewport(test: impl FnOnce(&Context, &mut Viewport)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let headless = Headless::new().unwrap();
    let interop = display::share(Target::Headless, &GlOptions::default(), None).unwrap();
    test(interop.context(), &mut Viewport::new(&Gl::new(headless.gl()), &interop).unwrap());
}

impl Picture {
    fn diffuse(&self, context: &Context) -> Vec<[f32; 4]> {
        if self.frame.diffuse_slots == 0 {
            return Vec::new();
        }
        let queue = Queue::new(context).unwrap();
        let count = queue.read(&self.diffuse_count, 0, 1).unwrap()[0];
        queue.read(&self.diffuse, 0, count as usize).unwrap().iter().map(|it| it.0).collect()
    }

    pub fn is_finite(&self, context: &Context) -> bool {
        let splats = Queue::new(context).unwrap().read(&self.splats, 0, self.frame.splats).unwrap();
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
fn snapshot(context: &Context, scene: &Scene, wave: f64, churn: f64) -> Snapshot {
    let (mut positions, mut velocities, mut quantities) = (Vec::new(), Vec::new(), Vec::new());
    let [nx, ny, nz] = scene.tank.size.map(|side| (side / SPACING).round() as usize).into();
    for id in 0..nx * ny * nz {
        let cell = Vec3::new((id % nx) as f64, (id / nx % ny) as f64, (id / nx / ny) as f64);
        let mut p = (cell.add_scalar(0.5) + 0.2 * noise(id, 0)) * SPACING;
        let holds = |shape: &crate::scene::Shape| {
            shape.geometry.distance(p - shape.pose.translation.vector) < 0.0
        };
        let fluid = scene.fluids.iter().find(|fluid| fluid.shape().is_some_and(holds));
        let Some(fluid) = fluid.filter(|_| !scene.solids.iter().any(|solid| holds(&solid.shape)))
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
        dyes: None,
        time: 0.0,
        count: positions.len(),
        spacing: SPACING as f32,
        positions: queue.upload(&positions).unwrap(),
        velocities: queue.upload(&velocities).unwrap(),
        quantities: queue.upload(&quantities).unwrap(),
        solids: scene.solids.iter().map(|solid| solid.shape.pose).collect(),
        tank: Isometry3::identity(),
        gravity: scene.gravity,
    }
}

fn preparer(context: &Context) -> Preparer {
    Preparer::new(context, PictureKernels::build(context, None).unwrap()).unwrap()
}

/// The picture after some frames in which the particles stay as they are, and only foam moves.
fn after(
    frames: usize,
    preparer: &mut Preparer,
    scene: &Scene,
    snapshot: &mut Snapshot,
) -> Picture {
    let scene = Arc::new(scene.clone());
    for _ in 0..frames {
        preparer.prepare(&scene, snapshot, snapshot.count).unwrap();
        snapshot.time += 1.0 / 30.0;
    }
    preparer.prepare(&scene, snapshot, snapshot.count).unwrap()
}

/// The mean difference of two images, and the share of values that differ plainly.
fn difference(a: &RgbImage, b: &RgbImage) -> (f64, f64) {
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
        ("low", |scene| scene.look.quality = Quality::Low, 0.0),
        ("cut", |scene| scene.look.cut = Cut::X, 0.0),
        ("speed", |scene| scene.look.style = Style::Speed, 0.0),
        ("pressure", |scene| scene.look.style = Style::Pressure, 0.0),
        ("density", |scene| scene.look.style = Style::Density, 0.0),
        ("vorticity", |scene| scene.look.style = Style::Vorticity, 0.0),
        ("material", |scene| scene.look.style = Style::Material, 0.0),
    ];
    let matches = |(mean, plain): (f64, f64)| mean < 0.5 && plain < 0.002;
    with_viewport(|context, viewport| {
        let (mut preparer, mut images) = (preparer(context), Vec::<RgbImage>::new());
        for (name, change, churn) in looks {
            let mut scene = Scene::parse(POOL).unwrap();
            change(&mut scene);
            preparer.clear_diffuse();
            let frames = if churn > 0.0 { 4 } else { 0 };
            viewport
                .present(after(
                    frames,
                    &mut preparer,
                    &scene,
                    &mut snapshot(context, &scene, 0.04, churn),
                ))
                .unwrap();
            let image = viewport.capture(View::new(&scene, SIZE)).unwrap();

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
        scene.fluids.pop();
        let picture =
            after(0, &mut preparer(context), &scene, &mut snapshot(context, &scene, 0.0, 0.0));
        assert!(
            picture.frame.splats < 5000,
            "{} of 6,240 particles are drawn",
            picture.frame.splats
        );
        viewport.present(picture).unwrap();

        let view = View::new(&scene, [640, 360]);
        let pixels = (0..64 * 36).map(|index| {
            Vector2::new(index % 64, index / 64).cast::<f64>().map(|x| 10.0 * x + 0.5)
        });
        let picks: Vec<_> = pixels.filter_map(|pixel| viewport.pick(view, pixel)).collect();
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
fn foam_comes_from_churning_water_alone_and_dies_away() {
    with_viewport(|context, _| {
        let (mut scene, mut preparer) = (Scene::parse(POOL).unwrap(), preparer(context));
        let mut diffuse = |scene: &Scene, churn| {
            preparer.clear_diffuse();
            after(3, &mut preparer, scene, &mut snapshot(context, scene, 0.0, churn))
                .diffuse(context)
        };
        let churned = diffuse(&scene, 4.0);
        assert!(churned.len() > 500, "{} diffuse particles", churned.len());
        assert_eq!(diffuse(&scene, 4.0), churned);
        assert_eq!(diffuse(&scene, 0.1).len(), 0);
        scene.materials.iter_mut().for_each(|material| material.viscosity = 10.0);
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
}
