//! Ropes, the pins of hinges, and the waves' paddle.

use nalgebra::{Isometry3, Point3, UnitQuaternion};

use crate::scene::{Geometry, Rope, Scene, Solid, Vec3};

const ROPE: [f32; 3] = [0.72, 0.58, 0.36];
const PIN: [f32; 3] = [0.3, 0.3, 0.33];
const PADDLE: [f32; 3] = [0.55, 0.57, 0.6];
/// The pieces that a slack rope is drawn in.
const PIECES: usize = 8;

pub struct Piece {
    pub geometry: Geometry,
    pub pose: Isometry3<f64>,
    pub color: [f32; 3],
}

/// `poses` has one for each of the scene's solids, and then the paddle's.
pub fn parts(scene: &Scene, poses: &[Isometry3<f64>], shows_paddle: bool) -> Vec<Piece> {
    let ropes = scene
        .world
        .ropes
        .iter()
        .filter_map(|it| Some(rope(it, &scene.world.solids[it.solid], poses.get(it.solid)?)));
    let paddle = scene
        .world
        .waves
        .filter(|_| shows_paddle)
        .and(poses.get(scene.world.solids.len()))
        .map(|pose| paddle(scene.world.tank.size, pose));
    ropes
        .flatten()
        .chain(scene.world.solids.iter().filter(|it| !it.finish.hidden).filter_map(pin))
        .chain(paddle.into_iter().flatten())
        .collect()
}

fn rod(from: Vec3, to: Vec3, radius: f64, color: [f32; 3]) -> Piece {
    // A rod that points straight down needs no turning.
    let turn = UnitQuaternion::rotation_between(&Vec3::y(), &(to - from)).unwrap_or_default();
    let geometry = Geometry::Cylinder { radius, half_height: ((to - from).norm() + radius) / 2.0 };
    Piece { geometry, pose: Isometry3::from_parts(((from + to) / 2.0).into(), turn), color }
}

fn diagonal(solid: &Solid) -> f64 {
    let (low, high) = solid.shape.geometry.bounds();
    (high - low).norm()
}

/// It hangs in a parabola of about its own length, and lies on the floor where it reaches that.
fn rope(rope: &Rope, solid: &Solid, pose: &Isometry3<f64>) -> Vec<Piece> {
    let (end, radius) = ((pose * Point3::from(rope.attachment)).coords, 0.008 * diagonal(solid));
    let span = (end - rope.anchor).norm();
    let slack = (rope.length - span).max(0.0);
    let sag = (0.375 * span * slack + 0.25 * slack * slack).sqrt();
    let lowest = radius.min(end.y).min(rope.anchor.y);
    let at = |piece: usize| {
        let share = piece as f64 / PIECES as f64;
        let point = rope.anchor.lerp(&end, share);
        Vec3::new(point.x, (point.y - 4.0 * sag * share * (1.0 - share)).max(lowest), point.z)
    };
    (0..PIECES).map(|piece| rod(at(piece), at(piece + 1), radius, ROPE)).collect()
}

/// It is a little longer than its solid is along the axis.
fn pin(solid: &Solid) -> Option<Piece> {
    let (hinge, (low, high)) = (solid.hinge?, solid.shape.bounds());
    let middle = hinge.point + hinge.axis * hinge.axis.dot(&((low + high) / 2.0 - hinge.point));
    let half = hinge.axis * 0.54 * hinge.axis.abs().dot(&(high - low));
    Some(rod(middle - half, middle + half, 0.02 * diagonal(solid), PIN))
}

/// A plate and its push rod. The solver's paddle is a block, whose pose is a quarter of the tank behind its face.
fn paddle(tank: Vec3, pose: &Isometry3<f64>) -> [Piece; 2] {
    let half_size = Vec3::new(0.01 * tank.y, 0.5 * tank.y, 0.5 * tank.z);
    let middle =
        Vec3::new(pose.translation.x + 0.25 * tank.x - half_size.x, half_size.y, half_size.z);
    let back = Vec3::new(-0.1 * tank.y, middle.y, middle.z);
    let plate = Piece { geometry: Geometry::Box { half_size }, pose: middle.into(), color: PADDLE };
    [plate, rod(back, middle - Vec3::x() * half_size.x, half_size.x, PIN)]
}
