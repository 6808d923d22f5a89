//! A scene, the files that it names, and the solver's whole state, as one file.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::contents::{Contents, StoredModel};
use super::error::{Error, Result};
use super::format::{self, MAGIC};
use super::version_1;
use crate::compute::Context;
use crate::files::atomic::write_atomically;
use crate::files::input::{self, MAX_TEXT_BYTES};
use crate::scene::{Files, Material, Scene, SceneFile, Setting, Table};
use crate::sim::{self, Code, Simulation, State, change_saved, given_spacing};

/// A simulation as it was at the end of a step, with its scene, meshes and tables.
///
/// On the same build and device, a resumed simulation gives the same bits as one that never stopped.
/// Every later version of Millrace opens the file, and so do `millrace` and `millrace run`.
pub struct Checkpoint {
    file: SceneFile,
    pub(crate) state: State,
    /// The CRC-32 of the force's source, if there was one.
    force: Option<u32>,
    lead: f64,
    note: Option<Vec<u8>>,
}

impl Checkpoint {
    /// Copies a simulation's state from the device.
    pub fn of(simulation: &Simulation) -> Result<Self> {
        Self::of_file(simulation, &SceneFile::of(simulation.scene()).map_err(Error::write)?)
    }

    /// As [`of`](Self::of), and keeps the comments and layout of the file that the scene came from.
    pub fn of_file(simulation: &Simulation, file: &SceneFile) -> Result<Self> {
        let checkpoint =
            Self::new(file, simulation.scene().clone(), simulation.save()?, simulation.code());
        Ok(Self { lead: simulation.step_end() - simulation.time() + simulation.lead, ..checkpoint })
    }

    /// `scene` is the one that is running, which may have been changed since `file` was opened.
    pub(crate) fn new(file: &SceneFile, scene: Scene, state: State, code: &Code) -> Self {
        let mut file = file.clone();
        file.scene = scene;
        Self { file, state, force: force_checksum(code), lead: 0.0, note: None }
    }

    /// Writes it. An older checkpoint at `path` is replaced once the new one is whole on the disk. Any
    /// other kind of file is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref()).map_err(Error::write)
    }

    fn write(&self, path: &Path) -> anyhow::Result<()> {
        let holds_any = path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0);
        ensure!(
            !holds_any || has_magic(path),
            "{} would be replaced, and it is not a checkpoint. Choose another name, or move that file away",
            path.display()
        );
        let (force, lead, note) = (self.force, self.lead, self.note.clone());
        let contents = Contents { force, lead, note, ..Self::contents_of(&self.file)? };
        ensure!(
            contents.scene.len() as u64 <= MAX_TEXT_BYTES,
            "can't write {}: the scene's text is over the limit of 4 MB, so it would not open again",
            path.display()
        );
        write_atomically(path, |out| format::write(out, &contents, &self.state))
    }

    /// The scene, and the files that it names.
    pub(super) fn contents_of(file: &SceneFile) -> anyhow::Result<Contents> {
        let scene = &file.scene;
        let mut models: Vec<_> = scene.world.models().collect();
        models.sort_by_key(|model| &model.name);
        models.dedup_by_key(|model| (&model.name, model.cutout()));
        Ok(Contents {
            scene: stored_text(file)?,
            materials: scene.world.materials.iter().map(|material| material.name.clone()).collect(),
            models: models.into_iter().map(|model| StoredModel::of(model)).collect(),
            tables: scene.tables().map(|table| (table.name.clone(), table.text.clone())).collect(),
            force: None,
            lead: 0.0,
            note: None,
        })
    }

    /// Reads a checkpoint of up to 50 GB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &[])
    }

    /// As [`open`](Self::open), and changes its scene as [`Simulation::edit`] would.
    pub fn open_with(path: impl AsRef<Path>, settings: &[Setting]) -> Result<Self> {
        let name = path.as_ref().to_string_lossy();
        let (mut contents, mut state) = read(path.as_ref())?;
        let mut files = (take_files(&mut contents))
            .with_context(|| format!("can't read the checkpoint {name}"))
            .map_err(Error::read)?;
        let Contents { scene: text, materials, force, lead, note, .. } = contents;
        let text =
            version_1::name_the_method(&name, text, &mut files, &state).map_err(Error::read)?;
        let mut file = SceneFile::from_text(&name, &text, &mut files, settings)?;
        let materials: Vec<_> = materials.iter().map(|name| Material::named(name)).collect();
        file.scene.world.order_materials_like(&materials);
        if given_spacing(&file.scene).is_some_and(|spacing| spacing != state.spacing) {
            return Err(Error::Read(format!(
                "{name} holds particles at a spacing of {} m, which can't be changed",
                state.spacing
            )));
        }
        if let Some(before) = &file.before_settings {
            state.check(before)?;
            change_saved(&mut state, [before, &file.scene])?;
            warn_of_ignored_settings(settings, before, &file.scene);
        }
        // No step is longer than a second.
        let lead = if (0.0..=1.0).contains(&lead) { lead } else { 0.0 };
        Ok(Self { file, state, force, lead, note })
    }

    /// Whether a file is meant to be a checkpoint, by its first bytes or else by its extension.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        input::extension(path.as_ref()) == "checkpoint" || has_magic(path.as_ref())
    }

    /// Starts a simulation that goes on from it. Its time is the end of the saved step, but the next
    /// [`advance`](Simulation::advance) counts from the time that the saved simulation had been asked
    /// to reach. So two halves end where the whole would.
    pub fn resume(&self, context: &Context) -> sim::Result<Simulation> {
        self.resume_with_code(context, &Code::default())
    }

    /// As [`resume`](Self::resume). A checkpoint holds no code, so that has to be given again.
    pub fn resume_with_code(&self, context: &Context, code: &Code) -> sim::Result<Simulation> {
        self.warn_of_another_force(code);
        let mut simulation = Simulation::start(context, &self.file.scene, code, Some(&self.state))?;
        simulation.lead = self.lead;
        Ok(simulation)
    }

    pub(crate) fn warn_of_another_force(&self, code: &Code) {
        if self.force.is_some() && self.force != force_checksum(code) {
            tracing::warn!(
                "{} was saved with a force file; give the same one to --force to go on as it was",
                self.file.name
            );
        }
    }

    /// Its scene, and that scene's text.
    pub fn file(&self) -> &SceneFile {
        &self.file
    }

    /// The simulated time at the end of its last step, in seconds.
    pub fn time(&self) -> f64 {
        self.state.progress.clock.time()
    }

    /// Stores a value of your own with it, such as how far your own outputs have got.
    pub fn with_note(mut self, note: &impl Serialize) -> Result<Self> {
        (ciborium::into_writer(note, self.note.insert(Vec::new())))
            .map_err(|error| Error::Write(format!("can't store the checkpoint's note: {error}")))?;
        Ok(self)
    }

    /// The value that [`with_note`](Self::with_note) stored, if any.
    pub fn note<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.note.as_deref().map(ciborium::from_reader).transpose().map_err(|error| {
            Error::Read(format!(
                "can't read the note in the checkpoint {}: {error}",
                self.file.name
            ))
        })
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Checkpoint").field("time", &self.time()).finish_non_exhaustive()
    }
}

