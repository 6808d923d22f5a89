//! What the renderer is given to draw.

use std::sync::Arc;

use nalgebra::{Isometry3, Point3};

use super::camera::corners;
use super::view::View;
use crate::scene::{Scene, Vec3};

/// One moment of a simulation, as the renderer needs it.
#[derive(Clone)]
pub struct Frame {
    pub scene: Arc<Scene>,
    pub time: f64,
    pub spacing: f64,
    /// From the tank's frame to the world's.
    pub tank: Isometry3<f64>,
    pub solids: Vec<Isometry3<f64>>,
    /// Those of the frame before, if there was one.
    pub before: Option<Poses>,
    /// The values at the two ends of the colour map.
    pub color_range: [f64; 2],
    /// The speed at which an arrow reaches the next.
    pub arrow_speed: f64,
    /// The size of the volume.
    pub cells: [u32; 3],
    pub splats: usize,
    /// Zero when there is no foam.
    pub diffuse_slots: usize,
    /// Whether any air is enclosed.
    pub has_pockets: bool,
}

#[derive(Clone)]
pub struct Poses {
    pub time: f64,
    pub tank: Isometry3<f64>,
    pub solids: Vec<Isometry3<f64>>,
}

impl Frame {
    /// The same a moment earlier, with the tank and the solids where they then were.
    pub fn earlier(&self, seconds: f64) -> Self {
        let mut frame = Self { time: self.time - seconds, ..self.clone() };
        if let Some(before) = self.before.as_ref().filter(|it| seconds > 0.0 && it.time < self.time)
        {
            let share = (seconds / (self.time - before.time)).min(1.0);
            let pairs = frame.solids.iter_mut().zip(&before.solids);
            for (pose, earlier) in pairs.chain([(&mut frame.tank, &before.tank)]) {
                *pose = pose.try_lerp_slerp(earlier, share, 1e-9).unwrap_or(*pose);
            }
        }
        frame
    }

    /// Of a diffuse particle of size one. Fewer are larger, so that foam covers about as much.
    pub fn foam_radius(&self) -> f64 {
        0.034 * self.scene.world.tank.size.norm() / (self.diffuse_slots.max(1) as f64).powf(0.3)
    }

    /// The depth that a traced picture stores as one.
    pub fn far(&self, view: &View) -> f64 {
        let size = self.scene.world.tank.size;
        (view.orbit.eye() - (self.tank * Point3::from(size / 2.0)).coords).norm() + size.norm()
    }

    /// The height of the ground: below the tank however it rocks and shakes, so that it stays put.
    pub fn ground(&self) -> f64 {
        let tank = &self.scene.world.tank;
        let pivot = Vec3::new(tank.size.x / 2.0, 0.0, tank.size.z / 2.0);
        let dips = (-4..=4).flat_map(|phase| {
            let tilt =
                (tank.tilt + tank.rock.amplitude * f64::from(phase) / 4.0).map(f64::to_radians);
            corners(-pivot, tank.size - pivot).map(|corner| (Isometry3::rotation(tilt) * corner).y)
        });
        let now =
            corners(Vec3::zeros(), tank.size).map(|corner| (self.tank * Point3::from(corner)).y);
        let lowest =
            dips.map(|dip| dip - tank.shake.amplitude.y.abs()).chain(now).fold(0.0, f64::min);
        lowest - 1e-3 * tank.size.norm()
    }
}

/// The objects that OpenCL has traced a [`Frame`] into, and how.
#[derive(Clone, Copy)]
pub struct Traced {
    /// Its colours, and in alpha the depth over [`Frame::far`].
    pub picture: glow::Texture,
    pub droplets: glow::Buffer,
    pub command: glow::Buffer,
    pub size: [u32; 2],
    /// Whether the colours are light, and not sRGB.
    pub is_linear: bool,
    /// How long the shutter was open, the lens's radius, and the depth in focus.
    pub shutter: f64,
    pub aperture: f64,
    pub focus: f64,
}

/// The buffers that OpenCL has filled for a [`Frame`].
#[derive(Clone, Copy)]
pub struct FrameBuffers {
    pub splats: glow::Buffer,
    pub texels: glow::Buffer,
    pub diffuse: glow::Buffer,
    pub diffuse_command: glow::Buffer,
}
