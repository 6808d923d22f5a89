//! What no single parameter's range can catch.

use super::mistake::Result;
use super::section::Section;
use crate::scene::*;

pub fn camera(section: &Section, camera: Camera) -> Result<Camera> {
    if camera.position == camera.target {
        return Err(section.mistake_at("target", "is where the camera is, so it looks nowhere"));
    }
    Ok(camera)
}

pub fn solid(section: &Section, solid: Solid) -> Result<Solid> {
    let unfit = Solid::NOT_FOR_TERRAIN.into_iter().find(|key| section.get(key).is_some());
    match unfit.filter(|_| solid.shape.is_terrain()) {
        Some(key) => {
            Err(section.mistake_at(key, "can't stand beside `terrain`, which is fixed and solid"))
        }
        None => Ok(solid),
    }
}

/// A grid in degrees would be a few centimetres wide, and as high as its mountains.
pub fn terrain(section: &Section, shape: Shape) -> Result<Shape> {
    /// Metres to a degree of latitude, on a sphere of the Earth's mean radius.
    const DEGREE: f64 = 111_195.0;
    let Some(Mesh { model, sizing, .. }) = shape.mesh().map(|it| &**it) else { return Ok(shape) };
    let is_sized = sizing.terrain.is_some_and(|it| it.size.is_some()) || sizing.fit.is_some();
    match model.latitude.filter(|_| !is_sized && sizing.scale.x == sizing.scale.y) {
        None => Ok(shape),
        Some(latitude) => Err(section.mistake_at(
            "file",
            format!(
                "is a grid in degrees, and lengths must be in metres. Project it in a GIS, or give it \
                 `scale = [{:.0}, 1, {DEGREE}]`",
                DEGREE * latitude.to_radians().cos()
            ),
        )),
    }
}

/// If there is fluid, some must be in the tank. Any more that isn't is only a doubt, as a slider can cause it.
pub fn sources(top: &Section, scene: &Scene) -> Result<()> {
    let tank = &scene.tank;
    if scene.fluids.iter().any(|fluid| !misses(fluid.bounds(tank.size), tank))
        || scene.emitters.iter().any(|emitter| holds(tank, emitter.position))
        || !scene.inlets.is_empty()
    {
        return Ok(());
    }
    let first = |key| top.list(key, usize::MAX).map(|list| list.into_iter().next());
    Err(match (first("fluid")?.zip(scene.fluids.first()), first("emitter")?) {
        (Some((section, fluid)), _) => {
            let hint = fluid
                .shape()
                .and_then(|shape| scale_hint(shape, tank))
                .map(|hint| format!(". {hint}"));
            let cause = format!("lies wholly {}{}", outside(tank), hint.unwrap_or_default());
            section.mistake_at(fluid.region.key(), cause)
        }
        (_, Some(section)) => section.mistake_at("position", format!("is {}", outside(tank))),
        _ => return Ok(()),
    })
}

/// A side is one thing only, and waves need water.
pub fn flume(top: &Section, scene: &Scene) -> Result<()> {
    let mut taken = Vec::from_iter(scene.waves.map(|_| (Side::LowX, "has the waves' paddle")));
    let inlets =
        top.list("inlet", usize::MAX)?.into_iter().zip(scene.inlets.iter().map(|it| it.side));
    let outlets =
        top.list("outlet", usize::MAX)?.into_iter().zip(scene.outlets.iter().map(|it| it.side));
    for (section, side) in inlets.chain(outlets) {
        if let Some((_, cause)) = taken.iter().find(|(other, _)| *other == side) {
            return Err(section.mistake_at("side", *cause));
        }
        taken.push((side, "is taken by another inlet or outlet"));
    }
    match top.table("waves")? {
        Some(waves) if scene.wave_depth().is_none() => {
            Err(waves.mistake("need a fluid near the -x side, or a `depth`"))
        }
        _ => Ok(()),
    }
}

