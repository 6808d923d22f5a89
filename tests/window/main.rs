//! The real program in a real window, under Xvfb, and `millrace render`.

#![cfg(all(feature = "app", target_os = "linux"))]

mod building;
mod compositing;
mod desktop;
mod editing;
mod frames;
mod keeping;
mod mistakes;
mod pointer;
mod reloading;
mod render;
mod rewinding;
#[path = "../cli/running.rs"]
mod running;
