use std::path::{Path, PathBuf};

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
