//! Terrain from the rasters that GDAL writes. A scene with no tank is told the size and the heights of its terrain,
//! so nothing is simulated here.

use serde_json::{Value, json};

use crate::support::TestDir;

/// What is said of a terrain.
fn refusal(dir: &TestDir, file: &str, keys: &str, cause: &str) -> String {
    dir.write("ground.toml", format!("[[solid]]\nterrain = {{ file = '{file}'{keys} }}"));
    dir.fails(1, "run ground.toml", cause)
}

/// Its width, its range of heights, its depth and its lowest height.
fn extent(dir: &TestDir, file: &str, keys: &str) -> [f64; 4] {
    let message = refusal(dir, file, keys, "To hold its terrain");
    let (_, rest) = message.split_once("To hold its terrain").unwrap();
    let numbers =
        Vec::from_iter(rest.split(['[', ']', ',']).filter_map(|it| it.trim().parse::<f64>().ok()));
    [numbers[0], numbers[1], numbers[2], -numbers[4]]
}

#[track_caller]
fn assert_near(file: &str, found: [f64; 4], expected: [f64; 4]) {
    let is_near =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.01);
    assert!(is_near, "{file}: {found:?}, and not {expected:?}");
}

fn write_all(dir: &TestDir, jobs: &Value) -> Vec<String> {
    dir.gis("write", &jobs.to_string());
    jobs.as_object().unwrap().keys().cloned().collect()
}

#[test]
fn every_way_of_storing_a_raster_gives_the_same_ground() {
    let (dir, tiles) =
        (TestDir::new(), json!({ "tiled": true, "blockxsize": 16, "blockysize": 16 }));
    let tiled = |more: Value| {
        Value::Object(
            tiles
                .as_object()
                .into_iter()
                .chain(more.as_object())
                .flatten()
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )
    };
    let jobs = json!({
        "plain.tif": {},
        "strips.TIFF": { "blockysize": 7, "compress": "packbits", "dtype": "float64" },
        "lzw.tif": tiled(json!({ "compress": "lzw", "predictor": 3 })),
        "scaled.tif": tiled(json!({ "compress": "deflate", "predictor": 2, "dtype": "int16", "scale": 0.5, "offset": 110 })),
        "bytes.tif": { "dtype": "uint8", "scale": 0.5, "offset": 90 },
        "big.tif": { "bigtiff": "yes", "endianness": "big" },
        "cloud.tif": { "driver": "COG", "blocksize": 16 },
        "points.tif": { "tags": { "AREA_OR_POINT": "Point" } },
        "nowhere.tif": { "crs": null },
        "own.tif": { "crs": "+proj=tmerc +lon_0=9.3 +x_0=500000 +ellps=GRS80" },
        "site.tif": { "crs": "LOCAL_CS[\"site\",UNIT[\"metre\",1]]" },
        "feet_high.tif": { "unit": 0.3048, "unit_name": "ft" },
        "grid.asc": { "driver": "AAIGrid" },
        "points.xyz": { "driver": "XYZ" },
        "headed.xyz": { "driver": "XYZ", "add_header_line": "yes", "column_separator": "," },
    });
    for file in write_all(&dir, &jobs) {
        assert_near(&file, extent(&dir, &file, ""), [80.0, 31.5, 60.0, 100.0]);
        // Columns 14 to 18 and rows 15 to 17, which are in four tiles.
        let crop = ", crop = [600028, 5200024.5, 600037, 5200030]";
        assert_near(&file, extent(&dir, &file, crop), [10.0, 4.0, 6.0, 108.5]);
    }
}

#[test]
fn missing_data_is_filled_and_named() {
    let jobs = json!({
        "nan.tif": { "nodata": "nan" },
        "huge.tif": { "nodata": "-3.39999999999999996e+38" },
        "zero.tif": { "nodata": 0, "dtype": "uint16", "scale": 0.5 },
        "usual.xyz": { "driver": "XYZ", "nodata": -9999 },
    });
    let dir = TestDir::new();
    for file in write_all(&dir, &jobs) {
        assert_near(&file, extent(&dir, &file, ""), [80.0, 31.0, 60.0, 100.0]);
        refusal(&dir, &file, "", "has no data for");
    }
}

