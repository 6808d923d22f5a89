//! `--set KEY=VALUE`: one change to a scene file's text.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Key, Table, Value};

use super::value_type::ValueType;
use super::{LISTS, edit, values};
use crate::scene::{self, Error, Parameter, Scene, sph_limits};

const DEEPEST: usize = 7;

/// One change to a scene, written `KEY=VALUE`, as the command line's `--set` takes it.
#[derive(Clone, Debug)]
pub struct Setting {
    typed: String,
    pub(super) path: Vec<String>,
    /// `None` takes the key out, which brings its default back.
    value: Option<Value>,
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let (key, value) = typed.split_once('=').ok_or_else(|| {
            Error::Setting("it must be KEY=VALUE, such as solver.tolerance=0.0005".into())
        })?;
        let dotted = key.replace('[', ".").replace(']', "");
        let keys = Key::parse(dotted.trim())
            .map_err(|_| Error::Setting(format!("`{key}` is not a dotted key")))?;
        if keys.len() > DEEPEST {
            return Err(Error::Setting(format!("no key of a scene has more than {DEEPEST} parts")));
        }
        let path = Vec::from_iter(keys.iter().map(|key| key.get()));
        let value = Some(value.trim()).filter(|value| !value.is_empty());
        let value = value.map(|value| ValueType::of(&path).parse(value));
        let path = path.into_iter().map(Into::into).collect();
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
    pub(crate) fn apply_all(settings: &[Self], text: &str) -> Result<String> {
        let mut document: DocumentMut = text.parse()?;
        for setting in settings {
            setting.apply(document.as_item_mut()).with_context(|| setting.to_string())?;
        }
        Ok(edit::finish(&document))
    }

    /// Whether it changes the key that has these parts, or a key inside that one.
    pub fn is_under(&self, key: &[&str]) -> bool {
        self.path.get(..key.len()).is_some_and(|start| start == key)
    }

    /// Its value, read as one of this parameter's. The error completes a sentence that starts with the key.
    pub(crate) fn value_for(
        &self,
        parameter: &Parameter<()>,
    ) -> Option<Result<scene::Value, String>> {
        self.value.clone().map(|value| values::read(parameter, &value.into()))
    }

    pub(crate) fn warn_of_unused(settings: &[Self], before: Option<&Scene>, scene: &Scene) {
        for setting in settings {
            if let Some(cause) = setting.why_unused(before, scene) {
                tracing::warn!("{setting} has no effect: {cause}");
            }
        }
    }

    /// Why the scene makes no use of it, if so.
    fn why_unused(&self, before: Option<&Scene>, scene: &Scene) -> Option<&'static str> {
        let key = Vec::from_iter(self.path.iter().map(String::as_str));
        if let Some(cause) = sph_limits::why_ignored(scene.solver.method, &key) {
            Some(cause)
        } else if !scene.world.has_supply() && self.is_under(&["tank", "capacity"]) {
            Some("the scene has no emitter")
        } else if let [table, name, ..] = &self.path[..]
            && table == "materials"
            // A checkpoint's particles can be of any material that it lists.
            && (before.iter().flat_map(|before| &before.world.materials).chain(scene.world.materials_poured()))
                .all(|material| material.name != *name)
        {
            Some("no fluid or emitter is of that material")
        } else {
            None
        }
    }

    fn apply(&self, mut item: &mut Item) -> Result<()> {
        let mut path = self.path.clone();
        if let [table, name, _, ..] = &path[..]
            && table == "materials"
        {
            super::materials::pin_start(item, name);
        }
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
pub(super) fn index_in(list: &Item, key: &str) -> Option<usize> {
    let named =
        entries(list).position(|entry| entry.get("name").and_then(Item::as_str) == Some(key));
    let axis = ["x", "y", "z"].iter().position(|axis| *axis == key).filter(|_| list.is_array());
    key.parse().ok().or(named).or(axis).filter(|&index| list.get(index).is_some())
}
