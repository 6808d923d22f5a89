//! Autosave: a backup of the unsaved changes that survives a kill or a power cut, and is offered at
//! the next start.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::document::Document;
use crate::files::atomic::write_atomically;
use crate::launch::joined;
use crate::results::Lock;
use crate::scene::{BUILT_IN, Scene, SceneFile};

/// The delay between a change and its backup.
const DELAY: Duration = Duration::from_secs(1);
/// A backup starts with this text. The rest of the line is JSON: the document's path, or its name
/// if it has none, and the file's checksum.
const ORIGIN: &str = "# Unsaved changes to ";

/// A recovery file that no other window uses.
pub struct RecoveryFile {
    path: PathBuf,
    _lock: Lock,
}

impl RecoveryFile {
    /// The newest in the folder that a window has left behind.
    pub fn find(folder: &Path) -> Option<Self> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let mut paths =
            Vec::from_iter(paths.filter(|it| it.extension().is_some_and(|it| it == "toml")));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
        paths.into_iter().rev().find_map(|path| Self::claim(path).ok()?)
    }

    fn create(folder: &Path, name: &str) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("can't make {}", folder.display()))?;
        let free =
            (1u64..).map(|it| folder.join(format!("{name}-{it}.toml"))).filter(|it| !it.exists());
        let claimed = free.map(Self::claim).find_map(Result::transpose);
        claimed.context("no name is free").flatten()
    }

    /// `None` if another window has it.
    fn claim(path: PathBuf) -> Result<Option<Self>> {
        let lock = Lock::take(&Lock::path_beside(&path))
            .with_context(|| format!("can't write {}", path.display()))?;
        Ok(lock.map(|lock| Self { path, _lock: lock }))
    }

    /// The name of the scene that it backs up.
    pub fn name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        stem.rsplit_once('-').map_or(&*stem, |(name, _)| name).into()
    }

    /// The file that was being edited, and the scene as the edits left it. If that file has changed
    /// since, they become a scene of their own, so that saving them can't undo the change.
    pub fn open(&self) -> Result<(SceneFile, Scene)> {
        let mut copy = SceneFile::open(&self.path, &[])?;
        let (first, rest) = copy.text.split_once('\n').unwrap_or_default();
        let origin: Option<(PathBuf, Option<u32>)> =
            first.strip_prefix(ORIGIN).and_then(|it| serde_json::from_str(it).ok());
        let original = origin.as_ref().and_then(|(path, checksum)| {
            let is_there = path.is_absolute() || BUILT_IN.iter().any(|it| path == it.name);
            let file = is_there.then(|| SceneFile::open(path, &[]))?.ok();
            file.filter(|it| it.checksum() == *checksum)
        });
        let scene = copy.scene.clone();
        if origin.is_some() {
            copy.text = rest.into();
        }
        // If the original is gone, the whole scene counts as unsaved.
        (copy.name, copy.path, copy.scene) = (self.name(), None, SceneFile::blank()?.scene);
        Ok((original.unwrap_or(copy), scene))
    }

    pub fn delete(self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Keeps a recovery file for as long as the document has unsaved changes.
#[derive(Default)]
pub struct Autosave {
    /// `None` if this window keeps no backup.
    folder: Option<PathBuf>,
    file: Option<RecoveryFile>,
    /// What the file holds, or is about to.
    written: Option<Scene>,
    writing: Option<JoinHandle<Result<()>>>,
    due: Option<Instant>,
    /// A backup that an earlier window left, while the user is being asked about it.
    pub offered: Option<RecoveryFile>,
}

impl Autosave {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { offered: RecoveryFile::find(&folder), folder: Some(folder), ..Self::default() }
    }

    /// When to call [`Self::follow`] again.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// Call this after any change. Writes run in the background, so an error is from an earlier
    /// one.
    pub fn follow(&mut self, document: &Document) -> Result<()> {
        if !document.is_unsaved() {
            self.discard();
            return Ok(());
        }
        if self.written.as_ref() != Some(&document.scene) {
            self.due.get_or_insert_with(|| Instant::now() + DELAY);
        }
        match self.due.take_if(|due| *due <= Instant::now()) {
            Some(_) => self.write(document),
            None => Ok(()),
        }
    }

    /// Writes the changes now, and waits until they are on the disk.
    pub fn flush(&mut self, document: &Document) -> Result<()> {
        self.write(document).and(self.wait())
    }

    /// Deletes the backup, once the changes are saved or the user has given them up.
    pub fn discard(&mut self) {
        let _ = self.wait();
        (self.written, self.due) = (None, None);
        self.file.take().into_iter().for_each(RecoveryFile::delete);
    }

    /// Takes over the offered file as this window's backup, when its changes have been recovered.
    pub fn adopt_offer(&mut self) {
        self.discard();
        self.file = self.offered.take();
    }

    /// Deletes the file that was offered, and offers the next.
    pub fn delete_offer(&mut self) {
        self.offered.take().into_iter().for_each(RecoveryFile::delete);
        self.offered = self.folder.as_deref().and_then(RecoveryFile::find);
    }

    fn write(&mut self, document: &Document) -> Result<()> {
        let earlier = self.wait();
        self.written = Some(document.scene.clone());
        let Some(folder) = &self.folder else { return Ok(()) };
        let own =
            self.file.take().map_or_else(|| RecoveryFile::create(folder, &document.name()), Ok)?;
        let (path, file, scene) =
            (self.file.insert(own).path.clone(), document.file.clone(), document.scene.clone());
        self.writing = Some(thread::spawn(move || {
            let origin =
                file.path.as_ref().map_or(Ok(file.name.clone().into()), std::path::absolute)?;
            let origin = serde_json::json!([origin.to_string_lossy(), file.checksum()]);
            let text = format!("{ORIGIN}{origin}\n{}", file.text_for_anywhere(&scene)?);
            write_atomically(&path, |out| out.write_all(text.as_bytes()))?;
            tracing::debug!("the recovery file has been written");
            Ok(())
        }));
        earlier
    }

    fn wait(&mut self) -> Result<()> {
        self.writing.take().map_or(Ok(()), |thread| joined(thread.join()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_windows_changes_are_offered_once_it_has_gone_and_until_they_are_saved() {
        let folder = tempfile::tempdir().unwrap();
        let (mine, kept) = (folder.path().join("mine.toml"), folder.path().join("recovery"));
        fs::write(&mine, "# Mine.\ntank.size = [1, 1, 1]\n").unwrap();
        let files = [
            SceneFile::open(&mine, &[]),
            SceneFile::open("dam-break", &[]),
            Ok(SceneFile::blank().unwrap()),
        ];
        for file in files.map(Result::unwrap) {
            let (mut document, mut autosave) =
                (Document::new(file), Autosave::in_folder(kept.clone()));
            document.scene.world.gravity.x = 2.0;
            autosave.flush(&document).unwrap();
            assert!(
                Autosave::in_folder(kept.clone()).offered.is_none(),
                "its window is still open"
            );
            drop(autosave);

            let mut next = Autosave::in_folder(kept.clone());
            let (file, scene) = next.offered.as_ref().unwrap().open().unwrap();
            assert!(scene == document.scene && file.scene == document.file.scene);
            assert_eq!((&file.path, &file.name), (&document.file.path, &document.file.name));
            assert!(!file.text.contains(ORIGIN));
            next.adopt_offer();
            next.follow(&Document::new(file)).unwrap();
            assert_eq!(fs::read_dir(&kept).unwrap().count(), 0);
        }
    }

    #[test]
    fn changes_to_a_file_that_has_since_been_edited_are_not_saved_over_it() {
        let folder = tempfile::tempdir().unwrap();
        let (mine, kept) = (folder.path().join("mine.toml"), folder.path().join("recovery"));
        fs::write(&mine, "tank.size = [1, 1, 1]\n").unwrap();
        let mut document = Document::new(SceneFile::open(&mine, &[]).unwrap());
        document.scene.world.gravity.x = 2.0;
        Autosave::in_folder(kept.clone()).flush(&document).unwrap();
        fs::write(&mine, "tank.size = [2, 1, 1]\n").unwrap();
        let (file, scene) = RecoveryFile::find(&kept).unwrap().open().unwrap();
        assert!(file.path.is_none() && scene == document.scene);
    }
}
