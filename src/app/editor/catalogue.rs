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
    let solid = match selected {
        Some(Object::Entry(List::Solid, index)) => Some(index),
        _ => None,
    };
    Ok(match list {
        List::Fluid if kind == "fill" => {
            let from = share(0.5, 0.25, 0.5);
            Entry::Fluid(Fluid::new(Fill { from, level: from.y }))
        }
        List::Fluid => Entry::Fluid(Fluid::new(placed(2.0 * side, share(0.0, 0.0, 0.5)))),
        List::Solid | List::Shape | List::Hinge => body(placed(side, share(0.5, 0.6, 0.5)), scene),
        List::Rope => {
            let Some(index) = solid.filter(|index| scene.world.solids[*index].is_body()) else {
                bail!("Select a solid that floats first")
            };
            let place = scene.world.solids[index].shape.pose.translation.vector;
            let (anchor, length) = (Vec3::new(place.x, 0.0, place.z), place.y.max(0.01));
            Entry::Rope(Rope { anchor, length, ..Rope::on(index) })
        }
        List::Emitter => Entry::Emitter(Emitter {
            position: free_place(scene, Vec3::repeat(side), share(0.7, 0.8, 0.5)),
            opening: match kind {
                "round" => Opening::Round { diameter: side / 2.0 },
                _ => Opening::Rectangle { width: side, height: side / 2.0 },
            },
            ..Emitter::default()
        }),
        List::Inlet => {
            ensure!(!scene.solver.method.is_sph(), "An inlet needs FLIP");
            let side = scene.world.free_sides().next().unwrap_or(Side::LowX);
            // A stream a tenth as deep as the tank is high.
            let discharge = tank[2 - side.axis()] * (9.81 * (0.1 * tank.y).powi(3)).sqrt();
            Entry::Inlet(Inlet { side, discharge: f64::from(discharge as f32), ..Inlet::default() })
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
        List::Probe => {
            Entry::Probe(Probe { name: format!("{kind}1"), measure: measure(kind, tank, solid)? })
        }
    })
}

/// A floating body, an animated solid or terrain, named after its file.
pub fn from_file(path: &Path, scene: &Scene) -> Result<Entry> {
    let (tank, size) = (scene.world.tank.size, 1.6 * usual_size(scene));
    let shape = match Model::is_grid(path) {
        true => Shape::terrain_fitted(path, tank)?,
        false => {
            let mut shape = Shape::mesh_fitted(path, Vec3::zeros(), size)?;
            let ((low, high), wanted) =
                (shape.bounds(), Vec3::new(tank.x, 1.2 * tank.y, tank.z) / 2.0);
            shape.pose.translation.vector = free_place(scene, high - low, wanted);
            shape
        }
    };
    let mut entry = body(shape, scene);
    if let Entry::Solid(solid) = &mut entry {
        solid.name = path.file_stem().map(|stem| stem.to_string_lossy().into());
    }
    Ok(entry)
}

fn body(shape: Shape, scene: &Scene) -> Entry {
    let mut solid = Solid::new(shape);
    let is_painted = solid.shape.as_mesh().is_some_and(|mesh| mesh.model.paint.is_some());
    if !solid.shape.is_terrain() && !is_painted {
        solid.color = BODY_COLORS[scene.world.solids.len() % BODY_COLORS.len()];
    }
    if !solid.shape.is_terrain() && solid.playing().is_none() {
        solid.density = Some(500.0);
    }
    Entry::Solid(solid.into())
}

fn shape(kind: &str, middle: Vec3, side: f64) -> Shape {
    match kind {
        "sphere" => Shape::sphere(middle, side / 2.0),
        "cylinder" => Shape::cylinder(middle, side / 2.0, side),
        _ => Shape::new(Geometry::Box { half_size: Vec3::repeat(side / 2.0) }, middle),
    }
}

fn measure(kind: &str, tank: Vec3, solid: Option<usize>) -> Result<Measure> {
    let (x, z) = (tank.x / 2.0, tank.z / 2.0);
    let position = Vec3::new(x, tank.y / 40.0, z);
    Ok(match (kind, solid) {
        ("height", _) => Measure::Height { x, z },
        ("level", _) => Measure::Level { x, z },
        ("pressure", _) => Measure::Pressure { position },
        ("velocity", _) => Measure::Velocity { position },
        ("temperature", _) => Measure::Temperature { position },
        ("salinity", _) => Measure::Salinity { position },
        ("discharge", _) => Measure::Discharge { x: Some(x), y: None, z: None },
        ("force", _) => Measure::Force { solid },
        ("moment", _) => Measure::Moment { solid, about: None },
        ("motion", Some(solid)) => Measure::Motion { solid },
        ("motion", None) => bail!("Select a solid first"),
        _ => Measure::Front { direction: Vec3::x() },
    })
}
