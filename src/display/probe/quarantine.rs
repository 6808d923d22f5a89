//! Keeping a driver that crashes as it loads out of the process.
//!
//! The OpenCL loader opens every driver at the first call. So one bad driver, or two that clash
//! over LLVM, crash the process. On Linux the loader can be given a folder of only the working
//! ones.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use tempfile::TempDir;

use super::parent::{DRIVER_FOLDER, ask_with_drivers};
use super::{Failure, Question};

/// While this lasts, this process and its children load only the drivers that survive loading.
pub struct Quarantine {
    /// One sentence for each driver that is left out.
    pub reports: Vec<String>,
    _folder: TempDir,
}

impl Quarantine {
    /// Adds the drivers one at a time, and leaves out each that makes a child crash. Call it before
    /// this process first uses OpenCL, and before it starts threads of its own.
    pub fn impose(crash: &Failure) -> Result<Self> {
        let folder = tempfile::tempdir().context("no folder can be made for the sound drivers")?;
        // Older Khronos loaders add the file's name to the folder's with nothing between.
        let path = folder.path().join("");
        let mut reports = Vec::new();
        for driver in driver_files() {
            let copy = path.join(driver.file_name().unwrap_or_default());
            if fs::copy(&driver, &copy).is_ok()
                && let Err(crash @ Failure::Crash { .. }) =
                    ask_with_drivers::<IgnoredAny>(&Question::Platforms, Some(&path))
            {
                fs::remove_file(copy)?;
                reports.push(format!("{} is left out: {crash}", driver.display()));
            }
        }
        let alone = ask_with_drivers::<IgnoredAny>(&Question::Platforms, Some(&path));
        ensure!(
            !reports.is_empty() && !matches!(alone, Err(Failure::Crash { .. })),
            "OpenCL cannot be used: {crash}. Update or remove the driver at fault"
        );
        // SAFETY: no thread of ours is running yet, and GL's workers are idle.
        unsafe { env::set_var(DRIVER_FOLDER, &path) };
        Ok(Self { reports, _folder: folder })
    }

    /// Makes it last as long as this thread, for the sake of children that start later.
    pub fn keep(self) {
        thread_local!(static KEPT: Cell<Option<Quarantine>> = const { Cell::new(None) });
        KEPT.set(Some(self));
    }
}

/// The files that tell the loader which drivers there are. Only Linux has them.
pub(super) fn driver_files() -> Vec<PathBuf> {
    let folder = [DRIVER_FOLDER, "OPENCL_VENDOR_PATH"].into_iter().find_map(env::var_os);
    let folder = folder.as_deref().map_or(Path::new("/etc/OpenCL/vendors"), Path::new);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "icd"));
    files.sort();
    files
}
