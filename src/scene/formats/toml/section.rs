//! One table of a scene file, which knows its name and its place for the sake of messages.

use toml_edit::{Item, TableLike};

use super::mistake::{Mistake, Result, Span};
use super::{LISTS, values};
use crate::files::input::{excerpt, nearest};
use crate::scene::{Described, Error, Material, Parameter, Scene, Solver, Tank, Value};

#[derive(Clone)]
pub struct Section<'a> {
    table: &'a dyn TableLike,
    /// As `--set` spells it. Empty at the top of the file.
    path: String,
    span: Span,
}

impl<'a> Section<'a> {
    pub fn top(table: &'a dyn TableLike) -> Self {
        Self { table, path: String::new(), span: None }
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

    /// A mistake that a check has found, at the place in the file that comes nearest to its key.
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

    pub fn table(&self, key: &str) -> Result<Option<Self>> {
        let Some(item) = self.get(key) else { return Ok(None) };
        let wrong = || format!("must be one table, not {}", values::shown(item));
        let table = item.as_table_like().ok_or_else(|| self.mistake_at(key, wrong()))?;
        Ok(Some(Self { table, path: self.path_of(key), span: self.span_of_key(key) }))
    }

    /// Each `[[key]]`. A lone `[key]` counts as one.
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
        let section = |(index, (table, span))| Self { table, path: format!("{key}.{index}"), span };
        Ok(tables.into_iter().enumerate().map(section).collect())
    }

    /// Which one of `keys` it has, and the table under that key.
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

    /// Refuses every key but these, which may be dotted.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let head = |key: &'_ str| key.split('.').next().unwrap_or_default().to_owned();
        let heads: Vec<String> = known.iter().map(|key| head(key)).collect();
        for key in self.keys() {
            if !heads.iter().any(|known| known == key) {
                let mut cause = format!("unknown key `{}`", self.path_of(key));
                if let Some(nearest) = nearest(key, heads.iter().map(String::as_str)) {
                    cause += &format!("; the nearest known one is `{nearest}`");
                }
                if let Some(home) = home_of(key) {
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

    /// Sets the owner's parameters from this table, which may hold `others` too and nothing else.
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

    /// The value under a dotted key, checked as one of this parameter's.
    pub fn value<T>(&self, key: &str, parameter: &Parameter<T>) -> Result<Option<Value>> {
        if let Some((head, rest)) = key.split_once('.') {
            return self.table(head)?.map_or(Ok(None), |inner| inner.value(rest, parameter));
        }
        let value = self.get(key).map(|item| values::read(parameter, item));
        value.transpose().map_err(|cause| self.mistake_at(key, cause))
    }
}

/// Where a key that has strayed should be.
fn home_of(key: &str) -> Option<&'static str> {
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
