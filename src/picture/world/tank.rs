//! The tank, the cut through it, and the ground below it.

use nalgebra::{Isometry3, Point3};

use super::camera::corners;
use super::frame::Frame;
use crate::scene::{Cut, Scene, Vec3};

pub struct Tank {
    /// From the tank's frame to the world's.
    pub pose: Isometry3<f64>,
    pub size: Vec3,
    /// The length that sets the scale of textures, offsets and effects.
    pub diagonal: f64,
    /// See [`uncut_size`].
    pub uncut_size: Vec3,
    /// A bit for each open side.
    pub open_sides: u32,
    /// The height of the floor's lowest point, in the world's frame.
    pub ground: f64,
}

impl Tank {
    pub(super) fn new(frame: &Frame) -> Self {
        let tank = &frame.scene.world.tank;
        Self {
            pose: frame.tank,
            size: tank.size,
            diagonal: tank.size.norm(),
            uncut_size: uncut_size(&frame.scene),
            open_sides: tank.open_sides(),
            ground: ground_height(frame),
        }
    }
}

/// The size of the part of the tank that the cut leaves. Liquid beyond it is hidden.
pub fn uncut_size(scene: &Scene) -> Vec3 {
    let look = &scene.presentation.look;
    let share = |cut| if look.cut == cut { look.cut_at.max(1e-3) } else { 1.0 };
    scene.world.tank.size.component_mul(&Vec3::from([Cut::X, Cut::Y, Cut::Z].map(share)))
}

/// The ground lies below the lowest point that the tank rocks or shakes to, so that it doesn't move.
fn ground_height(frame: &Frame) -> f64 {
    let tank = &frame.scene.world.tank;
    let pivot = Vec3::new(tank.size.x / 2.0, 0.0, tank.size.z / 2.0);
    let dips = (-4..=4).flat_map(|phase| {
        let tilt = (tank.tilt + tank.rock.amplitude * f64::from(phase) / 4.0).map(f64::to_radians);
        corners(-pivot, tank.size - pivot).map(|corner| (Isometry3::rotation(tilt) * corner).y)
    });
    let now = corners(Vec3::zeros(), tank.size).map(|corner| (frame.tank * Point3::from(corner)).y);
    dips.map(|dip| dip - tank.shake.amplitude.y.abs()).chain(now).fold(0.0, f64::min)
}
