//! What a table in `[materials]` starts from: the built-in material that its `like` names, or else that of its own name.

use toml_edit::Item;

use super::edit;
use crate::scene::{Described, Material, Value};

pub const LIKE: &str = "like";

/// Stored scenes have tables of these names from before they were built in, and those start from water.
const LATER_NAMES: [&str; 5] = ["mud", "sand", "chocolate", "lava", "wax"];
/// Such a table has no other keys.
const EARLIER_KEYS: [&str; 8] = [
    "density",
    "viscosity",
    "surface_tension",
    "contact_angle",
    "wall_friction",
    "color",
    "opacity",
    "refractive_index",
];

/// The name of the material that a table with these keys and no `like` starts from.
pub fn implied_start<'a, 'b>(name: &'a str, mut keys: impl Iterator<Item = &'b str>) -> &'a str {
    let is_earlier = LATER_NAMES.contains(&name) && keys.all(|key| EARLIER_KEYS.contains(&key));
    if is_earlier { "water" } else { name }
}

/// Before a setting changes a material's table, writes down what it starts from, if a new key could change that.
pub fn pin_start(top: &mut Item, name: &str) {
    let table = top.get("materials").and_then(|all| all.get(name)).map(Item::as_table_like);
    let start = match table {
        Some(Some(table)) if !table.contains_key(LIKE) => {
            implied_start(name, table.iter().map(|(key, _)| key))
        }
        None if top.get("materials").is_none_or(Item::is_table_like) => name,
        _ => return,
    };
    if LATER_NAMES.contains(&name) {
        edit::set(edit::headed(edit::headed(top, "materials"), name), LIKE, start);
    }
}

/// Gives a table a `like` if it needs one to stand for this material, and returns what it then starts from.
pub fn choose_start(table: &mut Item, material: &Material) -> Material {
    let like = table.get(LIKE).and_then(Item::as_str);
    let start = Material::named(like.unwrap_or(&material.name));
    // A file can't take a value away.
    let has_more = (material.parameters().iter())
        .any(|it| it.get(material) == Value::Unset && it.get(&start) != Value::Unset);
    let start = if has_more { Material::default() } else { start };
    if has_more || LATER_NAMES.contains(&&*material.name) {
        edit::set(table, LIKE, &start.name);
    }
    start
}
