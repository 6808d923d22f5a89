//! The command line that does a job on the document's scene.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::app::actions::JobKind;
use crate::app::editor::Document;
use crate::app::engine::Status;
use crate::app::paths::data_folder;
use crate::files::atomic::write_atomically;
use crate::files::input::{self, MAX_TEXT_BYTES};
use crate::scene::{PASSES, Scene, ShotFormat, on_tick};

/// The window's own options that a job shares.
#[derive(Default)]
pub struct Inherited {
    pub device: Option<String>,
    pub force: Option<PathBuf>,
}

pub struct CommandLine {
    pub command: &'static str,
    /// The scene as it stands, as the text of a file that can lie anywhere.
    pub scene: String,
    /// What follows the scene's file.
    pub options: Vec<String>,
    pub output: Option<PathBuf>,
}

impl CommandLine {
    pub(super) fn new(
        kind: &JobKind,
        document: &Document,
        &Status { spacing, time, .. }: &Status,
        inherited: &Inherited,
    ) -> Result<Self> {
        let (scene, shot) = (&document.scene, &document.scene.presentation.shot);
        scene.check()?;
        let missing = document.file.missing_files().join(", ");
        ensure!(
            missing.is_empty(),
            "The scene uses files that exist only in its checkpoint: {missing}"
        );
        let mut options = Vec::new();
        let mut option = |name: &str, value: &dyn ToString| {
            options.extend([format!("--{name}"), value.to_string()])
        };
        let (command, output) = match kind {
            JobKind::Render(named) => {
                let output = output_path(named.as_deref(), document)?;
                let format = shot.format_for(scene.has_alpha());
                let is_folder = matches!(format, ShotFormat::Png | ShotFormat::Exr);
                let end = if is_folder { MAIN_SEPARATOR.to_string() } else { String::new() };
                option("output", &(output.display().to_string() + &end));
                option("size", &format!("{}x{}", shot.width, shot.height));
                option("fps", &shot.fps);
                option("start", &shot.start);
                shot.samples.iter().for_each(|samples| option("samples", samples));
                if is_folder {
                    option("format", &ShotFormat::NAMES[format as usize]);
                }
                let passes = PASSES.iter().zip(shot.passes).filter(|(_, is_wanted)| *is_wanted);
                let passes = Vec::from_iter(passes.map(|(name, _)| *name)).join(",");
                if format == ShotFormat::Exr && !passes.is_empty() {
                    option("passes", &passes);
                }
                ("render", Some(output))
            }
            JobKind::Converge => ("run", None),
        };
        // The check covers what the plots show.
        let end = if output.is_none() && time > 0.0 { on_tick(time) } else { shot.range().end };
        option("seconds", &end);
        match shot.particles.filter(|_| output.is_some()) {
            Some(count) => option("particles", &count),
            // The command would choose its own.
            None if scene.solver.spacing.is_none() => {
                ensure!(spacing > 0.0, "Wait until the scene has started");
                option("set", &format!("spacing={spacing}"))
            }
            None => {}
        }
        inherited.device.iter().for_each(|device| option("device", device));
        if let Some(force) = &inherited.force {
            option("force", &std::path::absolute(force)?.display());
        }
        options.extend((*kind == JobKind::Converge).then(|| "--converge".into()));
        Ok(Self { command, scene: document.file.text_for_anywhere(scene)?, options, output })
    }

    /// As a shell takes it. It names the document's own file if that is up to date. Otherwise it names a
    /// copy in the data folder, which is returned too.
    pub fn for_shell(&self, document: &Document) -> Result<(String, Option<PathBuf>)> {
        let wanted = document.file.text_for(&document.scene)?;
        let holds_it = |path: &&PathBuf| {
            input::read_text(path, "scene", MAX_TEXT_BYTES).is_ok_and(|text| text == wanted)
        };
        let (file, copy) = match document.file.path.as_ref().filter(holds_it) {
            Some(own) => (std::path::absolute(own)?, None),
            None => self.keep_scene(&document.name()).map(|copy| (copy.clone(), Some(copy)))?,
        };
        let file = file.display().to_string();
        let words = ["millrace", self.command, &file].into_iter();
        Ok((shlex::try_join(words.chain(self.options.iter().map(String::as_str)))?, copy))
    }

    /// The file is named by its contents, so that a command which was copied earlier keeps its scene.
    fn keep_scene(&self, name: &str) -> Result<PathBuf> {
        let folder = data_folder()?.join("jobs");
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("can't make {}", folder.display()))?;
        let path =
            folder.join(format!("{name}-{:08x}.toml", crc32fast::hash(self.scene.as_bytes())));
        write_atomically(&path, |out| out.write_all(self.scene.as_bytes())).map(|()| path)
    }
}

/// The extension of what a scene's shot is rendered to. A folder has none.
fn extension(scene: &Scene) -> &'static str {
    match scene.presentation.shot.format_for(scene.has_alpha()) {
        ShotFormat::Mov => "mov",
        ShotFormat::Png | ShotFormat::Exr => "",
        ShotFormat::Still => "png",
        ShotFormat::Auto | ShotFormat::Mp4 => "mp4",
    }
}

/// Where a render goes: to the named path, with the format's extension, or else to a free name in the
/// current folder.
pub fn output_path(named: Option<&Path>, document: &Document) -> Result<PathBuf> {
    let extension = extension(&document.scene);
    let Some(named) = named else {
        let paths = (1..).map(|number| PathBuf::from(format!("{}-{number}", document.name())));
        let mut paths = paths.map(|path| path.with_added_extension(extension));
        return Ok(std::path::absolute(paths.find(|path| !path.exists()).unwrap_or_default())?);
    };
    let named = std::path::absolute(named)?;
    // A dot may be a part of the name, as in `take.2`.
    Ok(match &*input::extension(&named) {
        "mp4" | "mov" | "png" | "exr" => named.with_extension(extension),
        _ => named.with_added_extension(extension),
    })
}