/// Waves that the paddle can't make as they are asked for.
fn wave_doubt(scene: &Scene) -> Option<String> {
    let (waves, depth) = (scene.waves?, scene.wave_depth()?);
    let number = wavenumber(std::f64::consts::TAU / waves.period, depth, scene.gravity.norm());
    // McCowan 1894, and Miche 1944.
    let breaking = match waves.kind {
        WaveKind::Solitary => 0.78 * depth,
        _ => 0.88 / number * (number * depth).tanh(),
    };
    if waves.height > breaking {
        return Some(format!(
            "`waves.height` is more than the {breaking:.3} m at which these waves break"
        ));
    }
    let is_too_long = waves.absorb.is_some_and(|length| length > 0.9 * scene.tank.size.x);
    is_too_long.then(|| "`waves.absorb` takes up the whole tank".into())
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
        doubts.extend(
            self.clone()
                .tame()
                .into_iter()
                .chain(sph_limits::too_soft(self))
                .chain(wave_doubt(self)),
        );
        let mut doubt = |applies: bool, key: &str, index: usize, text: &str| {
            doubts.extend(applies.then(|| format!("`{key}.{index}` {text}")));
        };
        let (tank, stray) = (&self.tank, format!("is {}", outside(&self.tank)));
        for (index, fluid) in self.fluids.iter().enumerate() {
            let starts_outside = match fluid.region {
                Region::Fill(Fill { from, .. }) => {
                    !holds(tank, Vec3::new(from.x, from.y.min(0.0), from.z))
                }
                Region::Shape(_) => false,
            };
            doubt(starts_outside || misses(fluid.bounds(tank.size), tank), "fluid", index, &stray);
        }
        for (index, solid) in self.solids.iter().enumerate() {
            solid_doubts(solid, tank, self.stays_put(index))
                .iter()
                .for_each(|text| doubt(true, "solid", index, text));
        }
        for (index, rope) in self.ropes.iter().enumerate() {
            let solid = &self.solids[rope.solid];
            let span = (solid.shape.pose.transform_point(&rope.attachment.into()).coords
                - rope.anchor)
                .norm();
            doubt(
                !solid.is_body(),
                "rope",
                index,
                "holds a solid with no `density`, so it does nothing",
            );
            let jerks = rope.stiffness.is_none() && span > 1.01 * rope.length;
            doubt(
                jerks,
                "rope",
                index,
                &format!("is too short for the {span:.3} m that it spans, and jerks its solid in"),
            );
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            doubt(!holds(tank, emitter.position), "emitter", index, &stray);
            let never = emitter.stop.is_some_and(|stop| stop <= emitter.start);
            doubt(never, "emitter", index, "stops before it starts");
            let is_idle = self.materials[emitter.material].is_air && self.air.pressure == 0.0;
            doubt(is_idle, "emitter", index, "has no air to blow, since `air.pressure` is 0");
        }
        for (index, outlet) in self.outlets.iter().enumerate() {
            doubt(
                outlet.level.is_some_and(|level| level >= tank.size.y),
                "outlet",
                index,
                "holds a level over the lid",
            );
        }
        for (index, drain) in self.drains.iter().enumerate() {
            doubt(misses(drain.bounds(), tank), "drain", index, &stray);
        }
        for (index, probe) in self.probes.iter().enumerate() {
            let point = match probe.measure {
                Measure::Height { x, z } | Measure::Level { x, z } => Vec3::new(x, 0.0, z),
                Measure::Pressure { position } | Measure::Velocity { position } => position,
                Measure::Discharge { x, y, z } => [x, y, z].map(Option::unwrap_or_default).into(),
                _ => continue,
            };
            doubt(!holds(tank, point), "probe", index, &stray);
        }
        doubts
    }

    /// Terrain that the tank's floor cuts off, though it has not been lowered on purpose.
    pub fn lost_ground(&self) -> Option<String> {
        self.solids.iter().enumerate().find_map(|(index, solid)| {
            let cause = cut_by_floor(solid, &self.tank)?;
            (solid.shape.pose.translation.y >= 0.0).then(|| format!("`solid.{index}` {cause}"))
        })
    }

    /// What was decided for the user.
    pub fn decisions(&self) -> impl Iterator<Item = String> {
        let sources = self.tracks.iter().filter_map(|track| track.source.as_ref());
        let tables = sources.map(|source| format!("{}: {}", source.table.name, source.summary));
        let meshes = self.solids.iter().enumerate().filter_map(|(index, solid)| {
            let mesh = solid
                .shape
                .mesh()
                .filter(|mesh| mesh.sizing.closed.is_none() && !mesh.is_terrain())?;
            let decision = match mesh.has_sheets() {
                true => "has an opening, so it is a sheet with no inside. `closed = true` fills it",
                false => "has only small holes, so it is closed. `closed = false` makes it a sheet",
            };
            mesh.model
                .has_holes()
                .then(|| format!("`solid.{index}`, {}, {decision}", mesh.model.name))
        });
        meshes.chain(tables)
    }
}

