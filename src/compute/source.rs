//! Named source files. They are joined for the compiler, and its log is mapped back to their lines.

use std::borrow::Cow;

/// A file of OpenCL C, with the name that the compiler's messages call it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: Cow<'static, str>,
    pub(crate) text: Cow<'static, str>,
}

impl Source {
    /// Names a text.
    pub fn new(name: impl Into<Cow<'static, str>>, text: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Its part of the joined text: whole lines, of which the first names the file.
    fn section(&self) -> String {
        let name = self.name.replace('\\', "/").replace(['"', '\n'], "'");
        // Compilers accept a byte-order mark only at the very start of their input.
        format!("#line 1 \"{name}\"\n{}\n", self.text.trim_start_matches('\u{feff}'))
    }
}

pub(super) fn join(sources: &[Source]) -> String {
    sources.iter().map(Source::section).collect()
}

/// NVIDIA's compiler ignores `#line`, and counts the lines of the joined text. This puts each file's
/// own name and line in their place.
pub(super) fn relocate(log: &str, sources: &[Source]) -> String {
    let relocate_line = |line: &str| {
        let anonymous = ["<kernel>:", "<source>:", "<program source>:"];
        let rest = anonymous.into_iter().find_map(|name| line.strip_prefix(name))?;
        let (number, message) = rest.split_once(':')?;
        let mut number: usize = number.parse().ok()?;
        for source in sources {
            match source.section().lines().count() {
                lines if number > lines => number -= lines,
                _ => return Some(format!("{}:{}:{message}", source.name, number.checked_sub(1)?)),
            }
        }
        None
    };
    let lines = log.trim().lines().map(|line| relocate_line(line).unwrap_or_else(|| line.into()));
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nvidias_lines_become_those_of_the_files() {
        let sources = [Source::new("a.cl", "one\r\ntwo"), Source::new("b.cl", "one\n\nthree\n")];
        let log = "<kernel>:7:10: error: undeclared\n    three\n<kernel>:3:1: note: here\n";
        assert_eq!(join(&sources).lines().nth(7 - 1), Some("three"));
        assert_eq!(
            relocate(log, &sources),
            "b.cl:3:10: error: undeclared\n    three\na.cl:2:1: note: here"
        );
        let as_pocl_has_it = "error: b.cl:3:10: undeclared";
        assert_eq!(relocate(as_pocl_has_it, &sources), as_pocl_has_it);
    }
}
