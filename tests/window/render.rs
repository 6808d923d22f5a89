//! `millrace render`, with no display.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::desktop::{Folder, WEIGHTLESS, fails, succeeds, wait_until, wet_part};
use crate::frames::{DAM, STALL};
use crate::running::Running;

/// It begins as an MP4 does.
const OLD_VIDEO: &str = "....ftyp, and precious";

pub fn video_frames(folder: &Folder, name: &str) -> usize {
    let mut probe = Command::new("ffprobe");
    probe.args("-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0".split(' '));
    succeeds(probe.arg(folder.path(name))).trim().parse().unwrap()
}

#[test]
fn it_draws_an_image_a_folder_and_a_video() {
    let folder = Folder::new(DAM);
    let render = |output: &str| {
        let mut command =
            folder.millrace("render scene.toml --seconds 0.2 --fps 25 --size 161x91 --output");
        command.arg(output);
        command
    };
    succeeds(&mut render("last.png"));
    succeeds(&mut render("frames/"));
    assert_eq!(fs::read_dir(folder.path("frames")).unwrap().count(), 6);
    let last = folder.image("last.png");
    assert!(wet_part(&last).0 > 0.03 && last.dimensions() == (161, 91));
    assert!(
        folder.image("frames/frame_00005.png") == last
            && folder.image("frames/frame_00000.png") != last
    );
    assert!(fails(&mut render("frames/")).1.contains("earlier run"));

    // No shell sees the name.
    succeeds(&mut render("a; $b 'c'.MP4"));
    assert_eq!(video_frames(&folder, "a; $b 'c'.MP4"), 6);
    let mut probe = Command::new("ffprobe");
    probe.args(["-v", "error", "-of", "csv=p=0", "-show_entries"]);
    probe.arg("stream=color_space,color_transfer,color_primaries");
    assert_eq!(succeeds(probe.arg(folder.path("a; $b 'c'.MP4"))).trim(), "bt709,bt709,bt709");

    folder.write("old.mp4", OLD_VIDEO);
    let (code, said) = fails(render("old.mp4").env("PATH", folder.path("frames")));
    assert!(code == 1 && said.contains("needs ffmpeg"), "{said}");
    assert_eq!(fails(render("old.mp4").args(["--device", "none such"])).0, 1);
    assert_eq!(folder.read("old.mp4"), OLD_VIDEO);
    assert_eq!(fails(&mut render("film.avi")).0, 2);
}

#[test]
fn a_video_keeps_a_link_and_spares_a_read_only_file() {
    let folder = Folder::new(DAM);
    let render = || folder.millrace("render scene.toml --seconds 0 --size 64x36 -o link.mp4");
    folder.write("films/old.mp4", OLD_VIDEO);
    symlink("films/old.mp4", folder.path("link.mp4")).unwrap();
    succeeds(&mut render());
    assert!(folder.path("link.mp4").is_symlink());
    assert_eq!(video_frames(&folder, "films/old.mp4"), 1);

    fs::set_permissions(folder.path("films/old.mp4"), Permissions::from_mode(0o444)).unwrap();
    assert_eq!(fails(&mut render()), (1, "error: can't write link.mp4: it is read-only\n".into()));
}

/// A render whose `ffmpeg` is this script, in which `ffmpeg` is the real one.
fn with_encoder(folder: &Folder, script: &str, arguments: &str) -> Command {
    folder.write("bin/ffmpeg", &format!("#!/bin/sh\nPATH=${{PATH#*:}}\n{script}\n"));
    fs::set_permissions(folder.path("bin/ffmpeg"), Permissions::from_mode(0o755)).unwrap();
    let mut command = folder.millrace(&format!("render scene.toml -o old.mp4 {arguments}"));
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    command.env("PATH", path);
    command
}

fn drafts(folder: &Folder) -> usize {
    let entries = fs::read_dir(folder.path("")).unwrap().flatten();
    entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "part")).count()
}

