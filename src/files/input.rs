//! Reading files as people save them: any common encoding, any line ending, and never more than a
//! stated size. Every reader starts here.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub const MEGABYTE: u64 = 1_000_000;
/// The most that a scene or a file of code may hold.
pub const MAX_TEXT_BYTES: u64 = 4 * MEGABYTE;

/// Reads a whole file of at most `limit` bytes. `what` names the kind of file in errors.
pub fn read_bytes(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        ensure!(!path.is_dir(), "it is a folder");
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        // A pipe or a device states no length, so the reading is limited too.
        let stated = file.metadata()?.len();
        if stated > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            bail!("it is larger than the limit of {} MB", limit / MEGABYTE);
        }
        Ok(bytes)
    };
    read().with_context(|| format!("can't read the {what} {}", path.display()))
}

pub fn read_text(path: &Path, what: &str, limit: u64) -> Result<String> {
    decode(&read_bytes(path, what, limit)?)
        .with_context(|| format!("can't read the {what} {}", path.display()))
}

/// Decodes UTF-8, UTF-16 or Windows-1252, and turns every line ending into `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    // encoding_rs follows a byte-order mark, and needs to be told the encoding if there is none.
    // A detector can't replace this: chardetng and charset-normalizer-rs both miss UTF-16 without a
    // mark, and by default misread short Windows-1252 texts, such as "m³/s" as "mł/s".
    let unmarked = match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, _, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, encoding, is_damaged) = unmarked.decode(bytes);
    ensure!(!is_damaged, "it starts as {}, but is cut or damaged", encoding.name());
    ensure!(!text.contains('\0'), "it is not text");
    // Some tools add a second mark, and DOS ones end with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The file that a scene in `folder` names. The scene may have been written on Windows.
pub fn find(name: &str, folder: &Path) -> PathBuf {
    Some(folder.join(name))
        .filter(|path| path.exists())
        .unwrap_or_else(|| folder.join(name.replace('\\', "/")))
}

/// A path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The known word that is most like `word`.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, &known) + strsim::jaro_winkler(&word, &known)
    };
    known.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

/// Shortens a file's text for a message, and replaces its control characters with spaces.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for (saved, expected) in [
            ("size = 1 # m³\r\nend\r", "size = 1 # m³\nend\n"),
            ("time,Q (m³/s)\n0,1.5\n", "time,Q (m³/s)\n0,1.5\n"),
            ("t;T °C\r\n0;20,5\r\n", "t;T °C\n0;20,5\n"),
            ("t (µs),h\r0,1\r", "t (µs),h\n0,1\n"),
            ("name = \"café\"", "name = \"café\""),
        ] {
            let units = || saved.encode_utf16();
            let marked = || [0xfeff].into_iter().chain(units());
            for bytes in [
                saved.as_bytes().to_vec(),
                format!("\u{feff}{saved}").into_bytes(),
                marked().flat_map(u16::to_le_bytes).collect(),
                marked().flat_map(u16::to_be_bytes).collect(),
                units().flat_map(u16::to_le_bytes).collect(),
                units().flat_map(u16::to_be_bytes).collect(),
                WINDOWS_1252.encode(saved).0.into_owned(),
            ] {
                assert_eq!(decode(&bytes).unwrap(), expected);
            }
        }
    }

    #[test]
    fn a_cut_character_and_a_binary_file_are_refused() {
        let cause = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
        assert!(cause(b"\xff\xfea\0b").contains("starts as UTF-16LE, but is cut"));
        assert!(cause(b"\xef\xbb\xbfm\xc2").contains("starts as UTF-8, but is cut"));
        assert!(cause(b"\x89PNG\0\0").contains("not text"));
    }

    #[cfg(unix)]
    #[test]
    fn an_endless_file_ends_at_the_limit() {
        let error = read_bytes(Path::new("/dev/zero"), "scene", MEGABYTE).unwrap_err();
        assert!(format!("{error:#}").contains("limit of 1 MB"));
    }
}
