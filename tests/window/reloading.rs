//! Tests that break and fix watched files while the window runs.

use crate::desktop::{Folder, WEIGHTLESS, Window, wait_until};

fn force(acceleration: &str) -> String {
    format!(
        "float3 force(float3 position, float3 velocity, float time) {{\n    return {acceleration};\n}}\n"
    )
}

#[test]
fn a_broken_kernel_shader_or_scene_names_its_line_and_is_mended() {
    let (kernel, shader) = (
        include_str!("../../kernels/particles/advect.cl"),
        include_str!("../../shaders/picture/raster/resolve.glsl"),
    );
    let folder = Folder::new(WEIGHTLESS);
    folder.write("code/kernels/particles/advect.cl", kernel);
    folder.write("code/shaders/picture/raster/resolve.glsl", shader);
    let mut window = Window::open(folder, "--watch code --paused");
    let first = window.screenshot();

    window
        .folder
        .write("code/kernels/particles/advect.cl", &format!("\n\nnonsense here;\n{kernel}"));
    window.hear("advect.cl:3");
    window
        .folder
        .write("code/shaders/picture/raster/resolve.glsl", &format!("\nnonsense here;\n{shader}"));
    window.hear("resolve.glsl:2");
    window.folder.write("scene.toml", &WEIGHTLESS.replace("gravity", "gravitty"));
    window.hear("scene.toml:3");
    window.press("ctrl+s", "was not saved");
    assert!(window.folder.read("scene.toml").contains("gravitty"), "Save lost the editor's text");
    assert!(window.screenshot() == first, "the last good version is gone");

    window.folder.write("code/kernels/particles/advect.cl", kernel);
    window.hear("a change has been applied");
    let swapped = shader.replace("0.0); }", "0.0).bgra; }");
    window.folder.write("code/shaders/picture/raster/resolve.glsl", &swapped);
    window.hear("the shaders have been reloaded");
    assert!(window.screenshot() != first, "the new shader is not in use");
    window.folder.write("scene.toml", &WEIGHTLESS.replace("[0, 0, 0]", "[-9, 0, 0]"));
    window.hear("Reloaded scene.toml");
    window.press("space", "Pause");
    window.wait_for_water("the water has fallen left", |water| water.centre[0] < 0.4);
}

#[test]
fn a_blow_up_goes_back_and_pauses_and_a_mended_force_goes_on() {
    let folder = Folder::new(WEIGHTLESS);
    folder.write("wind.cl", &force("(float3)(time > 0.1f ? NAN : 0.0f)"));
    let mut window = Window::open(folder, "--force wind.cl");
    window.hear("last good state");
    let first = window.screenshot();
    assert!(crate::desktop::wet_part(&first).0 > 0.005, "the water is gone");

    window.folder.write("wind.cl", &force("oops"));
    window.hear("wind.cl:2");
    window.folder.write("wind.cl", &force("(float3)(9, 0, 0)"));
    window.hear("a change has been applied");
    assert!(window.screenshot() == first, "it did not pause");
    window.press("space", "Pause");
    wait_until("the water has blown right", || {
        (crate::desktop::wet_part(&window.screenshot()).1[0] > 0.55).then_some(())
    });
}
