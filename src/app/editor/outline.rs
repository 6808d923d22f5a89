//! An object as the editor draws it: a box for its handles, and lines.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion};

use crate::picture::corners;
use crate::scene::{
    Emitter, Entry, Force, Geometry, Lamp, LampKind, Measure, Object, Opening, Region, Scene,
    Shape, Side, Vec3,
};

pub type Line = [Vec3; 2];

/// An object's box and lines, in the tank's frame.
#[derive(Clone)]
pub struct Outline {
    /// The pose of the box's middle.
    pub pose: Isometry3<f64>,
    pub half_size: Vec3,
    pub lines: Vec<Line>,
}

impl Outline {
    pub fn of(object: Object, scene: &Scene) -> Self {
        let tank = scene.world.tank.size;
        // The length of an arrow, which has no size of its own.
        let reach = 0.08 * tank.norm();
        let Some(entry) = object.entry(scene) else { return Self::between(Vec3::zeros(), tank) };
        match entry {
            Entry::Fluid(fluid) => match fluid.region {
                Region::Shape(shape) => Self::of_shape(&shape),
                Region::Fill(fill) => {
                    let level = Vec3::y() * fill.level;
                    let surface = Self::between(level, Vec3::new(tank.x, fill.level, tank.z));
                    Self::at(fill.from, reach).with(surface.lines)
                }
            },
            Entry::Solid(solid) => Self::of_shape(&solid.shape),
            Entry::Drain(drain) => Self::of_shape(&drain),
            Entry::Rope(rope) => {
                let tied =
                    scene.world.solids[rope.solid].shape.pose * Point3::from(rope.attachment);
                Self::at(rope.anchor, reach).with([[rope.anchor, tied.coords]])
            }
            Entry::Emitter(emitter) => Self::of_nozzle(&emitter, reach),
            Entry::Inlet(inlet) => Self::of_side(inlet.side, tank, tank.y, reach),
            Entry::Sea(sea) => Self::of_side(sea.side, tank, sea.level, reach),
            Entry::Outlet(outlet) => {
                Self::of_side(outlet.side, tank, outlet.level.unwrap_or(tank.y), -reach)
            }
            Entry::Force(Force::Attractor { position, radius, .. }) => {
                Self::of_shape(&Shape::sphere(position, radius)).with(cross(position, reach))
            }
            Entry::Force(Force::Vortex { position, axis, radius, .. }) => {
                let pose = Emitter { position, direction: axis, ..Emitter::default() }.pose();
                Self::posed(pose, Vec3::repeat(radius), circle(1, radius, 0.0))
                    .with(arrow(position, reach * axis))
            }
            Entry::Probe(probe) => Self::of_probe(&probe.measure, scene, reach),
            Entry::Lamp(lamp) => Self::of_lamp(&lamp, reach),
        }
    }

    fn of_lamp(
        &Lamp { kind, position, direction, radius, width, height, .. }: &Lamp,
        reach: f64,
    ) -> Self {
        let outline = if kind == LampKind::Area {
            let half_size = Vec3::new(width, 0.0, height) / 2.0;
            let pose = Emitter { position, direction, ..Emitter::default() }.pose();
            Self::posed(pose, half_size, edges(half_size))
        } else {
            Self::of_shape(&Shape::sphere(position, radius)).with(cross(position, reach))
        };
        outline.with(
            arrow(position, reach * direction).into_iter().filter(|_| kind != LampKind::Point),
        )
    }

    fn of_shape(shape: &Shape) -> Self {
        let (low, high) = shape.geometry.bounds();
        let half_size = (high - low) / 2.0;
        let lines = match shape.geometry {
            Geometry::Box { .. } | Geometry::Mesh(_) => edges(half_size),
            Geometry::Sphere { radius } => (0..3).flat_map(|it| circle(it, radius, 0.0)).collect(),
            Geometry::Cylinder { radius, half_height } => {
                let rims = [-half_height, half_height].map(|y| circle(1, radius, y));
                let sides = rims[0].iter().zip(&rims[1]).step_by(8).map(|(a, b)| [a[0], b[0]]);
                sides.chain(rims.concat()).collect()
            }
        };
        Self::posed(shape.pose * Translation3::from((low + high) / 2.0), half_size, lines)
    }

    fn of_nozzle(emitter: &Emitter, reach: f64) -> Self {
        let jet = arrow(emitter.position, 1.5 * reach * emitter.direction);
        if let Some(Shape { geometry, pose, .. }) = &emitter.mesh {
            let pose = Translation3::from(emitter.position) * pose;
            return Self::of_shape(&Shape::posed(geometry.clone(), pose)).with(jet);
        }
        let (half_size, lines) = match emitter.opening {
            Opening::Round { diameter } => {
                (Vec3::new(diameter, 0.0, diameter) / 2.0, circle(1, diameter / 2.0, 0.0))
            }
            Opening::Rectangle { width, height } => {
                let half_size = Vec3::new(width, 0.0, height) / 2.0;
                (half_size, edges(half_size))
            }
        };
        Self::posed(emitter.pose(), half_size, lines).with(jet)
    }

