//! The files that `millrace render` makes for a compositor.

use std::process::Command;

use crate::desktop::{Folder, fails, succeeds};
use crate::frames::DAM;

fn render(folder: &Folder, arguments: &str) -> Command {
    let look = "--set look.transparent=true --set look.quality=low --set look.environment=white";
    folder.millrace(&format!(
        "render scene.toml --seconds 0.04 --fps 25 --size 65x37 {look} {arguments}"
    ))
}

#[test]
fn alpha_reaches_a_png_and_a_mov_and_other_formats_say_that_they_lose_it() {
    let folder = Folder::new(DAM);
    succeeds(&mut render(&folder, "-o last.png"));
    let last = image::open(folder.path("last.png")).unwrap().into_rgba8();
    assert!(last[(0, 0)][3] == 0 && last.pixels().filter(|pixel| pixel[3] == 255).count() > 100);

    succeeds(&mut render(&folder, "-o film.mov"));
    let mut decode = Command::new("ffmpeg");
    decode.arg("-i").arg(folder.path("film.mov")).args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
    let frames = decode.output().unwrap().stdout;
    assert_eq!(frames.len(), 2 * last.len());
    for (seen, sent) in frames[last.len()..].chunks(4).zip(last.pixels()) {
        let channels = if sent[3] == 255 { 0..4 } else { 3..4 };
        assert!(
            channels.into_iter().all(|it| seen[it].abs_diff(sent[it]) <= 8),
            "{seen:?} for {sent:?}"
        );
    }

    for name in ["flat.jpg", "flat.mp4"] {
        let ended = render(&folder, &format!("-o {name}")).output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.success() && said.contains(&format!("{name} has no alpha")), "{said}");
    }
}

#[test]
fn a_folder_of_exr_files_carries_the_passes() {
    let ball = "[[solid]]\nname = 'liquid'\nsphere = { center = [1.6, 0.3, 0.4], radius = 0.2 }";
    let folder = Folder::new(&format!("{DAM}{ball}"));
    succeeds(&mut render(
        &folder,
        "-o frames/ --format exr --samples 1 --passes depth,normal,motion,masks",
    ));
    let image =
        exr::prelude::read_first_flat_layer_from_file(folder.path("frames/frame_00001.exr"))
            .unwrap();
    let names =
        Vec::from_iter(image.layer_data.channel_data.list.iter().map(|it| it.name.to_string()));
    let masks = "mask_liquid.A mask_liquid_2.A";
    let ranks =
        [0, 1, 2].map(|at| ["A", "B", "G", "R"].map(|it| format!("CryptoObject0{at}.{it}")));
    let ranks = ranks.concat().join(" ");
    assert_eq!(
        names.join(" "),
        format!("A B {ranks} G R Z {masks} motion.X motion.Y normal.X normal.Y normal.Z")
    );

    for (arguments, code, message) in [
        ("-o frames/ --format exr", 1, "earlier run"),
        ("-o a.png --passes depth", 2, "--passes needs an .exr"),
        ("-o a.mp4 --format exr", 2, "--format is for a folder"),
        ("-o a.exr --passes colour", 2, "depth, normal, motion, masks"),
        ("-o a.exr --passes depth --set look.style=speed", 1, "--passes needs `look.style"),
    ] {
        let (found, said) = fails(&mut render(&folder, arguments));
        assert!(found == code && said.contains(message), "{arguments}: {found}, {said}");
    }
}
