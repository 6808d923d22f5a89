//! Looking up one key of a scene, in the spelling of `--set`.

use toml_edit::{DocumentMut, Item, Value};

use super::setting::{Setting, index_in};
use super::{LISTS, edit, values};
use crate::files::input::excerpt;
use crate::scene::{self, Error, Result, Scene, Target};

/// The value as TOML. `text` gives `scene`, which has the defaults that the text leaves out.
pub fn get(scene: &Scene, text: &str, key: &str) -> Result<Option<String>> {
    let value = match (written(text, key)?, Target::look_up(scene, key)) {
        (Some(value), _) => Some(value),
        (None, Some((target, parameter))) => scene.owner(&target.owner).and_then(|owner| {
            let value = match (owner.value(target.key), target.axis) {
                (scene::Value::Vector(vector), Some(axis)) => scene::Value::Number(vector[axis]),
                (whole, _) => whole,
            };
            values::write(parameter.kind, value)
        }),
        (None, None) => return Err(Error::Setting(format!("the scene has no `{}`", excerpt(key)))),
    };
    Ok(value.map(|value| value.decorated("", "").to_string()))
}

/// The value that the text itself gives for a key.
pub fn written(text: &str, key: &str) -> Result<Option<Value>> {
    let Setting { path, .. } = format!("{key}=").parse()?;
    Ok(value_at(text, &path))
}

fn value_at(text: &str, path: &[String]) -> Option<Value> {
    let mut document: DocumentMut = text.parse().ok()?;
    let (top, first) = (document.as_item_mut(), path.first()?.as_str());
    if LISTS.contains(&first) && top.get(first).is_none_or(Item::is_table_like) {
        // Left out it is a list of none, and a lone table is a list of one.
        edit::list(top, first);
    }
    let item = path.iter().try_fold(&*top, |item, key| match item.is_table_like() {
        true => item.get(key),
        false => item.get(index_in(item, key)?),
    })?;
    item.clone().into_value().ok()
}
