//! What a scene is allowed to hold, but probably doesn't mean.

use super::clamp::clamp;
use super::*;

/// Waves that the paddle can't make as they are asked for.
fn wave_warning(world: &World) -> Option<String> {
    let (waves, depth) = (world.waves?, world.wave_depth()?);
    let number = wavenumber(std::f64::consts::TAU / waves.period, depth, world.gravity.norm());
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
    let is_too_long = waves.absorb.is_some_and(|length| length > 0.9 * world.tank.size.x);
    is_too_long.then(|| "`waves.absorb` takes up the whole tank".into())
}

/// What is allowed, but probably not meant.
pub fn warnings(scene: &Scene) -> Vec<String> {
    let mut warnings: Vec<_> =
        scene.world.shapes().filter_map(|shape| scale_hint(shape, &scene.world.tank)).collect();
    let volume = scene.world.tank.size.product();
    if scene.world.tank.capacity.is_some_and(|capacity| capacity > volume) {
        let volume = volume as f32;
        warnings.push(format!(
            "`tank.capacity` is more than the tank holds, and is taken as {volume} m³"
        ));
    }
    if scene.presentation.look.style.is_map() && scene.solver.method.is_sph() {
        warnings.push("`look.style` is a map, which only FLIP makes, so it shows no liquid".into());
    }
    warnings.extend(
        clamp(&mut scene.clone())
            .into_iter()
            .chain(sph_limits::too_soft(scene))
            .chain(wave_warning(&scene.world)),
    );
    let mut warn_if = |applies: bool, key: &str, index: usize, text: &str| {
        warnings.extend(applies.then(|| format!("`{key}.{index}` {text}")));
    };
    let (tank, stray) = (&scene.world.tank, format!("is {}", outside(&scene.world.tank)));
    for (index, fluid) in scene.world.fluids.iter().enumerate() {
        let starts_outside = match fluid.region {
            Region::Fill(Fill { from, .. }) => {
                !holds(tank, Vec3::new(from.x, from.y.min(0.0), from.z))
            }
            Region::Shape(_) => false,
        };
        warn_if(starts_outside || misses(fluid.bounds(tank.size), tank), "fluid", index, &stray);
    }
    for (index, solid) in scene.world.solids.iter().enumerate() {
        solid_warnings(solid, tank, scene.stays_put(index))
            .iter()
            .for_each(|text| warn_if(true, "solid", index, text));
    }
    for (index, rope) in scene.world.ropes.iter().enumerate() {
        let solid = &scene.world.solids[rope.solid];
        let span =
            (solid.shape.pose.transform_point(&rope.attachment.into()).coords - rope.anchor).norm();
        warn_if(
            !solid.is_body(),
            "rope",
            index,
            "holds a solid with no `density`, so it does nothing",
        );
        let jerks = rope.stiffness.is_none() && span > 1.01 * rope.length;
        warn_if(
            jerks,
            "rope",
            index,
            &format!("is too short for the {span:.3} m that it spans, and jerks its solid in"),
        );
    }
    for (index, emitter) in scene.world.emitters.iter().enumerate() {
        warn_if(!holds(tank, emitter.position), "emitter", index, &stray);
        let never = emitter.stop.is_some_and(|stop| stop <= emitter.start);
        warn_if(never, "emitter", index, "stops before it starts");
        let is_idle =
            scene.world.materials[emitter.material].is_air && scene.world.air.pressure == 0.0;
        warn_if(is_idle, "emitter", index, "has no air to blow, since `air.pressure` is 0");
    }
    for (index, outlet) in scene.world.outlets.iter().enumerate() {
        warn_if(
            outlet.level.is_some_and(|level| level >= tank.size.y),
            "outlet",
            index,
            "holds a level over the lid",
        );
    }
    for (index, sea) in scene.world.seas.iter().enumerate() {
        let is_too_high = scene.highest_level(List::Sea, index, sea.level) >= tank.size.y;
        warn_if(is_too_high, "sea", index, "rises to the lid, and is held just under it");
    }
    for (index, drain) in scene.world.drains.iter().enumerate() {
        warn_if(misses(drain.bounds(), tank), "drain", index, &stray);
    }
    for (index, probe) in scene.world.probes.iter().enumerate() {
        warn_if(
            probe.measure.point().is_some_and(|point| !holds(tank, point)),
            "probe",
            index,
            &stray,
        );
    }
    warnings
}

/// Terrain that the tank's floor cuts off, though it has not been lowered on purpose: its
/// index, and the end of a sentence.
pub fn lost_ground(world: &World) -> Option<(usize, String)> {
    world.solids.iter().enumerate().find_map(|(index, solid)| {
        let cause = cut_by_floor(solid, &world.tank)?;
        (solid.shape.pose.translation.y >= 0.0).then_some((index, cause))
    })
}

