//! Meshes as USD's attributes, and the layer of a prop's shape.

use nalgebra::Vector3;

use crate::picture::Model;
use crate::results::usdc::{Spec, Value};

/// A name, a type and a value.
pub type Attribute = (&'static str, &'static str, Value);

/// Three columns of some rows, from the column `first` on.
pub fn vectors<const N: usize>(rows: &[[f32; N]], first: usize) -> Value {
    Value::Float3s(rows.iter().map(|row| [row[first], row[first + 1], row[first + 2]]).collect())
}

/// The points that the rows begin with, and the box that holds them and `margin` around them.
pub fn points<const N: usize>(rows: &[[f32; N]], margin: f32) -> [Attribute; 2] {
    let corner = |pick: fn(f32, f32) -> f32, margin: f32| {
        [0, 1, 2].map(|axis| rows.iter().map(|row| row[axis]).reduce(pick).unwrap_or(0.0) + margin)
    };
    let extent = Value::Float3s(vec![corner(f32::min, -margin), corner(f32::max, margin)]);
    [("points", "point3f[]", vectors(rows, 0)), ("extent", "float3[]", extent)]
}

pub fn mesh<const N: usize>(vertices: &[[f32; N]], triangles: &[[u32; 3]]) -> Vec<Attribute> {
    let indices = triangles.as_flattened().iter().map(|&index| index as i32).collect();
    let faces = [
        ("faceVertexCounts", "int[]", Value::Ints(vec![3; triangles.len()])),
        ("faceVertexIndices", "int[]", Value::Ints(indices)),
    ];
    points(vertices, 0.0).into_iter().chain(faces).collect()
}

/// Each vertex's normal, as the mean of its triangles' by their areas.
pub fn normals<const N: usize>(vertices: &[[f32; N]], triangles: &[[u32; 3]]) -> Attribute {
    let mut sums = vec![Vector3::zeros(); vertices.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|at| Vector3::from_row_slice(&vertices[at as usize][..3]));
        let area = (b - a).cross(&(c - a));
        triangle.iter().for_each(|&at| sums[at as usize] += area);
    }
    let unit = |sum: Vector3<f32>| sum.try_normalize(0.0).map_or([0.0, 1.0, 0.0], Into::into);
    ("normals", "normal3f[]", Value::Float3s(sums.into_iter().map(unit).collect()))
}

/// A layer whose default prim is the model's mesh.
pub fn shape(model: &Model) -> Vec<u8> {
    let mut layer = Spec::default();
    layer.set("defaultPrim", Value::Token("Shape"));
    layer.set("upAxis", Value::Token("Y")).set("metersPerUnit", Value::Double(1.0));
    let prim = layer.prim("Shape");
    prim.set("specifier", Value::IsDefined(true)).set("typeName", Value::Token("Mesh"));
    for (name, kind, value) in mesh(&model.vertices, &model.triangles) {
        prim.add_attribute(name, kind).set("default", value);
    }
    for (name, kind, value) in corners(model, !model.uvs.is_empty()) {
        prim.add_attribute(name, kind)
            .set("default", value)
            .set("interpolation", Value::Token("faceVarying"));
    }
    layer.encode()
}

/// What a model has for each corner of each triangle.
pub fn corners(model: &Model, is_textured: bool) -> Vec<Attribute> {
    let uvs =
        is_textured.then(|| ("primvars:st", "texCoord2f[]", Value::Float2s(model.uvs.clone())));
    [("normals", "normal3f[]", Value::Float3s(model.normals.clone()))]
        .into_iter()
        .chain(uvs)
        .collect()
}
