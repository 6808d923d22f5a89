//! Generates docs/scene-reference.md from the declarations, and checks that it is current.

use std::fmt::Write;
use std::path::Path;

use super::values::{self, quoted};
use crate::scene::parameter::{SHORTEST_DIRECTION, short};
use crate::scene::*;

const INTRODUCTION: &str = "# Scene reference

Every parameter of a [scene file](scenes.md). A vector's range holds for each component.
An entry of any list but `[[track]]` can have a `name`, which then serves for its index in keys.
This page is generated from `src/scene/declarations/`: `UPDATE_DOCS=1 cargo test --lib reference`.
";

/// One table, with each key that any of the `variants` has.
fn section<T: Described>(heading: &str, note: &str, variants: &[T]) -> String {
    let note = if note.is_empty() { String::new() } else { format!("{note}\n\n") };
    let mut page = format!("\n## {heading}\n\n{note}");
    page += "| Key | Default | Range | Unit | Meaning |\n|---|---|---|---|---|\n";
    for parameter in variants.iter().flat_map(T::parameters) {
        let Parameter { key, unit, help, limits: (low, high), .. } = parameter;
        let default = match values::write(parameter.kind, parameter.default()) {
            _ if parameter.required => "required".into(),
            Some(value) => format!("`{value}`"),
            None => "left out".into(),
        };
        let range = match parameter.kind {
            Kind::Number | Kind::Vector => format!("{} to {}", short(*low), short(*high)),
            Kind::Direction => format!(
                "{} to {}, with a length of {} or more",
                short(*low),
                short(*high),
                short(SHORTEST_DIRECTION)
            ),
            Kind::Color => "0 to 1, or \"#rrggbb\"".into(),
            Kind::Flag => "true or false".into(),
            Kind::Choice(names) => quoted(names),
            Kind::Sides => format!("any of {}, or \"all\"", quoted(&SIDES)),
        };
        assert!(!help.is_empty(), "`{key}` has no help");
        let help = if parameter.fixed { format!("{help} No track.") } else { (*help).into() };
        if !page.contains(&format!("| `{key}` |")) {
            writeln!(page, "| `{key}` | {default} | {range} | {unit} | {help} |").unwrap();
        }
    }
    page
}

fn presets() -> String {
    let row = |material: Material| {
        format!("| {} | {} | {} |\n", material.name, material.density, material.viscosity)
    };
    "\nBuilt in, and the defaults of a table of the same name:\n\n\
     | Name | Density, kg/m³ | Viscosity, Pa·s |\n|---|---|---|\n"
        .to_owned()
        + &Material::presets().map(row).concat()
}

fn page() -> String {
    let origin = Vec3::zeros();
    let ball = Shape::sphere(origin, 1.0);
    let mesh = Shape::mesh_fitted(Path::new("builtin:ring"), origin, 1.0).unwrap();
    let terrain = Shape::terrain_fitted(Path::new("builtin:ring"), Vec3::repeat(1.0)).unwrap();
    let [height, _, pressure, _, discharge, _, moment, _, front] = Measure::kinds();
    let track = Track::new(Target { owner: Owner::Top, key: "", axis: None }, Vec::new());
    [
        INTRODUCTION.into(),
        section("Top of the file", "Also `version`, 1, and `description`.", &[Scene::default()]),
        section("`[tank]`", "", &[Tank::default()]),
        section("`[air]`", "See [Air](air.md). FLIP only.", &[Air::default()]),
        section("`[solver]`", "", &[Solver::default()]),
        section("`[materials.NAME]`", "", &[Material::default()]),
        presets(),
        section(
            "`[[fluid]]`",
            "Also one shape or a `fill`, and `material`, which is `\"water\"` if left out. `\"air\"` keeps every liquid out of the shape.",
            &[Fluid::new(ball.clone())],
        ),
        section("`[[fluid]]`: `fill`", "All that connects to a point.", &[Fill::default()]),
        section(
            "`[[solid]]`",
            "Also one shape or a `terrain`.",
            &[Solid::new(ball.clone())],
        ),
        section("`[[solid]]`: `hinge`", "A body with one only turns.", &[Hinge::default()]),
        section(
            "`[[solid]]`: `terrain`",
            "Also `file`: see [terrain](meshes.md#terrain).",
            &[terrain],
        ),
        section("`[[rope]]`", "Also `solid`: a body's name, or its index from 0.", &[Rope::on(0)]),
        section(
            "`[[emitter]]`",
            "Also `material`. With `width` or `height` the opening is a rectangle.",
            &[Emitter::default(), Emitter::rectangular()],
        ),
        section("`[[inlet]]`", "Also `material`. FLIP only.", &[Inlet::default()]),
        section("`[[outlet]]`", "A level is FLIP's only.", &[Outlet::default()]),
        section("`[waves]`", "", &[Waves::default()]),
        section("`[[track]]`", "Also `key`, and `points` or `file`: see [tracks](time.md#tracks). A file takes `column`, `time`, `time_unit`, `unit` and `date_order`: see [tables](tables.md).", &[track]),
        "\n## `[[drain]]`\n\nOne shape. Fluid that enters it is removed.\n".into(),
        section("Shape: `box`", "", &[Shape::cuboid(origin, origin)]),
        section("Shape: `sphere`", "", &[ball]),
        section("Shape: `cylinder`", "", &[Shape::cylinder(origin, 1.0, 1.0)]),
        section("Shape: `mesh`", "Also `file`: see [meshes](meshes.md).", &[mesh]),
        section("`[[force]]`: `attractor`", "A planet's gravity.", &[Force::attractor()]),
        section("`[[force]]`: `vortex`", "", &[Force::vortex()]),
        section("`[[probe]]`: `height`, `level`", "", &[height]),
        section("`[[probe]]`: `pressure`, `velocity`", "", &[pressure]),
        section("`[[probe]]`: `front`", "", &[front]),
        section("`[[probe]]`: `discharge`", "", &[discharge]),
        section(
            "`[[probe]]`: `force`, `moment`, `motion`",
            "`solid` is a solid's name, or its index from 0. For a force or a moment it can be `\"tank\"`.",
            &[moment],
        ),
        section(
            "`[camera]`",
            "Left out: one that frames what the tank holds.",
            &[Camera::default()],
        ),
        section("`[look]`", "", &[Look::default()]),
    ]
    .concat()
}

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scene-reference.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let current = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page();
    assert!(current, "a declaration has changed: run `UPDATE_DOCS=1 cargo test --lib reference`");
}
