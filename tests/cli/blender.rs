//! `scripts/blender_import.py`, in Blender itself.

use crate::support::{TestDir, exits_with, script};

/// A ball falls into a pool. The sky, the ground and the sun's shadows are all in the picture.
const SCENE: &str = r##"spacing = 0.04
time_scale = 0.5
tank.size = [0.8, 0.6, 0.4]
fluid = [{ box = { min = [0, 0, 0], max = [0.8, 0.2, 0.4] } }]
camera = { position = [1.1, 0.55, 1.6], target = [0.4, 0.3, 0.2], fov = 35 }
look = { exposure = -0.7, sun_azimuth = -50, ripples = 0 }
solid = [
    { box = { center = [0.6, 0.2, 0.2], size = [0.12, 0.4, 0.16] }, color = "#d9a03b", texture = "wood" },
    { name = "ball", sphere = { center = [0.2, 0.4, 0.2], radius = 0.08 }, density = 500, color = "#d02020" },
    { name = "post", mesh = { file = "post#.obj", fps = 5, position = [0.36, 0, 0.25] } },
]
"##;

#[test]
fn blender_renders_millraces_picture_and_keeps_the_users_work() {
    let dir = TestDir::new();
    dir.write("scene.toml", SCENE);
    dir.write_growing_post();
    dir.succeeds("run scene.toml --seconds 0.2 --fps 25 --export out --format surface");
    dir.succeeds("render scene.toml --seconds 0.2 --fps 10 --size 160x90 --samples 2 -o ours.png");
    dir.check("blender", "");

    // The `bpy` package has no translations. Debian's Blender has, and needs the system's Python.
    let mut blender = dir.tool("blender");
    blender.env("PATH", "/usr/bin:/bin").env("HOME", dir.path(""));
    blender.args("--background --factory-startup --python-exit-code 1 --python".split(' '));
    let ended = blender.args([&script("blender"), "--", "japanese"]).output();
    exits_with(0, ended.expect("scripts/test installs Blender"));
}
