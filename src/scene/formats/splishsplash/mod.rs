//! SPlisHSPlasH's JSON scenes, as described in its `doc/file_format.md`, in the flat layout of its
//! earlier versions and the nested one of its later ones.

mod contents;
mod materials;
mod notes;
mod object;
mod plane;
mod tank;
#[cfg(test)]
pub mod tests;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value as Json;

use self::contents::Contents;
use self::materials::Materials;
use self::notes::Notes;
use self::object::{Object, is_empty};
use self::plane::Slab;
use self::tank::Enclosure;
use super::toml;
use crate::files::input;
use crate::scene::{Camera, Files, MAX_ITEMS, Method, Scene, Vec3};

/// The scene as TOML, and what was approximated or ignored on the way.
pub struct Imported {
    pub text: String,
    pub notes: Vec<String>,
}

/// `folder` is the file's own. The result names meshes by absolute paths, so it can be saved anywhere.
pub fn import(json: &str, folder: &Path, files: &mut Files) -> Result<Imported> {
    let json: Json = serde_json::from_str(json).context("this is not valid JSON")?;
    let top = Object::new(String::new(), json.as_object());
    let known = ["Configuration", "FluidBlocks", "FluidModels", "Emitters"];
    ensure!(
        known.iter().any(|key| json.get(key).is_some()),
        "this is not a SPlisHSPlasH scene: it has none of {}",
        known.join(", ")
    );
    let configuration = top.object("Configuration")?;
    refuse_the_impossible(&top, &configuration)?;

    let spacing = 2.0 * configuration.number("particleRadius")?.unwrap_or(0.025);
    ensure!(spacing > 0.0, "`Configuration.particleRadius` must be above 0");
    let (scene, mut all_notes) = (&mut Scene::default(), Notes::default());
    scene.solver.spacing = Some(spacing);
    let (slab, notes) = (Slab::new(configuration.flag("sim2D")?, spacing), &mut all_notes);
    Contents { scene, notes, spacing, slab, folder, files }.fluids(&top)?;
    let limits = Materials { scene, notes, spacing }.fill_in(&top)?;
    configure(scene, &configuration, notes)?;
    let particle_walls = configuration.number("boundaryHandlingMethod")? == Some(0.0);
    let containers =
        Contents { scene, notes, spacing, slab, folder, files }.bodies(&top, particle_walls)?;
    slab.flatten(scene, notes)?;
    Enclosure { scene, notes, spacing, slab }.enclose(&containers, &limits);
    notes.extend([configuration.ignored(), top.ignored()].into_iter().flatten());
    finish(scene, all_notes, files)
}

fn refuse_the_impossible(top: &Object, configuration: &Object) -> Result<()> {
    let mut refused = Vec::new();
    let mut refuse = |applies: bool, what: &str, key: String| {
        refused.extend(applies.then(|| format!("{what} (`{key}`)")));
    };
    let script = configuration.text("scriptFile")?;
    refuse(script.is_some(), "scripts", configuration.path_of("scriptFile"));
    for (key, _) in top.entries().filter(|(_, value)| !is_empty(value)) {
        refuse(key.ends_with("Joints") || key == "DamperSprings", "joints", top.path_of(key));
        refuse(key == "AnimationFields", "animation scripts", top.path_of(key));
        refuse(key == "TetModels", "elastic solids", top.path_of(key));
        refuse(key == "TriangleModels", "cloth", top.path_of(key));
    }
    for material in materials::all(top)? {
        let elastic = material.number("elasticityMethod")?.is_some_and(|method| method != 0.0);
        refuse(elastic, "elastic solids", material.path_of("elasticityMethod"));
    }
    for body in top.list("RigidBodies", usize::MAX)? {
        refuse(body.flag("isAnimated")?, "bodies moved by scripts", body.path_of("isAnimated"));
    }
    for model in top.list("FluidModels", MAX_ITEMS)? {
        let file = model.text("particleFile")?.unwrap_or_default();
        let mesh = ["obj", "ply", "stl"].contains(&&*input::extension(Path::new(file)));
        refuse(!mesh, "particle files; give a mesh instead", model.path_of("particleFile"));
        refuse(model.flag("invert")?, "fluid outside a mesh", model.path_of("invert"));
    }
    refused.truncate(10);
    ensure!(refused.is_empty(), "it needs what Millrace doesn't have: {}", refused.join(", "));
    Ok(())
}

fn configure(scene: &mut Scene, configuration: &Object, notes: &mut Notes) -> Result<()> {
    const METHODS: [&str; 7] = ["WCSPH", "PCISPH", "PBF", "IISPH", "DFSPH", "PF", "ICSPH"];
    scene.world.gravity = configuration.vector("gravitation")?.unwrap_or(scene.world.gravity);
    let number = configuration.number("simulationMethod")?.unwrap_or(4.0);
    let (_, method) = ((0..).map(f64::from).zip(METHODS))
        .find(|(known, _)| *known == number)
        .with_context(|| format!("`Configuration.simulationMethod` {number} is unknown"))?;
    let nested = configuration.object(method)?;
    let setting = |key| anyhow::Ok(nested.number(key)?.or(configuration.number(key)?));

    if method == "WCSPH" {
        // SPlisHSPlasH's pressure is stiffness · ((ρ/ρ₀)^exponent − 1). Its slope at the rest
        // density is the bulk modulus.
        let slope = setting("stiffness")?.unwrap_or(50.0) * setting("exponent")?.unwrap_or(7.0);
        scene.solver.method = Method::Wcsph;
        scene.solver.stiffness = notes.clamped("`stiffness` × `exponent`", slope, 1.0, 1e10);
        notes.approximated("`stiffness` and `exponent` become one bulk modulus");
    } else {
        let percent = setting("maxError")?.unwrap_or(0.01);
        scene.solver.tolerance =
            notes.clamped("the tolerance from `maxError`", toml::tidy(percent / 100.0), 1e-6, 0.1);
        notes.approximated(format!("{method} is replaced by FLIP"));
    }
    notes.extend(nested.ignored());
    if configuration.number("cflMethod")? == Some(0.0) {
        scene.solver.time_step = configuration.number("timeStepSize")?.or(Some(0.001));
    }
    let view = (configuration.vector("cameraPosition")?, configuration.vector("cameraLookat")?);
    if view != (None, None) {
        let position = view.0.unwrap_or(Vec3::new(0.0, 3.0, 8.0));
        scene.presentation.camera =
            Some(Camera { position, target: view.1.unwrap_or_default(), fov: 40.0 });
    }
    Ok(())
}

fn finish(scene: &Scene, Notes(notes): Notes, files: &mut Files) -> Result<Imported> {
    let comments: String = notes.iter().map(|note| comment(note)).collect();
    let start = format!(
        "# Imported from SPlisHSPlasH.\n{comments}version = 1\n\n[tank]\nsize = [1, 1, 1]\n"
    );
    let mut blank = Scene::default();
    blank.world.tank.size = Vec3::repeat(1.0);
    let text = toml::write(&start, &blank, scene, &|file| file.name.into())?;
    toml::read(&text, files)
        .map_err(|mistake| anyhow!("it gives no valid scene: {}", mistake.cause))?;
    Ok(Imported { text, notes })
}

/// Formats a note as a word-wrapped TOML comment.
fn comment(note: &str) -> String {
    const WIDTH: usize = 100;
    let (mut text, mut line_start) = (String::from("# -"), 0);
    for word in note.split_whitespace() {
        if text.len() - line_start + word.len() >= WIDTH {
            line_start = text.len() + 1;
            text += "\n#  ";
        }
        text = text + " " + word;
    }
    text + "\n"
}