/// What was decided for the user.
pub fn decisions(scene: &Scene) -> impl Iterator<Item = String> {
    let sources = scene.tracks.iter().filter_map(|track| track.source.as_ref());
    let tables = sources.map(|source| format!("{}: {}", source.table.name, source.summary));
    let meshes = scene.world.solids.iter().enumerate().filter_map(|(index, solid)| {
        let mesh = solid
            .shape
            .as_mesh()
            .filter(|mesh| mesh.sizing.closed.is_none() && !mesh.is_terrain())?;
        let decision = match mesh.has_sheets() {
            true => "has an opening, so it is a sheet with no inside. `closed = true` fills it",
            false => "has only small holes, so it is closed. `closed = false` makes it a sheet",
        };
        mesh.model.has_holes().then(|| format!("`solid.{index}`, {}, {decision}", mesh.model.name))
    });
    let clips = scene.world.solids.iter().enumerate().filter_map(|(index, solid)| {
        let (playing, name) = (solid.shape.playing()?, &solid.shape.as_mesh()?.model.name);
        let decision = match (solid.is_body(), playing.repeats()) {
            (true, _) => "is a body, so its animation doesn't play",
            (false, true) => "repeats its animation. `repeat = false` plays it once",
            (false, false) => "plays its animation once. `repeat = true` repeats it",
        };
        Some(format!("`solid.{index}`, {name}, {decision}"))
    });
    meshes.chain(clips).chain(tables)
}

fn solid_warnings(solid: &Solid, tank: &Tank, stays_put: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn_if = |applies: bool, text: &str| warnings.extend(applies.then(|| text.to_owned()));
    let (body, swings) = (solid.is_body(), solid.oscillate.amplitude.norm() > 0.0);
    for (key, is_given) in [
        ("axle", solid.axle.is_some()),
        ("respawn", solid.respawn.is_some()),
        ("hinge", solid.hinge.is_some()),
        ("velocity", solid.velocity.norm() > 0.0),
        ("inertia", solid.inertia.is_some()),
        ("lock", solid.lock.contains(&true)),
        ("center_of_mass", solid.center_of_mass.is_some()),
    ] {
        warn_if(!body && is_given, &format!("has no `density`, so its `{key}` does nothing"));
    }
    warn_if(body && solid.manning.is_some(), "is a body, so its `manning` does nothing");
    warn_if(body && swings, "has a `density`, so its `oscillate` does nothing");
    warn_if(solid.mass.and(solid.density).is_some(), "has a `mass`, so its `density` does nothing");
    warn_if(solid.hinge.and(solid.axle).is_some(), "has a `hinge`, so its `axle` does nothing");
    warn_if(
        solid.joint().is_some() && solid.lock.contains(&true),
        "has a hinge or an axle, so its `lock` does nothing",
    );
    warn_if(
        (body || stays_put) && misses(solid.shape.bounds(), tank),
        &format!("is {}", outside(tank)),
    );
    let (low, high) = solid.shape.geometry.bounds();
    warn_if(
        solid.center_of_mass.is_some_and(|centre| centre != centre.sup(&low).inf(&high)),
        "has its `center_of_mass` outside itself. That is measured from the solid's own position",
    );
    let Some(mesh) = solid.shape.as_mesh() else { return warnings };
    if solid.density.is_some() && solid.hollow.or(solid.mass).is_none() && mesh.has_sheets() {
        let thickness = MassProperties::sheet_thickness(mesh, None) as f32;
        warn_if(
            true,
            &format!(
                "is a sheet, and is weighed as {thickness} m thick. Give it a `mass`, or a thickness as `hollow`"
            ),
        );
    }
    if mesh.is_terrain() {
        let surface = mesh.vertices[..mesh.model.vertices.len()].iter();
        let lowest = surface.map(|vertex| vertex[1]).fold(f32::MAX, f32::min);
        warn_if(
            f64::from(lowest) + solid.shape.pose.translation.y >= tank.size.y,
            &format!(
                "buries the tank. With a `position` whose y is {}, its lowest point is on the floor",
                -lowest
            ),
        );
    }
    // Otherwise it is `lost_ground`.
    warnings.extend(cut_by_floor(solid, tank).filter(|_| solid.shape.pose.translation.y < 0.0));
    warnings
}

/// If some of a terrain's ground in the tank lies under the floor, by more than a rounding.
fn cut_by_floor(solid: &Solid, tank: &Tank) -> Option<String> {
    const ROUNDING: f64 = 1e-3;
    let (mesh, position) =
        (solid.shape.as_mesh().filter(|it| it.is_terrain())?, solid.shape.pose.translation.vector);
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

pub(super) fn holds(tank: &Tank, point: Vec3) -> bool {
    (0..3).all(|axis| (0.0..=tank.size[axis]).contains(&point[axis]))
}

pub(super) fn misses((low, high): (Vec3, Vec3), tank: &Tank) -> bool {
    (0..3).any(|axis| high[axis] <= 0.0 || low[axis] >= tank.size[axis])
}

pub(super) fn outside(tank: &Tank) -> String {
    let [x, y, z] = tank.size.into();
    format!("outside the tank, which reaches from [0, 0, 0] to [{x}, {y}, {z}]")
}

/// Mesh files don't state their unit, and CAD programs write millimetres.
pub(super) fn scale_hint(shape: &Shape, tank: &Tank) -> Option<String> {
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
