//! Ropes and the pins of hinges, as rods.

use nalgebra::{Isometry3, Point3, UnitQuaternion};

use crate::scene::{Geometry, Rope, Scene, Solid, Vec3};

const ROPE: [f32; 3] = [0.72, 0.58, 0.36];
const PIN: [f32; 3] = [0.3, 0.3, 0.33];
/// The pieces that a slack rope is drawn in.
const PIECES: usize = 8;

pub struct Rod {
    pub geometry: Geometry,
    pub pose: Isometry3<f64>,
    pub color: [f32; 3],
}

/// `poses` has one for each of the scene's solids.
pub fn rods(scene: &Scene, poses: &[Isometry3<f64>]) -> Vec<Rod> {
    let ropes = scene
        .ropes
        .iter()
        .filter_map(|it| Some(rope(it, &scene.solids[it.solid], poses.get(it.solid)?)));
    ropes.flatten().chain(scene.solids.iter().filter_map(pin)).collect()
}

fn rod(from: Vec3, to: Vec3, radius: f64, color: [f32; 3]) -> Rod {
    // A rod that points straight down needs no turning.
    let turn = UnitQuaternion::rotation_between(&Vec3::y(), &(to - from)).unwrap_or_default();
    let geometry = Geometry::Cylinder { radius, half_height: ((to - from).norm() + radius) / 2.0 };
    Rod { geometry, pose: Isometry3::from_parts(((from + to) / 2.0).into(), turn), color }
}

fn girth(solid: &Solid) -> f64 {
    let (low, high) = solid.shape.geometry.bounds();
    (high - low).norm()
}

/// It hangs in a parabola of about its own length, and lies on the floor where it reaches that.
fn rope(rope: &Rope, solid: &Solid, pose: &Isometry3<f64>) -> Vec<Rod> {
    let (end, radius) = ((pose * Point3::from(rope.attachment)).coords, 0.008 * girth(solid));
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
fn pin(solid: &Solid) -> Option<Rod> {
    let (hinge, (low, high)) = (solid.hinge?, solid.shape.bounds());
    let middle = hinge.point + hinge.axis * hinge.axis.dot(&((low + high) / 2.0 - hinge.point));
    let half = hinge.axis * 0.54 * hinge.axis.abs().dot(&(high - low));
    Some(rod(middle - half, middle + half, 0.02 * girth(solid), PIN))
}
