//! Edits a TOML document while keeping its comments and layout.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

/// Marks an item for removal. `toml_edit` attaches a comment to the item below it, and would remove
/// both, so [`finish`] deletes the marked lines from the text instead.
const REMOVED: &str = "__removed__";

/// The table under `key`. If it is missing, it is created with a header.
pub fn headed<'a>(parent: &'a mut Item, key: &str) -> &'a mut Item {
    let mut table = Table::new();
    table.set_implicit(true);
    let blank = if parent.is_table() { table.into() } else { InlineTable::new().into() };
    parent[key].or_insert(blank)
}

/// The table under `key`. If it is missing, it is created as an inline table.
pub fn inline<'a>(parent: &'a mut Item, key: &str) -> &'a mut Item {
    if parent.get(key).is_none() {
        set(parent, key, InlineTable::new());
    }
    &mut parent[key]
}

/// An entry of the list under `key`. A lone table is a list of one.
pub fn entry<'a>(parent: &'a mut Item, key: &str, index: usize) -> &'a mut Item {
    if parent[key].is_table_like() { &mut parent[key] } else { &mut parent[key][index] }
}

pub fn set(table: &mut Item, key: &str, value: impl Into<Value>) {
    let added = table.get(key).is_none();
    replace(&mut table[key], value.into());
    if added {
        respace(table);
    }
}

/// Replaces a value, keeping the spaces and the comment around it.
pub fn replace(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = value.into();
}

pub fn remove(table: &mut Item, key: &str) {
    let on_its_own_line = table.is_table();
    let Some(keys) = table.as_table_like_mut() else { return };
    match keys.get_mut(key) {
        Some(item @ Item::Value(_)) if on_its_own_line => replace(item, REMOVED.into()),
        Some(Item::Table(inner)) if !inner.is_dotted() && !inner.is_implicit() => empty(inner),
        _ => drop(keys.remove(key)),
    }
    respace(table);
}

/// Marks a table that has a header for removal.
pub fn empty(table: &mut Table) {
    table.clear();
    table.insert(REMOVED, true.into());
}

/// The tables under `key`, converted to the `[[key]]` form if they were written in another.
pub fn list<'a>(parent: &'a mut Item, key: &str) -> &'a mut ArrayOfTables {
    let item = &mut parent[key];
    let inline = item.is_value();
    let tables = std::mem::take(item).into_array_of_tables().unwrap_or_else(|lone| {
        let mut tables: ArrayOfTables = lone.into_table().into_iter().collect();
        tables.iter_mut().for_each(|table| table.set_dotted(false));
        tables
    });
    *item = tables.into();
    if inline && let Some(mut name) = parent.as_table_mut().and_then(|top| top.key_mut(key)) {
        let comments = std::mem::take(name.leaf_decor_mut()).prefix().cloned();
        if let Some(first) = parent[key].get_mut(0).and_then(Item::as_table_mut) {
            first.decor_mut().set_prefix(comments.unwrap_or_default());
        }
    }
    parent[key].as_array_of_tables_mut().expect("it was just made one")
}

fn respace(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut() {
        let bare = Value::from(table.clone()).decorated("", "");
        if !bare.to_string().contains('\n') {
            table.fmt();
        }
    }
}

/// Returns the document's text without the marked items. A removed key's comments stay. The
/// comments directly above a removed table go with it, unless they start the file.
pub fn finish(document: &DocumentMut) -> String {
    let text = document.to_string();
    let (removed_key, removed_table) = (format!("\"{REMOVED}\""), format!("{REMOVED} = true"));
    let mut lines: Vec<&str> = Vec::new();
    for line in text.lines() {
        if line == removed_table {
            lines.pop();
            if let Some(last) = lines.iter().rposition(|line| !line.trim_start().starts_with('#')) {
                lines.truncate(last + usize::from(!lines[last].trim().is_empty()));
            }
        } else if let Some((_, comment)) = line.split_once(&removed_key) {
            lines.extend(Some(comment.trim()).filter(|comment| !comment.is_empty()));
        } else {
            lines.push(line);
        }
    }
    lines.join("\n").trim_start_matches('\n').to_owned() + "\n"
}
