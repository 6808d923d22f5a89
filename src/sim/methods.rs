//! The solver for each of a scene's methods, and the programs that it runs.

use anyhow::Result;

use super::configuration::{Code, Features, Tuning};
use super::solver::Method;
use super::{dye, flip, layout, ledger, particles, probes, sources, sph};
use crate::launch::{PREFIX_SUM, Recipe};
use crate::scene;

pub fn of(method: scene::Method) -> &'static dyn Method {
    match method {
        scene::Method::Flip => &flip::Flip,
        scene::Method::Dfsph | scene::Method::Wcsph => &sph::Sph,
    }
}

pub fn recipe(tuning: Tuning, features: Features, code: &Code) -> Result<Recipe> {
    let (method, folder) = (of(features.method), code.kernel_folder.as_deref());
    let [plain, featured] = method.modules();
    let declarations = [
        layout::declarations(),
        ledger::declarations(),
        particles::declarations(features),
        method.declarations(),
        tuning.defines(),
    ]
    .concat();

    let mut recipe = Recipe::new(tuning.group);
    // These depend only on the particles' fields, so a driver's cache serves them to most scenes.
    let plain =
        [&[PREFIX_SUM, particles::SORT, probes::PROBES, dye::DYE, sources::ENDS], plain].concat();
    recipe.add(declarations.clone(), &plain, folder, None)?;
    let featured = [&[particles::ADVECT], featured].concat();
    recipe.add(declarations + &features.defines(), &featured, folder, code.force.as_ref())?;
    Ok(recipe)
}