fn solid_doubts(solid: &Solid, tank: &Tank, stays_put: bool) -> Vec<String> {
    let mut doubts = Vec::new();
    let mut doubt = |applies: bool, text: &str| doubts.extend(applies.then(|| text.to_owned()));
    let (body, swings) = (solid.is_body(), solid.oscillate.amplitude.norm() > 0.0);
    for (key, is_given) in [
        ("axle", solid.axle.is_some()),
        ("respawn", solid.respawn.is_some()),
        ("hinge", solid.hinge.is_some()),
        ("velocity", solid.velocity.norm() > 0.0),
        ("center_of_mass", solid.center_of_mass.is_some()),
    ] {
        doubt(!body && is_given, &format!("has no `density`, so its `{key}` does nothing"));
    }
    doubt(body && swings, "has a `density`, so its `oscillate` does nothing");
    doubt(solid.mass.and(solid.density).is_some(), "has a `mass`, so its `density` does nothing");
    doubt(solid.hinge.and(solid.axle).is_some(), "has a `hinge`, so its `axle` does nothing");
    doubt(
        (body || stays_put) && misses(solid.shape.bounds(), tank),
        &format!("is {}", outside(tank)),
    );
    let (low, high) = solid.shape.geometry.bounds();
    doubt(
        solid.center_of_mass.is_some_and(|centre| centre != centre.sup(&low).inf(&high)),
        "has its `center_of_mass` outside itself. That is measured from the solid's own position",
    );
    let Some(mesh) = solid.shape.mesh() else { return doubts };
    if solid.density.is_some() && solid.hollow.or(solid.mass).is_none() && mesh.has_sheets() {
        let thickness = MassProperties::sheet_thickness(mesh, None) as f32;
        doubt(
            true,
            &format!(
                "is a sheet, and is weighed as {thickness} m thick. Give it a `mass`, or a thickness as `hollow`"
            ),
        );
    }
    if mesh.is_terrain() {
        let surface = mesh.vertices[..mesh.model.vertices.len()].iter();
        let lowest = surface.map(|vertex| vertex[1]).fold(f32::MAX, f32::min);
        doubt(
            f64::from(lowest) + solid.shape.pose.translation.y >= tank.size.y,
            &format!(
                "buries the tank. With a `position` whose y is {}, its lowest point is on the floor",
                -lowest
            ),
        );
    }
    // Otherwise it is `lost_ground`.
    doubts.extend(cut_by_floor(solid, tank).filter(|_| solid.shape.pose.translation.y < 0.0));
    doubts
}

/// If some of a terrain's ground in the tank lies under the floor, by more than a rounding.
fn cut_by_floor(solid: &Solid, tank: &Tank) -> Option<String> {
    const ROUNDING: f64 = 1e-3;
    let (mesh, position) =
        (solid.shape.mesh().filter(|it| it.is_terrain())?, solid.shape.pose.translation.vector);
    let corners =
        mesh.model.triangles.iter().map(|face| mesh.corners(face).map(|it| it + position));
    let in_tank = corners.filter(|[a, b, c]| {
        let (low, high) = (a.inf(b).inf(c), a.sup(b).sup(c));
        [0, 2].into_iter().all(|axis| high[axis] > 0.0 && low[axis] < tank.size[axis])
    });
    let depth = in_tank.flatten().map(|corner| -corner.y).fold(0.0, f64::max);
    (depth > ROUNDING * tank.size.y).then(|| {
        format!(
            "lies up to {} m under the tank's floor, which is at y = 0 and cuts it off there. With a \
             `position` whose y is {}, all of it is in the tank",
            depth as f32,
            (position.y + depth) as f32
        )
    })
}

fn holds(tank: &Tank, point: Vec3) -> bool {
    (0..3).all(|axis| (0.0..=tank.size[axis]).contains(&point[axis]))
}

fn misses((low, high): (Vec3, Vec3), tank: &Tank) -> bool {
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
