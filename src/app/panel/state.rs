//! What the panel keeps between frames, and what it borrows for one.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Instant;

use super::path_field::PathField;
use crate::app::actions::{Action, FileUse, JobKind, Plots, Shelf};
use crate::app::editor::{Document, Editor, KeyDrag, KeyId, Projection};
use crate::app::jobs::{Outcome, Progress};
use crate::app::notices::Notices;
use crate::app::profiler::FrameProfile;
use crate::app::sharing::SharingInfo;
use crate::app::solver_thread::Statistics;
use crate::picture::Tier;
use crate::results::Format;
use crate::scene::{List, Object, Owner, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    World,
    Objects,
    Solver,
    Plots,
    Look,
    Camera,
    Render,
    Export,
}

impl Page {
    /// Each with its icon.
    pub const ALL: [(Self, &str); 8] = [
        (Self::World, "🌍"),
        (Self::Objects, "📦"),
        (Self::Solver, "⚙"),
        (Self::Plots, "📈"),
        (Self::Look, "🎨"),
        (Self::Camera, "🎥"),
        (Self::Render, "🎬"),
        (Self::Export, "💾"),
    ];
}

/// What is typed into the search, and which of its results Enter picks.
#[derive(Debug, Default, PartialEq)]
pub struct Query {
    pub text: String,
    pub chosen: usize,
}

/// A parameter that the panel has been asked to show. It stays marked until another is.
pub struct Revealed {
    pub owner: Owner,
    pub key: &'static str,
    seconds: f32,
}

impl Revealed {
    /// Whether its section is still being opened and scrolled to.
    pub fn is_new(&self) -> bool {
        self.seconds < 0.4
    }

    pub(super) fn age(&mut self, context: &egui::Context) {
        if self.is_new() {
            self.seconds += context.input(|input| input.stable_dt).min(0.1);
            context.request_repaint();
        }
    }
}

/// How the timeline is shown.
#[derive(Default)]
pub struct TimelineState {
    pub is_open: bool,
    pub shows_curves: bool,
    /// The times that the user has zoomed to. With `None` it shows the shot and all the keys.
    pub zoom: Option<Range<f64>>,
    /// The times and the values that were shown last. They stay while a button is down.
    pub times: Range<f64>,
    pub values: Range<f64>,
    /// The track whose curves are shown.
    pub curve: Option<Target>,
    pub gesture: Option<Gesture>,
    /// The number of tracks in the last frame.
    pub tracks: Option<usize>,
    /// In points.
    pub shown_height: f32,
}

/// A drag in the timeline.
pub enum Gesture {
    /// Moves the selected keys, by the one at this time. In the curves, it also changes this component.
    Keys { from: KeyDrag, target: Target, time: f64, component: Option<usize> },
    /// Selects the keys in a rectangle, besides these.
    Box(Vec<KeyId>),
}

impl TimelineState {
    /// For another scene.
    pub fn fit(&mut self) {
        (self.zoom, self.tracks) = (None, None);
    }

    /// In points.
    pub fn height(&self) -> f32 {
        if self.is_open { self.shown_height } else { 0.0 }
    }
}

pub struct ExportForm {
    pub folder: PathField,
    pub format: Format,
    pub fps: f64,
}

#[derive(Debug, PartialEq)]
pub enum Dialog {
    Keys,
    Scenes,
    Library(Shelf),
    Search(Query),
    File {
        file_use: FileUse,
        path: PathField,
    },
    /// Asks before quitting ends a job.
    JobRunning,
    Save {
        path: PathField,
        then: Option<Box<Action>>,
    },
    Unsaved {
        then: Box<Action>,
    },
    /// Asks before an edit or a tool, used in the past, discards the later history.
    DiscardFuture,
    /// The file has changed, and so has the scene in the window.
    Conflict,
    /// An earlier window has left changes to the scene of this name.
    Recover {
        name: String,
    },
}

impl Dialog {
    /// Asks where to save, and suggests a place.
    pub fn save(document: &Document, then: Option<Box<Action>>) -> Self {
        let named = || format!("{}.toml", document.name()).into();
        let path = PathField::new(&document.file.path.clone().unwrap_or_else(named), None);
        Self::Save { path, then }
    }

    /// Asks for a file. For one that is written, it suggests a free name.
    pub fn file(file_use: FileUse, document: &Document) -> Self {
        let subject = |plots| if plots == Plots::Probes { "probes" } else { "solver" };
        let (subject, extension) = match file_use {
            FileUse::PlotTable(plots) => (subject(plots), ".csv"),
            FileUse::PlotPicture(plots) => (subject(plots), ".svg"),
            FileUse::Maps => ("maps", ""),
            _ => return Self::File { file_use, path: PathField::default() },
        };
        let name =
            |number| PathBuf::from(format!("{}-{subject}-{number}{extension}", document.name()));
        let free = (1..).map(name).find(|path| !path.exists()).unwrap_or_default();
        Self::File { file_use, path: PathField::new(&free, None) }
    }
}

