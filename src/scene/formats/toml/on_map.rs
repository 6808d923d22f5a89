//! The key `map`, which places something by the terrain's map coordinates. It stands for other keys of its table.

use toml_edit::{Item, TableLike};

use super::{edit, values};
use crate::scene::{Kind, MapFrame, Value, Vec3};

pub const KEY: &str = "map";

/// The keys that a `map` stands for, with their values.
pub type Placed = Vec<(&'static str, Value)>;

/// Whether a table of this name can have a `map`.
pub fn is_allowed(table: &str) -> bool {
    !keys_of(table, Vec3::zeros()).is_empty()
}

fn keys_of(table: &str, point: Vec3) -> Placed {
    match table {
        "height" | "level" => vec![("x", Value::Number(point.x)), ("z", Value::Number(point.z))],
        "fill" => vec![("from", Value::Vector(point)), ("level", Value::Number(point.y))],
        "emitter" | "pressure" | "velocity" | "temperature" | "salinity" => {
            vec![("position", Value::Vector(point))]
        }
        "box" | "sphere" | "cylinder" => vec![("center", Value::Vector(point))],
        _ => Vec::new(),
    }
}

/// The error completes a sentence that starts with the key.
pub fn read(table: &str, item: &Item, frame: Option<&MapFrame>) -> Result<Placed, String> {
    let frame = frame.ok_or("needs a `terrain` from a GeoTIFF, an .asc or an .xyz file")?;
    let is_upright = matches!(table, "height" | "level");
    let place = match (values::numbers(item).as_deref(), is_upright) {
        (Some(&[east, north]), true) => Vec3::new(east, north, 0.0),
        (Some(&[east, north, height]), false) => Vec3::new(east, north, height),
        (_, true) => return Err(format!("must be [east, north], not {}", values::shown(item))),
        (_, false) => {
            return Err(format!("must be [east, north, height], not {}", values::shown(item)));
        }
    };
    // Large coordinates leave a rounding, which could put a point on the tank's side outside it.
    Ok(keys_of(table, frame.to_tank(place).map(|part| (part * 1e6).round() / 1e6)))
}

/// Adds the keys that each `map` stands for, so that the document can be edited as if it had none.
pub fn expand(top: &mut Item, frame: Option<&MapFrame>) {
    visit("", top, &mut |name, table| {
        for (key, value) in read(name, &table[KEY], frame).unwrap_or_default() {
            values::write(Kind::Vector, value)
                .into_iter()
                .for_each(|value| edit::set(table, key, value));
        }
    });
}

/// Undoes [`expand`] where a `map` still gives those keys. One whose subject or terrain has been moved is removed.
pub fn contract(top: &mut Item, frame: Option<&MapFrame>) {
    visit("", top, &mut |name, table| {
        let is_as_written = |(key, value): &(&str, Value)| match (table.get(key), value) {
            (Some(item), Value::Number(number)) => {
                item.as_value().and_then(values::number) == Some(*number)
            }
            (Some(item), Value::Vector(vector)) => {
                values::numbers(item).is_some_and(|it| it == vector.as_slice())
            }
            _ => false,
        };
        match read(name, &table[KEY], frame).ok().filter(|placed| placed.iter().all(is_as_written))
        {
            Some(placed) => placed.iter().for_each(|(key, _)| edit::remove(table, key)),
            None => edit::remove(table, KEY),
        }
    });
}

/// Calls `change` with each table that has a `map`, and its name.
fn visit(name: &str, item: &mut Item, change: &mut dyn FnMut(&str, &mut Item)) {
    if is_allowed(name) && item.as_table_like().is_some_and(|table| table.contains_key(KEY)) {
        change(name, item);
    }
    for (key, inner) in item.as_table_like_mut().into_iter().flat_map(TableLike::iter_mut) {
        visit(key.get(), inner, change);
    }
    for index in 0.. {
        let Some(entry) = item.get_mut(index) else { break };
        visit(name, entry, change);
    }
}
