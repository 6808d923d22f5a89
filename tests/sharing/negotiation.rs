//! Negotiation, against each way in which a real driver has misbehaved. PoCL is always platform 0,
//! and ends the process if it is ever asked to wrap a buffer.

use millrace::interop::{Flow, Format, Interop, Options, Sharing, SyncMode};

use crate::gl::{Gl, kernel};
use crate::rig::{Case, Rig, assert_says, in_own_process, on_double};

/// Negotiates, sees that a kernel's work reaches GL, and hands the result to `check`.
fn negotiated(drivers: &str, options: Options, device: &str, check: impl Fn(&Interop)) -> Case {
    let body = || {
        let gl = Gl::new();
        let interop = Interop::negotiate(&options).unwrap();
        assert_says(interop.context().device().name(), &[device]);
        check(&interop);

        let mut buffer = interop.buffer::<u32>(2, Flow::ToGl).unwrap();
        let acquired = interop.acquire(&mut buffer).unwrap();
        let count_from = kernel(interop.context(), "count_from");
        interop.queue().run(&count_from, 2, &[acquired.objects(), &5u32]).unwrap();
        acquired.release().unwrap();
        assert_eq!(gl.read::<u32>(buffer.gl_name(), 2), [5, 6]);
    };
    in_own_process(drivers, &format!("{drivers} {options:?}"), body).check_log(Rig::assert_clean)
}

fn shares(interop: &Interop) {
    assert_eq!(interop.copy_reason(), None);
}

fn copies_because(phrases: &[&str]) -> impl Fn(&Interop) {
    move |interop| assert_says(interop.copy_reason().expect("it copies"), phrases)
}

#[test]
fn a_driver_of_gls_vendor_shares_without_listing_the_extension() {
    negotiated("unadvertised", Options::default(), "double (unadvertised)", shares);
}

#[test]
fn a_strangers_unadvertised_platform_is_queried_only_when_it_is_named() {
    let never = copies_because(&["does not list cl_khr_gl_sharing"]);
    negotiated("stranger+unadvertised+crash-query", Options::default(), "double", never)
        .check_log(|rig| assert_eq!(rig.count("query"), 0));
    negotiated("stranger+unadvertised", Options::default().device("stranger"), "double", shares);
}

#[test]
fn pocl_names_no_device_and_so_is_never_asked_to_wrap() {
    let reason = copies_because(&["does not share with OpenGL"]);
    negotiated("sound", Options::default().device("0"), "", reason);
}

#[test]
fn a_failure_at_any_stage_falls_back_with_its_reason() {
    for (drivers, phrases) in [
        ("wrong-gpu", &["another device, llvmpipe", "(-1000)", "DRI_PRIME=1"][..]),
        ("fast+intel+unadvertised+crash-query", &["another device, llvmpipe", "DRI_PRIME=1"]),
        ("other-maker", &["another device, llvmpipe", "(-34)", "DRI_PRIME=1"]),
        ("glx-only", &["CL_INVALID_OPERATION (-59)", "GLX and not EGL", "XWayland"]),
        ("no-context", &["clCreateContext failed with CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"]),
        ("no-wrap", &["clCreateFromGLBuffer failed with CL_INVALID_GL_OBJECT (-60) while sharing"]),
        ("9999", &["clEnqueueAcquireGLObjects failed with an error that no header names (-9999)"]),
        ("blind", &["the self-test failed", "256 of 256"]),
    ] {
        negotiated(drivers, Options::default(), drivers, copies_because(phrases));
    }
}

#[test]
fn a_rusticl_that_does_not_share_is_told_what_it_lacks() {
    let reason = copies_because(&["Rusticl shares only from Mesa 24.0"]);
    negotiated("rusticl+unadvertised+wrong-gpu", Options::default(), "double", reason);
}

#[test]
fn every_platform_is_tried() {
    let drivers = "wrong-gpu,no-wrap,unavailable,blind,sound";
    negotiated(drivers, Options::default(), "double (sound)", shares)
        .check_log(|rig| assert_eq!(rig.count("query"), 4));
}

#[test]
fn a_much_faster_gpu_is_worth_a_copy_unless_sharing_is_demanded() {
    let drivers = "sound,fast+wrong-gpu";
    let both = copies_because(&[
        "shares with double (sound)",
        "(fast+wrong-gpu) is much faster",
        "DRI_PRIME",
    ]);
    negotiated(drivers, Options::default(), "double (fast+wrong-gpu)", both);
    negotiated(drivers, Options::default().sharing(Sharing::Shared), "double (sound)", shares);
}

#[test]
fn demanding_to_share_fails_rather_than_copy() {
    on_double("blind", || {
        let _gl = Gl::new();
        let refusal = Interop::negotiate(&Options::default().sharing(Sharing::Shared)).unwrap_err();
        assert_says(refusal, &["cannot share", "double (blind): the self-test failed"]);
    });
}

#[test]
fn asking_to_copy_never_tries_to_share() {
    let options = Options::default().sharing(Sharing::Copy);
    negotiated("crash-query", options, "double", copies_because(&["asked for"]));
}

#[test]
fn a_driver_that_lists_events_and_ignores_them_shares_by_finishing() {
    negotiated("events+unordered", Options::default(), "double", |interop| {
        assert_eq!(interop.sync(), Some(SyncMode::Finish), "{interop:?}");
    });
    negotiated("events+blind", Options::default(), "double", copies_because(&["256 of 256"]));
}

#[test]
fn textures_that_fail_either_way_leave_buffers_their_implicit_sync() {
    negotiated("events+no-textures", Options::default(), "double", |interop| {
        assert!(!interop.texture(1, 1, Format::Rgba8, Flow::ToGl).unwrap().is_shared());
        assert_eq!(interop.sync(), Some(SyncMode::Implicit));
    });
}

#[test]
fn sync_is_implicit_only_where_it_can_be_trusted_and_can_be_forced() {
    let syncs = |mode| move |interop: &Interop| assert_eq!(interop.sync(), Some(mode));
    negotiated("intel", Options::default(), "double", syncs(SyncMode::Finish));
    negotiated(
        "events",
        Options::default().sync(SyncMode::Finish),
        "double",
        syncs(SyncMode::Finish),
    );

    // The double logs breaches, which shows that neither side was finished.
    let forced = in_own_process("sound", "forced", || {
        let _gl = Gl::new();
        let interop = Interop::negotiate(&Options::default().sync(SyncMode::Implicit)).unwrap();
        syncs(SyncMode::Implicit)(&interop);
    });
    forced.check_log(|rig| assert_eq!(rig.count("breach: missing sync"), 2));
}
