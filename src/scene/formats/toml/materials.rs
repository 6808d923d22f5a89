//! The tables in `[materials]`. Each starts from the built-in material that its `like` names, or else from that of its
//! own name.

use toml_edit::Item;

use super::edit;
use super::update::{set_parameter, update};
use crate::scene::{Described, Material, Scene, Value};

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
fn choose_start(table: &mut Item, material: &Material) -> Material {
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

pub fn update_materials(top: &mut Item, old: &Scene, new: &Scene) {
    let find = |scene: &Scene, name: &str| {
        scene.world.materials.iter().find(|material| material.name == name).cloned()
    };
    for gone in old.world.materials.iter().filter(|material| find(new, &material.name).is_none()) {
        if top.get("materials").is_some() {
            edit::remove(&mut top["materials"], &gone.name);
        }
    }
    for (index, material) in new.world.materials.iter().enumerate().filter(|(_, it)| !it.is_air) {
        let before = find(old, &material.name).unwrap_or_else(|| Material::named(&material.name));
        let used = new.world.indices_poured().any(|poured| poured == index);
        if !(used && before == *material && Material::presets().contains(material)) {
            let is_written =
                top.get("materials").is_some_and(|all| all.get(&material.name).is_some());
            let table = edit::headed(edit::headed(top, "materials"), &material.name);
            if let Some(table) = table.as_table_mut().filter(|table| !table.is_dotted()) {
                table.set_implicit(false);
            }
            if is_written && before == *material {
                continue;
            }
            let start = choose_start(table, material);
            update(table, Some(&before), material);
            for parameter in material.parameters() {
                if table.get(parameter.key).is_none()
                    && parameter.get(&start) != parameter.get(material)
                {
                    set_parameter(table, parameter, parameter.get(material));
                }
            }
        }
    }
}
