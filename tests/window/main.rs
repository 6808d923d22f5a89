//! The real program in a real window, under Xvfb, and `millrace render`.

#![cfg(all(feature = "app", target_os = "linux"))]

mod building;
mod compositing;
mod desktop;
mod dropping;
mod editing;
mod frames;
mod jobs;
mod keeping;
mod mistakes;
mod pointer;
mod reloading;
mod render;
mod rewinding;
#[path = "../cli/running.rs"]
mod running;
mod shots;
mod user;
