//! Buffers and textures that OpenCL and OpenGL both use, with no copy where the drivers allow it.
//!
//! Make a desktop OpenGL 3.3 context current with any toolkit, and [`Interop::negotiate`] finds the
//! OpenCL device that shares with it. Where none does, the same calls copy through the host.
//!
//! ```no_run
//! use millrace::compute::{Program, Source};
//! use millrace::interop::{Flow, Interop, Options};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let interop = Interop::negotiate(&Options::default())?;
//! let code = "kernel void ramp(global float *y) { y[get_global_id(0)] = get_global_id(0); }";
//! let ramp = Program::build(interop.context(), &[Source::new("ramp.cl", code)], "")?.kernel("ramp")?;
//! let mut heights = interop.buffer::<f32>(1024, Flow::ToGl)?;
//!
//! // Each frame:
//! let acquired = interop.acquire(&mut heights)?;
//! interop.queue().run(&ramp, 1024, &[acquired.objects()])?;
//! acquired.release()?;
//! let vertex_buffer = heights.gl_name();
//! # Ok(()) }
//! ```
//!
//! A program that has GL objects already hands them to [`Interop::wrap_buffer`],
//! [`Interop::wrap_texture`] and [`Interop::wrap_renderbuffer`]. One that has an OpenCL context
//! starts from [`Interop::join`].
//!
//! A shared object keeps OpenCL's context alive and borrows nothing, so one struct can own them all:
//!
//! ```
//! # use millrace::interop::*;
//! struct Waves {
//!     interop: Interop,
//!     heights: SharedBuffer<'static, f32>,
//! }
//!
//! fn waves() -> Result<Waves> {
//!     let interop = Interop::negotiate(&Options::default())?;
//!     Ok(Waves { heights: interop.buffer_from(&[0.0; 1024], Flow::ToGl)?, interop })
//! }
//! ```
//!
//! # What the compiler checks
//!
//! OpenCL cannot be given an object that was not acquired:
//!
//! ```compile_fail,E0277
//! # use millrace::{compute::Kernel, interop::*};
//! # fn frame(interop: &Interop, ramp: &Kernel, mut heights: SharedBuffer<f32>) -> Result<()> {
//! interop.queue().run(ramp, 1024, &[&heights])?;
//! # Ok(()) }
//! ```
//!
//! nor one that has been released:
//!
//! ```compile_fail,E0505
//! # use millrace::{compute::Kernel, interop::*};
//! # fn frame(interop: &Interop, ramp: &Kernel, mut heights: SharedBuffer<f32>) -> Result<()> {
//! let acquired = interop.acquire(&mut heights)?;
//! let for_kernels = acquired.objects();
//! acquired.release()?;
//! interop.queue().run(ramp, 1024, &[for_kernels])?;
//! # Ok(()) }
//! ```
//!
//! An acquired object cannot be acquired again, or resized:
//!
//! ```compile_fail,E0499
//! # use millrace::{compute::Kernel, interop::*};
//! # fn frame(interop: &Interop, ramp: &Kernel, mut heights: SharedBuffer<f32>) -> Result<()> {
//! let acquired = interop.acquire(&mut heights)?;
//! heights.resize(2048)?;
//! # Ok(()) }
//! ```
//!
//! and none leaves the thread that the GL context is current on:
//!
//! ```compile_fail,E0277
//! # use millrace::interop::*;
//! # fn run(heights: SharedBuffer<f32>) {
//! std::thread::scope(|threads| drop(threads.spawn(move || drop(heights))));
//! # }
//! ```
//!
//! # What is left to you
//!
//! GL knows objects by number, so no type can stop it. Do not draw from an object while it is
//! acquired, and do not delete it, map it or give it a new store while OpenCL has it. Drop the
//! [`Interop`], its objects and everything made from [`Interop::context`] before the GL context.
//! [`compute`](crate::compute#what-a-kernel-can-still-do) says what a kernel can still do.

mod buffer;
mod context;
mod error;
mod external;
mod gl;
mod guard;
mod handle;
mod link;
mod native;
mod negotiation;
mod options;
mod pair;
mod query;
mod record;
mod self_test;
mod stage;
mod texture;

pub use buffer::SharedBuffer;
pub use context::Interop;
pub use error::{Error, Result};
pub use guard::{Acquired, Objects};
pub use options::{Flow, Mechanism, Options, Sharing, SyncMode};
pub use texture::SharedTexture;

pub use crate::compute::Format;

pub(crate) use {
    gl::Gl,
    negotiation::Negotiation,
    record::{HandoverRecord, ObjectRecord},
    stage::{NegotiationStage, Refusal},
};
