//! A folder of results that are slow to make, such as program binaries and distance fields.
//!
//! An entry is a file that is named by the hash of all that it was made from. It starts with a
//! checksum of that key and its contents, so a damaged or foreign entry counts as missing. Nothing
//! here fails: without the cache, things are only slower.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::input::{MEGABYTE, read_bytes};

/// Past this size, the entries that have gone unused for longest are removed.
const MAX_BYTES: u64 = 500 * MEGABYTE;
/// No entry may take more than this share of the cache, or it would push out all the others.
const ENTRIES_AT_LEAST: u64 = 4;

/// The hash of all that an entry is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(u128);

impl Key {
    pub fn of(inputs: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        inputs.hash(&mut hasher);
        Self(hasher.digest128())
    }

    fn checksum(self, contents: &[u8]) -> [u8; 16] {
        Self::of((self.0, contents)).0.to_le_bytes()
    }
}

pub struct Cache {
    folder: PathBuf,
    max_bytes: u64,
}

static SHARED: OnceLock<Cache> = OnceLock::new();

impl Cache {
    /// Gives this process a cache, if the folder can be written to. The library alone has none.
    pub fn open(folder: PathBuf) {
        match fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder)) {
            Ok(_) => drop(SHARED.set(Self { folder, max_bytes: MAX_BYTES })),
            Err(error) => tracing::debug!("{} can't be the cache: {error}", folder.display()),
        }
    }

    pub fn shared() -> Option<&'static Self> {
        SHARED.get()
    }

    /// Whether there is an entry. It may still prove to be damaged.
    pub fn has(&self, key: Key) -> bool {
        self.path(key).is_file()
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let path = Some(self.path(key)).filter(|path| path.is_file())?;
        let bytes = read_bytes(&path, "cache entry", self.largest_entry()).unwrap_or_default();
        let Some((_, contents)) =
            bytes.split_first_chunk().filter(|(sum, contents)| **sum == key.checksum(contents))
        else {
            tracing::debug!("{} is damaged, and will be made again", path.display());
            return None;
        };
        let file = File::options().write(true).open(&path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        Some(contents.to_vec())
    }

    pub fn put(&self, key: Key, contents: &[u8]) {
        let checksum = key.checksum(contents);
        if (checksum.len() + contents.len()) as u64 > self.largest_entry() {
            return;
        }
        // Other processes read the folder too, so an entry appears whole or not at all.
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            draft.write_all(&checksum)?;
            draft.write_all(contents)?;
            draft.persist(self.path(key))?;
            if contents.is_empty() { Ok(()) } else { self.trim() }
        };
        if let Err(error) = write() {
            tracing::debug!("{} can't be written: {error}", self.folder.display());
        }
    }

    fn trim(&self) -> io::Result<()> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries =
            Vec::from_iter(fs::read_dir(&self.folder)?.flatten().filter_map(describe));
        entries.sort();
        let mut total = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            total += bytes;
            if total > self.max_bytes {
                // Another process may have removed it first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn largest_entry(&self) -> u64 {
        self.max_bytes / ENTRIES_AT_LEAST
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}", key.0))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn cache(folder: &tempfile::TempDir) -> Cache {
        Cache { folder: folder.path().into(), max_bytes: 4_000 }
    }

    #[test]
    fn a_damaged_or_foreign_entry_is_missing_until_it_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, [own, other]) = (cache(&folder), ["one driver", "another"].map(Key::of));
        cache.put(other, b"foreign");
        cache.put(own, b"binary");
        let sound = fs::read(cache.path(own)).unwrap();
        let flipped = [&sound[..sound.len() - 1], b"x"].concat();
        let foreign = fs::read(cache.path(other)).unwrap();
        for damaged in [&[][..], &sound[..9], &sound[..20], &flipped, &foreign, &[0; 5_000]] {
            fs::write(cache.path(own), damaged).unwrap();
            assert_eq!(cache.get(own), None);
            cache.put(own, b"binary");
            assert_eq!(cache.get(own).unwrap(), b"binary");
        }
    }

    #[test]
    fn the_entries_that_were_used_longest_ago_make_room() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, keys) = (cache(&folder), [0, 1, 2, 3, 4, 5].map(Key::of));
        for (age, &key) in [40, 30, 20, 10].into_iter().zip(&keys) {
            cache.put(key, &[7; 900]);
            let file = File::options().write(true).open(cache.path(key)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        cache.get(keys[0]).unwrap();
        cache.put(keys[4], &[7; 900]);
        cache.put(keys[5], &[7; 1_001]);
        assert_eq!(keys.map(|key| cache.has(key)), [true, false, true, true, true, false]);
    }
}
