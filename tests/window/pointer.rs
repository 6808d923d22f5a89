//! The pointer: on a slider, on the water, on a solid, on the tank and on the camera.

use crate::desktop::{Folder, MIDDLE, WEIGHTLESS, Window, wait_until, wet_part};

const GRAVITY_Y_SLIDER: [i32; 2] = [175, 289];

#[test]
fn dragging_the_gravity_slider_lifts_the_water() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "");
    let before = window.water();
    assert!(before.speed < 0.01, "{before:?}");
    window.drag(1, GRAVITY_Y_SLIDER, [30, 0]);
    let after = window.wait_for_water("the water is at the ceiling", |water| water.centre[1] > 1.0);
    assert_eq!(after.count, before.count);
}

#[test]
fn stirring_moves_the_water_and_quick_load_takes_it_back() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "");
    let before = window.water();
    window.drag(1, MIDDLE, [60, 0]);
    wait_until("the water has moved right", || {
        (wet_part(&window.screenshot()).1[0] > 0.51).then_some(())
    });
    window.press("F9", "the scene has started");
    let back = window.water();
    assert!(back.speed < 0.01 && (back.centre[0] - before.centre[0]).abs() < 1e-3, "{back:?}");

    window.tool = 2;
    window.drag(1, MIDDLE, [4, 0]);
    window.wait_for_water("the water flies apart", |water| water.speed > 0.1);

    window.tool = 4;
    window.point(&format!("mousemove {} 189", MIDDLE[0] + 65));
    window.point("mousedown 1");
    window.wait_for_water("water is poured", |water| water.count > before.count + 10);
    window.point("mouseup 1");
    // Neither the hand nor its nozzle is an edit, so there is nothing to ask.
    window.xdotool("key ctrl+q");
    assert!(window.ended().success());
}

#[test]
fn the_camera_orbits_pans_and_zooms_and_the_tank_tilts() {
    let mut window = Window::open(Folder::new(WEIGHTLESS), "--paused");
    let first = window.screenshot();
    let (share, [x, _]) = wet_part(&first);
    window.drag(2, MIDDLE, [-60, 0]);
    assert!(wet_part(&window.screenshot()).1[0] < x - 0.05);
    window.point("click --repeat 4 4");
    wait_until("the water is nearer", || {
        (wet_part(&window.screenshot()).0 > 1.3 * share).then_some(())
    });
    wait_until("the camera is back", || {
        window.press("c", "ResetCamera");
        (window.screenshot() == first).then_some(())
    });
    window.drag(3, MIDDLE, [80, 60]);
    assert!(window.screenshot() != first);

    window.tool = 5;
    window.drag(1, MIDDLE, [80, 0]);
    window.press("ctrl+s", "Saved scene.toml");
    let saved = window.folder.read("scene.toml");
    assert!(saved.contains("tilt = ["), "{saved}");
    assert!(saved.contains("position = [0.8, 0.6, 6]"), "the view has replaced the scene's camera");
}

#[test]
fn a_nozzle_follows_the_pointer_at_high_dpi() {
    let nozzle =
        "[[emitter]]\nposition = [1.4, 0.6, 0.4]\ndirection = [0, 0, -1]\ndiameter = 0.3\n";
    let mut window = Window::scaled(Folder::new(&format!("{WEIGHTLESS}{nozzle}")), "--paused", 2);
    window.drag(1, [2 * (MIDDLE[0] + 47), 2 * MIDDLE[1]], [0, -46]);
    window.press("ctrl+s", "Saved scene.toml");
    // 23 points, at the 78 to a metre of this view.
    let saved = window.folder.read("scene.toml");
    let centre = saved.rsplit_once("position = [").unwrap().1;
    let height: f64 = centre.split(',').nth(1).unwrap().trim().parse().unwrap();
    assert!((height - 0.89).abs() < 0.02, "{saved}");
}

#[test]
fn stir_leaves_the_scenery_alone_and_reaches_the_water_before_it() {
    let wall = "[[solid]]\nbox = { min = [0, 0, 0], max = [1.6, 1.2, 0.08] }\n";
    let mut window = Window::open(Folder::new(&format!("{WEIGHTLESS}{wall}")), "");
    window.drag(1, MIDDLE, [20, 0]);
    window.wait_for_water("the water has moved right", |water| water.centre[0] > 0.81);
    window.drag(1, [MIDDLE[0] - 48, MIDDLE[1] - 35], [0, 30]);
    // There is no edit to ask about.
    window.xdotool("key ctrl+q");
    assert!(window.ended().success());
}

#[test]
fn a_body_is_thrown_into_the_water() {
    let solids = "\
[[solid]]
sphere = { center = [0.22, 0.6, 0.4], radius = 0.15 }
density = 2000
";
    let mut window = Window::open(Folder::new(&format!("{WEIGHTLESS}{solids}")), "");
    assert!(window.water().speed < 0.01);
    window.drag(1, [MIDDLE[0] - 45, MIDDLE[1]], [44, 0]);
    window.wait_for_water("the body has pushed the water", |water| water.centre[0] > 0.82);
}