    /// A side of the tank up to `height`, with an arrow that points `inwards` metres into the tank.
    fn of_side(side: Side, tank: Vec3, height: f64, inwards: f64) -> Self {
        let (axis, mut low, mut high) = (side.axis(), Vec3::zeros(), tank);
        let at = if side.inwards()[axis] > 0.0 { 0.0 } else { tank[axis] };
        (low[axis], high[axis], high.y) = (at, at, height);
        Self::between(low, high).with(arrow((low + high) / 2.0, inwards * side.inwards()))
    }

    fn of_probe(measure: &Measure, scene: &Scene, reach: f64) -> Self {
        let tank = scene.world.tank.size;
        match *measure {
            Measure::Height { x, z } | Measure::Level { x, z } => {
                Self::between(Vec3::new(x, 0.0, z), Vec3::new(x, tank.y, z))
            }
            Measure::Pressure { position }
            | Measure::Velocity { position }
            | Measure::Temperature { position }
            | Measure::Salinity { position }
            | Measure::Moment { about: Some(position), .. } => Self::at(position, reach),
            Measure::Discharge { x, y, z } => {
                let at = |axis: usize, usual| [x, y, z][axis].unwrap_or(usual);
                Self::between(
                    Vec3::from_fn(|axis, _| at(axis, 0.0)),
                    Vec3::from_fn(|axis, _| at(axis, tank[axis])),
                )
            }
            Measure::Front { direction } => {
                Self::at(Vec3::zeros(), reach).with(arrow(Vec3::zeros(), 2.0 * reach * direction))
            }
            _ => {
                let floor = Vec3::new(tank.x, 0.0, tank.z) / 2.0;
                let own = |index: usize| scene.world.solids[index].shape.pose.translation.vector;
                Self::at(measure.solid().map_or(floor, own), reach)
            }
        }
    }

    fn at(point: Vec3, reach: f64) -> Self {
        Self { pose: point.into(), half_size: Vec3::zeros(), lines: cross(point, reach) }
    }

    fn between(low: Vec3, high: Vec3) -> Self {
        Self::of_shape(&Shape::cuboid(low, high))
    }

    /// `lines` are in its own frame.
    fn posed(pose: Isometry3<f64>, half_size: Vec3, lines: Vec<Line>) -> Self {
        let placed = |line: Line| line.map(|end| (pose * Point3::from(end)).coords);
        Self { pose, half_size, lines: lines.into_iter().map(placed).collect() }
    }

    fn with(mut self, lines: impl IntoIterator<Item = Line>) -> Self {
        self.lines.extend(lines);
        self
    }

    pub fn middle(&self) -> Vec3 {
        self.pose.translation.vector
    }

    /// The middle of the box's face on this side, 1 or −1, of one of its own axes.
    pub fn face(&self, axis: usize, side: f64) -> Vec3 {
        self.middle() + self.pose * Vec3::ith(axis, side * self.half_size[axis])
    }

    /// How far the box reaches from its middle, along the tank's axes.
    pub fn reach(&self) -> Vec3 {
        self.pose.rotation.to_rotation_matrix().matrix().abs() * self.half_size
    }

    /// How far along a ray the box begins, if it is met.
    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<f64> {
        let from = self.pose.inverse_transform_point(&origin.into()).coords;
        let along = self.pose.inverse_transform_vector(&direction);
        let [low, high] =
            [-1.0, 1.0].map(|side| (side * self.half_size - from).component_div(&along));
        let (near, far) = (low.inf(&high).max().max(0.0), low.sup(&high).min());
        (near <= far).then_some(near)
    }
}

fn edges(half_size: Vec3) -> Vec<Line> {
    let corners = corners(-half_size, half_size);
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)));
    pairs.map(|(from, to)| [corners[from], corners[to]]).filter(|[from, to]| from != to).collect()
}

/// A circle about an axis, at `offset` along it.
pub fn circle(axis: usize, radius: f64, offset: f64) -> Vec<Line> {
    const PIECES: u32 = 48;
    let point = |piece: u32| {
        let turn = UnitQuaternion::new(Vec3::ith(axis, TAU * f64::from(piece) / f64::from(PIECES)));
        turn * Vec3::ith((axis + 1) % 3, radius) + Vec3::ith(axis, offset)
    };
    (0..PIECES).map(|piece| [point(piece), point(piece + 1)]).collect()
}

fn cross(point: Vec3, reach: f64) -> Vec<Line> {
    (0..3).map(|axis| [-0.2, 0.2].map(|share| point + Vec3::ith(axis, share * reach))).collect()
}

fn arrow(from: Vec3, along: Vec3) -> Vec<Line> {
    let first = along.cross(&Vec3::ith(along.iamin(), 1.0));
    let second = along.normalize().cross(&first);
    let barb = |side: Vec3| [from + along, from + 0.8 * along + 0.08 * side];
    [first, second, -first, -second].map(barb).into_iter().chain([[from, from + along]]).collect()
}
