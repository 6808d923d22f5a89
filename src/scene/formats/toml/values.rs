//! Converts a parameter's value to and from TOML.

use toml_edit::Item;

use crate::files::input::excerpt;
use crate::scene::parameter::short;
use crate::scene::{Kind, Parameter, Value, Vec3};

/// The error completes a sentence that starts with the key.
pub fn read<T>(parameter: &Parameter<T>, item: &Item) -> Result<Value, String> {
    let wrong = |wanted: &str| format!("must be {wanted}, not {}", shown(item));
    let vector = |wanted: &str| {
        let parts: Option<Vec<f64>> = match item.as_array() {
            Some(_) => numbers(item),
            None if parameter.key == "scale" => {
                item.as_value().and_then(number).map(|n| vec![n; 3])
            }
            None => None,
        };
        match parts.as_deref() {
            Some(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
            _ => Err(wrong(wanted)),
        }
    };

    let value = match parameter.kind {
        Kind::Number => {
            (item.as_value().and_then(number).map(Value::Number)).ok_or_else(|| wrong("a number"))
        }
        Kind::Vector | Kind::Direction => vector("three numbers, [x, y, z]").map(Value::Vector),
        Kind::Color => match item.as_str().and_then(hex_color) {
            Some(color) => Ok(Value::Vector(color)),
            None => vector("\"#rrggbb\" or [red, green, blue]").map(Value::Vector),
        },
        Kind::Flag => item.as_bool().map(Value::Flag).ok_or_else(|| wrong("true or false")),
        Kind::Choice(names) => (item.as_str().and_then(|name| position(names, name)))
            .map(Value::Choice)
            .ok_or_else(|| wrong(&format!("one of {}", quoted(names)))),
        Kind::Flags(names) => flags(names, item)
            .map(Value::Flags)
            .ok_or_else(|| wrong(&format!("\"all\" or a list of {}", quoted(names)))),
    }?;
    parameter.check(value).map(|()| value)
}

/// Returns `None` for an unset value, which a file leaves out.
pub fn write(kind: Kind, value: Value) -> Option<toml_edit::Value> {
    // Going through the shortest decimal form keeps 0.8 from becoming 0.800000011920929.
    let single = |part: f64| (part as f32).to_string().parse().unwrap_or(part);
    Some(match (value, kind) {
        (Value::Number(number), _) => write_number(number),
        (Value::Vector(color), Kind::Color) => write_vector(color.map(single)),
        (Value::Vector(vector), _) => write_vector(vector),
        (Value::Flag(flag), _) => flag.into(),
        (Value::Choice(index), Kind::Choice(names)) => names[index].into(),
        (Value::Flags(flags), Kind::Flags(names)) => {
            names.iter().zip(flags).filter_map(|(name, is_set)| is_set.then_some(*name)).collect()
        }
        (Value::Unset | Value::Choice(_) | Value::Flags(_), _) => return None,
    })
}

pub fn write_vector(vector: Vec3) -> toml_edit::Value {
    vector.iter().copied().map(write_number).collect()
}

pub fn write_number(number: f64) -> toml_edit::Value {
    short(number + 0.0).parse().unwrap_or_else(|_| number.into())
}

/// Rounds to ten decimals, which removes the floating-point noise from a number that a person
/// typed.
pub fn tidy(number: f64) -> f64 {
    (number * 1e10).round() / 1e10
}

pub fn number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

pub fn numbers(item: &Item) -> Option<Vec<f64>> {
    item.as_array()?.iter().map(number).collect()
}

fn position(names: &[&str], name: &str) -> Option<usize> {
    names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()))
}

fn hex_color(text: &str) -> Option<Vec3> {
    let digits =
        text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(Vec3::new(red.into(), green.into(), blue.into()) / 255.0)
}

fn flags(names: &[&str], item: &Item) -> Option<[bool; 6]> {
    let mut flags = [false; 6];
    match item.as_str() {
        Some(name) if name.eq_ignore_ascii_case("all") => flags[..names.len()].fill(true),
        Some(name) => flags[position(names, name)?] = true,
        None => {
            for name in item.as_array()? {
                flags[position(names, name.as_str()?)?] = true;
            }
        }
    }
    Some(flags)
}

pub fn quoted(names: &[&str]) -> String {
    names.iter().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
}

/// Describes an item for an error message.
pub fn shown(item: &Item) -> String {
    match item {
        Item::Value(toml_edit::Value::String(text)) => {
            format!("the text \"{}\"", excerpt(text.value()))
        }
        Item::Value(value) if !value.is_inline_table() => {
            excerpt(&value.clone().decorated("", "").to_string())
        }
        Item::ArrayOfTables(_) => "a list of tables".into(),
        _ => "a table".into(),
    }
}
