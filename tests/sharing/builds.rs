//! The cache of program binaries and the build workers, on a driver that compiles when it builds.

use std::collections::BTreeSet;
use std::fs;

use crate::app::SCENE;
use crate::rig::{MILLRACE, Rig};

/// What a short run did.
struct Run {
    checkpoint: Vec<u8>,
    compiled: usize,
    loaded: usize,
    /// How many processes compiled anything.
    compilers: usize,
}

fn run(rig: &Rig, drivers: &str, workers: &str) -> Run {
    fs::write(rig.path("scene.toml"), SCENE).unwrap();
    fs::write(rig.path("double.log"), "").unwrap();
    let mut command = rig.command(MILLRACE);
    command.args("run scene.toml --steps 5 --checkpoint end.checkpoint --overwrite".split(' '));
    command.env("OPENCL_DOUBLE", drivers).env("MILLRACE_BUILD_WORKERS", workers);
    rig.run(command.current_dir(&rig.folder), 0);
    let compiled = rig.events("compiled");
    Run {
        checkpoint: fs::read(rig.path("end.checkpoint")).unwrap(),
        compiled: compiled.len(),
        loaded: rig.count("binary"),
        compilers: BTreeSet::from_iter(compiled.iter().map(|(process, _)| process)).len(),
    }
}

#[test]
fn programs_are_compiled_once_for_each_driver_and_again_if_they_are_damaged() {
    let rig = Rig::new("apple");
    let cold = run(&rig, "apple", "2");
    assert!(cold.compiled > 8 && cold.compilers > 1, "{} in {}", cold.compiled, cold.compilers);
    let programs = cold.compiled;
    let expect = |drivers, compiled, loaded| {
        let next = run(&rig, drivers, "0");
        assert_eq!([next.compiled, next.loaded], [compiled, loaded], "on {drivers}");
        assert!(next.checkpoint == cold.checkpoint, "the result differs on {drivers}");
    };
    expect("apple", 0, programs);

    let entries = fs::read_dir(rig.path("cache/millrace/builds")).unwrap();
    let entries = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    fs::write(&entries[0], "damaged").unwrap();
    fs::copy(&entries[1], &entries[2]).unwrap();
    expect("apple", 2, programs - 2);
    expect("apple+no-binaries", programs, 0);
    expect("amd-linux", programs, 0);
    expect("apple", 0, programs);
}
