//! Everything that the panel shows and changes. It needs neither a window nor a device.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use super::document::Document;
use super::measures::Measures;
use crate::output::Format;
use crate::render::Part;
use crate::scene::SceneFile;
use crate::sim::sizing;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Stir,
    Push,
    Pull,
    Pour,
    Tilt,
}

impl Tool {
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Stir, "Stir", "Drag the water to stir it, a body to throw it, a solid to move it"),
        (Self::Push, "Push", "Hold to push the water away"),
        (Self::Pull, "Pull", "Hold to gather the water, and lift it"),
        (Self::Pour, "Pour", "Hold to pour at the pointer"),
        (Self::Tilt, "Tilt", "Drag to tilt the tank; double-click to level it"),
    ];
}

/// Something that a key or a button asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Pause,
    Step,
    Reset,
    Undo,
    Redo,
    /// Multiplies the number of particles.
    Refine(f64),
    Use(Tool),
    NextStyle,
    ResetCamera,
    KeepView,
    TogglePanel,
    Help,
    FullScreen,
    Screenshot,
    Record,
    QuickSave,
    QuickLoad,
    Export,
    Save,
    AskWhereToSave,
    AskWhatToOpen,
    /// Saves, and then does what had to wait for that.
    SaveAs(PathBuf, Option<Box<Action>>),
    /// A scene, a checkpoint, a built-in name, or a mesh to add.
    Open(PathBuf),
    Quit,
    /// Does something although it loses unsaved changes.
    Discard(Box<Action>),
}

#[derive(Debug, PartialEq)]
pub enum Dialog {
    Keys,
    Open { path: String },
    Save { path: String, then: Option<Box<Action>> },
    Unsaved { then: Box<Action> },
}

/// What a problem is with. Each keeps its last message until it is mended or dismissed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    Device,
    BlowUp,
    Solver,
    SceneFile,
    ForceFile,
    Shaders,
    Watch,
    Task,
}

#[derive(Clone)]
pub struct Export {
    pub folder: String,
    pub format: Format,
    pub fps: f64,
}

pub struct Desk {
    pub document: Document,
    pub measures: Measures,
    pub device: String,
    /// `None` when the buffers are shared.
    pub copy_reason: Option<String>,
    /// A user's measurements, by probe's name.
    pub comparisons: Vec<(String, Vec<[f64; 2]>)>,
    pub paused: bool,
    pub building: bool,
    pub recording: bool,
    pub shows_panel: bool,
    pub shows_plots: bool,
    pub tool: Tool,
    /// The hand's radius, as a share of the tank's diagonal.
    pub reach: f64,
    /// The name of the material that is poured.
    pub poured: String,
    pub selected: Option<Part>,
    pub export: Export,
    pub dialog: Option<Dialog>,
    pub troubles: BTreeMap<Trouble, String>,
    pub notice: Option<(String, Instant)>,
    pub actions: Vec<Action>,
}

impl Desk {
    pub fn new(file: SceneFile, device: String, copy_reason: Option<String>) -> Self {
        Self {
            poured: first_material(&file),
            document: Document::new(file),
            measures: Measures::default(),
            device,
            copy_reason,
            comparisons: Vec::new(),
            paused: false,
            building: true,
            recording: false,
            shows_panel: true,
            shows_plots: false,
            tool: Tool::Stir,
            reach: 0.07,
            selected: None,
            export: Export { folder: "frames".into(), format: Format::Vtk, fps: 30.0 },
            dialog: None,
            troubles: BTreeMap::new(),
            notice: None,
            actions: Vec::new(),
        }
    }

    pub fn open(&mut self, file: SceneFile) {
        self.tell(format!("Opened {}", file.name));
        self.poured = first_material(&file);
        self.document = Document::new(file);
        (self.selected, self.paused) = (None, false);
    }

    pub fn ask_where_to_save(&mut self, then: Option<Box<Action>>) {
        let path = match &self.document.file.path {
            Some(path) => path.to_string_lossy().into(),
            None => format!("{}.toml", self.document.name()),
        };
        self.dialog = Some(Dialog::Save { path, then });
    }

    /// Says something for a few seconds, and in the log.
    pub fn tell(&mut self, notice: impl Into<String>) {
        let notice = notice.into();
        tracing::info!("{notice}");
        self.notice = Some((notice, Instant::now()));
    }

    pub fn complain(&mut self, trouble: Trouble, message: String) {
        if self.troubles.get(&trouble) != Some(&message) {
            tracing::warn!("{message}");
            self.troubles.insert(trouble, message);
        }
    }

    pub fn clear(&mut self, mended: &[Trouble]) {
        self.troubles.retain(|trouble, _| !mended.contains(trouble));
    }

    /// Shows the error, or takes the last one down.
    pub fn check<T>(&mut self, trouble: Trouble, outcome: anyhow::Result<T>) -> Option<T> {
        match &outcome {
            Ok(_) => self.clear(&[trouble]),
            Err(error) => self.complain(trouble, format!("{error:#}")),
        }
        outcome.ok()
    }

    /// About how many particles the scene has room for at its spacing.
    pub fn particles(&self) -> f64 {
        let status = &self.measures.status;
        let finer = self.document.scene.spacing.map_or(1.0, |spacing| status.spacing / spacing);
        status.capacity as f64 * finer.powi(3)
    }

    /// Multiplies the number of particles, once the scene has started and there is one.
    pub fn refine(&mut self, factor: f64) {
        if self.measures.status.capacity > 0 {
            self.set_particles(self.particles() * factor);
        }
    }

    pub fn set_particles(&mut self, count: f64) {
        let scene = &mut self.document.scene;
        scene.spacing = Some(sizing::spacing_for(scene, count.max(100.0) as usize));
    }
}

fn first_material(file: &SceneFile) -> String {
    file.scene.materials.first().map_or("water".into(), |material| material.name.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_in(name: &str) -> SceneFile {
        SceneFile::open(name.as_ref(), &[]).unwrap()
    }

    #[test]
    fn a_scene_that_is_opened_pours_its_own_material() {
        let mut desk = Desk::new(built_in("dam-break"), "GPU".into(), None);
        desk.open(built_in("honey"));
        assert_eq!(desk.poured, "honey");
    }

    #[test]
    fn particles_are_doubled_only_once_they_have_been_counted() {
        let mut desk = Desk::new(built_in("dam-break"), "GPU".into(), None);
        desk.refine(2.0);
        assert!(!desk.document.is_unsaved());
        desk.measures.status.capacity = 10_000;
        desk.refine(2.0);
        let scene = &desk.document.scene;
        assert_eq!(scene.spacing, Some(sizing::spacing_for(scene, 20_000)));
    }
}
