//! Tests of reading meshes, and of their distance fields.

use std::fmt::Write;
use std::path::Path;

use nalgebra::UnitQuaternion;

use super::*;
use crate::scene::tests::samples;
use crate::scene::{Geometry, grid_points};

const CUBE_VERTICES: [[f32; 3]; 8] = [
    [0., 0., 0.],
    [1., 0., 0.],
    [1., 1., 0.],
    [0., 1., 0.],
    [0., 0., 1.],
    [1., 0., 1.],
    [1., 1., 1.],
    [0., 1., 1.],
];
const CUBE_FACES: [[u32; 4]; 6] =
    [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [2, 3, 7, 6], [1, 2, 6, 5], [0, 4, 7, 3]];

/// OBJ text for these faces of a unit cube, transformed by `place`. The indices are relative, so
/// texts can be joined.
fn cube_obj(faces: &[[u32; 4]], place: impl Fn(Vec3) -> Vec3) -> String {
    let mut text = String::new();
    for [x, y, z] in CUBE_VERTICES.map(|vertex| <[f64; 3]>::from(place(widen(vertex)))) {
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    for [a, b, c, d] in faces.iter().map(|face| face.map(|index| index as i32 - 8)) {
        writeln!(text, "f {a} {b} {c} {d}").unwrap();
    }
    text
}

fn cube_triangles() -> Vec<[[f32; 3]; 3]> {
    let model =
        crate::scene::read_model("", "obj", cube_obj(&CUBE_FACES, |at| at).as_bytes()).unwrap();
    model.triangles.iter().map(|face| face.map(|index| model.vertices[index as usize])).collect()
}

/// The same cube in every format, each with its extension.
pub fn cube_files() -> Vec<(&'static str, Vec<u8>)> {
    let mut text_stl = String::from("solid a vertex\n");
    let mut binary_stl = [b"solid", &[0; 75][..], &12_u32.to_le_bytes()].concat();
    for triangle in cube_triangles() {
        let corners = triangle.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        write!(text_stl, "facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n").unwrap();
        let numbers = [0.0; 3].iter().chain(triangle.as_flattened());
        binary_stl.extend(numbers.flat_map(|number| number.to_le_bytes()).chain([0, 0]));
    }
    let ply = |format: &str, float: fn(f32) -> Vec<u8>, whole: fn(u32) -> Vec<u8>| {
        let header = format!(
            "ply\nformat {format} 1.0\nelement vertex 8\nproperty float x\nproperty float y\n\
             property float z\nelement face 6\nproperty list int int vertex_indices\nend_header\n"
        );
        let vertices = CUBE_VERTICES.as_flattened().iter().copied().flat_map(float);
        let faces = CUBE_FACES.iter().flat_map(|&[a, b, c, d]| [4, a, b, c, d]).flat_map(whole);
        ("ply", header.bytes().chain(vertices).chain(faces).collect())
    };
    vec![
        ("obj", cube_obj(&CUBE_FACES, |at| at).into()),
        ("stl", (text_stl + "endsolid\n").into()),
        ("stl", binary_stl),
        ply("ascii", |n| format!("{n}\n").into(), |n| format!("{n}\n").into()),
        ply("binary_little_endian", |n| n.to_le_bytes().into(), |n| n.to_le_bytes().into()),
        ply("binary_big_endian", |n| n.to_be_bytes().into(), |n| n.to_be_bytes().into()),
    ]
}

fn mesh(obj: &str) -> Arc<Mesh> {
    Mesh::new(
        crate::scene::read_model("", "obj", obj.as_bytes()).unwrap().into(),
        Sizing::default(),
    )
}

impl Mesh {
    /// A distance field with about a hundred cells along the mesh's longest side.
    fn fine(&self) -> Arc<DistanceField> {
        let spacing = (self.bounds.1 - self.bounds.0).max() / 50.0;
        self.field(Detail { spacing, within: None, is_volume: false })
    }
}

fn enclosed_volume(model: &Model) -> f64 {
    orientation::volume(&model.vertices, model.triangles.iter().copied())
}

fn nodes(field: &DistanceField) -> impl Iterator<Item = Vec3> {
    let counts = field.size.map(|nodes| BRICK * (nodes - 1));
    grid_points(field.origin.add_scalar(-field.cell / 2.0), Vec3::repeat(field.cell), counts)
}

fn field_volume(field: Arc<DistanceField>) -> f64 {
    let share = |node| (0.5 - field.distance(node) / field.cell).clamp(0.0, 1.0);
    nodes(&field).map(share).sum::<f64>() * field.cell.powi(3)
}

/// The largest error at the sampled nodes. It is in fine cells near the surface, and in coarse
/// cells elsewhere.
fn worst_error(field: Arc<DistanceField>, truth: impl Fn(Vec3) -> f64) -> f64 {
    let error = |node| {
        let pitch = if truth(node).abs() < 2.0 * field.cell { 1 } else { BRICK };
        (field.distance(node) - truth(node)).abs() / (pitch as f64 * field.cell)
    };
    nodes(&field).step_by(7).map(error).fold(0.0, f64::max)
}

fn askew() -> UnitQuaternion<f64> {
    UnitQuaternion::new(Vec3::new(0.3, 0.5, 0.2))
}

#[test]
fn a_flat_face_is_exact_without_bricks() {
    let field = mesh(&cube_obj(&CUBE_FACES, |at| askew() * at)).fine();
    // Covering the whole surface with bricks would take nearly three layers.
    let layer = 6.0 / (BRICK as f64 * field.cell).powi(2) * field::BRICK_NODES as f64;
    let fine = field.values.len() - 2 * field.size.iter().product::<usize>();
    assert!((fine as f64) < layer, "{fine} values, and {layer} in a layer");
    let (low, pitch) = (Vec3::new(0.15, 0.15, 0.98), Vec3::new(0.07, 0.07, 0.004));
    for point in grid_points(low, pitch, [10; 3]) {
        assert!((field.distance(askew() * point) - (point.z - 1.0)).abs() < 2e-3 * field.cell);
    }
}

#[test]
fn every_format_gives_the_same_cube_however_it_was_saved() {
    for (extension, bytes) in cube_files() {
        let mut saved = vec![bytes.clone()];
        if let Some(text) = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0')) {
            let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            saved.push(windows.encode_utf16().flat_map(u16::to_le_bytes).collect());
            saved.push(windows.into());
        }
        for bytes in saved {
            let model = crate::scene::read_model("", extension, &bytes).unwrap();
            assert_eq!((model.vertices.len(), model.triangles.len()), (8, 12));
            assert!((enclosed_volume(&model) - 1.0).abs() < 1e-12);
        }
    }
}

