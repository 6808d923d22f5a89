//! Writes a user's name as a CSV cell that a spreadsheet reads as text.

/// Puts an apostrophe before a name that a spreadsheet would run as a formula.
pub fn guarded(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{name}")
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub fn text_cell(name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        && name.parse::<f64>().is_err();
    if is_word { name.into() } else { quoted(&guarded(name)) }
}
