//! Three whole jobs, each done in a window of the default size with the pointer and the keys alone.

use std::fs::{self, File};
use std::process::Command;

use tiff::decoder::{Decoder, DecodingResult};
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use crate::desktop::{Folder, WEIGHTLESS, Window, succeeds, wait_until};
use crate::dropping::drop_file;
use crate::user::User;

const PICTURE: [i32; 2] = [815, 250];

fn window() -> Window {
    Window::start(Folder::new(WEIGHTLESS), "scene.toml --paused", 1)
}

/// A red pyramid.
fn write_model(folder: &Folder) {
    let corners = [
        [-1.0, 0.0, -1.0],
        [1.0, 0.0, -1.0],
        [1.0, 0.0, 1.0],
        [-1.0, 0.0, 1.0],
        [0.0, 1.5, 0.0_f32],
    ];
    let faces = [0, 1, 2, 0, 2, 3, 1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4];
    let bytes = faces.into_iter().flat_map(|corner| corners[corner]).flat_map(f32::to_le_bytes);
    fs::write(folder.path("model.bin"), Vec::from_iter(bytes)).unwrap();
    let model = r#"{
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0.8, 0.01, 0.01, 1] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 18, "type": "VEC3",
            "min": [-1, 0, -1], "max": [1, 1.5, 1] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 216 }],
        "buffers": [{ "uri": "model.bin", "byteLength": 216 }]
    }"#;
    folder.write("red pyramid.gltf", model);
}

/// The RGBA pixels of each frame of 160 by 90.
fn frames(folder: &Folder, video: &str) -> Vec<Vec<[u8; 4]>> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(folder.path(video)).args("-f rawvideo -pix_fmt rgba -".split(' '));
    ffmpeg.output().unwrap().stdout.as_chunks().0.chunks(160 * 90).map(Into::into).collect()
}

#[test]
fn milk_is_poured_over_a_model_and_rendered_with_alpha_from_a_moving_camera() {
    let mut window = window();
    write_model(&window.folder);
    let mut user = User::at(&mut window);
    user.click(&["New"]);
    drop_file(user.window, &user.window.folder.path("red pyramid.gltf"));
    user.find("Hide red pyramid");
    user.click(&["Add Nozzle", "Round", "Choose the material", "Pick milk", "Hide Nozzle 1"]);
    user.enter("Diameter", "0.2");
    user.search("spacing");
    user.click(&["Spacing: Set"]);
    user.enter("Spacing", "0.07");

    user.click(&["Camera", "Key this view"]);
    user.enter("Shot frame rate", "5");
    user.go_to_end("0.8");
    user.drag(3, PICTURE, [0, 90]);
    user.read("Camera: Position at 0 s");
    assert_eq!(user.text("Camera: Position at 0.8 s"), None, "orbiting has changed the camera");
    user.press("k");
    user.read("Camera: Position at 0.8 s");

    user.click(&["Render", "Transparent: Yes", "Particles: Set"]);
    for (name, text) in [("Width", "160"), ("Height", "90"), ("Particles", "8k")] {
        user.enter(name, text);
    }
    user.search("look.walls=none");
    user.search("look.floor=none");
    user.click(&["Copy as a command", "Start the render"]);
    user.read("Rendered ");

    let folder = &window.folder;
    let film = frames(folder, "untitled-1.mov");
    let count = |frame: usize, test: fn([u8; 4]) -> bool| {
        film[frame].iter().filter(|it| test(**it)).count()
    };
    let is_milk =
        |[red, green, blue, alpha]: [u8; 4]| alpha > 250 && red.min(green).min(blue) > 140;
    let is_model = |[red, green, _, alpha]: [u8; 4]| alpha > 250 && red / 2 > green;
    assert_eq!(film.len(), 5);
    assert!(count(4, |pixel| pixel[3] == 0) > 160 * 90 / 2, "the background is not transparent");
    assert!(count(0, is_milk) == 0 && count(4, is_milk) > 100, "{}", count(4, is_milk));
    assert!(count(0, is_model) > 50 && count(4, is_model) > 0);

    // The copied command makes the same film, and with the camera held still another.
    let log = folder.read("log");
    let line = log.split("the command is: millrace ").nth(1).unwrap().lines().next().unwrap();
    assert!(line.contains("--particles 8000"), "{line}");
    succeeds(&mut folder.millrace(&line.replace("untitled-1.mov", "same.mov")));
    assert!(frames(folder, "same.mov") == film);
    let held = line.replace("untitled-1.mov", "held.mov") + " --set track.1= --set track.0=";
    succeeds(&mut folder.millrace(&held));
    let held = frames(folder, "held.mov");
    assert!(held[0] == film[0] && held[4] != film[4]);
}

/// The north-west corner of the valley, in UTM zone 32.
const CORNER: [f64; 2] = [600_000.0, 5_200_000.0];

