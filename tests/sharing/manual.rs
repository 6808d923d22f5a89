//! What docs/sharing.md tells a programmer to write.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::rig::{cargo, expect_exit};

fn first_block(language: &str) -> &'static str {
    let (_, rest) =
        include_str!("../../docs/sharing.md").split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_dependency_line_and_the_first_program_compile() {
    let (repository, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let engine = folder.path().join("engine");
    symlink(repository, folder.path().join("millrace")).unwrap();
    fs::create_dir_all(engine.join("src")).unwrap();
    // With the same versions and profile, the dependencies need no second check.
    fs::copy(repository.join("Cargo.lock"), engine.join("Cargo.lock")).unwrap();
    let manifest = "[package]\nname = 'engine'\nedition = '2024'\n\
                    [profile.dev]\nopt-level = 1\ndebug = false\n[dependencies]\n";
    fs::write(engine.join("Cargo.toml"), manifest.to_owned() + first_block("toml")).unwrap();
    let program = format!(
        "use millrace::{{compute::*, interop::{{self, Flow, Interop, Options}}}};
         pub fn run(count: usize, kernel: Kernel, draw: fn(std::num::NonZeroU32))
             -> interop::Result<()> {{ {} Ok(()) }}",
        first_block("rust")
    );
    fs::write(engine.join("src/lib.rs"), program).unwrap();

    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut check = cargo();
    check.args(["check", "--offline", "--target-dir"]).arg(target).current_dir(engine);
    expect_exit(&mut check, 0);
}
