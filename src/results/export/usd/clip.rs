//! A frame's value clip, and the manifest, which lists what the clips have.

use std::f64::consts::PI;

use nalgebra::{Matrix3, Matrix4, Rotation3, UnitQuaternion, Vector3};

use super::cast::{Cast, GROUPS, groups, is_same};
use super::geometry::{Attribute, corners, mesh, normals, points, vectors};
use crate::picture::{Camera, Lamp, LampShape, Matrix, Meshed, Model, Shot};
use crate::results::usdc::{Spec, Value};

/// The height of the camera's sensor. USD measures a lens in tenths of a unit, so this is 24 mm.
const SENSOR: f64 = 0.24;

pub fn clip(cast: &Cast, meshed: &Meshed, number: u64) -> Vec<u8> {
    let sample = |value| Value::At(number as f64, Box::new(value));
    layer(prims(cast, meshed, "inherited"), "timeSamples", sample)
}

/// A frame that lacks one of the props gets its values from here, and so hides it.
pub fn manifest(cast: &Cast) -> Vec<u8> {
    let empty = Meshed {
        shot: cast.shot.clone(),
        vertices: Vec::new(),
        triangles: Vec::new(),
        whitewater: Vec::new(),
        open_water: cast.has_open_water.then(Default::default),
    };
    layer(prims(cast, &empty, "invisible"), "default", |value| value)
}

fn layer(
    prims: Vec<(String, Vec<Attribute>)>,
    field: &'static str,
    wrap: impl Fn(Value) -> Value,
) -> Vec<u8> {
    let mut layer = Spec::default();
    for (prim, attributes) in prims {
        for (name, kind, value) in attributes {
            layer.prim(&prim).add_attribute(name, kind).set(field, wrap(value));
        }
    }
    layer.encode()
}

/// The path of each prim that changes, and its attributes in one frame.
fn prims(cast: &Cast, meshed: &Meshed, visibility: &'static str) -> Vec<(String, Vec<Attribute>)> {
    let Meshed { shot, vertices, triangles, whitewater, open_water } = meshed;
    let Shot { sun, sky, .. } = shot;
    let column = |name, rows: &mut dyn Iterator<Item = f32>| {
        (name, "float[]", Value::Floats(rows.collect()))
    };
    let mut liquid = mesh(vertices, triangles);
    liquid.extend([
        normals(vertices, triangles),
        ("velocities", "vector3f[]", vectors(vertices, 3)),
        column("primvars:contact", &mut vertices.iter().map(|vertex| vertex[7])),
    ]);
    let mut spray =
        Vec::from(points(whitewater, whitewater.iter().map(|it| it[6]).fold(0.0, f32::max)));
    spray.extend([
        ("velocities", "vector3f[]", vectors(whitewater, 3)),
        column("widths", &mut whitewater.iter().map(|point| 2.0 * point[6])),
    ]);
    let brightest = sun.irradiance.into_iter().fold(1e-9, f64::max);
    let sunlight = light(sun.matrix, sun.irradiance.map(|it| (it / brightest) as f32), brightest);
    let mut prims = vec![
        ("/World/Camera".into(), camera(&shot.camera, shot.film.size)),
        ("/World/Sun".into(), sunlight),
        // A dome's middle lies towards +z.
        (
            "/World/Sky".into(),
            floats([("inputs:intensity", sky.strength), ("xformOp:rotateY", 180.0 + sky.turn)]),
        ),
        ("/World/Tank".into(), transform(shot.tank)),
        ("/World/Tank/Liquid".into(), liquid),
        ("/World/Tank/Whitewater".into(), spray),
    ];
    for (name, liquid) in cast.liquids().filter(|_| cast.is_mixture()) {
        let faces = (0..)
            .zip(triangles)
            .filter(|(_, [first, ..])| vertices[*first as usize][6] as usize == liquid.index);
        let indices = Value::Ints(faces.map(|(face, _)| face).collect());
        prims.push((format!("/World/Tank/Liquid/{name}"), vec![("indices", "int[]", indices)]));
    }
    if let Some((vertices, triangles)) = open_water {
        let mut sheet = mesh(vertices, triangles);
        sheet.push(normals(vertices, triangles));
        prims.push(("/World/Tank/OpenWater".into(), sheet));
    }
    prims.extend(
        (0..).zip(&shot.lamps).map(|(index, it)| (format!("/World/Tank/Lamp_{index}"), lamp(it))),
    );
    for (group, present) in groups(shot).into_iter().enumerate() {
        for (name, known) in cast.props(group) {
            if let Some(prop) = present.iter().find(|it| is_same(it, known)) {
                let mut attributes = transform(prop.matrix);
                attributes.push(("visibility", "token", Value::Token(visibility)));
                prims.push((format!("{}/{name}", GROUPS[group]), attributes));
                if prop.deforms {
                    let (none, is_textured) = (Model::default(), prop.texture.is_some());
                    let model = prop.posed.as_ref().unwrap_or(&none);
                    let shape =
                        [mesh(&model.vertices, &model.triangles), corners(model, is_textured)]
                            .concat();
                    prims.push((format!("{}/{name}/Shape", GROUPS[group]), shape));
                }
            }
        }
    }
    prims
}

