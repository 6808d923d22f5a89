//! Checkpoints: a scene, the files that it names, and the solver's whole state in one file.
//!
//! The file is `MILLRACE`, a version, the [`Sections`] of the [`Contents`] and the [`State`], and a
//! CRC-32 of all that.

mod bookmark;
mod contents;
#[cfg(test)]
mod tests;
mod version_1;

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

pub use self::bookmark::Bookmark;
use self::contents::{Contents, StoredModel};
use super::atomic::write_atomically;
use super::kind::CHECKPOINT_MAGIC as MAGIC;
use crate::scene::input::{self, MAX_TEXT_BYTES};
use crate::scene::{Channel, Files, Material, Method, Model, Scene, SceneFile, Setting, Table};
use crate::sim::saved::SavedSph;
use crate::sim::{Code, Sections, State};

const VERSION: u32 = 2;
/// Room for the solver's own limit on particles.
const MAX_BYTES: u64 = 50_000 * input::MEGABYTE;

/// `scene` is the one that is running, which may have been tuned since `file` was opened.
pub fn save_checkpoint(
    path: &Path,
    file: &SceneFile,
    scene: &Scene,
    state: &State,
    code: &Code,
    bookmark: Bookmark,
) -> Result<()> {
    let mut models: Vec<_> = scene.models().collect();
    models.sort_by_key(|model| &model.name);
    models.dedup_by_key(|model| &model.name);
    let stored = |model: &&Arc<Model>| StoredModel {
        name: model.name.clone(),
        origin: model.origin.into(),
        vertices: model.vertices.clone(),
        triangles: model.triangles.clone(),
    };
    let contents = Contents {
        scene: stored_text(file, scene)?,
        materials: scene.materials.iter().map(|material| material.name.clone()).collect(),
        models: models.iter().map(stored).collect(),
        tables: scene.tables().map(|table| (table.name.clone(), table.text.clone())).collect(),
        force: force_checksum(code),
        bookmark,
    };
    write_atomically(path, |out| write(out, &contents, state))
}

/// A checkpoint holds no panorama, so it names that by its whole path.
fn stored_text(file: &SceneFile, scene: &Scene) -> Result<String> {
    let mut scene = scene.clone();
    scene.look.panorama.iter_mut().for_each(|it| it.name = it.location().name_from_anywhere());
    file.text_for(&scene)
}

pub(super) fn force_checksum(code: &Code) -> Option<u32> {
    code.force.as_ref().map(|force| crc32fast::hash(force.text.as_bytes()))
}

/// By its first bytes, or else by its name, so that a damaged one is called that.
pub(super) fn is_one(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let read = |mut file: File| file.read_exact(&mut start);
    input::extension(path) == "checkpoint"
        || (path.is_file() && File::open(path).and_then(read).is_ok() && start == MAGIC)
}

/// What tells whether a checkpoint may be replaced.
pub struct CheckpointSummary {
    /// TOML.
    scene: String,
    pub time: f64,
}

impl CheckpointSummary {
    pub fn of(path: &Path) -> Result<Self> {
        let (contents, state) = (File::open(path).map_err(Into::into).and_then(read))
            .with_context(|| format!("can't read the checkpoint {}", path.display()))?;
        Ok(Self { scene: contents.scene, time: state.progress.clock.time() })
    }

    pub fn is_of(&self, file: &SceneFile) -> Result<bool> {
        Ok(self.scene == stored_text(file, &file.scene)?)
    }
}

pub(super) struct Opened {
    pub file: SceneFile,
    pub state: State,
    /// The checksum of its force file, if it had one.
    pub force: Option<u32>,
    pub bookmark: Bookmark,
}

