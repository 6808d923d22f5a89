//! The examples share, and draw what their kernels wrote.

use std::path::PathBuf;
use std::sync::Once;

use crate::rig::{Rig, assert_says, cargo, expect_exit};

/// `cargo test` builds the examples, but `cargo test --test sharing` would leave them stale.
fn example(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    let test = std::env::current_exe().unwrap();
    let folder = test.ancestors().nth(2).unwrap();
    BUILD.call_once(|| {
        let profile = folder.file_name().unwrap().to_str().unwrap().replace("debug", "dev");
        let mut cargo = cargo();
        cargo
            .args(["build", "--examples", "--profile", &profile])
            .args(cfg!(not(feature = "app")).then_some("--no-default-features"))
            .current_dir(env!("CARGO_MANIFEST_DIR"));
        expect_exit(&mut cargo, 0);
    });
    folder.join("examples").join(name)
}

/// Runs four frames, and returns the first line of output and the number of lit pixels.
fn run(rig: &Rig, name: &str) -> (String, usize) {
    let (output, _) = rig.run(rig.command(example(name)).arg("4"), 0);
    let (mode, lit) = output.split_once('\n').unwrap();
    (mode.into(), lit.split(' ').next().unwrap().parse().unwrap())
}

#[test]
fn the_raw_example_draws_what_the_buffer_example_draws_shared_or_copied() {
    let rig = Rig::new("wrong-gpu,unadvertised+events,sound").with_x11();
    let (mode, lit) = run(&rig, "share_buffer");
    assert_eq!(mode, "shared with double (unadvertised+events)");
    assert!((5_000..50_000).contains(&lit), "{lit} pixels are not a thin curve");
    let (mode, raw_lit) = run(&rig, "share_raw");
    assert!(mode.starts_with("shared with double") && raw_lit == lit, "{mode}, {raw_lit}");
    assert_eq!(rig.count("context glx"), 2);

    let (mode, copied_lit) = run(&Rig::new("blind").with_x11(), "share_buffer");
    assert!(mode.starts_with("copied from double (blind)") && copied_lit == lit, "{mode}");
}

#[test]
fn the_texture_example_draws_its_stripes_shared_or_copied() {
    let rig = Rig::new("sound").with_x11();
    let (mode, lit) = run(&rig, "share_texture");
    assert_eq!(mode, "shared with double (sound)");
    assert!(lit.abs_diff(800 * 600 / 2) < 20_000, "{lit} pixels are not half the window");
    assert_eq!(run(&Rig::new("blind").with_x11(), "share_texture").1, lit);
}

#[test]
fn the_raw_example_shares_through_egl_on_wayland() {
    let rig = Rig::new("sound").with_wayland();
    assert!(run(&rig, "share_raw").1 > 5_000);
    assert_eq!(rig.count("context egl"), 1);
}

#[test]
fn the_raw_example_says_so_when_nothing_shares() {
    let rig = Rig::new("stranger+unadvertised+crash-query").with_x11();
    let (_, log) = rig.run(rig.command(example("share_raw")).arg("1"), 1);
    assert_says(log, &["no OpenCL device shares"]);
}

#[test]
fn the_buffer_example_shares_with_a_driver_that_needs_mesas_own_functions() {
    assert_eq!(run(&Rig::new("rocm").with_x11(), "share_buffer").0, "shared with double (rocm)");
}

#[test]
fn the_n_body_and_the_post_process_draw_the_same_shared_or_copied() {
    let (sharing, copying) = (Rig::new("sound").with_x11(), Rig::new("blind").with_x11());
    // The stars' discs of 2×2 pixels, and the outline of the triangle that the kernel has found.
    for (name, expected) in [("n_body", 5_000..8_193), ("post_process", 1_500..6_000)] {
        let (mode, lit) = run(&sharing, name);
        assert_eq!(mode, "shared with double (sound)");
        assert!(expected.contains(&lit), "{name} lights {lit} pixels");
        let (mode, copied_lit) = run(&copying, name);
        assert!(mode.starts_with("copied from") && copied_lit == lit, "{mode}, {copied_lit}");
    }
}

#[cfg(feature = "app")]
#[test]
fn the_liquid_example_draws_the_same_dam_break_shared_or_copied() {
    let (mode, lit) = run(&Rig::new("sound").with_x11(), "liquid_in_gl");
    assert_eq!(mode, "shared with double (sound)");
    // The column of water, as points of 4×4 pixels, takes up about an eighth of the window.
    assert!((30_000..90_000).contains(&lit), "{lit} pixels are lit");
    let (mode, copied_lit) = run(&Rig::new("blind").with_x11(), "liquid_in_gl");
    assert!(mode.starts_with("copied from") && copied_lit == lit, "{mode}, {copied_lit}");
    assert!(include_str!("../../examples/liquid_in_gl.rs").lines().count() < 150);
}
