//! The type of value that a key holds, which decides how `--set` reads what is typed for it.

use toml_edit::Value;

use super::{LISTS, values};
use crate::scene::declarations::kind_of;
use crate::scene::{Kind, Picks};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueType {
    Number,
    Numbers,
    Color,
    Flag,
    Text,
    Texts,
    /// A solid's index or its name.
    Solid,
    /// A name, an index or a flag.
    Pick,
    /// A table, or a list of tables or of points, as it is written in a file.
    Toml,
}

impl ValueType {
    /// An unknown key holds text. The reader names it as unknown.
    pub fn of(path: &[&str]) -> Self {
        match path {
            // The second part picks an entry, unless the file has a lone table in place of a list.
            [table, _, rest @ ..] if has_entries(table) && !rest.is_empty() => {
                Self::of_key(&[&[*table], rest].concat()).or(Self::of_key(path))
            }
            _ => Self::of_key(path),
        }
        .unwrap_or(Self::Text)
    }

    fn of_key(path: &[&str]) -> Option<Self> {
        if let Some(kind) = kind_of(path) {
            return Some(match kind {
                Kind::Number => Self::Number,
                Kind::Vector | Kind::Direction => Self::Numbers,
                Kind::Color => Self::Color,
                Kind::Flag => Self::Flag,
                Kind::Choice(_) => Self::Text,
                Kind::Flags(_) => Self::Texts,
            });
        }
        Some(match path {
            ["version"] => Self::Number,
            ["description"] | [_, "name" | "material"] | [_, _, "file"] => Self::Text,
            [_, "box", "min" | "max"] | ["solid", "terrain", "crop"] | [_, .., "map"] => {
                Self::Numbers
            }
            ["solid", "terrain", "walled"] => Self::Flag,
            [_, "mesh", key] if Picks::KEYS.contains(key) => Self::Pick,
            [list, "cut", _, rest @ ..] => Self::of_key(&[&[*list], rest].concat())?,
            [_, .., "solid"] => Self::Solid,
            ["track", "column" | "eases"] => Self::Texts,
            ["track", "points", ..] => Self::Toml,
            [table] if has_entries(table) => Self::Toml,
            [vector @ .., "x" | "y" | "z" | "0" | "1" | "2"] => match Self::of_key(vector)? {
                Self::Numbers | Self::Color => Self::Number,
                _ => Self::Text,
            },
            _ => return None,
        })
    }

    /// What is not of this type stays text, and the reader then says what the key needs.
    pub fn parse(self, typed: &str) -> Value {
        // Shells eat quotes and brackets, so values do without them. What has them is TOML.
        let is_toml = typed.starts_with(['"', '\'', '{', '[']);
        let parts =
            || typed.trim_matches(['[', ']']).split(',').map(str::trim).filter(|it| !it.is_empty());
        let value = match self {
            Self::Color if typed.starts_with('#') => None,
            Self::Numbers | Self::Color
                if typed.contains(',') && !typed.starts_with(['"', '\'']) =>
            {
                parts().map(number).collect()
            }
            _ if is_toml => typed.parse().ok(),
            Self::Number | Self::Numbers | Self::Color => number(typed),
            Self::Flag => typed.parse::<bool>().ok().map(Value::from),
            Self::Solid => typed.parse::<i64>().ok().map(Value::from),
            Self::Pick => typed.parse().ok().filter(|it: &Value| it.is_integer() || it.is_bool()),
            Self::Texts if typed.contains(',') => {
                Some(parts().map(|it| it.trim_matches(['"', '\''])).collect())
            }
            Self::Toml if typed.contains(',') => format!("[{typed}]").parse().ok(),
            Self::Toml => typed.parse().ok(),
            Self::Text | Self::Texts => None,
        };
        value.unwrap_or_else(|| typed.into())
    }
}

fn has_entries(table: &str) -> bool {
    table == "materials" || LISTS.contains(&table)
}

fn number(typed: &str) -> Option<Value> {
    typed.replace('_', "").parse().ok().map(values::write_number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_letters_are_read_by_the_type_of_their_key() {
        for (key, typed, toml) in [
            ("spacing", ".5", "0.5"),
            ("solver.stiffness", "1_000", "1000"),
            ("description", "42", r#""42""#),
            ("description", "1, 2, 3", r#""1, 2, 3""#),
            ("solid.0.name", "true", r#""true""#),
            ("solid.density.name", "'7'", "'7'"),
            ("solid.density", "300", "300"),
            ("solid.spin.box.size", "1,.5,2.", "[1, 0.5, 2]"),
            ("solid.wheel.mesh.scale", "2", "2"),
            ("solid.wheel.mesh.file", "2024", r#""2024""#),
            ("solid.0.oscillate.amplitude.x", "1e-3", "0.001"),
            ("fluid.0.box.max", "[1, 2, 3]", "[1, 2, 3]"),
            ("fluid.0.dye", "#102030", r##""#102030""##),
            ("materials.oil.color", "1,0,0", "[1, 0, 0]"),
            ("tank.sealed", "true", "true"),
            ("tank.open", "+x,-y", r#"["+x", "-y"]"#),
            ("tank.open.0", "+x", r#""+x""#),
            ("rope.0.solid", "1", "1"),
            ("probe.0.force.solid", "wheel", r#""wheel""#),
            ("probe.0.discharge.x", "1", "1"),
            ("track.0.points", "[[0, 1]]", "[[0, 1]]"),
            ("track.0.points.0.1", "2.5", "2.5"),
            ("emitter.0", "{ speed = 2 }", "{ speed = 2 }"),
            ("gravity", "up", r#""up""#),
        ] {
            let path = Vec::from_iter(key.split('.'));
            assert_eq!(ValueType::of(&path).parse(typed).to_string(), toml, "{key}={typed}");
        }
    }
}
