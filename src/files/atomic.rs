//! Atomic file writes: if the program is killed or the disk fills up, the old file stays intact.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// Writes a temporary file beside `path`, and renames it once all of it is on the disk.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).with_context(|| format!("can't write {}", path.display()))
}

/// The first of `stem-1.extension`, `stem-2.extension` and so on that is free.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = (1u64..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// The path for an incomplete result. It never replaces an older file, which may be complete.
pub fn path_for_part(path: &Path) -> PathBuf {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return path.into();
    }
    let [stem, extension] =
        [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    let part = unused_path(path.parent().unwrap_or(path), &format!("{stem}-partial"), &extension);
    tracing::warn!("{} is as it was; what has been made is in {}", path.display(), part.display());
    part
}

/// Creates an empty temporary file beside `path`. Returns it, and the path to rename it to.
pub fn draft_for(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let permissions = fs::metadata(path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // For a symbolic link, the target is replaced and the link is kept.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let draft = (tempfile::Builder::new().prefix(".millrace-").suffix(".part"))
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok((draft, target))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffer = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffer).and_then(|()| buffer.flush())
    };
    // A pipe or a device has no contents to lose, and must not be replaced by a file.
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return fill(&File::options().write(true).open(path)?);
    }
    let (draft, target) = draft_for(path)?;
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        write_atomically(&path, |file| file.write_all(b"old")).unwrap();
        let error = write_atomically(&path, |file| {
            file.write_all(&[0; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(format!("{:#}", error.unwrap_err()).contains("kept.txt: no storage space"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("target"), folder.path().join("link"));
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&target, &link).unwrap();
        write_atomically(&link, |file| file.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
