//! Reading the files that the user picks. It happens in the background, since a mesh or a checkpoint
//! can take many seconds.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::actions::FileUse;
use super::background::{Background, Wake};
use super::editor::{Document, catalogue};
use crate::files::input;
use crate::picture::preload_panorama;
use crate::results::{Comparison, Start};
use crate::scene::{BUILT_IN, Entry, List, Model, PanoramaFile, Scene, Setting};
use crate::sim::spacing_for;
use crate::tables::Hints;

/// Work that ends sooner is not mentioned.
pub const NOTICEABLE: Duration = Duration::from_millis(100);

pub enum Loaded {
    /// A scene or a checkpoint, which replaces the document.
    Start(Box<Start>),
    QuickSave(Box<Start>),
    /// A new scene on a terrain.
    Landscape(Box<Scene>),
    Entry(Box<Entry>),
    /// The document's scene as it was, and with a change.
    Edit(Box<[Scene; 2]>),
    Measurements(Vec<(String, Vec<[f64; 2]>)>),
}

/// A file, and what it was picked for.
pub type Picked = (FileUse, PathBuf);

struct Loading {
    work: Background<Loaded>,
    picked: Option<Picked>,
    what: String,
    began: Instant,
}

pub struct Loader {
    loading: Option<Loading>,
    /// `--particles`, which applies to every built-in scene that is opened.
    particles: Option<usize>,
    wake: Wake,
}

/// What opening a file means, by its name.
pub fn use_by_name(path: &Path) -> FileUse {
    match &*input::extension(path) {
        "glb" | "gltf" | "obj" | "stl" | "ply" | "png" => FileUse::Mesh(List::Solid),
        "hdr" | "exr" => FileUse::Panorama,
        "csv" | "tsv" => FileUse::Measurements,
        _ => FileUse::Open,
    }
}

/// A setting that gives a key some text, whatever is in it.
pub fn text_setting(key: &str, text: &str) -> String {
    format!("{key}={}", toml_edit::Value::from(text))
}

impl Loader {
    pub fn new(particles: Option<usize>, wake: Wake) -> Self {
        Self { loading: None, particles, wake }
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some()
    }

    /// What is being done, and since when.
    pub fn status(&self) -> Option<(&str, Instant)> {
        self.loading.as_ref().map(|it| (&*it.what, it.began))
    }

    pub fn cancel(&mut self) {
        self.loading = None;
    }

    pub fn poll(&mut self) -> Option<(Result<Loaded>, Option<Picked>)> {
        let loaded = self.loading.as_ref()?.work.poll()?;
        Some((loaded, self.loading.take()?.picked))
    }

    pub fn read(&mut self, file_use: FileUse, path: &Path, document: &Document) {
        let (scene, folder) = (document.scene.clone(), document.file.folder().to_owned());
        let (own_path, particles) = (path.to_owned(), self.particles);
        let what = format!("Reading {}", path.file_name().unwrap_or_default().display());
        self.start(what, Some((file_use, path.into())), move || match file_use {
            FileUse::Open => open(&own_path, particles),
            _ => read_into(scene, &folder, file_use, &whole(&own_path)?),
        });
    }

    pub fn read_quick_save(&mut self, path: PathBuf) {
        let read = move || Ok(Loaded::QuickSave(Start::open(&path, &[])?.into()));
        self.start("Reading the quick save".into(), None, read);
    }

    /// A setting may name a file, or another part of one.
    pub fn apply(&mut self, settings: Vec<String>, document: &Document) {
        let (scene, folder) = (document.scene.clone(), document.file.folder().to_owned());
        self.start("Changing the scene".into(), None, move || {
            edit(scene, |scene| apply(scene, &folder, &settings))
        });
    }

    fn start(
        &mut self,
        what: String,
        picked: Option<Picked>,
        work: impl FnOnce() -> Result<Loaded> + Send + 'static,
    ) {
        let work = Background::start(&self.wake, work);
        self.loading = Some(Loading { work, picked, what, began: Instant::now() });
    }
}

/// A name that finds the file from the scene's folder too.
fn whole(path: &Path) -> Result<PathBuf> {
    let is_built_in = path.to_string_lossy().starts_with("builtin:");
    Ok(if is_built_in { path.into() } else { std::path::absolute(path)? })
}

/// Makes the meshes' coarse distance fields, which the window needs to count particles and to place objects.
fn prepare(scene: &Scene) {
    spacing_for(scene, 1);
}

fn open(source: &Path, particles: Option<usize>) -> Result<Loaded> {
    if Model::is_grid(source) {
        let scene = catalogue::landscape(&whole(source)?)?;
        prepare(&scene);
        return Ok(Loaded::Landscape(scene.into()));
    }
    let mut start = Start::open(source, &[])?;
    let is_built_in = !source.is_file() && BUILT_IN.iter().any(|scene| source == scene.name);
    let scene = &mut start.file.scene;
    match particles.filter(|_| is_built_in) {
        Some(count) => scene.solver.spacing = Some(spacing_for(scene, count)),
        None => prepare(scene),
    }
    // The picture reports a panorama that can't be read, and the scene opens without it.
    let _ = preload_panorama(&scene.presentation.look);
    Ok(Loaded::Start(start.into()))
}

fn read_into(mut scene: Scene, folder: &Path, file_use: FileUse, path: &Path) -> Result<Loaded> {
    let name = path.to_string_lossy();
    match file_use {
        FileUse::Mesh(list) => {
            let entry = catalogue::from_file(list, path, &scene)?;
            entry.clone().add_to(&mut scene)?;
            prepare(&scene);
            Ok(Loaded::Entry(Box::new(entry)))
        }
        FileUse::Panorama => edit(scene, |scene| {
            let panorama = PanoramaFile::named(&name, folder);
            scene.presentation.look.panorama =
                Some(panorama.context("a panorama must be an .hdr or an .exr file")?);
            preload_panorama(&scene.presentation.look)
        }),
        FileUse::Roughness(index) => edit(scene, |scene| {
            scene.world.solids.get_mut(index).context("the terrain is gone")?.manning = None;
            apply(scene, folder, &[text_setting(&format!("solid.{index}.manning.file"), &name)])
        }),
        FileUse::Table(index) => edit(scene, |scene| {
            ensure!(index < scene.tracks.len(), "the track is gone");
            let key = scene.tracks.remove(index).target.keys(scene).pop().unwrap_or_default();
            let last = scene.tracks.iter().filter(|it| !it.target.is_idle(scene)).count();
            let settings = [("key", &*key), ("file", &name)]
                .map(|(own, text)| text_setting(&format!("track.{last}.{own}"), text));
            apply(scene, folder, &settings)
        }),
        _ => {
            let channels = scene.world.channels();
            ensure!(!channels.is_empty(), "Add a probe to compare these measurements with");
            let comparison = Comparison::open(&[path.into()], &Hints::default(), &channels)?;
            Ok(Loaded::Measurements(comparison.measured()))
        }
    }
}

fn edit(before: Scene, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<Loaded> {
    let mut after = before.clone();
    change(&mut after)?;
    catalogue::follow_terrain(&before, &mut after);
    prepare(&after);
    Ok(Loaded::Edit([before, after].into()))
}

fn apply(scene: &mut Scene, folder: &Path, settings: &[String]) -> Result<()> {
    let settings: Vec<Setting> = settings.iter().map(|it| it.parse()).collect::<Result<_, _>>()?;
    Ok(scene.apply_in(folder, &settings)?)
}
