//! Rasters, and what is placed on their maps. `tests/cli/rasters.rs` has the files that GDAL writes.

use std::io::Cursor;

use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use super::terrain::GRID;
use super::{open_with, samples};
use crate::scene::*;

/// The same slope as [`GRID`].
pub const POINTS: &str = "512005 5412015 1\n512015 5412015 2\n512025 5412015 3\n512005 5412005 3\n512015 5412005 4\n512025 5412005 5\n";

/// The same slope again, in a system with this EPSG code.
pub fn geotiff(code: u16) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<Gray32Float>(3, 2).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[10.0, 10.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 512_000.0, 5_412_020.0, 0.0][..])
        .unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[1, 1, 0, 1, 3072, 0, 1, code][..]).unwrap();
    image.write_data(&[1.0, 2.0, 3.0, 3.0, 4.0, 5.0]).unwrap();
    bytes.into_inner()
}

fn cause(extension: &str, bytes: &[u8]) -> String {
    format!("{:#}", crate::scene::read_model("", extension, bytes).unwrap_err())
}

#[test]
fn a_walled_raster_has_walls_in_its_gaps_and_keeps_them_when_it_is_saved() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("a.xyz"), POINTS.replace("512015 5412005 4\n", "")).unwrap();
    let path = dir.path().join("a.toml");
    let text = "tank.size = [30, 9, 20]
        solid = [{ terrain = { file = 'a.xyz' } }, { terrain = { file = 'a.xyz', walled = true } }]";
    std::fs::write(&path, text).unwrap();
    let file = SceneFile::open(&path, &[]).unwrap();
    let tops = |scene: &Scene| [0, 1].map(|at| scene.world.solids[at].shape.bounds().1.y);
    assert_eq!(tops(&file.scene), [5.0, 25.0]);

    let mut swapped = file.scene.clone();
    swapped.world.solids.swap(0, 1);
    std::fs::write(&path, file.text_for(&swapped).unwrap()).unwrap();
    assert_eq!(tops(&SceneFile::open(&path, &[]).unwrap().scene), [25.0, 5.0]);
}

