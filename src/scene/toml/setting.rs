//! `--set KEY=VALUE`: one change to a scene file's text.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use toml_edit::{DocumentMut, InlineTable, Item, Key, Table, Value};

#[derive(Clone, Debug)]
pub struct Setting {
    typed: String,
    path: Vec<String>,
    /// `None` takes the key out, which brings its default back.
    value: Option<Value>,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (key, value) =
            typed.split_once('=').ok_or("it must be KEY=VALUE, such as solver.tolerance=0.0005")?;
        let dotted = key.replace('[', ".").replace(']', "");
        let keys = Key::parse(dotted.trim()).map_err(|_| format!("`{key}` is not a dotted key"))?;
        // Shells eat quotes and brackets, so `wcsph` and `0,-1,0` do without them.
        let value = Some(value.trim()).filter(|value| !value.is_empty()).map(|value| {
            (value.parse().ok())
                .or_else(|| value.parse::<f64>().ok().map(Value::from))
                .or_else(|| format!("[{value}]").parse().ok())
                .unwrap_or_else(|| value.into())
        });
        let path = keys.iter().map(|key| key.get().into()).collect();
        Ok(Self { typed: typed.into(), path, value })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "--set {}", self.typed)
    }
}

impl Setting {
    /// The text with these changes made. Reading it shows whether they made sense.
    pub fn apply_all(settings: &[Self], text: &str) -> Result<String> {
        let mut document: DocumentMut = text.parse()?;
        for setting in settings {
            setting.apply(document.as_item_mut()).with_context(|| setting.to_string())?;
        }
        Ok(document.to_string())
    }

    fn apply(&self, mut item: &mut Item) -> Result<()> {
        for (depth, key) in self.path.iter().enumerate() {
            let (parent, last) = (self.path[..depth].join("."), depth + 1 == self.path.len());
            if item.is_array() || item.is_array_of_tables() {
                let index = index_in(item, key).with_context(|| {
                    format!("`{parent}` is a list with no `{key}`: give a name, or an index from 0")
                })?;
                match (&self.value, &mut *item) {
                    (None, Item::ArrayOfTables(list)) if last => drop(list.remove(index)),
                    (None, Item::Value(Value::Array(list))) if last => drop(list.remove(index)),
                    _ => item = &mut item[index],
                }
                continue;
            }
            let headed = item.is_table();
            let Some(table) = item.as_table_like_mut() else {
                bail!("`{parent}` is a value, and has no `{key}`");
            };
            if last && self.value.is_none() {
                table.remove(key);
                return Ok(());
            }
            item = table.entry(key).or_insert(if headed && !last {
                let mut table = Table::new();
                table.set_implicit(true);
                table.into()
            } else {
                InlineTable::new().into()
            });
        }
        if let Some(value) = &self.value {
            replace(item, value.clone());
        }
        Ok(())
    }
}

/// By number, by the entry's `name`, or by axis.
fn index_in(list: &Item, key: &str) -> Option<usize> {
    let mut entries = (0..).map_while(|index| list.get(index));
    let named = entries.position(|entry| entry.get("name").and_then(Item::as_str) == Some(key));
    let axis = ["x", "y", "z"].iter().position(|axis| *axis == key).filter(|_| list.is_array());
    key.parse().ok().or(named).or(axis).filter(|&index| list.get(index).is_some())
}

/// Keeps the spaces and the comment around the old value.
pub fn replace(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = value.into();
}
