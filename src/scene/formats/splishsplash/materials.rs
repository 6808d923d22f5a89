//! Imports materials. SPlisHSPlasH has many models, each with its own coefficients, and these are
//! converted to physical units.

use anyhow::Result;

use super::notes::Notes;
use super::object::Object;
use crate::files::input::excerpt;
use crate::scene::formats::toml;
use crate::scene::{MAX_ITEMS, Scene, Vec3};

/// The limits that the materials put on emitters.
#[derive(Default)]
pub struct EmitterLimits {
    pub particles: f64,
    /// The corners of a box. Particles that leave it are removed, for the emitters to reuse.
    pub kept_within: Option<(Vec3, Vec3)>,
}

/// Lists the materials. Early versions have a top-level object for each, instead of a list.
pub fn all<'a>(top: &Object<'a>) -> Result<Vec<Object<'a>>> {
    let mut all = top.list("Materials", MAX_ITEMS)?;
    for (key, value) in top.entries().filter(|(key, _)| *key != "Configuration") {
        if ["density0", "viscosityMethod", "elasticityMethod"]
            .iter()
            .any(|k| value.get(k).is_some())
        {
            all.push(top.object(key)?);
        }
    }
    Ok(all)
}

/// Finds the nested object, one for each model, that holds a coefficient. Returns `None` if there
/// is none, as in the flat layout. `preferred` chooses among several by name.
fn nested_object_with<'a>(
    material: &Object<'a>,
    key: &str,
    preferred: impl Fn(&str) -> bool,
) -> Result<Option<Object<'a>>> {
    let holders = material.entries().filter(|(_, value)| value.get(key).is_some());
    let best = holders.min_by_key(|(name, _)| !preferred(name));
    best.map(|(name, _)| material.object(name)).transpose()
}

pub struct Materials<'a> {
    pub scene: &'a mut Scene,
    pub notes: &'a mut Notes,
    pub spacing: f64,
}

impl Materials<'_> {
    /// Sets the properties of the materials that the scene uses.
    pub fn fill_in(&mut self, top: &Object) -> Result<EmitterLimits> {
        let (mut declared, mut limits) = (Vec::new(), EmitterLimits::default());
        for source in all(top)? {
            let implied =
                if source.path.starts_with("Materials[") { "Fluid" } else { &source.path };
            declared.push((source.text("id")?.unwrap_or(implied).to_owned(), source));
        }
        for index in 0..self.scene.world.materials.len() {
            let name = &self.scene.world.materials[index].name;
            let source = match declared.iter().position(|(id, _)| id == name) {
                Some(at) => declared.remove(at).1,
                None => {
                    let name = excerpt(name);
                    self.notes.approximated(format!(
                        "no material has the id \"{name}\", so it gets the defaults"
                    ));
                    Object::new(name, None)
                }
            };
            self.scene.world.materials[index].density =
                source.number("density0")?.unwrap_or(1000.0);
            self.viscosity(&source, index)?;
            self.other_forces(&source, index)?;
            if self.scene.world.emitters.iter().any(|emitter| emitter.material == index) {
                limits.particles += source.number("maxEmitterParticles")?.unwrap_or(10_000.0);
                if source.flag("emitterReuseParticles")? {
                    let low = source.vector("emitterBoxMin")?.unwrap_or(Vec3::repeat(-1.0));
                    let high = source.vector("emitterBoxMax")?.unwrap_or(Vec3::repeat(1.0));
                    limits.kept_within = Some((low, high));
                }
            }
            self.notes.extend(source.ignored());
        }
        let unused = declared.iter().map(|(_, source)| &source.path);
        self.notes.extend(unused.map(|path| format!("Ignored: {path}, which nothing uses.")));
        Ok(limits)
    }

    fn viscosity(&mut self, source: &Object, index: usize) -> Result<()> {
        let method = source.number("viscosityMethod")?.unwrap_or(1.0);
        let material = &mut self.scene.world.materials[index];
        (material.viscosity, material.wall_friction) = (0.0, 0.0);
        if method == 0.0 {
            return Ok(());
        }
        let standard = method == 1.0;
        let nested = nested_object_with(source, "viscosity", |name| {
            name.starts_with("Standard") == standard
        })?;
        let model = nested.as_ref().unwrap_or(source);
        let kinematic = model.number("viscosity")?.unwrap_or(0.01);
        let at_walls = model.number("viscosityBoundary")?.unwrap_or(0.0);
        let (path, dynamic) =
            (model.path_of("viscosity"), toml::tidy(kinematic * material.density));
        let dynamic = self.notes.clamped(&format!("{path} in Pa·s"), dynamic, 0.0, 1e6);
        let friction = if at_walls > 0.0 { at_walls / kinematic } else { 0.0 };
        let friction =
            self.notes.clamped("`viscosityBoundary` over `viscosity`", friction, 0.0, 1.0);
        let material = &mut self.scene.world.materials[index];
        (material.viscosity, material.wall_friction) = (dynamic, friction);
        let own = if standard { "" } else { ", whatever it means to its own method" };
        self.notes.approximated(format!(
            "{path}, {kinematic}, is taken as m²/s{own}: {dynamic} Pa·s, where water has 0.001"
        ));
        self.notes.extend(nested.and_then(|nested| nested.ignored()));
        Ok(())
    }

    fn other_forces(&mut self, source: &Object, index: usize) -> Result<()> {
        source.acknowledge("elasticityMethod");
        if let Some(tension) = self.coefficient(source, "surfaceTension", 0.05)? {
            // The coefficient of Jeske et al. 2023 is per kilogram of a particle. The factor is an
            // estimate.
            let is_jeske = source
                .entries()
                .find(|(_, value)| value.get("surfaceTension").is_some())
                .is_some_and(|(name, _)| name.starts_with("Jeske"));
            let mass = self.scene.world.materials[index].density * self.spacing.powi(3);
            let tension = if is_jeske { toml::tidy(tension * mass / 32.0) } else { tension };
            let tension = self.notes.clamped("`surfaceTension`", tension, 0.0, 1e4);
            self.scene.world.materials[index].surface_tension = tension;
            self.notes.approximated(format!(
                "`surfaceTension` belongs to its own method, and is taken as {tension} N/m"
            ));
        }
        if let Some(vorticity) = self.coefficient(source, "vorticity", 0.01)? {
            self.scene.solver.vorticity = self
                .notes
                .clamped("`vorticity`", vorticity, 0.0, 1.0)
                .max(self.scene.solver.vorticity);
            self.notes
                .approximated("`vorticity` becomes the solver's, which acts on every material");
        }
        Ok(())
    }

    /// Reads a coefficient, or returns `None` if its method is switched off.
    fn coefficient(&mut self, source: &Object, key: &str, default: f64) -> Result<Option<f64>> {
        if source.number(&format!("{key}Method"))?.unwrap_or(0.0) == 0.0 {
            return Ok(None);
        }
        let nested = nested_object_with(source, key, |_| true)?;
        let value = nested.as_ref().unwrap_or(source).number(key)?.unwrap_or(default);
        self.notes.extend(nested.and_then(|nested| nested.ignored()));
        Ok(Some(value))
    }
}
