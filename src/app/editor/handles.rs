//! The handles of the selected object: where they are in the window, and what dragging one does.

use egui::Pos2;
use nalgebra::UnitQuaternion;

use super::outline::{Outline, circle};
use super::projection::{Projection, distance};
use super::tools::{Tool, grid_step};
use super::transform::{DegreesOfFreedom, Transform};
use crate::scene::{List, Object, Scene, Vec3};

/// In points: an arrow's length, the distance within which a click picks a handle, and a handle's
/// least distance from the object's middle.
const LENGTH: f64 = 80.0;
const PICK_RADIUS: f32 = 9.0;
const CLEARANCE: f64 = 30.0;
const SNAP_DEGREES: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// Moves in the plane that faces the camera.
    Free,
    Move(usize),
    Turn(usize),
    /// Moves the face on this side, 1 or −1, of one of the object's own axes.
    Stretch(usize, f64),
}

pub struct Handle {
    pub grip: Grip,
    /// Where its knob is. A ring has none.
    pub knob: Option<Pos2>,
    pub lines: Vec<[Pos2; 2]>,
}

impl Handle {
    /// The tool's handles. If the tool doesn't apply to the object, another tool's handles.
    pub fn all(tool: Tool, transform: &mut Transform, projection: &Projection) -> Vec<Self> {
        let (outline, DegreesOfFreedom { moves, turns, stretches }) =
            (transform.outline(), transform.degrees_of_freedom());
        // The tank's lowest corner is the origin.
        let sides: &[f64] = if transform.object == Object::Tank { &[1.0] } else { &[1.0, -1.0] };
        let grips = |tool| match tool {
            Tool::Turn => (0..3).filter(|_| turns).map(Grip::Turn).collect(),
            Tool::Scale => (0..3)
                .filter(|&axis| stretches[axis] && outline.half_size[axis] > 0.0)
                .flat_map(|axis| sides.iter().map(move |&side| Grip::Stretch(axis, side)))
                .collect(),
            _ => Vec::from_iter(
                (moves == [true; 3])
                    .then_some(Grip::Free)
                    .into_iter()
                    .chain((0..3).filter(|&axis| moves[axis]).map(Grip::Move)),
            ),
        };
        let usable =
            [tool, Tool::Move, Tool::Scale].map(grips).into_iter().find(|it| !it.is_empty());
        usable
            .into_iter()
            .flatten()
            .filter_map(|grip| Self::new(grip, &outline, projection))
            .collect()
    }

    /// `None` if it is behind the camera, or points straight at it.
    fn new(grip: Grip, outline: &Outline, projection: &Projection) -> Option<Self> {
        let middle = outline.middle();
        let (origin, scale) = (projection.position(middle)?, projection.scale_at(middle));
        let along = match grip {
            Grip::Free => return Some(Self { grip, knob: Some(origin), lines: Vec::new() }),
            Grip::Turn(axis) => {
                let ring = circle(axis, LENGTH * scale, 0.0).into_iter();
                let lines = ring.filter_map(|line| projection.line(line.map(|end| middle + end)));
                return Some(Self { grip, knob: None, lines: lines.collect() });
            }
            Grip::Move(axis) => Vec3::ith(axis, LENGTH * scale),
            Grip::Stretch(axis, side) => {
                outline.pose
                    * Vec3::ith(axis, side * outline.half_size[axis].max(CLEARANCE * scale))
            }
        };
        let knob = projection.position(middle + along)?;
        let is_oblique = along.normalize().cross(&projection.ray(knob).1).norm() > 0.15;
        is_oblique.then(|| Self { grip, knob: Some(knob), lines: vec![[origin, knob]] })
    }

    /// The handle under the pointer. Knobs take priority over lines.
    pub fn under(handles: &[Self], pointer: Pos2) -> Option<Grip> {
        let nearest = |measure: &dyn Fn(&Self) -> f32| {
            let near =
                handles.iter().map(|it| (measure(it), it.grip)).filter(|it| it.0 < PICK_RADIUS);
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grip)| grip)
        };
        nearest(&|it| it.knob.map_or(PICK_RADIUS, |knob| knob.distance(pointer)))
            .or_else(|| nearest(&|it| distance(pointer, it.lines.iter().copied())))
    }
}

/// A drag of a handle. It is always measured from its start, so that rounding doesn't add up.
pub struct HandleDrag {
    pub grip: Grip,
    object: Object,
    /// The other objects that move and turn with it.
    others: Vec<Object>,
    before: Scene,
    time: f64,
    outline: Outline,
    projection: Projection,
    from: Pos2,
}

impl HandleDrag {
    pub fn new(grip: Grip, transform: &Transform, projection: Projection, from: Pos2) -> Self {
        let Transform { object, time, .. } = *transform;
        let (before, outline) = (transform.scene.clone(), transform.outline());
        Self { grip, object, others: Vec::new(), before, time, outline, projection, from }
    }

    pub fn with(self, others: Vec<Object>) -> Self {
        Self { others, ..self }
    }

