//! Where a new object goes, and how large it is, so that it suits a tank of any size.

use super::tools::grid_step;
use crate::scene::{Region, Scene, Shape, Vec3, grid_points};

/// The side of a new object.
pub fn usual_size(scene: &Scene) -> f64 {
    let wanted = 0.25 * scene.world.tank.size.min();
    let step = grid_step(scene.world.tank.size.max()).min(grid_step(8.0 * wanted));
    2.0 * step * (0.5 * wanted / step).round()
}

/// The middle of the free place nearest to `wanted` for a box of this size. In a full tank, the
/// place with the most clearance.
pub fn free_place(scene: &Scene, size: Vec3, wanted: Vec3) -> Vec3 {
    const TRIES: usize = 13;
    let (tank, step) = (scene.world.tank.size, grid_step(scene.world.tank.size.max()));
    let half = size.inf(&tank) / 2.0;
    let inside = |place: Vec3| {
        let on_grid = ((place - half) / step).map(f64::round) * step + half;
        on_grid.inf(&(tank - half)).sup(&half).map(|x| (x * 1e6).round() / 1e6)
    };
    let others = grid_points(Vec3::zeros(), tank / TRIES as f64, [TRIES; 3]);
    let mut places = Vec::from_iter(others.chain([wanted]).map(inside));
    places.sort_by(|a, b| (a - wanted).norm().total_cmp(&(b - wanted).norm()));
    let free = places.iter().find(|place| clearance(scene, **place, half) > -1e-9);
    let roomiest =
        || places.iter().rev().max_by_key(|it| (clearance(scene, **it, half) / step) as i64);
    free.or_else(roomiest).copied().unwrap_or(wanted)
}

/// The gap between a box and the nearest object. It is negative if they overlap.
fn clearance(scene: &Scene, middle: Vec3, half: Vec3) -> f64 {
    let to_box =
        |(low, high): (Vec3, Vec3)| (low - middle - half).sup(&(middle - half - high)).max();
    // Terrain's bounding box is mostly empty, so use its distance field.
    let to_shape = |shape: &Shape| {
        let own = || shape.pose.inverse_transform_point(&middle.into()).coords;
        match to_box(shape.bounds()) {
            gap if gap < 0.0 && shape.is_terrain() => shape.geometry.distance(own()) - half.norm(),
            gap => gap,
        }
    };
    let fills = scene.world.fluids.iter().filter(|fluid| matches!(fluid.region, Region::Fill(_)));
    let nozzles = scene.world.emitters.iter().map(|emitter| {
        let reach = Vec3::repeat(emitter.span());
        (emitter.position - reach, emitter.position + reach)
    });
    let boxes = fills.map(|fluid| fluid.bounds(scene.world.tank.size)).chain(nozzles);
    scene.world.shapes().map(to_shape).chain(boxes.map(to_box)).fold(f64::INFINITY, f64::min)
}
