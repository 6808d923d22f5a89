//! The tracer's OpenCL program. It is built only when a picture is first traced, and then on a
//! thread of its own, since a driver takes seconds over it.
//!
//! There are two: one for a [plain](crate::picture::world::Frame::is_plain) frame, and one with
//! everything. Code that never runs still takes a GPU's registers, and slows it by a tenth.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::{accumulator, layout, passes, sky, spray, sunlight};
use crate::compute::Context;
use crate::launch::{Kernels, PREFIX_SUM, Recipe};
use crate::picture::{prepare, surface, world};

pub fn recipe(context: &Context, folder: Option<&Path>, is_plain: bool) -> Result<Recipe> {
    let declarations = world::layout::declarations()
        + &prepare::layout::declarations()
        + &surface::layout::declarations()
        + &layout::declarations()
        + &format!("#define IS_PLAIN {}\n", u8::from(is_plain));
    let modules = [
        PREFIX_SUM,
        surface::SURFACE,
        sky::SKY,
        sunlight::SUNLIGHT,
        passes::PASSES,
        spray::SPRAY,
        accumulator::ACCUMULATOR,
    ];
    let mut recipe = Recipe::new(prepare::layout::group_size(context));
    recipe.add(declarations, &modules, folder, None)?;
    Ok(recipe)
}

type Built = OnceLock<Result<Mutex<Kernels>>>;

pub struct TracerProgram {
    context: Context,
    pub recipe: Recipe,
    built: Arc<Built>,
    builder: OnceLock<JoinHandle<()>>,
}

fn build<'a>(built: &'a Built, context: &Context, recipe: &Recipe) -> &'a Result<Mutex<Kernels>> {
    built.get_or_init(|| Ok(Mutex::new(Kernels::build(context, recipe.clone())?)))
}

impl TracerProgram {
    pub fn new(context: &Context, folder: Option<&Path>, is_plain: bool) -> Result<Self> {
        let (recipe, context) = (recipe(context, folder, is_plain)?, context.clone());
        Ok(Self { context, recipe, built: Arc::default(), builder: OnceLock::new() })
    }

    /// Starts the build, and says whether it has ended.
    pub fn is_ready(&self) -> bool {
        self.builder.get_or_init(|| {
            let (built, context, recipe) =
                (self.built.clone(), self.context.clone(), self.recipe.clone());
            thread::spawn(move || _ = build(&built, &context, &recipe))
        });
        self.built.get().is_some()
    }

    /// Waits for the build.
    pub fn kernels(&self) -> Result<MutexGuard<'_, Kernels>> {
        match build(&self.built, &self.context, &self.recipe) {
            Ok(kernels) => Ok(kernels.lock().unwrap_or_else(PoisonError::into_inner)),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

impl Drop for TracerProgram {
    /// Drivers crash if the process ends while they compile.
    fn drop(&mut self) {
        let _ = self.builder.take().map(JoinHandle::join);
    }
}
