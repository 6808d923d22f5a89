//! Watches the scene, the force file, the kernels and the shaders for changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// A text editor may save in several steps, so a file is read only after this long without a
/// change.
const DEBOUNCE: Duration = Duration::from_millis(80);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watched {
    Scene,
    Mesh,
    Code,
    Shaders,
}

pub struct Watch {
    _watcher: RecommendedWatcher,
    events: Receiver<Watched>,
    pending: BTreeSet<Watched>,
    due: Option<Instant>,
}

/// Where `--watch DIR` looks for a kind of source: in DIR's subfolder of that name, or else in DIR.
pub fn source_folder(folder: &Path, kind: &str) -> PathBuf {
    Some(folder.join(kind)).filter(|inner| inner.is_dir()).unwrap_or_else(|| folder.into())
}

impl Watch {
    /// Watches files, and the kernels or shaders in folders.
    pub fn new(paths: Vec<(Watched, PathBuf)>, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let paths: Vec<_> = paths
            .into_iter()
            .filter_map(|(kind, path)| Some((kind, path.canonicalize().ok()?)))
            .collect();
        // Watch the folders, because text editors often replace a file instead of writing into it.
        let folders = paths
            .iter()
            .filter_map(|(_, path)| if path.is_dir() { Some(&**path) } else { path.parent() });
        let folders: BTreeSet<_> = folders.map(Path::to_path_buf).collect();

        let (sender, events) = mpsc::channel();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let written = event
                    .into_iter()
                    .filter(|event| !event.kind.is_access())
                    .flat_map(|event| event.paths);
                for changed in written {
                    for (kind, path) in &paths {
                        let extension = if *kind == Watched::Shaders { "glsl" } else { "cl" };
                        let in_folder = changed.parent() == Some(path)
                            && changed.extension() == Some(extension.as_ref());
                        if (changed == *path || in_folder) && sender.send(*kind).is_ok() {
                            wake();
                        }
                    }
                }
            })
            .context("files can't be watched, so they will not reload")?;
        for folder in folders {
            (watcher.watch(&folder, RecursiveMode::NonRecursive))
                .with_context(|| format!("can't watch {}", folder.display()))?;
        }
        Ok(Self { _watcher: watcher, events, pending: BTreeSet::new(), due: None })
    }

    /// The kinds of file that have changed, once [`DEBOUNCE`] has passed without another change.
    pub fn changes(&mut self) -> BTreeSet<Watched> {
        for kind in self.events.try_iter() {
            self.pending.insert(kind);
            self.due = Some(Instant::now() + DEBOUNCE);
        }
        match self.due.take_if(|due| *due <= Instant::now()) {
            Some(_) => std::mem::take(&mut self.pending),
            None => BTreeSet::new(),
        }
    }

    /// Keeps the changes that an earlier watch had not yet handed on.
    pub fn take_over(&mut self, mut old: Self) {
        self.pending.append(&mut old.pending);
        self.pending.extend(old.events.try_iter());
        self.due = (!self.pending.is_empty()).then(|| Instant::now() + DEBOUNCE);
    }

    /// When to call [`Self::changes`] again.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }
}