#[test]
fn a_video_that_is_not_whole_replaces_nothing_whatever_ffmpeg_says() {
    let folder = Folder::new(DAM);
    folder.write("old.mp4", OLD_VIDEO);
    // A limit on file size stands in for the disk.
    let full = "trap '' XFSZ; ulimit -f 1; ffmpeg \"$@\"; exit 0";
    let cut = "ffmpeg \"$@\" || exit; for last; do :; done; [ $last = - ] || truncate -s -1 $last";
    for (script, cause) in [
        (full, "File too large"),
        (cut, "left the video incomplete"),
        ("echo \"Unknown encoder 'h264'\" >&2; exit 1", "libx264 or OpenH264"),
        (r"printf 'caf\351 closed' >&2; exit 3", "caf\u{fffd} closed"),
    ] {
        let (code, said) = fails(&mut with_encoder(&folder, script, "--seconds 0.05 --size 64x36"));
        assert!(code == 1 && said.contains("old.mp4") && said.contains(cause), "{said}");
        assert_eq!((folder.read("old.mp4").as_str(), drafts(&folder)), (OLD_VIDEO, 0));
    }
}

#[test]
fn a_render_that_is_stopped_is_kept_beside_the_older_one() {
    let folder = Folder::new(DAM);
    folder.write("old.mp4", OLD_VIDEO);
    let script = "head -c 13824 >start; touch fed; cat start - | ffmpeg \"$@\"";
    let script = format!("case $* in *framecrc*) exec ffmpeg \"$@\";; esac; {script}");
    let mut running = Running::start(with_encoder(&folder, &script, "--seconds 1e5 --size 64x36"));
    running.wait_until("two frames", |_| folder.path("fed").exists());
    running.signal("HUP");
    assert_eq!(running.end().status.code(), Some(1));
    assert_eq!(folder.read("old.mp4"), OLD_VIDEO);
    assert!(video_frames(&folder, "old-partial-1.mp4") >= 2);
}

#[test]
fn a_folder_takes_one_film_at_a_time() {
    let folder = Folder::new(DAM);
    let render = |seconds| {
        folder.millrace(&format!("render scene.toml --seconds {seconds} --size 64x36 -o frames/"))
    };
    let mut first = Running::start(render(100_000));
    // The folder is taken before there is any frame in it.
    first.wait_until("the folder", |_| folder.path("frames/.millrace-pictures.lock").exists());
    assert!(fails(&mut render(0)).1.contains("another run is writing frames into frames/"));
}

#[test]
fn a_second_ctrl_c_ends_a_render_whose_encoder_has_stalled() {
    let folder = Folder::new(DAM);
    folder.write("old.mp4", OLD_VIDEO);
    // It stalls after two frames, and by then the program listens.
    let script = "head -c 13824 >/dev/null; echo $$ >pid.new; mv pid.new pid; exec sleep 600";
    let mut running = Running::start(with_encoder(&folder, script, "--seconds 1e5 --size 64x36"));
    running.wait_until("the stall", |_| folder.path("pid").exists());
    running.signal("INT");
    running.wait_until("an answer", |said| said.contains("press Ctrl-C again"));
    running.signal("INT");
    assert_eq!(running.end().status.code(), Some(1));
    assert_eq!((folder.read("old.mp4").as_str(), drafts(&folder)), (OLD_VIDEO, 0));
    // An ended process has no command line, whether or not it has been reaped.
    let command_line = format!("/proc/{}/cmdline", folder.read("pid").trim());
    wait_until("ffmpeg ends", || {
        fs::read(&command_line).unwrap_or_default().is_empty().then_some(())
    });
}

#[test]
fn a_second_ctrl_c_ends_a_run_or_a_render_whose_kernel_has_stalled() {
    let folder = Folder::new(DAM);
    folder.write("stall.cl", STALL);
    for (arguments, last_frame) in [
        ("run scene.toml --export out --fps 50", "out/frame_00001.csv"),
        ("render scene.toml --size 64x36 -o frames/", "frames/frame_00001.png"),
        ("render scene.toml --size 64x36 --fps 5 -o first/", "first/frame_00000.png"),
    ] {
        let mut running = Running::start(folder.millrace(&format!("{arguments} --force stall.cl")));
        running.wait_until(last_frame, |_| folder.path(last_frame).exists());
        std::thread::sleep(std::time::Duration::from_millis(300));
        running.signal("INT");
        running.wait_until("an answer", |said| said.contains("press Ctrl-C again"));
        running.signal("INT");
        let ended = running.end();
        assert_eq!(ended.status.code(), Some(1));
        assert!(ended.stderr.ends_with(b"without saving\n"), "it had not stalled");
    }
}

