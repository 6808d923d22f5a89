//! What the picture's tests share: a headless viewport, a pool, and made-up snapshots.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::{RgbImage, Rgba32FImage};
use nalgebra::Isometry3;

use super::raster::handover;
use super::{Canvas, Effort, Gl, Picture, PictureKernels, Preparer, View};
use crate::app::Viewport;
use crate::compute::{Buffer, Context, Queue};
use crate::display::{self, GlOptions, Headless, Target};
use crate::scene::{RendererChoice, Scene, Vec3};
use crate::sim::Snapshot;

pub(super) const SPACING: f64 = 0.04;
pub(super) const SIZE: [u32; 2] = [320, 180];
pub(super) const POOL: &str = r#"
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
pub(super) fn take_turn() -> MutexGuard<'static, ()> {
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
    pub(super) fn diffuse(&self, context: &Context) -> Vec<[f32; 4]> {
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

pub(super) fn noise(id: usize, draw: usize) -> Vec3 {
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
    upload(context, scene, [positions, velocities, quantities])
}

/// Particles of the first material, each with a position and a velocity.
pub(super) fn particles(context: &Context, scene: &Scene, particles: &[(Vec3, Vec3)]) -> Snapshot {
    let floats = |vector: &Vec3, last: f32| <[f32; 4]>::from(vector.cast::<f32>().push(last));
    let positions = particles.iter().map(|(position, _)| floats(position, 0.0)).collect();
    let velocities = particles.iter().map(|(_, velocity)| floats(velocity, 0.7)).collect();
    let ids =
        (0..particles.len()).map(|id| floats(&Vec3::zeros(), f32::from_bits(id as u32))).collect();
    upload(context, scene, [positions, velocities, ids])
}

fn upload(
    context: &Context,
    scene: &Scene,
    [positions, velocities, quantities]: [Vec<[f32; 4]>; 3],
) -> Snapshot {
    let queue = Queue::new(context).unwrap();
    Snapshot {
        wants_vorticity: true,
        has_pockets: false,
        trapped_air: None,
        dyes: None,
        heats: None,
        wetness: None,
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
            macro_rules! copy {
                () => {
                    |from| queue.upload(&queue.read(from, 0, snapshot.count)?)
                };
            }
            let copy = copy!();
            *into = Snapshot {
                positions: copy(&snapshot.positions)?,
                velocities: copy(&snapshot.velocities)?,
                quantities: copy(&snapshot.quantities)?,
                dyes: snapshot.dyes.as_ref().map(copy).transpose()?,
                heats: snapshot.heats.as_ref().map(copy!()).transpose()?,
                wetness: snapshot.wetness.as_ref().map(copy!()).transpose()?,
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

/// A canvas with a preparer, which shows scenes with their liquids at rest.
pub(super) struct Studio<'a, 'b> {
    pub context: &'a Context,
    pub canvas: &'a mut Canvas<'b>,
    pub preparer: Preparer,
}

pub(super) const RENDERERS: [RendererChoice; 2] = [RendererChoice::Screen, RendererChoice::Traced];

pub(super) fn with_studio(test: impl FnOnce(&mut Studio)) {
    with_viewport(|context, viewport| {
        test(&mut Studio { context, canvas: &mut viewport.canvas, preparer: preparer(context) })
    });
}

impl Studio<'_, '_> {
    pub fn show(&mut self, scene: &Scene, renderer: RendererChoice, mut snapshot: Snapshot) {
        let mut scene = scene.clone();
        scene.presentation.look.renderer = renderer;
        self.preparer.reset();
        self.canvas.present(after(0, &mut self.preparer, &scene, &mut snapshot)).unwrap();
    }

    /// The linear light of a scene at rest, premultiplied.
    pub fn light(
        &mut self,
        scene: &Scene,
        renderer: RendererChoice,
        size: [u32; 2],
    ) -> Rgba32FImage {
        self.show(scene, renderer, snapshot(self.context, scene, 0.0, 0.0));
        let view = View::new(scene, size);
        self.canvas.draw(view, Effort::Light(1)).unwrap();
        let channels = self.canvas.read_channels(view, &[], 0.0).unwrap().channels;
        let value = |channel: usize, at: u32| {
            channels.get(channel).map_or(1.0, |(_, values)| values[at as usize])
        };
        Rgba32FImage::from_fn(size[0], size[1], |x, y| {
            image::Rgba([0, 1, 2, 3].map(|it| value(it, x + size[0] * y)))
        })
    }
}

/// The pixel that shows a point, in the scene's own view.
pub(super) fn pixel_at(scene: &Scene, size: [u32; 2], point: [f64; 3]) -> (u32, u32) {
    let pixel = View::new(scene, size).pixel(point.into());
    (pixel.x as u32, pixel.y as u32)
}

/// The mean difference of two images, and the share of values that differ plainly.
pub(super) fn difference(a: &RgbImage, b: &RgbImage) -> (f64, f64) {
    let differences = a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    let plain = differences.clone().filter(|&difference| difference > 24.0).count();
    (differences.sum::<f64>() / a.len() as f64, plain as f64 / a.len() as f64)
}
