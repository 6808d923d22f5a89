//! Other people's drivers, as the double plays them. See `tests/double/src/personalities.rs`.

use std::time::Instant;

use millrace::compute::{Buffer, Device, Queue};

use crate::compute::context;
use crate::gl::build;
use crate::rig::on_double;

#[test]
fn compute_units_become_the_cores_of_the_data_sheets() {
    on_double("apple,amd-windows,amd-linux,intel-xe2,intel-xe", || {
        let gpus = &Device::all().unwrap()[1..];
        assert_eq!(Vec::from_iter(gpus.iter().map(Device::compute_units)), [8, 6, 20, 64, 96]);
        assert_eq!(Vec::from_iter(gpus.iter().map(Device::cores)), [8.0, 12.0, 40.0, 8.0, 6.0]);
    });
    on_double("rusticl-iris", || {
        assert_eq!(Device::all().unwrap().len(), 1);
        // SAFETY: this process runs only this test, and PoCL has no work.
        unsafe { std::env::set_var("RUSTICL_ENABLE", "iris") };
        assert_eq!(Device::all().unwrap()[1].cores(), 6.0);
    });
}

#[test]
fn apple_clears_a_buffer_only_if_it_is_asked_for_the_event() {
    on_double("apple", || {
        let queue = Queue::new(&context()).unwrap();
        let buffer = queue.upload(&[7u8; 3]).unwrap();
        let (raw, zero, none) = (queue.as_raw(), [0u8].as_ptr().cast(), std::ptr::null_mut());
        // SAFETY: the queue and the buffer are alive.
        let code = unsafe {
            cl_sys::clEnqueueFillBuffer(raw, buffer.as_raw(), zero, 1, 0, 3, 0, none, none)
        };
        assert_ne!(code, 0);
        queue.clear(&buffer).unwrap();
        assert_eq!(queue.read(&buffer, 0, 3).unwrap(), [0; 3]);
    });
}

#[test]
fn apples_ticks_become_real_time() {
    const SLOW: &str = "kernel void slow(global uint *x) {
        for (int i = 0; i < 20000000; i++) x[0] = (x[0] ^ x[0] >> 7) * 69069 + 1;
    }";
    on_double("apple", || {
        let context = context();
        assert_eq!(context.device().name(), "Apple M1");
        let (queue, buffer) =
            (Queue::new(&context).unwrap(), Buffer::<u32>::new(&context, 1).unwrap());
        let slow = build(&context, SLOW).kernel("slow").unwrap();
        let share_of_the_wait = |_| {
            let start = Instant::now();
            queue.start_timing();
            queue.run(&slow, 1, &[&buffer]).unwrap();
            queue.stop_timing().unwrap()[0].1.div_duration_f64(start.elapsed())
        };
        // A busy host only lowers the share. Ticks that are taken for nanoseconds give 0.024 at most.
        let share = (0..5).map(share_of_the_wait).fold(0.0, f64::max);
        assert!((0.5..1.01).contains(&share), "{share}");
    });
}

#[cfg(feature = "app")]
mod app {
    use std::sync::LazyLock;

    use image::RgbImage;
    use serde_json::Value;

    use crate::app::app;
    use crate::rig::{Rig, assert_says};

    /// Plays a few frames in the window, and returns the report, the log and the last picture.
    fn play(rig: &Rig, flags: &str, variables: &[(&str, &str)]) -> (Value, String, RgbImage) {
        let flags = format!(
            "--frames 6 --report - --screenshot last.png --set look.renderer=screen {flags}"
        );
        let (report, log) = rig.run(app(rig, &flags).envs(variables.iter().copied()), 0);
        let picture = image::open(rig.path("last.png")).unwrap().into_rgb8();
        (serde_json::from_str(&report).unwrap(), log, picture)
    }

    /// The picture from a GPU that has no quirks and none of their limits, and that shares nothing.
    static REFERENCE: LazyLock<RgbImage> = LazyLock::new(|| {
        let rig = Rig::new("fast").with_x11();
        let (_, _, picture) = play(&rig, "--sharing copy", &[]);
        let (_, _, still) = play(&rig, "--sharing copy --set gravity=[0,0,0]", &[]);
        assert!(picture != still, "no water is seen");
        picture
    });

    fn shares(personality: &str, variables: &[(&str, &str)], device: &str, sync: &str) -> Rig {
        let rig = Rig::new(personality).with_x11();
        let (report, log, picture) = play(&rig, "", variables);
        assert_eq!([&report["device"], &report["mechanism"]], [device, "gl_sharing"], "{log}");
        assert_says(log, &[&format!("shares with OpenGL (sync: {sync})")]);
        assert!(report["host_bytes_per_frame"].as_f64().unwrap() < 1024.0, "{report}");
        assert_eq!(report["errors"], Value::Array(Vec::new()));
        assert!(!report["warnings"].to_string().contains("the Open"), "{report}");
        assert!(rig.count("release") >= 6);
        assert!(picture == *REFERENCE, "the picture differs");
        rig
    }

    #[test]
    fn a_scripted_picture_goes_by_what_the_devices_report() {
        for (personality, tier) in [
            ("sound", "Low"),
            ("apple", "Medium"),
            ("amd-windows", "Medium"),
            ("intel-xe2", "Medium"),
            ("amd-linux", "Traced"),
        ] {
            let rig = Rig::new(personality).with_x11();
            let (_, log) = rig.run(&mut app(&rig, "--frames 0 -v"), 0);
            assert_says(log, &[&format!("the devices suit the tier {tier}")]);
        }
    }

    #[test]
    fn on_apple() {
        shares("apple", &[], "Apple M1", "implicit");
    }

    #[test]
    fn on_amd_under_windows() {
        // Only on Windows does the app ask for a context that is not robust.
        shares("amd-windows+plain-gl", &[], "gfx1035", "implicit");

        let (report, log, picture) = play(&Rig::new("amd-windows").with_x11(), "", &[]);
        assert_eq!([&report["device"], &report["sharing"]], ["gfx1035", "copy"]);
        assert_says(log, &["clCreateContext failed"]);
        assert!(picture == *REFERENCE, "the picture differs");
    }

    #[test]
    fn on_amd_under_linux() {
        shares("amd-linux", &[], "gfx1031", "finish");
    }

    #[test]
    fn on_intel() {
        shares("intel-xe2", &[], "Intel(R) Arc(TM) Graphics", "finish");
    }

    #[test]
    fn on_rusticl() {
        let device = "Mesa Intel(R) Xe Graphics (TGL GT2)";
        let rig = shares("rusticl-iris", &[("RUSTICL_ENABLE", "iris")], device, "finish");
        assert_eq!(rig.count("stall"), 0);
    }
}