#[test]
fn a_false_colour_view_says_what_its_colours_stand_for() {
    let arguments = "--seconds 0 --size 64x36 -o a.png --set look.style=pressure";
    let folder = Folder::new(DAM);
    let ended = folder.millrace(&format!("render scene.toml {arguments}")).output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    // ρgh is 9,418 Pa, which is rounded to one digit.
    assert!(said.contains("Pressure, Pa: the colours run from 0 to 9000\n"), "{said}");
}

#[test]
fn foam_is_the_same_on_gl_3_3_where_nothing_is_drawn_indirectly() {
    let folder = Folder::new(DAM);
    let render = |arguments: &str| {
        folder.millrace(&format!("render scene.toml --seconds 0.8 --size 240x135 {arguments}"))
    };
    succeeds(&mut render("-o indirect.png"));
    succeeds(&mut render("-o bare.png --set look.foam=0"));
    let old_gl = [
        ("MESA_GL_VERSION_OVERRIDE", "3.3"),
        ("MESA_EXTENSION_OVERRIDE", "-GL_ARB_draw_indirect -GL_ARB_conservative_depth"),
    ];
    succeeds(render("-o clipped.png").envs(old_gl));
    assert!(folder.image("indirect.png") != folder.image("bare.png"), "there is no foam");
    assert!(folder.image("indirect.png") == folder.image("clipped.png"));
}

#[test]
fn samples_trace_by_the_light_of_a_panorama_into_an_exr() {
    let folder = Folder::new(DAM);
    let sky = image::Rgb32FImage::from_pixel(16, 8, image::Rgb([0.2, 7.0, 0.2]));
    sky.save(folder.path("green sky.exr")).unwrap();
    let render = |sky: &str| {
        let mut command = folder.millrace(
            "render scene.toml --seconds 0.1 --size 48x27 --samples 2 -o a.exr --report - \
             --set look.quality=low --set time_scale=0.001 --set",
        );
        command.arg(format!("look.environment='{sky}'"));
        command
    };
    let report: serde_json::Value =
        serde_json::from_str(&succeeds(&mut render("green sky.exr"))).unwrap();
    assert_eq!(report["frames"], 7, "slow motion adds frames that nobody sees");
    let light = image::open(folder.path("a.exr")).unwrap().into_rgb32f();
    assert!(light.pixels().all(|pixel| pixel[1] > 5.0 * pixel[0]), "it is not lit in green");
    assert!(light.pixels().any(|pixel| pixel[1] > 1.0), "nothing is brighter than white");

    folder.write("cut.hdr", "#?RADIANCE\n");
    for name in ["cut.hdr", "none.exr"] {
        let (code, said) = fails(&mut render(name));
        assert!(code == 1 && said.contains(name), "{said}");
    }
}

#[test]
fn a_video_follows_the_tracks_of_the_camera_and_of_the_time_scale() {
    let tracks = "track = [
    { key = 'camera.target.x', points = [[0, 0.8], [0.2, 1.4]] },
    { key = 'time_scale', points = [[0.09, 1], [0.1, 0.5]] },
]\n";
    let folder = Folder::new(&format!("{tracks}{WEIGHTLESS}"));
    succeeds(
        &mut folder.millrace("render scene.toml --seconds 0.2 --fps 20 --size 160x90 -o film/"),
    );
    assert_eq!(fs::read_dir(folder.path("film")).unwrap().count(), 1 + 2 + 4);
    let [first, last] =
        [0, 6].map(|n| wet_part(&folder.image(&format!("film/frame_0000{n}.png"))).1[0]);
    assert!((first - 0.5).abs() < 0.02 && last < 0.43, "{first} to {last}");
}

#[test]
fn a_scene_without_liquid_is_only_for_the_window() {
    let folder = Folder::new("tank.size = [1, 1, 1]");
    for command in ["run scene.toml", "render scene.toml -o a.png"] {
        let (code, said) = fails(&mut folder.millrace(command));
        assert!(code == 1 && said.contains("scene.toml has no fluid: add a [[fluid]]"), "{said}");
    }
}
