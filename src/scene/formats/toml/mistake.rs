//! An error in a scene file, with its place in the text.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;

pub type Span = Option<Range<usize>>;
pub type Result<T> = std::result::Result<T, Mistake>;

#[derive(Debug)]
pub struct Mistake {
    pub cause: String,
    pub span: Span,
}

impl Mistake {
    pub fn new(span: Span, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), span }
    }

    /// Formats the error as `name:line: cause`, followed by the line with the place underlined.
    pub fn located(&self, name: &str, text: &str) -> String {
        const MAX_LINE_WIDTH: usize = 200;
        let Some(span) = &self.span else { return format!("{name}: {}", self.cause) };
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let number = text[..start].matches('\n').count() + 1;
        let mut message = format!("{name}:{number}: {}", self.cause);

        let line = &text[line_start..line_end];
        if line.len() <= MAX_LINE_WIDTH && !line.contains(|c: char| c.is_control() && c != '\t') {
            let end = text.floor_char_boundary(span.end.clamp(start, line_end));
            let diagnostic = Diagnostic::error().with_label(Label::primary((), start..end));
            let config = term::Config { chars: term::Chars::ascii(), ..Default::default() };
            let picture = term::emit_into_string(&config, &SimpleFile::new("", text), &diagnostic);
            // The diagnostic's first three lines are a heading and the file's name, which `message`
            // already gives.
            for line in picture.unwrap_or_default().trim_end().lines().skip(3) {
                message = message + "\n" + line;
            }
        }
        message
    }
}
