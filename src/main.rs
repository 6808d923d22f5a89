//! The Millrace program.

#[cfg(windows)]
#[path = "display/discrete_gpu.rs"]
mod discrete_gpu;

use std::env;

fn main() -> std::process::ExitCode {
    // The Finder starts a program in the root folder, where no screenshot or video can be saved.
    if cfg!(target_os = "macos")
        && env::args_os().len() == 1
        && env::current_dir().is_ok_and(|folder| folder.parent().is_none())
        && let Some(home) = env::home_dir()
    {
        let _ = env::set_current_dir(home);
    }
    millrace::main()
}
