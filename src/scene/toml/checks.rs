//! What no single parameter's range can catch.

use super::mistake::Result;
use super::section::Section;
use crate::scene::{Camera, Emitter, Fluid, Geometry, Measure, Scene, Shape, Tank, Vec3};

pub fn camera(section: &Section, camera: Camera) -> Result<Camera> {
    if camera.position == camera.target {
        return Err(section.mistake_at("target", "is where the camera is, so it looks nowhere"));
    }
    Ok(camera)
}

pub fn fluid(section: &Section, fluid: &Fluid, tank: &Tank) -> Result<()> {
    if misses(&fluid.shape, tank) {
        let hint = scale_hint(&fluid.shape, tank).map(|hint| format!(". {hint}"));
        let cause = format!("lies wholly {}{}", outside(tank), hint.unwrap_or_default());
        return Err(section.mistake_at(fluid.shape.geometry.key(), cause));
    }
    Ok(())
}

pub fn emitter(section: &Section, emitter: &Emitter, tank: &Tank) -> Result<()> {
    if !holds(tank, emitter.position) {
        return Err(section.mistake_at("position", format!("is {}", outside(tank))));
    }
    if emitter.stop.is_some_and(|stop| stop < emitter.start) {
        return Err(section.mistake_at("stop", "comes before `start`"));
    }
    Ok(())
}

pub fn probe(section: &Section, measure: &Measure, tank: &Tank) -> Result<()> {
    let point = match *measure {
        Measure::Height { x, z } => Vec3::new(x, 0.0, z),
        Measure::Pressure { position } => position,
        Measure::Force { .. } | Measure::Front { .. } => return Ok(()),
    };
    if holds(tank, point) { Ok(()) } else { Err(section.mistake(format!("is {}", outside(tank)))) }
}

impl Scene {
    /// What is allowed, but probably not meant.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts: Vec<_> =
            self.shapes().filter_map(|shape| scale_hint(shape, &self.tank)).collect();
        for (index, solid) in self.solids.iter().enumerate() {
            let mut doubt = |applies: bool, text: &str| {
                doubts.extend(applies.then(|| format!("`solid.{index}` {text}")));
            };
            let (body, swings) = (solid.density.is_some(), solid.oscillate.amplitude.norm() > 0.0);
            let thrown = solid.velocity.norm() > 0.0;
            doubt(!body && solid.axle.is_some(), "has no `density`, so its `axle` does nothing");
            doubt(!body && thrown, "has no `density`, so its `velocity` does nothing");
            doubt(body && swings, "has a `density`, so its `oscillate` does nothing");
            doubt(!swings && misses(&solid.shape, &self.tank), "lies wholly outside the tank");
        }
        doubts
    }
}

fn holds(tank: &Tank, point: Vec3) -> bool {
    (0..3).all(|axis| (0.0..=tank.size[axis]).contains(&point[axis]))
}

fn misses(shape: &Shape, tank: &Tank) -> bool {
    let (low, high) = shape.bounds();
    (0..3).any(|axis| high[axis] <= 0.0 || low[axis] >= tank.size[axis])
}

fn outside(tank: &Tank) -> String {
    let [x, y, z] = tank.size.into();
    format!("outside the tank, which reaches from [0, 0, 0] to [{x}, {y}, {z}]")
}

/// Mesh files don't state their unit, and CAD programs write millimetres.
fn scale_hint(shape: &Shape, tank: &Tank) -> Option<String> {
    const SUSPICIOUS_RATIO: f64 = 5.0;
    let Geometry::Mesh(mesh) = &shape.geometry else { return None };
    let (length, room) = ((mesh.bounds.1 - mesh.bounds.0).max(), tank.size.max());
    (mesh.sizing == Default::default() && length > SUSPICIOUS_RATIO * room).then(|| {
        format!(
            "{} is {length:.0} m long, in a tank of {room} m. If it is in millimetres, give it \
             `scale = 0.001`; or give it a size with `fit`",
            mesh.model.name
        )
    })
}