#[test]
fn the_habits_of_exporters_give_the_same_cube() {
    let files = cube_files();
    let [obj, stl, ply] = [0, 1, 3].map(|index| String::from_utf8(files[index].1.clone()).unwrap());
    let mixed_faces =
        ply.replace("face 6", "face 7").replace("4\n0\n3\n2\n1\n", "3 0 3 2\n\n3 0 2 1\n");
    let binary = &files[4].1;
    let body = binary.windows(11).position(|word| word == b"end_header\n").unwrap() + 10;
    for (extension, bytes) in [
        ("ply", [&binary[..body], b"\r", &binary[body..]].concat()),
        ("obj", obj.replace("f -8 ", "usemtl \nf -8/1/1 \\\n").into_bytes()),
        ("obj", obj.replace("v 1 ", "v 1,0 ").replace("0\n", "0 0.5 0.5 0.5 # grey\n").into()),
        ("stl", stl.replacen("endfacet\n", "endfacet\nendsolid\nsolid\n", 1).into()),
        ("stl", stl.to_uppercase().into()),
        ("ply", mixed_faces.into()),
    ] {
        let model = crate::scene::read_model("", extension, &bytes).unwrap();
        assert_eq!((model.vertices.len(), model.triangles.len()), (8, 12));
        assert!((enclosed_volume(&model) - 1.0).abs() < 1e-12);
    }
}

