//! The OpenCL programs that a picture needs, and the thread that each one's kernels go to.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::overlay::arrows::ARROWS;
use super::prepare::{COATS, DIFFUSE, EDGES, INK, MIXTURE, RANGES, VISIBLE, VOLUME, layout};
use super::raster::handover::HANDOVER;
use super::traced::TracerProgram;
use super::world;
use crate::compute::Context;
use crate::launch::{Kernels, PREFIX_SUM, Recipe};

pub struct PictureKernels {
    /// For the solver's thread.
    pub(super) preparing: Kernels,
    /// For the GL thread, which gets it with each picture.
    pub(super) handover: Arc<Mutex<Kernels>>,
    /// For any frame, and for a plain one.
    pub(super) tracers: [Arc<TracerProgram>; 2],
}

impl PictureKernels {
    /// A file in `folder` replaces the built-in one of its name.
    pub fn build(context: &Context, folder: Option<&Path>) -> Result<Self> {
        let mut preparing = Kernels::build(context, recipe(context, folder)?)?;
        let handover = Arc::new(Mutex::new(preparing.split_off(&[HANDOVER, ARROWS])));
        let tracer = |is_plain| TracerProgram::new(context, folder, is_plain).map(Arc::new);
        Ok(Self { preparing, handover, tracers: [tracer(false)?, tracer(true)?] })
    }
}

pub fn recipe(context: &Context, folder: Option<&Path>) -> Result<Recipe> {
    let modules = [
        PREFIX_SUM, VOLUME, MIXTURE, COATS, INK, EDGES, VISIBLE, DIFFUSE, RANGES, HANDOVER, ARROWS,
    ];
    let mut recipe = Recipe::new(layout::group_size(context)).with_warm_up();
    recipe.add(world::layout::declarations() + &layout::declarations(), &modules, folder, None)?;
    Ok(recipe)
}
