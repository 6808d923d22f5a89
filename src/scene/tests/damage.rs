//! Whatever has happened to a file, its reader gives something sound or an error, and never panics.

use std::path::Path;

use proptest::prelude::*;

use super::{EVERYTHING, damaged, open, seeded};
use crate::files::input::decode;
use crate::scene::formats::splishsplash::{import, tests::UNTIDY};
use crate::scene::mesh::Sizing;
use crate::scene::mesh::tests::cube_files;
use crate::scene::*;

fn is_finite(scene: &Scene) -> bool {
    let corners = scene.world.shapes().flat_map(|shape| <[Vec3; 2]>::from(shape.bounds()));
    let directions = scene.world.emitters.iter().map(|emitter| emitter.direction);
    (corners.chain(directions).chain([scene.world.gravity, scene.world.tank.size]))
        .all(|vector| vector.norm().is_finite())
}

fn damaged_mesh() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    prop::sample::select(cube_files())
        .prop_flat_map(|(extension, bytes)| (Just(extension), damaged(bytes)))
}

fn damaged_raster() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let files = vec![
        ("asc", super::terrain::GRID.into()),
        ("xyz", super::rasters::POINTS.into()),
        ("tif", super::rasters::geotiff(32632)),
    ];
    prop::sample::select(files)
        .prop_flat_map(|(extension, bytes)| (Just(extension), damaged(bytes)))
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn scenes(bytes in damaged(EVERYTHING.into())) {
        let Ok(text) = decode(&bytes) else { return Ok(()) };
        match open(&text, &[]) {
            Ok(file) => prop_assert!(is_finite(&file.scene)),
            Err(error) => prop_assert!(error.to_string().starts_with("test.toml:")),
        }
    }

    #[test]
    fn flumes(bytes in damaged(super::tracks::FLUME.into())) {
        let Ok(text) = decode(&bytes) else { return Ok(()) };
        match open(&text, &[]) {
            Ok(file) => prop_assert!(is_finite(&file.scene.at(1.2))),
            Err(error) => prop_assert!(error.to_string().starts_with("test.toml:")),
        }
    }

    #[test]
    fn settings(setting in "(solid|tank|gravity|materials|probe)(\\.(0|2|x|size|mesh|name|oil)){0,3}=(|nan|1|1,2,3|\\[\\]|\\{\\}|a)") {
        match open(EVERYTHING, &[&setting]) {
            Ok(file) => prop_assert!(is_finite(&file.scene)),
            Err(error) => prop_assert!(matches!(error.downcast_ref(), Some(Error::Setting(_)))),
        }
    }

    #[test]
    fn imports(bytes in damaged(UNTIDY.into())) {
        let imported = decode(&bytes).and_then(|json| import(&json, Path::new("nowhere"), &mut Files::default()));
        if let Ok(imported) = imported {
            prop_assert!(is_finite(&Scene::parse(&imported.text).unwrap()));
        }
    }

    #[test]
    fn grids((extension, bytes) in damaged_raster()) {
        if let Ok(model) = crate::scene::read_model("", extension, &bytes) {
            prop_assert!(model.vertices.as_flattened().iter().all(|part| part.is_finite()));
        }
    }

    #[test]
    fn pictures(bytes in damaged(super::terrain::png(image::GrayImage::from_fn(4, 3, |x, y| [(50 * x + y) as u8].into())))) {
        if let Ok(model) = crate::scene::read_model("", "png", &bytes) {
            prop_assert!(model.vertices.as_flattened().iter().all(|part| part.is_finite()));
        }
    }

    #[test]
    fn tables(bytes in damaged("t (ms);g_x;g_y;g_z\n0;0;-9,8;0\n500;1,5;-9,8;0\n2000;0;-1;2e-1\n".into())) {
        let Ok(text) = decode(&bytes) else { return Ok(()) };
        match super::tracks::with_table("key = 'gravity'\nfile = 'a.csv'\ncolumn = 'g'", &text) {
            Ok(file) => prop_assert!(is_finite(&file.scene.at(1.2))),
            Err(error) => prop_assert!(error.to_string().contains("a.csv"), "{error}"),
        }
    }

    #[test]
    fn meshes((extension, bytes) in damaged_mesh()) {
        if let Ok(model) = crate::scene::read_model("", extension, &bytes) {
            let (low, high) = Mesh::new(model.into(), Sizing { fit: Some(1.0), ..Sizing::default() }).bounds;
            prop_assert!(((high - low).max() - 1.0).abs() < 1e-5);
        }
    }
}
