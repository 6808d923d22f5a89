//! The parts of a world that are slow to make, and so are kept from one frame to the next.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::Result;

use super::land::{Land, Setting};
use super::panorama::Panorama;
use crate::scene::{Look, Shape};

/// A file's path, and the time when it was written.
type FileKey = (PathBuf, Option<SystemTime>);
type TerrainKey = (Shape, Setting);

static PRELOADED: Mutex<Option<(FileKey, Panorama)>> = Mutex::new(None);

/// Reads a look's panorama on this thread, so that the next picture with it doesn't have to.
pub fn preload_panorama(look: &Look) -> Result<()> {
    let Some(key) = panorama_key(look) else { return Ok(()) };
    let panorama = Panorama::open(&key.0)?;
    *PRELOADED.lock().unwrap_or_else(PoisonError::into_inner) = Some((key, panorama));
    Ok(())
}

fn panorama_key(look: &Look) -> Option<FileKey> {
    let path = &look.panorama.as_ref()?.path;
    Some((path.clone(), path.metadata().and_then(|it| it.modified()).ok()))
}

#[derive(Default)]
pub struct WorldCache {
    panorama: Option<(FileKey, Result<Arc<Panorama>, String>)>,
    land: Option<(TerrainKey, Option<Arc<Land>>)>,
}

impl WorldCache {
    /// `None` if the look has none, or if that has a [problem](Self::problem).
    pub(super) fn panorama(&mut self, look: &Look) -> Option<Arc<Panorama>> {
        let key = panorama_key(look);
        self.panorama.take_if(|(known, _)| key.as_ref() != Some(known));
        let key = key?;
        let open = || {
            let mut preloaded = PRELOADED.lock().unwrap_or_else(PoisonError::into_inner);
            let ready =
                preloaded.take_if(|(known, _)| *known == key).map(|(_, panorama)| Ok(panorama));
            ready
                .unwrap_or_else(|| Panorama::open(&key.0))
                .map(Arc::new)
                .map_err(|error| format!("{error:#}"))
        };
        self.panorama.get_or_insert_with(|| (key.clone(), open())).1.clone().ok()
    }

    /// Why the last world's panorama could not be read.
    pub fn problem(&self) -> Option<&str> {
        self.panorama.as_ref()?.1.as_ref().err().map(String::as_str)
    }

    pub(super) fn land(&mut self, terrain: &Shape, setting: Setting) -> Option<Arc<Land>> {
        let key = (terrain.clone(), setting);
        self.land.take_if(|(known, _)| *known != key);
        let make = || Land::around(terrain.as_mesh()?, &terrain.pose, setting).map(Arc::new);
        self.land.get_or_insert_with(|| (key, make())).1.clone()
    }
}
