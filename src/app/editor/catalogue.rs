//! The kinds of object that can be added to a scene, and their initial values.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::placement::{free_place, usual_size};
use crate::scene::*;

const BODY_COLORS: [[f32; 3]; 4] =
    [[0.95, 0.42, 0.2], [0.98, 0.78, 0.2], [0.9, 0.9, 0.88], [0.85, 0.25, 0.35]];
const SHAPES: [&str; 3] = ["box", "sphere", "cylinder"];

/// The kinds of object that this list can hold.
pub fn kinds(list: List) -> Vec<&'static str> {
    match list {
        List::Fluid => [&SHAPES[..], &["fill"]].concat(),
        List::Solid | List::Drain => SHAPES.into(),
        List::Emitter => vec!["round", "rectangular"],
        List::Force => vec!["attractor", "vortex"],
        List::Lamp => LampKind::ALL.map(LampKind::key).into(),
        List::Probe => Measure::kinds().iter().map(Measure::key).collect(),
        _ => vec![list.key()],
    }
}

/// A new entry of one of the [`kinds`]. A rope or a probe goes on the solid that is selected.
pub fn make(list: List, kind: &str, scene: &Scene, selected: Option<Object>) -> Result<Entry> {
    let (tank, side) = (scene.world.tank.size, usual_size(scene));
    let share = |x, y, z| tank.component_mul(&Vec3::new(x, y, z));
    let placed =
        |side: f64, wanted| shape(kind, free_place(scene, Vec3::repeat(side), wanted), side);
    let solid = solid_index(selected);
    Ok(match list {
        List::Fluid if kind == "fill" => {
            let from = share(0.5, 0.25, 0.5);
            Entry::Fluid(Fluid::new(Fill { from, level: from.y }))
        }
        List::Fluid => Entry::Fluid(Fluid::new(placed(2.0 * side, share(0.0, 0.0, 0.5)))),
        List::Solid | List::Shape | List::Hinge => body(placed(side, solid_place(scene)), scene),
        List::Rope => {
            let Some(index) = solid.filter(|index| scene.world.solids[*index].is_body()) else {
                bail!("Select a solid that floats first")
            };
            let place = scene.world.solids[index].shape.pose.translation.vector;
            let (anchor, length) = (Vec3::new(place.x, 0.0, place.z), place.y.max(0.01));
            Entry::Rope(Rope { anchor, length, ..Rope::on(index) })
        }
        List::Emitter => Entry::Emitter(Emitter {
            // It pours over the solid that is selected.
            position: free_place(
                scene,
                Vec3::repeat(side),
                match solid {
                    Some(index) if !scene.world.solids[index].shape.is_terrain() => {
                        let (low, high) = scene.world.solids[index].shape.bounds();
                        Vec3::new(low.x + high.x, 1.6 * tank.y, low.z + high.z) / 2.0
                    }
                    _ => share(0.7, 0.8, 0.5),
                },
            ),
            opening: match kind {
                "round" => Opening::Round { diameter: side / 2.0 },
                _ => Opening::Rectangle { width: side, height: side / 2.0 },
            },
            ..Emitter::default()
        }),
        List::Inlet => {
            ensure!(!scene.solver.method.is_sph(), "An inlet needs FLIP");
            let side = scene.world.free_sides().next().unwrap_or(Side::LowX);
            // A stream a tenth as deep as the tank is high. A valley's is far smaller than its side.
            let is_land = scene.world.shapes().any(Shape::is_terrain);
            let width = tank[2 - side.axis()];
            let (width, depth) =
                if is_land { (0.05 * width, 0.002 * width) } else { (width, 0.1 * tank.y) };
            let discharge = round_number(width * (9.81 * depth.powi(3)).sqrt());
            Entry::Inlet(Inlet { side, discharge, ..Inlet::default() })
        }
        List::Outlet => Entry::Outlet(Outlet { side: Side::HighX, ..Outlet::default() }),
        List::Sea => {
            ensure!(!scene.solver.method.is_sph(), "A sea needs FLIP");
            Entry::Sea(Sea { level: f64::from((0.25 * tank.y) as f32), ..Sea::default() })
        }
        List::Drain => {
            // A drain belongs under the water, so fluids don't count as obstacles.
            let mut dry = scene.clone();
            dry.world.fluids.clear();
            let mut place = free_place(&dry, Vec3::repeat(side), share(0.8, 0.0, 0.5));
            place.y -= side / 2.0;
            Entry::Drain(shape(kind, place, side))
        }
        List::Force => {
            let mut force = if kind == "vortex" { Force::vortex() } else { Force::attractor() };
            let (Force::Attractor { position, radius, .. }
            | Force::Vortex { position, radius, .. }) = &mut force;
            (*position, *radius) = (tank / 2.0, tank.min() / 2.0);
            Entry::Force(force)
        }
        List::Lamp => {
            let kind = LampKind::ALL.into_iter().find(|it| it.key() == kind);
            let mut lamp = Lamp::new(kind.unwrap_or(LampKind::Point));
            // It lights the floor about as the sun does.
            let watts_at_a_metre = if lamp.kind == LampKind::Area { 18.0 } else { 70.0 };
            (lamp.position, lamp.power) =
                (share(0.5, 1.0, 0.5), watts_at_a_metre * tank.y * tank.y);
            for (key, length) in [("radius", 0.1 * side), ("width", side), ("height", side)] {
                lamp.tune(key, Value::Number(length));
            }
            Entry::Lamp(lamp)
        }
        List::Probe => probe(kind, share(0.5, 0.025, 0.5), selected, scene)?,
    })
}