pub struct PanelState {
    pub visible: bool,
    pub page: Page,
    /// The selection as the tabs, and as the list, last saw it. Each jumps to a new selection.
    pub selected: Option<Object>,
    pub listed: Option<Object>,
    /// True from F2 until the name field has the keyboard focus.
    pub asks_for_name: bool,
    /// Whether the solver's plots were shown in the last frame.
    pub shows_plots: bool,
    pub shows_sharing: bool,
    /// Whether to show the hint on what to try, which ends with the first click or key.
    pub shows_hint: bool,
    /// In pixels. `None` uses the size of the view.
    pub screenshot_size: Option<[u32; 2]>,
    pub dialog: Option<Dialog>,
    /// A dialog takes keys only from its second frame on.
    pub dialog_has_focus: bool,
    pub export: ExportForm,
    /// Where the next render goes. If it is empty, that gets a free name.
    pub output: PathField,
    pub timeline: TimelineState,
    pub revealed: Option<Revealed>,
    /// Text that is to go to the clipboard.
    pub copied: Option<String>,
    /// A user's measurements, by probe's name.
    pub comparisons: Vec<(String, Vec<[f64; 2]>)>,
}

impl Default for PanelState {
    fn default() -> Self {
        Self {
            visible: true,
            page: Page::World,
            selected: None,
            listed: None,
            asks_for_name: false,
            shows_plots: false,
            shows_sharing: false,
            shows_hint: true,
            screenshot_size: None,
            dialog: None,
            dialog_has_focus: false,
            export: ExportForm {
                folder: PathField::new("frames".as_ref(), None),
                format: Format::Vtk,
                fps: 30.0,
            },
            output: PathField::default(),
            timeline: TimelineState::default(),
            revealed: None,
            copied: None,
            comparisons: Vec::new(),
        }
    }
}

impl PanelState {
    /// Turns to the page that has an owner's parameters, and marks one of them.
    pub fn reveal(&mut self, owner: Owner, key: &'static str, editor: &mut Editor) {
        let object = match owner {
            Owner::Tank => Some(Object::Tank),
            Owner::Entry(List::Shape | List::Hinge, index) => {
                Some(Object::Entry(List::Solid, index))
            }
            Owner::Entry(list, index) => Some(Object::Entry(list, index)),
            _ => None,
        };
        object.into_iter().for_each(|object| editor.select([object]));
        self.page = match owner {
            Owner::Tank | Owner::Entry(..) => Page::Objects,
            Owner::Solver => Page::Solver,
            Owner::Look => Page::Look,
            Owner::Camera => Page::Camera,
            Owner::Shot => Page::Render,
            _ => Page::World,
        };
        (self.visible, self.revealed) = (true, Some(Revealed { owner, key, seconds: 0.0 }));
    }
}

/// All that the panel shows and changes in a frame. None of it needs a window or a device.
pub struct Model<'a> {
    pub panel: &'a mut PanelState,
    pub editor: &'a mut Editor,
    pub notices: &'a mut Notices,
    /// The queue of actions for the dispatcher.
    pub actions: &'a mut Vec<Action>,
    pub statistics: &'a Statistics,
    pub activity: Activity,
    /// The playhead's time, at which edits set their keys.
    pub time: f64,
    /// The middle and the size of the shot's frame in this view, in points.
    pub shot_frame: [egui::Vec2; 2],
    pub job: Option<(&'a JobKind, Progress)>,
    pub last_job: Option<&'a Outcome>,
    /// What is being read, and since when.
    pub loading: Option<(&'a str, Instant)>,
    pub recent: &'a [PathBuf],
    /// The range of values that the picture's colour map covers.
    pub color_range: [f64; 2],
    /// The time at which the flood map that is shown was begun.
    pub map_since: f64,
    /// The picture's projection, once there is a picture.
    pub projection: Option<Projection>,
    /// The interval that is being looped.
    pub interval: Option<Range<f64>>,
    pub sharing: &'a SharingInfo,
    pub profile: Option<&'a FrameProfile>,
}

#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub paused: bool,
    /// Whether the scene has yet to start, so that the statistics are not its own.
    pub starting: bool,
    /// How far a build of kernels has come, from 0 to 1.
    pub building: Option<f64>,
    pub catching_up: bool,
    /// Whether the water is being simulated up to the playhead.
    pub is_seeking: bool,
    pub looks_through: bool,
    /// Whether the Measure tool is over liquid.
    pub inspects: bool,
    pub closing_video: bool,
    /// How far a screenshot has come, from 0 to 1.
    pub screenshot: Option<f64>,
    pub recording: bool,
    pub exporting: bool,
    /// Whether a surface is drawn without the tracer.
    pub in_screen_space: bool,
    /// The picture that a live window has chosen by measuring.
    pub tier: Option<Tier>,
    /// The picture's resolution, while it is lowered to keep up.
    pub reduced_resolution: Option<f64>,
}
