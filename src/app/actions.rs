//! What keys and buttons ask for.

use std::ops::Range;
use std::path::PathBuf;

use super::editor::Tool;
use super::sharing::Way;
use crate::scene::List;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Pauses, or plays if it is paused.
    Pause,
    Step,
    StepBack,
    /// Pauses, at a time that has been played.
    Seek(f64),
    /// Plays these times again and again, or no longer.
    Loop(Option<Range<f64>>),
    /// Plays these times once, into a video.
    RecordStretch(Range<f64>),
    /// Forgets what lies ahead, and goes on with the scene as it is now.
    Branch,
    /// The answers to an edit in the past: the same without playing on, and taking the edit back.
    ForgetAhead,
    KeepAhead,
    Reset,
    Undo,
    Redo,
    /// Multiplies the number of particles.
    Refine(f64),
    Use(Tool),
    /// An entry of this list and kind.
    Add(List, &'static str),
    Duplicate,
    Rename,
    Delete,
    NextStyle,
    ResetCamera,
    KeepView,
    TogglePanel,
    ToggleSharing,
    HandOver(Way),
    NextWay,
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
    /// Saves, and then does what had to wait for that.
    SaveAs(PathBuf, Option<Box<Action>>),
    /// A scene, a checkpoint, a built-in name, or a mesh to add.
    Open(PathBuf),
    /// The answers to a file that has changed under unsaved changes.
    TakeFile,
    KeepChanges,
    ChooseLater,
    /// The answers to the changes that an earlier window left.
    Recover,
    DeleteRecovered,
    RecoverLater,
    Quit,
    /// Does something although it loses unsaved changes.
    Discard(Box<Action>),
}
