//! `millrace doctor`.

use std::process::Command;

use serde_json::{Value, json};

use crate::rig::{MILLRACE, Rig, assert_says, expect_exit};

fn diagnose(rig: &Rig, flags: &[&str]) -> Value {
    let (output, _) = rig.run(rig.command(MILLRACE).args(["doctor", "--json"]).args(flags), 0);
    serde_json::from_str(&output).unwrap()
}

fn device(diagnosis: &Value, platform: usize) -> &Value {
    &diagnosis["platforms"][platform]["devices"][0]
}

#[test]
fn json_has_the_devices_the_properties_the_self_test_and_the_costs() {
    let diagnosis = diagnose(&Rig::new("events,no-compiler").with_x11(), &["--verbose"]);
    assert_eq!(diagnosis["version"], 1);
    assert_eq!([&diagnosis["gl"]["api"], &diagnosis["gl"]["display"]], ["glx", "x11"]);
    assert_says(&diagnosis["gl"]["renderer"], &["llvmpipe"]);
    assert_eq!(device(&diagnosis, 0)["sharing"]["failed_at"], "query");
    assert_eq!(device(&diagnosis, 2)["unusable_because"], "it has no compiler");

    let double = device(&diagnosis, 1);
    assert_eq!(
        [&double["index"], &double["vendor"], &double["type"]],
        [&json!(1), &json!("Mesa"), &json!("cpu")]
    );
    assert!(
        double["memory_bytes"].as_u64() > Some(0)
            && double["largest_work_group"].as_u64() > Some(0)
    );
    assert_says(&double["image_formats"], &["RGBA UNORM_INT8", "RGBA FLOAT"]);
    let sharing = &double["sharing"];
    assert_eq!([&sharing["shares"], &sharing["shares_textures"]], [true, true]);
    assert_says(
        &sharing["properties"],
        &["CL_GL_CONTEXT_KHR", "CL_GLX_DISPLAY_KHR", "CL_CONTEXT_PLATFORM"],
    );
    for (place, mode) in ["implicit", "finish", "copy"].into_iter().enumerate() {
        let handover = &sharing["handovers"][place];
        assert_eq!([&handover["mode"], &handover["stale_frames"]], [&json!(mode), &json!(0)]);
        assert!(handover["frames"].as_u64() > Some(0) && handover["ms_per_frame"].is_f64());
    }
    assert_eq!(
        [&diagnosis["choice"]["device"], &diagnosis["choice"]["sharing"]],
        ["double (events)", "shared"]
    );
}

#[test]
fn without_a_display_it_reads_well_and_finds_stale_frames() {
    let rig = Rig::new("stale+no-images");
    let (text, _) = rig.run(rig.command(MILLRACE).arg("doctor"), 0);
    assert_says(
        text,
        &[
            "EGL, display: none",
            "there is no display",
            "Device 1: double (stale+no-images)",
            "CL_EGL_DISPLAY_KHR, 0x",
            "yes: a buffer passed the self-test",
            "rules out shared textures",
            "shared, finish sync",
            "shows stale frames: pass `--sharing copy`",
            "`millrace run`",
        ],
    );
}

#[test]
fn on_wayland_it_names_the_flag_that_leads_to_glx() {
    let diagnosis = diagnose(&Rig::new("unadvertised+glx-only").with_wayland(), &[]);
    assert_eq!([&diagnosis["gl"]["api"], &diagnosis["gl"]["display"]], ["egl", "wayland"]);
    assert_says(&diagnosis["choice"]["reason"], &["(-59)", "--gl-api glx", "XWayland"]);
    assert_says(&diagnosis["advice"], &["--gl-api glx"]);
}

#[test]
fn it_shows_external_memory_and_why_that_fails() {
    let rig = Rig::new("glx-only+external,wrong-gpu+external");
    let diagnosis = diagnose(&rig, &[]);
    let [works, fails] = [1, 2].map(|platform| &device(&diagnosis, platform)["sharing"]);
    assert_eq!([&works["mechanism"], &diagnosis["choice"]["mechanism"]], ["external_memory"; 2]);
    assert_eq!(
        [&works["shares"], &works["shares_textures"], &fails["shares"]],
        [true, true, false]
    );
    assert_says(&works["gl_sharing_reason"], &["(-59)"]);
    assert_eq!(
        [&works["handovers"][0]["mode"], &works["handovers"][0]["stale_frames"]],
        [&json!("finish"), &json!(0)]
    );
    assert_says(&fails["external_memory_reason"], &["another device"]);

    let rig = Rig::new("glx-only+external");
    let (text, _) =
        rig.run(rig.command(MILLRACE).arg("doctor").env("VK_ICD_FILENAMES", rig.path("none")), 0);
    assert_says(text, &["external    no: vkCreateInstance failed", "sharing     copy"]);
}