#[test]
fn bad_files_name_their_cause() {
    let ply = |elements: &str| format!("ply\nformat ascii 1.0\n{elements}end_header\n0 0 0\n");
    let xyz = "property float x\nproperty float y\nproperty float z\n";
    let lying_stl = [&[0; 80][..], &u32::MAX.to_le_bytes(), &[0; 100]].concat();
    let cases: [(&str, Vec<u8>, &str); 11] = [
        ("obj", cube_obj(&CUBE_FACES, |at| at).repeat(40).into(), "too much surface"),
        ("obj", "".into(), "it is empty"),
        ("obj", "v 0 0 0\n".into(), "no faces"),
        ("obj", "v 0 0 0\nv 1 nan 0\n".into(), "line 2: NaN is no coordinate"),
        ("obj", "v 0 0 0\nf 1 2 3\n".into(), "beyond the 1"),
        ("obj", "v 0 0 0\nf 1 0 -9\n".into(), "line 2: `0` is not the number of a vertex"),
        ("stl", lying_stl, "states 4294967295 triangles, and holds 2"),
        ("stl", "solid\nfacet\nouter loop\nvertex 0 0 0\n".into(), "it is cut"),
        ("ply", ply(&format!("element vertex 999999999999\n{xyz}")).into(), "vertex 2 of 9999"),
        ("ply", ply("element nothing 999999999999999\n").into(), "no faces"),
        ("fbx", "anything".into(), ".obj, .stl or .ply"),
    ];
    for (extension, bytes, cause) in cases {
        let message = format!("{:#}", crate::scene::read_model("", extension, &bytes).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_concave_polygon_keeps_its_outline() {
    let corners = "v 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\n";
    let mesh = mesh(&format!("{corners}f 1 2 3 4 5 6 7 8"));
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| widen(mesh.vertices[index as usize]));
        (b - a).cross(&(c - a)).norm() / 2.0
    };
    assert_eq!(mesh.triangles.iter().map(area).sum::<f64>(), 7.0);
}

#[test]
fn a_bent_quad_folds_between_its_second_and_fourth_corners_and_a_bow_tie_is_kept() {
    let bent = mesh("v 0 0 0\nv 1 0 0\nv 1 1 0.3\nv 0 1 0\nf 1 2 3 4");
    assert!(bent.triangles.iter().all(|triangle| triangle.contains(&1) && triangle.contains(&3)));
    let bow_tie = mesh("v 0 0 0\nv 1 1 0\nv 1 0 0\nv 0 1 0\nf 1 2 3 4");
    assert_eq!((bent.triangles.len(), bow_tie.triangles.len()), (2, 2));
}

#[test]
fn distances_are_true_despite_flipped_faces_holes_and_buried_faces() {
    let half_size = Vec3::new(0.5, 0.25, 0.15);
    let place = |at: Vec3| askew() * (2.0 * at).add_scalar(-1.0).component_mul(&half_size);
    let truth = |point| Geometry::Box { half_size }.distance(askew().inverse() * point);
    let mut flipped = CUBE_FACES;
    flipped[..4].iter_mut().for_each(|face| face.reverse());
    let part =
        |from: f64| cube_obj(&CUBE_FACES, |at| place(Vec3::new(from + 0.9 * at.x, at.y, at.z)));

    for obj in [cube_obj(&flipped, place), part(0.0) + &part(0.1)] {
        let error = worst_error(mesh(&obj).fine(), truth);
        // Sharp corners are filled out, by up to half of a cell's diagonal.
        assert!(error < 0.75_f64.sqrt(), "{error} cells");
    }
    let open = mesh(&cube_obj(&CUBE_FACES[..5], place));
    let open = Mesh::new(open.model.clone(), Sizing { closed: Some(true), ..Sizing::default() });
    assert!((field_volume(open.fine()) / 0.15 - 1.0).abs() < 0.03);
    assert!((open.fine().distance(Vec3::zeros()) + 0.15).abs() < open.fine().cell);
}

#[test]
fn a_cylinder_of_slivers_has_true_distances() {
    const SIDES: u32 = 500;
    let mut obj = String::new();
    for side in 0..SIDES {
        let (z, x) = (f64::from(side) / f64::from(SIDES) * std::f64::consts::TAU).sin_cos();
        for y in [-0.5, 0.5] {
            let [x, y, z] = (askew() * Vec3::new(0.15 * x, y, 0.15 * z)).into();
            writeln!(obj, "v {x} {y} {z}").unwrap();
        }
        let (here, next) = (2 * side + 1, 2 * ((side + 1) % SIDES) + 1);
        writeln!(obj, "f {here} {} {} {next}", here + 1, next + 1).unwrap();
    }
    for end in [1, 2] {
        let rim: Vec<_> = (0..SIDES).map(|side| (2 * side + end).to_string()).collect();
        writeln!(obj, "f {}", rim.join(" ")).unwrap();
    }
    let cylinder = Geometry::Cylinder { radius: 0.15, half_height: 0.5 };
    let error =
        worst_error(mesh(&obj).fine(), |point| cylinder.distance(askew().inverse() * point));
    assert!(error < 0.75_f64.sqrt(), "{error} cells");
}

#[test]
fn a_fan_of_slivers_has_no_gaps() {
    const SIDES: u32 = 20_000;
    let place = |share: f64, radius: f64| {
        let (z, x) = (share * std::f64::consts::TAU).sin_cos();
        askew() * Vec3::new(x, 0.0, z) * radius
    };
    let mut obj = String::from("v 0 0 0\n");
    for side in 0..SIDES {
        let [x, y, z] = place(f64::from(side) / f64::from(SIDES), 1.0).into();
        writeln!(obj, "v {x} {y} {z}\nf 1 {} {}", side + 2, (side + 1) % SIDES + 2).unwrap();
    }
    let mesh = mesh(&obj);
    for step in 0..20_000 {
        let [share, radius] =
            [0.754_877_666, 0.569_840_291].map(|turn| (turn * f64::from(step)) % 1.0);
        assert!(mesh.fine().distance(place(share, radius)) <= 0.0, "at {share}, {radius}");
    }
}

#[test]
fn a_wire_and_a_crumb_are_not_lost() {
    let (wire, crumb) = (Vec3::new(1.0, 1e-4, 1e-4), Vec3::new(0.5, 0.2, 0.0));
    let parts = cube_obj(&CUBE_FACES, |at| at.component_mul(&wire))
        + &cube_obj(&CUBE_FACES, |at| crumb + at * 1e-4);
    let mesh = mesh(&parts);
    let truth = |point: Vec3| {
        (point - Vec3::x() * point.x.clamp(0.0, 1.0)).norm().min((point - crumb).norm())
    };
    // Each is thickened by up to half of a cell's diagonal, and a quarter of a cell.
    assert!(worst_error(mesh.fine(), truth) < 0.75_f64.sqrt() + 0.25);
    for point in [crumb, Vec3::x() * 0.37] {
        assert!(mesh.fine().distance(point) <= 0.0);
    }
}

#[test]
fn sheets_and_thin_walls_have_no_gaps() {
    for (faces, thickness) in [(&CUBE_FACES[..1], 0.0), (&CUBE_FACES[..], 0.003)] {
        for turn in [askew(), UnitQuaternion::identity()] {
            let place = |at: Vec3| turn * Vec3::new(at.x, 0.4 * at.y, thickness * at.z);
            let mesh = mesh(&cube_obj(faces, place));
            for step in 0..20_000 {
                let [x, y] =
                    [0.754_877_666, 0.569_840_291].map(|turn| (turn * f64::from(step)) % 1.0);
                assert!(mesh.fine().distance(place(Vec3::new(x, y, 0.5))) <= 0.0, "at {x}, {y}");
            }
            let beside = place(Vec3::repeat(0.5)) + turn * Vec3::z() * 1.5 * mesh.fine().cell;
            assert!(mesh.fine().distance(beside) > 0.0);
        }
    }
}

#[test]
fn an_opening_that_is_buried_in_a_closed_part_makes_no_sheet() {
    let body = cube_obj(&CUBE_FACES, |at| at);
    // `joined` has its opening inside the body, and shares a corner with it.
    let leg = |at: Vec3| Vec3::new(0.1 + 0.8 * at.x, 0.1 + 0.8 * at.y, 0.8 + at.z);
    let joined = |at: Vec3| if at == Vec3::zeros() { Vec3::z() } else { leg(at) };
    let cup = |at: Vec3| leg(at) + 0.5 * Vec3::z();
    let with = |place: &dyn Fn(Vec3) -> Vec3| mesh(&(cube_obj(&CUBE_FACES[1..], place) + &body));
    for mesh in [with(&joined), with(&leg)] {
        assert!(!mesh.has_sheets() && mesh.fine().distance(Vec3::new(0.5, 0.5, 1.4)) < -0.3);
    }
    assert_eq!(with(&cup).faces(false).map(|faces| faces.len()), [12, 10]);
    let flag = cube_obj(&CUBE_FACES[..1], |at| at + Vec3::repeat(1.0));
    assert_eq!(mesh(&(flag + &body)).faces(false).map(|faces| faces.len()), [12, 2]);
}

#[test]
fn a_field_follows_the_spacing_and_one_that_is_too_large_keeps_to_the_tank() {
    let plate =
        mesh(&cube_obj(&CUBE_FACES, |at| at.component_mul(&Vec3::new(1000.0, 1.0, 1000.0))));
    let within = Some((Vec3::new(500.0, -1.0, 500.0), Vec3::new(504.0, 3.0, 504.0)));
    let field = plate.field(Detail { spacing: 0.1, within, is_volume: false });
    assert!(field.cell <= 0.05 && field.values.len() < 1_000_000);
    for (y, distance) in [(1.03, 0.03), (0.8, -0.2), (2.5, 1.5)] {
        assert!((field.distance(Vec3::new(501.0, y, 503.9)) - distance).abs() < 1e-3);
    }
}

#[test]
fn fit_centres_a_mesh_and_sets_its_longest_side() {
    let model =
        crate::scene::read_model("", "obj", cube_obj(&CUBE_FACES, |at| at * 80.0).as_bytes())
            .unwrap();
    let mesh = Mesh::new(
        model.into(),
        Sizing { scale: Vec3::new(1.0, 2.0, 1.0), fit: Some(0.5), ..Sizing::default() },
    );
    assert_eq!(mesh.bounds, (-Vec3::new(0.125, 0.25, 0.125), Vec3::new(0.125, 0.25, 0.125)));
}

#[test]
fn built_in_meshes_are_solid_where_they_should_be() {
    for (name, inside, outside) in [
        ("wheel", [0.45, 0.0, 0.0], [0.35, 0.145, 0.0]),
        ("spoked-wheel", [0.25, 0.0, 0.2], [0.25, 0.0, 0.0]),
        ("ring", [0.36, 0.0, 0.0], [0.0, 0.0, 0.0]),
        ("boat", [0.0, -0.1, 0.0], [0.1, 0.1, 0.0]),
        ("duck", [0.0, -0.1, 0.0], [-0.2, 0.3, 0.0]),
    ] {
        let model = crate::scene::open_model(
            &format!("builtin:{name}"),
            Path::new(""),
            &Default::default(),
        )
        .unwrap();
        let mesh = Mesh::new(model.into(), Sizing::default());
        assert!(mesh.fine().distance(inside.into()) < 0.0, "{name}");
        assert!(mesh.fine().distance(outside.into()) > 0.0, "{name}");
    }
}

#[test]
#[ignore = "needs other people's files, in MILLRACE_TEST_DATA"]
fn published_meshes_keep_their_volume() {
    let samples = samples();
    for (name, triangles) in [
        ("meshes/multibody.stl", 32),
        ("meshes/negative_indices.obj", 12),
        ("meshes/plate_holes.STL", 1252),
        ("meshes/quadknot.obj", 2880),
        ("meshes/suzanne.ply", 968),
        ("meshes/teapot.stl", 894),
        ("meshes/unit_cube.STL", 12),
        ("meshes/wallhole.obj", 66),
        ("splishsplash/models/Dragon_50k.obj", 50_000),
    ] {
        let mesh = Mesh::new(
            crate::scene::open_model(name, &samples, &Default::default()).unwrap().into(),
            Sizing::default(),
        );
        assert_eq!(mesh.triangles.len(), triangles, "{name}");
        let ratio = field_volume(mesh.fine()) / enclosed_volume(&mesh.model);
        assert!((ratio - 1.0).abs() < 0.03, "{name}: {ratio}");
    }
}
