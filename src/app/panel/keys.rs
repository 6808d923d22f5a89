//! The keyboard shortcuts. The `?` list is made from the same table.

use egui::{Key, KeyboardShortcut, Modifiers};

use crate::app::actions::{Action, FileUse};
use crate::app::editor::Tool;

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut with Shift comes before the one without, which would match it too.
pub const KEYS: &[(Modifiers, Key, Action, &str)] = &[
    (PLAIN, Key::Space, Action::Pause, "Pause or play"),
    (PLAIN, Key::Period, Action::Step, "One step"),
    (PLAIN, Key::Comma, Action::StepBack, "One frame back"),
    (PLAIN, Key::R, Action::Reset, "Reset"),
    (PLAIN, Key::Num1, Action::Use(Tool::Stir), "Stir and throw"),
    (PLAIN, Key::Num2, Action::Use(Tool::Push), "Push"),
    (PLAIN, Key::Num3, Action::Use(Tool::Pull), "Pull"),
    (PLAIN, Key::Num4, Action::Use(Tool::Pour), "Pour"),
    (PLAIN, Key::Num5, Action::Use(Tool::Tilt), "Tilt the tank"),
    (PLAIN, Key::Num6, Action::Use(Tool::Move), "Select and move"),
    (PLAIN, Key::Num7, Action::Use(Tool::Turn), "Select and turn"),
    (PLAIN, Key::Num8, Action::Use(Tool::Scale), "Select and scale"),
    (PLAIN, Key::Num9, Action::Use(Tool::Measure), "Measure, and put down probes"),
    (PLAIN, Key::Num0, Action::LookThrough, "Look through the camera"),
    (PLAIN, Key::K, Action::KeyView, "Key the camera to this view"),
    (PLAIN, Key::T, Action::ToggleTimeline, "Show or hide the timeline's keys"),
    (PLAIN, Key::Slash, Action::Search, "Search"),
    (COMMAND, Key::F, Action::Search, "Search"),
    (COMMAND, Key::A, Action::SelectAll, "Select all objects"),
    (COMMAND, Key::C, Action::CopyKeys, "Copy the selected keys"),
    (COMMAND, Key::V, Action::PasteKeys, "Paste keys at the playhead"),
    (COMMAND, Key::D, Action::Duplicate, "Duplicate the selection"),
    (PLAIN, Key::F2, Action::Rename, "Rename the selection"),
    (PLAIN, Key::Delete, Action::Delete, "Delete the selection"),
    // A Mac's delete key sends Backspace.
    (PLAIN, Key::Backspace, Action::Delete, "Delete the selection"),
    (PLAIN, Key::CloseBracket, Action::Refine(2.0), "Double the particle count"),
    (PLAIN, Key::OpenBracket, Action::Refine(0.5), "Halve the particle count"),
    (PLAIN, Key::L, Action::NextStyle, "Next drawing style"),
    (PLAIN, Key::C, Action::ResetCamera, "Reset the view"),
    (PLAIN, Key::H, Action::TogglePanel, "Hide or show the panel"),
    (PLAIN, Key::S, Action::ToggleSharing, "Show or hide the Sharing view"),
    (PLAIN, Key::M, Action::NextHandoverMode, "Switch the sharing mode"),
    // macOS keeps F11 for itself.
    (PLAIN, Key::F, Action::FullScreen, "Full screen"),
    (PLAIN, Key::F11, Action::FullScreen, "Full screen"),
    (PLAIN, Key::Escape, Action::LeaveFullScreen, "Leave full screen"),
    (PLAIN, Key::P, Action::Screenshot, "Screenshot"),
    (PLAIN, Key::V, Action::Record, "Start or stop a video"),
    (PLAIN, Key::E, Action::Export, "Start or stop exporting frames"),
    (PLAIN, Key::F5, Action::QuickSave, "Quick save"),
    (PLAIN, Key::F9, Action::QuickLoad, "Quick load"),
    (PLAIN, Key::G, Action::AskWhichScene, "Pick a built-in scene"),
    (COMMAND, Key::N, Action::New, "New scene"),
    (COMMAND, Key::O, Action::AskForFile(FileUse::Open), "Open a scene, a model or a terrain"),
    (SHIFTED, Key::S, Action::AskWhereToSave, "Save as"),
    (COMMAND, Key::S, Action::Save, "Save"),
    (SHIFTED, Key::Z, Action::Redo, "Redo"),
    (COMMAND, Key::Z, Action::Undo, "Undo"),
    (COMMAND, Key::Y, Action::Redo, "Redo"),
    (COMMAND, Key::Q, Action::Quit, "Quit"),
    (PLAIN, Key::Questionmark, Action::Help, "This list"),
];

const POINTER: [(&str, &str); 4] = [
    ("Drag", "Use the tool; on the background, orbit"),
    ("Right drag", "Orbit"),
    ("Middle drag, Shift+drag", "Pan"),
    ("Wheel", "Zoom"),
];

/// Takes the keys that were pressed, in their order, so that no widget reacts to them as well.
pub fn pressed(context: &egui::Context) -> Vec<Action> {
    let mut actions = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| {
            // The window system turns these shortcuts into events of their own.
            match event {
                egui::Event::Copy => actions.push(Action::CopyKeys),
                egui::Event::Paste(_) => actions.push(Action::PasteKeys),
                _ => {}
            }
            let egui::Event::Key { key, physical_key, pressed: true, repeat, modifiers, .. } =
                event
            else {
                return true;
            };
            let find = |key: Key| {
                KEYS.iter().find(|(needed, known, ..)| {
                    *known == key && modifiers.matches_logically(*needed)
                })
            };
            // On a French keyboard the digits' keys give other signs.
            let digit = physical_key.filter(|key| (Key::Num0..=Key::Num9).contains(key));
            let found = find(*key).or_else(|| find(digit?));
            let Some((_, _, action, _)) = found else { return true };
            if !repeat
                || matches!(action, Action::Step | Action::StepBack | Action::Undo | Action::Redo)
            {
                actions.push(action.clone());
            }
            // Escape is passed on, because it also closes menus.
            *key == Key::Escape
        });
    });
    actions
}

/// A shortcut as this system writes it.
pub fn name(context: &egui::Context, modifiers: Modifiers, key: Key) -> String {
    match modifiers {
        PLAIN => key.symbol_or_name().to_owned(),
        _ => context.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
    }
}

/// Each gesture and key as this system writes it, with what it does. Neighbours in the table that
/// do the same share a line.
pub fn list(context: &egui::Context) -> Vec<(String, &'static str)> {
    let name =
        |(modifiers, key, ..): &(Modifiers, Key, Action, &str)| name(context, *modifiers, *key);
    let keys = (KEYS.chunk_by(|(.., help), (.., next)| help == next))
        .map(|alike| (Vec::from_iter(alike.iter().map(name)).join(", "), alike[0].3));
    POINTER.iter().map(|&(gesture, help)| (gesture.to_owned(), help)).chain(keys).collect()
}