fn solid_index(object: Option<Object>) -> Option<usize> {
    match object? {
        Object::Entry(List::Solid, index) => Some(index),
        _ => None,
    }
}

/// Two significant digits.
fn round_number(number: f64) -> f64 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

/// A solid is dropped into water. Where there is none to float on, it stands on the floor.
fn solid_place(scene: &Scene) -> Vec3 {
    let height = if scene.world.fluids.is_empty() { 0.0 } else { 0.6 };
    scene.world.tank.size.component_mul(&Vec3::new(0.5, height, 0.5))
}

/// An entry of a list, with the shape in a file or `builtin:NAME`. A solid is named after the file.
pub fn from_file(list: List, path: &Path, scene: &Scene) -> Result<Entry> {
    if Model::is_grid(path) {
        ensure!(list == List::Solid, "{} is terrain, and not a mesh", path.display());
        return Ok(named(body(Shape::terrain_fitted(path, scene.world.tank.size)?, scene), path));
    }
    let is_alone = scene.world.fluids.is_empty() && list == List::Solid;
    let size = if is_alone { 2.5 } else { 1.6 } * usual_size(scene);
    let mut shape = Shape::mesh_fitted(path, Vec3::zeros(), size)?;
    let (low, high) = shape.bounds();
    let placed = |wanted| shape.clone().at(free_place(scene, high - low, wanted));
    let middle = scene.world.tank.size / 2.0;
    Ok(match list {
        List::Fluid => Entry::Fluid(Fluid::new(placed(middle))),
        List::Drain => Entry::Drain(shape.at([middle.x, 0.0, middle.z])),
        List::Emitter => {
            let position = free_place(scene, high - low, middle + Vec3::y() * 0.6 * middle.y);
            shape.pose = Default::default();
            Entry::Emitter(Emitter { position, mesh: Some(shape), ..Emitter::default() })
        }
        _ => named(body(placed(solid_place(scene)), scene), path),
    })
}

/// A built-in mesh also gets the look that it has in the built-in scenes.
fn named(mut entry: Entry, path: &Path) -> Entry {
    let Entry::Solid(solid) = &mut entry else { return entry };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let built_in = stem.strip_prefix("builtin:");
    solid.name = Some(built_in.unwrap_or(&stem).into());
    match built_in {
        Some("duck") => solid.color = [0.97, 0.78, 0.1],
        Some("wheel" | "spoked-wheel") => {
            (solid.color, solid.finish.texture) = ([0.54, 0.38, 0.22], Texture::Wood)
        }
        Some(name @ ("glass" | "bottle" | "hourglass")) => {
            (solid.color, solid.finish.glass, solid.density) = ([0.97, 1.0, 0.98], Some(1.0), None);
            let (low, high) = solid.shape.bounds();
            solid.hollow = (name == "hourglass").then(|| round_number((high - low).max() / 80.0));
        }
        _ => {}
    }
    entry
}

/// A scene that holds a raster of heights at its true size. Water that reaches a side leaves.
pub fn landscape(path: &Path) -> Result<Scene> {
    /// Pasture or a natural channel (Chow 1959).
    const MANNING: f64 = 0.035;
    let (shape, size) = Shape::terrain_on_floor(path)?;
    let mut scene = Scene::new(tank_over(size));
    scene.world.tank.open = [true, true, false, false, true, true];
    // Land that is made up around it would hide where the data end.
    let look = &mut scene.presentation.look;
    (look.walls, look.surroundings) = (Walls::None, Surroundings::Stage);
    // A flood crosses the land in about a minute of playback, at 3 m/s.
    scene.presentation.time_scale = round_number(size.x.max(size.z) / 180.0).clamp(1.0, 100.0);
    scene.presentation.shot.end = Some(30.0 * scene.presentation.time_scale);
    let solid = Solid { manning: Some(MANNING), color: [0.44, 0.49, 0.29], ..Solid::new(shape) };
    named(Entry::Solid(solid.into()), path).add_to(&mut scene)?;
    Ok(scene)
}

