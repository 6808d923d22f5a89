//! What keys and buttons ask for.

use std::path::PathBuf;

use super::editor::Tool;
use super::sharing::Way;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Pauses, or plays if it is paused.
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
    ToggleSharing,
    HandOver(Way),
    NextWay,
    Help,
    FullScreen,
    LeaveFullScreen,
    Screenshot,
    Record,
    QuickSave,
    QuickLoad,
    Export,
    Save,
    AskWhereToSave,
    AskWhatToOpen,
    AskWhichScene,
    /// Saves, and then does what had to wait for that.
    SaveAs(PathBuf, Option<Box<Action>>),
    /// A scene, a checkpoint, a built-in name, or a mesh to add.
    Open(PathBuf),
    Quit,
    /// Does something although it loses unsaved changes.
    Discard(Box<Action>),
}
