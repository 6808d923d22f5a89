//! Hashes the sources that a result can depend on. The version's number doesn't change with each of them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3Default;

const SOURCES: [&str; 6] =
    ["../Cargo.lock", "../assets", "../kernels", "../src", "millrace", "src"];

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    SOURCES.iter().try_for_each(|source| list(Path::new(source), &mut files))?;
    let mut hasher = Xxh3Default::new();
    for file in files {
        println!("cargo::rerun-if-changed={}", file.display());
        // Git may have changed the line endings, and the machines of a cluster must agree.
        let mut bytes = fs::read(file)?;
        bytes.retain(|byte| *byte != b'\r');
        hasher.update(&bytes);
    }
    println!("cargo::rustc-env=SOURCE_HASH={:032x}", hasher.digest128());
    Ok(())
}

fn list(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Editors, Python and `maturin develop` leave these among the sources.
    if [".", "__pycache__", "_native."].iter().any(|start| name.starts_with(start)) {
        return Ok(());
    }
    if path.is_file() {
        files.push(path.into());
        return Ok(());
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries: Vec<_> = entries.collect::<io::Result<_>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| list(entry, files))
}
