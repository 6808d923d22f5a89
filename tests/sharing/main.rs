//! OpenCL–OpenGL sharing, on PoCL and Mesa, through the strict test double in `tests/double`.

#![cfg(target_os = "linux")]
// Part of the rig serves only the tests of the app.
#![cfg_attr(not(feature = "app"), allow(dead_code))]

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod builds;
mod compute;
#[cfg(feature = "app")]
mod doctor;
mod examples;
mod external;
mod gl;
mod launches;
mod manual;
mod negotiation;
mod objects;
mod personalities;
mod raw;
mod released;
mod rig;
mod semaphore_strictness;
mod strictness;
mod wrapping;
