//! Parses the command line. It catches two mistakes that clap misses, because the first word can be
//! either a scene or a command.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser};

use super::commands::Cli;
use crate::files::input;
use crate::scene::BUILT_IN;

/// Exits after a usage error, and after printing help.
pub fn parse() -> Cli {
    let words: Vec<_> = std::env::args_os().collect();
    let mut grammar = Cli::command();
    let matches = grammar.try_get_matches_from_mut(&words);
    let is_refused = matches.as_ref().is_err_and(clap::Error::use_stderr);
    if let Some(cause) = mistyped_command(&grammar, &words, is_refused) {
        grammar.error(ErrorKind::InvalidSubcommand, cause).exit();
    }
    let matches = matches.unwrap_or_else(|error| error.exit());
    if let Some(cause) = stray_argument(&grammar, &matches) {
        grammar.error(ErrorKind::ArgumentConflict, cause).exit();
    }
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// Clap takes an unknown command for the window's scene, and blames whatever follows it.
fn mistyped_command(
    grammar: &clap::Command,
    words: &[OsString],
    is_refused: bool,
) -> Option<String> {
    let scene =
        (2..=words.len()).find_map(|end| Cli::try_parse_from(&words[..end]).ok()?.window.scene)?;
    let word = scene.to_str().filter(|word| !word.contains(['.', '/', '\\']) && !scene.exists())?;
    let listed = grammar.get_subcommands().filter(|command| !command.is_hide_set());
    let commands: Vec<_> = listed.map(clap::Command::get_name).collect();
    let known = BUILT_IN.iter().map(|scene| scene.name).chain(commands.iter().copied());
    let nearest = input::nearest(word, known)?;
    let is_typo = commands.contains(&nearest) && strsim::damerau_levenshtein(word, nearest) <= 2;
    // Any other word with nothing else wrong is a missing scene, which opening it will report.
    let is_to_blame = nearest != word && (is_typo || is_refused);
    is_to_blame.then(|| {
        format!("`{word}` is not a command, a file or a built-in scene; the nearest is `{nearest}`")
    })
}

/// The window's own arguments can't come before a command, where they would do nothing.
fn stray_argument(grammar: &clap::Command, matches: &ArgMatches) -> Option<String> {
    let command = matches.subcommand_name()?;
    let given = |argument: &&Arg| {
        matches.ids().any(|id| id == argument.get_id())
            && matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let stray = grammar.get_arguments().filter(|argument| !argument.is_global_set()).find(given)?;
    Some(format!("'{stray}' must come after '{command}'"))
}