pub(super) fn open(path: &Path, settings: &[Setting]) -> Result<Opened> {
    let name = path.to_string_lossy();
    let unpack = || {
        let (contents, state) = read(File::open(path)?)?;
        ensure!(contents.scene.len() as u64 <= MAX_TEXT_BYTES, "its scene is too long");
        let mut files = Files::default();
        files.are_from_checkpoint = true;
        for StoredModel { name, origin, vertices, triangles } in contents.models {
            let model = Model::new(&name, origin.into(), vertices, triangles)
                .context("a mesh in it is damaged")?;
            files.models.insert(name, model.into());
        }
        for (name, text) in contents.tables {
            files.tables.insert(name.clone(), Table { name, path: None, text }.into());
        }
        anyhow::Ok((
            contents.scene,
            contents.materials,
            contents.force,
            contents.bookmark,
            files,
            state,
        ))
    };
    let (mut text, materials, force, mut bookmark, mut files, state) =
        unpack().with_context(|| format!("can't read the checkpoint {name}"))?;

    // In version 1, a scene that named no method ran DFSPH.
    if state.progress.solver.bytes(SavedSph::SECTION).is_some() {
        let file = SceneFile::from_text(&name, &text, &mut files, &[])?;
        if !file.scene.solver.method.is_sph() {
            let mut scene = file.scene.clone();
            scene.solver.method = Method::Dfsph;
            text = file.text_for(&scene)?;
        }
    }
    let mut file = SceneFile::from_text(&name, &text, &mut files, settings)?;
    let materials: Vec<_> = materials.iter().map(|name| Material::named(name)).collect();
    file.scene.order_materials_like(&materials);
    ensure!(
        file.scene.spacing.is_none_or(|spacing| spacing == state.spacing),
        "{name} holds particles at a spacing of {} m, which can't be changed",
        state.spacing
    );
    // The rows are of no use to other probes, and are not believed unless they fit these.
    let (probes, time) = (&file.scene.probes, state.progress.clock.time());
    let columns = Channel::list(probes).len();
    if file.before_settings.as_ref().is_some_and(|before| before.probes != *probes)
        || bookmark.rows.iter().any(|row| row.values.len() != columns)
        || bookmark.rows.last().is_some_and(|row| row.time != time)
    {
        bookmark.rows.clear();
    }
    Ok(Opened { file, state, force, bookmark })
}

fn write(out: &mut dyn Write, contents: &Contents, state: &State) -> io::Result<()> {
    let mut summed = BufWriter::new(Summed { out, sum: crc32fast::Hasher::new() });
    summed.write_all(&MAGIC)?;
    summed.write_all(&VERSION.to_le_bytes())?;
    let mut sections = state.to_sections();
    contents.put(&mut sections);
    ciborium::into_writer(&sections, &mut summed).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => error,
        other => io::Error::other(other),
    })?;
    let Summed { out, sum } = summed.into_inner().map_err(|failed| failed.into_error())?;
    out.write_all(&sum.finalize().to_le_bytes())
}

/// Nothing is believed, and nothing allocated, until the checksum holds.
fn read(file: impl Read + Seek) -> Result<(Contents, State)> {
    const HEAD: u64 = (MAGIC.len() + size_of::<u32>()) as u64;
    const TAIL: u64 = size_of::<u32>() as u64;
    let mut file = BufReader::new(file);
    let length = file.seek(io::SeekFrom::End(0))?;
    ensure!(length >= HEAD + TAIL, "it is empty or cut");
    ensure!(length <= MAX_BYTES, "it is larger than the limit of 50 GB");
    file.rewind()?;
    ensure!(take(&mut file)? == MAGIC, "it is not a Millrace checkpoint");
    let version = u32::from_le_bytes(take(&mut file)?);
    ensure!(
        (1..=VERSION).contains(&version),
        "it is of version {version}, and this Millrace reads up to {VERSION}"
    );

    file.rewind()?;
    let mut summed = Summed { out: io::sink(), sum: crc32fast::Hasher::new() };
    io::copy(&mut file.by_ref().take(length - TAIL), &mut summed)?;
    let intact = summed.sum.finalize() == u32::from_le_bytes(take(&mut file)?);
    ensure!(intact, "it is cut or damaged: its checksum doesn't match");

    file.seek(io::SeekFrom::Start(HEAD))?;
    let mut body = file.take(length - HEAD - TAIL);
    const UNTRUE: &str = "it is damaged: it doesn't hold what it states";
    let held = if version == 1 {
        version_1::read(&mut body).context(UNTRUE)?
    } else {
        let sections: Sections = ciborium::from_reader(&mut body).context(UNTRUE)?;
        (Contents::get(&sections)?, State::from_sections(&sections)?)
    };
    ensure!(body.limit() == 0, "it is damaged: it holds more than it states");
    Ok(held)
}

fn take<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

struct Summed<W> {
    out: W,
    sum: crc32fast::Hasher,
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.sum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
