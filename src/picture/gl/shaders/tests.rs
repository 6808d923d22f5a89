//! The shaders against glslang, Khronos's reference compiler. Drivers accept more than GLSL allows,
//! and no two accept the same.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{DIALECT, FRAME, borrowed, sources};
use crate::picture::gl::program::{
    CONSERVATIVE_DEPTH, PLAIN, join, name_files, uses_conservative_depth,
};
use crate::picture::{overlay, raster, traced};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Compiles and links a vertex shader and a fragment shader. An error holds the log.
fn glslang(stages: [String; 2]) -> Result<(), String> {
    let (folder, names) = (tempfile::tempdir().unwrap(), ["shader.vert", "shader.frag"]);
    for (name, text) in names.into_iter().zip(stages) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new("glslangValidator");
    let output = command.arg("-l").args(names).current_dir(&folder).output();
    let output = output.expect("glslangValidator is installed, from Debian's glslang-tools");
    output.status.success().then_some(()).ok_or(String::from_utf8_lossy(&output.stdout).into())
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn glslang_accepts_every_program() {
    // glslang knows conservative depth only as the part of GLSL 4.20 that it became.
    let conservative = CONSERVATIVE_DEPTH.replace("330", "420");
    let programs = [
        raster::Shaders::FILES,
        raster::backdrop::Shaders::FILES,
        raster::solids::Shaders::FILES,
        overlay::chequer::Shaders::FILES,
        raster::preview::Shaders::FILES,
        traced::Shaders::FILES,
        overlay::arrows::Shaders::FILES,
    ]
    .concat();
    for program in &programs {
        let sources = sources(None, program).unwrap();
        let files = borrowed(&sources);
        let variant = uses_conservative_depth(&files).then_some(&*conservative);
        for preamble in [PLAIN].into_iter().chain(variant) {
            if let Err(log) = glslang(["VERTEX", "FRAGMENT"].map(|it| join(preamble, it, &files))) {
                let names = Vec::from_iter(program.iter().map(|(name, _)| name));
                panic!("{names:?} after {preamble:?}:\n{}", name_files(&log, &files));
            }
        }
    }

    let shaders = Path::new(REPOSITORY).join("shaders");
    let checked =
        programs.concat().into_iter().chain([DIALECT, FRAME]).map(|(name, _)| shaders.join(name));
    assert_eq!(BTreeSet::from_iter(checked), BTreeSet::from_iter(files_under(&shaders)));
}

#[test]
fn glslang_accepts_the_shaders_of_the_doctor_and_the_examples() {
    for folder in ["src/display", "examples"] {
        let mut checked = 0;
        for path in files_under(&Path::new(REPOSITORY).join(folder)) {
            let code = fs::read_to_string(&path).unwrap();
            let stages = ["VERTEX", "FRAGMENT"].map(|stage| {
                let (_, rest) = code.split_once(&format!("const {stage}_SHADER: &str = \""))?;
                Some(rest.split_once('"')?.0.to_owned())
            });
            let [Some(vertex), Some(fragment)] = stages else {
                assert!(!code.contains("#version"), "{} has other shaders", path.display());
                continue;
            };
            glslang([vertex, fragment]).unwrap_or_else(|log| panic!("{}:\n{log}", path.display()));
            checked += 1;
        }
        assert!(checked > 0, "{folder} has no shader");
    }
}

#[test]
fn glslang_refuses_what_glsl_330_lacks() {
    let check = |fragment| glslang(["void main() {}", fragment].map(|it| format!("{PLAIN}\n{it}")));
    assert_eq!(check("void main() {}"), Ok(()));
    assert!(check("layout(depth_greater) out float gl_FragDepth; void main() {}").is_err());
}