#[test]
fn points_give_the_same_ground_however_they_are_written() {
    let expected = crate::scene::read_model("", "asc", GRID.as_bytes()).unwrap();
    let each = |line: fn([&str; 3]) -> String| {
        String::from_iter(
            POINTS.lines().map(|it| line(Vec::from_iter(it.split(' ')).try_into().unwrap()) + "\n"),
        )
    };
    for text in [
        POINTS.to_owned(),
        POINTS.lines().rev().map(|line| format!("  {line}  \r\n\r\n")).collect(),
        "A survey of the valley\nX,Y,Z\n".to_owned() + &each(|[x, y, z]| format!("{x},{y},{z}")),
        each(|[x, y, z]| format!("{x}.0, {y}.0, {z}.00")),
        each(|[x, y, z]| format!("{x},0;{y},0;{z},00;")),
        each(|[x, y, z]| format!("{x},0 {y},0 {z},00")),
        "Northing (m)\tEasting (m)\tHeight (m)\n".to_owned()
            + &each(|[x, y, z]| format!("{y}\t{x}\t\"{z}\"")),
    ] {
        assert_eq!(
            crate::scene::read_model("", "xyz", text.as_bytes()).unwrap(),
            expected,
            "{text}"
        );
    }
    assert_eq!(
        crate::scene::read_model("", "tif", &geotiff(32632)).unwrap().vertices,
        expected.vertices
    );

    for (from, to, expected) in [
        ("5412005 4", "5412005 high", "line 5: `high` is not a number"),
        ("5412005 4", "5412005 4 7", "line 5: a point needs three numbers, and not 4"),
        ("512015 5412005", "512005 5412005", "two heights at 512005, 5412005"),
        ("512015 5412005", "512011.3 5412005", "not on a regular grid"),
        ("5412005", "5412015", "all in one row"),
    ] {
        let message = cause("xyz", POINTS.replace(from, to).as_bytes());
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_unknown_projection_and_a_raster_of_too_many_cells_are_refused() {
    assert!(cause("tif", &geotiff(999)).contains("EPSG:999, is unknown"));
    // The width and the height are the first two tags.
    let mut huge = geotiff(32632);
    let directory = u32::from_ne_bytes(huge[4..8].try_into().unwrap()) as usize;
    huge[directory + 10..][..4].copy_from_slice(&3_000_000_u32.to_ne_bytes());
    assert!(
        cause("tif", &huge).contains("the limit is 20000 on a side"),
        "{}",
        cause("tif", &huge)
    );
}

const ON_THE_MAP: &str = "tank.size = [30, 20, 20]

[[fluid]]
fill = { map = [512010, 5412015, 4] }

[[solid]]
terrain = { file = 'a.asc', position = [2, -1, 0] }

[[solid]]
box = { map = [512020, 5412010, 5], size = [1, 2, 3] }

[[emitter]]
map = [512005, 5412019, 9]   # the spring

[[probe]]
level.map = [512021.5, 5412003]
";

#[test]
fn map_coordinates_follow_the_terrain() {
    for (keys, [x, y, z]) in [("", [1.0; 3]), (", scale = [0.5, 2, 1]", [0.5, 2.0, 1.0])] {
        let text = ON_THE_MAP.replace("[2, -1, 0]", &format!("[2, -1, 0]{keys}"));
        let World { fluids, solids, emitters, probes, .. } =
            open_with(&text, "a.asc", GRID.as_bytes()).unwrap().scene.world;
        let point =
            |east: f64, up: f64, south: f64| Vec3::new(2.0 + x * east, y * up - 1.0, z * south);
        assert_eq!(
            fluids[0].region,
            Fill { from: point(10.0, 4.0, 5.0), level: 4.0 * y - 1.0 }.into()
        );
        assert_eq!(solids[1].shape.pose.translation.vector, point(20.0, 5.0, 10.0));
        assert_eq!(emitters[0].position, point(5.0, 9.0, 1.0));
        assert_eq!(probes[0].measure, Measure::Level { x: 2.0 + 21.5 * x, z: 17.0 * z });
    }
    for (from, to, expected) in [
        ("512021.5, 5412003", "512021.5, 5412003, 2", "`probe.0.level.map` must be [east, north]"),
        ("512021.5, 5412003", "5412003, 512021.5", "`probe.0.level.map` is not on the terrain"),
        ("# the spring", "\nposition = [1, 1, 1]", "can't stand beside `map`"),
        (
            "terrain = { file = 'a.asc', position = [2, -1, 0] }",
            "sphere = { center = [1, 1, 1], radius = 1 }",
            "needs a `terrain`",
        ),
    ] {
        let message = open_with(&ON_THE_MAP.replace(from, to), "a.asc", GRID.as_bytes())
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn saving_keeps_map_coordinates_until_their_subject_or_the_terrain_moves() {
    let file = open_with(ON_THE_MAP, "a.asc", GRID.as_bytes()).unwrap();
    assert_eq!(file.text_for(&file.scene).unwrap(), ON_THE_MAP);
    type Edit = fn(&mut World);
    let edits: [(Edit, usize); 3] = [
        (|world| world.emitters[0].speed = 5.0, 4),
        (|world| world.emitters[0].position.x += 0.25, 3),
        (|world| world.solids[0].shape.pose.translation.x += 1.0, 0),
    ];
    for (edit, left) in edits {
        let mut scene = file.scene.clone();
        edit(&mut scene.world);
        let text = file.text_for(&scene).unwrap();
        assert_eq!(text.matches("map = ").count(), left, "{text}");
        assert_eq!(open_with(&text, "a.asc", GRID.as_bytes()).unwrap().scene, scene, "{text}");
    }
}

#[test]
fn a_raster_of_roughness_is_checked_and_saved_and_so_is_rain() {
    let open = |text: &str, roughness: &str| {
        let mut files = Files::default();
        files.add_model(
            "a.asc".into(),
            crate::scene::read_model("a.asc", "asc", GRID.as_bytes())?.into(),
        );
        files.add_model(
            "n.xyz".into(),
            crate::scene::read_model("n.xyz", "xyz", roughness.as_bytes())?.into(),
        );
        anyhow::Ok(SceneFile::from_text("test.toml", text, &mut files, &[])?)
    };
    let text = "tank.size = [30, 20, 20]\nrain = { mm_per_hour = 20, material = 'oil' }\n\n[[solid]]\nterrain.file = 'a.asc'\nmanning.file = 'n.xyz'\n";
    let roughness = POINTS.replace('\n', "e-2\n");
    let file = open(text, &roughness).unwrap();
    let sample = file.scene.world.solids[0].manning_map.as_ref().unwrap().sampler();
    assert_eq!(
        [[512_009.0, 5_412_011.0], [512_011.0, 5_412_009.0]]
            .map(|[x, y]| sample(Vec3::new(x, y, 0.0))),
        [0.01, 0.04]
    );
    assert_eq!(file.text_for(&file.scene).unwrap(), text);

    let mut smooth = file.scene.clone();
    (smooth.world.solids[0].manning_map, smooth.world.solids[0].manning) = (None, Some(0.02));
    smooth.world.rain.as_mut().unwrap().mm_per_hour = 5.0;
    let edited = open(&file.text_for(&smooth).unwrap(), &roughness).unwrap();
    assert_eq!(edited.scene, smooth);
    for other in [edited, SceneFile::of(&file.scene).unwrap()] {
        assert_eq!(
            open(&other.text_for(&file.scene).unwrap(), &roughness).unwrap().scene,
            file.scene
        );
    }

    for (text, roughness, cause) in [
        (text, POINTS, "has the value 2, and Manning's n must be from 0.001 to 1"),
        (text, &roughness.replace("5120", "6120"), "not all of the terrain's"),
        (&text.replace("terrain.file", "mesh.file"), &roughness, "only on terrain"),
        (
            &text.replace("oil", "air"),
            &roughness,
            "`rain.material` must be one of the scene's liquids",
        ),
    ] {
        let message = open(text, roughness).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// The figures are GDAL's.
#[test]
#[ignore = "needs other people's files, in MILLRACE_TEST_DATA"]
fn published_geotiffs_read_as_in_gdal() {
    for (name, [rows, columns], range, sample) in [
        ("mongon_float32_deflate_tiled_utm.tif", [117, 117], [238.0, 1094.0], 1016.0),
        ("vinschgau_float32_lzw_utm.tif", [194, 252], [388.0, 3863.0], 1240.0),
        ("luxembourg_int16_nodata_degrees.tif", [90, 95], [141.0, 547.0], 370.0),
        ("zion_srtm_uint16_degrees.tif", [457, 465], [1024.0, 2892.0], 1612.0),
        ("texas_int16_tiled_degrees.tif", [359, 367], [147.0, 298.0], 182.0),
    ] {
        let model = crate::scene::open_model(name, &samples().join("geotiff"), &Default::default())
            .unwrap();
        // The ground has a node more at each edge.
        let heights = Vec::from_iter(model.vertices.iter().map(|vertex| vertex[1]));
        assert_eq!(heights.len(), (rows + 2) * (columns + 2), "{name}");
        assert_eq!(heights[21 * (columns + 2) + 31], sample, "{name}");
        assert_eq!(
            [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap()),
            range,
            "{name}"
        );
    }
}
