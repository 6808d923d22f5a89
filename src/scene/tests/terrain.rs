//! Terrain from grids, pictures and sheets.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb};

use super::open_with;
use crate::scene::{Scene, Vec3};

/// It rises by 1 to the east for each cell, and by 2 to the south.
pub const GRID: &str = "ncols 3\nnrows 2\nxllcorner 512000\nyllcorner 5412000\ncellsize 10\nNODATA_value -1\n1 2 3\n3 4 5\n";

fn ground(name: &str, bytes: &[u8], keys: &str) -> anyhow::Result<Scene> {
    let text = format!(
        "tank.size = [30, 20, 20]
        emitter = [{{ position = [0, 20, 0] }}]
        [[solid]]
        terrain = {{ file = '{name}'{keys} }}"
    );
    Ok(open_with(&text, name, bytes)?.scene)
}

/// By bisection, which also shows that it is solid all the way down.
fn height(scene: &Scene, x: f64, z: f64) -> f64 {
    let shape = &scene.world.solids[0].shape;
    let is_solid =
        |y| shape.geometry.distance(Vec3::new(x, y, z) - shape.pose.translation.vector) < 0.0;
    assert!(is_solid(0.0));
    (1..20).fold(0.0, |y, bit| {
        if is_solid(y + 20.0 / f64::from(1 << bit)) { y + 20.0 / f64::from(1 << bit) } else { y }
    })
}

pub fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn every_format_gives_the_same_slope() {
    let shades = |x: u32, y: u32| x + 2 * y;
    let grey = png(ImageBuffer::from_fn(3, 2, |x, y| Luma([51 * shades(x, y) as u8])));
    let deep = png(ImageBuffer::from_fn(3, 2, |x, y| Luma([13107 * shades(x, y) as u16])));
    let rgb = png(ImageBuffer::from_fn(3, 2, |x, y| Rgb([51 * shades(x, y) as u8; 3])));
    let untidy = GRID.to_uppercase().replace('\n', " \r\n").replace("3 4 5", "3,0\t4\r\n5e0");
    let gappy = GRID.replace("1 2 3", "1 2 -1");
    let sheet = "v 512005 5412015 301\nv 512025 5412015 303\nv 512025 5412005 305\nv 512005 5412005 303\nf 1 2 3 4";
    let pictured = ", size = [20, 5, 10], position = [5, 1, 5]";
    for (name, bytes, keys) in [
        ("a.asc", GRID.as_bytes(), ""),
        ("a.asc", untidy.as_bytes(), ", position = [-512000, 0, 5412020]"),
        ("a.asc", gappy.as_bytes(), ""),
        ("a.png", &grey, pictured),
        ("a.png", &deep, pictured),
        ("a.png", &rgb, pictured),
        ("a.obj", sheet.as_bytes(), ", up = 'z', position = [5, -300, 5]"),
        ("a.obj", sheet.as_bytes(), ", up = 'z', position = [-512000, -300, 5412020]"),
    ] {
        let scene = ground(name, bytes, keys).unwrap();
        for (x, z) in [(8.0, 8.0), (13.0, 12.0)] {
            let (found, expected) =
                (height(&scene, x, z), 1.0 + (x - 5.0) / 10.0 + (z - 5.0) / 5.0);
            assert!((found - expected).abs() < 0.01, "{name}{keys}: {found} at {x}, {z}");
        }
        assert!((2.0..5.01).contains(&height(&scene, 24.0, 6.0)) && scene.warnings().is_empty());
    }
}

#[test]
fn a_bad_file_names_its_cause() {
    let coloured = png(ImageBuffer::from_pixel(2, 2, Rgb([200_u8, 90, 0])));
    let plain = png(ImageBuffer::from_pixel(2, 2, Luma([9_u8])));
    let grid = |from: &str, to: &str| GRID.replace(from, to).into_bytes();
    for (extension, bytes, cause) in [
        ("asc", grid("4 5", "4"), "states 3 by 2 heights, and holds 5"),
        ("asc", grid("4 5", "4 high"), "line 8: `high` is not a number"),
        ("asc", grid("nrows 2", "nrows 2000000000"), "the limit is 20000 on a side"),
        ("asc", grid("cellsize 10\n", ""), "needs a number for `cellsize`"),
        ("asc", grid("cellsize 10", "cellsize 0"), "must be above 0"),
        ("asc", grid("ncols", "columns"), "line 1: an ESRI grid has no `columns`"),
        ("asc", grid("1 2 3\n3 4 5", "-1 -1 nan -1 -1 -3.4e38"), "no data at all"),
        ("png", coloured, "in colour"),
        ("png", plain[..40].to_vec(), "it is cut"),
    ] {
        let message = format!("{:#}", crate::scene::read_model("", extension, &bytes).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
    assert!(ground("a.png", &plain, "").unwrap_err().to_string().contains("needs `size`"));
    let high = ground("a.asc", GRID.as_bytes(), ", position = [0, 300, 0]").unwrap();
    assert!(high.warnings()[0].contains("buries the tank"));
}

#[test]
fn ground_under_the_floor_is_named_with_the_position_that_lifts_it() {
    let polder = GRID.replace("1 2 3", "-4 2 3");
    let placed = |keys| ground("a.asc", polder.as_bytes(), keys).unwrap();
    let cause = crate::scene::check::lost_ground(&placed("")).unwrap();
    assert!(cause.contains("up to 4 m under") && cause.contains("whose y is 4,"), "{cause}");
    for keys in [", position = [0, 4, 0]", ", position = [-15, 0, 0]"] {
        assert_eq!(
            (crate::scene::check::lost_ground(&placed(keys)), placed(keys).warnings()),
            (None, vec![]),
            "{keys}"
        );
    }
    let sunk = placed(", position = [0, -1, 0]");
    assert!(
        crate::scene::check::lost_ground(&sunk).is_none()
            && sunk.warnings()[0].contains("up to 5 m under")
    );
}

#[test]
fn a_grid_in_degrees_is_refused_with_the_scale_that_mends_it() {
    let at =
        |cell: &str| GRID.replace("512000", "8").replace("5412000", "60").replace("size 10", cell);
    let degrees = at("size 0.0001");
    let message = ground("a.asc", degrees.as_bytes(), "").unwrap_err().to_string();
    assert!(message.contains("in degrees") && message.contains("[55597, 1, 111195]"), "{message}");
    let scene = ground("a.asc", degrees.as_bytes(), ", scale = [55597, 1, 111195]").unwrap();
    assert!((height(&scene, 1.5 * 5.5597, 11.1195) - 3.0).abs() < 0.01);
    assert!(ground("a.asc", degrees.as_bytes(), ", size = [30, 5, 20]").is_ok());
    // A model in a laboratory has cells as small, and heights to match.
    let flume = at("size 0.005").replace("1 2 3\n3 4 5", "0.001 0.002 0.003\n0.003 0.004 0.005");
    assert!(ground("a.asc", flume.as_bytes(), "").is_ok());
}
