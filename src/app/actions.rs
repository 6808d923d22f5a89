//! The actions that keys, buttons and dialogs ask the window to carry out.

use std::ops::Range;
use std::path::PathBuf;

use super::editor::Tool;
use super::sharing::HandoverMode;
use crate::scene::List;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Pauses, or plays if it is paused.
    Pause,
    Step,
    StepBack,
    /// Pauses, and goes to a time that has been played.
    Seek(f64),
    /// Plays this interval repeatedly. `None` stops looping.
    Loop(Option<Range<f64>>),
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
    Duplicate,
    Rename,
    Delete,
    NextStyle,
    ResetCamera,
    KeepView,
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
    New,
    Save,
    AskWhereToSave,
    AskWhatToOpen,
    AskWhichScene,
    /// Saves, and then carries out the action that was waiting for the save.
    SaveAs(PathBuf, Option<Box<Action>>),
    /// Opens a scene file, a checkpoint or a built-in scene, or adds a mesh.
    Open(PathBuf),
    /// This and the next two resolve a conflict between a changed file and unsaved changes.
    LoadChangedFile,
    KeepChanges,
    PostponeConflict,
    /// This and the next two answer the offer to recover an earlier window's unsaved changes.
    Recover,
    DeleteRecovered,
    RecoverLater,
    Quit,
    /// Carries out an action even though it loses unsaved changes.
    Discard(Box<Action>),
}
