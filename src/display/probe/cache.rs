//! Caches that these drivers did not crash, so that only the first start pays for a dry run.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::quarantine::driver_files;

/// An entry in the user's cache folder, for one set of drivers and options.
pub struct ProbeCache(Option<PathBuf>);

impl ProbeCache {
    /// `situation` is whatever matters besides the OpenCL drivers that are installed.
    pub fn of(situation: &str) -> Self {
        let mut key = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), situation).hash(&mut key);
        let mut settings: Vec<_> = env::vars_os()
            .filter(|(name, _)| {
                let name = name.to_string_lossy();
                ["OCL_", "OPENCL_", "POCL_DEVICES", "RUSTICL_"]
                    .iter()
                    .any(|ours| name.starts_with(ours))
            })
            .collect();
        settings.sort();
        settings.hash(&mut key);
        for file in driver_files() {
            (modified(&file), file).hash(&mut key);
        }
        let name = format!("millrace/drivers/v1-{:016x}", key.finish());
        Self(dirs::cache_dir().map(|cache| cache.join(name)))
    }

    /// Returns the entry and removes it. So if a driver now crashes this process, the next start
    /// makes a dry run again.
    pub fn take(&self) -> Option<String> {
        let file = self.0.as_ref()?;
        let text = fs::read_to_string(file).ok()?;
        fs::remove_file(file).ok().map(|()| text)
    }

    /// Without a cache each start is merely slower, so a failure is not passed on.
    pub fn keep(&self, text: &str) {
        let Some((file, folder)) = self.0.as_ref().and_then(|file| Some((file, file.parent()?)))
        else {
            return;
        };
        if let Err(error) = fs::create_dir_all(folder).and_then(|()| fs::write(file, text)) {
            tracing::debug!("{} cannot be written: {error}", file.display());
        }
    }
}

fn modified(file: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(file).and_then(|metadata| metadata.modified()).ok()
}
