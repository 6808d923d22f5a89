//! The solver for each of a scene's methods, and the programs that it runs.

use anyhow::Result;

use super::configuration::{Code, Features, Tuning};
use super::solver::Method;
use super::{flip, layout, particles, probes, sph};
use crate::launch::{PREFIX_SUM, Recipe};
use crate::scene;

pub fn of(method: scene::Method) -> &'static dyn Method {
    match method {
        scene::Method::Flip => &flip::Flip,
        scene::Method::Dfsph | scene::Method::Wcsph => &sph::Sph,
    }
}

pub fn recipe(tuning: Tuning, features: Features, code: &Code) -> Result<Recipe> {
    let kf = std::env::var_os("KF").map(std::path::PathBuf::from);
    let (method, folder) = (of(features.method), kf.as_deref().or(code.kernel_folder.as_deref()));
    let [plain, featured] = method.modules();
    let declarations = [
        layout::declarations(),
        particles::declarations(),
        method.declarations(),
        tuning.defines(),
    ]
    .concat();

    let mut recipe = Recipe::new(tuning.group);
    // These depend on no feature, so a driver's cache serves them to every scene.
    let plain = [&[PREFIX_SUM, particles::SORT, probes::PROBES], plain].concat();
    recipe.add(declarations.clone(), &plain, folder, None)?;
    let featured = [&[particles::ADVECT], featured].concat();
    recipe.add(declarations + &features.defines(), &featured, folder, code.force.as_ref())?;
    Ok(recipe)
}
