//! A copy of the unsaved changes that outlasts a kill or a power cut, and is offered at the next start.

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

/// How long after a change it is written.
const DELAY: Duration = Duration::from_secs(1);
/// A copy's first line is this, and then as JSON the document's file, or its name if it has none, and
/// that file's checksum.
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

    /// That of its scene.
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
        // With nothing to go back to, all of it is unsaved.
        (copy.name, copy.path, copy.scene) = (self.name(), None, SceneFile::blank()?.scene);
        Ok((original.unwrap_or(copy), scene))
    }

    pub fn delete(self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Keeps a recovery file for as long as the document has unsaved changes.
#[derive(Default)]
pub struct Recovery {
    /// `None` in a window that keeps none.
    folder: Option<PathBuf>,
    file: Option<RecoveryFile>,
    /// What the file holds, or is about to.
    written: Option<Scene>,
    writing: Option<JoinHandle<Result<()>>>,
    due: Option<Instant>,
    /// One that an earlier window left, while the user is asked about it.
    pub offered: Option<RecoveryFile>,
}

impl Recovery {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { offered: RecoveryFile::find(&folder), folder: Some(folder), ..Self::default() }
    }

    /// When to call [`Self::follow`] again.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// Call it after any change. An error is that of an earlier write.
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

    /// The changes are saved, or the user has given them up.
    pub fn discard(&mut self) {
        let _ = self.wait();
        (self.written, self.due) = (None, None);
        self.file.take().into_iter().for_each(RecoveryFile::delete);
    }

    /// Goes on in the file that was offered, whose changes the document now has.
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
            let (mut document, mut recovery) =
                (Document::new(file), Recovery::in_folder(kept.clone()));
            document.scene.world.gravity.x = 2.0;
            recovery.flush(&document).unwrap();
            assert!(
                Recovery::in_folder(kept.clone()).offered.is_none(),
                "its window is still open"
            );
            drop(recovery);

            let mut next = Recovery::in_folder(kept.clone());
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
        Recovery::in_folder(kept.clone()).flush(&document).unwrap();
        fs::write(&mine, "tank.size = [2, 1, 1]\n").unwrap();
        let (file, scene) = RecoveryFile::find(&kept).unwrap().open().unwrap();
        assert!(file.path.is_none() && scene == document.scene);
    }
}
