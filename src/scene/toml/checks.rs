//! What no single parameter's range can catch.

use super::mistake::Result;
use super::section::Section;
use crate::scene::{Camera, Fluid, Geometry, Measure, Scene, Shape, Tank, Vec3, sph_limits};

pub fn camera(section: &Section, camera: Camera) -> Result<Camera> {
    if camera.position == camera.target {
        return Err(section.mistake_at("target", "is where the camera is, so it looks nowhere"));
    }
    Ok(camera)
}

/// Some fluid must be in the tank. Any more that isn't is only a doubt, as a slider can cause it.
pub fn sources(top: &Section, scene: &Scene) -> Result<()> {
    let tank = &scene.tank;
    if scene.fluids.iter().any(|fluid| !misses(&fluid.shape, tank))
        || scene.emitters.iter().any(|emitter| holds(tank, emitter.position))
    {
        return Ok(());
    }
    let first = |key| top.list(key, usize::MAX).map(|list| list.into_iter().next());
    Err(match (first("fluid")?.zip(scene.fluids.first()), first("emitter")?) {
        (Some((section, Fluid { shape, .. })), _) => {
            let hint = scale_hint(shape, tank).map(|hint| format!(". {hint}"));
            let cause = format!("lies wholly {}{}", outside(tank), hint.unwrap_or_default());
            section.mistake_at(shape.geometry.key(), cause)
        }
        (_, Some(section)) => section.mistake_at("position", format!("is {}", outside(tank))),
        _ => top.mistake("has no fluid: add a [[fluid]] or an [[emitter]]"),
    })
}

impl Scene {
    /// What is allowed, but probably not meant.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts: Vec<_> =
            self.shapes().filter_map(|shape| scale_hint(shape, &self.tank)).collect();
        let volume = self.tank.size.product();
        if self.tank.capacity.is_some_and(|capacity| capacity > volume) {
            let volume = volume as f32;
            doubts.push(format!(
                "`tank.capacity` is more than the tank holds, and is taken as {volume} m³"
            ));
        }
        doubts.extend(sph_limits::doubts(self));
        let mut doubt = |applies: bool, key: &str, index: usize, text: &str| {
            doubts.extend(applies.then(|| format!("`{key}.{index}` {text}")));
        };
        let (tank, stray) = (&self.tank, format!("is {}", outside(&self.tank)));
        for (index, fluid) in self.fluids.iter().enumerate() {
            doubt(misses(&fluid.shape, tank), "fluid", index, &stray);
        }
        for (index, solid) in self.solids.iter().enumerate() {
            let mut doubt = |applies, text| doubt(applies, "solid", index, text);
            let (body, swings) = (solid.density.is_some(), solid.oscillate.amplitude.norm() > 0.0);
            let thrown = solid.velocity.norm() > 0.0;
            doubt(!body && solid.axle.is_some(), "has no `density`, so its `axle` does nothing");
            doubt(!body && thrown, "has no `density`, so its `velocity` does nothing");
            doubt(body && swings, "has a `density`, so its `oscillate` does nothing");
            doubt(!swings && misses(&solid.shape, tank), &stray);
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            doubt(!holds(tank, emitter.position), "emitter", index, &stray);
            let never = emitter.stop.is_some_and(|stop| stop <= emitter.start);
            doubt(never, "emitter", index, "stops before it starts");
        }
        for (index, drain) in self.drains.iter().enumerate() {
            doubt(misses(drain, tank), "drain", index, &stray);
        }
        for (index, probe) in self.probes.iter().enumerate() {
            let point = match probe.measure {
                Measure::Height { x, z } => Vec3::new(x, 0.0, z),
                Measure::Pressure { position } => position,
                Measure::Force { .. } | Measure::Front { .. } => continue,
            };
            doubt(!holds(tank, point), "probe", index, &stray);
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
    let (length, tank_length) = ((mesh.bounds.1 - mesh.bounds.0).max(), tank.size.max());
    (mesh.sizing == Default::default() && length > SUSPICIOUS_RATIO * tank_length).then(|| {
        format!(
            "{} is {length:.0} m long, in a tank of {tank_length} m. If it is in millimetres, give it \
             `scale = 0.001`; or give it a size with `fit`",
            mesh.model.name
        )
    })
}
