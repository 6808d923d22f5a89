//! Generates docs/scene-reference.md from the declarations, and checks that it is current.

use std::fmt::Write;
use std::path::Path;

use super::values::{self, quoted};
use crate::scene::parameter::{SHORTEST_DIRECTION, short};
use crate::scene::*;

const INTRODUCTION: &str = "# Scene reference

This page lists every parameter of a [scene file](scenes.md).

- The range of a vector applies to each of its components.
- \"No track\" marks a parameter that can't follow a [track](time.md#tracks), which changes a value over time.
- \"Left out:\" says what happens if the file omits the key.
- An entry of any list except `[[track]]` can have a `name`. A key can use that name in place of the index.
- Such an entry can also be `hidden = true`, which leaves it undrawn, or `locked = true`, which keeps the window from moving it. It still acts.

The page is generated from `src/scene/declarations/` by `UPDATE_DOCS=1 cargo test --lib reference`.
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
            Kind::Flags(names) => format!("any of {}, or \"all\"", quoted(names)),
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
        let water = Material::default();
        let others = material.parameters().iter().filter_map(|it| match it.get(&material) {
            value @ Value::Number(number)
                if value != it.get(&water) && !["density", "viscosity"].contains(&it.key) =>
            {
                Some(format!("`{}` {number}", it.key))
            }
            _ => None,
        });
        let others = Vec::from_iter(others).join(", ");
        format!(
            "| {} | {} | {} | {others} |\n",
            material.name, material.density, material.viscosity
        )
    };
    "\nThese materials are built in. A table [starts from](materials.md#your-own-materials) the one of its name, or \
     the one that its `like` names:\n\n\
     | Name | Density, kg/m³ | Viscosity, Pa·s | Other numbers that differ from water's |\n|---|---|---|---|\n"
        .to_owned()
        + &Material::presets().map(row).concat()
}

fn page() -> String {
    let origin = Vec3::zeros();
    let ball = Shape::sphere(origin, 1.0);
    let mut sequence = open_model("builtin:ring", Path::new(""), &Cutout::default()).unwrap();
    sequence.animation = Some(Animation::Sequence { frames: Vec::new(), is_loop: false }.into());
    let sequence =
        Shape::new(Geometry::Mesh(Mesh::new(sequence.into(), Sizing::default())), origin);
    let terrain = Shape::terrain_fitted(Path::new("builtin:ring"), Vec3::repeat(1.0)).unwrap();
    let [height, _, pressure, _, _, _, discharge, _, moment, _, front] = Measure::kinds();
    let track = Track::new(Target { owner: Owner::Top, key: "", axis: None }, Vec::new());
    [
        INTRODUCTION.into(),
        section("Top of the file", "The file can also have a `description`, and the format's `version`, which is 1.", &[Scene::default()]),
        section("`[tank]`", "", &[Tank::default()]),
        section("`[air]`", "See [Air](air.md). FLIP only.", &[Air::default()]),
        section("`[solver]`", "", &[Solver::default()]),
        section("`[materials.NAME]`", "", &[Material::default()]),
        presets(),
        section(
            "`[[fluid]]`",
            "A fluid needs one shape or a `fill`. Its `material` is `\"water\"` if left out. The material `\"air\"` keeps every liquid out of the shape.",
            &[Fluid::new(ball.clone())],
        ),
        section("`[[fluid]]`: `fill`", "A fill floods all the space that is connected to a point, up to a level.", &[Fill::default()]),
        section(
            "`[[solid]]`",
            "A solid needs one shape or a `terrain`. A shape can have others [`cut`](scenes.md#cuts) out of it, as can that of a fluid or a drain.",
            &[Solid::new(ball.clone())],
        ),
        section("`[[solid]]`: `hinge`", "A body with a hinge can only rotate about it.", &[Hinge::default()]),
        section(
            "`[[solid]]`: `terrain`",
            "Terrain needs a `file`: see [terrain](meshes.md#terrain). A raster can also have a `crop` or be `walled`, and other tables can be placed with `map`: see [floods](floods.md).",
            &[terrain],
        ),
        section("`[[rope]]`", "A rope needs `solid`: the name of the body that it holds, or that solid's index, counting from 0.", &[Rope::on(0)]),
        section(
            "`[[emitter]]`",
            "An emitter can also have a `material`. Its opening is round, unless you give a `width` or a `height`, or [a `mesh`](meshes.md#nozzles-and-drains).",
            &[Emitter::default(), Emitter::rectangular()],
        ),
        section("`[[inlet]]`", "An inlet can also have a `material`. Only FLIP supports inlets.", &[Inlet::default()]),
        section("`[[outlet]]`", "Only FLIP supports an outlet's `level`.", &[Outlet::default()]),
        section("`[[sea]]`", "A sea can also have a `material`. Only FLIP supports seas.", &[Sea::default()]),
        section("`[rain]`", "Rain can also have a `material`. Only FLIP supports it: see [floods](floods.md#rain).", &[Rain::default()]),
        section("`[waves]`", "", &[Waves::default()]),
        section("`[[track]]`", "A track needs a `key`, and either `points` or a `file`: see [tracks](time.md#tracks). `eases` can list an ease for each point. With a file, it can also have `column`, `time`, `time_unit`, `unit` and `date_order`: see [tables](tables.md).", &[track]),
        "\n## `[[drain]]`\n\nA drain needs one shape. Fluid that enters the shape is removed.\n".into(),
        section("Shape: `box`", "", &[Shape::cuboid(origin, origin)]),
        section("Shape: `sphere`", "", &[ball]),
        section("Shape: `cylinder`", "", &[Shape::cylinder(origin, 1.0, 1.0)]),
        section("Shape: `mesh`", "A mesh needs a `file`: see [meshes](meshes.md). From a glTF file it can pick a `node`, an `animation` and a `camera`. The last four keys are for [a mesh that moves](animation.md).", &[sequence]),
        section("`[[force]]`: `attractor`", "An attractor pulls towards a point, like a planet's gravity.", &[Force::attractor()]),
        section("`[[force]]`: `vortex`", "", &[Force::vortex()]),
        section("`[[probe]]`: `height`, `level`", "", &[height]),
        section("`[[probe]]`: `pressure`, `velocity`, `temperature`, `salinity`", "", &[pressure]),
        section("`[[probe]]`: `front`", "", &[front]),
        section("`[[probe]]`: `discharge`", "", &[discharge]),
        section(
            "`[[probe]]`: `force`, `moment`, `motion`",
            "These probes need `solid`: a solid's name, or its index, counting from 0. For a force or a moment it can also be `\"tank\"`.",
            &[moment],
        ),
        section(
            "`[camera]`",
            "Without this table, the camera frames the contents of the tank.",
            &[Camera::default()],
        ),
        section("`[look]`", "", &[Look::default()]),
        section("`[shot]`", "What is [rendered](rendering.md#the-shot), in the window or by `millrace render`.", &[Shot::default()]),
        section("`[[lamp]]`: `point`, `spot`, `area`", "See [lamps](looks.md#lamps).", &LampKind::ALL.map(Lamp::new)),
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
