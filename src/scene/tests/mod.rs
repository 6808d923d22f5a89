mod reading;
mod saving;

use std::path::{Path, PathBuf};

use super::{Models, SceneFile};

pub const EVERYTHING: &str = include_str!("../../../tests/fixtures/version-1.toml");

fn open(text: &str, settings: &[&str]) -> anyhow::Result<SceneFile> {
    let settings: Vec<_> = settings.iter().map(|setting| setting.parse().unwrap()).collect();
    SceneFile::from_text("test.toml", text, &mut Models::default(), &settings)
}

/// The folder of files that other people made, which is not part of the project.
pub fn samples() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    if !folder.is_dir() {
        // Written directly, since the harness hides what a passing test prints.
        let notice = format!("skipped: there are no samples in {}\n", folder.display());
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    folder.is_dir().then_some(folder)
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1952);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
