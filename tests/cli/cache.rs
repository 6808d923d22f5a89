//! The cache folder.

use std::{env, fs};

use crate::support::{EVERYTHING, TestDir, exits_with};

/// Runs a scene with a mesh, and returns its end and whether a distance field came from the cache.
fn run(dir: &TestDir, cache: &str) -> (Vec<u8>, bool) {
    // PoCL keeps its own cache, which would otherwise move too.
    let usual = env::var_os("POCL_CACHE_DIR").map(Into::into);
    let pocl = usual.unwrap_or_else(|| dirs::cache_dir().unwrap().join("pocl/kcache"));
    let mut command =
        dir.command("run all.toml --steps 3 --checkpoint end.checkpoint --overwrite -v");
    command.env("XDG_CACHE_HOME", dir.path(cache)).env("POCL_CACHE_DIR", pocl);
    let said = exits_with(0, command.env("MILLRACE_BUILD_WORKERS", "0").output().unwrap());
    (dir.read("end.checkpoint"), said.messages.contains("a distance field is read from the cache"))
}

#[test]
fn a_field_gives_the_same_run_whether_it_is_new_cached_damaged_or_cannot_be_kept() {
    let dir = TestDir::new();
    dir.write("all.toml", EVERYTHING);
    let (first, _) = run(&dir, "cache");
    assert!(run(&dir, "cache") == (first.clone(), true));

    let entries = dir.list("cache/millrace/builds");
    assert!(!entries.is_empty());
    for entry in entries.iter().map(|name| dir.path("cache/millrace/builds").join(name)) {
        let mut bytes = fs::read(&entry).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(entry, bytes).unwrap();
    }
    assert!(run(&dir, "cache") == (first.clone(), false));
    assert!(run(&dir, "cache") == (first.clone(), true));

    dir.write("file", "This can't be a folder.");
    assert!(run(&dir, "file") == (first, false));
}

#[test]
fn a_count_of_workers_that_is_no_number_is_refused() {
    let dir = TestDir::new();
    let mut command = dir.command("run falling.toml");
    let said = exits_with(1, command.env("MILLRACE_BUILD_WORKERS", "many").output().unwrap());
    assert!(said.messages.contains("MILLRACE_BUILD_WORKERS must be a count"), "{}", said.messages);
}
