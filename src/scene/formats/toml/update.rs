//! Changes a table, or a list of them, from what it describes to something else.

use toml_edit::{Item, Table};

use super::edit;
use super::values::{self, tidy};
use crate::scene::{Described, Parameter, Value};

/// Writes the parameters that have changed. `old` is what the table describes now, or `None` for a
/// new table.
pub fn update<T: Described>(table: &mut Item, old: Option<&T>, new: &T) {
    let find = |owner: &T, key| owner.parameters().iter().find(|parameter| parameter.key == key);
    for gone in old.map_or(&[][..], T::parameters).iter().filter(|p| find(new, p.key).is_none()) {
        edit::remove(table, gone.key);
    }
    for parameter in new.parameters() {
        let before = old.and_then(|old| Some(find(old, parameter.key)?.get(old)));
        let implied = (!parameter.required).then(|| parameter.default());
        if before.or(implied) != Some(parameter.get(new)) {
            set_parameter(table, parameter, parameter.get(new));
        }
    }
}

pub fn set_parameter<T>(table: &mut Item, parameter: &Parameter<T>, value: Value) {
    let (table, key) = match parameter.key.split_once('.') {
        Some((inner, key)) => (edit::inline(table, inner), key),
        None => (table, parameter.key),
    };
    let value = match value {
        // The angles are stored as a quaternion, which adds rounding noise.
        Value::Vector(degrees) if key == "rotation" => Value::Vector(degrees.map(tidy)),
        value => value,
    };
    match values::write(parameter.kind, value) {
        Some(value) => edit::set(table, key, value),
        None => edit::remove(table, key),
    }
}

pub fn set_text(table: &mut Item, key: &str, text: &str, default: &str) {
    if table.get(key).and_then(Item::as_str).unwrap_or(default) != text {
        edit::set(table, key, text);
    }
}

pub fn update_table<T: Described>(top: &mut Item, key: &str, old: &T, new: &T) {
    if similarity_of(old, new) < new.parameters().len() {
        update(edit::headed(top, key), Some(old), new);
    }
}

/// The number of parameters that are equal in both.
pub fn similarity_of<T: Described>(a: &T, b: &T) -> usize {
    a.parameters().iter().filter(|parameter| parameter.get(a) == parameter.get(b)).count()
}

/// Updates a list of tables. Each new entry reuses the table, and so the comments, of the old entry
/// that it matches.
pub fn update_list<T>(
    top: &mut Item,
    key: &str,
    old: &[T],
    new: &[T],
    similarity: impl Fn(&T, &T) -> Option<usize>,
    mut update: impl FnMut(&mut Item, Option<&T>, &T),
) {
    let pairs = align(old, new, similarity);
    if pairs.iter().all(|pair| matches!(pair, (Some(_), Some(_)))) {
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            update(edit::entry(top, key, index), Some(old), new);
        }
        return;
    }
    let list = edit::list(top, key);
    let mut tables = std::mem::take(list).into_iter();
    for (old, new) in pairs {
        let mut table: Item = old.and_then(|_| tables.next()).unwrap_or_else(Table::new).into();
        match (new, table.as_table_mut()) {
            (None, Some(table)) => edit::empty(table),
            (new, _) => new.into_iter().for_each(|new| update(&mut table, old, new)),
        }
        list.extend(table.into_table());
    }
}

/// Aligns the two lists in order, pairing entries so that the total similarity is greatest.
fn align<'a, T>(
    old: &'a [T],
    new: &'a [T],
    similarity: impl Fn(&T, &T) -> Option<usize>,
) -> Vec<(Option<&'a T>, Option<&'a T>)> {
    // best[i][j] is the greatest sum for old[i..] and new[j..].
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    let paired = |best: &[Vec<usize>], i: usize, j: usize| {
        Some(1 + similarity(old.get(i)?, new.get(j)?)? + best[i + 1][j + 1])
    };
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = paired(&best, i, j).unwrap_or(0).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
    while i < old.len() || j < new.len() {
        let pair = if paired(&best, i, j) == Some(best[i][j]) {
            (old.get(i), new.get(j))
        } else if i < old.len() && best[i + 1][j] == best[i][j] {
            (old.get(i), None)
        } else {
            (None, new.get(j))
        };
        (i, j) = (i + usize::from(pair.0.is_some()), j + usize::from(pair.1.is_some()));
        pairs.push(pair);
    }
    pairs
}
