//! Where the panel departs from the scene file: in its words, and in leaving out what has no effect.

use crate::scene::{Described, Method, Value};

/// What an optional parameter is called when it has no value, and when it has one.
pub fn states(key: &str) -> [&'static str; 2] {
    match key {
        "density" => ["Fixed", "Floats"],
        "hollow" => ["Filled", "Hollow"],
        "level" => ["Free fall", "Held"],
        "x" | "y" | "z" => ["No", "At"],
        "stop" | "respawn" => ["Never", "At a time"],
        "axle" | "mass" | "dye" => ["None", "Set"],
        "stiffness" => ["Rigid", "Stretches"],
        "fit" | "size" => ["As in its file", "Set"],
        _ => ["Automatic", "Set"],
    }
}

/// A choice's name in a scene file, as the panel writes it.
pub fn choice(name: &str) -> String {
    match name {
        "auto" => "Automatic".into(),
        "flip" | "dfsph" | "wcsph" => name.to_uppercase(),
        "x" | "y" | "z" => name.into(),
        _ => name[..1].to_uppercase() + &name[1..],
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
pub fn applies<T: Described>(owner: &T, key: &str) -> bool {
    let find = |key| owner.parameters().iter().find(|parameter| parameter.key == key);
    // Each is `None` if the owner has no such parameter.
    let is_changed = |key| find(key).map(|other| other.get(owner) != other.default());
    let is_wcsph =
        find("method").map(|method| method.get(owner) == Value::Choice(Method::Wcsph as usize));
    let is_body = is_changed("density").map(|given| given || is_changed("mass") == Some(true));
    let applies = match key {
        "stiffness" | "density_diffusion" => is_wcsph,
        "tolerance" => is_wcsph.map(|is| !is),
        "contact_angle" => is_changed("surface_tension"),
        "velocity" | "axle" | "respawn" | "center_of_mass" => is_body,
        "density" => is_changed("mass").map(|given| !given),
        "mass" => is_changed("density").map(|given| !given),
        "oscillate.amplitude" => is_body.map(|is| !is),
        "oscillate.frequency" if is_body == Some(true) => Some(false),
        "oscillate.frequency" => is_changed("oscillate.amplitude"),
        "shake.frequency" => is_changed("shake.amplitude"),
        "rock.frequency" => is_changed("rock.amplitude"),
        "cut_at" => is_changed("cut"),
        "range" => is_changed("style"),
        _ => None,
    };
    applies.unwrap_or(true)
}
