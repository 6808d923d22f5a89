//! OpenCL–OpenGL sharing, on PoCL and Mesa, through the strict test double in `tests/double`.

#![cfg(target_os = "linux")]

mod app;
mod compute;
mod doctor;
mod examples;
mod gl;
mod negotiation;
mod objects;
mod rig;
mod strictness;