/// The size of a tank for terrain that reaches from the origin to this corner.
fn tank_over(corner: Vec3) -> Vec3 {
    /// The room over the highest ground, as a share of the terrain's width.
    const HEADROOM: f64 = 0.03;
    let height = (corner.y + HEADROOM * corner.x.max(corner.z)) * 1.05;
    Vec3::new(corner.x, round_number(height), corner.z)
}

/// If the tank had the outline of its terrain `before`, it gets that of the terrain as it is cropped now.
pub fn follow_terrain(before: &Scene, scene: &mut Scene) {
    let corner = |scene: &Scene| Some(scene.world.shapes().find(|it| it.is_terrain())?.bounds().1);
    let tank = before.world.tank.size;
    if let Some((old, new)) = corner(before).zip(corner(scene))
        && (old.xz() - tank.xz()).norm() < 1e-6 * tank.norm()
        && old.xz() != new.xz()
        && scene.world.tank.size == tank
    {
        scene.world.tank.size = tank_over(new);
    }
}

fn body(shape: Shape, scene: &Scene) -> Entry {
    let mut solid = Solid::new(shape);
    let is_painted = solid.shape.as_mesh().is_some_and(|mesh| mesh.model.paint.is_some());
    if !solid.shape.is_terrain() && !is_painted {
        solid.color = BODY_COLORS[scene.world.solids.len() % BODY_COLORS.len()];
    }
    if !solid.shape.is_terrain() && solid.playing().is_none() && !scene.world.fluids.is_empty() {
        solid.density = Some(500.0);
    }
    Entry::Solid(solid.into())
}

pub fn rain(scene: &mut Scene) -> Option<Rain> {
    scene.world.material_index("water").map(|material| Rain { material, ..Rain::default() })
}

/// Waves that suit the depth of the scene's water.
pub fn waves(scene: &Scene) -> Result<Waves> {
    ensure!(
        scene.world.free_sides().any(|side| side == Side::LowX),
        "The wave paddle needs the tank's -x side, which is already in use"
    );
    let world = World { waves: Some(Waves::default()), ..scene.world.clone() };
    let (found, depth) = (world.wave_depth(), world.tank.size.y / 4.0);
    let height = (200.0 * found.unwrap_or(depth)).ceil() / 1e3;
    Ok(Waves { height, depth: found.is_none().then_some(depth), ..Waves::default() })
}

fn shape(kind: &str, middle: Vec3, side: f64) -> Shape {
    match kind {
        "sphere" => Shape::sphere(middle, side / 2.0),
        "cylinder" => Shape::cylinder(middle, side / 2.0, side),
        _ => Shape::new(Geometry::Box { half_size: Vec3::repeat(side / 2.0) }, middle),
    }
}

/// A probe of one of the [`kinds`], at a point of the tank or on a solid.
pub fn probe(kind: &str, point: Vec3, object: Option<Object>, scene: &Scene) -> Result<Entry> {
    let (tank, solid) = (scene.world.tank.size, solid_index(object));
    let position = point.map(|x| (x * 1e4).round() / 1e4).sup(&Vec3::zeros()).inf(&tank);
    let (x, z) = (position.x, position.z);
    // A river runs away from its inlet, or else along the tank.
    let is_along_x = scene.world.inlets.first().map_or(tank.x >= tank.z, |it| it.side.axis() == 0);
    let measure = match (kind, solid) {
        ("height", _) => Measure::Height { x, z },
        ("level", _) => Measure::Level { x, z },
        ("pressure", _) => Measure::Pressure { position },
        ("velocity", _) => Measure::Velocity { position },
        ("temperature", _) => Measure::Temperature { position },
        ("salinity", _) => Measure::Salinity { position },
        ("discharge", _) => Measure::Discharge {
            x: is_along_x.then_some(x),
            y: None,
            z: (!is_along_x).then_some(z),
        },
        ("force", _) => Measure::Force { solid },
        ("moment", _) => Measure::Moment { solid, about: None },
        ("motion", Some(solid)) => Measure::Motion { solid },
        ("motion", None) => bail!("A probe of motion goes on a solid. Pick one first"),
        _ => Measure::Front { direction: Vec3::x() },
    };
    let name = if kind == "height" { "depth" } else { kind };
    Ok(Entry::Probe(Probe { name: format!("{name}1"), measure }))
}