#[test]
fn crashes_are_reported_with_their_stage_and_steered_round() {
    let diagnosis = diagnose(&Rig::new("crash-query,crash-context,crash-wrap"), &[]);
    for (platform, stage) in [(1, "query"), (2, "shared_context"), (3, "self_test")] {
        let sharing = &device(&diagnosis, platform)["sharing"];
        assert_eq!([&sharing["crashed"], &sharing["failed_at"]], [&json!(true), &json!(stage)]);
        assert_says(&sharing["reason"], &["the driver crashed while", "SIGSEGV"]);
    }
    assert_eq!(diagnosis["choice"]["device"], "double (crash-query)");
    assert_eq!(diagnosis["choice"]["sharing"], "copy");
}

#[test]
fn a_driver_that_crashes_as_it_loads_is_named_and_left_out() {
    let rig = Rig::new("sound");
    let (text, _) =
        rig.run(rig.with_driver_that_cannot_load(rig.command(MILLRACE).arg("doctor")), 0);
    assert_says(
        text,
        &["bad.icd is left out", "SIGABRT", "Millrace will use device 1, double (sound)"],
    );
}

#[test]
fn with_no_opencl_it_says_what_to_install() {
    let rig = Rig::new("sound");
    let mut doctor = rig.plain_command(MILLRACE);
    let (text, _) = expect_exit(doctor.arg("doctor").env("OCL_ICD_VENDORS", rig.folder.path()), 1);
    assert_says(text, &["llvmpipe", "no OpenCL driver is installed", "PoCL runs on any CPU"]);
}

#[test]
fn it_names_the_driver_that_the_gpu_of_opengl_lacks() {
    let rig = Rig::new("sound");
    let doctor = |gl_vendor: &str, flags: &[&str]| {
        let mut doctor = rig.plain_command(MILLRACE);
        // Mesa gives this as GL_VENDOR, and the loader sees PoCL alone.
        doctor.env("force_gl_vendor", gl_vendor);
        doctor.env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd");
        doctor.arg("doctor").args(flags);
        doctor
    };
    let (text, _) = expect_exit(&mut doctor("Intel", &[]), 0);
    assert_says(&text, &["OpenGL is on Intel's GPU, but OpenCL is not", "Millrace will use"]);
    assert!(!text.contains("runs as it is"), "{text}");

    let json = |command: &mut Command, code| -> Value {
        serde_json::from_str(&expect_exit(command, code).0).unwrap()
    };
    let in_software = json(&mut doctor("Mesa", &["--quick", "--json"]), 0);
    assert_eq!(in_software["gl"]["vendor"], "Mesa");
    let untried = &device(&in_software, 0)["sharing"];
    assert!(in_software["gpu_driver"].is_null() && untried.is_null(), "{in_software}");

    let mut without_opencl = doctor("NVIDIA Corporation", &["--quick", "--json"]);
    let diagnosis = json(without_opencl.env("OCL_ICD_VENDORS", rig.folder.path()), 1);
    assert_says(&diagnosis["gpu_driver"]["advice"], &["NVIDIA's GPU"]);
    assert_eq!(diagnosis["advice"][0], diagnosis["gpu_driver"]["advice"]);
}

#[test]
fn the_program_does_not_link_opencl_and_so_starts_without_a_loader() {
    let (libraries, _) = expect_exit(Command::new("ldd").arg(MILLRACE), 0);
    assert!(libraries.contains("libc.so") && !libraries.contains("OpenCL"), "{libraries}");
}

#[test]
fn a_cache_that_pocl_cannot_write_to_is_named_as_the_cause() {
    let rig = Rig::new("sound");
    std::fs::write(rig.path("file"), "").unwrap();
    let mut command = rig.plain_command(MILLRACE);
    command.args(["run", "droplet"]).env("POCL_CACHE_DIR", rig.path("file/cache"));
    assert_says(
        expect_exit(command.env("OCL_ICD_VENDORS", "pocl.icd"), 1).1,
        &["set POCL_CACHE_DIR"],
    );
}
