//! The panel's labels for a scene's keys and values, and the rules that hide parameters with no
//! effect.

use crate::scene::{Entry, List, Method, Object, Owner, SIDES, Scene, Tunable, Value, Walls};

/// What an optional parameter is called when it has no value, and when it has one.
pub fn states(key: &str) -> [&'static str; 2] {
    match key {
        "density" => ["Fixed", "Floats"],
        "hollow" => ["Filled", "Hollow"],
        "opacity" => ["Clear", "Cloudy"],
        "level" => ["Free fall", "Held"],
        "x" | "y" | "z" => ["Not across it", "A plane at"],
        "stop" | "respawn" => ["Never", "At a time"],
        "friction_angle" => ["Liquid", "Granular"],
        "temperature" => ["Not given", "Set"],
        "axle" | "mass" | "dye" | "salinity" | "melting_point" => ["None", "Set"],
        "stiffness" => ["Rigid", "Stretches"],
        "particles" => ["As the preview", "Set"],
        "end" => ["After 5 s", "Set"],
        "fit" | "size" => ["As in its file", "Set"],
        _ => ["Automatic", "Set"],
    }
}

/// A choice's name in a scene file, as the panel writes it.
pub fn choice(name: &str) -> String {
    match name {
        "auto" => "Automatic".into(),
        "stop" => "Slow to rest".into(),
        "flip" | "dfsph" | "wcsph" => name.to_uppercase(),
        "mp4" | "mov" => format!("{} video", name.to_uppercase()),
        "png" | "exr" => format!("{} frames", name.to_uppercase()),
        "x" | "y" | "z" => name.into(),
        _ => name[..1].to_uppercase() + &name[1..],
    }
}

/// The object's name, or else its kind and number.
pub fn title(object: Object, scene: &Scene) -> String {
    match (object.name(scene), object) {
        (Some(name), _) => name.into(),
        (_, Object::Tank) => "Tank".into(),
        (_, Object::Entry(List::Emitter, index)) => format!("Nozzle {}", index + 1),
        (_, Object::Entry(List::Inlet, index)) => format!("Inflow {}", index + 1),
        (_, Object::Entry(List::Outlet, index)) => format!("Outflow {}", index + 1),
        (_, Object::Entry(list, index)) => format!("{} {}", choice(list.key()), index + 1),
    }
}

/// What the panel calls the part of a scene that has some parameters.
pub fn owner(owner: &Owner, scene: &Scene) -> String {
    match *owner {
        Owner::Top => "World".into(),
        Owner::Shot => "Render".into(),
        Owner::Material(ref name) => name.clone(),
        Owner::Entry(List::Shape | List::Hinge, index) => {
            title(Object::Entry(List::Solid, index), scene)
        }
        Owner::Entry(list, index) => title(Object::Entry(list, index), scene),
        _ => format!("{owner:?}"),
    }
}

/// A kind of probe. A scene file calls the depth of the liquid its `height`.
pub fn probe(kind: &str) -> String {
    if kind == "height" { "Depth".into() } else { choice(kind) }
}

/// A short description that tells the object from others in its list.
pub fn kind(object: Object, scene: &Scene) -> String {
    let material = |index: usize| &scene.world.materials[index].name;
    match object.entry(scene) {
        None => String::new(),
        Some(Entry::Fluid(fluid)) => {
            format!("{} of {}", fluid.region.key(), material(fluid.material))
        }
        Some(Entry::Solid(solid)) if solid.is_body() => {
            format!("{}, floats", solid.shape.key())
        }
        Some(Entry::Solid(solid)) => solid.shape.key().into(),
        Some(Entry::Rope(rope)) => {
            format!("on {}", title(Object::Entry(List::Solid, rope.solid), scene))
        }
        Some(Entry::Emitter(emitter)) => format!("jet of {}", material(emitter.material)),
        Some(Entry::Inlet(inlet)) => format!("in at {}", SIDES[inlet.side.index()]),
        Some(Entry::Sea(sea)) => format!("beyond {}", SIDES[sea.side.index()]),
        Some(Entry::Outlet(outlet)) => format!("out at {}", SIDES[outlet.side.index()]),
        Some(Entry::Drain(drain)) => drain.key().into(),
        Some(Entry::Force(force)) => force.key().into(),
        Some(Entry::Lamp(lamp)) => format!("{} lamp", lamp.kind.key()),
        Some(Entry::Probe(probe)) => {
            format!("{} probe", self::probe(probe.measure.key()).to_lowercase())
        }
    }
}

/// A parameter's help, which the reference shares.
pub fn help(text: &str, key: &str) -> String {
    let text = text.replace("Left out:", &format!("{}:", states(key)[0]));
    format!("{text}\nIn a scene file: {key}")
}

pub fn purpose(method: Method) -> &'static str {
    match method {
        Method::Flip => "For most scenes: the fastest, and the most like water.",
        Method::Dfsph => "Particles with no grid, kept incompressible. Slower, and calmer.",
        Method::Wcsph => "The classic SPH, slightly compressible. For comparing with papers.",
    }
}

/// Whether a parameter has any effect, given the others of its owner.
pub fn applies(owner: &dyn Tunable, key: &str) -> bool {
    let declared = owner.declared();
    let find = |key| declared.iter().find(|parameter| parameter.key == key);
    // Each is `None` if the owner has no such parameter.
    let is_changed = |key| find(key).map(|other| owner.value(key) != other.default());
    let is_wcsph =
        find("method").map(|_| owner.value("method") == Value::Choice(Method::Wcsph as usize));
    let is_body = is_changed("density").map(|given| given || is_changed("mass") == Some(true));
    let applies = match key {
        "stiffness" | "density_diffusion" => is_wcsph,
        "tolerance" => is_wcsph.map(|is| !is),
        "contact_angle" => is_changed("surface_tension"),
        "cohesion" | "grain" => is_changed("friction_angle"),
        "latent_heat" | "strength" => is_changed("melting_point"),
        "velocity" | "axle" | "respawn" | "center_of_mass" | "inertia" | "lock" => is_body,
        "density" => is_changed("mass").map(|given| !given),
        "mass" => is_changed("density").map(|given| !given),
        "oscillate.amplitude" => is_body.map(|is| !is),
        "oscillate.frequency" if is_body == Some(true) => Some(false),
        "oscillate.frequency" => is_changed("oscillate.amplitude"),
        "shake.frequency" => is_changed("shake.amplitude"),
        "rock.frequency" => is_changed("rock.amplitude"),
        "wall_height" => {
            find("walls").map(|_| owner.value("walls") == Value::Choice(Walls::Basin as usize))
        }
        "cut_at" => is_changed("cut"),
        "range" => is_changed("style"),
        _ => None,
    };
    applies.unwrap_or(true)
}