/// A valley of 200 by 120 m, which falls to the east from 510 m.
fn write_valley(folder: &Folder) {
    let height = |at: u32| 510.0 - 0.25 * (at % 40) as f32 + ((at / 40) as f32 - 11.5).abs();
    let mut encoder = TiffEncoder::new(File::create(folder.path("valley.tif")).unwrap()).unwrap();
    let mut image = encoder.new_image::<Gray32Float>(40, 24).unwrap();
    let (tags, keys) = (image.encoder(), [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632_u16]);
    tags.write_tag(Tag::ModelPixelScaleTag, &[5.0, 5.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, CORNER[0], CORNER[1], 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
    image.write_data(&Vec::from_iter((0..40 * 24).map(height))).unwrap();
}

#[test]
fn a_dropped_geotiff_gets_rain_and_an_inflow_and_gives_a_depth_map() {
    let mut window = window();
    write_valley(&window.folder);
    let mut user = User::at(&mut window);
    drop_file(user.window, &user.window.folder.path("valley.tif"));
    user.find("Hide valley");
    user.click(&["Add River", "Inflow"]);
    user.enter("Discharge", "100");
    user.click(&["Add River", "Rain"]);
    user.enter("Intensity", "400");
    user.click(&["Spacing: Set"]);
    user.enter("Spacing", "1.25");
    user.press("t");
    user.go_to_end("20");
    user.click(&["Export", "Save the flood maps…", "File"]);
    user.press("Return");
    user.window.hear("Saved the maps of 0.0 to 20.0 s");

    let mut map =
        Decoder::new(File::open(window.folder.path("valley-maps-1/depth.tif")).unwrap()).unwrap();
    let corner = map.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap();
    assert!((0..2).all(|axis| (corner[3 + axis] - CORNER[axis]).abs() < 2.6), "{corner:?}");
    assert_eq!(map.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap().last(), Some(&32632));
    let (cell, columns) = (
        map.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap()[0],
        map.dimensions().unwrap().0 as usize,
    );
    assert!((cell * columns as f64 - 200.0).abs() < 6.0, "the terrain is not of its true size");
    let DecodingResult::F32(depths) = map.read_image().unwrap() else {
        panic!("it holds no floats")
    };
    let depth =
        |east: f64, south: f64| depths[(south / cell) as usize * columns + (east / cell) as usize];
    // Manning's law gives 1.9 m for this flow in this valley.
    assert!((1.2..3.0).contains(&depth(40.0, 57.5)), "{}", depth(40.0, 57.5));
    assert!(depth(40.0, 10.0) < 0.6, "the river has left its valley");
    window.press("ctrl+s", "the path is asked for");
    window.press("Return", "Saved valley.toml");
    assert!(window.folder.read("valley.toml").contains("mm_per_hour = 400"));
}

/// The number after some words.
fn number_after(text: &str, words: &str) -> f64 {
    let rest = text.split_once(words).unwrap_or_else(|| panic!("{text}")).1;
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn a_weir_is_built_and_its_discharge_is_read() {
    let mut window = window();
    let mut user = User::at(&mut window);
    user.click(&["New", "Add River", "Inflow"]);
    user.enter("Discharge", "0.15");
    user.click(&["Add River", "Outflow", "Add Solid", "Box"]);
    for (name, text) in [("Centre x", "1.4"), ("Size y", "0.4"), ("Size z", "1.2")] {
        user.enter(name, text);
    }
    user.click(&["World", "Spacing: Set"]);
    user.enter("Spacing", "0.045");
    user.click(&["Measure", "Kind of probe", "Discharge"]);
    user.click_at([720, 470]);
    user.read("discharge1, m³/s");
    user.press("t");
    user.go_to_end("14");
    let mean = number_after(&user.read("Mean of the last"), "s: ");
    assert!((mean / 0.15 - 1.0).abs() < 0.05, "{mean} m³/s");

    // The crest is 0.3 m high, and a broad weir passes this flow under a head of 0.2 m.
    user.move_to([730, 335]);
    let reading = user.read("Pressure ");
    let depth = number_after(&reading, "Depth ");
    assert!((depth - 0.5).abs() < 0.05, "{reading}");
    assert!(number_after(&reading, "Speed ") < 1.0, "{reading}");
    assert!((0.0..9810.0 * depth).contains(&number_after(&reading, "Pressure ")), "{reading}");

    for format in ["CSV", "SVG"] {
        user.click(&[&format!("Probes as {format}"), "File"]);
        user.press("Return");
    }
    let folder = &window.folder;
    wait_until("the plot is saved", || folder.path("untitled-probes-1.svg").exists().then_some(()));
    assert!(folder.read("untitled-probes-1.svg").contains(">discharge1<"));
    let table = folder.read("untitled-probes-1.csv");
    let last = Vec::from_iter(
        table.lines().last().unwrap().split(',').map(|it| it.parse::<f64>().unwrap()),
    );
    assert!(table.starts_with("time,discharge1\n0,"), "{table}");
    assert!(last[0] >= 14.0 && (last[1] / 0.15 - 1.0).abs() < 0.2, "{last:?}");
}
