//! The handles of the selected object: where they are in the window, and what dragging one does.

use egui::Pos2;
use nalgebra::UnitQuaternion;

use super::outline::{Outline, circle};
use super::projection::{Projection, distance};
use super::tools::{Tool, grid_step};
use super::transform::{Freedom, Transform};
use crate::scene::{List, Object, Scene, Vec3};

/// In points: the length of an arrow, how near a handle is taken, and how near to the middle one may be.
const LENGTH: f64 = 80.0;
const GRASP: f32 = 9.0;
const CLEARANCE: f64 = 30.0;
const SNAP_DEGREES: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// In the plane that faces the camera.
    Free,
    Move(usize),
    Turn(usize),
    /// The face on this side, 1 or −1, of one of the object's own axes.
    Stretch(usize, f64),
}

pub struct Handle {
    pub grip: Grip,
    /// Where its knob is. A ring has none.
    pub knob: Option<Pos2>,
    pub lines: Vec<[Pos2; 2]>,
}

impl Handle {
    /// Those of the tool or, if the object has no use for it, of another.
    pub fn all(tool: Tool, transform: &mut Transform, projection: &Projection) -> Vec<Self> {
        let (outline, Freedom { moves, turns, stretches }) =
            (transform.outline(), transform.freedom());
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

    /// A knob goes before a line.
    pub fn under(handles: &[Self], pointer: Pos2) -> Option<Grip> {
        let nearest = |measure: &dyn Fn(&Self) -> f32| {
            let near = handles.iter().map(|it| (measure(it), it.grip)).filter(|it| it.0 < GRASP);
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grip)| grip)
        };
        nearest(&|it| it.knob.map_or(GRASP, |knob| knob.distance(pointer)))
            .or_else(|| nearest(&|it| distance(pointer, it.lines.iter().copied())))
    }
}

/// A drag of a handle. All of it is measured from how things were at its start.
pub struct HandleDrag {
    pub grip: Grip,
    object: Object,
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
        Self { grip, object, before, time, outline, projection, from }
    }

    /// The scene with the pointer here, and the change in words.
    pub fn follow(&self, to: Pos2, snaps: bool) -> (Scene, String) {
        let mut scene = self.before.clone();
        let mut transform = Transform { scene: &mut scene, object: self.object, time: self.time };
        let (middle, step) = (self.outline.middle(), grid_step(self.before.world.tank.size.max()));
        let step = if snaps { step } else { step / 100.0 };
        let words = match self.grip {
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
                let by = Vec3::from_fn(|axis, _| self.settled(axis, wanted[axis], step));
                transform.shift(by);
                format!("{} m", (by.norm() * 1e4).round() / 1e4)
            }
            Grip::Turn(axis) => {
                let step = if snaps { SNAP_DEGREES } else { 0.125 };
                let degrees = (self.angle(axis, to).to_degrees() / step).round() * step;
                transform.turn(UnitQuaternion::new(Vec3::ith(axis, degrees.to_radians())));
                format!("{degrees}°")
            }
            Grip::Stretch(axis, side) => {
                let (old, new) =
                    (2.0 * self.outline.half_size[axis], self.length(axis, side, to, step));
                transform.stretch(axis, side, new / old);
                format!("{} m", new as f32)
            }
        };
        (scene, words)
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

    /// A move in whole steps, or flush with a wall that is nearer than a step.
    fn settled(&self, axis: usize, wanted: f64, step: f64) -> f64 {
        let (middle, reach) = (self.outline.middle()[axis], self.outline.reach()[axis]);
        let wall = self.before.world.tank.size[axis];
        let flush = [reach - middle, wall - reach - middle].into_iter();
        let flush = flush.filter(|_| wanted != 0.0).find(|by| (by - wanted).abs() < 0.75 * step);
        let by = flush.unwrap_or((wanted / step).round() * step);
        match self.object {
            // A gate may be lifted out. Anything else does nothing there.
            Object::Entry(List::Solid | List::Rope, _) => by,
            _ => by.clamp((-middle).min(0.0), (wall - middle).max(0.0)),
        }
    }

    /// In the ring's plane or, if that is seen edge-on, round the middle as the window shows it.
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
