//! `millrace render`, with no display.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::desktop::{Folder, fails, succeeds, wet_part};
use crate::frames::DAM;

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

    folder.write("old.mp4", "precious");
    let (code, said) = fails(render("old.mp4").env("PATH", folder.path("frames")));
    assert!(code == 1 && said.contains("needs ffmpeg"), "{said}");
    assert_eq!(fails(render("old.mp4").args(["--device", "none such"])).0, 1);
    assert_eq!(folder.read("old.mp4"), "precious");
    assert_eq!(fails(&mut render("film.avi")).0, 2);
}

#[test]
fn a_video_keeps_a_link_and_spares_a_read_only_file() {
    let folder = Folder::new(DAM);
    let render = || folder.millrace("render scene.toml --seconds 0 --size 64x36 -o link.mp4");
    folder.write("films/old.mp4", "old");
    symlink("films/old.mp4", folder.path("link.mp4")).unwrap();
    succeeds(&mut render());
    assert!(folder.path("link.mp4").is_symlink());
    assert_eq!(video_frames(&folder, "films/old.mp4"), 1);

    fs::set_permissions(folder.path("films/old.mp4"), Permissions::from_mode(0o444)).unwrap();
    assert_eq!(fails(&mut render()), (1, "error: can't write link.mp4: it is read-only\n".into()));
}

#[test]
fn a_view_for_study_says_what_its_colours_stand_for() {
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
