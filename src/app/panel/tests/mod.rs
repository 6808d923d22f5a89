//! Tests that drive the panel as a user would, with a file for each subject.

mod dialogs;
mod harness;
mod keys;
mod objects;
mod parameters;
mod render;
mod search;
mod sharing;
mod status;
mod time_bar;
mod timeline;
mod typing;
