//! `millrace scenes`: the built-in scenes.

use anyhow::Result;

use super::outcome::{print, wrong_call};
use crate::files::input;
use crate::scene::{BUILT_IN, Scene};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millrace scenes\n  millrace scenes dam-break > mine.toml")]
pub struct Arguments {
    /// The scene to print, as a file that can be edited and run
    name: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let names = || BUILT_IN.iter().map(|scene| scene.name);
    let Some(name) = arguments.name else {
        let width = names().map(str::len).max().unwrap_or_default();
        let mut list = String::new();
        for scene in BUILT_IN {
            list += &format!(
                "{:width$}  {}\n",
                scene.name,
                Scene::parse(scene.text)?.presentation.description
            );
        }
        return print(&list);
    };
    match BUILT_IN.iter().find(|scene| scene.name == name) {
        Some(scene) => print(scene.text),
        None => Err(wrong_call(format!(
            "there is no built-in scene `{name}`; the nearest is `{}`",
            input::nearest(&name, names()).unwrap_or_default()
        ))),
    }
}
