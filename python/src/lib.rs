//! `millrace._native`: the library's calls, for the Python package in `python/millrace` to wrap.

mod device;
mod errors;
mod fork;
mod messages;
mod probe_log;
mod running;
mod scene;
mod simulation;
mod values;
mod worker;

use pyo3::prelude::*;

/// The compiled part of the package. Its names can change in any release.
#[pymodule]
mod _native {
    use std::path::PathBuf;

    use image::codecs::png::PngEncoder;
    use image::{ExtendedColorType, ImageEncoder};
    use pyo3::prelude::*;

    use crate::errors::raised;
    #[pymodule_export]
    use crate::{
        fork::is_fork_unusable, scene::Scene, simulation::Simulation, worker::wait_for_workers,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const SOURCE_HASH: &str = env!("SOURCE_HASH");

    #[pymodule_init]
    fn start(_module: &Bound<PyModule>) -> PyResult<()> {
        crate::fork::note_import();
        crate::messages::catch_strays();
        Ok(())
    }

    /// The program's folder for what it can make again.
    #[pyfunction]
    fn cache_folder() -> Option<PathBuf> {
        Some(dirs::cache_dir()?.join("millrace"))
    }

    /// The number of particles that a scene without a spacing gets on a device.
    #[pyfunction]
    fn default_particles(py: Python, device: Option<&str>) -> PyResult<usize> {
        crate::fork::before_opencl()?;
        let device = crate::messages::collected(py, || crate::device::choose(device))?;
        Ok(millrace::sim::real_time_count(&device))
    }

    /// A PNG file of RGB or RGBA pixels, given row by row from the top.
    #[pyfunction]
    fn png(pixels: &[u8], width: u32, height: u32, has_alpha: bool) -> PyResult<Vec<u8>> {
        let color = if has_alpha { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
        let mut file = Vec::new();
        let written = PngEncoder::new(&mut file).write_image(pixels, width, height, color);
        written.map(|()| file).map_err(raised)
    }
}
