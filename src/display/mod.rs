//! GL 3.3 core contexts, in a window or without one, and their pairing with OpenCL.

mod headless;
mod options;
mod pairing;
pub mod probe;
mod setup;
mod window;

pub use headless::Headless;
pub use options::{GlApi, GlOptions, SyncChoice};
pub use pairing::{choose_device, log_pairing, prefer_sharing, share, share_while};
pub use setup::{Target, USE_GLX};
pub use window::GlWindow;