/// The lengths on the ellipsoid are PROJ's.
#[test]
fn degrees_feet_and_web_mercator_become_metres() {
    let (dir, foot) = (TestDir::new(), 1200.0 / 3937.0);
    let in_feet = json!([2.0 / foot, 0, 1e6, 0, -2.0 / foot, 2e5]);
    let jobs = json!({
        "degrees.tif": { "crs": "EPSG:4326", "transform": [0.001, 0, 10, 0, -0.001, 60.015] },
        "web.tif": { "crs": "EPSG:3857", "transform": [4, 0, 1e6, 0, -4, 8_399_797.89] },
        "feet.tif": { "crs": "EPSG:2263", "transform": in_feet, "unit": foot },
        "datum.tif": { "crs": "EPSG:2263+5703", "transform": in_feet },
    });
    write_all(&dir, &jobs);
    assert_near("degrees", extent(&dir, "degrees.tif", ""), [2232.0, 31.5, 3342.37, 100.0]);
    assert_near("web", extent(&dir, "web.tif", ""), [80.2, 31.5, 60.05, 100.0]);
    for file in ["feet.tif", "datum.tif"] {
        assert_near(file, extent(&dir, file, ""), [80.0, 31.5, 60.0, 100.0]);
    }
    refusal(&dir, "feet.tif", "", "doesn't state the unit of its heights");
}

#[test]
fn a_raster_that_would_give_wrong_ground_is_refused_with_the_cause() {
    let jobs = json!({
        "plain.tif": { "compress": "deflate" },
        "rotated.tif": { "transform": [2, 0.1, 600_000, 0.1, -2, 5_200_060] },
        "mirrored.tif": { "transform": [2, 0, 600_000, 0, 2, 5_200_000] },
        "unplaced.tif": { "profile": "baseline" },
        "world.tif": { "crs": "EPSG:3395" },
        "sinusoidal.tif": { "crs": "+proj=sinu +R=6371007" },
        "mollweide.tif": { "crs": "ESRI:54009" },
        "picture.tif": { "count": 3, "dtype": "uint8" },
        "zstd.tif": { "compress": "zstd" },
    });
    let dir = TestDir::new();
    write_all(&dir, &jobs);
    let whole = dir.read("plain.tif");
    dir.write("cut.tif", &whole[..whole.len() - 200]);
    let turned = |at: u32| {
        format!("{} {} 1\n", 1000 * (at % 40) + 7 * (at / 40), 1000 * (at / 40) + 7 * (at % 40))
    };
    dir.write("rotated.xyz", String::from_iter((0..1200).map(turned)));
    dir.write("text.tif", "ncols 3");
    for (file, keys, cause) in [
        ("rotated.tif", "", "it is rotated"),
        ("mirrored.tif", "", "it is mirrored"),
        ("unplaced.tif", "", "no place on a map"),
        ("world.tif", "", "EPSG:3395, doesn't keep lengths"),
        ("sinusoidal.tif", "", "its projection is unknown"),
        ("mollweide.tif", "", "its projection is unknown"),
        ("picture.tif", "", "3 bands"),
        ("zstd.tif", "", "Save it with Deflate or LZW"),
        ("rotated.xyz", "", "not on a regular grid"),
        ("cut.tif", "", "cut or damaged"),
        ("text.tif", "", "not a TIFF"),
        (
            "plain.tif",
            ", crop = [0, 0, 10, 10]",
            "it covers [600000.0, 5200000.0, 600080.0, 5200060.0]",
        ),
        ("plain.tif", ", crop = [600030, 5200000, 600010, 5200060]", "[west, south, east, north]"),
        ("builtin:valley.png", ", crop = [0, 0, 10, 10]", "can be cropped"),
    ] {
        refusal(&dir, file, keys, cause);
    }
}
