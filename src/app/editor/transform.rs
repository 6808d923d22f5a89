//! Moving, turning and stretching any object through its declared parameters, so that their limits
//! apply and a tracked value gets a point.

use nalgebra::UnitQuaternion;

use super::outline::Outline;
use crate::scene::{Keyframer, List, Object, Owner, Scene, Tunable, Value, Vec3};

/// The keys that hold a point, and those that hold one coordinate.
const POINTS: [&str; 6] = ["center", "position", "from", "anchor", "about", "point"];
const COORDINATES: [(&str, usize); 4] = [("x", 0), ("y", 1), ("z", 2), ("level", 1)];
const DIRECTIONS: [&str; 2] = ["direction", "axis"];

pub struct Transform<'a> {
    pub scene: &'a mut Scene,
    pub object: Object,
    pub time: f64,
}

/// The ways in which an object can be transformed.
#[derive(Clone, Copy)]
pub struct DegreesOfFreedom {
    pub moves: [bool; 3],
    pub turns: bool,
    /// Whether it can be stretched along each of its own axes.
    pub stretches: [bool; 3],
}

/// Rounds to six decimals, to keep floating-point noise out of the saved scene.
fn round_off(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

impl Transform<'_> {
    fn parameters(&mut self) -> Keyframer<'_> {
        Keyframer::new(self.scene, self.object.owner(), self.time)
    }

    pub fn outline(&self) -> Outline {
        Outline::of(self.object, &self.scene.at(self.time))
    }

    pub fn degrees_of_freedom(&mut self) -> DegreesOfFreedom {
        let (is_tank, stretches) =
            (self.object == Object::Tank, [0, 1, 2].map(|axis| self.size_key(axis).is_some()));
        let parameters = self.parameters();
        let has = |key: &str| !is_tank && parameters.value(key) != Value::Unset;
        let has_coordinate = |axis| COORDINATES.iter().any(|&(key, own)| own == axis && has(key));
        DegreesOfFreedom {
            moves: [0, 1, 2].map(|axis| POINTS.into_iter().any(has) || has_coordinate(axis)),
            turns: has("rotation") || DIRECTIONS.into_iter().any(has),
            stretches,
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        if by.map(round_off) == Vec3::zeros() || self.object == Object::Tank {
            return;
        }
        let hinge = match self.object {
            Object::Entry(List::Solid, index) => Some(Owner::Entry(List::Hinge, index)),
            _ => None,
        };
        for owner in hinge.into_iter().chain([self.object.owner()]) {
            let mut parameters = Keyframer::new(self.scene, owner, self.time);
            for key in POINTS {
                if let Value::Vector(point) = parameters.value(key) {
                    parameters.tune(key, Value::Vector((point + by).map(round_off)));
                }
            }
            for (key, axis) in COORDINATES {
                if let Value::Number(coordinate) = parameters.value(key) {
                    parameters.tune(key, Value::Number(round_off(coordinate + by[axis])));
                }
            }
        }
    }

    pub fn turn(&mut self, by: UnitQuaternion<f64>, pivot: Vec3) {
        let middle = pivot + by * (self.outline().middle() - pivot);
        let mut parameters = self.parameters();
        if let Value::Vector(degrees) = parameters.value("rotation") {
            let turned = by * UnitQuaternion::new(degrees.map(f64::to_radians));
            let degrees = turned.scaled_axis().map(|angle| round_off(angle.to_degrees()));
            parameters.tune("rotation", Value::Vector(degrees));
        }
        for key in DIRECTIONS {
            if let Value::Vector(direction) = parameters.value(key) {
                parameters.tune(key, Value::Vector((by * direction).map(round_off)));
            }
        }
        self.shift(middle - self.outline().middle());
    }

    /// Scales along one axis. A shape's opposite face stays in place, and any other object's middle
    /// does.
    pub fn stretch(&mut self, axis: usize, side: f64, factor: f64) {
        let (Some(key), kept) = (self.size_key(axis), self.outline().face(axis, -side)) else {
            return;
        };
        let mut parameters = self.parameters();
        let stretched = match parameters.value(key) {
            Value::Number(length) => Value::Number(round_off(factor * length)),
            Value::Vector(scale) if key == "scale" => Value::Vector(factor * scale),
            Value::Vector(mut size) => {
                size[axis] = round_off(factor * size[axis]);
                Value::Vector(size)
            }
            other => other,
        };
        parameters.tune(key, stretched);
        if self.object.shape(self.scene).is_some() {
            self.shift(kept - self.outline().face(axis, -side));
        }
    }

    /// The parameter that sets its length along one of its own axes.
    fn size_key(&mut self, axis: usize) -> Option<&'static str> {
        let keys: &[&str] = match (self.object, axis) {
            (Object::Entry(List::Emitter, _), 0) => &["diameter", "width"],
            (Object::Entry(List::Emitter, _), 1) => &[],
            (Object::Entry(List::Emitter, _), _) => &["diameter", "height"],
            (Object::Entry(List::Lamp, _), 0) => &["radius", "width"],
            (Object::Entry(List::Lamp, _), 1) => &["radius"],
            (Object::Entry(List::Lamp, _), _) => &["radius", "height"],
            (_, 1) => &["size", "fit", "scale", "height", "radius"],
            _ => &["size", "fit", "scale", "radius"],
        };
        let parameters = self.parameters();
        keys.iter().copied().find(|key| parameters.value(key) != Value::Unset)
    }
}
