//! Which object a click means.

use egui::Pos2;

use super::outline::Outline;
use super::projection::{Projection, distance};
use crate::picture::Part;
use crate::scene::{List, Mark, Object, Scene};

/// How near to a line a click must be, in points.
const NEAR: f32 = 6.0;

/// Whether it is neither hidden nor locked.
pub fn is_pickable(object: Object, scene: &Scene) -> bool {
    !Mark::ALL.iter().any(|mark| object.has_mark(*mark, scene))
}

/// `seen` is the part that the picture shows there. An outline wins over it, since outlines are drawn
/// on top. It wins over the inside of a fluid or a drain.
pub fn object_at(
    position: Pos2,
    seen: Option<Part>,
    scene: &Scene,
    projection: &Projection,
) -> Option<Object> {
    let is_outlined = |object: &Object| !matches!(object, Object::Entry(List::Solid, _));
    let objects =
        Object::all(scene).into_iter().filter(is_outlined).filter(|it| is_pickable(*it, scene));
    let outlines = Vec::from_iter(objects.map(|object| (object, Outline::of(object, scene))));
    // The search runs from the end, so that the tank loses where something lies along its edge.
    let nearest = |measure: &dyn Fn(Object, &Outline) -> Option<f64>| {
        let found =
            outlines.iter().rev().filter_map(|(it, outline)| Some((measure(*it, outline)?, *it)));
        found.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, object)| object)
    };
    let (origin, ray) = projection.ray(position);
    let by_line = nearest(&|_, outline| {
        let lines = outline.lines.iter().filter_map(|line| projection.line(*line));
        Some(distance(position, lines)).filter(|gap| *gap < NEAR).map(|gap| gap.round().into())
    });
    let inside = |wanted: &dyn Fn(Object) -> bool| {
        nearest(&|object, outline| outline.hit(origin, ray).filter(|_| wanted(object)))
    };
    by_line
        .or(seen
            .map(Object::from)
            .filter(|object| object.exists(scene) && is_pickable(*object, scene)))
        .or_else(|| inside(&|object| object.shape(scene).is_some()))
        .or_else(|| inside(&|object| object == Object::Tank))
}

impl From<Part> for Object {
    fn from(part: Part) -> Self {
        match part {
            Part::Solid(index) => Self::Entry(List::Solid, index),
            Part::Emitter(index) => Self::Entry(List::Emitter, index),
        }
    }
}
