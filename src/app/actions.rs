//! The actions that keys, buttons and dialogs ask the window to carry out.

use std::ops::Range;
use std::path::PathBuf;

use super::editor::Tool;
use super::sharing::HandoverMode;
use crate::scene::{List, Mark, Object, Owner, Vec3};

/// What a file is picked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileUse {
    /// Whatever its name says: a scene, a checkpoint, a mesh, terrain or a panorama.
    Open,
    /// The shape of a new entry of this list.
    Mesh(List),
    Panorama,
    /// A raster of Manning's n, for the solid with this index.
    Roughness(usize),
    /// A table of points, for the track with this index.
    Table(usize),
    /// A table to compare the probes with.
    Measurements,
    /// This and the next two are written.
    PlotTable(Plots),
    PlotPicture(Plots),
    Maps,
}

/// A section of the Plots page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plots {
    Probes,
    Solver,
}

/// Built-in things that are picked by their thumbnails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelf {
    Meshes,
    Materials(MaterialUse),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MaterialUse {
    /// It joins the scene's materials.
    Add,
    /// It is what this source gives.
    Source(Object),
    /// The scene's material with this index takes its properties.
    Preset(usize),
    Pour,
}

/// Work that another process does on the scene.
#[derive(Clone, Debug, PartialEq)]
pub enum JobKind {
    /// Into this file or folder, or else under a free name.
    Render(Option<PathBuf>),
    /// Runs the shot at three spacings, and compares the probes.
    Converge,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Pauses, or plays if it is paused.
    Pause,
    Step,
    StepBack,
    /// Pauses, and goes to a time. One that has not been played is simulated up to.
    Seek(f64),
    /// Plays this interval repeatedly. `None` stops looping.
    Loop(Option<Range<f64>>),
    /// Plays the shot repeatedly.
    PlayShot,
    /// Plays this interval once, and records it as a video.
    RecordInterval(Range<f64>),
    /// Discards the history after the current time, and plays on with the scene as it is now.
    Branch,
    /// Confirms an edit made in the past, which discards the later history.
    DiscardFuture,
    /// Cancels such an edit, and keeps the history.
    KeepFuture,
    Reset,
    Undo,
    Redo,
    /// Multiplies the number of particles.
    Refine(f64),
    Use(Tool),
    /// Adds an object of this kind to this list of the scene.
    Add(List, &'static str),
    /// Puts the Measure tool's probe at a point of the tank, or on the object there.
    AddProbe(Vec3, Option<Object>),
    AddRain,
    AddWaves,
    /// Makes the last pour a nozzle.
    KeepPour,
    Browse(Shelf),
    /// Changes keys of the scene, as `--set` does.
    Set(Vec<String>),
    SelectAll,
    Toggle(Mark),
    /// Cuts the other selected solids out of the last.
    Carve,
    Rename,
    /// This and the next act on the selected keys, or else on the selected objects.
    Duplicate,
    Delete,
    CopyKeys,
    PasteKeys,
    /// Shows a parameter in the panel. With an empty key, it shows where the owner's are.
    Reveal(Owner, &'static str),
    Search,
    ToggleTimeline,
    NextStyle,
    ResetCamera,
    LookThrough,
    /// Gives the scene's camera the view.
    KeepView,
    KeyView,
    /// Makes the next click in the picture focus the camera.
    AskWhereToFocus,
    /// Focuses the camera on a point of the world.
    FocusOn(Vec3),
    TogglePanel,
    ToggleSharing,
    SetHandoverMode(HandoverMode),
    NextHandoverMode,
    Help,
    FullScreen,
    LeaveFullScreen,
    Screenshot,
    CancelScreenshot,
    Record,
    QuickSave,
    QuickLoad,
    Export,
    /// Plays the history again, so that the flood map holds all of it.
    RedrawMap,
    /// Starts again, and simulates up to the playhead.
    Resimulate,
    StartJob(JobKind),
    /// Copies the job's command line.
    CopyJob(JobKind),
    StopJob,
    New,
    Save,
    AskWhereToSave,
    AskForFile(FileUse),
    AskWhichScene,
    /// Saves, and then carries out the action that was waiting for the save.
    SaveAs(PathBuf, Option<Box<Action>>),
    UseFile(FileUse, PathBuf),
    CancelLoading,
    /// This and the next two resolve a conflict between a changed file and unsaved changes.
    LoadChangedFile,
    KeepChanges,
    PostponeConflict,
    /// This and the next two answer the offer to recover an earlier window's unsaved changes.
    Recover,
    DeleteRecovered,
    RecoverLater,
    Quit,
    /// Quits, even though that ends a job.
    QuitJob,
    /// Carries out an action even though it loses unsaved changes.
    Discard(Box<Action>),
}
