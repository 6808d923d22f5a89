//! A path that can be typed or pasted, since not every desktop has a file chooser.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use egui::{Key, Response, RichText, TextEdit, Ui};

/// rfd returns `None` both for Cancel and for a desktop that has no file chooser.
const NOTHING_CHOSEN: &str =
    "No file was chosen. If no chooser opened, this desktop has none: type or paste the path.";

#[derive(Debug, Default, PartialEq)]
pub struct PathField {
    text: String,
    /// The error is shown until the text is changed.
    error: Option<String>,
    /// The file chooser's answer.
    chosen: Arc<OnceLock<Option<PathBuf>>>,
}

impl PathField {
    pub fn new(path: &Path, error: Option<String>) -> Self {
        Self { text: path.to_string_lossy().into(), error, chosen: Arc::default() }
    }

    /// The path, without any quotes that a file manager has added, and with `~` expanded.
    pub fn path(&self) -> Option<PathBuf> {
        let text = self.text.trim();
        let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        let path = Path::new(unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text));
        let at_home =
            path.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        at_home.or_else(|| Some(path.into())).filter(|path| path != Path::new(""))
    }

    /// A path that could not be used, for the user to correct.
    pub fn with_error(path: &Path, error: anyhow::Error) -> Self {
        tracing::warn!("{error:#}");
        Self::new(path, Some(format!("{error:#}")))
    }

    /// For a dialog: it takes the keyboard. Returns whether Enter was pressed.
    pub fn show(&mut self, ui: &mut Ui, chooser: Chooser) -> bool {
        ui.set_width(560.0);
        let field = self.line(ui, "File", "", chooser);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if field.gained_focus() {
            tracing::debug!("the path is asked for");
        }
        ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// The field and its Browse button, over any error. `hint` is shown while it is empty.
    pub fn line(&mut self, ui: &mut Ui, name: &str, hint: &str, chooser: Chooser) -> Response {
        match self.chosen.get().cloned() {
            Some(Some(path)) => *self = Self::new(&path, None),
            Some(None) => {
                tracing::debug!("{NOTHING_CHOSEN}");
                (self.error, self.chosen) = (Some(NOTHING_CHOSEN.into()), Arc::default());
            }
            None => {}
        }
        let line = ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.text).hint_text(hint);
            let field =
                ui.add(field.desired_width(ui.available_width() - 80.0)).accessible_name(name);
            if ui.button("Browse…").clicked() {
                let (chosen, context) = (self.chosen.clone(), ui.ctx().clone());
                // On a thread of its own, so that the window goes on drawing.
                std::thread::spawn(move || {
                    chosen.get_or_init(|| chooser.ask());
                    context.request_repaint();
                });
            }
            field
        });
        if line.inner.changed() {
            tracing::debug!("the path is now {:?}", self.text);
            self.error = None;
        }
        if let Some(error) = &self.error {
            ui.label(RichText::new(error).monospace().color(ui.visuals().warn_fg_color));
        }
        line.inner
    }
}

/// What the desktop's file chooser is asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Chooser {
    /// A file with one of these extensions, or else with any.
    Open(&'static [&'static str]),
    /// A name for a file with this extension.
    Save(&'static str),
    Folder,
}

impl Chooser {
    fn ask(self) -> Option<PathBuf> {
        let dialog = rfd::FileDialog::new();
        match self {
            Self::Open([]) => dialog.pick_file(),
            Self::Open(extensions) => dialog
                .add_filter(extensions.join(", "), extensions)
                .add_filter("All files", &["*"])
                .pick_file(),
            Self::Save(extension) => dialog.add_filter(extension, &[extension]).save_file(),
            Self::Folder => dialog.pick_folder(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_path_loses_its_quotes_and_finds_home() {
        let path = |text: &str| PathField::new(text.as_ref(), None).path();
        assert_eq!(path(" \"my scenes/a.toml\"\n"), Some("my scenes/a.toml".into()));
        assert_eq!(path("'~/a.toml'"), Some(dirs::home_dir().unwrap().join("a.toml")));
        assert_eq!(path("~a's.toml"), Some("~a's.toml".into()));
        assert_eq!(path("  "), None);
    }
}
