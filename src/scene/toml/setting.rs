//! `--set KEY=VALUE`: one change to a scene file's text.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Key, Table, Value};

use super::{LISTS, edit};
use crate::scene::{Method, Scene};

const DEEPEST: usize = 6;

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
        let number = |text: &str| text.trim().parse::<f64>().ok();
        // Shells eat quotes and brackets, so `wcsph` and `0,-1,0` do without them.
        let value = Some(value.trim()).filter(|value| !value.is_empty()).map(|value| {
            (value.parse().ok())
                .or_else(|| number(value).map(Value::from))
                .or_else(|| format!("[{value}]").parse().ok())
                .or_else(|| value.split(',').map(number).collect())
                .unwrap_or_else(|| value.into())
        });
        if keys.len() > DEEPEST {
            return Err(format!("no key of a scene has more than {DEEPEST} parts"));
        }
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
        Ok(edit::finish(&document))
    }

    /// Whether it changes this key, or one in it.
    pub fn is_under(&self, key: &[&str]) -> bool {
        self.path.get(..key.len()).is_some_and(|start| start == key)
    }

    /// Why the scene makes no use of it, if so.
    pub fn why_unused(&self, before: Option<&Scene>, scene: &Scene) -> Option<&'static str> {
        let is_wcsph = scene.solver.method == Method::Wcsph;
        let is_solver = |key| self.is_under(&["solver", key]);
        if !is_wcsph && (is_solver("stiffness") || is_solver("density_diffusion")) {
            Some("only solver.method=wcsph uses it")
        } else if is_wcsph && is_solver("tolerance") {
            Some("WCSPH compresses as solver.stiffness lets it")
        } else if scene.solver.method.is_sph()
            && (self.is_under(&["air"])
                || self.path.last().is_some_and(|key| key == "contact_angle"))
        {
            Some("only solver.method=flip uses it")
        } else if !scene.has_supply() && self.is_under(&["tank", "capacity"]) {
            Some("the scene has no emitter")
        } else if let [table, name, ..] = &self.path[..]
            && table == "materials"
            // A checkpoint's particles can be of any material that it lists.
            && (before.iter().flat_map(|before| &before.materials).chain(scene.materials_poured()))
                .all(|material| material.name != *name)
        {
            Some("no fluid or emitter is of that material")
        } else {
            None
        }
    }

    fn apply(&self, mut item: &mut Item) -> Result<()> {
        let mut path = self.path.clone();
        if names_lone_entry(item, &path) {
            path.remove(1);
        } else if let [list, entry, ..] = &path[..]
            && LISTS.contains(&list.as_str())
            && entry.parse::<usize>().is_ok()
            && item.get(list).is_none_or(Item::is_table_like)
        {
            // Left out it is a list of none, and a lone table is a list of one.
            edit::list(item, list);
        }
        for (depth, key) in path.iter().enumerate() {
            let (parent, last) = (path[..depth].join("."), depth + 1 == path.len());
            if item.is_array() || item.is_array_of_tables() {
                let length = entries(item).count();
                if self.value.is_some() && key.parse() == Ok(length) {
                    add_entry(item);
                }
                let index = index_in(item, key).with_context(|| {
                    format!(
                        "`{parent}` is a list with no `{key}`: give a name or an index from 0, or \
                         `{parent}.{length}` to add to it"
                    )
                })?;
                match (&self.value, &mut *item) {
                    (None, Item::ArrayOfTables(list)) if last => drop(list.remove(index)),
                    (None, Item::Value(Value::Array(list))) if last => drop(list.remove(index)),
                    (Some(value), Item::ArrayOfTables(_)) if last => {
                        let table = Item::from(value.clone()).into_table().ok();
                        item[index] = Item::Table(table.with_context(|| {
                            format!("`{parent}.{key}` must be a table, {{ key = value }}")
                        })?);
                    }
                    (Some(value), _) if last => edit::replace(&mut item[index], value.clone()),
                    _ => item = &mut item[index],
                }
                continue;
            }
            ensure!(item.is_table_like(), "`{parent}` is a value, and has no `{key}`");
            match &self.value {
                Some(value)
                    if depth > 0 && path[depth + 1..] == ["0"] && item.get(key).is_none() =>
                {
                    edit::set(item, key, Value::from_iter([value.clone()]));
                    break;
                }
                _ if !last => item = edit::headed(item, key),
                Some(value) => edit::set(item, key, value.clone()),
                None if item.get(key).is_some() => edit::remove(item, key),
                None => bail!("the scene doesn't give `{key}`, so it can't be taken out"),
            }
        }
        Ok(())
    }
}

/// A lone `[solid]` is a list of one, which `solid.0` and its name stand for.
fn names_lone_entry(top: &Item, path: &[String]) -> bool {
    let [list, entry, ..] = path else { return false };
    let lone = top.get(list).filter(|item| item.is_table_like() && LISTS.contains(&list.as_str()));
    lone.is_some_and(|table| {
        entry == "0" || table.get("name").and_then(Item::as_str) == Some(entry)
    })
}

fn entries(list: &Item) -> impl Iterator<Item = &Item> {
    (0..).map_while(|index| list.get(index))
}

fn add_entry(list: &mut Item) {
    match list {
        Item::ArrayOfTables(list) => list.push(Table::new()),
        Item::Value(Value::Array(list)) => list.push(InlineTable::new()),
        _ => {}
    }
}

/// By number, by the entry's `name`, or by axis.
fn index_in(list: &Item, key: &str) -> Option<usize> {
    let named =
        entries(list).position(|entry| entry.get("name").and_then(Item::as_str) == Some(key));
    let axis = ["x", "y", "z"].iter().position(|axis| *axis == key).filter(|_| list.is_array());
    key.parse().ok().or(named).or(axis).filter(|&index| list.get(index).is_some())
}
