//! One moment of a simulation: its scene, its poses, and the sizes of its data on the device.

use std::sync::Arc;

use nalgebra::Isometry3;

use super::colors::Legend;
use super::open_water::Edges;
use crate::scene::{Camera, Scene, Tank};
use crate::sim::TankMotion;

#[derive(Clone)]
pub struct Frame {
    pub scene: Arc<Scene>,
    pub time: f64,
    pub spacing: f64,
    /// From the tank's frame to the world's.
    pub tank: Isometry3<f64>,
    pub solids: Vec<Isometry3<f64>>,
    /// The poses of the previous frame, if there was one, for motion blur and motion vectors.
    pub before: Option<Poses>,
    /// The values at the two ends of the colour map.
    pub color_range: [f64; 2],
    /// The speed at which an arrow reaches the next.
    pub arrow_speed: f64,
    /// The volume's cells along each axis.
    pub cells: [u32; 3],
    /// Those of its optics, if these vary from place to place.
    pub optics_cells: Option<[u32; 3]>,
    /// Whether it has grains or heat to draw.
    pub has_coats: bool,
    /// The liquid's heights around the tank, if it goes on beyond that.
    pub edges: Option<Arc<Edges>>,
    /// The number of visible particles.
    pub splats: usize,
    /// Zero when there is no foam.
    pub diffuse_slots: usize,
    /// Whether any air is enclosed.
    pub has_pockets: bool,
    pub map: Option<Arc<MapTiles>>,
}

/// A flood map, with a tile for each column that has been wet.
pub struct MapTiles {
    pub tiles: Vec<MapTile>,
    /// The time at which it was begun.
    pub since: f64,
}

/// A block from the bed to the highest level.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct MapTile {
    pub low: [f32; 3],
    pub value: f32,
    pub high: [f32; 3],
    pub unused: f32,
}

#[derive(Clone)]
pub struct Poses {
    pub time: f64,
    pub tank: Isometry3<f64>,
    pub solids: Vec<Isometry3<f64>>,
    pub camera: Option<Camera>,
}

impl Poses {
    /// A solid that has since come round a periodic tank did not go back through it.
    pub fn beside(mut self, later: &[Isometry3<f64>], tank: &Tank) -> Self {
        for (pose, later) in self.solids.iter_mut().zip(later) {
            let position = &mut pose.translation.vector;
            *position += tank.periods().shift(*position, later.translation.vector);
        }
        self
    }
}

impl Frame {
    /// A scene at its start, with no particles.
    pub fn at_rest(scene: &Scene) -> Self {
        let scene = Arc::new(scene.at(0.0));
        let tank = &scene.world.tank;
        Self {
            time: 0.0,
            spacing: tank.size.max() / 200.0,
            tank: TankMotion::at(tank, scene.world.gravity, 0.0, 0.0).pose,
            solids: scene.world.solids.iter().map(|solid| solid.shape.pose).collect(),
            before: None,
            color_range: [0.0, 1.0],
            arrow_speed: 1.0,
            cells: [100; 3],
            optics_cells: None,
            has_coats: false,
            edges: None,
            splats: 0,
            diffuse_slots: 0,
            has_pockets: false,
            map: None,
            scene,
        }
    }

    /// What its colours stand for.
    pub fn legend(&self) -> Option<Legend> {
        Legend::of(&self.scene, self.color_range, self.map_since())
    }

    /// The time at which its map was begun, or zero.
    pub fn map_since(&self) -> f64 {
        self.map.as_ref().map_or(0.0, |map| map.since)
    }

    /// Whether it has one clear liquid, no open water and no lamps.
    pub fn is_plain(&self) -> bool {
        let is_clear = self.scene.world.materials.iter().all(|it| it.opacity.is_none());
        is_clear
            && self.optics_cells.is_none()
            && self.edges.is_none()
            && self.scene.presentation.lamps.is_empty()
    }

    /// The time for moving textures. It wraps, so that a float can still tell one frame from the next.
    pub fn wrapped_time(&self) -> f32 {
        self.time.rem_euclid(3600.0) as f32
    }

    /// The frame a moment earlier, with the poses of the tank and the solids interpolated.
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
}