/// Enough of a checkpoint to tell what work would be lost by replacing it. Its scene is not opened.
#[derive(Debug)]
pub struct Summary {
    /// TOML.
    scene: String,
    /// The simulated time, in seconds.
    pub time: f64,
}

impl Summary {
    /// Reads the checkpoint at this path.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (contents, state) = read(path.as_ref())?;
        Ok(Self { scene: contents.scene, time: state.progress.clock.time() })
    }

    /// Whether it holds a run of this scene.
    pub fn is_of(&self, file: &SceneFile) -> bool {
        stored_text(file).is_ok_and(|text| text == self.scene)
    }
}

fn read(path: &Path) -> Result<(Contents, State)> {
    (File::open(path).map_err(Into::into).and_then(format::read))
        .with_context(|| format!("can't read the checkpoint {}", path.display()))
        .map_err(Error::read)
}

/// The meshes and tables that it holds, to stand in for the files that its scene names.
pub(super) fn take_files(contents: &mut Contents) -> anyhow::Result<Files> {
    ensure!(contents.scene.len() as u64 <= MAX_TEXT_BYTES, "its scene is too long");
    let mut files = Files::default();
    files.are_from_checkpoint = true;
    for stored in contents.models.drain(..) {
        let model = stored.into_model().context("a mesh in it is damaged")?;
        files.add_model(model.name.clone(), model.into());
    }
    for (name, text) in std::mem::take(&mut contents.tables) {
        files.tables.insert(name.clone(), Table { name, path: None, text }.into());
    }
    Ok(files)
}

/// A checkpoint holds no panorama, so it names that by its whole path.
fn stored_text(file: &SceneFile) -> anyhow::Result<String> {
    let mut scene = file.scene.clone();
    scene
        .presentation
        .look
        .panorama
        .iter_mut()
        .for_each(|it| it.name = it.location().name_from_anywhere());
    file.text_for(&scene)
}

fn force_checksum(code: &Code) -> Option<u32> {
    code.force.as_ref().map(|force| crc32fast::hash(force.text.as_bytes()))
}

fn has_magic(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let read = |mut file: File| file.read_exact(&mut start);
    path.is_file() && File::open(path).and_then(read).is_ok() && start == MAGIC
}

/// Names the settings that only matter at a scene's beginning.
fn warn_of_ignored_settings(settings: &[Setting], before: &Scene, scene: &Scene) {
    for setting in settings {
        if setting.is_under(&["fluid"]) || setting.is_under(&["spacing"]) {
            tracing::warn!(
                "{setting} is ignored: a checkpoint goes on with the particles that it holds"
            );
        }
    }
    for (index, solid) in scene.world.solids.iter().enumerate() {
        let Some(was) =
            before.world.solids.iter().find(|was| solid.is_body() && was.goes_on_as(solid))
        else {
            continue;
        };
        for (key, is_new) in
            [("velocity", solid.velocity != was.velocity), ("spin", solid.spin != was.spin)]
        {
            if is_new {
                tracing::warn!(
                    "`solid.{index}.{key}` is ignored: a body only starts with it. Move the body, and it starts afresh"
                );
            }
        }
    }
}
