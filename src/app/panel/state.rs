//! What the panel keeps between frames, and what it borrows for one.

use std::ops::Range;

use super::path_field::PathField;
use crate::app::actions::Action;
use crate::app::editor::{Document, Editor, Projection};
use crate::app::notices::Notices;
use crate::app::profiler::FrameProfile;
use crate::app::sharing::SharingInfo;
use crate::app::solver_thread::{ExportSettings, Statistics};
use crate::picture::Tier;
use crate::results::Format;
use crate::scene::Object;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    World,
    Objects,
    Solver,
    Look,
    Plots,
    Export,
}

impl Page {
    pub const ALL: [Self; 6] =
        [Self::World, Self::Objects, Self::Solver, Self::Look, Self::Plots, Self::Export];
}

#[derive(Debug, PartialEq)]
pub enum Dialog {
    Keys,
    Scenes,
    Open {
        path: PathField,
    },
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
    /// Whether to show the hint on stirring, which ends with the first drag.
    pub shows_hint: bool,
    /// In pixels. `None` uses the size of the view.
    pub screenshot_size: Option<[u32; 2]>,
    pub dialog: Option<Dialog>,
    /// A dialog takes keys only from its second frame on.
    pub dialog_has_focus: bool,
    pub export: ExportSettings,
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
            export: ExportSettings { folder: "frames".into(), format: Format::Vtk, fps: 30.0 },
            comparisons: Vec::new(),
        }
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
