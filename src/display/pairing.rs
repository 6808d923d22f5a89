//! Pairing OpenCL with the current GL context.

use anyhow::Result;

use super::GlOptions;
use crate::interop::Interop;

/// What a GL context draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Window,
    Headless,
}

pub fn pair(_: Target, options: &GlOptions, device: Option<&str>) -> Result<Interop> {
    let interop = Interop::negotiate(&options.for_interop(device))?;
    let device = interop.context().device().name();
    match interop.copy_reason() {
        None => tracing::info!("{device} shares its buffers with OpenGL"),
        Some(reason) => tracing::info!("{device} copies to OpenGL through the host: {reason}"),
    }
    Ok(interop)
}