fn floats<const N: usize>(values: [(&'static str, f64); N]) -> Vec<Attribute> {
    values.map(|(name, value)| (name, "float", Value::Float(value as f32))).into()
}

/// It is in three parts, since a matrix would shrink between two frames as it turns.
fn transform(rows: Matrix) -> Vec<Attribute> {
    let matrix = Matrix4::from(rows).transpose();
    let axes = [0, 1, 2].map(|axis| matrix.column(axis).xyz());
    let rotation =
        Rotation3::from_matrix_unchecked(Matrix3::from_columns(&axes.map(|it| it.normalize())));
    let turn = UnitQuaternion::from(rotation);
    let triple = |vector: Vector3<f64>| Value::Double3(vector.into());
    vec![
        ("xformOp:translate", "double3", triple(matrix.column(3).xyz())),
        ("xformOp:orient", "quatd", Value::Quaternion(turn.coords.into())),
        ("xformOp:scale", "double3", triple(axes.map(|it| it.norm()).into())),
    ]
}

fn camera(camera: &Camera, [width, height]: [u32; 2]) -> Vec<Attribute> {
    let &Camera { matrix, fov, orthographic, focus, aperture, range } = camera;
    let slope = 2.0 * (fov.to_radians() / 2.0).tan();
    let (focal_length, sensor) =
        (SENSOR / slope, if orthographic { 10.0 * slope * focus } else { SENSOR });
    let mut attributes = floats([
        ("focalLength", focal_length),
        ("verticalAperture", sensor),
        ("horizontalAperture", sensor * f64::from(width) / f64::from(height)),
        ("focusDistance", focus),
        ("fStop", if aperture > 0.0 { 0.1 * focal_length / aperture } else { 0.0 }),
    ]);
    attributes.push(("clippingRange", "float2", Value::Float2(range.map(|it| it as f32))));
    [attributes, transform(matrix)].concat()
}

fn light(matrix: Matrix, color: [f32; 3], intensity: f64) -> Vec<Attribute> {
    let color = vec![("inputs:color", "color3f", Value::Float3(color))];
    [transform(matrix), color, floats([("inputs:intensity", intensity)])].concat()
}

fn lamp(lamp: &Lamp) -> Vec<Attribute> {
    let shape = match lamp.shape {
        LampShape::Point { radius } => floats([("inputs:radius", radius)]),
        LampShape::Spot { radius, angle } => {
            floats([("inputs:radius", radius), ("inputs:shaping:cone:angle", angle / 2.0)])
        }
        LampShape::Area { width, height } => {
            floats([("inputs:width", width), ("inputs:height", height)])
        }
    };
    // A normalised light's intensity is its radiance times its area.
    [light(lamp.matrix, lamp.color, lamp.power / PI), shape].concat()
}
