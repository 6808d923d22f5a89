//! Reads the shapes that are more than their parameters: boxes, meshes and terrain.

use super::mistake::Result;
use super::section::Section;
use super::values;
use crate::scene::declarations::MESH;
use crate::scene::mesh::Terrain;
use crate::scene::*;

pub const SHAPES: [&str; 4] = ["box", "sphere", "cylinder", "mesh"];

/// Reads a box from its corners, or from its centre and size.
fn read_box(section: &Section) -> Result<Shape> {
    section.allow(&["min", "max", "center", "size", "rotation"])?;
    let blank = Shape::cuboid(Vec3::zeros(), Vec3::repeat(1.0));
    if section.get("min").or(section.get("max")).is_none() {
        return section.read(blank, &[]);
    }
    if let Some(key) = ["center", "size"].into_iter().find(|key| section.get(key).is_some()) {
        return Err(section.mistake_at(key, "can't stand beside `min` or `max`"));
    }
    let [center, size, rotation] = blank.parameters() else { unreachable!("a box has these") };
    let corner = |key| match section.value(key, center)? {
        Some(Value::Vector(corner)) => Ok(corner),
        _ => Err(section.mistake(format!("needs `{key}`"))),
    };
    let (min, max) = (corner("min")?, corner("max")?);
    if let Some(axis) = (0..3).find(|&axis| max[axis] - min[axis] < size.limits.0) {
        let (name, min, max) = (["x", "y", "z"][axis], min[axis], max[axis]);
        let cause = format!("must be above `min` on every axis, but its {name} is {max} to {min}");
        return Err(section.mistake_at("max", cause));
    }
    let mut shape = Shape::cuboid(min, max);
    if let Some(value) = section.value(rotation.key, rotation)? {
        rotation.set(&mut shape, value);
    }
    Ok(shape)
}

pub fn read_mesh(section: &Section, files: &mut Files) -> Result<Shape> {
    let [node, animation, camera] = Picks::KEYS.map(|key| read_pick(section, key));
    let picks = Picks { node: node?, animation: animation?, camera: camera? };
    let model = (files.model(file_of(section)?, Cutout { picks, ..Cutout::default() }))
        .map_err(|error| section.mistake_at("file", format!("gives no mesh: {error:#}")))?;
    let mesh = Mesh::new(model, Sizing::default());
    let offset = mesh.offset;
    let shape = Shape::new(Geometry::Mesh(mesh), offset);
    let mut unused = MESH[shape.parameters().len()..].iter().map(|it| it.key);
    match unused.find(|key| section.get(key).is_some()) {
        Some("fps") => Err(section.mistake_at("fps", "is only for a sequence of files")),
        Some(key) => Err(section.mistake_at(key, "is only for a mesh that plays an animation")),
        None => section.read(shape, &[&["file"][..], &Picks::KEYS].concat()),
    }
}

fn read_pick(section: &Section, key: &str) -> Result<Option<Pick>> {
    let Some(item) = section.get(key) else { return Ok(None) };
    let index = item.as_integer().and_then(|index| index.try_into().ok()).map(Pick::Index);
    let pick = index
        .or(item.as_bool().map(Pick::Flag))
        .or(item.as_str().map(|name| Pick::Name(name.into())));
    let cause =
        || format!("must be a name, an index from 0, true or false, not {}", values::shown(item));
    pick.map(Some).ok_or_else(|| section.mistake_at(key, cause()))
}

/// Reads a box, a sphere, a cylinder or a mesh, from the table under that key.
pub fn read_shape(kind: &str, section: &Section, files: &mut Files) -> Result<Shape> {
    match kind {
        "box" => read_box(section),
        "sphere" => section.read(Shape::sphere(Vec3::zeros(), 1.0), &[]),
        "cylinder" => section.read(Shape::cylinder(Vec3::zeros(), 1.0, 1.0), &[]),
        _ => read_mesh(section, files),
    }
}

/// Cuts the shapes of the owner's `cut` out of its own.
pub fn read_cuts(owner: &Section, whole: Shape, files: &mut Files) -> Result<Shape> {
    let mut cuts = Vec::new();
    for cut in owner.list("cut", MAX_CUTS)? {
        cut.allow(&SHAPES)?;
        let (kind, section) = cut.one_of(&SHAPES)?;
        let shape = read_shape(SHAPES[kind], &section, files)?;
        let ((low, high), (own_low, own_high)) = (shape.bounds(), whole.geometry.bounds());
        if (low - own_high).sup(&(own_low - high)).max() >= 0.0 {
            let cause = "misses the shape. Its place is measured from that shape's position, along its own axes";
            return Err(cut.mistake(cause));
        }
        cuts.push(shape);
    }
    whole.carved(cuts).map_err(|error| owner.mistake_at("cut", format!("can't be made: {error:#}")))
}

/// The terrain of each solid that has one.
pub fn read_terrains(top: &Section, files: &mut Files) -> Result<Vec<Shape>> {
    let mut terrains = Vec::new();
    for solid in top.list("solid", MAX_SOLIDS)? {
        terrains.extend(solid.table("terrain")?.map(|it| read_terrain(&it, files)).transpose()?);
    }
    Ok(terrains)
}

fn read_terrain(section: &Section, files: &mut Files) -> Result<Shape> {
    let is_walled = section.flag("walled")?;
    let model = (files.model(
        file_of(section)?,
        Cutout { crop: read_crop(section)?, is_walled, ..Cutout::default() },
    ))
    .map_err(|error| section.mistake_at("file", format!("gives no terrain: {error:#}")))?;
    if model.is_picture() && section.get("size").is_none() {
        return Err(section.mistake("needs `size`, since a picture states no lengths"));
    }
    let mesh = Mesh::new(model, Sizing { terrain: Some(Terrain::default()), ..Sizing::default() });
    section.read(Shape::new(Geometry::Mesh(mesh), Vec3::zeros()), &["file", "crop", "walled"])
}

fn file_of<'a>(section: &Section<'a>) -> Result<&'a str> {
    let others = MESH.iter().map(|it| it.key).chain(Picks::KEYS);
    let others = Vec::from_iter(others.chain(["size", "crop", "walled", "file"]));
    section
        .text("file")?
        .map_or_else(|| section.allow(&others).and(Err(section.mistake("needs `file`"))), Ok)
}

fn read_crop(section: &Section) -> Result<Option<Bounds>> {
    let Some(item) = section.get("crop") else { return Ok(None) };
    match values::numbers(item).as_deref() {
        Some(&[west, south, east, north]) if west < east && south < north => {
            Ok(Some(Bounds([west, south, east, north])))
        }
        _ => Err(section.mistake_at(
            "crop",
            format!(
                "must be [west, south, east, north], in this order, not {}",
                values::shown(item)
            ),
        )),
    }
}

/// The end of a sentence, with the tank that would hold a terrain.
pub fn tank_for(terrain: &Shape) -> String {
    let Some(mesh) = terrain.as_mesh() else { return String::new() };
    let heights = || mesh.vertices[..mesh.model.vertices.len()].iter().map(|vertex| vertex[1]);
    let (lowest, highest) =
        (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    let [x, _, z] = (mesh.bounds.1 - mesh.bounds.0).cast::<f32>().into();
    format!(
        ". To hold its terrain, that is [{x}, {}, {z}], with `position = [0, {}, 0]` for the terrain",
        highest - lowest,
        0.0 - lowest
    )
}
