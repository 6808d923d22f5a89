//! GL 3.3 core contexts, in a window or without one, and their pairing with OpenCL.

mod context;
mod headless;
mod options;
mod pairing;
mod window;

pub use headless::Headless;
pub use options::{GlApi, GlOptions};
pub use window::GlWindow;
