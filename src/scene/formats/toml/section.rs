//! One table of a scene file, with its key and its place in the text for error messages.

use toml_edit::{Item, TableLike};

use super::mistake::{Mistake, Result, Span};
use super::{LISTS, on_map, values};
use crate::files::input::{excerpt, nearest};
use crate::scene::{Described, Error, MapFrame, Material, Parameter, Scene, Solver, Tank, Value};

#[derive(Clone)]
pub struct Section<'a> {
    table: &'a dyn TableLike,
    /// The table's key as `--set` spells it. It is empty at the top of the file.
    path: String,
    span: Span,
    placed: on_map::Placed,
}

impl<'a> Section<'a> {
    pub fn top(table: &'a dyn TableLike) -> Self {
        Self { table, path: String::new(), span: None, placed: Vec::new() }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.iter().map(|(key, _)| key)
    }

    pub fn get(&self, key: &str) -> Option<&'a Item> {
        self.table.get(key)
    }

    fn path_of(&self, key: &str) -> String {
        let key = excerpt(key);
        if self.path.is_empty() { key } else { format!("{}.{key}", self.path) }
    }

    fn span_of_key(&self, key: &str) -> Span {
        self.table.key(key).and_then(|key| key.span()).or(self.span.clone())
    }

    /// `cause` completes a sentence that starts with this table's name.
    pub fn mistake(&self, cause: impl AsRef<str>) -> Mistake {
        let subject = match self.path.as_str() {
            "" => "the scene".into(),
            path => format!("`{path}`"),
        };
        Mistake::new(self.span.clone(), format!("{subject} {}", cause.as_ref()))
    }

    /// `cause` completes a sentence that starts with the key.
    pub fn mistake_at(&self, key: &str, cause: impl AsRef<str>) -> Mistake {
        let span = self.get(key).and_then(Item::span).or_else(|| self.span_of_key(key));
        Mistake::new(span, format!("`{}` {}", self.path_of(key), cause.as_ref()))
    }

    /// Locates an error from the scene's checks at its key, or at the nearest enclosing table that
    /// the file has.
    pub fn locate(&self, error: &Error) -> Mistake {
        let key = if let Error::Invalid { key, .. } = error { key } else { "" };
        let (mut section, mut span, mut parts) =
            (Some(self.clone()), None, key.split('.').peekable());
        while let Some((table, part)) =
            section.zip(parts.next()).filter(|(it, key)| it.get(key).is_some())
        {
            span = table.get(part).and_then(Item::span).or_else(|| table.span_of_key(part));
            let index =
                parts.peek().and_then(|it| it.parse().ok()).filter(|_| LISTS.contains(&part));
            section = match index {
                Some(index) => {
                    parts.next();
                    let entry =
                        table.list(part, usize::MAX).ok().and_then(|it| it.into_iter().nth(index));
                    entry.inspect(|entry| span = entry.span.clone())
                }
                None => table.table(part).ok().flatten(),
            };
        }
        Mistake::new(span, error.to_string())
    }

    pub fn text(&self, key: &str) -> Result<Option<&'a str>> {
        let Some(item) = self.get(key) else { return Ok(None) };
        let wrong = || format!("must be text in quotes, not {}", values::shown(item));
        item.as_str().map(Some).ok_or_else(|| self.mistake_at(key, wrong()))
    }

    /// A key that is left out is false.
    pub fn flag(&self, key: &str) -> Result<bool> {
        let Some(item) = self.get(key) else { return Ok(false) };
        let wrong = || format!("must be true or false, not {}", values::shown(item));
        item.as_bool().ok_or_else(|| self.mistake_at(key, wrong()))
    }

    pub fn table(&self, key: &str) -> Result<Option<Self>> {
        let Some(item) = self.get(key) else { return Ok(None) };
        let wrong = || format!("must be one table, not {}", values::shown(item));
        let table = item.as_table_like().ok_or_else(|| self.mistake_at(key, wrong()))?;
        Ok(Some(Self {
            table,
            path: self.path_of(key),
            span: self.span_of_key(key),
            placed: Vec::new(),
        }))
    }

    /// The tables written as `[[key]]`. A single `[key]` counts as a list of one.
    pub fn list(&self, key: &str, most: usize) -> Result<Vec<Self>> {
        let tables: Option<Vec<(&dyn TableLike, Span)>> = match self.get(key) {
            None => Some(Vec::new()),
            Some(Item::ArrayOfTables(list)) => {
                Some(list.iter().map(|table| (table as _, table.span())).collect())
            }
            Some(Item::Value(toml_edit::Value::Array(list))) => (list.iter())
                .map(|value| value.as_inline_table().map(|table| (table as _, table.span())))
                .collect(),
            Some(item) => item.as_table_like().map(|table| vec![(table, self.span_of_key(key))]),
        };
        let tables = tables.ok_or_else(|| {
            self.mistake_at(key, format!("must be tables, each headed [[{key}]]"))
        })?;
        if let Some((_, span)) = tables.get(most) {
            let cause = format!("{} of [[{key}]] are more than the limit of {most}", tables.len());
            return Err(Mistake::new(span.clone(), cause));
        }
        let section = |(index, (table, span))| Self {
            table,
            path: format!("{}.{index}", self.path_of(key)),
            span,
            placed: Vec::new(),
        };
        Ok(tables.into_iter().enumerate().map(section).collect())
    }

    /// Reads the table's `map`, if it has one. `name` is the table's own key.
    pub fn on_map(self, name: &str, frame: Option<&MapFrame>) -> Result<Self> {
        let Some(item) = self.get(on_map::KEY).filter(|_| on_map::is_allowed(name)) else {
            return Ok(self);
        };
        let placed =
            on_map::read(name, item, frame).map_err(|cause| self.mistake_at(on_map::KEY, cause))?;
        let mut replaced = placed.iter().map(|(key, _)| *key).chain(["min", "max"]);
        match replaced.find(|key| self.get(key).is_some()) {
            Some(key) => Err(self.mistake_at(key, "can't stand beside `map`")),
            None => Ok(Self { placed, ..self }),
        }
    }

    /// Requires exactly one of `keys`. Returns its index, and the table under it.
    pub fn one_of(&self, keys: &[&str]) -> Result<(usize, Self)> {
        let mut found: Option<(usize, Self)> = None;
        for (index, key) in keys.iter().enumerate() {
            let Some(table) = self.table(key)? else { continue };
            if let Some((first, _)) = found {
                let cause =
                    format!("can't stand beside `{}`: give each its own table", keys[first]);
                return Err(self.mistake_at(key, cause));
            }
            found = Some((index, table));
        }
        found.ok_or_else(|| self.mistake(format!("needs one of `{}`", keys.join("`, `"))))
    }

    /// Refuses any key that is not in `known`. Known keys may be dotted.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let head = |key: &'_ str| key.split('.').next().unwrap_or_default().to_owned();
        let heads: Vec<String> = known.iter().map(|key| head(key)).collect();
        for key in self.keys().filter(|key| *key != on_map::KEY || self.placed.is_empty()) {
            if !heads.iter().any(|known| known == key) {
                let mut cause = format!("unknown key `{}`", self.path_of(key));
                if let Some(nearest) = nearest(key, heads.iter().map(String::as_str)) {
                    cause += &format!("; the nearest known one is `{nearest}`");
                }
                if let Some(home) = expected_place(key) {
                    cause += &format!(" (`{key}` belongs {home})");
                }
                return Err(Mistake::new(self.span_of_key(key), cause));
            }
            let inner: Vec<&str> = known
                .iter()
                .filter_map(|known| known.strip_prefix(key)?.strip_prefix('.'))
                .collect();
            if !inner.is_empty()
                && let Some(table) = self.table(key)?
            {
                table.allow(&inner)?;
            }
        }
        Ok(())
    }

    /// Sets the owner's parameters from this table. The only other keys allowed are `others`.
    pub fn read<T: Described>(&self, mut owner: T, others: &[&str]) -> Result<T> {
        let parameters = owner.parameters();
        let keys = parameters.iter().map(|parameter| parameter.key);
        self.allow(&keys.chain(others.iter().copied()).collect::<Vec<_>>())?;
        for parameter in parameters {
            match self.value(parameter.key, parameter)? {
                Some(value) => parameter.set(&mut owner, value),
                None if parameter.required => {
                    return Err(self.mistake(format!("needs `{}`", parameter.key)));
                }
                None => {}
            }
        }
        Ok(owner)
    }

    /// The value under a dotted key, checked against the parameter's kind and limits.
    pub fn value<T>(&self, key: &str, parameter: &Parameter<T>) -> Result<Option<Value>> {
        if let Some((head, rest)) = key.split_once('.') {
            return self.table(head)?.map_or(Ok(None), |inner| inner.value(rest, parameter));
        }
        if let Some(&(_, value)) = self.placed.iter().find(|(own, _)| *own == key) {
            let outside =
                |cause| format!("is not on the terrain, or not in the tank: its `{key}` {cause}");
            return parameter
                .check(value)
                .map(|()| Some(value))
                .map_err(|cause| self.mistake_at(on_map::KEY, outside(cause)));
        }
        let value = self.get(key).map(|item| values::read(parameter, item));
        value.transpose().map_err(|cause| self.mistake_at(key, cause))
    }
}

/// Where a misplaced key belongs, for an error message.
fn expected_place(key: &str) -> Option<&'static str> {
    fn has<T: Described + Default>(key: &str) -> bool {
        T::default().parameters().iter().any(|parameter| parameter.key == key)
    }
    [
        (has::<Scene>(key), "at the top, before any table"),
        (has::<Tank>(key), "in [tank]"),
        (has::<Solver>(key), "in [solver]"),
        (has::<Material>(key), "in [materials.NAME]"),
    ]
    .into_iter()
    .find_map(|(found, home)| found.then_some(home))
}
