//! Tests that drive the panel as a user would, with a file for each subject.

mod dialogs;
mod harness;
mod keys;
mod objects;
mod parameters;
mod sharing;
mod status;
mod time_bar;
mod typing;