    /// Returns the scene with the pointer at `to`, and a caption that gives the change.
    pub fn follow(&self, to: Pos2, snaps: bool) -> (Scene, String) {
        let mut scene = self.before.clone();
        let mut transform = Transform { scene: &mut scene, object: self.object, time: self.time };
        let (middle, step) = (self.outline.middle(), grid_step(self.before.world.tank.size.max()));
        let step = if snaps { step } else { step / 100.0 };
        let caption = match self.grip {
            _ if to == self.from => String::new(),
            Grip::Free | Grip::Move(_) => {
                let wanted = match self.grip {
                    Grip::Move(axis) => {
                        Vec3::ith(axis, self.along(Vec3::ith(axis, 1.0), middle, to))
                    }
                    _ => {
                        self.projection.beside(to, middle)
                            - self.projection.beside(self.from, middle)
                    }
                };
                let by = Vec3::from_fn(|axis, _| self.snapped_move(axis, wanted[axis], step));
                for &object in self.others.iter().chain([&self.object]) {
                    Transform { scene: transform.scene, object, ..transform }.shift(by);
                }
                format!("{} m", (by.norm() * 1e4).round() / 1e4)
            }
            Grip::Turn(axis) => {
                let step = if snaps { SNAP_DEGREES } else { 0.125 };
                let degrees = (self.angle(axis, to).to_degrees() / step).round() * step;
                let by = UnitQuaternion::new(Vec3::ith(axis, degrees.to_radians()));
                for &object in self.others.iter().chain([&self.object]) {
                    Transform { scene: transform.scene, object, ..transform }.turn(by, middle);
                }
                format!("{degrees}°")
            }
            Grip::Stretch(axis, side) => {
                let (old, new) =
                    (2.0 * self.outline.half_size[axis], self.length(axis, side, to, step));
                transform.stretch(axis, side, new / old);
                format!("{} m", new as f32)
            }
        };
        (scene, caption)
    }

    /// How far the pointer has gone along the line through a point.
    fn along(&self, line: Vec3, through: Vec3, to: Pos2) -> f64 {
        let nearest = |position| {
            let (origin, ray) = self.projection.ray(position);
            let across = line - ray * ray.dot(&line);
            (origin - through).dot(&across) / across.norm_squared().max(1e-3)
        };
        nearest(to) - nearest(self.from)
    }

    /// Snaps a move to the grid, or to a wall that is nearer than a grid step.
    fn snapped_move(&self, axis: usize, wanted: f64, step: f64) -> f64 {
        let (middle, reach) = (self.outline.middle()[axis], self.outline.reach()[axis]);
        let wall = self.before.world.tank.size[axis];
        let flush = [reach - middle, wall - reach - middle].into_iter();
        let flush = flush.filter(|_| wanted != 0.0).find(|by| (by - wanted).abs() < 0.75 * step);
        let by = flush.unwrap_or((wanted / step).round() * step);
        match self.object {
            // A solid may leave the tank, as a lifted gate does, and so may a lamp. Other objects
            // have no effect outside it.
            Object::Entry(List::Solid | List::Rope | List::Lamp, _) => by,
            _ => by.clamp((-middle).min(0.0), (wall - middle).max(0.0)),
        }
    }

    /// The angle dragged in the ring's plane. If the ring is seen edge-on, the angle on the screen.
    fn angle(&self, axis: usize, to: Pos2) -> f64 {
        let middle = self.outline.middle();
        let Some(seen) = self.projection.position(middle) else { return 0.0 };
        let facing = self.projection.ray(seen).1[axis];
        let in_plane = |position| {
            let (origin, ray) = self.projection.ray(position);
            (ray[axis] * facing.signum() > 0.15)
                .then(|| origin - middle + ray * (middle - origin)[axis] / ray[axis])
        };
        if let Some((from, to)) =
            in_plane(self.from).zip(in_plane(to)).filter(|_| facing.abs() > 0.3)
        {
            return from.cross(&to)[axis].atan2(from.dot(&to));
        }
        let (from, to) = (self.from - seen, to - seen);
        f64::from((from.x * to.y - from.y * to.x).atan2(from.dot(to))) * facing.signum()
    }

    /// The object's new length along one of its axes.
    fn length(&self, axis: usize, side: f64, to: Pos2, step: f64) -> f64 {
        let (old, face) = (2.0 * self.outline.half_size[axis], self.outline.face(axis, side));
        let outwards = self.outline.pose * Vec3::ith(axis, side);
        let (grown, step) = (self.along(outwards, face, to), step.min(grid_step(8.0 * old)));
        if self.object.shape(&self.before).is_none() && self.object != Object::Tank {
            return ((old + 2.0 * grown) / step).round().max(1.0) * step;
        }
        let nearest = outwards.iamax();
        let wall = if outwards[nearest] > 0.0 { self.before.world.tank.size[nearest] } else { 0.0 };
        let flush = (wall - face[nearest]) / outwards[nearest];
        match self.object != Object::Tank && (flush - grown).abs() < 0.75 * step {
            true => (old + flush).max(step),
            false => ((old + grown) / step).round().max(1.0) * step,
        }
    }
}
