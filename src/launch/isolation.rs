//! Keeps our own names out of a user's source. OpenCL C has one namespace for a whole program.

use crate::compute::Source;

/// A source that goes between ours and the user's. It undefines our macros, and renames whatever the
/// user calls as one of our functions or types is called.
pub fn barrier(ours: &[Source]) -> Source {
    let is_separator = |sign: char| !sign.is_ascii_alphanumeric() && sign != '_';
    let last_word = |text: &str| text.rsplit(is_separator).next().map(String::from);
    let line_for = |line: &str| {
        if let Some(rest) = line.strip_prefix("#define ") {
            return Some(format!("#undef {}\n", rest.split(is_separator).next()?));
        }
        let name = match line.split(' ').next()? {
            "INLINE" | "NOINLINE" | "static" | "kernel" => last_word(line.split_once('(')?.0),
            "constant" => last_word(line.split(['[', '=']).next()?.trim_end()),
            "}" | "typedef" => last_word(line.strip_suffix(';')?),
            _ => None,
        };
        name.filter(|name| !name.is_empty()).map(|name| format!("#define {name} users_{name}\n"))
    };
    let lines = ours.iter().flat_map(|source| source.text.lines());
    Source::new("barrier", String::from_iter(lines.filter_map(line_for)))
}
