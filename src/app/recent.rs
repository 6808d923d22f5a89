//! The files that the window has opened or saved lately.

use std::path::{Path, PathBuf};

use crate::files::atomic::write_atomically;
use crate::files::input::{self, MEGABYTE};

const MOST: usize = 10;

#[derive(Default)]
pub struct RecentFiles {
    /// The file that keeps the list. With `None` nothing is kept.
    store: Option<PathBuf>,
    /// The latest first.
    pub paths: Vec<PathBuf>,
}

impl RecentFiles {
    pub fn in_file(store: PathBuf) -> Self {
        let mut recent = Self { store: Some(store), paths: Vec::new() };
        recent.read();
        recent
    }

    /// A list that can't be read counts as empty.
    fn read(&mut self) {
        let Some(store) = &self.store else { return };
        let text = input::read_text(store, "list of recent files", MEGABYTE).unwrap_or_default();
        self.paths = serde_json::from_str(&text).unwrap_or_default();
        self.paths.truncate(MOST);
    }

    /// Puts a file first. A built-in scene's name is left out.
    pub fn add(&mut self, path: &Path) {
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.is_file()) else {
            return;
        };
        // Another window may have added its own.
        self.read();
        self.paths.retain(|other| *other != path);
        self.paths.insert(0, path);
        self.paths.truncate(MOST);
        let write =
            |out: &mut dyn std::io::Write| Ok(serde_json::to_writer_pretty(out, &self.paths)?);
        if let Some(Err(error)) = self.store.as_ref().map(|store| write_atomically(store, write)) {
            tracing::debug!("{error:#}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_windows_share_one_list_with_the_latest_first() {
        let folder = tempfile::tempdir().unwrap();
        let [store, a, b] =
            ["recent.json", "a.toml", "b.toml"].map(|name| folder.path().join(name));
        for file in [&store, &a, &b] {
            std::fs::write(file, "no list").unwrap();
        }
        let [mut one, mut other] = [(); 2].map(|()| RecentFiles::in_file(store.clone()));
        one.add(&a);
        other.add(&b);
        one.add("dam-break".as_ref());
        assert_eq!(RecentFiles::in_file(store.clone()).paths, [b.clone(), a.clone()]);
        one.add(&a);
        assert_eq!(RecentFiles::in_file(store).paths, [a, b]);
    }
}
